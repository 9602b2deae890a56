//! Where scattered things land.

use tempfile::TempDir;
use truestep_game::Level;

use crate::support::{assert_refused, bake_in, folder_of, paint, start};

/// 40 m square. Its west half is level, and its east half rises by 4 in 3, so it has 5/3 of the area.
const TERRAIN: &str = "terrain = { heightmap = 'map.png', cell = 0.625, height = [0, 212.5] }\n";
const PEBBLES: &str = "[[scatter]]\nshape = { type = 'sphere', radius = 0.01 }\nsink = 0.01\n";

fn hillside() -> TempDir {
    let folder = folder_of(&[]);
    paint(&folder, "map.png", [65, 65], |x, _| {
        [x.saturating_sub(32) as u8; 3]
    });
    folder
}

/// Of every body but the first.
fn places(folder: &TempDir, source: &str) -> Vec<[f64; 3]> {
    let game = start(bake_in(folder.path(), source));
    let bodies = game.world().bodies().skip(1);
    bodies
        .map(|body| body.position().to_array().map(|part| part.to_num()))
        .collect()
}

/// Pearson's test. The limit is passed by chance once in a thousand (Wilson and Hilferty's approximation).
#[track_caller]
fn assert_distributed(bins: impl Iterator<Item = usize>, weights: &[f64]) {
    let mut counts = vec![0.0; weights.len()];
    bins.for_each(|bin| counts[bin] += 1.0);
    let scale = counts.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let (mut chi_square, mut freedom) = (0.0, -1.0);
    for (&count, weight) in counts.iter().zip(weights) {
        match weight * scale {
            0.0 => assert_eq!(count, 0.0),
            wanted => {
                (chi_square, freedom) = (
                    chi_square + (count - wanted).powi(2) / wanted,
                    freedom + 1.0,
                )
            }
        }
    }
    let spread: f64 = 2.0 / (9.0 * freedom);
    let limit = freedom * (1.0 - spread + 3.09 * spread.sqrt()).powi(3);
    assert!(
        chi_square < limit,
        "{chi_square} is over {limit}: {counts:?}"
    );
}

#[test]
fn on_terrain_the_chance_is_area_times_brightness() {
    let folder = hillside();
    let grey = |x: u32, z: u32| [0, 255, 20, 130, 70, 200, 10][(x + 3 * z) as usize % 7];
    // Its pixels do not line up with the cells, and each is four bins.
    paint(&folder, "density.png", [6, 5], |x, z| [grey(x, z); 3]);
    let places = places(
        &folder,
        &format!("{TERRAIN}{PEBBLES}count = 30000\ndensity_map = 'density.png'"),
    );
    assert_eq!(places.len(), 30_000);
    assert!(
        places
            .iter()
            .all(|[x, y, _]| (y - x.max(0.0) * 4.0 / 3.0).abs() < 0.001)
    );
    let bin =
        |&[x, _, z]: &[f64; 3]| ((x + 20.0) * 0.3) as usize + 12 * ((z + 20.0) / 4.0) as usize;
    let weight =
        |bin: u32| f64::from(grey(bin % 12 / 2, bin / 24)) * if bin % 12 < 6 { 3.0 } else { 5.0 };
    assert_distributed(
        places.iter().map(bin),
        &(0..120).map(weight).collect::<Vec<_>>(),
    );
}

#[test]
fn on_a_mesh_the_map_is_read_through_its_texture_coordinates() {
    // Squares of 1 and 3 m² with the same texture, which is mirrored on the second and lies beyond its edge.
    let mesh = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 4 0 1\nv 4 0 0\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt -1 0\nvt -1 1
                f 1/1 2/2 3/3 4/4\nf 4/1 3/2 5/5 6/6";
    let folder = folder_of(&[("a.obj", mesh)]);
    paint(&folder, "density.png", [2, 2], |x, z| {
        [[240, 60, 0, 120][(x + 2 * z) as usize]; 3]
    });
    let ground = "[[body]]\nname = 'a'\nkind = 'static'\nshape = { type = 'mesh', file = 'a.obj' }\nposition = [0, 7, 0]\n";
    let places = places(
        &folder,
        &format!("{ground}{PEBBLES}on = 'a'\ncount = 3000\ndensity_map = 'density.png'"),
    );
    assert!(places.iter().all(|place| (place[1] - 7.0).abs() < 0.001));
    let bin = |&[x, _, z]: &[f64; 3]| {
        [0.5, 1.0, 2.5].iter().filter(|&&edge| x > edge).count() + 4 * usize::from(z > 0.5)
    };
    assert_distributed(
        places.iter().map(bin),
        &[4.0, 1.0, 3.0, 12.0, 0.0, 2.0, 6.0, 0.0],
    );
}

#[test]
fn one_dim_pixel_in_a_million_gets_them_all_and_none_is_an_error() {
    let folder = hillside();
    let source =
        |keys| format!("{TERRAIN}{PEBBLES}count = 500\ndensity_map = 'density.png'\n{keys}");
    paint(&folder, "density.png", [1000, 1000], |x, z| {
        [u8::from([x, z] == [750, 101]); 3]
    });
    let is_inside =
        |[x, _, z]: &[f64; 3]| (10.0..=10.04).contains(x) && (-15.96..=-15.92).contains(z);
    assert_eq!(
        places(&folder, &source(""))
            .into_iter()
            .filter(is_inside)
            .count(),
        500
    );
    assert_refused(
        &folder,
        &source("max_slope_degrees = 45"),
        "no ground is left",
    );
    paint(&folder, "density.png", [9, 9], |_, _| [0; 3]);
    assert_refused(&folder, &source(""), "all black");
}

#[test]
fn they_keep_apart_off_steep_ground_and_away_from_the_jeep() {
    let folder = hillside();
    let source = |count| {
        format!(
            "{TERRAIN}vehicle = [{{ position = [-10, 0, 0] }}]\n{PEBBLES}count = {count}\nspacing = 2\nmax_slope_degrees = 50"
        )
    };
    let places = &places(&folder, &source(100))[..100];
    for (index, &[x, _, z]) in places.iter().enumerate() {
        assert!(x <= 0.0 && (x + 10.0).hypot(z) >= 6.0);
        assert!(
            places[..index]
                .iter()
                .all(|other| (x - other[0]).hypot(z - other[2]) >= 2.0)
        );
    }
    assert_refused(&folder, &source(300), "room for only");
    let wide = source(20).replace("radius = 0.01", "radius = 3");
    let is_clear = |[x, _, z]: &[f64; 3]| (x + 10.0).hypot(*z) >= 9.0;
    assert!(self::places(&folder, &wide)[..20].iter().all(is_clear));
}

#[test]
fn the_seed_alone_settles_the_places() {
    let folder = hillside();
    let with = |keys| places(&folder, &format!("{TERRAIN}{PEBBLES}count = 9\n{keys}"));
    assert_eq!(
        with("seed = 5"),
        with("seed = 5\nname = 'mine'\nfriction = 1")
    );
    assert_ne!(with("seed = 5"), with("seed = 6"));
}

#[test]
fn each_stands_on_the_ground_at_one_of_its_sizes_with_a_numbered_name() {
    let folder = hillside();
    let source = format!(
        "{TERRAIN}[[scatter]]\nname = 'rock'\ncount = 40\nsizes = [1, 3]\nlean = 1\nshape = {{ type = 'sphere', radius = 0.2 }}"
    );
    // On the slope, the distance from the ground is 3/5 of the height over it.
    let clearance = |[x, y, _]: [f64; 3]| (10.0 * y.min(0.6 * y - 0.8 * x)).round() as i32;
    let clear_of_the_crease = places(&folder, &source)
        .into_iter()
        .filter(|place| place[0].abs() > 1.0);
    let radii: std::collections::BTreeSet<_> = clear_of_the_crease.map(clearance).collect();
    assert_eq!(radii, [2, 6].into());
    let baked = bake_in(folder.path(), source).unwrap();
    assert_eq!(Level::parse(&baked).unwrap().body_name(40), Some("rock-40"));
}
