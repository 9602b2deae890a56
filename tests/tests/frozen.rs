//! What users stored with a release opens whole. The files of frozen/ are never written again: a new version adds its own.
//!
//! They are of frozen/sampler/level.toml, and of its first second. The expected values follow from that source.

use std::fs;
use std::path::{Path, PathBuf};

use truestep::{Real, real, vec3};
use truestep_game::{
    FileKind, FormatError, Game, Input, Level, PosePlayer, Replay, ReplayLevel,
    SIMULATION_REVISION, SavedGame,
};

const JEEP: u32 = 8;
const BALL: u32 = 2;
const ROCK: u32 = 3;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("frozen")
        .join(name)
}

/// One for each version up to this build's.
fn files(kind: FileKind, extension: &str) -> impl Iterator<Item = Vec<u8>> {
    (1..=kind.version()).map(move |version| {
        let bytes = fs::read(path(&format!("version-{version}.{extension}"))).unwrap();
        assert_eq!(bytes[12..16], version.to_le_bytes());
        bytes
    })
}

fn start(baked: &[u8]) -> Game<Vec<u64>, &[u8]> {
    let capacity = Level::parse(baked).unwrap().host_capacity();
    Game::new(baked, capacity, vec![0; capacity.words()]).unwrap()
}

fn assert_ball_has_fallen(game: &Game<Vec<u64>, &[u8]>, seconds: f64) {
    let height: f64 = game.body(BALL).unwrap().position().y.to_num();
    // The air's lift and drag take under 1% off a fall in a vacuum.
    let share = (20.0 - height) / (9.81 / 2.0 * seconds * seconds);
    assert!((0.99..0.999).contains(&share), "{height}");
}

fn assert_is_after_a_second(game: &Game<Vec<u64>, &[u8]>) {
    assert_ball_has_fallen(game, 1.0);
    assert_eq!((game.steps(), game.variable("ticks")), (60, Some(real!(4))));
    assert!(game.body(ROCK).is_none() && game.body(JEEP).unwrap().velocity().x > 1);
    // The motor turns the door at 1 rad/s.
    assert!(game.body(5).unwrap().spin().y.dist(Real::ONE) < real!(0.05));
}

fn assert_is_the_sampler(baked: &[u8]) {
    let level = Level::parse(baked).unwrap();
    let names: Vec<_> = (1..=JEEP)
        .map(|slot| level.body_name(slot).unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "tent", "ball", "rock", "belt", "door", "pane", "guard", "jeep"
        ]
    );
    let things: Vec<_> = (0..level.deformable_count())
        .filter_map(|index| level.deformable_name(index))
        .collect();
    assert_eq!(things[..5], ["tripod", "cord", "flag", "jelly", "splash"]);
    assert_eq!(
        (level.name(), level.joint_name(0), level.probe_name(0)),
        ("sampler", Some("hinge"), Some("plumb line"))
    );
    assert_eq!(
        (level.goal().unwrap().position.x, level.route().count()),
        (real!(15), 1)
    );

    let art = level.art();
    assert_eq!(
        art.photo().unwrap().mipmaps().next().unwrap().1[1],
        [200, 180, 120, 255]
    );
    assert_eq!(
        (art.relief().unwrap().size(), art.weather().rain),
        ([9, 9], 51)
    );
    let tent = art.mesh(art.outfit(1).unwrap().mesh).unwrap();
    assert_eq!(
        tent.clusters()
            .map(|cluster| cluster.triangles().count())
            .sum::<usize>(),
        6
    );
    assert!(art.trim(ROCK).prop.is_some() && art.shine_map().is_some());

    let mut game = start(baked);
    assert_eq!(game.body(BALL).unwrap().position(), vec3!(0, 20, 0));
    assert_eq!(
        (game.world().force_fields().count(), game.readouts().count()),
        (1, 1)
    );
    for _ in 0..60 {
        assert!(game.step(Input::NONE).flags.is_empty());
    }
    assert_is_after_a_second(&game);
}

#[test]
fn the_source_bakes() {
    assert_is_the_sampler(
        &truestep_assets::bake(&path("sampler/level.toml"))
            .unwrap()
            .bytes,
    );
}

#[test]
fn a_baked_level_of_each_version_plays() {
    files(FileKind::Level, "level").for_each(|baked| assert_is_the_sampler(&baked));
}

#[test]
fn a_replay_of_each_version_shows_its_poses_and_is_checked_by_its_own_revision() {
    for bytes in files(FileKind::Replay, "replay") {
        let replay = Replay::parse(&bytes).unwrap();
        let ReplayLevel::Embedded(level) = replay.level() else {
            panic!("it holds no level");
        };
        assert_eq!((replay.iter().count(), replay.keys().count()), (60, 7));
        let (mut posed, mut player) = (
            start(level.as_bytes()),
            PosePlayer::new(&bytes[..]).unwrap(),
        );
        (0..60).for_each(|_| player.step(&mut posed));
        assert_ball_has_fallen(&posed, 1.0);
        let checked = replay.check(&mut start(level.as_bytes()));
        assert_eq!(
            checked.is_ok(),
            replay.revision() == SIMULATION_REVISION,
            "{checked:?}"
        );
    }
}

#[test]
fn a_saved_game_of_each_version_goes_on() {
    let baked = fs::read(path("version-1.level")).unwrap();
    for bytes in files(FileKind::Save, "save") {
        let mut game = start(&baked);
        SavedGame::parse(&bytes)
            .unwrap()
            .load_into(&mut game)
            .unwrap();
        assert_is_after_a_second(&game);
        for _ in 0..30 {
            assert!(game.step(Input::NONE).flags.is_empty());
        }
        assert_ball_has_fallen(&game, 1.5);
        assert_eq!(
            (game.variable("ticks"), game.world().deformables().count()),
            (Some(real!(6)), 6)
        );
    }
}

#[test]
fn a_file_of_a_newer_version_is_refused_as_such() {
    type Parse = fn(&[u8]) -> Option<FormatError>;
    let readers: [(FileKind, &str, Parse); 3] = [
        (FileKind::Level, "level", |bytes| Level::parse(bytes).err()),
        (FileKind::Replay, "replay", |bytes| {
            Replay::parse(bytes).err()
        }),
        (FileKind::Save, "save", |bytes| {
            SavedGame::parse(bytes).err()
        }),
    ];
    for (kind, extension, parse) in readers {
        let mut bytes = files(kind, extension).last().unwrap();
        bytes[12] += 1;
        assert!(
            parse(&bytes)
                .unwrap()
                .to_string()
                .contains("from a newer Truestep")
        );
    }
}
