//! The mass properties of the primitives.

use super::MassProperties;
use crate::math::{Direction, PI, atan2, div, mul, sin_cos, sqrt};
use crate::shape::Convex;
use crate::{Quat, Real, Vec3, real};

/// The profile of a rounded cylinder or cone is followed in this many steps from pole to pole. The
/// chords change a radius of gyration by under 0.01%.
const PROFILE_STEPS: i64 = 128;

/// A solid that is stretched to fill the cube from -1 to 1, which keeps every digit at any size.
struct Spread {
    /// The y of its centre.
    height: Real,
    /// The mean square distance from its centre along each axis.
    variance: [Real; 3],
}

fn product(factors: &[Real]) -> Real {
    factors
        .iter()
        .fold(Real::ONE, |all, &factor| mul(all, factor))
}

fn hypot(a: Real, b: Real) -> Real {
    Vec3::new(a, b, Real::ZERO).length()
}

fn share(part: Real, whole: Real) -> Real {
    div(part, whole).unwrap_or_default()
}

impl Convex<'_> {
    /// Its volume. Rounding a core by r adds r times its area, r² times the integral of its mean curvature,
    /// and a ball (Steiner's formula).
    pub fn litres(self) -> Real {
        // The thousand goes in first, so that a small volume keeps its digits.
        let litres = |factors: &[Real]| {
            factors
                .iter()
                .fold(real!(1000), |all, &factor| mul(all, factor))
        };
        let (Vec3 { x, y, z }, r) = (self.half_extents().to_vec3(), self.rounding().to_real());
        let [a, b, c] = [x - r, y - r, z - r];
        let (core, area, curvature) = match self {
            _ if self.is_left_out() => return Real::ZERO,
            Self::Triangle(_) => return Real::ZERO,
            Self::Hull(hull) => return hull.mass_properties().litres,
            Self::Wheel(_) => return litres(&[PI * 2, x, x, y]),
            Self::Sphere(_) | Self::Box(_) | Self::RoundedBox { .. } | Self::Capsule(_) => (
                litres(&[real!(8), a, b, c]),
                (mul(a, b) + mul(b, c) + mul(c, a)) * 8,
                mul(PI * 2, a + b + c),
            ),
            Self::Cylinder(_) => (
                litres(&[PI * 2, a, a, b]),
                product(&[PI * 2, a, a + b * 2]),
                mul(PI, b * 2 + mul(PI, a)),
            ),
            Self::Cone(cone) => {
                let [radius, height] = [x, y * 2].map(|length| mul(length, cone.scale.to_real()));
                (
                    litres(&[PI / 3, radius, radius, height]),
                    product(&[PI, radius, radius + hypot(radius, height)]),
                    mul(PI, height + mul(radius, PI - atan2(height, radius))),
                )
            }
        };
        [
            litres(&[r, area]),
            litres(&[r, r, curvature]),
            litres(&[PI * 4 / 3, r, r, r]),
        ]
        .into_iter()
        .fold(core, Real::saturating_add)
    }

    pub fn mass_properties(self) -> MassProperties {
        let half = self.half_extents().to_vec3();
        let is_sharp = self.rounding().0 == 0;
        let spread = match self {
            _ if self.is_left_out() => Spread::BOX,
            Self::Sphere(_) => Spread::BALL,
            Self::Box(_) | Self::Triangle(_) => Spread::BOX,
            Self::Hull(hull) => return hull.mass_properties(),
            Self::RoundedBox { .. } | Self::Capsule(_) => {
                Spread::of_rounded_box(half.map(|half| share(self.rounding().to_real(), half)))
            }
            Self::Wheel(_) => Spread::CYLINDER,
            Self::Cylinder(_) if is_sharp => Spread::CYLINDER,
            Self::Cone(_) if is_sharp => Spread::CONE,
            Self::Cylinder(_) | Self::Cone(_) => Spread::of_profile(self, half),
        };
        let deviation = |axis: usize| {
            mul(
                half.to_array()[axis],
                sqrt(spread.variance[axis]).unwrap_or_default(),
            )
        };
        let [x, y, z] = [0, 1, 2].map(deviation);
        MassProperties {
            litres: if matches!(self, Self::Sphere(_)) && is_sharp {
                Real::ONE
            } else {
                self.litres()
            },
            centre: Vec3::Y * mul(half.y, spread.height),
            inertia_axes: Quat::IDENTITY,
            gyration: Vec3::new(hypot(y, z), hypot(z, x), hypot(x, y)),
        }
    }
}

impl Spread {
    const THIRD: Real = real!(0.33333333333);
    const BOX: Self = Self::centred([Self::THIRD; 3]);
    const BALL: Self = Self::centred([real!(0.2); 3]);
    const CYLINDER: Self = Self::centred([real!(0.25), Self::THIRD, real!(0.25)]);
    const CONE: Self = Self {
        height: real!(-0.5),
        variance: [real!(0.15); 3],
    };

    const fn centred(variance: [Real; 3]) -> Self {
        Self {
            height: Real::ZERO,
            variance,
        }
    }

    /// A capsule is a rounded box whose core is a line.
    ///
    /// Across x, with the core's half-extents a, b and c, a slice has the area 4bc + 4(b r_z + c r_y) s +
    /// π r_y r_z s². s is 1 beside the core, and √(1 − t²) at x = a + r_x t.
    fn of_rounded_box(rounding: Vec3) -> Self {
        let rounding = rounding.to_array();
        let along = |axis: usize| {
            let [rx, ry, rz] = [0, 1, 2].map(|i| rounding[(axis + i) % 3]);
            let [a, b, c] = [rx, ry, rz].map(|radius| Real::ONE - radius);
            let area = Vec3::new(
                mul(b, c) * 4,
                (mul(b, rz) + mul(c, ry)) * 4,
                product(&[PI, ry, rz]),
            );
            // The integrals from 0 to 1 of the area times 1, t and t².
            let moments = [
                Vec3::new(Real::ONE, PI / 4, Real::ONE * 2 / 3),
                Vec3::new(Real::ONE / 2, Real::ONE / 3, Real::ONE / 4),
                Vec3::new(Real::ONE / 3, PI / 16, Real::ONE * 2 / 15),
            ]
            .map(|weights| mul(area.dot(weights), rx));
            let middle = mul(area.x + area.y + area.z, a);
            let second = product(&[a, a, middle / 3 + moments[0]])
                + product(&[a, rx, moments[1] * 2])
                + product(&[rx, rx, moments[2]]);
            share(second, middle + moments[0])
        };
        Self::centred([0, 1, 2].map(along))
    }

    /// Sums the slices of a shape that is round about y, by Gauss's three-point rule, which is exact
    /// between two points of the profile.
    fn of_profile(shape: Convex<'_>, half: Vec3) -> Self {
        const RULE: [(Real, Real); 3] = [
            (real!(0.11270166538), real!(0.27777777778)),
            (real!(0.5), real!(0.44444444444)),
            (real!(0.88729833462), real!(0.27777777778)),
        ];
        let profile = |step: i64| {
            let (sin, cos) = sin_cos(PI * step / PROFILE_STEPS);
            let direction = Vec3::new(sin.abs(), -cos, Real::ZERO);
            let point = shape
                .core_support(Direction::from_vec3(direction))
                .to_vec3()
                + direction * shape.rounding().to_real();
            (share(point.x, half.x), share(point.y, half.y))
        };
        let [mut volume, mut first, mut along, mut across] = [Real::ZERO; 4];
        let mut low = profile(0);
        for high in (1..=PROFILE_STEPS).map(profile) {
            let (widening, rise) = (high.0 - low.0, high.1 - low.1);
            for (place, weight) in RULE {
                let (radius, y) = (low.0 + mul(widening, place), low.1 + mul(rise, place));
                let slice = product(&[PI, radius, radius, rise, weight]);
                volume += slice;
                first += mul(slice, y);
                along += product(&[slice, y, y]);
                across += product(&[slice, radius, radius]) / 4;
            }
            low = high;
        }
        let height = if matches!(shape, Convex::Cone(_)) {
            share(first, volume)
        } else {
            Real::ZERO
        };
        let (along, across) = (
            share(along, volume) - mul(height, height),
            share(across, volume),
        );
        Self {
            height,
            variance: [across, along, across],
        }
    }
}
