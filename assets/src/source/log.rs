//! What a bake has to tell, besides its bytes, and what it has used of its budgets.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{MAX_BAKED_BYTES, Outcome, work};

pub(crate) struct Log<'a> {
    progress: &'a dyn Fn(&'static str, f64),
    files: RefCell<BTreeSet<PathBuf>>,
    /// In order, and as a set.
    notes: RefCell<(Vec<String>, BTreeSet<String>)>,
    work: Cell<u64>,
    /// The `times` of the last work, and all that has been spent at that number in a row, which is on one item.
    item: Cell<(u32, u64)>,
    bytes: Cell<u64>,
    exceeded: RefCell<Option<String>>,
}

impl<'a> Log<'a> {
    pub fn new(progress: &'a dyn Fn(&'static str, f64)) -> Self {
        Self {
            progress,
            files: RefCell::default(),
            notes: RefCell::default(),
            work: Cell::new(0),
            item: Cell::new((1, 0)),
            bytes: Cell::new(0),
            exceeded: RefCell::default(),
        }
    }

    pub fn progress(&self, stage: &'static str, share: f64) {
        (self.progress)(stage, share);
    }

    pub fn depend_on(&self, file: &Path) {
        self.files.borrow_mut().insert(file.to_owned());
    }

    pub fn note(&self, note: String) {
        let (notes, known) = &mut *self.notes.borrow_mut();
        if known.insert(note.clone()) {
            notes.push(note);
        }
    }

    /// Takes [`work`] that is about to be done from the budget. It is refused unless there is enough for so many `times`
    /// all that its item has taken, which is how a `repeat` is refused at its first item.
    pub fn spend(&self, work: u64, times: u32) -> Outcome<()> {
        if let Some(cause) = self.exceeded() {
            return Err(cause);
        }
        let item = match self.item.get() {
            (last, so_far) if last == times => work.saturating_add(so_far),
            _ => work,
        };
        let spent = self.work.get().saturating_add(work);
        let foreseen = spent.saturating_add(item.saturating_mul(u64::from(times) - 1));
        if foreseen > work::BUDGET {
            let [foreseen, most] = [foreseen, work::BUDGET].map(|all| all.div_ceil(work::SECOND));
            return Err(self.exceed(format!(
                "with this, baking would take about {foreseen} s or more, and a level may take up to {most} s"
            )));
        }
        self.work.set(spent);
        self.item.set((times, item));
        Ok(())
    }

    /// Counts bytes that will be in the baked level.
    pub fn store(&self, bytes: usize) -> Outcome<()> {
        self.bytes.set(self.bytes.get() + bytes as u64);
        self.check_baked(self.bytes.get())
    }

    pub fn check_baked(&self, bytes: u64) -> Outcome<()> {
        let most = MAX_BAKED_BYTES >> 20;
        match bytes <= MAX_BAKED_BYTES {
            true => Ok(()),
            false => Err(self.exceed(format!("a baked level may be up to {most} MiB"))),
        }
    }

    /// Ends the bake for this cause, even if a reader takes the error for a value of another type and tries on.
    pub fn exceed(&self, cause: String) -> String {
        self.exceeded.borrow_mut().get_or_insert(cause).clone()
    }

    pub fn exceeded(&self) -> Option<String> {
        self.exceeded.borrow().clone()
    }

    /// The files, and the notes.
    pub fn finish(&self) -> (Vec<PathBuf>, Vec<String>) {
        (self.files.take().into_iter().collect(), self.notes.take().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_refused_if_its_repeats_would_not_fit_and_nothing_is_done_after_that() {
        let log = Log::new(&|_, _| {});
        assert!(log.spend(work::BUDGET / 4, 4).is_ok());
        assert!(log.spend(work::BUDGET / 8, 3).is_ok());
        assert!(log.spend(work::BUDGET / 8, 3).is_ok());
        assert!(log.spend(work::BUDGET / 8, 3).is_err());
        assert!(log.spend(0, 1).is_err());
    }

    #[test]
    fn stored_bytes_add_up_to_the_limit() {
        let log = Log::new(&|_, _| {});
        assert!((0..4).all(|_| log.store(256 << 20).is_ok()));
        assert!(log.store(1).unwrap_err().contains("up to 1024 MiB"));
    }
}
