//! Recording, checking and watching replays.

mod support;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use support::{FULL_THROTTLE, Parts, jeep_on_a_plane, level_with_everything, record, start};
use truestep::real;
use truestep_game::jeep::JEEP;
use truestep_game::{
    CheckError, FormatError, Input, PosePlayer, Recorder, Replay, ReplayLevel, SIMULATION_REVISION,
};

/// Bytes of input and hash for each step.
const STEP_SIZE: usize = 12;

fn level() -> Vec<u8> {
    level_with_everything("ball", [1, 2, 3])
}

fn check(replay: &[u8]) -> Result<(), CheckError> {
    Replay::parse(replay).unwrap().check(&mut start(&level()))
}

#[test]
fn a_recording_of_any_length_checks_on_the_level_that_it_holds() {
    for steps in [0, 1, 9, 10, 11, 45] {
        let bytes = record(&level(), steps);
        let replay = Replay::parse(&bytes).unwrap();
        let ReplayLevel::Embedded(copy) = replay.level() else {
            panic!("no level in {replay:?}");
        };
        assert_eq!((copy.name(), copy.body_colour(1)), ("", Some([1, 2, 3])));
        let mut game = start(copy.as_bytes());
        assert_eq!(replay.check(&mut game), Ok(()));
        assert_eq!(
            (replay.len(), replay.final_hash()),
            (u64::from(steps), game.hash())
        );
        assert_eq!(game.steps(), u64::from(steps));
    }
}

#[test]
fn a_golden_replay_only_names_its_level() {
    let game = start(&level());
    let bytes = Recorder::golden(&game, Vec::new()).finish(&game);
    assert!(matches!(
        Replay::parse(&bytes).unwrap().level(),
        ReplayLevel::BuiltIn("ball")
    ));
    assert_eq!(check(&bytes), Ok(()));
}

#[test]
fn a_recording_can_be_drained_as_it_grows() {
    let mut game = start(&level());
    let (mut recorder, mut file) = (Recorder::new(&game, Vec::new()), Vec::new());
    let mut drains = 0;
    for _ in 0..35 {
        file.append(recorder.output_mut());
        game.step(FULL_THROTTLE);
        recorder.record(&game, FULL_THROTTLE);
        drains += u32::from(!recorder.output_mut().is_empty());
    }
    file.extend(recorder.finish(&game));
    assert_eq!((drains, check(&file)), (3, Ok(())));
}

#[test]
fn a_mismatch_names_the_first_step_that_differs() {
    // The throttle, then the hash, of the fourth step of the third ten.
    for byte in [0, 5] {
        let mut parts = Parts::of(&record(&level(), 45));
        parts.payloads(b"STEP").nth(2).unwrap()[3 * STEP_SIZE + byte] ^= 64;
        assert!(matches!(
            check(&parts.seal()),
            Err(CheckError::Mismatch { step: 24, .. })
        ));
    }
    let mut parts = Parts::of(&record(&level(), 45));
    parts.payloads(b"HEAD").next().unwrap()[12] ^= 1;
    assert!(matches!(
        check(&parts.seal()),
        Err(CheckError::Mismatch { step: 0, .. })
    ));
}

#[test]
fn a_replay_of_another_level_is_not_a_mismatch() {
    let other = record(&jeep_on_a_plane().write(Vec::new()), 5);
    assert_eq!(check(&other), Err(CheckError::OtherLevel));
}

#[test]
fn every_flipped_byte_and_every_truncation_is_refused() {
    let mut bytes = record(&level(), 25);
    for length in 0..bytes.len() {
        assert_eq!(
            Replay::parse(&bytes[..length]).err(),
            Some(FormatError::Truncated { length })
        );
        bytes[length] ^= 4;
        assert!(Replay::parse(&bytes).is_err(), "byte {length}");
        bytes[length] ^= 4;
    }
}

#[test]
fn a_whole_section_cannot_go_missing() {
    let bytes = record(&level(), 25);
    let starts: Vec<_> = (0..bytes.len())
        .filter(|&at| bytes[at..].starts_with(b"STEP"))
        .collect();
    let cut = [&bytes[..starts[1]], &bytes[starts[2]..]].concat();
    assert_eq!(
        Replay::parse(&cut).err(),
        Some(FormatError::Checksum { offset: starts[1] })
    );
}

#[test]
fn another_revision_cannot_be_checked_but_plays_from_its_poses() {
    let mut parts = Parts::of(&record(&level(), 125));
    let recorded = SIMULATION_REVISION + 1;
    parts.payloads(b"HEAD").next().unwrap()[..4].copy_from_slice(&recorded.to_le_bytes());
    let bytes = parts.seal();
    assert_eq!(check(&bytes), Err(CheckError::Revision { recorded }));

    let (mut simulated, mut posed) = (start(&level()), start(&level()));
    let mut player = PosePlayer::new(&bytes).unwrap();
    for step in Replay::parse(&bytes).unwrap().iter() {
        simulated.step(step.inputs);
        player.step(&mut posed);
        let (real, shown) = (simulated.world(), posed.world());
        assert_eq!(shown.bodies().count(), real.bodies().count());
        // The ball has no key after step 20, as it is removed at 25.
        let kept = real
            .bodies()
            .zip(shown.bodies())
            .filter(|(body, _)| body.id().index() != 1);
        for (real, shown) in kept {
            let on_a_key = posed.steps() % 10 == 0 || posed.steps() == 125;
            let tolerance = match real.id().index() {
                // Wheels ride along with the chassis, without working their springs.
                5.. => JEEP.axles[0].bump_travel,
                _ if on_a_key => real!(0.002),
                // The character is lifted and dropped between two keys.
                3 => continue,
                _ => real!(0.04),
            };
            assert!((real.position() - shown.position()).length() < tolerance);
        }
    }
    let speed = |game: &support::TestGame| game.world().vehicles().next().unwrap().speed();
    assert!(speed(&simulated) > 3 && speed(&posed).dist(speed(&simulated)) < real!(0.5));
    assert_eq!((posed.steps(), posed.world().steps()), (125, 0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_inputs_replay_to_the_same_hashes(inputs in any::<[(i8, u8, i8); 12]>()) {
        let mut game = start(&level());
        let mut recorder = Recorder::new(&game, Vec::new());
        for (throttle, brake, steer) in inputs {
            let input = Input::new(throttle, brake, steer);
            game.step(input);
            recorder.record(&game, input);
        }
        prop_assert_eq!(check(&recorder.finish(&game)), Ok(()));
    }

    #[test]
    fn nonsense_in_the_pose_track_is_refused_or_plays(changes in any::<[(Index, Index, u8); 3]>()) {
        let mut parts = Parts::of(&record(&level(), 25));
        let mut keys: Vec<_> = parts.payloads(b"POSE").collect();
        for (key, byte, value) in changes {
            let key = key.get_mut(&mut keys);
            *byte.get_mut(key) = value;
        }
        if let Ok(mut player) = PosePlayer::new(parts.seal()) {
            let mut game = start(&level());
            (0..30).for_each(|_| player.step(&mut game));
            prop_assert_eq!(game.steps(), 30);
        }
    }
}
