//! Rewinding, seeking and saved games.

use truestep_game::{Input, LoadError, Replay, SavedGame};
use truestep_history::{History, start};
use truestep_levels::{BuiltIn, DUNES, FUNNEL, RACE};

const LEFT: Input = Input::new(127, 0, -60);
const RIGHT: Input = Input::new(90, 0, 60);

fn recorded(level: &BuiltIn) -> History {
    let mut history = History::new(start(level.baked.into()).unwrap());
    history.record();
    history.keep_past();
    history
}

fn demo(level: &BuiltIn) -> History {
    let replay = Replay::parse(level.golden).unwrap();
    History::following(start(level.baked.into()).unwrap(), &replay, true).unwrap()
}

fn drive(history: &mut History, input: Input, steps: u32) {
    (0..steps).for_each(|_| _ = history.step(&[input]).unwrap());
}

#[test]
fn a_rewound_drive_and_its_recording_are_those_of_one_that_never_went_astray() {
    for (level, turn) in [(&DUNES, 77), (&DUNES, 0), (&RACE, 240)] {
        let (mut rewound, mut straight) = (recorded(level), recorded(level));
        drive(&mut rewound, LEFT, turn + 55);
        rewound.go_back_to(u64::from(turn) + 20);
        rewound.go_back_to(turn.into());
        drive(&mut rewound, RIGHT, 43);
        drive(&mut straight, LEFT, turn);
        drive(&mut straight, RIGHT, 43);
        assert_eq!(rewound.hash(), straight.hash());
        assert!(rewound.recording().unwrap() == straight.recording().unwrap());
        assert!(straight.is_unaided() && !rewound.is_unaided());
    }
}

#[test]
fn a_replay_is_followed_again_from_wherever_it_is_wound_to() {
    let mut history = demo(&FUNNEL);
    history.keep_past();
    let length = history.remaining().unwrap();
    for step in [250, 13, 100] {
        drive(&mut history, LEFT, 300);
        history.go_back_to(step);
        assert_eq!(history.remaining(), Some(length - step));
    }
}

#[test]
fn a_saved_game_goes_on_with_its_rivals_and_only_on_its_own_level() {
    let (mut first, mut second) = (recorded(&RACE), recorded(&RACE));
    drive(&mut first, LEFT, 300);
    let file = first.save();
    let saved = SavedGame::parse(&file).unwrap();
    assert_eq!(
        (saved.level_name(), saved.steps(), saved.hash()),
        ("race", 300, first.hash())
    );
    second.load(&saved).unwrap();
    drive(&mut first, RIGHT, 100);
    drive(&mut second, RIGHT, 100);
    assert_eq!(first.hash(), second.hash());
    second.go_back_to(0);
    assert_eq!((second.hash(), second.recording()), (saved.hash(), None));

    let mut other = recorded(&DUNES);
    assert_eq!(other.load(&saved), Err(LoadError::OtherLevel));
    assert!(other.is_unaided() && other.recording().is_some());
}

#[test]
fn a_saved_game_with_any_byte_changed_or_missing_is_refused() {
    let file = recorded(&DUNES).save();
    for index in (0..file.len()).step_by(7) {
        let mut damaged = file.clone();
        damaged[index] ^= 0x10;
        assert!(SavedGame::parse(&damaged).is_err() && SavedGame::parse(&file[..index]).is_err());
    }
}

#[test]
fn a_replay_goes_on_from_a_save_of_its_own_drive_and_from_no_other() {
    let (mut own, mut other) = (demo(&DUNES), recorded(&DUNES));
    drive(&mut own, LEFT, 50);
    drive(&mut other, LEFT, 50);
    for (source, remaining) in [(&own, own.remaining()), (&other, None)] {
        let mut history = demo(&DUNES);
        history
            .load(&SavedGame::parse(&source.save()).unwrap())
            .unwrap();
        assert_eq!(history.remaining(), remaining);
        drive(&mut history, RIGHT, 50);
    }
}
