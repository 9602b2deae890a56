//! What is written over the picture.

mod buttons;
mod layout;
mod notes;
mod paint;

use core::time::Duration;

use truestep_game::Outcome;
use truestep_game::logic::Readout;

pub use buttons::Button;

use crate::band::Band;
use crate::view::{float, to_float};
use crate::{Block, Moment, View};

/// The head-up display of one frame. What is `None` or empty is not shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud<'a> {
    /// The player's speed in m/s; negative in reverse.
    pub speed: Option<f32>,
    /// The time on the clock, which stops when the game is won or lost.
    pub clock: Option<Duration>,
    /// The reading of that clock at which time runs out.
    pub clock_limit: Option<Duration>,
    /// The player's place in a race, and how many take part.
    pub place: Option<[usize; 2]>,
    /// How much of a replay has played, from 0 to 1. It shows as a bar.
    pub progress: Option<f32>,
    /// The way to the next flag.
    pub flag: Option<Bearing>,
    /// How fast the game is really running.
    pub rates: Option<Rates>,
    /// Large words in the middle of the screen.
    pub banner: Option<&'a str>,
    /// A line under the banner, or in its place.
    pub hint: Option<&'a str>,
    /// What the level has to say. It takes the place of a missing hint under a banner.
    pub message: Option<&'a str>,
    /// The level's [readouts](truestep_game::Game::readouts).
    pub readouts: &'a [Readout<'a>],
    /// Keys, each with what it does.
    pub keys: &'a [(&'a str, &'a str)],
    /// Drawn over all the rest.
    #[doc(hidden)]
    pub buttons: &'a [Button<'a>],
    /// Whether buttons take the bottom corners, so that the dial moves to the middle.
    #[doc(hidden)]
    pub has_pedals: bool,
    /// How far the picture is darkened behind a menu, from 0 to 1.
    pub shade: f32,
}

/// The way to a place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bearing {
    /// Radians from straight into the screen; positive to the right.
    pub angle: f32,
    /// Metres from the player, on the level.
    pub distance: f32,
}

impl Bearing {
    /// A bearing from its parts.
    pub const fn new(angle: f32, distance: f32) -> Self {
        Self { angle, distance }
    }
}

/// Measured against a real clock. The two are independent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rates {
    /// Simulation steps a second.
    pub steps: f32,
    /// Frames drawn a second.
    pub frames: f32,
}

impl Rates {
    /// Rates from their parts.
    pub const fn new(steps: f32, frames: f32) -> Self {
        Self { steps, frames }
    }
}

/// A level's description shows for so many seconds, until it has a message.
const DESCRIPTION_SECONDS: u64 = 7;

impl<'a> Hud<'a> {
    /// All that the game itself can tell, but for its readouts, which need room. The caller may add those, rates,
    /// keys and a hint.
    pub fn new<M: Block, B: AsRef<[u8]>>(moment: &Moment<'a, M, B>, view: &View) -> Self {
        let (game, seat) = (moment.game, moment.seat());
        let goal = seat
            .destination()
            .filter(|_| seat.outcome() == Outcome::Playing);
        let flag = goal.zip(seat.body()).map(|(goal, player)| {
            let way = to_float(goal.position - moment.pose(&player).position);
            Bearing {
                angle: view.bearing(way),
                distance: way.with_y(0.0).length(),
            }
        });
        let clock = |steps: u64| Duration::from_secs(steps) / game.rate();
        let is_early = game.steps() < DESCRIPTION_SECONDS * u64::from(game.rate())
            && game.outcome() == Outcome::Playing;
        Self {
            message: game
                .message()
                .or(is_early.then(|| game.level().description())),
            place: seat.place().map(|place| [place, game.seats().count()]),
            speed: seat.vehicle().map(|player| float(player.speed())),
            clock: Some(clock(seat.finished_at().unwrap_or(game.steps()))),
            clock_limit: game.level().time_limit().map(|steps| clock(steps.into())),
            flag,
            banner: match seat.outcome() {
                // With nobody to steer, the winner may be one of several at the keys.
                Outcome::Won if game.player_body().is_none() => Some("Game over"),
                Outcome::Won => Some("You won!"),
                Outcome::Lost if game.outcome() == Outcome::Won => Some("Finished"),
                Outcome::Lost => Some("You lost"),
                _ => None,
            },
            ..Self::default()
        }
    }

    /// Paints it alone, for another renderer to lay over its picture: `0xAARRGGBB`, with the colours multiplied by alpha.
    #[doc(hidden)]
    pub fn paint_alone(&self, [width, height]: [u32; 2], pixels: &mut [u32]) {
        pixels.fill(0);
        self.paint(&mut Band::flat(
            pixels,
            embedded_graphics::prelude::Size::new(width, height),
        ));
    }
}

/// Shows minutes, seconds and tenths.
struct Time(Duration);

impl core::fmt::Display for Time {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (seconds, tenths) = (self.0.as_secs(), self.0.subsec_millis() / 100);
        write!(f, "{}:{:02}.{tenths}", seconds / 60, seconds % 60)
    }
}

/// Shows a place as "2nd of 4".
struct Place([usize; 2]);

impl core::fmt::Display for Place {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let [place, count] = self.0;
        let ending = ["th", "st", "nd", "rd"].get(place).unwrap_or(&"th");
        write!(f, "{place}{ending} of {count}")
    }
}
