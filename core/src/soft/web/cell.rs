//! The cells of a soft body: corotated linear hexahedra.
//!
//! Sums and differences of a cell's eight corners give seven *modes*: its three mean edges, and four that bend and
//! twist it. Each is drawn toward its rest value, turned by the rotation that fits best. That is always a proper
//! rotation, so a cell that is inside out comes right. With w = 1 / edge², a cell's energy is
//!
//! V (μ Σ w |mode − R rest|² + λ/2 (Σ w mode · R rest − 3)²),
//!
//! which for small strains is that of elasticity. Cells do not see each other's moves within a tick, so their order
//! and the width of the lanes change nothing, and a steady load meets the stated moduli exactly.

use bytemuck::{Pod, Zeroable, must_cast, must_cast_mut};

use super::{SoftDef, WebMut};
use crate::math::lane::{self, Block, Kernel, Lane, lane_struct, unroll};
use crate::math::{
    Axes, Fx, Gain, Guard, Rotation, Scaled, Unit, V3, WideV3, fx, per_axis, scaled,
};
use crate::soft::Lattice;
use crate::soft::swarm::{Node, Pace, Place, held};
use crate::{DeformableError, Error, Lanes, limits};

/// A length in the body's unit: a power of two of metres that no mean edge is longer than.
type Modes<L = i32> = [V3<25, L>; 7];

/// The most that a tick may undo of any mode's error. At 4/3 it would grow.
const MOST_GAIN: Scaled = scaled!(1.1);
/// The most that a cell's rotation turns in a tick, in radians about each axis.
const FASTEST_TURN: Unit = fx!(0.25);

lane_struct! {
    struct Cell {
        /// As it is expected to be in the next tick.
        rotation: Rotation<L>,
        /// How far it turns in a tick.
        turn: V3<30, L>,
        /// 8 μ V tick² over its mass, in the body's unit.
        gain: Unit<L>,
        rest: Modes<L>,
        /// Of each edge, and of the other modes.
        weights: [Fx<21, L>; 4],
        /// The gain, times λ / 2μ.
        bulk: Unit<L>,
        /// Σ w |rest|².
        trace: Gain<L>,
        /// Two to a word, x first.
        corners: [L; 4],
        unused: L,
    }
}

/// What all cells of a body share.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Substance {
    /// The unit of length is 2 to this power of metres.
    unit: i32,
    /// The size of the shear strain at which it yields, or zero.
    yield_strain: Gain,
    /// The share of its stated modulus of shear that its softest cell has.
    pub stiffness: Unit,
}

impl Substance {
    /// The modes of eight corners, where bit 0, 1 and 2 of a corner's number say its side along each edge.
    #[inline(always)]
    fn modes<L: Lane>(&self, corners: &[Place<L>; 8]) -> Modes<L> {
        let limit = Fx::splat(Fx(1 << (26 + self.unit).min(30)));
        let (up, down) = ((-self.unit).max(0) as u32, self.unit.max(0) as u32);
        let mut parts = [V3([Fx::zero(); 3]); 8];
        unroll!(corner in [1, 2, 3, 4, 5, 6, 7] => {
            let offset = (corners[corner] - corners[0]).within(limit);
            parts[corner] = V3(per_axis!(i => Fx(offset[i].0.doubled(up).halved(down))));
        });
        butterflies(&mut parts, false);
        [
            parts[1], parts[2], parts[4], parts[3], parts[5], parts[6], parts[7],
        ]
    }
}

/// The Walsh-Hadamard transform from corners to modes, or its transpose.
#[inline(always)]
fn butterflies<const F: u32, L: Lane>(parts: &mut [V3<F, L>; 8], is_back: bool) {
    unroll!(bit in [1, 2, 4] => unroll!(low in [0, 1, 2, 3, 4, 5, 6] if low & bit == 0 => {
        let (a, b) = (parts[low], parts[low | bit]);
        (parts[low], parts[low | bit]) = if is_back { (a - b, a + b) } else { (a + b, b - a) };
    }));
}

impl<L: Lane> Cell<L> {
    /// Each rest mode times its weight.
    #[inline(always)]
    fn duals(&self) -> [V3<24, L>; 7] {
        let mut duals = [V3([Fx::zero(); 3]); 7];
        unroll!(k in [0, 1, 2, 3, 4, 5, 6] => duals[k] = (self.rest[k] * self.weights[k.min(3)]).round_to(fx!(32)));
        duals
    }

    /// Returns the rotation, turn and gain for the next tick, and how far each corner is to go back, in the body's
    /// unit.
    #[inline(always)]
    fn relax(&self, modes: &Modes<L>) -> ([L; 8], [V3<24, L>; 8]) {
        let (duals, Axes(mut axes)) = (self.duals(), self.rotation.axes_of_each());
        let strained: [V3<24, L>; 3] = per_axis!(j => {
            let mut sum = modes[0] * duals[0][j];
            unroll!(k in [1, 2, 3, 4, 5, 6] => sum = sum + modes[k] * duals[k][j]);
            sum.round_to(fx!(16))
        });
        let trace: Gain<L> =
            (axes[0].dot(strained[0]) + axes[1].dot(strained[1]) + axes[2].dot(strained[2]))
                .round();
        // One step toward the best rotation (Müller and others, "A Robust Method to Extract the Rotational Part of
        // Deformations", 2016), from where its last turn would take it.
        let torque: V3<24, L> =
            (axes[0].cross(strained[0]) + axes[1].cross(strained[1]) + axes[2].cross(strained[2]))
                .round();
        let inertia = trace
            .at_least(Fx::splat(fx!(3)))
            .convert::<14>()
            .short_reciprocal();
        let error: V3<30, L> =
            (torque * (inertia + Fx(inertia.0.halved(1)))).round_to(FASTEST_TURN);
        unroll!(j in [0, 1, 2] => axes[j] += error.cross(axes[j]).round());

        let swelling = (trace - self.trace).within(Fx::splat(fx!(2)));
        let scale: Fx<28, L> = (self.gain.widen::<24>() - self.bulk * swelling).round();
        let targets: [V3<28, L>; 3] = per_axis!(j => (axes[j] * scale).round());
        let mut moves = [V3([Fx::zero(); 3]); 8];
        unroll!(k in [0, 1, 2, 3, 4, 5, 6] => {
            let gain: Fx<27, L> = (self.gain * self.weights[k.min(3)]).round();
            let target = targets[0] * duals[k][0] + targets[1] * duals[k][1] + targets[2] * duals[k][2];
            let pull: V3<23, L> = (modes[k] * gain - target).round_to(fx!(2));
            // A corner takes half of each mode.
            moves[[1, 2, 4, 3, 5, 6, 7][k]] = V3(per_axis!(i => Fx(pull[i].0)));
        });
        butterflies(&mut moves, true);

        let turn = (self.turn + halved(error)).within(Fx::splat(FASTEST_TURN));
        let half = halved(turn + error);
        let w = Unit::splat(Unit::ONE) - Fx(half.dot(half).round::<30>().0.halved(1));
        let next = Rotation { axis: half, w }
            .after_each(self.rotation)
            .tidied();
        let [x, y, z] = next.axis.0;
        (
            [x, y, z, next.w, turn[0], turn[1], turn[2], self.gain].map(|part| part.0),
            moves,
        )
    }
}

#[inline(always)]
fn halved<L: Lane>(vector: V3<30, L>) -> V3<30, L> {
    V3(per_axis!(i => Fx(vector[i].0.halved(1))))
}

impl Cell {
    #[inline]
    pub(super) fn nodes(&self) -> [u16; 8] {
        must_cast(self.corners)
    }

    fn places(&self, nodes: &[Node]) -> [Place; 8] {
        self.nodes().map(|node| nodes[usize::from(node)].place)
    }

    fn find_trace(&mut self) {
        let products = self
            .duals()
            .into_iter()
            .zip(self.rest)
            .map(|(dual, rest)| dual.dot(rest));
        let sum = products.reduce(|sum, product| sum + product);
        self.trace = sum.map_or(Fx::ZERO, |sum| sum.round_to(fx!(16)));
    }

    /// In the body's unit, cubed.
    fn volume(&self) -> Scaled {
        let area: V3<25> = self.rest[0].cross(self.rest[1]).round();
        area.dot(self.rest[2]).into()
    }

    /// Moves its rest shape toward its present one, until no more shear is left than it can bear.
    fn flow(&mut self, modes: &Modes, limit: Gain) {
        let (axes, duals) = (self.rotation.axes(), self.duals());
        let errors: Modes =
            core::array::from_fn(|k| (axes.inner_of(modes[k]) - self.rest[k]).within(fx!(2)));
        let gradient: [V3<24>; 3] = per_axis!(j => {
            (errors[0] * duals[0][j] + errors[1] * duals[1][j] + errors[2] * duals[2][j]).round_to(fx!(4))
        });
        let mean = (gradient[0][0] + gradient[1][1] + gradient[2][2]).over(3);
        let shear: [V3<24>; 3] = per_axis!(j => {
            V3(per_axis!(i => (gradient[j][i] + gradient[i][j]).half())) - V3::on_axis(j, mean)
        });
        let excess = |square: crate::math::Wide<24, 24>| {
            (square > limit * limit).then(|| Unit::ONE - square.root_below(limit))
        };
        let before = self.rest;
        if let Some(share) = excess(shear[0].square() + shear[1].square() + shear[2].square()) {
            for rest in &mut self.rest {
                let change: WideV3<24, 25> =
                    shear[0] * rest[0] + shear[1] * rest[1] + shear[2] * rest[2];
                *rest += change.round_to::<25>(fx!(2)).scaled(share);
            }
        }
        let reach: Fx<21> = self.weights[3].widen::<21>().root();
        for (rest, error) in self.rest.iter_mut().zip(errors).skip(3) {
            if let Some(share) = excess((error * reach).round::<24>().square()) {
                *rest += error.scaled(share);
            }
        }
        if self.rest == before {
            return;
        }
        if !self.is_sound() {
            self.rest = before;
            return;
        }
        self.find_trace();
        // Swelling has become stiffer if an edge has grown.
        let stiffness: Scaled = self
            .duals()
            .iter()
            .map(|dual| Scaled::from(dual.square()))
            .sum();
        let most = self.weights.into_iter().max().unwrap_or(Fx::ZERO);
        self.bulk = self
            .bulk
            .min(((MOST_GAIN - Scaled::from(self.gain) * most) / stiffness).narrow());
    }

    /// A rest shape that was flatter or longer than this would have no rotation that clearly fits best.
    fn is_sound(&self) -> bool {
        if self.rest.iter().any(|rest| rest.largest() >= fx!(2)) {
            return false;
        }
        let squares = self.rest.map(|rest| Scaled::from(rest.square()));
        let stretch = |k: usize| squares[k] * self.weights[k.min(3)];
        (0..7).all(|k| {
            if k < 3 {
                (scaled!(0.16)..scaled!(4)).contains(&stretch(k))
            } else {
                stretch(k) < scaled!(0.25)
            }
        }) && self.volume() * 3 > (squares[0] * squares[1] * squares[2]).root()
    }
}

struct Relax<'a> {
    cells: &'a mut [Cell],
    nodes: &'a [Node],
    sums: &'a mut [V3<0>],
    substance: Substance,
}

impl Kernel for Relax<'_> {
    #[inline(always)]
    fn run<L: Lane>(self) {
        for cells in self.cells.chunks_mut(L::WIDTH) {
            // Lanes past the last cell repeat it, and their results are dropped.
            let (last, mut copy) = (cells.len() - 1, None);
            let mut corners = [V3([Fx::<23, L>::zero(); 3]); 8];
            for (corner, place) in corners.iter_mut().enumerate() {
                let words = L::gather(
                    #[inline(always)]
                    |lane| {
                        bytemuck::must_cast_ref(
                            &self.nodes[usize::from(cells[last.min(lane)].nodes()[corner])],
                        )
                    },
                );
                *place = V3(per_axis!(i => Fx(words[i])));
            }
            let cell: &Cell<L> = lane::view::<L, _, _>(
                &mut copy,
                #[inline(always)]
                |lane| &cells[last.min(lane)],
            );
            let (state, moves) = cell.relax(&self.substance.modes(&corners));
            L::scatter(
                state,
                #[inline(always)]
                |lane, block| {
                    if let Some(cell) = cells.get_mut(lane) {
                        must_cast_mut::<_, [Block; 5]>(cell)[0] = block;
                    }
                },
            );
            for (lane, cell) in cells.iter().enumerate() {
                for (node, shift) in cell.nodes().into_iter().zip(&moves) {
                    let sum = &mut self.sums[usize::from(node)];
                    *sum += V3(per_axis!(i => Fx(shift[i].lane(lane).0)));
                }
            }
        }
    }
}

/// A corner moves by at most 7 units for each cell, so the sum for this many fits.
const MOST_CELLS_AT_A_NODE: u32 = 16;

impl WebMut<'_> {
    /// Each cell has the same mass, and gives an eighth of it to each corner.
    pub(super) fn build_cells(
        &mut self,
        def: &SoftDef<'_>,
        lattice: &Lattice<'_>,
        pace: &dyn Fn(Scaled) -> Pace,
    ) -> Result<(), Error> {
        self.shape_cells(def, lattice)?;
        let unit = Scaled::new(1, self.head.substance.unit);
        let volume = self.cells.iter().map(Cell::volume).sum::<Scaled>() * unit * unit.square();
        let mass = def
            .mass
            .map_or(volume * crate::tuning::DENSITY, Scaled::from)
            / self.cells.len() as i32;
        let poisson = Scaled::from(def.poisson);
        let shear = Scaled::from(def.young) / (poisson + 1) / 2;
        let bulk = poisson / (Scaled::ONE - poisson * 2);
        // For each cell: its gain over tick², and what that is multiplied by in its stiffest shear and in swelling.
        let rates = |cell: &Cell| {
            let [a, b, c, _] = cell.weights.map(Scaled::from);
            [
                shear * cell.volume() * unit * 8 / mass,
                a.max(b).max(c),
                a + b + c,
            ]
        };
        let needs = self
            .cells
            .iter()
            .map(rates)
            .map(|[rate, most, sum]| rate * (most + sum * bulk));
        let pace = pace(needs.max().unwrap_or(Scaled::ZERO) / MOST_GAIN);
        let mut stiffness = Scaled::ONE;
        for cell in self.cells.iter_mut() {
            let [rate, most, sum] = rates(cell);
            let (wanted, highest) = (rate * pace.square(), Scaled::ONE / most);
            let gain = wanted.min(highest);
            if wanted > highest {
                stiffness = stiffness.min(highest / wanted);
            }
            cell.gain = gain.narrow();
            cell.bulk = (gain * bulk).min((MOST_GAIN - gain * most) / sum).narrow();
        }
        let strain = |stress| {
            (Scaled::from(stress) / shear / Scaled::whole(6).root())
                .narrow()
                .max(Fx::DELTA)
        };
        self.head.substance.yield_strain = def.yield_stress.map_or(Fx::ZERO, strain);
        self.head.substance.stiffness = stiffness.narrow();
        (self.head.swarm.pace, self.head.swarm.unit_mass) = (pace, mass / 8);
        Ok(())
    }

    fn shape_cells(&mut self, def: &SoftDef<'_>, lattice: &Lattice<'_>) -> Result<(), Error> {
        let mut longest = Fx::DELTA;
        self.work.sums.fill(V3::ZERO);
        for (cell, corners) in self.cells.iter_mut().zip(lattice.cells.iter()) {
            cell.corners = must_cast(corners.map(|node| node as u16));
            cell.rotation = Rotation::IDENTITY;
            // In a unit that holds any cell.
            let modes = Substance {
                unit: 7,
                ..Substance::zeroed()
            }
            .modes(&cell.places(self.nodes));
            longest = modes
                .iter()
                .map(|mode| mode.length())
                .fold(longest, Fx::max);
            corners
                .iter()
                .for_each(|&node| self.work.sums[node as usize][0].0 += 1);
        }
        let longest = Scaled::from(longest) * 128;
        limits::check(
            "size of a cell",
            longest.to_real(),
            crate::real!(0.002)..=crate::real!(32),
        )?;
        self.head.substance.unit = longest.bits();
        for (node, sum) in self.nodes.iter_mut().zip(&*self.work.sums) {
            limits::check_count(
                "cells at a node",
                sum[0].0 as usize,
                0..=MOST_CELLS_AT_A_NODE,
            )?;
            node.own_weight = Unit::ONE.over(sum[0].0.max(1));
        }
        for cell in self.cells.iter_mut() {
            cell.rest = self.head.substance.modes(&cell.places(self.nodes));
            if !cell.volume().is_positive() {
                return Err(DeformableError::FlatCell.into());
            }
            let [a, b, c] =
                per_axis!(k => (Scaled::ONE / cell.rest[k].square()).min(Scaled::whole(512)));
            // This makes a beam that is one cell thick bend as it should.
            let bending = (Scaled::from(def.poisson) + 1) / 3 * a.min(b).min(c);
            cell.weights = [a, b, c, bending].map(Scaled::narrow);
            cell.find_trace();
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn solve_cells(&mut self, lanes: Lanes, guard: &mut Guard) {
        let substance = self.head.substance;
        self.work.sums.fill(V3::ZERO);
        lanes.run(Relax {
            cells: self.cells,
            nodes: self.nodes,
            sums: self.work.sums,
            substance,
        });
        let unit: Fx<25> = Fx(1 << (25 + substance.unit).min(30));
        for (node, sum) in self.nodes.iter_mut().zip(&*self.work.sums) {
            let mean = V3::<24>(sum.0.map(|part| Fx(part.0))).scaled(node.weight);
            node.place = held(node.place - (mean * unit).round_saturating(), guard);
        }
    }

    #[inline(never)]
    pub(super) fn yield_cells(&mut self) {
        let substance = self.head.substance;
        for cell in self
            .cells
            .iter_mut()
            .filter(|_| substance.yield_strain != Fx::ZERO)
        {
            cell.flow(
                &substance.modes(&cell.places(self.nodes)),
                substance.yield_strain,
            );
        }
    }
}
