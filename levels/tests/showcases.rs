//! Each of the small levels does what it shows, by the figures that mechanics gives.

mod support;

use support::{TestGame, body, start};
use truestep::{Axis, BodyKind, Deformable, Event, Geometry, Real, Shape, Soft, Vec3};
use truestep_game::{Input, Outcome, Reading, Replay};
use truestep_levels::{
    BUNTING, CLOCKWORK, COURTYARD, DEPOT, GIRDER, HARBOUR, JELLY, QUARRY, SHATTER, SPRING, TOYBOX,
};

const G: f64 = 9.81;

fn run_to(game: &mut TestGame, seconds: f64) {
    watch_until(game, seconds, |_| {});
}

fn watch_until(game: &mut TestGame, seconds: f64, mut watch: impl FnMut(&TestGame)) {
    while game.steps() < (seconds * f64::from(game.rate())).round() as u64 {
        assert!(game.step(Input::NONE).flags.is_empty());
        assert_eq!(game.refusal(), None);
        watch(game);
    }
}

fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(Real::to_num)
}

fn at(game: &TestGame, name: &str) -> [f64; 3] {
    floats(body(game, name).position())
}

fn velocity(game: &TestGame, name: &str) -> [f64; 3] {
    floats(body(game, name).velocity())
}

/// The cosine between a body's own y and the world's.
fn uprightness(game: &TestGame, name: &str) -> f64 {
    body(game, name).rotation().rotate(Vec3::Y).y.to_num()
}

fn reading(game: &TestGame, name: &str) -> Reading {
    let level = game.level();
    let mut probes = (0..).zip(level.probes());
    let probe = probes.find(|&(index, _)| level.probe_name(index) == Some(name));
    game.read(&probe.unwrap().1).unwrap()
}

#[track_caller]
fn assert_near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}

#[test]
fn toybox_slides_on_ice_and_holds_on_rubber() {
    let mut game = start(&TOYBOX);
    let held = at(&game, "pyramid on rubber");
    run_to(&mut game, 0.5);
    // A pair's friction is the geometric mean of 0.002 and 0.5.
    let (sin, cos) = (0.8_f64 / 1.5).atan().sin_cos();
    let speed = body(&game, "block on ice")
        .velocity()
        .length()
        .to_num::<f64>();
    assert_near(speed, G * (sin - 0.001_f64.sqrt() * cos) * 0.5, 0.05);
    run_to(&mut game, 5.0);
    assert_near(at(&game, "pyramid on rubber")[0], held[0], 0.02);
    assert_near(at(&game, "block on ice")[1], 0.2, 0.005);
    assert_near(at(&game, "drum")[1], 0.3, 0.005);
    assert!(at(&game, "drum")[0] > 0.0);
}

#[test]
fn toybox_ends_with_things_on_the_table_and_in_the_bowl() {
    let mut game = start(&TOYBOX);
    watch_until(&mut game, 5.0, |game| {
        assert!(at(game, "left pellet")[0] < at(game, "right pellet")[0]);
    });
    assert_near(at(&game, "table")[1], 0.0, 0.005);
    assert_near(at(&game, "seed")[1], 0.8, 0.005);
    assert_near(at(&game, "cone")[1], 0.8 + 0.3, 0.005);
    assert_near(at(&game, "gem")[1], 0.8 + 0.19, 0.005);
    // Its ends lie on a sphere of 1.15 m about a point 1.35 m up.
    let depth = (1.15_f64 - 0.16).powi(2) - 0.15 * 0.15;
    assert_near(at(&game, "bean")[1], 1.35 - depth.sqrt(), 0.03);
    assert_near(at(&game, "ring")[1], 0.1, 0.005);
    assert!(uprightness(&game, "roly-poly") > 0.999);
}

#[test]
fn quarry_swallows_the_puck_and_later_the_crate() {
    let mut game = start(&QUARRY);
    run_to(&mut game, 1.9);
    assert_eq!((game.steps(), game.world().substeps()), (171, 3));
    assert_near(at(&game, "crate")[1], 0.3 + 0.25, 0.005);
    run_to(&mut game, 5.0);
    assert_near(at(&game, "crate")[1], -0.4 + 0.25, 0.005);
    assert!(at(&game, "puck")[1] < 0.0);
}

#[test]
fn quarry_raises_a_mound_that_wakes_the_boulder() {
    let mut game = start(&QUARRY);
    for (seconds, height) in [(1.0, 0.3), (1.5, 0.5), (2.5, 0.9), (4.0, 0.9)] {
        run_to(&mut game, seconds);
        let Reading::Hit { hit, .. } = reading(&game, "plumb line") else {
            panic!("no ground at {seconds} s");
        };
        assert_near(hit.point.y.to_num::<f64>(), height, 0.0001);
        assert!(seconds > 1.0 || body(&game, "boulder").is_asleep());
    }
    assert!(at(&game, "boulder")[0] > 1.2);
}

#[test]
fn quarry_has_a_wave_that_leaves_the_carpet_exactly_as_it_was() {
    let vertices = |game: &TestGame| {
        let Shape::Geometry(id) = body(game, "carpet").shape() else {
            panic!()
        };
        let Ok(Geometry::Mesh(mesh)) = game.world().geometry(id) else {
            panic!()
        };
        mesh.vertices().map(floats).collect::<Vec<_>>()
    };
    let mut game = start(&QUARRY);
    let flat = vertices(&game);
    run_to(&mut game, 3.0);
    for [x, y, _] in vertices(&game) {
        assert_near(
            y,
            0.15 * (std::f64::consts::TAU * (x / 3.0 - 2.5 / 2.0)).sin(),
            0.0001,
        );
    }
    run_to(&mut game, 5.0);
    assert!(at(&game, "log")[1] > -0.01);
    run_to(&mut game, 6.5);
    assert_eq!(vertices(&game), flat);
}

#[test]
fn clockwork_turns_a_crank_that_moves_a_piston() {
    let mut game = start(&CLOCKWORK);
    let angle = |game: &TestGame| {
        let shaft = game.world().joints().next().unwrap();
        shaft.position(Axis::AboutX).to_num::<f64>()
    };
    let follows = |game: &TestGame| {
        let (sin, cos) = angle(game).sin_cos();
        let expected = -2.6 + 0.4 * cos + (1.3_f64.powi(2) - (0.4 * sin).powi(2)).sqrt();
        assert_near(at(game, "piston")[0], expected, 0.002);
    };
    watch_until(&mut game, 2.5, follows);
    assert_near(angle(&game), 7.5, 0.05);
    watch_until(&mut game, 5.0, follows);
    // The motor takes I Δω / τ to reverse the crank, and meanwhile falls behind by half of Δω.
    assert_near(angle(&game), 1.5 + 3.0 * (1.25 * 6.0 / 200.0), 0.02);
}

#[test]
fn clockwork_keeps_its_limits_and_its_spring() {
    let mut game = start(&CLOCKWORK);
    let (mut widest, mut lowest) = (0.0_f64, f64::MAX);
    watch_until(&mut game, 5.0, |game| {
        widest = widest.max(uprightness(game, "lamp").acos().to_degrees());
        lowest = lowest.min(at(game, "weight")[1]);
    });
    assert_near(widest, 25.0, 1.0);
    assert_near(lowest, 2.0 - 2.0 * 4.0 * G / 100.0, 0.005);
    assert_near(
        at(&game, "barrow")[0],
        -2.5 + 2.0 * std::f64::consts::TAU * 0.3,
        0.15,
    );
    assert_near(at(&game, "barrow")[1], 0.9 - 10.0 * G / 1000.0, 0.005);
}

#[test]
fn clockwork_breaks_its_bracket_once_the_shelf_is_heavy() {
    let (mut game, mut breaks) = (start(&CLOCKWORK), Vec::new());
    watch_until(&mut game, 5.0, |game| {
        for event in game.world().events() {
            if let Event::JointBroken {
                joint, user_data, ..
            } = event
            {
                let name = game.level().joint_name(joint.index());
                breaks.push((game.steps(), name == Some("bracket"), user_data));
            }
        }
    });
    assert_eq!(breaks, [(181, true, 42)]);
    assert!(at(&game, "shelf")[1] < 0.6);
}

#[test]
fn clockwork_cuts_its_cap_loose_and_a_draught_holds_it_up() {
    let mut game = start(&CLOCKWORK);
    run_to(&mut game, 0.95);
    assert_near(at(&game, "cap")[1], 0.5, 0.001);
    run_to(&mut game, 5.0);
    assert_near(at(&game, "cap")[1], 1.5, 0.1);
    assert_near(game.world().gravity().y.to_num::<f64>(), -9.8, 0.001);
}

#[test]
fn harbour_floats_what_is_light_and_sinks_what_is_not() {
    let mut game = start(&HARBOUR);
    run_to(&mut game, 5.0);
    // At half the density of water, a ball floats to its equator.
    assert_near(at(&game, "buoy")[1], 0.0, 0.02);
    assert_near(at(&game, "anchor")[1], -1.5 + 0.25, 0.005);
    assert!(uprightness(&game, "boat") > 0.999 && velocity(&game, "boat")[0] > 0.1);
    assert!(at(&game, "keg")[2] > -1.0 && at(&game, "keg")[1].abs() < 0.3);
}

#[test]
fn harbour_has_a_wind_a_magnet_and_a_plate_that_flips() {
    let mut game = start(&HARBOUR);
    let mut lowest = 1.0_f64;
    watch_until(&mut game, 2.0, |game| {
        lowest = lowest.min(uprightness(game, "plate"))
    });
    assert!(lowest < -0.99);
    // The air's speed against it falls as 1 / (1 / 4 + k t).
    let k = 0.5 * 1.225 * 0.5 * std::f64::consts::PI * 0.09 / 0.5;
    assert_near(
        velocity(&game, "balloon")[0],
        1.0 / (0.25 + k * 2.0) - 4.0,
        0.05,
    );
    run_to(&mut game, 3.4);
    assert_near(at(&game, "magnet")[0], -3.6, 0.00001);
    assert_near(at(&game, "ingot")[1], 1.8 - 0.2, 0.005);
    run_to(&mut game, 5.0);
    assert!(at(&game, "ingot")[1] < -1.0 && velocity(&game, "balloon")[0] > 0.0);
    assert_eq!(
        at(&game, "balloon")[1..],
        at(&start(&HARBOUR), "balloon")[1..]
    );
}

#[test]
fn depot_carries_a_parcel_through_its_scanner() {
    let (mut game, mut crossings) = (start(&DEPOT), Vec::new());
    watch_until(&mut game, 2.5, |game| {
        let is_in_the_beam = (at(game, "parcel")[0] + 1.2).abs() < 0.25;
        assert_eq!(
            reading(game, "anything in the scanner") == Reading::Blocked,
            is_in_the_beam
        );
        for event in game.world().events() {
            if let Event::Enter {
                sensor, visitor, ..
            }
            | Event::Leave {
                sensor, visitor, ..
            } = event
            {
                assert_eq!(
                    (sensor.user_data, visitor.user_data),
                    (100, 0x0123_4567_89ab_cdef)
                );
                crossings.push(at(game, "parcel")[0]);
            }
        }
    });
    assert_near(velocity(&game, "parcel")[0], 1.5, 0.001);
    assert_eq!(crossings.len(), 2);
    assert_near(crossings[0], -1.2 - 0.55, 0.03);
    assert_near(crossings[1], -1.2 + 0.55, 0.03);
}

#[test]
fn depot_lets_through_what_its_filters_say() {
    let mut game = start(&DEPOT);
    run_to(&mut game, 2.0);
    assert_near(at(&game, "bowl")[0], -3.5 + 2.0 * 2.0, 0.005);
    let (Reading::Gap(gap), Reading::Impact { time, .. }) =
        (reading(&game, "clearance"), reading(&game, "warning"))
    else {
        panic!("the bowl is not about to hit");
    };
    assert_near(gap.distance.to_num::<f64>(), 0.7, 0.005);
    assert_near(time.to_num::<f64>(), 0.35, 0.005);

    assert!(matches!(
        reading(&game, "light beam"),
        Reading::Hit { count: 5, .. }
    ));
    assert!(matches!(
        reading(&game, "aisle"),
        Reading::Bodies { count: 4, .. }
    ));

    run_to(&mut game, 5.0);
    assert!(uprightness(&game, "ignored pin") < 0.1);
    assert_near(at(&game, "heavy sleeper")[0], 1.6, 0.000001);
    assert_near(at(&game, "thrown ball")[1], 1.55 + 0.25, 0.005);
    assert_eq!(body(&game, "sign").kind(), BodyKind::Dynamic);
    assert_near(at(&game, "sign")[1], 0.3, 0.005);
    let found = |probe| match reading(&game, probe) {
        Reading::Hit {
            body: id, count, ..
        }
        | Reading::Bodies {
            first: id, count, ..
        } => (game.level().body_name(id.index()).unwrap(), count),
        other => panic!("{probe}: {other:?}"),
    };
    assert_eq!(found("headroom"), ("shelf", 1));
    assert_eq!(found("landing"), ("parcel", 1));
    assert_eq!(found("nearest to the door"), ("sign", 1));
    assert_eq!(found("light beam").0, "pin of its team");
    assert_eq!(found("spot"), ("scanner", 1));
}

#[test]
fn courtyard_is_won_by_way_of_the_crate_the_walkway_and_the_lift() {
    let mut game = start(&COURTYARD);
    let (mut fastest, mut farthest) = (0.0_f64, 0.0_f64);
    for step in Replay::parse(COURTYARD.golden).unwrap().iter() {
        game.step(step.inputs);
        assert_eq!(game.refusal(), None);
        if (8.5..10.5).contains(&at(&game, "hero")[0]) {
            fastest = fastest.max(velocity(&game, "hero")[0]);
        }
        farthest = farthest.max(at(&game, "guard")[0]);
    }
    assert_eq!(game.outcome(), Outcome::Won);
    assert_near(fastest, 4.0 + 1.0, 0.05);
    assert_near(farthest, 6.0 + 1.5 * 2.0, 0.001);
    assert_near(at(&game, "hero")[1], 3.175 + 0.9, 0.02);
    assert!(at(&game, "crate")[0] > 2.1);
}

fn deformable<'a>(game: &'a TestGame, name: &str) -> Deformable<'a> {
    let index = (0..game.level().deformable_count())
        .find(|&index| game.level().deformable_name(index) == Some(name));
    game.deformable(index.unwrap()).unwrap()
}

fn soft<'a>(game: &'a TestGame, name: &str) -> Soft<'a> {
    match deformable(game, name) {
        Deformable::Soft(soft) => soft,
        other => panic!("{other:?}"),
    }
}

#[test]
fn bunting_flies_its_flags_holds_its_lamp_and_tears_its_sheet() {
    let mut game = start(&BUNTING);
    let mut tips = [const { Vec::new() }; 2];
    run_to(&mut game, 1.5);
    watch_until(&mut game, 3.0, |game| {
        let Deformable::Loop(recorded) = deformable(game, "recorded flag") else {
            panic!("it is a loop");
        };
        let corners = [soft(game, "flag").position(23), recorded.position(69)];
        for ((tips, corner), pole) in tips.iter_mut().zip(corners).zip([-1.8, 0.5]) {
            let [x, _, z] = floats(corner.unwrap());
            assert!(x - pole > 0.6, "it hangs limp: {x}");
            tips.push(z);
        }
        // A metre of cord, and the lamp's radius.
        let [x, y, _] = at(game, "lamp");
        assert_near((x + 1.5).hypot(y - 2.0), 1.15, 0.01);
    });
    for mut tips in tips {
        tips.sort_by(f64::total_cmp);
        assert!(tips[tips.len() - 1] - tips[0] > 0.05, "it does not flutter");
    }
    assert!(
        soft(&game, "sheet").torn_thread_count() > 0
            && soft(&game, "flag").torn_thread_count() == 0
    );
    assert_near(at(&game, "stone")[1], 0.2, 0.025);
}

#[test]
fn jelly_stacks_dents_and_stays_blown_up() {
    let mut game = start(&JELLY);
    run_to(&mut game, 3.0);
    let [lime, cherry, clay] = ["lime", "cherry", "clay"].map(|name| {
        let bounds = soft(&game, name).bounds();
        [bounds.low, bounds.high].map(|corner| floats(corner)[1])
    });
    assert_near(cherry[0], lime[1], 0.015);
    // Its own weight shortens it by rho g L^2 / 2E, and a little less where friction holds its foot.
    assert_near(
        0.5 - (cherry[1] - cherry[0]),
        1000.0 * G * 0.25 / 6e4,
        0.015,
    );
    // Its own weight would take about a centimetre.
    assert!(clay[1] - clay[0] < 0.5, "{clay:?}");
    // Its height would depend on which of its few faces it lies on. The gas stretches its skin by about 3%.
    let nodes: Vec<_> = soft(&game, "balloon").positions().collect();
    let middle = nodes
        .iter()
        .fold(truestep::Vec3::ZERO, |sum, &node| sum + node);
    let middle = middle * truestep::Real::from_num(1.0 / nodes.len() as f64);
    let radii = nodes
        .iter()
        .map(|&node| (node - middle).length().to_num::<f64>());
    assert_near(radii.sum::<f64>() / nodes.len() as f64, 0.36, 0.008);
}

#[test]
fn spring_fills_to_its_overflow_and_floats_its_ball() {
    let mut game = start(&SPRING);
    run_to(&mut game, 3.0);
    let Deformable::Fluid(water) = deformable(&game, "water") else {
        panic!("it is a fluid");
    };
    // The spout has added 40 to the first 60, and there is room for 96.
    assert!((70..90).contains(&water.node_count()), "{water:?}");
    let is_inside = |[x, y, z]: [f64; 3]| x.abs() < 0.45 && y > 0.0 && z.abs() < 0.375;
    assert!(water.positions().map(floats).all(is_inside));
    // At 0.4 of water's density, a ball's centre is 0.134 of its radius above the surface.
    let displaced = 0.4 * 4.0 / 3.0 * std::f64::consts::PI * 0.18_f64.powi(3);
    let level = (f64::from(water.node_count()) * 0.15_f64.powi(3) + displaced) / (0.9 * 0.75);
    assert_near(at(&game, "ball")[1], level + 0.134 * 0.18, 0.15 / 2.0);
}

#[test]
fn shatter_lets_its_ball_through_the_wall_and_loses_no_mass() {
    let mut game = start(&SHATTER);
    run_to(&mut game, 3.0);
    assert!(at(&game, "ball")[2] > 1.0);
    assert_eq!(body(&game, "wall").kind(), BodyKind::Static);
    let pieces_of = |slot| {
        let bodies = game.world().bodies();
        let own = bodies.filter(|body| game.source_of(body.id()) == Some(slot));
        own.map(|body| body.mass().to_num()).collect::<Vec<f64>>()
    };
    let (wall, block) = (pieces_of(1), pieces_of(3));
    assert!(wall.len() >= 4 && block.len() >= 2, "{wall:?} {block:?}");
    assert_near(block.iter().sum::<f64>(), 125.0, 1e-4);
}

#[test]
fn the_girders_supports_carry_the_ball_by_the_lever_rule() {
    let mut game = start(&GIRDER);
    run_to(&mut game, 2.0);
    let upward = |game: &TestGame, index, is_counted: fn(u32) -> bool| {
        let Some(Deformable::Structure(structure)) = game.deformable(index) else {
            panic!("{index} is no structure");
        };
        let counted = structure.reactions().filter(|&(node, _)| is_counted(node));
        counted.map(|(_, force)| floats(force)[1]).sum::<f64>()
    };
    let (weight, [x, y, _]) = (400.0 * G, at(&game, "ball"));
    let east = upward(&game, 0, |node| matches!(node, 4 | 9));
    assert!((upward(&game, 0, |_| true) / weight - 1.0).abs() < 0.03);
    // The deck takes up a moving load a little late.
    assert!(
        (east / weight - (x + 3.0) / 6.0).abs() < 0.08,
        "{east} N at {x}"
    );
    assert!((0.001..0.01).contains(&(1.15 - y)), "the ball is at {y}");
    let beam = 7850.0 * 2.8 * 0.32 * 0.4 * G + 30_000.0;
    assert!((upward(&game, 1, |_| true) - beam).abs() < 0.1);
}
