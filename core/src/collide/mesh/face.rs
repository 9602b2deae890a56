//! A triangle near a body, in the narrow formats.

use core::ops::ControlFlow;

use heapless::Vec;

use crate::geometry::{Bend, Edge};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, mul_div, per_axis};
use crate::{Real, Vec3, real};

/// A triangle is cut to this distance from the origin on each axis, in metres. It is more than any body can
/// reach, and small enough that the length of an edge fits.
const WINDOW: Real = real!(500);
/// What rounding can add to a height, in metres: 4 µm.
const NOISE: Length = Fx(4);

/// Edge `i` runs from corner `i` to the next, anticlockwise about the normal.
#[derive(Clone, Copy)]
pub(in crate::collide) struct Face {
    pub corners: [Point; 3],
    pub normal: Direction,
    pub edges: [Edge; 3],
    /// The normal of the triangle across each edge that is a ridge or a valley.
    pub beyond: [Direction; 3],
    pub part: u32,
}

/// A corner of a triangle that was cut, and which of the triangle's edges follows it.
#[derive(Clone, Copy)]
struct Corner {
    point: Vec3,
    edge: Edge,
    side: u8,
}

/// Each of the six cuts can add a corner.
type Polygon = Vec<Corner, 9>;

impl Face {
    #[inline]
    pub fn ends(&self, edge: usize) -> [Point; 2] {
        [self.corners[edge], self.corners[(edge + 1) % 3]]
    }

    #[inline]
    pub fn along(&self, edge: usize) -> Option<Direction> {
        let [start, end] = self.ends(edge);
        (end - start).direction()
    }

    /// In its plane, from each edge into it. Zero for an edge that has no length.
    pub fn inward(&self) -> [Direction; 3] {
        per_axis!(i => self.along(i).map_or(V3::ZERO, |along| self.normal.cross(along).round()))
    }

    /// Whether a point is over it, or beside it by no more than `range`.
    pub fn is_over(&self, point: Point, range: Length) -> bool {
        let inward = self.inward();
        (0..3).all(|i| (point - self.corners[i]).along(inward[i]) >= -range)
    }

    pub fn centre(&self) -> Point {
        V3(per_axis!(i => (self.corners[0][i] + self.corners[1][i] + self.corners[2][i]).over(3)))
    }

    #[inline]
    pub fn bounds(&self) -> [Point; 2] {
        let [a, b, c] = self.corners;
        [
            V3(per_axis!(i => a[i].min(b[i]).min(c[i]))),
            V3(per_axis!(i => a[i].max(b[i]).max(c[i]))),
        ]
    }

    /// Whether the box around it meets another.
    #[inline]
    pub fn is_near(&self, [low, high]: [Point; 2]) -> bool {
        let [own_low, own_high] = self.bounds();
        (0..3).all(|i| own_low[i] <= high[i] && low[i] <= own_high[i])
    }

    /// Whether its plane, too, passes through the box.
    pub fn cuts(&self, region @ [low, high]: [Point; 2]) -> bool {
        let half = (high - low).half();
        self.is_near(region)
            && (low + half - self.corners[0]).along(self.normal).abs()
                <= half.along(self.normal.abs())
    }

    /// The corners that may stand out of the surface, and that it stands for.
    pub fn peaks(&self) -> impl Iterator<Item = Point> {
        (0..3)
            .filter(|&i| self.edges[i].starts_at_peak())
            .map(|i| self.corners[i])
    }

    /// The same triangle, with its normal the other way.
    pub fn reversed(&self) -> Self {
        let [a, b, c] = self.corners;
        let turned = |edge: Edge| match edge.bend() {
            Bend::Ridge => Edge::new(Bend::Valley, false, false),
            Bend::Valley => Edge::new(Bend::Ridge, false, false),
            bend => Edge::new(bend, false, false),
        };
        Self {
            corners: [a, c, b],
            normal: -self.normal,
            edges: per_axis!(i => turned(self.edges[2 - i])),
            beyond: per_axis!(i => -self.beyond[2 - i]),
            part: self.part,
        }
    }

    /// Whether it climbs from `foot` along `direction`, by more than a slope of `lean` and an `allowance`.
    pub fn rises(&self, foot: Point, direction: Direction, lean: Unit, allowance: Length) -> bool {
        let climbs = |point: Point, lean: Unit| {
            let step = point - foot;
            step.dot(direction) > step.largest() * lean + (allowance + NOISE).widen::<30>()
        };
        let any_corner = |lean| self.corners.iter().any(|&corner| climbs(corner, lean));
        // A long, narrow triangle may be steep only across, where it has no corner.
        any_corner(Fx::ZERO)
            && (any_corner(lean)
                || self
                    .exit(foot, direction)
                    .is_some_and(|exit| climbs(exit, lean)))
    }

    /// Where the line that climbs most steeply from `foot` along `direction` leaves it.
    fn exit(&self, foot: Point, direction: Direction) -> Option<Point> {
        let uphill = direction.across(self.normal).direction()?;
        let (mut enters, mut leaves) = (Length::ZERO, Length::ONE.times(100));
        for (corner, inward) in self.corners.into_iter().zip(self.inward()) {
            let (inside, rate) = ((foot - corner).along(inward), uphill.along(inward));
            if rate.is_positive() {
                enters = enters.max((-inside).ratio(rate));
            } else {
                leaves = leaves.min(inside.ratio(-rate));
            }
        }
        (enters < leaves).then(|| foot + uphill.reach(leaves))
    }

    /// Visits it with the given corners or, if those are far away, the pieces of it that are near.
    #[inline]
    pub fn cut_to_window(
        mut self,
        corners: [Vec3; 3],
        visit: &mut dyn FnMut(&Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if corners.iter().all(|corner| corner.largest() <= WINDOW) {
            self.corners = corners.map(Point::from_vec3);
            visit(&self)
        } else {
            self.visit_pieces(corners, visit)
        }
    }

    #[inline(never)]
    fn visit_pieces(
        &self,
        corners: [Vec3; 3],
        visit: &mut dyn FnMut(&Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut polygon = Polygon::from_array(
            per_axis!(i => Corner { point: corners[i], edge: self.edges[i], side: i as u8 }),
        );
        for axis in 0..3 {
            for sign in [1, -1] {
                polygon = cut(&polygon, &|point| point.to_array()[axis] * sign - WINDOW);
            }
        }
        for second in 1..polygon.len().saturating_sub(1) {
            let piece = [polygon[0], polygon[second], polygon[second + 1]];
            let is_outer = [second == 1, true, second + 2 == polygon.len()];
            visit(&Self {
                corners: piece.map(|corner| Point::from_vec3(corner.point)),
                edges: per_axis!(i => if is_outer[i] { piece[i].edge } else { Edge::FLAT }),
                beyond: piece.map(|corner| self.beyond[usize::from(corner.side)]),
                ..*self
            })?;
        }
        ControlFlow::Continue(())
    }
}

/// Keeps what is not `beyond` a plane (Sutherland and Hodgman). The edge that the cut makes is flat.
fn cut(polygon: &[Corner], beyond: &dyn Fn(Vec3) -> Real) -> Polygon {
    let mut kept = Polygon::new();
    // Rounding can dent a sliver and give it a tenth corner, which adds nothing.
    let mut keep = |corner| _ = kept.push(corner);
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()].point;
        let (from_beyond, to_beyond) = (beyond(from.point), beyond(to));
        if from_beyond <= 0 {
            keep(from);
        }
        if (from_beyond > 0) != (to_beyond > 0) {
            let step = (to - from.point).map(|part| {
                mul_div(part, from_beyond, from_beyond - to_beyond).unwrap_or_default()
            });
            let edge = if from_beyond > 0 {
                from.edge.without_start()
            } else {
                Edge::FLAT
            };
            keep(Corner {
                point: from.point + step,
                edge,
                ..from
            });
        }
    }
    kept
}
