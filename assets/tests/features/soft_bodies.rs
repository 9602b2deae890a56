//! Soft bodies, their skins, and balloons.

use std::f64::consts::PI;
use std::path::Path;

use truestep::{DeformableDef, Real, Vec3, real};
use truestep_assets::bake_source;
use truestep_game::Level;

use crate::deformables::soft;
use crate::play;
use crate::support::{ELL, TestGame, assert_refused, bake_in, folder_of, prism, start};

const BALL: &str = "[[soft]]\nshape = { type = 'sphere', radius = 0.5 }\nspacing = 0.25\n";

/// The place and the normal of each corner of each triangle of its skin.
fn skin(game: &TestGame) -> Vec<[[Vec3; 2]; 3]> {
    let (body, skin) = (soft(game, 0), game.level().art().soft_skin(0).unwrap());
    let corner = |number: u32| {
        let vertex = skin.vertices.get(number as usize).unwrap();
        let corners = body
            .cell(vertex.cell)
            .unwrap()
            .map(|node| body.position(node).unwrap());
        [
            vertex.position(&corners),
            vertex.direction(&corners).unwrap(),
        ]
    };
    skin.triangles
        .iter()
        .map(|triangle| triangle.map(corner))
        .collect()
}

fn volume(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> f64 {
    let parts = triangles.into_iter().map(|[a, b, c]| a.cross(b).dot(c));
    parts.sum::<Real>().to_num::<f64>() / 6.0
}

#[track_caller]
fn assert_within(share: f64, found: f64, expected: f64) {
    assert!(
        (found / expected - 1.0).abs() <= share,
        "{found} is not {expected}"
    );
}

#[test]
fn a_ball_has_a_spheres_mass_and_a_round_skin() {
    let game = play(
        &format!("{BALL}density = 600\nrotation = {{ axis = [1, 2, 3], degrees = 40 }}"),
        0,
    );
    assert_within(0.001, soft(&game, 0).mass().to_num(), 600.0 * PI / 6.0);
    let skin = skin(&game);
    assert!(skin.len() > 2 * soft(&game, 0).triangles().count());
    for &[place, normal] in skin.iter().flatten() {
        assert_within(0.002, place.length().to_num(), 0.5);
        assert!(normal.dot(place * real!(2)) > 0.995, "{place:?} {normal:?}");
    }
    assert_within(
        0.03,
        volume(skin.iter().map(|corners| corners.map(|[place, _]| place))),
        PI / 6.0,
    );
}

#[test]
fn a_mesh_is_its_own_skin_and_adds_no_geometry() {
    let folder = folder_of(&[("ell.obj", &prism(&ELL, 1.0))]);
    let mesh = "[[soft]]\nshape = { type = 'mesh', file = 'ell.obj' }\nspacing = 0.5\n";
    let game = start(bake_in(folder.path(), mesh));
    assert_within(0.001, soft(&game, 0).mass().to_num(), 3000.0);
    assert_eq!(
        (
            soft(&game, 0).node_count(),
            game.world().geometries().count()
        ),
        (63, 0)
    );
    let skin = skin(&game);
    for &[[a, normal], [b, _], [c, _]] in &skin {
        assert!(
            [b - a, c - b, a - c]
                .iter()
                .all(|edge| edge.length() < 0.751)
        );
        assert!((b - a).cross(c - a).normalized().unwrap().dot(normal) > 0.999);
    }
    assert_within(
        0.001,
        volume(skin.iter().map(|corners| corners.map(|[place, _]| place))),
        3.0,
    );

    let cube = "[[soft]]\nshape = { type = 'box', size = [1, 1, 1] }\nspacing = 0.5\n";
    let has_skin = |source: &str| {
        start(bake_in(folder.path(), source))
            .level()
            .art()
            .soft_skin(0)
            .is_some()
    };
    assert!(!has_skin(cube) && !has_skin(&format!("{mesh}look = false")));
    assert!(has_skin(&format!(
        "{cube}look = {{ file = 'ell.obj', scale = 0.25 }}"
    )));
    assert_refused(
        &folder,
        &format!("{cube}look = {{ file = 'ell.obj', scale = 5 }}"),
        "over 7 cells",
    );
}

#[test]
fn a_balloon_is_a_closed_sheet_with_its_walls_mass_and_stiffness() {
    let game = play(
        &format!("{BALL}pressure = 100\nwall = 0.001953125\nyoung = 1024000"),
        0,
    );
    let (balloon, Some(DeformableDef::Soft(def))) = (soft(&game, 0), game.level().deformable(0))
    else {
        panic!("it is soft");
    };
    assert_eq!(
        (def.stretch, def.pressure, balloon.node_count()),
        (Some(real!(2000)), real!(100), 98)
    );
    assert!(balloon.is_closed());
    assert_within(0.05, balloon.mass().to_num(), PI * 1.953_125);
}

#[test]
fn each_key_of_a_solid_reaches_the_engine_and_a_modulus_out_of_reach_is_noted() {
    let bake = |keys: &str| {
        bake_source(Path::new("level.toml"), format!("{BALL}{keys}").as_bytes()).unwrap()
    };
    let baked = bake("young = 2e4\npoisson = 0.25\nyield_stress = 500\nmass = 300");
    let Some(DeformableDef::Soft(def)) = Level::parse(&baked.bytes).unwrap().deformable(0) else {
        panic!("it is soft");
    };
    assert_eq!(
        (def.young, def.poisson, def.yield_stress, def.mass),
        (
            real!(20_000),
            real!(0.25),
            Some(real!(500)),
            Some(real!(300))
        )
    );
    assert_eq!(baked.notes, [""; 0]);
    assert!(bake("young = 2e9").notes[0].contains("% of its `young`"));
}

#[test]
fn a_stiffness_or_a_viscosity_out_of_reach_is_noted() {
    let rod = "[[rope]]\npoints = [[0, 0, 0], [1, 0, 0]]\nsegments = 80\nbending = 20";
    let tar = "[[fluid]]\nspacing = 0.02\nmin = [0, 0, 0]\nmax = [0.1, 0.1, 0.1]\nviscosity = 10";
    for (source, words) in [(rod, "% of its stiffness"), (tar, "% of its `viscosity`")] {
        let baked = bake_source(Path::new("level.toml"), source.as_bytes()).unwrap();
        assert!(baked.notes[0].contains(words), "{:?}", baked.notes);
    }
}

#[test]
fn what_cannot_be_soft_is_refused_with_the_reason() {
    let folder = folder_of(&[(
        "open.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\n",
    )]);
    let shaped = |shape: &str| BALL.replace("type = 'sphere', radius = 0.5", shape);
    let (fine, gas) = (
        BALL.replace("0.25", "0.005"),
        "pressure = 1\nwall = 0.001\nyoung = 1e6\n",
    );
    for (source, words) in [
        (
            shaped("type = 'mesh', file = 'open.obj'"),
            "the mesh is open",
        ),
        (shaped("type = 'plane'"), "a shape with a size"),
        (
            shaped("type = 'sphere', radius = -1"),
            "`radius` cannot be -1",
        ),
        (
            shaped("type = 'box', size = [200, 1, 1]"),
            "0 to 100 m across",
        ),
        (
            fine.clone(),
            "that makes 8120601 points in the grid over its shape, and the allowed range is 8 to 524288",
        ),
        (
            format!("{fine}{gas}"),
            "that makes 240002 nodes, and one thing may have up to 32768",
        ),
        (
            format!("{BALL}young = 2e11"),
            "`young` cannot be 2e11: the allowed range is 100 to 2000000000 Pa",
        ),
        (
            format!("{BALL}poisson = 0.5"),
            "the allowed range is 0 to 0.49",
        ),
        (
            format!("{BALL}radius = 2"),
            "`radius` cannot be 2: the allowed range is 0.0001 to 1 m",
        ),
        (format!("{BALL}mass = 1\ndensity = 1"), "not both"),
        (format!("{BALL}tear = 1"), "a key of a balloon"),
        (format!("{BALL}pressure = 1"), "needs the key `wall`"),
        (format!("{BALL}{gas}poisson = 0.3"), "a key of a solid"),
    ] {
        assert_refused(&folder, &source, words);
    }
}
