//! What a window does with a session, and a command line cannot.

use std::fs;
use std::path::Path;
use std::time::Duration;

use truestep_game::{Input, Replay};
use truestep_host::{Options, Reload, Session};

const FULL_THROTTLE: Input = Input::new(127, 0, 0);

fn drive(session: &mut Session, steps: u32) {
    for _ in 0..steps {
        session.step(&[FULL_THROTTLE]).unwrap();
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
        replayed.step(&[Input::new(0, 255, 127)]).unwrap();
    }
    drive(&mut replayed, 10);
    let mut straight = Session::open("minnesota".as_ref(), &Options::default()).unwrap();
    drive(&mut straight, 30);
    assert_eq!(replayed.hash(), straight.hash());
}

/// Looks as a window would, until something comes of it.
fn reload(session: &mut Session) -> Reload {
    let look = || {
        std::thread::sleep(Duration::from_millis(1));
        session.reload_if_changed(Duration::from_secs(1))
    };
    let mut looks = std::iter::repeat_with(look).take(60_000);
    looks.find_map(|reload| reload).expect("no reload")
}

#[test]
fn a_change_of_looks_keeps_the_game_one_of_physics_restarts_it_and_a_mistake_does_neither() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let write = |keys| {
        fs::write(
            path("a.toml"),
            format!("[[body]]\nshape = {{ type = 'plane' }}\n[[vehicle]]\n{keys}"),
        )
        .unwrap()
    };
    write("");
    let options = Options {
        record: Some(path("drive.replay")),
        ..Options::default()
    };
    let mut session = Session::open(&path("a.toml"), &options).unwrap();
    drive(&mut session, 9);
    let hash = session.hash();
    assert!((0..5).all(|_| session.reload_if_changed(Duration::from_secs(1)).is_none()));

    write("colour = '#010203'");
    assert!(matches!(reload(&mut session), Reload::Restyled));
    assert_eq!(
        (session.hash(), session.game().level().body_colour(1)),
        (hash, Some([1, 2, 3]))
    );

    write("[[body]]\nshape = { type = 'mesh', file = 'rock.obj' }\nkind = 'static'");
    let failed = reload(&mut session);
    assert!(matches!(&failed, Reload::Failed(error) if error.to_string().contains("rock.obj")));
    drive(&mut session, 1);

    // The source is as it was. What changes is the file that it lacked.
    fs::write(path("Rock.OBJ"), "v 9 0 0\nv 9 1 0\nv 9 0 1\nf 1 2 3").unwrap();
    assert!(matches!(reload(&mut session), Reload::Restarted(Some(_))));
    assert_eq!(
        (
            session.game().steps(),
            session.game().world().bodies().count()
        ),
        (0, 7)
    );
    assert_eq!(
        Replay::parse(&fs::read(path("drive.replay")).unwrap())
            .unwrap()
            .len(),
        10
    );
}

#[test]
fn the_journal_of_a_recording_is_never_ten_steps_behind_and_follows_a_rewind() {
    let folder = tempfile::tempdir().unwrap();
    let [path, journal] = ["r", "r.partial"].map(|name| folder.path().join(name));
    let options = Options {
        record: Some(path.clone()),
        ..Options::default()
    };
    let mut session = Session::open("dunes".as_ref(), &options).unwrap();
    session.history_mut().keep_past();
    let mut hashes = vec![session.hash()];
    for (back_to, throttle) in [(0, 127), (23, -127), (50, 60)] {
        session.history_mut().go_back_to(back_to);
        hashes.truncate(back_to as usize + 1);
        for _ in 0..45 {
            session.step(&[Input::new(throttle, 0, 0)]).unwrap();
            hashes.push(session.hash());
            let kept = truestep_host::LoadedReplay::open(&journal).unwrap();
            let (kept, steps) = (kept.parse().unwrap(), session.game().steps() / 10 * 10);
            assert_eq!(
                (kept.len(), kept.final_hash()),
                (steps, hashes[steps as usize])
            );
        }
    }
    session.finish().unwrap();
    assert!(path.exists() && !journal.exists());
}
