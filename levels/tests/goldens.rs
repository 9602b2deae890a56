//! What holds for every built-in level and its golden replay.

mod support;

use truestep::{Capacity, Lanes};
use truestep_game::{Game, Input, Replay};
use truestep_levels::{BuiltIn, Golden, all, find, goldens};

fn start(level: &BuiltIn, capacity: Capacity, offset: [i32; 3]) -> Game<Vec<u64>, &'static [u8]> {
    Game::moved_by(level.baked, capacity, vec![0; capacity.words()], offset).unwrap()
}

/// Its first seven seconds, or all of it in a soak.
fn golden(level: &BuiltIn) -> Replay<'static> {
    let replay = Replay::parse(level.golden).unwrap();
    assert!(replay.len() >= 300, "{replay:?}");
    replay.truncated(if support::is_soak() { u64::MAX } else { 420 })
}

#[test]
fn each_level_is_found_by_its_name_and_is_aligned() {
    for level in all() {
        assert_eq!(find(level.level().name()).unwrap().baked, level.baked);
        assert!(!level.level().description().is_empty());
        assert_eq!(
            [level.baked, level.golden].map(|bytes| bytes.as_ptr().addr() % 8),
            [0, 0]
        );
    }
    assert_eq!(std::fs::read_dir("sources").unwrap().count(), all().len());
}

#[test]
fn each_golden_fits_a_chips_pools_with_no_step_flagged() {
    for Golden {
        level,
        bytes,
        outcome,
        ..
    } in goldens()
    {
        let mut game = start(level, level.level().capacity(), [0; 3]);
        for step in Replay::parse(bytes).unwrap().iter() {
            let flags = game.step(step.inputs).flags;
            assert!(
                flags.is_empty(),
                "{level:?}, step {}: {flags:?}",
                game.steps()
            );
            assert_eq!(
                (game.hash(), game.refusal()),
                (step.hash, None),
                "{level:?}, step {}",
                game.steps()
            );
        }
        assert!(
            game.outcome() == outcome || !level.level().can_be_won(),
            "{level:?}"
        );
    }
}

#[test]
fn four_times_the_capacity_gives_the_same_hashes() {
    for level in all() {
        let tight = level.level().capacity();
        let roomy = Capacity::new()
            .bodies(4 * tight.max_bodies())
            .pairs(4 * tight.max_pairs())
            .contacts(4 * tight.max_contacts())
            .vehicles(4 * tight.max_vehicles().max(1))
            .joints(4 * tight.max_joints().max(1))
            .events(4 * tight.max_events().max(1))
            .force_fields(4 * tight.max_force_fields().max(1))
            .geometries(4 * tight.max_geometries().max(1))
            .geometry_bytes(4 * tight.max_geometry_bytes().max(1))
            .deformable_bytes(4 * tight.max_deformable_bytes().max(1));
        assert_eq!(
            golden(level).check(&mut start(level, roomy, [0; 3])),
            Ok(()),
            "{level:?}"
        );
    }
}

#[test]
fn the_scalar_lane_gives_the_same_hashes() {
    for level in all() {
        let mut game = start(level, level.level().capacity(), [0; 3]);
        game.set_lanes(Lanes::Scalar);
        assert_eq!(game.world().lanes(), Lanes::Scalar);
        assert_eq!(golden(level).check(&mut game), Ok(()), "{level:?}");
    }
}

#[test]
fn a_thousand_kilometres_away_every_velocity_and_rotation_is_the_same() {
    const OFFSET: [i32; 3] = [1_000_001, 7, -999_983];
    for level in all() {
        let [mut home, mut away] =
            [[0; 3], OFFSET].map(|at| start(level, level.level().capacity(), at));
        for step in golden(level).iter() {
            home.step(step.inputs);
            away.step(step.inputs);
            assert_eq!(home.world().bodies().count(), away.world().bodies().count());
            for (a, b) in home.world().bodies().zip(away.world().bodies()) {
                let [at_home, far_away] =
                    [&a, &b].map(|body| (body.velocity(), body.spin(), body.rotation()));
                assert_eq!(at_home, far_away, "{level:?}, step {}", home.steps());
                assert_eq!((b.position() - a.position()).to_array(), OFFSET);
            }
        }
        assert_eq!(
            (home.outcome(), home.finished_at()),
            (away.outcome(), away.finished_at())
        );
    }
}

#[test]
fn a_game_that_keeps_rolling_back_follows_its_golden() {
    for level in all() {
        let mut game = start(level, level.level().capacity(), [0; 3]);
        let mut buffer = vec![0; 2 * level.level().capacity().bytes()];
        for step in golden(level).iter() {
            if game.steps().is_multiple_of(7) {
                game.snapshot(&mut buffer).unwrap();
                (0..3).for_each(|_| _ = game.step(Input::new(-127, 255, 40)));
                game.restore(&buffer).unwrap();
            }
            game.step(step.inputs);
            assert_eq!(game.hash(), step.hash, "{level:?}, step {}", game.steps());
        }
    }
}

#[test]
fn a_save_goes_on_in_other_pools_and_no_other_level_takes_it() {
    for (level, other) in all().iter().zip(all().iter().cycle().skip(1)) {
        let (replay, mut game) = (
            golden(level),
            start(level, level.level().capacity(), [0; 3]),
        );
        replay
            .iter()
            .take(200)
            .for_each(|step| _ = game.step(step.inputs));
        let mut save = vec![0; game.save_len()];
        assert!(game.save(&mut save[1..]).is_err());
        assert_eq!(game.save(&mut save), Ok(save.len()));

        let usual = level.level().capacity();
        let mut game = start(level, usual.bodies(usual.max_bodies() + 40), [0; 3]);
        game.load(&save).unwrap();
        replay
            .iter()
            .skip(200)
            .for_each(|step| _ = game.step(step.inputs));
        assert_eq!(game.hash(), replay.final_hash(), "{level:?}");

        let mut stranger = start(other, other.level().capacity(), [0; 3]);
        assert!(stranger.load(&save).is_err());
        assert_eq!(stranger.hash(), golden(other).start_hash());
    }
}

#[cfg(feature = "record")]
#[test]
fn each_golden_is_what_its_driver_records_today() {
    // The player of `pool` tries hundreds of shots.
    for golden in goldens().filter(|golden| golden.name != "pool" || support::is_soak()) {
        let recording = truestep_levels::record(golden).unwrap();
        assert!(
            recording.bytes == golden.bytes,
            "{golden:?}: run `cargo xtask goldens`"
        );
    }
}
