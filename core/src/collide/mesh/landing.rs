//! Whether a point of a body lands on the face of a triangle.

use super::face::Face;
use super::sheet::Sheet;
use crate::collide::{Reach, clip};
use crate::geometry::Bend;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};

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
    /// The middle of the body, or of the part of it that is near.
    eye: Point,
}

impl<'a> Landing<'a> {
    pub fn new(sheet: &'a Sheet<'a>, face: &'a Face, eye: Point, reach: &'a Reach) -> Self {
        Self {
            sheet,
            face,
            inward: face.inward(),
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
        let is_covered = |edge| {
            self.inside(place, edge) <= near
                && self.sheet.covers(
                    self.face,
                    None,
                    [self.rim(place, edge), self.eye + lead],
                    self.face.normal,
                    self.reach.slop,
                )
        };
        (!self.edges(|bend| bend != Bend::Flat).any(is_covered)).then_some(lead)
    }

    /// Where a point that is deep behind the face went in. It may only be beside the surface, or have a
    /// shorter way out.
    fn entry_of(&self, foot: &Foot) -> Option<Point> {
        let height = (foot.inner - self.face.corners[0]).along(self.face.normal);
        let entry = clip::crossing(foot.inner, foot.point, height.max(Fx::ZERO), foot.gap);
        let is_way_out = |edge: usize| {
            let goes_on = || {
                let outward = -self.inward[edge];
                self.sheet.covers(
                    self.face,
                    self.face.along(edge),
                    [self.rim(entry, edge), self.eye],
                    outward,
                    self.reach.slop,
                )
            };
            self.depth_past(foot.point, edge) < -foot.gap.half()
                && !(self.face.edges[edge].bend() == Bend::Open && goes_on())
        };
        (!height.is_negative() && self.is_over(entry) && !self.edges(falls_away).any(is_way_out))
            .then_some(entry)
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
            // A corner that trails a body over a crest comes up to the ridge without ever pressing on the face.
            let trails = |edge| {
                !foot.is_lowest && self.depth_past(point + reach.travel, edge) < reach.slop.over(4)
            };
            if self.edges(falls_away).any(misses)
                || self.edges(|bend| bend == Bend::Ridge).any(trails)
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
                && [Unit::ONE, fx!(0.6)]
                    .iter()
                    .any(|&time| self.is_over(point + reach.travel.scaled(time)))
        };
        (is_nearing && (self.is_over(point + lead) || grazes())).then_some((point + lead, lead))
    }
}

fn falls_away(bend: Bend) -> bool {
    matches!(bend, Bend::Ridge | Bend::Open)
}
