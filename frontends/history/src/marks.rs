//! Instants to go back to.

use std::sync::Arc;

use truestep_game::{Inputs, PosePlayer, Recorder};

/// Steps between the marks of the recent past. Going back takes at most so many again.
const INTERVAL: u64 = 12;
/// Past this, older marks are thinned out.
const MAX_BYTES: usize = 64 << 20;

/// One instant of a [`History`](crate::History), to [return to](crate::History::return_to).
pub struct Mark {
    pub(crate) steps: u64,
    pub(crate) snapshot: Vec<u8>,
    /// With the length of its output.
    pub(crate) recorder: Option<Recorder<usize>>,
    pub(crate) poses: Option<PosePlayer<Arc<[u8]>>>,
}

impl Mark {
    /// How many steps had run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.snapshot.len()
    }
}

/// Marks, and the inputs that lead from each to the next.
pub(crate) struct Past {
    /// In order. The first is never dropped.
    marks: Vec<Mark>,
    /// From the first mark on.
    inputs: Vec<Inputs>,
}

impl Past {
    pub fn starting_at(mark: Mark) -> Self {
        Self {
            marks: vec![mark],
            inputs: Vec::new(),
        }
    }

    pub fn first_step(&self) -> u64 {
        self.marks[0].steps
    }

    /// Takes note of the step that made so many.
    pub fn push(&mut self, inputs: Inputs, steps: u64, mark: impl FnOnce() -> Mark) {
        self.inputs.push(inputs);
        if steps.is_multiple_of(INTERVAL) {
            self.marks.push(mark());
            if self.marks.iter().map(Mark::bytes).sum::<usize>() > MAX_BYTES {
                self.thin_out();
            }
        }
    }

    /// Drops every other mark of the older half, so that gaps grow with age.
    fn thin_out(&mut self) {
        let (older, mut indices) = (self.marks.len().div_ceil(2).max(2), 0..);
        (self.marks).retain(|_| {
            indices
                .next()
                .is_some_and(|index| index >= older || index % 2 == 0)
        });
    }

    /// Forgets all after the last mark that is not past `step`. Returns that, and the inputs from there to `step`.
    pub fn cut_before(&mut self, step: u64) -> (&Mark, Vec<Inputs>) {
        let kept = self.marks.partition_point(|mark| mark.steps <= step).max(1);
        self.marks.truncate(kept);
        let (first, mark) = (self.first_step(), &self.marks[kept - 1]);
        let mut inputs = self.inputs.split_off((mark.steps - first) as usize);
        inputs.truncate(step.saturating_sub(mark.steps) as usize);
        (mark, inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_past_stays_in_its_memory_and_keeps_its_start_and_its_recent_marks() {
        let mark = |steps| Mark {
            steps,
            snapshot: vec![0; 1 << 20],
            recorder: None,
            poses: None,
        };
        let mut past = Past::starting_at(mark(0));
        for steps in 1..=12_000 {
            past.push(Inputs::default(), steps, || mark(steps));
        }
        assert!(past.marks.len() <= 64);
        assert_eq!(past.cut_before(11_900).1.len(), 8);
        assert_eq!(past.cut_before(3).0.steps, 0);
    }
}
