//! `import` and `inspect`, on small files of each kind that are written here.

mod ascii;
mod files;
mod geotiff;
mod layers;
mod levels;
mod meshes;
mod pictures;
mod routes;
mod srtm;
#[path = "../support/mod.rs"]
mod support;
mod tiff;
