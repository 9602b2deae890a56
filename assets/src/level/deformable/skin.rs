//! Places a fine surface in the cells of a soft body.

use std::collections::BTreeMap;

use truestep::query::{Bounds, Tree, tree_words};
use truestep::{Error, Items, Real, Vec3};
use truestep_game::art::{SkinVertex, SoftSkin};

use super::surface::Surface;
use crate::art::Normals;
use crate::point::{self, Point};

/// Newton's method doubles its digits in each, and a cell that is a box needs one.
const ROUNDS: usize = 8;

#[derive(Default)]
pub(super) struct Skin {
    vertices: Vec<SkinVertex>,
    triangles: Vec<[u32; 3]>,
}

impl Skin {
    /// `Ok(None)` if a vertex is too far from every cell for its place to be stored.
    pub(super) fn new(
        surface: &Surface,
        nodes: &[Vec3],
        cells: &[[u32; 8]],
    ) -> Result<Option<Self>, Error> {
        let cell = |index: u32| {
            Cell(cells[index as usize].map(|node| point::from_fixed(nodes[node as usize])))
        };
        let count = cells.len() as u32;
        let mut centres = Tree::new(count, vec![0; tree_words(count)])?;
        for index in 0..count {
            centres.set(
                index,
                Bounds::at(cell(index).at([0.5; 3]).map(Real::from_num).into()),
            )?;
        }
        let mut homes = Vec::new();
        for &vertex in &surface.vertices {
            let (index, _) = centres.nearest(vertex)?.unwrap_or_default();
            homes.push((index, cell(index).place_of(point::from_fixed(vertex))));
        }
        let reach = f64::from(i16::MAX) / f64::from(SkinVertex::UNITS_PER_CELL);
        if homes
            .iter()
            .flat_map(|home| home.1)
            .any(|share| share.abs() > reach)
        {
            return Ok(None);
        }

        let mut model = surface.model();
        if model.signed_volume() < 0.0 && model.is_closed() {
            model
                .triangles
                .iter_mut()
                .for_each(|triangle| triangle.swap(1, 2));
        }
        let (normals, mut skin, mut numbers) =
            (Normals::of(&model), Self::default(), BTreeMap::new());
        for (face, triangle) in model.triangles.iter().enumerate() {
            skin.triangles.push(triangle.map(|corner| {
                let (index, place) = homes[corner as usize];
                let vertex = cell(index).vertex(index, place, normals.at(face, corner));
                *numbers.entry(vertex).or_insert_with(|| {
                    skin.vertices.push(vertex);
                    skin.vertices.len() as u32 - 1
                })
            }));
        }
        Ok(Some(skin))
    }

    pub(super) fn view(&self) -> SoftSkin<'_> {
        let mut skin = SoftSkin::default();
        skin.vertices = Items::new(&self.vertices);
        skin.triangles = Items::new(&self.triangles);
        skin
    }
}

/// Its corners.
struct Cell([Point; 8]);

impl Cell {
    fn at(&self, place: Point) -> Point {
        let weight = |corner: usize, axis: usize| match corner >> axis & 1 {
            0 => 1.0 - place[axis],
            _ => place[axis],
        };
        let part = |corner: usize| {
            point::times(
                self.0[corner],
                weight(corner, 0) * weight(corner, 1) * weight(corner, 2),
            )
        };
        (0..8).map(part).fold([0.0; 3], point::plus)
    }

    /// The derivative along each axis, along which [`at`](Self::at) is linear.
    fn edges(&self, place: Point) -> [Point; 3] {
        [0, 1, 2].map(|axis| {
            let [mut start, mut end] = [place; 2];
            (start[axis], end[axis]) = (0.0, 1.0);
            point::minus(self.at(end), self.at(start))
        })
    }

    /// Undoes [`at`](Self::at). Outside a warped cell there may be no answer, and this is then the best guess.
    fn place_of(&self, target: Point) -> Point {
        let miss = |place| point::minus(target, self.at(place));
        let mut place = [0.5; 3];
        for _ in 0..ROUNDS {
            let ([a, b, c], error) = (self.edges(place), miss(place));
            let volume = point::dot(a, point::cross(b, c));
            let step = [[b, c], [c, a], [a, b]]
                .map(|[u, v]| point::dot(point::cross(u, v), error) / volume);
            let tries =
                [1.0, 0.5, 0.25, 0.125].map(|share| point::plus(place, point::times(step, share)));
            match tries
                .into_iter()
                .find(|&next| point::length(miss(next)) < point::length(error))
            {
                Some(next) => place = next,
                None => break,
            }
        }
        place
    }

    fn vertex(&self, cell: u32, place: Point, normal: Point) -> SkinVertex {
        let whole =
            |parts: Point, units: i32| parts.map(|part| (part * f64::from(units)).round() as i16);
        let normal = point::unit(self.edges(place).map(|edge| point::dot(edge, normal)));
        SkinVertex {
            cell,
            place: whole(place, SkinVertex::UNITS_PER_CELL),
            normal: whole(normal.unwrap_or_default(), i16::MAX.into()),
        }
    }
}
