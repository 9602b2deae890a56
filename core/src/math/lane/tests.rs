//! Holds this processor's widest lanes to the scalar lane, one operation at a time.

use super::*;
use crate::Rng;

/// Values of every size, with the ends of the ranges among them.
fn random<L: Lane>(rng: &mut Rng) -> L {
    let mut lane = L::zeroed();
    for value in lane.values_mut() {
        *value = match rng.below(8) {
            0 => [0, 1, -1, WITHIN, -WITHIN - 1][rng.below(5) as usize],
            _ => (rng.next_u64() as i32) >> (1 + rng.below(31)),
        };
    }
    lane
}

struct Arithmetic;

impl Kernel for Arithmetic {
    fn run<L: Lane>(self) {
        let mut rng = Rng::new(1);
        let mut clamps = 0;
        for _ in 0..20_000 {
            let [a, b, c, d]: [L; 4] = core::array::from_fn(|_| random(&mut rng));
            let bits = 2 + rng.below(31);
            let wide = L::wide_minus(L::wide_plus(a.times(b), c.times(c)), c.times(d));
            let (mut clamped, mut scalar_clamped, mut greater) = (false, false, false);
            let within = L::narrow_within(wide, bits, d, &mut clamped);
            let plain = L::narrow(a.times(b), 30);
            let got = [
                a.plus(b),
                a.minus(b),
                a.least(b),
                a.most(b),
                a.if_greater(b, c, d),
                plain,
                within,
            ];
            for i in 0..L::WIDTH {
                let [a, b, c, d] = [a, b, c, d].map(|lane| lane.values()[i]);
                let wide = a.times(b) + c.times(c) - c.times(d);
                let nearest = (wide + (1 << (bits - 1))) >> bits;
                let within = nearest.clamp((-WITHIN - 1).into(), WITHIN.into());
                scalar_clamped |= within != nearest && d != 0;
                greater |= a > b;
                let plain = i32::narrow(a.times(b), 30);
                let want = [
                    a + b,
                    a - b,
                    a.min(b),
                    a.max(b),
                    if a > b { c } else { d },
                    plain,
                    within as i32,
                ];
                assert_eq!(got.map(|lane| lane.values()[i]), want);
            }
            assert_eq!((clamped, a.any_greater(b)), (scalar_clamped, greater));
            assert!((0..L::WIDTH).all(|i| a.or(b).values()[i] == a.values()[i] | b.values()[i]));
            assert!(
                !a.minus(a).has_any(!0)
                    && a.has_any(!0) == a.values().iter().any(|&value| value != 0)
            );
            let (limit, small) = (6 << 24, a.least(L::splat(1 << 20)).most(L::splat(-1 << 20)));
            let (held, doubled) = (
                L::narrow_to(a.times(b), 22, limit),
                small.doubled(8).halved(3),
            );
            let widened = L::narrow(L::wide_plus(a.widen(24), small.times(small)), 32);
            for i in 0..L::WIDTH {
                let [a, b, small] = [a, b, small].map(|lane| i64::from(lane.values()[i]));
                let want = [
                    ((a * b + (1 << 21)) >> 22).clamp((-limit).into(), i64::from(limit) - 1),
                    small << 5,
                    ((a << 24) + small * small + (1 << 31)) >> 32,
                ];
                assert_eq!(
                    [held, doubled, widened].map(|lane| i64::from(lane.values()[i])),
                    want
                );
            }
            clamps += u32::from(clamped);
        }
        assert!(
            (1_000..19_000).contains(&clamps),
            "both paths must be taken"
        );
    }
}

struct Transposition;

impl Kernel for Transposition {
    fn run<L: Lane>(self) {
        let blocks: [Block; 8] =
            core::array::from_fn(|lane| core::array::from_fn(|word| (10 * lane + word) as i32));
        let words = L::gather(|lane| &blocks[lane]);
        for (lane, block) in blocks.iter().enumerate().take(L::WIDTH) {
            assert_eq!(&words.map(|word| word.values()[lane]), block);
        }
        let mut stored = std::vec::Vec::new();
        L::scatter(words, |_, block| stored.push(block));
        assert_eq!(stored, blocks[..L::WIDTH]);
    }
}

#[test]
fn every_lane_rounds_saturates_and_flags_alike() {
    Lanes::Scalar.run(Arithmetic);
    Lanes::widest().run(Arithmetic);
}

#[test]
fn scatter_undoes_gather() {
    Lanes::Scalar.run(Transposition);
    Lanes::widest().run(Transposition);
}

#[test]
fn a_product_from_halves_is_exact() {
    let mut rng = crate::Rng::new(1);
    let ends = [
        i32::MIN,
        i32::MIN + 0xffff,
        -0x1_0000,
        -1,
        0,
        1,
        0x8000,
        0xffff,
        i32::MAX - 0xffff,
        i32::MAX,
    ];
    let others: [i32; 500] = core::array::from_fn(|i| rng.next_u64() as i32 >> (i % 32));
    for &a in ends.iter().chain(&others) {
        for &b in ends.iter().chain(&others) {
            assert_eq!(
                super::scalar::product_by_halves(a, b),
                i64::from(a) * i64::from(b)
            );
            assert_eq!(
                super::scalar::unsigned_product_by_halves(a as u32, b as u32),
                u64::from(a as u32) * u64::from(b as u32)
            );
        }
    }
}

#[test]
fn a_kernel_runs_on_the_lanes_that_were_asked_for() {
    struct Width<'a>(&'a mut usize);

    impl Kernel for Width<'_> {
        fn run<L: Lane>(self) {
            *self.0 = L::WIDTH;
        }
    }

    for lanes in [Lanes::Scalar, Lanes::widest()] {
        let mut width = 0;
        lanes.run(Width(&mut width));
        assert_eq!(width, lanes.width());
    }
    #[cfg(target_arch = "x86_64")]
    assert_eq!(
        Lanes::widest() == Lanes::Avx2,
        std::is_x86_feature_detected!("avx2")
    );
}

struct Transfers;

impl Kernel for Transfers {
    fn run<L: Lane>(self) {
        let block =
            |item: usize| -> Block { core::array::from_fn(|word| (10 * item + word) as i32) };
        let mut items: [Block; 16] = core::array::from_fn(block);
        let mut slots = [L::zeroed(); 2];
        let mut seated = [[L::zeroed(); 8]; 2];
        for (side, slots) in slots.iter_mut().enumerate() {
            for (lane, slot) in slots.values_mut().iter_mut().enumerate() {
                let (item, place) = (2 * lane + side, side * L::WIDTH + lane);
                *slot = item as i32;
                seat(
                    bytemuck::cast_slice_mut(&mut seated),
                    L::WIDTH,
                    place,
                    &items[item],
                );
            }
        }
        let copies = &mut [None; 2];
        let viewed: [&[L; 8]; 2] = view_both(&items, &slots, [true; 2], copies);
        for (side, viewed) in viewed.into_iter().enumerate() {
            assert_eq!(
                bytemuck::bytes_of(viewed),
                bytemuck::bytes_of(&seated[side])
            );
            let mut stored = [[0; 8]; 8];
            spread::<L, _, _>(viewed, &mut stored);
            assert!((0..L::WIDTH).all(|lane| stored[lane] == block(2 * lane + side)));
        }
        with_both(
            &mut items,
            &slots,
            [true; 2],
            |[first, second]: [&mut [L; 8]; 2]| core::mem::swap(first, second),
        );
        for (item, got) in items.into_iter().enumerate() {
            assert_eq!(got, block(item ^ usize::from(item < 2 * L::WIDTH)));
        }
    }
}

#[test]
fn structs_reach_their_own_lanes_and_come_back() {
    Lanes::Scalar.run(Transfers);
    Lanes::widest().run(Transfers);
}
