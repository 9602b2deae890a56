//! A tablet's accelerometer, as Linux's industrial I/O subsystem shows it. SDL2 reads none on Linux.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use truestep_render::glam::{Mat3, Vec3};

const DEVICES: &str = "/sys/bus/iio/devices";
/// The names under which a driver says how the chip lies in the device.
const MATRICES: [&str; 3] = ["in_accel_mount_matrix", "in_mount_matrix", "mount_matrix"];
const PERIOD: Duration = Duration::from_millis(20);
/// The share of each reading that is taken. A hand shakes.
const SMOOTHING: f32 = 0.4;

pub struct Accelerometer {
    folder: PathBuf,
    /// From the chip's axes to the screen's.
    mount: Mat3,
}

impl Accelerometer {
    /// The first that this machine has.
    pub fn find() -> Option<Self> {
        let mut folders: Vec<_> = fs::read_dir(DEVICES)
            .ok()?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        folders.sort();
        folders.iter().find_map(|folder| Self::open(folder).ok())
    }

    pub fn open(folder: &Path) -> Result<Self, String> {
        let text = MATRICES
            .iter()
            .find_map(|name| fs::read_to_string(folder.join(name)).ok());
        let mount = text.map_or(Ok(Mat3::IDENTITY), |text| {
            let entries: Vec<f32> = text
                .split([',', ';'])
                .filter_map(|entry| entry.trim().parse().ok())
                .collect();
            let rows = entries
                .try_into()
                .map_err(|_| format!("{}: its mount matrix is not 9 numbers", folder.display()));
            rows.map(|rows| Mat3::from_cols_array(&rows).transpose())
        });
        let own = Self {
            folder: folder.into(),
            mount: mount?,
        };
        own.read().map(|_| own)
    }

    /// For a picture that is turned clockwise on its panel by so many degrees.
    pub fn turned(self, degrees: u16) -> Self {
        Self {
            mount: Mat3::from_rotation_z(f32::from(degrees).to_radians()) * self.mount,
            ..self
        }
    }

    /// Which way is up.
    fn read(&self) -> Result<Vec3, String> {
        let axis = |name: char| {
            let path = self.folder.join(format!("in_accel_{name}_raw"));
            let text = fs::read_to_string(&path)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            let number = text.trim().parse::<i32>().map(|number| number as f32);
            number.map_err(|_| format!("{}: it holds no whole number", path.display()))
        };
        Ok(self.mount * Vec3::new(axis('x')?, axis('y')?, axis('z')?))
    }

    /// Reads it on a thread, since one reading can take as long as a frame. That ends when the receiver goes.
    pub fn watch(self) -> Receiver<[f32; 3]> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut up = self.read().unwrap_or_default();
            while sender.send(up.into()).is_ok() {
                thread::sleep(PERIOD);
                up = up.lerp(self.read().unwrap_or(up), SMOOTHING);
            }
        });
        receiver
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_goes_through_the_mount_matrix_and_the_turn_of_the_screen() {
        let folder = tempfile::tempdir().unwrap();
        let error = Accelerometer::open(folder.path()).err().unwrap();
        assert!(error.contains("in_accel_x_raw"), "{error}");
        for (name, text) in [
            ("x_raw", "100\n"),
            ("y_raw", "-20\n"),
            ("z_raw", "3\n"),
            ("mount_matrix", "0, 1, 0; -1, 0, 0; 0, 0, 1\n"),
        ] {
            fs::write(folder.path().join(format!("in_accel_{name}")), text).unwrap();
        }
        let up = |degrees| {
            Accelerometer::open(folder.path())
                .unwrap()
                .turned(degrees)
                .watch()
                .recv()
                .unwrap()
                .map(f32::round)
        };
        assert_eq!(up(0), [-20.0, -100.0, 3.0]);
        // The top of the picture is then at the right of the panel.
        assert_eq!(up(90), [100.0, -20.0, 3.0]);
    }
}
