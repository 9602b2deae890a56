//! The direction between the cores of two convex shapes (Gilbert, Johnson and Keerthi).
//!
//! Simplices are measured with unit normals instead of determinants, which would need 96 bits. The
//! distance that is returned comes from the support functions, so it is true of its direction
//! however the search ended.

use heapless::Vec;

use crate::collide::approach::Gap;
use crate::math::{Direction, Fx, Length, Point, Unit, V3};
use crate::shape::Placed;

const MAX_ITERATIONS: u32 = 24;
/// The search ends when its two bounds on the distance are this close: 2 µm.
const TOLERANCE: Length = Fx(2);

/// A point of B's core less a point of A's.
#[derive(Clone, Copy)]
struct Vertex {
    difference: Point,
    on_b: Point,
}

/// The point of a simplex that is nearest to the origin, and the corners that it lies between.
struct Nearest {
    point: Vertex,
    /// Known more exactly than `point` gives it, on a triangle.
    normal: Option<Direction>,
    corners: Vec<Vertex, 3>,
}

impl Nearest {
    fn corner(vertex: Vertex) -> Self {
        Self {
            point: vertex,
            normal: None,
            corners: Vec::from_array([vertex]),
        }
    }

    fn on_edge(a: Vertex, b: Vertex) -> Self {
        let edge = b.difference - a.difference;
        let share: Unit = (-a.difference).dot(edge).ratio(edge.square());
        if !share.is_positive() {
            return Self::corner(a);
        }
        if share >= Unit::ONE {
            return Self::corner(b);
        }
        let point = Vertex {
            difference: a.difference.lerp(b.difference, share),
            on_b: a.on_b.lerp(b.on_b, share),
        };
        Self {
            point,
            normal: None,
            corners: Vec::from_array([a, b]),
        }
    }

    /// `None` if the origin is not over the triangle.
    fn on_face(corners: [Vertex; 3]) -> Option<Self> {
        let [a, b, c] = corners.map(|vertex| vertex.difference);
        let normal = (b - a).cross(c - a).direction()?;
        let area = |from: Point, to: Point| (to - from).cross(normal).round::<20>().dot(from);
        let areas = [area(b, c), area(c, a), area(a, b)];
        if areas.iter().any(|area| !area.is_positive()) {
            return None;
        }
        let whole = areas[0] + areas[1] + areas[2];
        let share = |i: usize| corners[i].on_b * areas[i].ratio::<20, 20, 30>(whole);
        let distance = a.along(normal);
        Some(Self {
            point: Vertex {
                difference: normal.reach(distance),
                on_b: (share(0) + share(1) + share(2)).round(),
            },
            normal: Some(normal.negated_if(distance.is_negative())),
            corners: Vec::from_array(corners),
        })
    }

    /// The nearest of the edges and faces that `new` makes with these corners.
    fn with(&self, new: Vertex) -> Self {
        let mut best = Self::corner(new);
        let mut consider = |other: Self| {
            if other.point.difference.square() <= best.point.difference.square() {
                best = other;
            }
        };
        for (i, &first) in self.corners.iter().enumerate() {
            consider(Self::on_edge(new, first));
            for &second in &self.corners[..i] {
                if let Some(face) = Self::on_face([new, first, second]) {
                    consider(face);
                }
            }
        }
        best
    }
}

/// The widest gap between the cores that was found, with the nearest point of B's core. It is the
/// true distance if it is positive.
pub(super) fn core_gap(a: &Placed, b: &Placed, first_guess: Direction) -> Gap<Point> {
    let support = |normal: Direction| {
        let on_b = b.core_support(-normal);
        Vertex {
            difference: on_b - a.core_support(normal),
            on_b,
        }
    };
    let first = support(first_guess);
    let mut best = Gap {
        normal: first_guess,
        distance: first.difference.along(first_guess),
        feature: first.on_b,
    };
    let mut nearest = Nearest::corner(first);
    for _ in 0..MAX_ITERATIONS {
        let point = nearest.point.difference;
        let Some(normal) = nearest.normal.or_else(|| V3::direction(point)) else {
            break;
        };
        let new = support(normal);
        let distance = new.difference.along(normal);
        if distance > best.distance {
            (best.normal, best.distance) = (normal, distance);
        }
        if point.along(normal) - best.distance <= TOLERANCE {
            break;
        }
        let next = nearest.with(new);
        if next.point.difference.square() >= point.square() {
            break;
        }
        nearest = next;
    }
    best.feature = nearest.point.on_b;
    best
}
