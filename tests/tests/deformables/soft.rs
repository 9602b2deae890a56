//! Soft bodies.

use crate::support::*;

fn jelly(spacing: f64, young: f64) -> SoftDef<'static> {
    solid(Shape::cuboid(v(1, 1, 1)), spacing)
        .young(r(young))
        .at(v(0, 0.5, 0))
}

#[test]
fn a_cube_sags_by_its_modulus_at_any_resolution() {
    for (spacing, young) in [
        (0.25, 1e5),
        (0.25, 3e5),
        (0.125, 3e5),
        (0.5, 3e5),
        (0.25, 5e6),
    ] {
        let end = stage([ground().friction(r(0))]).settle(jelly(spacing, young).damping(r(8)), 3);
        let want = 1000.0 * G / (2.0 * young);
        assert_near!(
            1.0 - end.size(1),
            want,
            0.1 * want,
            "{spacing} m, {young} Pa"
        );
        assert_near!(end.masses.iter().sum(), 1000.0, 0.01);
    }
}

#[test]
fn a_stretched_bar_narrows_by_poissons_ratio() {
    for poisson in [0.0, 0.3, 0.45] {
        let mut scene = weightless();
        let bar = solid(Shape::cuboid(v(1, 0.25, 0.25)), 0.25).poisson(r(poisson));
        let bar = scene.put(bar.damping(r(20)));
        for _ in 0..120 {
            for (node, at) in (0..)
                .zip(scene.nodes(bar).at)
                .filter(|(_, at)| at[0].abs() > 0.4)
            {
                scene
                    .world
                    .apply_node_force(bar, node, v(at[0].signum() * 15.625, 0, 0))
                    .unwrap();
            }
            scene.step();
        }
        let end = scene.nodes(bar);
        assert_near!(end.size(0) - 1.0, 0.01, 0.0006);
        assert_near!((0.25 - end.size(1)) / 0.25, 0.01 * poisson, 0.0003);
    }
}

#[test]
fn a_beam_that_is_one_cell_thick_droops_as_beam_theory_says() {
    let beam = solid(Shape::cuboid(v(1, 0.1, 0.1)), 0.1)
        .young(r(2e7))
        .damping(r(20));
    let end = stage([]).settle(beam.pinned(&[0, 11, 22, 33]), 3);
    let want = 1.5 * 1000.0 * G / (2e7 * 0.01);
    assert_near!(-0.05 - end.low(1), want, 0.08 * want);
}

#[test]
fn any_closed_shape_makes_one_whose_outer_nodes_lie_on_it() {
    let (vertices, triangles) = globe(0.5, 6);
    let def = MeshDef::new(&vertices, &triangles);
    let mut bytes = vec![0; def.bytes_needed()];
    let shapes = [
        Shape::sphere(r(0.5)),
        Shape::capsule(r(0.3), r(0.4)),
        Shape::cylinder(r(0.5), r(0.6)),
        Shape::cone(r(0.5), r(1)),
    ];
    let figures = shapes.map(|shape| Figure::new(shape).unwrap());
    for figure in figures
        .into_iter()
        .chain([Mesh::build(def, &mut bytes).unwrap().into()])
    {
        let mut scene = stage([ground().at(v(0, -1.6, 0))]);
        let id = scene.put(solid_of(figure, 0.15).young(r(3e5)).damping(r(4)));
        let (soft, shape) = (
            scene.world.soft(id).unwrap(),
            query::Posed::at(figure, Vec3::ZERO).unwrap(),
        );
        for node in soft.triangles().flatten() {
            let gap = shape
                .nearest(soft.position(node).unwrap())
                .unwrap()
                .unwrap()
                .distance;
            assert_near!(gap.to_num(), 0.0, 1e-4, "{figure:?}");
        }
        let litres: f64 = figure.mass_properties().unwrap().litres.to_num();
        assert_near!(soft.mass().to_num(), litres, 0.12 * litres, "{figure:?}");
        let (before, after) = (scene.nodes(id), scene.nodes_after(id, 2));
        assert_near!(after.low(1), -0.595, 0.002, "{figure:?}");
        assert!(after.size(1) > 0.55 * before.size(1), "{figure:?}");
    }
}

#[test]
fn a_spinning_ball_keeps_its_shape_and_most_of_its_spin() {
    let mut scene = weightless();
    let id = scene.put(solid(Shape::sphere(r(0.5)), 0.2).young(r(3e5)));
    for (node, at) in (0..).zip(scene.nodes(id).at) {
        let at = v(at[0], at[1], at[2]);
        scene
            .world
            .set_node(id, node, at, v(0, 0, 3).cross(at))
            .unwrap();
    }
    let (before, after) = (scene.nodes(id), scene.nodes_after(id, 2));
    assert_near!(after.fastest() / before.fastest(), 0.97, 0.03);
    assert_near!(after.size(2), before.size(2), 0.005);
}

#[test]
fn a_blow_past_the_yield_point_leaves_a_dent_and_one_under_it_does_not() {
    for (stress, dents) in [(2e4, true), (1e6, false)] {
        let mut scene = stage_with(WorldDef::new().sleep(false).gravity(Vec3::ZERO), [ground()]);
        let thrown = jelly(0.25, 5e5)
            .yield_stress(r(stress))
            .velocity(v(0, -4, 0))
            .at(v(0, 0.55, 0));
        let id = scene.put(thrown.damping(r(1)));
        let lost = 1.0 - scene.nodes_after(id, 4).size(1);
        assert!(
            if dents {
                lost > 0.1
            } else {
                lost.abs() < 0.005
            },
            "{stress} Pa: {lost} m"
        );
    }
}

#[test]
fn it_recovers_from_being_flattened_and_from_being_turned_inside_out() {
    for squash in [0.0, -0.5] {
        let mut scene = weightless();
        let id = scene.put(jelly(0.25, 1e5).at(Vec3::ZERO).damping(r(6)));
        let rest = scene.nodes(id).at;
        for (node, at) in (0..).zip(&rest) {
            scene
                .world
                .set_node(id, node, v(at[0], at[1] * squash, at[2]), Vec3::ZERO)
                .unwrap();
        }
        let end = scene.nodes_after(id, 4).at;
        let edge = |to: usize| Vec3::from([0, 1, 2].map(|i| r(end[to][i] - end[0][i])));
        assert_near!(
            edge(4).cross(edge(20)).dot(edge(100)).to_num(),
            1.0,
            0.01,
            "{squash}"
        );
        for (a, b) in [(0, 124), (4, 120), (62, 7), (31, 93)] {
            assert_near!(
                distance(end[a], end[b]),
                distance(rest[a], rest[b]),
                0.005,
                "{squash}"
            );
        }
    }
}

#[test]
fn one_stands_on_another_which_bears_its_weight() {
    for (shift, spacing) in [(0.0, 0.25), (0.11, 0.2)] {
        let mut scene = stage([ground()]);
        let lower = scene.put(jelly(0.25, 5e5).poisson(r(0)).damping(r(4)));
        let upper = scene.put(
            jelly(spacing, 5e5)
                .poisson(r(0))
                .at(v(shift, 1.6, shift / 2.0))
                .damping(r(4)),
        );
        let (top, base) = (scene.nodes_after(upper, 4), scene.nodes(lower));
        assert_near!(top.mean(1) - base.mean(1), 1.0, 0.025, "{shift} m aside");
        assert_below!(top.fastest(), 0.02);
        // Its middle sinks by a third of ρ g L² / E under its own weight, and by a half under the other's.
        assert_near!(0.505 - base.mean(1), 5.0 / 6.0 * 1000.0 * G / 5e5, 0.002);
    }
}

#[test]
fn it_bears_rigid_bodies_of_any_size() {
    for (body, half) in [
        (ball(0.08), 0.08),
        (ball(0.4).mass(r(100)), 0.4),
        (cube(0.12), 0.06),
        (cube(0.9).mass(r(300)), 0.45),
    ] {
        let mut scene = stage([ground()]);
        let base = scene.put(jelly(0.25, 1e6).damping(r(4)));
        let end = last(&scene.follow(body.at(v(0.1, 1.2 + half, 0.13)), 1.5));
        assert_near!(
            end.p[1] - half,
            scene.nodes(base).high(1),
            0.025,
            "{half} m"
        );
        assert_below!(end.v[1].abs(), 0.03, "{half} m");
    }
}

#[test]
fn a_modulus_that_its_ticks_cannot_follow_is_reported() {
    let mut scene = stage([]);
    let reached = [1e6, 2e9].map(|young| {
        let id = scene.put(jelly(0.25, young));
        scene
            .world
            .soft(id)
            .unwrap()
            .stiffness_reached()
            .to_num::<f64>()
    });
    assert_near!(reached[0], 1.0, 1e-6);
    assert_below!(reached[1], 0.2);
}

#[test]
fn a_body_in_flight_keeps_its_momentum_and_its_spin_however_stiff() {
    for young in [1e5, 2e9] {
        let mut scene = weightless();
        let id = scene.put(solid(Shape::cuboid(v(1, 0.5, 1)), 0.25).young(r(young)));
        for (node, [x, y, z]) in (0..).zip(scene.nodes(id).at) {
            let velocity = v(0.3 * x - 3.0 * y, 3.0 * x, 0);
            let world = &mut scene.world;
            world.set_node(id, node, v(x, y, z), velocity).unwrap();
        }
        let spin = |nodes: &Nodes| -> f64 {
            let each = nodes.at.iter().zip(&nodes.velocities).zip(&nodes.masses);
            each.map(|((at, velocity), mass)| mass * (at[0] * velocity[1] - at[1] * velocity[0]))
                .sum()
        };
        let (before, after) = (scene.nodes(id), scene.nodes_after(id, 5));
        assert_near!(spin(&after) / spin(&before), 1.0, 0.002, "{young} Pa");
        assert_near!(after.momentum(0) / 500.0, 0.0, 0.002, "{young} Pa");
    }
}
