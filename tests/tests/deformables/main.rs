//! Things that bend and flow, held to mechanics.

mod cloth;
mod contacts;
mod extremes;
mod fluids;
mod rope;
mod soft;
mod state;
mod support;
