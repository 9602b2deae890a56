//! Measures the two rates that the HUD shows.

use std::time::Duration;

use truestep_render::Rates;

/// Long enough that one step more or less hardly moves the reading.
const PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(crate) struct Meter {
    elapsed: Duration,
    steps: u32,
    frames: u32,
    /// Over the last whole period.
    pub rates: Option<Rates>,
}

impl Meter {
    /// Counts one frame, which took `elapsed` and ran `steps`.
    pub fn count(&mut self, elapsed: Duration, steps: u32) {
        self.elapsed += elapsed;
        self.steps += steps;
        self.frames += 1;
        if self.elapsed >= PERIOD {
            let per_second = |count: u32| count as f32 / self.elapsed.as_secs_f32();
            let rates = Rates::new(per_second(self.steps), per_second(self.frames));
            *self = Self::default();
            self.rates = Some(rates);
        }
    }
}
