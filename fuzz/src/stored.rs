//! Baked levels, replays and saved games.

use std::hint::black_box;

use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
use embedded_graphics::pixelcolor::{Rgb565, raw::BigEndian};
use truestep::Lanes;
use truestep_game::{Input, Level, PosePlayer, Recorder, Replay, ReplayLevel, SavedGame};
use truestep_history::{OwnedGame, start_in};
use truestep_render::{Camera, Hud, Moment, Rasterizer, Scene};

use crate::framing::mended;

/// A level that asks for more is as sound, but would slow the search.
const MOST_MEMORY: usize = 1 << 20;
const LARGEST_SEED: usize = 48 << 10;
/// A replay holds its level, so only levels of fewer bytes than this are recorded.
const RECORDS_UNDER: usize = 6000;
const THROTTLE: Input = Input::new(127, 0, 40);

/// On the scalar lane, which checks for overflow.
fn start(level: Level<'_>) -> Option<OwnedGame> {
    let capacity = Some(level.capacity()).filter(|capacity| capacity.bytes() <= MOST_MEMORY)?;
    let mut game = start_in(capacity, level.as_bytes().to_vec().into()).ok()?;
    game.set_lanes(Lanes::Scalar);
    Some(game)
}

/// Those of the built-in levels that are small, and one that has every kind of art.
pub fn levels() -> Vec<Vec<u8>> {
    let built_in = truestep_levels::all()
        .iter()
        .map(|level| level.baked.to_vec());
    let art = truestep_assets::bake(&crate::root().join("tests/frozen/sampler/level.toml"));
    built_in
        .chain([art.expect("the sampler bakes").bytes])
        .filter(|bytes| {
            bytes.len() <= LARGEST_SEED && Level::parse(bytes).ok().and_then(start).is_some()
        })
        .collect()
}

fn games() -> impl Iterator<Item = OwnedGame> {
    levels()
        .into_iter()
        .filter_map(|bytes| start(Level::parse(&bytes).ok()?))
}

pub fn level(bytes: &[u8]) -> bool {
    play(&mended(bytes))
}

/// Steps a level, asks all that a front end asks, and draws it.
pub fn play(baked: &[u8]) -> bool {
    let Ok(level) = Level::parse(baked) else {
        return false;
    };
    black_box((
        level.host_capacity(),
        level.route().count(),
        level.control_labels(),
    ));
    let Some(mut game) = start(level) else {
        return false;
    };
    for _ in 0..3 {
        game.step(THROTTLE);
    }
    for probe in level.probes() {
        _ = black_box(game.read(&probe));
    }
    black_box((
        game.hash(),
        game.variables().count(),
        game.readouts().count(),
    ));
    draw(&game);
    true
}

fn draw(game: &OwnedGame) {
    let mut display =
        Framebuffer::<Rgb565, _, BigEndian, 24, 16, { buffer_size::<Rgb565>(24, 16) }>::new();
    let (mut colours, mut depths) = ([0; 24 * 16], [0.0; 24 * 16]);
    let moment = Moment::latest(game);
    let view = Camera::new().follow(&moment, 0.0);
    Rasterizer::new(&mut colours, &mut depths)
        .draw(
            &Scene::new(&moment, view),
            Some(&Hud::new(&moment, &view)),
            &mut display,
        )
        .expect("the buffers hold the whole frame");
}

pub fn replays() -> Vec<Vec<u8>> {
    let record = |mut game: OwnedGame| {
        let mut recorder = Recorder::new(&game, Vec::new());
        for _ in 0..12 {
            game.step(THROTTLE);
            recorder.record(&game, THROTTLE);
        }
        recorder.finish(&game)
    };
    let golden = truestep_levels::JELLY.golden.to_vec();
    games()
        .filter(|game| game.level().as_bytes().len() < RECORDS_UNDER)
        .map(record)
        .chain([golden])
        .collect()
}

pub fn replay(bytes: &[u8]) -> bool {
    let bytes = mended(bytes);
    if let Ok(salvaged) = Replay::salvage(&bytes, Vec::new()) {
        _ = black_box(Replay::parse(&salvaged));
    }
    let Ok(replay) = Replay::parse(&bytes) else {
        return false;
    };
    black_box((replay.iter().count(), replay.state_at(1)));
    black_box(replay.keys().flat_map(|key| key.poses()).count());
    if let ReplayLevel::Embedded(level) = replay.level()
        && let Some((mut simulated, mut posed)) = start(level).zip(start(level))
    {
        _ = black_box(replay.truncated(2).check(&mut simulated));
        let mut player = PosePlayer::new(&bytes[..]).expect("it has been parsed");
        (0..14).for_each(|_| player.step(&mut posed));
        draw(&posed);
    }
    true
}

pub fn saves() -> Vec<Vec<u8>> {
    let save = |mut game: OwnedGame| {
        (0..5).for_each(|_| _ = game.step(THROTTLE));
        let file = SavedGame::write(&game, &mut vec![0; game.save_len()], Vec::new());
        [
            file.expect("there is room"),
            game.write_poses(game.level().simulation_id().to_le_bytes().to_vec()),
        ]
    };
    games()
        .flat_map(save)
        .filter(|bytes| bytes.len() <= LARGEST_SEED)
        .collect()
}

/// A save that was damaged must be refused, and one that was forged must be read with no panic. Bytes that start with a
/// level's simulation id are the poses of a remote view.
pub fn save(bytes: &[u8]) -> bool {
    thread_local!(static LEVELS: Vec<(u64, Vec<u8>)> = games()
        .map(|game| (game.level().simulation_id(), game.level().as_bytes().to_vec()))
        .collect());
    let game_of = |id: u64| {
        LEVELS
            .with(|levels| start(Level::parse(&levels.iter().find(|level| level.0 == id)?.1).ok()?))
    };
    let load = |file: &[u8]| {
        let saved = SavedGame::parse(file).ok()?;
        let mut game = game_of(saved.simulation_id())?;
        saved.load_into(&mut game).ok().map(|()| game)
    };
    if let Some((id, poses)) = bytes.split_first_chunk()
        && let Some(mut game) = game_of(u64::from_le_bytes(*id))
    {
        let is_sound = game.show_poses(poses);
        draw(&game);
        return is_sound;
    }
    if let Some(mut game) = load(bytes) {
        game.step(THROTTLE);
    }
    load(&mended(bytes))
        .map(|game| black_box(game.hash()))
        .is_some()
}
