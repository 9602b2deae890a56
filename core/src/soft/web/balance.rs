//! Takes the net force and torque out of a tick's inner corrections.
//!
//! Rounding leaves a little of both, and so does solving one constraint after another. Where ticks are short, or
//! pull hard for ever, that would drive a stiff body off and spin a balloon up.

use super::WebMut;
use crate::math::{Fx, Guard, Scaled, V3, per_axis};
use crate::soft::swarm::{Node, Place, held};

type Triple = [Scaled; 3];

fn cross(a: Triple, b: Triple) -> Triple {
    per_axis!(i => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn dot(a: Triple, b: Triple) -> Scaled {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl WebMut<'_> {
    /// For a web of threads. Those do not say what they pull a held node with, and friction stops what lies on a body.
    pub(super) fn is_worth_balancing(&self) -> bool {
        let swarm = &self.head.swarm;
        (self.head.gas.is_inflated() || (swarm.pace.ticks > 1 && swarm.touches == 0))
            && self.nodes.iter().all(|node| node.weight.is_positive())
    }

    /// The sums hold the move that each held node was kept from. A tick with a move of over 3 cm is left as it is.
    #[inline(never)]
    pub(super) fn balance(&mut self, guard: &mut Guard) {
        // Arms are cut to 14 bits, moves to 18 and masses to 14, so that the sums over all nodes fit.
        let (middle, size) = (
            self.head.swarm.middle(),
            self.head.swarm.bounds[1] - self.head.swarm.bounds[0],
        );
        let dropped = (20 - size.largest().0.leading_zeros() as i32).max(0);
        let pace = self.head.swarm.pace;
        // From where the tick began, which is what keeps angular momentum.
        let arm_of = |node: &Node, aim: Place| {
            let arm = aim - pace.travel(node.velocity) - middle;
            per_axis!(i => i64::from((arm[i].0 >> dropped).clamp(-1 << 14, 1 << 14)))
        };
        let (mut mass, mut moment, mut shove, mut twist, mut squares) =
            (0, [0; 3], [0; 3], [0; 3], [[0; 3]; 3]);
        for (index, (node, &aim)) in self.nodes.iter().zip(&*self.work.aims).enumerate() {
            let shift = match node.weight {
                Fx::ZERO => bytemuck::must_cast(self.work.sums[index]),
                _ => node.place - aim,
            };
            if !Fx::all_under(&shift.0, Fx(1 << 18)) {
                return;
            }
            let own = i64::from((1 << 30) / (node.own_weight.abs().0 >> 8).max(1 << 16));
            let (arm, shift) = (arm_of(node, aim), shift.0.map(|part| i64::from(part.0)));
            mass += own;
            for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                (moment[i], shove[i]) = (moment[i] + own * arm[i], shove[i] + own * shift[i]);
                twist[i] += own * (arm[j] * shift[k] - arm[k] * shift[j]);
                squares[i] = per_axis!(other => squares[i][other] + own * arm[i] * arm[other]);
            }
        }
        let mass = Scaled::whole(mass);
        let (centre, shove) = (
            moment.map(|sum| Scaled::whole(sum) / mass),
            shove.map(Scaled::whole),
        );
        let torque: Triple = per_axis!(i => Scaled::whole(twist[i]) - cross(centre, shove)[i]);
        let spread: [Triple; 3] = per_axis!(i => per_axis!(j => Scaled::whole(squares[i][j]) - centre[i] * centre[j] * mass));
        // A little more about each axis keeps one that has collapsed to a line from being spun.
        let trace = (spread[0][0] + spread[1][1] + spread[2][2]) * 1025 / 1024 + mass;
        let inertia: [Triple; 3] =
            per_axis!(i => per_axis!(j => trace * i32::from(i == j) - spread[i][j]));
        let cofactors: [Triple; 3] =
            per_axis!(i => cross(inertia[(i + 1) % 3], inertia[(i + 2) % 3]));
        let turn = cofactors.map(|row| dot(row, torque) / dot(inertia[0], cofactors[0]));

        let drift: V3<8> = V3(per_axis!(i => (shove[i] / mass - cross(turn, centre)[i]).narrow()));
        let turn: V3<20> = V3(turn.map(Scaled::narrow));
        // It goes to their velocities: most of it is too small for a place to hold.
        let rate = Fx::<0>(pace.rate);
        let nodes = self.nodes.iter_mut().zip(&*self.work.aims);
        for (node, &aim) in nodes.filter(|(node, _)| node.weight.is_positive()) {
            let arm = V3::<0>(arm_of(node, aim).map(|part| Fx(part as i32)));
            let back: V3<8> = (turn.cross(arm) + drift.widen::<12>()).round_saturating();
            let back: V3<31> = bytemuck::must_cast(back);
            node.velocity = held(node.velocity - (back * rate).round_guarded(guard), guard);
        }
    }
}
