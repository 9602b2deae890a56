//! A convex shape against a height field.
//!
//! The surface is not treated as loose triangles, whose edges would trip a passing body. A body can
//! only be nearest to a face, to an edge where the ground bends down (a ridge), or to a vertex where
//! it bends down every way (a peak). Each of those gives only normals that the ground has there.

mod face;
mod faces;
mod footprint;
mod ground;
mod peak;
mod ridge;
mod wall;

pub(super) use self::faces::faces;
use self::ground::{Ground, Vertex};

use super::patches::{Patches, Site};
use super::{Manifolds, Reach, Visitor};
use crate::HeightField;
use crate::geometry::Surface;
use crate::math::{Direction, Length, Point, V3, fx};
use crate::shape::{Convex, Placed};

/// A body that is wholly this far under the surface, in metres, is no longer lifted out. One that
/// fell off the edge must not be pulled up from below.
pub(super) const THICKNESS: Length = fx!(1);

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
    /// The triangle in hand.
    part: u32,
    patches: Patches<'a>,
}

pub(super) fn collide(
    surface: &Surface<'_>,
    field: &HeightField<'_>,
    b: &Visitor,
    body: &Placed,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let extent = body.rough_extent() + V3::splat(reach.margin);
    let mut region = extent.swept(reach.travel);
    let Some(mut ground) = Ground::around(field, b.centre, region[0], region[1]) else {
        return;
    };
    if ground.cells != [1, 1] && footprint::narrow(&ground, body, reach, &mut region) {
        ground.keep_within(region);
    }
    let [low, high] = region;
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
        part: 0,
        patches: Patches::new([surface, &b.surface], reach.slop),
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
    search.patches.finish(Some(body), found);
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
    /// Tests a cell, with its north and west sides, and any other side where the ground ends.
    /// Returns whether the body is at the cell's height.
    fn visit(&mut self, cell: [&Vertex; 4]) -> bool {
        let [north_west, north_east, south_west, south_east] = cell;
        let [a, b, c, d] = [
            north_west.point[1],
            north_east.point[1],
            south_west.point[1],
            south_east.point[1],
        ];
        if a.max(b).max(c.max(d)) < self.low[1] || a.min(b).min(c.min(d)) > self.high[1] + THICKNESS
        {
            return false;
        }
        if cell.iter().all(|vertex| self.is_under_box(vertex.point)) {
            return false;
        }
        let [column, row] = north_west.node;
        if !self.ground.has_cell([column, row]) {
            return false;
        }
        let near_half = self.ground.part([column, row]);
        let [north, west, east, south] = [[0, -1], [-1, 0], [1, 0], [0, 1]]
            .map(|[x, z]| self.ground.has_cell([column + x, row + z]));

        let reached = [
            self.reaches_face(north_west, false),
            self.reaches_face(south_east, true),
        ];
        if reached[0] {
            self.part = near_half;
            self.touch_face([north_west, north_east, south_west], false);
        }
        if reached[1] {
            self.part = near_half + 1;
            self.touch_face([south_east, south_west, north_east], true);
        }

        self.part = near_half;
        if reached == [true; 2] {
            self.touch_ridge([north_east, south_west, north_west], Some(south_east.node));
        }
        self.touch_ridge(
            [north_west, north_east, south_west],
            north.then_some([column + 1, row - 1]),
        );
        self.touch_ridge(
            [north_west, south_west, north_east],
            west.then_some([column - 1, row + 1]),
        );
        self.touch_peak(north_west);

        self.part = near_half + 1;
        if !east {
            self.touch_ridge([north_east, south_east, south_west], None);
            self.touch_peak(north_east);
        }
        if !south {
            self.touch_ridge([south_west, south_east, north_east], None);
            self.touch_peak(south_west);
        }
        for (is_joined, edge, axis, is_negative) in [
            (north, [north_west, north_east], 2, true),
            (west, [north_west, south_west], 0, true),
            (east, [north_east, south_east], 0, false),
            (south, [south_west, south_east], 2, false),
        ] {
            if !is_joined {
                self.touch_wall(edge, axis, is_negative);
            }
        }
        if !east && !south {
            self.touch_peak(south_east);
        }
        true
    }

    fn add(&mut self, normal: Direction, lead: Point, point: Point, separation: Length) {
        let site = Site {
            normal,
            lead,
            parts: [self.part, 0],
        };
        self.patches.add(site, point, separation);
    }

    /// Adds a point unless its overlap is only with the far side of a hill: a point that is deep behind
    /// a face or a ridge must be under the ground too.
    fn add_if_real(&mut self, normal: Direction, lead: Point, point: Point, separation: Length) {
        let slop = self.reach.slop;
        let is_under = |depth: Length| depth + slop >= -separation.over(OVERLAP_PER_DEPTH);
        // One that is only pressed against a wall is not lifted.
        let is_past_walls = || {
            let step = slop.times(wall::DEEPEST_SLOPS);
            [0, 2]
                .iter()
                .flat_map(|&axis| [step, -step].map(|step| point + V3::on_axis(axis, step)))
                .all(|beside| self.ground.has_cell(self.ground.cell_at(beside)))
        };
        if separation >= -slop
            || (self.ground.depth(point).is_some_and(is_under)
                && (!self.ground.may_have_holes() || is_past_walls()))
        {
            self.add(normal, lead, point, separation);
        }
    }

    #[inline(always)]
    fn is_under_box(&self, point: Point) -> bool {
        self.underside
            .is_some_and(|(down, depth)| point.dot(down) > depth.widen())
    }

    /// Whether the body may reach the line between two points.
    fn is_near(&self, a: Point, b: Point) -> bool {
        let is_near = |i: usize| a[i].max(b[i]) >= self.low[i] && a[i].min(b[i]) <= self.high[i];
        is_near(0) && is_near(2) && is_near(1) && !(self.is_under_box(a) && self.is_under_box(b))
    }
}
