//! Truestep's built-in levels, baked at build time, each with the golden replay that every target
//! must follow hash for hash.
//!
//! It needs no heap. A program that names one level's `static` links only that one. To leave out systems
//! of the engine too, turn off the default feature, `all-systems`, and name those of `truestep-game` that
//! the level needs.
//!
//! Any release may change a level's bytes, its golden replay, the order of [`all`], and which small
//! scenes are in it.
//!
//! ```
//! use truestep_game::{Game, Outcome, Replay};
//! use truestep_levels::MINNESOTA;
//!
//! let capacity = MINNESOTA.level().capacity();
//! let mut game = Game::new(MINNESOTA.baked, capacity, vec![0u64; capacity.words()])?;
//! Replay::parse(MINNESOTA.golden)?.check(&mut game)?;
//! assert_eq!(game.outcome(), Outcome::Won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![deny(missing_debug_implementations)]

mod driver;
#[cfg(feature = "record")]
mod pool_player;
#[cfg(feature = "record")]
mod record;
mod rival;

use truestep_game::{Level, Outcome};

pub use driver::Driver;
#[cfg(feature = "record")]
#[doc(hidden)]
pub use record::{RecordError, Recording, record};
pub use rival::rival_input;

/// A level that is part of the program.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct BuiltIn {
    /// What the command line calls it.
    pub name: &'static str,
    /// The baked level, aligned to 8 bytes.
    pub baked: &'static [u8],
    /// Its golden replay, aligned to 8 bytes.
    pub golden: &'static [u8],
    /// How long that replay is if the level has no goal.
    #[cfg_attr(not(feature = "record"), allow(dead_code))]
    seconds: u32,
}

/// A golden replay.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Golden {
    /// Its level's name, unless that has several.
    pub name: &'static str,
    /// The level that it plays.
    pub level: &'static BuiltIn,
    /// The replay, aligned to 8 bytes.
    pub bytes: &'static [u8],
    /// Which of the level's routes the driver took.
    pub route: u8,
    /// How it ends, if the level can be won.
    pub outcome: Outcome,
}

impl Golden {
    /// The one that a level plays as its demo.
    pub const fn of(level: &'static BuiltIn) -> Self {
        Self {
            name: level.name,
            level,
            bytes: level.golden,
            route: 0,
            outcome: Outcome::Won,
        }
    }
}

impl core::fmt::Debug for Golden {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("Golden").field(&self.name).finish()
    }
}

impl BuiltIn {
    /// A checked view of the baked level. It reads every byte, so keep it rather than ask again.
    ///
    /// # Panics
    ///
    /// If [`baked`](Self::baked) was replaced with bytes that are no level.
    pub fn level(&self) -> Level<'static> {
        Level::parse(self.baked).expect("the baker parses every level that it writes")
    }
}

impl core::fmt::Debug for BuiltIn {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("BuiltIn").field(&self.name).finish()
    }
}

#[repr(C, align(8))]
struct Aligned<T: ?Sized>(T);

macro_rules! embed {
    ($($path:expr),+) => {{
        static BYTES: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!($($path),+)));
        &BYTES.0
    }};
}

macro_rules! built_in {
    ($name:literal) => {
        built_in!($name, 10)
    };
    ($name:literal, $seconds:literal) => {
        BuiltIn {
            name: $name,
            baked: embed!(env!("OUT_DIR"), "/", $name, ".level"),
            golden: embed!("../goldens/", $name, ".replay"),
            seconds: $seconds,
        }
    };
}

/// The jeep on a lidar survey of Minnesota, with woods, a ramp, two loose spheres, checkpoints and a flag.
///
/// The terrain is © 2018 Qiusheng Wu, under the MIT licence in `sources/minnesota`.
pub static MINNESOTA: BuiltIn = built_in!("minnesota");

/// The first lesson: sand, a ramp, two balls and the flag.
pub static DUNES: BuiltIn = built_in!("dunes");

/// A ball, a funnel, a button and a gate.
pub static FUNNEL: BuiltIn = built_in!("funnel");

/// A climb round an icy mountain, under falling boulders.
pub static AVALANCHE: BuiltIn = built_in!("avalanche");

/// A bridge of planks on springs, or a field of rocks and mines.
pub static CROSSING: BuiltIn = built_in!("crossing");

/// Mesh terrain with an arch, an overhang and a tunnel, in rain.
pub static CANYON: BuiltIn = built_in!("canyon");

/// A river to float across, and a waterfall.
pub static FORD: BuiltIn = built_in!("ford");

/// A load to carry over a truss bridge and a concrete slab.
pub static SPAN: BuiltIn = built_in!("span");

/// A street to clear, with a ball on a chain and a bumper.
pub static WRECKING: BuiltIn = built_in!("wrecking");

/// Eight-ball, for one or two.
pub static POOL: BuiltIn = built_in!("pool");

/// A creature that keeps its balance on a platform.
pub static BALANCE: BuiltIn = built_in!("balance", 16);

/// A sandbox, on foot.
pub static PLAYGROUND: BuiltIn = built_in!("playground", 14);

/// A lap for four jeeps.
pub static RACE: BuiltIn = built_in!("race");

/// A small scene in which spheres, boxes and wheels meet each other.
#[doc(hidden)]
pub static TUMBLE: BuiltIn = built_in!("tumble");

/// The other shapes, on a mesh slide and in a bowl that is a distance field.
#[doc(hidden)]
pub static TOYBOX: BuiltIn = built_in!("toybox", 5);

/// Ground with holes and ice, which rises, opens and ripples.
#[doc(hidden)]
pub static QUARRY: BuiltIn = built_in!("quarry", 5);

/// Every kind of joint.
#[doc(hidden)]
pub static CLOCKWORK: BuiltIn = built_in!("clockwork", 5);

/// Water, wind, a magnet and a blast.
#[doc(hidden)]
pub static HARBOUR: BuiltIn = built_in!("harbour", 5);

/// Filters, a conveyor, a one-way shelf, a sensor and probes.
#[doc(hidden)]
pub static DEPOT: BuiltIn = built_in!("depot", 5);

/// A character, with steps, a lift and a flag to walk to.
#[doc(hidden)]
pub static COURTYARD: BuiltIn = built_in!("courtyard");

/// A flag in the wind, a recorded one, a lamp on a rope and a sheet that tears.
#[doc(hidden)]
pub static BUNTING: BuiltIn = built_in!("bunting", 5);

/// Soft bodies in a stack, clay that keeps a dent, and a balloon.
#[doc(hidden)]
pub static JELLY: BuiltIn = built_in!("jelly", 5);

/// A fluid with an emitter and a drain, and a ball that floats in it.
#[doc(hidden)]
pub static SPRING: BuiltIn = built_in!("spring", 5);

/// A ball that goes through a wall, and a block that breaks on the floor.
#[doc(hidden)]
pub static SHATTER: BuiltIn = built_in!("shatter", 5);

/// A truss bridge that a ball crosses, and an elastic beam.
#[doc(hidden)]
pub static GIRDER: BuiltIn = built_in!("girder", 5);

/// A frozen lake in falling snow, with pines, rocks, planks and a blast.
pub static TARN: BuiltIn = built_in!("tarn");

/// Every built-in level: the twelve of the game, the race, the tarn, and then the small ones that each show a system.
/// The first is the one that plays by default.
pub fn all() -> &'static [&'static BuiltIn] {
    static ALL: [&BuiltIn; 26] = [
        &MINNESOTA,
        &DUNES,
        &FUNNEL,
        &AVALANCHE,
        &CROSSING,
        &CANYON,
        &FORD,
        &SPAN,
        &WRECKING,
        &POOL,
        &BALANCE,
        &PLAYGROUND,
        &RACE,
        &TARN,
        &TUMBLE,
        &TOYBOX,
        &QUARRY,
        &CLOCKWORK,
        &HARBOUR,
        &DEPOT,
        &COURTYARD,
        &BUNTING,
        &JELLY,
        &SPRING,
        &SHATTER,
        &GIRDER,
    ];
    &ALL
}

/// Every golden replay: each level's own, and then the others.
pub fn goldens() -> impl Iterator<Item = Golden> + Clone {
    static OTHERS: [Golden; 2] = [
        Golden {
            name: "crossing-rocks",
            bytes: embed!("../goldens/crossing-rocks.replay"),
            route: 1,
            ..Golden::of(&CROSSING)
        },
        Golden {
            name: "crossing-mine",
            bytes: embed!("../goldens/crossing-mine.replay"),
            route: 2,
            outcome: Outcome::Lost,
            ..Golden::of(&CROSSING)
        },
    ];
    all()
        .iter()
        .map(|level| Golden::of(level))
        .chain(OTHERS.iter().copied())
}

/// The built-in level of that name.
pub fn find(name: &str) -> Option<&'static BuiltIn> {
    all().iter().copied().find(|level| level.name == name)
}
