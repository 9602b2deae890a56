//! Opening the files that a source names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Outcome;

/// Room for some five million triangles.
const MAX_BYTES: u64 = 256 << 20;

pub(crate) fn explain(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is truncated".into(),
        _ => error.to_string(),
    }
}

/// A pipe or a device could block for ever.
pub(crate) fn open(path: &Path) -> Outcome<File> {
    match std::fs::metadata(path).map_err(explain)?.is_file() {
        true => File::open(path).map_err(explain),
        false => Err("it is not a plain file".into()),
    }
}

pub(crate) fn read(path: &Path) -> Outcome<Vec<u8>> {
    let file = open(path)?;
    check_length(file.metadata().map_err(explain)?.len())?;
    read_all(file)
}

pub(crate) fn read_all(file: impl Read) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = file.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    check_length(length.map_err(explain)? as u64).map(|()| bytes)
}

pub(crate) fn check_length(length: u64) -> Outcome<()> {
    match length <= MAX_BYTES {
        true => Ok(()),
        false => Err(format!("it may be up to {} MiB", MAX_BYTES >> 20)),
    }
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

/// The file that `owner` means by a path that an exporter wrote, perhaps on another computer: where it says, or else
/// by its name alone in `owner`'s folder, in any letter case. The error is where it should be.
pub(crate) fn find_beside(owner: &Path, written: &str) -> Result<PathBuf, PathBuf> {
    let folder = owner.parent().unwrap_or(owner);
    let written = written.trim_matches('"').replace('\\', "/");
    let name = written.rsplit('/').next().unwrap_or_default();
    let is_absolute = written.starts_with('/') || written.contains(":/");
    let mut places = [folder.join(&written), folder.join(name)];
    if is_absolute {
        places.reverse();
    }
    let exact = places.iter().find(|place| place.is_file()).cloned();
    exact
        .or_else(|| places.iter().find_map(|place| in_any_case(place)))
        .ok_or_else(|| places[0].clone())
}

/// The file at a path that may differ in letter case, as Windows and macOS find it, and as a level's files are found.
pub fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.exists() || path.as_os_str().is_empty() {
        return Some(path.to_owned());
    }
    let (folder, name) = (in_any_case(path.parent()?)?, path.file_name()?);
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
    let names = folder.join(".").read_dir().ok()?;
    let names = names.filter_map(|entry| Some(entry.ok()?.file_name()));
    Some(folder.join(names.filter(|own| lower(own) == lower(name)).min()?))
}
