//! A set of files that appears in a folder whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::{Output, cannot_write, refuse_overwriting};

/// A folder that some files may be written to. Its other files are left alone.
#[derive(Debug)]
pub struct OutputFolder {
    path: PathBuf,
    may_replace: bool,
}

impl OutputFolder {
    /// Checks, before any long work, that files of these names may be written. It changes nothing.
    ///
    /// # Errors
    ///
    /// If the path is a file, or if one of the files exists and `may_replace` is false.
    pub fn claim(path: &Path, names: &[&str], may_replace: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::new(path, "it is a file, and not a folder"));
        }
        let folder = Self {
            path: path.to_owned(),
            may_replace,
        };
        names
            .iter()
            .try_for_each(|name| folder.check(&path.join(name)))?;
        Ok(folder)
    }

    fn check(&self, file: &Path) -> Result<()> {
        match !self.may_replace && file.symlink_metadata().is_ok() {
            true => Err(Error::new(file, "it exists already; --force replaces it")),
            false => Ok(()),
        }
    }

    /// Writes the files. A new folder appears with all of them. In one that exists, none is put in place until all are
    /// on the disk.
    ///
    /// # Errors
    ///
    /// If the disk is full, or a file may not be replaced or is one of the `inputs`. The folder is then as it was.
    pub fn write(self, files: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf]) -> Result<()> {
        if self.path.is_dir() {
            // A texture that lies there already is its own copy.
            let differs = |(name, bytes): &&(PathBuf, Vec<u8>)| {
                let file = self.path.join(name);
                !(file.is_file() && fs::read(file).is_ok_and(|old| old == *bytes))
            };
            let files: Vec<_> = files.iter().filter(differs).collect();
            for file in files.iter().map(|(name, _)| self.path.join(name)) {
                refuse_overwriting(inputs, &[&file])?;
                self.check(&file)?;
            }
            return write_all(&self.path, files);
        }
        let blame = |error| cannot_write(&self.path, &error);
        let target = std::path::absolute(&self.path).map_err(blame)?;
        let parent = target.parent().unwrap_or(&target);
        fs::create_dir_all(parent).map_err(blame)?;
        // A folder within, because tempfile's own are private.
        let scratch = tempfile::Builder::new()
            .prefix(".truestep-")
            .tempdir_in(parent)
            .map_err(blame)?;
        let draft = scratch.path().join("draft");
        write_all(&draft, files)?;
        fs::rename(&draft, &target).map_err(blame)
    }
}

fn write_all<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = &'a (PathBuf, Vec<u8>)>,
) -> Result<()> {
    let mut outputs = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .map_err(|error| cannot_write(&path, &error))?;
        let mut output = Output::create(&path)?;
        output.write(bytes)?;
        output.flush()?;
        outputs.push(output);
    }
    outputs.into_iter().try_for_each(Output::commit)
}
