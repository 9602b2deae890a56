//! Trusses and elastic solids: a magnified shape, coloured by stress.

use glam::{Affine3A, Vec3};
use truestep::{Body, BodyKind, Deformable, Geometry, Mesh, Real, Shape, Structure, World};

use crate::colour::hex;
use crate::view::{float, to_fixed, to_float};
use crate::{Block, Colour, Face, Faces, Item, Model, Paint, Part, Solid, View};

/// From no stress to the end of the scale.
const SCALE: [Colour; 5] = [
    hex(0x2c54b8),
    hex(0x2fb4d8),
    hex(0x58c454),
    hex(0xf0d030),
    hex(0xdc3020),
];
const DECK: Colour = hex(0xb09474);

/// A member is drawn at least this share of its length in radius. A true one is often under a pixel.
const THINNEST_MEMBER: f32 = 0.02;
/// A face has one colour, so a cell's side is cut into patches of about this many pixels, up to
/// `MAX_PATCHES` each way.
const PATCH_PIXELS: f32 = 8.0;
const MAX_PATCHES: u32 = 4;

/// A solid's cells or a truss's deck, as they are drawn.
#[derive(Debug)]
struct Stressed<'a> {
    structure: &'a Structure<'a>,
    /// Only its triangles are used. A solid has none here, as its cells hide it.
    deck: Option<Mesh<'a>>,
    /// The stress at the end of the scale, in pascals.
    full: f32,
}

/// Such a body is not drawn: it is not magnified, so it would cut through its structure.
pub(crate) fn is_deck<M: Block, B: AsRef<[u8]>>(world: &World<M, B>, body: &Body<'_>) -> bool {
    let has_it =
        |(_, thing)| matches!(thing, Deformable::Structure(own) if own.deck() == Some(body.id()));
    body.kind() == BodyKind::Static && world.deformables().any(has_it)
}

/// The centre and the radius of a sphere around its nodes, as they are drawn.
pub(crate) fn bounding_sphere(structure: &Structure<'_>) -> (truestep::Vec3, f32) {
    let (centre, radius) = sphere(structure);
    (structure.pose().position + to_fixed(centre), radius)
}

/// The same from the structure's position.
fn sphere(structure: &Structure<'_>) -> (Vec3, f32) {
    let nodes = (0..structure.node_count()).map(|node| place_of(structure, node));
    let widen = |(low, high): (Vec3, Vec3), at: Vec3| (low.min(at), high.max(at));
    let (low, high) = nodes.fold((Vec3::MAX, Vec3::MIN), widen);
    (low.midpoint(high), low.distance(high) / 2.0)
}

/// Where a node is drawn: from the structure's position, in the world's axes.
fn place_of(structure: &Structure<'_>, node: u32) -> Vec3 {
    let rest = structure.rest_position(node).unwrap_or_default() - structure.pose().position;
    let moved = structure.displacement(node).unwrap_or_default();
    to_float(rest) + to_float(moved) * float(structure.table().magnification())
}

fn deck_of<'a, M: Block, B: AsRef<[u8]>>(
    structure: &Structure<'_>,
    world: &'a World<M, B>,
) -> Option<Mesh<'a>> {
    let Shape::Geometry(id) = world.body(structure.deck()?).ok()?.shape() else {
        return None;
    };
    match world.geometry(id).ok()? {
        Geometry::Mesh(mesh) => Some(mesh),
        _ => None,
    }
}

pub(crate) fn draw<M: Block, B: AsRef<[u8]>>(
    structure: &Structure<'_>,
    world: &World<M, B>,
    view: &View,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let table = structure.table();
    let full = table
        .full_stress()
        .unwrap_or_else(|| structure.max_stress());
    let full = float(full.max(Real::DELTA));
    let deck = deck_of(structure, world).filter(|_| table.cells().is_empty());
    let stressed = Stressed {
        structure,
        deck,
        full,
    };
    let place = Affine3A::from_translation(view.relative(structure.pose().position));
    let mut show = |part: Part<'_>, centre: Vec3, radius: f32| {
        visit(&Item::Solid(Solid::new(
            &[part],
            place.transform_point3(centre),
            radius,
        )));
    };
    for (index, member) in (0..).zip(table.members().iter()) {
        let [from, to] = member.ends.map(|end| place_of(structure, end));
        let length = from.distance(to);
        let true_radius =
            libm::sqrtf(float(member.square_millimetres) / core::f32::consts::PI) / 1000.0;
        let radius = true_radius.max(THINNEST_MEMBER * length);
        let colour = stressed.colour(float(structure.member_stress(index).unwrap_or_default()));
        if length > 0.0 {
            let (place, scale) = (
                place * crate::model::along(from, to),
                Vec3::new(radius, 1.0, radius),
            );
            show(
                Part::new(Model::Rod, place, scale, colour),
                from.midpoint(to),
                length / 2.0 + radius,
            );
        }
    }
    if deck.is_some() || !table.cells().is_empty() {
        let (centre, radius) = sphere(structure);
        show(
            Part::new(Model::Faces(&stressed), place, Vec3::ONE, DECK),
            centre,
            radius,
        );
    }
}

impl Stressed<'_> {
    fn colour(&self, stress: f32) -> Colour {
        let along = (stress.abs() / self.full).min(1.0) * (SCALE.len() - 1) as f32;
        let below = (along as usize).min(SCALE.len() - 2);
        SCALE[below].lerp(SCALE[below + 1], along - below as f32)
    }

    /// Both sides of each triangle.
    fn deck_faces(&self, deck: Mesh<'_>, visit: &mut dyn FnMut(&Face)) {
        let nodes = self.structure.table().deck();
        let place = |vertex: u32| {
            place_of(
                self.structure,
                nodes.get(vertex as usize).unwrap_or(0).into(),
            )
        };
        for [a, b, c] in (0..)
            .map_while(|triangle| deck.indices(triangle))
            .map(|all| all.map(place))
        {
            let Some(up) = (b - a).cross(c - a).try_normalize() else {
                continue;
            };
            for (corners, normal) in [([a, b, c, c], up), ([a, c, b, b], -up)] {
                visit(&Face {
                    corners,
                    normals: [normal; 4],
                    paint: Paint::Part(1.0),
                });
            }
        }
    }

    /// Each corner is a place, and the stress there.
    fn side(&self, [a, b, c, d]: [glam::Vec4; 4], pixels: f32, visit: &mut dyn FnMut(&Face)) {
        let diagonals = [c - a, d - b].map(glam::Vec4::truncate);
        let Some(normal) = diagonals[0].cross(diagonals[1]).try_normalize() else {
            return;
        };
        let patches =
            ((diagonals[0].length() * pixels / PATCH_PIXELS) as u32).clamp(1, MAX_PATCHES);
        let at = |i: u32, j: u32| {
            let [s, t] = [i, j].map(|count| count as f32 / patches as f32);
            a.lerp(b, s).lerp(d.lerp(c, s), t)
        };
        for (i, j) in (0..patches).flat_map(|i| (0..patches).map(move |j| (i, j))) {
            let corners = [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)];
            visit(&Face {
                corners: corners.map(glam::Vec4::truncate),
                normals: [normal; 4],
                paint: Paint::Own(self.colour(corners.iter().map(|corner| corner.w / 4.0).sum())),
            });
        }
    }
}

impl Faces for Stressed<'_> {
    fn faces(&self, pixels: f32, visit: &mut dyn FnMut(&Face)) {
        let table = self.structure.table();
        if let Some(deck) = self.deck {
            self.deck_faces(deck, visit);
        }
        let cells = (0..).zip(table.cells().iter()).zip(table.outer_sides());
        for ((index, cell), &outer) in cells.filter(|(_, outer)| **outer != 0) {
            let stresses = self.structure.cell_stresses(index).unwrap_or_default();
            let nodes = cell.map(|node| place_of(self.structure, node.into()));
            for side in (0..6).filter(|side| outer >> side & 1 == 1) {
                let [out, u, v] = [0, 1, 2].map(|turn| 1 << ((side / 2 + turn) % 3));
                let around = match side % 2 {
                    1 => [out, out | u, out | u | v, out | v],
                    _ => [0, v, u | v, u],
                };
                let corners = around.map(|at| nodes[at].extend(float(stresses[at])));
                self.side(corners, pixels, visit);
            }
        }
    }
}
