//! A height field as loose triangles, for what meets it as it would meet a mesh.

use core::ops::ControlFlow;

use super::ground::{Ground, Node};
use crate::collide::mesh::Face;
use crate::geometry::{Bend, Edge};
use crate::math::{Direction, Point, per_axis};
use crate::{HeightField, Vec3};

/// The corners of a cell's two triangles, anticlockwise from above.
const CORNERS: [[Node; 3]; 2] = [[[0, 0], [0, 1], [1, 0]], [[1, 1], [1, 0], [0, 1]]];
/// The cell across each of their edges. The triangle there is always the other half.
const ACROSS: [[Node; 3]; 2] = [[[-1, 0], [0, 0], [0, -1]], [[1, 0], [0, 0], [0, 1]]];

/// Visits the triangles that may be between `low` and `high`, all from `centre`. Also returns whether
/// samples were skipped.
pub(in crate::collide) fn faces(
    field: &HeightField<'_>,
    centre: Vec3,
    [low, high]: [Point; 2],
    visit: &mut dyn FnMut(&Face) -> ControlFlow<()>,
) -> (ControlFlow<()>, bool) {
    let Some(ground) = Ground::around(field, centre, low, high) else {
        return (ControlFlow::Continue(()), false);
    };
    let mut cells =
        (0..ground.cells[1]).flat_map(|row| (0..ground.cells[0]).map(move |column| [column, row]));
    let flow = cells.try_for_each(|cell| {
        for half in 0..2 {
            let corners = ground.corners(cell, half);
            let is_apart = corners.iter().all(|corner| corner[1] < low[1])
                || corners.iter().all(|corner| corner[1] > high[1]);
            if !is_apart && ground.has_cell(cell) {
                let face = ground.face(cell, half, corners);
                face.cut_to_window(corners.map(Point::to_vec3), visit)?;
            }
        }
        ControlFlow::Continue(())
    });
    (flow, ground.is_coarsened())
}

fn normal_of([a, b, c]: [Point; 3]) -> Direction {
    (b - a).cross(c - a).direction().unwrap_or(Direction::Y)
}

impl Ground<'_> {
    fn corners(&self, [column, row]: Node, half: usize) -> [Point; 3] {
        CORNERS[half].map(|[x, z]| self.vertex([column + x, row + z]).point)
    }

    /// The first half of a cell stands for its three edges and its north-west corner.
    fn face(&self, cell: Node, half: usize, corners: [Point; 3]) -> Face {
        let normal = normal_of(corners);
        let beyond = ACROSS[half].map(|[x, z]| {
            let other = [cell[0] + x, cell[1] + z];
            self.has_cell(other)
                .then(|| normal_of(self.corners(other, 1 - half)))
        });
        let edges = per_axis!(i => {
            let along = (corners[(i + 1) % 3] - corners[i]).direction().unwrap_or(Direction::X);
            let bend = beyond[i].map_or(Bend::Open, |beyond| Bend::between(normal, beyond, along));
            let is_open = bend == Bend::Open;
            Edge::new(bend, is_open || (half == 0 && bend == Bend::Ridge), is_open || (half == 0 && i == 0))
        });
        Face {
            corners,
            normal,
            edges,
            beyond: beyond.map(|beyond| beyond.unwrap_or(normal)),
            part: self.part(cell) + half as u32,
        }
    }
}
