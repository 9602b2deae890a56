//! Sorts the points that a body has on the ground into a few manifolds, by their normals.

use heapless::Vec;

use crate::collide::manifold::{Candidates, MAX_MANIFOLDS, Manifolds, Touch};
use crate::math::{Direction, Length, Point, Unit, fx};
use crate::shape::{Convex, Placed};

/// Normals within this cosine (1.5°) always share a manifold. At 25 m/s, that misses a bend ahead by
/// at most a centimetre.
const ALIKE: Unit = fx!(0.99966);
/// The same for a sphere: 0.06°. It would sink into each bend that it missed, and being lifted out again
/// would give it energy.
const ALIKE_FOR_SPHERE: Unit = fx!(0.9999995);
/// Normals within this cosine (15°) do, once every manifold is taken.
const NEAR_ENOUGH: Unit = fx!(0.966);

/// It has the normal of its deepest point.
struct Patch {
    candidates: Candidates,
    least: Length,
}

pub(super) struct Patches {
    list: Vec<Patch, MAX_MANIFOLDS>,
    alike: Unit,
}

impl Patches {
    pub fn new(shape: Convex) -> Self {
        Self {
            list: Vec::new(),
            alike: if matches!(shape, Convex::Sphere(_)) {
                ALIKE_FOR_SPHERE
            } else {
                ALIKE
            },
        }
    }

    pub fn add(&mut self, normal: Direction, point: Point, separation: Length, slop: Length) {
        let touch = Touch { point, separation };
        let needed = if self.list.is_full() {
            NEAR_ENOUGH
        } else {
            self.alike
        };
        let likeness = |patch: &Patch| patch.candidates.normal.along(normal);
        let nearest = self.list.iter_mut().max_by_key(|patch| likeness(patch));
        if let Some(patch) = nearest.filter(|patch| likeness(patch) >= needed) {
            if separation < patch.least {
                (patch.least, patch.candidates.normal) = (separation, normal);
            }
            patch.candidates.insert(touch, slop);
            return;
        }
        let mut patch = Patch {
            candidates: Candidates::uneven(normal, slop),
            least: separation,
        };
        patch.candidates.insert(touch, slop);
        if let Err(patch) = self.list.push(patch)
            && let Some(farthest) = self.list.iter_mut().max_by_key(|patch| patch.least)
            && farthest.least > separation
        {
            *farthest = patch;
        }
    }

    pub fn finish(&self, body: &Placed, slop: Length, found: &mut Manifolds) {
        let mut spare = MAX_MANIFOLDS - self.list.len();
        for Patch { candidates, .. } in &self.list {
            let mut rolled = Candidates::uneven(candidates.normal, slop);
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
            // A point that is left out sinks in, is chosen next, and pushes another out, without end.
            if spare > 0
                && let Some(more) = rolled.overflow(slop.half())
            {
                found.extend(Some(more));
                spare -= 1;
            }
        }
    }
}
