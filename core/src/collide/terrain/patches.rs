//! Sorts the points that a body has on the ground into a few manifolds, by their normals.

use heapless::Vec;

use crate::collide::manifold::{Candidates, MAX_MANIFOLDS, Manifolds, Touch};
use crate::math::{Direction, Length, Point, Unit, V3, fx};
use crate::shape::Placed;

/// Normals within this cosine (1.5°) always share a manifold. At 25 m/s, that misses a bend ahead by
/// at most a centimetre.
const ALIKE: Unit = fx!(0.99966);
/// Normals within this cosine (15°) do, once every manifold is taken.
const NEAR_ENOUGH: Unit = fx!(0.966);

/// It has the normal of its deepest point.
struct Patch {
    candidates: Candidates,
    least: Length,
}

#[derive(Default)]
pub(super) struct Patches(Vec<Patch, MAX_MANIFOLDS>);

impl Patches {
    pub fn add(&mut self, normal: Direction, point: Point, separation: Length, slop: Length) {
        let touch = Touch { point, separation };
        let needed = if self.0.is_full() { NEAR_ENOUGH } else { ALIKE };
        let likeness = |patch: &Patch| patch.candidates.normal.along(normal);
        let nearest = self.0.iter_mut().max_by_key(|patch| likeness(patch));
        if let Some(patch) = nearest.filter(|patch| likeness(patch) >= needed) {
            if separation < patch.least {
                (patch.least, patch.candidates.normal) = (separation, normal);
            }
            patch.candidates.insert(touch, slop);
            return;
        }
        let mut patch = Patch {
            candidates: Candidates::new(normal, V3::ZERO),
            least: separation,
        };
        patch.candidates.insert(touch, slop);
        if let Err(patch) = self.0.push(patch)
            && let Some(farthest) = self.0.iter_mut().max_by_key(|patch| patch.least)
            && farthest.least > separation
        {
            *farthest = patch;
        }
    }

    pub fn finish(&self, body: &Placed, slop: Length, found: &mut Manifolds) {
        for Patch { candidates, .. } in &self.0 {
            let mut rolled = Candidates::new(candidates.normal, V3::ZERO);
            for &touch in &candidates.touches {
                rolled.insert(
                    Touch {
                        point: body.roll_to(touch.point, -candidates.normal),
                        ..touch
                    },
                    slop,
                );
            }
            found.extend(rolled.finish());
        }
    }
}
