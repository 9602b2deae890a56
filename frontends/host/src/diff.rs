//! Where two replays part.

use std::iter::zip;

use truestep::{Body, Pose, Real};
use truestep_game::{Input, Level, Replay, SIMULATION_REVISION};

use crate::error::Result;
use crate::load::{HostGame, LoadedLevel, LoadedReplay};
use crate::nodes::nodes_of;
use crate::options::LaneChoice;

/// How two replays differ. Each pair holds the first replay's value, then the second's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The simulation revisions that recorded them.
    pub revisions: [u32; 2],
    /// Whether they were recorded on levels that simulate alike.
    pub is_same_level: bool,
    /// How many steps they hold.
    pub lengths: [u64; 2],
    /// The first step that they take with different inputs, the first seat whose input differs then, and those inputs.
    pub input: Option<(u64, usize, [Input; 2])>,
    /// The first step whose hashes differ; 0 is the start.
    pub step: Option<u64>,
    /// The step at which this build stopped following a replay, while it looked for `body`.
    pub strays: [Option<u64>; 2],
    /// The first body to differ. Controls or contacts can differ some steps before any body does.
    pub body: Option<BodyDifference>,
    /// The first rope, cloth, soft body or fluid to differ, unless a body does so earlier.
    pub deformable: Option<DeformableDifference>,
    /// Each variable that differs at `step`, with its two values.
    pub variables: Vec<(String, [Real; 2])>,
}

/// The first deformable thing, by step and then by index, whose nodes differ between two replays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeformableDifference {
    /// When it differs.
    pub step: u64,
    /// Its index in the level.
    pub index: u32,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its first node that differs, if it has as many in both.
    pub node: Option<usize>,
    /// Each field of it or of that node that differs, with its two values. There is at least one.
    pub fields: Vec<(&'static str, [String; 2])>,
}

impl DeformableDifference {
    fn first(step: u64, games: &[HostGame; 2]) -> Option<Self> {
        let levels = games.each_ref().map(HostGame::level);
        let count = levels[0]
            .deformable_count()
            .max(levels[1].deformable_count());
        (0..count).find_map(|index| {
            let things = games.each_ref().map(|game| game.deformable(index));
            let nodes = things.map(|thing| thing.and_then(nodes_of).unwrap_or_default());
            let is_alike = nodes[0].len() == nodes[1].len();
            let node = zip(&nodes[0], &nodes[1])
                .position(|(a, b)| a != b)
                .filter(|_| is_alike);
            let mut fields = vec![
                ("exists", things.map(|thing| thing.is_some().to_string())),
                ("count", nodes.each_ref().map(|all| all.len().to_string())),
            ];
            if let Some(node) = node {
                let both = |which: usize| {
                    nodes
                        .each_ref()
                        .map(|all| list(&all[node][which].to_array()))
                };
                fields.extend([("position", both(0)), ("velocity", both(1))]);
            }
            fields.retain(|(_, [a, b])| a != b);
            let name = levels.iter().find_map(|level| level.deformable_name(index));
            (!fields.is_empty()).then(|| Self {
                step,
                index,
                name: name.map(String::from),
                node,
                fields,
            })
        })
    }
}

/// The first body, by step and then by slot, that differs between two replays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyDifference {
    /// When it differs.
    pub step: u64,
    /// Whether it was found in the pose tracks, which are sparse and hold no velocities, because
    /// this build cannot simulate both replays.
    pub is_from_poses: bool,
    /// Its slot.
    pub slot: u32,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Each field that differs, with its two values. There is at least one.
    pub fields: Vec<(&'static str, [String; 2])>,
    /// How many more bodies differ at that step.
    pub others: usize,
}

impl Difference {
    /// Compares two replays, simulating them as far as it takes to find a body that differs.
    ///
    /// # Errors
    ///
    /// If either is damaged, or its level is missing or cannot be built.
    pub fn between(loaded: [&LoadedReplay; 2]) -> Result<Self> {
        let replays = [loaded[0].parse()?, loaded[1].parse()?];
        let steps = || zip(1.., zip(replays[0].iter(), replays[1].iter()));
        let input = steps().find_map(|(step, (a, b))| {
            let seat = zip(&*a.inputs, &*b.inputs).position(|(a, b)| a != b)?;
            Some((step, seat, [a.inputs[seat], b.inputs[seat]]))
        });
        let step = match replays[0].start_hash() == replays[1].start_hash() {
            true => steps().find_map(|(step, (a, b))| (a.hash != b.hash).then_some(step)),
            false => Some(0),
        };
        let mut difference = Self {
            revisions: replays.map(|replay| replay.revision()),
            is_same_level: replays[0].simulation_id() == replays[1].simulation_id(),
            lengths: replays.map(|replay| replay.len()),
            input,
            step,
            strays: [None; 2],
            body: None,
            deformable: None,
            variables: Vec::new(),
        };
        if let Some(step) = step {
            difference.find_body(step, &replays, &[loaded[0].level()?, loaded[1].level()?])?;
        }
        Ok(difference)
    }

    /// Whether they are the same run from start to end.
    pub fn is_empty(&self) -> bool {
        self.is_same_level
            && self.revisions[0] == self.revisions[1]
            && self.lengths[0] == self.lengths[1]
            && self.input.is_none()
            && self.step.is_none()
    }

    fn find_body(
        &mut self,
        from: u64,
        replays: &[Replay<'_>; 2],
        levels: &[LoadedLevel; 2],
    ) -> Result<()> {
        let is_current = self.revisions == [SIMULATION_REVISION; 2];
        if is_current {
            let start = |level: &LoadedLevel| level.start(LaneChoice::Widest);
            self.simulate(from, replays, [start(&levels[0])?, start(&levels[1])?]);
        }
        if !is_current || self.strays != [None; 2] {
            self.body = in_pose_tracks(replays);
        }
        if let Some(body) = self.body.as_mut().filter(|body| body.is_from_poses) {
            let levels: [Level<'_>; 2] = [levels[0].parse()?, levels[1].parse()?];
            let mut names = levels.iter().map(|level| level.body_name(body.slot));
            body.name = names.find_map(|name| name.map(String::from));
        }
        Ok(())
    }

    /// Plays both until a body or a node differs, one of them ends, or this build strays from one. A state
    /// that a replay has kept puts it back on course.
    fn simulate(&mut self, from: u64, replays: &[Replay<'_>; 2], mut games: [HostGame; 2]) {
        let mut recorded = replays.map(|replay| replay.start_hash());
        let mut steps = zip(replays[0].iter(), replays[1].iter());
        for step in 0.. {
            self.strays = [0, 1].map(|side| {
                let (game, kept) = (&mut games[side], || replays[side].state_at(step));
                let is_right = game.hash() == recorded[side]
                    || kept().is_some_and(|save| game.load(save).is_ok())
                        && game.hash() == recorded[side];
                (!is_right).then_some(step)
            });
            if self.strays != [None; 2] {
                return;
            }
            if step == from {
                let pairs = zip(games[0].variables(), games[1].variables())
                    .filter(|(a, b)| a.0 == b.0 && a.1 != b.1);
                self.variables = pairs
                    .map(|((name, a), (_, b))| (name.into(), [a, b]))
                    .collect();
            }
            if step >= from {
                let bodies = games.each_ref().map(|game| game.world().bodies());
                self.body = first_difference(step, bodies.map(|all| all.map(state).collect()));
                if let Some(body) = &mut self.body {
                    body.name = games.iter().find_map(|game| name_in(game, body.slot));
                }
                self.deformable = DeformableDifference::first(step, &games);
            }
            let is_found = self.body.is_some() || self.deformable.is_some();
            let Some((a, b)) = steps.next().filter(|_| !is_found) else {
                return;
            };
            games[0].step(a.inputs);
            games[1].step(b.inputs);
            recorded = [a.hash, b.hash];
        }
    }
}

/// A body's slot, and its fields as text that tells every two values apart.
type State = (u32, Vec<(&'static str, String)>);

/// A fragment does not take the name of the body whose slot it has.
fn name_in(game: &HostGame, slot: u32) -> Option<String> {
    let name = game.body(slot).and(game.level().body_name(slot));
    name.map(String::from)
}

fn state(body: Body<'_>) -> State {
    let (slot, mut fields) = placing((body.id().index(), body.pose()));
    fields.extend([
        ("velocity", list(&body.velocity().to_array())),
        ("spin", list(&body.spin().to_array())),
        ("asleep", body.is_asleep().to_string()),
        ("kind", format!("{:?}", body.kind()).to_lowercase()),
        ("shape", format!("{:?}", body.shape())),
        ("mass", body.mass().to_string()),
    ]);
    (slot, fields)
}

fn placing((slot, pose): (u32, Pose)) -> State {
    let fields = vec![
        ("position", list(&pose.position.to_array())),
        ("rotation", list(&pose.rotation.to_array())),
    ];
    (slot, fields)
}

fn list(numbers: &[Real]) -> String {
    format!("{numbers:?}")
}

fn in_pose_tracks(replays: &[Replay<'_>; 2]) -> Option<BodyDifference> {
    // The last key of the shorter one may fall between two of the other's.
    let keys = zip(replays[0].keys(), replays[1].keys()).filter(|(a, b)| a.step() == b.step());
    let mut found = keys.filter_map(|(a, b)| {
        let bodies = [&a, &b].map(|key| key.poses().map(placing).collect());
        first_difference(a.step(), bodies)
    });
    Some(BodyDifference {
        is_from_poses: true,
        ..found.next()?
    })
}

/// `bodies` are in order of slot.
fn first_difference(step: u64, bodies: [Vec<State>; 2]) -> Option<BodyDifference> {
    let mut slots: Vec<u32> = bodies.iter().flatten().map(|&(slot, _)| slot).collect();
    slots.sort_unstable();
    slots.dedup();
    let mut differing = slots.into_iter().filter_map(|slot| {
        let states = bodies.each_ref().map(|bodies| {
            let index = bodies.binary_search_by_key(&slot, |&(slot, _)| slot).ok()?;
            Some(&bodies[index].1)
        });
        let fields: Vec<_> = match states {
            [Some(a), Some(b)] => zip(a, b)
                .filter(|(a, b)| a != b)
                .map(|(a, b)| (a.0, [a.1.clone(), b.1.clone()]))
                .collect(),
            _ => vec![("exists", states.map(|state| state.is_some().to_string()))],
        };
        (!fields.is_empty()).then_some((slot, fields))
    });
    let (slot, fields) = differing.next()?;
    Some(BodyDifference {
        step,
        is_from_poses: false,
        slot,
        name: None,
        fields,
        others: differing.count(),
    })
}
