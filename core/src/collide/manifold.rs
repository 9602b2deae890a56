//! Contact points that share a normal.

use core::ops::Deref;

use heapless::Vec;

use super::Reach;
use super::reduce::{self, Footing};
use crate::math::{Axes, Direction, Fx, Length, Point, V3};

pub(crate) const MAX_POINTS: usize = 4;
/// The most manifolds of one pair. Two convex shapes make only one.
pub(crate) const MAX_MANIFOLDS: usize = 4;
/// The most points that are kept while a manifold is collected.
const MAX_CANDIDATES: usize = 4 * MAX_POINTS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// On B's surface, from B's centre.
    pub point: Point,
    /// Along the normal, at the start of the step. Negative where the shapes overlap.
    pub separation: Length,
}

#[derive(Clone, Debug)]
pub(crate) struct Manifold {
    /// From A to B.
    pub normal: Direction,
    /// How far B will have moved against A when these points meet.
    pub lead: Point,
    /// The child, triangle or cell of A and of B. Zero for a shape that has none.
    pub parts: [u32; 2],
    /// At least one.
    pub touches: Vec<Touch, MAX_POINTS>,
}

/// All that one pair gave.
#[derive(Default)]
pub(crate) struct Manifolds {
    list: Vec<Manifold, MAX_MANIFOLDS>,
    /// The body covered so many cells of a height field that some samples were skipped.
    pub coarsened: bool,
}

impl Manifolds {
    #[inline]
    pub fn extend(&mut self, manifold: Option<Manifold>) {
        if let Some(manifold) = manifold {
            let pushed = self.list.push(manifold);
            debug_assert!(pushed.is_ok());
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.coarsened = false;
    }

    /// Adds a manifold of one point.
    #[inline(always)]
    pub fn add_point(&mut self, normal: Direction, lead: Point, parts: [u32; 2], touch: Touch) {
        self.extend(Some(Manifold {
            normal,
            lead,
            parts,
            touches: Vec::from_array([touch]),
        }));
    }

    pub fn retain(&mut self, keep: impl FnMut(&Manifold) -> bool) {
        self.list.retain(keep);
    }

    pub fn retain_mut(&mut self, keep: impl FnMut(&mut Manifold) -> bool) {
        self.list.retain_mut(keep);
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Manifold> {
        self.list.iter_mut()
    }
}

impl Deref for Manifolds {
    type Target = [Manifold];
    fn deref(&self) -> &[Manifold] {
        &self.list
    }
}

/// Collects any number of points for one manifold.
pub(super) struct Candidates {
    pub normal: Direction,
    lead: Point,
    footing: Footing,
    pub touches: Vec<Touch, MAX_CANDIDATES>,
}

impl Candidates {
    #[inline]
    pub fn new(normal: Direction, lead: Point) -> Self {
        Self {
            normal,
            lead,
            footing: Footing::Flat,
            touches: Vec::new(),
        }
    }

    /// For points on bumps.
    #[inline]
    pub fn uneven(normal: Direction, slop: Length) -> Self {
        Self {
            footing: Footing::Uneven(slop),
            ..Self::new(normal, V3::ZERO)
        }
    }

    /// Adds a point that is `gap` from A once B has moved by the lead, if it is within reach.
    #[inline]
    pub fn add(&mut self, point: Point, gap: Length, reach: &Reach) {
        let separation = gap - self.lead.along(self.normal);
        if separation <= reach.limit(self.normal) {
            self.insert(Touch { point, separation }, reach.slop);
        }
    }

    /// Of two points that nearly coincide, the deeper stays.
    pub fn insert(&mut self, touch: Touch, slop: Length) {
        if let Some(twin) = self
            .touches
            .iter_mut()
            .find(|old| (old.point - touch.point).largest() <= slop)
        {
            if touch.separation < twin.separation {
                *twin = touch;
            }
            return;
        }
        if self.touches.is_full() {
            self.touches = self.ranked().take(MAX_CANDIDATES - MAX_POINTS).collect();
        }
        let pushed = self.touches.push(touch);
        debug_assert!(pushed.is_ok());
    }

    /// The least gap once B has moved by the lead.
    pub fn least_gap(&self) -> Option<Length> {
        let least = self.touches.iter().map(|touch| touch.separation).min()?;
        Some(least + self.lead.along(self.normal))
    }

    #[inline]
    pub fn finish(&self) -> Option<Manifold> {
        (!self.touches.is_empty()).then(|| Manifold {
            normal: self.normal,
            lead: self.lead,
            parts: [0; 2],
            touches: self.best(),
        })
    }

    /// The points after those of [`finish`](Self::finish), if one is within `near` of bearing load.
    pub fn overflow(&self, near: Length) -> Option<Manifold> {
        if self.touches.len() <= MAX_POINTS {
            return None;
        }
        let limit = self.least_gap()?.max(Fx::ZERO) + near;
        let touches: Vec<_, MAX_POINTS> = self.ranked().skip(MAX_POINTS).take(MAX_POINTS).collect();
        let is_needed = touches.iter().any(|touch| touch.separation <= limit);
        is_needed.then_some(Manifold {
            normal: self.normal,
            lead: self.lead,
            parts: [0; 2],
            touches,
        })
    }

    /// The four most useful points.
    fn best(&self) -> Vec<Touch, MAX_POINTS> {
        Vec::from_slice(&self.touches).unwrap_or_else(|_| self.ranked().take(MAX_POINTS).collect())
    }

    /// All the points: the chosen ones, then the outermost, then the rest from the deepest.
    fn ranked(&self) -> impl Iterator<Item = Touch> + use<> {
        let chosen = reduce::choose(&self.touches, self.normal, self.footing);
        let outermost = match self.footing {
            Footing::Flat => chosen,
            Footing::Uneven(_) => reduce::choose(&self.touches, self.normal, Footing::Flat),
        };
        let mut left: Vec<_, MAX_CANDIDATES> = self.touches.iter().copied().enumerate().collect();
        core::iter::from_fn(move || {
            let rank = |&(index, touch): &(usize, Touch)| {
                (
                    !chosen.contains(&index),
                    !outermost.contains(&index),
                    touch.separation,
                )
            };
            let next = (0..left.len()).min_by_key(|&i| rank(&left[i]))?;
            Some(left.remove(next).1)
        })
    }
}

impl Manifold {
    /// Where a touch is on A's surface, from A's centre. `offset` is from A's centre to B's.
    pub fn point_on_a(&self, touch: &Touch, offset: Point) -> Point {
        let gap_on_meeting = touch.separation + self.lead.along(self.normal);
        touch.point + offset + self.lead - self.normal.reach(gap_on_meeting)
    }

    /// With A and B swapped. The origin and the axes stay.
    pub fn flipped(&self) -> Self {
        let on_a = |touch: &Touch| Touch {
            point: self.point_on_a(touch, V3::ZERO),
            ..*touch
        };
        Self {
            normal: -self.normal,
            lead: -self.lead,
            parts: [self.parts[1], self.parts[0]],
            touches: self.touches.iter().map(on_a).collect(),
        }
    }

    /// Takes it to an outer frame, in which its own has these axes and this origin.
    pub fn carry(&mut self, axes: &Axes, origin: Point) {
        (self.normal, self.lead) = (axes.outer_of(self.normal), axes.outer_of(self.lead));
        for touch in &mut self.touches {
            touch.point = origin + axes.outer_of(touch.point);
        }
    }

    pub fn least_separation(&self) -> Length {
        self.touches
            .iter()
            .map(|touch| touch.separation)
            .min()
            .unwrap_or(Fx::ZERO)
    }
}
