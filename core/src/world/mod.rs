//! The world: its memory, its API, and the stages of a step.

mod bodies;
mod capacity;
mod character;
mod contacts;
mod force_fields;
mod forces;
mod geometry;
mod handles;
mod hash;
mod islands;
mod joints;
mod meeting;
mod pairs;
mod queries;
mod report;
mod rigs;
mod seams;
mod solver;
mod store;
mod substeps;
mod tyres;
mod vehicles;

use bytemuck::Zeroable;

pub use capacity::{Capacity, Memory};
pub use character::*;
pub use force_fields::*;
pub use geometry::*;
pub use handles::{Body, BodyId, Vehicle, VehicleId};
pub use joints::*;
pub use queries::*;
pub use report::{Flags, StepReport};

use self::store::{Header, Store, View};
use crate::collide::TreeState;
use crate::dynamics::Timing;
use crate::limits::{self, GRAVITY, RATE, SUBSTEP_RATE, SUBSTEPS};
use crate::math::V3;
use crate::{Error, Lanes, Vec3, features, vec3};

/// The settings of a new world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldDef {
    /// In metres a second squared. Default: 9.81 along -y.
    pub gravity: Vec3,
    /// Whether bodies that come to rest sleep. Default: true.
    pub sleep: bool,
    /// Steps a second. Default: 60.
    pub rate: u32,
    /// Substeps of the solver in each step. More hold taller stacks and heavier loads, and cost in
    /// proportion. Default: 4.
    pub substeps: u32,
}

impl WorldDef {
    /// The defaults.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            gravity: vec3!(0, -9.81, 0),
            sleep: true,
            rate: 60,
            substeps: 4,
        }
    }

    /// Sets the gravity.
    #[must_use]
    pub const fn gravity(mut self, gravity: Vec3) -> Self {
        self.gravity = gravity;
        self
    }

    /// Sets whether bodies sleep.
    #[must_use]
    pub const fn sleep(mut self, sleep: bool) -> Self {
        self.sleep = sleep;
        self
    }

    /// Sets the steps a second.
    #[must_use]
    pub const fn rate(mut self, rate: u32) -> Self {
        self.rate = rate;
        self
    }

    /// Sets the substeps in a step.
    #[must_use]
    pub const fn substeps(mut self, substeps: u32) -> Self {
        self.substeps = substeps;
        self
    }

    /// Checks the settings against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check_length("gravity", self.gravity, GRAVITY)?;
        limits::check_count("rate", self.rate as usize, RATE)?;
        limits::check_count("substeps", self.substeps as usize, SUBSTEPS)?;
        limits::check_count(
            "rate times substeps",
            (self.rate * self.substeps) as usize,
            SUBSTEP_RATE,
        )
    }
}

impl Default for WorldDef {
    fn default() -> Self {
        Self::new()
    }
}

/// A simulation, in a block of memory that its caller provides.
///
/// `M` is that block, owned or borrowed: a [`Memory`], a `Vec<u64>` or a `&mut [u64]`. `G` is the
/// read-only bytes that height fields are read from, such as a level in flash. A world that owns its
/// block can be cloned, and the clone goes on to the same bits.
///
/// ```
/// use truestep::{Capacity, World, WorldDef};
///
/// struct Game {
///     world: World<Vec<u64>>,
/// }
///
/// let capacity = Capacity::new().bodies(1000);
/// let mut game = Game { world: World::new(WorldDef::new(), capacity, vec![0; capacity.words()])? };
/// assert!(game.world.step().flags.is_empty());
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone)]
pub struct World<M, G = [u8; 0]> {
    memory: M,
    geometry: G,
    capacity: Capacity,
    lanes: Lanes,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>> World<M> {
    /// An empty world. What `memory` holds does not matter.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::MemoryTooSmall`].
    pub fn new(def: WorldDef, capacity: Capacity, memory: M) -> Result<Self, Error> {
        Self::with_geometry(def, capacity, memory, [])
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// An empty world that can read height fields from `geometry`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::MemoryTooSmall`].
    pub fn with_geometry(
        def: WorldDef,
        capacity: Capacity,
        memory: M,
        geometry: G,
    ) -> Result<Self, Error> {
        def.validate()?;
        capacity.validate()?;
        let (needed, given) = (capacity.bytes(), size_of_val(memory.as_ref()));
        if given < needed {
            return Err(Error::MemoryTooSmall { needed, given });
        }
        let mut world = Self {
            memory,
            geometry,
            capacity,
            lanes: Lanes::widest(),
        };
        world.store().reset(&def);
        Ok(world)
    }

    /// Advances by one time step. It never panics: see [`Flags`] for what can go wrong instead.
    pub fn step(&mut self) -> StepReport {
        let lanes = self.lanes;
        self.store().step(lanes)
    }

    /// How many steps have run.
    #[must_use]
    pub fn steps(&self) -> u64 {
        self.view().header.steps
    }

    /// A hash of all that can affect a later step. It is the same on every target and at any capacity.
    /// It is made to notice differences, not to resist forgery.
    #[must_use]
    pub fn hash(&self) -> u64 {
        self.view().hash()
    }

    /// The sizes of its pools.
    #[must_use]
    pub fn capacity(&self) -> Capacity {
        self.capacity
    }

    /// The instructions that its solver runs on: at first, the widest that the processor has.
    #[must_use]
    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    /// Chooses the solver's instructions, which changes its speed and nothing else. Lanes that the
    /// processor lacks mean [`Lanes::Scalar`].
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.lanes = if lanes == Lanes::widest() {
            lanes
        } else {
            Lanes::Scalar
        };
    }

    /// The bytes that it reads height fields from.
    #[must_use]
    pub fn geometry(&self) -> &G {
        &self.geometry
    }

    fn view(&self) -> View<'_> {
        View::new(self.memory.as_ref(), &self.capacity, self.geometry.as_ref())
    }

    fn store(&mut self) -> Store<'_> {
        Store::new(self.memory.as_mut(), &self.capacity, self.geometry.as_ref())
    }
}

impl<M, G> core::fmt::Debug for World<M, G> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("World")
            .field("capacity", &self.capacity)
            .field("lanes", &self.lanes)
            .finish_non_exhaustive()
    }
}

impl Store<'_> {
    fn reset(&mut self, def: &WorldDef) {
        let timing = Timing::new(def.rate, def.substeps);
        *self.header = Header {
            gravity_strength: def.gravity.length(),
            gravity: V3::from_vec3(def.gravity.map(|part| timing.per_substep(part))),
            timing,
            may_sleep: def.sleep.into(),
            trees: TreeState::empty(),
            ..Header::zeroed()
        };
        for set in [
            &mut self.awake,
            &mut self.moved,
            &mut self.active,
            &mut self.marks,
        ] {
            bytemuck::fill_zeroes(set);
        }
    }

    fn step(&mut self, lanes: Lanes) -> StepReport {
        let mut report = StepReport {
            bodies: self.header.bodies.live,
            vehicles: self.header.vehicles.live,
            ..StepReport::default()
        };
        if features::FORCES {
            report.flags |= self.apply_force_fields();
        }
        self.find_pairs(&mut report);
        self.update_contacts(&mut report);
        report.flags |= self.solve(lanes);
        self.put_islands_to_sleep();
        self.header.steps += 1;
        report
    }
}
