//! A driver that follows a level's route.

use truestep::math::{atan2, mul};
use truestep::{Controls, Pose, Real, Vec3, real};
use truestep_game::{Game, Input, Outcome, Waypoint};

/// How far along the route the driver looks, in metres. Much less makes it weave at speed.
pub(crate) const LOOK_AHEAD: Real = real!(8);
/// Share of full lock for each radian between the heading and the point looked at.
const STEERING_GAIN: Real = real!(1.5);
/// Share of full throttle for each m/s too slow.
const THROTTLE_GAIN: Real = real!(0.6);
/// Share of full brake for each m/s too fast; gentle, since locked wheels do not steer.
const BRAKE_GAIN: Real = real!(0.08);
/// The brake that stops the vehicle once the game is over.
pub(crate) const PARK: Input = Input::new(0, 160, 0);

/// A player that moves this many metres in a step has been put back at a checkpoint.
const JUMP: Real = real!(4);

/// A character has reached a waypoint once it is this near on the level, in metres.
const NEAR: Real = real!(0.3);
/// It jumps for a waypoint that is above its centre, from this near.
const LEAP: Real = real!(1.2);
/// Share of its full speed for each m/s that a waypoint asks for: right for one that walks at 4.
const PACE: Real = real!(0.25);

/// Drives the player's vehicle along the level's route, by pure pursuit, or walks its character.
///
/// It reacts to where the vehicle really is, so it still wins after a change of rounding that
/// would send a fixed list of inputs astray.
#[derive(Clone, Copy, Debug, Default)]
pub struct Driver {
    route: u8,
    /// The waypoint that it is making for.
    next: usize,
    /// The start of the line to that waypoint.
    from: Option<Vec3>,
    /// The steps for which it has held that waypoint's input.
    held: u32,
    /// Where the player was a step ago.
    last: Option<Vec3>,
}

impl Driver {
    /// One that takes another of the level's routes than its first, which is 0.
    pub fn on_route(route: u8) -> Self {
        Self {
            route,
            ..Self::default()
        }
    }

    /// The input for the game's next step. With no route, or at its end, it is [`Input::NONE`].
    pub fn input<M, B>(&mut self, game: &Game<M, B>) -> Input
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let vehicle = game
            .player_vehicle()
            .and_then(|id| game.world().vehicle(id).ok());
        if game.outcome() != Outcome::Playing {
            return vehicle.map_or(Input::NONE, |_| PARK);
        }
        let Some(aim) = self.aim(game) else {
            return Input::NONE;
        };
        let input = match (vehicle, game.player_body()) {
            (Some(vehicle), _) if aim.steps == 0 => {
                pursue(vehicle.chassis().pose(), vehicle.speed(), aim)
            }
            (None, Some(walker)) if aim.steps == 0 => walk(walker.pose(), aim),
            _ => aim.input,
        };
        input.with_buttons(aim.input.buttons)
    }

    /// The place to make for in the game's next step, or the input to hold. Call it or [`input`](Self::input) once a step.
    #[doc(hidden)]
    pub fn aim<M, B>(&mut self, game: &Game<M, B>) -> Option<Waypoint>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let pose = game
            .player_body()
            .map(|body| body.pose())
            .unwrap_or_default();
        let route = || game.level().numbered_route(self.route);
        let last = self.last.replace(pose.position);
        if last.is_some_and(|last| (pose.position - last).length() > JUMP) {
            let distance = |waypoint: &Waypoint| (waypoint.position - pose.position).length();
            let passed = route()
                .enumerate()
                .take(self.next + 1)
                .filter(|(_, waypoint)| waypoint.steps == 0);
            let nearest = passed.min_by_key(|(_, waypoint)| distance(waypoint));
            (self.next, self.from) = (nearest.map_or(0, |(index, _)| index), None);
        }
        let mut route = route().skip(self.next).peekable();
        while let Some(mut waypoint) = route.next() {
            let (place, from) = (waypoint.position, *self.from.get_or_insert(pose.position));
            let is_done = if waypoint.steps > 0 {
                self.held += 1;
                self.held > waypoint.steps
            } else if game.player_vehicle().is_none() {
                let way = way_to(place, pose);
                flat(way).length() <= NEAR && way.y <= 0
            } else {
                let (aim, left) = look_along(from, place, pose.position);
                waypoint.position = aim;
                // It cuts a corner, but not short of a place where it is to wait.
                route.peek().is_some_and(|next| {
                    left <= if next.steps > 0 {
                        Real::ZERO
                    } else {
                        LOOK_AHEAD
                    }
                })
            };
            if !is_done {
                return Some(waypoint);
            }
            self.from = (waypoint.steps == 0).then_some(place);
            (self.next, self.held) = (self.next + 1, 0);
        }
        None
    }
}

fn way_to(place: Vec3, pose: Pose) -> Vec3 {
    pose.rotation.inverse().rotate(place - pose.position)
}

/// It stays under a waypoint, jumping, until it is as high.
fn walk(pose: Pose, waypoint: Waypoint) -> Input {
    let way = way_to(waypoint.position, pose);
    let distance = flat(way).length();
    let share = mul(waypoint.speed, PACE).min(distance * 2);
    let stride = flat(way).normalized().unwrap_or(Vec3::ZERO) * share;
    let jump = Real::from(way.y > 0 && distance < LEAP);
    Input::from_controls(Controls::new(stride.x, jump, stride.z))
}

/// The point to aim for on the line `from` → `to`, and how much of the line is left.
fn look_along(from: Vec3, to: Vec3, position: Vec3) -> (Vec3, Real) {
    let line = flat(to - from);
    let direction = line.normalized().unwrap_or(Vec3::ZERO);
    let (along, length) = ((position - from).dot(direction), line.length());
    (
        from + direction * along.saturating_add(LOOK_AHEAD).min(length),
        length.saturating_sub(along),
    )
}

pub(crate) fn pursue(pose: Pose, speed: Real, aim: Waypoint) -> Input {
    let gear = aim.speed.signum();
    let heading = flat(pose.rotation.rotate(Vec3::X));
    let toward = flat(aim.position - pose.position);
    let to_the_right = atan2(toward.cross(heading).y, mul(toward.dot(heading), gear));
    let too_slow = mul(aim.speed.saturating_sub(speed), gear);
    Input::from_controls(Controls::new(
        mul(mul(too_slow, THROTTLE_GAIN).max(Real::ZERO), gear),
        mul(too_slow, -BRAKE_GAIN),
        mul(to_the_right, STEERING_GAIN),
    ))
}

/// As seen from above.
pub(crate) fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, Real::ZERO, vector.z)
}
