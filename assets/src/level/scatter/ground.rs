//! The surface that things are scattered on, in regions that can be split for ever.

use truestep::{HeightField, Pose, Rng};

use super::density::Uv;
use crate::model::Model;
use crate::point::{self, Point, from_fixed, plus, times};

/// A height field starts in blocks of this many cells each way.
const BLOCK: u32 = 16;

/// From 0 up to 1.
pub(super) fn share(rng: &mut Rng) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

/// A point of the surface, in the world.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Point,
    /// Of length 1, and never downward.
    pub normal: Point,
    pub uv: Uv,
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    corners: [Point; 3],
    uvs: [Uv; 3],
}

impl Triangle {
    fn area(&self) -> f64 {
        point::length(point::normal(self.corners)) / 2.0
    }

    /// `shares` of its corners.
    fn at(&self, shares: [f64; 3]) -> (Point, Uv) {
        let ([a, b, c], [u, v, w]) = (self.corners, shares);
        let uv = [0, 1]
            .map(|axis| self.uvs[0][axis] * u + self.uvs[1][axis] * v + self.uvs[2][axis] * w);
        (plus(plus(times(a, u), times(b, v)), times(c, w)), uv)
    }

    fn spot(&self, rng: &mut Rng) -> Spot {
        // A point of the parallelogram, folded into its near half.
        let [v, w] = [share(rng), share(rng)];
        let [v, w] = if v + w > 1.0 {
            [1.0 - v, 1.0 - w]
        } else {
            [v, w]
        };
        let (position, uv) = self.at([1.0 - v - w, v, w]);
        let normal = point::unit(point::normal(self.corners)).unwrap_or([0.0, 1.0, 0.0]);
        Spot {
            position,
            normal,
            uv,
        }
    }

    fn quarters(&self) -> [Self; 4] {
        let [a, b, c] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let [ab, bc, ca] = [[0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5]];
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]].map(|shares| {
            let points = shares.map(|shares| self.at(shares));
            Self {
                corners: points.map(|both| both.0),
                uvs: points.map(|both| both.1),
            }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Region {
    Triangle(Triangle),
    /// Of the height field: from the first column and row, up to the second.
    Cells([u32; 2], [u32; 2]),
}

pub(super) struct Ground<'a> {
    pub pose: Pose,
    /// The least upward part of a normal. Steeper triangles are no part of the surface.
    pub least_rise: f64,
    pub surface: Surface<'a>,
}

pub(super) enum Surface<'a> {
    Field(HeightField<'a>),
    /// Faces with no texture coordinates are no part of it.
    Model(&'a Model),
}

impl Ground<'_> {
    /// All of it.
    pub fn regions(&self) -> Vec<Region> {
        match self.surface {
            Surface::Field(field) => {
                let [columns, rows] = [field.columns() - 1, field.rows() - 1];
                let starts = |count: u32| (0..count).step_by(BLOCK as usize);
                let corners =
                    starts(rows).flat_map(|row| starts(columns).map(move |column| [column, row]));
                let block = |[column, row]: [u32; 2]| {
                    Region::Cells(
                        [column, row],
                        [(column + BLOCK).min(columns), (row + BLOCK).min(rows)],
                    )
                };
                corners.map(block).collect()
            }
            Surface::Model(model) => self.faces(model).map(Region::Triangle).collect(),
        }
    }

    fn faces<'m>(&'m self, model: &'m Model) -> impl Iterator<Item = Triangle> + 'm {
        // A sheet may be wound either way, and things stand on its top.
        let order = if model.signed_volume() < 0.0 {
            [0, 2, 1]
        } else {
            [0, 1, 2]
        };
        (0..model.triangles.len()).filter_map(move |index| {
            let (vertices, corners) = (model.triangles[index], model.corners(index));
            let place = |at: usize| {
                from_fixed(
                    self.pose.position
                        + self
                            .pose
                            .rotation
                            .rotate(model.vertices[vertices[at] as usize]),
                )
            };
            let [a, b, c] = order.map(|at| corners[at].uv.map(|uv| uv.map(f64::from)));
            self.if_gentle(Triangle {
                corners: order.map(place),
                uvs: [a?, b?, c?],
            })
        })
    }

    fn if_gentle(&self, triangle: Triangle) -> Option<Triangle> {
        let normal = point::normal(triangle.corners);
        let length = point::length(normal);
        (length > 0.0 && normal[1] >= self.least_rise * length).then_some(triangle)
    }

    /// The two of a cell, as the engine splits it.
    fn halves(&self, field: HeightField<'_>, [column, row]: [u32; 2]) -> [Option<Triangle>; 2] {
        if field.is_hole(column, row) {
            return [None; 2];
        }
        let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, south]| {
            let at = [column + east, row + south];
            (
                from_fixed(self.pose.position + field.vertex(at[0], at[1])),
                uv_of(field, at),
            )
        });
        [[a, c, b], [b, c, d]].map(|points| {
            self.if_gentle(Triangle {
                corners: points.map(|both| both.0),
                uvs: points.map(|both| both.1),
            })
        })
    }

    fn triangles(&self, region: Region) -> Vec<Triangle> {
        match (region, &self.surface) {
            (Region::Triangle(triangle), _) => vec![triangle],
            (Region::Cells(first, end), &Surface::Field(field)) => {
                let cells = (first[1]..end[1])
                    .flat_map(|row| (first[0]..end[0]).map(move |column| [column, row]));
                cells
                    .flat_map(|cell| self.halves(field, cell))
                    .flatten()
                    .collect()
            }
            (Region::Cells(..), Surface::Model(_)) => Vec::new(),
        }
    }

    /// Its area, and that of its largest triangle.
    pub fn areas(&self, region: Region) -> [f64; 2] {
        let triangles = self.triangles(region);
        let areas = triangles.iter().map(Triangle::area);
        areas.fold([0.0; 2], |[sum, most], area| [sum + area, most.max(area)])
    }

    /// The low and the high corner of its texture coordinates.
    pub fn uv_bounds(&self, region: Region) -> [Uv; 2] {
        match (region, &self.surface) {
            (Region::Cells(first, end), &Surface::Field(field)) => {
                [first, end].map(|at| uv_of(field, at))
            }
            _ => {
                let uvs = self
                    .triangles(region)
                    .into_iter()
                    .flat_map(|triangle| triangle.uvs);
                point::bounds(uvs.map(|[u, v]| [u, v, 0.0])).map(|[u, v, _]| [u, v])
            }
        }
    }

    /// Any point of a region, evenly by area. Its `largest` triangle has some.
    pub fn spot(&self, region: Region, largest: f64, rng: &mut Rng) -> Option<Spot> {
        match (region, &self.surface) {
            (Region::Triangle(triangle), _) => Some(triangle.spot(rng)),
            (Region::Cells(first, end), &Surface::Field(field)) => loop {
                let cell = [0, 1].map(|axis| first[axis] + rng.below(end[axis] - first[axis]));
                let half = self.halves(field, cell)[rng.below(2) as usize];
                if let Some(triangle) = half.filter(|half| share(rng) * largest < half.area()) {
                    return Some(triangle.spot(rng));
                }
            },
            (Region::Cells(..), Surface::Model(_)) => None,
        }
    }

    pub fn split(&self, region: Region) -> Vec<Region> {
        match region {
            Region::Triangle(triangle) => triangle.quarters().map(Region::Triangle).into(),
            Region::Cells(first, end) if [first[0] + 1, first[1] + 1] == end => self
                .triangles(region)
                .into_iter()
                .map(Region::Triangle)
                .collect(),
            Region::Cells([left, top], [right, bottom]) => {
                let [column, row] = [left.midpoint(right), top.midpoint(bottom)];
                let quarters = [[top, row], [row, bottom]]
                    .into_iter()
                    .flat_map(|[top, bottom]| {
                        [[left, column], [column, right]]
                            .map(|[left, right]| Region::Cells([left, top], [right, bottom]))
                    });
                quarters.collect()
            }
        }
    }
}

/// A picture covers a height field from edge to edge.
fn uv_of(field: HeightField<'_>, [column, row]: [u32; 2]) -> Uv {
    [
        f64::from(column) / f64::from(field.columns() - 1),
        f64::from(row) / f64::from(field.rows() - 1),
    ]
}
