//! A convex shape against a mesh.

use super::face::Face;
use super::landing::{Foot, Landing};
use super::sheet::{Rim, Sheet};
use crate::collide::approach::Gap;
use crate::collide::patches::{Patches, Site};
use crate::collide::ridge::Ridge;
use crate::collide::tuning::PEAK_LEAN;
use crate::collide::{Manifolds, Reach, Visitor};
use crate::geometry::{Bend, Surface};
use crate::math::{Direction, Fx, Length, Point, Unit, fx};
use crate::shape::Placed;
use crate::tuning::CONTACT_MARGIN;

/// The cosine of twice [`PEAK_LEAN`].
const WITHIN_LEAN: Unit = fx!(0.9998);
/// A ridge whose faces agree to this cosine (5°) could not trip a body if it were buried.
const GENTLE: Unit = fx!(0.996);
/// A wedge whose normals are farther apart than this cosine (96°) is searched in two halves.
const WIDEST_WEDGE: Unit = fx!(-0.1);

/// One body near a mesh, and what has been found so far.
struct Search<'a> {
    sheet: &'a Sheet<'a>,
    body: &'a Placed<'a>,
    reach: &'a Reach,
    /// The box that the body can reach in this step.
    region: [Point; 2],
    /// The same as a sphere, which fits a round body better.
    middle: Point,
    radius: Length,
    /// A point inside the body.
    eye: Point,
    patches: Patches<'a>,
}

/// A is the mesh, and B is `body`.
#[inline(never)]
pub(in crate::collide) fn receive(
    a: &Surface<'_>,
    b: &Visitor,
    body: &Placed,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let Some(sheet) = Sheet::new(a, b.centre) else {
        return;
    };
    let (region, middle) = (reach.sweep(body.bounds()), reach.travel.half());
    let mut search = Search {
        sheet: &sheet,
        body,
        reach,
        region,
        middle,
        radius: b.radius + reach.margin + middle.length(),
        eye: body.inner_point(),
        patches: Patches::new([a, &b.surface], reach.slop),
    };
    sheet.faces(region, |face| search.visit(face));
    search.patches.finish(Some(body), found);
}

impl Search<'_> {
    fn visit(&mut self, face: &Face) {
        let is_behind = (face.corners[0] - self.eye).dot(face.normal).is_positive();
        let normal = face.normal.negated_if(is_behind);
        let outline = self.body.facing(-normal);
        let gap_of = |point: Point| (point - face.corners[0]).along(normal);
        let (lowest, limit) = (
            outline
                .iter()
                .map(|&point| gap_of(point))
                .min()
                .unwrap_or(Fx::ZERO),
            self.reach.limit(normal),
        );
        // Its edges and corners are in its plane too.
        if lowest > limit {
            return;
        }

        let facing = if is_behind { face.reversed() } else { *face };
        let landing = Landing::new(self.sheet, &facing, Some(self.body), self.eye, self.reach);
        for point in outline {
            let gap = gap_of(point);
            let foot = Foot {
                point,
                gap,
                is_lowest: gap <= lowest + self.reach.slop,
                inner: self.eye,
            };
            if gap <= limit
                && let Some(lead) = landing.lead_of(&foot)
            {
                self.patches.add(
                    Site {
                        normal,
                        lead,
                        parts: [face.part, 0],
                    },
                    point,
                    gap,
                );
            }
        }
        for edge in (0..3).filter(|&edge| face.edges[edge].is_owned()) {
            self.touch_edge(face, edge);
        }
        for peak in face.peaks() {
            self.touch_peak(face, peak);
        }
    }

    /// Whether the box around two points meets the body's.
    fn is_near(&self, [a, b]: [Point; 2]) -> bool {
        let [low, high] = self.region;
        (0..3).all(|i| a[i].max(b[i]) >= low[i] && a[i].min(b[i]) <= high[i])
    }

    fn touch_edge(&mut self, face: &Face, edge: usize) {
        let ends = face.ends(edge);
        let Some(along) = self.is_near(ends).then(|| face.along(edge)).flatten() else {
            return;
        };
        let foot = ends[0].across(along);
        if (foot - self.middle.across(along)).square() > self.radius * self.radius {
            return;
        }
        let (own, beyond, bend) = (face.normal, face.beyond[edge], face.edges[edge].bend());
        let [first, last] = match bend {
            Bend::Ridge => [own, beyond],
            Bend::Valley => [-beyond, -own],
            Bend::Open | Bend::Flat => [own, -own],
        };
        let ends = ends.map(|end| end.along(along));
        let is_gentle = first.along(last) > GENTLE;
        if first.along(last) > WIDEST_WEDGE {
            self.touch_ridge(
                face,
                &[Ridge {
                    foot,
                    along,
                    wedge: [first, last],
                }],
                ends,
                is_gentle,
            );
            return;
        }
        // Over a wider wedge, the gap can have two maxima.
        let middle = along
            .cross(first.half() - last.half())
            .direction()
            .unwrap_or(own);
        self.touch_ridge(
            face,
            &[[first, middle], [middle, last]].map(|wedge| Ridge { foot, along, wedge }),
            ends,
            false,
        );
    }

    /// `wedges` are the parts of one ridge.
    fn touch_ridge(&mut self, face: &Face, wedges: &[Ridge], ends: [Length; 2], is_gentle: bool) {
        let (body, reach, ridge) = (self.body, self.reach, &wedges[0]);
        let widest = |lead| {
            let wider = |best: Gap<()>, other: Gap<()>| {
                if other.distance > best.distance {
                    other
                } else {
                    best
                }
            };
            wedges[1..]
                .iter()
                .map(|wedge| wedge.gap(body, lead))
                .fold(ridge.gap(body, lead), wider)
        };
        // From behind a ridge, the whole body would overlap it.
        let is_in_front = |normal: Direction| (self.eye - ridge.foot).dot(normal).is_positive();
        if !wedges.iter().flat_map(|part| part.wedge).any(is_in_front) {
            return;
        }
        let Some((Gap { normal, .. }, lead)) = reach
            .first_touch(widest)
            .filter(|(gap, _)| is_in_front(gap.normal))
        else {
            return;
        };
        ridge.crossings(body, normal, lead, ends, reach, |point, separation| {
            let place = (point + lead).along(ridge.along).min(ends[1]).max(ends[0]);
            let rim = Rim {
                point: ridge.foot + ridge.along.reach(place),
                normal,
                lean: Fx::ZERO,
                along: Some(ridge.along),
                eye: self.eye + lead,
            };
            let is_real = (separation >= -reach.slop
                || self
                    .sheet
                    .is_overlap_real(face, body, -separation, reach.slop))
                && (is_gentle || !self.sheet.covers(face, &rim, &|_| true, reach.slop));
            if is_real {
                self.patches.add(
                    Site {
                        normal,
                        lead,
                        parts: [face.part, 0],
                    },
                    point,
                    separation,
                );
            }
        });
    }

    fn touch_peak(&mut self, face: &Face, peak: Point) {
        let reach = self.reach;
        if !self.is_near([peak; 2]) || (peak - self.middle).square() > self.radius * self.radius {
            return;
        }
        let Some((
            Gap {
                normal, distance, ..
            },
            lead,
        )) = reach.first_touch(|lead| {
            let (outward, distance) = self.body.nearest(peak - lead);
            Gap {
                normal: -outward,
                distance,
                feature: (),
            }
        })
        else {
            return;
        };
        // What a turn could bring down within the step may yet be the nearest point.
        let allowance = (reach.margin - CONTACT_MARGIN)
            .max(Fx::ZERO)
            .min(distance.max(Fx::ZERO));
        if face.rises(peak, normal, PEAK_LEAN, allowance) {
            return;
        }
        let mut level = normal;
        let is_covered = self
            .sheet
            .any_at(peak, reach.slop.half(), &mut |other, foot| {
                // A corner inside a flat must give the flat's normal, or a fast body would be kicked.
                let cosine = other.normal.along(normal);
                if cosine.abs() > WITHIN_LEAN && other.rises(foot, normal, Fx::ZERO, Fx::ZERO) {
                    level = other.normal.negated_if(cosine.is_negative());
                }
                other.rises(foot, normal, PEAK_LEAN, allowance)
            });
        if !is_covered {
            let point = peak - lead + normal.reach(distance);
            self.patches.add(
                Site {
                    normal: level,
                    lead,
                    parts: [face.part, 0],
                },
                point,
                (point - peak).along(level),
            );
        }
    }
}
