//! Readies an assembly for a step: whether it is solved whole, and where its rows lie.

use super::assembly::{Assembly, Rigging};
use super::scale::Scale;
use super::scratch::{ENTRIES_PER_JOINT, Scratch};
use super::tuning::{LOOP_GIVE, WIDEST_BAND, WIDEST_MEAN_BAND};

impl Rigging<'_> {
    /// Readies an assembly whose members are new, and whose links know only them and their joints.
    pub fn prepare(&mut self, assembly: &mut Assembly) {
        for link in &mut self.scratch.links[assembly.links()] {
            let joint = &mut self.joints[link.joint];
            joint.unpin(self.timing);
            link.mount(joint, joint.ends(self.bodies), self.scratch.members);
        }
        let is_whole = assembly.is_knotted == 0 && self.mean_band(assembly).is_some();
        assembly.is_whole = is_whole.into();
        for member in self.scratch.members[assembly.members()]
            .iter_mut()
            .filter(|member| member.moves())
        {
            member.settle(&self.bodies[member.body], !is_whole);
        }
        self.make_rows(assembly);
        self.add_strain(assembly);
        for member in self.scratch.members[assembly.members()]
            .iter_mut()
            .filter(|member| member.moves())
        {
            member.start(
                &self.bodies[member.body],
                &self.motions[member.body.slot()],
                self.timing.substep,
                self.guard,
            );
        }
        self.measure(assembly, false);
    }

    /// The entries for each row of one factor of all its rows, rounded up. `None` if that would be too large.
    pub fn mean_band(&mut self, assembly: &Assembly) -> Option<usize> {
        let (links, members) = (
            &mut self.scratch.links[assembly.links()],
            &mut *self.scratch.members,
        );
        let (room, mut rows, mut entries) = (links.len() * ENTRIES_PER_JOINT, 0, 0);
        for link in links {
            link.row_count = self.joints[link.joint].settings.row_count();
            link.first_column = rows;
            for member in link.members {
                let member = &mut members[member as usize];
                member.first_row = member.first_row.min(rows);
                link.first_column = link.first_column.min(member.first_row);
            }
            let (count, before) = (link.row_count as usize, (rows - link.first_column) as usize);
            entries += count * before + count * count.saturating_sub(1) / 2;
            rows += link.row_count;
            if before + count > WIDEST_BAND || entries > room {
                return None;
            }
        }
        Some(entries.div_ceil(rows.max(1) as usize)).filter(|&band| band <= WIDEST_MEAN_BAND)
    }

    /// Gives each link its rows, and them their places in the factor.
    fn make_rows(&mut self, assembly: &mut Assembly) {
        let Scratch {
            links,
            members,
            rows,
            ..
        } = &mut self.scratch;
        let mut start = (assembly.links().start * ENTRIES_PER_JOINT) as u32;
        for link in &mut links[assembly.links()] {
            let joint = &self.joints[link.joint];
            link.weigh(
                joint,
                joint.ends(self.bodies),
                members,
                assembly.is_whole != 0,
            );
            link.first_row = assembly.rows[1];
            assembly.rows[1] += link.row_count;
            assembly.credit = joint.memory.credit;
            assembly.was_shaking |= joint.memory.was_shaking;
            let (give, first_column, index) = match (assembly.is_whole, link.closes_loop) {
                (0, _) => (LOOP_GIVE, 0, 0),
                (_, 0) => (
                    Scale::ZERO,
                    link.first_column,
                    link.first_row - assembly.rows[0],
                ),
                _ => (
                    LOOP_GIVE,
                    link.first_column,
                    link.first_row - assembly.rows[0],
                ),
            };
            link.give = give;
            let rows = &mut rows[link.rows()];
            link.recall(joint, rows);
            for (row, index) in rows.iter_mut().zip(index..) {
                (row.first, row.start) = (first_column, start);
                start += index - first_column;
            }
        }
    }
}
