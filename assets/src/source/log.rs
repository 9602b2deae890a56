//! What a bake has to tell, besides its bytes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct Log<'a> {
    progress: &'a dyn Fn(&'static str, f64),
    files: RefCell<BTreeSet<PathBuf>>,
    notes: RefCell<Vec<String>>,
}

impl<'a> Log<'a> {
    pub fn new(progress: &'a dyn Fn(&'static str, f64)) -> Self {
        Self {
            progress,
            files: RefCell::default(),
            notes: RefCell::default(),
        }
    }

    pub fn progress(&self, stage: &'static str, share: f64) {
        (self.progress)(stage, share);
    }

    pub fn depend_on(&self, file: &Path) {
        self.files.borrow_mut().insert(file.to_owned());
    }

    pub fn note(&self, note: String) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The files, and the notes.
    pub fn finish(&self) -> (Vec<PathBuf>, Vec<String>) {
        (self.files.take().into_iter().collect(), self.notes.take())
    }
}
