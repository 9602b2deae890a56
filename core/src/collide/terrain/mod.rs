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

use self::ground::{Ground, Node};
use self::patches::Patches;
use super::{Manifolds, Reach, Visitor};
use crate::HeightField;
use crate::math::{Direction, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::Placed;

/// A body that is wholly this far under the surface, in metres, is no longer lifted out. One that
/// fell off the edge must not be pulled up from below.
const THICKNESS: Length = fx!(1);

/// An overlap along a normal can be this many times the depth under the surface: enough for a normal
/// that is 75° from upright.
const OVERLAP_PER_DEPTH: i32 = 4;

/// One body over the ground, and what has been found so far.
struct Search<'a> {
    ground: Ground<'a>,
    body: &'a Placed,
    reach: &'a Reach,
    /// The corners of the box that the body can reach in this step.
    low: Point,
    high: Point,
    /// The same as a sphere, which fits a round body better.
    middle: Point,
    radius: Length,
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
    let low = V3(per_axis!(i => reach.travel[i].min(Fx::ZERO))) - extent;
    let high = V3(per_axis!(i => reach.travel[i].max(Fx::ZERO))) + extent;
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
        patches: Patches::default(),
    };
    let mut any_near = false;
    for row in 0..rows {
        for column in 0..columns {
            any_near |= search.visit([column, row]);
        }
    }
    found.coarsened = any_near && search.ground.is_coarsened();
    search.patches.finish(body, reach.slop, found);
}

impl Search<'_> {
    /// Tests a cell, with its north and west sides, and any other side that is the field's border.
    /// Returns whether the body is at the cell's height.
    fn visit(&mut self, [column, row]: Node) -> bool {
        let nodes = [
            [column, row],
            [column + 1, row],
            [column, row + 1],
            [column + 1, row + 1],
        ];
        let samples = nodes.map(|node| self.ground.sample(node).unwrap_or(0));
        let (lowest, highest) = samples
            .iter()
            .fold((i32::MAX, 0), |(low, high), &s| (low.min(s), high.max(s)));
        if self.ground.height(highest) < self.low[1]
            || self.ground.height(lowest) > self.high[1] + THICKNESS
        {
            return false;
        }
        let [north_west, north_east, south_west, south_east] = nodes;
        let [here, east, south, across] = samples;
        self.touch_face(north_west, here, [east - here, south - here], false);
        self.touch_face(south_east, across, [across - south, across - east], true);

        self.touch_ridge(north_east, south_west, [north_west, south_east]);
        self.touch_ridge(north_west, north_east, [south_west, [column + 1, row - 1]]);
        self.touch_ridge(north_west, south_west, [north_east, [column - 1, row + 1]]);
        self.touch_peak(north_west);

        let beyond = [[column + 2, row], [column, row + 2]];
        let [east_border, south_border] = beyond.map(|node| self.ground.sample(node).is_none());
        if east_border {
            self.touch_ridge(north_east, south_east, [south_west, beyond[0]]);
            self.touch_peak(north_east);
        }
        if south_border {
            self.touch_ridge(south_west, south_east, [north_east, beyond[1]]);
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
