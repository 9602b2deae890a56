//! A cloth's `loop`: its motion is recorded while the level is baked, and stored in its place.

use truestep::{
    ClothLoopDef, Deformable, DeformableDef, Flipbook, FlipbookDef, Real, Vec3, limits, real,
};
use truestep_game::{Game, GameError, Input, Level};

use super::{Deformables, Thing};
use crate::error::Result;
use crate::level::{Scene, common};
use crate::source::{Allowed, Table};

pub(super) const IS_PLAYED: &str =
    "a cloth with a `loop` is only played back, so nothing can hold it or act on it";

/// The most seconds before a loop, and in one.
const LONGEST: Real = real!(60);
/// One frame in this many fades from the motion after the loop's end to that at its start.
const FADE: u32 = 3;
/// Of nodes in all frames. It takes 48 MiB.
const MOST_POINTS: u64 = 1 << 23;

/// When a loop is recorded, in steps.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    after: u32,
    every: u32,
    frames: u32,
}

impl Cycle {
    pub(super) fn read(table: &Table<'_>, scene: &Scene<'_>) -> Result<Self> {
        table.allow(&["after", "seconds", "every"])?;
        let rate = scene.world.rate;
        let steps = |key, least, most| {
            table.map(key, |value| {
                value.within(Allowed(least..=most, "s"))?;
                common::steps(value, least, rate)
            })
        };
        let after = steps("after", Real::ZERO, LONGEST)?.unwrap_or(2 * rate);
        let every = steps("every", real!(0.001), Real::ONE)?
            .unwrap_or(rate / 20)
            .max(1);
        let seconds = table.require("seconds")?;
        let length = steps("seconds", real!(0.001), LONGEST)?.unwrap_or_default();
        let (frames, allowed) = (
            (length + every / 2) / every,
            Allowed(2..=*limits::FRAMES.end(), ""),
        );
        match allowed.0.contains(&frames) {
            true => Ok(Self {
                after,
                every,
                frames,
            }),
            false => Err(seconds.refuse(format_args!(
                "at this `every` that makes {frames} frames, and {allowed}"
            ))),
        }
    }

    fn fading(&self) -> u32 {
        self.frames.div_ceil(FADE)
    }

    fn last_step(&self) -> u32 {
        self.after + (self.frames + self.fading() - 1) * self.every
    }

    fn takes(&self, step: u32) -> bool {
        (self.after..=self.last_step()).contains(&step)
            && (step - self.after).is_multiple_of(self.every)
    }
}

#[derive(Clone)]
struct Recording {
    index: u32,
    cycle: Cycle,
    origin: Vec3,
    nodes: u32,
    columns: Option<u32>,
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    is_cut_short: bool,
}

/// Plays the level in `baked`, and puts a flipbook in place of each cloth that asks for one. Returns whether any did.
pub(in crate::level) fn record_loops(
    baked: &[u8],
    root: &Table<'_>,
    all: &mut Deformables<'_>,
) -> Result<bool> {
    let blank = recordings(all)?;
    if blank.is_empty() {
        return Ok(false);
    }
    root.log().progress("recording loops", 0.0);
    let recordings = record(baked, blank);
    for recording in recordings.map_err(|error| root.file_error(error))? {
        let (index, origin) = (recording.index, recording.origin);
        let key = all.names.table(index).require("loop")?;
        if recording.is_cut_short {
            return Err(key.refuse("an action removes the cloth before that is recorded"));
        }
        let bytes = recording
            .build()
            .map_err(|error| key.refuse(format_args!("as it is recorded, {error}")))?;
        all.things[index as usize] = Thing::Loop(bytes, origin);
    }
    Ok(true)
}

fn record(
    baked: &[u8],
    mut recordings: Vec<Recording>,
) -> std::result::Result<Vec<Recording>, GameError> {
    let capacity = Level::parse(baked)?.host_capacity();
    let mut game = Game::new(baked, capacity, vec![0; capacity.words()])?;
    let ends = recordings
        .iter()
        .map(|recording| recording.cycle.last_step());
    for step in 0..=ends.max().unwrap_or(0) {
        for recording in recordings
            .iter_mut()
            .filter(|recording| recording.cycle.takes(step))
        {
            let Some(Deformable::Soft(cloth)) = game.deformable(recording.index) else {
                recording.is_cut_short = true;
                continue;
            };
            recording
                .points
                .extend(cloth.positions().map(|place| place - recording.origin));
            recording.triangles = cloth.triangles().collect();
        }
        game.step(Input::NONE);
    }
    Ok(recordings)
}

fn recordings(all: &Deformables<'_>) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for (thing, index) in all.things.iter().zip(0..) {
        let Thing::Web(web) = thing else { continue };
        let Some(cycle) = web.cycle else { continue };
        let nodes = web.def().node_count();
        let points = u64::from(nodes) * u64::from(cycle.frames);
        if points > MOST_POINTS {
            return Err(all.names.table(index).require("loop")?.refuse(format_args!(
                "its frames have {points} nodes in all, and may have up to {MOST_POINTS}"
            )));
        }
        recordings.push(Recording {
            index,
            cycle,
            origin: web.settings.pose.position,
            nodes,
            columns: web.nodes.columns,
            points: Vec::new(),
            triangles: Vec::new(),
            is_cut_short: false,
        });
    }
    Ok(recordings)
}

impl Recording {
    fn build(mut self) -> std::result::Result<Vec<u8>, truestep::Error> {
        let nodes = self.nodes as usize;
        let (points, beyond) = self.points.split_at_mut(self.cycle.frames as usize * nodes);
        let frames = points.chunks_mut(nodes).zip(beyond.chunks(nodes));
        for ((frame, beyond), done) in frames.zip(0_u32..) {
            let share = Real::from_num(done) / i64::from(self.cycle.fading());
            for (point, &from) in frame.iter_mut().zip(beyond) {
                *point = from + (*point - from) * share;
            }
        }
        let mut def = FlipbookDef::new(points, self.nodes, &self.triangles).steps(self.cycle.every);
        def.columns = self.columns;
        let mut bytes = vec![0; def.bytes_needed()];
        Flipbook::build(def, &mut bytes)?;
        Ok(bytes)
    }
}

pub(super) fn def(bytes: &[u8], origin: Vec3) -> DeformableDef<'_> {
    let book = Flipbook::new(bytes).expect("the engine built it");
    ClothLoopDef::new(book).at(origin).into()
}
