//! Joints. Each is two frames, one on each body, and a rule for each of the six ways in which the
//! second can move against the first. The named kinds are only presets.
//!
//! | part | job |
//! | --- | --- |
//! | [`stance`] | measures a joint's coordinates |
//! | [`measure`] | turns each lock, limit and motor into a [`row`], afresh in every substep |
//! | [`block`] | solves a set of rows at once, exactly, through its [`factor`] |
//! | [`assembly`] | takes bodies that are joined together through a substep |
//! | [`pin`] | is the quick form of a ball joint, for the thousands in a [`net`], whose bodies are [`knot`]s |
//! | [`weave`] | lays a net out |
//!
//! docs/joints.md gives the reasons.

mod assembly;
mod axis;
mod block;
mod def;
mod factor;
mod knot;
mod layout;
mod link;
mod measure;
mod member;
mod net;
mod pin;
mod row;
mod scale;
mod scratch;
mod spring;
mod stance;
mod state;
pub(crate) mod tuning;
mod validate;
mod weave;

pub(crate) use assembly::{Assembly, Rigging};
pub use axis::{Axis, Freedom, Gains, Motor};
pub use def::{JointDef, JointKind};
pub(crate) use knot::Knot;
pub(crate) use link::Link;
pub(crate) use member::Member;
pub(crate) use net::{ALIGNMENT, COLOURS, Job, Net, NetSize, Stage};
pub(crate) use scratch::{JointRows, Lists, NO_COLOUR, ROWS_PER_JOINT, Scratch, carve};
pub(crate) use state::{JointIx, JointState, Settings};

crate::slots::handle! {
    /// Names a joint of a world.
    JointId
}
