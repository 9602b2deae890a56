use std::f32::consts::PI;

use truestep::{DeformableDef, FluidDef, SoftDef, real, vec3};
use truestep_game::{Input, Label, LevelDef};
use truestep_render::glam::Vec3;
use truestep_render::{Camera, Moment, Scene, View};

use crate::studio::*;

/// One red thing, with no gravity.
fn adrift<'a>(def: impl Into<DeformableDef<'a>>, offset: [i32; 3]) -> TestGame {
    let (defs, colour) = ([def.into()], Some([180, 0, 0]));
    let labels = [{
        let mut label = Label::default();
        label.colour = colour;
        label
    }];
    let mut level = LevelDef::default();
    level.world.gravity = truestep::Vec3::ZERO;
    (level.deformables, level.deformable_labels) = (&defs, &labels);
    start(&level, offset)
}

/// 2 m by 1 m about the origin, across z.
fn sheet() -> SoftDef<'static> {
    SoftDef::cloth([vec3!(2, 0, 0), vec3!(0, 1, 0)], [9, 5]).at(vec3!(-1, -0.5, 0))
}

/// The square metres that are red, from 10 m along +z or −z.
fn red_area(game: &TestGame, side: i32) -> f32 {
    let mut view = View::new(
        vec3!(0, 0, 10) * truestep::Real::from(side),
        Vec3::Z * -side as f32,
    );
    view.field_of_view = 0.16;
    let picture = Picture::plain(&Scene::new(&Moment::latest(game), view));
    picture.count(is_red) as f32 * (10.0 / focal_length(&view)).powi(2)
}

#[test]
fn each_form_is_drawn_at_its_size_from_both_sides() {
    let corners = [vec3!(-1, -0.5, 0), vec3!(1, -0.5, 0), vec3!(0, 0.5, 0)];
    let mut rope = SoftDef::rope(&corners[..2], 8);
    rope.radius = Some(real!(0.05));
    for (def, area, tolerance) in [
        (sheet(), 2.0, 0.04),
        (SoftDef::sheet(&corners, &[[0, 1, 2]]), 1.0, 0.03),
        (rope, 0.2, 0.02),
    ] {
        for side in [1, -1] {
            let seen = red_area(&adrift(def, [0; 3]), side);
            assert!((seen - area).abs() < tolerance, "{seen} for {area}");
        }
    }
}

#[test]
fn a_particle_is_a_ball_that_reaches_into_its_neighbours_cells() {
    let drop = FluidDef::new(real!(0.5)).fill(vec3!(-0.25, -0.25, -0.25), vec3!(0.25, 0.25, 0.25));
    let radius = (red_area(&adrift(drop, [0; 3]), 1) / PI).sqrt();
    assert!((0.25..0.36).contains(&radius), "{radius}");
}

#[test]
fn nodes_are_drawn_between_steps() {
    let mut def = sheet();
    def.velocity = vec3!(30, 0, 0);
    let mut game = adrift(def, [0; 3]);
    game.step(Input::NONE);
    let view = View::new(vec3!(0, 0, 4), Vec3::NEG_Z);
    let picture = Picture::plain(&Scene::new(&Moment::between(&[], &game, real!(0.25)), view));
    let red = picture.iter().filter(|&(_, colour)| is_red(colour));
    let right = red.map(|(pixel, _)| pixel.x).fold(0.0, f32::max);
    let expected = project(&view, Vec3::new(1.125, 0.0, -4.0)).x;
    assert!((right - expected).abs() < 1.5, "{right} for {expected}");
}

#[test]
fn the_camera_frames_a_cloth_with_no_body_near_and_draws_it_alike_anywhere() {
    let [here, there] = [[0; 3], [1_000_001, 7, -999_983]].map(|offset| {
        let game = adrift(sheet(), offset);
        let moment = Moment::latest(&game);
        Picture::plain(&Scene::new(&moment, Camera::new().follow(&moment, 0.0)))
    });
    assert!(here.count(is_red) > 500, "{}", here.count(is_red));
    assert_eq!(here.differences(&there), []);
}
