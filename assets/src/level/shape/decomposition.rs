//! A few convex hulls that together stand in for a model.
//!
//! Each connected piece that is not convex is cut by Mamou's V-HACD, from the `parry` crate. That keeps to no budget,
//! so the hulls that add the least volume are then merged until it is met.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use parry3d_f64::math::Vector;
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use truestep::{Child, Compound, Error, Hull, HullDef, Piece, Real, Vec3, limits, real};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::engine;
use crate::model::Model;
use crate::point::{self, from_fixed};
use crate::source::{Allowed, Log, Table};
use crate::work;

const STAGE: &str = "finding convex pieces";

const DEFAULT_PIECES: u32 = 16;
const MAX_PIECES: u32 = 64;
const DEFAULT_VERTICES: u32 = 32;

/// A piece is convex enough if its hull adds less than this share of volume. Hulls are merged at that cost too.
const SLACK: f64 = 0.01;
/// V-HACD stops cutting at this share of the whole hull's volume.
const CONCAVITY: f64 = 0.002;
/// Voxels along a part's longest side, and the fewer that do where it is to give only a few pieces.
const RESOLUTION: u32 = 64;
const COARSE_RESOLUTION: u32 = 32;
/// V-HACD can be asked for no fewer.
const FEWEST_CUT: u32 = 4;
/// A flat piece is made this share of the model's size thick, and at least this many metres.
const THICKNESS: (Real, Real) = (real!(0.01), real!(0.002));

/// The corners of a hull, and its volume in cubic metres.
#[derive(Clone)]
struct Lump {
    points: Vec<Vec3>,
    volume: f64,
}

pub(super) fn read(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let count = |key, default, allowed| {
        let given = table.map(key, |value| value.count(Allowed(allowed, "")));
        given.map(|given| given.unwrap_or(default))
    };
    let max_pieces = count("max_pieces", DEFAULT_PIECES, 1..=MAX_PIECES)?;
    let max_vertices = count("max_vertices", DEFAULT_VERTICES, limits::HULL_VERTICES)?;
    // It is cut once, whatever its sizes in a scatter.
    let (key, model) = shapes.models.read(table, Real::ONE)?;
    let blame = |error| match error {
        Error::OutOfRange { max, .. } => table.error(format_args!(
            "the model reaches over {max} m from its origin: see `scale` and `origin`"
        )),
        other => engine::blame(other, table, &[]),
    };
    shapes.note_unused_materials(table, &model);
    let lumps = match shapes.decompositions.entry((key, max_pieces)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            (table.once()).spend(
                work::DECOMPOSITION + work::of(model.triangles.len(), work::MESH_TRIANGLE),
            )?;
            let lumps = decompose(&model, max_pieces, table.log()).map_err(blame)?;
            new.insert(lumps.into_iter().map(|lump| lump.points).collect())
        }
    };
    if lumps.is_empty() {
        return Err(table.error("the model is too thin to cut into pieces: use a mesh"));
    }

    table.spend(work::of(lumps.iter().map(Vec::len).sum(), work::HULL_POINT))?;
    let mut buffers = vec![vec![0; Hull::bytes_for(usize::MAX)]; lumps.len()];
    let mut children = Vec::new();
    for (lump, buffer) in lumps.iter().zip(&mut buffers) {
        let points: Vec<_> = lump.iter().map(|&point| point * shapes.size).collect();
        let hull = Hull::build(HullDef::new(&points).max_vertices(max_vertices), buffer);
        children.push(Child::new(Piece::Hull(hull.map_err(blame)?)));
    }
    Built::with(table, Compound::bytes_needed(&children), |bytes| {
        Ok(Compound::build(&children, bytes)?.as_bytes().len())
    })
}

fn decompose(
    model: &Model,
    max_pieces: u32,
    log: &Log<'_>,
) -> std::result::Result<Vec<Lump>, Error> {
    let [low, high] = point::bounds(model.vertices.iter().copied().map(from_fixed));
    let size = Real::saturating_from_num(point::length(point::minus(high, low)));
    let thickness = truestep::math::mul(size, THICKNESS.0).max(THICKNESS.1);
    let (mut concave, mut lumps) = (Vec::new(), Vec::new());
    for island in model.islands(MAX_PIECES as usize) {
        let whole = Lump::around(&island.vertices, thickness)?;
        match island.is_closed() && whole.volume <= (1.0 + SLACK) * island.signed_volume().abs() {
            true => lumps.push(whole),
            false => concave.push((island, whole)),
        }
    }
    let count = concave.len() as u32;
    for ((island, whole), index) in concave.into_iter().zip(0_u32..) {
        log.progress(STAGE, f64::from(index) / f64::from(count));
        // With no piece to spare, all that is cut would be merged again.
        let share = (count < max_pieces).then_some((2 * max_pieces / count).max(FEWEST_CUT));
        let pieces = share.and_then(|share| cut(&island, share));
        match pieces {
            None => lumps.push(whole),
            // What has no volume even when thickened is a speck.
            Some(pieces) => lumps.extend(
                pieces
                    .iter()
                    .filter_map(|points| Lump::around(points, thickness).ok()),
            ),
        }
    }
    Ok(merge(lumps, max_pieces as usize, thickness, log))
}

/// The points of up to `most` pieces, which is at least [`FEWEST_CUT`]. `None` if it is too small to be cut.
fn cut(model: &Model, most: u32) -> Option<Vec<Vec<Vec3>>> {
    let points: Vec<_> = model
        .vertices
        .iter()
        .map(|&vertex| Vector::from(from_fixed(vertex)))
        .collect();
    let parameters = VHACDParameters {
        concavity: CONCAVITY,
        resolution: if most < 2 * FEWEST_CUT {
            COARSE_RESOLUTION
        } else {
            RESOLUTION
        },
        // It makes up to twice the next power of two, and never fewer than 4.
        max_convex_hulls: 1 << (most / 2).ilog2(),
        ..VHACDParameters::default()
    };
    let has_area = |index| point::unit(point::normal(model.points(index))).is_some();
    let triangles: Vec<_> = (0..model.triangles.len())
        .filter(|&index| has_area(index))
        .map(|index| model.triangles[index])
        .collect();
    if triangles.is_empty() {
        return None;
    }
    let parts = VHACD::decompose(&parameters, &points, &triangles, true);
    let skins = parts.compute_primitive_intersections(&points, &triangles);
    let fixed = |skin: Vec<Vector>| {
        let mut points: Vec<_> = skin
            .iter()
            .map(|point| point.to_array().map(Real::saturating_from_num))
            .collect();
        points.sort_unstable();
        points.dedup();
        points.into_iter().map(Vec3::from).collect()
    };
    Some(skins.into_iter().map(fixed).collect())
}

impl Lump {
    fn around(points: &[Vec3], thickness: Real) -> std::result::Result<Self, Error> {
        let solid = |points: &[Vec3]| {
            let mut buffer = vec![0; Hull::bytes_for(points.len())];
            let hull = Hull::build(HullDef::new(points), &mut buffer)?;
            Ok(Self {
                points: hull.vertices().collect(),
                volume: hull.mass_properties().litres.to_num::<f64>() / 1000.0,
            })
        };
        solid(points).or_else(|error| {
            let Error::Hull(_) = error else {
                return Err(error);
            };
            let offsets = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * (thickness / 2));
            let around = |&point: &Vec3| offsets.map(|offset| [point - offset, point + offset]);
            solid(&points.iter().flat_map(around).flatten().collect::<Vec<_>>())
        })
    }
}

fn merge(lumps: Vec<Lump>, most: usize, thickness: Real, log: &Log<'_>) -> Vec<Lump> {
    let (count, free) = (
        lumps.len(),
        SLACK * lumps.iter().map(|lump| lump.volume).sum::<f64>(),
    );
    let union = |one: &Lump, other: &Lump| {
        Lump::around(&[&one.points[..], &other.points].concat(), thickness)
    };
    let (mut all, mut costs) = (BTreeMap::<usize, Lump>::new(), Vec::new());
    let (mut waiting, mut numbers) = (lumps, 0_usize..);
    waiting.reverse();
    loop {
        while let Some((lump, number)) = waiting.pop().zip(numbers.next()) {
            log.progress(STAGE, number as f64 / (2 * count) as f64);
            for (&older, other) in &all {
                let cost = |both: Lump| both.volume - lump.volume - other.volume;
                costs.extend(union(other, &lump).map(|both| (cost(both), older, number)));
            }
            all.insert(number, lump);
        }
        let cheapest = costs.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, one, other)) =
            cheapest.filter(|&(cost, ..)| all.len() > most || cost < free / count as f64)
        else {
            return all.into_values().collect();
        };
        waiting.extend(union(&all[&one], &all[&other]));
        all.retain(|&number, _| number != one && number != other);
        costs.retain(|(_, older, newer)| all.contains_key(older) && all.contains_key(newer));
    }
}
