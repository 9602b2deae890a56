//! Holds the chips' figures to those recorded in benches/budgets.json. None of them is a time.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::chips::{self, Core, Row};
use super::{chip_tables, folder};
use crate::table::thousands;
use crate::target::rustc_fact;

/// How much worse than its budget a figure may be.
const TOLERANCE_PERCENT: u64 = 5;

const RECORD: &str = "`cargo xtask bench check --record`";

#[derive(Deserialize, Serialize)]
struct Budgets {
    /// The compiler's version, on which every figure depends.
    rust: String,
    rows: BTreeMap<String, Figures>,
}

/// Instructions a step, and bytes.
#[derive(Clone, Copy, Deserialize, Serialize)]
struct Figures {
    mean: u64,
    worst: u64,
    flash: u64,
    ram: u64,
}

pub fn run(record: bool, is_short: bool) -> Result<()> {
    let path = folder().join("budgets.json");
    if record {
        fs::write(
            &path,
            serde_json::to_string_pretty(&measure(false)?)? + "\n",
        )?;
        println!("Recorded in {}.", path.display());
        return Ok(());
    }
    let read = || anyhow::Ok(serde_json::from_str(&fs::read_to_string(&path)?)?);
    let mut recorded: Budgets =
        read().with_context(|| format!("{} (made by {RECORD})", path.display()))?;
    let measured = measure(is_short)?;
    if is_short {
        recorded
            .rows
            .retain(|row, _| measured.rows.contains_key(row));
    }
    let gains = compare(&recorded, &measured)?;
    println!("No figure is more than {TOLERANCE_PERCENT}% over its budget.");
    if !gains.is_empty() {
        println!(
            "{RECORD} would protect these gains:\n  {}",
            gains.join("\n  ")
        );
    }
    Ok(())
}

fn measure(is_short: bool) -> Result<Budgets> {
    let rows = chips::measure(None, is_short.then_some(Core::M4), is_short)?;
    chip_tables::print(&rows);
    let entry = |row: &Row| {
        let name = format!("{}, {}", row.core.chip().name, row.scene.name());
        let (mean, worst, flash, ram) = (row.mean, row.worst, row.flash, row.ram());
        (
            name,
            Figures {
                mean,
                worst,
                flash,
                ram,
            },
        )
    };
    Ok(Budgets {
        rust: rustc_fact("release")?,
        rows: rows.iter().map(entry).collect(),
    })
}

/// Fails on each figure that is worse by more than the tolerance, and returns those as much better.
fn compare(recorded: &Budgets, measured: &Budgets) -> Result<Vec<String>> {
    let (mut faults, mut gains) = (Vec::new(), Vec::new());
    for (row, now) in &measured.rows {
        let Some(then) = recorded.rows.get(row) else {
            faults.push(format!("{row}: has no budget"));
            continue;
        };
        for (figure, budget, value) in [
            ("mean", then.mean, now.mean),
            ("worst", then.worst, now.worst),
            ("flash", then.flash, now.flash),
            ("RAM", then.ram, now.ram),
        ] {
            if 100 * value.abs_diff(budget) > TOLERANCE_PERCENT * budget {
                let percent = 100.0 * (value as f64 / budget as f64 - 1.0);
                let list = if value > budget {
                    &mut faults
                } else {
                    &mut gains
                };
                let (value, budget) = (thousands(value), thousands(budget));
                list.push(format!(
                    "{row}: {figure} is {value}, {percent:+.1}% on {budget}"
                ));
            }
        }
    }
    let lost = recorded
        .rows
        .keys()
        .filter(|row| !measured.rows.contains_key(*row));
    faults.extend(lost.map(|row| format!("{row}: was not measured")));
    if !faults.is_empty() {
        let (faults, advice) = (faults.join("\n  "), advice(&recorded.rust, &measured.rust));
        bail!("not within {TOLERANCE_PERCENT}% of benches/budgets.json:\n  {faults}\n{advice}");
    }
    Ok(gains)
}

fn advice(recorded: &str, rust: &str) -> String {
    if recorded == rust {
        return format!("If that cost is meant, run {RECORD} and commit the file.");
    }
    format!(
        "The budgets are from Rust {recorded} and this is Rust {rust}, so the compiler may be the cause.\n\
         To judge a change, run `cargo +{recorded} xtask setup` and `cargo +{recorded} xtask bench check`.\n\
         To move to Rust {rust}, run {RECORD} with no other change, and commit the file."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budgets(rust: &str, [mean, worst, flash, ram]: [u64; 4]) -> Budgets {
        let rows = [(
            "chip".to_owned(),
            Figures {
                mean,
                worst,
                flash,
                ram,
            },
        )]
        .into();
        let rust = rust.to_owned();
        Budgets { rust, rows }
    }

    #[test]
    fn each_figure_may_grow_by_five_percent_and_no_more() {
        let recorded = budgets("1.95.0", [1000; 4]);
        assert!(compare(&recorded, &budgets("1.95.0", [1050; 4])).is_ok());
        for (index, name) in ["mean", "worst", "flash", "RAM"].iter().enumerate() {
            let mut figures = [1000; 4];
            figures[index] = 1051;
            let error = compare(&recorded, &budgets("1.95.0", figures)).unwrap_err();
            let expected = format!("chip: {name} is 1,051, +5.1% on 1,000");
            assert!(error.to_string().contains(&expected), "{error}");
        }
    }

    #[test]
    fn a_gain_passes_and_is_named() {
        let recorded = budgets("1.95.0", [1000; 4]);
        let gains = compare(&recorded, &budgets("1.95.0", [500, 990, 1000, 1000]));
        assert_eq!(gains.unwrap(), ["chip: mean is 500, -50.0% on 1,000"]);
    }

    #[test]
    fn a_row_that_only_one_side_has_fails() {
        let (full, mut empty) = (budgets("1.95.0", [1; 4]), budgets("1.95.0", [1; 4]));
        empty.rows.clear();
        assert!(compare(&full, &empty).is_err());
        assert!(compare(&empty, &full).is_err());
    }

    #[test]
    fn another_compiler_is_held_to_the_same_budgets_and_is_named() {
        let recorded = budgets("1.95.0", [1000; 4]);
        assert!(compare(&recorded, &budgets("1.96.0", [1000; 4])).is_ok());
        let error = compare(&recorded, &budgets("1.96.0", [2000; 4])).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("cargo +1.95.0 xtask bench check")
        );
    }
}
