//! Keeping a loop to a rate, until it is asked to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use signal_hook::consts::TERM_SIGNALS;

/// The schedule of a loop. Once there is one, Ctrl-C and other requests to terminate only interrupt it, and a second one
/// ends the process.
#[derive(Debug)]
pub struct Pace {
    period: Duration,
    due: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Pace {
    /// So many rounds a second.
    ///
    /// # Errors
    /// If signals cannot be caught.
    pub fn new(rate: u32) -> io::Result<Self> {
        let interrupted = Arc::default();
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        // A closing terminal may send this more than once.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&interrupted))?;
        Ok(Self {
            period: Duration::from_secs(1) / rate.max(1),
            due: Instant::now(),
            interrupted,
        })
    }

    /// Whether the loop should end.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Sleeps until the next round. Oversleeping once slows no later round, and more than one is never made up for.
    pub fn wait(&mut self) {
        let now = Instant::now();
        self.due = (self.due + self.period).max(now.checked_sub(self.period).unwrap_or(now));
        thread::sleep(self.due.saturating_duration_since(now));
    }
}
