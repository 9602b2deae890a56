//! Chooses the four points of a manifold that hold a body best.

use super::manifold::{MAX_POINTS, Touch};
use crate::math::{Direction, Fx, Length, Point, V3};

/// On uneven ground, differences in separation under the slop over this are noise.
const NOISE_PER_SLOP: i32 = 64;

/// What the points lie on.
#[derive(Clone, Copy)]
pub(super) enum Footing {
    /// Two flat faces. The points that span the most area bound all the others.
    Flat,
    /// Bumps, with the pair's slop. An inner point may stand higher than the outer ones, so those that a
    /// tilt would bring down first are kept. The widest would leave a box rocking on a dome.
    Uneven(Length),
}

/// The indices of the deepest point, of one far from it, and of one on either side of those two. They
/// may repeat.
pub(super) fn choose(all: &[Touch], normal: Direction, footing: Footing) -> [usize; MAX_POINTS] {
    let pick = |score: &dyn Fn(&Touch) -> Length| {
        (0..all.len()).max_by_key(|&i| score(&all[i])).unwrap_or(0)
    };
    let share = |touch: &Touch| V3(touch.point.0.map(|part| part.over(all.len() as i32)));
    let centre = all
        .iter()
        .fold(Point::ZERO, |sum, touch| sum + share(touch));
    // Among points that are about as deep, an outer one wins, so that noise does not choose.
    let metres_per_depth = match footing {
        Footing::Flat => 1024,
        Footing::Uneven(_) => 16_384,
    };
    let first =
        pick(&|touch| (touch.point - centre).taxicab().over(metres_per_depth) - touch.separation);

    let worth = |touch: &Touch, distance: Length| match footing {
        Footing::Flat => distance,
        Footing::Uneven(slop) => {
            let noise = slop.over(NOISE_PER_SLOP).max(Fx::DELTA);
            // All points that overlap bear load, whichever is deepest.
            let above = (touch.separation - all[first].separation.max(Fx::ZERO)).max(Fx::ZERO);
            distance.scaled::<30>(noise.ratio(noise + above))
        }
    };
    let from_first = |touch: &Touch| touch.point - all[first].point;
    let second = pick(&|touch| worth(touch, from_first(touch).length()));
    let sideways = from_first(&all[second])
        .cross(normal)
        .direction()
        .unwrap_or(Direction::X);
    let side = |touch: &Touch| worth(touch, from_first(touch).along(sideways));
    [first, second, pick(&side), pick(&|touch| -side(touch))]
}
