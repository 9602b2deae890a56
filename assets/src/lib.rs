//! Bakes a `level.toml` and the files that it names into the bytes that `truestep-game` reads.
//!
//! A level's decimals go from their text straight to fixed point. All else is integers, or floats in
//! correctly rounded operations and `libm`, in a fixed order. So the same sources give the same
//! bytes on every host.
//!
//! ```
//! let source = r#"
//!     [[body]]
//!     name = "ball"
//!     shape = { type = "sphere", radius = 0.25 }
//! "#;
//! let baked = truestep_assets::bake_source("ball.toml".as_ref(), source.as_bytes())?;
//! assert_eq!(truestep_game::Level::parse(&baked.bytes)?.body_name(0), Some("ball"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_debug_implementations)]

mod art;
mod decimal;
mod elastic;
mod error;
mod files;
mod formula;
mod heightmap;
#[cfg(feature = "import")]
pub mod import;
mod legend;
mod level;
mod memory;
mod model;
mod picture;
mod point;
mod source;
mod stock;
mod suggest;
mod voronoi;
mod work;

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use error::BakeError;
#[doc(hidden)]
pub use files::in_any_case;
#[doc(hidden)]
pub use suggest::nearest;

/// The longest source. Reading one takes up to 60 times its length in memory.
pub const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The longest baked level.
pub const MAX_BAKED_BYTES: u64 = 1 << 30;

/// Is told what is being done, and how much of that is done, from 0 to 1.
pub type Progress<'a> = &'a mut dyn FnMut(&'static str, f64);

/// The cause of a refusal, without the file's name.
type Outcome<T> = Result<T, String>;

/// A baked level and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Baked {
    /// The baked file.
    pub bytes: Vec<u8>,
    /// The other files that the source names, such as its height map. A missing texture is among them.
    pub dependencies: Vec<PathBuf>,
    /// What its maker should know, such as that a texture is missing.
    pub notes: Vec<String>,
}

/// Bakes the level whose source is at `path`.
///
/// # Errors
///
/// If a file cannot be read or holds anything wrong. The error gives the file, line and cause.
pub fn bake(path: &Path) -> Result<Baked, BakeError> {
    // One byte over is enough for it to be refused.
    let mut source = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut source))
        .map_err(|error| BakeError::unreadable(path, &error.to_string()))?;
    bake_source(path, &source)
}

/// Bakes a source that has been read already. `path` names it in errors, and other files are
/// looked for beside it.
///
/// # Errors
///
/// As for [`bake`].
pub fn bake_source(path: &Path, source: &[u8]) -> Result<Baked, BakeError> {
    bake_with_progress(path, source, &mut |_, _| {})
}

/// The same as [`bake_source`], for a level that may take long.
///
/// # Errors
///
/// As for [`bake`].
pub fn bake_with_progress(
    path: &Path,
    source: &[u8],
    progress: Progress<'_>,
) -> Result<Baked, BakeError> {
    let progress = RefCell::new(progress);
    let progress = |stage, share| progress.borrow_mut()(stage, share);
    let log = source::Log::new(&progress);
    let source = source::Source::decode(path, source, &log)?;
    let bytes = level::bake(&source.root(&source.parse()?));
    let bytes = match (bytes, log.exceeded()) {
        (bytes, None) => bytes,
        (Ok(_), Some(cause)) => Err(BakeError::in_file(path, cause)),
        (Err(error), Some(cause)) => Err(error.because(cause)),
    };
    let (dependencies, notes) = log.finish();
    match bytes {
        Ok(bytes) => Ok(Baked {
            bytes,
            dependencies,
            notes,
        }),
        Err(error) => Err(error.after_reading(dependencies)),
    }
}

#[cfg(not(all(feature = "decomposition", feature = "gltf", feature = "jpeg")))]
fn needs_feature(what: &str, feature: &str) -> String {
    format!("{what} needs the cargo feature `{feature}` of truestep-assets")
}
