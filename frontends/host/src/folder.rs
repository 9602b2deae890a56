//! A set of files that appears in a folder whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::{Output, cannot_write, refuse_overwriting};

/// A folder that some files may be written to. Its other files are left alone.
#[derive(Debug)]
pub struct OutputFolder(PathBuf);

impl OutputFolder {
    /// Checks, before any long work, that files of these names may be written. It changes nothing.
    ///
    /// # Errors
    ///
    /// If the path is a file, if one of the files is the `input`, or if one exists and `may_replace` is false.
    pub fn claim(path: &Path, names: &[&str], input: &Path, may_replace: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::new(path, "it is a file, and not a folder"));
        }
        for file in names.iter().map(|name| path.join(name)) {
            refuse_overwriting(&[input.to_owned()], &[&file])?;
            if !may_replace && file.symlink_metadata().is_ok() {
                return Err(Error::new(&file, "it exists already; --force replaces it"));
            }
        }
        Ok(Self(path.to_owned()))
    }

    /// Writes the files. A new folder appears with all of them. In one that exists, none is put in place until all are
    /// on the disk.
    ///
    /// # Errors
    ///
    /// If the disk is full, for one. The folder is then as it was.
    pub fn write(self, files: &[(&str, Vec<u8>)]) -> Result<()> {
        if self.0.is_dir() {
            return write_all(&self.0, files);
        }
        let blame = |error| cannot_write(&self.0, &error);
        let target = std::path::absolute(&self.0).map_err(blame)?;
        let parent = target.parent().unwrap_or(&target);
        fs::create_dir_all(parent).map_err(blame)?;
        // A folder within, because tempfile's own are private.
        let scratch = tempfile::Builder::new()
            .prefix(".truestep-")
            .tempdir_in(parent)
            .map_err(blame)?;
        let draft = scratch.path().join("draft");
        fs::create_dir(&draft).map_err(blame)?;
        for (name, bytes) in files {
            let mut file = fs::File::create_new(draft.join(name)).map_err(blame)?;
            std::io::Write::write_all(&mut file, bytes)
                .and_then(|()| file.sync_all())
                .map_err(blame)?;
        }
        fs::rename(&draft, &target).map_err(blame)
    }
}

fn write_all(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<()> {
    let mut outputs = Vec::new();
    for (name, bytes) in files {
        let mut output = Output::create(&folder.join(name))?;
        output.write(bytes)?;
        output.flush()?;
        outputs.push(output);
    }
    outputs.into_iter().try_for_each(Output::commit)
}
