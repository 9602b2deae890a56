//! How far ahead contacts are looked for, and where a fast pair first meets.

use crate::math::{Direction, Fx, Length, Point, Unit, V3};

/// The most times that a pair is moved up. Each is a Newton step, so few are needed.
const MAX_ADVANCES: u32 = 8;

/// What a pair may do in one step.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// B's travel against A, if neither is pushed.
    pub travel: Point,
    /// What may come on top of that, from spin and from pushes.
    pub margin: Length,
    /// The distance that counts as none for this pair.
    pub slop: Length,
}

/// A direction from A to B, and how far apart they are along it: negative where they overlap.
#[derive(Clone, Copy)]
pub(super) struct Gap<Feature> {
    pub normal: Direction,
    pub distance: Length,
    pub feature: Feature,
}

impl Reach {
    /// How much of a gap along `normal` the travel closes.
    #[inline]
    pub fn closing(&self, normal: Direction) -> Length {
        -self.travel.along(normal)
    }

    /// The widest gap along `normal` that needs a contact.
    #[inline]
    pub fn limit(&self, normal: Direction) -> Length {
        self.margin + self.closing(normal).max(Fx::ZERO)
    }

    /// The corners of the box that another can reach in this step.
    #[inline]
    pub(super) fn sweep(&self, [low, high]: [Point; 2]) -> [Point; 2] {
        let [behind, ahead] = Point::splat(self.margin).swept(self.travel);
        [low + behind, high + ahead]
    }

    /// That of A against B.
    pub(super) fn reversed(&self) -> Self {
        Self {
            travel: -self.travel,
            ..*self
        }
    }

    /// Moves B along its travel until the pair touches (conservative advancement), and returns the
    /// gap there with the distance moved, the lead. `None` if they stay apart.
    ///
    /// A contact is a plane for the whole step. Taken where the pair is now, that plane would turn
    /// a near miss into a hit, and a glancing hit into a square one.
    #[inline]
    pub(super) fn first_touch<F>(
        &self,
        mut gap_at: impl FnMut(Point) -> Gap<F>,
    ) -> Option<(Gap<F>, Point)> {
        let (mut time, mut lead) = (Unit::ZERO, V3::ZERO);
        let mut advances = 0;
        loop {
            let gap = gap_at(lead);
            let closing = self.closing(gap.normal);
            let still_to_close = closing.scaled(Unit::ONE - time).max(Fx::ZERO);
            let has_passed = advances > 0 && !closing.is_positive();
            if has_passed || gap.distance > still_to_close + self.margin {
                return None;
            }
            let touches = gap.distance <= self.slop.over(8);
            if touches
                || gap.distance >= still_to_close
                || closing <= self.slop
                || advances == MAX_ADVANCES
            {
                return Some((gap, lead));
            }
            time = time
                .saturating_add(gap.distance.ratio(closing))
                .min(Unit::ONE);
            lead = self.travel.scaled(time);
            advances += 1;
        }
    }
}
