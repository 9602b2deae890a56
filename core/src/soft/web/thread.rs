//! Threads: XPBD constraints on the distance between two nodes (Macklin, Müller and Chentanez, 2016).

use bytemuck::must_cast;

use super::weave::Strand;
use super::{COLOURS, WebMut};
use crate::Lanes;
use crate::math::lane::{self, Kernel, Lane, lane_struct, rarely};
use crate::math::{Fx, Gain, Guard, Scaled, Unit, V3, fx};
use crate::soft::swarm::{LIMIT, Node, Place, Span, Swarm, held};

/// The `strength` of a thread that has just torn, and of one whose faces have gone too.
pub(super) const FRAYING: Span = Fx(-1);
pub(super) const TORN: Span = Fx(-2);

/// The part of the way between its ends by which a thread is too long.
type Excess<L = i32> = Fx<28, L>;

lane_struct! {
    struct Thread {
        /// The first in the low half, and the second in the high.
        ends: L,
        /// One over its length at rest.
        inverse: Fx<21, L>,
        /// The part of its excess by which each end is moved in a tick.
        gains: [Fx<31, L>; 2],
        /// The excess at which it tears.
        limit: Excess<L>,
        /// A [`Scaled`]: its stiffness over the unit of mass.
        stiffness: [L; 2],
        /// How far the tension that tears it would move the unit of mass in a tick with no load.
        strength: Span<L>,
    }
}

/// The part of its error that a constraint undoes in a tick, given its stiffness × tick² over its mass.
///
/// XPBD has s / (1 + s). But neighbours put back half of what it undoes, on average, so a chain would be too soft by
/// an amount that grows with the resolution. With s / (1 + s / 2) it carries a steady load by Hooke's law exactly.
pub(super) fn gain_of(stiffness: Scaled) -> Scaled {
    (stiffness / (stiffness / 2 + 1)).min(Scaled::ONE)
}

impl Thread {
    /// [`regain`](Self::regain) must follow.
    pub(super) fn new(strand: &Strand, swarm: &Swarm) -> Self {
        let strength = strand.strength * swarm.pace.square() / swarm.unit_mass;
        Self {
            ends: (strand.ends[0] | strand.ends[1] << 16) as i32,
            inverse: Fx::from_real((Scaled::ONE / strand.length).to_real()),
            gains: [Fx::ZERO; 2],
            limit: Fx::MAX,
            stiffness: must_cast(strand.stiffness / swarm.unit_mass),
            strength: strength.narrow().max(Fx::DELTA),
        }
    }

    #[inline]
    pub(crate) fn nodes(&self) -> [usize; 2] {
        [self.ends & 0xffff, self.ends >> 16].map(|end| end as usize)
    }

    pub(crate) fn is_torn(&self) -> bool {
        self.strength.is_negative()
    }

    /// Whether it was made not to stretch.
    fn is_taut(&self) -> bool {
        must_cast::<_, Scaled>(self.stiffness).bits() > Scaled::HUGE.bits() / 2
    }

    pub(super) fn holds_taut(&self) -> bool {
        self.is_taut() && !self.is_torn()
    }

    /// Whether its strength is in range.
    pub(super) fn may_tear(&self) -> bool {
        self.strength < Span::ONE.times(128)
    }

    pub(super) fn length(&self) -> Span {
        Gain::ONE.ratio(self.inverse)
    }

    pub(super) fn cut(&mut self, state: Span) {
        (self.gains, self.limit, self.strength) = ([Fx::ZERO; 2], Fx::MAX, state);
    }

    /// Follows a change of its nodes' weights. `square` is that of a tick, over its passes. The one that
    /// `strength` is for is `longer` times that.
    pub(super) fn regain(&mut self, nodes: &[Node], square: Scaled, longer: i32) {
        let weights = self.nodes().map(|node| nodes[node].weight);
        let total = Scaled::from(weights[0]) + weights[1];
        if self.is_torn() || !total.is_positive() {
            return self.cut(self.strength);
        }
        let each = match self.is_taut() {
            true => Scaled::ONE,
            false => gain_of(must_cast::<_, Scaled>(self.stiffness) * square * total),
        } / total;
        let gains: [Unit; 2] = weights.map(|weight| (each * weight).narrow());
        self.gains = gains.map(|gain| Fx(gain.0.saturating_mul(2)));
        if self.may_tear() {
            let strain = Scaled::from(self.strength) * self.inverse / each / longer;
            self.limit = (strain / (strain + 1)).narrow();
        }
    }
}

/// 1 − rest / length, from the way between the ends, if in every lane that is within about an eighth.
#[inline(always)]
fn near_excess<L: Lane>(way: Place<L>, inverse: Fx<21, L>) -> Option<Fx<33, L>> {
    let stretched = way * inverse;
    if !Fx::all_under(&stretched.round::<12>().0, fx!(2)) {
        return None;
    }
    let stretched: V3<28, L> = stretched.round();
    let error = stretched.dot(stretched) - Excess::splat(Excess::ONE).widen::<28>();
    if !Fx::all_under(&[error.round::<24>()], fx!(0.25)) {
        return None;
    }
    // The series of 1 − 1/√(1 + e), which is within 0.2% there.
    let error: Fx<32, L> = error.round();
    let term = |value: Unit| Fx::<32, L>::splat(value.convert());
    let sum = term(fx!(0.3125)) - term(fx!(0.2734375)).scaled(error);
    let sum = term(fx!(0.375)) - sum.scaled(error);
    // In a format that makes each later product a high word.
    let rest = sum.scaled(error).scaled(error);
    Some(Fx((error - rest - rest).0))
}

/// Where a thread that is near its length puts its ends, if they stay in range and it does not tear.
#[inline(always)]
fn usual_ends<L: Lane>(thread: &Thread<L>, [a, b]: [Place<L>; 2]) -> Option<[Place<L>; 2]> {
    let way = b - a;
    let excess = near_excess(way, thread.inverse)?;
    let [a, b] = [
        a + way.scaled::<32>((excess * thread.gains[0]).round()),
        b - way.scaled::<32>((excess * thread.gains[1]).round()),
    ];
    let is_whole = !Fx(excess.0.halved(5)).any_above(thread.limit);
    if is_whole && Fx::all_under(&[a[0], a[1], a[2], b[0], b[1], b[2]], Fx(LIMIT)) {
        Some([a, b])
    } else {
        None
    }
}

/// The same at any length.
fn far_excess(way: Place, inverse: Fx<21>) -> Excess {
    let shortness: Excess = Fx::<0>(1).widen::<30>().ratio(way.length() * inverse);
    Excess::ONE - shortness
}

struct Pull<'a> {
    threads: &'a mut [Thread],
    nodes: &'a mut [Node],
    /// Where each colour ends.
    colours: &'a [u32; COLOURS],
    passes: u8,
    fraying: &'a mut u32,
    guard: &'a mut Guard,
}

impl Pull<'_> {
    /// Solves the threads from `first`. Lanes past `last` repeat it, to the same effect.
    #[inline(always)]
    fn batch<L: Lane>(&mut self, first: usize, last: usize) {
        let mut copy = None;
        let thread: &Thread<L> = lane::view::<L, _, _>(
            &mut copy,
            #[inline(always)]
            |lane| {
                &self.threads[if L::WIDTH == 1 {
                    first
                } else {
                    last.min(first + lane)
                }]
            },
        );
        let second = thread.ends.halved(16);
        let (slots, mut is_usual) = ([thread.ends.minus(second.doubled(16)), second], false);
        lane::with_both::<L, Node, Node<L>>(
            self.nodes,
            &slots,
            [true; 2],
            #[inline(always)]
            |[a, b]| {
                if let Some(ends) = usual_ends(thread, [a.place, b.place]) {
                    ([a.place, b.place], is_usual) = (ends, true);
                }
            },
        );
        if !is_usual {
            rarely();
            self.with_care(first..(first + L::WIDTH).min(last + 1));
        }
    }

    /// For any threads. One that is usual ends as it would in a batch.
    #[inline(never)]
    fn with_care(&mut self, threads: core::ops::Range<usize>) {
        for thread in &mut self.threads[threads] {
            let [a, b] = thread.nodes().map(|node| self.nodes[node].place);
            let ends = usual_ends(thread, [a, b]).unwrap_or_else(|| {
                let excess = far_excess(b - a, thread.inverse);
                // No part of a move is longer than the way, or than the thread at rest.
                let moves = thread.gains.map(|gain| (b - a).scaled(excess.scaled(gain)));
                if excess > thread.limit {
                    thread.cut(FRAYING);
                    *self.fraying += 1;
                }
                [a + moves[0], b - moves[1]].map(|end| held(end, self.guard))
            });
            for (node, end) in thread.nodes().into_iter().zip(ends) {
                self.nodes[node].place = end;
            }
        }
    }

    /// After the last come those that found no colour.
    #[inline(always)]
    fn colour<L: Lane>(&mut self, colour: usize, is_backward: bool) {
        let end_of = |colour| self.colours.get(colour).map(|&end: &u32| end as usize);
        let start = colour.checked_sub(1).and_then(end_of).unwrap_or(0);
        match end_of(colour) {
            None if is_backward => {
                for thread in (start..self.threads.len()).rev() {
                    self.one_by_one(thread..thread + 1);
                }
            }
            None => self.one_by_one(start..self.threads.len()),
            Some(end) if L::WIDTH > 1 => {
                for first in (start..end).step_by(L::WIDTH) {
                    self.batch::<L>(first, end - 1);
                }
            }
            Some(end) if start < end => self.one_by_one(start..end),
            Some(_) => {}
        }
    }

    #[inline(never)]
    fn one_by_one(&mut self, threads: core::ops::Range<usize>) {
        for thread in threads {
            self.batch::<i32>(thread, thread);
        }
    }
}

impl Kernel for Pull<'_> {
    /// The first colours go last, so they end the nearest to their lengths.
    #[inline(always)]
    fn run<L: Lane>(mut self) {
        if self.passes > 1 {
            for colour in 0..=COLOURS {
                self.colour::<L>(colour, false);
            }
        }
        for colour in (0..=COLOURS).rev() {
            self.colour::<L>(colour, true);
        }
    }
}

impl WebMut<'_> {
    #[inline(never)]
    pub(super) fn solve_threads(&mut self, lanes: Lanes, guard: &mut Guard) {
        lanes.run(Pull {
            threads: self.threads,
            nodes: self.nodes,
            colours: &self.head.colours,
            passes: self.head.passes,
            fraying: &mut self.head.fraying,
            guard,
        });
    }
}
