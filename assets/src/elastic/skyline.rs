//! Cholesky's method on a symmetric matrix whose rows are kept from their first entry to the diagonal.

use truestep::Rng;

/// 128 MiB. The largest cube of cells takes over half of it.
pub(crate) const MAX_ENTRIES: usize = 1 << 24;

/// A motion that meets less than this share of the stiffness of the nodes that it moves meets only
/// rounding errors. A beam 1,000 times as long as it is thick has about 1e-12.
const LEAST_STIFFNESS: f64 = 1e-13;

pub(super) struct Skyline {
    /// The first column of each row.
    firsts: Vec<usize>,
    /// Where each row starts, and where the last ends.
    starts: Vec<usize>,
    entries: Vec<f64>,
}

/// Four running sums, so that each addition need not wait for the last.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums[0] += a[0] * b[0];
        sums[1] += a[1] * b[1];
        sums[2] += a[2] * b[2];
        sums[3] += a[3] * b[3];
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

impl Skyline {
    /// Fails with the number of entries if that is over [`MAX_ENTRIES`].
    pub(super) fn zeros(firsts: Vec<usize>) -> Result<Self, usize> {
        let mut starts = vec![0];
        for (row, first) in firsts.iter().enumerate() {
            starts.push(starts[row] + row + 1 - first);
        }
        match starts[firsts.len()] {
            count @ ..=MAX_ENTRIES => Ok(Self {
                firsts,
                starts,
                entries: vec![0.0; count],
            }),
            count => Err(count),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.firsts.len()
    }

    pub(super) fn add(&mut self, row: usize, column: usize, value: f64) {
        self.entries[self.starts[row] + column - self.firsts[row]] += value;
    }

    /// What is left of a row's diagonal, and the diagonal.
    fn row(&self, row: usize) -> (&[f64], f64) {
        let last = self.starts[row + 1] - 1;
        (&self.entries[self.starts[row]..last], self.entries[last])
    }

    /// The L of L Lᵀ. Fails with an unknown that can change at no cost.
    pub(super) fn factor(mut self) -> Result<Self, usize> {
        let diagonal: Vec<f64> = (0..self.len()).map(|row| self.row(row).1).collect();
        for (row, &first) in self.firsts.iter().enumerate() {
            let (above, own) = self.entries.split_at_mut(self.starts[row]);
            for column in first..row {
                let shared = first.max(self.firsts[column]);
                let pivot = self.starts[column + 1] - 1;
                let known = dot(
                    &own[shared - first..column - first],
                    &above[pivot - (column - shared)..pivot],
                );
                own[column - first] = (own[column - first] - known) / above[pivot];
            }
            let left = &own[..row - first];
            let square = diagonal[row] - dot(left, left);
            if square <= LEAST_STIFFNESS * diagonal[row] {
                return Err(row);
            }
            own[row - first] = square.sqrt();
        }
        self.loosest(&diagonal).map_or(Ok(self), Err)
    }

    /// A long lever magnifies rounding into a pivot that looks sound, so the softest motion is sought by
    /// inverse iteration too. Gives its largest unknown if it meets no stiffness.
    fn loosest(&self, diagonal: &[f64]) -> Option<usize> {
        let mut rng = Rng::new(0);
        let scales: Vec<f64> = diagonal.iter().map(|entry| entry.sqrt()).collect();
        let random = |_| f64::from(rng.below(2001)) - 1000.5;
        let mut motion: Vec<f64> = (0..self.len()).map(random).collect();
        for _ in 0..3 {
            let length = dot(&motion, &motion).sqrt();
            (motion.iter_mut().zip(&scales)).for_each(|(part, scale)| *part *= scale / length);
            self.solve(&mut motion);
            (motion.iter_mut().zip(&scales)).for_each(|(part, scale)| *part *= scale);
        }
        let size = |at: usize| (motion[at] / scales[at]).abs();
        let largest = (0..self.len()).max_by(|&a, &b| size(a).total_cmp(&size(b)));
        largest.filter(|_| dot(&motion, &motion).sqrt() * LEAST_STIFFNESS > 1.0)
    }

    /// Replaces b with the x of L Lᵀ x = b.
    pub(super) fn solve(&self, values: &mut [f64]) {
        let zeros = values.iter().take_while(|&&value| value == 0.0).count();
        for row in zeros..self.len() {
            let (left, pivot) = self.row(row);
            values[row] = (values[row] - dot(left, &values[self.firsts[row]..row])) / pivot;
        }
        for row in (0..self.len()).rev() {
            let (left, pivot) = self.row(row);
            let known = values[row] / pivot;
            values[row] = known;
            for (value, entry) in values[self.firsts[row]..row].iter_mut().zip(left) {
                *value -= entry * known;
            }
        }
    }
}
