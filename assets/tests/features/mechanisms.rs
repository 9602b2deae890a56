//! Joints, fields, actions and probes.

use crate::support::{BALL, TestGame, bake_in, start, write_png};
use png::{BitDepth, ColorType};
use truestep::math::radians;
use truestep::{
    Air, Axis, Blast, BodyKind, Falloff, ForceField, Freedom, Geometry, JointDef, Motor, Per, Pose,
    Quat, Radial, Real, Vec3, Water, real, vec3,
};
use truestep_game::{Action, Input, Item, Level, LevelDef, Reading, Schedule, Timed};

use crate::*;

#[test]
fn every_kind_of_joint_is_read() {
    let [a, b] = [0, 1].map(Level::body_handle);
    let (at, ends) = (vec3!(1, 0, 0), [Vec3::ZERO, vec3!(2, 0, 0)]);
    let degrees = |angle: i32| radians(angle.into());
    let spring = Motor::position(Real::ZERO, real!(50), real!(3));
    let cases = [
        (
            "'weld'\nbreak_force = 9\nbreak_torque = 8\ncollide_connected = true\nuser_data = 7",
            JointDef::weld(a, b, at)
                .break_force(real!(9))
                .break_torque(real!(8))
                .collide_connected(true)
                .user_data(7),
        ),
        (
            "'ball'\naxis = [0, 2, 0]\ncone_degrees = 30\nfriction = 2",
            JointDef::ball(a, b, at)
                .axis(Vec3::Y)
                .cone(degrees(30))
                .friction(real!(2)),
        ),
        (
            "'hinge'\naxis = [0, 0, 1]\nlimits_degrees = [0, 270]\nmotor = { speed = 2, max_torque = 20 }",
            JointDef::hinge(a, b, at, Vec3::Z)
                .limits(degrees(0), degrees(270))
                .motor(Motor::velocity(real!(2), real!(20))),
        ),
        (
            "'slider'\naxis = [1, 0, 0]\nlimits = [-1, 2]\nmotor = { target = 1, hertz = 5, max_force = 9 }",
            JointDef::slider(a, b, at, Vec3::X)
                .limits(real!(-1), real!(2))
                .motor(Motor::tuned(real!(1), real!(5), real!(1)).max_force(real!(9))),
        ),
        (
            "'wheel'\naxis = [0, 0, 1]\nstiffness = 50\ndamping = 3\nabout_y = { motor = { target_degrees = 10, stiffness = 4 } }",
            JointDef::wheel(a, b, at, Vec3::Z, Vec3::Y, spring)
                .freedom(Axis::AboutY, Freedom::Free)
                .motor_on(
                    Axis::AboutY,
                    Motor::position(degrees(10), real!(4), Real::ZERO),
                ),
        ),
        (
            "'generic'\nz = 'free'\nabout_z = { limits_degrees = [-5, 5] }",
            JointDef::generic(a, b, Pose::new(at, Quat::IDENTITY))
                .freedom(Axis::Z, Freedom::Free)
                .freedom(Axis::AboutZ, Freedom::between(degrees(-5), degrees(5))),
        ),
    ];
    let cases = cases.map(|(keys, def)| {
        (
            format!("{keys}\nanchor = [1, 0, 0]\nbodies = ['a', 'b']"),
            def,
        )
    });
    let frames = [Pose::IDENTITY, Pose::new(at, Quat::IDENTITY)];
    let others = [
        (
            "'distance'\nbodies = ['b']\nanchors = [[0, 0, 0], [2, 0, 0]]\nlimits = [0, 3]",
            JointDef::distance(None, b, ends).limits(real!(0), real!(3)),
        ),
        (
            "'spring'\nbodies = ['a', 'b']\nanchors = [[0, 0, 0], [2, 0, 0]]\nstiffness = 50",
            JointDef::spring(a, b, ends, real!(2), real!(50), Real::ZERO),
        ),
        (
            "'weld'\nbodies = ['a', 'b']\nframes = [{}, { position = [1, 0, 0] }]",
            JointDef::weld(a, b, at).local_frames(frames),
        ),
    ];
    for (keys, joint) in cases
        .into_iter()
        .chain(others.map(|(keys, def)| (keys.into(), def)))
    {
        let (mut level, joints) = (LevelDef::default(), [joint]);
        (level.bodies, level.joints) = (&BALLS, &joints);
        assert_same_simulation(&format!("{TWO}[[joint]]\ntype = {keys}"), &level);
    }
}

#[test]
fn every_key_of_a_field_and_of_a_blast_is_read() {
    let source = format!(
        "{TWO}[[field]]\ntype = 'air'\nwind = [1, 2, 3]\ndensity = 2\ndrag = 3\nmask = [1]
        [[field]]\ntype = 'water'\nlevel = 1\ndensity = 900\ncurrent = [1, 0, 0]\ndrag = 2\ndamping = 3
        min = [-1, -2, -3]\nmax = [4, 5, 6]
        [[field]]\ntype = 'radial'\nposition = [0, 1, 0]\ncarrier = 'b'\nstrength = -5\nradius = 6
        falloff = 'inverse_square'\ncore = 2\nper = 'square_metre'
        [[action]]\ntype = 'blast'\ntime = 1\nduration = 0.5\nevery = 2\nposition = [1, 2, 3]\nimpulse = 4
        radius = 5\nfalloff = 'constant'\ncore = 2\nper = 'kilogram'\nmask = [0]"
    );
    let air = Air::new()
        .wind(vec3!(1, 2, 3))
        .density(real!(2))
        .drag(real!(3));
    let water = Water::new(real!(1))
        .density(real!(900))
        .current(Vec3::X)
        .drag(real!(2));
    let radial = Radial::new(Vec3::Y, real!(-5), real!(6)).carrier(Level::body_handle(1));
    let fields = [
        ForceField::air(air).mask(2),
        ForceField::water(water.damping(real!(3))).within(vec3!(-1, -2, -3), vec3!(4, 5, 6)),
        ForceField::radial(
            radial
                .falloff(Falloff::InverseSquare)
                .core(real!(2))
                .per(Per::SquareMetre),
        ),
    ];
    let blast = Blast::new(vec3!(1, 2, 3), real!(4), real!(5)).falloff(Falloff::Constant);
    let mut schedule = Schedule::once(60);
    (schedule.steps, schedule.period) = (30, 120);
    let timeline = [Timed::new(
        schedule,
        Action::Blast(blast.core(real!(2)).per(Per::Kilogram).mask(1)),
    )];
    let mut level = LevelDef::default();
    (level.bodies, level.fields, level.timeline) = (&BALLS, &fields, &timeline);
    assert_same_simulation(&source, &level);
}

#[test]
fn a_wave_over_wide_terrain_reaches_every_sample_and_leaves_none_changed() {
    let folder = tempfile::tempdir().unwrap();
    write_png(
        &folder.path().join("a.png"),
        [131, 3],
        (ColorType::Grayscale, BitDepth::Eight),
        &[128; 393],
    );
    let source = "terrain = { heightmap = 'a.png', height = [-1, 1] }
        action = [{ type = 'wave', duration = 0.5, period = 0.2, wavelength = 8, amplitude = 0.5 }]";
    let mut game = start(bake_in(folder.path(), source));
    let flat = 2.0 * 128.0 / 255.0 - 1.0;
    for (steps, amplitude) in [(12, 0.5), (18, 0.0)] {
        (0..steps).for_each(|_| _ = game.step(Input::NONE));
        let Some((_, Geometry::HeightField(field))) = game.world().geometries().last() else {
            panic!()
        };
        for index in 0..393 {
            let [x, y, _] = field
                .vertex(index % 131, index / 131)
                .to_array()
                .map(Real::to_num::<f64>);
            let wave = amplitude * (x / 8.0 * std::f64::consts::TAU).sin();
            assert!((y - flat - wave).abs() < 0.00002, "{y} at {x}");
        }
    }
}

#[test]
fn an_action_keeps_its_times_at_any_rate() {
    for rate in [30, 60, 240] {
        let source = format!(
            "world = {{ gravity = [0, 0, 0], rate = {rate} }}\n{BALL}name = 'a'\nmass = 2
            [[action]]\ntype = 'push'\nbody = 'a'\nforce = [4, 0, 0]\ntime = 0.5\nduration = 0.2\nevery = 1"
        );
        let game = play(&source, 3 * rate);
        let speed = game.world().bodies().next().unwrap().velocity().x;
        assert!(
            speed.dist(real!(1.2)) < real!(0.001),
            "{speed} at {rate} Hz"
        );
    }
}

#[test]
fn an_action_that_comes_too_late_or_too_hard_is_left_out() {
    let kick = "[[action]]\ntype = 'push'\nbody = 'a'\nimpulse = [300, 0, 0]\nduration = 'forever'";
    let mut game = play(
        &format!("{WEIGHTLESS}{BALL}name = 'a'\nmass = 1\nlifetime = 0.05\n{kick}"),
        2,
    );
    assert_eq!(
        game.refusal().map(|refusal| refusal.item),
        Some(Item::Action(0))
    );
    assert_eq!(
        game.world().bodies().next().unwrap().velocity(),
        vec3!(300, 0, 0)
    );
    (0..2).for_each(|_| _ = game.step(Input::NONE));
    assert_eq!((game.refusal(), game.world().bodies().count()), (None, 0));
}

#[test]
fn a_probe_feeds_the_hash_and_moves_nothing() {
    let ray =
        "[[probe]]\nname = 'p'\ntype = 'ray'\ncarrier = 'a'\ndirection = [1, 0, 0]\nlength = ";
    let [short, long] = [1, 9].map(|length| play(&format!("{TWO}{ray}{length}"), 5));
    assert_eq!(short.world().hash(), long.world().hash());
    assert_ne!(short.hash(), long.hash());
    let read = |game: &TestGame| game.read(&game.level().probes().next().unwrap()).unwrap();
    assert_eq!(read(&short), Reading::Nothing);
    assert!(
        matches!(read(&long), Reading::Hit { body, hit, count: 1, .. } if body.index() == 1 && hit.distance.dist(real!(1.5)) < 0.00001)
    );
}

#[test]
fn with_no_vehicle_inputs_move_the_first_character() {
    let source = "body = [{ shape = { type = 'plane' } }]\ninput = [{ throttle = 1, steer = 1 }]
        [[character]]\nspeed = 2\nheight = 1\nrotation = { axis = [0, 1, 0], degrees = 45 }";
    let game = play(source, 60);
    let walker = game.player_body().unwrap();
    assert_eq!(walker.kind(), BodyKind::Kinematic);
    assert!(
        (walker.position() - vec3!(2, 0.51, 0)).length() < real!(0.005),
        "{walker:?}"
    );
}
