//! The weather, stock looks, and how ground mirrors and keeps tracks.

use truestep::real;
use truestep_game::Level;
use truestep_game::art::{Ground, Prop, Weather};

use super::support::{assert_refused, bake_in, folder_of, paint};

const BOX: &str = "[[body]]\nshape = { type = 'box', size = [1, 1, 1] }\n";
const TERRAIN: &str = "[terrain]\nheightmap = 'grey.png'\ncell = 1\nheight = [0, 1]\n";

#[test]
fn each_key_reaches_the_art_and_none_the_simulation() {
    let folder = folder_of(&[]);
    paint(&folder, "grey.png", [4, 4], |x, _| [50 * x as u8; 3]);
    let plain = format!("{TERRAIN}{BOX}{BOX}{BOX}");
    let rich = format!(
        "weather = {{ fog = 0.001, rain = 0.2, snow = 1 }}
        {TERRAIN}albedo = 0.9\ntracks = 0\nshine_map = 'grey.png'
        {BOX}{BOX}look = 'mine'\n{BOX}albedo = 0.6\ntracks = 1"
    );
    let [plain, rich] = [plain, rich].map(|source| bake_in(folder.path(), source).unwrap());
    let [plain, rich] = [&plain, &rich].map(|baked| Level::parse(baked).unwrap());
    assert_eq!(plain.simulation_id(), rich.simulation_id());

    let art = rich.art();
    let Weather {
        fog, rain, snow, ..
    } = art.weather();
    assert_eq!((fog, rain, snow), (real!(0.001), 51, 255));
    let parts = |ground: Ground| (ground.mirror, ground.tracks);
    assert_eq!(parts(art.finish(0).ground), (26, Some(0)));
    assert_eq!(
        [1, 2, 3].map(|slot| art.trim(slot).prop),
        [None, Some(Prop::Mine), None]
    );
    assert_eq!(parts(art.trim(3).ground), (102, Some(255)));
    assert_eq!(
        art.shine_map().unwrap().mipmaps().next().unwrap().1[2][0],
        100
    );
}

#[test]
fn stock_ice_has_an_albedo_of_six_tenths_and_of_nine_under_snow() {
    let folder = folder_of(&[]);
    paint(&folder, "grey.png", [4, 4], |x, _| {
        [255 * u8::from(x > 1); 3]
    });
    let source = format!(
        "{TERRAIN}cover = 'grey.png'\nlegend = {{ '#000000' = 'ice', '#ffffff' = 'snowy ice' }}"
    );
    let baked = bake_in(folder.path(), source).unwrap();
    let art = Level::parse(&baked).unwrap().art();
    let albedo = |number| (100.0 - f64::from(art.finish(number).ground.mirror) / 2.55).round();
    assert_eq!([1, 2].map(albedo), [60.0, 90.0]);
}

#[test]
fn a_wrong_one_is_refused_with_what_would_be_right() {
    let folder = folder_of(&[]);
    assert_refused(&folder, &format!("{BOX}look = 'rok'"), "rock");
    assert_refused(&folder, &format!("{BOX}albedo = 60"), "0 to 1");
    assert_refused(&folder, "[weather]\nfog = -1", "per square metre");
    assert_refused(&folder, "[weather]\nrian = 1", "rain");
}
