//! From decimal text to fixed point, exactly.

use truestep::Real;

/// No `Real` has more digits before its point.
const MAX_WHOLE_DIGITS: i64 = 10;
/// Below 10^-11 everything rounds to zero.
const MAX_LEADING_ZEROS: i64 = 11;

/// The `Real` nearest to a decimal such as `-1_000.25e-2`; `None` if it is not one or does not fit.
///
/// A tie goes toward +∞, the one rule under which adding a whole number never changes the fraction
/// bits, whatever the signs.
pub(crate) fn parse(text: &str) -> Option<Real> {
    let text = text.replace('_', "");
    let negative = text.starts_with('-');
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.chars().chain(fraction.chars());
    let digits: Vec<u32> = digits
        .map(|digit| digit.to_digit(10))
        .collect::<Option<_>>()?;
    if digits.is_empty() {
        return None;
    }

    let zeros = digits.iter().take_while(|&&digit| digit == 0).count();
    let point = whole.len() as i64 - zeros as i64 + parse_exponent(exponent)?;
    if zeros == digits.len() || point < -MAX_LEADING_ZEROS {
        return Some(Real::ZERO);
    }
    if point > MAX_WHOLE_DIGITS {
        return None;
    }
    let (halves, inexact) = half_bits(&digits[zeros..], point);
    let floor = if negative {
        -halves - i128::from(inexact)
    } else {
        halves
    };
    let bits = (floor + 1).div_euclid(2);
    bits.try_into().ok().map(Real::from_bits)
}

/// Saturates, since a huge exponent only ever means zero or too large.
fn parse_exponent(text: &str) -> Option<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    match text.parse::<i32>() {
        Ok(exponent) => Some(exponent.into()),
        Err(error) if *error.kind() == PosOverflow => Some(i32::MAX.into()),
        Err(error) if *error.kind() == NegOverflow => Some(i32::MIN.into()),
        Err(_) => None,
    }
}

/// `0.digits × 10^point` in halves of the last bit, rounded down, and whether anything was lost.
fn half_bits(digits: &[u32], point: i64) -> (i128, bool) {
    const ONE: i128 = 2 << Real::FRAC_NBITS;
    let digit = |index: i64| {
        let digit = usize::try_from(index)
            .ok()
            .and_then(|index| digits.get(index));
        i128::from(digit.copied().unwrap_or(0))
    };
    let whole = (0..point).fold(0, |whole, index| whole * 10 + digit(index));
    // Horner's rule from the last digit. Nested floors of quotients equal the floor of the whole.
    let (mut fraction, mut inexact) = (0, false);
    for index in (point..digits.len() as i64).rev() {
        let tenfold = digit(index) * ONE + fraction;
        inexact |= tenfold % 10 != 0;
        fraction = tenfold / 10;
    }
    (whole * ONE + fraction, inexact)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `units` of 10^-`places`, written out.
    fn decimal(units: i128, places: u32) -> String {
        let (sign, scale) = (if units < 0 { "-" } else { "" }, 10_i128.pow(places));
        let (whole, fraction) = (units.abs() / scale, units.abs() % scale);
        format!("{sign}{whole}.{fraction:0width$}", width = places as usize)
    }

    #[test]
    fn every_spelling_of_a_number_is_the_same_number() {
        for text in [
            "1250",
            "+1_250.0",
            "1.25e3",
            "1.25E+03",
            "125000e-2",
            "0.000125e7",
        ] {
            assert_eq!(parse(text), Some(Real::from(1250)), "{text}");
        }
        // 2^32 / 100,000 = 42,949.67
        assert_eq!(parse("1e-05"), Some(Real::from_bits(42_950)));
        for text in ["-0.0", "0e99999999999", "1e-99999999999", "-1e-11"] {
            assert_eq!(parse(text), Some(Real::ZERO), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_number_or_does_not_fit_is_refused() {
        for text in [
            "nan",
            "-inf",
            "",
            ".",
            "1e",
            "2147483648",
            "-2147483649",
            "1e99999999999",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
        assert_eq!(parse("-2147483648"), Some(Real::MIN));
    }

    #[test]
    fn a_tie_rounds_the_same_way_on_both_sides_of_zero() {
        let (half_bit, one) = (5_i128.pow(33), 10_i128.pow(33));
        assert_eq!(parse(&decimal(half_bit, 33)), Some(Real::DELTA));
        assert_eq!(
            parse(&decimal(half_bit - one, 33)),
            Some(Real::DELTA - Real::ONE)
        );
        assert_eq!(parse(&decimal(half_bit - one - 1, 33)), Some(-Real::ONE));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_decimal_gives_the_nearest_real(units in any::<i64>(), places in 10..25_u32) {
            let text = decimal(units.into(), places);
            prop_assert_eq!(parse(&text), text.parse().ok());
        }

        #[test]
        fn whole_metres_leave_the_fraction_bits_alone(
            picometres in -5_000_000_000_000..5_000_000_000_000_i128,
            metres in -2_000_000..2_000_000_i32,
        ) {
            let moved = picometres + i128::from(metres) * 10_i128.pow(12);
            let home = parse(&decimal(picometres, 12)).unwrap();
            prop_assert_eq!(parse(&decimal(moved, 12)), Some(home + Real::from(metres)));
        }
    }
}
