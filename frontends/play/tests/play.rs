//! The play loop, driven as a window drives it.

use std::collections::VecDeque;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use truestep_game::Replay;
use truestep_host::{Options, Session};
use truestep_play::{Command, Event, Gamepad, Key, Photographer, Picture, Window, WindowError};

type Play<'a> = truestep_play::Play<&'a mut Session>;

const FRAME: Duration = Duration::from_micros(16_667);

fn open(options: Options) -> Session {
    Session::open("minnesota".as_ref(), &options).unwrap()
}

fn recording(path: &Path) -> Session {
    open(Options {
        record: Some(path.into()),
        ..Options::default()
    })
}

fn wait(play: &mut Play, frames: u32) {
    (0..frames).for_each(|_| play.advance(FRAME).unwrap());
}

fn tap(play: &mut Play, key: Key) {
    play.handle(Event::Pressed(key));
    play.handle(Event::Released(key));
}

fn throttles(recording: &Path) -> Vec<i8> {
    let bytes = fs::read(recording).unwrap();
    Replay::parse(&bytes)
        .unwrap()
        .iter()
        .map(|step| step.inputs[0].throttle)
        .collect()
}

#[test]
fn the_same_keys_give_the_same_game_at_any_frame_rate() {
    let after_two_seconds = |frames: u32| {
        let mut session = open(Options::default());
        let mut play = Play::new(&mut session);
        play.handle(Event::Pressed(Key::W));
        play.handle(Event::Pressed(Key::D));
        for _ in 0..frames {
            play.advance(Duration::from_millis(2005) / frames).unwrap();
            play.draw([16, 9]);
        }
        (session.game().steps(), session.game().hash())
    };
    let reference = after_two_seconds(120);
    assert_eq!(reference.0, 120);
    assert_eq!(
        [after_two_seconds(47), after_two_seconds(288)],
        [reference; 2]
    );
}

#[test]
fn a_long_stall_is_not_caught_up() {
    let mut session = open(Options::default());
    Play::new(&mut session)
        .advance(Duration::from_secs(3600))
        .unwrap();
    assert!((1..60).contains(&session.game().steps()));
}

#[test]
fn a_pause_freezes_the_game_and_its_picture() {
    let mut session = open(Options::default());
    let mut play = Play::new(&mut session);
    play.handle(Event::Pressed(Key::Up));
    wait(&mut play, 20);
    let running = play.draw([320, 180]).clone();
    tap(&mut play, Key::P);
    let paused = play.draw([320, 180]).clone();
    wait(&mut play, 20);
    assert!(paused != running && *play.draw([320, 180]) == paused);
    tap(&mut play, Key::P);
    wait(&mut play, 5);
    assert_eq!(session.game().steps(), 25);
}

#[test]
fn losing_focus_or_the_gamepad_lets_go_of_the_throttle() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drive.replay");
    let mut session = recording(&path);
    let mut play = Play::new(&mut session);
    let pad = Gamepad {
        forward: 1.0,
        ..Gamepad::default()
    };
    for event in [
        Event::Pressed(Key::Up),
        Event::FocusLost,
        Event::Gamepad(Some(pad)),
        Event::Gamepad(None),
    ] {
        play.handle(event);
        wait(&mut play, 1);
    }
    session.finish().unwrap();
    assert_eq!(throttles(&path), [127, 0, 127, 0]);
}

#[test]
fn restarting_keeps_each_attempt_in_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drive.replay");
    let mut session = recording(&path);
    let start = session.game().hash();
    let mut play = Play::new(&mut session);
    play.handle(Event::Pressed(Key::Up));
    wait(&mut play, 3);
    play.handle(Event::Released(Key::Up));
    tap(&mut play, Key::R);
    assert_eq!(play.stage().game().hash(), start);
    tap(&mut play, Key::R);
    wait(&mut play, 2);
    session.finish().unwrap();
    assert_eq!(throttles(&path), [127; 3]);
    assert_eq!(throttles(&folder.path().join("drive-2.replay")), [0; 2]);
}

#[test]
fn an_attempt_that_cannot_be_written_is_kept_until_it_can() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("drives");
    fs::create_dir(&folder).unwrap();
    let mut session = recording(&folder.join("drive.replay"));
    let mut play = Play::new(&mut session);
    wait(&mut play, 4);
    fs::remove_dir_all(&folder).unwrap();
    tap(&mut play, Key::R);
    wait(&mut play, 4);
    assert_eq!(play.stage().game().steps(), 4);
    fs::create_dir(&folder).unwrap();
    tap(&mut play, Key::R);
    assert_eq!(throttles(&folder.join("drive.replay")).len(), 4);
}

#[test]
fn a_replay_ignores_the_keys_and_pauses_at_its_last_step() {
    let mut session = open(Options {
        demo: true,
        ..Options::default()
    });
    let length = session.remaining().unwrap();
    let mut play = Play::new(&mut session);
    play.handle(Event::Pressed(Key::Space));
    for _ in 0..length {
        play.advance(3 * FRAME).unwrap();
    }
    assert_eq!(session.game().steps(), length);
    assert_eq!(session.game().outcome().name(), "won");
}

#[test]
fn a_large_window_gets_a_frame_that_divides_into_it_and_an_empty_one_a_pixel() {
    let mut session = open(Options::default());
    let mut play = Play::new(&mut session);
    for (window, expected) in [
        ([1280, 720], [1280, 720]),
        ([3840, 2160], [1280, 720]),
        ([0, 0], [1, 1]),
    ] {
        let frame = play.draw(window);
        assert_eq!([frame.width(), frame.height()], expected);
    }
}

/// Reports one list of events a frame, and breaks when they run out.
struct Scripted(VecDeque<Vec<Event>>, usize);

impl Window for Scripted {
    fn events(&mut self) -> Vec<Event> {
        self.0.pop_front().unwrap_or_default()
    }

    fn size(&self) -> [u32; 2] {
        [32, 18]
    }

    fn show(&mut self, _: Picture<'_>) -> Result<(), WindowError> {
        self.1 += 1;
        if self.0.is_empty() {
            Err(WindowError("broken".into()))
        } else {
            Ok(())
        }
    }
}

#[test]
fn the_loop_ends_on_escape_on_closing_and_on_a_broken_window() {
    let endings = [
        (Event::Pressed(Key::Escape), (Ok(()), 2)),
        (Event::Command(Command::Quit), (Ok(()), 2)),
        (Event::FocusLost, (Err("broken".to_owned()), 3)),
    ];
    for (last, expected) in endings {
        let mut window = Scripted([vec![], vec![], vec![last]].into(), 0);
        let result = truestep_play::run(&mut window, &mut open(Options::default()));
        assert_eq!(
            (result.map_err(|error| error.to_string()), window.1),
            expected
        );
    }
}

#[test]
fn a_screenshot_is_a_png_of_exactly_the_frame() {
    let session = open(Options::default());
    let mut photographer = Photographer::new(session.game(), None);
    let frame = photographer.shoot(session.game(), [960, 540], 0.0);
    let mut reader = png::Decoder::new(Cursor::new(frame.to_png()))
        .read_info()
        .unwrap();
    let mut rgb = vec![0; 960 * 540 * 3];
    let info = reader.next_frame(&mut rgb).unwrap();
    assert_eq!((info.width, info.height), (960, 540));
    let decoded = rgb
        .chunks(3)
        .map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]));
    assert!(decoded.eq(frame.pixels().iter().copied()));
}
