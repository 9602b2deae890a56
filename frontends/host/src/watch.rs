//! Notices that a level's files have changed, and bakes it again while the game goes on.
//!
//! It asks for their times instead of being told. That needs no care for editors that replace a file by renaming
//! another, for files that do not exist yet, or for network drives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result};
use crate::load::LoadedLevel;

/// Between two looks. A change counts once two in a row agree, so that a file is not read while it is written.
const INTERVAL: Duration = Duration::from_millis(200);

/// When each file changed, and its length. `None` if it is missing.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let facts = truestep_assets::in_any_case(path)?.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

pub(crate) struct Watch {
    source: PathBuf,
    /// As they were when the last bake began, and at the last look.
    baked: Stamps,
    seen: Stamps,
    waited: Duration,
    baking: Option<JoinHandle<Result<LoadedLevel>>>,
}

impl Watch {
    /// `None` for a level that no plain file holds.
    pub fn of(level: &LoadedLevel) -> Option<Self> {
        let mut watch = Self {
            source: level
                .files
                .first()
                .filter(|source| source.is_file())?
                .clone(),
            baked: Stamps::new(),
            seen: Stamps::new(),
            waited: Duration::ZERO,
            baking: None,
        };
        watch.include(&level.files);
        Some(watch)
    }

    fn include(&mut self, files: &[PathBuf]) {
        for file in files {
            self.baked
                .entry(file.clone())
                .or_insert_with(|| stamp(file));
        }
    }

    /// The level as its files now have it, once after each change.
    pub fn poll(&mut self, elapsed: Duration) -> Option<Result<LoadedLevel>> {
        if let Some(done) = self.baking.take_if(|baking| baking.is_finished()) {
            let level = done
                .join()
                .unwrap_or_else(|_| Err(Error::new(&self.source, "the baker failed")));
            self.include(
                level
                    .as_ref()
                    .map_or_else(Error::files, |level| &level.files),
            );
            return Some(level);
        }
        self.waited += elapsed;
        if self.waited >= INTERVAL {
            self.waited = Duration::ZERO;
            let now: Stamps = self
                .baked
                .keys()
                .map(|file| (file.clone(), stamp(file)))
                .collect();
            // A source that has been moved away has not changed.
            if now != self.baked && now == self.seen && now[&self.source].is_some() {
                let source = self.source.clone();
                // One that is under way is outdated, and is left to end unheard.
                self.baking = Some(thread::spawn(move || LoadedLevel::open(&source)));
                self.baked = now.clone();
            }
            self.seen = now;
        }
        None
    }
}
