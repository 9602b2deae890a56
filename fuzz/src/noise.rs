//! Seeds for the targets that take any bytes.

use truestep::Rng;

/// For each count, the random bytes of that many records.
pub fn noise<Record>(counts: &[usize]) -> Vec<Vec<u8>> {
    let mut rng = Rng::new(1);
    let records = |count: &usize| {
        (0..count * size_of::<Record>())
            .map(|_| rng.below(256) as u8)
            .collect()
    };
    counts.iter().map(records).collect()
}
