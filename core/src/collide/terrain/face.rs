//! A body's lowest points against one triangle of the ground.

use super::Search;
use super::ground::Vertex;
use crate::collide::tuning::GRAZE_TIME;
use crate::math::{Direction, Fx, Length, Point, Unit, WideV3};
use crate::shape::Convex;

impl Search<'_> {
    /// Whether the body may come over the triangle that has this right angle.
    #[inline(always)]
    pub(super) fn reaches_face(&self, corner: &Vertex, flipped: bool) -> bool {
        let ([width, depth], corner) = (self.ground.cell, corner.point);
        let nearest = if flipped { self.high } else { self.low };
        let inward = |axis: usize| {
            (nearest[axis] - corner[axis])
                .negated_if(flipped)
                .max(Fx::ZERO)
        };
        inward(0) * depth + inward(2) * width <= width * depth
    }

    /// `corner` is the triangle's right angle: the north-west of its cell, or the south-east if
    /// `flipped`. The other two are its neighbours along x and along z.
    pub(super) fn touch_face(&mut self, [corner, along_x, along_z]: [&Vertex; 3], flipped: bool) {
        let corner = corner.point;
        let [width, depth] = self.ground.cell;
        let is_over = |point: Point, slack: Length| {
            let [x, z] = [0, 2].map(|axis| (point[axis] - corner[axis]).negated_if(flipped));
            x >= -slack && z >= -slack && (x - slack) * depth + (z - slack) * width <= width * depth
        };
        let fall = |to: &Vertex| (corner[1] - to.point[1]).negated_if(flipped);
        let normal = WideV3([fall(along_x) * depth, width * depth, fall(along_z) * width])
            .direction()
            .unwrap_or(Direction::Y);
        let (closing, limit) = (self.reach.closing(normal), self.reach.limit(normal));
        if let Convex::Box(half) = self.body.shape
            && -corner.along(normal) - self.body.axes.inner_of(normal).abs().dot(half).round()
                > limit + Fx(4)
        {
            return;
        }
        // Triangles overlap by the slop, so that a corner in a crease rests on both.
        let slack = self.reach.slop.scaled(normal[1]);
        for &point in &self.body.facing(-normal) {
            let gap = (point - corner).along(normal);
            if gap > limit {
                continue;
            }
            // Under a crease only the plumb line meets a face; beside a cliff only the normal does.
            let meets = |point: Point, gap| {
                is_over(point, slack) || is_over(point - normal.reach(gap), slack)
            };
            let meets_at = |time: Unit| {
                meets(
                    point + self.reach.travel.scaled(time),
                    gap - closing.scaled(time),
                )
            };
            // On a bend of several triangles, each turns the body a little and so puts off its meeting
            // with the next.
            let grazes = || {
                (gap..gap + self.reach.slop).contains(&closing)
                    && (meets_at(Unit::ONE) || meets_at(GRAZE_TIME))
            };
            let meets_later = || meets_at(gap.ratio(closing).min(Unit::ONE)) || grazes();
            let is_nearing = gap.is_positive() && closing.is_positive();
            if (gap <= self.reach.margin && meets(point, gap)) || (is_nearing && meets_later()) {
                self.add_if_real(normal, Point::ZERO, point, gap);
            }
        }
    }
}
