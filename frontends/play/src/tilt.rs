//! From the way that a tablet is held to steering and throttle.

use crate::devices::past;

/// Degrees of roll or pitch at which the control is at its end, and within which it rests.
const FULL_TILT: f32 = 25.0;
const DEAD_ZONE: f32 = 3.0;

/// A reading of less than this, in any unit, is of a sensor that has not started.
const LEAST_READING: f32 = 1e-3;

#[derive(Debug, Default)]
pub(crate) struct Tilt {
    /// Degrees to the right, and away from the player.
    angles: Option<[f32; 2]>,
    neutral: [f32; 2],
}

impl Tilt {
    /// Takes a vector that points up, in the screen's axes: right, to the top, and toward the player. The pitch of the
    /// first is neutral, so that the jeep does not leave as the game begins.
    pub fn read(&mut self, [x, y, z]: [f32; 3]) {
        let rest = y.hypot(z);
        if x.hypot(rest).is_finite() && x.hypot(rest) > LEAST_READING {
            let angles = [(-x).atan2(rest), z.atan2(y)].map(f32::to_degrees);
            if self.angles.replace(angles).is_none() {
                self.neutral[1] = angles[1];
            }
        }
    }

    /// From now on, the present attitude means straight ahead with no throttle.
    pub fn set_neutral(&mut self) {
        self.neutral = self.angles.unwrap_or_default();
    }

    pub fn is_present(&self) -> bool {
        self.angles.is_some()
    }

    /// The steering and the throttle, from -1 to 1.
    pub fn controls(&self) -> [f32; 2] {
        let angles = self.angles.unwrap_or(self.neutral);
        [0, 1].map(|axis| {
            let turn = (angles[axis] - self.neutral[axis] + 180.0).rem_euclid(360.0) - 180.0;
            past(DEAD_ZONE / FULL_TILT, turn / FULL_TILT)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Up, as a tablet sees it that leans back from upright and has its right edge lowered.
    fn held(lean: f32, roll: f32) -> [f32; 3] {
        let ((back, upright), (aside, level)) =
            (lean.to_radians().sin_cos(), roll.to_radians().sin_cos());
        [-aside, level * upright, level * back].map(|part| 9.81 * part)
    }

    #[test]
    fn it_rests_where_it_was_first_held_and_within_its_dead_zone() {
        for lean in [0.0, 50.0, 90.0, 179.0] {
            let mut tilt = Tilt::default();
            tilt.read(held(lean, 0.0));
            tilt.read(held(lean + 2.5, -2.5));
            assert_eq!(tilt.controls(), [0.0; 2]);
            tilt.read(held(lean + 14.0, 30.0));
            let [steer, throttle] = tilt.controls();
            assert!(
                steer == 1.0 && (throttle - 0.5).abs() < 0.01,
                "{steer} {throttle}"
            );
        }
    }

    #[test]
    fn a_new_neutral_holds_for_both_axes_and_a_dead_sensor_is_ignored() {
        let mut tilt = Tilt::default();
        tilt.read([0.0; 3]);
        tilt.read([f32::NAN; 3]);
        assert!(!tilt.is_present());
        tilt.read(held(40.0, 0.0));
        tilt.read(held(70.0, 10.0));
        tilt.set_neutral();
        assert_eq!(tilt.controls(), [0.0; 2]);
        tilt.read(held(40.0, -20.0));
        assert_eq!(tilt.controls(), [-1.0; 2]);
    }
}
