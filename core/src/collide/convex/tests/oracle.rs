//! Random convex shapes in `f64`, known only by how far they reach, and their gaps by brute force.

use std::boxed::Box;
use std::vec::Vec;

use crate::math::{Axes, Point, Rotation, V3};
use crate::shape::{Collider, Convex, Placed};
use crate::{Hull, HullDef, Quat, Real, Rng, Shape, Vec3};

pub type Floats = [f64; 3];

pub const KINDS: u32 = 10;
const POINT: u32 = 0;
const SPHERE: u32 = 1;
pub const BOX: u32 = 2;
pub const ROUNDED_BOX: u32 = 3;
const CAPSULE: u32 = 4;
pub const CYLINDER: u32 = 5;
pub const WHEEL: u32 = 6;
pub const CONE: u32 = 7;
pub const HULL: u32 = 8;
pub const TRIANGLE: u32 = 9;

pub fn floats<const F: u32>(vector: V3<F>) -> Floats {
    vector.to_vec3().to_array().map(Real::to_num)
}

pub fn fixed<const F: u32>(vector: Floats) -> V3<F> {
    V3::from_vec3(vector.map(Real::from_num).into())
}

pub fn dot(a: Floats, b: Floats) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `a + b × factor`.
pub fn plus(a: Floats, b: Floats, factor: f64) -> Floats {
    [0, 1, 2].map(|i| a[i] + b[i] * factor)
}

pub fn unit(vector: Floats) -> Floats {
    plus([0.0; 3], vector, dot(vector, vector).sqrt().recip())
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * f64::from(rng.below(1 << 30)) / f64::from(1 << 30)
}

pub fn any_direction(rng: &mut Rng) -> Floats {
    unit([0; 3].map(|_| between(rng, -1.0, 1.0)))
}

/// Often square to the axes, where features tie, or very nearly so.
pub fn any_axes(rng: &mut Rng) -> Axes {
    let noise = [0.0, 0.001, 2.0, 2.0][rng.below(4) as usize];
    let [x, y, z] =
        [0; 3].map(|_| Real::from_num(f64::from(rng.below(2)) + between(rng, -noise, noise)));
    Rotation::from_quat(Quat::new(x, y, z, Real::ONE).normalized().unwrap()).axes()
}

/// The convex hull of some level discs, grown by a rounding. That describes every shape.
#[derive(Clone)]
pub struct Model {
    pub placed: Placed<'static>,
    /// The centre and the radius of each.
    discs: Vec<(Floats, f64)>,
    rounding: f64,
}

impl Model {
    pub fn point(at: Floats) -> Self {
        Self::any(&mut Rng::new(0), POINT, [1.0; 3]).at(at)
    }

    /// `half` are about its half-extents. Half of the shapes that can be rounded are.
    pub fn any(rng: &mut Rng, kind: u32, half: Floats) -> Self {
        let [x, y, z] = half;
        let share = [0.0, 0.0, between(rng, 0.0, 1.0), 0.9999][rng.below(4) as usize];
        let real = Real::from_num::<f64>;
        let of = |shape: Shape| Collider::new(shape).convex().unwrap();
        let on_axis = |y: f64, radius: f64| ([0.0, y, 0.0], radius);
        let corners = |inset: f64| {
            let corner =
                |i: usize| [0, 1, 2].map(|axis| (half[axis] - inset) * [1.0, -1.0][i >> axis & 1]);
            (0..8).map(|i| (corner(i), 0.0)).collect()
        };
        let drum = |r: f64| [on_axis(r - y, x - r), on_axis(y - r, x - r)].into();
        let cuboid = Shape::cuboid(half.map(|half| real(2.0 * half)).into());
        let (shape, discs, rounding): (_, Vec<_>, _) = match kind {
            POINT => (of(Shape::point()), [on_axis(0.0, 0.0)].into(), 0.0),
            SPHERE => (of(Shape::sphere(real(x))), [on_axis(0.0, 0.0)].into(), x),
            BOX => (of(cuboid), corners(0.0), 0.0),
            ROUNDED_BOX => {
                let r = (share.max(0.05) * x.min(y).min(z)).min(50.0);
                (of(cuboid.rounded(real(r))), corners(r), r)
            }
            CAPSULE => {
                let (r, y) = (x / 2.0, if share > 0.999 { 0.0 } else { y / 2.0 });
                (
                    of(Shape::capsule(real(r), real(2.0 * y))),
                    [on_axis(-y, 0.0), on_axis(y, 0.0)].into(),
                    r,
                )
            }
            CYLINDER => {
                let r = (share * x.min(y)).min(50.0);
                (
                    of(Shape::cylinder(real(x), real(2.0 * y)).rounded(real(r))),
                    drum(r),
                    r,
                )
            }
            WHEEL => (
                of(Shape::wheel(real(x), real(2.0 * y))),
                drum(x.min(y) / 2.0),
                x.min(y) / 2.0,
            ),
            CONE => {
                let tip_sine = x / x.hypot(2.0 * y);
                let r = (share * 2.0 * y / (1.0 + 1.0 / tip_sine)).min(50.0);
                let (base, tip) = (r - y, y - r / tip_sine);
                let discs = [
                    on_axis(base, (tip - base) * x / (2.0 * y)),
                    on_axis(tip, 0.0),
                ];
                (
                    of(Shape::cone(real(x), real(2.0 * y)).rounded(real(r))),
                    discs.into(),
                    r,
                )
            }
            HULL => {
                let r = share * x.min(y).min(z) / 4.0;
                let hull = any_hull(rng, half, real(r));
                (
                    Convex::Hull(hull),
                    hull.points().map(|point| (floats(point), 0.0)).collect(),
                    r,
                )
            }
            _ => {
                let corners: [Point; 3] =
                    [0; 3].map(|_| fixed(half.map(|half| between(rng, -half, half))));
                (
                    Convex::Triangle(Box::leak(Box::new(corners))),
                    corners.map(|point| (floats(point), 0.0)).into(),
                    0.0,
                )
            }
        };
        Self {
            placed: Placed {
                shape,
                centre: V3::ZERO,
                axes: Axes::IDENTITY,
            },
            discs,
            rounding,
        }
    }

    pub fn at(mut self, centre: Floats) -> Self {
        self.placed.centre = fixed(centre);
        self
    }

    pub fn turned(mut self, axes: Axes) -> Self {
        self.placed.axes = axes;
        self
    }

    /// How far it reaches along any unit vector.
    fn reach(&self) -> impl Fn(Floats) -> f64 {
        let (axes, centre) = (self.placed.axes.0.map(floats), floats(self.placed.centre));
        move |normal| {
            let own = axes.map(|axis| dot(axis, normal));
            let aside = (own[0] * own[0] + own[2] * own[2]).sqrt();
            let core = self
                .discs
                .iter()
                .map(|&(middle, radius)| dot(middle, own) + radius * aside);
            core.fold(f64::MIN, f64::max) + self.rounding + dot(centre, normal)
        }
    }

    pub fn gap_along(&self, other: &Self, normal: Floats) -> f64 {
        -self.reach()(normal) - other.reach()(normal.map(|part| -part))
    }

    /// The widest gap along any direction, by random walks with shrinking strides: from `hint`, and from the
    /// best of many tries.
    pub fn gap(&self, other: &Self, hint: Floats, rng: &mut Rng) -> f64 {
        let (own, others) = (self.reach(), other.reach());
        let rated = |normal: Floats| (-own(normal) - others(normal.map(|part| -part)), normal);
        let wider = |a: (f64, Floats), b: (f64, Floats)| if b.0 > a.0 { b } else { a };
        let tried = (0..300)
            .map(|_| rated(any_direction(rng)))
            .reduce(wider)
            .unwrap();
        let mut walk = |mut best: (f64, Floats)| {
            let mut stride = 0.3;
            while stride > 1e-6 {
                best = wider(best, rated(unit(plus(best.1, any_direction(rng), stride))));
                stride *= 0.97;
            }
            best.0
        };
        walk(tried).max(walk(rated(hint)))
    }
}

/// A prism with many sides, or the hull of a few points or of many.
fn any_hull(rng: &mut Rng, half: Floats, rounding: Real) -> Hull<'static> {
    let (count, is_prism) = ([6, 12, 24, 80][rng.below(4) as usize], rng.below(3) == 0);
    let mut point = |i: u32| {
        let (sin, cos) =
            (f64::from(i / 2) / f64::from(count / 2) * core::f64::consts::TAU).sin_cos();
        let own = if is_prism {
            [cos, f64::from(i % 2) * 2.0 - 1.0, sin]
        } else {
            any_direction(rng)
        };
        Vec3::from([0, 1, 2].map(|axis| Real::from_num(own[axis] * half[axis])))
    };
    let points: Vec<_> = (0..count).map(&mut point).collect();
    Hull::build(
        HullDef::new(&points).rounding(rounding),
        std::vec![0; Hull::bytes_for(80)].leak(),
    )
    .unwrap()
}
