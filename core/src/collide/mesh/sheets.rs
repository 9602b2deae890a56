//! A mesh against another or against a height field: the peaks of each on the faces of the other, and
//! ridge on ridge.
//!
//! A triangle has no inside to tell which way is out. For a peak, the triangles around it tell. For two
//! ridges, only one normal lies in both wedges.

use core::cell::OnceCell;

use heapless::Vec;

use super::contour::{self, Contour};
use super::face::Face;
use super::landing::{Foot, Landing};
use super::sheet::{Rim, Sheet};
use super::side::{Crest, DEEPEST, Fan, Side};
use super::sunk::Wading;
use crate::collide::patches::{Patches, Site};
use crate::collide::region::is_near;
use crate::collide::{Manifolds, Reach, Visitor};
use crate::geometry::Surface;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};
use crate::tuning::CONTACT_MARGIN;

/// So many triangles of A are kept at hand, with their planes to rule out most of B.
const FEW: usize = 12;
/// How far, in radians, the normal of two ridges may lean out of their wedges.
const LEAN: Unit = fx!(0.02);
/// The most that a turn adds to that.
const MAX_TURN: Unit = fx!(0.2);
/// Ridges within this angle, in radians, are parallel. The peaks at their ends then serve.
const PARALLEL: Unit = fx!(0.01);

struct Search<'a> {
    sides: &'a [Side<'a>; 2],
    slop: Length,
    /// [`LEAN`], and what the pair may turn in this step.
    lean: Unit,
    /// The box around B.
    around: [Point; 2],
    /// Whether B is inside A, as in a room, if that can be told.
    is_indoors: &'a dyn Fn() -> Option<bool>,
    patches: Patches<'a>,
}

/// A is a mesh or a height field, and B is a mesh.
#[inline(never)]
pub(in crate::collide) fn on_sheet(
    a: &Surface<'_>,
    b: &Visitor,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let (Some(first), Some(second)) = (Sheet::new(a, b.centre), Sheet::of_visitor(b)) else {
        return;
    };
    let sides = [
        Side::new(first, reach.reversed()),
        Side::new(second, *reach),
    ];
    let turn: Unit = (reach.margin - CONTACT_MARGIN)
        .max(Fx::ZERO)
        .ratio(b.radius);
    let around = b
        .axes
        .box_around(b.surface.bounds().unwrap_or_default().map(Point::from_vec3));
    let indoors = OnceCell::new();
    let is_indoors = || {
        *indoors.get_or_init(|| match a {
            Surface::HeightField(_) => Some(false),
            _ => sides[0].sheet.contains(b.middle()),
        })
    };
    let mut search = Search {
        around,
        is_indoors: &is_indoors,
        sides: &sides,
        lean: LEAN + turn.min(MAX_TURN),
        slop: reach.slop,
        patches: Patches::new([a, &b.surface], reach.slop),
    };
    let wading = Wading {
        sheet: &sides[0].sheet,
        middle: b.middle(),
        is_indoors: &is_indoors,
        slop: reach.slop,
    };
    let is_closed =
        |surface: &Surface<'_>| matches!(surface, Surface::Mesh(mesh) if mesh.is_closed());
    let (are_closed, mut contour) = (is_closed(a) && is_closed(&b.surface), None);
    let wider = Reach {
        margin: reach.margin.max(sides[1].depth),
        ..*reach
    };
    let mut few: Vec<Face, FEW> = Vec::new();
    let are_many = sides[0]
        .sheet
        .any_face(wider.sweep(around), &mut |face| few.push(*face).is_err());
    let is_close = |bounds| {
        let region = wider.sweep(bounds);
        if are_many {
            is_near(a, b.centre, region)
        } else {
            few.iter().any(|face| face.cuts(region))
        }
    };
    sides[1].sheet.faces_where(&is_close, &mut |second| {
        let region = wider.sweep(second.bounds());
        let mut crests = None;
        let mut meet = |first: &Face| {
            if search.touch_peaks(1, second, first) && search.touch_peaks(0, first, second) {
                let crests: &[_; 3] = crests.get_or_insert_with(|| sides[1].crests(second));
                search.touch_crests([first, second], crests);
                wading.touch(second, first, &mut search.patches);
                if let Some(ends) = are_closed.then(|| contour::cut(first, second)).flatten() {
                    let parts = [first.part, second.part];
                    contour
                        .get_or_insert_with(|| Contour::new(ends[0], parts))
                        .add(ends);
                }
            }
        };
        if are_many {
            sides[0].sheet.faces(region, meet);
        } else {
            few.iter()
                .filter(|face| face.is_near(region))
                .for_each(&mut meet);
        }
    });
    if let Some(contour) = contour
        && let Some((normal, point, depth)) =
            contour.way_out(&sides, &|| is_indoors() == Some(true), reach.slop)
    {
        let site = Site {
            normal,
            lead: V3::ZERO,
            parts: contour.parts,
        };
        search
            .patches
            .add(site, point - normal.reach(depth.half()), -depth);
    }
    search.patches.coarsened = sides[0].sheet.coarsened.get();
    search.patches.finish(None, found);
}

impl Search<'_> {
    /// Tests the corners of `own`, a triangle of one side, against a triangle of the other. Returns whether
    /// the two can meet at all.
    fn touch_peaks(&mut self, side: usize, own: &Face, face: &Face) -> bool {
        let reach = &self.sides[side].reach;
        let heights = own
            .corners
            .map(|corner| (corner - face.corners[0]).along(face.normal));
        let depth = self.sides[0].depth.max(self.sides[1].depth);
        let is_above = |&height: &Length| height > reach.limit(face.normal);
        let is_below = |&height: &Length| -height > reach.limit(-face.normal).max(depth);
        if heights.iter().all(is_above) || heights.iter().all(is_below) {
            return false;
        }
        let inward = face.inward();
        let inside = |point: Point, edge: usize| (point - face.corners[edge]).along(inward[edge]);
        let is_beside = |points: &[Point], by: Length| {
            (0..3).any(|edge| {
                points.iter().all(|&point| {
                    inside(point, edge) + reach.travel.along(inward[edge]).max(Fx::ZERO) < -by
                })
            })
        };
        if is_beside(&own.corners, reach.margin) {
            return false;
        }
        for (i, &corner) in own.corners.iter().enumerate() {
            let is_close = !is_above(&heights[i])
                && !is_below(&heights[i])
                && !is_beside(&[corner], self.slop.max(-heights[i]));
            // Of an edge that passes through the face, the shorter end is the one that went in.
            let pierces = heights[i].abs() > self.slop
                && heights
                    .iter()
                    .any(|&other| other.negated_if(heights[i].is_positive()) >= heights[i].abs())
                && (side == 1
                    || (0..3).all(|axis| {
                        (self.around[0][axis]..=self.around[1][axis]).contains(&corner[axis])
                    }));
            if pierces || (own.edges[i].starts_at_peak() && is_close) {
                self.touch_peak(side, corner, heights[i], own.part, face);
            }
        }
        true
    }

    /// `height` is along the face's normal.
    fn touch_peak(&mut self, side: usize, point: Point, height: Length, part: u32, face: &Face) {
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        let (
            Fan {
                ends: [low, high],
                middle,
            },
            reach,
        ) = (own.fan(point, face.normal), &own.reach);
        let bulk = (height + low.0).half() + (height + high.0).half();
        let is_behind = match other.sheet.surface {
            Surface::HeightField(_) => false,
            // Only the second shape can be inside a solid as in a room. If it is open, it must be well behind the face.
            _ if other.is_solid() => {
                side == 1
                    && own
                        .is_solid()
                        .then(self.is_indoors)
                        .flatten()
                        .unwrap_or_else(|| {
                            bulk < -CONTACT_MARGIN
                                && height + high.0 <= -bulk.half()
                                && (height <= self.slop
                                    || other.sheet.contains(middle) == Some(true))
                        })
            }
            _ => bulk.is_negative(),
        };
        let (descent, rise, inner) = if is_behind {
            (high.0, -low.0, low.1)
        } else {
            (-low.0, high.0, high.1)
        };
        let are_hollow = !own.is_solid() && !other.is_solid();
        // Two flats with no inside cannot tell their sides once they cross, so B's corners keep off a little
        // and A's are left out.
        let is_flat = rise <= self.slop || descent > rise.over(4);
        if descent > reach.margin || (are_hollow && side == 0 && is_flat) {
            return;
        }
        let skin = if are_hollow && side == 1 && rise <= CONTACT_MARGIN {
            self.slop
        } else {
            Fx::ZERO
        };
        let facing = if is_behind { face.reversed() } else { *face };
        let (normal, gap) = (facing.normal, height.negated_if(is_behind));
        // A deep corner must be on the wrong side of the other's surface, and have no shorter way back.
        let is_astray = || {
            other
                .sheet
                .contains(point)
                .map_or(side == 1 || -gap <= DEEPEST, |is_inside| {
                    is_inside != is_behind
                })
                && !other
                    .sheet
                    .any_at(point, (-gap).half().min(Length::ONE), &mut |_, _| true)
        };
        if gap > reach.limit(normal) {
            return;
        }
        let foot = Foot {
            point,
            gap,
            is_lowest: descent <= self.slop,
            inner,
        };
        let Some(lead) = Landing::new(&other.sheet, &facing, None, middle, reach).lead_of(&foot)
        else {
            return;
        };
        if gap < -self.slop && !is_astray() {
            return;
        }
        if side == 1 {
            self.patches.add(
                Site {
                    normal,
                    lead,
                    parts: [face.part, part],
                },
                point,
                gap - skin,
            );
        } else {
            let on_b = point + lead - normal.reach(gap + lead.along(normal));
            self.patches.add(
                Site {
                    normal: -normal,
                    lead: -lead,
                    parts: [part, face.part],
                },
                on_b,
                gap,
            );
        }
    }

    fn touch_crests(&mut self, faces: [&Face; 2], second: &[Option<Crest>; 3]) {
        if second.iter().all(Option::is_none) || !faces[0].edges.iter().any(|edge| edge.is_owned())
        {
            return;
        }
        for a in self.sides[0].crests(faces[0]).iter().flatten() {
            for b in second.iter().flatten() {
                self.touch_crest(faces, [a, b]);
            }
        }
    }

    fn touch_crest(&mut self, faces: [&Face; 2], [a, b]: [&Crest; 2]) -> Option<()> {
        let (reach, across) = (&self.sides[1].reach, a.along.cross(b.along));
        let rough: Direction = across.round();
        let fits = |sign: bool| {
            let (normal, lean) = (rough.negated_if(sign), rough.largest().scaled(self.lean));
            a.wings.iter().all(|wing| wing.along(normal) <= lean)
                && b.wings.iter().all(|wing| wing.along(normal) >= -lean)
        };
        if rough.largest() < PARALLEL || !(fits(false) || fits(true)) {
            return None;
        }
        let normal = across.direction()?;
        let hang = b.hang(normal).half() - a.hang(normal).half();
        let is_flipped = if hang.abs() > LEAN.over(4) {
            hang.is_negative()
        } else {
            !(b.start - a.start).dot(normal).is_positive()
        };
        let normal = normal.negated_if(is_flipped);
        let (gap, closing) = ((b.start - a.start).along(normal), reach.closing(normal));
        let deepest = self
            .sides
            .iter()
            .filter(|side| side.is_solid())
            .map(|side| side.depth.times(2))
            .min();
        if !fits(is_flipped)
            || gap > reach.limit(normal)
            || -gap > deepest.unwrap_or(self.slop.times(3)).max(self.slop)
        {
            return None;
        }

        let lead = if gap.is_positive() && closing > gap {
            reach.travel.scaled::<30>(gap.ratio(closing))
        } else {
            V3::ZERO
        };
        let depth = (-gap).max(Fx::ZERO);
        // Each line meets the plane that holds the other and the normal.
        let place = |side: usize, own: &Crest, other: &Crest, to_other: Point| -> Option<Point> {
            let aside: Direction = other.along.cross(normal).round();
            let distance: Length = to_other.dot(aside).ratio(own.along.dot(aside));
            let on_edge = distance.min(own.length).max(Fx::ZERO);
            let is_first_half = distance < own.length.half();
            let goes_on = || {
                let end = own.start
                    + own
                        .along
                        .reach(if is_first_half { Fx::ZERO } else { own.length });
                let onward = own.along.negated_if(is_first_half);
                self.sides[side]
                    .sheet
                    .any_at(end, self.slop.over(8), &mut |next, foot| {
                        next.rises(foot, onward, Unit::ONE.half(), Fx::ZERO)
                    })
            };
            // An overlap near where a ridge ends has a shorter way out. In a crook, the lines cross past their ends.
            let is_within = |by: Length| (by..=own.length - by).contains(&distance);
            (is_within(depth.half()) || (is_within(-depth - self.slop.half()) && goes_on()))
                .then(|| own.start + own.along.reach(on_edge))
        };
        let between = b.start + lead - a.start;
        let (on_a, on_b) = (place(0, a, b, between)?, place(1, b, a, -between)?);
        let is_covered = |side: usize, [own, other]: [&Crest; 2], point: Point| {
            let (normal, middle) = (
                normal.negated_if(side == 1),
                other.start + other.along.reach(other.length.half()),
            );
            let eye = middle
                + lead.negated_if(side == 1)
                + (other.wings[0].half() + other.wings[1].half()).reach(CONTACT_MARGIN);
            let rim = Rim {
                point,
                normal,
                lean: self.lean.times(2),
                along: Some(own.along),
                eye,
            };
            self.sides[side]
                .sheet
                .covers(faces[side], &rim, &|_| true, self.slop)
        };
        if !is_covered(0, [a, b], on_a) && !is_covered(1, [b, a], on_b) {
            self.patches.add(
                Site {
                    normal,
                    lead,
                    parts: faces.map(|face| face.part),
                },
                on_b,
                gap,
            );
        }
        Some(())
    }
}
