//! Keeps the camera out of the ground, and its subject in sight over hills.

use glam::Vec3;
use truestep::query::Ray;
use truestep::{Body, BodyKind, Geometry, Real, Shape};
use truestep_game::art::Prop;

use crate::view::{float, rotation, to_fixed, to_float, to_local};
use crate::{Block, Moment};

/// The eye's least height above the ground, as a share of its distance from the subject.
const CLEARANCE: f32 = 0.12;
/// Points of the line of sight that are kept above the ground.
const SIGHT_POINTS: usize = 8;
/// The camera climbs over a static box by at most this many metres. Anything taller is a wall.
const MAX_CLIMB: f32 = 5.0;

/// Raises the eye until it, and its line of sight to `aim`, clear the ground.
pub(super) fn clear_of_ground<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    anchor: truestep::Vec3,
    aim: Vec3,
    eye: Vec3,
) -> Vec3 {
    let clearance = CLEARANCE * eye.distance(aim);
    let mut lift = 0.0f32;
    for body in moment
        .game
        .world()
        .bodies()
        .filter(|body| body.kind() == BodyKind::Static && !body.is_sensor())
        .filter(|body| !is_hidden(moment, body))
    {
        // The half nearest the subject is left out: clearing it would fling the eye far up.
        for point in SIGHT_POINTS / 2..=SIGHT_POINTS {
            let share = point as f32 / SIGHT_POINTS as f32;
            let at = anchor + to_fixed(aim.lerp(eye, share));
            if let Some(depth) = depth_below_surface(moment, &body, at) {
                lift = lift.max(depth / share + clearance);
            }
        }
    }
    eye + Vec3::Y * lift
}

fn is_hidden<M: Block, B: AsRef<[u8]>>(moment: &Moment<'_, M, B>, body: &Body<'_>) -> bool {
    let (game, art) = (moment.game, moment.game.level().art());
    (game.source_of(body.id())).is_some_and(|slot| art.trim(slot).prop == Some(Prop::Hidden))
}

/// How far a point must rise to reach the top of a body: negative if it is above, and `None` if
/// the body is not ground there.
fn depth_below_surface<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    body: &Body<'_>,
    point: truestep::Vec3,
) -> Option<f32> {
    /// A plane or field whose normal rises less than this is a wall or a ceiling.
    const MIN_RISE: f32 = 0.3;

    let local = to_local(body.pose(), point);
    let up = rotation(body.pose()).inverse() * Vec3::Y;
    match body.shape() {
        Shape::Plane if up.y > MIN_RISE => Some(-float(local.y) / up.y),
        Shape::Geometry(id) => match moment.game.world().geometry(id).ok()? {
            Geometry::HeightField(field) if up.y > MIN_RISE => {
                Some(float(field.height_at(local.x, local.z)?.saturating_sub(local.y)) / up.y)
            }
            Geometry::Mesh(_) => {
                let above = point + to_fixed(Vec3::Y * MAX_CLIMB);
                let down = Ray::new(above, -truestep::Vec3::Y, Real::from_num(2.0 * MAX_CLIMB));
                let hit = moment
                    .game
                    .world()
                    .posed(body.id())
                    .ok()?
                    .cast_ray(&down.ok()?.fronts_only())?;
                Some(MAX_CLIMB - float(hit.distance))
            }
            _ => None,
        },
        Shape::Box { size } => {
            // Where a vertical line enters and leaves each pair of faces.
            let (half, local) = (to_float(size) / 2.0, to_float(local));
            let (one, other) = ((-half - local) / up, (half - local) / up);
            let (bottom, top) = (one.min(other).max_element(), one.max(other).min_element());
            (bottom < top && bottom < 0.0 && top < MAX_CLIMB).then_some(top)
        }
        _ => None,
    }
}
