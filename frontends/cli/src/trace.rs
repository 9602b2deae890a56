//! The CSV file that `run --trace` writes.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use truestep_host::{HostGame, Output};

use crate::Result;

const HEADER: &str = "step,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n";

/// Enough to tell every two values of the engine's scalar apart.
const DECIMALS: usize = 10;

pub struct Trace {
    output: Output,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self> {
        let mut output = Output::create(path)?;
        output.write(HEADER.as_bytes())?;
        Ok(Self { output })
    }

    /// Adds a row for each named body and chassis at the game's present step.
    pub fn sample(&mut self, game: &HostGame) -> Result {
        let level = game.level();
        let mut rows = String::new();
        for body in game.world().bodies() {
            let slot = game.slot_of(body.id());
            let Some(name) = slot.and_then(|slot| level.body_name(slot)) else {
                continue;
            };
            write!(rows, "{},{}", game.steps(), text_cell(name))?;
            let numbers = (body.position().to_array().into_iter())
                .chain(body.rotation().to_array())
                .chain(body.velocity().to_array())
                .chain(body.spin().to_array());
            for number in numbers {
                write!(rows, ",{number:.DECIMALS$}")?;
            }
            writeln!(rows, ",{}", u8::from(body.is_asleep()))?;
        }
        Ok(self.output.write(rows.as_bytes())?)
    }

    pub fn into_output(self) -> Output {
        self.output
    }
}

/// A cell that every reader takes as text. An apostrophe goes before what a spreadsheet would run as
/// a formula, and before an apostrophe, so that two names never become one.
fn text_cell(text: &str) -> Cow<'_, str> {
    let mut cell = Cow::from(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) || text.starts_with(['\t', '\r']) {
        cell = format!("'{cell}").into();
    }
    // Spreadsheets in many countries split at semicolons.
    if cell.contains([',', ';', '"', '\t', '\r', '\n']) {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}
