use std::f32::consts::PI;

use truestep::{DistanceField, DistanceFieldDef, Hull, HullDef, Mesh, MeshDef, real, vec3};
use truestep_render::Model;
use truestep_render::glam::Vec3;

const MODELS: [Model; 19] = [
    Model::Cube,
    Model::Crate {
        border: Vec3::splat(0.1),
    },
    Model::Square,
    Model::Ball,
    Model::Rod,
    Model::Wheel,
    Model::Spring,
    Model::JeepBody,
    Model::Mudguard,
    Model::Flag { phase: 0.3 },
    Model::Rock { seed: 3 },
    Model::Plank { seed: 3 },
    Model::Pine { seed: 3, snow: 0.0 },
    Model::Oak { seed: 3 },
    Model::Drum,
    Model::Cone,
    Model::Capsule { length: 3.0 },
    Model::RoundedBox {
        core: Vec3::new(1.0, 2.0, 3.0),
    },
    Model::Cage {
        bar: Vec3::splat(0.1),
    },
];

#[test]
fn every_face_is_wound_the_way_its_normals_point() {
    for (model, pixels) in MODELS
        .into_iter()
        .flat_map(|model| [(model, 1.0), (model, 500.0)])
    {
        model.faces(pixels, &mut |face| {
            let [a, b, c, d] = face.corners;
            let outward = (c - a).cross(d - b);
            assert!(
                face.normals.iter().all(|normal| normal.dot(outward) > 0.0),
                "{model:?}: {face:?}"
            );
        });
    }
}

#[test]
fn closed_models_enclose_the_volume_of_their_shape() {
    let corners = [
        vec3!(0, 0, 0),
        vec3!(1, 0, 0),
        vec3!(0, 2, 0),
        vec3!(0, 0, 3),
    ];
    let mesh = MeshDef::new(&corners, &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]);
    let grid = DistanceFieldDef::new([61; 3], real!(0.04));
    let mut bytes =
        [Hull::bytes_for(4), mesh.bytes_needed(), grid.bytes_needed()].map(|size| vec![0; size]);
    let [for_hull, for_mesh, for_field] = &mut bytes;
    let ball = DistanceField::build(grid, |point| point.length() - real!(1), for_field);
    for (model, expected) in [
        (MODELS[0], 1.0),
        (MODELS[1], 1.0),
        (Model::Ball, 4.0 / 3.0 * PI),
        (Model::Rod, PI),
        (Model::Drum, PI),
        (Model::Cone, PI / 3.0),
        (MODELS[16], (3.0 + 4.0 / 3.0) * PI),
        // By Steiner's formula, less the 2% that four sides to a quarter circle cut off it.
        (
            MODELS[17],
            48.0 + 88.0 + 0.975 * 12.0 * PI + 0.94 * 4.0 / 3.0 * PI,
        ),
        (
            Model::Hull(Hull::build(HullDef::new(&corners), for_hull).unwrap()),
            1.0,
        ),
        (Model::Mesh(Mesh::build(mesh, for_mesh).unwrap()), 1.0),
        (Model::DistanceField(ball.unwrap()), 4.0 / 3.0 * PI),
    ] {
        let mut volume = 0.0;
        model.faces(500.0, &mut |face| {
            let [a, b, c, d] = face.corners;
            volume += a.dot(b.cross(c) + c.cross(d)) / 6.0;
        });
        assert!(
            (volume / expected - 1.0).abs() < 0.005,
            "{model:?}: {volume}"
        );
    }
}

#[test]
fn a_wheel_is_drawn_at_its_full_radius_and_width() {
    let (mut radius, mut half_width) = (0.0f32, 0.0f32);
    Model::Wheel.faces(50.0, &mut |face| {
        for corner in face.corners {
            radius = radius.max(corner.with_y(0.0).length());
            half_width = half_width.max(corner.y.abs());
        }
    });
    assert!((radius - 1.0).abs() < 1e-6 && half_width == 0.5);
}
