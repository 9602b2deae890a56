//! The bound of a count.

use std::fmt;

use crate::Outcome;

/// How many of something there may be. It displays as the sentence that says so.
#[derive(Clone, Copy)]
pub(crate) struct Most {
    owner: &'static str,
    count: usize,
    noun: &'static str,
    /// By those that there are already.
    taken: usize,
}

impl Most {
    pub(crate) const fn new(owner: &'static str, count: u32, noun: &'static str) -> Self {
        Self {
            owner,
            count: count as usize,
            noun,
            taken: 0,
        }
    }

    pub(crate) const fn in_level(count: u32, noun: &'static str) -> Self {
        Self::new("a level", count, noun)
    }

    /// The room that is left beside so many more.
    pub(crate) fn beside(self, count: usize) -> Self {
        Self {
            taken: self.taken.saturating_add(count),
            ..self
        }
    }

    pub(crate) fn check(self, count: usize) -> Outcome<()> {
        match self.taken.saturating_add(count) <= self.count {
            true => Ok(()),
            false => Err(self.to_string()),
        }
    }
}

impl fmt::Display for Most {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} may have up to {} {}",
            self.owner, self.count, self.noun
        )
    }
}
