//! The world: its memory, its API, and the stages of a step.

mod bodies;
mod body_view;
mod bounds;
mod capacity;
mod changes;
mod character;
mod contact_view;
mod contacts;
mod debug;
mod deformables;
mod events;
mod filters;
mod force_fields;
mod forces;
mod foresight;
mod geometry;
mod hash;
mod hooks;
mod islands;
mod joints;
mod meeting;
mod motions;
mod pairs;
mod queries;
mod reaches;
mod report;
mod rigs;
mod save;
mod seams;
mod seating;
mod settings;
mod snapshot;
mod solver;
mod stands;
mod store;
mod substeps;
mod sweeps;
mod touches;
mod tyres;
mod vehicle_view;
mod vehicles;

use bytemuck::Zeroable;

pub use body_view::Body;
pub use capacity::{Capacity, Memory};
pub use character::{Character, CharacterContact, CharacterMove, Stride};
pub use contact_view::{Contact, ContactPoint};
pub use debug::{DebugDraw, DebugLine};
pub use events::{Event, Impact, Party};
pub use hooks::{BodyPair, ContactEdit, Hooks};
pub use joints::Joint;
pub use queries::QueryFilter;
pub use report::{Flags, StepReport};
pub use settings::WorldDef;
pub use vehicle_view::Vehicle;

use self::hooks::MaybeHooks;
use self::store::{Header, Store, View};
use crate::collide::TreeState;
use crate::dynamics::Timing;
use crate::math::{Fx, div};
use crate::{Error, Lanes, Real, features};

/// A simulation, in a block of memory that its caller provides.
///
/// `M` is that block, owned or borrowed: a [`Memory`], a `Vec<u64>` or a `&mut [u64]`. `G` is the
/// read-only bytes that baked geometry and tables are read from, such as a level in flash. A world that
/// owns its block can be cloned, and the clone goes on to the same bits.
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
    baked: G,
    capacity: Capacity,
    lanes: Lanes,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>> World<M> {
    /// An empty world. What `memory` holds does not matter.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::MemoryTooSmall`].
    pub fn new(def: WorldDef, capacity: Capacity, memory: M) -> Result<Self, Error> {
        Self::with_baked(def, capacity, memory, [])
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// An empty world that can read geometry and tables in place from `baked`: see
    /// [`add_baked_geometry`](Self::add_baked_geometry).
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::MemoryTooSmall`].
    pub fn with_baked(
        def: WorldDef,
        capacity: Capacity,
        memory: M,
        baked: G,
    ) -> Result<Self, Error> {
        def.validate()?;
        capacity.validate()?;
        let (needed, given) = (capacity.bytes(), size_of_val(memory.as_ref()));
        if given < needed {
            return Err(Error::MemoryTooSmall { needed, given });
        }
        let mut world = Self {
            memory,
            baked,
            capacity,
            lanes: Lanes::usual(),
        };
        world.store().reset(&def);
        Ok(world)
    }

    /// Advances by one time step. It never panics: see [`Flags`] for what can go wrong instead. The one
    /// exception is a state that [`restore`](Self::restore) or [`load`](Self::load) took from false bytes.
    pub fn step(&mut self) -> StepReport {
        let lanes = self.lanes;
        self.store().step(lanes, &mut None)
    }

    /// A step in which `hooks` can keep pairs apart and change contacts.
    pub fn step_with(&mut self, hooks: &mut dyn Hooks) -> StepReport {
        let lanes = self.lanes;
        self.store().step(lanes, &mut Some(hooks))
    }

    /// How many steps have run.
    #[must_use]
    pub fn steps(&self) -> u64 {
        self.view().header.steps
    }

    /// The time that those steps cover.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new().rate(120), Capacity::new(), &mut memory)?;
    /// for _ in 0..150 {
    ///     world.step();
    /// }
    /// assert_eq!(world.seconds(), real!(1.25));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn seconds(&self) -> Real {
        let (steps, rate) = (self.steps(), u64::from(self.rate()));
        let part = div(Real::from_num(steps % rate), Real::from_num(rate));
        Real::saturating_from_num(steps / rate).saturating_add(part.unwrap_or_default())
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

    /// The instructions that its solver runs on: at first, the widest that the processor has, or in an unoptimized
    /// build the scalar lane, which needs far less stack there.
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

    /// The bytes that it reads baked geometry and tables from.
    #[must_use]
    pub fn baked(&self) -> &G {
        &self.baked
    }

    fn view(&self) -> View<'_> {
        View::new(self.memory.as_ref(), &self.capacity, self.baked.as_ref())
    }

    fn store(&mut self) -> Store<'_> {
        Store::new(self.memory.as_mut(), &self.capacity, self.baked.as_ref())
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
        *self.header = Header {
            timing: Timing::new(def.rate, def.substeps),
            may_sleep: def.sleep.into(),
            hit_speed: Fx::from_real(def.hit_speed),
            trees: TreeState::empty(),
            ..Header::zeroed()
        };
        self.log[0] = Zeroable::zeroed();
        self.clear();
        self.set_gravity(def.gravity);
    }

    fn step(&mut self, lanes: Lanes, hooks: &mut MaybeHooks<'_>) -> StepReport {
        let mut report = StepReport {
            bodies: self.header.bodies.live,
            vehicles: self.header.vehicles.live,
            joints: self.header.joints.slots.live,
            ..StepReport::default()
        };
        self.forget_events();
        self.refit_prodded();
        if self.header.deformable_words() != 0 {
            report.flags |= self.prepare_deformables();
        }
        if features::FORCES {
            report.flags |= self.apply_force_fields();
        }
        self.find_pairs(&mut report);
        self.update_contacts(hooks, &mut report);
        report.flags |= self.solve(lanes, hooks);
        self.sense(hooks);
        if self.header.deformable_words() != 0 {
            report.flags |= self.finish_deformables();
        }
        self.put_islands_to_sleep();
        if features::FRACTURE && self.header.deformable_words() != 0 {
            report.flags |= self.break_bodies();
        }
        self.deliver_events(&mut report);
        self.header.steps += 1;
        report
    }
}
