//! A driver for a seat that nobody has taken.
//!
//! It remembers nothing, so it needs no place in a snapshot or a save. Every peer of a match runs it: a change to what
//! it does must raise the protocol's version in `truestep-net`.

use truestep::math::mul;
use truestep::{Real, Vec3, real};
use truestep_game::{Game, Input, Outcome, Waypoint};

use crate::driver::{LOOK_AHEAD, PARK, flat, pursue};

/// Metres between the lines that two seats take, and the share of the route's speed that each gives up to the one before.
const LANE: Real = real!(2.4);
const HANDICAP: Real = real!(0.04);

/// Slower than this, in m/s, it may be stuck. It then backs away in the first of every few seconds.
const STUCK: Real = real!(1);
const BACKING_PERIOD: u64 = 5;

/// The next input of a vehicle that follows the level's route to its seat's next checkpoint. With no route, it parks.
pub fn rival_input<M, B>(game: &Game<M, B>, seat: usize) -> Input
where
    M: AsRef<[u64]> + AsMut<[u64]>,
    B: AsRef<[u8]>,
{
    let own = game.seat(seat).unwrap_or(game.first_seat());
    let vehicle = own.vehicle().filter(|_| own.outcome() == Outcome::Playing);
    let Some((vehicle, mut aim)) =
        vehicle.and_then(|vehicle| Some((vehicle, aim(game, seat, vehicle.chassis().position())?)))
    else {
        return PARK;
    };
    aim.speed = mul(aim.speed, Real::ONE - HANDICAP * seat as i64);
    let input = pursue(vehicle.chassis().pose(), vehicle.speed(), aim);
    let second = game.steps() / u64::from(game.rate());
    match second > 0 && second.is_multiple_of(BACKING_PERIOD) && vehicle.speed() < STUCK {
        true => Input::new(-i8::MAX, 0, -input.steer),
        false => input,
    }
}

fn aim<M, B>(game: &Game<M, B>, seat: usize, position: Vec3) -> Option<Waypoint>
where
    M: AsRef<[u64]> + AsMut<[u64]>,
    B: AsRef<[u8]>,
{
    let route = || game.level().route().filter(|point| point.steps == 0);
    let nearest_from = |first: usize, place: Vec3| {
        let points = route().enumerate().skip(first);
        Some(
            points
                .min_by_key(|(_, point)| flat(point.position - place).length())?
                .0,
        )
    };
    // A lap ends where it starts, so only the stretch between two checkpoints is searched.
    let own = game.seat(seat).unwrap_or(game.first_seat());
    let legs = || route().zip(route().skip(1)).enumerate();
    let passed = game.checkpoints().take(own.checkpoints_passed()).last();
    let (first, destination) = (
        passed.map_or(Some(0), |last| nearest_from(0, last.position))?,
        own.destination()?.position,
    );
    let last = nearest_from(first, destination)?;
    let gaps = legs()
        .take(last.max(1))
        .skip(first.saturating_sub(1))
        .map(|(index, (from, to))| {
            let (direction, length) = line(from, to);
            let along = (position - from.position).dot(direction).min(length);
            let foot = from.position + direction * along.max(Real::ZERO);
            (
                flat(position - foot).length(),
                index,
                along,
                along == length,
            )
        });
    let (_, index, along, is_past) = gaps.min()?;
    let mut straight_there = route().nth(last)?;
    straight_there.position = destination;
    if is_past && index + 1 >= last {
        return Some(straight_there);
    }
    let aside = LANE * (2 * seat as i64 + 1 - game.level().seat_count() as i64) / 2;
    let mut ahead = along + LOOK_AHEAD;
    let on_route = legs().skip(index).find_map(|(_, (from, mut to))| {
        let (direction, length) = line(from, to);
        to.position = from.position + direction * ahead + direction.cross(Vec3::Y) * aside;
        ahead -= length;
        (ahead <= 0).then_some(to)
    });
    on_route.or(Some(straight_there))
}

fn line(from: Waypoint, to: Waypoint) -> (Vec3, Real) {
    let way = flat(to.position - from.position);
    (way.normalized().unwrap_or(Vec3::X), way.length())
}
