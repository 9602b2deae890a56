//! Triangles that share their corners: from a mesh, or wrapped around any solid.

use std::collections::BTreeMap;

use truestep::query::{Posed, Ray};
use truestep::{Real, Vec3};

use crate::error::Result;
use crate::level::shape::Shapes;
use crate::model::Model;
use crate::point::{self, Point};
use crate::source::Table;

#[derive(Default)]
pub(super) struct Surface {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub(super) const MOST_TRIANGLES: usize = 1 << 19;

    /// With one vertex for each place that a triangle uses, in the order given, and no triangle that has one twice.
    /// Also what each of `vertices` has become.
    pub(super) fn welded(vertices: &[Vec3], triangles: &[[u32; 3]]) -> (Self, Vec<Option<u32>>) {
        let corners = triangles
            .iter()
            .map(|triangle| triangle.map(|vertex| vertices[vertex as usize].to_array()));
        let corners: Vec<_> = corners
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect();
        let mut numbers: BTreeMap<_, _> = corners
            .iter()
            .flatten()
            .map(|&place| (place, None))
            .collect();
        let mut surface = Self::default();
        let number = |vertex: &Vec3| {
            Some(
                *numbers.get_mut(&vertex.to_array())?.get_or_insert_with(|| {
                    surface.vertices.push(*vertex);
                    surface.vertices.len() as u32 - 1
                }),
            )
        };
        let welded = vertices.iter().map(number).collect();
        let triangles = corners
            .iter()
            .map(|places| places.map(|place| numbers[&place].unwrap_or_default()));
        surface.triangles = triangles.collect();
        (surface, welded)
    }

    /// That of a table which has `file`.
    pub(super) fn of_file(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Self> {
        let (_, model) = shapes.models.read(table, Real::ONE)?;
        Ok(Self::welded(&model.vertices, &model.triangles).0)
    }

    /// The faces of the box around a solid, cut into `counts` squares along each axis, with each vertex moved toward
    /// `centre` until it meets the solid.
    pub(super) fn around(
        solid: &Posed<'_>,
        [low, high]: [Point; 2],
        centre: Vec3,
        counts: [u32; 3],
    ) -> Self {
        let (mut surface, mut numbers) = (Self::default(), BTreeMap::new());
        let mut number = |grid: [u32; 3]| {
            *numbers.entry(grid).or_insert_with(|| {
                let along = |i: usize| {
                    low[i] + (high[i] - low[i]) * f64::from(grid[i]) / f64::from(counts[i])
                };
                surface.vertices.push(project(
                    [0, 1, 2].map(along).map(Real::from_num).into(),
                    centre,
                    solid,
                ));
                surface.vertices.len() as u32 - 1
            })
        };
        for ([i, j, k], side) in [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
            .into_iter()
            .flat_map(|axes| [(axes, 0), (axes, 1)])
        {
            for (u, v) in (0..counts[j]).flat_map(|u| (0..counts[k]).map(move |v| (u, v))) {
                let mut square = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[du, dv]| {
                    let mut grid = [0; 3];
                    (grid[i], grid[j], grid[k]) = (side * counts[i], u + du, v + dv);
                    number(grid)
                });
                // Diagonals run toward the face's corners, where they are the shorter once a shape is round.
                if (2 * u + 1 < counts[j]) == (2 * v + 1 < counts[k]) {
                    square.rotate_left(1);
                }
                if side == 0 {
                    square.swap(1, 3);
                }
                let [a, b, c, d] = square;
                surface.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        Self::welded(&surface.vertices, &surface.triangles).0
    }

    /// With each edge halved until it is no longer than `longest`. That depends on the edge alone, so no crack opens.
    /// `None` past [`MOST_TRIANGLES`](Self::MOST_TRIANGLES).
    pub(super) fn refined(&self, longest: Real) -> Option<Self> {
        let mut waiting: Vec<_> = self.corners().rev().collect();
        let mut corners = Vec::new();
        while let Some([a, b, c]) = waiting.pop() {
            let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            let [from, to, facing] = turns.max_by_key(|[from, to, _]| (*to - *from).length())?;
            if (to - from).length() <= longest {
                corners.extend([a, b, c]);
            } else if corners.len() / 3 + waiting.len() < Self::MOST_TRIANGLES {
                let middle = (from + to).to_array().map(|sum| sum / 2).into();
                waiting.extend([[middle, to, facing], [from, middle, facing]]);
            } else {
                return None;
            }
        }
        let triangles = (0..corners.len() as u32)
            .step_by(3)
            .map(|first| [first, first + 1, first + 2]);
        Some(Self::welded(&corners, &triangles.collect::<Vec<_>>()).0)
    }

    pub(super) fn area(&self) -> f64 {
        let twice =
            |corners: [Vec3; 3]| point::length(point::normal(corners.map(point::from_fixed)));
        self.corners().map(twice).sum::<f64>() / 2.0
    }

    pub(super) fn model(&self) -> Model {
        let mut model = Model::default();
        (model.vertices, model.triangles) = (self.vertices.clone(), self.triangles.clone());
        model
    }

    fn corners(&self) -> impl DoubleEndedIterator<Item = [Vec3; 3]> {
        (self.triangles.iter())
            .map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize]))
    }
}

/// Where the line from `from` to `centre` meets a solid, or else the solid's nearest point.
fn project(from: Vec3, centre: Vec3, solid: &Posed<'_>) -> Vec3 {
    let ray = Ray::between(from, centre).ok();
    let hit = ray.and_then(|ray| solid.cast_ray(&ray));
    let hit = hit.or_else(|| solid.nearest(from).ok()?);
    hit.map_or(from, |hit| hit.point)
}
