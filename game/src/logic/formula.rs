//! Formulas, as the steps of a stack machine.

use truestep::Real;

use super::Operator;
use crate::wire::wire_enum;

/// Declares functions of the formula language. A code keeps its meaning for ever.
macro_rules! functions {
    ($(#[$meta:meta])* $name:ident { $($code:literal => $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)+
        }

        impl $name {
            /// Each, with what a level calls it.
            #[doc(hidden)]
            pub const ALL: &[(&str, Self)] = &[$(($word, Self::$variant),)+];
        }

        $crate::wire::wire_enum!($name { $($code => $variant),+ });
    };
}
pub(super) use functions;

/// One step of a formula. It takes its arguments off a stack, the last from the top, and leaves one value.
///
/// Every value is a [`Real`]. Zero is false, and a body is the bits of its handle, or zero for none. A group is
/// an index of [`LogicDef::groups`](super::LogicDef::groups).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    /// Itself.
    Number(Real),
    /// A variable's value.
    Variable(u8),
    /// The body in a slot.
    Body(u32),
    /// Arithmetic.
    Apply(Operator),
    /// Something that the game knows.
    Sense(Sense),
    /// Something about a body; zero if it is gone.
    Gauge(Gauge),
    /// A seeded number between two others.
    Random,
    /// The metres between two bodies' origins.
    Distance,
    /// Whether a body is in a group.
    Is(u16),
    /// How many bodies a group has.
    Count(u16),
    /// How many of those have their centre of mass inside a body.
    Inside(u16),
    /// The speed of the fastest of them.
    Fastest(u16),
    /// The one that is nearest to x, y and z.
    Nearest(u16),
    /// Where a joint's main axis stands, in degrees or metres.
    Travel(u32),
    /// The greatest stress in a deformable thing that is a structure, in megapascals.
    Stress(u32),
}

impl Op {
    /// How many values it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Apply(operator) => operator.arity(),
            Self::Gauge(_) | Self::Is(_) | Self::Inside(_) => 1,
            Self::Random | Self::Distance => 2,
            Self::Nearest(_) => 3,
            _ => 0,
        }
    }
}

wire_enum!(Op {
    0 => Number(number),
    1 => Variable(index),
    2 => Body(slot),
    3 => Apply(operator),
    4 => Sense(sense),
    5 => Gauge(gauge),
    6 => Random,
    7 => Distance,
    8 => Is(group),
    9 => Count(group),
    10 => Inside(group),
    11 => Fastest(group),
    12 => Nearest(group),
    13 => Travel(joint),
    14 => Stress(deformable),
});

functions! {
    /// What a formula can know of the game. docs/triggers.md has each one's meaning.
    Sense {
        0 => Time = "time",
        1 => Player = "player",
        2 => Checkpoints = "checkpoints",
        3 => Playing = "playing",
        4 => Throttle = "throttle",
        5 => Brake = "brake",
        6 => Steer = "steer",
        7 => Button1 = "button1",
        8 => Button2 = "button2",
        9 => Button3 = "button3",
        10 => Button4 = "button4",
        11 => It = "it",
        12 => Other = "other",
        13 => Impact = "impact",
        14 => New = "new",
    }
}

impl Sense {
    /// Whether only a trigger has it. Elsewhere it is zero.
    #[doc(hidden)]
    pub fn needs_trigger(self) -> bool {
        !matches!(
            self,
            Self::Time | Self::Player | Self::Checkpoints | Self::Playing
        )
    }
}

functions! {
    /// What a formula can know of a body. docs/triggers.md has each one's meaning.
    Gauge {
        0 => X = "x",
        1 => Y = "y",
        2 => Z = "z",
        3 => Vx = "vx",
        4 => Vy = "vy",
        5 => Vz = "vz",
        6 => Wx = "wx",
        7 => Wy = "wy",
        8 => Wz = "wz",
        9 => Speed = "speed",
        10 => Upright = "upright",
        11 => Heading = "heading",
        12 => Pitch = "pitch",
        13 => Roll = "roll",
        14 => Mass = "mass",
        15 => Exists = "exists",
    }
}
