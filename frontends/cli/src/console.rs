//! Printing that does not panic when the reader has gone.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

pub use truestep_play::tell;

use crate::Result;

/// Prints a line of the result. A closed pipe is no error: its reader has all that it wanted.
pub fn print(line: impl Display) -> Result {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// A hash as every command prints it.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Names and their values, in two columns.
pub fn table<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = rows.iter().map(|row| row.0.len()).fold(10, usize::max);
    let lines = rows
        .iter()
        .map(|(name, value)| format!("{name:width$}  {value}"));
    lines.collect::<Vec<_>>().join("\n")
}
