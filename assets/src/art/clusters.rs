//! Sorts triangles into clusters that are small and compact.

use truestep_game::art::{Cluster, MeshVertex, Skin};

pub(super) struct OwnedCluster {
    pub skin: Skin,
    pub vertices: Vec<MeshVertex>,
    pub triangles: Vec<[u8; 3]>,
}

/// Halves a set across its longest side until it fits. No result depends on the order that a selection leaves.
pub(super) fn split(
    skin: Skin,
    triangles: &mut [[MeshVertex; 3]],
    clusters: &mut Vec<OwnedCluster>,
) {
    if let Some(cluster) = gather(skin, triangles) {
        return clusters.push(cluster);
    }
    let middle = |corners: &[MeshVertex; 3], axis: usize| -> i64 {
        corners
            .iter()
            .map(|corner| i64::from(corner.position[axis]))
            .sum()
    };
    let extent = |&axis: &usize| {
        let places = triangles.iter().map(|corners| middle(corners, axis));
        let (low, high) = places.fold((i64::MAX, i64::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        high - low
    };
    let (axis, half) = ((0..3).max_by_key(extent).unwrap_or(0), triangles.len() / 2);
    triangles.select_nth_unstable_by(half, |a, b| {
        middle(a, axis).cmp(&middle(b, axis)).then_with(|| a.cmp(b))
    });
    let (near, far) = triangles.split_at_mut(half);
    split(skin, near, clusters);
    split(skin, far, clusters);
}

/// `None` if they are too many for one.
fn gather(skin: Skin, triangles: &mut [[MeshVertex; 3]]) -> Option<OwnedCluster> {
    if triangles.len() > Cluster::MAX_TRIANGLES {
        return None;
    }
    let mut vertices = triangles.as_flattened().to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    if vertices.len() > Cluster::MAX_VERTICES {
        return None;
    }
    triangles.sort_unstable();
    let index = |corner: MeshVertex| vertices.partition_point(|other| *other < corner) as u8;
    Some(OwnedCluster {
        skin,
        triangles: triangles.iter().map(|corners| corners.map(index)).collect(),
        vertices,
    })
}
