//! OpenGL and the software rasterizer draw the same pictures.

use std::fs;
use std::path::{Path, PathBuf};

use truestep_game::Input;
use truestep_host::{Options, Session};
use truestep_play::{Frame, Photographer};
use truestep_render::Viewpoint;

use crate::screen::{Choice, Screen, Showing, start_video};

const SIZE: [u32; 2] = [960, 540];
/// Pictures are compared by the means of blocks of this many pixels each way, since edges are smoothed differently.
const BLOCK: usize = 4;

const YARD: &str = "
    [[vehicle]]
    [terrain]
    heightmap = 'flat.png'
    cell = 2
    height = [0, 1]
    tracks = 0
";

/// What each effect adds to the yard.
const EFFECTS: [(&str, &str); 13] = [
    ("fog", "[weather]\nfog = 0.004"),
    ("rain", "[weather]\nrain = 1"),
    ("snow", "[weather]\nsnow = 1"),
    ("ice", "albedo = 0.6"),
    ("tracks-and-dust", "tracks = 1"),
    ("photo", "photo = 'chequer.png'"),
    ("shine-map", "shine_map = 'chequer.png'"),
    ("water", "[[field]]\ntype = 'water'\nlevel = 0.4\nmin = [16, -1, -30]\nmax = [60, 1, 30]"),
    ("fireball", "[[action]]\ntype = 'blast'\ntime = 1.7\nposition = [16, 0, -9]\nimpulse = 1\nradius = 7"),
    ("smoke", "[[action]]\ntype = 'blast'\ntime = 0.7\nposition = [16, 0, -9]\nimpulse = 1\nradius = 7"),
    ("textured-mesh", "[[body]]\nkind = 'static'\nshape = { type = 'mesh', file = 'tent.obj' }\nlook = { texture = 'chequer.png' }\nposition = [14, 0, -8]"),
    ("props", "[[body]]\nkind = 'static'\nlook = 'oak'\nshape = { type = 'cylinder', radius = 0.25, height = 5 }\nposition = [20, 2.5, -3]
        [[body]]\nkind = 'static'\nlook = 'pine'\nshape = { type = 'cylinder', radius = 0.2, height = 6 }\nposition = [14, 3, -13]
        [[body]]\nkind = 'static'\nlook = 'rock'\nshape = { type = 'sphere', radius = 1 }\nposition = [9, 0.3, -5]
        [[body]]\nkind = 'static'\nlook = 'plank'\nshape = { type = 'box', size = [0.5, 0.1, 2.5] }\nposition = [10, 0.3, 3]"),
    ("debug-view", ""),
];

fn write_files(folder: &Path) {
    let chequer = (0..64 * 64).map(|index| {
        if (index / 4 + index / 256) % 2 == 0 {
            0xf0e0c0
        } else {
            0x203060
        }
    });
    fs::write(
        folder.join("chequer.png"),
        Frame::new(64, chequer.collect()).to_png(),
    )
    .unwrap();
    fs::write(
        folder.join("flat.png"),
        Frame::new(65, vec![0; 65 * 65]).to_png(),
    )
    .unwrap();
    fs::write(
        folder.join("tent.obj"),
        "v -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nv 0 4 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n",
    )
    .unwrap();
}

/// The jeep after two seconds at full throttle, by each renderer.
fn pictures(screen: &mut Screen, folder: &Path, name: &str, level: &str) -> [Vec<f64>; 2] {
    let path = folder.join(name).with_extension("toml");
    fs::write(&path, level).unwrap();
    let mut session = Session::open(&path, &Options::default()).unwrap();
    let mut photographer = Photographer::new(session.game(), Some(Viewpoint::Quarter));
    photographer.is_debug = name == "debug-view";
    for _ in 0..120 {
        session.step(&[Input::new(127, 0, 0)]).unwrap();
        photographer.observe(session.game());
    }
    let by_gl = photographer.present(session.game(), SIZE, 0.0, |mut picture| {
        picture.edition = session
            .game()
            .level()
            .as_bytes()
            .iter()
            .map(|&byte| u64::from(byte))
            .sum();
        screen.photograph(picture).unwrap()
    });
    [
        (&by_gl, "opengl"),
        (photographer.shoot(session.game(), SIZE, 0.0), "software"),
    ]
    .map(|(frame, renderer)| {
        fs::write(
            folder.join(format!("{name}-{renderer}.png")),
            frame.to_png(),
        )
        .unwrap();
        blocks(frame)
    })
}

fn blocks(frame: &Frame) -> Vec<f64> {
    let width = frame.width() as usize;
    let mut sums = vec![0.0; 3 * frame.pixels().len() / (BLOCK * BLOCK)];
    for (index, pixel) in frame.pixels().iter().enumerate() {
        let block = index / width / BLOCK * (width / BLOCK) + index % width / BLOCK;
        for (sum, level) in sums[3 * block..][..3].iter_mut().zip(pixel.to_le_bytes()) {
            *sum += f64::from(level) / (BLOCK * BLOCK) as f64;
        }
    }
    sums
}

fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The root of the mean square, in levels of 255.
fn size(change: &[f64]) -> f64 {
    (change.iter().map(|level| level * level).sum::<f64>() / change.len() as f64).sqrt()
}

#[test]
#[ignore = "it needs a display"]
fn both_renderers_agree_on_the_scene_and_on_what_each_effect_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("TRUESTEP_OUT").map_or(scratch.path().into(), PathBuf::from);
    write_files(&folder);
    let video = start_video(&sdl2::init().unwrap()).unwrap();
    let screen = &mut Screen::open(&video, "Truestep", Choice::Opengl, Showing::Hidden).unwrap();
    let plain = pictures(screen, &folder, "plain", YARD);
    let mut faults = Vec::new();
    for (name, addition) in EFFECTS {
        let yard = if name == "tracks-and-dust" {
            &YARD.replace("tracks = 0", "")
        } else {
            YARD
        };
        let own = pictures(screen, &folder, name, &format!("{yard}{addition}"));
        let [by_gl, by_software] = [0, 1].map(|renderer| minus(&own[renderer], &plain[renderer]));
        let (whole, effect, unlike) = (
            size(&minus(&own[0], &own[1])),
            size(&by_software),
            size(&minus(&by_gl, &by_software)),
        );
        println!(
            "{name}: the pictures differ by {whole:.2}; the effect is {effect:.2}, and differs by {unlike:.2}"
        );
        // A whole picture would hide the loss of something as small as a rut.
        if whole > 4.0 || effect < 1.0 || unlike > 0.4 * effect {
            faults.push(name);
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "it needs a display"]
fn both_renderers_agree_on_a_split_screen_with_ice_and_a_menu() {
    let scratch = tempfile::tempdir().unwrap();
    let source = "rules = { players = 3 }
        body = [{ shape = { type = 'plane' }, albedo = 0.5, colour = '#a0c8e0' }]
        vehicle = [{ repeat = { i = 3 }, position = ['{4 * i}', 0, '{3 * i}'] }]";
    fs::write(scratch.path().join("level.toml"), source).unwrap();
    let mut session = Session::open(scratch.path(), &Options::default()).unwrap();
    let mut play = truestep_play::Play::split(&mut session, 3);
    play.handle(truestep_play::Event::Command(truestep_play::Command::Pause));
    let video = start_video(&sdl2::init().unwrap()).unwrap();
    let screen = &mut Screen::open(&video, "Truestep", Choice::Opengl, Showing::Hidden).unwrap();
    let by_gl = play.present(SIZE, |picture| screen.photograph(picture).unwrap());
    let by_software = play.draw(SIZE);
    if let Some(folder) = std::env::var_os("TRUESTEP_OUT").map(PathBuf::from) {
        fs::write(folder.join("split-opengl.png"), by_gl.to_png()).unwrap();
        fs::write(folder.join("split-software.png"), by_software.to_png()).unwrap();
    }
    let difference = size(&minus(&blocks(&by_gl), &blocks(by_software)));
    assert!(difference < 4.0, "{difference}");
}

#[test]
#[ignore = "it needs a display"]
fn both_renderers_agree_that_a_wall_hides_ruts() {
    let scratch = tempfile::tempdir().unwrap();
    write_files(scratch.path());
    let video = start_video(&sdl2::init().unwrap()).unwrap();
    let screen = &mut Screen::open(&video, "Truestep", Choice::Opengl, Showing::Hidden).unwrap();
    // A slab over all the ground, which nothing meets.
    let lid = "[[body]]\nkind = 'static'\nmask = []\nshape = { type = 'box', size = [99, 0.4, 99] }\nposition = [0, 0.2, 0]";
    // The faintest ruts are still cut, and raise no dust that shows.
    let [rutted, smooth] = ["tracks = 0.01", "tracks = 0"].map(|tracks| {
        pictures(
            screen,
            scratch.path(),
            "lid",
            &format!("{}{lid}", YARD.replace("tracks = 0", tracks)),
        )
    });
    for (rutted, smooth) in rutted.iter().zip(&smooth) {
        let change = size(&minus(rutted, smooth));
        assert!(change < 0.5, "{change}");
    }
}
