//! A camera that chases the player's vehicle or character, or frames the bodies when there is none. A level
//! may direct it instead.
//!
//! It works in metres from a fixed-point anchor in the scene, so it moves alike wherever the scene
//! is.

mod ground;

use core::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};
use truestep::{Body, BodyKind};

use crate::look::bounding_sphere;
use crate::view::{float, rotation, to_fixed, to_float};
use crate::{Block, Moment, View, deformables};
use ground::clear_of_ground;

/// The chase, in radii of the chassis: how far behind and above it the eye is, and how far above
/// it the eye aims.
const BEHIND: f32 = 3.2;
const ABOVE: f32 = 1.3;
const AIM: f32 = 0.72;

/// A character is followed as if it were this many times its size, to show where it will land.
const CHARACTER_ROOM: f32 = 2.4;

/// The view widens by this many radians for each m/s, which makes speed felt.
const WIDENING: f32 = 0.005;
const MAX_WIDENING: f32 = 0.2;

/// Seconds in which the camera covers 63% of the way to where it should be.
const TURN_LAG: f32 = 0.3;
const SLOPE_LAG: f32 = 0.7;
const BOUNCE_LAG: f32 = 0.12;
const FRAMING_LAG: f32 = 0.5;
const DIRECTED_LAG: f32 = 0.2;

/// The framing camera looks along this, with the sun over its shoulder.
const FRAMING_DIRECTION: Vec3 = vec3(0.33, -0.36, -0.873);
/// It frames a static body only if its radius is under this many metres: the rest is scenery.
const MAX_PROP_RADIUS: f32 = 8.0;

/// The eye rises at most this many radians above its subject.
const STEEPEST: f32 = 1.48;
/// Radians a second at which an orbit turns.
const ORBIT_SPEED: f32 = 0.25;

/// Where a [`Camera`] stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// Behind the player.
    #[default]
    Chase,
    /// At its rear quarter.
    Quarter,
    /// Beside it.
    Side,
    /// Ahead of it.
    Front,
    /// Circling it, whichever way it turns.
    Orbit,
    /// High above it.
    Top,
}

impl Viewpoint {
    /// In the order in which a player goes through them.
    pub const ALL: &[Self] = &[
        Self::Chase,
        Self::Quarter,
        Self::Side,
        Self::Front,
        Self::Orbit,
        Self::Top,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["chase", "quarter", "side", "front", "orbit", "top"][self as usize]
    }

    /// The one after it, or the first.
    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl core::fmt::Display for Viewpoint {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }
}

/// Chooses each frame's [`View`]. Call [`cut`](Self::cut) when the game restarts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// Radians by which the eye is carried round its subject, towards the subject's right.
    pub orbit: f32,
    /// Radians by which it is raised from there. It stays short of straight up, and out of the ground.
    pub pitch: f32,
    /// Each 1 doubles its distance.
    pub zoom: f32,
    viewpoint: Viewpoint,
    shot: Option<Shot>,
}

/// What is smoothed from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Shot {
    subject: truestep::Vec3,
    /// The subject's radius, in metres.
    radius: f32,
    /// Radians from +x towards +z.
    heading: f32,
    /// The sine of the vehicle's pitch.
    slope: f32,
    /// Metres a second.
    speed: f32,
}

impl Camera {
    /// A camera that will start already settled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where it was last put.
    pub fn viewpoint(&self) -> Viewpoint {
        self.viewpoint
    }

    /// Puts it at a viewpoint, which sets its orbit, pitch and zoom.
    pub fn move_to(&mut self, viewpoint: Viewpoint) {
        (self.orbit, self.pitch, self.zoom) = match viewpoint {
            Viewpoint::Chase => (0.0, 0.0, 0.0),
            Viewpoint::Quarter => (0.55, 0.0, 0.0),
            Viewpoint::Side => (PI / 2.0, 0.0, 0.0),
            Viewpoint::Front => (2.6, 0.0, 0.0),
            Viewpoint::Orbit => (0.8, 0.15, 0.0),
            Viewpoint::Top => (0.0, STEEPEST, 0.0),
        };
        self.viewpoint = viewpoint;
    }

    /// Forgets where it was, so that the next frame is settled.
    pub fn cut(&mut self) {
        self.shot = None;
    }

    /// Moves on by the `seconds` since the last frame.
    pub fn follow<M: Block, B: AsRef<[u8]>>(
        &mut self,
        moment: &Moment<'_, M, B>,
        seconds: f32,
    ) -> View {
        let ease = |lag: f32| 1.0 - libm::expf(-seconds.max(0.0) / lag);
        let (shot, eye, aim) = if let Some(wanted) = moment.game.shot() {
            let shot = directed(wanted, self.shot, ease(DIRECTED_LAG));
            let level = libm::sqrtf(1.0 - shot.slope * shot.slope);
            let ahead = vec3(libm::cosf(shot.heading), 0.0, libm::sinf(shot.heading));
            (
                shot,
                (Vec3::Y * shot.slope - ahead * level) * shot.radius,
                Vec3::ZERO,
            )
        } else if let Some(player) = moment.seat().body() {
            let mut shot = chase(moment, &player, self.shot, ease);
            if self.viewpoint == Viewpoint::Orbit {
                (shot.heading, shot.slope) = (self.shot.unwrap_or(shot).heading, 0.0);
            }
            let room = match self.viewpoint {
                Viewpoint::Orbit => 1.5,
                Viewpoint::Top => 4.0,
                _ => 1.0,
            };
            let back = -vec3(
                libm::cosf(shot.heading),
                0.6 * shot.slope,
                libm::sinf(shot.heading),
            );
            let eye = (back * BEHIND + Vec3::Y * ABOVE) * (room * shot.radius);
            (shot, eye, Vec3::Y * (AIM * shot.radius))
        } else {
            let shot = frame(moment, self.shot, ease(FRAMING_LAG));
            let distance = shot.radius / libm::sinf(View::FIELD_OF_VIEW / 2.0);
            (shot, -FRAMING_DIRECTION * distance, Vec3::ZERO)
        };
        self.shot = Some(shot);
        if self.viewpoint == Viewpoint::Orbit {
            self.orbit = wrap(self.orbit + ORBIT_SPEED * seconds.max(0.0));
        }
        let eye = self.swing(eye);
        let eye = clear_of_ground(moment, shot.subject, aim, eye);
        let mut view = View::new(shot.subject + to_fixed(eye), aim - eye);
        view.field_of_view += (WIDENING * shot.speed).min(MAX_WIDENING);
        view.distance = aim.distance(eye);
        view
    }

    /// Carries the eye round its subject, up and away. Each is skipped at zero, since sines are dear on a chip.
    fn swing(&self, mut eye: Vec3) -> Vec3 {
        if self.orbit != 0.0 {
            eye = Quat::from_rotation_y(self.orbit) * eye;
        }
        if self.pitch != 0.0 {
            let (level, distance) = (eye.with_y(0.0).normalize_or(Vec3::X), eye.length());
            let rise = (libm::asinf(eye.y / distance) + self.pitch).clamp(-0.5, STEEPEST);
            eye = (level * libm::cosf(rise) + Vec3::Y * libm::sinf(rise)) * distance;
        }
        if self.zoom != 0.0 {
            eye *= libm::exp2f(self.zoom);
        }
        eye
    }
}

fn chase<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    chassis: &Body<'_>,
    last: Option<Shot>,
    ease: impl Fn(f32) -> f32,
) -> Shot {
    let pose = moment.pose(chassis);
    let nose = rotation(pose) * Vec3::X;
    let room = chassis.vehicle().map_or(CHARACTER_ROOM, |_| 1.0);
    let wanted = Shot {
        subject: pose.position,
        radius: room
            * bounding_sphere(moment.game.world(), chassis.shape())
                .map_or(1.0, |(_, radius)| radius),
        heading: libm::atan2f(nose.z, nose.x),
        slope: nose.y,
        speed: to_float(chassis.velocity()).length(),
    };
    let Some(last) = last else { return wanted };

    // A vehicle on its end or its roof has no heading worth following.
    let upright = (rotation(pose) * Vec3::Y).y.clamp(0.05, 1.0);
    let turn = wrap(wanted.heading - last.heading);
    // The height lags a little, so that the vehicle is seen to bounce and not the world.
    let lag = to_float(last.subject - pose.position).y * (1.0 - ease(BOUNCE_LAG));
    Shot {
        subject: pose.position
            + to_fixed(Vec3::Y * lag.clamp(-0.5 * wanted.radius, 0.5 * wanted.radius)),
        heading: wrap(last.heading + turn * ease(TURN_LAG / upright)),
        slope: last.slope + (wanted.slope - last.slope) * ease(SLOPE_LAG),
        speed: last.speed + (wanted.speed - last.speed) * ease(SLOPE_LAG),
        ..wanted
    }
}

/// Where the level wants it. Its `radius` is then its distance, and its `slope` the sine of its pitch.
fn directed(wanted: truestep_game::logic::Shot, last: Option<Shot>, ease: f32) -> Shot {
    let wanted = Shot {
        subject: wanted.target,
        radius: float(wanted.distance).clamp(0.1, 10_000.0),
        heading: -float(wanted.heading % 360).to_radians(),
        slope: libm::sinf(float(wanted.pitch).to_radians().clamp(-STEEPEST, STEEPEST)),
        speed: 0.0,
    };
    last.map_or(wanted, |last| Shot {
        subject: last.subject + to_fixed(to_float(wanted.subject - last.subject) * ease),
        radius: last.radius + (wanted.radius - last.radius) * ease,
        heading: wrap(last.heading + wrap(wanted.heading - last.heading) * ease),
        slope: last.slope + (wanted.slope - last.slope) * ease,
        ..wanted
    })
}

/// The same angle, from -π to π.
fn wrap(radians: f32) -> f32 {
    radians - TAU * libm::floorf((radians + PI) / TAU)
}

/// A sphere around the bodies and the deformable things. It grows at once, so that none is lost, and shrinks at leisure.
fn frame<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    last: Option<Shot>,
    ease: f32,
) -> Shot {
    let world = moment.game.world();
    let things =
        || (world.deformables()).filter_map(|(_, thing)| deformables::bounding_sphere(&thing));
    let places = world.bodies().map(|body| body.position());
    let anchor = (places.chain(things().map(|(centre, _)| centre)).next()).unwrap_or_default();
    let bodies = || {
        world.bodies().filter_map(|body| {
            let ((centre, radius), pose) =
                (bounding_sphere(world, body.shape())?, moment.pose(&body));
            let is_framed = body.kind() != BodyKind::Static || radius < MAX_PROP_RADIUS;
            is_framed.then(|| {
                (
                    to_float(pose.position - anchor) + rotation(pose) * centre,
                    radius,
                )
            })
        })
    };
    let spheres = || bodies().chain(things().map(|(at, radius)| (to_float(at - anchor), radius)));
    let bounds = spheres()
        .map(|(centre, radius)| (centre - radius, centre + radius))
        .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
    let mut centre = bounds.map_or(Vec3::ZERO, |(low, high)| low.midpoint(high));
    if let Some(last) = last {
        centre = to_float(last.subject - anchor).lerp(centre, ease);
    }
    // A lone body is given room, so that it is seen to move against its surroundings.
    let rooms = bodies().map(|(_, radius)| 4.0 * radius.min(1.0));
    let radius = spheres()
        .map(|(at, radius)| at.distance(centre) + radius)
        .chain(rooms)
        .reduce(f32::max)
        .unwrap_or(2.0 * MAX_PROP_RADIUS);
    Shot {
        subject: anchor + to_fixed(centre),
        radius: last.map_or(radius, |last| {
            radius.max(last.radius + (radius - last.radius) * ease / 4.0)
        }),
        heading: 0.0,
        slope: 0.0,
        speed: 0.0,
    }
}
