//! Exact signed distances, to hold the engine's shapes to.

use crate::floats::most;

/// From where faces meet at right angles, for a point that is this far beyond each.
pub fn corner_distance<const N: usize>(beyond: [f64; N]) -> f64 {
    let outside: f64 = beyond.iter().map(|part| part.max(0.0).powi(2)).sum();
    outside.sqrt() + most(beyond).min(0.0)
}

/// From a box about the origin.
pub fn box_distance(point: [f64; 3], half: [f64; 3]) -> f64 {
    corner_distance([0, 1, 2].map(|i| point[i].abs() - half[i]))
}

/// From the upright cone with this radius, and these heights of its base and its tip.
pub fn cone_distance([radius, base, tip]: [f64; 3], [x, y, z]: [f64; 3]) -> f64 {
    let aside = x.hypot(z);
    let from_side = |[u, v]: [f64; 2]| {
        let line = [u - radius, v - base];
        let share = (((aside - radius) * line[0] + (y - base) * line[1])
            / (line[0].powi(2) + line[1].powi(2)))
        .clamp(0.0, 1.0);
        (aside - radius - share * line[0]).hypot(y - base - share * line[1])
    };
    let is_inside = y > base && aside < radius * (tip - y) / (tip - base);
    from_side([0.0, base]).min(from_side([0.0, tip])) * if is_inside { -1.0 } else { 1.0 }
}
