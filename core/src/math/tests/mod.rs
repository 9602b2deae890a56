//! What the tests of the maths share. `f64` is their reference.

mod accuracy;
mod scalars;
mod vectors;

use super::*;

/// The spacing of [`Real`]s.
const STEP: f64 = 1.0 / (1_u64 << 32) as f64;

fn float(value: Real) -> f64 {
    value.to_num()
}

fn narrow<const F: u32>(value: Fx<F>) -> f64 {
    float(value.to_real())
}

fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(float)
}

/// A value under 2^`bits`, as likely to be of one order of magnitude as of another.
fn any_size(rng: &mut Rng, bits: u32) -> Real {
    Real::from_bits(rng.next_u64() as i64 >> (31 - bits + rng.below(bits + 30)))
}

fn any_vector(rng: &mut Rng, bits: u32) -> Vec3 {
    Vec3::from([0; 3].map(|_| any_size(rng, bits)))
}

fn any_rotation(rng: &mut Rng) -> Quat {
    let [x, y, z, w] = [0; 4].map(|_| rng.between(-Real::ONE, Real::ONE));
    Quat::new(x, y, z, w).normalized().unwrap()
}

#[track_caller]
fn assert_worst(bound: f64, mut error: impl FnMut(&mut Rng) -> f64) {
    let mut rng = Rng::new(2);
    let worst = (0..100_000)
        .map(|_| error(&mut rng).abs())
        .max_by(f64::total_cmp)
        .unwrap();
    assert!(
        worst <= bound,
        "the worst error is {worst:e}, over {bound:e}"
    );
}

fn apart(got: [f64; 3], want: [f64; 3]) -> f64 {
    (0..3).map(|i| (got[i] - want[i]).abs()).fold(0.0, f64::max)
}

/// Rodrigues's formula.
fn turned(vector: [f64; 3], angle: [f64; 3]) -> [f64; 3] {
    let length = angle
        .iter()
        .map(|part| part * part)
        .sum::<f64>()
        .sqrt()
        .max(1e-300);
    let (k, (sin, cos)) = (angle.map(|part| part / length), length.sin_cos());
    let along: f64 = (0..3).map(|i| k[i] * vector[i]).sum();
    let cross =
        |i: usize| k[(i + 1) % 3] * vector[(i + 2) % 3] - k[(i + 2) % 3] * vector[(i + 1) % 3];
    [0, 1, 2].map(|i| vector[i] * cos + cross(i) * sin + k[i] * along * (1.0 - cos))
}
