//! Menus, the mouse and single steps.

use std::fs;
use std::time::Duration;

use truestep::Controls;
use truestep_host::{Options, Session};
use truestep_play::{Command, Event, Key, Pointer};

type Play<'a> = truestep_play::Play<&'a mut Session>;

fn wait(play: &mut Play, frames: u32) {
    (0..frames).for_each(|_| play.advance(Duration::from_micros(16_667)).unwrap());
}

fn tap(play: &mut Play, keys: &[Key]) {
    for &key in keys {
        play.handle(Event::Pressed(key));
        play.handle(Event::Released(key));
    }
}

fn labels(play: &mut Play, size: [u32; 2]) -> Vec<String> {
    play.present(size, |picture| {
        picture
            .hud
            .buttons
            .iter()
            .map(|button| button.label.into())
            .collect()
    })
}

fn place_of(play: &mut Play, label: &str) -> [f32; 2] {
    play.present([960, 540], |picture| {
        let button = picture
            .hud
            .buttons
            .iter()
            .find(|button| button.label == label)
            .unwrap();
        [button.centre.x / 960.0, button.centre.y / 540.0]
    })
}

fn controls(play: &mut Play) -> Controls {
    wait(play, 1);
    play.stage()
        .game()
        .world()
        .vehicles()
        .next()
        .unwrap()
        .controls()
}

fn minnesota() -> Session {
    Session::open("minnesota".as_ref(), &Options::default()).unwrap()
}

#[test]
fn a_single_step_pauses_and_takes_one_step_however_long_it_waits() {
    let mut session = minnesota();
    let mut play = Play::new(&mut session);
    for steps in 1..4 {
        tap(&mut play, &[Key::N]);
        wait(&mut play, 9);
        assert_eq!(play.stage().game().steps(), steps);
    }
}

#[test]
fn the_level_menu_holds_the_game_shows_each_levels_picture_and_starts_the_chosen_one() {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(folder.path().join("drive.replay"));
    let mut session = Session::open(
        "minnesota".as_ref(),
        &Options {
            record,
            ..Options::default()
        },
    )
    .unwrap();
    let mut play = Play::new(&mut session);
    wait(&mut play, 3);
    tap(&mut play, &[Key::M, Key::Escape, Key::M]);
    wait(&mut play, 3);
    assert!(!play.has_quit() && play.stage().game().steps() == 3);
    for _ in truestep_levels::all() {
        labels(&mut play, [320, 180]);
    }
    play.present([320, 180], |picture| {
        let mut pictures: Vec<_> = picture
            .hud
            .buttons
            .iter()
            .map(|button| button.picture.unwrap().0)
            .collect();
        pictures.dedup();
        assert_eq!(pictures.len(), truestep_levels::all().len());
    });
    tap(&mut play, &[Key::Left, Key::Right, Key::Enter]);
    assert_eq!(
        play.stage().game().level().name(),
        truestep_levels::all()[1].name
    );
    assert!(folder.path().join("drive.replay").is_file());
}

#[test]
fn the_screen_at_the_end_says_which_it_was_and_starts_again() {
    let folder = tempfile::tempdir().unwrap();
    for (rules, banner) in [
        ("[goal]\nposition = [0, 0, 0]", "You won!"),
        ("[rules]\nfall_below = -1", "You lost"),
    ] {
        let path = folder.path().join("level.toml");
        fs::write(&path, format!("[[vehicle]]\n{rules}")).unwrap();
        let mut session = Session::open(&path, &Options::default()).unwrap();
        let mut play = Play::new(&mut session);
        wait(&mut play, 60);
        play.present([96, 54], |picture| {
            assert_eq!(picture.hud.banner, Some(banner))
        });
        assert_eq!(
            labels(&mut play, [96, 54]),
            ["Again", "Levels", "Look around"]
        );
        tap(&mut play, &[Key::Enter]);
        assert_eq!(play.stage().game().steps(), 0);
    }
}

#[test]
fn the_mouse_drives_as_a_stick_and_its_other_button_turns_only_the_camera() {
    let mut session = minnesota();
    let mut play = Play::new(&mut session);
    let forward =
        |play: &mut Play| play.present([960, 540], |picture| picture.list.view().forward());
    let before = forward(&mut play);
    for pointer in [Pointer::SecondButton, Pointer::Mouse] {
        play.handle(Event::PointerDown(pointer, [0.5, 0.5]));
        play.handle(Event::PointerMoved(pointer, [0.7, 0.3]));
        let (
            Controls {
                throttle, steer, ..
            },
            expected,
        ) = (controls(&mut play), i32::from(pointer == Pointer::Mouse));
        assert!(throttle == expected && steer == expected);
        play.handle(Event::PointerUp(pointer));
    }
    assert!(forward(&mut play).angle_between(before) > 0.5 && controls(&mut play).throttle == 0);
}

#[test]
fn pitch_drives_only_in_its_own_scheme_and_tilt_only_on_a_touched_screen() {
    let mut session = minnesota();
    let mut play = Play::new(&mut session);
    play.handle(Event::Tilt([0.0, 1.0, 0.0]));
    play.handle(Event::Tilt([-1.0, 1.0, 1.0]));
    assert_eq!(controls(&mut play).steer, 0);
    play.handle(Event::TouchScreen);
    assert!(controls(&mut play).steer == 1 && controls(&mut play).throttle == 0);
    for label in ["Menu", "Use tilt", "Go on"] {
        let at = place_of(&mut play, label);
        play.handle(Event::PointerDown(Pointer::Finger(7), at));
        play.handle(Event::PointerUp(Pointer::Finger(7)));
    }
    assert!(
        controls(&mut play).throttle == 1 && !labels(&mut play, [960, 540]).contains(&"Gas".into())
    );
}

#[test]
fn every_button_is_on_the_screen_and_clear_of_the_others_at_any_usual_size() {
    let mut session = minnesota();
    let mut play = Play::new(&mut session);
    play.handle(Event::Tilt([0.0, 1.0, 0.0]));
    play.handle(Event::TouchScreen);
    for command in [Command::Accept, Command::Pause, Command::Levels] {
        play.handle(Event::Command(command));
        for size in [[960, 540], [360, 640], [640, 300], [768, 1024]] {
            play.present(size, |picture| {
                let (buttons, screen) = (picture.hud.buttons, size.map(|side| side as f32));
                for (index, own) in buttons.iter().enumerate() {
                    let (low, high) = (own.centre - own.size / 2.0, own.centre + own.size / 2.0);
                    assert!(
                        low.min_element() >= 0.0 && high.cmple(screen.into()).all(),
                        "{own:?}"
                    );
                    let is_clear = |other: &truestep_render::Button| {
                        (2.0 * (own.centre - other.centre).abs())
                            .cmpge(own.size + other.size)
                            .any()
                    };
                    assert!(
                        buttons[..index].iter().all(is_clear),
                        "{} at {size:?}",
                        own.label
                    );
                }
            });
        }
    }
}

#[test]
fn a_key_that_is_tapped_in_the_level_menu_does_not_reach_the_game() {
    let mut session = Session::open("pool".as_ref(), &Options::default()).unwrap();
    let mut play = Play::new(&mut session);
    tap(&mut play, &[Key::M, Key::Q, Key::M]);
    wait(&mut play, 3);
    assert_eq!(play.stage().game().variable("players").unwrap(), 2);
    tap(&mut play, &[Key::Q]);
    wait(&mut play, 3);
    assert_eq!(play.stage().game().variable("players").unwrap(), 1);
}
