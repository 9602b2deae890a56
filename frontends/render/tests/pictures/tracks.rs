//! Ruts and dust.

use truestep::{BodyDef, Shape, vec3};
use truestep_game::jeep::JEEP;
use truestep_game::{Input, LevelDef};
use truestep_render::glam::{Affine3A, Vec2, Vec3};
use truestep_render::{
    Camera, DrawList, Effects, Item, Model, Moment, Part, Scene, Solid, Stamp, View, Viewpoint,
};

use crate::studio::*;

/// Metres that the jeep sinks into the softest ground, as docs/drawing.md has it.
const DEEPEST: f32 = 0.08;

#[test]
fn a_rut_lies_behind_each_wheel_and_nowhere_else_and_the_hash_is_the_same() {
    let view = View::new(vec3!(5, 12, 0), Vec3::new(0.01, -1.0, 0.0));
    let [(soft, soft_hash), (hard, hard_hash)] = [255, 0].map(|tracks| {
        let (mut game, mut effects) = (on_sand(tracks, [0; 3]), Effects::default());
        watch(&mut game, &mut effects, Input::new(127, 0, 0), 100);
        watch(&mut game, &mut effects, Input::new(0, 255, 0), 150);
        (shoot(&game, view, &effects, false), game.world().hash())
    });
    assert_eq!(soft_hash, hard_hash);
    let aside: f32 = JEEP.axles[0].track.to_num::<f32>() / 2.0;
    for side in [-aside, aside] {
        let percent_of_sand = [2.0, 2.1, 2.2, 2.3, 2.4].map(|x| {
            let pixel = pixel_of(&view, [x, 0.0, side]);
            100 * soft.at(pixel)[0] / hard.at(pixel)[0]
        });
        // All its floor is darker, and the marks of lugs much so.
        assert!(
            percent_of_sand.iter().all(|&own| own < 85)
                && percent_of_sand.iter().any(|&own| own < 66),
            "{percent_of_sand:?}"
        );
    }
    let lane = pixel_of(&view, [2.0, 0.0, aside]).x - WIDTH as f32 / 2.0;
    assert!(
        soft.differences(&hard)
            .iter()
            .all(|at| ((at.x - WIDTH as f32 / 2.0).abs() - lane).abs() < 4.5)
    );
}

#[test]
fn a_rut_follows_a_mesh_and_its_slope() {
    let vertices = [
        vec3!(-10, -1, -9),
        vec3!(-10, -1, 9),
        vec3!(40, 4, 9),
        vec3!(40, 4, -9),
    ];
    let def = truestep::MeshDef::new(&vertices, &[[0, 1, 2], [0, 2, 3]]);
    let mut bytes = vec![0; def.bytes_needed()];
    let geometries = [truestep_game::GeometryDef::Baked {
        bytes: truestep::Mesh::build(def, &mut bytes).unwrap().as_bytes(),
        user_data: 0,
    }];
    let ground = [
        BodyDef::fixed(Shape::Geometry(truestep_game::Level::geometry_handle(0)))
            .at(vec3!(0, -0.2, 0)),
    ];
    let mut level = LevelDef::default();
    (level.geometries, level.bodies, level.vehicles) = (&geometries, &ground, &[JEEP]);
    let (mut game, mut effects) = (start(&level, [0; 3]), Effects::default());
    watch(&mut game, &mut effects, Input::new(127, 0, 0), 150);
    let (moment, view) = (Moment::latest(&game), View::new(vec3!(-1, 0, 0), Vec3::X));
    let (mut depths, scene) = (Vec::new(), Scene::new(&moment, view).with_effects(&effects));
    let under_mesh = |at: Vec3| 0.1 * (at.x - 1.0) - 0.2 - at.y;
    scene.for_each(&mut |item| {
        if let Item::Ruts(ruts) = item {
            ruts.for_each(&mut |rut| {
                let [outer, _, floor, ..] = rut.faces().map(|face| face.corners[0]);
                assert!(under_mesh(outer).abs() < 0.005, "{outer}");
                depths.push(under_mesh(floor));
            });
        }
    });
    // A mesh is half as soft as can be.
    depths.sort_by(f32::total_cmp);
    assert!(
        depths.len() > 25 && (depths[depths.len() / 2] - DEEPEST / 2.0).abs() < 0.003,
        "{depths:?}"
    );
}

/// A scene, and then a red sheet under the sand.
struct WithBuriedSheet<'a>(&'a dyn DrawList, f32);

impl DrawList for WithBuriedSheet<'_> {
    fn view(&self) -> View {
        self.0.view()
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        self.0.for_each(visit);
        let centre = self.view().relative(truestep::Vec3::ZERO) - Vec3::Y * self.1;
        let place = Affine3A::from_translation(centre);
        let parts = [Part::new(Model::Square, place, Vec3::splat(40.0), RED)];
        visit(&Item::Solid(Solid::new(&parts, centre, 40.0)));
    }
}

#[test]
fn a_rut_is_a_dent_which_uncovers_what_lies_above_its_floor_and_hides_it_from_a_flat_angle() {
    let (mut game, mut effects) = (on_sand(255, [0; 3]), Effects::default());
    watch(&mut game, &mut effects, Input::new(127, 0, 0), 150);
    let moment = Moment::latest(&game);
    let uncovered = |view: View, depth: f32| {
        let scene = Scene::new(&moment, view).with_effects(&effects);
        let picture = Picture::plain(&WithBuriedSheet(&scene, depth));
        let red = picture
            .iter()
            .filter(|&(_, [red, green, _])| red > 10 * green);
        red.map(|(pixel, _)| ray(&view, pixel)).collect::<Vec<_>>()
    };
    let above = View::new(vec3!(3, 2, 0), Vec3::new(0.01, -1.0, 0.0));
    let rays = uncovered(above, 0.8 * DEEPEST);
    let [aside, width] =
        [JEEP.axles[0].track / 2, JEEP.axles[0].wheel_width].map(|metres| metres.to_num::<f32>());
    assert!(rays.len() > 1000, "{}", rays.len());
    assert!(
        rays.iter()
            .all(|ray| ((2.0 * ray.z / ray.y).abs() - aside).abs() < 0.7 * width)
    );
    assert!(uncovered(above, 1.2 * DEEPEST).is_empty());

    // From 4 m to the side and 0.4 m up, a ray falls by under 5 cm across a rut.
    let beside = View::new(vec3!(3, 0.4, 4.8), Vec3::NEG_Z);
    assert!(uncovered(beside, 0.8 * DEEPEST).is_empty());
}

#[test]
fn ruts_leave_no_hole_in_the_ground_where_they_cross_turn_back_or_end() {
    let (mut game, mut effects) = (on_sand(255, [0; 3]), Effects::default());
    for (throttle, steer) in [(127, 127), (-127, -127), (90, -127), (-127, 0)] {
        watch(&mut game, &mut effects, Input::new(throttle, 0, steer), 110);
    }
    let mut changed = 0;
    for turn in 0..8 {
        let way = Vec2::from_angle(0.8 * turn as f32);
        let view = View::new(vec3!(3, 3, 0), Vec3::new(way.x, -1.2, way.y));
        let is_sky = |[red, green, blue]: Rgb| blue > red + 25 && blue > green;
        let [rutted, smooth] =
            [&effects, &Effects::default()].map(|own| shoot(&game, view, own, false));
        // The driver wears blue.
        assert!(rutted.count(is_sky) <= smooth.count(is_sky), "{turn}");
        changed += rutted.differences(&smooth).len();
    }
    assert!(changed > 5000, "{changed}");
}

#[test]
fn dust_rises_at_speed_and_all_of_it_is_the_same_1000_km_away() {
    let [near, far] = [[0; 3], [1_000_000, 0, -1_000_000]].map(|offset| {
        let (mut game, mut effects, mut camera) =
            (on_sand(255, offset), Effects::default(), Camera::new());
        watch(&mut game, &mut effects, Input::new(127, 0, 0), 150);
        camera.move_to(Viewpoint::Side);
        let (moment, mut puffs) = (Moment::latest(&game), 0);
        let view = camera.follow(&moment, 0.0);
        Scene::new(&moment, view)
            .with_effects(&effects)
            .for_each_veil(&mut |veil| puffs += i32::from(veil.stamp == Stamp::Puff));
        assert!(puffs > 10, "{puffs}");
        shoot(&game, view, &effects, true)
    });
    assert!(near == far);
}
