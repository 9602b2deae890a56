//! Where the jeep starts, where the flag stands, and the way between them.

use std::ops::ControlFlow;

use super::RouteMeasures;
use super::search::{Ground, along, distance};
use super::slopes::{self, EASY, Grade, Slopes};
use super::terrain::{Cover, Terrain};

/// A route keeps this many metres from what is too steep: half the jeep, and room to steer.
const CLEARANCE: f64 = 2.5;
/// Where it can, it keeps this many: a driver cuts corners.
const BERTH: f64 = 8.0;
/// A start or a flag is moved in to this many metres from the edge.
const EDGE: f64 = 5.0;
/// The jeep starts, and the flag stands, on ground of up to this grade if there is any: 5°.
const GENTLE: Grade = 9;
/// For a start, the way from the middle of the level to its corner is as bad as this much more grade.
const GRADE_PER_DISTANCE: f64 = 10.0;
/// For a flag, a metre of climb is worth this many of distance, and each percent over gentle costs this share.
const WORTH_OF_CLIMB: f64 = 3.0;
const SHARE_PER_GRADE: f64 = 0.02;
/// It is worth less within this many metres of the edge, or this share of a small level. A player must be able to stop.
const ROOM_TO_STOP: f64 = 30.0;
const SHARE_TO_STOP: f64 = 0.15;
/// The flag is looked for as far as this many level metres cost, and this many plots more.
const LONGEST_DRIVE: f32 = 2000.0;
const EXTRA_PLOTS: f32 = 4.0;
/// And among at most this many plots.
const MOST_PLOTS: usize = 1 << 20;
/// Nearer than this, in metres, the jeep would have won where it stands.
const SHORTEST_DRIVE: f64 = 6.0;

/// The x and z of what the user has placed.
#[derive(Clone, Copy, Default)]
pub(super) struct Wishes {
    pub start: Option<[f64; 2]>,
    pub goal: Option<[f64; 2]>,
}

pub(super) struct Plan {
    pub start: [f64; 2],
    pub goal: Option<[f64; 2]>,
    /// From the start to the goal. Empty if there is no way.
    pub route: Vec<[f64; 2]>,
    pub measures: Option<RouteMeasures>,
}

impl Plan {
    /// It is planned on the slopes as the jeep feels them, and measured on the real ones.
    pub fn make(
        terrain: &Terrain,
        [slopes, real]: [&Slopes; 2],
        wishes: Wishes,
        notes: &mut Vec<String>,
    ) -> Self {
        let mut inward = |what: &str, place: Option<[f64; 2]>| {
            let room = terrain.extent().map(|span| (span / 2.0 - EDGE).max(0.0));
            let moved =
                [0, 1].map(|axis| place.unwrap_or_default()[axis].clamp(-room[axis], room[axis]));
            if distance(place?, moved) >= 0.5 {
                notes.push(format!(
                    "the {what} is moved in from the edge, by {:.1} m",
                    distance(place?, moved)
                ));
            }
            Some(moved)
        };
        let wishes = Wishes {
            start: inward("start", wishes.start),
            goal: inward("flag", wishes.goal),
        };
        let [near, around] = [CLEARANCE, BERTH].map(|metres| slopes.widened(metres));
        let ground = |limit| Ground {
            terrain,
            slopes: near.as_ref().unwrap_or(slopes),
            around: around.as_ref().unwrap_or(slopes),
            limit,
        };
        let steepest = ground(slopes::steepest_climb());
        let Some(route) = ground(EASY)
            .route(wishes)
            .or_else(|| steepest.route(wishes))
        else {
            let anywhere = Ground {
                slopes,
                ..ground(Grade::MAX)
            };
            let start = wishes
                .start
                .or_else(|| steepest.start())
                .or_else(|| anywhere.start());
            notes.push(steepest.why_no_route(wishes));
            return Self {
                start: start.unwrap_or_default(),
                goal: wishes.goal,
                route: Vec::new(),
                measures: None,
            };
        };
        Self {
            start: route[0],
            goal: route.last().copied(),
            measures: Some(measure(&route, terrain, real, notes)),
            route,
        }
    }
}

impl Ground<'_> {
    fn is_shut_at(&self, place: Option<[f64; 2]>) -> bool {
        place.is_some_and(|place| !self.is_open(self.slopes.index_at(place)))
    }

    fn why_no_route(&self, wishes: Wishes) -> String {
        let (width, limit) = (2.0 * CLEARANCE, slopes::degrees(self.limit));
        let limit = match self.terrain.land {
            Some(_) => "the jeep can climb on it".into(),
            None => format!("{limit:.0} degrees"),
        };
        let hazard =
            format!("is within {CLEARANCE} m of a hole or of ground that is steeper than {limit}");
        let cause = if self
            .terrain
            .extent()
            .iter()
            .any(|&span| span <= width + 1.0)
        {
            "the ground is too narrow to drive on; see --cell and --scale".into()
        } else if self.is_shut_at(wishes.start) {
            format!("the start {hazard}")
        } else if self.is_shut_at(wishes.goal) {
            format!("it {hazard}")
        } else {
            format!("no way from the start is {width:.0} m wide and no steeper than {limit}")
        };
        let lack = if wishes.goal.is_some() {
            "the flag cannot be reached"
        } else {
            "it has no flag"
        };
        format!("{lack}: {cause}")
    }

    fn route(&self, wishes: Wishes) -> Option<Vec<[f64; 2]>> {
        if self.is_shut_at(wishes.start) || self.is_shut_at(wishes.goal) {
            return None;
        }
        let mut path = match (wishes.start, wishes.goal) {
            (Some(start), Some(goal)) => {
                let [start, goal] = [start, goal].map(|place| self.slopes.index_at(place));
                let visit = |plot, _| {
                    if plot == goal {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                self.path(&self.search(start, Some(goal), visit), start, goal)?
            }
            (None, Some(goal)) => self
                .outing(goal, -WORTH_OF_CLIMB)?
                .into_iter()
                .rev()
                .collect(),
            (start, None) => self.outing(start.or_else(|| self.start())?, WORTH_OF_CLIMB)?,
        };
        // Both ends may be in one plot.
        path.resize(path.len().max(2), path[0]);
        for (end, wish) in [(0, wishes.start), (path.len() - 1, wishes.goal)] {
            path[end] = wish.unwrap_or(path[end]);
        }
        Some(self.straightened(&path))
    }

    /// Gentle ground near the middle, from which the most can be reached.
    fn start(&self) -> Option<[f64; 2]> {
        let farthest = distance([0.0; 2], self.slopes.middle(0)).max(1.0);
        let penalty = |plot: usize| {
            let aside = distance([0.0; 2], self.slopes.middle(plot)) / farthest;
            f64::from(self.around.grades[plot].max(GENTLE)) + GRADE_PER_DISTANCE * aside
        };
        self.best_of_largest_region(penalty)
            .map(|plot| self.slopes.middle(plot))
    }

    /// From 0 at the edge to 1.
    fn room_at(&self, place: [f64; 2]) -> f64 {
        let extent = self.terrain.extent();
        let room = |axis: usize| {
            (extent[axis] / 2.0 - place[axis].abs())
                / ROOM_TO_STOP.min(SHARE_TO_STOP * extent[axis])
        };
        room(0).min(room(1)).min(1.0)
    }

    /// The path to gentle ground that is a good drive away.
    fn outing(&self, from: [f64; 2], worth_of_climb: f64) -> Option<Vec<[f64; 2]>> {
        let (start, height) = (self.slopes.index_at(from), self.terrain.height_at(from));
        let budget =
            LONGEST_DRIVE + EXTRA_PLOTS * self.slopes.plot[0].max(self.slopes.plot[1]) as f32;
        let (mut best, mut seen) = (None, 0);
        let trail = self.search(start, None, |plot, cost| {
            let place = self.slopes.middle(plot);
            let (away, climb) = (
                distance(from, place),
                self.terrain.height_at(place) - height,
            );
            let steepness = f64::from(self.slopes.grades[plot].saturating_sub(GENTLE));
            let worth = (away + (worth_of_climb * climb).max(0.0))
                * (1.0 - SHARE_PER_GRADE * steepness).max(0.01);
            let rank = (self.is_measured(plot), worth * self.room_at(place));
            if away >= SHORTEST_DRIVE && best.is_none_or(|(most, _)| rank > most) {
                best = Some((rank, plot));
            }
            seen += 1;
            if best.is_some() && (cost > budget || seen > MOST_PLOTS) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        self.path(&trail, start, best?.1)
    }
}

fn measure(
    route: &[[f64; 2]],
    terrain: &Terrain,
    slopes: &Slopes,
    notes: &mut Vec<String>,
) -> RouteMeasures {
    let (mut length, mut steepest, mut filled, mut sea) = (0.0, 0, 0.0, 0.0);
    let spacing = slopes.plot[0].min(slopes.plot[1]) / 8.0;
    for (place, part) in route
        .windows(2)
        .flat_map(|leg| along(leg[0], leg[1], spacing))
    {
        let plot = slopes.index_at(place);
        (length, steepest) = (length + part, steepest.max(slopes.grades[plot]));
        match slopes.cover(terrain, plot) {
            Cover::Filled => filled += part,
            Cover::Sea => sea += part,
            Cover::Measured | Cover::Void => {}
        }
    }
    for (metres, what) in [
        (filled, "ground that was filled in"),
        (sea, "water or its shore"),
    ] {
        if metres >= 0.5 {
            notes.push(format!("{metres:.0} m of the route are over {what}"));
        }
    }
    if steepest > EASY {
        let (easy, limit) = (slopes::degrees(EASY), slopes::steepest_climb_degrees());
        notes.push(format!("the route is steeper than {easy:.0} degrees in places, near the jeep's limit of {limit:.0}"));
    }
    RouteMeasures {
        length,
        steepest_degrees: slopes::degrees(steepest),
    }
}
