//! Finds ways over the plots that are no steeper than a limit.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::ControlFlow;

use super::slopes::{Grade, Slopes};
use super::terrain::{Cover, Terrain};

/// A metre at this grade costs twice one on the level. The extra grows with the grade's square.
const DOUBLING_GRADE: f32 = 25.0;
/// A metre of ground that was not measured costs this many times more, so that a route crosses it only if it must.
const DOUBT: f32 = 20.0;
/// And one that is near what is too steep, this many.
const PERIL: f32 = 4.0;
/// A straight line may replace a stretch of a path if it costs at most this many times as much.
const STRAIGHTENING: f64 = 1.05;
/// It may do so for up to this many plots.
const LONGEST_STRAIGHT: usize = 48;
/// Half the width of the strip that such a line must have, in metres.
const HALF_WIDTH: f64 = 1.5;

const STEPS: [[isize; 2]; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];

pub(super) fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    let [x, z] = [0, 1].map(|axis| to[axis] - from[axis]);
    (x * x + z * z).sqrt()
}

/// Places that are evenly spaced along a line, at most `spacing` apart, and the length that each stands for.
pub(super) fn along(
    from: [f64; 2],
    to: [f64; 2],
    spacing: f64,
) -> impl Iterator<Item = ([f64; 2], f64)> {
    let length = distance(from, to);
    let count = (length / spacing).ceil();
    (0..count as usize).map(move |index| {
        let share = (index as f64 + 0.5) / count;
        (
            [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])),
            length / count,
        )
    })
}

#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub terrain: &'a Terrain,
    /// The steepest ground that a jeep in each plot may touch, and the steepest that is anywhere near it.
    pub slopes: &'a Slopes,
    pub around: &'a Slopes,
    pub limit: Grade,
}

/// For each plot that a search has settled, one more than the number of the step that led to it.
pub(super) struct Trail(Vec<u8>);

impl Ground<'_> {
    pub fn is_open(&self, plot: usize) -> bool {
        self.slopes.grades[plot] <= self.limit
    }

    pub fn is_measured(&self, plot: usize) -> bool {
        self.slopes.cover(self.terrain, plot) == Cover::Measured
    }

    /// Of one metre.
    fn cost(&self, plot: usize) -> f32 {
        let steepness = f32::from(self.slopes.grades[plot].min(self.limit)) / DOUBLING_GRADE;
        let peril = if self.around.grades[plot] > self.limit {
            PERIL
        } else {
            1.0
        };
        (1.0 + steepness * steepness) * peril * if self.is_measured(plot) { 1.0 } else { DOUBT }
    }

    fn beside(&self, plot: usize, [east, south]: [isize; 2]) -> Option<usize> {
        let [columns, rows] = self.slopes.size;
        let (column, row) = (
            (plot % columns).checked_add_signed(east)?,
            (plot / columns).checked_add_signed(south)?,
        );
        (column < columns && row < rows).then_some(row * columns + column)
    }

    /// The next plot, if that is open. No step cuts the corner of one that is not.
    fn step(&self, plot: usize, [east, south]: [isize; 2]) -> Option<usize> {
        let open = |step| self.beside(plot, step).filter(|&next| self.is_open(next));
        if east != 0 && south != 0 {
            open([east, 0]).and(open([0, south]))?;
        }
        open([east, south])
    }

    /// Of the connected regions of open plots, takes the one with the most measured ground, and returns its plot with
    /// the least `penalty`.
    pub fn best_of_largest_region(&self, penalty: impl Fn(usize) -> f64) -> Option<usize> {
        let mut is_seen = vec![false; self.slopes.grades.len()];
        let (mut queue, mut largest) = (VecDeque::new(), None);
        for seed in 0..is_seen.len() {
            if is_seen[seed] || !self.is_open(seed) {
                continue;
            }
            // Measured and other ground make regions apart, or a sea would join every island.
            let is_measured = self.is_measured(seed);
            let (mut count, mut best) = (0, (f64::INFINITY, seed));
            is_seen[seed] = true;
            queue.push_back(seed);
            while let Some(plot) = queue.pop_front() {
                count += 1;
                best = std::cmp::min_by(best, (penalty(plot), plot), |a, b| a.0.total_cmp(&b.0));
                for next in STEPS[..4]
                    .iter()
                    .filter_map(|&step| self.beside(plot, step))
                {
                    if !is_seen[next] && self.is_open(next) && self.is_measured(next) == is_measured
                    {
                        is_seen[next] = true;
                        queue.push_back(next);
                    }
                }
            }
            largest = largest.max(Some((is_measured, count, best.1)));
        }
        largest.map(|(.., plot)| plot)
    }

    /// Visits the plots that can be reached, with their costs, from the cheapest on (Dijkstra). With a target, from
    /// the most promising on (A*).
    pub fn search(
        &self,
        start: usize,
        target: Option<usize>,
        mut visit: impl FnMut(usize, f32) -> ControlFlow<()>,
    ) -> Trail {
        // Zeros take no memory until they are written, and most searches stay near the start.
        let (mut trail, mut costs) = (
            vec![0; self.slopes.grades.len()],
            vec![0.0_f32; self.slopes.grades.len()],
        );
        let lengths = STEPS.map(|step| {
            distance(
                [0.0; 2],
                [0, 1].map(|axis| step[axis] as f64 * self.slopes.plot[axis]),
            ) as f32
        });
        let left = |plot| {
            target.map_or(0.0, |target| {
                distance(self.slopes.middle(plot), self.slopes.middle(target)) as f32
            })
        };
        // The bits of positive floats are in their order.
        let mut frontier = BinaryHeap::from([Reverse((0, start as u32, 0))]);
        while let Some(Reverse((_, plot, came_by))) = frontier.pop() {
            let plot = plot as usize;
            if trail[plot] != 0 {
                continue;
            }
            trail[plot] = came_by + 1;
            if visit(plot, costs[plot]).is_break() {
                break;
            }
            for (number, &step) in STEPS.iter().enumerate() {
                if let Some(next) = self.step(plot, step).filter(|&next| trail[next] == 0) {
                    let cost = costs[plot] + lengths[number] * self.cost(next);
                    if costs[next] == 0.0 || cost < costs[next] {
                        costs[next] = cost;
                        frontier.push(Reverse((
                            (cost + left(next)).to_bits(),
                            next as u32,
                            number as u8,
                        )));
                    }
                }
            }
        }
        Trail(trail)
    }

    /// The middles of the plots from `start` to `end`, if the search got there.
    pub fn path(&self, Trail(trail): &Trail, start: usize, end: usize) -> Option<Vec<[f64; 2]>> {
        let (mut path, mut plot) = (vec![self.slopes.middle(end)], end);
        while plot != start {
            let step = STEPS[usize::from(trail[plot].checked_sub(1)?)];
            plot = self.beside(plot, step.map(|part| -part))?;
            path.push(self.slopes.middle(plot));
        }
        path.reverse();
        Some(path)
    }

    /// The cost of a straight line, and whether all the strip along it is open.
    fn line(&self, from: [f64; 2], to: [f64; 2]) -> (f64, bool) {
        let (mut cost, mut is_open) = (0.0, true);
        let spacing = (self.slopes.plot[0].min(self.slopes.plot[1]) / 4.0).min(2.0 * HALF_WIDTH);
        // Narrower plots have been widened already.
        let [dx, dz] = self.slopes.plot.map(|plot| {
            if plot > 2.0 * HALF_WIDTH {
                HALF_WIDTH
            } else {
                0.0
            }
        });
        for ([x, z], length) in along(from, to, spacing) {
            cost += length * f64::from(self.cost(self.slopes.index_at([x, z])));
            let corners = [
                [x - dx, z - dz],
                [x + dx, z - dz],
                [x - dx, z + dz],
                [x + dx, z + dz],
            ];
            is_open &= corners
                .into_iter()
                .all(|corner| self.is_open(self.slopes.index_at(corner)));
        }
        (cost, is_open)
    }

    /// Leaves out the corners that a straight line does as well without.
    pub fn straightened(&self, path: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let (mut kept, mut from) = (vec![path[0]], 0);
        while from + 1 < path.len() {
            let (mut farthest, mut cost) = (from + 1, 0.0);
            for to in from + 1..path.len().min(from + LONGEST_STRAIGHT) {
                cost += self.line(path[to - 1], path[to]).0;
                let (direct, is_open) = self.line(path[from], path[to]);
                if is_open && direct <= STRAIGHTENING * cost {
                    farthest = to;
                }
            }
            from = farthest;
            kept.push(path[from]);
        }
        kept
    }
}
