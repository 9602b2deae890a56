//! A vehicle that is not there: the player's own on an earlier drive.

use truestep::{Body, Pose, Vehicle};

use crate::colour::hex;
use crate::math::smoothstep;
use crate::{Colour, Item, Stamp, Veil, View, vehicle};

const TINT: Colour = hex(0x9cdcff);
const OPACITY: f32 = 0.3;
/// Metres from the real vehicle over which it fades in, so as not to smear that.
const FADING: [f32; 2] = [0.7, 3.0];
/// As coarse as a model is at a distance, since every face is blended.
const DETAIL: f32 = 12.0;

/// Where each body of a vehicle was.
pub type GhostPoses<'a> = &'a dyn Fn(&Body<'_>) -> Option<Pose>;

pub(crate) fn veils(
    real: &Vehicle<'_>,
    poses: GhostPoses<'_>,
    view: &View,
    visit: &mut dyn FnMut(Veil),
) {
    let Some(pose) = poses(&real.chassis()) else {
        return;
    };
    let gap = view.relative(pose.position) - view.relative(real.chassis().position());
    let opacity = OPACITY * smoothstep(FADING[0], FADING[1], gap.length());
    let place = |body: &Body<'_>| view.place(poses(body).unwrap_or(pose));
    vehicle::draw(real, TINT, &place, &mut |item| {
        let Item::Solid(solid) = item else { return };
        for part in solid.parts {
            part.model.faces(DETAIL * part.size(), &mut |face| {
                let corners = face
                    .corners
                    .map(|corner| part.transform.transform_point3(corner));
                let normal = (corners[2] - corners[0])
                    .cross(corners[3] - corners[1])
                    .normalize_or_zero();
                if normal.dot(corners[0]) < 0.0 {
                    let colour = TINT.lerp(face.paint.over(TINT), 0.5) * (0.8 + 0.2 * normal.y);
                    visit(Veil::new(corners, Stamp::Solid, (colour, opacity)));
                }
            });
        }
    });
}
