//! Keeps a recording on the disk as it grows, so that a crash loses only its last moment.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;

use crate::error::Result;
use crate::output::{unused_path, write_whole};

const EXTENSION: &str = "partial";

/// Whether a file is named as a journal is, and so may be cut short.
pub(crate) fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|own| own == EXTENSION)
}

/// The file `NAME.partial` beside a recording that has not ended. Dropping it removes that file, unless in a panic.
#[derive(Debug, Default)]
pub struct Journal {
    /// Of the recording. It is taken when the file is made.
    wanted_beside: Option<PathBuf>,
    file: Option<(File, PathBuf)>,
    /// The length after each write, and the checksum that ended it, which stands for all before it.
    ends: Vec<(usize, [u8; 8])>,
    outlasts_errors: bool,
}

impl Journal {
    /// For a recording that will be written to `path`. A device or a pipe gets none.
    pub fn beside(path: Option<&Path>) -> Self {
        let mut journal = Self::default();
        journal.wanted_beside = path
            .filter(|path| !path.starts_with("/dev/fd") && path.parent() != Some("/dev".as_ref()))
            .filter(|path| path.is_file() || !path.exists())
            .map(Path::to_owned);
        journal
    }

    /// The same for a match, which cannot be run again. Dropping it leaves the file.
    pub fn of_match(path: Option<&Path>) -> Self {
        let mut journal = Self::beside(path);
        journal.outlasts_errors = true;
        journal
    }

    /// Removes the file, as there is nothing in it to keep.
    pub fn discard(mut self) {
        self.outlasts_errors = false;
    }

    /// Makes the file hold [what has been recorded](truestep_history::History::recorded_so_far). Call it after every step.
    ///
    /// A full disk must not stop a drive, which is still in memory. The file then stays as it is until there is room.
    pub fn follow(&mut self, recorded: Option<&[u8]>) {
        if let Some(recorded) = recorded {
            _ = self.write(recorded);
        }
    }

    fn write(&mut self, recorded: &[u8]) -> io::Result<()> {
        if let Some(recording) = self.wanted_beside.clone() {
            let mut name = recording.into_os_string();
            name.push(format!(".{EXTENSION}"));
            // That of an earlier crash is kept.
            let path = unused_path(name.as_ref());
            self.file = Some((File::create_new(&path)?, path));
            self.wanted_beside = None;
        }
        let Some(((file, _), &checksum)) = self.file.as_mut().zip(recorded.last_chunk()) else {
            return Ok(());
        };
        if self.ends.last() == Some(&(recorded.len(), checksum)) {
            return Ok(());
        }
        // Rewinding and rollbacks cut a recording, and it then goes on otherwise.
        let is_stale = |end: &mut (usize, [u8; 8])| {
            !recorded
                .get(..end.0)
                .is_some_and(|start| start.ends_with(&end.1))
        };
        while self.ends.pop_if(is_stale).is_some() {}
        let kept = self.ends.last().map_or(0, |end| end.0);
        file.set_len(kept as u64)?;
        file.seek(SeekFrom::Start(kept as u64))?;
        file.write_all(&recorded[kept..])?;
        self.ends.push((recorded.len(), checksum));
        Ok(())
    }

    /// Writes the finished recording in place of the file.
    ///
    /// # Errors
    ///
    /// If that cannot be written. The file then stays for good, and the error names it.
    pub fn end_with(&mut self, path: &Path, recording: &[u8]) -> Result<()> {
        let written = write_whole(path, recording);
        let mut ended = std::mem::replace(self, Self::beside(Some(path)));
        ended.outlasts_errors = false;
        written.map_err(
            |error| match ended.file.take_if(|_| !ended.ends.is_empty()) {
                Some((_, kept)) => {
                    error.and(format_args!("the drive so far is in {}", kept.display()))
                }
                None => error,
            },
        )
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((file, path)) = self
            .file
            .take()
            .filter(|_| !self.outlasts_errors && !thread::panicking())
        {
            drop(file);
            _ = fs::remove_file(path);
        }
    }
}
