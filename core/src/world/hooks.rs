//! Callbacks that a step can be given.

use core::ops::Deref;

use super::store::{Store, View};
use super::{Body, Contact};
use crate::dynamics::{BodyIx, ContactState};
use crate::limits::{self, SPEED};
use crate::material::Finish;
use crate::math::{Fine, V3};
use crate::{Error, Material, Vec3};

/// What [`World::step_with`](crate::World::step_with) asks of its caller.
///
/// The world keeps no answer: each step asks again, about every pair that has an awake body, and may ask
/// more than once. An answer must follow from what is passed in and from state that rolls back with the
/// world. If it changes for bodies that sleep, [`wake`](crate::World::wake) them.
///
/// ```
/// use truestep::*;
///
/// const ONE_WAY: u64 = 1;
/// const BELT: u64 = 2;
///
/// struct Platforms;
///
/// impl Hooks for Platforms {
///     fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
///         if contact.put_first(|body| body.user_data() == ONE_WAY) {
///             if contact.normal().y < real!(0.7) || contact.separation() < real!(-0.05) {
///                 contact.discard();
///             }
///         } else if contact.put_first(|body| body.user_data() == BELT) {
///             contact.set_surface_velocity(vec3!(2, 0, 0)).unwrap();
///         }
///     }
/// }
///
/// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
/// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
/// world.add_body(BodyDef::fixed(Shape::plane()).user_data(BELT))?;
/// let parcel = world.add_body(BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 1))).at(vec3!(0, 0.5, 0)))?;
/// for _ in 0..60 {
///     world.step_with(&mut Platforms);
/// }
/// assert!(world.body(parcel)?.velocity().x.dist(real!(2)) < real!(0.001));
/// # Ok::<(), Error>(())
/// ```
pub trait Hooks {
    /// Whether two bodies that are near each other, and that their filters let meet, may push or sense
    /// each other in this step. It is asked before any work is spent on them.
    fn allows_pair(&mut self, pair: &BodyPair<'_>) -> bool {
        _ = pair;
        true
    }

    /// May drop a contact or change it, for this step. The bodies may be yet to touch: a contact is made
    /// as soon as they could within the step.
    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        _ = contact;
    }
}

pub(super) type MaybeHooks<'a> = Option<&'a mut dyn Hooks>;

/// Two bodies that are near each other.
#[derive(Clone, Copy, Debug)]
pub struct BodyPair<'a> {
    bodies: [Body<'a>; 2],
    baked: &'a [u8],
}

impl<'a> BodyPair<'a> {
    /// The bodies, in no order to rely on.
    #[must_use]
    pub fn bodies(&self) -> [Body<'a>; 2] {
        self.bodies
    }

    /// The world's read-only bytes, which the caller cannot borrow during a step.
    #[must_use]
    pub fn baked(&self) -> &'a [u8] {
        self.baked
    }
}

/// A [`Contact`] that is about to be solved.
#[derive(Debug)]
pub struct ContactEdit<'a> {
    contact: Contact<'a>,
    baked: &'a [u8],
    edit: Edit,
}

#[derive(Clone, Copy, Debug)]
struct Edit {
    is_kept: bool,
    finish: Finish,
    /// Of the stored second surface over the first.
    glide: V3<20>,
}

impl<'a> ContactEdit<'a> {
    /// Makes a body that passes `test` the first, so that the normal points away from it. Returns whether
    /// there is one.
    pub fn put_first(&mut self, mut test: impl FnMut(&Body<'a>) -> bool) -> bool {
        let side = self.contact.bodies().iter().position(&mut test);
        if side == Some(1) {
            self.contact = self.contact.flipped();
        }
        side.is_some()
    }

    /// Lets the bodies pass through each other here.
    pub fn discard(&mut self) {
        self.edit.is_kept = false;
    }

    /// Replaces the material that the two surfaces make together.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn set_material(&mut self, material: Material) -> Result<(), Error> {
        material.validate()?;
        self.edit.finish = Finish::new(material);
        Ok(())
    }

    /// Lets the first body's surface move as a belt does, in world axes. Friction drags the second along.
    /// The part along the normal is ignored.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn set_surface_velocity(&mut self, velocity: Vec3) -> Result<(), Error> {
        limits::check_length("surface_velocity", velocity, SPEED)?;
        self.edit.glide = V3::from_vec3(velocity).negated_if(self.contact.is_flipped());
        Ok(())
    }

    /// See [`BodyPair::baked`].
    #[must_use]
    pub fn baked(&self) -> &'a [u8] {
        self.baked
    }
}

impl<'a> Deref for ContactEdit<'a> {
    type Target = Contact<'a>;
    fn deref(&self) -> &Contact<'a> {
        &self.contact
    }
}

impl View<'_> {
    /// `contact` as `hooks` would have it, or `None` if they drop it.
    pub(super) fn edited(
        &self,
        hooks: &mut dyn Hooks,
        both: [BodyIx; 2],
        contact: &ContactState,
        advance: Fine,
    ) -> Option<ContactState> {
        let mut open = ContactEdit {
            contact: self.contact(both, contact, advance),
            baked: self.baked,
            edit: Edit {
                is_kept: true,
                finish: contact.finish(),
                glide: V3::ZERO,
            },
        };
        hooks.edit_contact(&mut open);
        let Edit {
            is_kept,
            finish,
            glide,
        } = open.edit;
        let mut edited = is_kept.then_some(*contact)?;
        edited.set_finish(finish);
        edited.data.glide = [
            glide.along(contact.data.tangent),
            glide.along(contact.data.sideways()),
        ];
        Some(edited)
    }
}

impl Store<'_> {
    #[inline]
    pub(super) fn hooks_allow(&self, hooks: &mut MaybeHooks<'_>, both: [BodyIx; 2]) -> bool {
        hooks
            .as_mut()
            .is_none_or(|hooks| self.ask_hooks(*hooks, both))
    }

    #[inline(never)]
    fn ask_hooks(&self, hooks: &mut dyn Hooks, both: [BodyIx; 2]) -> bool {
        let view = self.view();
        hooks.allows_pair(&BodyPair {
            bodies: both.map(|index| view.body(index)),
            baked: self.baked,
        })
    }
}
