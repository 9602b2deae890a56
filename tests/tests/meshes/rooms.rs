//! A mesh that is thrown about never stays in a wall.

use truestep::{BodyDef, Child, Rng, Shape, Vec3};
use truestep_tests::*;

use crate::models::*;

const ROOMS: [&str; 6] = [
    "closed mesh",
    "fine mesh",
    "open mesh",
    "soup",
    "boxes",
    "thin boxes",
];

/// Its inside is a cube of 4 m around the origin.
fn room(scene: &mut Scene, kind: &str) -> Shape {
    match kind {
        "closed mesh" => scene.mesh(&Model::cuboid([4.0; 3], 1)),
        "fine mesh" => scene.mesh(&Model::cuboid([4.0; 3], 7)),
        "soup" => scene.mesh(&Model::cuboid([4.0; 3], 3).scrambled(0.0)),
        "open mesh" => {
            let leaky = Model::cuboid([4.0; 3], 2);
            scene.mesh(&leaky.and(Model::patch([1, 1], |u, w| v(u, 3, w))))
        }
        _ => {
            let thickness = if kind == "thin boxes" { 0.02 } else { 0.2 };
            let wall = |axis: Vec3, side: f64| {
                Child::new(Shape::cuboid(v(4.4, 4.4, 4.4) - axis * r(4.4 - thickness)))
                    .at(axis * r(side * (2.0 + thickness / 2.0)))
            };
            let walls = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [wall(axis, 1.0), wall(axis, -1.0)]);
            scene.compound(walls.as_flattened())
        }
    }
}

/// How far a cube of 20 cm reaches out of the room.
fn depth(cube: &State) -> f64 {
    let reach = |axis: Vec3| {
        let own = floats(cube.q.inverse().rotate(axis));
        0.1 * own.map(f64::abs).iter().sum::<f64>()
    };
    let [x, y, z] = cube.p;
    most([
        x.abs() + reach(Vec3::X),
        reach(Vec3::Y) - y,
        z.abs() + reach(Vec3::Z),
    ]) - 2.0
}

#[test]
fn a_thrown_mesh_comes_to_rest_on_the_floor_of_a_room() {
    let (mut rng, mut faults) = (Rng::new(8), Faults::default());
    for kind in ROOMS {
        for round in 0..60 {
            let mut scene = stage();
            let shape = room(&mut scene, kind);
            scene.add(BodyDef::fixed(shape));
            let cube = scene.mesh(&Model::cuboid([0.2; 3], 1 + round % 5));
            let speed = [5.0, 13.0, 40.0][round as usize % 3];
            let def = BodyDef::dynamic(cube)
                .rotated(turn(any_vector(&mut rng, 1.0), 70))
                .velocity(any_vector(&mut rng, speed))
                .spin(any_vector(&mut rng, 10.0));
            let id = scene.add(def);
            for _ in 0..360 {
                scene.world.step();
            }
            let end = scene.state(id);
            let case = format!("{kind}, round {round}");
            faults.below(depth(&end).abs(), 0.001, format_args!("depth in {case}"));
            faults.below(end.speed(), 0.01, format_args!("speed in {case}"));
        }
    }
    faults.finish();
}

#[test]
fn a_mesh_that_is_placed_sunk_in_a_floor_rises_out_of_it() {
    let (mut rng, mut faults) = (Rng::new(9), Faults::default());
    for kind in ROOMS {
        for round in 0..20 {
            let mut scene = stage();
            let shape = room(&mut scene, kind);
            scene.add(BodyDef::fixed(shape));
            let cube = scene.mesh(&Model::cuboid([0.2; 3], 1 + round % 5));
            let degrees = if round < 8 { 0 } else { 70 };
            let place = v(0, -1.99 + 0.02 * f64::from(round % 4), 0)
                + any_vector(&mut rng, 1.0).cross(Vec3::Y);
            let def = BodyDef::dynamic(cube).rotated(turn(any_vector(&mut rng, 1.0), degrees));
            let end = last(&scene.follow(def.at(place), 2));
            faults.below(
                depth(&end).abs(),
                0.001,
                format_args!("depth in {kind}, round {round}"),
            );
        }
    }
    faults.finish();
}
