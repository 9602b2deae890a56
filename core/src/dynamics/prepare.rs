//! Turns contacts into the solver's rows, one contact in each lane.

use super::{ContactData, ContactIx, ContactState, Frame, Motion, Timing};
use crate::collide::MAX_POINTS;
use crate::math::lane::{LACKS_LONG_MULTIPLY, Lane, lane_struct, unroll};
use crate::math::{Direction, Fine, Fx, Gain, Length, Point, Speed, Unit, V3, Wide, fx, per_axis};
use crate::tuning::{LEVER_LIMIT, WARM_FRICTION};

/// The most that the impulse of a single point may be. Several share twice as much.
pub(super) const IMPULSE_LIMIT: Speed = fx!(1000);

lane_struct! {
    /// One direction in which two bodies are held.
    struct Row {
        /// What each body's angular motion adds to the row's speed.
        levers: [V3<24, L>; 2],
        /// The impulse that changes that speed by 1. Zero where a lane has no such row.
        mass: Gain<L>,
        /// Summed over this substep.
        impulse: Speed<L>,
    }
}

lane_struct! {
    struct PointRow {
        row: Row<L>,
        /// When the step began. A bounce keeps the least that the impulse may be here.
        first_separation: Fine<L>,
        /// How fast it may close. Negative where it must part.
        bias: Speed<L>,
        /// The sum of its impulses in the substeps so far. In a bounce, the most that it may be.
        total: Speed<L>,
    }
}

lane_struct! {
    struct Rows {
        /// In its first lane: the most points of any lane, and above that a bit for each thing that any [`Has`].
        summary: L,
        /// Where each lane's contact and bodies are. Slot 0 is a body that never moves.
        contact: L,
        slots: [L; 2],
        shares: [Unit<L>; 2],
        /// The normal, then the two tangents.
        directions: [V3<24, L>; 3],
        /// Along each tangent, then about the normal.
        friction_rows: [Row<L>; 3],
        /// The speed along each tangent per impulse of twist.
        twist_coupling: [Gain<L>; 2],
        /// See [`ContactData::glide`].
        glide: [Speed<L>; 2],
        friction: Gain<L>,
        restitution: Unit<L>,
        soft_rate: Fx<20, L>,
        soft_scale: Unit<L>,
        impulse_limit: Speed<L>,
        /// The overlap from which it pushes out at full speed.
        deepest: Fine<L>,
        /// The least of its points' separations, after the last drift.
        separation: Fine<L>,
        /// The speed at one point per impulse at another: see [`coupling_of`]. With it, the points are
        /// solved in turn and applied together.
        coupling: [Gain<L>; 6],
        points: [PointRow<L>; MAX_POINTS],
    }
}

/// Work that a batch needs. Without it, the work would change nothing.
#[derive(Clone, Copy)]
pub(super) enum Has {
    /// A first body that moves, and then a second.
    Mover = 3,
    /// The same for one that its points can turn. They cannot turn a ball.
    Turner = 5,
    Twist = 7,
    Glide,
}

/// Where two different points' entry is, under the diagonal of a symmetric matrix.
#[inline(always)]
pub(super) const fn coupling_of(first: usize, second: usize) -> usize {
    let (row, column) = if first > second {
        (first, second)
    } else {
        (second, first)
    };
    row * (row - 1) / 2 + column
}

#[inline(always)]
fn lever<L: Lane>(moment: V3<22, L>, frame: &Frame<L>) -> V3<24, L> {
    V3(per_axis!(i => (moment[i] * frame.inverse_gyration[i]).round_to(LEVER_LIMIT)))
}

/// An anchor is on a moving shape, so it is under 128 m. In 8.24, its moment is the high word of the products.
#[inline(always)]
fn lever_at<L: Lane>(anchor: Point<L>, direction: Direction<L>, frame: &Frame<L>) -> V3<24, L> {
    lever(anchor.convert::<24>().cross(direction).round(), frame)
}

impl<L: Lane> Rows<L> {
    /// `None` for a lane that only pads the batch. Those come last.
    #[inline(always)]
    pub fn contact(&self, lane: usize) -> Option<ContactIx> {
        ContactIx(self.contact.values()[lane] as u32).some()
    }

    /// Gives a lane to a contact.
    #[inline(always)]
    pub fn seat(&mut self, lane: usize, contact: ContactIx) {
        self.contact.values_mut()[lane] = contact.0 as i32;
    }

    #[inline(always)]
    pub fn set_slots(&mut self, lane: usize, slots: [i32; 2]) {
        unroll!(side in [0, 1] => self.slots[side].values_mut()[lane] = slots[side]);
    }

    /// The most points in any lane.
    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        (self.summary.values()[0] as usize & 7).min(MAX_POINTS)
    }

    #[inline(always)]
    fn has_bit(&self, bit: usize) -> bool {
        self.summary.values()[0] & 1 << bit != 0
    }

    #[inline(always)]
    fn note(&mut self, bit: usize, is: bool) {
        self.summary.values_mut()[0] |= i32::from(is) << bit;
    }

    #[inline(always)]
    pub(super) fn has(&self, what: Has) -> bool {
        self.has_bit(what as usize)
    }

    #[inline(always)]
    pub(super) fn points_turn(&self, side: usize) -> bool {
        self.has_bit(Has::Turner as usize + side)
    }

    #[inline(always)]
    pub(super) fn twists(&self) -> bool {
        self.has(Has::Twist)
    }

    /// Whether a body is on either side of a lane's contact.
    pub fn holds(&self, lane: usize, slot: usize) -> bool {
        self.slots
            .iter()
            .any(|slots| slots.values()[lane] as usize == slot)
    }

    /// Whether this side is a moving body in any lane. If not, it adds nothing and takes nothing.
    #[inline(always)]
    pub(super) fn moves(&self, side: usize) -> bool {
        self.has_bit(Has::Mover as usize + side)
    }

    /// Runs `work`. On a chip, the contact of a ball would spend much of its time asking what it [`Has`], so the
    /// compiler makes a second copy for those. A Cortex-M0 spends it on products, and saves the flash.
    #[inline(always)]
    pub fn specialized(&mut self, mut work: impl FnMut(&mut Self)) {
        const FIRST_MOVES: i32 = 1 << Has::Mover as u32;
        const BALL: i32 = 1 | FIRST_MOVES << 1;
        let summary = &mut self.summary.values_mut()[0];
        if cfg!(target_os = "none") && !LACKS_LONG_MULTIPLY && *summary & !FIRST_MOVES == BALL {
            // The same value, in a form that shows which bits are clear.
            *summary = *summary & FIRST_MOVES | BALL;
            return work(self);
        }
        work(self);
    }

    /// Fills in all but `contact` and `slots`. Lanes with no contact hold zeros.
    #[inline(always)]
    pub fn prepare(&mut self, data: &ContactData<L>, frames: [&Frame<L>; 2], timing: &Timing) {
        self.shares = data.shares;
        self.friction = data.friction;
        self.glide = data.glide;
        self.restitution = data.restitution;
        self.summary = L::splat(data.count.0.values().iter().copied().max().unwrap_or(0));
        unroll!(side in [0, 1] => {
            let moves = self.slots[side].has_any(!0);
            self.note(Has::Mover as usize + side, moves);
            // Several points are always applied together with their levers.
            self.note(Has::Turner as usize + side, moves && (self.count() > 1 || frames[side].reach.any_above(Fx::zero())));
        });
        self.note(Has::Twist as usize, data.twist_arm.any_above(Fx::zero()));
        self.note(Has::Glide as usize, Fx::any_nonzero(&self.glide));
        let both_yield = data.shares[0].at_most(data.shares[1]);
        let (yielding, unyielding) = (timing.yielding, timing.unyielding);
        self.soft_rate =
            both_yield.if_positive(Fx::splat(yielding.rate), Fx::splat(unyielding.rate));
        self.soft_scale =
            both_yield.if_positive(Fx::splat(yielding.scale), Fx::splat(unyielding.scale));
        self.deepest =
            both_yield.if_positive(Fx::splat(yielding.deepest), Fx::splat(unyielding.deepest));
        let several = data.count - Fx::splat(Fx::ONE);
        self.impulse_limit =
            several.if_positive(Fx::splat(IMPULSE_LIMIT.half()), Fx::splat(IMPULSE_LIMIT));

        let directions = [
            data.normal,
            data.tangent,
            data.normal.cross(data.tangent).round(),
        ];
        for (narrow, direction) in self.directions.iter_mut().zip(directions) {
            *narrow = direction.convert();
        }
        self.measure_levers(data, frames, &directions, timing);
        self.specialized(
            #[inline(always)]
            |rows| {
                rows.weigh_points(data);
                rows.weigh_friction(data);
            },
        );
    }

    #[inline(always)]
    fn measure_levers(
        &mut self,
        data: &ContactData<L>,
        frames: [&Frame<L>; 2],
        directions: &[Direction<L>; 3],
        timing: &Timing,
    ) {
        let count = self.count();
        let mut heights = [Length::<L>::zero().widen::<30>(); MAX_POINTS];
        for (side, frame) in frames.into_iter().enumerate() {
            // No lever is read of a side that does not move.
            if self.moves(side) {
                self.measure_side(side, data, frame, directions, &mut heights);
            }
        }
        for (k, &height) in heights.iter().enumerate().take(count) {
            let separation =
                (height + data.advance.widen::<26>() + data.points[k].base.widen::<30>())
                    .round_saturating();
            (self.points[k].first_separation, self.points[k].total) = (separation, Fx::zero());
            self.set_separation(k, separation, timing);
        }
    }

    /// Also adds each anchor's part of its point's separation to `heights`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn measure_side(
        &mut self,
        side: usize,
        data: &ContactData<L>,
        frame: &Frame<L>,
        directions: &[Direction<L>; 3],
        heights: &mut [Wide<20, 30, L>; MAX_POINTS],
    ) {
        let (side, mut own) = (side & 1, *directions);
        // A ball keeps the world's axes.
        if self.points_turn(side) {
            own = per_axis!(i => frame.axes.inner_of(directions[i]));
        }
        // The first body is pushed the other way.
        if side == 0 {
            own = per_axis!(i => -own[i]);
        }
        heights[0] = heights[0] + data.points[0].anchors[side].dot(own[0]);
        // A side that its points cannot turn has only one.
        if self.points_turn(side) {
            let turning = V3(per_axis!(i => frame.reach.if_positive(own[0][i], Fx::zero())));
            for (k, height) in heights.iter_mut().enumerate().take(self.count()) {
                let anchor = data.points[k].anchors[side];
                if k > 0 {
                    *height = *height + anchor.dot(own[0]);
                }
                self.points[k].row.levers[side] = lever_at(anchor, turning, frame);
            }
        }
        unroll!(i in [0, 1] => self.friction_rows[i].levers[side] = lever_at(data.centres[side], own[i + 1], frame));
        if self.twists() {
            let moment = (own[0] * data.twist_arm).round();
            self.friction_rows[2].levers[side] = lever(moment, frame);
        }
    }

    /// The speed along one row per impulse along another, through the bodies' turning alone.
    #[inline(always)]
    fn turning(&self, first: &Row<L>, second: &Row<L>, of: Has) -> Gain<L> {
        let mut sum: Wide<24, 30, L> = Gain::zero().widen();
        for side in 0..2 {
            if self.has_bit(of as usize + side) {
                let own: Gain<L> = first.levers[side].dot(second.levers[side]).round();
                sum = sum + own * self.shares[side];
            }
        }
        sum.round()
    }

    #[inline(always)]
    fn weigh_points(&mut self, data: &ContactData<L>) {
        let one = Gain::splat(Fx::ONE);
        for k in 0..self.count() {
            let row = &self.points[k].row;
            let own = one + self.turning(row, row, Has::Turner);
            for other in 0..k {
                self.coupling[coupling_of(k, other)] =
                    one + self.turning(&self.points[k].row, &self.points[other].row, Has::Turner);
            }
            self.points[k].row.mass = data
                .has_point(k)
                .if_positive(own.rough_reciprocal(), Fx::zero());
            self.points[k].row.impulse = data.points[k].impulse.at_most(self.impulse_limit);
        }
    }

    /// Both tangents get one mass, that of the lighter direction. With two, a sliding body would be
    /// dragged a little to one side instead of straight back.
    #[inline(always)]
    fn weigh_friction(&mut self, data: &ContactData<L>) {
        let [first, second, twist] = &self.friction_rows;
        let diagonal = self
            .turning(first, first, Has::Mover)
            .at_least(self.turning(second, second, Has::Mover));
        let across = self
            .turning(first, second, Has::Mover)
            .abs()
            .at_most(Fx::splat(fx!(18)));
        let sliding = data.count.if_positive(
            (Gain::splat(Fx::ONE) + diagonal + across).rough_reciprocal(),
            Fx::zero(),
        );
        let (mut twisting, mut coupling) = (Gain::zero(), [Gain::zero(); 2]);
        if self.twists() {
            twisting = data.twist_arm.if_positive(
                self.turning(twist, twist, Has::Mover).rough_reciprocal(),
                Fx::zero(),
            );
            coupling = [
                self.turning(first, twist, Has::Mover),
                self.turning(second, twist, Has::Mover),
            ];
        }
        self.twist_coupling = coupling;
        for (i, mass) in [sliding, sliding, twisting].into_iter().enumerate() {
            self.friction_rows[i].mass = mass;
            let impulse = data.friction_impulses[i].within(Fx::splat(WARM_FRICTION));
            self.friction_rows[i].impulse = mass.if_positive(impulse, Fx::zero());
        }
    }

    /// Keeps one lane's impulses, to start the next step from.
    #[inline(always)]
    pub fn store(&self, lane: usize, contact: &mut ContactState) {
        let ContactState { data, outcome, .. } = contact;
        let count = data.touching().len();
        (outcome.impulse, outcome.separation) = (Fx::ZERO, [Fx::MAX, self.separation.lane(lane)]);
        for (point, solved) in data.points[..count].iter_mut().zip(&self.points) {
            point.impulse = solved.row.impulse.lane(lane);
            outcome.impulse = outcome.impulse.saturating_add(solved.total.lane(lane));
            outcome.separation[0] = outcome.separation[0].min(solved.first_separation.lane(lane));
        }
        for (impulse, row) in data.friction_impulses.iter_mut().zip(&self.friction_rows) {
            *impulse = row.impulse.lane(lane);
        }
    }
}

impl Rows {
    /// Takes separations that hold after `share` of the step back to its start. A point that is parting then did
    /// not really come out of an overlap.
    pub fn rewind(&mut self, share: Unit, motions: &[Motion], timing: &Timing) {
        let (speeds, time) = (self.speeds(motions), timing.step.scaled(share));
        for (k, speed) in speeds.into_iter().enumerate().take(self.count()) {
            let then = self.points[k].first_separation;
            let now: Fine = (then.widen::<26>() - speed * time).round_saturating();
            self.points[k].first_separation = now.max(then.min(Fx::ZERO));
            self.set_separation(k, self.points[k].first_separation, timing);
        }
    }
}
