//! A body against an edge where a surface bends away from it.
//!
//! The normal there lies in the wedge between the normals of the edge's two faces. That leaves one
//! angle to find, by bisection, with nothing but the body's support function.

use super::approach::{Gap, Reach};
use super::clip;
use crate::math::{Direction, Fx, Length, Point, Unit, fx};
use crate::shape::Placed;

/// Bisection ends at a wedge of this angle, in radians. One interpolation does the rest.
const NARROW_WEDGE: Unit = fx!(0.004);

pub(super) struct Ridge {
    /// The point of its line that is nearest to the body.
    pub foot: Point,
    pub along: Direction,
    /// The normals of its faces. Turning about `along` takes the first to the second.
    pub wedge: [Direction; 2],
}

impl Ridge {
    /// The normal and the lead at which the body first meets its line.
    #[inline]
    pub fn first_touch(&self, body: &Placed, reach: &Reach) -> Option<(Direction, Point)> {
        let (gap, lead) = reach.first_touch(|lead| self.gap(body, lead))?;
        Some((gap.normal, lead))
    }

    /// Gives each point at which the body's outline passes over the ridge, between its `ends`, with the
    /// separation there.
    #[inline]
    pub fn crossings(
        &self,
        body: &Placed,
        normal: Direction,
        lead: Point,
        ends: [Length; 2],
        reach: &Reach,
        mut add: impl FnMut(Point, Length),
    ) {
        let (sideways, limit) = (self.sideways(normal), reach.limit(normal));
        let aside = |point: Point| (point + lead - self.foot).along(sideways);
        let outline = body.facing(-normal);
        let crossings = clip::sides(&outline).filter_map(|(from, to)| {
            let (a, b) = (aside(from), aside(to));
            (a.is_negative() != b.is_negative()).then(|| clip::crossing(from, to, a, b))
        });
        let on_top = outline
            .iter()
            .copied()
            .filter(|&point| aside(point).abs() <= reach.slop);
        for point in on_top.chain(crossings) {
            let separation = (point - self.foot).along(normal);
            let place = (point + lead).along(self.along);
            if separation <= limit && (ends[0] - reach.slop..=ends[1] + reach.slop).contains(&place)
            {
                add(point, separation);
            }
        }
    }

    /// The way that `normal` moves as it turns toward the second face.
    fn sideways(&self, normal: Direction) -> Direction {
        self.along.cross(normal).round()
    }

    /// The widest gap between the ridge's line and the body, over the normals of the wedge.
    pub fn gap(&self, body: &Placed, lead: Point) -> Gap<()> {
        // The feature is how fast the gap grows as the normal turns.
        let probe = |normal: Direction| {
            let lowest = body.support(-normal) + lead - self.foot;
            Gap {
                normal,
                distance: lowest.along(normal),
                feature: lowest.along(self.sideways(normal)),
            }
        };
        let between = |low: Direction, high: Direction, share: Unit| {
            low.half()
                .lerp(high.half(), share)
                .direction()
                .unwrap_or(Direction::Y)
        };
        let found = |gap: Gap<Length>| Gap {
            normal: gap.normal,
            distance: gap.distance,
            feature: (),
        };

        let wider = |best: Gap<Length>, other: Gap<Length>| {
            if other.distance > best.distance {
                other
            } else {
                best
            }
        };

        // Where the body overlaps the line, the gap can dip between two maxima.
        let mut low = probe(self.wedge[0]);
        if low.feature <= Fx::ZERO && !low.distance.is_negative() {
            return found(low);
        }
        let mut high = probe(self.wedge[1]);
        match (low.feature.is_positive(), high.feature.is_negative()) {
            (false, false) => return found(wider(low, high)),
            (false, true) if low.distance >= high.distance => return found(low),
            (true, false) if high.distance >= low.distance => return found(high),
            _ => {}
        }
        while (high.normal.half() - low.normal.half()).largest() > NARROW_WEDGE.half() {
            let middle = probe(between(low.normal, high.normal, Unit::ONE.half()));
            let is_in_dip = middle.distance + Fx(2) < low.distance.min(high.distance);
            let is_before_peak = if is_in_dip {
                high.distance > low.distance
            } else {
                middle.feature.is_positive()
            };
            if is_before_peak {
                low = middle
            } else {
                high = middle
            }
        }
        let share: Unit = low.feature.ratio(low.feature - high.feature);
        let last = probe(between(
            low.normal,
            high.normal,
            share.clamp(Fx::ZERO, Unit::ONE),
        ));
        // Rounding must not choose an end over the answer.
        let end = wider(low, high);
        found(if end.distance > last.distance + Fx(2) {
            end
        } else {
            last
        })
    }
}
