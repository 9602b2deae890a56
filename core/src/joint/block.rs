//! Solves a set of rows at once, within their bounds, by the active-set method.
//!
//! Each round solves the free rows exactly, and moves toward that solution until a row meets its bound
//! and is held. Once none does, held rows that want to leave are let go. No round can add energy, so it
//! is safe to stop after any.

use super::Member;
use super::row::{Aim, Role, Row, Status};
use super::scale::{Long, Scale};
use super::tuning::{NEAR_RELEASE, RELEASE, ROUNDS};
use crate::math::{Guard, Unit};

/// What a solve is for.
pub(super) enum Goal<'a> {
    /// The speeds that undo the joints' errors.
    Correct,
    /// The speeds that leave the errors as they are. Adds the energy that this takes to a credit.
    Relax(Option<&'a mut Scale>),
    /// The same along the arcs, but it leaves as much energy as the credit covers, and pays for that.
    TakeBack(&'a mut Scale),
}

pub(super) struct Block<'a> {
    pub rows: &'a mut [Row],
    /// Of all blocks.
    pub factor: &'a mut [Unit],
    pub members: &'a mut [Member],
    pub guard: &'a mut Guard,
}

impl Block<'_> {
    /// Gives the members each row's `work` as an impulse.
    pub fn apply(&mut self) {
        for row in self.rows.iter().filter(|row| row.work != Long::ZERO) {
            row.push(row.work, self.members);
        }
        for row in self.rows.iter() {
            for member in row.members {
                let member = &mut self.members[member as usize];
                if member.is_changed != 0 {
                    member.take_change(self.guard);
                }
            }
        }
    }

    /// Takes back a share of the impulse of each lock and stop.
    pub fn slacken(&mut self, share: Unit) {
        for row in self.rows.iter_mut() {
            row.work = match row.role {
                Role::LOCK | Role::LIMIT => -row.impulse.scaled(share),
                _ => Long::ZERO,
            };
            row.impulse += row.work;
        }
        self.apply();
    }

    pub fn solve(&mut self, mut goal: Goal<'_>) {
        let aim = match goal {
            Goal::Correct => Aim::Correct,
            Goal::TakeBack(_) => Aim::Arc,
            Goal::Relax(_) => Aim::Tangent,
        };
        let mut has_released = false;
        for round in 1..=ROUNDS {
            let largest = self.find_residuals(aim, round == 1);
            let dropped = self.substitute_forward(largest);
            let mut step = Scale::power_of_two(dropped);
            match &mut goal {
                Goal::Relax(Some(credit)) if round == 1 => {
                    **credit = **credit + self.energy(dropped)
                }
                Goal::TakeBack(credit) => {
                    let energy = self.energy(dropped);
                    if !energy.exceeds(**credit) {
                        **credit = **credit - energy;
                        return;
                    }
                    step = step * (Scale::ONE - credit.over(energy).root());
                    **credit = Scale::ZERO;
                }
                _ => {}
            }
            self.substitute_back();
            let mut changed = self.advance(step);
            self.apply();
            if changed.is_some() && round + 1 == ROUNDS {
                // The last round must reach the solution of the locks.
                changed = changed.into_iter().chain(self.hold_all_but_locks()).min();
            } else if changed.is_none() && round + 1 < ROUNDS && !matches!(goal, Goal::TakeBack(_))
            {
                changed = self.release(aim, !has_released);
                has_released = true;
            }
            let Some(from) = changed else {
                return;
            };
            self.factor(from);
        }
    }

    /// Puts each free row's residual in its `work`, and returns a bound on them.
    #[inline(always)]
    fn find_residuals(&mut self, aim: Aim, is_first: bool) -> Long {
        let mut bits = 0;
        for row in self.rows.iter_mut() {
            if row.role == Role::SPRING && is_first && aim != Aim::Correct {
                row.aims[1] = row.speed(self.members);
            }
            row.work = match row.status {
                Status::FREE => row.residual(row.speed(self.members), aim),
                _ => Long::ZERO,
            };
            bits |= row.work.abs().0;
        }
        Long(bits)
    }

    /// Adds `step` times each row's `work` to its impulse, or as much as their bounds allow, and leaves
    /// the change in `work`. Holds the rows that met a bound, and returns the first.
    #[inline(always)]
    fn advance(&mut self, mut step: Scale) -> Option<usize> {
        let room = |row: &Row| row.bounds()[usize::from(row.work > Long::ZERO)] - row.impulse;
        let times = |step: Scale, work: Long| {
            if step == Scale::ONE {
                work
            } else {
                step.of(work)
            }
        };
        let mut blocking = None;
        for (index, row) in self.rows.iter().enumerate() {
            if times(step, row.work).abs() > room(row).abs() {
                step = Scale::from(room(row)).over(row.work.into());
                blocking = Some(index);
            }
        }
        let mut first = None;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if blocking.is_none() {
                row.work = times(step, row.work);
            } else if row.work != Long::ZERO {
                let (room, wanted) = (room(row), times(step, row.work));
                if blocking == Some(index) || wanted.abs() >= room.abs() {
                    (row.work, row.status) = (room, Status::HELD);
                    first = first.or(Some(index));
                } else {
                    row.work = wanted;
                }
            }
            row.impulse += row.work;
        }
        first
    }

    fn hold_all_but_locks(&mut self) -> Option<usize> {
        let mut first = None;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if row.status == Status::FREE && row.role != Role::LOCK {
                row.status = Status::HELD;
                first = first.or(Some(index));
            }
        }
        first
    }

    /// Frees the held rows that want to leave their bounds, and returns the first.
    #[inline(always)]
    fn release(&mut self, aim: Aim, is_eager: bool) -> Option<usize> {
        let mut is_any_due = false;
        for row in self
            .rows
            .iter_mut()
            .filter(|row| row.status == Status::HELD)
        {
            let speed = row.speed(self.members);
            if row.role == Role::LIMIT && row.impulse == Long::ZERO {
                row.is_high = (speed + speed > row.aims[0] + row.aims[1]).into();
            }
            let residual = row.residual(speed, aim).shifted(row.exponent);
            // How much it wants to move in a direction that it can.
            row.work = match row.bounds() {
                [low, _] if row.impulse <= low => residual,
                [_, high] if row.impulse >= high => -residual,
                _ => Long::MAX,
            };
            is_any_due |= row.work > RELEASE;
        }
        if !is_any_due {
            return None;
        }
        let least = if is_eager { -NEAR_RELEASE } else { RELEASE };
        let mut first = None;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if row.status == Status::HELD && row.work > least {
                row.status = Status::FREE;
                first = first.or(Some(index));
            }
        }
        first
    }
}
