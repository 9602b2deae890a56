use std::f32::consts::PI;

use truestep_render::Model;
use truestep_render::glam::Vec3;

const MODELS: [Model; 10] = [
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
    for (model, expected) in [
        (MODELS[0], 1.0),
        (MODELS[1], 1.0),
        (Model::Ball, 4.0 / 3.0 * PI),
        (Model::Rod, PI),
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
