//! Holds a level's bodies to their [`ContactRule`]s, by way of the engine's step callbacks.

use truestep::{Body, BodyPair, ContactEdit, Hooks, Real, Vec3, real};

use super::Site;
use crate::ContactRule;
use crate::layout::Layout;
use crate::level::Level;
use crate::wire::Table;

/// A one-way platform holds what presses on it within this cosine of its solid side: 45°.
const HOLDING_COSINE: Real = real!(0.7);

/// What is deeper in it than this is on its way through, in metres.
const HOLDING_DEPTH: Real = real!(0.04);

impl ContactRule {
    /// The rule of `body`, from a table that is sorted by slot.
    pub(super) fn of(body: &Body<'_>, rules: &Table<'_, Self>, site: &Site) -> Self {
        let slot = site.slot_of(body.id());
        slot.and_then(|slot| rules.find(slot)).unwrap_or_default()
    }

    pub(super) fn is_team_mate(&self, other: &Self) -> bool {
        self.team != 0 && self.team == other.team
    }

    /// Whether `body`, whose rule this is, lets another through. `normal` points at that other.
    pub(super) fn lets_through(&self, body: &Body<'_>, normal: Vec3, separation: Real) -> bool {
        self.one_way.is_some_and(|side| {
            separation < -HOLDING_DEPTH || body.rotation().rotate(side).dot(normal) < HOLDING_COSINE
        })
    }

    /// In the world's axes.
    pub(super) fn surface_velocity(&self, body: &Body<'_>) -> Vec3 {
        let turned = self.conveyor.map(|belt| body.rotation().rotate(belt));
        turned.unwrap_or(Vec3::ZERO)
    }
}

/// Holds a step to a level's rules. The level's bytes are the world's, so each call brings them.
pub(super) struct Referee<'a>(pub &'a Layout, pub &'a Site);

impl Referee<'_> {
    fn rules(&self, bodies: &[Body<'_>; 2], baked: &[u8]) -> [ContactRule; 2] {
        let rules = Level::from_layout(baked, *self.0).contact_rules();
        bodies
            .each_ref()
            .map(|body| ContactRule::of(body, &rules, self.1))
    }
}

impl Hooks for Referee<'_> {
    fn allows_pair(&mut self, pair: &BodyPair<'_>) -> bool {
        let [first, second] = self.rules(&pair.bodies(), pair.baked());
        !first.is_team_mate(&second)
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        let bodies = contact.bodies();
        let rules = self.rules(&bodies, contact.baked());
        if rules.iter().any(|rule| rule.one_way.is_some()) {
            let (normal, separation) = (contact.normal(), contact.separation());
            if rules[0].lets_through(&bodies[0], normal, separation)
                || rules[1].lets_through(&bodies[1], -normal, separation)
            {
                return contact.discard();
            }
        }
        let glide = rules[0].surface_velocity(&bodies[0]) - rules[1].surface_velocity(&bodies[1]);
        if glide != Vec3::ZERO {
            let accepted = contact.set_surface_velocity(glide);
            debug_assert!(accepted.is_ok(), "parsing bounds each belt's speed");
        }
    }
}
