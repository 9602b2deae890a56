use std::collections::HashMap;

use truestep::{HeightField, Pose, Real, vec3};
use truestep_render::glam::{Vec3, vec3};
use truestep_render::{DrawList, Item, Terrain, View};

use crate::studio::*;

/// Rough enough that any crack between two levels of detail would gape.
fn rough(x: f32, z: f32) -> f32 {
    3.0 + 1.5 * (x * 1.7 + z * z * 0.9).sin() + (z * 2.3).cos()
}

fn with_field(
    columns: u32,
    rows: u32,
    height: fn(f32, f32) -> f32,
    test: impl FnOnce(HeightField),
) {
    let (def, samples) = field(columns, rows, height);
    test(HeightField::new(def.height_field(0), &samples).unwrap());
}

/// Every triangle with three distinct corners, about the eye.
fn triangles(field: HeightField, eye: truestep::Vec3) -> Vec<[Vec3; 3]> {
    let terrain = Terrain::new(field, Pose::IDENTITY, &View::new(eye, Vec3::X), GREEN);
    let mut all = Vec::new();
    terrain.patches(100.0, &|_, _, _| true, &mut |patch| {
        all.extend(
            patch
                .triangles()
                .map(|corners| corners.map(|index| patch.points[index].position)),
        );
    });
    all.retain(|[a, b, c]| a != b && b != c && c != a);
    all
}

#[test]
fn the_levels_of_detail_join_into_one_surface_that_covers_the_field_once() {
    let eyes = [
        vec3!(0, 9, 0),
        vec3!(-149, 9, 33),
        vec3!(71, 9, -90),
        vec3!(900, 9, -4000),
    ];
    for (columns, rows) in [(301, 203), (258, 2), (2, 2)] {
        with_field(columns, rows, rough, |field| {
            let size = vec3(columns as f32 - 1.0, 0.0, rows as f32 - 1.0);
            for eye in eyes {
                let origin = View::new(eye, Vec3::X).relative(truestep::Vec3::ZERO);
                let (mut area, mut edges) = (0.0, HashMap::new());
                for [a, b, c] in triangles(field, eye) {
                    area += f64::from((b - a).cross(c - a).y.abs()) / 2.0;
                    let key = |point: Vec3| point.to_array().map(f32::to_bits);
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        if edges.remove(&(key(to), key(from))).is_none() {
                            edges.insert((key(from), key(to)), from.midpoint(to) - origin);
                        }
                    }
                }
                assert_eq!(area, f64::from(size.x * size.z));
                for unshared in edges.values() {
                    let on_border = unshared.abs().cmpeq(size / 2.0);
                    assert!(on_border.x || on_border.z, "a crack at {unshared}");
                }
            }
        });
    }
}

#[test]
fn near_the_eye_both_halves_of_each_cell_are_the_surface_that_the_engine_collides_with() {
    with_field(41, 29, rough, |field| {
        let triangles = triangles(field, truestep::Vec3::ZERO);
        assert_eq!(triangles.len(), 2 * 40 * 28);
        for [a, b, c] in triangles {
            let middle = (a + b + c) / 3.0;
            let height = field.height_at(Real::from_num(middle.x), Real::from_num(middle.z));
            assert!(
                (height.unwrap().to_num::<f32>() - middle.y).abs() < 0.001,
                "at {middle}"
            );
        }
    });
}

#[test]
fn sixteen_times_the_ground_costs_under_twice_the_triangles() {
    let count = |side: u32| {
        let mut count = 0;
        with_field(
            side,
            side,
            |_, _| 1.0,
            |field| count = triangles(field, vec3!(0, 3, 0)).len(),
        );
        count
    };
    assert!(count(1025) < 2 * count(257));
}

struct Landscape<'a>(HeightField<'a>, View);

impl DrawList for Landscape<'_> {
    fn view(&self) -> View {
        self.1
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        visit(&Item::Terrain(Terrain::new(
            self.0,
            Pose::IDENTITY,
            &self.1,
            Terrain::GRASS,
        )));
    }
}

#[test]
fn no_sky_shows_through_the_ground_from_any_side() {
    with_field(401, 333, rough, |field| {
        for turn in 0..12 {
            let (sin, cos) = (turn as f32 * 0.55).sin_cos();
            let eye = truestep::Vec3::new(
                Real::from(3 * turn - 17),
                Real::from(6 + turn),
                Real::from(turn),
            );
            let view = View::new(eye, vec3(cos, -0.2, sin));
            let mut nothing = StillLife::looking(view.forward());
            nothing.setting = Default::default();
            let sky = Picture::plain(&nothing);
            for (at, colour) in Picture::plain(&Landscape(field, view)).iter() {
                let ray = ray(&view, at);
                let must_land = ray.y / ray.with_y(0.0).length() < -eye.y.to_num::<f32>() / 150.0;
                assert!(!must_land || colour != sky.at(at), "turn {turn}, at {at}");
            }
        }
    });
}

#[test]
fn gentle_ground_is_green_and_steep_ground_is_bare() {
    with_field(
        61,
        61,
        |x, _| (0.6 * x).max(0.0),
        |field| {
            let view = View::new(vec3!(-10, 6, 0), vec3(1.0, -0.3, 0.0));
            let picture = Picture::plain(&Landscape(field, view));
            let [flat, steep] = [vec3!(-2, 0, 0), vec3!(8, 4.8, 0)]
                .map(|point| picture.at(project(&view, view.relative(point))));
            assert!(
                flat[1] > flat[0] + 15 && steep[0] > steep[1],
                "{flat:?} {steep:?}"
            );
        },
    );
}
