//! Heavy loads on light joints.

use truestep::{Axis, BodyDef, BodyId, JointDef, Shape, Vec3};
use truestep_tests::*;

use crate::rig::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Links {
    Bars,
    Hinged,
    Beads,
    Rods,
    Rope,
}

const ALL: [Links; 5] = [
    Links::Bars,
    Links::Hinged,
    Links::Beads,
    Links::Rods,
    Links::Rope,
];

/// Twenty links of 1 kg from the origin, each along `heading` of its number, and a load. Nothing collides.
fn chain(links: Links, pitch: f64, load: f64, heading: impl Fn(usize) -> f64) -> (Scene, BodyId) {
    let mut scene = rig();
    let (mut end, mut last, mut centre) = (Vec3::ZERO, None, Vec3::ZERO);
    for index in 0..=20 {
        let rotation = turn(Vec3::Z, heading(index));
        let along = rotation.rotate(v(pitch, 0, 0));
        let def = match links {
            _ if index == 20 => ball(pitch / 2.0).mass(r(load)),
            Links::Bars | Links::Hinged => bar(v(pitch, pitch / 5.0, pitch / 5.0), 1),
            Links::Beads => ball(pitch / 5.0).mass(r(1)),
            Links::Rods | Links::Rope => BodyDef::dynamic(Shape::point()),
        };
        let middle = end
            + along
                * r(if matches!(links, Links::Rods | Links::Rope) {
                    1.0
                } else {
                    0.5
                });
        let body = scene.add(
            def.at(middle)
                .rotated(rotation)
                .filter(truestep::Filter::new(1, 0)),
        );
        scene.join(match links {
            Links::Bars | Links::Beads => JointDef::ball(last, body, end),
            Links::Hinged => JointDef::hinge(last, body, end, Vec3::Z),
            Links::Rods => JointDef::distance(last, body, [centre, middle]),
            Links::Rope => JointDef::distance(last, body, [centre, middle]).limits(r(0), r(pitch)),
        });
        (end, last, centre) = (end + along, Some(body), middle);
    }
    (scene, last.unwrap())
}

/// The sum of all gaps, as a share of the chain's length.
fn stretch(scene: &Scene, links: Links, pitch: f64) -> f64 {
    let slack = if matches!(links, Links::Rods | Links::Rope) {
        pitch
    } else {
        0.0
    };
    scene
        .gaps()
        .iter()
        .map(|gap| (gap - slack).max(0.0))
        .sum::<f64>()
        / (21.0 * pitch)
}

#[test]
fn twenty_links_hold_a_heavy_load_without_stretching() {
    for links in ALL {
        for (pitch, load) in [(0.5, 100.0), (0.1, 100.0), (0.25, 10_000.0)] {
            let (mut scene, body) = chain(links, pitch, load, |_| -90.0);
            let most_stretch = most(scene.sample(2.0, |scene| stretch(scene, links, pitch)));
            assert_below!(most_stretch, 0.0002, "{links:?}, {load} kg on {pitch} m");
            assert_below!(
                scene.state(body).speed(),
                0.002,
                "{links:?}, {load} kg on {pitch} m"
            );
            let top = scene.world.joints().next().unwrap().force();
            assert_near!(floats(top)[1] / G / (load + 20.0), 1.0, 0.001, "{links:?}");
        }
    }
}

#[test]
fn they_stretch_under_two_percent_as_it_swings_from_level() {
    for links in ALL {
        for (pitch, load) in [(0.5, 100.0), (0.1, 100.0), (0.25, 10_000.0)] {
            let (mut scene, _) = chain(links, pitch, load, |_| 0.0);
            let fall = G * (load + 10.0) * 20.5 * pitch;
            let most_stretch = most(scene.sample(5.0, |scene| {
                assert_below!(
                    scene.energy() / fall,
                    0.005,
                    "{links:?}, {load} kg on {pitch} m"
                );
                stretch(scene, links, pitch)
            }));
            assert_below!(most_stretch, 0.02, "{links:?}, {load} kg on {pitch} m");
            assert_below!(
                -scene.energy() / fall,
                0.3,
                "{links:?}, {load} kg on {pitch} m"
            );
        }
    }
}

#[test]
fn a_load_that_falls_on_a_folded_chain_gains_no_energy() {
    for links in ALL {
        for (pitch, load) in [
            (0.5, 10.0),
            (0.5, 50.0),
            (0.5, 100.0),
            (0.1, 100.0),
            (0.25, 1000.0),
        ] {
            let (mut scene, _) = chain(links, pitch, load, |index| [-160.0, -17.0][index % 2]);
            let (start, fall) = (scene.energy(), G * load * 14.0 * pitch);
            let stretches = scene.sample(4.0, |scene| {
                assert_below!(
                    (scene.energy() - start) / fall,
                    0.01,
                    "{links:?}, {load} kg on {pitch} m"
                );
                stretch(scene, links, pitch)
            });
            assert_below!(stretches[239], 0.005, "{links:?}, {load} kg on {pitch} m");
            assert_below!(most(stretches), 0.07, "{links:?}, {load} kg on {pitch} m");
        }
    }
}

#[test]
fn sixty_four_tonnes_hang_from_eight_grams() {
    let mut scene = rig();
    let shackle = scene.add(cube(0.02).mass(r(0.008)).at(v(0, -0.01, 0)));
    let load = scene.add(cube(4).mass(r(64_000)).at(v(0, -2.02, 0)));
    let top = scene.join(JointDef::ball(None, shackle, Vec3::ZERO));
    scene.join(JointDef::ball(shackle, load, v(0, -0.02, 0)));
    assert_below!(moved(&scene.track(load, 3)), 0.002);
    assert_near!(floats(scene.joint(top).force())[1] / G, 64_000.0, 100.0);
}

#[test]
fn a_light_bridge_between_two_posts_bears_a_heavy_plank() {
    let mut scene = rig();
    let joint_at = |index: i32| v(index - 10, f64::from((index - 10).abs()) * 0.2 - 2.0, 0);
    let (mut last, mut planks) = (None, Vec::new());
    for index in 0..=20 {
        let middle = (joint_at(index) + joint_at(index + 1)) * r(0.5);
        let mass = if index == 10 { 5000 } else { 5 };
        let plank = (index < 20).then(|| scene.add(bar(v(0.8, 0.05, 2), mass).at(middle)));
        // Two ball joints side by side say some things twice.
        for z in [-1, 1] {
            scene.join(JointDef::ball(last, plank, joint_at(index) + v(0, 0, z)));
        }
        planks.extend(plank);
        last = plank;
    }
    // Joints that close a loop yield about half a millimetre for each 1,000 weights of a plank.
    assert_below!(most(scene.sample(4.0, |scene| most(scene.gaps()))), 0.005);
    assert_near!(scene.state(planks[10]).p[1], -1.9, 0.1);
}

#[test]
fn a_beam_of_welded_blocks_does_not_droop() {
    let mut scene = rig();
    let mut last = None;
    for index in 0..20 {
        let block = scene.add(cube(0.5).mass(r(if index == 19 { 100 } else { 1 })).at(v(
            f64::from(index) / 2.0 + 0.25,
            0,
            0,
        )));
        scene.join(JointDef::weld(last, block, v(f64::from(index) / 2.0, 0, 0)));
        last = Some(block);
    }
    let track = scene.track(last.unwrap(), 2);
    assert_below!(most(track.iter().map(|state| state.p[1].abs())), 0.001);
}

#[test]
fn a_winch_lifts_a_load_through_a_light_hook() {
    let mut scene = rig();
    let hook = scene.add(ball(0.05).mass(r(1)).at(v(0, -5, 0)));
    let load = scene.add(cube(1).mass(r(2000)).at(v(0, -6, 0)));
    let winch = JointDef::distance(None, hook, [Vec3::ZERO, v(0, -5, 0)]).limits(r(1), r(10));
    let winch = scene.join(winch.motor(truestep::Motor::velocity(r(-1), r(30_000))));
    scene.join(JointDef::ball(hook, load, v(0, -5.05, 0)));
    assert_near!(scene.after(load, 2).v[1], 1.0, 0.001);
    scene.run(3);
    assert_near!(scene.position(winch, Axis::X), 1.0, 0.001);
}

#[test]
fn a_carousel_holds_twelve_heavy_seats_on_light_chains() {
    let mut scene = rig();
    let hub = scene.add(bar(v(4, 0.2, 4), 500));
    let motor = truestep::Motor::velocity(r(1), r(5000));
    scene.join(JointDef::hinge(None, hub, Vec3::ZERO, Vec3::Y).motor(motor));
    for seat in 0..12 {
        let (mut last, top) = (hub, turn(Vec3::Y, 30 * seat).rotate(v(2, 0, 0)));
        for index in 0..8 {
            let anchor = top - v(0, 0.3 * f64::from(index), 0);
            let link = ball(0.05).mass(r(if index == 7 { 100.0 } else { 0.5 }));
            let link = scene.add(
                link.at(anchor - v(0, 0.15, 0))
                    .filter(truestep::Filter::new(1, 0)),
            );
            scene.join(JointDef::ball(last, link, anchor));
            last = link;
        }
    }
    assert_below!(most(scene.sample(2.0, |scene| most(scene.gaps()))), 0.0002);
}

#[test]
fn a_chain_swings_and_breaks_alike_whatever_other_chains_hang_in_its_world() {
    let tracks = [0, 3].map(|others| {
        let (mut scene, mut load) = (rig(), None);
        for z in (0..=others).rev().map(|row| row * 5) {
            let mut last = None;
            for x in 0..6 {
                let link = scene.add(ball(0.2).mass(r(if x == 5 { 500 } else { 1 })).at(v(
                    x + 1,
                    0,
                    z,
                )));
                let tie =
                    JointDef::distance(last, link, [v(x, 0, z), v(x + 1, 0, z)]).limits(r(0), r(1));
                scene.join(if x == 3 {
                    tie.break_force(r(8000))
                } else {
                    tie
                });
                if x == 1 {
                    // This closes a loop.
                    scene.join(JointDef::distance(None, link, [v(0, 1, z), v(2, 0, z)]));
                }
                last = Some(link);
            }
            load = last;
        }
        let track = scene.track(load.unwrap(), 2);
        assert_eq!(scene.broken_count(), others as usize + 1);
        track
    });
    assert_eq!(tracks[0], tracks[1]);
}
