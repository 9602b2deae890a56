//! Exponential decay.

use super::{Fx, Unit, fx};

/// The share of a value that is lost in `time` at `rate` per second: 1 − e^(−rate × time). The product
/// is from 0 to 64.
pub(crate) fn fading(rate: Fx<20>, time: Unit) -> Unit {
    // The series is good to 10⁻⁸ up to 1/16. Longer times are halved.
    let mut exponent = rate * time;
    let mut halvings = 0;
    while exponent > Fx::<20>::ONE.over(16).widen() {
        exponent.0 >>= 1;
        halvings += 1;
    }
    let x: Unit = exponent.round();
    let inner =
        Unit::ONE.half() - x.scaled::<30>(Unit::ONE.over(6) - x.scaled::<30>(fx!(0.0416666667)));
    let mut lost = x - x.scaled(x.scaled(inner));
    for _ in 0..halvings {
        lost += lost.scaled(Unit::ONE - lost);
    }
    lost
}
