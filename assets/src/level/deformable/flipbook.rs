//! A cloth's `loop`: its motion is recorded while the level is baked, and stored in its place.

use truestep::{
    BodyKind, ClothLoopDef, Deformable, DeformableDef, Flipbook, FlipbookDef, Real, Vec3, limits,
    real,
};
use truestep_game::{Game, Input, Level};

use super::{Deformables, Thing};
use crate::error::Result;
use crate::level::{Scene, common};
use crate::source::{Allowed, Table};
use crate::{Outcome, memory, work};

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
    scene: &mut Scene<'_>,
) -> Result<bool> {
    let blank = recordings(&scene.deformables)?;
    let Some(longest) = blank.iter().max_by_key(|own| own.cycle.last_step()) else {
        return Ok(false);
    };
    let key = scene
        .deformables
        .names
        .table(longest.index)
        .require("loop")?;
    key.once()
        .spend(step_work(scene) * u64::from(longest.cycle.last_step()))?;
    let all = &mut scene.deformables;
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
        all.names.table(index).store(bytes.len())?;
        all.things[index as usize] = Thing::Loop(bytes, origin);
    }
    Ok(true)
}

/// That of one step of the whole level.
fn step_work(scene: &Scene<'_>) -> u64 {
    let moving = scene
        .bodies
        .iter()
        .filter(|body| body.kind != BodyKind::Static);
    let nodes = scene.deformables.things.iter().map(|thing| match thing {
        Thing::Web(web) => web.nodes.places.len(),
        Thing::Fluid(fluid) => fluid.particles,
        _ => 1,
    });
    let parts = moving.count() + scene.vehicles.len() + scene.joints.len() + nodes.sum::<usize>();
    work::of(parts, work::STEP)
}

fn record(baked: &[u8], mut recordings: Vec<Recording>) -> Outcome<Vec<Recording>> {
    let level = Level::parse(baked).map_err(|error| error.to_string())?;
    let capacity = level.host_capacity();
    let game = Game::new(baked, capacity, memory::for_world(capacity)?);
    let mut game = game.map_err(|error| error.to_string())?;
    for Recording {
        cycle,
        nodes,
        points,
        ..
    } in &mut recordings
    {
        let frames = (cycle.frames + cycle.fading()) as usize;
        *points = memory::room(frames * *nodes as usize, "the frames of a loop")?;
    }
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
