//! From a face of any shape to triangles, in integers.

use earcut::int::EarcutI32;
use truestep::Vec3;

/// A face is scaled to this many bits, within which ear clipping is exact.
const BITS: u32 = 19;

/// Triangles that cover a face, which may be concave, and that are wound as it is. They count its corners.
pub(super) fn triangulate(face: &[u32], vertices: &[Vec3]) -> Vec<[usize; 3]> {
    match face.len() {
        ..3 => Vec::new(),
        3 => vec![[0, 1, 2]],
        _ => {
            let outline = flatten(&scaled(face, vertices));
            let mut ears: Vec<usize> = Vec::new();
            EarcutI32::new().earcut_slice(&outline, &[], &mut ears);
            let wound = |&[a, b, c]: &[usize; 3]| match doubled_area(
                &[a, b, c].map(|corner| outline[corner]),
            ) {
                ..0 => [a, c, b],
                _ => [a, b, c],
            };
            ears.as_chunks().0.iter().map(wound).collect()
        }
    }
}

/// The corners about the first of them.
fn scaled(face: &[u32], vertices: &[Vec3]) -> Vec<[i32; 3]> {
    let origin = vertices[face[0] as usize];
    let offsets = face.iter().map(|&corner| {
        let offset = vertices[corner as usize] - origin;
        offset.to_array().map(|part| part.to_bits())
    });
    let reach = offsets.clone().flatten().map(i64::unsigned_abs).max();
    let shift = (u64::BITS - reach.unwrap_or(0).leading_zeros()).saturating_sub(BITS);
    offsets
        .map(|offset| offset.map(|part| (part >> shift) as i32))
        .collect()
}

/// The face as seen along the axis, of the six, from which it looks largest and anticlockwise.
fn flatten(corners: &[[i32; 3]]) -> Vec<[i32; 2]> {
    let views = [[0, 1], [1, 0], [1, 2], [2, 1], [2, 0], [0, 2]].into_iter();
    views
        .map(|[x, y]| corners.iter().map(|at| [at[x], at[y]]).collect())
        .max_by_key(|outline: &Vec<_>| doubled_area(outline))
        .unwrap_or_default()
}

fn doubled_area(outline: &[[i32; 2]]) -> i128 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let product = |a: i32, b: i32| i128::from(a) * i128::from(b);
    edges
        .map(|(from, to)| product(from[0], to[1]) - product(from[1], to[0]))
        .sum()
}
