//! Turns the uneven time of frames into whole steps.

use core::time::Duration;

use crate::Real;

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Says how many steps to run for each frame, and how far to interpolate poses for drawing.
///
/// It is not part of the simulation: no step depends on it.
///
/// ```
/// use core::time::Duration;
/// use truestep::{Clock, real};
///
/// let mut clock = Clock::new(60);
/// assert_eq!(clock.advance(Duration::from_millis(25)), 1);
/// // Draw `before.interpolate(after, clock.alpha())`, the poses around the last step.
/// assert_eq!(clock.alpha(), real!(0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    rate: u32,
    max_catch_up: u32,
    /// Billionths of a step, so that no time is lost to rounding.
    leftover: u32,
}

impl Clock {
    /// A clock for `rate` steps a second, which catches up by at most 8 steps a frame.
    #[must_use]
    pub const fn new(rate: u32) -> Self {
        Self {
            rate,
            max_catch_up: 8,
            leftover: 0,
        }
    }

    /// Sets the most steps for one frame. Time beyond that is dropped, so that a slow frame does
    /// not make the next one slower.
    #[must_use]
    pub const fn max_catch_up(mut self, steps: u32) -> Self {
        self.max_catch_up = steps;
        self
    }

    /// Adds a frame's time, and returns how many steps to run now.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let rate = u64::from(self.rate);
        let billionths = u64::from(elapsed.subsec_nanos()) * rate + u64::from(self.leftover);
        self.leftover = (billionths % NANOS_PER_SECOND) as u32;
        let due = elapsed
            .as_secs()
            .saturating_mul(rate)
            .saturating_add(billionths / NANOS_PER_SECOND);
        due.min(self.max_catch_up.into()) as u32
    }

    /// The part of a step, from 0 up to 1, that has passed since the last one.
    #[must_use]
    pub fn alpha(&self) -> Real {
        Real::from_bits(((u64::from(self.leftover) << 32) / NANOS_PER_SECOND) as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_frames_lose_no_time() {
        let mut clock = Clock::new(60);
        let frames = [7, 23, 1, 49, 20].iter().cycle().take(5 * 600);
        let steps: u32 = frames
            .map(|&ms| clock.advance(Duration::from_millis(ms)))
            .sum();
        assert_eq!((steps, clock.alpha()), (3600, Real::ZERO));
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut clock = Clock::new(60).max_catch_up(3);
        assert_eq!(clock.advance(Duration::MAX), 3);
        assert!(clock.advance(Duration::from_millis(1)) <= 1);
    }
}
