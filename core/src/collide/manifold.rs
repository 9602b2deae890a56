//! Contact points that share a normal, and the choice of the four that matter.

use core::ops::Deref;

use heapless::Vec;

use super::Reach;
use crate::math::{Direction, Fx, Length, Point, V3};

pub(crate) const MAX_POINTS: usize = 4;
/// The most manifolds of one pair. Only a height field makes more than one.
pub(crate) const MAX_MANIFOLDS: usize = 4;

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
    pub fn extend(&mut self, manifold: Option<Manifold>) {
        if let Some(manifold) = manifold {
            let pushed = self.list.push(manifold);
            debug_assert!(pushed.is_ok());
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Manifold) -> bool) {
        self.list.retain(keep);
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
    pub touches: Vec<Touch, { 2 * MAX_POINTS }>,
}

impl Candidates {
    #[inline]
    pub fn new(normal: Direction, lead: Point) -> Self {
        Self {
            normal,
            lead,
            touches: Vec::new(),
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
            self.touches = self.best().into_iter().collect();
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
            touches: self.best(),
        })
    }

    /// The deepest point and those that span the most area with it.
    fn best(&self) -> Vec<Touch, MAX_POINTS> {
        let all = self.touches.as_slice();
        if let Ok(few) = Vec::from_slice(all) {
            return few;
        }
        let pick = |score: &dyn Fn(&Touch) -> i64| {
            (0..all.len()).max_by_key(|&i| score(&all[i])).unwrap_or(0)
        };
        let centre = all.iter().fold(V3::ZERO, |sum, touch| {
            sum + V3(touch.point.0.map(|part| part.over(all.len() as i32)))
        });
        // Among points that are about as deep, an outer one wins, so that noise does not choose.
        let first = pick(&|touch| {
            ((touch.point - centre).taxicab().over(1024) - touch.separation)
                .0
                .into()
        });
        let from_first = |touch: &Touch| touch.point - all[first].point;
        let second = pick(&|touch| from_first(touch).square().0);
        let sideways: Point = from_first(&all[second]).cross(self.normal).round();
        let side = |touch: &Touch| from_first(touch).dot(sideways).0;
        let chosen = [first, second, pick(&side), pick(&|touch| -side(touch))];
        (0..all.len())
            .filter(|i| chosen.contains(i))
            .map(|i| all[i])
            .collect()
    }
}

impl Manifold {
    /// Where a touch is on A's surface, from A's centre. `offset` is from A's centre to B's.
    pub fn point_on_a(&self, touch: &Touch, offset: Point) -> Point {
        let gap_on_meeting = touch.separation + self.lead.along(self.normal);
        touch.point + offset + self.lead - self.normal.reach(gap_on_meeting)
    }

    pub fn least_separation(&self) -> Length {
        self.touches
            .iter()
            .map(|touch| touch.separation)
            .min()
            .unwrap_or(Fx::ZERO)
    }
}
