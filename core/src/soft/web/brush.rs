//! Contacts between webs, and of a web with itself: a node against a face, or a segment against a segment.

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::{Face, NODES_AT, WebRef, WebWork};
use crate::carve::words_of;
use crate::math::{Direction, Fx, Gain, Guard, Length, Point, Scaled, Unit, V3, fx, per_axis};
use crate::soft::swarm::{
    Grid, Node, Pace, Place, Span, blend, ease_out, nearest_between, nearest_shares, rub, span_of,
};

/// Two brushes of a node are on one side of it if their normals agree to this cosine.
const SAME_SIDE: Unit = fx!(0.5);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Brush {
    /// The word at which each node lies, among those of all deformable things.
    words: [u32; 4],
    /// The way from the other web's point to its own is Σ shareᵢ placeᵢ, but for their origins.
    shares: [Unit; 4],
    gains: [Gain; 4],
    normal: Direction,
    base: Span,
    rise: Span,
    friction: Gain,
    /// Of the web with the longer ticks.
    pub pace: Pace,
    /// Where the other web starts, and how far from it the node is. The nearest are kept.
    other: u32,
    distance: Length,
}

fn node_at(words: &mut [u64], word: u32) -> &mut Node {
    &mut cast_slice_mut(&mut words[word as usize..][..words_of::<Node>(1)])[0]
}

impl Brush {
    /// The word at which a node of the web that starts at `start` lies.
    pub fn word_of(start: u32, node: usize) -> u32 {
        start + (NODES_AT + words_of::<Node>(node)) as u32
    }

    /// Lends `work` the nodes at two words.
    pub fn with_nodes(words: &mut [u64], both: [u32; 2], work: impl FnOnce([&mut Node; 2])) {
        let mut nodes = both.map(|word| *node_at(words, word));
        work(nodes.each_mut());
        for (word, node) in both.into_iter().zip(nodes) {
            *node_at(words, word) = node;
        }
    }

    fn way<const F: u32>(&self, parts: [V3<F>; 4]) -> V3<F> {
        let part = |corner: usize| parts[corner] * self.shares[corner];
        (part(0) + part(1) + part(2) + part(3)).round()
    }

    pub fn solve(&mut self, words: &mut [u64], guard: &mut Guard) {
        let nodes = self.words.map(|word| *node_at(words, word));
        self.base = self.base.saturating_add(self.rise);
        let height = self.way(nodes.map(|node| node.place)).along(self.normal);
        let depth = self.base.saturating_sub(height).min(fx!(32));
        if depth.is_positive() {
            let slip = self.pace.travel(self.way(nodes.map(|node| node.velocity)));
            let shift = self.normal.reach(depth) + rub(slip, self.normal, depth, self.friction);
            for (word, gain) in self.words.into_iter().zip(self.gains) {
                node_at(words, word).nudge(
                    (shift * gain).round_saturating(),
                    self.pace.rate,
                    guard,
                );
            }
        }
    }
}

/// The search for the brushes of one web's nodes. Each has room for two: one on either side.
pub(crate) struct Brushing<'a> {
    web: WebRef<'a>,
    start: u32,
    brushes: &'a mut [Brush],
    grid: Grid<'a>,
    /// A cell is 2 to this power of a place's steps.
    cell_bits: u32,
    /// The least and the most that a node travels in the step.
    travels: [Point; 2],
    step: Unit,
}

/// The web whose faces are looked at.
struct Other<'a> {
    web: WebRef<'a>,
    start: u32,
    is_same: bool,
    /// Its origin, from that of the nodes.
    offset: Point,
    /// How far apart the two stay, and how much farther brushes are made while nothing moves.
    thickness: Length,
    margin: Length,
}

fn bounds_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let nothing = [V3::splat(fx!(1000)), V3::splat(fx!(-1000))];
    points.fold(nothing, |[low, high], point| {
        [
            V3(per_axis!(i => low[i].min(point[i]))),
            V3(per_axis!(i => high[i].max(point[i]))),
        ]
    })
}

impl<'a> Brushing<'a> {
    /// `start` is the word at which the web starts.
    pub fn new(web: WebRef<'a>, start: u32, work: WebWork<'a>, step: Unit) -> Self {
        let cell_bits = (35 - web.head.longest.max(fx!(0.004)).0.leading_zeros()).min(30);
        let mut grid = Grid {
            starts: work.starts,
            order: work.order,
        };
        grid.sort(web.nodes.len(), |node| {
            web.nodes[node].place.0.map(|part| part.0 >> cell_bits)
        });
        work.brushes
            .iter_mut()
            .for_each(|brush| brush.distance = Fx::MAX);
        let travels = bounds_of(web.nodes.iter().map(|node| node.velocity.scaled(step)));
        Self {
            web,
            start,
            brushes: work.brushes,
            grid,
            cell_bits,
            travels,
            step,
        }
    }

    /// Moves the brushes that were made to the front, and returns how many those are.
    pub fn finish(self) -> u32 {
        let mut count = 0;
        for index in 0..self.brushes.len() {
            if self.brushes[index].distance != Fx::MAX {
                self.brushes[count] = self.brushes[index];
                count += 1;
            }
        }
        count as u32
    }

    /// Looks at the faces of a web that is near, or of its own.
    pub fn meet(&mut self, web: WebRef<'a>, start: u32) {
        let (own, is_same) = (&self.web.head.swarm, start == self.start);
        let radii = own.radius + web.head.swarm.radius;
        // Within a web, neighbours must not count as touching.
        let thickness = if is_same {
            radii.min(web.head.narrowest.over(3))
        } else {
            radii
        };
        let other = Other {
            web,
            start,
            is_same,
            offset: Point::from_vec3(web.head.swarm.origin - own.origin).within(fx!(200)),
            thickness,
            margin: if is_same {
                thickness
            } else {
                thickness.max(web.head.longest.over(8))
            },
        };
        let bounds = own.bounds.map(V3::convert::<20>);
        let are_ropes = web.head.is_rope & self.web.head.is_rope != 0;
        let length = if are_ropes {
            self.web.head.longest.times(2)
        } else {
            Fx::ZERO
        };
        let reach = V3::splat(other.thickness + other.margin + length);
        for face in web.faces.iter().filter(|face| !face.is_torn()) {
            let nodes = face.nodes.map(|node| &web.nodes[usize::from(node)]);
            let corners = nodes.map(|node| node.place.convert() + other.offset);
            let ([low, high], travels) = (
                bounds_of(corners.into_iter()),
                bounds_of(nodes.iter().map(|node| node.velocity.scaled(self.step))),
            );
            // Where a node must start to meet it, if it travels within `own`.
            let around = |own: [Point; 2]| {
                let [back, _] = reach.swept(travels[0] - own[1]);
                let [_, ahead] = reach.swept(travels[1] - own[0]);
                [low + back, high + ahead]
            };
            let [from, to] = around(self.travels);
            if (0..3).any(|i| from[i] > bounds[1][i] || to[i] < bounds[0][i]) {
                continue;
            }
            let cells =
                [from, to].map(|corner| corner.0.map(|part| span_of(part).0 >> self.cell_bits));
            let (own, brushes) = ((self.web, self.start, self.step), &mut *self.brushes);
            self.grid.visit(cells, own.0.nodes.len(), &mut |index| {
                let node = &own.0.nodes[index];
                let (point, [from, to]) = (
                    node.place.convert(),
                    around([node.velocity.scaled(own.2); 2]),
                );
                if (0..3).all(|i| from[i] <= point[i] && point[i] <= to[i]) {
                    let pair = Pair {
                        own: own.0,
                        start: own.1,
                        step: own.2,
                        other: &other,
                        face,
                        corners,
                    };
                    pair.offer(index, are_ropes, &mut brushes[2 * index..][..2]);
                }
            });
        }
    }
}

/// A face, and the web whose nodes may brush it.
struct Pair<'a> {
    own: WebRef<'a>,
    start: u32,
    step: Unit,
    other: &'a Other<'a>,
    face: &'a Face,
    corners: [Point; 3],
}

impl Pair<'_> {
    fn offer(&self, index: usize, are_ropes: bool, slots: &mut [Brush]) {
        let Some((nodes, shares, way)) = self.nearest(index, are_ropes) else {
            return;
        };
        let (other, [a, b, c]) = (self.other, self.corners);
        let is_own = |corner: usize| corner == 0 || (are_ropes && corner == 1);
        let web_of = |corner: usize| {
            if is_own(corner) {
                &self.own
            } else {
                &other.web
            }
        };
        let states: [&Node; 4] =
            core::array::from_fn(|corner| &web_of(corner).nodes[nodes[corner]]);
        let is_closed = other.web.head.is_closed != 0 && !other.is_same;
        let outward = || (b - a).cross(c - a).direction();
        let inside = (is_closed && shares[1..].iter().all(|share| share.is_negative()))
            .then(outward)
            .flatten()
            .filter(|&outward| !way.dot(outward).is_positive());
        let Some(normal) = inside.or_else(|| way.direction()).or_else(outward) else {
            return;
        };
        let mut brush = Brush {
            shares,
            normal,
            other: other.start,
            distance: way.length(),
            ..Brush::zeroed()
        };
        let closing = -brush
            .way(states.map(|node| node.velocity))
            .scaled(self.step)
            .along(normal);
        let gap = way.along(normal) - other.thickness;
        let is_beside = |old: &Brush| {
            old.distance != Fx::MAX
                && ((is_closed && old.other == other.start) || old.normal.along(normal) > SAME_SIDE)
        };
        let farther = usize::from(slots[1].distance > slots[0].distance);
        let slot = &mut slots[slots.iter().position(is_beside).unwrap_or(farther)];
        if gap >= other.margin + closing.max(Fx::ZERO).scaled::<30>(fx!(1.25))
            || slot.distance <= brush.distance
        {
            return;
        }

        let swarms = [0, 3].map(|corner| &web_of(corner).head.swarm);
        let parts: [Scaled; 4] = core::array::from_fn(|corner| match &web_of(corner).head.swarm {
            swarm if swarm.is_asleep != 0 => Scaled::ZERO,
            swarm => Scaled::from(states[corner].weight) / swarm.unit_mass,
        });
        let total: Scaled = (0..4)
            .map(|corner| parts[corner] * (shares[corner] * shares[corner]))
            .sum();
        // Beside a pin, the lever of a free node would have no bound.
        let total = parts.iter().fold(total, |total, &part| total.max(part / 4));
        brush.gains =
            core::array::from_fn(|corner| (parts[corner] * shares[corner] / total).narrow());
        brush.words = core::array::from_fn(|corner| {
            Brush::word_of(
                if is_own(corner) {
                    self.start
                } else {
                    other.start
                },
                nodes[corner],
            )
        });
        brush.pace = swarms[usize::from(swarms[1].pace.ticks < swarms[0].pace.ticks)].pace;
        brush.friction = (swarms[0].friction * swarms[1].friction).root();
        let gap = ease_out(span_of(gap), &brush.pace);
        let places: Place = brush.way(states.map(|node| node.place));
        (brush.base, brush.rise) = (places.along(normal).saturating_sub(gap.0), gap.1);
        *slot = brush;
    }

    /// The four nodes of a brush, their shares, and the way from the face's point to its own.
    fn nearest(&self, index: usize, are_ropes: bool) -> Option<([usize; 4], [Unit; 4], Point)> {
        let ([a, b, c], point_of) = (self.face.nodes.map(usize::from), |node: usize| {
            self.own.nodes[node].place.convert()
        });
        if !are_ropes {
            let shares = nearest_shares(self.corners, point_of(index));
            let way = point_of(index) - blend(self.corners, shares);
            let is_corner = self.other.is_same && [a, b, c].contains(&index);
            return (!is_corner).then_some((
                [index, a, b, c],
                [Unit::ONE, -shares[0], -shares[1], -shares[2]],
                way,
            ));
        }
        // Segments that meet end to end, or that are joined by one, are left to the threads.
        if self.own.faces.get(index)?.is_torn() || (self.other.is_same && index.abs_diff(a) < 3) {
            return None;
        }
        let ends = [point_of(index), point_of(index + 1)];
        let [own, other] = nearest_between(ends, [self.corners[0], self.corners[1]]);
        let way = ends[0].lerp(ends[1], own) - self.corners[0].lerp(self.corners[1], other);
        Some((
            [index, index + 1, a, b],
            [Unit::ONE - own, own, other - Unit::ONE, -other],
            way,
        ))
    }
}
