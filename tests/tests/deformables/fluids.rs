//! Liquids.

use std::f64::consts::PI;

use crate::support::*;

fn dam() -> FluidDef<'static> {
    FluidDef::new(r(0.05)).fill(v(-0.5, 0, -0.25), v(0, 0.6, 0.25))
}

#[test]
fn a_dam_break_finds_its_level() {
    let end = stage(tank(1.0, 0.5)).settle(dam(), 12);
    assert_eq!(end.at.len(), 1200);
    assert_near!(end.mean(0), 0.0, 0.01);
    assert_near!(end.mean(1), 0.15, 0.008);
    assert_near!(end.low(1), 0.025, 0.001);
    assert_near!(end.size(0), 0.95, 0.002);
    assert_below!(end.fastest(), 0.1);
}

#[test]
fn wood_floats_by_archimedes_and_stone_sinks() {
    // Half of the ball raises the level by 7 mm.
    for (density, height) in [(500, 0.307), (2500, 0.12)] {
        let mut scene = stage(tank(1.0, 0.5));
        scene.put(dam());
        let mass = f64::from(density) * 4.0 / 3.0 * PI * 0.12_f64.powi(3);
        let track = scene.follow(ball(0.12).mass(r(mass)).at(v(0.25, 0.9, 0)), 12);
        let mean = track
            .iter()
            .rev()
            .take(60)
            .map(|state| state.p[1])
            .sum::<f64>()
            / 60.0;
        assert_near!(mean, height, 0.025, "density {density}");
    }
}

#[test]
fn it_stays_in_a_bowl_of_triangles_and_in_a_bucket_that_moves() {
    let (vertices, mut triangles) = globe(0.4, 8);
    triangles.retain(|nodes| {
        nodes
            .iter()
            .any(|&node| vertices[node as usize].y < r(0.25))
    });
    for speed in [0.0, 6.0] {
        let mut scene = stage([]);
        let bowl = Shape::geometry(
            scene
                .world
                .add_mesh(MeshDef::new(&vertices, &triangles))
                .unwrap(),
        );
        let kind = if speed > 0.0 {
            BodyKind::Kinematic
        } else {
            BodyKind::Static
        };
        let bowl = scene.add(BodyDef::new(kind, bowl).velocity(v(speed, 0, 0)));
        let water = FluidDef::new(r(0.06)).fill(v(-0.15, -0.2, -0.15), v(0.15, 0.16, 0.15));
        let end = scene.settle(
            water.velocity(v(speed, 0, 0)),
            if speed > 0.0 { 12 } else { 4 },
        );
        assert_eq!(end.at.len(), 150);
        let middle = scene.state(bowl).p;
        assert_below!(most(end.at.iter().map(|&at| distance(at, middle))), 0.375);
        // A cap of 32 litres is 0.17 m deep.
        assert_near!(end.high(1) + 0.03, -0.4 + 0.175, 0.04, "{speed} m/s");
    }
}

#[test]
fn a_stream_pushes_a_body_and_momentum_is_kept() {
    let mut scene = weightless();
    let plate = scene.add(
        BodyDef::dynamic(Shape::cuboid(v(0.1, 1, 1)))
            .mass(r(16))
            .at(v(0.5, 0, 0)),
    );
    let slug = FluidDef::new(r(0.05))
        .fill(v(-0.2, -0.1, -0.1), v(0.2, 0.1, 0.1))
        .velocity(v(3, 0, 0));
    let left = scene.settle(slug, 0.6).momentum(0);
    assert_near!(left + scene.momenta()[0][0], 48.0, 0.05);
    assert_near!(scene.state(plate).v[0], 1.5, 0.3);
}

#[test]
fn an_emitter_gives_its_flow_until_the_fluid_is_full_and_a_drain_takes_it() {
    let mut spout = [Emitter {
        position: v(0, 5, 0),
        velocity: v(2, 0, 0),
        radius: r(0.16),
    }];
    let mut scene = stage([]);
    let id = scene.put(FluidDef::new(r(0.05)).particles(1000).emitters(&spout));
    let litres = scene.nodes_after(id, 0.5).masses.iter().sum::<f64>();
    assert_near!(litres, 1000.0 * PI * 0.16 * 0.16 * 2.0 * 0.5, 15.0);
    assert_eq!(scene.nodes_after(id, 1).at.len(), 1000);

    let (mut scene, drain) = (stage([]), [Bounds::new(v(-9, 0, -9), v(9, 4, 9))]);
    let id = scene.put(
        FluidDef::new(r(0.05))
            .particles(1000)
            .emitters(&spout)
            .drains(&drain),
    );
    assert!(scene.nodes_after(id, 2).low(1) > 4.0);
    spout[0].velocity = Vec3::ZERO;
    scene.world.set_emitter(id, 0, spout[0]).unwrap();
    assert_eq!(scene.nodes_after(id, 1).at.len(), 0);
}

#[test]
fn a_thicker_liquid_spreads_more_slowly() {
    let spread = [0.0, 0.02, 0.2].map(|viscosity| {
        let blob = FluidDef::new(r(0.05))
            .fill(v(-0.15, 0, -0.15), v(0.15, 0.4, 0.15))
            .viscosity(r(viscosity));
        stage([ground()]).settle(blob, 0.6).size(0)
    });
    assert!(
        spread[0] > 1.3 * spread[1] && spread[1] > 1.3 * spread[2],
        "{spread:?}"
    );
}

#[test]
fn drops_that_fall_off_the_world_are_lost_without_a_flag() {
    let mut scene = stage([block(v(0.4, 0.2, 0.4), v(0, -0.1, 0))]);
    let left = scene.settle(
        FluidDef::new(r(0.05)).fill(v(-0.15, 0, -0.15), v(0.15, 0.15, 0.15)),
        12,
    );
    assert!(
        left.at.len() < 108 && left.size(1) < 112.0,
        "{}",
        left.at.len()
    );
}

#[test]
fn a_jet_does_not_start_beyond_a_wall_that_is_less_than_a_step_away() {
    for (gap, speed) in [(0.09, 10), (0.5, 50)] {
        let spout = [Emitter {
            position: v(-gap, 0, 0),
            velocity: v(speed, 0, 0),
            radius: r(0.06),
        }];
        let mut scene = stage([block(v(0.02, 60, 60), v(0.01, 0, 0))]);
        let id = scene.put(FluidDef::new(r(0.05)).particles(300).emitters(&spout));
        for _ in 0..20 {
            scene.world.step();
            assert_below!(scene.nodes(id).high(0), 0.0, "{speed} m/s");
        }
        assert_eq!(scene.nodes(id).at.len(), 300);
    }
}

#[test]
fn a_stream_falls_70_metres_and_one_that_is_off_does_not_hold_its_fluid_back() {
    let spout = |x, speed: i32| Emitter {
        position: v(x, 70, 0),
        velocity: v(0, -speed, 0),
        radius: r(0.01),
    };
    let drops = FluidDef::new(r(0.2)).particles(100);
    let end = stage([ground()]).settle(drops.emitters(&[spout(0, 1)]), 6);
    assert_near!(end.at.len() as f64, 30.0, 1.0);
    assert_below!(end.low(1), 0.5);

    let thrown = drops.fill(v(0, 70, 0), v(0.4, 70.4, 0.4));
    let end = weightless().settle(thrown.velocity(v(50, 0, 0)).emitters(&[spout(0, 0)]), 4);
    assert_eq!(end.at.len(), 8);
    assert_near!(end.mean(0), 200.2, 0.1);

    let end = weightless().settle(drops.emitters(&[spout(0, 1), spout(75, 1)]), 1);
    assert_near!(end.size(0), 75.0, 0.1);
    let apart = [spout(0, 1), spout(81, 1)];
    let error = drops.emitters(&apart).validate().unwrap_err();
    assert!(error.to_string().contains("between sources"), "{error}");
}

#[test]
fn a_thick_liquid_takes_the_ticks_that_it_needs_or_says_what_it_lacks() {
    let reached = |viscosity: f64| -> f64 {
        let blob = FluidDef::new(r(0.05)).fill(Vec3::ZERO, v(0.1, 0.1, 0.1));
        let mut scene = stage([]);
        let id = scene.put(blob.viscosity(r(viscosity)));
        scene.world.fluid(id).unwrap().viscosity_reached().to_num()
    };
    assert_eq!(reached(1.0), 1.0);
    assert_below!(reached(10.0), 1.0);
    assert_near!(reached(8.0) / reached(10.0), 1.25, 0.01);
}
