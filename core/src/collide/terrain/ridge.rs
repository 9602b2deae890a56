//! A body against an edge where the ground bends down.
//!
//! The normal there lies in the wedge between the normals of the edge's two faces. That leaves one
//! angle to find, by bisection, with nothing but the body's support function.

use super::Search;
use super::ground::{Node, Vertex};
use crate::collide::approach::Gap;
use crate::collide::clip;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::Placed;

/// Bisection ends at a wedge of this angle, in radians. One interpolation does the rest.
const NARROW_WEDGE: Unit = fx!(0.004);

struct Ridge {
    /// The point of its line that is nearest to the body.
    foot: Point,
    along: Direction,
    /// The normals of its faces. Turning about `along` takes the first to the second.
    wedge: [Direction; 2],
}

impl Search<'_> {
    /// The edge is from `start` to `end`. `inner` and `outer` are the far corners of its two triangles,
    /// and `outer` may be off the field.
    #[inline]
    pub(super) fn touch_ridge(&mut self, [start, end, inner]: [&Vertex; 3], outer: Node) {
        let bends_down = |outer| start.sample + end.sample > inner.sample + outer;
        if self.is_near(start.point, end.point) && self.ground.sample(outer).is_none_or(bends_down)
        {
            self.touch_near_ridge([start.point, end.point, inner.point], outer);
        }
    }

    fn touch_near_ridge(&mut self, [first, last, inner]: [Point; 3], outer: Node) {
        let edge = last - first;
        let Some(along) = edge.direction() else {
            return;
        };
        let foot = first.across(along);
        if (foot - self.middle.across(along)).square() > self.radius * self.radius {
            return;
        }

        let to_inner = inner - first;
        let to_outer = match self.ground.sample(outer) {
            Some(_) => self.ground.vertex(outer).point - first,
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
        self.touch_within(
            &Ridge { foot, along, wedge },
            [first.along(along), last.along(along)],
        );
    }

    /// Adds the points at which the body's outline passes over the ridge, between its `ends`.
    fn touch_within(&mut self, ridge: &Ridge, ends: [Length; 2]) {
        let (body, reach) = (self.body, self.reach);
        let Some((Gap { normal, .. }, lead)) = reach.first_touch(|lead| ridge.gap(body, lead))
        else {
            return;
        };
        let (sideways, limit) = (ridge.sideways(normal), reach.limit(normal));
        let aside = |point: Point| (point + lead - ridge.foot).along(sideways);
        let outline = body.facing(-normal);
        let crossings = clip::sides(&outline).filter_map(|(from, to)| {
            let (a, b) = (aside(from), aside(to));
            (a.is_negative() != b.is_negative()).then(|| clip::crossing(from, to, a, b))
        });
        let on_top = outline
            .iter()
            .copied()
            .filter(|&point| aside(point).abs() <= reach.slop);
        for point in on_top.chain(crossings) {
            let separation = (point - ridge.foot).along(normal);
            let place = (point + lead).along(ridge.along);
            if separation <= limit && (ends[0] - reach.slop..=ends[1] + reach.slop).contains(&place)
            {
                self.add_if_real(normal, point, separation);
            }
        }
    }
}

impl Ridge {
    /// The way that `normal` moves as it turns toward the second face.
    fn sideways(&self, normal: Direction) -> Direction {
        self.along.cross(normal).round()
    }

    /// The widest gap between the ridge's line and the body, over the normals of the wedge.
    fn gap(&self, body: &Placed, lead: Point) -> Gap<()> {
        // The feature is how fast the gap grows as the normal turns.
        let probe = |normal: Direction| {
            let lowest = body.support(-normal) + lead - self.foot;
            Gap {
                normal,
                distance: lowest.along(normal),
                feature: lowest.along(self.sideways(normal)),
            }
        };
        let between = |low: Direction, high: Direction, share: Unit| {
            low.half()
                .lerp(high.half(), share)
                .direction()
                .unwrap_or(Direction::Y)
        };
        let found = |gap: Gap<Length>| Gap {
            normal: gap.normal,
            distance: gap.distance,
            feature: (),
        };

        let mut low = probe(self.wedge[0]);
        if low.feature <= Fx::ZERO {
            return found(low);
        }
        let mut high = probe(self.wedge[1]);
        if high.feature >= Fx::ZERO {
            return found(high);
        }
        while (high.normal.half() - low.normal.half()).largest() > NARROW_WEDGE.half() {
            let middle = probe(between(low.normal, high.normal, Unit::ONE.half()));
            if middle.feature.is_positive() {
                low = middle
            } else {
                high = middle
            }
        }
        found(probe(between(
            low.normal,
            high.normal,
            low.feature.ratio(low.feature - high.feature),
        )))
    }
}
