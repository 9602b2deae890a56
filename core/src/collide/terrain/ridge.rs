//! A body against an edge where the ground bends down.

use super::Search;
use super::ground::{Node, Vertex};
use crate::collide::ridge::Ridge;
use crate::math::{Length, Point, V3};

impl Search<'_> {
    /// The edge is from `start` to `end`. `inner` and `outer` are the far corners of its two triangles,
    /// and `outer` is `None` where the ground ends.
    #[inline]
    pub(super) fn touch_ridge(&mut self, [start, end, inner]: [&Vertex; 3], outer: Option<Node>) {
        let bends_down = |outer| start.sample + end.sample > inner.sample + outer;
        if self.is_near(start.point, end.point)
            && outer
                .and_then(|node| self.ground.sample(node))
                .is_none_or(bends_down)
        {
            self.touch_near_ridge([start.point, end.point, inner.point], outer);
        }
    }

    fn touch_near_ridge(&mut self, [first, last, inner]: [Point; 3], outer: Option<Node>) {
        let edge = last - first;
        let Some(along) = edge.direction() else {
            return;
        };
        let foot = first.across(along);
        if (foot - self.middle.across(along)).square() > self.radius * self.radius {
            return;
        }

        let to_inner = inner - first;
        let to_outer = match outer {
            Some(outer) => self.ground.vertex(outer).point - first,
            // Past the border, the ground drops as a wall.
            None => V3::on_axis(1, -Length::ONE),
        };
        let (Some(one), Some(other)) = (
            edge.cross(to_inner).direction(),
            to_outer.cross(edge).direction(),
        ) else {
            return;
        };
        let flip = one[1].is_negative();
        let wedge = if flip { [-other, -one] } else { [one, other] };
        let (ridge, body, reach) = (Ridge { foot, along, wedge }, self.body, self.reach);
        if let Some((normal, lead)) = ridge.first_touch(body, reach) {
            let ends = [first.along(along), last.along(along)];
            ridge.crossings(body, normal, lead, ends, reach, |point, separation| {
                self.add_if_real(normal, lead, point, separation);
            });
        }
    }
}
