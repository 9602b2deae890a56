//! Nothing trips where two pieces of a floor meet.

use truestep::{BodyDef, Child, Shape, Vec3};
use truestep_tests::*;

use crate::models::*;

const FLOORS: [&str; 13] = [
    "mesh",
    "soup",
    "cracked soup",
    "T-junctions",
    "both windings at once",
    "boxes in one mesh",
    "overlapping sheets",
    "compound",
    "boxes",
    "hulls",
    "mesh tiles",
    "height fields",
    "mixed tiles",
];

/// A level floor at y = 0 with no friction, from x = -2 to 30 and z = -8 to 8.
fn lay(scene: &mut Scene, kind: &str) {
    let sheet = |cells: [u32; 2], from: f64, to: f64| {
        Model::patch(cells, |u, w| v(from + u * (to - from), 0, 16.0 * w - 8.0))
    };
    let strips = |model: &dyn Fn(u32, f64) -> Model| {
        (0..16)
            .map(|i| model(i, 2.0 * f64::from(i) - 2.0))
            .fold(Model::default(), Model::and)
    };
    let centres = (0..32).map(|i| v(2 * (i / 2) - 1, -0.5, 8 * (i % 2) - 4));
    let (size, slab) = ([2.0, 1.0, 8.0], Shape::cuboid(v(2, 1, 8)));
    let shapes = match kind {
        "boxes" => vec![slab],
        "hulls" | "mesh tiles" | "height fields" | "mixed tiles" => {
            let hull = Shape::geometry(
                scene
                    .world
                    .add_hull(&Model::cuboid(size, 1).vertices[..])
                    .unwrap(),
            );
            let mesh = scene.mesh(&Model::cuboid(size, 2));
            let open = scene.mesh(&Model::patch([2, 3], |u, w| {
                v(2.0 * u - 1.0, 0.5, 8.0 * w - 4.0)
            }));
            let field = Shape::geometry(scene.heights([3, 9], 1.0, |_, _| 0.5));
            match kind {
                "hulls" => vec![hull],
                "mesh tiles" => vec![mesh, open, open],
                "height fields" => vec![field],
                _ => vec![slab, mesh, field, hull, open],
            }
        }
        "compound" => {
            let shape = scene.compound(
                &centres
                    .map(|centre| Child::new(slab).at(centre))
                    .collect::<Vec<_>>(),
            );
            scene.add(BodyDef::fixed(shape).friction(r(0)));
            return;
        }
        _ => {
            let grid = sheet([64, 32], -2.0, 30.0);
            let model = match kind {
                "mesh" => grid,
                "soup" => grid.scrambled(0.0),
                "cracked soup" => grid.scrambled(0.000002),
                "T-junctions" => strips(&|i, x| sheet([1 + i % 2, 7 + 4 * (i % 3)], x, x + 2.0)),
                "both windings at once" => grid.clone().and(grid.scrambled(0.0)),
                "boxes in one mesh" => strips(&|i, x| {
                    Model::cuboid([2.0, 1.0, 16.0 + f64::from(i % 2)], 1).moved(v(x + 1.0, -0.5, 0))
                }),
                _ => strips(&|i, x| sheet([1, 3 + i % 2], x, x + 2.7)),
            };
            scene.add_model(&model, 0.0);
            return;
        }
    };
    for (centre, shape) in centres.zip(shapes.iter().cycle()) {
        scene.add(BodyDef::fixed(*shape).at(centre).friction(r(0)));
    }
}

/// See "Known inaccuracies" in docs/shapes.md.
fn most_bump(kind: &str, floor: &str) -> f64 {
    let is_of_sheets = ["mesh tiles", "height fields", "mixed tiles"].contains(&floor);
    if kind == "distance field" && is_of_sheets {
        0.1
    } else {
        0.02
    }
}

#[test]
fn nothing_trips_on_any_floor() {
    let mut faults = Faults::default();
    for floor in FLOORS {
        let mut scene = stage();
        lay(&mut scene, floor);
        for kind in MOVERS {
            let def = mover(&mut scene, kind);
            for (velocity, yaw) in [(v(1.3, 0, 0), 0), (v(6, 0, -2), 30), (v(25, 0, 5), 0)] {
                let def =
                    shifted(def, v(-0.7, 0, 0.1)).rotated(turn(Vec3::Y, yaw) * def.pose.rotation);
                let id = scene.add(def.velocity(velocity));
                let track = scene.track(id, 1.1);
                faults.below(
                    worst_bump(&track),
                    most_bump(kind, floor),
                    format_args!("{kind} on {floor} at {}", velocity.x),
                );
                scene.world.remove_body(id).unwrap();
            }
        }
    }
    faults.finish();
}

#[test]
fn a_capsule_crosses_the_seam_between_two_slabs() {
    let slabs = [-5, 5].map(|x| block(v(10, 2, 10), v(x, -1, 0)).friction(r(0)));
    let capsule = BodyDef::dynamic(Shape::capsule(r(0.3), r(1)))
        .at(v(-4.97, 0.8, 0))
        .velocity(v(5, 0, 0));
    let track = Scene::new(slabs).follow(capsule.friction(r(0)).lock_rotation(true), 2);
    assert_near!(last(&track).v[0], 5.0, 0.001);
    assert_below!(
        most(track[20..].iter().map(|state| state.v[1].abs())),
        0.001
    );
}

#[test]
fn the_seams_under_a_compound_or_a_mesh_slide_over_rails() {
    let mut faults = Faults::default();
    for kind in ["compound", "mesh"] {
        for rail in [Shape::cuboid(v(0.2, 0.2, 2)), Shape::capsule(r(0.1), r(2))] {
            let mut scene = stage();
            for x in -3..7 {
                let rotation = turn(
                    Vec3::X,
                    if matches!(rail, Shape::Box { .. }) {
                        0
                    } else {
                        90
                    },
                );
                scene.add(
                    BodyDef::fixed(rail)
                        .at(v(x, -0.1, 0))
                        .rotated(rotation)
                        .friction(r(0)),
                );
            }
            let planks: Vec<_> = (0..8)
                .map(|i| {
                    Child::new(Shape::cuboid(v(0.5, 0.2, 1))).at(v(0.5 * f64::from(i) - 1.75, 0, 0))
                })
                .collect();
            let shape = if kind == "mesh" {
                scene.mesh(&Model::cuboid([4.0, 0.2, 1.0], 8))
            } else {
                scene.compound(&planks)
            };
            // Its ends stay between rails, where they would really catch.
            let track = scene.follow(
                BodyDef::dynamic(shape)
                    .at(v(0.15, 0.1, 0))
                    .velocity(v(0.6, 0, 0)),
                1.1,
            );
            faults.below(
                worst_bump(&track),
                0.005,
                format_args!("{kind} on {rail:?}"),
            );
        }
    }
    faults.finish();
}

#[test]
fn a_low_step_is_not_taken_for_a_seam() {
    for as_one in ["bodies", "compound", "mesh"] {
        for kind in ["box", "mesh", "compound"] {
            let mut scene = stage();
            let boxes = [
                ([4.0, 1.0, 4.0], v(0, -0.5, 0)),
                ([4.0, 1.0, 4.0], v(4, -0.48, 0)),
            ];
            let shape = |size: [f64; 3]| Shape::cuboid(Vec3::from(size.map(r)));
            match as_one {
                "bodies" => boxes
                    .iter()
                    .for_each(|&(size, at)| _ = scene.add(BodyDef::fixed(shape(size)).at(at))),
                "compound" => {
                    let both =
                        scene.compound(&boxes.map(|(size, at)| Child::new(shape(size)).at(at)));
                    scene.add(BodyDef::fixed(both));
                }
                _ => {
                    let [low, high] = boxes.map(|(size, at)| Model::cuboid(size, 1).moved(at));
                    scene.add_model(&low.and(high), 0.5);
                }
            }
            let def = mover(&mut scene, kind).friction(r(0)).lock_rotation(true);
            let end = last(&scene.follow(def.velocity(v(3, 0, 0)), 1.5));
            assert_below!(
                distance(end.p, [1.75, 0.25, 0.0]),
                0.01,
                "{kind} at a step of {as_one}"
            );
        }
    }
}

#[test]
fn a_box_slides_onto_a_ramp_that_lies_on_the_floor() {
    let mut faults = Faults::default();
    let corners = [-1, 1].map(|z| {
        [
            v(1, 0, z),
            v(9, 0, z),
            v(9, 8.0 * 15_f64.to_radians().tan(), z),
        ]
    });
    for kind in ["hull", "sheet", "one mesh"] {
        let mut scene = stage();
        let slope = Model {
            vertices: vec![corners[0][0], corners[0][2], corners[1][2], corners[1][0]],
            triangles: vec![[0, 1, 2], [0, 2, 3]],
        };
        if kind == "one mesh" {
            scene.add_model(&slope.and(Model::ground(3, 7.0, |_, _| 0.0)), 0.0);
        } else {
            scene.add(ground().friction(r(0)));
            let shape = if kind == "hull" {
                Shape::geometry(scene.world.add_hull(corners.as_flattened()).unwrap())
            } else {
                scene.mesh(&slope)
            };
            scene.add(BodyDef::fixed(shape).friction(r(0)));
        }
        let track = scene.follow(
            cube(0.5)
                .at(v(-0.5, 0.25, 0))
                .velocity(v(4, 0, 0))
                .lock_rotation(true),
            2,
        );
        // The bend takes the part of the velocity that is across the slope.
        let climb = (4.0 * 15_f64.to_radians().cos()).powi(2) / (2.0 * G);
        faults.below(
            (most(track.iter().map(|state| state.p[1])) - 0.25 - climb).abs(),
            0.03,
            format_args!("{kind}"),
        );
    }
    faults.finish();
}

#[test]
fn small_fast_bodies_cross_tiles() {
    let mut faults = Faults::default();
    for floor in ["boxes", "compound", "hulls", "mesh"] {
        let mut scene = stage();
        lay(&mut scene, floor);
        for (kind, shape) in [
            Shape::capsule(r(0.02), r(0.1)),
            Shape::sphere(r(0.02)),
            Shape::cuboid(v(0.04, 0.1, 0.04)),
        ]
        .into_iter()
        .enumerate()
        {
            for case in 0..40 {
                let rotation = turn(Vec3::Y, 23 * case) * turn(Vec3::X, 90);
                let def = BodyDef::dynamic(shape).rotated(rotation).at(v(
                    -0.7 + 0.011 * f64::from(case),
                    0.02,
                    0.3,
                ));
                let speed = [3.0, 10.0, 30.0][case as usize % 3];
                let id = scene.add(def.velocity(v(speed, 0, -(case % 4))));
                let track = scene.track(id, 0.9);
                faults.below(
                    worst_bump(&track),
                    0.003 * speed,
                    format_args!("shape {kind} on {floor}, case {case}"),
                );
                scene.world.remove_body(id).unwrap();
            }
        }
    }
    faults.finish();
}
