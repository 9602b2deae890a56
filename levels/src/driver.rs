//! A driver that follows a level's route.

use truestep::math::{atan2, mul};
use truestep::{Controls, Pose, Real, Vec3, real};
use truestep_game::{Game, Input, Outcome, Waypoint};

/// How far along the route the driver looks, in metres. Much less makes it weave at speed.
const LOOK_AHEAD: Real = real!(8);
/// Share of full lock for each radian between the heading and the point looked at.
const STEERING_GAIN: Real = real!(1.5);
/// Share of full throttle for each m/s too slow.
const THROTTLE_GAIN: Real = real!(0.6);
/// Share of full brake for each m/s too fast; gentle, since locked wheels do not steer.
const BRAKE_GAIN: Real = real!(0.08);
/// The brake that stops the vehicle once the game is over.
const PARK: Input = Input::new(0, 160, 0);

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
    /// The waypoint that it is making for.
    next: usize,
    /// The start of the line to that waypoint.
    from: Option<Vec3>,
}

impl Driver {
    /// The input for the game's next step. With no player or no route, it is [`Input::NONE`].
    pub fn input<M, B>(&mut self, game: &Game<M, B>) -> Input
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let Some(vehicle) = game.player().and_then(|id| game.world().vehicle(id).ok()) else {
            let walker = game
                .player_body()
                .filter(|_| game.outcome() == Outcome::Playing);
            return walker.map_or(Input::NONE, |body| {
                self.walk(body.pose(), game.level().route())
            });
        };
        if game.outcome() != Outcome::Playing {
            return PARK;
        }
        let pose = vehicle.chassis().pose();
        let mut route = game.level().route().skip(self.next).peekable();
        while let Some(waypoint) = route.next() {
            let from = *self.from.get_or_insert(pose.position);
            let (aim, is_past) = look_along(from, waypoint.position, pose.position);
            if !is_past || route.peek().is_none() {
                return pursue(
                    pose,
                    vehicle.speed(),
                    Waypoint {
                        position: aim,
                        ..waypoint
                    },
                );
            }
            self.from = Some(waypoint.position);
            self.next += 1;
        }
        Input::NONE
    }

    /// It stays under a waypoint, jumping, until it is as high.
    fn walk(&mut self, pose: Pose, route: impl Iterator<Item = Waypoint>) -> Input {
        for waypoint in route.skip(self.next) {
            let way = pose
                .rotation
                .inverse()
                .rotate(waypoint.position - pose.position);
            let (distance, is_above) = (level(way).length(), way.y > 0);
            if distance > NEAR || is_above {
                let share = mul(waypoint.speed, PACE).min(distance * 2);
                let stride = level(way).normalized().unwrap_or(Vec3::ZERO) * share;
                let jump = Real::from(is_above && distance < LEAP);
                return Input::from_controls(Controls::new(stride.x, jump, stride.z));
            }
            self.next += 1;
        }
        Input::NONE
    }
}

/// The point to aim for on the line `from` → `to`, and whether looking ahead has passed its end.
fn look_along(from: Vec3, to: Vec3, position: Vec3) -> (Vec3, bool) {
    let line = level(to - from);
    let direction = line.normalized().unwrap_or(Vec3::ZERO);
    let ahead = (position - from).dot(direction).saturating_add(LOOK_AHEAD);
    let length = line.length();
    (from + direction * ahead.min(length), ahead >= length)
}

fn pursue(pose: Pose, speed: Real, aim: Waypoint) -> Input {
    let heading = level(pose.rotation.rotate(Vec3::X));
    let toward = level(aim.position - pose.position);
    let to_the_right = atan2(toward.cross(heading).y, toward.dot(heading));
    let too_slow = aim.speed.saturating_sub(speed);
    Input::from_controls(Controls::new(
        mul(too_slow, THROTTLE_GAIN).max(Real::ZERO),
        mul(too_slow, -BRAKE_GAIN),
        mul(to_the_right, STEERING_GAIN),
    ))
}

fn level(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, Real::ZERO, vector.z)
}
