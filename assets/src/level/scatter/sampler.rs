//! Points of a surface, each with a chance in proportion to area times density.
//!
//! It is rejection sampling under a ceiling that adapts (after Gilks and Wild). A region is proposed by its area times
//! the most that the density is in it, and a point there is kept with the chance of its density over that most. So
//! the kept points have the right distribution however the surface is divided. Regions that reject points are split,
//! and their black parts dropped, so that a lone white pixel is found in a few rounds.

use truestep::Rng;

use super::density::Density;
use super::ground::{Ground, Region, Spot, share};

/// A round has at least this many rejections, and one for each 16 regions: enough to pay for the next table.
const SHORTEST_ROUND: usize = 256;
const REGIONS_PER_REJECTION: usize = 16;
/// With this many rounds in a row that keep nothing, regions are far smaller than any pixel.
const MOST_FRUITLESS_ROUNDS: u32 = 200;
/// Regions are added up to this many, which take 150 MB.
const MOST_NEW_REGIONS: usize = 1 << 20;

struct Entry {
    region: Region,
    ceiling: u16,
    weight: f64,
    /// The area of its largest triangle.
    largest: f64,
    has_rejected: bool,
}

pub(super) struct Sampler<'a> {
    ground: &'a Ground<'a>,
    density: &'a Density,
    entries: Vec<Entry>,
    /// The weight of each entry and of all before it.
    sums: Vec<f64>,
    most_entries: usize,
    rejections: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(ground: &'a Ground<'a>, density: &'a Density) -> Self {
        let mut sampler = Self {
            ground,
            density,
            entries: Vec::new(),
            sums: Vec::new(),
            most_entries: 0,
            rejections: 0,
        };
        sampler.add(ground.regions());
        sampler.most_entries = sampler.entries.len() + MOST_NEW_REGIONS;
        sampler.refine();
        sampler
    }

    /// `None` if the density is zero on all of the surface.
    pub fn next(&mut self, rng: &mut Rng) -> Option<Spot> {
        for _ in 0..MOST_FRUITLESS_ROUNDS {
            while self.rejections < SHORTEST_ROUND.max(self.entries.len() / REGIONS_PER_REJECTION) {
                let target = share(rng) * self.sums.last()?;
                let index = self
                    .sums
                    .partition_point(|&sum| sum <= target)
                    .min(self.sums.len() - 1);
                let entry = &mut self.entries[index];
                let spot = self.ground.spot(entry.region, entry.largest, rng)?;
                if rng.below(entry.ceiling.into()) < u32::from(self.density.at(spot.uv)) {
                    return Some(spot);
                }
                entry.has_rejected = true;
                self.rejections += 1;
            }
            self.refine();
        }
        None
    }

    fn add(&mut self, regions: Vec<Region>) {
        for region in regions {
            let [low, high] = self.ground.uv_bounds(region);
            let ceiling = self.density.most(low, high);
            let [area, largest] = if ceiling > 0 {
                self.ground.areas(region)
            } else {
                [0.0; 2]
            };
            if area > 0.0 {
                self.entries.push(Entry {
                    region,
                    ceiling,
                    weight: area * f64::from(ceiling),
                    largest,
                    has_rejected: false,
                });
            }
        }
    }

    fn refine(&mut self) {
        if self.entries.len() < self.most_entries {
            let loose: Vec<_> = self
                .entries
                .extract_if(.., |entry| entry.has_rejected)
                .collect();
            for entry in loose {
                self.add(self.ground.split(entry.region));
            }
        }
        let add = |sum: &mut f64, entry: &Entry| {
            *sum += entry.weight;
            Some(*sum)
        };
        self.sums = self.entries.iter().scan(0.0, add).collect();
        self.rejections = 0;
    }
}
