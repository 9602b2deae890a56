//! Meshes, compounds and distance fields that move.

use std::f64::consts::PI;

use truestep::{BodyDef, Child, Shape, Vec3, WorldDef};
use truestep_tests::*;

use crate::models::*;

#[test]
fn columns_stand_and_sleep() {
    let mut faults = Faults::default();
    for kind in ["mesh", "compound", "distance field"] {
        for (shift, yaw) in [(0.0, 0), (0.04, 0), (0.02, 25)] {
            let mut scene = stage_with(WorldDef::new());
            scene.add_model(&Model::ground(4, 1.0, |_, _| 0.0), 0.5);
            let def = mover(&mut scene, kind);
            let place = |level: i32| [shift * f64::from(level), 0.25 + 0.5 * f64::from(level), 0.0];
            let ids = [0, 1, 2, 3].map(|level| {
                scene.add(
                    def.at(Vec3::from(place(level).map(r)))
                        .rotated(turn(Vec3::Y, yaw * level)),
                )
            });
            let top = scene.after(ids[3], 3);
            faults.below(
                distance(top.p, place(3)),
                0.008,
                format_args!("{kind}, {shift}, {yaw}"),
            );
            faults.below(
                f64::from(!top.asleep),
                0.0,
                format_args!("waking of {kind}, {shift}, {yaw}"),
            );
        }
    }
    faults.finish();
}

#[test]
fn two_mesh_beams_rest_crossed_on_their_edges_alone() {
    for roll in [0, 45] {
        let mut scene = stage();
        let beam = scene.mesh(&Model::cuboid([3.0, 0.2, 0.2], 1));
        let rotation = turn(Vec3::X, roll);
        scene.add(BodyDef::fixed(beam).rotated(rotation));
        let def = BodyDef::dynamic(beam)
            .at(v(0.3, if roll == 0 { 0.205 } else { 0.6 }, 0))
            .rotated(turn(Vec3::Y, 80) * rotation);
        let end = last(&scene.follow(def.lock_rotation(roll != 0), 2));
        let height = if roll == 0 { 0.2 } else { 0.2 * 2_f64.sqrt() };
        assert_near!(end.p[1], height, 0.0005, "rolled {roll}");
        assert_below!((end.p[0] - 0.3).hypot(end.p[2]), 0.005, "rolled {roll}");
    }
}

#[test]
fn a_chain_of_mesh_rings_hangs_together() {
    let mut faults = Faults::default();
    for (steps, swing) in [[12, 6], [9, 5], [20, 8]]
        .into_iter()
        .flat_map(|steps| [v(2, 0, 1), v(0, 0, 3), v(-4, 0, 0.5)].map(|swing| (steps, swing)))
    {
        let mut scene = stage();
        let ring = scene.mesh(&Model::ring(0.3, 0.06, steps));
        let link = |i: i32| {
            let rotation = turn(Vec3::Y, 90 * (i % 2)) * turn(Vec3::X, 90);
            let def = if i == 0 {
                BodyDef::fixed(ring)
            } else {
                BodyDef::dynamic(ring)
            };
            def.at(v(0, -0.44 * f64::from(i), 0)).rotated(rotation)
        };
        let ids = [0, 1, 2, 3, 4].map(|i| scene.add(link(i)));
        scene.world.set_velocity(ids[4], swing).unwrap();
        let widest = most((0..360).map(|_| {
            scene.step();
            most(
                ids.windows(2)
                    .map(|pair| distance(scene.state(pair[0]).p, scene.state(pair[1]).p)),
            )
        }));
        // The tubes touch at 0.48 m or so, and their centre lines would cross at 0.6 m.
        faults.below(widest, 0.51, format_args!("{steps:?} at {swing:?}"));
    }
    faults.finish();
}

#[test]
fn a_moving_bowl_carries_what_is_in_it() {
    let bowl = Model::turned([16, 6], |t| [(t * PI / 2.0).sin(), -(t * PI / 2.0).cos()]);
    for kind in ["sphere", "box", "mesh", "compound"] {
        let mut scene = stage();
        let shape = scene.mesh(&bowl);
        let carrier = scene.add(BodyDef::kinematic(shape).velocity(v(1, 0.5, 0)));
        let def = mover(&mut scene, kind);
        let id = scene.add(def.at(v(0, -0.3, 0)));
        let (load, carrier) = (scene.after(id, 5), scene.state(carrier));
        assert_near!(load.p[1] - carrier.p[1], -0.68, 0.08, "{kind}");
    }
}

#[test]
fn a_dumbbell_and_a_sampled_ball_roll_down_a_slope() {
    let mut scene = stage();
    scene.add(slope(10.0));
    let ends = [-0.5, 0.5].map(|z| Child::new(Shape::sphere(r(0.25))).at(v(0, 0, z)));
    let shapes = [
        scene.compound(&ends),
        scene.field([0.5; 3], 0.02, |point| distance(point, [0.0; 3]) - 0.25),
    ];
    // What is made of samples loses a little at each, as a polygon does.
    for (shape, loss) in shapes.into_iter().zip([0.005, 0.15]) {
        let id = scene.add(posed(BodyDef::dynamic(shape), on_slope(10.0, 0.25)));
        let want = 5.0 / 7.0 * G * 10_f64.to_radians().sin() * 2.0;
        let share = moved(&scene.track(id, 2)) / want;
        assert!(
            (1.0 - loss..1.005).contains(&share),
            "{shape:?} went {share} of the way"
        );
        scene.world.remove_body(id).unwrap();
    }
}

#[test]
fn a_table_of_many_children_stands_on_rough_ground() {
    for ground in ["mesh", "height field", "distance field"] {
        let mut scene = stage_with(WorldDef::new());
        let rough = |x: f64, z: f64| 0.05 * (3.0 * x).sin() * (2.0 * z + 1.0).cos();
        let shape = match ground {
            "mesh" => scene.mesh(&Model::ground(16, 0.25, rough)),
            "height field" => Shape::geometry(scene.heights([17, 17], 0.25, rough)),
            _ => scene.field([4.0, 1.0, 4.0], 0.1, |[x, y, z]| y - rough(x, z)),
        };
        scene.add(BodyDef::fixed(shape));
        let leg = |[x, z]: [f64; 2]| Child::new(Shape::cylinder(r(0.04), r(0.7))).at(v(x, 0.35, z));
        let mut children = [[0.6, 0.4], [-0.6, 0.4], [0.6, -0.4], [-0.6, -0.4]]
            .map(leg)
            .to_vec();
        children.push(Child::new(Shape::cuboid(v(1.4, 0.05, 1))).at(v(0, 0.725, 0)));
        let table = scene.compound(&children);
        let end = last(&scene.follow(BodyDef::dynamic(table).at(v(0.1, 0.2, 0)), 6));
        assert!(end.asleep, "on a {ground}: {end:?}");
        assert_below!(end.p[1].abs(), 0.05, "on a {ground}");
    }
}

#[test]
fn a_ball_swings_in_a_sampled_bowl_with_the_period_of_a_pendulum() {
    let mut scene = stage();
    let bowl = scene.field([3.0; 3], 0.05, |point| {
        (1.2 - distance(point, [0.0; 3])).max(point[1])
    });
    scene.add(BodyDef::fixed(bowl).friction(r(0)));
    let track = scene.follow(
        ball(0.2).at(v(0.2, -(0.96_f64.sqrt()), 0)),
        2.0 * PI / G.sqrt(),
    );
    assert_below!(distance(last(&track).p, track[0].p), 0.02);
    assert_near!(most(track.iter().map(|state| -state.p[0])), 0.2, 0.015);
}

#[test]
fn a_plank_rests_across_two_sampled_logs() {
    let mut scene = stage();
    let logs = scene.field([3.0, 1.0, 2.0], 0.05, |[x, y, z]| {
        ((x.abs() - 1.0).hypot(y) - 0.3).max(z.abs() - 0.9)
    });
    scene.add(BodyDef::fixed(logs));
    let shapes = [
        Shape::cuboid(v(2.8, 0.1, 0.5)),
        scene.mesh(&Model::cuboid([2.8, 0.1, 0.5], 1)),
        Shape::capsule(r(0.05), r(2.8)),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        let id = scene.add(
            BodyDef::dynamic(shape)
                .at(v(0, 0.6, 0.01))
                .rotated(turn(Vec3::Z, if index == 2 { 90 } else { 0 })),
        );
        let end = scene.after(id, 1.5);
        assert_near!(end.p[1], 0.35, 0.004, "shape {index}");
        scene.world.remove_body(id).unwrap();
    }
}
