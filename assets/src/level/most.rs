//! How many of each thing a level may have. `docs/limits.md` lists them.

use truestep::limits;
use truestep_game::logic::MAX_TRIGGERS;

use crate::source::Most;

/// The engine's pools that end below [`limits::POOL`].
pub(super) const JOINT_POOL: u32 = 1 << 18;
pub(super) const SMALL_POOL: u32 = 1 << 16;

/// Of what has no bound in the engine, and of which no real level has over a few thousand.
const MANY: u32 = 1 << 16;
/// Likewise of what a level may have for each of many bodies or nodes.
const VERY_MANY: u32 = 1 << 18;

pub(super) const BODIES: Most = Most::in_level(*limits::POOL.end(), "bodies");
pub(super) const BODIES_IN_PLAY: Most = Most::in_level(
    *limits::POOL.end(),
    "bodies, with all that are spawned or break off",
);
pub(super) const SCATTERS: Most = Most::in_level(MANY, "scatters");
pub(super) const CHARACTERS: Most = Most::in_level(MANY, "characters");
pub(super) const VEHICLES: Most = Most::in_level(SMALL_POOL, "vehicles");
pub(super) const JOINTS: Most = Most::in_level(JOINT_POOL, "joints");
pub(super) const FIELDS: Most = Most::in_level(SMALL_POOL, "fields");
pub(super) const GEOMETRIES: Most = Most::in_level(SMALL_POOL, "different geometries");
pub(super) const MATERIALS: Most = Most::in_level(*limits::MATERIALS.end(), "materials");
pub(super) const DEFORMABLES: Most = Most::in_level(MANY, "deformable things");
pub(super) const TIES: Most = Most::in_level(VERY_MANY, "anchors and links");

/// Each step looks at them all.
pub(super) const ACTIONS: Most = Most::in_level(
    VERY_MANY,
    "actions and pairs, with one for each setting and each node",
);
pub(super) const PROBES: Most = Most::in_level(MANY, "probes");
pub(super) const INPUTS: Most = Most::in_level(1 << 20, "inputs");
pub(super) const WAYPOINTS: Most = Most::in_level(MANY, "waypoints");
pub(super) const OTHER_ROUTES: Most = Most::in_level(u8::MAX as u32, "other routes");

pub(super) const TRIGGERS: Most = Most::in_level(
    MAX_TRIGGERS as u32,
    "triggers, and one with `after` counts twice",
);
pub(super) const DEEDS: Most = Most::in_level(VERY_MANY, "actions in all its triggers");
pub(super) const CHECKPOINTS: Most = Most::in_level(4096, "checkpoints");
/// These three have indices of 16 bits.
pub(super) const SPAWNERS: Most = Most::in_level(1 << 16, "spawners");
pub(super) const MESSAGES: Most = Most::in_level(1 << 16, "messages");
pub(super) const GROUPS: Most = Most::in_level(1 << 16, "groups of bodies");
/// What fits on the screen.
pub(super) const READOUTS: Most = Most::in_level(16, "readouts");
pub(super) const WORDS: Most = Most::new("a readout", 256, "words");

pub(super) const PATCHES: Most = Most::new("a terrain or a surface", MANY, "patches");
pub(super) const LEGEND: Most = Most::new("a legend", 4096, "colours");
pub(super) const SIZES: Most = Most::new("a scatter", 16, "sizes");
pub(super) const AXLES: Most = Most::new("a vehicle", 4, "axles");
pub(super) const CHILDREN: Most = Most::new("a compound", *limits::CHILDREN.end(), "children");
pub(super) const CUTS: Most = Most::new("a distance field", 4096, "cuts");

pub(super) const OWN_TIES: Most = Most::new("one thing", *limits::TIES.end(), "anchors and links");
pub(super) const PINS: Most = Most::new("`pinned`", *limits::NODES.end(), "items");
pub(super) const EMITTERS: Most = Most::new("a fluid", *limits::OUTLETS.end(), "emitters");
pub(super) const DRAINS: Most = Most::new("a fluid", *limits::OUTLETS.end(), "drains");
pub(super) const TRUSS_NODES: Most = Most::new("a truss", *limits::STRUCTURE_NODES.end(), "nodes");
pub(super) const MEMBERS: Most = Most::new("a truss", *limits::ELEMENTS.end(), "members");
pub(super) const LOADS: Most = Most::new("a structure", MANY, "loads");
pub(super) const CLAMPS: Most = Most::new("a solid", 4096, "boxes in `fixed`");

#[cfg(test)]
mod tests {
    use truestep::Capacity;

    use super::*;

    #[test]
    fn the_pools_end_where_the_engine_ends_them() {
        type Set = fn(Capacity, u32) -> Capacity;
        let pools: [(Set, u32); 4] = [
            (Capacity::joints, JOINT_POOL),
            (Capacity::vehicles, SMALL_POOL),
            (Capacity::force_fields, SMALL_POOL),
            (Capacity::geometries, SMALL_POOL),
        ];
        for (set, most) in pools {
            assert!(set(Capacity::new(), most).validate().is_ok());
            assert!(set(Capacity::new(), most + 1).validate().is_err());
        }
    }
}
