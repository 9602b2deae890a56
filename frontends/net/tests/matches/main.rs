//! Whole matches: how they agree, and how they end when they cannot.

mod table;

use std::time::Duration;

use truestep::Rng;
use truestep_game::{Input, Replay};
use truestep_history::start;
use truestep_levels::{POOL, RACE};
use truestep_net::{Cause, Ending, Match, Role, Setup, Trouble};
use xxhash_rust::xxh64::xxh64;

use table::{TICK, Table, address, player, with_spectator};

/// As a peer would that meant what it sent.
fn reseal(bytes: &mut Vec<u8>, change: impl FnOnce(&mut Vec<u8>)) {
    bytes.truncate(bytes.len() - 8);
    change(bytes);
    bytes.extend(xxh64(bytes, 0).to_le_bytes());
}

#[test]
fn four_players_and_a_spectator_agree_over_a_bad_link() {
    let seconds = if std::env::var_os("TRUESTEP_SOAK_LEVELS").is_some() {
        600
    } else {
        15
    };
    let mut table = with_spectator(4, true, 60 * seconds);
    let (_, taken) = table.run_out();
    let repeated: Vec<_> = table.peers.iter().map(Match::repeated_steps).collect();
    println!("{seconds} s of play took {taken} s; steps run again: {repeated:?}");
    assert!(
        repeated[..4].iter().all(|&steps| steps > 10 * seconds),
        "{repeated:?}"
    );
    assert!(taken < seconds * 11 / 10 + 12, "{taken} s");
    table.finish(&RACE, 60 * seconds);
}

#[test]
fn each_players_part_of_a_golden_makes_the_whole_of_it_whatever_the_delays() {
    for (level, count) in [(&RACE, 2), (&RACE, 3), (&POOL, 2)] {
        let golden = Replay::parse(level.golden).unwrap().truncated(400);
        let table = Table::of(level, count, false, |number, setup| {
            setup.script = golden.iter().map(|step| step.inputs).collect();
            (setup.steps, setup.input_delay) = (Some(399 + u64::from(number)), 4 * (number - 1));
        });
        assert_eq!(table.finish(level, 400), golden.final_hash());
    }
}

#[test]
fn in_pool_only_the_player_whose_turn_it_is_is_heard() {
    let mut table = Table::of(&POOL, 2, false, |_, _| {});
    let mut turns = Vec::new();
    for tick in 0..2500 {
        // Both keep pressing Space. The first turns the power down, and the second up.
        for (peer, throttle) in table.peers.iter_mut().zip([-127, 127]) {
            peer.tick(
                Input::new(throttle, if tick % 150 == 149 { 255 } else { 0 }, 0),
                &mut |_, _| {},
            );
        }
        table.wire.borrow_mut().now += TICK;
        let game = table.peers[0].game();
        if game.variable("phase").unwrap() == 1 {
            turns.push((game.turn().unwrap(), game.variable("power").unwrap()));
        }
    }
    let changes = turns
        .windows(2)
        .filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
    let mut changes: Vec<_> = changes
        .map(|pair| (pair[0].0, pair[1].1 > pair[0].1))
        .collect();
    changes.sort_unstable();
    changes.dedup();
    assert_eq!(changes, [(0, false), (1, true)]);
}

#[test]
fn one_flipped_bit_ends_the_match_for_all_with_the_states_that_show_it() {
    let mut table = Table::of(&RACE, 3, true, |number, setup| {
        setup.flip_bit = (number == 2).then_some(250)
    });
    let (endings, _) = table.run_out();
    let second = Role::Player(2);
    assert!(matches!(
        endings[1],
        Ending::Broken(_, Cause::Desync(250..300))
    ));
    let names_the_second = |ending: &Ending| match ending {
        Ending::Broken(peer, Cause::Desync(250..300)) => peer.role == Some(second),
        Ending::Broken(_, Cause::Tells(Trouble::Desync(pair, 250..300))) => pair.contains(&second),
        _ => false,
    };
    assert!(
        names_the_second(&endings[0]) && names_the_second(&endings[2]),
        "{endings:?}"
    );
    let recordings: Vec<_> = table.peers.into_iter().map(Match::into_recording).collect();
    let [right, wrong] = [0, 1].map(|side| Replay::parse(&recordings[side]).unwrap());
    assert_eq!(
        right.iter().zip(wrong.iter()).position(|(a, b)| a != b),
        Some(249)
    );
    assert!(
        right.state_at(249).unwrap() == wrong.state_at(249).unwrap()
            && right.state_at(250) != wrong.state_at(250)
    );
}

#[test]
fn a_player_who_leaves_or_vanishes_is_named_within_seconds() {
    for (says_so, words, most) in [(true, "has left", 0), (false, "is gone", 5)] {
        let mut table = Table::of(&RACE, 3, false, |_, _| {});
        table.run(3);
        table.wire.borrow_mut().meddle =
            Box::new(move |from, bytes| bytes.retain(|_| says_so || from != address(3)));
        table.peers.pop();
        let (endings, seconds) = table.run_out();
        assert!(
            endings[0]
                .to_string()
                .starts_with(&format!("player 3 at 127.0.0.1:7003 {words}")),
            "{endings:?}"
        );
        assert!(
            seconds <= most && table.peers[0].game().steps() == table.peers[0].confirmed_steps()
        );
    }
}

#[test]
fn a_match_goes_on_without_a_spectator_who_leaves() {
    let mut table = with_spectator(2, false, 300);
    table.run(2);
    assert!(table.peers.pop().unwrap().game().steps() > 30);
    table.firsts.pop();
    table.run(1);
    assert_eq!(
        table.peers[1].departures()[0].to_string(),
        "the spectator at 127.0.0.1:7009 has left"
    );
    table.finish(&RACE, 300);
}

#[test]
fn a_peer_that_never_comes_is_named_when_the_wait_is_over() {
    let mut table = Table::new(false);
    table.join(&RACE, 1, player(1, 2));
    let (endings, seconds) = table.run_out();
    assert!(
        endings[0]
            .to_string()
            .starts_with("the peer at 127.0.0.1:7002 did not come in 30 s")
    );
    assert_eq!(seconds, 30);
}

#[test]
fn peers_that_disagree_both_say_how_and_take_no_step() {
    let mut scripted = player(2, 2);
    scripted.script = vec![Input::NONE.into()];
    let cases = [
        (&POOL, player(2, 2), "has another level"),
        (&RACE, player(2, 3), "players, and this one"),
        (
            &RACE,
            Setup::new(Role::Player(1), vec![address(1)]),
            "the same role and number",
        ),
        (&RACE, scripted, "the same --demo"),
    ];
    for (level, setup, words) in cases {
        let mut table = Table::new(false);
        table.join(&RACE, 1, player(1, 2));
        table.join(level, 2, setup);
        let (endings, seconds) = table.run_out();
        assert!(
            endings
                .iter()
                .all(|ending| ending.to_string().contains(words)),
            "{endings:?}"
        );
        assert_eq!((seconds, table.firsts.concat()), (0, vec![]));
    }
}

#[test]
fn another_revision_or_protocol_is_named() {
    // The version follows the mark. The revision follows that, the token, the kind of body, and the role's two bytes.
    for (index, words) in [
        (4, "speaks version 77 of the protocol"),
        (16, "has simulation revision 77"),
    ] {
        let mut table = Table::of(&RACE, 2, false, |_, _| {});
        table.wire.borrow_mut().meddle =
            Box::new(move |_, bytes| reseal(bytes, |bytes| bytes[index] = 77));
        assert!(
            table
                .run_out()
                .0
                .iter()
                .all(|ending| ending.to_string().contains(words))
        );
    }
}

#[test]
fn noise_oversized_datagrams_and_strangers_change_nothing() {
    let golden = Replay::parse(RACE.golden).unwrap().truncated(300);
    let mut table = Table::of(&RACE, 2, false, |_, setup| {
        (setup.script, setup.steps) = (golden.iter().map(|step| step.inputs).collect(), Some(300));
    });
    // It believes that it is in this match, and names the first player as its peer.
    let link = table.link(5);
    let mut stranger = Match::new(start(POOL.baked.into()).unwrap(), player(2, 2), link).unwrap();
    let mut rng = Rng::new(1);
    while table.peers[0].ending().is_none() {
        stranger.tick(Input::NONE, &mut |_, _| {});
        let mut wire = table.wire.borrow_mut();
        let real = wire
            .flying
            .iter()
            .rfind(|own| own.1 == address(2))
            .map(|own| own.3.clone());
        for mut bytes in std::iter::repeat_n(real.unwrap_or(vec![0; 20]), 20) {
            let index = rng.below(bytes.len() as u32) as usize;
            match rng.below(4) {
                0 => bytes.truncate(index),
                1 => bytes[index] ^= 1 << rng.below(8),
                2 => bytes.resize(60_000, 0),
                _ => reseal(&mut bytes, |bytes| bytes.push(0)),
            }
            wire.flying
                .push((Duration::ZERO, address(2), address(1), bytes));
        }
        drop(wire);
        table.tick();
    }
    assert_eq!(table.finish(&RACE, 300), golden.final_hash());
}

#[test]
fn a_peer_whose_messages_are_well_sealed_nonsense_ends_a_match_at_worst() {
    for seed in 0..24 {
        let (mut table, mut rng) = (with_spectator(2, false, 150), Rng::new(seed));
        table.run(1);
        table.wire.borrow_mut().meddle = Box::new(move |_, bytes| {
            // Past the token. Most of the seeds leave the cards alone, whose damage ends a match at once.
            if rng.below(8) == 0 && (bytes[13] == 1 || seed % 4 == 0) {
                let index = 14 + rng.below(bytes.len() as u32 - 22) as usize;
                reseal(bytes, |bytes| {
                    bytes[index] = [0, 1, 250, 255, rng.next_u64() as u8][rng.below(5) as usize]
                });
            }
        });
        assert!(table.run_out().1 < 40);
    }
}

#[test]
fn all_name_the_one_at_fault_even_those_who_only_hear_of_it() {
    for (says_so, words) in [(true, "has left"), (false, "is gone")] {
        let mut table = with_spectator(3, false, 9000);
        table.run(2);
        // The second player hears nothing of its last words.
        let mut last_words = 0;
        table.wire.borrow_mut().meddle = Box::new(move |from, bytes| {
            last_words += u32::from(from == address(3));
            bytes.retain(|_| from != address(3) || says_so && last_words == 1);
        });
        table.peers.remove(2);
        for said in table.run_out().0.iter().map(Ending::to_string) {
            assert!(
                said.starts_with("player 3 ") && said.contains(words),
                "{said}"
            );
        }
    }
}

#[test]
fn a_match_of_no_steps_finishes_whoever_comes_first() {
    let mut table = Table::new(false);
    for number in [1, 2] {
        let mut setup = player(number, 2);
        setup.steps = Some(0);
        table.join(&RACE, number, setup);
        table.run(1);
    }
    table.finish(&RACE, 0);
}

#[test]
fn a_spectator_who_tires_of_waiting_says_why_and_the_match_starts_without_it() {
    let (mut table, mut host, mut spectator) = (
        Table::new(false),
        player(1, 2),
        Setup::new(Role::Spectator, vec![address(1)]),
    );
    (host.spectators, host.steps, spectator.wait) =
        (vec![address(9)], Some(60), Duration::from_secs(12));
    table.join(&RACE, 1, host);
    table.join(&RACE, 9, spectator);
    table.run(13);
    assert!(
        table
            .peers
            .pop()
            .unwrap()
            .ending()
            .unwrap()
            .to_string()
            .contains("has not started in 12 s")
    );
    table.firsts.pop();
    table.join(&RACE, 2, player(2, 2));
    table.finish(&RACE, 60);
}
