//! Takes a set of dynamic bodies that are joined together through a step.
//!
//! If its equations are narrow enough, which those of chains, trees, ragdolls and most machines are, it
//! is solved *whole*: all rows at once, from nothing, in each substep. No ratio of masses slows that down.
//! Otherwise, as for a net, its joints are solved one by one from their last impulses.
//!
//! Undoing an error takes speed. Part of that is real: it bends a straight drift into an arc, and gives
//! back the energy that relaxing took. The rest would throw a load into the air. So the energy that
//! relaxing takes is kept as a *credit*, and what a correction adds beyond it is taken back.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::block::{Block, Goal};
use super::measure::Gauge;
use super::row::{Role, Status};
use super::scale::{Long, Scale};
use super::tuning::{
    CORRECTION, JERK_PASSES, LOOSE_CORRECTION, LOOSE_SLACK, LOOSE_SWEEPS, SLIGHT_CORRECTION,
};
use super::{JointState, Lists, Member, Scratch};
use crate::dynamics::{BodyState, Motion, Movement, Pass, Timing};
use crate::math::{Guard, V3};
use crate::real;

/// A held impulse is found again from nothing if it alone would give more speed than this.
const MOST_HELD_KICK: Long = Long::from_real(real!(64));

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Assembly {
    /// Twice an energy, in joules. It halves in each substep.
    pub(super) credit: Scale,
    /// The fastest correction that its rows ask for.
    fastest: Long,
    links: [u32; 2],
    members: [u32; 2],
    pub(super) rows: [u32; 2],
    /// Whether one of its bodies also has pins. It is then a part of a net, and loose.
    pub is_knotted: u32,
    unused: u32,
    pub(super) is_whole: u16,
    /// Whether it did not turn steadily when it was last measured.
    pub(super) was_shaking: u16,
    /// Whether more than its joints holds one of its bodies.
    pub is_touched: u16,
    /// Whether anything else changes their motion in the course of a substep.
    pub is_shared: u16,
}

fn range([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}

impl Assembly {
    /// The next after `last`, with the links and members up to these ends.
    pub fn after(last: &Self, links: u32, members: u32) -> Self {
        Self {
            links: [last.links[1], links],
            members: [last.members[1], members],
            rows: [last.rows[1]; 2],
            ..Self::zeroed()
        }
    }

    pub fn links(&self) -> Range<usize> {
        range(self.links)
    }

    pub fn members(&self) -> Range<usize> {
        range(self.members)
    }
}

/// All that the joints of a world work on in a step.
pub(crate) struct Rigging<'a> {
    pub scratch: Scratch<'a>,
    pub lists: Lists<'a>,
    pub joints: &'a mut [JointState],
    pub bodies: &'a mut [BodyState],
    /// By [`crate::dynamics::BodyIx::slot`].
    pub motions: &'a mut [Motion],
    pub movements: &'a mut [Movement],
    pub timing: &'a Timing,
    pub guard: &'a mut Guard,
}

impl Rigging<'_> {
    #[inline(always)]
    fn block(&mut self, rows: Range<usize>) -> Block<'_> {
        Block {
            rows: &mut self.scratch.rows[rows],
            factor: self.scratch.factor,
            members: self.scratch.members,
            guard: self.guard,
        }
    }

    /// Calls `work` with the links and the rows of each block.
    #[inline(always)]
    fn for_each_block(
        &mut self,
        assembly: &Assembly,
        mut work: impl FnMut(&mut Self, Range<usize>, Range<usize>),
    ) {
        if assembly.is_whole != 0 {
            return work(self, assembly.links(), range(assembly.rows));
        }
        for link in assembly.links() {
            work(self, link..link + 1, self.scratch.links[link].rows());
        }
    }

    #[inline(always)]
    fn for_each_dynamic(
        &mut self,
        assembly: &Assembly,
        mut work: impl FnMut(&mut Member, &mut Motion, &BodyState, &mut Guard),
    ) {
        for member in self.scratch.members[assembly.members()]
            .iter_mut()
            .filter(|member| member.is_dynamic())
        {
            let body = member.body;
            work(
                member,
                &mut self.motions[body.slot()],
                &self.bodies[body],
                self.guard,
            );
        }
    }

    fn gather(&mut self, assembly: &Assembly) {
        self.for_each_dynamic(assembly, |member, motion, _, guard| {
            member.gather(motion, guard)
        });
    }

    fn scatter(&mut self, assembly: &Assembly) {
        self.for_each_dynamic(assembly, |member, motion, _, _| member.scatter(motion));
    }

    /// Finds what the present tensions ask of the members' inertia.
    fn strain(&mut self, assembly: &Assembly) {
        for member in &mut self.scratch.members[assembly.members()] {
            member.strain = [Long::ZERO; 3];
        }
        self.add_strain(assembly);
    }

    pub(super) fn add_strain(&mut self, assembly: &Assembly) {
        let Scratch {
            links,
            members,
            rows,
            ..
        } = &mut self.scratch;
        for link in &mut links[assembly.links()] {
            link.strain(&rows[link.rows()], members, self.timing.substep);
        }
    }

    fn reweigh(&mut self, assembly: &Assembly) {
        self.for_each_dynamic(assembly, |member, _, body, guard| {
            member.reweigh(body, guard)
        });
    }

    /// Makes and factors the rows.
    pub(super) fn measure(&mut self, assembly: &mut Assembly, has_moved: bool) {
        let correction = if assembly.is_whole != 0 {
            CORRECTION
        } else {
            LOOSE_CORRECTION
        };
        let mut members = self.scratch.members[assembly.members()].iter();
        let is_steady = (has_moved || assembly.was_shaking == 0)
            && members.all(|member| !member.moves() || member.is_steady != 0);
        assembly.was_shaking = (!is_steady).into();
        let mut fastest = Long::ZERO;
        self.for_each_block(assembly, |rigging, links, rows| {
            for link in &mut rigging.scratch.links[links] {
                let rows = &mut rigging.scratch.rows[link.rows()];
                let mut gauge = Gauge {
                    joint: &mut rigging.joints[link.joint],
                    link,
                    members: rigging.scratch.members,
                    timing: rigging.timing,
                    correction,
                    is_steady,
                    fastest: &mut fastest,
                    guard: rigging.guard,
                };
                gauge.measure(rows, has_moved);
            }
            rigging.block(rows).factor(0);
        });
        assembly.fastest = fastest;
    }

    /// The joints' part in a pass. It comes after the contacts'.
    pub fn pass(&mut self, assembly: &mut Assembly, pass: Pass) {
        let is_whole = assembly.is_whole != 0;
        let is_settled = match pass {
            Pass::Push => is_whole && assembly.is_shared == 0,
            Pass::Bounce => assembly.is_touched == 0,
            _ => false,
        };
        if is_settled {
            return;
        }
        if assembly.is_shared != 0 || pass == Pass::WarmStart {
            self.gather(assembly);
        }
        if pass == Pass::WarmStart {
            let is_steady = is_whole && assembly.was_shaking == 0;
            self.for_each_dynamic(assembly, |member, _, _, _| member.damp(is_steady));
        }
        if pass == Pass::Relax && !is_whole && assembly.is_knotted == 0 {
            for _ in 0..LOOSE_SWEEPS {
                self.sweep(assembly);
            }
        }
        match pass {
            Pass::WarmStart => self.start_substep(assembly),
            Pass::Push => self.for_each_block(assembly, |rigging, _, rows| {
                let mut block = rigging.block(rows);
                block.solve(Goal::Correct);
                if !is_whole {
                    block.slacken(LOOSE_SLACK);
                }
            }),
            Pass::Relax => self.relax(assembly),
            Pass::Bounce => self.sweep(assembly),
        }
        if assembly.is_shared != 0 || is_whole || pass != Pass::WarmStart {
            self.scatter(assembly);
        }
    }

    fn sweep(&mut self, assembly: &Assembly) {
        self.for_each_block(assembly, |rigging, _, rows| {
            rigging.block(rows).solve(Goal::Relax(None))
        });
    }

    fn start_substep(&mut self, assembly: &mut Assembly) {
        let is_whole = assembly.is_whole != 0;
        self.for_each_block(assembly, |rigging, links, rows| {
            let mut changed = None;
            for link in &rigging.scratch.links[links] {
                for index in link.rows() {
                    let row = &mut rigging.scratch.rows[index];
                    if row.status == Status::HELD
                        && row.kick(row.impulse.abs(), link.inverse_mass) > MOST_HELD_KICK
                        && is_whole
                    {
                        row.status = Status::FREE;
                        changed = changed.or(Some(index - rows.start));
                    }
                    if row.status == Status::IDLE || (row.status == Status::FREE && is_whole) {
                        row.impulse = Long::ZERO;
                    }
                    row.work = row.impulse;
                }
            }
            let mut block = rigging.block(rows);
            block.apply();
            if let Some(from) = changed {
                block.factor(from);
            }
        });
        if !is_whole {
            return;
        }
        for pass in 0..=JERK_PASSES {
            self.block(range(assembly.rows)).solve(Goal::Correct);
            self.strain(assembly);
            if pass == JERK_PASSES || !self.is_jerked(assembly) {
                break;
            }
            self.reweigh(assembly);
            self.measure(assembly, false);
        }
    }

    fn is_jerked(&self, assembly: &Assembly) -> bool {
        self.scratch.members[assembly.members()]
            .iter()
            .any(Member::is_jerked)
            || self.scratch.links[assembly.links()]
                .iter()
                .any(|link| link.is_jerked(self.timing.substep))
    }

    /// Follows the drift of a substep: turns the bodies, and measures the joints again.
    pub fn follow(&mut self, assembly: &mut Assembly) {
        if assembly.is_shared != 0 {
            self.gather(assembly);
        }
        for member in self.scratch.members[assembly.members()]
            .iter_mut()
            .filter(|member| member.moves())
        {
            let slot = member.body.slot();
            let drift = (self.motions[slot].angular, self.movements[slot].linear);
            member.advance(
                &mut self.bodies[member.body],
                drift,
                self.timing.substep,
                self.guard,
            );
        }
        if assembly.is_whole == 0 || assembly.is_shared != 0 {
            self.strain(assembly);
        }
        if assembly.is_whole != 0 && assembly.fastest > SLIGHT_CORRECTION {
            self.block(range(assembly.rows))
                .solve(Goal::TakeBack(&mut assembly.credit));
        }
        // Each change of inertia loses a little spin, so a steady whirl keeps what the step began with.
        if assembly.was_shaking != 0 || assembly.is_whole == 0 {
            self.reweigh(assembly);
        } else {
            self.for_each_dynamic(assembly, |member, _, body, guard| {
                member.follow_frame(body, guard)
            });
        }
        self.measure(assembly, true);
        if assembly.is_shared != 0 {
            self.scatter(assembly);
        }
    }

    fn relax(&mut self, assembly: &mut Assembly) {
        let (is_whole, mut credit) = (
            assembly.is_whole != 0,
            assembly.credit * Scale::power_of_two(-1),
        );
        self.for_each_block(assembly, |rigging, links, rows| {
            rigging
                .block(rows.clone())
                .solve(Goal::Relax(is_whole.then_some(&mut credit)));
            while rigging.break_weakest(links.clone(), rows.clone()) {
                rigging.block(rows.clone()).solve(Goal::Relax(None));
            }
            for link in &rigging.scratch.links[links] {
                for row in &mut rigging.scratch.rows[link.rows()] {
                    rigging.guard.clamped |= row.impulse.abs() >= link.ceiling;
                    row.total = (row.total + row.impulse).within(Long::MAX);
                    if row.role == Role::SPRING {
                        row.carry_over();
                    }
                }
            }
        });
        assembly.credit = credit;
    }

    /// Breaks the joint of a block that is most overloaded, if any is. Its neighbours may then hold.
    #[inline(always)]
    fn break_weakest(&mut self, links: Range<usize>, rows: Range<usize>) -> bool {
        let mut weakest: Option<(usize, Scale)> = None;
        for index in links {
            let link = &self.scratch.links[index];
            if link.can_break != 0
                && let Some(borne) = link.bearable_share(
                    &self.joints[link.joint],
                    &self.scratch.rows[link.rows()],
                    self.timing.substep,
                )
                && weakest.is_none_or(|(_, least)| least.exceeds(borne))
            {
                weakest = Some((index, borne));
            }
        }
        weakest.is_some_and(|(index, borne)| {
            self.snap(index, borne, rows);
            true
        })
    }

    #[cold]
    fn snap(&mut self, index: usize, borne: Scale, rows: Range<usize>) {
        let link = &mut self.scratch.links[index];
        let own = link.rows();
        link.snap(&mut self.scratch.rows[own.clone()], borne);
        self.block(own.clone()).apply();
        self.block(rows.clone()).factor(own.start - rows.start);
    }

    /// After the last substep: keeps what the next step needs, and marks the joints that broke.
    pub fn finish(&mut self, assembly: &Assembly) {
        for link in &self.scratch.links[assembly.links()] {
            let joint = &mut self.joints[link.joint];
            joint.is_broken = link.is_broken.into();
            (joint.memory.credit, joint.memory.was_shaking) =
                (assembly.credit, assembly.was_shaking);
            joint.memory.was_loose = (assembly.is_whole == 0).into();
            if link.remember(joint, &self.scratch.rows[link.rows()], self.timing) {
                // However slow a motor is, it must not be put to sleep.
                for body in joint.bodies.iter().filter_map(|body| body.some()) {
                    self.bodies[body].slow_steps = 0;
                }
            }
        }
        for member in self.scratch.members[assembly.members()]
            .iter()
            .filter(|member| member.is_dynamic())
        {
            // It has been turned already.
            self.movements[member.body.slot()].angular = V3::ZERO;
        }
    }
}
