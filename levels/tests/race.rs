//! The rules of a level with several drivers.

use truestep::{Vec3, real};
use truestep_game::{Action, BodyChange, Game, Input, Inputs, Outcome};
use truestep_levels::{RACE, rival_input};

type Race = Game<Vec<u64>, &'static [u8]>;

fn start() -> Race {
    let capacity = RACE.level().host_capacity();
    Game::new(RACE.baked, capacity, vec![0; capacity.words()]).unwrap()
}

/// The first seat stands still until `first_starts`.
fn run_until(game: &mut Race, first_starts: u64, is_done: impl Fn(&Race) -> bool) {
    while !is_done(game) {
        assert!(game.steps() < 6000);
        let mut inputs: Inputs = (0..4).map(|seat| rival_input(game, seat)).collect();
        if game.steps() < first_starts {
            inputs[0] = Input::new(0, 255, 0);
        }
        game.step(inputs);
    }
}

#[test]
fn the_gate_holds_all_for_three_seconds() {
    let mut game = start();
    run_until(&mut game, 0, |game| game.steps() == 179);
    assert!(
        game.seats()
            .all(|seat| seat.body().unwrap().position().z < -3)
    );
    run_until(&mut game, 0, |game| game.steps() == 330);
    assert!(
        game.seats()
            .all(|seat| seat.body().unwrap().position().z > 3)
    );
}

#[test]
fn the_first_at_the_flag_wins_and_the_others_finish_in_their_order() {
    let mut game = start();
    run_until(&mut game, 900, |game| game.outcome() == Outcome::Won);
    let late = game.first_seat();
    assert_eq!(
        (late.outcome(), late.place(), late.finished_at()),
        (Outcome::Playing, Some(4), None)
    );
    run_until(&mut game, 900, |game| {
        game.seats().all(|seat| seat.finished_at().is_some())
    });
    for seat in game.seats() {
        let ahead = game
            .seats()
            .filter(|other| other.finished_at() < seat.finished_at())
            .count();
        let outcome = if ahead == 0 {
            Outcome::Won
        } else {
            Outcome::Lost
        };
        assert_eq!(
            (seat.place(), seat.outcome(), seat.checkpoints_passed()),
            (Some(ahead + 1), outcome, 8)
        );
        assert_eq!(ahead == 0, seat.finished_at() == game.finished_at());
    }
}

#[test]
fn all_who_fall_return_side_by_side_to_their_last_checkpoint_and_race_on() {
    let mut game = start();
    run_until(&mut game, 0, |game| {
        game.seats().all(|seat| seat.checkpoints_passed() > 0)
    });
    for seat in 0..4 {
        let slot = game.seat(seat).unwrap().body().unwrap().id().index();
        let abyss = Vec3::new(real!(9) * seat as i64, real!(-500), real!(0));
        game.act(Action::Body(slot, BodyChange::Place(Some(abyss), None)))
            .unwrap();
    }
    game.step(Input::NONE);
    let place = |seat| game.seat(seat).unwrap().body().unwrap().position();
    for seat in 0..4 {
        let flag = game
            .checkpoints()
            .nth(game.seat(seat).unwrap().checkpoints_passed() - 1)
            .unwrap();
        assert!(
            (place(seat) - flag.position).length() < 5
                && (0..seat).all(|other| (place(seat) - place(other)).length() > 2.4)
        );
    }
    run_until(&mut game, 0, |game| {
        game.seats().all(|seat| seat.finished_at().is_some())
    });
}
