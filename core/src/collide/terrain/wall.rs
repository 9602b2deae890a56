//! A body against the side of the ground, at a hole or at the border.
//!
//! The ground lifts out whatever is in it. Without a wall, a body that fell down a hole would drift in
//! from the side and pop up.

use super::Search;
use super::ground::Vertex;
use crate::math::{Fx, Point, Unit, V3};

/// A point that is more than this many slops inside the wall came from above.
pub(super) const DEEPEST_SLOPS: i32 = 4;

impl Search<'_> {
    /// The wall hangs from the edge between `start` and `end`, and faces along `axis`, or against it if
    /// `is_negative`.
    #[inline(never)]
    pub(super) fn touch_wall(
        &mut self,
        [start, end]: [&Vertex; 2],
        axis: usize,
        is_negative: bool,
    ) {
        let (start, end, reach) = (start.point, end.point, self.reach);
        if start[axis].negated_if(is_negative) > reach.slop.times(DEEPEST_SLOPS) {
            return;
        }
        let (normal, along) = (
            V3::on_axis(axis, Unit::ONE.negated_if(is_negative)),
            2 - axis,
        );
        let closing = reach.closing(normal);
        for point in self.body.facing(-normal) {
            let gap = (point[axis] - start[axis]).negated_if(is_negative);
            let lead = if closing > gap && gap.is_positive() {
                reach.travel.scaled::<30>(gap.ratio(closing))
            } else {
                Point::ZERO
            };
            let share: Unit =
                (point[along] + lead[along] - start[along]).ratio(end[along] - start[along]);
            // Near the top, the ridge gives the normal.
            let is_under_edge = (Fx::ZERO..=Unit::ONE).contains(&share)
                && point[1] + lead[1] < start.lerp(end, share)[1] - reach.slop;
            if is_under_edge
                && (-reach.slop.times(DEEPEST_SLOPS)..=reach.limit(normal)).contains(&gap)
            {
                self.add(normal, lead, point, gap);
            }
        }
    }
}
