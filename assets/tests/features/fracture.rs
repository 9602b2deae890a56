//! `fracture` on a body.

use std::f64::consts::PI;

use truestep::{Bond, Breakable, Event};
use truestep_game::Input;

use crate::support::{TestGame, assert_refused, bake, folder_of, start};
use crate::{WEIGHTLESS, play};

fn breakable(game: &TestGame) -> Breakable<'_> {
    let (id, _) = game.world().deformables().next().unwrap();
    game.world().breakable(id).unwrap()
}

#[test]
fn each_convex_shape_keeps_its_true_mass_and_shatters_within_the_pools_that_it_is_given() {
    let cube = "[0,0,0], [1,0,0], [0,1,0], [1,1,0], [0,0,1], [1,0,1], [0,1,1], [1,1,1]";
    for (shape, volume) in [
        ("type = 'box', size = [1, 0.5, 0.2]", 0.1),
        ("type = 'sphere', radius = 0.5", PI / 6.0),
        (
            "type = 'capsule', radius = 0.5, length = 1",
            PI * 5.0 / 12.0,
        ),
        ("type = 'cylinder', radius = 0.5, height = 1", PI / 4.0),
        ("type = 'cone', radius = 0.5, height = 1", PI / 12.0),
        (&format!("type = 'hull', points = [{cube}]"), 1.0),
    ] {
        let source = format!(
            "[[body]]\nshape = {{ type = 'plane' }}
            [[body]]\nshape = {{ {shape} }}\nposition = [0, 1.05, 0]\nvelocity = [0, -9, 0]
            fracture = {{ pieces = 6, strength = 1, seed = 3 }}"
        );
        let mut game = start(bake(source));
        for _ in 0..12 {
            let flags = game.step(Input::NONE).flags;
            assert!(flags.is_empty(), "{shape}: {flags:?}");
        }
        assert_eq!(breakable(&game).bodies().count(), 6, "{shape}");
        let masses = game
            .world()
            .bodies()
            .map(|body| body.mass().to_num::<f64>());
        assert!(
            (masses.sum::<f64>() / volume - 1000.0).abs() < 0.1,
            "{shape}"
        );
    }
}

#[test]
fn the_ground_holds_a_static_body_by_the_area_of_its_lowest_face() {
    let wall = |more: &str| {
        let source = format!(
            "[[body]]\nshape = {{ type = 'box', size = [2, 1, 0.25] }}\n{more}
            fracture = {{ pieces = 10, strength = 100 }}"
        );
        let game = play(&source, 0);
        let feet = (breakable(&game).bonds()).filter(|bond| bond.pieces[1] == Bond::GROUND);
        feet.map(|bond| bond.strength.to_num::<f64>()).sum::<f64>()
    };
    assert!((wall("kind = 'static'") - 4.0 * 50.0).abs() < 0.01);
    let on_end = "kind = 'static'\nrotation = { axis = [0, 0, 1], degrees = 90 }";
    assert!((wall(on_end) - 4.0 * 25.0).abs() < 0.01);
    assert_eq!(wall(""), 0.0);
}

#[test]
fn the_seed_chooses_the_cut() {
    let cut = |seed: u32| {
        let shape = "[[body]]\nshape = { type = 'box', size = [1, 1, 1] }";
        bake(format!(
            "{shape}\nfracture = {{ pieces = 4, strength = 1, seed = {seed} }}"
        ))
        .unwrap()
    };
    assert!(cut(1) == cut(1) && cut(1) != cut(2));
}

#[test]
fn a_fragment_in_the_slot_of_a_removed_body_is_not_that_body() {
    let source = format!(
        "{WEIGHTLESS}
        [[body]]\nshape = {{ type = 'point' }}\nposition = [0, 9, 0]\nlifetime = 0.02\nteam = 1
        [[body]]\nshape = {{ type = 'box', size = [1, 1, 1] }}
        fracture = {{ pieces = 2, strength = 1 }}
        [[body]]\nshape = {{ type = 'sphere', radius = 0.3 }}\nposition = [-1.5, 0, 0]\nvelocity = [9, 0, 0]"
    );
    let mut game = play(&source, 0);
    let fragment = (0..20).find_map(|_| {
        game.step(Input::NONE);
        game.world().events().find_map(|event| match event {
            Event::Fragment { fragment, .. } => Some(fragment.body),
            _ => None,
        })
    });
    let fragment = fragment.unwrap();
    assert_eq!(fragment.index(), 0);
    assert_eq!(
        (game.slot_of(fragment), game.source_of(fragment)),
        (None, Some(1))
    );
}

#[test]
fn what_cannot_be_cut_is_refused_with_the_reason() {
    let (folder, cube) = (folder_of(&[]), "type = 'box', size = [1, 1, 1]");
    for (shape, fracture, more, words) in [
        (cube, "pieces = 257, strength = 1", "", "256"),
        (cube, "pieces = 4", "", "strength"),
        (cube, "strength = 0", "", "0.001"),
        (
            cube,
            "strength = 1",
            "look = { file = 'a.obj' }",
            "its pieces",
        ),
        (
            cube,
            "strength = 1",
            "centre_of_mass = [0, 0.1, 0]",
            "its pieces",
        ),
        (cube, "strength = 1", "mass = 0.0002", "mass of a piece"),
        ("type = 'plane'", "strength = 1", "", "cuts a sphere"),
        (
            "type = 'box', size = [26, 1, 1]",
            "strength = 1",
            "",
            "25 m",
        ),
        (
            "type = 'box', size = [1, -1, 1]",
            "strength = 1",
            "",
            "size",
        ),
        (
            "type = 'sphere', radius = 0.006",
            "strength = 1",
            "density = 90000",
            "piece",
        ),
    ] {
        let source =
            format!("[[body]]\nshape = {{ {shape} }}\nfracture = {{ {fracture} }}\n{more}");
        assert_refused(&folder, &source, words);
    }
}
