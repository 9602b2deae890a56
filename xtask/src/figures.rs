//! Reads the figures that the firmware and the benchmarks print.

use std::str::FromStr;

use anyhow::{Context, Result};

/// The value of `key` in a log line made of `key=value` words.
pub fn field<T: FromStr>(line: &str, key: &str) -> Result<T> {
    let mut values = line
        .split_whitespace()
        .filter_map(|word| word.strip_prefix(key)?.strip_prefix('='));
    let value = values.next().and_then(|value| value.parse().ok());
    value.with_context(|| format!("no `{key}` in the log line `{line}`"))
}
