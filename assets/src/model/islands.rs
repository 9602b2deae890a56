//! The pieces of a model that share no vertex.

use super::{Builder, Model};

impl Model {
    /// Their shapes alone. If there are more than `most`, it is all one.
    pub fn islands(&self, most: usize) -> Vec<Self> {
        let mut leaders: Vec<u32> = (0..self.vertices.len() as u32).collect();
        for &[a, b, c] in &self.triangles {
            for other in [b, c] {
                let [one, other] = [a, other].map(|vertex| leader(&mut leaders, vertex));
                leaders[one.max(other) as usize] = one.min(other);
            }
        }
        let of_triangles = self
            .triangles
            .iter()
            .map(|corners| leader(&mut leaders, corners[0]));
        let of_triangles: Vec<_> = of_triangles.collect();
        let mut all = of_triangles.clone();
        all.sort_unstable();
        all.dedup();
        if all.len() > most {
            all.truncate(1);
        }
        let mut builders: Vec<_> = all.iter().map(|_| Builder::default()).collect();
        for (corners, leader) in self.triangles.iter().zip(of_triangles) {
            let builder = &mut builders[all.binary_search(&leader).unwrap_or(0)];
            let vertices = corners.map(|vertex| builder.vertex(self.vertices[vertex as usize]));
            builder.triangle(vertices, Default::default());
        }
        builders.into_iter().map(|builder| builder.model).collect()
    }
}

/// The vertex that stands for all that are joined to this one. It halves the way there as it goes.
fn leader(leaders: &mut [u32], mut vertex: u32) -> u32 {
    while leaders[vertex as usize] != vertex {
        leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
        vertex = leaders[vertex as usize];
    }
    vertex
}
