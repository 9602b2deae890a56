//! A convex shape against a height field.
//!
//! The surface is not treated as loose triangles, whose edges would trip a passing body. A body can
//! only be nearest to a face, to an edge where the ground bends down (a ridge), or to a vertex where
//! it bends down every way (a peak). Each of those gives only normals that the ground has there.

mod face;
mod ground;
mod patches;
mod peak;
mod ridge;

use self::ground::{Ground, Vertex};
use self::patches::Patches;
use super::{Manifolds, Reach, Visitor};
use crate::HeightField;
use crate::math::{Direction, Length, Point, V3, fx};
use crate::shape::{Convex, Placed};

/// A body that is wholly this far under the surface, in metres, is no longer lifted out. One that
/// fell off the edge must not be pulled up from below.
const THICKNESS: Length = fx!(1);

/// An overlap along a normal can be this many times the depth under the surface: enough for a normal
/// that is 75° from upright.
const OVERLAP_PER_DEPTH: i32 = 4;

/// One body over the ground, and what has been found so far.
struct Search<'a> {
    ground: Ground<'a>,
    body: &'a Placed<'a>,
    reach: &'a Reach,
    /// The corners of the box that the body can reach in this step.
    low: Point,
    high: Point,
    /// The same as a sphere, which fits a round body better.
    middle: Point,
    radius: Length,
    /// The normal of a box's lowest face, and how far the box can reach along it. On a slope this rules
    /// out the many cells that are under a chassis and yet inside the box around it.
    underside: Option<(Direction, Length)>,
    patches: Patches,
}

pub(super) fn collide(
    field: &HeightField<'_>,
    b: &Visitor,
    body: &Placed,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let extent = body.extent() + V3::splat(reach.margin);
    let [low, high] = extent.swept(reach.travel);
    let Some(ground) = Ground::around(field, b.centre, low, high) else {
        return;
    };
    let (middle, [columns, rows]) = (reach.travel.half(), ground.cells);
    let radius = b.radius + reach.margin + middle.length();
    let mut search = Search {
        ground,
        body,
        reach,
        low,
        high,
        middle,
        radius,
        underside: underside(body, reach),
        patches: Patches::new(body.shape),
    };
    let mut any_near = false;
    for row in 0..rows {
        let side = |ground: &Ground<'_>, column| {
            [
                ground.vertex([column, row]),
                ground.vertex([column, row + 1]),
            ]
        };
        let mut west = side(&search.ground, 0);
        for column in 1..=columns {
            let east = side(&search.ground, column);
            any_near |= search.visit([&west[0], &east[0], &west[1], &east[1]]);
            west = east;
        }
    }
    found.coarsened = any_near && search.ground.is_coarsened();
    search.patches.finish(body, reach.slop, found);
}

fn underside(body: &Placed, reach: &Reach) -> Option<(Direction, Length)> {
    let Convex::Box(half) = body.shape else {
        return None;
    };
    let up = body.axes.inner_of(Direction::Y);
    let axis = up.major_axis();
    let down = body.axes.0[axis].negated_if(up[axis].is_positive());
    Some((down, half[axis] + reach.limit(-down)))
}

impl Search<'_> {
    /// Tests a cell, with its north and west sides, and any other side that is the field's border.
    /// Returns whether the body is at the cell's height.
    fn visit(&mut self, cell: [&Vertex; 4]) -> bool {
        let [north_west, north_east, south_west, south_east] = cell;
        let all = |test: &dyn Fn(&Vertex) -> bool| cell.iter().all(|vertex| test(vertex));
        if all(&|vertex| vertex.point[1] < self.low[1])
            || all(&|vertex| vertex.point[1] > self.high[1] + THICKNESS)
        {
            return false;
        }
        if let Some((down, depth)) = self.underside
            && all(&|vertex| vertex.point.dot(down) > depth.widen())
        {
            return false;
        }
        self.touch_face([north_west, north_east, south_west], false);
        self.touch_face([south_east, south_west, north_east], true);

        let [column, row] = north_west.node;
        self.touch_ridge([north_east, south_west, north_west], south_east.node);
        self.touch_ridge([north_west, north_east, south_west], [column + 1, row - 1]);
        self.touch_ridge([north_west, south_west, north_east], [column - 1, row + 1]);
        self.touch_peak(north_west);

        let [east_border, south_border] = self.ground.is_last(south_east.node);
        if east_border {
            self.touch_ridge([north_east, south_east, south_west], [column + 2, row]);
            self.touch_peak(north_east);
        }
        if south_border {
            self.touch_ridge([south_west, south_east, north_east], [column, row + 2]);
            self.touch_peak(south_west);
        }
        if east_border && south_border {
            self.touch_peak(south_east);
        }
        true
    }

    /// Adds a point unless its overlap is only with the far side of a hill: a point that is deep behind
    /// a face or a ridge must be under the ground too.
    fn add_if_real(&mut self, normal: Direction, point: Point, separation: Length) {
        let slop = self.reach.slop;
        let is_under = |depth: Length| depth + slop >= -separation.over(OVERLAP_PER_DEPTH);
        if separation >= -slop || self.ground.depth(point).is_some_and(is_under) {
            self.patches.add(normal, point, separation, slop);
        }
    }

    /// Whether the box around two points meets the body's.
    fn is_near(&self, a: Point, b: Point) -> bool {
        (0..3).all(|i| a[i].max(b[i]) >= self.low[i] && a[i].min(b[i]) <= self.high[i])
    }
}
