//! The part of a step that is about deformable things: before the solver, in each substep, and after it.

use super::arena::{Bench, Shelf};
use super::surroundings::Crowd;
use crate::QueryFilter;
use crate::dynamics::{BodyIx, Timing};
use crate::features::{CLOTH, FLUIDS, STRUCTURES, WEBS};
use crate::math::Guard;
use crate::query::Ray;
use crate::soft::fluid::FluidMut;
use crate::soft::structure::StructureMut;
use crate::soft::swarm::{Beat, Rigids};
use crate::soft::tuning::TOUCH_MARGIN;
use crate::soft::web::{Brush, Brushing, Tied, Weather, WebMut, WebRef, WebWork};
use crate::soft::{Entry, Kind};
use crate::world::Flags;
use crate::world::solver::Solver;
use crate::world::store::Store;

impl WebMut<'_> {
    /// With its faces, and whether they are closed.
    fn crowd(&mut self) -> (Crowd<'_>, (&[crate::soft::web::Face], bool)) {
        let crowd = Crowd {
            swarm: &mut self.head.swarm,
            nodes: self.nodes,
            trails: self.work.trails,
            touches: self.work.touches,
            ties: &self.ties[..self.head.ties as usize],
        };
        (crowd, (self.faces, self.head.is_closed != 0))
    }
}

impl FluidMut<'_> {
    fn crowd(&mut self) -> Crowd<'_> {
        Crowd {
            swarm: &mut self.head.swarm,
            nodes: self.nodes,
            trails: self.work.trails,
            touches: self.work.touches,
            ties: &[],
        }
    }
}

impl Bench<'_> {
    /// The ticks in a substep of a web or a fluid that is awake.
    fn ticks_of(&self, entry: &Entry) -> Option<i32> {
        let swarm = self.shelf().swarm(entry)?;
        (swarm.is_asleep == 0).then_some(swarm.pace.ticks)
    }

    fn find_brushes(&mut self, entry: &Entry, timing: &Timing) {
        let entries = self.entries;
        let (things, scratch) = self.all_and_scratch(entry);
        let shelf = Shelf { entries, things };
        let own = WebRef::new(shelf.state(entry));
        let reach = own.head.swarm.reach(timing);
        let webs = entries.iter().filter(|other| other.kind == Kind::WEB);
        let mut others = webs
            .map(|other| (WebRef::new(shelf.state(other)), other.starts.state))
            .filter(|(web, start)| {
                let (head, swarm) = (web.head, &web.head.swarm);
                match *start == entry.starts.state {
                    true => head.meets_itself != 0,
                    false => {
                        head.meets_others & own.head.meets_others != 0
                            && swarm.filter.meets(own.head.swarm.filter)
                            && swarm.reach(timing).overlaps(&reach)
                    }
                }
            })
            .peekable();
        let mut count = 0;
        if others.peek().is_some() {
            let work = WebWork::new(scratch, &own.head.counts);
            let mut brushing = Brushing::new(own, entry.starts.state, work, timing.step);
            others.for_each(|(web, start)| brushing.meet(web, start));
            count = brushing.finish();
        }
        WebMut::new(self.words(entry)).head.brushes = count;
    }

    /// Solves those of a web's links and brushes whose two ends have both just ended a tick.
    fn meet_other_webs(
        &mut self,
        entry: &Entry,
        ends_tick: &dyn Fn(i32) -> bool,
        timing: &Timing,
        guard: &mut Guard,
    ) {
        let head = *WebRef::new(self.shelf().state(entry)).head;
        for index in 0..head.ties as usize {
            let web = WebMut::new(self.words(entry));
            let (tie, hold) = (web.ties[index], web.work.holds[index]);
            if tie.kind == Tied::NODE && ends_tick(hold.ticks) {
                let words = [
                    Brush::word_of(entry.starts.state, tie.node as usize),
                    hold.word,
                ];
                let rate = timing.rate as i32 * timing.substeps * hold.ticks;
                Brush::with_nodes(self.things, words, |nodes| {
                    hold.draw_together(nodes, tie.slack, rate, guard)
                });
            }
        }
        if head.brushes != 0 {
            let (things, scratch) = self.all_and_scratch(entry);
            let brushes = &mut WebWork::new(scratch, &head.counts).brushes[..head.brushes as usize];
            for brush in brushes
                .iter_mut()
                .filter(|brush| ends_tick(brush.pace.ticks))
            {
                brush.solve(things, guard);
            }
        }
    }
}

impl Store<'_> {
    /// Comes before the bodies are paired, since it wakes some.
    #[inline(never)]
    pub(in crate::world) fn prepare_deformables(&mut self) -> Flags {
        self.with_bench(|world, bench| {
            let (timing, mut had_room) = (world.header.timing, true);
            for entry in bench.entries {
                match entry.kind {
                    Kind::WEB if WEBS => world.review_ties(bench, entry),
                    Kind::FLUID if FLUIDS => {
                        let (mut fluid, view) = (FluidMut::new(bench.words(entry)), world.view());
                        let filter = QueryFilter::new().colliding_with(fluid.head.swarm.filter);
                        fluid.emit(timing.step, &|start, way, most| {
                            let hit = view.first_surface(&Ray::along(start, way, most), &filter);
                            hit.map_or(most, |(distance, _)| distance)
                        });
                    }
                    _ => {}
                }
            }
            for entry in bench.entries.iter().filter(|_| WEBS || FLUIDS) {
                world.sleep_or_wake(bench, entry);
            }
            for entry in bench.entries {
                match entry.kind {
                    _ if bench.ticks_of(entry).is_none() => {}
                    Kind::WEB if WEBS => {
                        world.take_holds(bench, entry);
                        bench.find_brushes(entry, &timing);
                        let mut web = WebMut::new(bench.words(entry));
                        let (crowd, surface) = web.crowd();
                        had_room &= world.survey(crowd, TOUCH_MARGIN, surface);
                    }
                    Kind::FLUID if FLUIDS => {
                        let mut fluid = FluidMut::new(bench.words(entry));
                        let margin = fluid.margin();
                        had_room &= world.survey(fluid.crowd(), margin, (&[], false));
                    }
                    _ => {}
                }
            }
            Flags::CONTACTS_FULL.when(!had_room)
        })
    }

    /// Comes after the bodies have moved.
    #[inline(never)]
    pub(in crate::world) fn finish_deformables(&mut self) -> Flags {
        self.with_bench(|world, bench| {
            let mut flags = Flags::NONE;
            for entry in bench.entries {
                let is_awake = bench.ticks_of(entry).is_some();
                match entry.kind {
                    Kind::WEB if WEBS && is_awake => {
                        let mut web = WebMut::new(bench.words(entry));
                        world.review_paths(web.crowd().0);
                        world.snap_anchors(&mut web);
                        if CLOTH {
                            web.pace_for_load(world.bodies, &world.header.timing);
                        }
                        web.finish();
                    }
                    Kind::STRUCTURE if STRUCTURES => {
                        world.step_structure(&mut StructureMut::new(bench.words(entry)));
                    }
                    Kind::FLUID if FLUIDS && is_awake => {
                        let mut fluid = FluidMut::new(bench.words(entry));
                        world.review_paths(fluid.crowd());
                        flags |= Flags::PAIRS_FULL.when(fluid.finish());
                    }
                    _ => {}
                }
                if let Some(swarm) = bench.swarm(entry).filter(|_| is_awake) {
                    flags |= Flags::OUT_OF_WORLD.when(swarm.keep_in_world());
                }
            }
            flags
        })
    }
}

impl Solver<'_, '_> {
    /// Takes the webs and fluids through a substep. The bodies have their velocities for it, and have not yet moved.
    #[inline(never)]
    pub(in crate::world) fn step_deformables(&mut self, substep: i32) {
        let arena = core::mem::take(&mut self.world.deformables);
        let mut bench = Bench::new(arena, self.world.header.deformable_words);
        if let Some(most) = bench
            .entries
            .iter()
            .filter_map(|entry| bench.ticks_of(entry))
            .max()
        {
            self.set_aside();
            (1..=most).for_each(|ended| self.tick(&mut bench, substep, [ended, most]));
            self.set_aside();
        }
        self.world.deformables = arena;
    }

    /// What nodes give a body must not be given again when the next substep starts.
    fn set_aside(&mut self) {
        let world = &mut *self.world;
        for slot in world.list[..self.awake]
            .iter()
            .map(|&index| BodyIx(index).slot())
        {
            world.drives[slot].set_aside(&world.motions[slot]);
        }
    }

    /// Moves each thing whose tick ends after `ended` of the `most` that any has in a substep.
    fn tick(&mut self, bench: &mut Bench<'_>, substep: i32, [ended, most]: [i32; 2]) {
        let world = &mut *self.world;
        let (timing, gravity) = (&world.header.timing, world.header.gravity);
        let fields = world.header.forces.slots.used(world.force_fields);
        let weather = Weather {
            gravity,
            fields,
            timing,
            lanes: self.lanes,
        };
        let mut rigids = Rigids {
            bodies: world.bodies,
            motions: world.motions,
            movements: world.movements,
            elapsed: timing.substep.over(most).times(ended),
            guard: &mut self.guard,
        };
        let ends_tick = |ticks: i32| ended % (most / ticks) == 0;
        for entry in bench.entries {
            if let Some(ticks) = bench.ticks_of(entry).filter(|&ticks| ends_tick(ticks)) {
                let beat = Beat {
                    substep,
                    tick: ended / (most / ticks) - 1,
                };
                match entry.kind {
                    Kind::WEB if WEBS => {
                        WebMut::new(bench.words(entry)).tick(beat, &weather, &mut rigids)
                    }
                    Kind::FLUID if FLUIDS => {
                        FluidMut::new(bench.words(entry)).tick(beat, gravity, &mut rigids)
                    }
                    _ => {}
                }
            }
        }
        for entry in bench
            .entries
            .iter()
            .filter(|entry| WEBS && entry.kind == Kind::WEB)
        {
            if bench.ticks_of(entry).is_some_and(ends_tick) {
                // A web that sleeps is in time with any.
                bench.meet_other_webs(
                    entry,
                    &|ticks| ends_tick(ticks.min(most)),
                    timing,
                    rigids.guard,
                );
            }
        }
    }
}
