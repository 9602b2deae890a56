//! From a frame to the bytes of its [`Flexibility`], or to the reason that it has none.

use truestep::{Flexibility, FlexibilityDef, Real, TrussMember, limits, real};

use super::{Draft, Naming};
use crate::elastic::{self, Factored, Failure, MAX_ENTRIES};
use crate::error::{BakeError, Result};
use crate::level::engine;
use crate::point::{self, Point};
use crate::source::{Allowed, Table};
use crate::work;

const BLOCK_BYTES: usize = size_of::<[[i32; 3]; 3]>();

/// Unless `magnify` is given, the first loads are drawn to bend it by this share of its size.
const DRAWN_BEND: f64 = 0.05;
const MAX_MAGNIFICATION: Real = real!(1_000_000_000);

/// What is on a structure at step 0, in its own frame.
pub(super) struct Burden {
    pub loads: Vec<(usize, Point)>,
    pub gravity: Point,
}

pub(super) fn bake(
    draft: &Draft,
    loadable: &[usize],
    deck: &[usize],
    burden: &Burden,
    table: &Table<'_>,
) -> Result<Vec<u8>> {
    let (frame, masses) = (&draft.frame, draft.frame.masses());
    let mass = total_mass(&masses, table)?;
    check_size(
        frame.nodes.len(),
        loadable.len() + usize::from(mass > 0),
        table,
    )?;
    let mut def = FlexibilityDef::default();
    let stresses = Allowed(Real::ONE..=real!(2_000_000_000), "Pa");
    table.set_within("full_stress", &mut def.full_stress, stresses)?;
    let times = Allowed(Real::ONE..=MAX_MAGNIFICATION, "times");
    let magnification = table.map("magnify", |value| value.within(times))?;

    table.spend(frame.products(loadable.len() + 1) / work::PRODUCTS)?;
    table.log().progress("factoring a structure", 0.0);
    let factored = (frame.factor()).map_err(|failure| explain(failure, draft, table))?;
    let mut columns = Vec::new();
    for (done, &node) in loadable.iter().enumerate() {
        let share = done as f64 / loadable.len() as f64;
        table.log().progress("inverting a structure", share);
        let mut shares = vec![0.0; masses.len()];
        shares[node] = 1.0;
        columns.extend(factored.column(&shares));
    }
    if mass > 0 {
        let total: f64 = masses.iter().sum();
        columns.extend(factored.column(&Vec::from_iter(masses.iter().map(|own| own / total))));
    }
    let (columns, exponents) = elastic::quantize(&columns, &frame.held);

    let narrow = |nodes: &[usize]| Vec::from_iter(nodes.iter().map(|&node| node as u16));
    let nodes = Vec::from_iter((0..masses.len()).map(|node| draft.node(node)));
    let bits = |&[x, y, z]: &[bool; 3]| u8::from(x) | u8::from(y) << 1 | u8::from(z) << 2;
    let held = Vec::from_iter(frame.held.iter().map(bits));
    let members = Vec::from_iter(frame.bars.iter().map(member));
    let cells = frame.cells.corners.iter();
    let cells = Vec::from_iter(cells.map(|cell| cell.map(|node| node as u16)));
    let outer_sides = match &draft.naming {
        Naming::Grid(voxels, _) => voxels.outer_sides(),
        Naming::Numbers(_) => Vec::new(),
    };
    let (loadable, deck) = (narrow(loadable), narrow(deck));
    (def.nodes, def.held, def.loadable, def.deck) = (&nodes, &held, &loadable, &deck);
    (def.members, def.cells, def.outer_sides) = (&members, &cells, &outer_sides);
    (def.columns, def.mass) = (&columns, mass);
    [def.displacement_exponent, def.reaction_exponent] = exponents;
    def.shear_megapascals = Real::from_num(frame.cells.shear_modulus() / 1e6);
    def.magnification =
        magnification.unwrap_or_else(|| fitting_magnification(draft, &factored, burden, &masses));

    let mut bytes = vec![0; def.bytes_needed()];
    Flexibility::build(def, &mut bytes).map_err(|error| engine::blame(error, table, &[]))?;
    Ok(bytes)
}

fn member(bar: &elastic::Bar) -> TrussMember {
    TrussMember {
        ends: bar.ends.map(|end| end as u32),
        square_millimetres: Real::from_num(bar.area * 1e6),
        megapascals: Real::from_num(bar.young / 1e6),
    }
}

fn total_mass(masses: &[f64], table: &Table<'_>) -> Result<Real> {
    let (mass, most) = (masses.iter().sum::<f64>(), *limits::STRUCTURE_MASS.end());
    if mass <= most.to_num::<f64>() {
        return Ok(Real::from_num(mass));
    }
    let cause = format!("it weighs {mass:.0} kg, and a structure may weigh up to {most}");
    Err(match table.value("density") {
        Some(density) => density.refuse(cause),
        None => table.error(cause),
    })
}

fn check_size(nodes: usize, columns: usize, table: &Table<'_>) -> Result<()> {
    let (bytes, most) = (
        nodes * columns * BLOCK_BYTES,
        *limits::FLEXIBILITY_BYTES.end(),
    );
    if bytes <= most as usize {
        return Ok(());
    }
    Err(table.error(format_args!(
        "with {nodes} nodes and {columns} places to load, the inverse of its stiffness takes {bytes} bytes, \
         and a structure may have up to {most}; use fewer nodes, or set loadable = \"none\" and list those \
         that you need in `loads`"
    )))
}

fn explain(failure: Failure, draft: &Draft, table: &Table<'_>) -> BakeError {
    let (key, advice) = match draft.naming {
        Naming::Numbers(_) => (
            "supports",
            "add a support or a diagonal member, or give a flat truss a `lock`",
        ),
        Naming::Grid(..) => (
            "fixed",
            "each piece needs three fixed nodes that are not in line, and cells that share only an edge are a hinge",
        ),
    };
    match failure {
        Failure::Loose { .. } if !draft.frame.held.as_flattened().contains(&true) => table.error(
            format_args!("the structure is not held in place: it has no node in `{key}`"),
        ),
        Failure::Loose { node, axis } => table.error(format_args!(
            "the structure is not held in place: nothing stops node {} from moving along its {}; {advice}",
            draft.naming.name(node),
            ["x", "y", "z"][axis],
        )),
        Failure::TooDense(entries) => table.error(format_args!(
            "its nodes are so widely joined that solving it takes {entries} numbers, and the most is {MAX_ENTRIES}"
        )),
    }
}

fn fitting_magnification(
    draft: &Draft,
    factored: &Factored<'_>,
    burden: &Burden,
    masses: &[f64],
) -> Real {
    let weight = |&mass: &f64| point::times(burden.gravity, mass);
    let mut forces = Vec::from_iter(masses.iter().map(weight));
    for &(node, force) in &burden.loads {
        forces[node] = point::plus(forces[node], force);
    }
    let responses = factored.respond(&forces);
    let parts = (responses.as_flattened().iter()).zip(draft.frame.held.as_flattened());
    let moved = parts
        .filter(|(_, held)| !**held)
        .map(|(part, _)| part.abs());
    let [low, high] = point::bounds(draft.frame.nodes.iter().copied());
    let times = DRAWN_BEND * point::length(point::minus(high, low)) / moved.fold(0.0, f64::max);
    // Bodies are drawn where they are, so they would hover over a deck that was magnified.
    let is_stood_on =
        burden.loads.iter().all(|&(_, force)| force == [0.0; 3]) && !draft.triangles.is_empty();
    match times.is_finite() && !is_stood_on {
        true => Real::from_num(times.clamp(1.0, MAX_MAGNIFICATION.to_num())),
        false => Real::ONE,
    }
}
