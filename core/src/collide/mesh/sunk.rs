//! A mesh that has sunk deep into another.
//!
//! The triangles around a corner cannot tell which end of an edge went in, once it is far through. The body's middle
//! can: a corner has sunk if the surface passes between the two.

use super::face::Face;
use super::sheet::Sheet;
use crate::collide::clip;
use crate::collide::patches::{Patches, Site};
use crate::math::{Length, Point, Unit, V3, fx};

/// Two triangles are in one flat if their normals agree to this cosine: 25°.
const SAME_FLAT: Unit = fx!(0.9);

/// The first shape of a pair, and the middle of the second.
pub(super) struct Wading<'a> {
    pub sheet: &'a Sheet<'a>,
    pub middle: Point,
    /// Whether that is behind all of the first shape's faces, if it has an inside.
    pub is_indoors: &'a dyn Fn() -> Option<bool>,
    pub slop: Length,
}

impl Wading<'_> {
    /// Adds the corners of `own` that have sunk through `face`.
    pub fn touch(&self, own: &Face, face: &Face, patches: &mut Patches<'_>) {
        let height_of = |point: Point| (point - face.corners[0]).along(face.normal);
        let middle = height_of(self.middle);
        let is_behind = middle.is_negative();
        if middle.abs() <= self.slop.half() {
            return;
        }
        let gaps = own
            .corners
            .map(|corner| height_of(corner).negated_if(is_behind));
        for (&point, &gap) in own.corners.iter().zip(&gaps) {
            let pierces = |(&other, &height): (&Point, &Length)| {
                height >= -self.slop.times(2)
                    && face.is_over(
                        clip::crossing(other, point, height.max(Length::ZERO), gap),
                        self.slop,
                    )
            };
            let is_cut_off = || {
                let entry = clip::crossing(self.middle, point, middle.abs(), gap);
                self.sheet.any_at(entry, self.slop, &mut |other, _| {
                    other.normal.along(face.normal).abs() > SAME_FLAT
                })
            };
            if gap < -self.slop.times(2)
                && own.corners.iter().zip(&gaps).any(pierces)
                && (self.is_indoors)().is_none_or(|is_indoors| is_indoors == is_behind)
                && is_cut_off()
            {
                let site = Site {
                    normal: face.normal.negated_if(is_behind),
                    lead: V3::ZERO,
                    parts: [face.part, own.part],
                };
                patches.add(site, point, gap);
            }
        }
    }
}
