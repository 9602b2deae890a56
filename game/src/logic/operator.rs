//! The arithmetic of formulas. The baker uses it too, so a number is the same whenever it is worked out.

use truestep::math::{self, mul};
use truestep::{Real, Rng, Vec3, real};

use super::formula::functions;

functions! {
    /// A function of numbers alone. Angles are in degrees. A result that is too large saturates, and one that
    /// does not exist is zero.
    Operator {
        0 => Add = "+",
        1 => Subtract = "-",
        2 => Multiply = "*",
        3 => Divide = "/",
        4 => Remainder = "%",
        5 => Less = "<",
        6 => AtMost = "<=",
        7 => Equal = "==",
        8 => Unequal = "!=",
        9 => AtLeast = ">=",
        10 => Greater = ">",
        11 => And = "and",
        12 => Or = "or",
        13 => Not = "not",
        14 => If = "if",
        15 => Min = "min",
        16 => Max = "max",
        17 => Clamp = "clamp",
        18 => Abs = "abs",
        19 => Floor = "floor",
        20 => Square = "square",
        21 => Sqrt = "sqrt",
        22 => Hypot = "hypot",
        23 => Sin = "sin",
        24 => Cos = "cos",
        25 => Atan2 = "atan2",
        26 => Mix = "mix",
        27 => Smooth = "smooth",
        28 => Noise = "noise",
        29 => Round = "round",
    }
}

impl Operator {
    /// How many numbers it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Not
            | Self::Abs
            | Self::Floor
            | Self::Round
            | Self::Square
            | Self::Sqrt
            | Self::Sin
            | Self::Cos => 1,
            Self::If | Self::Clamp | Self::Mix | Self::Smooth => 3,
            _ => 2,
        }
    }

    /// Its result. Arguments that are missing count as zero.
    #[doc(hidden)]
    pub fn apply(self, arguments: &[Real]) -> Real {
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).copied().unwrap_or_default());
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => mul(a, b),
            Self::Divide => quotient(a, b),
            Self::Remainder => a.checked_rem_euclid(b).unwrap_or_default(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Greater => (a > b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            Self::Not => (a == 0).into(),
            Self::If if a != 0 => b,
            Self::If => c,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Clamp => a.max(b).min(c),
            Self::Abs => a.saturating_abs(),
            Self::Floor => a.floor(),
            Self::Round => a.saturating_round(),
            Self::Square => mul(a, a),
            Self::Sqrt => math::sqrt(a).unwrap_or_default(),
            Self::Hypot => Vec3::new(a, b, Real::ZERO).length(),
            Self::Sin => math::sin(radians(a)),
            Self::Cos => math::cos(radians(a)),
            Self::Atan2 => degrees(math::atan2(a, b)),
            Self::Mix => mix(a, b, c),
            Self::Smooth => ease(quotient(c.saturating_sub(a), b.saturating_sub(a))),
            Self::Noise => noise(a, b),
        }
    }
}

pub(crate) fn radians(degrees: Real) -> Real {
    math::radians(degrees % 360)
}

pub(crate) fn degrees(radians: Real) -> Real {
    mul(radians, real!(57.2957795131))
}

fn quotient(top: Real, bottom: Real) -> Real {
    math::div(top, bottom).unwrap_or(match (top < 0) == (bottom < 0) {
        _ if bottom == 0 => Real::ZERO,
        true => Real::MAX,
        false => Real::MIN,
    })
}

fn mix(from: Real, to: Real, share: Real) -> Real {
    from.saturating_add(mul(to.saturating_sub(from), share))
}

/// From 0 to 1, and level at both ends.
fn ease(share: Real) -> Real {
    let share = share.clamp(Real::ZERO, Real::ONE);
    mul(mul(share, share), real!(3) - share * 2)
}

/// Value noise: a seeded number from -1 to 1 at each whole point, eased between them.
fn noise(x: Real, z: Real) -> Real {
    let corner = |across: i64, down: i64| {
        let [column, row] = [x.to_num::<i64>() + across, z.to_num::<i64>() + down];
        let seed = Rng::new(column as u64).next_u64() ^ row as u64;
        Rng::new(seed).between(Real::NEG_ONE, Real::ONE)
    };
    let line = |down| mix(corner(0, down), corner(1, down), ease(x.frac()));
    mix(line(0), line(1), ease(z.frac()))
}
