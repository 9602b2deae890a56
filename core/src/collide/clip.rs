//! Cuts an outline to the part that lies over a face of a box (Sutherland and Hodgman).

use crate::math::{Length, Point};

/// Each of the four cuts can add one corner.
pub(super) type Polygon = heapless::Vec<Point, 8>;

/// The sides of an outline: none for a point, and one for a line.
pub(super) fn sides(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let count = if outline.len() > 2 {
        outline.len()
    } else {
        outline.len().saturating_sub(1)
    };
    (0..count).map(|i| (outline[i], *outline.get(i + 1).unwrap_or(&outline[0])))
}

/// Where the line between two points crosses a plane, given their signed distances from it.
pub(super) fn crossing(
    from: Point,
    to: Point,
    from_distance: Length,
    to_distance: Length,
) -> Point {
    from.lerp(to, from_distance.ratio(from_distance - to_distance))
}

/// Keeps the part of `polygon`, in the box's frame, that is within `half` on the axes other than
/// `face_axis`.
pub(super) fn to_face(polygon: &mut Polygon, half: Point, face_axis: usize) {
    for axis in [(face_axis + 1) % 3, (face_axis + 2) % 3] {
        for flip in [false, true] {
            let beyond = |point: Point| point[axis].negated_if(flip) - half[axis];
            if polygon.iter().any(|&point| beyond(point).is_positive()) {
                *polygon = cut(polygon, beyond);
            }
        }
    }
}

fn cut(polygon: &[Point], beyond: impl Fn(Point) -> Length) -> Polygon {
    let mut kept = Polygon::new();
    // Rounding can dent a sliver and give it a ninth corner, which adds nothing.
    let mut keep = |point| _ = kept.push(point);
    for (from, to) in sides(polygon) {
        let (from_beyond, to_beyond) = (beyond(from), beyond(to));
        if !from_beyond.is_positive() {
            keep(from);
        }
        if from_beyond.is_positive() != to_beyond.is_positive() {
            keep(crossing(from, to, from_beyond, to_beyond));
        }
        if polygon.len() == 2 && !to_beyond.is_positive() {
            keep(to);
        }
    }
    kept
}
