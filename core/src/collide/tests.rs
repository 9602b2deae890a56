//! Holds the manifolds of random pairs to distances that are found in `f64` by brute force.

use std::vec::Vec;

use super::*;
use crate::math::{Direction, Fx, Rotation, V3, fx};
use crate::shape::{Convex, Placed};
use crate::{HeightField, HeightFieldDef, Quat, Real, Rng};

type Floats = [f64; 3];

const REACH: Reach = Reach {
    travel: V3::ZERO,
    margin: fx!(0.02),
    slop: fx!(0.001),
};

fn floats<const F: u32>(vector: V3<F>) -> Floats {
    vector.to_vec3().to_array().map(Real::to_num)
}

fn dot(a: Floats, b: Floats) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

/// How far a shape reaches along a unit vector in its own frame.
fn reach_of(shape: Convex, [x, y, z]: Floats) -> f64 {
    let rounding: f64 = shape.rounding().to_real().to_num();
    let core = floats(shape.half_extents()).map(|half| half - rounding);
    rounding
        + match shape {
            Convex::Wheel { .. } => core[0] * x.hypot(z) + core[1] * y.abs(),
            _ => dot(core, [x.abs(), y.abs(), z.abs()]),
        }
}

/// The signed distance of a point in the shape's own frame.
fn distance_to(shape: Convex, [x, y, z]: Floats) -> f64 {
    let rounding: f64 = shape.rounding().to_real().to_num();
    let core = floats(shape.half_extents()).map(|half| half - rounding);
    let beyond = match shape {
        Convex::Wheel { .. } => [x.hypot(z) - core[0], y.abs() - core[1], f64::MIN],
        _ => [x.abs() - core[0], y.abs() - core[1], z.abs() - core[2]],
    };
    let outside = beyond.map(|part| part.max(0.0));
    dot(outside, outside).sqrt() + beyond.into_iter().fold(f64::MIN, f64::max).min(0.0) - rounding
}

fn into(axes: &Axes, vector: Floats) -> Floats {
    axes.0.map(|axis| dot(floats(axis), vector))
}

fn any_float(rng: &mut Rng, low: f64, high: f64) -> f64 {
    rng.between(Real::from_num(low), Real::from_num(high))
        .to_num()
}

fn any_shape(rng: &mut Rng, kind: u32) -> Convex<'static> {
    let half = V3([0; 3].map(|_| Fx::from_real(Real::from_num(any_float(rng, 0.1, 1.0)))));
    [
        Convex::Box(half),
        Convex::wheel(half[0], half[1]),
        Convex::Sphere(half[0]),
    ][kind as usize]
}

/// Often square to the axes, where features tie.
fn any_axes(rng: &mut Rng) -> Axes {
    let is_square = rng.below(4) == 0;
    let [x, y, z] = [0; 3].map(|_| {
        Real::from_num(if is_square {
            rng.below(2).into()
        } else {
            any_float(rng, -2.0, 2.0)
        })
    });
    Rotation::from_quat(Quat::new(x, y, z, Real::ONE).normalized().unwrap()).axes()
}

fn unit(vector: Floats) -> Floats {
    vector.map(|part| part / dot(vector, vector).sqrt())
}

/// The least of `cost`, by a random walk with shrinking strides from the best of many starts.
fn minimize(rng: &mut Rng, cost: impl Fn(Floats) -> f64) -> f64 {
    let (mut best, mut least) = ([0.0; 3], f64::MAX);
    for round in 0..6000 {
        let stride = 0.9975_f64.powi((round - 2000).max(0));
        let from = if round < 2000 { [0.0; 3] } else { best };
        let next = from.map(|part| part + stride * any_float(rng, -1.0, 1.0));
        if cost(next) < least {
            (best, least) = (next, cost(next));
        }
    }
    least
}

fn manifolds(a: &Surface<'_>, shape: Convex, centre: Floats, axes: Axes) -> Manifolds {
    let mut found = Manifolds::default();
    let centre = Vec3::from(centre.map(Real::from_num));
    collide(
        a,
        &Visitor {
            surface: Surface::Convex(shape),
            radius: shape.radius(),
            centre,
            axes,
        },
        &REACH,
        &mut found,
    );
    found
}

#[test]
fn convex_pairs_that_nearly_touch_have_their_true_gap() {
    let mut rng = Rng::new(4);
    for case in 0..900 {
        let (a, b, axes) = (
            any_shape(&mut rng, case % 3),
            any_shape(&mut rng, (case % 3).max(case / 3 % 3)),
            any_axes(&mut rng),
        );
        // B is set against A along a random direction, so that the true gap is known.
        let normal = Direction::from_vec3(Vec3::from(
            unit([0; 3].map(|_| any_float(&mut rng, -1.0, 1.0))).map(Real::from_num),
        ));
        let gap = any_float(&mut rng, -0.002, 0.0);
        let own = |shape, axes| Placed {
            shape,
            centre: V3::ZERO,
            axes,
        };
        let touching =
            floats(own(a, Axes::IDENTITY).support(normal) - own(b, axes).support(-normal));
        let centre = [0, 1, 2]
            .map(|i| touching[i] * any_float(&mut rng, 0.985, 1.0) + gap * floats(normal)[i]);
        let want = -minimize(&mut rng, |direction| {
            let n = unit(direction);
            reach_of(a, n) + reach_of(b, into(&axes, n)) - dot(centre, n)
        });

        let found = manifolds(&Surface::Convex(a), b, centre, axes);
        let [manifold] = &found[..] else {
            panic!("case {case}: no contact at a gap of {want}")
        };
        let n = floats(manifold.normal);
        let along_normal = dot(centre, n) - reach_of(a, n) - reach_of(b, into(&axes, n));
        assert!(
            along_normal > want - 0.0005,
            "case {case}: {along_normal} along its normal, not {want}"
        );
        let least: f64 = manifold.least_separation().to_real().to_num();
        assert!(
            (least - want).abs() < 0.001,
            "case {case}: separation {least}, not {want}"
        );
        // A point inside B can only hold too little, so only the deepest must be on the surface.
        for touch in &manifold.touches {
            let off_b = distance_to(b, into(&axes, floats(touch.point)));
            let is_deepest = touch.separation == manifold.least_separation();
            assert!(
                off_b < 0.001 && (off_b > -0.002 || !is_deepest),
                "case {case}: a point is {off_b} from B"
            );
        }
    }
}

#[test]
fn a_body_lowered_on_rough_ground_is_first_touched_where_it_first_meets_it() {
    let mut rng = Rng::new(6);
    for case in 0..300 {
        let samples: Vec<u8> = (0..2 * 9 * 7).map(|_| rng.below(256) as u8).collect();
        let relief = Real::from_num([0.05, 0.4, 1.5][case / 3 % 3]);
        let def = HeightFieldDef::new(0, 9, 7)
            .cell(Real::from_num(0.75), Real::ONE)
            .heights(Real::ZERO, relief);
        let field = HeightField::new(def, &samples).unwrap();
        let (shape, axes) = (any_shape(&mut rng, case as u32 % 3), any_axes(&mut rng));
        let [x, z] = [0; 2].map(|_| any_float(&mut rng, -1.0, 1.0));

        // Lower it until the engine says that it touches.
        let gap_at = |y: f64| {
            let found = manifolds(&Surface::HeightField(field), shape, [x, y, z], axes);
            found
                .iter()
                .map(Manifold::least_separation)
                .min()
                .unwrap_or(Fx::ONE)
        };
        let y = (0..)
            .map(|i| 3.5 - 0.002 * f64::from(i))
            .find(|&y| y < 0.0 || !gap_at(y).is_positive())
            .unwrap();

        let distance = |dx: f64, dz: f64| {
            let ground = field.height_at(Real::from_num(x + dx), Real::from_num(z + dz));
            ground.map_or(1.0, |ground| {
                distance_to(shape, into(&axes, [dx, ground.to_num::<f64>() - y, dz]))
            })
        };
        let grid =
            (0..200 * 200).map(|i| [i % 200, i / 200].map(|step| f64::from(step - 100) * 0.018));
        let [dx, dz] = grid
            .min_by(|a, b| distance(a[0], a[1]).total_cmp(&distance(b[0], b[1])))
            .unwrap();
        let found = manifolds(&Surface::HeightField(field), shape, [x, y, z], axes);
        let touches = found
            .iter()
            .flat_map(|manifold| &manifold.touches)
            .map(|touch| floats(touch.point));
        let near = |[dx, _, dz]: Floats| {
            minimize(&mut rng, |[u, _, v]| distance(dx + 0.05 * u, dz + 0.05 * v))
        };
        let true_gap = touches
            .chain([[dx, 0.0, dz]])
            .map(near)
            .fold(f64::MAX, f64::min);
        assert!(
            (-0.003..0.002).contains(&true_gap),
            "case {case}: touched at a gap of {true_gap}"
        );
    }
}
