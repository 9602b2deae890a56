//! The debug view: the engine's own lines, over the picture.

use glam::Vec3;
use truestep::query::Bounds;
use truestep::{DebugLine, World};

use crate::colour::hex;
use crate::view::to_fixed;
use crate::{Block, Stamp, Veil, View};

/// Radians from the middle of a line to its edge. A line under a pixel wide would break up.
const HALF_WIDTH: f32 = 0.0013;
/// The lines reach this many times as far from the subject as the eye is, up to so many metres.
const REACH: f32 = 1.6;
const MAX_REACH: f32 = 60.0;

pub(crate) fn lines<M: Block, B: AsRef<[u8]>>(
    world: &World<M, B>,
    view: &View,
    visit: &mut dyn FnMut(Veil),
) {
    let reach = to_fixed(Vec3::splat((REACH * view.distance).min(MAX_REACH)));
    let region = Bounds::at(view.subject()).widened(reach);
    // A camera past the end of the world has nothing to show.
    _ = world.debug_draw(region, &mut |from, to, what| {
        let (colour, opacity, boldness) = match what {
            DebugLine::Static(_) => (0xffffff, 0.3, 1.0),
            DebugLine::Awake(_) => (0x3cff5a, 1.0, 1.0),
            DebugLine::Asleep(_) => (0x3c8cff, 1.0, 1.0),
            DebugLine::Contact => (0xff30e0, 1.0, 2.5),
            DebugLine::Joint(_) => (0xffe020, 1.0, 1.5),
            _ => (0xff9a30, 0.4, 1.0),
        };
        let ends = [from, to].map(|end| view.relative(end));
        let mut veil = Veil::line(
            ends,
            HALF_WIDTH * boldness,
            Stamp::Solid,
            (hex(colour), opacity),
        );
        // Shapes lie within their models, and contacts under them. The far side of a hill would only confuse.
        veil.lift = if matches!(what, DebugLine::Static(_)) {
            0.02
        } else {
            0.9
        };
        visit(veil);
    });
}
