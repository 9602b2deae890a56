//! Linear elasticity: from bars and cells to the columns of K⁻¹.
//!
//! It uses only + − × / and the square root, in a fixed order, so every host gets the same bits.

mod element;
mod order;
mod skyline;
pub(crate) mod voxels;

use std::array::from_fn;

use crate::point::{self, Point};
use element::Element;
pub(crate) use skyline::MAX_ENTRIES;
use skyline::Skyline;

/// A bar of a truss, in SI units.
#[derive(Clone, Copy)]
pub(crate) struct Bar {
    pub ends: [usize; 2],
    pub area: f64,
    pub young: f64,
    pub density: f64,
}

/// Equal boxes of one material, in SI units.
#[derive(Clone, Default)]
pub(crate) struct Cells {
    /// Bits 0, 1 and 2 of a corner's number say whether it is high in x, y and z.
    pub corners: Vec<[usize; 8]>,
    pub edges: Point,
    pub young: f64,
    pub poisson: f64,
    pub density: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub nodes: Vec<Point>,
    /// By node and axis.
    pub held: Vec<[bool; 3]>,
    pub bars: Vec<Bar>,
    pub cells: Cells,
}

/// Why a frame has no inverse.
pub(crate) enum Failure {
    /// Nothing resists the motion of a node along an axis.
    Loose { node: usize, axis: usize },
    /// The factor would have this many entries.
    TooDense(usize),
}

/// A frame whose stiffness is factored.
pub(crate) struct Factored<'a> {
    frame: &'a Frame,
    /// By node and axis: the number of its equation, unless it is held.
    equations: Vec<[Option<usize>; 3]>,
    factor: Skyline,
    /// The entries of K that join a held node and axis to an equation.
    bearings: Vec<([usize; 2], usize, f64)>,
}

impl Cells {
    pub(crate) fn shear_modulus(&self) -> f64 {
        self.young / (2.0 * (1.0 + self.poisson))
    }
}

impl Frame {
    /// Each element's mass, shared equally among its nodes.
    pub(crate) fn masses(&self) -> Vec<f64> {
        let mut masses = vec![0.0; self.nodes.len()];
        for bar in &self.bars {
            let mass = bar.density * bar.area * point::length(self.span(bar));
            bar.ends.iter().for_each(|&end| masses[end] += mass / 2.0);
        }
        let mass = self.cells.density * self.cells.edges.iter().product::<f64>();
        for &corner in self.cells.corners.as_flattened() {
            masses[corner] += mass / 8.0;
        }
        masses
    }

    fn span(&self, bar: &Bar) -> Point {
        point::minus(self.nodes[bar.ends[1]], self.nodes[bar.ends[0]])
    }

    /// The nodes of each element.
    fn groups(&self) -> impl Iterator<Item = &[usize]> {
        let bars = self.bars.iter().map(|bar| &bar.ends[..]);
        bars.chain(self.cells.corners.iter().map(|cell| &cell[..]))
    }

    fn each_element(&self, mut visit: impl FnMut(&[usize], &Element)) {
        for bar in &self.bars {
            visit(&bar.ends, &Element::bar(bar, self.span(bar)));
        }
        if !self.cells.corners.is_empty() {
            let element = Element::cell(&self.cells);
            (self.cells.corners.iter()).for_each(|cell| visit(cell, &element));
        }
    }

    /// The products that it takes to [`factor`](Self::factor) it and find so many [columns](Factored::column). There
    /// are none if it is too dense to try.
    pub(crate) fn products(&self, columns: usize) -> u64 {
        let firsts = order::narrowest(self).firsts;
        let widths = || (firsts.iter().enumerate()).map(|(row, first)| (row + 1 - first) as u64);
        match widths().sum::<u64>() {
            entries if entries > MAX_ENTRIES as u64 => 0,
            // A column is three solutions, each of which goes down the factor and up again.
            entries => {
                widths().map(|width| width * width / 2).sum::<u64>() + 6 * entries * columns as u64
            }
        }
    }

    pub(crate) fn factor(&self) -> Result<Factored<'_>, Failure> {
        let order::Numbering { equations, firsts } = order::narrowest(self);
        let mut matrix = Skyline::zeros(firsts).map_err(Failure::TooDense)?;
        let mut bearings = Vec::new();
        self.each_element(|nodes, element| {
            let freedoms = || (0..3 * nodes.len()).map(|at| (at, [nodes[at / 3], at % 3]));
            for (i, [node, axis]) in freedoms() {
                for (j, [other, other_axis]) in freedoms() {
                    let entry = element.at(i, j);
                    match (equations[node][axis], equations[other][other_axis]) {
                        (Some(row), Some(column)) if column <= row => {
                            matrix.add(row, column, entry)
                        }
                        (None, Some(column)) => bearings.push(([node, axis], column, entry)),
                        _ => {}
                    }
                }
            }
        });
        let factor = matrix.factor().map_err(|equation| {
            let mut all = equations.as_flattened().iter();
            let at = all.position(|&own| own == Some(equation)).unwrap_or(0);
            let (node, axis) = (at / 3, at % 3);
            Failure::Loose { node, axis }
        })?;
        Ok(Factored {
            frame: self,
            equations,
            factor,
            bearings,
        })
    }
}

impl Factored<'_> {
    /// By node and axis: the displacement under these forces or, where it is held, the support's force.
    pub(crate) fn respond(&self, forces: &[Point]) -> Vec<Point> {
        let mut unknowns = vec![0.0; self.factor.len()];
        let equations = self.equations.as_flattened();
        for (equation, &force) in equations.iter().zip(forces.as_flattened()) {
            if let Some(equation) = *equation {
                unknowns[equation] = force;
            }
        }
        self.factor.solve(&mut unknowns);
        let own = |(equations, force): (&[Option<usize>; 3], &Point)| {
            from_fn(|axis| equations[axis].map_or(-force[axis], |at| unknowns[at]))
        };
        let mut responses: Vec<Point> = self.equations.iter().zip(forces).map(own).collect();
        for &([node, axis], equation, stiffness) in &self.bearings {
            responses[node][axis] += stiffness * unknowns[equation];
        }
        responses
    }

    /// The answer to a newton along each axis that is spread over the nodes by `shares`, as
    /// [`FlexibilityDef::columns`](truestep::FlexibilityDef::columns) has it.
    pub(crate) fn column(&self, shares: &[f64]) -> impl Iterator<Item = [Point; 3]> + use<> {
        let answers: [Vec<Point>; 3] = from_fn(|axis| {
            let along = |&share: &f64| from_fn(|own| if own == axis { share } else { 0.0 });
            self.respond(&shares.iter().map(along).collect::<Vec<_>>())
        });
        (0..self.frame.nodes.len()).map(move |node| from_fn(|i| from_fn(|j| answers[j][node][i])))
    }
}

/// Columns as whole numbers, with the exponents of their displacements and of their reactions.
pub(crate) fn quantize(
    columns: &[[Point; 3]],
    held: &[[bool; 3]],
) -> (Vec<[[i32; 3]; 3]>, [i32; 2]) {
    let blocks = || columns.iter().zip(held.iter().cycle());
    let mut largest = [0.0_f64; 2];
    for (block, held) in blocks() {
        for (row, &is_held) in block.iter().zip(held) {
            let most = &mut largest[usize::from(is_held)];
            *most = row.iter().fold(*most, |most, entry| most.max(entry.abs()));
        }
    }
    let exponents = largest.map(|size| libm::frexp(size).1 - 31);
    let whole = blocks().map(|(block, held)| {
        from_fn(|i| {
            let exponent = exponents[usize::from(held[i])];
            block[i].map(|entry| libm::round(libm::ldexp(entry, -exponent)) as i32)
        })
    });
    (whole.collect(), exponents)
}
