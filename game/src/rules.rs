//! How a game is won and lost.

use core::fmt;

use truestep::{Real, Vec3};

use crate::wire::{Fixed, Sink, Wire, read, wire_struct};

/// Where a game stands. Once won or lost it stays so, while the world goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Neither won nor lost yet.
    Playing,
    /// The player reached the goal, or a trigger said so.
    Won,
    /// The player fell off the world or ran out of time, or a trigger said so.
    Lost,
}

impl Outcome {
    /// `playing`, `won` or `lost`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Fixed for Outcome {
    const SIZE: usize = 1;
}

impl Wire for Outcome {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let code = usize::from(read::<u8>(bytes)?);
        [Self::Playing, Self::Won, Self::Lost].get(code).copied()
    }

    fn write(&self, sink: &mut Sink) {
        (*self as u8).write(sink);
    }
}

/// The flag to drive to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goal {
    /// The foot of the flag.
    pub position: Vec3,
    /// How near the player's centre of mass must come, in metres.
    pub radius: Real,
}

wire_struct!(Goal {
    position: Vec3,
    radius: Real
});

impl Goal {
    /// A goal from its parts.
    pub const fn new(position: Vec3, radius: Real) -> Self {
        Self { position, radius }
    }

    pub(crate) fn is_reached_from(&self, position: Vec3) -> bool {
        let gap = position - self.position;
        // The box spares a chip the square root on nearly every step.
        let inside_box = [gap.x, gap.y, gap.z]
            .iter()
            .all(|along| along.saturating_abs() <= self.radius);
        inside_box && gap.length() <= self.radius
    }
}

/// A level's ways to win and to lose. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Reaching this wins.
    pub goal: Option<Goal>,
    /// Falling below this height, in metres, loses.
    pub fall_below: Option<Real>,
    /// Not having won after this many steps loses.
    pub time_limit: Option<u32>,
}

wire_struct!(Rules { goal: Option<Goal>, fall_below: Option<Real>, time_limit: Option<u32> });

impl Rules {
    /// The outcome after `steps`, with the player's centre of mass at `player`.
    pub(crate) fn judge(&self, steps: u64, player: Option<Vec3>, goal_counts: bool) -> Outcome {
        let arrived = |at| goal_counts && self.goal.is_some_and(|goal| goal.is_reached_from(at));
        let fell = |at| self.has_fallen(at);
        let late = self
            .time_limit
            .is_some_and(|limit| steps >= u64::from(limit));
        if player.is_some_and(arrived) {
            Outcome::Won
        } else if late || player.is_some_and(fell) {
            Outcome::Lost
        } else {
            Outcome::Playing
        }
    }

    pub(crate) fn has_fallen(&self, player: Vec3) -> bool {
        self.fall_below.is_some_and(|floor| player.y < floor)
    }

    pub(crate) fn moved_by(mut self, offset: Vec3) -> Self {
        if let Some(goal) = &mut self.goal {
            goal.position += offset;
        }
        self.fall_below = self.fall_below.map(|floor| floor.saturating_add(offset.y));
        self
    }
}

/// All the state that the rules keep. The game's hash covers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub steps: u64,
    pub outcome: Outcome,
    /// The step that won or lost the game.
    pub finished_at: Option<u64>,
    /// How long the player has lain turned over with the throttle open.
    pub stranded_steps: u32,
    /// A running hash of every event and every reading of a probe.
    pub observed: u64,
}

wire_struct!(Progress {
    steps: u64, outcome: Outcome, finished_at: Option<u64>, stranded_steps: u32, observed: u64,
});

impl Progress {
    pub(crate) const START: Self = Self {
        steps: 0,
        outcome: Outcome::Playing,
        finished_at: None,
        stranded_steps: 0,
        observed: 0,
    };

    /// Takes `verdict` unless the game was over already.
    pub(crate) fn decide(&mut self, verdict: Outcome) {
        if self.outcome == Outcome::Playing && verdict != Outcome::Playing {
            self.outcome = verdict;
            self.finished_at = Some(self.steps);
        }
    }
}
