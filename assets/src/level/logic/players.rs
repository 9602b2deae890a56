//! `rules.players` and `rules.turn`.

use truestep_game::MAX_PLAYERS;

use super::Reader;
use crate::error::Result;
use crate::source::{Allowed, Table};

impl<'a> Reader<'_, 'a> {
    pub(super) fn read_players(&mut self, root: &Table<'a>) -> Result<()> {
        let Some(rules) = root.get::<Table<'a>>("rules")? else {
            return Ok(());
        };
        let count = rules.map("players", |value| {
            let (count, vehicles) = (value.count(Allowed(1..=MAX_PLAYERS as u32, ""))?, self.scene.vehicles.len());
            if count as usize > vehicles.max(1) && !rules.has("turn") {
                return Err(value.refuse(format_args!(
                    "each player needs a [[vehicle]], and the level has {vehicles}; or name a variable in `turn`"
                )));
            }
            Ok(count as u8)
        })?;
        let turn = rules.map("turn", |value| {
            let name: &str = value.to()?;
            match self
                .logic
                .variable_names
                .iter()
                .position(|own| *own == name)
            {
                _ if count <= Some(1) => Err(value.refuse("turns need `players` of 2 or more")),
                None => Err(value.refuse("it must be the name of one of the [variables]")),
                Some(index) => Ok(index as u8),
            }
        })?;
        (self.logic.players.count, self.logic.players.turn) = (count.unwrap_or(1), turn);
        Ok(())
    }
}
