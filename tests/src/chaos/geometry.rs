//! Random hulls, meshes, compounds and fields, and edits to them.

use truestep::{Child, DistanceFieldDef, Error, GeometryId, HeightField, MeshDef, Real, Vec3};

use super::Chaos;
use crate::{r, v};

/// No more geometries than this are alive at once.
const MOST: usize = 10;

/// The faces of an octahedron, then a sliver and one with no area.
const TRIANGLES: [[u32; 3]; 10] = [
    [0, 2, 4],
    [2, 1, 4],
    [1, 3, 4],
    [3, 0, 4],
    [2, 0, 5],
    [1, 2, 5],
    [3, 1, 5],
    [0, 3, 5],
    [0, 1, 2],
    [3, 3, 4],
];

impl Chaos {
    pub(super) fn any_geometry(&mut self) -> GeometryId {
        let all: Vec<_> = self.world.geometries().map(|(id, _)| id).collect();
        self.pick(&all).expect("the valley stays")
    }

    pub(super) fn change_geometry(&mut self) -> Result<(), Error> {
        let (id, has_room) = (self.any_geometry(), self.world.geometries().count() < MOST);
        let place = [self.rng.below(33), self.rng.below(21)];
        match self.rng.below(12) {
            0 | 1 if has_room => self.add_hull(),
            2 | 3 if has_room => self.add_mesh(),
            4 | 5 if has_room => self.add_compound(),
            6 if has_room => self.add_distance_field(),
            7 if has_room => self.world.copy_geometry(id).map(drop),
            8 => {
                let (first, vertex) = (self.rng.below(6), self.vector(1.0, 1e5));
                self.world.set_vertices(id, first, &[vertex])
            }
            9 => self
                .world
                .set_heights(id, place, 1, &[self.rng.next_u64() as u16]),
            10 => self.world.set_cell(id, place, HeightField::HOLE),
            _ => self.world.remove_geometry(id),
        }
    }

    fn add_hull(&mut self) -> Result<(), Error> {
        let stretch = [0; 3].map(|_| {
            self.value([0.3, 1.0], [0.0, 200.0])
                .to_num::<f64>()
                .abs()
                .min(1e9)
        });
        let points: Vec<Vec3> = (0..3 + self.rng.below(30))
            .map(|_| stretch.map(|size| self.between(-size, size)).into())
            .collect();
        self.world.add_hull(&points[..]).map(drop)
    }

    fn add_mesh(&mut self) -> Result<(), Error> {
        let most = if self.one_in(3) { 1e5 } else { 50.0 };
        let corners = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z]
            .map(|axis| axis * self.value([0.4, 1.2], [0.0, most]));
        let count = self.one_of([3, 8, 8, 8, 10]);
        let (materials, choices) = ([self.material()], [0, 1, 0, 0, 1, 1, 0, 1, 0, 0]);
        let def =
            MeshDef::new(&corners, &TRIANGLES[..count]).materials(&materials, &choices[..count]);
        self.world.add_mesh(def).map(drop)
    }

    fn add_compound(&mut self) -> Result<(), Error> {
        let children: Vec<_> = (0..=self.rng.below(4))
            .map(|_| {
                Child::new(self.primitive(true))
                    .at(self.vector(0.8, 100.0))
                    .rotated(self.pose().rotation)
                    .material(self.material())
            })
            .collect();
        self.world.add_compound(&children).map(drop)
    }

    fn add_distance_field(&mut self) -> Result<(), Error> {
        let cell = self
            .value([0.15, 0.3], [0.001, 16.0])
            .clamp(Real::ZERO, r(17));
        let is_noise = self.temper == super::Temper::Wild && self.one_in(3);
        let mut noise = self.rng;
        let distance = |point: Vec3| match is_noise {
            true => noise.between(r(-1000), r(1000)),
            false => (point - v(0, 1, 0) * cell).length() - cell * 2,
        };
        self.world
            .add_distance_field(DistanceFieldDef::new([9, 11, 9], cell), distance)
            .map(drop)
    }
}
