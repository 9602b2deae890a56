//! Several players at one screen.

use truestep_render::Camera;

use crate::controls::{Controls, Keys};

/// Pixels of black between two parts.
const GAP: u32 = 3;

/// One player's hands and eyes.
pub(crate) struct Driver {
    pub controls: Controls,
    pub camera: Camera,
}

impl Driver {
    /// The first two share the keyboard. Gamepads go to the players from the last back.
    pub fn all(count: usize) -> Vec<Self> {
        let driver = |number| {
            let mut controls = Controls::new(1);
            controls.keys = match number {
                _ if count == 1 => Keys::Both,
                0 => Keys::Letters,
                1 => Keys::Arrows,
                _ => Keys::Neither,
            };
            Self {
                controls,
                camera: Camera::new(),
            }
        };
        (0..count).map(driver).collect()
    }
}

/// The top left corner and the size of one player's part of a screen: halves side by side, or quarters.
pub(crate) fn pane(number: usize, count: usize, screen: [u32; 2]) -> ([u32; 2], [u32; 2]) {
    let divisions = [count.min(2), count.div_ceil(2)].map(|parts| parts as u32);
    let cell = [number as u32 % 2, number as u32 / 2];
    let edge = |axis: usize, line: u32| screen[axis] * line / divisions[axis];
    let corner = [0, 1].map(|axis| edge(axis, cell[axis]) + GAP * cell[axis]);
    (
        corner,
        [0, 1].map(|axis| {
            edge(axis, cell[axis] + 1)
                .saturating_sub(corner[axis])
                .max(1)
        }),
    )
}
