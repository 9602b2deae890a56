//! Sorts the points that a pair has on many triangles or children into a few manifolds, by their normals
//! and materials.

use heapless::Vec;

use super::manifold::{Candidates, MAX_MANIFOLDS, Manifold, Manifolds, Touch};
use crate::geometry::Surface;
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

/// What the points of a manifold share. See [`Manifold`].
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub normal: Direction,
    pub lead: Point,
    pub parts: [u32; 2],
}

/// It has the site of its deepest point.
struct Patch {
    candidates: Candidates,
    site: Site,
    least: Length,
}

pub(super) struct Patches<'a> {
    list: Vec<Patch, MAX_MANIFOLDS>,
    surfaces: [&'a Surface<'a>; 2],
    alike: Unit,
    slop: Length,
    /// See [`Manifolds::coarsened`].
    pub coarsened: bool,
}

impl<'a> Patches<'a> {
    #[inline]
    pub fn new(surfaces: [&'a Surface<'a>; 2], slop: Length) -> Self {
        let has_sphere = matches!(surfaces[1], Surface::Convex(Convex::Sphere(_)));
        Self {
            list: Vec::new(),
            surfaces,
            alike: if has_sphere { ALIKE_FOR_SPHERE } else { ALIKE },
            slop,
            coarsened: false,
        }
    }

    pub fn add(&mut self, site: Site, point: Point, separation: Length) {
        let (touch, is_full) = (Touch { point, separation }, self.list.is_full());
        let needed = if is_full { NEAR_ENOUGH } else { self.alike };
        let likeness = |patch: &Patch| patch.site.normal.along(site.normal);
        let has_same_materials = |parts: [u32; 2]| {
            (0..2).all(|side| {
                let (surface, part) = (self.surfaces[side], site.parts[side]);
                parts[side] == part || surface.material(parts[side]) == surface.material(part)
            })
        };
        let suitable = self.list.iter_mut().filter(|patch| {
            likeness(patch) >= needed && (is_full || has_same_materials(patch.site.parts))
        });
        if let Some(patch) = suitable.max_by_key(|patch| likeness(patch)) {
            if separation < patch.least {
                (patch.least, patch.site, patch.candidates.normal) =
                    (separation, site, site.normal);
            }
            patch.candidates.insert(touch, self.slop);
            return;
        }
        let patch = if is_full {
            let farthest = self.list.iter_mut().max_by_key(|patch| patch.least);
            farthest.filter(|farthest| farthest.least > separation)
        } else {
            self.open()
        };
        if let Some(patch) = patch {
            (patch.least, patch.site, patch.candidates.normal) = (separation, site, site.normal);
            patch.candidates.touches.clear();
            patch.candidates.touches.extend([touch]);
        }
    }

    /// An empty patch. It is made where it stays, as a full one would be copied with all its room.
    #[inline(always)]
    fn open(&mut self) -> Option<&mut Patch> {
        let site = Site {
            normal: Direction::Y,
            lead: Point::ZERO,
            parts: [0; 2],
        };
        let patch = Patch {
            candidates: Candidates::uneven(site.normal, self.slop),
            site,
            least: Length::MAX,
        };
        self.list.push(patch).ok()?;
        self.list.last_mut()
    }

    pub fn add_manifold(
        &mut self,
        &Manifold {
            normal,
            lead,
            parts,
            ref touches,
        }: &Manifold,
    ) {
        for touch in touches {
            self.add(
                Site {
                    normal,
                    lead,
                    parts,
                },
                touch.point,
                touch.separation,
            );
        }
    }

    /// `body` is B, if that is one convex shape.
    pub fn finish(&self, body: Option<&Placed>, found: &mut Manifolds) {
        let (mut spare, slop) = (MAX_MANIFOLDS - self.list.len(), self.slop);
        found.coarsened |= self.coarsened;
        for Patch {
            candidates, site, ..
        } in &self.list
        {
            let roll = |touch: Touch| Touch {
                point: body.map_or(touch.point, |body| body.roll_to(touch.point, -site.normal)),
                ..touch
            };
            if let [only] = candidates.touches[..] {
                found.add_point(site.normal, site.lead, site.parts, roll(only));
                continue;
            }
            let mut rolled = Candidates::uneven(site.normal, slop);
            for &touch in &candidates.touches {
                rolled.insert(roll(touch), slop);
            }
            let sited = |manifold| Manifold {
                lead: site.lead,
                parts: site.parts,
                ..manifold
            };
            found.extend(rolled.finish().map(sited));
            // A point that is left out sinks in, is chosen next, and pushes another out, without end.
            if spare > 0
                && let Some(more) = rolled.overflow(slop.half())
            {
                found.extend(Some(sited(more)));
                spare -= 1;
            }
        }
    }
}
