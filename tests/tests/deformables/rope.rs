//! Ropes and springs, and what ties them.

use crate::support::*;

const DOWN: &[Vec3] = &[Vec3::ZERO, vec3!(0, -2, 0)];

#[test]
fn a_rope_hangs_as_a_catenary() {
    // 12 m between points 10 m apart: a sinh(5 / a) = 6.
    let (points, a) = (
        [v(-5, 0, 0), v(0, -(11_f64.sqrt()), 0), v(5, 0, 0)],
        4.695_f64,
    );
    let rope = SoftDef::rope(&points, 40)
        .mass(r(2))
        .pinned(&[0, 40])
        .damping(r(2));
    for at in stage([]).settle(rope, 10).at {
        assert_near!(at[1], a * ((at[0] / a).cosh() - (5.0 / a).cosh()), 0.015);
    }
}

#[test]
fn an_elastic_rope_stretches_by_hookes_law_at_any_resolution() {
    for segments in [4, 16, 48] {
        let mut scene = stage([]);
        let rope = scene.put(
            SoftDef::rope(DOWN, segments)
                .stretch(r(500))
                .pinned(&[0])
                .damping(r(20)),
        );
        let weight = scene.add(ball(0.1).mass(r(2)).at(v(0, -2.1, 0)).damping(r(8)));
        scene
            .world
            .anchor_node(rope, segments, weight, false)
            .unwrap();
        assert_near!(scene.world.soft(rope).unwrap().mass().to_num(), 1.0, 1e-6);
        let want = (2.0 + 0.5) * G * 2.0 / 500.0;
        assert_near!(
            -2.1 - scene.after(weight, 5).p[1],
            want,
            0.04 * want,
            "{segments} segments"
        );
    }
}

#[test]
fn a_stiff_rope_droops_as_a_beam_at_any_resolution() {
    for segments in [10, 20] {
        // Two pins clamp it, midway between them.
        let (step, points) = (1.0 / f64::from(segments), [Vec3::ZERO, v(1, 0, 0)]);
        let rod = SoftDef::rope(&points, segments)
            .bending(r(20))
            .pinned(&[0, 1])
            .damping(r(20));
        let (length, load) = (1.0 - step / 2.0, G / (1.0 + step));
        // Beside the even load, half a segment's weight hangs at the tip.
        let want = load * length.powi(3) * (length / 8.0 + step / 6.0) / 20.0;
        assert_near!(
            -stage([]).settle(rod, 3).low(1),
            want,
            0.08 * want,
            "{segments} segments"
        );
    }
}

#[test]
fn a_mass_on_a_spring_swings_at_its_period_about_its_sag() {
    let springs = [SoftSpring {
        nodes: [0, 1],
        stiffness: r(20),
        rest_length: Real::ZERO,
    }];
    let mut scene = stage([]);
    let id = scene.put(SoftDef::springs(DOWN, &springs).mass(r(2)).pinned(&[0]));
    let heights: Vec<_> = (0..90)
        .map(|_| scene.nodes_after(id, 1.0 / RATE).at[1][1])
        .collect();
    let lowest = (0..90)
        .min_by(|&a, &b| heights[a].total_cmp(&heights[b]))
        .unwrap();
    assert_near!(
        (lowest + 1) as f64 / RATE,
        std::f64::consts::PI / 20_f64.sqrt(),
        0.012
    );
    assert_near!(-2.0 - heights[lowest], 2.0 * G / 20.0, 0.03);
}

#[test]
fn damping_sets_the_speed_of_a_fall() {
    let fall = stage([]).settle(SoftDef::rope(DOWN, 4).damping(r(2)), 1);
    assert_near!(fall.fastest(), G / 2.0 * (1.0 - (-2_f64).exp()), 0.03);
}

#[test]
fn a_rope_that_is_dropped_on_its_end_falls_over() {
    let end = stage([ground()]).settle(SoftDef::rope(DOWN, 20).at(v(0, 2.1, 0)).damping(r(1)), 4);
    assert_below!(end.high(1), 0.03);
}

#[test]
fn a_light_rope_swings_a_wrecking_ball_and_does_not_stretch() {
    let (mut scene, points) = (stage([]), [Vec3::ZERO, v(3, 0, 0)]);
    let rope = scene.put(SoftDef::rope(&points, 20).pinned(&[0]));
    let weight = scene.add(ball(0.3).mass(r(2000)).at(v(3, 0, 0)));
    scene.world.anchor_node(rope, 20, weight, false).unwrap();
    let track = scene.track(weight, 2);
    assert_below!(
        most(track.iter().map(|state| distance(state.p, [0.0; 3]))),
        3.005
    );
    assert_near!(
        most(track.iter().map(State::speed)),
        (2.0 * G * 3.0).sqrt(),
        0.1
    );
}

#[test]
fn a_tow_rope_shares_momentum() {
    let (mut scene, points) = (weightless(), [Vec3::ZERO, v(1, 1, 0), v(2, 0, 0)]);
    let rope = scene.put(SoftDef::rope(&points, 10).mass(r(0.01)));
    let towed = scene.add(cube(0.2).mass(r(100)));
    let tug = scene.add(cube(0.2).mass(r(300)).at(v(2, 0, 0)).velocity(v(4, 0, 0)));
    scene.world.anchor_node(rope, 0, towed, false).unwrap();
    scene.world.anchor_node(rope, 10, tug, false).unwrap();
    let momentum = scene.nodes_after(rope, 1).momentum(0) + scene.momenta()[0][0];
    assert_near!(momentum, 1200.0, 0.5);
    assert_near!(scene.state(towed).v[0], 3.0, 0.1);
}

#[test]
fn a_pin_on_a_body_at_12_metres_a_second_stays_within_a_millimetre() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut scene = stage([]);
        let mast = BodyDef::new(kind, Shape::cuboid(v(0.2, 2, 0.2)))
            .mass(r(500))
            .gravity_scale(r(0));
        let mast = scene.add(mast.velocity(v(12, 0, 0)).spin(v(0, 3, 0)));
        let flag = SoftDef::cloth([v(-1, 0, 0), v(0, -0.5, 0)], [9, 5])
            .at(v(-0.1, 1, 0))
            .damping(r(1));
        let flag = scene.put(flag);
        scene.world.anchor_node(flag, 0, mast, false).unwrap();
        // It goes well past the range of a node's own numbers.
        for _ in 0..600 {
            let nodes = scene.nodes_after(flag, 1.0 / RATE);
            let pin = scene
                .world
                .body(mast)
                .unwrap()
                .pose()
                .transform(v(-0.1, 1, 0));
            assert_below!(distance(nodes.at[0], floats(pin)), 0.001, "{kind:?}");
            assert_below!(distance(nodes.at[0], nodes.at[1]), 0.125 * 1.25, "{kind:?}");
        }
    }
}

#[test]
fn a_link_hangs_one_rope_from_another() {
    let mut scene = stage([]);
    let upper = scene.put(SoftDef::rope(DOWN, 8).pinned(&[0]).damping(r(5)));
    let lower = scene.put(SoftDef::rope(DOWN, 8).at(v(0, -2.1, 0)).damping(r(5)));
    scene
        .world
        .link_nodes((lower, 0), (upper, 8), r(0.25))
        .unwrap();
    let hanging = scene.nodes_after(lower, 3);
    assert_near!(hanging.low(1), -4.25, 0.02);
    assert_below!(hanging.fastest(), 0.05);
    scene.world.remove_deformable(upper).unwrap();
    assert_below!(scene.nodes_after(lower, 1).high(1), -3.5);
}

#[test]
fn a_rope_tears_past_its_tension_and_not_under_it() {
    for (pull, tears) in [(85, false), (115, true)] {
        let mut scene = weightless();
        let rope = scene.put(
            SoftDef::rope(DOWN, 8)
                .tear(r(100))
                .pinned(&[0])
                .damping(r(20)),
        );
        for step in 0..120 {
            let force = f64::from(pull * step.min(60)) / 60.0;
            scene
                .world
                .apply_node_force(rope, 8, v(0, -force, 0))
                .unwrap();
            if scene.world.soft(rope).unwrap().torn_thread_count() == 0 {
                scene.step();
            } else {
                break;
            }
        }
        assert_eq!(
            scene.world.soft(rope).unwrap().torn_thread_count() > 0,
            tears,
            "{pull} N"
        );
    }
}

#[test]
fn a_force_on_all_nodes_or_on_one_gives_its_impulse() {
    for node in [None, Some(3)] {
        let mut scene = weightless();
        let rope = scene.put(SoftDef::rope(DOWN, 8).mass(r(4)));
        for _ in 0..30 {
            match node {
                None => scene.world.apply_soft_force(rope, v(6, 0, 0)).unwrap(),
                Some(node) => scene
                    .world
                    .apply_node_force(rope, node, v(6, 0, 0))
                    .unwrap(),
            }
            scene.step();
        }
        assert_near!(scene.nodes_after(rope, 0.5).momentum(0), 3.0, 0.01);
    }
}

#[test]
fn a_rope_lies_across_another() {
    let mut scene = stage([]);
    let (along, across) = (
        [v(-1, 0, 0), v(1, 0, 0)],
        [v(0.1, 0.1, -0.7), v(0.1, 0.1, 0.7)],
    );
    scene.put(
        SoftDef::rope(&along, 5)
            .mass(r(5))
            .pinned(&[0, 5])
            .damping(r(3)),
    );
    let hanging = scene.settle(SoftDef::rope(&across, 7).mass(r(0.2)).damping(r(3)), 3);
    assert!(hanging.high(1) > -0.2, "{hanging:?}");
}

#[test]
fn a_finely_cut_rod_that_is_left_alone_stays_still() {
    for (length, segments, mass, bending) in [(1, 80, 0.1, 0.1), (5, 200, 1.0, 1.0)] {
        let points = [Vec3::ZERO, v(length, 0, 0)];
        let rod = SoftDef::rope(&points, segments).mass(r(mass));
        let end = weightless().settle(rod.bending(r(bending)), 5);
        assert_below!(end.fastest(), 0.1, "{segments} segments");
    }
}

#[test]
fn a_rope_says_how_much_of_its_stiffness_its_ticks_can_follow() {
    let reached = |segments| {
        let mut scene = stage([]);
        let rope = SoftDef::rope(DOWN, segments).mass(r(0.1)).stretch(r(1000));
        let rope = scene.put(rope);
        scene.world.soft(rope).unwrap().stiffness_reached().to_num()
    };
    assert_near!(reached(20), 1.0, 0.0);
    // The mass of a node over the square of a tick, against the stiffness of a segment.
    assert_near!(
        reached(160),
        0.1 / 161.0 * 3840.0 * 3840.0 / 80_000.0,
        0.001
    );
}

#[test]
fn a_rope_that_can_tear_does_not_stretch_under_a_load_until_it_does() {
    for (mass, tears) in [(50, false), (450, false), (570, true)] {
        let mut scene = stage([]);
        let rope = SoftDef::rope(DOWN, 20).mass(r(0.2)).tear(r(5000));
        let rope = scene.put(rope.pinned(&[0]));
        let weight = scene.add(ball(0.1).mass(r(mass)).at(v(0, -2, 0)));
        scene.world.anchor_node(rope, 20, weight, false).unwrap();
        let end = scene.after(weight, 1);
        let torn = scene.world.soft(rope).unwrap().torn_thread_count();
        assert_eq!(torn > 0, tears, "{mass} kg");
        match tears {
            true => assert_near!(end.v[1], -G, 0.4),
            false => assert_near!(end.p[1], -2.0, 0.005, "{mass} kg"),
        }
    }
}
