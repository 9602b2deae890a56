//! From a [`SoftDef`] to a web.

use bytemuck::{Zeroable, cast_slice_mut};

use super::bend::Bend;
use super::load::Bearing;
use super::pressure::Gas;
use super::thread::Thread;
use super::weave::{self, Strand, Weave, length_of, span_between};
use super::wind::Sail;
use super::{COLOURS, Face, SoftDef, SoftForm, WebHead, WebMut};
use crate::dynamics::Timing;
use crate::features::{CLOTH, SOFT_BODIES};
use crate::limits::{self, SOFT_SIZE, THREAD_LENGTH};
use crate::math::{Fx, Rotation, Scaled, V3, far};
use crate::query::Bounds;
use crate::soft::Sizes;
use crate::soft::swarm::{Node, Pace, span_of};
use crate::soft::tuning::{
    CLOTH_RADIUS, CLOTH_STRAIN, CROOKEDNESS, ROPE_STRAIN, SNAP_SPEED, SOLID_RADIUS, TAUT_PER_SHEAR,
    USUAL_GRAVITY,
};
use crate::{DeformableError, Error, Rng, Vec3};

/// No node of a sheet is lighter than the mean over this. Slivers would slow the solver.
const LIGHTEST: i32 = 8;

impl SoftDef<'_> {
    /// Builds it at the start of `room`, which has [`sizes`](Self::sizes). It is valid.
    pub(crate) fn build(&self, timing: &Timing, room: &mut [u64]) -> Result<Sizes, Error> {
        let (room, draft) = room.split_at_mut(room.len() - self.draft_words());
        let (draft, sides) = draft.split_at_mut(self.node_count() as usize);
        let head = self.head(sides)?;
        let mut web = WebMut::blank(room, &head);
        web.place_nodes(self)?;
        let largest_face = web.list_faces(self, cast_slice_mut(draft));
        let mass = self.mass.map_or(Scaled::ONE, Scaled::from);
        let pace = |need| Pace::for_need(self.divisions, need, timing);
        if let SoftForm::Solid(lattice) = self.form {
            if SOFT_BODIES {
                web.build_cells(self, &lattice, &pace)?;
            }
        } else if CLOTH {
            web.share_mass(self, mass, cast_slice_mut(draft));
            web.build_threads(self, (mass, sides), cast_slice_mut(draft), &pace)?;
            web.head.gas = Gas::new(self, &mut web, largest_face);
        }
        let swarm = &mut web.head.swarm;
        web.head.mass = (web
            .nodes
            .iter()
            .map(|node| swarm.unit_mass / node.own_weight))
        .sum();
        swarm.set_pace(swarm.pace, self.damping);
        web.head.unloaded_ticks = swarm.pace.ticks as u8;
        swarm.measure(web.nodes);
        web.head.sail = Sail::new(self, swarm, largest_face);
        web.pin_and_crook(self);
        web.rehold();
        Ok(head.counts.sizes())
    }

    fn head(&self, sides: &mut [u64]) -> Result<WebHead, Error> {
        let mut head = WebHead {
            counts: self.counts(),
            is_closed: (self.pressure > 0 || matches!(self.form, SoftForm::Solid(_))).into(),
            meets_itself: self.self_collision.into(),
            passes: 1,
            may_tear: self.tear.is_some().into(),
            meets_others: self.soft_collision.into(),
            ..WebHead::zeroed()
        };
        match self.form {
            SoftForm::Rope { points, .. } => {
                limits::check("length", weave::rope_length(points.iter()), SOFT_SIZE)?;
                head.is_rope = 1;
            }
            SoftForm::Grid { nodes, .. } => head.columns = nodes[0],
            SoftForm::Springs { .. } => head.passes = 2,
            SoftForm::Sheet { triangles, .. } if CLOTH => {
                head.passes = 2;
                weave::list_sides(triangles.iter(), sides);
                let count = |is_counted: fn(usize) -> bool| {
                    weave::edges_of(sides)
                        .filter(|sides| is_counted(sides.len()))
                        .count() as u32
                };
                head.counts.threads = count(|_| true);
                head.counts.bends = head.counts.bends.min(count(|sides| sides > 1));
                if self.pressure > 0 && count(|sides| sides != 2) > 0 {
                    return Err(DeformableError::NotClosed.into());
                }
            }
            _ => {}
        }
        let swarm = &mut head.swarm;
        (swarm.count, swarm.filter) = (head.counts.nodes, self.filter);
        swarm.friction = Fx::from_real(self.friction);
        swarm.gravity_scale = Fx::from_real(self.gravity_scale);
        Ok(head)
    }
}

impl WebMut<'_> {
    fn place_nodes(&mut self, def: &SoftDef<'_>) -> Result<(), Error> {
        let axes = Rotation::from_quat(limits::check_pose(def.pose)?.rotation).axes();
        let mut bounds: Option<Bounds> = None;
        def.form.for_each_node(&mut |point| {
            let point = far::outer_of(&axes, point);
            bounds = Some(bounds.unwrap_or(Bounds::at(point)).including(point));
        });
        let bounds = bounds.unwrap_or(Bounds::at(Vec3::ZERO));
        limits::check("size", (bounds.high - bounds.low).largest(), SOFT_SIZE)?;
        self.head.swarm.origin = def.pose.position + bounds.centre();
        let mut nodes = self.nodes.iter_mut();
        def.form.for_each_node(&mut |point| {
            if let Some(node) = nodes.next() {
                let place = V3::from_vec3(far::outer_of(&axes, point) - bounds.centre());
                *node = Node::new(place, V3::from_vec3(def.velocity));
            }
        });
        self.head.swarm.measure(self.nodes);
        Ok(())
    }

    /// Twice the area of a triangle or the length of a segment, its least height, and its longest side.
    fn measure_face(&self, face: &Face) -> [Scaled; 3] {
        let [a, b, c] = face.nodes.map(|node| self.nodes[usize::from(node)].place);
        let longest = length_of(b - a).max(length_of(c - a)).max(length_of(c - b));
        if face.is_segment() {
            return [longest; 3];
        }
        let span = span_between(b - a, c - a);
        [span, span / longest, longest]
    }

    /// Adds the first of each face's measures to its nodes' `spans`, and returns the largest.
    fn list_faces(&mut self, def: &SoftDef<'_>, spans: &mut [Scaled]) -> Scaled {
        let mut faces = self.faces.iter_mut();
        def.form.for_each_face(&mut |nodes| {
            if let Some(face) = faces.next() {
                face.nodes = nodes.map(|node| node as u16);
            }
        });
        spans.fill(Scaled::ZERO);
        let [mut largest, mut narrowest, mut longest] = [Scaled::ZERO, Scaled::HUGE, Scaled::ZERO];
        for face in self.faces.iter() {
            let [span, height, side] = self.measure_face(face);
            (largest, narrowest, longest) =
                (largest.max(span), narrowest.min(height), longest.max(side));
            for node in face.nodes.map(usize::from) {
                spans[node] = spans[node] + span;
            }
        }
        for index in 0..self.faces.len() {
            let share = self.measure_face(&self.faces[index])[0] / largest * i32::from(u16::MAX);
            self.faces[index].area = share.narrow::<0>().0.clamp(1, u16::MAX.into()) as u16;
        }
        (self.head.narrowest, self.head.longest) =
            (narrowest.min(longest).narrow(), longest.narrow());
        let usual = if self.cells.is_empty() {
            CLOTH_RADIUS
        } else {
            SOLID_RADIUS
        };
        let most = if self.faces.is_empty() {
            Scaled::HUGE
        } else {
            longest / 6
        };
        let radius = def.radius.unwrap_or(usual.min(most.to_real()));
        self.head.swarm.radius = Fx::from_real(radius.max(*limits::NODE_RADIUS.start()));
        largest
    }

    fn share_mass(&mut self, def: &SoftDef<'_>, mass: Scaled, shares: &mut [Scaled]) {
        let floor = shares.iter().copied().sum::<Scaled>() / (LIGHTEST * shares.len() as i32);
        let is_by_area = matches!(def.form, SoftForm::Sheet { .. }) && floor.is_positive();
        for share in shares.iter_mut() {
            *share = if is_by_area {
                floor.max(*share)
            } else {
                Scaled::ONE
            };
        }
        let lightest = shares.iter().copied().min().unwrap_or(Scaled::ONE);
        self.head.swarm.unit_mass = mass * lightest / shares.iter().copied().sum::<Scaled>();
        for (node, &share) in self.nodes.iter_mut().zip(&*shares).filter(|_| is_by_area) {
            node.own_weight = (lightest / share).narrow().max(Fx(1 << 10));
        }
    }

    fn build_threads(
        &mut self,
        def: &SoftDef<'_>,
        (mass, sides): (Scaled, &[u64]),
        masks: &mut [u32],
        pace: &dyn Fn(Scaled) -> Pace,
    ) -> Result<(), Error> {
        let weave = Weave {
            def,
            nodes: self.nodes,
            mass,
            sides,
        };
        let (swarm, weight) = (&mut self.head.swarm, |node: u32| {
            weave.nodes[node as usize].own_weight
        });
        let (mut starts, mut need, mut checked) = ([0; COLOURS + 1], Scaled::ZERO, Ok(()));
        let mut total = Scaled::ZERO;
        let is_stated = def.stretch.is_some() || def.shear.is_some() || self.faces.is_empty();
        for_each_coloured(&weave, masks, &mut |strand, colour| {
            starts[colour] += 1;
            total = total + strand.length;
            let length = strand.length.to_real() + Fx::<20>::DELTA.to_real();
            let range = *THREAD_LENGTH.start()..=*THREAD_LENGTH.end() + crate::real!(0.001);
            checked = checked.and(limits::check("distance between nodes", length, range));
            if strand.stiffness < Scaled::HUGE {
                let mean =
                    Scaled::from(weight(strand.ends[0]).half() + weight(strand.ends[1]).half());
                need = need.max(strand.stiffness * mean / swarm.unit_mass);
            }
        });
        checked?;
        // No gain can rise once this times the square of a tick is past 1.
        let mut stiffest = need * i32::from(is_stated) / i32::from(self.head.passes);
        if def.stretch.is_none() && def.shear.is_some() {
            need = need * TAUT_PER_SHEAR;
        }
        let mut bends = self.bends.iter_mut();
        weave.for_each_crease(&mut |crease| {
            if let Some(bend) = bends.next() {
                *bend = Bend::new(&crease, weave.nodes, swarm.unit_mass);
                let own = bend.need(crease.nodes.map(weight));
                (need, stiffest) = (need.max(own / 2), stiffest.max(own / 4));
            }
        });
        if def.stretch.is_none() && !self.faces.is_empty() {
            // A thread that carries n nodes is stretched by n g h².
            let (size, strain) = match self.head.is_rope {
                0 => (
                    Scaled::from((swarm.bounds[1] - swarm.bounds[0]).largest()),
                    CLOTH_STRAIN,
                ),
                _ => (total, ROPE_STRAIN),
            };
            let pull = USUAL_GRAVITY + Scaled::from(def.pressure) * size.square() / mass;
            let own = size * pull / (total / self.threads.len() as i32).square() / strain;
            need = need.max(own);
            if def.divisions.is_none() && def.pressure == 0 {
                self.head.bearing = Bearing {
                    need: own,
                    damping: def.damping,
                };
            }
        }
        swarm.pace = pace(need);
        let excess = (stiffest * swarm.pace.square()).max(Scaled::ONE);
        self.head.stiffness = (Scaled::ONE / excess).narrow();

        let mut end = 0;
        for start in &mut starts {
            (*start, end) = (end, end + *start);
        }
        for_each_coloured(&weave, masks, &mut |strand, colour| {
            self.threads[starts[colour] as usize] = Thread::new(&strand, swarm);
            starts[colour] += 1;
        });
        self.head.colours.copy_from_slice(&starts[..COLOURS]);
        Ok(())
    }

    fn pin_and_crook(&mut self, def: &SoftDef<'_>) {
        for node in def.pinned.iter() {
            let node = &mut self.nodes[node as usize];
            (node.own_weight, node.velocity) = (-node.own_weight.abs(), V3::ZERO);
        }
        // What is stiff comes straight in one tick, and is left with that speed.
        let gentle = (SNAP_SPEED * self.head.swarm.pace.tick).round();
        let most = span_of(self.head.narrowest).over(CROOKEDNESS).min(gentle);
        let mut rng = Rng::new(0);
        for face in self.faces.iter().filter(|_| self.head.is_closed == 0) {
            let [a, b, c] = face.nodes.map(|node| self.nodes[usize::from(node)].place);
            let across = match face.is_segment() {
                true => (b - a).direction().map(|along| {
                    // By turns, or it could still fold in one plane.
                    let first = along.perpendicular();
                    match face.nodes[0] % 2 {
                        0 => first,
                        _ => along.cross(first).round(),
                    }
                }),
                false => (b - a).cross(c - a).direction(),
            };
            let node = &mut self.nodes[usize::from(face.nodes[0])];
            if let Some(across) = across.filter(|_| node.own_weight.is_positive()) {
                node.place += across.reach(Fx(rng.below(2 * most.0 as u32 + 1) as i32) - most);
            }
        }
    }
}

/// Gives each thread the first colour that neither of its nodes has.
fn for_each_coloured(weave: &Weave<'_>, masks: &mut [u32], visit: &mut dyn FnMut(Strand, usize)) {
    masks.fill(0);
    weave.for_each_strand(&mut |strand| {
        let [a, b] = strand.ends.map(|end| end as usize);
        let colour = ((masks[a] | masks[b]).trailing_ones() as usize).min(COLOURS);
        masks[a] |= 1 << colour;
        masks[b] |= 1 << colour;
        visit(strand, colour);
    });
}
