//! Random geometry from the ends of every range. Overflow checks are on, so any wrap is a panic.

use truestep::{BodyDef, BodyKind, Child, HeightField, HeightFieldDef, Quat, Rng, Shape, Vec3};
use truestep_tests::*;

use crate::models::*;

fn any_turn(rng: &mut Rng) -> Quat {
    let degrees = pick(rng, &[0, 0, 90, 37, 201]);
    turn(any_vector(rng, 1.0) + v(0, 0.001, 0), degrees)
}

fn any_primitive(rng: &mut Rng, size: f64) -> Shape {
    let [a, b, c] = [0; 3].map(|_| (size * pick(rng, &[1.0, 1.0, 0.3, 0.001])).max(0.011));
    pick(
        rng,
        &[
            Shape::sphere(r(a / 2.0)),
            Shape::cuboid(v(a, b, c)),
            Shape::cuboid(v(a, b, c)).rounded(r(0.004)),
            Shape::capsule(r(a / 4.0 + 0.003), r(b / 2.1)),
            Shape::cylinder(r(a / 2.0), r(b)),
            Shape::cone(r(a / 2.0), r(b)),
        ],
    )
}

/// `None` if it is refused.
fn any_shape(scene: &mut Scene, rng: &mut Rng, moves: bool) -> Option<Shape> {
    let size: f64 = pick(
        rng,
        if moves {
            &[0.02, 1.0, 1.0, 20.0, 100.0]
        } else {
            &[1.0, 30.0, 190.0, 2000.0, 199_000.0]
        },
    );
    let id = match rng.below(8) {
        0 => {
            return Some(if moves {
                Shape::point()
            } else {
                Shape::plane()
            });
        }
        1 => return Some(any_primitive(rng, size.min(2000.0))),
        2 => scene
            .world
            .add_hull(&[0; 9].map(|_| any_vector(rng, size.min(400.0) / 2.0))),
        3 => {
            let vertices = [0; 12].map(|_| {
                let half = size / pick(rng, &[2.0, 2.0, 50.0]);
                any_vector(rng, half)
            });
            let triangles = [0; 14].map(|_| [0; 3].map(|_| rng.below(12)));
            scene
                .world
                .add_mesh(truestep::MeshDef::new(&vertices, &triangles))
        }
        4 => scene
            .world
            .add_mesh(Model::cuboid([size, size * pick(rng, &[1.0, 0.01]), size], 2).def()),
        5 => {
            let children = [0; 6].map(|_| {
                Child::new(any_primitive(rng, size.min(4000.0) / 2.0))
                    .at(any_vector(rng, size.min(3000.0) / 4.0))
                    .rotated(any_turn(rng))
            });
            scene.world.add_compound(&children)
        }
        6 => {
            let (cell, noise) = (
                (size / 7.0).min(16.0),
                std::cell::RefCell::new(Rng::new(rng.below(99).into())),
            );
            let wild = pick(rng, &[0.0, 0.0, 1.0, 1e6]) * cell;
            let def = truestep::DistanceFieldDef::new([8; 3], r(cell))
                .centre(any_vector(rng, if moves { 0.0 } else { size.min(440.0) }));
            scene.world.add_distance_field(def, |point| {
                (point - def.centre).length() - r(3.0 * cell)
                    + noise.borrow_mut().between(r(-wild), r(wild))
            })
        }
        _ => {
            let samples = [0; 50].map(|_| rng.below(256) as u8);
            let cell = r((size / 4.0).clamp(0.01, 500.0));
            let def = HeightFieldDef::new(0, 5, 5)
                .cell(cell, cell)
                .heights(r(-size.min(499.0)), r(size.min(499.0)));
            let cells = [0; 16].map(|_| pick(rng, &[0, 0, HeightField::HOLE]));
            let mut bytes = [0; 256];
            scene.world.add_geometry(
                HeightField::new(def, &samples)
                    .ok()?
                    .build_with(&cells, &[], &mut bytes)
                    .ok()?,
            )
        }
    };
    id.ok().map(Shape::geometry)
}

/// Each body's velocity and spin at the end.
fn play(seed: u64, origin: Vec3) -> Vec<[Vec3; 2]> {
    let (mut rng, mut scene) = (Rng::new(seed), stage());
    let spread = pick(&mut rng, &[0.5, 10.0, 100.0]);
    for index in 0..8 {
        let moves = index >= 3;
        let Some(shape) = any_shape(&mut scene, &mut rng, moves) else {
            continue;
        };
        let kind = if !moves {
            BodyKind::Static
        } else {
            pick(
                &mut rng,
                &[
                    BodyKind::Dynamic,
                    BodyKind::Dynamic,
                    BodyKind::Dynamic,
                    BodyKind::Kinematic,
                ],
            )
        };
        let far = if moves {
            spread
        } else {
            pick(&mut rng, &[spread, spread, 1000.0])
        };
        let mut def = BodyDef::new(kind, shape)
            .at(origin + any_vector(&mut rng, far))
            .rotated(any_turn(&mut rng));
        if moves {
            let [speed, spin] = [
                pick(&mut rng, &[0.0, 5.0, 288.0]),
                pick(&mut rng, &[0.0, 3.0, 570.0]),
            ];
            def = def
                .velocity(any_vector(&mut rng, speed))
                .spin(any_vector(&mut rng, spin));
        }
        let _ = scene.world.add_body(def);
    }
    (0..6).for_each(|_| _ = scene.world.step());
    scene
        .world
        .bodies()
        .map(|body| [body.velocity(), body.spin()])
        .collect()
}

#[test]
fn extreme_scenes_never_overflow_and_are_the_same_anywhere() {
    let seeds = effort("TRUESTEP_SEEDS", 200);
    let is_sound = |&seed: &u64| {
        let same =
            || seed % 8 != 0 || play(seed, Vec3::ZERO) == play(seed, v(1_999_999, -77, -123_456));
        std::panic::catch_unwind(|| !play(seed, Vec3::ZERO).is_empty() && same()).unwrap_or(false)
    };
    let failed: Vec<u64> = (0..seeds).filter(|seed| !is_sound(seed)).collect();
    assert!(failed.is_empty(), "seeds {failed:?}");
}
