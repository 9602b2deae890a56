//! Lasting dents: past the yield stress, a cell's rest shape flows.

use super::{Cell, MOST_GAIN, Modes};
use crate::math::{Fx, Gain, Scaled, Unit, V3, WideV3, fx, per_axis, scaled};
use crate::soft::web::WebMut;

impl Cell {
    /// Moves its rest shape toward its present one, until no more shear is left than it can bear.
    fn flow(&mut self, modes: &Modes, limit: Gain) {
        let (axes, duals) = (self.rotation.axes(), self.duals());
        let modes = modes.map(|mode| axes.inner_of(mode));
        let errors = self.errors(&modes);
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
        let mut changes: Modes = [V3::ZERO; 7];
        if let Some(share) = excess(shear[0].square() + shear[1].square() + shear[2].square()) {
            changes = self.rest.map(|rest| {
                let change: WideV3<24, 25> =
                    shear[0] * rest[0] + shear[1] * rest[1] + shear[2] * rest[2];
                change.round_to::<25>(fx!(2)).scaled(share)
            });
        }
        let reach: Fx<21> = self.weights[3].widen::<21>().root();
        for (change, error) in changes.iter_mut().zip(errors).skip(3) {
            if let Some(share) = excess((error * reach).round::<24>().square()) {
                *change += error.scaled(share);
            }
        }
        if changes == [V3::ZERO; 7] {
            return;
        }
        // The whole step is right for a shape near the first. One that has flowed far would overshoot.
        let energy = self.energy(&modes);
        let mut steps = [1, 4].into_iter().map(|part| Self {
            rest: core::array::from_fn(|k| self.rest[k] + changes[k].scaled(Unit::ONE.over(part))),
            ..*self
        });
        if let Some(flowed) = steps.find(|cell| cell.is_sound() && cell.energy(&modes) < energy) {
            *self = flowed;
            self.follow_rest();
        }
    }

    /// `modes` are in its own axes.
    fn errors(&self, modes: &Modes) -> Modes {
        core::array::from_fn(|k| (modes[k] - self.rest[k]).within(fx!(2)))
    }

    /// In proportion to its elastic energy.
    fn energy(&self, modes: &Modes) -> Scaled {
        let (errors, duals) = (self.errors(modes), self.duals());
        let shear = (0..7).map(|k| Scaled::from(errors[k].square()) * self.weights[k.min(3)]);
        let swelling: Scaled = (0..7).map(|k| Scaled::from(errors[k].dot(duals[k]))).sum();
        shear.sum::<Scaled>() * self.gain + swelling.square() * self.bulk
    }

    fn follow_rest(&mut self) {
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

impl WebMut<'_> {
    #[inline(never)]
    pub(in crate::soft::web) fn yield_cells(&mut self) {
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
