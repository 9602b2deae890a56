//! Textures, render meshes and the layers of terrain.

use truestep::{BodyDef, Real, Shape, real, vec3};
use truestep_game::LevelDef;
use truestep_game::art::{ClusterDef, MeshVertex, Outfit, Relief, RenderMeshDef, Texture, Wrap};
use truestep_render::glam::{Vec3, vec3};
use truestep_render::{Moment, Scene, View};

use crate::studio::*;

/// 64 texels each way. Its top left quarter is red, and its bottom right one is `last`. The rest is green.
fn quarters(last: [u8; 4]) -> Vec<[u8; 4]> {
    let mipmap = |side: u32| {
        (0..side * side).map(move |index| {
            match [index % side, index / side].map(|at| 2 * at / side) {
                [0, 0] => [200, 0, 0, 255],
                [1, 1] => last,
                _ => [0, 200, 0, 255],
            }
        })
    };
    (0..7).flat_map(|level| mipmap(64 >> level)).collect()
}

fn draw(level: &LevelDef, view: View) -> Picture {
    let game = start(level, [0; 3]);
    Picture::rich(&Scene::new(&Moment::latest(&game), view), None, HEIGHT)
}

/// A floor 40 m square at y = 0, with the texture `repeats` times each way.
fn draw_floor(texture: Texture, repeats: i32, view: View) -> Picture {
    let vertices = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, z]| MeshVertex {
        position: [20 * x - 10, 0, 20 * z - 10].map(|metres| metres * MeshVertex::UNITS_PER_METRE),
        uv: [x, z].map(|share| repeats * share * MeshVertex::UNITS_PER_TEXTURE),
        normal: [0, 127, 0],
        shine: 0,
        colour: [255, 255, 255, 0],
    });
    let mut clusters = [ClusterDef::new(&vertices, &[[0, 1, 2], [2, 1, 3]])];
    clusters[0].skin.texture = Some(0);
    let (meshes, textures) = ([RenderMeshDef::new(&clusters)], [texture]);
    let mut outfit = Outfit::new(0);
    outfit.scale = real!(2);
    let (bodies, outfits) = ([BodyDef::fixed(Shape::sphere(real!(0.1)))], [Some(outfit)]);
    let mut level = LevelDef::default();
    level.bodies = &bodies;
    (level.art.meshes, level.art.textures, level.art.outfits) = (&meshes, &textures, &outfits);
    draw(&level, view)
}

/// Over the floor, so that its nearest part is behind the eye.
fn low_view() -> View {
    View::new(vec3!(-9, 4, -6), vec3(1.0, -0.45, 0.5))
}

/// Checks each pixel that shows the plane y = `height`, away from the edges of its squares of `side` metres.
#[track_caller]
fn assert_squares(
    picture: &Picture,
    height: f32,
    side: f32,
    is_right: impl Fn([i32; 2], Rgb) -> bool,
) {
    let (view, mut checked) = (low_view(), 0);
    let origin = view.relative(truestep::Vec3::ZERO);
    for (pixel, colour) in picture.iter() {
        let ray = ray(&view, pixel);
        let Vec3 { x, z, .. } = ray * ((origin.y + height) / ray.y) - origin;
        let squares = [x, z].map(|metres| (metres + 20.0) / side);
        if ray.y < 0.0
            && x.max(z) < 10.0
            && squares.iter().all(|at| (0.12..0.88).contains(&at.fract()))
        {
            assert!(
                is_right(squares.map(|at| at as i32), colour),
                "{colour:?} at {x}, {z}"
            );
            checked += 1;
        }
    }
    assert!(checked > 3000, "{checked}");
}

#[test]
fn a_texture_lies_on_its_mesh_in_perspective_and_wraps_as_it_says() {
    let texels = quarters([0, 200, 0, 255]);
    for (wrap, reds) in [
        (Wrap::Repeat, &[0, 2][..]),
        (Wrap::Mirror, &[0, 3]),
        (Wrap::Clamp, &[0]),
    ] {
        let picture = draw_floor(
            Texture::new([64; 2], [wrap; 2], &texels).unwrap(),
            2,
            low_view(),
        );
        assert_squares(&picture, 0.0, 10.0, |square, colour| {
            match square.iter().all(|at| reds.contains(at)) {
                true => is_red(colour),
                false => is_green(colour),
            }
        });
    }
}

#[test]
fn a_mesh_has_holes_where_its_texture_is_clear_and_no_back() {
    let texels = quarters([0, 200, 0, 0]);
    let texture = Texture::new([64; 2], [Wrap::Repeat; 2], &texels).unwrap();
    let is_drawn = |colour| is_red(colour) || is_green(colour);
    assert_squares(
        &draw_floor(texture, 1, low_view()),
        0.0,
        20.0,
        |square, colour| is_drawn(colour) == (square != [1, 1]),
    );
    assert_eq!(
        draw_floor(texture, 1, View::new(vec3!(0, -9, 0), Vec3::ONE)).count(is_drawn),
        0
    );
}

#[test]
fn a_texture_that_is_finer_than_the_pixels_shows_its_smallest_mipmap() {
    let mut texels = vec![[200, 0, 0, 255]; quarters([0; 4]).len()];
    *texels.last_mut().unwrap() = [0, 200, 0, 255];
    let texture = Texture::new([64; 2], [Wrap::Repeat; 2], &texels).unwrap();
    assert_squares(
        &draw_floor(texture, 1, low_view()),
        0.0,
        40.0,
        |_, colour| is_red(colour),
    );
    assert_squares(
        &draw_floor(texture, 4000, low_view()),
        0.0,
        40.0,
        |_, colour| is_green(colour),
    );
}

#[test]
fn terrain_shows_its_photo_on_its_finer_heights() {
    let ((mut terrain, samples), texels) = (field(5, 5, |_, _| 0.0), quarters([200, 0, 0, 255]));
    terrain.cell = [real!(10); 2];
    let (textures, fine) = (
        [Texture::new([64; 2], [Wrap::Clamp; 2], &texels).unwrap()],
        [255; 2 * 70 * 33],
    );
    let mut level = LevelDef::default();
    level.terrain = Some((terrain, &samples));
    (level.art.textures, level.art.photo) = (&textures, Some(0));
    let is_right = |[x, z]: [i32; 2], colour| {
        if x == z {
            is_red(colour)
        } else {
            is_green(colour)
        }
    };
    assert_squares(&draw(&level, low_view()), 0.0, 20.0, is_right);
    level.art.relief = Relief::new([70, 33], [Real::ZERO, real!(2)], &fine);
    assert_squares(&draw(&level, low_view()), 2.0, 20.0, is_right);
}
