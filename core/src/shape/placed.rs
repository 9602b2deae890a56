//! A convex shape with a centre and axes.

use super::convex::{Convex, Outline, Symmetry};
use super::round::Cylinder;
use crate::math::{Axes, Direction, Length, Point, Unit, V3, per_axis, secant};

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
        if let Some(([middle, end], is_low)) = self.side_toward(direction) {
            return middle + end.negated_if(is_low);
        }
        match self.shape {
            Convex::Sphere(_) => V3::ZERO,
            shape => self
                .axes
                .outer_of(shape.core_support(self.axes.inner_of(direction))),
        }
    }

    /// If it is a drum that faces `direction` with its side: the middle of that line of its core, the way from there to
    /// one end, and whether the other end is the farther. A rolling wheel asks this many times in a step, so it is
    /// found with no change of frame.
    #[inline(always)]
    fn side_toward(&self, direction: Direction) -> Option<([Point; 2], bool)> {
        let (Convex::Cylinder(drum) | Convex::Wheel(drum)) = self.shape else {
            return None;
        };
        let (axle, lean) = (self.axes.0[1], direction.along(self.axes.0[1]));
        if self.shape.is_left_out() || Cylinder::shows_cap(V3::on_axis(1, lean)) {
            return None;
        }
        let radius = drum.core_radius.scaled(secant(lean));
        let middle = (direction * radius - axle * radius.scaled(lean)).round();
        Some(([middle, axle.reach(drum.core_half)], lean.is_negative()))
    }

    #[inline]
    pub fn core_support(&self, direction: Direction) -> Point {
        self.centre + self.core_reach(direction)
    }

    /// The point that is farthest toward `direction`.
    pub fn support(&self, direction: Direction) -> Point {
        self.core_support(direction) + direction.reach(self.shape.rounding())
    }

    /// The part of its surface that faces `direction`. It includes the farthest point.
    #[inline(always)]
    pub fn facing(&self, direction: Direction) -> Outline {
        let mut outline = Outline::new();
        self.outline(direction, &mut outline);
        outline
    }

    /// Fills an empty outline where it lies. To return one would be to copy all its room.
    #[inline(never)]
    fn outline(&self, direction: Direction, outline: &mut Outline) {
        let skin = || self.centre + direction.reach(self.shape.rounding());
        if let Convex::Sphere(_) = self.shape {
            outline.extend([skin()]);
        } else if let Some(([middle, end], _)) = self.side_toward(direction) {
            let middle = middle + skin();
            outline.extend([middle - end, middle + end]);
        } else if let Convex::Box(half) = self.shape {
            let own = self.axes.inner_of(direction);
            let i = own.major_axis();
            let [out, u, v] = per_axis!(k => self.axes.0[(i + k) % 3].reach(half[(i + k) % 3]));
            let centre = self.centre + out.negated_if(own[i].is_negative());
            outline.extend([
                centre + u + v,
                centre - u + v,
                centre - u - v,
                centre + u - v,
            ]);
        } else if !self.shape.is_left_out() {
            let (own, skin) = (
                self.shape.core_facing(self.axes.inner_of(direction)),
                skin(),
            );
            outline.extend(own.iter().map(|&point| skin + self.axes.outer_of(point)));
        }
    }

    /// A point inside it. A hull's origin need not be.
    pub fn inner_point(&self) -> Point {
        match self.shape {
            Convex::Hull(hull) => self.outer_of(Point::from_vec3(hull.mass_properties().centre)),
            _ => self.centre,
        }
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
                if let Some(([middle, _], _)) = self.side_toward(direction)
                    && let Convex::Cylinder(drum) | Convex::Wheel(drum) = self.shape
                {
                    let (axle, skin) =
                        (self.axes.0[1], self.centre + direction.reach(drum.rounding));
                    return skin
                        + middle
                        + axle.reach((point - skin).along(axle).within(drum.core_half));
                }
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

    /// The same with no root taken. A drum that lies askew gets up to 7.3% of its radius too much.
    #[inline]
    pub fn rough_extent(&self) -> Point {
        let drum = match self.shape {
            Convex::Cylinder(drum) | Convex::Wheel(drum) if !self.shape.is_left_out() => drum,
            _ => return self.extent(),
        };
        let [x, y, z] = self.axes.0;
        V3(per_axis!(i => {
            let (x, z) = (x[i].abs(), z[i].abs());
            let rim = (Unit::ONE - y[i].scaled(y[i]).half()).min(x.max(z) + x.min(z).half());
            (rim * drum.core_radius + y[i].abs() * drum.core_half).round() + drum.rounding
        }))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rotation, fx};
    use crate::shape::Collider;
    use crate::{Quat, Real, Rng, Shape, real};

    #[test]
    fn a_drums_rough_extent_holds_it_with_little_to_spare() {
        let drum = Collider::new(Shape::cylinder(real!(1), real!(0.3)));
        let mut rng = Rng::new(5);
        for _ in 0..20_000 {
            let [x, y, z, w] = [0; 4].map(|_| rng.between(-Real::ONE, Real::ONE));
            let placed = Placed {
                shape: drum.convex().unwrap(),
                centre: V3::ZERO,
                axes: Rotation::from_quat(Quat::new(x, y, z, w).normalized().unwrap()).axes(),
            };
            // The two bounds on the rim meet where it is (√5 − 1) / 2, and are both √1.25 times that there.
            for spare in (placed.rough_extent() - placed.extent()).0 {
                assert!((-Length::DELTA..=fx!(0.073)).contains(&spare), "{spare:?}");
            }
        }
    }
}
