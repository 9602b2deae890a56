//! A convex shape with a centre and axes.

use super::convex::{Convex, Outline, Symmetry};
use crate::math::{Axes, Direction, Length, Point, V3, per_axis};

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

    #[inline]
    pub fn moved(&self, by: Point) -> Self {
        Self {
            centre: self.centre + by,
            ..*self
        }
    }

    /// From its centre to the point of its core that is farthest toward `direction`.
    pub fn core_reach(&self, direction: Direction) -> Point {
        match self.shape {
            Convex::Sphere(_) => V3::ZERO,
            shape => self
                .axes
                .outer_of(shape.core_support(self.axes.inner_of(direction))),
        }
    }

    #[inline]
    pub fn core_support(&self, direction: Direction) -> Point {
        self.centre + self.core_reach(direction)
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
        match self.shape.symmetry() {
            Symmetry::None => point,
            Symmetry::Ball => self.centre + direction.reach(self.shape.rounding()),
            Symmetry::Axle => {
                let direction = self.axes.inner_of(direction);
                let skin = direction.reach(self.shape.rounding());
                let on_core = self.shape.roll_to(self.inner_of(point) - skin, direction);
                on_core.map_or(point, |on_core| self.outer_of(on_core + skin))
            }
        }
    }

    /// Half-extents of a box about its centre that holds it, along the outer axes.
    pub fn extent(&self) -> Point {
        let rounding = V3::splat(self.shape.rounding());
        match self.shape {
            _ if self.shape.is_left_out() => rounding,
            Convex::Sphere(_) => rounding,
            Convex::Box(core) | Convex::RoundedBox { core, .. } => {
                self.axes.extent(core) + rounding
            }
            Convex::Capsule(capsule) => self.axes.0[1].abs().reach(capsule.half) + rounding,
            Convex::Cylinder(drum) | Convex::Wheel(drum) => {
                self.extent_of_cylinder(drum.core_radius, drum.core_half) + rounding
            }
            Convex::Cone(cone) => self.extent_of_cylinder(cone.radius, cone.half),
            Convex::Hull(_) | Convex::Triangle(_) => self
                .axes
                .extent(self.shape.half_extents())
                .within(self.shape.radius()),
        }
    }

    #[inline]
    fn extent_of_cylinder(&self, radius: Length, half: Length) -> Point {
        let [x, y, z] = self.axes.0;
        V3(per_axis!(i => {
            let rim = (x[i] * x[i] + z[i] * z[i]).root();
            (rim * radius + y[i].abs() * half).round()
        }))
    }
}
