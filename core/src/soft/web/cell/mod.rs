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

mod plastic;

use bytemuck::{Pod, Zeroable, must_cast, must_cast_mut};

use super::{SoftDef, WebMut};
use crate::math::lane::{self, Block, Kernel, Lane, lane_struct, unroll};
use crate::math::{Axes, Fx, Gain, Guard, Rotation, Scaled, Unit, V3, fx, per_axis, scaled};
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
        let ease = firmest_turn(&strained, trace).short_reciprocal();
        let error: V3<30, L> = (torque * ease).round_to(FASTEST_TURN);
        unroll!(j in [0, 1, 2] => axes[j] += error.cross(axes[j]).round());

        let swelling = (trace - self.trace).within(Fx::splat(fx!(2)));
        let scale: Fx<28, L> = (self.gain.widen::<24>() - self.bulk * swelling).round();
        // Below zero, a rotation that lags would drive the cell round. Rubber gives way at about this tension too.
        let scale = scale.at_least(Fx::zero());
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

/// A bound on how fast the torque grows with a turn about any axis, which is 2 at rest. A step by less would
/// overshoot, and the torque that is left would drive the cell round instead of braking it.
#[inline(always)]
fn firmest_turn<L: Lane>(strained: &[V3<24, L>; 3], trace: Gain<L>) -> Fx<14, L> {
    // That is the trace less the least stretch, which lies within √(2/3 × spread) of the mean.
    let number = |value: Gain| Gain::<L>::splat(value);
    let mean = trace.scaled(Unit::splat(fx!(0.33333334)));
    let squares = per_axis!(j => strained[j].dot(strained[j]));
    let spread: Fx<19, L> = (squares[0] + squares[1] + squares[2] - mean * trace).round();
    // The tangent at a spread of 0.015 lies above that root, and the one at 1.5 is nearer from 0.15 on.
    let tangent = |[base, slope]: [Gain; 2]| -> Fx<14, L> {
        number(base).convert() + (spread * number(slope)).round()
    };
    let root = tangent([fx!(0.05), fx!(3.34)]).at_most(tangent([fx!(0.5), fx!(0.334)]));
    ((trace - mean).convert() + root).at_least(Fx::splat(fx!(2)))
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
        self.head.stiffness = stiffness.narrow();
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

    /// Leaves in the sums the move that each held node is kept from.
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
        for (node, sum) in self.nodes.iter_mut().zip(self.work.sums.iter_mut()) {
            let mean = must_cast::<_, V3<24>>(*sum).scaled(node.own_weight.abs());
            let shift: Place = -(mean * unit).round_saturating();
            match node.weight {
                Fx::ZERO => *sum = must_cast(shift),
                _ => node.place = held(node.place + shift, guard),
            }
        }
    }
}
