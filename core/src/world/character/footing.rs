//! What a character can stand on: a gentle slope, the edge of a step, or a groove.

use super::mover::{Mover, STANDING};
use super::slide::{Normals, UPRIGHT, allowed, is_like};
use super::surroundings::{Touch, Touches};
use crate::math::{Direction, Point, Speed, far, fx};
use crate::{Real, Vec3, real};

/// How far to either side of an edge the ground is sounded, in metres.
const BESIDE_EDGE: Real = real!(0.01);
/// A dynamic body may sink by this much in a step, in metres, without losing its rider.
const SINKING: Real = real!(0.03);
/// Unless they part faster than this, in metres a second.
const PARTING: Speed = fx!(0.5);

#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// At an edge or in a groove, it has the normal of the way that can be walked.
    pub touch: Touch,
    /// The plane to walk along.
    pub floor: Direction,
}

impl Mover<'_> {
    pub(super) fn is_walkable(&self, normal: Direction) -> bool {
        normal.along(self.up) >= self.least_upright
    }

    /// What the capsule stands on at a position.
    pub(super) fn ground_at(&self, position: Vec3) -> Option<Ground> {
        self.ground_among(
            self.around
                .touches(position, self.def.skin + STANDING, &|_| true),
        )
    }

    /// What it stands on at the start of a move.
    pub(super) fn first_ground(&self) -> Option<Ground> {
        let (skin, bodies) = (self.def.skin, self.around.world.bodies);
        let holds = |touch: &Touch| {
            let parting = bodies[self.around.own].velocity - bodies[touch.body].velocity;
            touch.distance <= skin + STANDING
                || (bodies[touch.body].is_dynamic() && parting.along(touch.normal) <= PARTING)
        };
        self.ground_among(self.around.touches(self.position, skin + SINKING, &holds))
    }

    fn ground_among(&self, touches: Touches) -> Option<Ground> {
        let flattest = touches
            .iter()
            .min_by_key(|touch| -touch.normal.along(self.up));
        if let Some(&touch) = flattest.filter(|touch| self.is_walkable(touch.normal)) {
            let floor = touch.normal;
            return Some(Ground { touch, floor });
        }
        let mut below = touches
            .iter()
            .filter(|touch| touch.normal.along(self.up) > UPRIGHT);
        let first = below.clone().next()?;
        let touch = below
            .find_map(|touch| self.as_step(touch))
            .or_else(|| self.as_groove(first, &touches))?;
        Some(Ground {
            touch,
            floor: self.up,
        })
    }

    /// A steep touch is a step if there is ground to walk on just beyond it and just before it, no
    /// farther apart in height than a step. The brink of a cliff is not one.
    fn as_step(&self, touch: &Touch) -> Option<Touch> {
        let outward = touch.normal.across(self.up).direction()?;
        let tallest = self.def.step_height.max(self.def.step_down) + STANDING;
        let sound = |aside: Real, above: Real, depth: Real| {
            let from = touch.point + far::reach(outward, aside) + far::reach(self.up, above);
            let found = self.around.plumb(from, depth)?;
            (found.distance > 0 && self.is_walkable(found.normal)).then_some(found)
        };
        // The wider soundings span a bevel, or a gap before the step.
        let tread = sound(-BESIDE_EDGE, BESIDE_EDGE * 2, BESIDE_EDGE * 4)
            .or_else(|| sound(-self.radius / 2, tallest, tallest + BESIDE_EDGE))?;
        let above = self.around.height(tread.point, touch.point);
        let has_foot = |aside| sound(aside, above + BESIDE_EDGE, tallest + BESIDE_EDGE).is_some();
        (has_foot(BESIDE_EDGE) || has_foot(self.radius)).then_some(Touch {
            normal: tread.normal,
            ..*touch
        })
    }

    /// Steep sides, walls and overhangs hold it if the only way down between them is gentle.
    fn as_groove(&self, side: &Touch, steep: &[Touch]) -> Option<Touch> {
        let mut normals = Normals::new();
        for &Touch { normal, .. } in steep {
            if !normals.is_full() && !normals.iter().any(|&old| is_like(old, normal)) {
                normals.extend([normal]);
            }
        }
        let fall: Point = allowed((-self.up).convert(), &normals);
        let normal = (self.up.convert() + fall).direction()?;
        self.is_walkable(normal)
            .then_some(Touch { normal, ..*side })
    }
}
