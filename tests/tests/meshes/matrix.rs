//! Every kind of shape against every other.

use truestep::{BodyDef, Child, Shape, Vec3, WorldDef};
use truestep_tests::*;

use crate::models::*;

/// Every kind of shape that a body can stand on. Those that are large take other paths.
const FLOORS: [&str; 19] = [
    "plane",
    "height field",
    "sphere",
    "box",
    "large box",
    "rounded box",
    "capsule",
    "cylinder",
    "large cylinder",
    "cone",
    "wheel",
    "hull",
    "compound",
    "mesh",
    "open mesh",
    "fine mesh",
    "vast mesh",
    "distance field",
    "large sphere",
];

/// A static body of that kind, whose highest point over the origin is at y = 0.
fn floor(scene: &mut Scene, kind: &str) -> BodyDef {
    let size = [3.0, 1.0, 3.0];
    let sunk = |shape, depth: f64| BodyDef::fixed(shape).at(v(0, -depth, 0));
    match kind {
        "plane" => sunk(Shape::plane(), 0.0),
        "height field" => sunk(Shape::geometry(scene.heights([9, 9], 0.4, |_, _| 0.0)), 0.0),
        "sphere" => sunk(Shape::sphere(r(40)), 40.0),
        "large sphere" => sunk(Shape::sphere(r(1000)), 1000.0),
        "box" => sunk(Shape::cuboid(v(3, 1, 3)), 0.5),
        "large box" => BodyDef::fixed(Shape::cuboid(v(2000, 1, 2000))).at(v(900, -0.5, -700)),
        "rounded box" => sunk(Shape::cuboid(v(3, 1, 3)).rounded(r(0.1)), 0.5),
        "capsule" => sunk(Shape::capsule(r(40), r(3)), 40.0).rotated(turn(Vec3::Z, 90)),
        "cylinder" => sunk(Shape::cylinder(r(2), r(1)), 0.5),
        "large cylinder" => BodyDef::fixed(Shape::cylinder(r(1000), r(1))).at(v(600, -0.5, 0)),
        "cone" => sunk(Shape::cone(r(2), r(1)), 0.5).rotated(turn(Vec3::Z, 180)),
        "wheel" => sunk(Shape::wheel(r(2), r(1)), 0.5),
        "hull" => sunk(
            Shape::geometry(
                scene
                    .world
                    .add_hull(&Model::cuboid(size, 1).vertices[..])
                    .unwrap(),
            ),
            0.5,
        ),
        "compound" => {
            let quarter =
                |[x, z]: [f64; 2]| Child::new(Shape::cuboid(v(1.5, 1, 1.5))).at(v(x, 0, z));
            sunk(
                scene.compound(
                    &[[0.75, 0.75], [-0.75, 0.75], [0.75, -0.75], [-0.75, -0.75]].map(quarter),
                ),
                0.5,
            )
        }
        "mesh" => sunk(scene.mesh(&Model::cuboid(size, 2)), 0.5),
        "open mesh" => sunk(scene.mesh(&Model::ground(2, 1.5, |_, _| 0.0)), 0.0),
        "fine mesh" => sunk(
            scene.mesh(&Model::ground(20, 0.1, |_, _| 0.0).scrambled(0.0)),
            0.0,
        ),
        "vast mesh" => BodyDef::fixed(scene.mesh(&Model::ground(1, 200_000.0, |_, _| 0.0)))
            .at(v(70_000, 0, -70_000)),
        "distance field" => sunk(scene.field(size, 0.125, |point| to_box(point, size)), 0.5),
        _ => unreachable!("{kind}"),
    }
}

fn is_curved(floor: &str) -> bool {
    matches!(floor, "sphere" | "capsule" | "large sphere")
}

#[test]
fn every_shape_lands_and_rests_on_every_other() {
    let mut faults = Faults::default();
    for below in FLOORS {
        let mut scene = stage();
        let def = floor(&mut scene, below);
        scene.add(def);
        for above in MOVERS {
            let def = mover(&mut scene, above);
            let id = scene.add(shifted(def, v(0, 0.3, 0)));
            let track = scene.track(id, 1.5);
            let (end, rest) = (last(&track), floats(def.pose.position));
            faults.below(
                (end.p[1] - rest[1]).abs(),
                0.002,
                format_args!("height of {above} on {below}"),
            );
            faults.below(
                most(track.iter().map(|state| rest[1] - state.p[1])),
                0.005,
                format_args!("dip of {above} in {below}"),
            );
            if !is_curved(below) {
                faults.below(
                    end.p[0].hypot(end.p[2]),
                    0.005,
                    format_args!("drift of {above} on {below}"),
                );
                faults.below(
                    end.speed(),
                    0.002,
                    format_args!("speed of {above} on {below}"),
                );
            }
            scene.world.remove_body(id).unwrap();
        }
    }
    faults.finish();
}

#[test]
fn no_shape_passes_through_any_other_at_400_metres_a_second() {
    let mut faults = Faults::default();
    for below in FLOORS {
        let mut scene = stage();
        let def = floor(&mut scene, below);
        scene.add(def.friction(r(0)));
        for above in MOVERS {
            let def = mover(&mut scene, above);
            let id = scene.add(
                shifted(def, v(0.1, 9, 0.2))
                    .velocity(v(0, -400, 0))
                    .lock_rotation(true),
            );
            let (mut lowest, rest) = (f64::MAX, floats(def.pose.position)[1]);
            for _ in 0..4 {
                scene.world.step();
                lowest = lowest.min(scene.state(id).p[1]);
            }
            faults.below(
                (rest - lowest).abs(),
                0.05,
                format_args!("{above} against {below}"),
            );
            scene.world.remove_body(id).unwrap();
        }
    }
    faults.finish();
}

#[test]
fn every_two_moving_shapes_meet_and_keep_their_momentum() {
    let mut faults = Faults::default();
    let mut scene = stage_with(WorldDef::new().sleep(false).gravity(Vec3::ZERO));
    let defs = MOVERS.map(|kind| mover(&mut scene, kind).mass(r(10)).lock_rotation(true));
    for (first, a) in MOVERS.iter().zip(defs) {
        for (second, b) in MOVERS
            .iter()
            .zip(defs)
            .filter(|(second, _)| [*first, **second] != ["point"; 2])
        {
            // A cone's side would turn the other aside, so its base goes first.
            let aimed = |def: BodyDef, kind, side: i32| match kind {
                "cone" => def.rotated(turn(Vec3::Z, -90 * side)),
                _ => def,
            };
            let ids = [(a, *first, -1), (b, *second, 1)].map(|(def, kind, side)| {
                scene.add(
                    aimed(def, kind, side)
                        .at(v(side, 0, 0))
                        .velocity(v(1 - 2 * side, 0, 0)),
                )
            });
            scene.run(0.75);
            for id in ids {
                faults.below(
                    distance(scene.state(id).v, [1.0, 0.0, 0.0]),
                    0.02,
                    format_args!("{first} and {second}"),
                );
                scene.world.remove_body(id).unwrap();
            }
        }
    }
    faults.finish();
}

#[test]
fn every_shape_that_tumbles_down_comes_to_rest_above_every_flat() {
    let mut faults = Faults::default();
    for below in [
        "plane",
        "height field",
        "large box",
        "large cylinder",
        "compound",
        "mesh",
        "fine mesh",
        "distance field",
    ] {
        let mut scene = stage();
        let def = floor(&mut scene, below);
        scene.add(def);
        for above in [
            "box",
            "hull",
            "compound",
            "mesh",
            "open mesh",
            "distance field",
        ] {
            let def = mover(&mut scene, above);
            let id = scene.add(
                def.at(v(0, 0.6, 0))
                    .rotated(turn(v(1, 0.3, 2), 35))
                    .spin(v(1, 2, 0.5)),
            );
            let track = scene.track(id, 3);
            faults.below(
                most(track.iter().map(|state| 0.25 - state.p[1])),
                0.01,
                format_args!("dip of {above} in {below}"),
            );
            faults.below(
                (last(&track).p[1] - 0.25).abs(),
                0.005,
                format_args!("height of {above} on {below}"),
            );
            faults.below(
                last(&track).speed(),
                0.002,
                format_args!("speed of {above} on {below}"),
            );
            scene.world.remove_body(id).unwrap();
        }
    }
    faults.finish();
}
