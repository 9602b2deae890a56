//! Whether a point of a body lands on the face of a triangle.

use super::face::Face;
use super::sheet::{Rim, Sheet};
use crate::collide::tuning::GRAZE_TIME;
use crate::collide::{Reach, clip};
use crate::geometry::Bend;
use crate::math::{Direction, Fx, Length, Point, Unit, V3};
use crate::shape::Placed;

/// Triangles overlap by the slop over this, for rounding. In a crease they overlap by the whole slop, so
/// that a corner rests on both.
const OVERLAP_PER_SLOP: i32 = 32;

/// A point of the body.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub point: Point,
    /// From the face's plane.
    pub gap: Length,
    /// Whether no point near it is much lower.
    pub is_lowest: bool,
    /// A point of the body that is in front of the face, with nothing but the body between the two.
    pub inner: Point,
}

/// A triangle, with its normal toward the body.
pub(super) struct Landing<'a> {
    sheet: &'a Sheet<'a>,
    face: &'a Face,
    inward: [Direction; 3],
    reach: &'a Reach,
    /// If it is one convex shape.
    body: Option<&'a Placed<'a>>,
    /// The middle of the body, or of the part of it that is near.
    eye: Point,
}

impl<'a> Landing<'a> {
    pub fn new(
        sheet: &'a Sheet<'a>,
        face: &'a Face,
        body: Option<&'a Placed<'a>>,
        eye: Point,
        reach: &'a Reach,
    ) -> Self {
        Self {
            sheet,
            face,
            inward: face.inward(),
            body,
            reach,
            eye,
        }
    }

    /// How far a point is inside an edge.
    fn inside(&self, point: Point, edge: usize) -> Length {
        (point - self.face.corners[edge]).along(self.inward[edge])
    }

    fn is_past(&self, point: Point, edge: usize) -> bool {
        let is_crease = self.face.edges[edge].bend() == Bend::Valley;
        self.inside(point, edge)
            < -self
                .reach
                .slop
                .over(if is_crease { 1 } else { OVERLAP_PER_SLOP })
    }

    /// The box keeps a sharp corner from reaching far with its overlap.
    fn is_over(&self, point: Point) -> bool {
        let on_plane = point
            - self
                .face
                .normal
                .reach((point - self.face.corners[0]).along(self.face.normal));
        let around = Point::splat(self.reach.slop);
        !(0..3).any(|edge| self.is_past(point, edge))
            && self.face.is_near([on_plane - around, on_plane + around])
    }

    fn edges(&self, is_wanted: impl Fn(Bend) -> bool) -> impl Iterator<Item = usize> {
        (0..3).filter(move |&edge| is_wanted(self.face.edges[edge].bend()))
    }

    /// How far a point is from leaving the solid past an edge that is a ridge or is open.
    fn depth_past(&self, point: Point, edge: usize) -> Length {
        match self.face.edges[edge].bend() {
            Bend::Open => self.inside(point, edge),
            _ => (self.face.corners[edge] - point).along(self.face.beyond[edge]),
        }
    }

    fn rim(&self, point: Point, edge: usize) -> Point {
        let [start, end] = self.face.ends(edge);
        let share: Unit = (point - start)
            .dot(end - start)
            .ratio((end - start).square());
        start.lerp(end, share.clamp(Fx::ZERO, Unit::ONE))
    }

    /// The lead with which it lands, if it does.
    pub fn lead_of(&self, foot: &Foot) -> Option<Point> {
        let (place, lead) = if foot.gap < -self.reach.slop {
            (self.entry_of(foot)?, V3::ZERO)
        } else {
            self.meeting_of(foot)?
        };
        let near = self.reach.slop.times(2) - foot.gap.min(Fx::ZERO);
        let can_stand = |up: Direction| {
            self.body.is_none_or(|body| {
                (foot.point - body.support(-up)).along(up) <= self.reach.slop.times(2)
            })
        };
        let is_covered = |point| {
            let rim = Rim {
                point,
                normal: self.face.normal,
                lean: Fx::ZERO,
                along: None,
                eye: self.eye + lead,
            };
            self.sheet
                .covers(self.face, &rim, &can_stand, self.reach.slop)
        };
        let near_edges = self
            .edges(|bend| bend != Bend::Flat)
            .filter(|&edge| self.inside(place, edge) <= near);
        let mut rims = near_edges
            .map(|edge| self.rim(place, edge))
            .chain(self.corner_near(place, near));
        (!rims.any(is_covered)).then_some(lead)
    }

    /// A triangle may meet a rim with only a corner.
    fn corner_near(&self, point: Point, near: Length) -> Option<Point> {
        self.face
            .corners
            .into_iter()
            .find(|&corner| (corner - point).across(self.face.normal).largest() <= near)
    }

    /// Whether a point that meets the face at `place` is only coming up to a ridge, and will be over it at `end`.
    /// So does a corner that trails a body over a crest, without ever pressing on the face.
    fn passes_ridge(&self, place: Point, end: Point) -> bool {
        let (face, slop) = (self.face, self.reach.slop);
        let at_corner = |corner| {
            self.sheet.any_at(corner, slop.over(8), &mut |other, foot| {
                let up = other
                    .normal
                    .negated_if(!(self.eye - foot).dot(other.normal).is_positive());
                face.rises(foot, -up, Fx::ZERO, Fx::ZERO)
                    && !face.rises(foot, up, Fx::ZERO, Fx::ZERO)
                    && (foot - end).along(up) < slop.over(4)
            })
        };
        self.edges(|bend| bend == Bend::Ridge)
            .any(|edge| self.depth_past(end, edge) < slop.over(4))
            || self
                .corner_near(place, slop.times(2))
                .is_some_and(at_corner)
    }

    /// Where a point that is deep behind the face went in. It may only be beside the surface, or have a
    /// shorter way out.
    fn entry_of(&self, foot: &Foot) -> Option<Point> {
        let height = (foot.inner - self.face.corners[0]).along(self.face.normal);
        let entry = clip::crossing(foot.inner, foot.point, height.max(Fx::ZERO), foot.gap);
        let is_way_out = |edge: usize| {
            let goes_on = || {
                let rim = Rim {
                    point: self.rim(entry, edge),
                    normal: -self.inward[edge],
                    lean: Fx::ZERO,
                    along: self.face.along(edge),
                    eye: self.eye,
                };
                self.sheet
                    .covers(self.face, &rim, &|_| true, self.reach.slop)
            };
            self.depth_past(foot.point, edge) < -foot.gap.half()
                && !(self.face.edges[edge].bend() == Bend::Open && goes_on())
        };
        // A way out for one point may be none for the rest of the body.
        let is_held = |body| {
            self.sheet
                .is_overlap_real(self.face, body, -foot.gap, self.reach.slop)
        };
        let is_deepest = || {
            !self.edges(falls_away).any(is_way_out)
                || (foot.is_lowest && self.body.is_some_and(is_held))
        };
        (!height.is_negative() && self.is_over(entry) && is_deepest()).then_some(entry)
    }

    /// Where a point meets the face in this step, or hovers over it, and the lead.
    fn meeting_of(&self, foot: &Foot) -> Option<(Point, Point)> {
        let (&Foot { point, gap, .. }, reach) = (foot, self.reach);
        let closing = reach.closing(self.face.normal);
        let is_nearing = gap.is_positive() && closing.is_positive();
        let lead = if is_nearing {
            reach.travel.scaled(gap.ratio(closing).min(Unit::ONE))
        } else {
            V3::ZERO
        };
        if closing > gap.max(Fx::ZERO) {
            let misses = |edge| self.is_past(point + lead, edge);
            if self.edges(falls_away).any(misses)
                || (!foot.is_lowest && self.passes_ridge(point + lead, point + reach.travel))
            {
                return None;
            }
        }
        if gap <= reach.margin && self.is_over(point) {
            return Some((point, V3::ZERO));
        }
        // On a bend of several triangles, each turns the body a little and so puts off its meeting with the next.
        let grazes = || {
            (gap..gap + reach.slop).contains(&closing)
                && [Unit::ONE, GRAZE_TIME]
                    .iter()
                    .any(|&time| self.is_over(point + reach.travel.scaled(time)))
        };
        (is_nearing && (self.is_over(point + lead) || grazes())).then_some((point + lead, lead))
    }
}

fn falls_away(bend: Bend) -> bool {
    matches!(bend, Bend::Ridge | Bend::Open)
}
