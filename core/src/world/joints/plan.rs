//! Which joints are pins, and where they sit. That follows from the state alone, and is kept until a joint or one of
//! its bodies changes. So a world that has just been restored makes the same plan again.

use bytemuck::{Pod, Zeroable};

use super::assembling::UNPLACED;
use super::lists::JointsOf;
use crate::dynamics::BodyIx;
use crate::joint::tuning::{EVEN_MASS_RATIO, JOINTS_PER_LOOP_OF_NET, WIDEST_EVEN_NET};
use crate::joint::{ALIGNMENT, Assembly, COLOURS, JointIx, Knot, NO_COLOUR, Net, NetSize, Rigging};
use crate::slots::{BitSet, Bits, Cursor, Slots};
use crate::world::solver::Solver;
use crate::world::store::Store;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::world) struct Plan {
    /// The width of the lanes, and where the memory lay against them. Zero if there is no plan.
    made_for: u32,
    pub(super) net: NetSize,
    /// The lengths of those [`Lists`](crate::joint::Lists).
    pub(super) seeds: u32,
    pub(super) adrift: u32,
}

impl Plan {
    /// The next step makes a new one. The rest of this step still needs its sizes.
    pub(super) fn expire(&mut self) {
        self.made_for = 0;
    }
}

impl Store<'_> {
    pub(in crate::world) fn forget_plan(&mut self) {
        bytemuck::fill_zeroes(self.plan);
    }

    /// Whether a body with joints has woken or come to rest since the last step.
    fn has_jointed_body_toggled(&self) -> bool {
        let words = self.header.body_words();
        let mut toggled = Bits::differences(&self.awake[..words], &self.stepped[..words]);
        toggled.any(|body| self.bodies[BodyIx(body)].has_joints())
    }
}

impl Solver<'_, '_> {
    /// The world has joints.
    pub(super) fn renew_plan(&mut self) {
        // A world that is cloned or moved may find its batches at another distance from a lane's boundary.
        let skew = self.world.joint_rows.as_ptr().addr() % ALIGNMENT;
        let made_for = (self.lanes.width() * ALIGNMENT + skew) as u32;
        if self.world.plan[0].made_for != made_for || self.world.has_jointed_body_toggled() {
            self.world.plan[0] = Plan {
                made_for,
                ..self.make_plan()
            };
        }
    }

    #[inline(never)]
    fn make_plan(&mut self) -> Plan {
        let (slots, bodies) = (self.world.header.joints.slots, self.world.header.bodies);
        let (mut plan, width) = (Plan::zeroed(), self.lanes.width());
        let (mut rigging, awake, ..) = self.rigging(0);
        rigging.lists.colours[..slots.reached as usize].fill(NO_COLOUR);
        rigging.unplace(slots);
        let (mut counts, mut knots, mut all) = ([0; COLOURS], 0, Cursor::over(bodies));
        while let Some(body) = all.next(awake).map(BodyIx) {
            if rigging.has_rows(body) && *rigging.place_of(body) == UNPLACED {
                let assembly = rigging.assemble(body, &Assembly::zeroed(), awake);
                if rigging.is_for_pins(&assembly)
                    && rigging.pick_pins(&assembly, &mut counts, &mut knots)
                {
                    rigging.list_if_adrift(&assembly, &mut plan);
                }
            }
        }
        let mut all = Cursor::over(bodies);
        while let Some(body) = all.next(awake).map(BodyIx) {
            if rigging.has_rows(body) {
                rigging.lists.seeds[plan.seeds as usize] = body;
                plan.seeds += 1;
            }
        }
        if knots != 0 {
            rigging.unplace(slots);
            plan.net = NetSize::new(&counts, rigging.number_knots(slots), width);
            let (mut rigging, awake, _, memory) = self.rigging(plan.net.pins);
            rigging.weave(
                Net::new(memory, &mut plan.net),
                slots,
                &counts,
                width,
                awake,
            );
        }
        plan
    }
}

impl Rigging<'_> {
    pub(super) fn unplace(&mut self, joints: Slots) {
        self.lists.places[..2 * joints.reached as usize].fill(UNPLACED);
    }

    /// Whether a body is dynamic, and has a sound joint that is no pin.
    fn has_rows(&self, body: BodyIx) -> bool {
        let mut joints = JointsOf::new(body, self.bodies);
        self.bodies[body].is_dynamic()
            && core::iter::from_fn(|| joints.next_sound(self.joints))
                .any(|(joint, _)| !self.lists.is_pin(joint))
    }

    fn has_several_joints(&self, body: BodyIx) -> bool {
        let mut joints = JointsOf::new(body, self.bodies);
        core::iter::from_fn(|| joints.next_sound(self.joints))
            .nth(1)
            .is_some()
    }

    /// The bodies of a joint that would be knots.
    fn knots_of(&self, joint: JointIx) -> [Option<BodyIx>; 2] {
        let bodies = self.joints[joint].bodies;
        bodies.map(|body| body.some().filter(|&body| !self.bodies[body].is_static()))
    }

    fn can_be_pin(&self, index: JointIx) -> bool {
        let (joint, knots) = (&self.joints[index], self.knots_of(index));
        let suits = |side: usize, index: BodyIx| {
            let body = &self.bodies[index];
            body.suits_pin(joint.arm_length(side, body), self.has_several_joints(index))
        };
        joint.settings.is_plain()
            && (0..2).all(|side| knots[side].is_none_or(|body| suits(side, body)))
    }

    /// Whether an assembly cannot be solved whole, or is a small net for which that would be slow and of little use.
    fn is_for_pins(&mut self, assembly: &Assembly) -> bool {
        let Some(band) = self.mean_band(assembly) else {
            return true;
        };
        let links = &self.scratch.links[assembly.links()];
        let loops = links.iter().filter(|link| link.closes_loop != 0).count();
        let members = self.scratch.members[assembly.members()].iter();
        let masses = members
            .filter(|member| member.is_dynamic())
            .map(|member| self.bodies[member.body].mass);
        let heaviest = masses.clone().max().unwrap_or_default();
        band > WIDEST_EVEN_NET
            && loops * JOINTS_PER_LOOP_OF_NET >= links.len()
            && masses
                .into_iter()
                .all(|mass| mass >= heaviest / EVEN_MASS_RATIO)
            && links.iter().all(|link| self.can_be_pin(link.joint))
    }

    /// Colours the joints of a wide assembly that can be pins, and adds them to `counts`, and its members to `knots`.
    /// Returns whether there are any, and room for them.
    fn pick_pins(
        &mut self,
        assembly: &Assembly,
        counts: &mut [u32; COLOURS],
        knots: &mut u32,
    ) -> bool {
        let mut more = *counts;
        for link in assembly.links() {
            let link = &self.scratch.links[link];
            let (joint, [a, b]) = (link.joint, link.members.map(|member| member as usize));
            let taken = self.scratch.members[a].colours | self.scratch.members[b].colours;
            let colour = taken.trailing_ones();
            if (colour as usize) < COLOURS && self.can_be_pin(joint) {
                self.scratch.members[a].colours |= 1 << colour;
                self.scratch.members[b].colours |= 1 << colour;
                self.lists.colours[joint.0 as usize] = colour;
                more[colour as usize] += 1;
            }
        }
        let members = self.scratch.members[assembly.members()].iter();
        let most = *knots + members.filter(|member| member.colours != 0).count() as u32;
        let is_net = more != *counts && NetSize::fits(&more, most);
        if is_net {
            (*counts, *knots) = (more, most);
        } else {
            for link in &self.scratch.links[assembly.links()] {
                self.lists.colours[link.joint.0 as usize] = NO_COLOUR;
            }
        }
        is_net
    }

    fn list_if_adrift(&mut self, assembly: &Assembly, plan: &mut Plan) {
        let members = &self.scratch.members[assembly.members()];
        if members.iter().all(|member| member.is_dynamic()) {
            for body in members
                .iter()
                .map(|member| member.body)
                .chain([BodyIx::NONE])
            {
                self.lists.adrift[plan.adrift as usize] = body;
                plan.adrift += 1;
            }
        }
    }

    /// Calls `visit` with each pin, in the order of their handles.
    fn for_each_pin(&mut self, joints: Slots, visit: &mut dyn FnMut(&mut Self, JointIx)) {
        for joint in (0..joints.reached).map(JointIx) {
            if self.lists.is_pin(joint) {
                visit(self, joint);
            }
        }
    }

    /// Gives each knot its place, and counts them.
    fn number_knots(&mut self, joints: Slots) -> u32 {
        let mut count = 0;
        self.for_each_pin(joints, &mut |rigging, joint| {
            for body in rigging.knots_of(joint).into_iter().flatten() {
                if *rigging.place_of(body) == UNPLACED {
                    (*rigging.place_of(body), count) = (count, count + 1);
                }
            }
        });
        count
    }

    fn weave(
        &mut self,
        mut net: Net<'_>,
        joints: Slots,
        counts: &[u32; COLOURS],
        width: usize,
        awake: &[Bits],
    ) {
        let slot_of = |body: BodyIx| if awake.has(body.0) { body.slot() } else { 0 };
        let (mut seats, mut known) = (net.clear(counts, width), 0);
        self.for_each_pin(joints, &mut |rigging, joint| {
            for (side, body) in rigging.knots_of(joint).into_iter().enumerate() {
                let Some(body) = body else { continue };
                let place = *rigging.place_of(body) as usize;
                if place == known {
                    let (yields, several) = (
                        rigging.yields(body, awake),
                        rigging.has_several_joints(body),
                    );
                    net.knots[place] = Knot::new(body, yields, several, rigging.has_rows(body));
                    known += 1;
                }
                net.knots[place]
                    .reach(rigging.joints[joint].arm_length(side, &rigging.bodies[body]));
            }
        });
        for place in 0..known {
            let body = net.knots[place].body;
            net.seat_knot(place, width, slot_of(body), &self.bodies[body]);
        }
        self.for_each_pin(joints, &mut |rigging, joint| {
            let knots = rigging.knots_of(joint);
            let ends = knots
                .map(|body| body.map(|body| (*rigging.place_of(body) as usize, slot_of(body))));
            let seat = &mut seats[rigging.lists.colours[joint.0 as usize] as usize];
            net.seat_pin(
                (*seat, width),
                (joint, &mut rigging.joints[joint]),
                ends,
                rigging.bodies,
                rigging.timing,
            );
            *seat += 1;
        });
    }
}
