//! What is only drawn, and has a past: tyre tracks, dust and fireballs. And rain and snow, which need none.

mod fireball;
mod footing;
mod ruts;
mod tracks;
mod weather;

use glam::Vec3;
use heapless::Deque;
use truestep_game::Game;

use crate::math::smoothstep;
use crate::view::float;
use crate::{Block, Colour, Stamp, Veil, View};
use fireball::Fireball;
pub use ruts::Ruts;
pub(crate) use tracks::Tracks;
pub(crate) use weather::precipitation;

/// Seconds for which a puff of dust hangs, and its radius in metres at each end of them.
const DUST_LIFE: f32 = 0.8;
const DUST_RADII: [f32; 2] = [0.18, 0.7];

/// The traces that a game has left. It takes about 250 KiB, and the simulation knows nothing of it.
///
/// Call [`observe`](Self::observe) after every step, and lend it to each [`Scene`](crate::Scene::with_effects).
#[derive(Clone, Default)]
pub struct Effects {
    pub(crate) tracks: Tracks,
    dust: Deque<Puff, 128>,
    fireballs: Deque<Fireball, 16>,
    steps: u64,
}

impl core::fmt::Debug for Effects {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Effects")
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
struct Puff {
    /// The steps that had run when it rose.
    born: u64,
    start: truestep::Vec3,
    velocity: Vec3,
    colour: Colour,
    opacity: f32,
}

/// Adds the newest, and drops the oldest if there is no room.
fn push<T, const N: usize>(ring: &mut Deque<T, N>, item: T) {
    if ring.is_full() {
        ring.pop_front();
    }
    _ = ring.push_back(item);
}

fn drop_newest<T, const N: usize>(ring: &mut Deque<T, N>, is_too_new: impl Fn(&T) -> bool) {
    while ring.back().is_some_and(&is_too_new) {
        ring.pop_back();
    }
}

impl Effects {
    /// Forgets everything, as for a new game.
    pub fn clear(&mut self) {
        self.tracks.clear();
        self.dust.clear();
        self.fireballs.clear();
    }

    /// Takes note of the last step. If the game has gone back in time, all that came after it is forgotten.
    pub fn observe<M: Block, B: AsRef<[u8]>>(&mut self, game: &Game<M, B>) {
        if game.steps() <= self.steps {
            self.go_back_to(game.steps().saturating_sub(1));
        }
        self.steps = game.steps();
        self.observe_again(game);
        self.tracks
            .follow_wheels(game, &mut |puff| push(&mut self.dust, puff));
    }

    /// The same for a step that a rollback runs again. Its blasts replace those that were seen from that step on, so none
    /// goes off twice, and one that was only guessed is gone. Tracks and dust stay as they were first laid.
    pub fn observe_again<M: Block, B: AsRef<[u8]>>(&mut self, game: &Game<M, B>) {
        let born = game.steps();
        drop_newest(&mut self.fireballs, |fireball| fireball.born >= born);
        for blast in game.blasts() {
            push(
                &mut self.fireballs,
                Fireball::new(blast.centre, float(blast.radius), born),
            );
        }
    }

    /// Forgets what came after so many steps, as for a game that is rewound.
    pub fn go_back_to(&mut self, steps: u64) {
        self.steps = steps;
        self.tracks.go_back_to(steps);
        drop_newest(&mut self.dust, |puff| puff.born > steps);
        drop_newest(&mut self.fireballs, |fireball| fireball.born > steps);
    }

    /// `age` gives the seconds since so many steps had run.
    pub(crate) fn veils(&self, view: &View, age: &dyn Fn(u64) -> f32, visit: &mut dyn FnMut(Veil)) {
        self.tracks.veils(view, visit);
        for puff in &self.dust {
            let share = age(puff.born) / DUST_LIFE;
            if (0.0..1.0).contains(&share) {
                let drift = puff.velocity * (DUST_LIFE * share * (1.0 - share / 2.0));
                let centre = view.relative(puff.start) + drift;
                let radius = DUST_RADII[0] + (DUST_RADII[1] - DUST_RADII[0]) * share;
                // It would fill the screen as the camera drives through it.
                let fade = (1.0 - share) * smoothstep(2.5, 5.0, centre.length());
                let (look, turn) = (
                    (puff.colour, puff.opacity * fade),
                    0.3 * (puff.born % 5) as f32,
                );
                visit(Veil::billboard(
                    view,
                    (centre, radius),
                    turn,
                    Stamp::Puff,
                    look,
                ));
            }
        }
        for fireball in &self.fireballs {
            fireball.veils(view, age(fireball.born), visit);
        }
    }
}
