//! Rewinding, seeking, saving, the ghost, and a split screen.

use std::path::Path;
use std::time::Duration;

use truestep_host::{Options, Session, Shelf};
use truestep_play::{Command, Event, Gamepad, Key, Pointer, Stage};
use truestep_render::Hud;
use truestep_render::glam::vec2;

type Play<'a> = truestep_play::Play<&'a mut Session>;

const SIZE: [u32; 2] = [480, 270];
const SPRINT: &str =
    "body = [{ shape = { type = 'plane' } }]\nvehicle = [{}]\ngoal = { position = [24, 0, 0] }";

fn wait(play: &mut Play, frames: u32) {
    (0..frames).for_each(|_| play.advance(Duration::from_micros(16_667)).unwrap());
}

fn hold(play: &mut Play, key: Key, frames: u32) {
    play.handle(Event::Pressed(key));
    wait(play, frames);
    play.handle(Event::Released(key));
}

fn now(play: &Play) -> (u64, u64) {
    (play.stage().game().steps(), play.stage().game().hash())
}

fn hint(play: &mut Play) -> String {
    play.present(SIZE, |picture| picture.hud.hint.unwrap_or_default().into())
}

fn sprint(folder: &Path, record: Option<&str>) -> Session {
    std::fs::write(folder.join("level.toml"), SPRINT).unwrap();
    let record = record.map(|name| folder.join(name));
    let mut session = Session::open(
        folder,
        &Options {
            record,
            ..Options::default()
        },
    )
    .unwrap();
    session.shelf = Some(Shelf::at(folder.join("shelf")));
    session
}

fn win(play: &mut Play) -> String {
    play.handle(Event::Pressed(Key::Up));
    while play.stage().game().finished_at().is_none() {
        wait(play, 1);
    }
    play.handle(Event::Released(Key::Up));
    hint(play)
}

#[test]
fn holding_z_runs_the_game_backward_at_twice_its_speed_and_undoes_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = sprint(folder.path(), None);
    let mut play = Play::new(&mut session);
    hold(&mut play, Key::Up, 40);
    let earlier = now(&play);
    hold(&mut play, Key::Up, 60);
    hold(&mut play, Key::Z, 30);
    assert_eq!(now(&play), earlier);
    assert_eq!(win(&mut play), "", "a rewound drive is no best time");
    hold(&mut play, Key::Z, 5);
    assert!(play.present(SIZE, |picture| picture.hud.banner.is_none()
        && picture.hud.buttons.is_empty()));
}

#[test]
fn the_seek_bar_and_the_arrows_take_a_replay_to_any_step() {
    let demo = Options {
        demo: true,
        ..Options::default()
    };
    let mut session = Session::open("dunes".as_ref(), &demo).unwrap();
    let (length, mut play) = (session.remaining().unwrap(), Play::new(&mut session));
    play.handle(Event::Command(Command::Pause));
    play.draw(SIZE);
    let screen = vec2(480.0, 270.0);
    let ([start, end], _) = Hud::seek_bar(screen);
    let along = |share| (start.lerp(end, share) / screen).to_array();
    let mut after = |event| {
        play.handle(event);
        wait(&mut play, 9);
        (
            now(&play).0,
            play.present(SIZE, |picture| picture.hud.progress.unwrap()),
        )
    };
    let (far, share) = after(Event::PointerDown(Pointer::Mouse, along(0.8)));
    assert!(far.abs_diff(length * 4 / 5) <= 1 && (share - 0.8).abs() < 0.01);
    let (near, _) = after(Event::PointerMoved(Pointer::Mouse, along(0.1)));
    assert!(near.abs_diff(length / 10) <= 1);
    after(Event::PointerUp(Pointer::Mouse));
    assert_eq!(
        after(Event::PointerMoved(Pointer::Mouse, along(0.5))).0,
        near
    );
    assert_eq!(after(Event::Pressed(Key::Right)).0, near + 300);
    assert_eq!(after(Event::Pressed(Key::Left)).0, near);
}

#[test]
fn a_save_is_there_at_the_next_start_and_loading_it_loses_no_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = sprint(folder.path(), None);
    let mut play = Play::new(&mut session);
    hold(&mut play, Key::L, 0);
    assert_eq!(hint(&mut play), "This level has no saved game");
    hold(&mut play, Key::Up, 50);
    hold(&mut play, Key::K, 0);
    let saved = now(&play);

    let mut session = sprint(folder.path(), Some("drive.replay"));
    let mut play = Play::new(&mut session);
    hold(&mut play, Key::Down, 20);
    hold(&mut play, Key::L, 0);
    assert_eq!((now(&play), hint(&mut play)), (saved, "Loaded".into()));
    let written = Session::open(&folder.path().join("drive.replay"), &Options::default());
    assert_eq!(written.unwrap().remaining(), Some(20));
}

#[test]
fn only_a_faster_win_replaces_the_ghost_which_drives_ahead_and_changes_no_hash() {
    let (folder, unhaunted) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut session = sprint(folder.path(), None);
    let mut play = Play::new(&mut session);
    for (dawdling, is_best) in [(30, true), (60, false), (0, true)] {
        hold(&mut play, Key::R, dawdling);
        assert_eq!(win(&mut play).starts_with("Your best time. "), is_best);
    }
    let [(haunted, first), (plain, second)] = [&folder, &unhaunted].map(|folder| {
        let mut session = sprint(folder.path(), None);
        let mut play = Play::new(&mut session);
        // From the front, it is soon behind the camera; from the side, in plain view.
        (0..2).for_each(|_| play.handle(Event::Command(Command::Camera)));
        wait(&mut play, 80);
        (play.draw(SIZE).pixels().to_vec(), now(&play))
    });
    let changed = (0..plain.len()).filter(|&index| haunted[index] != plain[index]);
    let columns: Vec<_> = changed.map(|index| index % 480).collect();
    assert!(
        columns.len() > 500 && columns.iter().sum::<usize>() / columns.len() > 280,
        "{}",
        columns.len()
    );
    assert_eq!(first, second);
}

#[test]
fn on_a_split_screen_each_has_their_own_controls_and_their_own_view() {
    let mut session = Session::open("race".as_ref(), &Options::default()).unwrap();
    let mut play = Play::split(&mut session, 3);
    let pad = Some(Gamepad {
        brake: true,
        ..Gamepad::default()
    });
    for event in [
        Event::Pressed(Key::W),
        Event::Pressed(Key::Down),
        Event::Gamepad(pad),
        Event::NumberedGamepad(0, pad),
    ] {
        play.handle(event);
    }
    wait(&mut play, 5);
    let controls = play
        .stage()
        .game()
        .seats()
        .map(|seat| seat.vehicle().unwrap().controls());
    let controls: Vec<_> = controls
        .map(|own| (own.throttle.to_num::<i32>(), own.brake.to_num::<i32>()))
        .collect();
    assert_eq!(
        controls,
        [(1, 0), (-1, 0), (0, 1), (1, 0)],
        "the fourth is a rival"
    );

    let frame = play.draw(SIZE).clone();
    // The back of the jeep that each quarter follows: orange, blue, green, and none.
    let strongest = |[left, top]: [usize; 2]| {
        let pixels = (70..95)
            .flat_map(|row| (108..132).map(move |column| (top + row) * 480 + left + column));
        let pixels: Vec<_> = pixels
            .map(|index| frame.pixels()[index].to_be_bytes().map(i32::from))
            .collect();
        let vivid = |part: usize| {
            pixels
                .iter()
                .filter(|own| {
                    (1..4).all(|other| other == part || own[part] > own[other] * 3 / 2 + 9)
                })
                .count()
        };
        (1..4)
            .filter(|&part| vivid(part) > 20)
            .max_by_key(|&part| vivid(part))
    };
    assert_eq!(
        [[0, 0], [240, 0], [0, 135], [240, 135]].map(strongest),
        [Some(1), Some(3), Some(2), None]
    );
}
