//! Refuses triggers that would set each other off for ever through their variables alone.
//!
//! It plays the `when` triggers that need nothing of the world: from the start, and then after each other trigger.

use truestep::Real;
use truestep_game::logic::{Cause, Deed, Op};

use super::{Logic, Trigger};
use crate::error::Result;
use crate::{formula, work};

/// What still goes off after so many steps in a row never stops: ten seconds.
const PATIENCE: usize = 600;

#[derive(Clone)]
struct Model {
    /// `None` for one that depends on the world.
    variables: Vec<Option<Real>>,
    /// For each trigger: whether its formula held, and whether it has gone off its once.
    held: Vec<bool>,
    spent: Vec<bool>,
}

pub(super) fn check(logic: &Logic<'_>) -> Result<()> {
    let mut start = Model {
        variables: logic.variables.iter().copied().map(Some).collect(),
        held: vec![false; logic.triggers.len()],
        spent: vec![false; logic.triggers.len()],
    };
    start.settle(&logic.triggers)?;
    logic.triggers.iter().try_for_each(|trigger| {
        let mut model = start.clone();
        model.go_off(trigger);
        model.settle(&logic.triggers)
    })
}

impl Model {
    fn value(&self, ops: &[Op]) -> Option<Real> {
        formula::partly(ops, &|index| self.variables[index])
    }

    fn holds(&self, ops: &[Op]) -> Option<bool> {
        if ops.is_empty() {
            Some(true)
        } else {
            self.value(ops).map(|value| value != 0)
        }
    }

    fn settle(&mut self, triggers: &[Trigger<'_>]) -> Result<()> {
        let mut restless = vec![false; triggers.len()];
        for step in 0..PATIENCE {
            let gone_off: Vec<_> = (0..triggers.len())
                .filter(|&index| self.try_trigger(index, &triggers[index]))
                .collect();
            if gone_off.is_empty() {
                return Ok(());
            }
            for index in gone_off {
                let trigger = &triggers[index];
                let ops = (trigger.statements.iter())
                    .map(|own| 1 + own.condition.len() + own.arguments.len());
                trigger.table.once().spend(work::of(ops.sum(), work::OP))?;
                restless[index] |= step > PATIENCE / 2;
            }
        }
        let culprits: Vec<_> = triggers
            .iter()
            .zip(restless)
            .filter(|(_, is)| *is)
            .map(|(trigger, _)| trigger.table)
            .collect();
        let lines: Vec<_> = culprits
            .iter()
            .map(|table| table.line().to_string())
            .collect();
        Err(culprits[0].error(format_args!(
            "the triggers at lines {} would set each other off without end, through their variables; \
             for something that repeats, use `every`",
            lines.join(", ")
        )))
    }

    fn try_trigger(&mut self, index: usize, trigger: &Trigger<'_>) -> bool {
        if trigger.cause != Cause::When || self.spent[index] {
            return false;
        }
        let holds = self.holds(&trigger.watch) == Some(true);
        let is_due = holds && !self.held[index] && self.holds(&trigger.condition) == Some(true);
        (self.held[index], self.spent[index]) = (holds, trigger.once && is_due);
        if is_due {
            self.go_off(trigger);
        }
        is_due
    }

    fn go_off(&mut self, trigger: &Trigger<'_>) {
        // Statements before the first are skipped, and those before the second may be.
        let (mut skipped, mut doubtful) = (0, 0);
        for (index, statement) in trigger.statements.iter().enumerate() {
            let holds = if index < skipped {
                Some(false)
            } else {
                self.holds(&statement.condition)
            };
            match (statement.deed, holds) {
                (Deed::Block(length), Some(false)) => {
                    skipped = skipped.max(index + 1 + length as usize)
                }
                (Deed::Block(length), None) => doubtful = doubtful.max(index + 1 + length as usize),
                (Deed::Set(variable), Some(true) | None) => {
                    let is_sure = holds.is_some() && index >= doubtful;
                    self.variables[usize::from(variable)] =
                        self.value(&statement.arguments).filter(|_| is_sure);
                }
                _ => {}
            }
        }
    }
}
