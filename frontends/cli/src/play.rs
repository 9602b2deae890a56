//! The window and screenshots.

use truestep_host::{HostGame, Session};

#[expect(dead_code)]
pub enum PlayError {
    NoWindow(String),
    Failed(Box<dyn std::error::Error>),
}

pub fn window(_: &mut Session) -> Result<(), PlayError> {
    Err(PlayError::NoWindow("this build has no renderer".into()))
}

pub fn screenshot(_: &HostGame) -> Vec<u8> {
    Vec::new()
}
