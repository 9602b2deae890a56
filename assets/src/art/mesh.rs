//! From a model to a render mesh.

use std::collections::BTreeMap;

use truestep_game::art::{ClusterDef, MeshVertex, Skin};

use super::clusters::{self, OwnedCluster};
use crate::model::{Corner, Model};
use crate::point::{self, Point};

/// Where a file has no normals, faces that meet at less than the angle with this cosine are one smooth surface: 35°.
const CREASE: f64 = 0.82;
/// More faces than this at one vertex are the tip of a fan, and comparing them all would take long.
const MOST_SMOOTHED: usize = 64;

/// How one of a model's surfaces is drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Paint {
    /// With neither this, nor a texture, nor colours at its corners, a face has its body's.
    pub colour: Option<[u8; 3]>,
    pub shine: u8,
    pub skin: Skin,
}

pub(crate) struct RenderMesh(Vec<OwnedCluster>);

impl RenderMesh {
    /// `paints` has one for each of the model's parts.
    pub fn new(model: &Model, paints: &[Paint]) -> Self {
        // Both sides of a mesh collide, so both are drawn unless one is inside.
        let shows_back = !model.is_closed() || model.signed_volume() <= 0.0;
        let normals = Normals::of(model);
        let mut by_skin: BTreeMap<Skin, Vec<_>> = BTreeMap::new();
        for (part, paint) in model.parts.iter().zip(paints) {
            for index in part
                .triangles
                .clone()
                .filter(|&index| normals.faces[index] != [0.0; 3])
            {
                let (corners, points) = (model.corners(index), model.points(index));
                let mut paint = *paint;
                paint.skin.is_two_sided |= shows_back;
                paint.skin.texture = (paint.skin.texture)
                    .filter(|_| corners.iter().all(|corner| corner.uv.is_some()));
                by_skin
                    .entry(paint.skin)
                    .or_default()
                    .push([0, 1, 2].map(|at| {
                        let own = point::unit(corners[at].normal.map(f64::from));
                        let normal =
                            own.unwrap_or_else(|| normals.at(index, model.triangles[index][at]));
                        vertex(points[at], normal, corners[at], paint)
                    }));
            }
        }
        let mut all = Vec::new();
        for (skin, mut triangles) in by_skin {
            clusters::split(skin, &mut triangles, &mut all);
        }
        Self(all)
    }

    pub fn bytes(&self) -> usize {
        let own =
            |own: &OwnedCluster| size_of_val(&own.vertices[..]) + size_of_val(&own.triangles[..]);
        self.0.iter().map(own).sum()
    }

    pub fn clusters(&self) -> Vec<ClusterDef<'_>> {
        let defs = self.0.iter().map(|cluster| {
            let mut def = ClusterDef::new(&cluster.vertices, &cluster.triangles);
            def.skin = cluster.skin;
            def
        });
        defs.collect()
    }
}

fn vertex(position: Point, normal: Point, corner: Corner, paint: Paint) -> MeshVertex {
    let whole = |number: f64, units: i32| (number * f64::from(units)).round() as i32;
    let uv = corner.uv.filter(|_| paint.skin.texture.is_some());
    let [surface, own] = [paint.colour, corner.colour].map(|colour| colour.unwrap_or([u8::MAX; 3]));
    let product =
        |channel: usize| (u16::from(surface[channel]) * u16::from(own[channel]) / 255) as u8;
    let is_bare = paint.colour.or(corner.colour).is_none() && uv.is_none();
    MeshVertex {
        position: position.map(|metres| whole(metres, MeshVertex::UNITS_PER_METRE)),
        uv: uv
            .unwrap_or_default()
            .map(|share| whole(share.into(), MeshVertex::UNITS_PER_TEXTURE)),
        normal: normal.map(|part| whole(part, i8::MAX.into()) as i8),
        shine: paint.shine,
        colour: [
            product(0),
            product(1),
            product(2),
            if is_bare { u8::MAX } else { 0 },
        ],
    }
}

/// Smooth, but for creases.
pub(crate) struct Normals {
    /// Of length 1, or 0 for a face with no area.
    faces: Vec<Point>,
    /// Each vertex with each face that it is in, sorted.
    uses: Vec<[u32; 2]>,
}

impl Normals {
    pub fn of(model: &Model) -> Self {
        let normal = |index| point::unit(point::normal(model.points(index))).unwrap_or_default();
        let faces = model.triangles.iter().zip(0..);
        let mut uses: Vec<_> = faces
            .flat_map(|(vertices, face)| vertices.map(|vertex| [vertex, face]))
            .collect();
        uses.sort_unstable();
        Self {
            faces: (0..model.triangles.len()).map(normal).collect(),
            uses,
        }
    }

    pub fn at(&self, face: usize, vertex: u32) -> Point {
        let (own, first) = (
            self.faces[face],
            self.uses.partition_point(|entry| entry[0] < vertex),
        );
        if self
            .uses
            .get(first + MOST_SMOOTHED)
            .is_some_and(|entry| entry[0] == vertex)
        {
            return own;
        }
        let around = self.uses[first..]
            .iter()
            .take_while(|entry| entry[0] == vertex);
        let normals = around.map(|entry| self.faces[entry[1] as usize]);
        let smooth = normals.filter(|&other| point::dot(own, other) >= CREASE);
        point::unit(smooth.fold([0.0; 3], point::plus)).unwrap_or(own)
    }
}
