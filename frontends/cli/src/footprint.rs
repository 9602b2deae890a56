//! What a level takes of a chip's RAM and flash, and how each part could be made smaller.

use std::collections::BTreeSet;

use truestep::{Capacity, DeformableDef, Geometry, Shape};
use truestep_game::Level;
use truestep_host::HostGame;

use crate::size::Room;

pub struct Item {
    /// A word for scripts. `what` is for people.
    pub kind: &'static str,
    pub what: String,
    pub room: Room,
    /// How to make it smaller.
    pub advice: String,
}

impl Item {
    fn new(
        kind: &'static str,
        what: impl Into<String>,
        ram: usize,
        flash: usize,
        advice: impl Into<String>,
    ) -> Self {
        let (what, ram, flash) = (what.into(), ram as u64, flash as u64);
        Self {
            kind,
            what,
            room: Room { ram, flash },
            advice: advice.into(),
        }
    }
}

/// The items add up to the level's bytes, and to the block that its world takes on a chip.
pub fn of(game: &HostGame) -> Vec<Item> {
    let level = game.level();
    let mut items: Vec<_> = [
        pools(level.capacity().deformable_bytes(0)),
        deformables(&level),
        geometry(game),
        art(&level),
    ]
    .into_iter()
    .flatten()
    .collect();
    let listed = sum(&items);
    let [ram, flash] = [
        (level.capacity().bytes_on_a_chip(), listed.ram),
        (level.as_bytes().len(), listed.flash),
    ]
    .map(|(all, listed)| all.saturating_sub(listed as usize));
    items.push(Item::new(
        "rest",
        "the rest of the level",
        ram,
        flash,
        "use fewer bodies, joints and actions, and shorter names",
    ));
    items.retain(|item| item.room != Room::default());
    items
}

pub fn sum(items: &[Item]) -> Room {
    items
        .iter()
        .fold(Room::default(), |sum, item| sum + item.room)
}

type Pool = (
    &'static str,
    fn(&Capacity) -> u32,
    fn(Capacity, u32) -> Capacity,
);

/// Those that fill as a game goes on come first, because an estimate sets them.
const ESTIMATED: usize = 3;
const POOLS: [Pool; 7] = [
    ("contacts", Capacity::max_contacts, Capacity::contacts),
    ("pairs", Capacity::max_pairs, Capacity::pairs),
    ("events", Capacity::max_events, Capacity::events),
    ("joints", Capacity::max_joints, Capacity::joints),
    ("vehicles", Capacity::max_vehicles, Capacity::vehicles),
    (
        "geometry_bytes",
        Capacity::max_geometry_bytes,
        Capacity::geometry_bytes,
    ),
    ("bodies", Capacity::max_bodies, Capacity::bodies),
];

/// Pools share some arrays, so each is weighed without those before it.
fn pools(mut capacity: Capacity) -> Vec<Item> {
    let item = |(index, (name, count, set)): (usize, Pool)| {
        let (count, before) = (count(&capacity), capacity.bytes_on_a_chip());
        capacity = set(capacity, 0);
        let advice = match name {
            _ if index < ESTIMATED => format!(
                "set `{name}` under [capacity] a little above the peak that `truestep run` prints"
            ),
            "geometry_bytes" => "let actions change smaller geometry, or none".into(),
            _ => format!("use fewer {name}"),
        };
        let what = format!("{name}: a pool of {count}");
        Item::new(
            "pool",
            what,
            before.saturating_sub(capacity.bytes_on_a_chip()),
            0,
            advice,
        )
    };
    POOLS.into_iter().enumerate().map(item).collect()
}

/// Each, and then its skin.
fn deformables(level: &Level<'_>) -> Vec<Item> {
    let items = (0..level.deformable_count()).filter_map(|index| {
        let def = level.deformable(index)?;
        let name = level.deformable_name(index);
        let name = name.map_or(format!("deformable {index}"), |name| format!("{name:?}"));
        let (what, advice) = match def {
            DeformableDef::Soft(soft) => (
                format!(": {} nodes", soft.node_count()),
                "use fewer nodes, or lower its `contacts`",
            ),
            DeformableDef::Fluid(_) => (
                ": a fluid".into(),
                "a `spacing` twice as wide takes an eighth; or lower its `contacts`",
            ),
            DeformableDef::Structure(def) => (
                format!(
                    ": {} nodes, {} loadable",
                    def.table.nodes().len(),
                    def.table.loadable().len()
                ),
                "use fewer nodes, or set `loadable = \"none\"`",
            ),
            DeformableDef::Loop(..) => (
                ": a loop".into(),
                "use fewer nodes or `seconds`, or raise `every`",
            ),
            DeformableDef::Breakable(whole) => (
                format!(": the bonds of {} pieces", whole.pieces),
                "lower its `pieces`",
            ),
            _ => (String::new(), "give it fewer parts"),
        };
        let (ram, flash) = (
            def.bytes_needed() as usize,
            level.deformable_stored_bytes(index),
        );
        let skin = level.art().soft_skin(index).map(|skin| {
            let what = format!("skin of {name}: {} triangles", skin.triangles.len());
            Item::new(
                "skin",
                what,
                0,
                skin.bytes(),
                "set `look = false`, or bake with --bare",
            )
        });
        Some(
            [Item::new("deformable", name + &what, ram, flash, advice)]
                .into_iter()
                .chain(skin),
        )
    });
    items.flatten().collect()
}

/// That of the bodies at step 0.
fn geometry(game: &HostGame) -> Vec<Item> {
    let (world, mut seen) = (game.world(), BTreeSet::new());
    let items = world.bodies().filter_map(|body| {
        let Shape::Geometry(id) = body.shape() else {
            return None;
        };
        let geometry = world
            .geometry(id)
            .ok()
            .filter(|_| seen.insert(id.index()))?;
        let slot = body.id().index();
        let name = game
            .level()
            .body_name(slot)
            .map_or(format!("body {slot}"), |name| format!("{name:?}"));
        let (what, advice) = match geometry {
            Geometry::HeightField(field) => {
                let (columns, rows) = (field.columns(), field.rows());
                // Bare terrain is stored as its samples alone.
                let bytes = game.level().terrain_bytes().unwrap_or(geometry.size());
                let advice =
                    "cells twice as wide take a quarter: import it with --resample or --crop";
                return Some(Item::new(
                    "terrain",
                    format!("terrain: {columns} x {rows} samples"),
                    0,
                    bytes,
                    advice,
                ));
            }
            Geometry::Mesh(mesh) => (
                format!("{} triangles", mesh.triangle_count()),
                "use fewer triangles, or the type `hull` or `decomposition`",
            ),
            Geometry::DistanceField(_) => (
                "a distance field".into(),
                "a `cell` twice as wide takes an eighth",
            ),
            Geometry::Compound(compound) => (
                format!("{} pieces", compound.child_count()),
                "use fewer pieces or vertices",
            ),
            _ => ("a hull".into(), "lower its `max_vertices`"),
        };
        Some(Item::new(
            "shape",
            format!("shape of {name}: {what}"),
            0,
            geometry.size(),
            advice,
        ))
    });
    items.collect()
}

fn art(level: &Level<'_>) -> Vec<Item> {
    let art = level.art();
    let item = |kind, what: String, bytes, advice: &str| {
        Item::new(
            kind,
            what,
            0,
            bytes,
            format!("{advice}, or bake with --bare"),
        )
    };
    let textures = (0..).map_while(|index| art.texture(index)).map(|texture| {
        let [width, height] = texture.size();
        item(
            "texture",
            format!("texture: {width} x {height}"),
            texture.bytes(),
            "half the `max_texture` under [art] takes a quarter",
        )
    });
    let meshes = (0..).map_while(|index| art.mesh(index)).map(|mesh| {
        let triangles: usize = mesh
            .clusters()
            .map(|cluster| cluster.triangles().count())
            .sum();
        item(
            "render_mesh",
            format!("render mesh: {triangles} triangles"),
            mesh.bytes(),
            "use fewer triangles, or `look = false`",
        )
    });
    let relief = art.relief().map(|relief| {
        let [columns, rows] = relief.size();
        item(
            "drawn_terrain",
            format!("drawn terrain: {columns} x {rows} samples"),
            2 * columns as usize * rows as usize,
            "remove `detail`",
        )
    });
    textures.chain(meshes).chain(relief).collect()
}
