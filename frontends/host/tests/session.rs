//! What a window does with a session, and a command line cannot.

use std::fs;
use std::path::Path;

use truestep_game::{Input, Replay};
use truestep_host::{Options, Session};

const FULL_THROTTLE: Input = Input::new(127, 0, 0);

fn drive(session: &mut Session, steps: u32) {
    for _ in 0..steps {
        session.step(FULL_THROTTLE).unwrap();
    }
}

fn recording_to(path: &Path) -> Session {
    let record = Some(path.to_owned());
    Session::open(
        "minnesota".as_ref(),
        &Options {
            record,
            ..Options::default()
        },
    )
    .unwrap()
}

#[test]
fn restarting_keeps_every_attempt_and_every_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("drive-2.replay"), "older").unwrap();
    let mut session = recording_to(&path("drive.replay"));
    assert_eq!(session.restart(), Ok(None));
    drive(&mut session, 5);
    assert_eq!(session.restart(), Ok(Some(path("drive.replay"))));
    drive(&mut session, 7);
    assert_eq!(session.restart(), Ok(Some(path("drive-3.replay"))));
    assert_eq!(session.finish(), Ok(None));

    let length = |name| Replay::parse(&fs::read(path(name)).unwrap()).unwrap().len();
    assert_eq!(["drive.replay", "drive-3.replay"].map(length), [5, 7]);
    assert_eq!(fs::read(path("drive-2.replay")).unwrap(), b"older");
}

#[test]
fn a_replay_drives_until_it_ends_and_then_the_player_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drive.replay");
    let mut original = recording_to(&path);
    drive(&mut original, 20);
    original.finish().unwrap();

    let mut replayed = Session::open(&path, &Options::default()).unwrap();
    assert_eq!(replayed.game().level().name(), "minnesota");
    while replayed.remaining() > Some(0) {
        replayed.step(Input::new(0, 255, 127)).unwrap();
    }
    drive(&mut replayed, 10);
    let mut straight = Session::open("minnesota".as_ref(), &Options::default()).unwrap();
    drive(&mut straight, 30);
    assert_eq!(replayed.hash(), straight.hash());
}
