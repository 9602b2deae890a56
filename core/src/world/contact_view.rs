//! Contacts, to read.

use core::fmt;

use super::pairs::PairsOf;
use super::store::View;
use super::{Body, World};
use crate::dynamics::{BodyIx, BodyState, ContactData, ContactState};
use crate::math::{Fine, Fx, Length, Speed, mul};
use crate::{BodyId, Error, Material, Real, Vec3};

/// Up to four points at which two bodies touch with one normal. A pair on uneven ground has several.
#[derive(Clone, Copy)]
pub struct Contact<'a> {
    /// In the stored order.
    bodies: [Body<'a>; 2],
    state: &'a ContactState,
    /// See [`ContactData::advance`].
    advance: Fine,
    substep_rate: Fx<20>,
    is_flipped: bool,
}

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ContactPoint {
    /// In the world, on the surface of a body that can move.
    pub position: Vec3,
    /// Along the normal, in metres. Negative where the bodies overlap.
    pub separation: Real,
    /// With which it pushed as the last step ended, in newtons.
    pub force: Real,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// The contacts at which a body touched others, or pushed them, in the last step in which it was
    /// awake. It is the first body of each.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let scales = world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))).at(vec3!(0, 1, 0)).mass(real!(10)))?;
    /// for _ in 0..60 {
    ///     world.step();
    /// }
    /// let weight: Real = world.contacts_of(scales)?.map(|contact| contact.impulse() * 60).sum();
    /// assert!(weight.dist(real!(98.1)) < real!(0.1));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn contacts_of(&self, id: BodyId) -> Result<impl Iterator<Item = Contact<'_>>, Error> {
        let view = self.view();
        Ok(view.contacts_of(view.find_body(id)?))
    }
}

impl ContactState {
    /// Whether it pushed in its last step, or ended that no farther apart than `gap`.
    pub(super) fn is_within(&self, gap: Length) -> bool {
        self.outcome.impulse.is_positive() || self.outcome.separation[1] <= gap.convert()
    }

    /// One of its impulses, in newton seconds.
    pub(super) fn in_newton_seconds(&self, impulse: Speed, bodies: [&BodyState; 2]) -> Real {
        // The larger share has the more digits.
        let side = usize::from(self.data.shares[1] > self.data.shares[0]);
        mul(
            mul(bodies[side].mass, self.data.shares[side].to_real()),
            impulse.to_real(),
        )
    }
}

impl<'a> View<'a> {
    pub(super) fn contacts_of(&self, index: BodyIx) -> impl Iterator<Item = Contact<'a>> + use<'a> {
        let view = *self;
        let mut pairs = PairsOf::new(index, view.bodies);
        core::iter::from_fn(move || pairs.next(view.pairs)).flat_map(move |pair| {
            let pair = &view.pairs[pair];
            let [a, b] = pair.bodies.map(|body| &view.bodies[body]);
            let touching = pair
                .contacts(view.contacts)
                .filter(move |state| state.is_within(a.slop.min(b.slop)));
            touching.map(move |state| {
                let contact = view.contact(pair.bodies, state, pair.advance([a, b], &state.data));
                if pair.bodies[0] == index {
                    contact
                } else {
                    contact.flipped()
                }
            })
        })
    }

    pub(super) fn contact<'c>(
        &self,
        both: [BodyIx; 2],
        state: &'c ContactState,
        advance: Fine,
    ) -> Contact<'c>
    where
        'a: 'c,
    {
        Contact {
            bodies: both.map(|index| self.body(index)),
            state,
            advance,
            substep_rate: self.header.timing.substep_rate,
            is_flipped: false,
        }
    }
}

impl<'a> Contact<'a> {
    pub(super) fn flipped(self) -> Self {
        Self {
            is_flipped: !self.is_flipped,
            ..self
        }
    }

    pub(super) fn is_flipped(&self) -> bool {
        self.is_flipped
    }

    fn in_order<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.is_flipped {
            [second, first]
        } else {
            [first, second]
        }
    }

    fn states(&self) -> [&'a BodyState; 2] {
        self.bodies.map(|body| body.state)
    }

    fn force_of(&self, impulse: Speed) -> Real {
        mul(
            self.state.in_newton_seconds(impulse, self.states()),
            self.substep_rate.to_real(),
        )
    }

    /// The two bodies.
    #[must_use]
    pub fn bodies(&self) -> [Body<'a>; 2] {
        self.in_order(self.bodies)
    }

    /// The child, triangle or half of a cell of each body's shape. Zero for a shape that has none.
    #[must_use]
    pub fn parts(&self) -> [u32; 2] {
        self.in_order(self.state.parts)
    }

    /// From the first body to the second.
    #[must_use]
    pub fn normal(&self) -> Vec3 {
        self.state.data.normal.negated_if(self.is_flipped).to_vec3()
    }

    /// Its one to four points.
    pub fn points(&self) -> impl Iterator<Item = ContactPoint> + use<'a> {
        let (contact, bodies, data) = (*self, self.states(), &self.state.data);
        let mover = usize::from(!bodies[1].is_static());
        data.touching().iter().map(move |point| {
            let arms = ContactData::arms(point, bodies);
            let [a, b] = arms.map(|arm| arm.along(data.normal).to_real());
            ContactPoint {
                position: bodies[mover].position + arms[mover].to_vec3(),
                separation: point.base.to_real() + contact.advance.to_real() + b - a,
                force: contact.force_of(point.impulse),
            }
        })
    }

    /// The least separation of its points, in metres.
    #[must_use]
    pub fn separation(&self) -> Real {
        self.points()
            .map(|point| point.separation)
            .min()
            .unwrap_or_default()
    }

    /// How fast the bodies are closing there, in metres a second. Negative if they part.
    #[must_use]
    pub fn closing_speed(&self) -> Real {
        self.state.data.approach(self.states()).to_real()
    }

    /// What it gave along the normal in the whole of the last step, in newton seconds.
    #[must_use]
    pub fn impulse(&self) -> Real {
        self.state
            .in_newton_seconds(self.state.outcome.impulse, self.states())
    }

    /// The friction on the second body as the last step ended, in newtons.
    #[must_use]
    pub fn friction_force(&self) -> Vec3 {
        let data = &self.state.data;
        let along = |i: usize, direction: crate::math::Direction| {
            direction.negated_if(self.is_flipped).to_vec3()
                * self.force_of(data.friction_impulses[i])
        };
        along(0, data.tangent) + along(1, data.sideways())
    }

    /// What the two surfaces make together.
    #[must_use]
    pub fn material(&self) -> Material {
        self.state.finish().material()
    }
}

impl fmt::Debug for Contact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contact")
            .field("bodies", &self.bodies().map(|body| body.id()))
            .field("normal", &self.normal())
            .field("separation", &self.separation())
            .finish_non_exhaustive()
    }
}
