//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// A file being written. Until [`commit`](Self::commit), whatever was at its path is untouched, and
/// dropping it leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    /// The draft and the file that it will replace. A device or a pipe is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Starts a file, so that a path that cannot be written is found before any long work.
    ///
    /// # Errors
    ///
    /// If its folder is missing or read-only, or the path is a folder or a read-only file.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|error| cannot_write(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let (file, rename) = if let Some(stream) = standard_stream(path) {
            (stream?, None)
        } else if existing.as_ref().is_some_and(|entry| !entry.is_file()) {
            (File::options().write(true).open(path)?, None)
        } else {
            let target = resolve(path)?;
            let (file, draft) = draft_beside(&target, existing.map(|entry| entry.permissions()))?;
            (file, Some((draft, target)))
        };
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::new(file),
            rename,
        })
    }

    /// Appends to the file. A pipe whose reader has left swallows the bytes.
    ///
    /// # Errors
    ///
    /// If the disk is full, for one.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file.write_all(bytes);
        self.explain(written)
    }

    /// Gets everything on to the disk. A command with several outputs does this for each before it
    /// commits any, so that a full disk stops them all.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn flush(&mut self) -> Result<()> {
        let flushed = self.file.flush();
        self.explain(flushed)?;
        match self.rename {
            Some(_) => self.explain(self.file.get_ref().sync_all()),
            None => Ok(()),
        }
    }

    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// If the last of it cannot be written. Any old file is then as it was.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Some((draft, target)) = self.rename.take() else {
            return Ok(());
        };
        self.explain(draft.persist(target).map_err(|failure| failure.error))
    }

    fn explain(&self, result: io::Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(cannot_write(&self.path, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Writes a file whole, or leaves its path as it was.
///
/// # Errors
///
/// As for [`Output`].
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write(bytes)?;
    output.commit()
}

/// Refuses an output that is one of the inputs, or another output, under any spelling of its path.
///
/// # Errors
///
/// With the first such output.
pub fn refuse_overwriting(inputs: &[PathBuf], outputs: &[&Path]) -> Result<()> {
    let inputs: Vec<_> = inputs
        .iter()
        .filter_map(|path| resolve(path).ok())
        .collect();
    let mut taken = Vec::new();
    for &output in outputs {
        let is_device = fs::metadata(output).is_ok_and(|entry| !entry.is_file());
        let Some(target) = resolve(output).ok().filter(|_| !is_device) else {
            continue;
        };
        if inputs.contains(&target) {
            let cause = "this command reads that file, and will not overwrite it";
            return Err(Error::new(output, cause));
        }
        if taken.contains(&target) {
            return Err(Error::new(output, "two outputs cannot share one file"));
        }
        taken.push(target);
    }
    Ok(())
}

/// The process's own stream, if the path names one. The shell may have sent it to a file, which
/// must be added to and not replaced.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    let copy = match path.to_str()? {
        "/dev/stdout" | "/dev/fd/1" => io::stdout().as_fd().try_clone_to_owned(),
        "/dev/stderr" | "/dev/fd/2" => io::stderr().as_fd().try_clone_to_owned(),
        _ => return None,
    };
    Some(copy.map(File::from))
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<io::Result<File>> {
    None
}

/// The path itself if nothing is there, or else the first of `name-2.ext`, `name-3.ext` and so on.
pub fn unused_path(path: &Path) -> PathBuf {
    if path.exists() {
        unused_beside(path)
    } else {
        path.to_owned()
    }
}

/// The first of `name-2.ext`, `name-3.ext` and so on that does not exist.
pub(crate) fn unused_beside(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        path.with_file_name(name)
    };
    let unused = (2..u32::MAX).find(|&number| !numbered(number).exists());
    numbered(unused.unwrap_or(u32::MAX))
}

/// The file that a path leads to through any links, whether or not it exists yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(error);
        }
        let absolute = std::path::absolute(path)?;
        let (folder, name) = absolute.parent().zip(absolute.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

/// A new file in the target's folder: a rename is only atomic within one file system.
fn draft_beside(target: &Path, keep: Option<fs::Permissions>) -> io::Result<(File, TempPath)> {
    if keep.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = target.parent().unwrap_or(target);
    // `create_new` gives the usual permissions, where tempfile's own files are private.
    let draft = tempfile::Builder::new()
        .prefix(".truestep-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = keep {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft.into_parts())
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::new(path, "cannot write it: its folder does not exist"),
        _ => Error::new(path, format_args!("cannot write it: {error}")),
    }
}
