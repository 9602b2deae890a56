//! Trusses and solids, against statics, beam theory and another finite-element code.

use truestep::{
    BodyId, DeformableError, DeformableId, Error, Flexibility, Real, Structure, Vec3, real, vec3,
};

use super::support::{assert_refused, folder_of};

pub type TestWorld = truestep::World<Vec<u64>, Vec<u8>>;

/// A king-post truss with a span of 8 m and a rise of 3 m, on a pin and a roller.
pub const KING_POST: &str = "
[[truss]]
name = 'roof'
nodes = [[0, 0, 0], [4, 0, 0], [8, 0, 0], [4, 3, 0]]
members = [[0, 1], [1, 2], [0, 3], [2, 3], [1, 3]]
young = 2e11
area = 1e-3
lock = ['z']
supports = [0, { node = 2, axes = ['y'] }]
loads = [{ node = 1, force = [0, -12000, 0] }, { node = 3, force = [4000, 0, 0] }]
";

/// A level's world after some steps.
pub fn play(source: &str, steps: u32) -> TestWorld {
    super::play(source, steps).world().clone()
}

pub fn id(world: &TestWorld) -> DeformableId {
    world.deformables().next().unwrap().0
}

pub fn structure(world: &TestWorld) -> Structure<'_> {
    world.structure(id(world)).unwrap()
}

pub fn deck(world: &TestWorld) -> BodyId {
    structure(world).deck().unwrap()
}

pub fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(Real::to_num)
}

pub fn total_reaction(world: &TestWorld) -> [f64; 3] {
    let reactions = structure(world).reactions();
    floats(reactions.fold(Vec3::ZERO, |sum, (_, force)| sum + force))
}

#[track_caller]
pub fn assert_near<const N: usize>(got: [f64; N], want: [f64; N], tolerance: f64) {
    let is_near = (0..N).all(|at| (got[at] - want[at]).abs() <= tolerance);
    assert!(is_near, "{got:?} is not within {tolerance} of {want:?}");
}

/// A block that is clamped from node [0, 0, 0] to `clamp`, with one force on each node of a box.
fn block(keys: &str, clamp: [u32; 3], [low, high]: [[u32; 3]; 2], force: [f64; 3]) -> String {
    let mut loads = String::new();
    for i in low[0]..=high[0] {
        for (j, k) in (low[1]..=high[1]).flat_map(|j| (low[2]..=high[2]).map(move |k| (j, k))) {
            loads += &format!("{{ node = {:?}, force = {force:?} }},", [i, j, k]);
        }
    }
    format!(
        "[[solid]]\n{keys}\nfixed = [{{ min = [0, 0, 0], max = {clamp:?} }}]\nloads = [{loads}]
        loadable = 'none'\ncollide = 'none'\n"
    )
}

/// The right values were computed with scikit-fem 12.0.2 (BSD-3-Clause), with the same element.
#[test]
fn solids_match_scikit_fem() {
    let steel = "cells = [10, 2, 2]\ncell = [0.2, 0.1, 0.15]\nyoung = 2e11\npoisson = 0.3";
    let rubber = |grid: &str| format!("{grid}\nyoung = 1e7\npoisson = 0.45");
    let tip = [[10, 0, 0], [10, 2, 2]];
    let cases = [
        (
            block(
                &rubber("cells = [1, 1, 1]\ncell = 1"),
                [1, 0, 1],
                [[0, 1, 0], [1, 1, 1]],
                [0.0, -25e3, 0.0],
            ),
            0.006412141261,
            (2, [-0.001933333333, -0.0058, -0.001933333333]),
        ),
        (
            block(steel, [0, 2, 2], tip, [0.0, -1e3, 0.0]),
            0.0004149369846,
            (96, [3.100321075e-5, -0.0004137771165, -3.222409487e-9]),
        ),
        (
            block(
                &rubber("cells = [10, 2, 2]\ncell = [0.2, 0.1, 0.15]"),
                [0, 2, 2],
                tip,
                [0.0, -5.0, 0.0],
            ),
            0.03583992007,
            (96, [0.002740475182, -0.03573499127, 8.053468146e-6]),
        ),
        (
            block(
                &rubber("cells = [4, 4, 4]\ncell = 0.25"),
                [4, 0, 4],
                [[0, 4, 0], [4, 4, 4]],
                [400.0, 0.0, 0.0],
            ),
            0.006841954634,
            (20, [0.006396745039, 0.002424531505, -0.0001250723765]),
        ),
    ];
    for (source, most, (node, moved)) in cases {
        let world = play(&source, 0);
        let solid = structure(&world);
        assert_near([solid.max_displacement().to_num()], [most], 1e-5 * most);
        assert_near(
            floats(solid.displacement(node).unwrap()),
            moved,
            1e-5 * most,
        );
    }
}

#[test]
fn a_truss_obeys_the_method_of_joints() {
    let world = play(KING_POST, 1);
    let roof = structure(&world);
    // Moments about the pin: 8 R = 4 × 12 kN + 3 × 4 kN.
    assert_near(floats(roof.reaction(2).unwrap()), [0.0, 7500.0, 0.0], 0.01);
    assert_near(
        floats(roof.reaction(0).unwrap()),
        [-4000.0, 4500.0, 0.0],
        0.01,
    );
    let forces = [0, 1, 2, 3, 4].map(|member| roof.member_force(member).unwrap().to_num());
    assert_near(forces, [10e3, 10e3, -7.5e3, -12.5e3, 12e3], 0.01);
    assert_near([roof.max_stress().to_num()], [12.5e6], 10.0);
    // Virtual work: Σ F f L / EA, where f is a member's force under 1 N at node 1.
    let sag = (2.0 * 10e3 * (2.0 / 3.0) * 4.0 + 20e3 * (5.0 / 6.0) * 5.0 + 12e3 * 3.0) / 2e8;
    assert_near([floats(roof.displacement(1).unwrap())[1]], [-sag], 1e-9);
    assert_eq!((roof.member_force(5), roof.displacement(4)), (None, None));
}

#[test]
fn bars_side_by_side_share_a_load_by_their_stiffness() {
    let source = "[[truss]]\nnodes = [[0, 1, 0], [0, 0, 0], [0, -2, 0]]\nyoung = 7e10\narea = 1e-4
        members = [[0, 1], { nodes = [1, 2], area = 3e-4, young = 1.4e11 }]
        lock = ['x', 'z']\nsupports = [0, 2]\nloads = [{ node = 1, force = [0, -400, 0] }]";
    let world = play(source, 0);
    let forces = [0, 1].map(|member| structure(&world).member_force(member).unwrap().to_num());
    assert_near(forces, [100.0, -300.0], 0.001);
}

#[test]
fn loads_and_answers_are_in_the_worlds_frame() {
    // A quarter turn about y takes its own x to the world's -z.
    let turned = KING_POST.replace("[4000, 0, 0]", "[0, 0, -4000]")
        + "position = [100, 5, 0]\nrotation = { axis = [0, 1, 0], degrees = 90 }";
    let world = play(&turned, 1);
    let roof = structure(&world);
    assert_near(
        floats(roof.reaction(0).unwrap()),
        [0.0, 4500.0, 4000.0],
        0.01,
    );
    assert_near(
        floats(roof.rest_position(2).unwrap()),
        [100.0, 5.0, -8.0],
        1e-6,
    );
}

#[test]
fn answers_keep_their_digits_from_the_least_load_to_the_greatest() {
    let mut world = play(KING_POST, 0);
    let id = id(&world);
    world.set_load(id, 3, Vec3::ZERO).unwrap();
    for newtons in [0.001, 1.0, 1e4, 5e8] {
        let force = Vec3::Y * Real::from_num(-newtons);
        world.set_load(id, 1, force).unwrap();
        world.step();
        let post = structure(&world).member_force(4).unwrap().to_num();
        assert_near(
            [post, total_reaction(&world)[1]],
            [newtons; 2],
            1e-6 * newtons,
        );
    }
    let refusal = world.set_load(id, 2, Vec3::Y);
    assert_eq!(refusal, Err(DeformableError::NotLoadable.into()));
    let refusal = world.set_load(id, 1, vec3!(0, 600_000_000, 0));
    assert!(matches!(refusal, Err(Error::OutOfRange { .. })));
}

#[test]
fn an_action_sets_a_load() {
    let action = "[[action]]\ntype = 'load'\ntime = 0.033\ndeformable = 'roof'\nnode = 1\nforce = [0, -500, 0]";
    let source = format!("{KING_POST}{action}");
    assert_near([total_reaction(&play(&source, 2))[1]], [12000.0], 0.01);
    assert_near([total_reaction(&play(&source, 3))[1]], [500.0], 0.01);
    let elsewhere = source.replace("\nnode = 1", "\nnode = 2");
    assert_refused(&folder_of(&[]), &elsewhere, "list that node in its `loads`");
}

#[test]
fn a_column_shortens_under_its_own_weight() {
    let keys = "cells = [1, 10, 1]\ncell = 0.5\nyoung = 1e8\npoisson = 0\ndensity = 2000";
    let mut world = play(&block(keys, [1, 0, 1], [[0; 3]; 2], [0.0; 3]), 1);
    for gravity in [9.81, 1.62] {
        let down = Vec3::Y * Real::from_num(-gravity);
        world.set_gravity(down).unwrap();
        world.step();
        // ρ g h² / 2E, and ρ g h at the middle of the lowest cell.
        let (column, per_metre) = (structure(&world), 2000.0 * gravity);
        assert_near(
            [column.max_displacement().to_num()],
            [per_metre * 25.0 / 2e8],
            1e-8,
        );
        assert_near([column.max_stress().to_num()], [per_metre * 4.75], 1.0);
        assert_near(total_reaction(&world), [0.0, per_metre * 1.25, 0.0], 0.01);
    }
}

#[test]
fn stress_in_a_bent_beam_is_that_of_beam_theory() {
    let keys = "cells = [40, 4, 1]\ncell = 0.025\nyoung = 2e11\npoisson = 0";
    let world = play(
        &block(
            keys,
            [0, 4, 1],
            [[40, 0, 0], [40, 4, 1]],
            [0.0, -100.0, 0.0],
        ),
        0,
    );
    // M y / I on top, at the middle of the 21st cell from the clamp. The cells are 3% too stiff.
    let want = 1000.0 * (1.0 - 20.5 * 0.025) * 0.05 / (0.025 * 0.1_f64.powi(3) / 12.0);
    let stresses = structure(&world).cell_stresses(20 * 4 + 3).unwrap();
    assert_near([stresses[2].to_num()], [want], 0.04 * want);
    assert_near([stresses[0].to_num()], [want / 2.0], 0.02 * want);
}

#[test]
fn pure_shear_has_a_von_mises_stress_of_root_three_times_it() {
    let source = block(
        "cells = [1, 1, 1]\ncell = 1\nyoung = 1e9",
        [1, 0, 1],
        [[0, 1, 0], [1, 1, 1]],
        [250.0, 0.0, 0.0],
    );
    let guided = "fixed = [{ min = [0, 1, 0], max = [1, 1, 1], axes = ['y', 'z'] }, ";
    let world = play(&source.replace("fixed = [", guided), 0);
    assert_near(
        [structure(&world).max_stress().to_num()],
        [1000.0 * 3.0_f64.sqrt()],
        0.01,
    );
}

#[test]
fn a_shape_is_cut_into_the_cells_that_it_holds() {
    let solid = |shape: &str| {
        format!(
            "[[solid]]\nshape = {shape}\ncell = 0.25\nyoung = 1e9\ndensity = 1000\nloadable = 'none'
            fixed = [{{ min = [0, 0, 0], max = [4, 0, 4] }}]"
        )
    };
    // A cube of 4 cells a side, less its 8 corners and the 24 cells along its edges.
    let ball = play(&solid("{ type = 'sphere', radius = 0.5 }"), 0);
    assert_eq!(structure(&ball).table().cells().len(), 32);
    assert_near(total_reaction(&ball), [0.0, 500.0 * 9.81, 0.0], 0.01);
    assert_eq!(ball.geometries().count(), 2, "the deck and its copy");

    let wedge = "{ type = 'mesh', vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], \
        triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] }";
    assert_eq!(
        structure(&play(&solid(wedge), 0)).table().cells().len(),
        6 + 3 + 1
    );
}

#[test]
fn what_is_not_held_in_place_is_refused_with_the_reason() {
    let folder = folder_of(&[]);
    let refused = |source: &str, words| assert_refused(&folder, source, words);
    let beam = "[[solid]]\ncells = [60, 1, 1]\ncell = 0.1\nyoung = 2e11\n";
    refused(beam, "not held in place: it has no node in `fixed`");
    let hinged = format!("{beam}fixed = [{{ min = [0, 0, 0], max = [0, 0, 1] }}]");
    refused(&hinged, "not held in place: nothing stops node [");
    refused(
        &KING_POST.replace("lock = ['z']", ""),
        "from moving along its z",
    );
    refused(
        &KING_POST.replace(", [1, 3]]", "]"),
        "nothing stops node 1 from moving along its y",
    );
    refused(
        &KING_POST.replace("supports = [0,", "supports = [{ node = 0, axes = ['y'] },"),
        "along its x",
    );
}

#[test]
fn a_slender_beam_is_not_taken_for_a_loose_one() {
    let keys = "cells = [500, 1, 1]\ncell = 0.01\nyoung = 2e11\npoisson = 0";
    let world = play(
        &block(
            keys,
            [0, 1, 1],
            [[500, 0, 0], [500, 1, 1]],
            [0.0, -0.25, 0.0],
        ),
        0,
    );
    // F L³ / 3EI. One cube through the depth has half as much stiffness again in false shear.
    let want = 125.0 / (3.0 * 2e11 * 1e-8 / 12.0) / 1.5;
    assert_near(
        [structure(&world).max_displacement().to_num()],
        [want],
        0.001 * want,
    );
    assert_near(total_reaction(&world), [0.0, 1.0, 0.0], 0.001);
}

#[test]
fn mistakes_and_limits_are_named() {
    let folder = folder_of(&[]);
    let beam = "[[solid]]\ncells = [4, 1, 1]\ncell = 0.1\nyoung = 2e11\nfixed = [{ min = [0, 0, 0], max = [0, 1, 1] }]\n";
    for (source, from, to, words) in [
        (
            beam,
            "[4, 1, 1]",
            "[16, 16, 16]",
            "4913 nodes, and a structure may have up to 4096",
        ),
        (
            beam,
            "[4, 1, 1]",
            "[40, 1, 40]",
            "a structure may have up to 16777216",
        ),
        (
            beam,
            "2e11",
            "2e14",
            "the allowed range is 1000 to 10000000000000 Pa",
        ),
        (beam, "2e11", "nan", "a finite number"),
        (
            beam,
            "[0, 1, 1]",
            "[0, 2, 1]",
            "from [0, 0, 0] to [4, 1, 1]",
        ),
        (
            beam,
            "min = [0,",
            "min = [1,",
            "no node from [1, 0, 0] to [0, 1, 1]",
        ),
        (
            beam,
            "cell = 0.1",
            "cell = 10\ndensity = 8000",
            "may weigh up to 2000000",
        ),
        (beam, "cell = 0.1", "cell = 0.1\npoisson = 0.5", "0 to 0.49"),
        (
            beam,
            "cells = [4, 1, 1]",
            "shape = { type = 'plane' }",
            "it has no end",
        ),
        (
            beam,
            "cells = [4, 1, 1]",
            "shape = { type = 'sphere', radius = 40 }",
            "the most is 1048576",
        ),
        (
            KING_POST,
            "[1, 3]]",
            "[1, 4]]",
            "the allowed range is 0 to 3",
        ),
        (KING_POST, "[1, 3]]", "[1, 1]]", "at least 0.001 m apart"),
        (KING_POST, "area = 1e-3", "", "needs the key `area`"),
        (
            KING_POST,
            "lock",
            "deck = [[0, 1, 1]]\nlock",
            "3 or 4 different nodes",
        ),
        (KING_POST, "-12000", "-6e8", "-500000000 to 500000000 N"),
    ] {
        assert_refused(&folder, &source.replace(from, to), words);
    }
}

#[test]
fn a_damaged_table_is_refused_or_harmless() {
    let source = block(
        "cells = [1, 1, 1]\ncell = 1\nyoung = 1e3\ndensity = 1e6",
        [1, 0, 1],
        [[1; 3]; 2],
        [0.0; 3],
    );
    for world in [play(KING_POST, 0), play(&source, 0)] {
        let sound = structure(&world).table().as_bytes().to_vec();
        assert!((0..sound.len()).all(|length| Flexibility::new(&sound[..length]).is_err()));
        for (at, byte) in (0..sound.len()).flat_map(|at| [(at, 0x7f), (at, 0x80)]) {
            let mut bytes = sound.clone();
            bytes[at] = byte;
            if let Ok(table) = Flexibility::new(&bytes) {
                load_to_the_limit(table);
            }
        }
    }
}

/// Overflow panics in a test.
fn load_to_the_limit(table: Flexibility<'_>) {
    let def = truestep::StructureDef::new(table);
    let capacity = truestep::Capacity::new().geometries(1).geometry_bytes(2048);
    let capacity = capacity.deformable_bytes(def.bytes_needed());
    let settings = truestep::WorldDef::new().gravity(vec3!(0, -1000, 0));
    let mut world = truestep::World::new(settings, capacity, vec![0; capacity.words()]).unwrap();
    let id = world.add_deformable(def).unwrap();
    for node in table.loadable().iter() {
        let force = vec3!(1, -1, 1) * real!(500_000_000);
        world.set_load(id, node.into(), force).unwrap();
    }
    world.step();
    let loaded = world.structure(id).unwrap();
    assert!(loaded.max_stress() >= 0 && loaded.max_displacement() >= 0);
    assert!(loaded.reactions().count() <= table.nodes().len());
    world.remove_deformable(id).unwrap();
    assert_eq!(world.geometry_bytes_used(), 0);
}
