//! What `[[truss]]` and `[[solid]]` share: loads, the deck, and the table that is baked from them.

mod solid;
mod table;
mod truss;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use truestep::{
    BodyDef, BodyId, DeformableDef, Error, Flexibility, Load, Mesh, MeshDef, Pose, Shape,
    StructureDef, Vec3, limits,
};
use truestep_game::Level;

use super::Thing;
use crate::elastic::Frame;
use crate::elastic::voxels::{Place, Voxels};
use crate::error::Result;
use crate::level::{Scene, body, common, engine, material, most};
use crate::point;
use crate::source::{Allowed, Table, Value};

const KEYS: &[&str] = &[
    "name",
    "position",
    "on_terrain",
    "rotation",
    "young",
    "density",
    "loads",
    "loadable",
    "magnify",
    "full_stress",
    "groups",
    "mask",
    "report_contacts",
    "user_data",
];

/// From a soft gel to ten times diamond, in pascals.
const YOUNG: RangeInclusive<f64> = 1e3..=1e13;

/// A set of nodes or of faces.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Top,
    All,
    None,
}

const EXTENTS: &[(&str, Extent)] = &[
    ("top", Extent::Top),
    ("all", Extent::All),
    ("none", Extent::None),
];

/// How a level names the nodes of a structure.
enum Naming {
    /// By number, of so many.
    Numbers(u32),
    /// By place in a grid of so many cells.
    Grid(Voxels, Place),
}

impl Naming {
    fn find(&self, value: &Value<'_>) -> Result<usize> {
        match self {
            Self::Numbers(count) => Ok(value.count(Allowed(0..=count - 1, ""))? as usize),
            Self::Grid(voxels, cells) => (voxels.node(solid::place(value, *cells)?))
                .ok_or_else(|| value.refuse("no cell of the shape has that corner")),
        }
    }

    fn name(&self, node: usize) -> String {
        match self {
            Self::Numbers(_) => node.to_string(),
            Self::Grid(voxels, _) => format!("{:?}", voxels.nodes[node]),
        }
    }
}

/// What is a truss's or a solid's own.
struct Draft {
    frame: Frame,
    naming: Naming,
    /// The nodes of `loadable = "top"`.
    top: BTreeSet<usize>,
    /// What bodies meet.
    triangles: Vec<[usize; 3]>,
}

type Reader = fn(&Table<'_>, &mut Scene<'_>, Pose) -> Result<Draft>;

/// A truss or a solid that is baked.
pub(in crate::level) struct Structure {
    bytes: Vec<u8>,
    naming: Naming,
    pose: Pose,
    loads: Vec<Load>,
    deck: Option<BodyId>,
    user_data: u64,
}

impl Structure {
    fn table(&self) -> Flexibility<'_> {
        Flexibility::new(&self.bytes).expect("it was checked as it was built")
    }

    pub(super) fn stored_bytes(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn def(&self) -> DeformableDef<'_> {
        let mut def = StructureDef::new(self.table()).pose(self.pose);
        def.deck = self.deck;
        def.loads(&self.loads).user_data(self.user_data).into()
    }

    /// A table's `force`, on a `node` that has a column.
    pub(in crate::level) fn load(&self, table: &Table<'_>) -> Result<Load> {
        let load = load(table, &self.naming)?;
        if (self.table().loadable().iter()).any(|node| load.node == u32::from(node)) {
            return Ok(load);
        }
        Err(table.require("node")?.refuse(
            "the structure is not baked to be loaded there; list that node in its `loads`, with a force of [0, 0, 0]",
        ))
    }
}

/// Adds each truss and solid, and the body of its deck. Those take their slots ahead of any vehicle.
pub(in crate::level) fn read<'a>(root: &Table<'a>, scene: &mut Scene<'a>) -> Result<()> {
    let kinds: [(_, _, Reader); 2] = [
        ("truss", truss::KEYS, truss::read),
        ("solid", solid::KEYS, solid::read),
    ];
    for (key, own_keys, read) in kinds {
        for table in root.tables(key, scene.deformables.names.room())? {
            table.allow(&[KEYS, own_keys, material::KEYS].concat())?;
            let pose = common::pose(&table, scene.terrain.as_ref())?;
            common::check_position(&table, pose.position)?;
            let structure = finish(read(&table, scene, pose)?, pose, &table, scene)?;
            scene.deformables.add(&table, Thing::Structure(structure))?;
        }
    }
    Ok(())
}

fn finish<'a>(
    draft: Draft,
    pose: Pose,
    table: &Table<'a>,
    scene: &mut Scene<'a>,
) -> Result<Structure> {
    let mut loads = Vec::new();
    for one in table.tables("loads", most::LOADS)? {
        one.allow(&["node", "force"])?;
        loads.push(load(&one, &draft.naming)?);
    }
    let mut loadable = match extent(table, "loadable")?.unwrap_or(Extent::Top) {
        Extent::Top => draft.top.clone(),
        Extent::All => (0..draft.frame.nodes.len()).collect(),
        Extent::None => BTreeSet::new(),
    };
    loadable.extend(loads.iter().map(|load| load.node as usize));
    let loadable = Vec::from_iter(loadable);
    let vertices = BTreeSet::from_iter(draft.triangles.as_flattened().iter().copied());
    let vertices = Vec::from_iter(vertices);

    let inward = |force| point::from_fixed(pose.rotation.inverse().rotate(force));
    let burden = table::Burden {
        loads: Vec::from_iter(
            loads
                .iter()
                .map(|load| (load.node as usize, inward(load.force))),
        ),
        gravity: inward(scene.world.gravity),
    };
    Ok(Structure {
        bytes: table::bake(&draft, &loadable, &vertices, &burden, table)?,
        deck: add_deck(&draft, &vertices, pose, table, scene)?,
        naming: draft.naming,
        pose,
        loads,
        user_data: table.get("user_data")?.unwrap_or(0),
    })
}

fn extent(table: &Table<'_>, key: &str) -> Result<Option<Extent>> {
    table.map(key, |word| word.choice(EXTENTS))
}

fn load(table: &Table<'_>, naming: &Naming) -> Result<Load> {
    let (node, force) = (table.require("node")?, table.require("force")?);
    force.list("3 numbers", |part| part.within(Allowed(limits::LOAD, "N")))?;
    Ok(Load::new(naming.find(&node)? as u32, force.to()?))
}

fn young(value: &Value<'_>) -> Result<f64> {
    value.float(Allowed(YOUNG, "Pa"))
}

/// Zero makes it weightless.
fn density(value: &Value<'_>) -> Result<f64> {
    value.float(Allowed(0.0..=limits::DENSITY.end().to_num(), "kg/m³"))
}

/// The two halves of a quadrilateral.
fn halves([a, b, c, d]: [usize; 4]) -> [[usize; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A static body with the structure's name, whose mesh can change. `vertices` are its nodes, in order.
fn add_deck<'a>(
    draft: &Draft,
    vertices: &[usize],
    pose: Pose,
    table: &Table<'a>,
    scene: &mut Scene<'a>,
) -> Result<Option<BodyId>> {
    if vertices.is_empty() {
        return Ok(None);
    }
    let points: Vec<Vec3> = vertices.iter().map(|&node| draft.node(node)).collect();
    let vertex = |node| vertices.partition_point(|&other| other < node) as u32;
    let triangles: Vec<_> = draft.triangles.iter().map(|all| all.map(vertex)).collect();
    let def = MeshDef::new(&points, &triangles);
    let mut bytes = vec![0; def.bytes_needed()];
    let blame = |error: Error| match table.value("deck") {
        Some(deck) => deck.refuse(error),
        None => engine::blame(error, table, &[]),
    };
    let length = Mesh::build(def, &mut bytes)
        .map_err(blame)?
        .as_bytes()
        .len();
    bytes.truncate(length);
    let mut shape = scene.shapes.add(bytes, 0, table)?;
    if let Shape::Geometry(id) = &mut shape {
        *id = Level::geometry_handle(scene.shapes.editable(id.index(), table)?);
    }

    let mut deck = BodyDef::fixed(shape);
    deck.pose = pose;
    body::change_material(&mut deck, table, &scene.shapes)?;
    body::change_identity(&mut deck, table)?;
    let slot = scene.bodies.len() as u32;
    scene.add_body(table, deck, "")?;
    Ok(Some(Level::body_handle(slot)))
}

impl Draft {
    fn node(&self, node: usize) -> Vec3 {
        self.frame.nodes[node].map(truestep::Real::from_num).into()
    }
}
