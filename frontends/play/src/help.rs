//! The lists of controls that the HUD shows.

use truestep_game::logic::ControlLabels;

pub(crate) type Help<'a> = Vec<(&'a str, &'a str)>;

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

/// Those that would stop, wind or replace a game, which one that others share does not allow.
pub(crate) const ALONE: [&str; 6] = ["R", "Z K L", "P N", "M", "Back", "Left bumper"];
pub(crate) const SEEKING: (&str, &str) = ("Left Right", "5 s back, on");
pub(crate) const FOLLOWING: (&str, &str) = ("Up Down", "follow another");
pub(crate) const SPLIT: [(&str, &str); 3] = [
    ("W A S D Space", "player 1"),
    ("Arrows Enter", "player 2"),
    ("Gamepads", "from the last back"),
];

/// `walks` is `None` if there is nobody to steer.
pub(crate) fn controls(device: Device, walks: Option<bool>, labels: ControlLabels<'_>) -> Help<'_> {
    let (moves, others): (_, &[_]) = match device {
        Device::Keyboard => (
            ["Up W", "Down S", "Left Right A D", "Space"],
            &[
                ("C", "camera"),
                ("R", "restart"),
                ("Z K L", "rewind, save, load"),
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
    let (both_ways, buttons) = match device {
        Device::Keyboard => ("Up Down W S", ["E", "F", "Q", "G"]),
        Device::Gamepad => (
            "Triggers",
            [
                "Cross up",
                "Cross down",
                "Press left stick",
                "Press right stick",
            ],
        ),
        Device::Pedals => ("Up, Down", [""; 4]),
        Device::Tilt => ("Tip", [""; 4]),
    };
    let mut help: Help<'_> = (moves.into_iter())
        .zip(walks.map_or([""; 4], |walks| if walks { WALKING } else { DRIVING }))
        .collect();
    for (line, own) in help[2..].iter_mut().zip([labels.steer, labels.brake]) {
        line.1 = if own.is_empty() { line.1 } else { own };
    }
    if !labels.throttle.is_empty() {
        help.splice(..2, [(both_ways, labels.throttle)]);
    }
    help.extend(
        buttons
            .into_iter()
            .zip((0..).map(|number| labels.button(number)))
            .chain(others.iter().copied()),
    );
    help.retain(|(key, action)| !key.is_empty() && !action.is_empty());
    help
}
