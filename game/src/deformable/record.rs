//! A definition as bytes: a code for its kind, its lists, and then its other fields.

use truestep::{
    BreakableDef, ClothLoopDef, DeformableDef, Emitter, Flexibility, Flipbook, FluidDef, Lattice,
    Real, SoftDef, SoftForm, StructureDef, Vec3,
};

use super::{CLOTH, FLUIDS, FRACTURE, STRUCTURES, WEBS};
use crate::wire::{
    self, Sink, Wire, read_bytes, read_items, wire_fields, wire_struct, write_bytes,
};

const SOFT: u8 = 0;
const FLUID: u8 = 1;
const LOOP: u8 = 2;
const STRUCTURE: u8 = 3;
const BREAKABLE: u8 = 4;

wire_fields!(SoftDef<'_>, from SoftDef::rope(&[], 0), {
    1 => pose.position, 2 => pose.rotation, 3 => velocity, 4 => mass, 5 => stretch, 6 => shear,
    7 => bending, 8 => tear, 9 => pressure, 10 => young, 11 => poisson, 12 => yield_stress,
    13 => damping, 14 => friction, 15 => radius, 16 => gravity_scale, 17 => drag, 18 => lift,
    19 => turbulence, 20 => filter, 21 => soft_collision, 22 => self_collision, 23 => divisions,
    24 => ties, 25 => contacts, 26 => user_data,
});
wire_fields!(FluidDef<'_>, from FluidDef::new(Real::ZERO), {
    1 => spacing, 2 => fill, 3 => velocity, 4 => particles, 5 => density, 6 => viscosity,
    7 => damping, 8 => gravity_scale, 9 => filter, 10 => divisions, 11 => contacts, 12 => user_data,
});
wire_struct!(Emitter {
    position: Vec3,
    velocity: Vec3,
    radius: Real
});

/// `None` if the bytes mean nothing, or are of a kind that this build leaves out.
pub(crate) fn read(mut record: &[u8]) -> Option<DeformableDef<'_>> {
    let bytes = &mut record;
    let def = match wire::read(bytes)? {
        SOFT if WEBS => {
            let (form, pinned) = (read_form(bytes)?, read_items(bytes)?);
            let mut def: SoftDef<'_> = wire::read(bytes)?;
            (def.form, def.pinned) = (form, pinned);
            def.into()
        }
        FLUID if FLUIDS => {
            let lists = (read_items(bytes)?, read_items(bytes)?);
            let mut def: FluidDef<'_> = wire::read(bytes)?;
            (def.emitters, def.drains) = lists;
            def.into()
        }
        STRUCTURE if STRUCTURES => {
            let mut def = StructureDef::new(Flexibility::new(read_bytes(bytes)?).ok()?);
            def.loads = read_items(bytes)?;
            (def.pose.position, def.pose.rotation) = (wire::read(bytes)?, wire::read(bytes)?);
            (def.deck, def.user_data) = (wire::read(bytes)?, wire::read(bytes)?);
            def.into()
        }
        LOOP if CLOTH => {
            let def = ClothLoopDef::new(Flipbook::new(read_bytes(bytes)?).ok()?);
            def.at(wire::read(bytes)?).into()
        }
        BREAKABLE if FRACTURE => {
            let bonds = read_items(bytes)?;
            let mut def = BreakableDef::new(wire::read(bytes)?, wire::read(bytes)?, &[]);
            (def.bonds, def.user_data) = (bonds, wire::read(bytes)?);
            def.into()
        }
        _ => return None,
    };
    record.is_empty().then_some(def)
}

pub(crate) fn write(def: &DeformableDef<'_>, sink: &mut Sink) {
    match def {
        DeformableDef::Soft(def) => {
            write_form(&def.form, sink);
            write_bytes(def.pinned.as_bytes(), sink);
            def.write(sink);
        }
        DeformableDef::Fluid(def) => {
            write_head(
                &[FLUID],
                &[def.emitters.as_bytes(), def.drains.as_bytes()],
                sink,
            );
            def.write(sink);
        }
        DeformableDef::Structure(def) => {
            write_head(
                &[STRUCTURE],
                &[def.table.as_bytes(), def.loads.as_bytes()],
                sink,
            );
            def.pose.position.write(sink);
            def.pose.rotation.write(sink);
            def.deck.write(sink);
            def.user_data.write(sink);
        }
        DeformableDef::Loop(def) => {
            write_head(&[LOOP], &[def.flipbook.as_bytes()], sink);
            def.position.write(sink);
        }
        DeformableDef::Breakable(def) => {
            write_head(&[BREAKABLE], &[def.bonds.as_bytes()], sink);
            def.body.write(sink);
            def.pieces.write(sink);
            def.user_data.write(sink);
        }
        _ => sink(&[u8::MAX]),
    }
}

fn write_head(codes: &[u8], lists: &[&[u8]], sink: &mut Sink) {
    sink(codes);
    lists.iter().for_each(|list| write_bytes(list, sink));
}

fn read_form<'a>(bytes: &mut &'a [u8]) -> Option<SoftForm<'a>> {
    Some(match wire::read::<u8>(bytes)? {
        0 => SoftForm::Rope {
            points: read_items(bytes)?,
            segments: wire::read(bytes)?,
        },
        1 => SoftForm::Grid {
            edges: wire::read(bytes)?,
            nodes: wire::read(bytes)?,
        },
        2 => SoftForm::Sheet {
            vertices: read_items(bytes)?,
            triangles: read_items(bytes)?,
        },
        3 => SoftForm::Springs {
            nodes: read_items(bytes)?,
            springs: read_items(bytes)?,
        },
        4 => {
            let mut lattice = Lattice::new(&[], &[], &[]);
            (lattice.nodes, lattice.cells) = (read_items(bytes)?, read_items(bytes)?);
            lattice.faces = read_items(bytes)?;
            SoftForm::Solid(lattice)
        }
        _ => return None,
    })
}

fn write_form(form: &SoftForm<'_>, sink: &mut Sink) {
    let mut head = |code, lists: &[&[u8]]| write_head(&[SOFT, code], lists, sink);
    match form {
        SoftForm::Rope { points, segments } => {
            head(0, &[points.as_bytes()]);
            segments.write(sink);
        }
        SoftForm::Grid { edges, nodes } => {
            head(1, &[]);
            edges.write(sink);
            nodes.write(sink);
        }
        SoftForm::Sheet {
            vertices,
            triangles,
        } => head(2, &[vertices.as_bytes(), triangles.as_bytes()]),
        SoftForm::Springs { nodes, springs } => head(3, &[nodes.as_bytes(), springs.as_bytes()]),
        SoftForm::Solid(Lattice {
            nodes,
            cells,
            faces,
            ..
        }) => head(4, &[nodes.as_bytes(), cells.as_bytes(), faces.as_bytes()]),
        _ => head(u8::MAX, &[]),
    }
}
