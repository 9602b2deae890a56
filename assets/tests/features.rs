//! Shapes, joints, fields, actions and probes: each key reaches the engine, and each mistake is
//! refused at its line.

mod support;

use std::fs;

use png::{BitDepth, ColorType};
use support::{BALL, TestGame, bake, bake_in, start, write_png};
use truestep::math::radians;
use truestep::{
    Air, Axis, Blast, BodyDef, BodyKind, Falloff, Filter, ForceField, Freedom, Geometry, JointDef,
    Locks, Material, Motor, Per, Pose, Quat, Radial, Real, Shape, Vec3, Water, real, vec3,
};
use truestep_game::{Action, Input, Item, Level, LevelDef, Reading, Schedule, Timed};

/// Two named balls, 2 m apart.
const TWO: &str = "
[[body]]\nname = 'a'\nshape = { type = 'sphere', radius = 0.5 }
[[body]]\nname = 'b'\nshape = { type = 'sphere', radius = 0.5 }\nposition = [2, 0, 0]\n";
const BALLS: [BodyDef; 2] = [
    BodyDef::dynamic(Shape::sphere(real!(0.5))),
    BodyDef::dynamic(Shape::sphere(real!(0.5))).at(vec3!(2, 0, 0)),
];
const WEIGHTLESS: &str = "world = { gravity = [0, 0, 0] }\n";

#[track_caller]
fn assert_same_simulation(source: &str, level: &LevelDef<'_>) {
    let id = |baked: &[u8]| Level::parse(baked).unwrap().simulation_id();
    let baked = bake(source).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(id(&baked), id(&level.write(Vec::new())), "{source}");
}

fn play(source: &str, steps: u32) -> TestGame {
    let mut game = start(bake(source));
    (0..steps).for_each(|_| _ = game.step(Input::NONE));
    game
}

fn geometry(game: &TestGame) -> Geometry<'_> {
    game.world().geometries().next().unwrap().1
}

#[test]
fn every_primitive_is_read() {
    let (one, half, tenth) = (real!(1), real!(0.5), real!(0.1));
    for (keys, shape) in [
        ("'point'", Shape::point()),
        (
            "'box', size = [1, 2, 3], rounding = 0.1",
            Shape::cuboid(vec3!(1, 2, 3)).rounded(tenth),
        ),
        (
            "'capsule', radius = 0.5, length = 1",
            Shape::capsule(half, one),
        ),
        (
            "'cylinder', radius = 0.5, height = 1",
            Shape::cylinder(half, one),
        ),
        (
            "'cone', radius = 1, height = 0.5, rounding = 0.1",
            Shape::cone(one, half).rounded(tenth),
        ),
    ] {
        let (mut level, bodies) = (LevelDef::default(), [BodyDef::dynamic(shape)]);
        level.bodies = &bodies;
        assert_same_simulation(&format!("[[body]]\nshape = {{ type = {keys} }}"), &level);
    }
}

/// The keys that `[[body]]` and a `set` action share, and a test of each on the engine's body.
const SETTINGS: &str = "
    shape = { type = 'box', size = [1, 1, 1] }\nposition = [1, 2, 3]\ndensity = 500
    centre_of_mass = [0, -0.25, 0]\ninertia_per_mass = [0.25, 0.25, 0.25]\nmaterial = 'tar'
    restitution = 0.5\ngravity_scale = 2\ndamping = 0.5\nspin_damping = 4\ndrag = 1.5
    lock = ['x', 'about_y']\ngroups = [1, 31]\nmask = [2]\nsensor = true\nccd = true
    report_contacts = true\nsleep_speed = 0.25\nwake_speed = 2\nuser_data = 0xffff_ffff_ffff_fffe
    [[material]]\nname = 'tar'\nfriction = 2\nrolling_resistance = 0.25";

#[test]
fn every_setting_of_a_body_is_read_at_the_start_and_by_an_action() {
    let action = format!("{WEIGHTLESS}{BALL}name = 'a'\n[[action]]\ntype = 'set'\nbody = 'a'\n");
    for before in [format!("{WEIGHTLESS}[[body]]"), action] {
        let game = play(&format!("{before}{SETTINGS}"), 1);
        let body = game.world().bodies().next().unwrap();
        let tar = Material::new()
            .friction(real!(2))
            .rolling_resistance(real!(0.25));
        assert_eq!(body.material(), tar.restitution(real!(0.5)));
        assert_eq!(
            (body.shape(), body.position()),
            (Shape::cuboid(vec3!(1, 1, 1)), vec3!(1, 2, 3))
        );
        assert_eq!(
            (body.mass(), body.centre_of_mass()),
            (real!(500), vec3!(1, 1.75, 3))
        );
        assert_eq!(body.inertia_per_mass(), vec3!(0.25, 0.25, 0.25));
        let numbers = [
            body.gravity_scale(),
            body.damping(),
            body.spin_damping(),
            body.drag(),
        ];
        let speeds = [body.sleep_speed(), body.wake_speed()];
        for (number, expected) in numbers
            .into_iter()
            .chain(speeds)
            .zip([2.0, 0.5, 4.0, 1.5, 0.25, 2.0])
        {
            assert!(
                (number.to_num::<f64>() - expected).abs() < 0.001,
                "{number}"
            );
        }
        assert_eq!(body.locks(), Locks::MOVE_X.with(Locks::TURN_Y, true));
        assert_eq!(
            (body.filter(), body.user_data()),
            (Filter::new(0x8000_0002, 4), u64::MAX - 1)
        );
        assert!(body.is_sensor() && body.is_ccd() && body.reports_contacts());
    }
}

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
    let timeline = [Timed {
        schedule: Schedule {
            start: 60,
            steps: 30,
            period: 120,
        },
        action: Action::Blast(blast.core(real!(2)).per(Per::Kilogram).mask(1)),
    }];
    let mut level = LevelDef::default();
    (level.bodies, level.fields, level.timeline) = (&BALLS, &fields, &timeline);
    assert_same_simulation(&source, &level);
}

#[test]
fn an_obj_file_is_baked_once_with_the_levels_materials() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    let obj =
        "v 0 0 0\nv 0 0 100\nv 100 0 0\nv 100 0 100\nusemtl moss\nf 1 2 3\nusemtl ice\nf 2 4 3";
    fs::write(folder.path().join("art/rink.obj"), obj).unwrap();
    let body = "[[body]]\nkind = 'static'\nshape = { type = 'mesh', file = \"art\\rink.obj\", scale = 0.25 }\n";
    let source = format!("material = [{{ name = 'ice', friction = 0 }}]\n{body}{body}");
    let game = start(bake_in(folder.path(), &source));
    let Geometry::Mesh(mesh) = geometry(&game) else {
        panic!()
    };
    assert_eq!(
        (game.world().geometries().count(), mesh.bounds()[1]),
        (1, vec3!(25, 0, 25))
    );
    let ice = Material::new().friction(Real::ZERO);
    assert_eq!([mesh.material(0), mesh.material(1)], [None, Some(ice)]);

    fs::write(folder.path().join("art/rink.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    let error = bake_in(folder.path(), &source).unwrap_err();
    assert!(
        error.path().ends_with("art/rink.obj") && error.line() == Some(2),
        "{error}"
    );
}

#[test]
fn a_distance_field_is_its_solid_less_its_cuts() {
    let cube = "{ type = 'mesh', scale = 2, vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], \
                triangles = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] }";
    let game = play(&format!(
        "[[body]]\nkind = 'static'\n[body.shape]\ntype = 'distance_field'\ncell = 0.1\nsolid = {cube}
        cuts = [{{ shape = {{ type = 'sphere', radius = 0.5 }} }}]"
    ), 0);
    let Geometry::DistanceField(field) = geometry(&game) else {
        panic!()
    };
    for (point, expected) in [
        (vec3!(1, 0.1, 0.3), -0.1),
        (vec3!(1, -0.1, 0.3), 0.1),
        (vec3!(0.1, 0.2, 0.2), 0.2),
    ] {
        let distance = field.distance(point).to_num::<f64>();
        assert!((distance - expected).abs() < 0.005, "{point:?}: {distance}");
    }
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
        matches!(read(&long), Reading::Hit(id, hit, 1) if id.index() == 1 && hit.distance.dist(real!(1.5)) < 0.00001)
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

#[test]
fn a_mistake_is_refused_at_its_line_with_its_cause() {
    let shape = |keys: &str| format!("[[body]]\nshape = {{ type = {keys} }}");
    let joint = |keys: &str| format!("[[joint]]\ntype = 'hinge'\nanchor = [0, 0, 0]\n{keys}");
    let hinge = |keys: &str| joint(&format!("bodies = ['a']\naxis = [0, 0, 1]\n{keys}"));
    let action = |keys: &str| format!("[[action]]\ntype = {keys}");
    let flat = "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]";
    let cases = [
        (shape("'capsule', radius = 1, length = -1"), "allowed range"),
        (
            shape("'cone', radius = 1, height = 1, rounding = 5"),
            "`rounding` cannot be 5",
        ),
        (
            shape("'sphere', radius = 1, rounding = 0.1"),
            "unknown key `rounding`",
        ),
        (shape(&format!("'hull', points = {flat}")), "plane"),
        (
            shape("'hull', points = [[0, 0, 0], [900, 0, 0], [0, 1, 0], [0, 0, 1]]"),
            "allowed range",
        ),
        (shape("'mesh', file = 'none.obj'"), "cannot read none.obj"),
        (shape("'mesh'"), "needs the key `vertices` or `file`"),
        (
            shape(&format!(
                "'mesh', vertices = {flat}, triangles = [[0, 1, 4]]"
            )),
            "0 to 3",
        ),
        (
            shape("'compound', children = [{ shape = { type = 'plane' } }]"),
            "a child is",
        ),
        (shape("'compound', children = []"), "allowed range is 1 to"),
        (
            shape("'distance_field', cell = 0.002, solid = { type = 'sphere', radius = 9 }"),
            "samples",
        ),
        (
            shape("'distance_field', cell = 0.1, solid = { type = 'plane' }"),
            "no end",
        ),
        ("damping = -1".into(), "a second"),
        ("groups = [32]".into(), "0 to 31"),
        ("lock = ['w']".into(), "allowed here: x, y, z"),
        ("mass = 1\ndensity = 2".into(), "not both"),
        ("material = 'ice'".into(), "no [[material]] has that name"),
        ("user_data = -1".into(), "whole number from 0"),
        ("conveyor = [900, 0, 0]".into(), "0 to 200 m/s"),
        ("centre_of_mass = [900, 0, 0]".into(), "allowed range"),
        ("[world]\nrate = 5".into(), "30 to 480"),
        (joint("bodies = ['a', 'c']"), "no body has that name"),
        (joint("bodies = ['a', 'a']"), "two different"),
        (
            joint("bodies = ['a']\naxis = [0, 0, 0]"),
            "needs a direction",
        ),
        (hinge("limits = [0, 1]"), "did you mean `limits_degrees`?"),
        (hinge("limits_degrees = [9, 0]"), "lower limit"),
        (hinge("limits_degrees = [0, 1e9]"), "degrees"),
        (
            hinge("motor = { speed = 1, max_torque = -1 }"),
            "`max_torque` cannot be -1",
        ),
        (
            hinge("motor = { target_degrees = 5 }"),
            "needs `stiffness` or `hertz`",
        ),
        (
            "[[field]]\ntype = 'water'\nlevel = 0\ndensity = -1".into(),
            "kg/m³",
        ),
        (
            "[[field]]\ntype = 'air'\nmin = [1, 0, 0]\nmax = [0, 1, 1]".into(),
            "less than",
        ),
        (action("'blst'"), "did you mean `blast`?"),
        (action("'set'\nbody = 'a'\nmass = -1"), "allowed range"),
        (
            action("'push'\nbody = 'a'\nduration = 2\nevery = 1"),
            "shorter than `duration`",
        ),
        (action("'walk'\nbody = 'a'"), "only a [[character]]"),
        (
            "[[probe]]\ntype = 'point'\nname = 'p'\nrange = -1".into(),
            "allowed range",
        ),
        ("[[character]]\nmax_slope_degrees = 89".into(), "degrees"),
    ];
    for (end, words) in cases {
        let source = format!("{TWO}{end}");
        let error = bake(&source).expect_err(&source);
        assert!(error.cause().contains(words), "{error}");
        assert_eq!(error.line(), Some(source.lines().count()), "{error}");
    }
    for (keys, words) in [
        (
            "'move', body = 'a', position = [0, 1, 0]",
            "only a kinematic",
        ),
        ("'push', body = 'a'", "no key that does anything"),
        ("'push', body = 'a', impulse = [1e9, 0, 0]", "allowed range"),
        (
            "'raise', body = 'a', centre = [0, 0], radius = 1, height = 1",
            "only the terrain",
        ),
        ("'cells', min = [0, 0], hole = true", "no [terrain]"),
    ] {
        let error = bake(format!("action = [{{ type = {keys} }}]{TWO}")).unwrap_err();
        assert!(
            error.cause().contains(words) && error.line() == Some(1),
            "{error}"
        );
    }
}
