//! A progress bar on standard error. Only a terminal shows it, and only once the work has taken a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use truestep_assets::Progress;

const PATIENCE: Duration = Duration::from_millis(200);
const TICKS: u64 = 1000;

pub fn showing<T>(work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {elapsed}");
    let bar =
        ProgressBar::new(TICKS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (start, mut shown) = (Instant::now(), "");
    let result = work(&mut |stage, share| {
        if start.elapsed() > PATIENCE {
            if std::mem::replace(&mut shown, stage) != stage {
                bar.set_message(stage);
            }
            bar.set_position((share * TICKS as f64) as u64);
        }
    });
    bar.finish_and_clear();
    result
}
