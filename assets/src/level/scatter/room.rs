//! Keeps scattered things apart, and away from where the player starts and ends.

use std::collections::BTreeMap;

use crate::point::{Point, length, minus};
use crate::work;

pub(super) struct Room {
    spacing: f64,
    /// What has been placed, by its cell in a grid of that spacing, as seen from above.
    taken: BTreeMap<[i64; 2], Vec<Point>>,
    kept_clear: Vec<Point>,
    clearance: f64,
}

impl Room {
    pub fn new(spacing: f64, kept_clear: Vec<Point>, clearance: f64) -> Self {
        Self {
            spacing,
            taken: BTreeMap::new(),
            kept_clear,
            clearance,
        }
    }

    /// That of finding one place.
    pub fn work(&self) -> u64 {
        work::SPOT + work::of(self.kept_clear.len(), work::MATCH)
    }

    /// Whether there was room.
    pub fn take(&mut self, place: Point) -> bool {
        let is_within = |metres: f64| move |&other: &Point| length(minus(place, other)) < metres;
        if self.kept_clear.iter().any(is_within(self.clearance)) {
            return false;
        }
        if self.spacing == 0.0 {
            return true;
        }
        let [x, z] = [place[0], place[2]].map(|part| (part / self.spacing).floor() as i64);
        let cells = (x - 1..=x + 1).flat_map(|x| self.taken.range([x, z - 1]..=[x, z + 1]));
        let is_free = !cells
            .flat_map(|(_, places)| places)
            .any(is_within(self.spacing));
        if is_free {
            self.taken.entry([x, z]).or_default().push(place);
        }
        is_free
    }
}
