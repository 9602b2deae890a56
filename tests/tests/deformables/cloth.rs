//! Cloth and balloons.

use crate::support::*;

#[test]
fn cloth_does_not_stretch_whatever_its_mass() {
    let top: Vec<_> = (0..50).collect();
    for mass in [1.0, 0.01] {
        let end = stage([]).settle(
            sheet(1.0, 50, 0.0).mass(r(mass)).pinned(&top).damping(r(2)),
            10,
        );
        assert_near!(-end.low(1), 1.0, 0.003);
        assert_below!(end.fastest(), 0.02);
    }
}

#[test]
fn elastic_cloth_stretches_under_its_weight_alike_at_any_resolution() {
    for nodes in [6, 12, 24] {
        let top: Vec<_> = (0..nodes).collect();
        let cloth = SoftDef::cloth([v(1, 0, 0), v(0, -1, 0)], [nodes; 2])
            .stretch(r(200))
            .shear(r(0.01));
        let end = stage([]).settle(cloth.pinned(&top).damping(r(15)), 2);
        // The hems are half as stiff and as heavy as the rest, so it is their mean that counts.
        let bottom = end
            .at
            .iter()
            .rev()
            .take(nodes as usize)
            .map(|at| -at[1] - 1.0)
            .collect::<Vec<_>>();
        let lines = bottom.iter().sum::<f64>() - (bottom[0] + bottom[bottom.len() - 1]) / 2.0;
        let want = G / (2.0 * 200.0);
        assert_near!(
            lines / f64::from(nodes - 1),
            want,
            0.03 * want,
            "{nodes} nodes"
        );
    }
}

#[test]
fn cloth_shears_by_its_modulus_at_any_resolution() {
    for nodes in [5, 11] {
        let (mut scene, last) = (weightless(), nodes * (nodes - 1));
        let fixed: Vec<_> = (0..nodes).collect();
        let cloth = SoftDef::cloth([v(1, 0, 0), v(0, 1, 0)], [nodes; 2]).shear(r(100));
        let cloth = scene.put(cloth.pinned(&fixed).damping(r(20)));
        for _ in 0..90 {
            for node in last..last + nodes {
                scene
                    .world
                    .apply_node_force(cloth, node, v(0.2 / f64::from(nodes), 0, 0))
                    .unwrap();
            }
            scene.step();
        }
        assert_near!(
            scene.nodes(cloth).at[last as usize][0],
            0.002,
            0.0003,
            "{nodes} nodes"
        );
    }
}

#[test]
fn a_stiff_sheet_droops_alike_as_a_grid_and_as_a_mesh() {
    let (columns, rows, clamp) = (3, 12, [0, 1, 2, 3, 4, 5]);
    let grid = SoftDef::cloth([v(0.2, 0, 0), v(0, 0, 1.1)], [columns, rows]);
    let mut scene = stage([]);
    let id = scene.put(grid);
    let soft = scene.world.soft(id).unwrap();
    let (vertices, triangles): (Vec<_>, Vec<_>) =
        (soft.positions().collect(), soft.triangles().collect());
    // A plate of 1.05 m, clamped midway between the pinned rows.
    let want = G / 0.22 * 1.05_f64.powi(4) / (8.0 * 100.0);
    // The hinges of a mesh also let a narrow strip twist and curl, which makes it softer.
    for (form, tolerance) in [(grid, 0.05), (SoftDef::sheet(&vertices, &triangles), 0.3)] {
        let end = stage([]).settle(form.bending(r(100)).pinned(&clamp).damping(r(20)), 3);
        assert_near!(-end.low(1), want, tolerance * want);
    }
}

#[test]
fn a_sheet_holds_a_ball_of_a_hundred_times_its_mass_and_is_cheap_again_without() {
    for mass in [4, 40, 400] {
        let (mut scene, pins) = (stage([]), corners(21));
        let cloth = scene.put(sheet(2.0, 21, 0.0).mass(r(4)).pinned(&pins).damping(r(10)));
        let load = scene.add(ball(0.3).mass(r(mass)).at(v(0.03, 0.6, 0.02)).damping(r(1)));
        let end = scene.after(load, 12);
        assert_near!(end.p[1], -0.1, 0.43, "{mass} kg");
        assert_below!(end.speed(), 0.25, "{mass} kg");
        scene.world.remove_body(load).unwrap();
        scene.run(0.5);
        assert_eq!(scene.world.soft(cloth).unwrap().divisions(), 1);
    }
}

fn in_wind(wind: Vec3) -> Scene {
    let mut scene = stage([]);
    scene
        .world
        .add_force_field(ForceField::air(Air::new().wind(wind)))
        .unwrap();
    scene
}

#[test]
fn a_flag_flies_and_flutters_in_wind_and_hangs_without() {
    let pole: Vec<_> = (0..8).map(|row| 12 * row).collect();
    let flag = SoftDef::cloth([v(1.2, 0, 0), v(0, -0.7, 0)], [12, 8])
        .mass(r(0.12))
        .pinned(&pole);
    let mut windy = in_wind(v(10, 0, 0));
    let id = windy.put(flag);
    windy.run(3);
    let tips: Vec<_> = (0..180)
        .map(|_| windy.nodes_after(id, 1.0 / RATE).at[11])
        .collect();
    let mean = |axis: usize| tips.iter().map(|tip| tip[axis]).sum::<f64>() / 180.0;
    let crossings = tips
        .windows(2)
        .filter(|pair| (pair[0][2] < mean(2)) != (pair[1][2] < mean(2)))
        .count();
    let swing = most(tips.iter().map(|tip| (tip[2] - mean(2)).abs()));
    assert!(
        mean(0) > 0.85 && swing > 0.03,
        "it flies to {} and swings by {swing}",
        mean(0)
    );
    assert!((6..90).contains(&crossings), "{crossings} crossings");
    assert_below!(
        in_wind(Vec3::ZERO).settle(flag.damping(r(1)), 8).at[11][0],
        0.5
    );
}

#[test]
fn a_level_sheet_falls_at_its_terminal_speed() {
    let stiff = sheet(1.0, 6, 0.0).mass(r(0.5)).bending(r(5)).drag(r(1.2));
    let fall = in_wind(Vec3::ZERO).settle(stiff, 1.5);
    let want = (2.0 * 0.5 * G / (1.225 * 1.22)).sqrt();
    assert_near!(-fall.momentum(1) / 0.5, want, 0.03 * want);
}

#[test]
fn a_tilted_sheet_is_lifted_across_the_wind() {
    let angle = 20_f64.to_radians();
    for lift in [0.0, 1.0] {
        let mut scene = in_wind(v(5, 0, 0));
        scene.world.set_gravity(Vec3::ZERO).unwrap();
        let kite = sheet(1.0, 4, 0.0)
            .mass(r(50))
            .rotated(turn(Vec3::Z, -20))
            .turbulence(r(0));
        let force = scene.settle(kite.lift(r(lift)), 1.0 / RATE).momentum(1) * RATE;
        assert_near!(
            force,
            0.5 * 1.225 * 25.0 * lift * angle.sin() * angle.cos(),
            0.1
        );
    }
}

#[test]
fn a_heavy_ball_tears_through_weak_cloth_and_not_through_strong() {
    let hem: Vec<_> = (0..225)
        .filter(|node| [node % 15, node / 15].iter().any(|&i| i == 0 || i == 14))
        .collect();
    for (tear, falls) in [(100, true), (100_000, false)] {
        let mut scene = stage([]);
        let cloth = scene.put(
            sheet(1.4, 15, 0.0)
                .mass(r(4))
                .tear(r(tear))
                .pinned(&hem)
                .damping(r(2)),
        );
        let end = last(&scene.follow(ball(0.2).mass(r(30)).at(v(0.02, 0.5, 0.01)), 2));
        let soft = scene.world.soft(cloth).unwrap();
        let has_holes = soft.triangles().count() < 2 * 14 * 14;
        assert_eq!(
            (end.p[1] < -2.0, soft.torn_thread_count() > 0, has_holes),
            (falls, falls, falls)
        );
    }
}

#[test]
fn with_self_collision_a_sheet_cannot_fall_through_itself() {
    // A strip is bent into a C: its lower arm is pinned, and its upper one falls.
    let profile = (0..25).map(|i| match i {
        ..=10 => [1.0 - 0.1 * f64::from(i), 0.0],
        11 => [0.0, 0.1],
        _ => [0.07 * f64::from(i - 12), 0.2],
    });
    let vertices: Vec<_> = profile
        .flat_map(|[x, y]| {
            [0.0, 0.1, 0.2].map(|z| v(x, y, if y > 0.0 { 0.8 * z + 0.02 } else { z }))
        })
        .collect();
    let squares = (0..24 * 3).filter(|node| node % 3 < 2);
    let triangles: Vec<_> = squares
        .flat_map(|node| [[node, node + 1, node + 4], [node, node + 4, node + 3]])
        .collect();
    let pins: Vec<_> = (0..39).collect();
    let strip = SoftDef::sheet(&vertices, &triangles)
        .pinned(&pins)
        .damping(r(2));
    assert_below!(stage([]).settle(strip, 3).low(1), -0.3);
    assert_near!(
        stage([]).settle(strip.self_collision(true), 3).low(1),
        0.0,
        0.001
    );
}

#[test]
fn a_balloon_swells_as_the_gas_law_and_its_skin_say_and_bounces() {
    let (vertices, triangles) = globe(0.3, 6);
    let balloon = SoftDef::sheet(&vertices, &triangles)
        .mass(r(0.3))
        .stretch(r(1000))
        .pressure(r(500));
    let radius = |nodes: Nodes| {
        let middle = [0, 1, 2].map(|axis| nodes.mean(axis));
        nodes.at.iter().map(|&at| distance(at, middle)).sum::<f64>() / nodes.at.len() as f64
    };
    let full = radius(weightless().settle(balloon.damping(r(20)), 2));
    // p r / 2 = 1.5 Et strain, for a net of triangles, whose Poisson's ratio is a third.
    let strain = full / 0.3 - 1.0;
    assert_near!(
        500.0 / (1.0 + strain).powi(3) * full / 2.0,
        1.5 * 1000.0 * strain,
        30.0
    );

    let dropped = balloon.at(v(0, 1, 0)).damping(r(1));
    assert_near!(radius(stage([ground()]).settle(dropped, 5)), full, 0.003);
    // Without gas it dents, though its triangles are too stiff for it to lie flat.
    assert_below!(
        stage([ground()]).settle(dropped.pressure(r(0)), 5).size(1),
        0.8 * 2.0 * full
    );
}

#[test]
fn a_balloon_neither_drifts_nor_spins_by_itself() {
    let (vertices, triangles) = globe(0.3, 6);
    let balloon = SoftDef::sheet(&vertices, &triangles)
        .mass(r(0.3))
        .stretch(r(1000))
        .pressure(r(500));
    assert_below!(weightless().settle(balloon, 8).fastest(), 0.05);
}

#[test]
fn a_loop_plays_its_frames_and_costs_no_state() {
    let points = [0.0, 0.3, -0.6]
        .map(|z| [Vec3::ZERO, Vec3::Y, v(1, 0, z)])
        .concat();
    let def = FlipbookDef::new(&points, 3, &[[0, 1, 2]]).steps(3);
    let mut bytes = vec![0; def.bytes_needed()];
    let mut scene = stage([]);
    let id =
        scene.put(ClothLoopDef::new(Flipbook::build(def, &mut bytes).unwrap()).at(v(0, 0, 10)));
    for want in [0.0, 0.1, 0.2, 0.3, 0.0, -0.3, -0.6, -0.4, -0.2, 0.0, 0.1] {
        let Ok(Deformable::Loop(flag)) = scene.world.deformable(id) else {
            panic!("it is a loop");
        };
        assert_near!(floats(flag.position(2).unwrap())[2], 10.0 + want, 1e-4);
        scene.step();
    }
    assert!(scene.world.deformable_bytes_used() < 100);
    scene.world.remove_deformable(id).unwrap();
    assert_eq!(scene.world.geometry_bytes_used(), 0);
    assert!(Flipbook::new(&bytes[..bytes.len() - 1]).is_err());
}

#[test]
fn a_stiff_mesh_that_is_shaken_comes_to_rest() {
    let (vertices, triangles) = globe(0.5, 8);
    let (mut scene, mut rng) = (weightless(), Rng::new(1));
    let id = scene.put(SoftDef::sheet(&vertices, &triangles).stretch(r(1e5)));
    for (node, &vertex) in (0..).zip(&vertices) {
        let velocity = any_vector(&mut rng, 0.1);
        scene.world.set_node(id, node, vertex, velocity).unwrap();
    }
    assert_below!(scene.nodes_after(id, 1.5).fastest(), 0.05);
}
