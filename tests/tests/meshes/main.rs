//! Meshes, compounds, height fields and distance fields, and the seams between pieces.

mod chaos;
mod data;
mod editing;
mod fracture;
mod matrix;
mod models;
mod moving;
mod rooms;
mod seams;
mod soups;
