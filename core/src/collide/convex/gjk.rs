//! The distance between two convex sets that are apart (Gilbert, Johnson and Keerthi).
//!
//! Simplices are measured with unit normals instead of determinants, which would need 96 bits. The
//! distance that is returned comes from the support functions, so it is true of its direction
//! however the search ended.

use heapless::Vec;

use crate::collide::approach::Gap;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, Wide};
use crate::shape::polygon::away_from_line;

const MAX_ITERATIONS: u32 = 40;
/// A search ends when its two bounds on the distance are this close: 2 µm.
pub(super) const TOLERANCE: Length = Fx(2);

/// Gives the point of A that is farthest along a direction, and the point of B that is farthest against
/// it. No point of one is more than 900 m from a point of the other.
pub(super) type Supports<'a> = &'a dyn Fn(Direction) -> [Point; 2];

/// A point of B less a point of A.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub difference: Point,
    on_b: Point,
}

impl Vertex {
    /// The one that is least along `normal`. If the gap there is the widest yet, it goes in `best`.
    #[inline]
    pub fn probe(supports: Supports<'_>, normal: Direction, best: &mut Gap<Point>) -> Self {
        let [on_a, on_b] = supports(normal);
        let vertex = Self {
            difference: on_b - on_a,
            on_b,
        };
        let distance = vertex.difference.along(normal);
        if distance > best.distance {
            (best.normal, best.distance) = (normal, distance);
        }
        vertex
    }
}

/// The corners between which lies the point that is nearest to the origin.
pub(super) struct Simplex {
    pub corners: Vec<Vertex, 3>,
    /// Toward that point, square to the simplex. `None` if it is the origin.
    normal: Option<Direction>,
    /// Finer than a length, because a step that corrects the normal may barely shorten it.
    distance: Wide<20, 30>,
}

impl Simplex {
    fn new<const N: usize>(corners: [Vertex; N], normal: Option<Direction>) -> Self {
        let distance = corners[0].difference.dot(normal.unwrap_or(V3::ZERO));
        Self {
            corners: Vec::from_array(corners),
            normal,
            distance,
        }
    }

    fn corner(vertex: Vertex) -> Self {
        Self::new([vertex], vertex.difference.direction())
    }

    /// `None` if an end is nearest.
    fn edge(a: Vertex, b: Vertex) -> Option<Self> {
        let back = a.difference - b.difference;
        let is_between = a.difference.dot(back).is_positive() && b.difference.dot(back).0 < 0;
        is_between.then(|| Self::new([a, b], away_from_line(back, a.difference)))
    }

    /// `None` if the origin is not over the triangle, or is on the side of it that `behind` is.
    pub fn face(corners: [Vertex; 3], behind: Option<Point>) -> Option<Self> {
        let [a, b, c] = corners.map(|vertex| vertex.difference);
        let normal = (b - a).cross(c - a).direction()?;
        let toward = normal.negated_if(a.dot(normal).0 < 0);
        if behind.is_some_and(|behind| (behind - a).dot(toward).0 < 0) {
            return None;
        }
        let is_over = areas([a, b, c], normal).iter().all(|area| area.0 >= 0);
        is_over.then(|| Self::new(corners, Some(toward)))
    }

    /// The nearest part of what `new` makes with these corners. If that holds the origin, it is no nearer
    /// than this one.
    fn with(&self, new: Vertex) -> Self {
        let face = |i: usize, j: usize, behind: Option<usize>| {
            let behind = behind.map(|k| self.corners[k].difference);
            Self::face([new, self.corners[i], self.corners[j]], behind)
        };
        let face = match self.corners.len() {
            2 => face(0, 1, None),
            3 => (0..3).find_map(|i| face(i, (i + 1) % 3, Some((i + 2) % 3))),
            _ => None,
        };
        face.or_else(|| {
            let edges = self
                .corners
                .iter()
                .filter_map(|&corner| Self::edge(new, corner));
            edges.min_by_key(|edge| edge.distance.0)
        })
        .unwrap_or_else(|| Self::corner(new))
    }

    /// The point of B that goes with the nearest point.
    pub fn on_b(&self) -> Point {
        match (&self.corners[..], self.normal) {
            (&[a, b], _) => {
                let back = a.difference - b.difference;
                a.on_b
                    .lerp(b.on_b, a.difference.dot(back).ratio(back.square()))
            }
            (&[a, b, c], Some(normal)) => {
                let areas = areas([a, b, c].map(|vertex| vertex.difference), normal);
                let whole = areas[0] + areas[1] + areas[2];
                let share = |i: usize| {
                    areas[i]
                        .ratio::<20, 20, 30>(whole)
                        .clamp(Unit::ZERO, Unit::ONE)
                };
                a.on_b + ((b.on_b - a.on_b) * share(1) + (c.on_b - a.on_b) * share(2)).round()
            }
            (corners, _) => corners[0].on_b,
        }
    }
}

/// Twice the area between the foot of the origin and the side that is opposite each corner.
fn areas(corners: [Point; 3], normal: Direction) -> [Wide<20, 20>; 3] {
    let foot = normal.reach(corners[0].along(normal));
    let [a, b, c] = corners.map(|corner| corner - foot);
    let area = |from: Point, to: Point| (to - from).cross(normal).round::<20>().dot(from);
    [area(b, c), area(c, a), area(a, b)]
}

/// The widest gap that was found, with B's nearest point, and the last simplex. The gap is the true
/// distance if it is positive, unless it is `wide_enough` to end the search early.
pub(super) fn search(
    supports: Supports<'_>,
    guess: Direction,
    wide_enough: &dyn Fn(&Gap<Point>) -> bool,
) -> (Gap<Point>, Simplex) {
    let mut best = Gap {
        normal: guess,
        distance: -Length::MAX,
        feature: V3::ZERO,
    };
    let mut simplex = Simplex::corner(Vertex::probe(supports, guess, &mut best));
    for _ in 0..MAX_ITERATIONS {
        let Some(normal) = simplex.normal.filter(|_| !wide_enough(&best)) else {
            break;
        };
        let new = Vertex::probe(supports, normal, &mut best);
        if simplex.distance.round::<20>() - best.distance <= TOLERANCE {
            break;
        }
        let next = simplex.with(new);
        // A simplex with more corners is let through on a tie, since its normal is the better one.
        let tie = if next.corners.len() > simplex.corners.len() {
            TOLERANCE
        } else {
            Fx::ZERO
        };
        if next.distance >= simplex.distance + tie.widen::<30>() {
            break;
        }
        simplex = next;
    }
    best.feature = simplex.on_b();
    (best, simplex)
}
