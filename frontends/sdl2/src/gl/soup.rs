//! Triangles on their way to the GPU.

use bytemuck::{Pod, Zeroable};
use truestep_render::Colour;
use truestep_render::glam::{Vec2, Vec3};

/// See `surface.vert`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub colour: [u8; 4],
    pub uv: [f32; 2],
    pub finish: [u8; 4],
}

impl Vertex {
    pub fn new(
        position: Vec3,
        normal: Vec3,
        (colour, alpha): (Colour, f32),
        uv: Vec2,
        finish: Vec3,
    ) -> Self {
        let bytes = |shares: [f32; 4]| shares.map(|share| (255.0 * share + 0.5) as u8);
        Self {
            position: position.into(),
            normal: normal.into(),
            colour: bytes(colour.extend(alpha).into()),
            uv: uv.into(),
            finish: bytes(finish.extend(0.0).into()),
        }
    }
}

/// Triangles whose indices count from one vertex. OpenGL ES 2 has only 16 bits for those.
#[derive(Clone, Copy)]
pub struct Run {
    pub first_vertex: usize,
    pub first_index: usize,
    pub indices: usize,
}

#[derive(Default)]
pub struct Soup {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    pub runs: Vec<Run>,
}

impl Soup {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
    }

    /// A few vertices, and triangles that index them.
    pub fn add(&mut self, vertices: &[Vertex], triangles: impl IntoIterator<Item = [usize; 3]>) {
        let (count, first_index) = (self.vertices.len(), self.indices.len());
        let has_room =
            |run: &mut Run| count + vertices.len() - run.first_vertex <= usize::from(u16::MAX);
        let mut run = self.runs.pop_if(has_room).unwrap_or(Run {
            first_vertex: count,
            first_index,
            indices: 0,
        });
        self.vertices.extend_from_slice(vertices);
        let indices = triangles.into_iter().flatten();
        self.indices
            .extend(indices.map(|index| (count - run.first_vertex + index) as u16));
        run.indices = self.indices.len() - run.first_index;
        self.runs.push(run);
    }

    pub fn add_quad(&mut self, corners: [Vertex; 4]) {
        self.add(&corners, [[0, 1, 2], [0, 2, 3]]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_index_finds_its_own_vertex_past_sixteen_bits() {
        let mut soup = Soup::default();
        for quad in 0..40_000 {
            soup.add_quad(
                [Vertex {
                    uv: [quad as f32, 0.0],
                    ..Vertex::default()
                }; 4],
            );
        }
        let quads = soup.runs.iter().flat_map(|run| {
            let indices = &soup.indices[run.first_index..][..run.indices];
            indices
                .iter()
                .map(|&index| soup.vertices[run.first_vertex + usize::from(index)].uv[0] as usize)
        });
        assert!(quads.eq((0..40_000).flat_map(|quad| [quad; 6])));
    }
}
