//! Running a level's [logic](crate::logic).

mod checkpoints;
mod evaluate;
mod made;
mod perform;
mod race;
mod show;
mod state;
mod triggers;

pub(super) use race::Standing;
pub(super) use state::State;
