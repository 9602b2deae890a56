//! Holds the narrow numbers to their definitions, at their ends and between them.

use super::*;

fn any_fx<const F: u32>(rng: &mut Rng) -> Fx<F> {
    Fx(rng.next_u64() as i32 >> (2 + rng.below(29)))
}

#[test]
fn a_real_narrows_to_the_nearest_value_or_saturates() {
    fn check<const F: u32>() {
        let (scale, end) = (f64::from(1 << F), f64::from(i32::MAX));
        assert_worst(0.5, |rng| {
            let value = any_size(rng, 33 - F);
            f64::from(Fx::<F>::from_real(value).0) - (float(value) * scale).clamp(-end, end)
        });
        assert_eq!(
            [Real::MAX, Real::MIN].map(Fx::<F>::from_real),
            [Fx::MAX, -Fx::MAX]
        );
    }
    check::<14>();
    check::<20>();
    check::<30>();
}

#[test]
fn the_quick_ways_to_narrow_are_right_where_they_say() {
    assert_worst(0.0, |rng| {
        let value = any_size(rng, 12);
        let got = Length::from_real_roughly_within(value, 100);
        if value.abs() <= 100 {
            return narrow(got - Length::from_real(value));
        }
        ((narrow(got) - 100.0_f64.copysign(float(value))).abs() - 1.0).max(0.0)
    });
    assert_worst(narrow(Length::DELTA), |rng| {
        let (far, apart) = (any_size(rng, 29), any_size(rng, 10));
        let [from, to] = [far, far + apart].map(Length::from_real_wrapping);
        assert_eq!(from.wrapping_add(to.wrapping_sub(from)), to);
        narrow(to.wrapping_sub(from)) - float(apart)
    });
}

#[test]
fn a_change_of_format_rounds_to_nearest() {
    assert_worst(0.5 * narrow(Length::DELTA), |rng| {
        let value: Fine = any_fx(rng);
        let coarse: Length = value.convert();
        assert_eq!(coarse.convert::<24>().to_real(), coarse.to_real());
        narrow(coarse) - narrow(value)
    });
}

#[test]
fn sums_and_multiples_are_exact() {
    let mut value: Length = fx!(1.5);
    value += fx!(5);
    value -= fx!(0.5);
    assert_eq!(
        [
            value.half(),
            value.times(-3),
            value.over(4),
            value.negated_if(true),
            value.negated_if(false),
        ]
        .map(narrow),
        [3.0, -18.0, 1.5, -6.0, 6.0]
    );
    assert_eq!(Fx::MAX.saturating_add(value), Fx::MAX);
    assert_eq!((-Fx::MAX).saturating_sub(value), Fx(i32::MIN));
    assert_eq!(std::format!("{value:?}"), "6");
}

#[test]
fn comparisons_are_right_on_both_sides_of_each_edge() {
    let limit: Length = Fx(8);
    for bits in -20..=20 {
        let value: Length = Fx(bits);
        assert_eq!(value.is_negative(), bits < 0);
        assert_eq!(value.is_positive(), bits > 0);
        assert_eq!(value.if_positive(limit, -limit) == limit, bits > 0);
        assert_eq!(value.any_above(limit), bits > 8);
        assert_eq!(value.is_within(limit), bits.abs() <= 8);
        assert_eq!(value.within(limit).0, bits.clamp(-8, 8));
        assert_eq!(Fx::any_nonzero(&[value, Fx::ZERO]), bits != 0);
        assert_eq!(
            Fx::all_under(&[value, Fx::ZERO], limit),
            (-8..8).contains(&bits)
        );
        let (product, square) = (value * limit, limit * limit);
        assert_eq!(product.is_positive(), bits > 0);
        assert_eq!(product == square, bits == 8);
        assert_eq!(product < square, bits < 8);
    }
}

#[test]
fn a_rounding_that_saturates_trips_the_guard_unless_it_is_padding() {
    let (most, least) = (Fx(lane::WITHIN), Fx(-lane::WITHIN - 1));
    let guarded = |value: Length, live: Unit| {
        let mut guard = Guard::default();
        let got: Length = value.widen::<16>().round_guarded_where(live, &mut guard);
        assert_eq!(got, value.widen::<16>().round_saturating());
        (got, guard.clamped)
    };
    for (end, past) in [(most, most + Fx::DELTA), (least, least - Fx::DELTA)] {
        assert_eq!(guarded(end, Unit::ONE), (end, false));
        assert_eq!(guarded(past, Unit::ONE), (end, true));
        assert_eq!(guarded(past, Unit::ZERO), (end, false));
        for axis in 0..3 {
            let [inside, outside] = [end, past].map(|value| V3::on_axis(axis, value));
            assert!(inside.is_guarded() && !outside.is_guarded());
            assert_eq!(outside.guarded(&mut Guard::default()), inside);
        }
    }
    let held = |value: Length| value.widen::<16>().round_to::<20>(fx!(6));
    assert_eq!(
        [fx!(-7), fx!(5.5), fx!(6)].map(held),
        [fx!(-6), fx!(5.5), Length::ONE.times(6) - Fx::DELTA]
    );
}

#[test]
fn ratios_of_any_two_formats_round_to_nearest_or_saturate() {
    let end = narrow(Gain::MAX);
    assert_worst(3e-9, |rng| {
        let (top, bottom): (Length, Unit) = (any_fx(rng), Fx(any_fx::<30>(rng).0 | 1));
        let want = (narrow(top) / narrow(bottom)).clamp(-end, end);
        let ways: [Gain; 3] = [
            top.ratio(bottom),
            top.widen::<7>().ratio(bottom.widen::<12>()),
            Fx::quotient(top.to_real(), bottom.to_real()),
        ];
        let error = apart(ways.map(narrow), [want; 3]);
        (error - 0.5 * narrow(Gain::DELTA)).max(0.0) / want.abs().max(STEP)
    });
    let over_zero = |top: Length| -> Gain { top.ratio(Unit::ZERO) };
    assert_eq!(
        [-Fx::ONE, Fx::ZERO, Fx::ONE].map(over_zero),
        [-Fx::MAX, Fx::ZERO, Fx::MAX]
    );
}

#[test]
fn a_value_over_a_larger_root_is_within_1e_8() {
    assert_worst(1e-8, |rng| {
        let (top, other): (Length, Length) = (any_fx(rng), Fx(any_fx::<20>(rng).0 | 1));
        let got = (top * top + other * other).root_below(top);
        narrow(got) - narrow(top) / narrow(top).hypot(narrow(other))
    });
    assert_eq!((Length::ONE * -Length::ONE).root(), Fx::ZERO);
}

#[test]
fn a_rough_reciprocal_is_within_1_in_4000_near_1_and_stops_at_64() {
    assert_worst(0.00025, |rng| {
        let x = Gain::from_real(rng.between(Real::ONE / 2, Real::ONE * 2));
        narrow(x.rough_reciprocal()) * narrow(x) - 1.0
    });
    assert_eq!(Gain::ZERO.rough_reciprocal(), fx!(64));
}

#[test]
fn what_fades_is_within_6e_8_of_the_exponential() {
    // The series is off by 10⁻⁸, which the doublings raise by up to 16 / e.
    assert_worst(6e-8, |rng| {
        let rate = Fx::from_real(any_size(rng, 6).abs());
        let time = Unit::from_real(rng.between(Real::ZERO, Real::ONE));
        narrow(fading(rate, time)) + (-narrow(rate) * narrow(time)).exp_m1()
    });
}

#[test]
fn a_scaled_number_converts_to_and_from_every_format() {
    let (value, length) = (scaled!(-2.5), Length::ONE.times(-5).half());
    assert_eq!(
        [
            length.into(),
            length.widen::<7>().into(),
            length.to_real().into(),
            Scaled::from(-5) / 2,
            [scaled!(1.5), Scaled::ZERO, scaled!(-4)].into_iter().sum(),
        ],
        [value; 5]
    );
    assert_eq!((value.narrow(), value.square()), (length, scaled!(6.25)));
    assert_eq!(value.to_real(), length.to_real());
    assert_eq!(value.times(Direction::Y), V3::on_axis(1, length));
    assert_eq!([value.bits(), scaled!(4).bits()], [2, 3]);
    assert_eq!(
        [value, Scaled::ZERO, -value].map(Scaled::is_positive),
        [false, false, true]
    );
    assert_eq!([value.root(), value - value], [Scaled::ZERO; 2]);
    let tiny = value / Scaled::HUGE;
    assert_eq!([tiny + 0, Scaled::ZERO + tiny], [tiny; 2]);
    assert_eq!(value / 0, -Scaled::HUGE);
    assert_eq!((-Scaled::HUGE).to_real(), -Real::MAX);
    assert_eq!(Scaled::HUGE.narrow::<20>(), Fx(1 << 30));
    assert_eq!(
        [scaled!(2.4), scaled!(2.6)]
            .map(Scaled::narrow::<0>)
            .map(narrow),
        [2.0, 3.0]
    );
}
