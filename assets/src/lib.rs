//! Bakes a `level.toml` and the files that it names into the bytes that `truestep-game` reads.
//!
//! A level's decimals go from their text straight to fixed point, and an OBJ file's through one
//! correctly rounded `f64`. All else is integers, so the same sources give the same bytes on every
//! host.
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

mod error;
mod heightmap;
#[cfg(feature = "import")]
pub mod import;
mod level;
mod obj;
mod source;

use std::path::{Path, PathBuf};

pub use error::BakeError;
pub use source::suggest::nearest;

/// A baked level and where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The baked file.
    pub bytes: Vec<u8>,
    /// The other files that the source names, such as its height map.
    pub dependencies: Vec<PathBuf>,
}

/// Bakes the level whose source is at `path`.
///
/// # Errors
///
/// If a file cannot be read or holds anything wrong. The error gives the file, line and cause.
pub fn bake(path: &Path) -> Result<Vec<u8>, BakeError> {
    let source = std::fs::read(path)
        .map_err(|error| BakeError::in_file(path, format!("cannot read it: {error}")))?;
    Ok(bake_source(path, &source)?.bytes)
}

/// Bakes a source that has been read already. `path` names it in errors, and other files are
/// looked for beside it.
///
/// # Errors
///
/// As for [`bake`].
pub fn bake_source(path: &Path, source: &[u8]) -> Result<Baked, BakeError> {
    let source = source::Source::decode(path, source)?;
    level::bake(&source.root(&source.parse()?))
}
