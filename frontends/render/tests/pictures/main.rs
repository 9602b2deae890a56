//! Checks pictures by what they show.

mod art;
mod camera;
mod deformables;
mod effects;
mod hud;
mod lcd;
mod models;
mod raster;
mod scene;
mod studio;
mod terrain;
mod tracks;
