//! The line along which two solids cut each other.
//!
//! Two saddles, as inside the links of a chain, can pass the ends of each other's ridges and have no feature left to
//! rest on. The area that this line encloses is the direction in which their overlap shrinks fastest, whatever their
//! shapes (Volino and Magnenat-Thalmann, "Resolving Surface Collisions through Intersection Contour Minimization", 2006).

use super::face::Face;
use super::side::{DEEPEST, Side};
use crate::collide::clip;
use crate::math::{Direction, Fx, Length, Point, V3, WideV3, fx, per_axis};

/// A longer line, in metres along an axis, is not that of one overlap.
const WIDEST: Length = fx!(16);
/// More pieces than this are left out, so that the sums fit.
const MOST_PIECES: u32 = 4096;

pub(super) struct Contour {
    /// Its first point. The rest are from there.
    origin: Point,
    bounds: [Point; 2],
    /// Twice the area.
    area: WideV3<20, 20>,
    pieces: u32,
    pub parts: [u32; 2],
}

/// Where two triangles cut each other, anticlockwise about the way out for the second.
pub(super) fn cut(first: &Face, second: &Face) -> Option<[Point; 2]> {
    let heights = second
        .corners
        .map(|corner| (corner - first.corners[0]).along(first.normal));
    let crossing = |rises: bool| {
        let is_it = |&i: &usize| {
            heights[i].is_negative() == rises && heights[(i + 1) % 3].is_negative() != rises
        };
        let (i, j) = (0..3).find(is_it).map(|i| (i, (i + 1) % 3))?;
        Some(clip::crossing(
            second.corners[i],
            second.corners[j],
            heights[i],
            heights[j],
        ))
    };
    let mut ends = [crossing(false)?, crossing(true)?];
    for (corner, inward) in first.corners.into_iter().zip(first.inward()) {
        let [from, to] = ends.map(|end| (end - corner).along(inward));
        match [from, to].map(Fx::is_negative) {
            [true, true] => return None,
            [false, false] => {}
            [is_first_out, _] => {
                ends[usize::from(!is_first_out)] = clip::crossing(ends[0], ends[1], from, to)
            }
        }
    }
    Some(ends)
}

impl Contour {
    pub fn new(origin: Point, parts: [u32; 2]) -> Self {
        Self {
            origin,
            bounds: [V3::ZERO; 2],
            area: Point::ZERO.widen(),
            pieces: 0,
            parts,
        }
    }

    pub fn add(&mut self, ends: [Point; 2]) {
        let [from, to] = ends.map(|end| (end - self.origin).within(WIDEST));
        self.pieces += 1;
        if self.pieces <= MOST_PIECES {
            self.area = self.area + from.cross(to);
            let [low, high] = &mut self.bounds;
            *low = V3(per_axis!(i => low[i].min(from[i]).min(to[i])));
            *high = V3(per_axis!(i => high[i].max(from[i]).max(to[i])));
        }
    }

    /// The way out for the second solid, a point amid the overlap, and a depth that it surely has. `None` unless that
    /// point is well inside both, since the line may be that of several shallow overlaps.
    pub fn way_out(
        &self,
        sides: &[Side<'_>; 2],
        is_indoors: &dyn Fn() -> bool,
        slop: Length,
    ) -> Option<(Direction, Point, Length)> {
        let point = self.origin + (self.bounds[0] + self.bounds[1]).half();
        let is_clear = |range: Length| {
            !sides
                .iter()
                .any(|side| side.sheet.any_at(point, range, &mut |_, _| true))
        };
        let ranges = core::iter::successors(Some(slop.half().max(Fx::DELTA)), |range| {
            Some(range.times(2))
        });
        let range = ranges
            .take_while(|&range| range <= DEEPEST && is_clear(range))
            .last()?;
        // In a room, the way out is the way in.
        let is_indoors = is_indoors();
        let is_in_both =
            sides[0].sheet.contains(point)? != is_indoors && sides[1].sheet.contains(point)?;
        let normal = self.area.direction().filter(|_| is_in_both)?;
        Some((normal.negated_if(is_indoors), point, range.times(2)))
    }
}
