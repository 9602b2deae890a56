//! A body against a vertex where the ground bends down every way.

use super::Search;
use super::ground::{Node, Vertex};
use crate::collide::approach::Gap;
use crate::collide::tuning::PEAK_LEAN;

/// The three lines of the grid through a vertex.
const LINES: [Node; 3] = [[1, 0], [0, 1], [1, -1]];

impl Search<'_> {
    #[inline]
    pub(super) fn touch_peak(&mut self, peak: &Vertex) {
        if self.is_near(peak.point, peak.point)
            && (peak.point - self.middle).square() <= self.radius * self.radius
        {
            self.touch_near_peak(peak);
        }
    }

    fn touch_near_peak(
        &mut self,
        &Vertex {
            node,
            sample,
            point: peak,
        }: &Vertex,
    ) {
        let (ground, reach) = (&self.ground, self.reach);
        let neighbours = |[x, z]: Node| [[x, z], [-x, -z]].map(|step| ground.neighbour(node, step));
        let bends_down = |&line: &Node| match neighbours(line).map(|next| ground.sample(next?)) {
            [Some(ahead), Some(behind)] => ahead + behind < 2 * sample,
            _ => true,
        };
        if !LINES.iter().all(bends_down) {
            return;
        }
        let Some((gap, lead)) = reach.first_touch(|lead| {
            let (outward, distance) = self.body.nearest(peak - lead);
            Gap {
                normal: -outward,
                distance,
                feature: (),
            }
        }) else {
            return;
        };
        let is_below = |next: &Option<Node>| {
            next.is_none_or(|next| {
                let step = ground.vertex(next).point - peak;
                step.dot(gap.normal) <= step.largest() * PEAK_LEAN
            })
        };
        if gap.normal[1] >= -PEAK_LEAN && LINES.map(neighbours).as_flattened().iter().all(is_below)
        {
            let point = peak - lead + gap.normal.reach(gap.distance);
            self.add(
                gap.normal,
                lead,
                point,
                gap.distance - lead.along(gap.normal),
            );
        }
    }
}
