//! The questions that collision asks of a convex shape.

use super::polygon;
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx, per_axis};

/// The corners of a face, the ends of a line, or one point, in order around the shape.
pub(crate) type Outline = heapless::Vec<Point, 4>;

/// A wheel faces a direction with its cap, not its tread, beyond this cosine to its axis.
const CAP_COSINE: Unit = fx!(0.7);
/// A cap that is tilted less than this, in radians, has no lowest point worth following.
const FLAT_CAP: Unit = fx!(0.01);

/// A convex shape about the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex<'a> {
    Sphere(Length),
    /// Half-extents.
    Box(Point),
    /// All points within `rounding` of a cylinder, its core.
    Wheel {
        core_radius: Length,
        core_half: Length,
        rounding: Length,
    },
    /// Flat, with two sides.
    #[allow(dead_code)]
    Triangle(&'a [Point; 3]),
}

/// The direction of `vector` away from the y axis.
fn radial<const F: u32>(vector: V3<F>) -> Direction {
    V3([vector[0], Fx::ZERO, vector[2]])
        .direction()
        .unwrap_or(Direction::X)
}

impl Convex<'_> {
    #[inline]
    pub fn wheel(radius: Length, half_width: Length) -> Self {
        let rounding = radius.min(half_width).half();
        Self::Wheel {
            core_radius: radius - rounding,
            core_half: half_width - rounding,
            rounding,
        }
    }

    #[inline]
    pub fn rounding(self) -> Length {
        match self {
            Self::Sphere(rounding) | Self::Wheel { rounding, .. } => rounding,
            Self::Box(_) | Self::Triangle(_) => Fx::ZERO,
        }
    }

    #[inline]
    pub fn half_extents(self) -> Point {
        match self {
            Self::Sphere(radius) => V3::splat(radius),
            Self::Box(half) => half,
            Self::Triangle([a, b, c]) => V3(per_axis!(i => V3([a[i], b[i], c[i]]).largest())),
            Self::Wheel {
                core_radius,
                core_half,
                rounding,
            } => V3([core_radius, core_half, core_radius]) + V3::splat(rounding),
        }
    }

    /// The distance to the farthest point.
    pub fn radius(self) -> Length {
        if let Self::Triangle(corners) = self {
            return V3(corners.map(V3::length)).largest();
        }
        self.core_support(Direction::X).length() + self.rounding()
    }

    /// The point of the core that is farthest toward `direction`.
    #[inline]
    pub fn core_support(self, direction: Direction) -> Point {
        match self {
            Self::Sphere(_) => V3::ZERO,
            Self::Triangle(corners) => polygon::farthest(corners.iter().copied(), direction).1,
            Self::Box(half) => V3(per_axis!(i => half[i].negated_if(direction[i].is_negative()))),
            Self::Wheel {
                core_radius,
                core_half,
                ..
            } => {
                radial(direction).reach(core_radius)
                    + V3::on_axis(1, core_half.negated_if(direction[1].is_negative()))
            }
        }
    }

    /// The part of the surface that faces `direction`. It includes the farthest point.
    fn facing(self, direction: Direction) -> Outline {
        let skin = direction.reach(self.rounding());
        match self {
            Self::Sphere(_) => Outline::from_array([skin]),
            Self::Triangle(corners) => Outline::from_array(*corners),
            Self::Box(half) => {
                let i = direction.major_axis();
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                let centre = V3::on_axis(i, half[i].negated_if(direction[i].is_negative()));
                let (u, v) = (V3::on_axis(j, half[j]), V3::on_axis(k, half[k]));
                Outline::from_array([
                    centre + u + v,
                    centre - u + v,
                    centre - u - v,
                    centre + u - v,
                ])
            }
            Self::Wheel {
                core_radius,
                core_half,
                ..
            } => {
                let end = V3::on_axis(1, core_half);
                if direction[1].abs() < CAP_COSINE {
                    let middle = radial(direction).reach(core_radius) + skin;
                    return Outline::from_array([middle - end, middle + end]);
                }
                let is_flat = direction[0].abs().max(direction[2].abs()) < FLAT_CAP;
                let u = if is_flat {
                    Direction::X
                } else {
                    radial(direction)
                }
                .reach(core_radius);
                let v = V3([-u[2], Fx::ZERO, u[0]]);
                let centre = end.negated_if(direction[1].is_negative()) + skin;
                Outline::from_array([centre + u, centre + v, centre - u, centre - v])
            }
        }
    }

    /// The outward normal at the surface point nearest to `point`, and the distance, negative inside.
    pub fn nearest(self, point: Point) -> (Direction, Length) {
        let outside = match self {
            Self::Sphere(_) => point,
            Self::Triangle(corners) => return polygon::nearest_on_triangle(corners, point),
            Self::Box(half) => {
                let beyond = point.abs() - half;
                if beyond.0.iter().all(|part| !part.is_positive()) {
                    let axis = beyond.highest_axis();
                    return (
                        V3::on_axis(axis, Unit::ONE.negated_if(point[axis].is_negative())),
                        beyond[axis],
                    );
                }
                V3(per_axis!(i => point[i] - point[i].within(half[i])))
            }
            Self::Wheel {
                core_radius,
                core_half,
                rounding,
            } => {
                let (out, up) = (
                    radial(point),
                    Direction::Y.negated_if(point[1].is_negative()),
                );
                let past_tread = V3([point[0], Fx::ZERO, point[2]]).length() - core_radius;
                let past_cap = point[1].abs() - core_half;
                if !past_tread.is_positive() || !past_cap.is_positive() {
                    let normal = if past_tread > past_cap { out } else { up };
                    return (normal, past_tread.max(past_cap) - rounding);
                }
                out.reach(past_tread) + up.reach(past_cap)
            }
        };
        let normal = outside.direction().unwrap_or(Direction::Y);
        (normal, outside.length() - self.rounding())
    }
}

/// A convex shape with a centre and axes.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub shape: Convex<'a>,
    pub centre: Point,
    pub axes: Axes,
}

impl Placed<'_> {
    #[inline]
    pub fn inner_of(self, point: Point) -> Point {
        self.axes.inner_of(point - self.centre)
    }

    #[inline]
    pub fn outer_of(self, point: Point) -> Point {
        self.centre + self.axes.outer_of(point)
    }

    pub fn core_support(&self, direction: Direction) -> Point {
        match self.shape {
            Convex::Sphere(_) => self.centre,
            shape => self.outer_of(shape.core_support(self.axes.inner_of(direction))),
        }
    }

    /// The point that is farthest toward `direction`.
    pub fn support(&self, direction: Direction) -> Point {
        self.core_support(direction) + direction.reach(self.shape.rounding())
    }

    /// See [`Convex::facing`].
    #[inline]
    pub fn facing(&self, direction: Direction) -> Outline {
        if let Convex::Sphere(radius) = self.shape {
            return Outline::from_array([self.centre + direction.reach(radius)]);
        }
        let mut outline = self.shape.facing(self.axes.inner_of(direction));
        for point in &mut outline {
            *point = self.outer_of(*point);
        }
        outline
    }

    /// See [`Convex::nearest`].
    pub fn nearest(&self, point: Point) -> (Direction, Length) {
        let (normal, distance) = self.shape.nearest(self.inner_of(point));
        (self.axes.outer_of(normal), distance)
    }

    /// Slides a surface point around a round shape until it faces `direction`. A contact that is
    /// off that line would turn its normal force into a torque, and brake a rolling body.
    pub fn roll_to(&self, point: Point, direction: Direction) -> Point {
        match self.shape {
            Convex::Box(_) | Convex::Triangle(_) => point,
            Convex::Sphere(radius) => self.centre + direction.reach(radius),
            Convex::Wheel {
                core_radius,
                core_half,
                rounding,
            } => {
                let (mut point, direction) = (self.inner_of(point), self.axes.inner_of(direction));
                if direction[1].abs() < CAP_COSINE {
                    let skin = direction.reach(rounding);
                    let along = (point[1] - skin[1]).within(core_half);
                    point = radial(direction).reach(core_radius) + V3::on_axis(1, along) + skin;
                }
                self.outer_of(point)
            }
        }
    }

    /// Half-extents of the box around it, along the outer axes.
    pub fn extent(&self) -> Point {
        match self.shape {
            Convex::Sphere(radius) => V3::splat(radius),
            Convex::Box(half) => self.axes.extent(half),
            Convex::Triangle(_) => self.axes.extent(self.shape.half_extents()),
            Convex::Wheel {
                core_radius,
                core_half,
                rounding,
            } => {
                let [x, y, z] = self.axes.0;
                V3(per_axis!(i => {
                    let rim = (x[i] * x[i] + z[i] * z[i]).root();
                    (rim * core_radius + y[i].abs() * core_half).round() + rounding
                }))
            }
        }
    }
}
