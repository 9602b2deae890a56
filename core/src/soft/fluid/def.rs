//! What a user says about a liquid.

use bytemuck::{Pod, Zeroable};

use super::FluidCounts;
use crate::limits::{self, *};
use crate::query::Bounds;
use crate::setters::setters;
use crate::soft::layout::counted;
use crate::soft::{Items, Sizes};
use crate::{Error, Filter, Real, Vec3, features, real};

/// A round opening from which a fluid streams, at its own density. It waits while the fluid has all its particles.
///
/// Its layout is stored, through [`Items`], and is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Emitter {
    /// Of its middle.
    pub position: Vec3,
    /// Of the stream. Zero turns it off.
    pub velocity: Vec3,
    /// In metres, up to 16 spacings. Under one spacing, particles come in single file.
    pub radius: Real,
}

impl Emitter {
    pub(crate) fn validate(&self, spacing: Real) -> Result<(), Error> {
        limits::check_each("position", self.position, POSITION)?;
        limits::check_length("velocity", self.velocity, STREAM_SPEED)?;
        limits::check("radius", self.radius, Real::ZERO..=spacing * 16)
    }
}

/// A liquid of particles, all of one size. All its coordinates are the world's.
///
/// ```
/// use truestep::*;
///
/// const WATER: FluidDef = FluidDef::new(real!(0.1)).fill(vec3!(0, 0, 0), vec3!(0.3, 0.5, 0.3));
/// const CAPACITY: Capacity = Capacity::new().deformable_bytes(WATER.bytes_needed());
///
/// let mut world = World::new(WorldDef::new(), CAPACITY, vec![0; CAPACITY.words()])?;
/// world.add_body(BodyDef::fixed(Shape::plane()))?;
/// let water = world.add_deformable(WATER)?;
/// for _ in 0..180 {
///     world.step();
/// }
/// let puddle = world.fluid(water)?;
/// assert!(puddle.node_count() == 45 && puddle.bounds().high.y < real!(0.06));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FluidDef<'a> {
    /// The edge of the cube that a particle fills at rest, in metres.
    pub spacing: Real,
    /// A box that starts full. It is cut into the nearest whole number of cells, from the low corner, with a
    /// particle in the middle of each. Default: `None`.
    pub fill: Option<Bounds>,
    /// Of those particles. Default: none.
    pub velocity: Vec3,
    /// The most particles that it has at once. Default: `None`, for those of `fill`.
    pub particles: Option<u32>,
    /// In kilograms a cubic metre. Default: 1,000.
    pub density: Real,
    /// Kinematic, in square metres a second, beyond the little that steadies the particles. Default: 0.
    pub viscosity: Real,
    /// Each particle's velocity in the world fades as e^(−damping × t). Default: 0.
    pub damping: Real,
    /// What it takes of gravity. Default: 1.
    pub gravity_scale: Real,
    /// Where particles come from.
    pub emitters: Items<'a, Emitter>,
    /// A particle that ends a step in one of these boxes is removed.
    pub drains: Items<'a, Bounds>,
    /// Which bodies it meets.
    pub filter: Filter,
    /// The parts into which it divides each substep, raised to a power of two. More make it harder to compress.
    /// Default: `None`, for as many as the depth of `fill` needs, up to 16.
    pub divisions: Option<u32>,
    /// Room for contacts with rigid bodies. Default: `None`, for four a particle.
    pub contacts: Option<u32>,
    /// Yours. Default: 0.
    pub user_data: u64,
}

impl<'a> FluidDef<'a> {
    /// Water, with no particles yet.
    #[must_use]
    pub const fn new(spacing: Real) -> Self {
        Self {
            spacing,
            fill: None,
            velocity: Vec3::ZERO,
            particles: None,
            density: crate::tuning::DENSITY,
            viscosity: Real::ZERO,
            damping: Real::ZERO,
            gravity_scale: Real::ONE,
            emitters: Items::NONE,
            drains: Items::NONE,
            filter: Filter::DEFAULT,
            divisions: None,
            contacts: None,
            user_data: 0,
        }
    }

    /// Sets [`fill`](#structfield.fill).
    #[must_use]
    pub const fn fill(mut self, low: Vec3, high: Vec3) -> Self {
        self.fill = Some(Bounds { low, high });
        self
    }

    /// Sets [`emitters`](#structfield.emitters).
    #[must_use]
    pub const fn emitters(mut self, emitters: &'a [Emitter]) -> Self {
        self.emitters = Items::new(emitters);
        self
    }

    /// Sets [`drains`](#structfield.drains).
    #[must_use]
    pub const fn drains(mut self, drains: &'a [Bounds]) -> Self {
        self.drains = Items::new(drains);
        self
    }

    setters!(
        velocity: Vec3, density: Real, viscosity: Real, damping: Real, gravity_scale: Real, filter: Filter,
        user_data: u64,
    );
    setters!(some particles: u32, divisions: u32, contacts: u32);

    /// The cells of its fill along one axis.
    pub(super) const fn cells(&self, axis: usize) -> u32 {
        let (Some(Bounds { low, high }), spacing @ 1..) = (self.fill, self.spacing.to_bits())
        else {
            return 0;
        };
        let size = high.to_array()[axis]
            .saturating_sub(low.to_array()[axis])
            .to_bits();
        match size.saturating_add(spacing / 2) / spacing {
            ..=0 => 0,
            cells @ ..=1_000_000 => cells as u32,
            _ => 1_000_000,
        }
    }

    pub(super) const fn filled(&self) -> usize {
        let layer = (self.cells(0) as usize).saturating_mul(self.cells(2) as usize);
        layer.saturating_mul(self.cells(1) as usize)
    }

    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes).
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        self.sizes().bytes()
    }

    pub(crate) const fn sizes(&self) -> Sizes {
        self.counts().sizes()
    }

    pub(super) const fn counts(&self) -> FluidCounts {
        let nodes = counted(match self.particles {
            Some(particles) => particles as usize,
            None => self.filled(),
        });
        FluidCounts {
            nodes,
            emitters: counted(self.emitters.len()),
            drains: counted(self.drains.len()),
            touches: match self.contacts {
                Some(contacts) => counted(contacts as usize),
                None => 4 * nodes,
            },
        }
    }

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        features::require(features::FLUIDS, "fluids")?;
        limits::check("spacing", self.spacing, SPACING)?;
        if let Some(fill) = self.fill {
            fill.validate()?;
            limits::check_each("size", fill.size(), self.spacing / 2..=*SOFT_SIZE.end())?;
            limits::check_count("particles that fill the box", self.filled(), NODES)?;
        }
        let (filled, most) = ((self.filled() as u32).max(1), *NODES.end());
        let particles = self
            .particles
            .map_or(self.filled(), |particles| particles as usize);
        limits::check_count("particles", particles, filled..=most)?;
        limits::check_length("velocity", self.velocity, SPEED)?;
        limits::check("density", self.density, real!(1)..=real!(100_000))?;
        limits::check("viscosity", self.viscosity, VISCOSITY)?;
        limits::check("damping", self.damping, DAMPING)?;
        limits::check("gravity_scale", self.gravity_scale, GRAVITY_SCALE)?;
        limits::check_count("emitters", self.emitters.len(), OUTLETS)?;
        limits::check_count("drains", self.drains.len(), OUTLETS)?;
        limits::check_count("divisions", self.divisions.unwrap_or(1) as usize, DIVISIONS)?;
        limits::check_count("contacts", self.contacts.unwrap_or(0) as usize, TOUCHES)?;
        self.drains.iter().try_for_each(|drain| drain.validate())?;
        let mut around = self.fill.map(|fill| Bounds::at(fill.centre()));
        for emitter in self.emitters.iter() {
            emitter.validate(self.spacing)?;
            let all = around.unwrap_or(Bounds::at(emitter.position));
            let all = around.insert(all.including(emitter.position));
            limits::check(
                "distance between sources",
                (all.high - all.low).largest(),
                limits::SOURCES_APART,
            )?;
        }
        Ok(())
    }
}
