//! Other crates' traits and types. `serde` is derived where each type is declared.

#[cfg(feature = "defmt")]
mod defmt;
#[cfg(feature = "mint")]
mod mint;
