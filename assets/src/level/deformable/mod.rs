//! Things that bend, flow and break. Each kind has a file, and all share one list of names.

mod cloth;
mod flipbook;
mod fluid;
mod nodes;
mod rope;
mod skin;
mod soft;
mod springs;
pub(super) mod structure;
mod surface;
mod tie;
mod web;

use truestep::{
    BreakableDef, Capacity, DeformableDef, DeformableError, DeformableId, Error, Real, Vec3, World,
    WorldDef, limits,
};
use truestep_game::art::SoftSkin;
use truestep_game::{Level, Tie};

use super::shape::Pieces;
use super::{Names, Scene, engine, most};
use crate::error::{BakeError, Result};
use crate::source::{Allowed, Table, Value};
use crate::{memory, work};
pub(super) use flipbook::record_loops;
pub(super) use fluid::Fluid;
use web::Web;

type Reader = fn(&Table<'_>, &mut Scene<'_>) -> Result<Thing>;

/// The tables of each kind. Things are numbered in this order, after any structures.
const KINDS: &[(&str, Reader)] = &[
    ("rope", rope::read),
    ("cloth", cloth::read),
    ("springs", springs::read),
    ("soft", soft::read),
    ("fluid", fluid::read),
];

/// The engine's name for a quantity, a key that it may have, and its unit then.
const TERMS: &[(&str, &str, &str)] = &[
    ("damping", "damping", "a second"),
    ("edges", "edges", "m in length"),
    ("young", "young", "Pa"),
    ("yield_stress", "yield_stress", "Pa"),
    ("pressure", "pressure", "Pa"),
    ("spacing", "spacing", "m"),
    ("viscosity", "viscosity", "m²/s"),
];

/// The same for quantities that follow from a key.
const DERIVED: &[(&str, &str, &str)] = &[
    ("length", "points", "m in length"),
    ("points", "points", "m from the first"),
    ("points", "vertices", "m from its origin"),
    ("points", "file", "m from its origin"),
    ("points", "nodes", "m from the first"),
    ("size", "edges", "m across"),
    ("size", "shape", "m across"),
    ("size", "vertices", "m across"),
    ("size", "file", "m across"),
    ("size", "nodes", "m across"),
    ("size", "max", "m across"),
    ("nodes in all", "spacing", "nodes"),
    (
        "points of the grid",
        "spacing",
        "points in the grid over its shape",
    ),
    (
        "particles that fill the box",
        "spacing",
        "particles in the box",
    ),
    (
        "speed from a step of force",
        "force",
        "m/s from one step of it",
    ),
    ("nodes in all", "nodes", "nodes in all"),
    ("nodes in all", "vertices", "vertices"),
    ("nodes in all", "file", "vertices"),
    ("triangles", "file", "triangles"),
    ("distance between nodes", "segments", "m between nodes"),
    ("distance between nodes", "nodes", "m between nodes"),
    ("distance between nodes", "spacing", "m between nodes"),
    ("distance between nodes", "vertices", "m between nodes"),
    ("distance between nodes", "file", "m between nodes"),
    ("stretch", "wall", "N/m with its `young`"),
];

/// A definition that owns its lists.
#[allow(clippy::large_enum_variant, reason = "a level has few")]
pub(super) enum Thing {
    Web(Web),
    Fluid(Fluid),
    Structure(structure::Structure),
    /// A flipbook's bytes, and where its origin is.
    Loop(Vec<u8>, Vec3),
    /// The slot of a body, and what it breaks into.
    Breakable(u32, Pieces),
}

impl Thing {
    fn def(&self) -> DeformableDef<'_> {
        match self {
            Self::Web(web) => web.def().into(),
            Self::Fluid(fluid) => fluid.def().into(),
            Self::Structure(structure) => structure.def(),
            Self::Loop(bytes, origin) => flipbook::def(bytes, *origin),
            Self::Breakable(slot, Pieces { count, bonds, .. }) => {
                BreakableDef::new(Level::body_handle(*slot), *count, bonds).into()
            }
        }
    }
}

/// Those of a level, by index.
pub(super) struct Deformables<'a> {
    pub things: Vec<Thing>,
    pub names: Names<'a>,
    pub ties: Vec<Tie>,
    /// The one that each tie came from.
    pub tie_tables: Vec<Table<'a>>,
    /// What they need, before [`web::economize`].
    bytes: u32,
}

impl<'a> Deformables<'a> {
    pub(super) fn new() -> Self {
        Self {
            things: Vec::new(),
            names: Names::new("deformable thing", most::DEFORMABLES),
            ties: Vec::new(),
            tie_tables: Vec::new(),
            bytes: 0,
        }
    }

    /// Takes a thing with its table's `name` and `colour`, and returns its index.
    pub(super) fn add(&mut self, table: &Table<'a>, thing: Thing) -> Result<u32> {
        self.bytes = self.bytes.saturating_add(thing.def().bytes_needed());
        table.store(match &thing {
            Thing::Web(web) => web.skin.view().bytes(),
            Thing::Structure(structure) => structure.stored_bytes(),
            _ => 0,
        })?;
        self.things.push(thing);
        let (bytes, most) = (self.bytes, *limits::DEFORMABLE_BYTES.end());
        if bytes > most {
            return Err(table.error(format_args!(
                "with this one, deformable things take {bytes} bytes, and a level may have up to {most}"
            )));
        }
        self.names.add(table, 1)
    }

    /// How many more bodies there are once all has broken.
    pub(super) fn fragments(&self) -> usize {
        let fragments = self.things.iter().map(|thing| match thing {
            Thing::Breakable(_, pieces) => pieces.count as usize - 1,
            _ => 0,
        });
        fragments.sum()
    }

    pub(super) fn defs(&self) -> Vec<DeformableDef<'_>> {
        self.things.iter().map(Thing::def).collect()
    }

    /// One for each thing, up to the last that has a skin.
    pub(super) fn skins(&self) -> Vec<SoftSkin<'_>> {
        let skins = self.things.iter().map(|thing| match thing {
            Thing::Web(web) => web.skin.view(),
            _ => SoftSkin::default(),
        });
        let mut skins: Vec<_> = skins.collect();
        while skins.pop_if(|skin| skin.triangles.is_empty()).is_some() {}
        skins
    }

    /// The rope, cloth or soft body that `name` names, with its index.
    pub(super) fn web(&self, name: &Value<'_>) -> Result<(u32, &Web)> {
        let index = self.names.find(name)?;
        match &self.things[index as usize] {
            Thing::Web(web) if web.cycle.is_some() => Err(name.refuse(flipbook::IS_PLAYED)),
            Thing::Web(web) => Ok((index, web)),
            _ => Err(name.expected("a rope, a cloth, springs or a soft body")),
        }
    }
}

/// Adds every deformable thing to a scene that has its bodies.
pub(super) fn read<'a>(root: &Table<'a>, scene: &mut Scene<'a>) -> Result<()> {
    for (key, read) in KINDS {
        for table in root.tables(key, scene.deformables.names.room())? {
            let thing = read(&table, scene)?;
            scene.deformables.add(&table, thing)?;
        }
    }
    let ties = tie::read(root, scene)?;
    web::economize(&mut scene.deformables, &ties)
}

/// A world that holds nothing else, to see what the engine makes of a definition.
fn try_alone(
    def: DeformableDef<'_>,
    world: WorldDef,
    table: &Table<'_>,
) -> Result<(World<Vec<u64>>, DeformableId)> {
    let blame = |error| blame(error, table);
    // Before its counts are trusted with an allocation.
    def.validate().map_err(blame)?;
    table.spend(u64::from(def.bytes_needed()) * work::DEFORMABLE_BYTE)?;
    let capacity = Capacity::new().deformable_bytes(def.bytes_needed());
    let memory = memory::for_world(capacity).map_err(|cause| table.error(cause))?;
    let mut world = World::new(world, capacity, memory).map_err(blame)?;
    let id = world.add_deformable(def).map_err(blame)?;
    Ok((world, id))
}

/// Says so if a thing has only a `share` of what it states.
fn note_shortfall(table: &Table<'_>, share: Real, [what, remedy]: [&str; 2], divisions: u32) {
    if share < Real::ONE {
        let name = table.get::<&str>("name").ok().flatten();
        let name = name.map_or("a deformable thing".into(), |name| format!("{name:?}"));
        let percent = (share.to_num::<f64>() * 1000.0).floor() / 10.0;
        table.log().note(format!(
            "{name} has {percent}% of its {what}, which is all that {divisions} `divisions` can follow; \
             raise those, {remedy} or the world's `substeps`"
        ));
    }
}

/// A point of the world. Two of them can be subtracted.
fn place(value: &Value<'_>) -> Result<Vec3> {
    value.vector_within(Allowed(limits::POSITION, "m"))
}

/// Places the engine's refusal at its key.
pub(super) fn blame(error: Error, table: &Table<'_>) -> BakeError {
    let keys: &[&str] = match &error {
        Error::Deformable(DeformableError::NotForThisForm(key)) => std::slice::from_ref(key),
        Error::Deformable(DeformableError::NotClosed) => &["pressure"],
        Error::Deformable(DeformableError::NoCells | DeformableError::FlatCell) => &["spacing"],
        Error::Deformable(DeformableError::Repeated) => &["springs", "triangles"],
        _ => &[],
    };
    if let Some(value) = keys.iter().find_map(|key| table.value(key)) {
        return value.refuse(error);
    }
    // The range is then not that of the key's own value, so the value is given too.
    if let Error::OutOfRange {
        quantity,
        value,
        min,
        max,
    } = error
        && let Some(&(_, key, unit)) = DERIVED
            .iter()
            .find(|term| term.0 == quantity && table.has(term.1))
        && let Some(culprit) = table.value(key)
    {
        let value = match value == Real::MAX {
            true => "over 2 billion".into(),
            false => engine::to_millionths(value).to_string(),
        };
        let [min, max] = [min, max].map(engine::to_millionths);
        return culprit.refuse(format_args!(
            "that makes {value} {unit}, and {}",
            Allowed(min..=max, "")
        ));
    }
    let shape: Option<Table<'_>> = table.get("shape").ok().flatten();
    engine::blame_in_terms(TERMS, error, table, shape.as_slice())
}
