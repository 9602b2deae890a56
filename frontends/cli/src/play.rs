//! The window.

use truestep_host::Session;
use truestep_minifb::MinifbWindow;

/// Why play ended other than by the player's choice.
pub enum PlayError {
    /// No window opened, for this reason. The session has not been touched.
    NoWindow(String),
    Failed(Box<dyn std::error::Error>),
}

/// Plays in a window until the player quits.
pub fn window(session: &mut Session) -> Result<(), PlayError> {
    let mut window = MinifbWindow::open(&truestep_play::title(session.game()))
        .map_err(|why| PlayError::NoWindow(why.to_string()))?;
    truestep_play::run(&mut window, session).map_err(PlayError::Failed)
}
