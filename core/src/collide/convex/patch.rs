//! A facet as it is seen along a contact's normal: x and y run across that normal, and z along it.

use super::WINDOW;
use crate::collide::clip;
use crate::math::{Axes, Direction, Fx, Gain, Length, Point, Unit, V3, Wide, fx};
use crate::shape::{Corners, Facet, Form, radial};

/// A polygon that is tilted past this cosine only counts by its nearest side.
const STEEP: Unit = fx!(0.5);
/// So does one that is narrower than this, 32 µm, since its sides have no clear directions.
const SLIVER: Length = Fx(32);
const MAX_FEET: usize = 8;

pub(super) enum Region {
    /// A point or a line, with the radius that the surface bends by across it.
    Line(Length),
    /// Whether its corners run clockwise.
    Polygon(bool),
    /// Its centre and radius. Its corners are its four feet and the rim between them, or none if it is huge.
    Disc(Point, Length),
}

pub(super) struct Patch {
    pub corners: Corners,
    pub region: Region,
    /// The z of its plane at the origin, and how that falls along x and y.
    height: Length,
    fall: [Gain; 2],
}

/// Where a shape is in the contact's frame.
pub(super) struct Stance {
    pub axes: Axes,
    /// The contact's origin, in the shape's frame.
    pub origin: Point,
    /// From its core to its surface, along z.
    pub skin: Length,
}

/// Twice the area that two vectors span, seen along z.
#[inline]
fn span(a: Point, b: Point) -> Wide<20, 20> {
    a[0] * b[1] - a[1] * b[0]
}

#[inline]
pub(super) fn flat(point: Point) -> Point {
    V3([point[0], point[1], Fx::ZERO])
}

impl Patch {
    /// `toward` is the way, in the contact's frame, in which a disc's first corner is the farthest.
    pub fn new(Facet { mut corners, form }: Facet, stance: &Stance, toward: Direction) -> Self {
        if let [start, end] = &mut corners[..] {
            [*start, *end] = shortened([*start, *end], stance.origin);
        }
        for corner in &mut corners {
            *corner = stance.axes.outer_of(*corner - stance.origin) + V3::on_axis(2, stance.skin);
        }
        let mut patch = Self {
            corners,
            region: Region::Line(stance.skin.abs()),
            height: Fx::ZERO,
            fall: [Fx::ZERO; 2],
        };
        match form {
            Form::Line(bend) => patch.region = Region::Line(bend + stance.skin.abs()),
            Form::Polygon(normal) => patch.lay_polygon(stance.axes.outer_of(normal)),
            Form::Disc(normal, radius) => {
                patch.lay_plane(stance.axes.outer_of(normal));
                patch.lay_disc(radius, &stance.axes, toward);
            }
        }
        patch
    }

    fn lay_plane(&mut self, normal: Direction) {
        self.height = self.corners[0].along(normal).ratio(normal[2]);
        self.fall = [normal[0].ratio(normal[2]), normal[1].ratio(normal[2])];
    }

    fn lay_polygon(&mut self, normal: Direction) {
        let (first, count) = (self.corners[0], self.corners.len());
        let [near, far] = [count / 3, 2 * count / 3].map(|index| self.corners[index] - first);
        let area = span(near, far);
        let is_sliver = area.0.abs() <= (near.largest().max(far.largest()) * SLIVER).0;
        if normal[2].abs() >= STEEP && !is_sliver {
            self.region = Region::Polygon(!area.is_positive());
            return self.lay_plane(normal);
        }
        if is_sliver && (self.corners[1] - first).largest() <= SLIVER {
            self.corners[1] = first + far;
        }
        self.corners.truncate(2);
    }

    fn lay_disc(&mut self, radius: Length, axes: &Axes, toward: Direction) {
        let centre = self.corners[0];
        self.region = Region::Disc(centre, radius);
        self.corners.clear();
        if radius <= WINDOW {
            let feet = Facet::feet(radius, axes.inner_of(toward));
            for (index, &foot) in feet.iter().enumerate() {
                let between = radial(foot + feet[(index + 1) % feet.len()]).reach(radius);
                self.corners
                    .extend([foot, between].map(|spoke| centre + axes.outer_of(spoke)));
            }
        }
    }

    /// One in so many of its corners can be a contact point. Among many that are close together, the four that
    /// are kept would change at every tilt, and shake a stack.
    #[inline]
    pub fn stride(&self) -> usize {
        self.corners.len().div_ceil(MAX_FEET).max(1)
    }

    #[inline]
    pub fn is_line(&self) -> bool {
        matches!(self.region, Region::Line(_))
    }

    /// The point of its plane that is in line with `point`.
    #[inline]
    pub fn meet(&self, point: Point) -> Point {
        let fall: Length = (point[0] * self.fall[0] + point[1] * self.fall[1]).round_saturating();
        V3([
            point[0],
            point[1],
            self.height.saturating_sub(fall).within(WINDOW.times(3)),
        ])
    }

    /// How far inside each side of a polygon a point is, plus `slack`, times that side's length.
    fn depths(
        &self,
        is_clockwise: bool,
        point: Point,
        slack: Length,
    ) -> impl Iterator<Item = Wide<20, 20>> {
        clip::sides(&self.corners).map(move |(from, to)| {
            let side = (to - from).negated_if(is_clockwise);
            span(side, point - from) + flat(side).largest() * slack
        })
    }

    /// Whether a point is over it.
    pub fn covers(&self, point: Point, slack: Length) -> bool {
        match self.region {
            Region::Line(_) => false,
            Region::Polygon(is_clockwise) => self
                .depths(is_clockwise, point, slack)
                .all(|depth| depth.0 >= 0),
            Region::Disc(centre, radius) => {
                let offset = self.meet(point).half() - centre.half();
                offset.length() <= (radius + slack).half()
            }
        }
    }

    /// The shares of the way from `start` to `end` between which a segment is over it.
    pub fn clip(&self, [start, end]: [Point; 2], slack: Length) -> Option<[Unit; 2]> {
        let [mut enter, mut leave] = [Unit::ZERO, Unit::ONE];
        match self.region {
            Region::Line(_) => return None,
            Region::Polygon(is_clockwise) => {
                let depths = |point| self.depths(is_clockwise, point, slack);
                for (first, last) in depths(start).zip(depths(end)) {
                    match (first.0 < 0, last.0 < 0) {
                        (true, true) => return None,
                        (true, false) => enter = enter.max(first.ratio(first - last)),
                        (false, true) => leave = leave.min(first.ratio(first - last)),
                        (false, false) => {}
                    }
                }
            }
            Region::Disc(centre, radius) => {
                // Halves, because a disc can be 2 km across.
                let [from, to] = [start, end].map(|point| self.meet(point).half() - centre.half());
                let Some(along) = (to - from).direction() else {
                    return self.covers(start, slack).then_some([enter, leave]);
                };
                let radius = (radius + slack).half();
                let room = radius * radius - from.across(along).square();
                if !room.is_positive() {
                    return None;
                }
                let (middle, half_chord, length) =
                    (-from.along(along), room.root(), (to - from).along(along));
                enter = enter.max((middle - half_chord).ratio(length));
                leave = leave.min((middle + half_chord).ratio(length));
            }
        }
        (enter <= leave).then_some([enter, leave])
    }
}

/// The part of a line that is within the window of `point`.
fn shortened([start, end]: [Point; 2], point: Point) -> [Point; 2] {
    // Halves, because a line can be over 2 km long.
    let half = end.half() - start.half();
    match (half.largest() > WINDOW.half())
        .then(|| half.direction())
        .flatten()
    {
        None => [start, end],
        Some(along) => {
            let (place, length) = (
                (point.half() - start.half()).along(along),
                half.along(along),
            );
            [place - WINDOW.half(), place + WINDOW.half()].map(|place| {
                let half = along.reach(place.min(length).max(Fx::ZERO));
                start + half + half
            })
        }
    }
}
