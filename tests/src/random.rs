//! What the seeded tests share.

use truestep::{Rng, Vec3};

use crate::floats::r;

/// A random vector, with each component within ±`size`.
pub fn any_vector(rng: &mut Rng, size: f64) -> Vec3 {
    [0; 3].map(|_| rng.between(r(-size), r(size))).into()
}

/// One of the choices, each as likely as any other.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len() as u32) as usize]
}

/// How much a seeded test does: the number in an environment variable, or else the usual one.
pub fn effort(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{variable} is not a whole number"))
    })
}
