//! Ropes, cloth, springs and fluids, their ties and the actions on them.

use truestep::query::Bounds;
use truestep::{
    Deformable, DeformableDef, Emitter, Filter, FluidDef, Real, Soft, SoftDef, SoftSpring, Vec3,
    real, vec3,
};
use truestep_game::{Game, Input, Level, LevelDef};

use crate::support::{TestGame, assert_refused, bake, bake_in, folder_of, start};
use crate::{WEIGHTLESS, assert_same_simulation, play};

const ROPE: &str = "[[rope]]\nname = 'a'\npoints = [[0, 0, 0], [1, 0, 0]]\nsegments = 4\n";
const GRID: &str = "[[cloth]]\nname = 'a'\nedges = [[1, 0, 0], [0, 0, 1]]\nnodes = [3, 2]\n";
const WATER: &str =
    "[[fluid]]\nname = 'a'\nspacing = 0.1\nmin = [0, 0, 0]\nmax = [0.2, 0.2, 0.2]\n";

pub fn soft(game: &TestGame, index: u32) -> Soft<'_> {
    match game.deformable(index) {
        Some(Deformable::Soft(soft)) => soft,
        other => panic!("{other:?}"),
    }
}

fn positions(game: &TestGame, index: u32) -> Vec<Vec3> {
    match game.deformable(index).unwrap() {
        Deformable::Fluid(fluid) => fluid.positions().collect(),
        Deformable::Loop(cloth) => (0..).map_while(|node| cloth.position(node)).collect(),
        _ => soft(game, index).positions().collect(),
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f64) {
    assert!(
        (found - expected).length() <= tolerance,
        "{found:?} is not {expected:?}"
    );
}

/// The source gives this definition, which reads back as it was written.
#[track_caller]
fn assert_defines<'a>(source: &str, def: impl Into<DeformableDef<'a>>) {
    let (mut level, defs) = (LevelDef::default(), [def.into()]);
    level.deformables = &defs;
    assert_same_simulation(source, &level);
    assert_eq!(
        Level::parse(&bake(source).unwrap()).unwrap().deformable(0),
        Some(defs[0])
    );
}

#[test]
fn each_key_of_a_cloth_reaches_the_engine() {
    let keys = "corner = [1, 2, 3]\nmass = 2\nvelocity = [0, 1, 0]\npinned = [[2, 1], 0, 0]\ndamping = 3\nfriction = 0.25
        radius = 0.125\ngravity_scale = 0.5\ndrag = 2\nlift = 3\nturbulence = 0.75\ngroups = [1]\nmask = [2]\nsoft_collision = true
        self_collision = true\ndivisions = 2\nties = 3\ncontacts = 7\nuser_data = 9\nstretch = 100\nshear = 20\nbending = 0.5\ntear = 50";
    let def = SoftDef::cloth([Vec3::X, Vec3::Z], [3, 2])
        .at(vec3!(1, 2, 3))
        .mass(real!(2))
        .velocity(Vec3::Y)
        .pinned(&[0, 5])
        .damping(real!(3))
        .friction(real!(0.25))
        .radius(real!(0.125))
        .gravity_scale(real!(0.5))
        .drag(real!(2))
        .lift(real!(3))
        .turbulence(real!(0.75))
        .filter(Filter { groups: 2, mask: 4 })
        .self_collision(true)
        .divisions(2)
        .ties(3)
        .contacts(7)
        .user_data(9)
        .stretch(real!(100))
        .shear(real!(20))
        .bending(real!(0.5))
        .tear(real!(50));
    assert_defines(&format!("{GRID}{keys}"), def);
}

#[test]
fn each_key_of_a_fluid_reaches_the_engine() {
    let source = "[[fluid]]\nspacing = 0.25\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nvelocity = [1, 0, 0]\nparticles = 99\ndensity = 800
        viscosity = 0.5\ndamping = 2\ngravity_scale = 3\ngroups = [1]\nmask = [2]\ndivisions = 4\ncontacts = 5\nuser_data = 6
        emitters = [{ position = [0, 1, 0], velocity = [0, 0, 1], radius = 1 }]\ndrains = [{ min = [0, 0, 0], max = [1, 2, 3] }]";
    let emitters = [Emitter {
        position: Vec3::Y,
        velocity: Vec3::Z,
        radius: Real::ONE,
    }];
    let drains = [Bounds::new(Vec3::ZERO, vec3!(1, 2, 3))];
    let def = FluidDef::new(real!(0.25))
        .fill(Vec3::ZERO, vec3!(1, 1, 1))
        .velocity(Vec3::X)
        .particles(99)
        .density(real!(800))
        .viscosity(real!(0.5))
        .damping(real!(2))
        .gravity_scale(real!(3))
        .filter(Filter { groups: 2, mask: 4 })
        .divisions(4)
        .contacts(5)
        .user_data(6)
        .emitters(&emitters)
        .drains(&drains);
    assert_defines(source, def);

    // A level that is moved builds its fluid from a copy.
    let baked = bake(source).unwrap();
    let capacity = Level::parse(&baked).unwrap().capacity();
    let moved = Game::moved_by(baked, capacity, vec![0; capacity.words()], [0, 0, 5]).unwrap();
    let elsewhere = source
        .replace("min = [0, 0, 0]", "min = [0, 0, 5]")
        .replace("[1, 1, 1]", "[1, 1, 6]");
    let elsewhere = elsewhere
        .replace("[0, 1, 0]", "[0, 1, 5]")
        .replace("[1, 2, 3]", "[1, 2, 8]");
    assert_eq!(moved.world().hash(), play(&elsewhere, 0).world().hash());
}

#[test]
fn points_of_the_world_are_taken_from_the_first() {
    let lean = |def: SoftDef<'static>| def.at(vec3!(5, 6, 7)).ties(0).soft_collision(false);
    let rope = "[[rope]]\npoints = [[5, 6, 7], [6, 6, 7]]\nsegments = 4";
    assert_defines(rope, lean(SoftDef::rope(&[Vec3::ZERO, Vec3::X], 4)));
    let springs = "[[springs]]\nnodes = [[5, 6, 7], [6, 6, 7], [5, 7, 7]]\nstiffness = 10
        springs = [[0, 1], { nodes = [1, 2], stiffness = 20, rest_length = 2 }]";
    const SPRINGS: &[SoftSpring] = &[
        SoftSpring {
            nodes: [0, 1],
            stiffness: real!(10),
            rest_length: Real::ZERO,
        },
        SoftSpring {
            nodes: [1, 2],
            stiffness: real!(20),
            rest_length: real!(2),
        },
    ];
    assert_defines(
        springs,
        lean(SoftDef::springs(&[Vec3::ZERO, Vec3::X, Vec3::Y], SPRINGS)),
    );
}

#[test]
fn a_mesh_is_welded_and_its_vertices_keep_their_numbers() {
    let listed = "[[cloth]]\nvertices = [[9, 9, 9], [0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 0, 1], [1, 0, 0], [1, 0, 1]]
        triangles = [[1, 2, 3], [4, 5, 6], [3, 4, 6]]\n";
    let vertices = [Vec3::ZERO, Vec3::X, Vec3::Z, vec3!(1, 0, 1)];
    let def = SoftDef::sheet(&vertices, &[[0, 1, 2], [2, 1, 3]])
        .ties(0)
        .soft_collision(false);
    assert_defines(&format!("{listed}pinned = [4, 6]"), def.pinned(&[2, 3]));

    let folder = folder_of(&[(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 0 1\nv 1 0 0\nv 1 0 1\nf 1 2 3\nf 4 5 6\n",
    )]);
    assert_refused(
        &folder,
        &format!("{listed}pinned = [0]"),
        "no triangle has that vertex",
    );
    let source = "[[cloth]]\nfile = 'a.obj'\nposition = [0, 3, 0]\npinned = { min = [0, 3, 1], max = [1, 3, 1] }";
    let baked = bake_in(folder.path(), source).unwrap();
    let expected = def.at(vec3!(0, 3, 0)).pinned(&[2, 3]);
    assert_eq!(
        Level::parse(&baked).unwrap().deformable(0),
        Some(expected.into())
    );
}

#[test]
fn the_lamp_of_the_manual_swings_and_then_falls() {
    let manual = include_str!("../../../docs/deformable-keys.md");
    let source = manual
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("toml");
    let reach = |steps| {
        (play(source, steps)
            .world()
            .bodies()
            .next()
            .unwrap()
            .position()
            - vec3!(0, 2, 0))
        .length()
    };
    assert!(reach(119) < 1.11 && reach(180) > 3);
}

#[test]
fn each_example_of_the_models_page_plays() {
    let manual = include_str!("../../../docs/deformables.md");
    let blocks = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("toml"));
    let counts = blocks.map(|source| play(source, 10).world().deformables().count());
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1, 1]);
}

#[test]
fn a_link_hangs_one_rope_from_another() {
    let source =
        "[[rope]]\nname = 'a'\npoints = [[0, 0, 0], [0, -1, 0]]\nsegments = 2\npinned = [0]
        [[rope]]\nname = 'b'\npoints = [[0, -1.25, 0], [0, -2, 0]]\nsegments = 2\ndamping = 5
        [[link]]\nbetween = ['b', 'a']\nnodes = [0, { min = [-1, -2, -1], max = [1, -1, 1] }]\n";
    assert_near(positions(&play(source, 30), 1)[2], vec3!(0, -2, 0), 0.01);
    assert_near(
        positions(&play(&format!("{source}length = 0.5"), 60), 1)[2],
        vec3!(0, -2.25, 0),
        0.01,
    );
}

#[test]
fn actions_push_pin_and_remove() {
    let act = |keys: &str| {
        play(
            &format!("{WEIGHTLESS}{ROPE}mass = 2\n[[action]]\ndeformable = 'a'\n{keys}"),
            30,
        )
    };
    let momentum = |game: &TestGame| {
        soft(game, 0)
            .velocities()
            .fold(Vec3::ZERO, |sum, velocity| sum + velocity)
            * real!(0.4)
    };
    let push = "type = 'push'\nforce = [0, 0, 4]\nduration = 0.25\n";
    let (all, one) = (act(push), act(&format!("{push}node = 4")));
    assert_near(momentum(&all), Vec3::Z, 0.002);
    assert_near(momentum(&one), Vec3::Z, 0.002);
    assert!(positions(&one, 0)[4].z > positions(&all, 0)[4].z + real!(0.1));
    assert!(act("type = 'remove'").deformable(0).is_none());

    let caught = play(
        &format!("{ROPE}[[action]]\ntype = 'pin'\ndeformable = 'a'\nnode = 0\ntime = 0.2"),
        40,
    );
    assert_near(positions(&caught, 0)[0], vec3!(0, -0.196, 0), 0.01);
}

#[test]
fn an_emitter_runs_from_when_it_is_turned_on() {
    let source = format!(
        "{WEIGHTLESS}[[fluid]]\nname = 'a'\nspacing = 0.1\nparticles = 50
        emitters = [{{ position = [0, 0, 0], velocity = [0, 0, 0] }}]
        [[action]]\ntype = 'set_emitter'\ndeformable = 'a'\nposition = [0, 5, 0]
        [[action]]\ntype = 'set_emitter'\ndeformable = 'a'\ntime = 0.5\nvelocity = [2, 0, 0]"
    );
    assert_eq!(positions(&play(&source, 30), 0), []);
    let stream = positions(&play(&source, 60), 0);
    assert!((9..=11).contains(&stream.len()), "{stream:?}");
    assert!(stream.iter().all(|place| place.y.dist(real!(5)) < 0.05));
}

#[test]
fn a_loop_shows_the_live_cloth_and_has_no_jump() {
    let live = format!("{GRID}corner = [0, 2, 0]\npinned = [0, 1, 2]\n");
    let looped = format!("{live}loop = {{ after = 0.25, seconds = 0.5, every = 0.05 }}");
    let (mut game, mut ends) = (start(bake(&looped)), Vec::new());
    for _ in 0..=30 {
        ends.push(positions(&game, 0)[5]);
        game.step(Input::NONE);
    }
    let end_at = |steps| positions(&play(&live, steps), 0)[5];
    assert_eq!(ends[0], ends[30]);
    assert_near(ends[15], end_at(15 + 15), 0.0001);
    assert_near(ends[27], end_at(15 + 27), 0.0001);
    // It goes on from its last frame as the live cloth does.
    assert_near(ends[30], end_at(15 + 30), 0.0001);
    assert!(game.world().deformable_bytes_used() < 100);
}

#[test]
fn a_level_that_is_moved_moves_alike() {
    let source = format!(
        "{ROPE}pinned = [0]\n{}pinned = [0]\nloop = {{ after = 0, seconds = 0.2 }}",
        GRID.replace("'a'", "'b'")
    );
    let baked = bake(&source).unwrap();
    let capacity = Level::parse(&baked).unwrap().capacity();
    let mut moved =
        Game::moved_by(baked, capacity, vec![0; capacity.words()], [1000, -20, 3]).unwrap();
    (0..20).for_each(|_| _ = moved.step(Input::NONE));
    let game = play(&source, 20);
    for index in 0..2 {
        let back: Vec<_> = positions(&moved, index)
            .iter()
            .map(|&place| place - vec3!(1000, -20, 3))
            .collect();
        assert_eq!(back, positions(&game, index));
    }
}

#[test]
fn a_mistake_is_refused_at_its_key_with_the_limit() {
    let folder = folder_of(&[]);
    let (grid, rope, water) = (
        |a, b| GRID.replace(a, b),
        |a, b| ROPE.replace(a, b),
        |a, b| WATER.replace(a, b),
    );
    let looped = format!("{GRID}loop = {{ seconds = 1 }}\n");
    let act = |keys: &str| format!("{ROPE}[[action]]\ndeformable = 'a'\n{keys}");
    for (source, words) in [
        (rope("= 4", "= 5000"), "`segments` cannot be 5000: the allowed range is 1 to 4096"),
        (rope("= 4", "= 4000"), "m between nodes, and the allowed range is 0.001 to"),
        (rope("[1, 0, 0]", "[101, 0, 0]"), "that makes 101 m in length, and the allowed range is 0 to 100"),
        (rope(", [1, 0, 0]", ""), "two or more points"),
        (format!("{ROPE}pinned = [5]"), "`pinned` cannot be 5: the allowed range is 0 to 4"),
        (format!("{ROPE}pinned = [[0, 0]]"), "only a cloth with `nodes`"),
        (format!("{ROPE}pinned = {{ min = [0, 1, 0], max = [1, 1, 1] }}"), "holds no node"),
        (format!("{ROPE}damping = -1"), "`damping` cannot be -1: the allowed range is 0 to"),
        (format!("{ROPE}anchors = [{{ node = 0, body = 'x' }}]"), "no body has that name"),
        (format!("{ROPE}[[link]]\nbetween = ['a', 'a']\nnodes = [1, 1]"), "two different nodes"),
        (format!("{ROPE}ties = 0\n[[link]]\nbetween = ['a', 'a']\nnodes = [0, 4]"), "`ties` cannot be 0: the allowed range is 1 to 1024"),
        (format!("{ROPE}{GRID}"), "another deformable thing is called \"a\""),
        (format!("{ROPE}[capacity]\ndeformable_bytes = 8"), "`deformable_bytes` cannot be 8: the allowed range"),
        (grid("[3, 2]", "[16000, 16000]"), "that makes 256000000 nodes in all, and the allowed range is 1 to 32768"),
        (grid("[0, 0, 1]", "[2, 0, 0]"), "may not be parallel"),
        (format!("{GRID}pinned = [[0, 2]]"), "`pinned` cannot be 2: the allowed range is 0 to 1"),
        (format!("{GRID}position = [0, 0, 0]"), "a grid has `corner`"),
        ("[[cloth]]\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = [[0, 1, 2]]\npressure = 5".into(), "`pressure` cannot be 5"),
        (format!("{GRID}loop = {{ seconds = 60 }}"), "1200 frames, and the allowed range is 2 to 1024"),
        (format!("{looped}anchors = [{{ node = 0, body = 'x' }}]"), "only played back"),
        (format!("{looped}[[link]]\nbetween = ['a', 'a']\nnodes = [0, 1]"), "only played back"),
        (format!("{looped}[[action]]\ntype = 'remove'\ndeformable = 'a'"), "removes the cloth before"),
        (water("[0.2, 0.2, 0.2]", "[90, 90, 90]"), "729000000 particles in the box, and the allowed range is 1 to 32768"),
        (water("[0.2, 0.2, 0.2]", "[1, -1, 1]"), "above `min`"),
        (format!("{WATER}particles = 7"), "`particles` cannot be 7: the allowed range is 8 to 32768"),
        (format!("{WATER}emitters = [{{ position = [0, 0, 0], velocity = [60, 0, 0] }}]"), "0 to 50 m/s"),
        ("[[fluid]]\nspacing = 1".into(), "a box to fill"),
        (act("type = 'push'\nforce = [1e6, 0, 0]"), "`force` cannot be [1e6, 0, 0]: that makes"),
        (act("type = 'set_emitter'\nradius = 1"), "a fluid that has `emitters`"),
    ] {
        assert_refused(&folder, &source, words);
    }
}
