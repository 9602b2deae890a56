//! Teams, one-way platforms and conveyors, by way of the engine's step callbacks.

use truestep::{Body, BodyPair, ContactEdit, Hooks, Real, Vec3, real};

use crate::game::Site;
use crate::level::{Layout, Level};
use crate::wire::{Table, wire_struct};

/// A one-way platform holds what presses on it within this cosine of its solid side: 45°.
const HOLDING_COSINE: Real = real!(0.7);
/// What is deeper in it than this is on its way through, in metres.
const HOLDING_DEPTH: Real = real!(0.04);

/// How the body in a slot meets others, beyond what its definition says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactRule {
    /// The body's slot.
    pub slot: u32,
    /// Bodies of one team pass through each other. Zero is no team.
    pub team: u32,
    /// The only side from which it is solid, as a unit vector in its own axes.
    pub one_way: Option<Vec3>,
    /// The velocity of its surface, in its own axes.
    pub conveyor: Option<Vec3>,
}

wire_struct!(ContactRule { slot: u32, team: u32, one_way: Option<Vec3>, conveyor: Option<Vec3> });

impl ContactRule {
    /// The speed of the fastest conveyor, in metres a second.
    pub const MAX_CONVEYOR: Real = real!(200);

    /// One that changes nothing yet.
    pub const fn new(slot: u32) -> Self {
        Self {
            slot,
            team: 0,
            one_way: None,
            conveyor: None,
        }
    }

    /// The rule of `body`, from a table that is sorted by slot.
    pub(crate) fn of(body: &Body<'_>, rules: &Table<'_, Self>, site: &Site) -> Self {
        let slot = site.slot_of(body.id());
        slot.and_then(|slot| rules.find(slot)).unwrap_or_default()
    }

    pub(crate) fn is_team_mate(&self, other: &Self) -> bool {
        self.team != 0 && self.team == other.team
    }

    /// Whether `body`, whose rule this is, lets another through. `normal` points at that other.
    pub(crate) fn lets_through(&self, body: &Body<'_>, normal: Vec3, separation: Real) -> bool {
        self.one_way.is_some_and(|side| {
            separation < -HOLDING_DEPTH || body.rotation().rotate(side).dot(normal) < HOLDING_COSINE
        })
    }

    /// In the world's axes.
    pub(crate) fn surface_velocity(&self, body: &Body<'_>) -> Vec3 {
        let turned = self.conveyor.map(|belt| body.rotation().rotate(belt));
        turned.unwrap_or(Vec3::ZERO)
    }
}

/// Holds a step to a level's rules. The level's bytes are the world's, so each call brings them.
pub(crate) struct Referee<'a>(pub &'a Layout, pub &'a Site);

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
