//! Concave models as convex pieces.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use truestep::{Geometry, Piece, real};
use truestep_game::Input;

use crate::geometry;
use crate::support::{TestGame, bake_in, folder_of, prism, start};

/// 3 m wide and 2 m high, with a slot 1 m wide and deep.
const U: [[f64; 2]; 8] = [
    [0., 0.],
    [3., 0.],
    [3., 2.],
    [2., 2.],
    [2., 1.],
    [1., 1.],
    [1., 2.],
    [0., 2.],
];

fn source(keys: &str) -> String {
    format!(
        "[[body]]\nkind = 'static'\nshape = {{ type = 'decomposition', file = 'a.obj'{keys} }}\n"
    )
}

/// The vertices of each piece, and the cubic metres of all.
fn pieces(game: &TestGame) -> (Vec<usize>, f64) {
    let Geometry::Compound(compound) = geometry(game) else {
        panic!("not a compound");
    };
    let vertices = compound.children().map(|child| match child.piece {
        Piece::Hull(hull) => hull.vertices().count(),
        _ => panic!("not a hull"),
    });
    let litres: f64 = compound.mass_properties().unwrap().litres.to_num();
    (vertices.collect(), litres / 1000.0)
}

#[test]
fn a_ball_falls_into_a_slot_that_one_piece_would_close() {
    let folder = folder_of(&[("a.obj", &prism(&U, 1.0))]);
    let ball = "[[body]]\nshape = { type = 'sphere', radius = 0.4 }\nposition = [1.5, 3, 0.5]";
    for (keys, volume, floor) in [("", 5.0, 1.0), (", max_pieces = 1", 6.0, 2.0)] {
        let mut game = start(bake_in(folder.path(), source(keys) + ball));
        let got = pieces(&game);
        assert!((got.1 - volume).abs() < 0.1, "{got:?}");
        (0..50).for_each(|_| _ = game.step(Input::NONE));
        let height = game.world().bodies().last().unwrap().position().y - real!(0.4);
        assert!((height.to_num::<f64>() - floor).abs() < 0.05, "{height}");
    }
}

#[test]
fn it_weighs_what_its_closed_model_does_at_each_size() {
    let folder = folder_of(&[("a.obj", &prism(&U, 1.0))]);
    let source =
        "[[body]]\nname = 'floor'\nkind = 'static'\nshape = { type = 'mesh', file = 'a.obj' }
                  [[scatter]]\non = 'floor'\ncount = 1\nsizes = [2]\nkind = 'dynamic'\ndensity = 10
                  shape = { type = 'decomposition', file = 'a.obj', max_pieces = 1 }";
    let game = start(bake_in(folder.path(), source));
    let mass = game.world().bodies().last().unwrap().mass();
    assert!(mass.dist(real!(400)) < real!(0.01), "{mass}");
}

#[test]
fn the_budgets_are_kept() {
    let point = |index: u8| {
        let (angle, radius) = (
            f64::from(index) / 24.0 * std::f64::consts::TAU,
            1.0 + f64::from(index % 2),
        );
        [radius * angle.cos(), radius * angle.sin()]
    };
    let folder = folder_of(&[(
        "a.obj",
        &prism(&(0..24).map(point).collect::<Vec<_>>(), 0.3),
    )]);
    let game = start(bake_in(
        folder.path(),
        source(", max_pieces = 3, max_vertices = 7"),
    ));
    let (vertices, _) = pieces(&game);
    assert!(
        vertices.len() == 3 && vertices.iter().all(|&count| count <= 7),
        "{vertices:?}"
    );
}

#[test]
fn convex_parts_that_lie_apart_are_kept_exactly() {
    let corner = |x| {
        format!(
            "v {x} 0 0\nv {x} 0 3\nv {x} 2 0\nv {} 0 0\nf -4 -3 -2\nf -4 -2 -1\nf -4 -1 -3\nf -3 -1 -2\n",
            x + 1
        )
    };
    let folder = folder_of(&[("a.obj", &[0, 5, 9].map(corner).concat())]);
    let (vertices, volume) = pieces(&start(bake_in(folder.path(), source(""))));
    assert!(
        vertices == [4; 3] && (volume - 3.0).abs() < 1e-4,
        "{vertices:?} {volume}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..Default::default() })]

    #[test]
    fn any_soup_of_triangles_is_cut_or_refused_at_its_line(
        triangles in prop::collection::vec([[0..3, 0..3, 0..3], [0..3, 0..3, 0..3], [0..3, 0..3, 0..3]], 1..5),
        height in prop::sample::select(&[0.0, 1e-6, 1e-3, 0.1]),
    ) {
        let vertex = |[x, y, z]: [i32; 3]| format!("v {x} {} {z}\n", f64::from(y) * height);
        let text: String = triangles.iter().map(|corners| corners.map(vertex).concat() + "f -3 -2 -1\n").collect();
        let folder = folder_of(&[("a.obj", &text)]);
        match bake_in(folder.path(), source(", max_pieces = 2")) {
            Err(error) => prop_assert_eq!(error.line(), Some(3), "{}", error),
            baked => prop_assert!(pieces(&start(baked)).0.len() <= 2),
        }
    }
}
