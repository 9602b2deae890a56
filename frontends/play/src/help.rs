//! The lists of controls that the HUD shows.

pub(crate) type Help = Vec<(&'static str, &'static str)>;

/// What the player has used last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Keyboard,
    Gamepad,
    /// A touch screen, with pedals on it.
    Pedals,
    /// The same, with the throttle on its pitch.
    Tilt,
}

const DRIVING: [&str; 4] = ["accelerate", "brake, reverse", "steer", "lock the wheels"];
const WALKING: [&str; 4] = ["walk on", "walk back", "walk aside", "jump"];

/// `walks` is `None` if there is nobody to steer.
pub(crate) fn controls(device: Device, walks: Option<bool>) -> Help {
    let (moves, others): (_, &[_]) = match device {
        Device::Keyboard => (
            ["Up W", "Down S", "Left Right A D", "Space"],
            &[
                ("C", "camera"),
                ("R", "restart"),
                ("P N", "pause, one step"),
                ("M", "levels"),
                ("X", "debug view"),
                ("H", "hide this"),
                ("Esc", "quit"),
            ],
        ),
        Device::Gamepad => (
            ["Right trigger", "Left trigger", "Left stick", "B"],
            &[
                ("Right bumper", "camera"),
                ("Right stick", "look around"),
                ("Back", "restart"),
                ("Start", "pause, menu"),
                ("Left bumper", "one step"),
                ("Y", "hide this"),
            ],
        ),
        Device::Pedals => (["Gas", "Brake", "Roll, or drag", "Lock"], &[]),
        Device::Tilt => (["Tip away", "Tip back", "Roll", "Lock"], &[]),
    };
    let actions = walks
        .into_iter()
        .flat_map(|walks| if walks { WALKING } else { DRIVING });
    moves
        .into_iter()
        .zip(actions)
        .chain(others.iter().copied())
        .collect()
}
