//! The flags of the goal and the checkpoints.

use glam::{Affine3A, Vec3};

use crate::colour::hex;
use crate::{Block, Colour, Item, Model, Moment, Part, Solid, View};

const GOAL: Colour = hex(0xe82020);
const AHEAD: Colour = hex(0xffc820);
const PASSED: Colour = hex(0x30c860);

/// Metres. The goal's is tall enough to find from across a level.
const GOAL_HEIGHT: f32 = 7.0;
const CHECKPOINT_HEIGHT: f32 = 4.5;
/// Seconds after which their flutter repeats.
const FLUTTER: u32 = 3;

#[inline(never)]
pub(crate) fn draw<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    view: &View,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let (game, phase) = (moment.game, moment.seconds_into(FLUTTER) / FLUTTER as f32);
    let mut flag = |foot, height: f32, colour| {
        let foot = view.relative(foot);
        let (place, scale) = (Affine3A::from_translation(foot), Vec3::splat(height));
        let parts = [Part::new(Model::Flag { phase }, place, scale, colour)];
        visit(&Item::Solid(Solid::new(
            &parts,
            foot + Vec3::Y * (0.5 * height),
            0.66 * height,
        )));
    };
    if let Some(goal) = game.goal() {
        flag(goal.position, GOAL_HEIGHT, GOAL);
    }
    for (index, checkpoint) in game.checkpoints().enumerate() {
        let colour = if index < moment.seat().checkpoints_passed() {
            PASSED
        } else {
            AHEAD
        };
        flag(checkpoint.position, CHECKPOINT_HEIGHT, colour);
    }
}
