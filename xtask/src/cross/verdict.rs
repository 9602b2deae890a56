//! What each target said of each replay, and whether that is a pass.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::figures::field;
use crate::table::markdown;

/// A golden that is too large for a chip is left out there, except these.
const MUST_FIT_EVERY_CHIP: [&str; 1] = ["minnesota"];

/// What a target says of one replay. `truestep verify --json` prints a list of these.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Check {
    pub replay: String,
    lanes: Option<String>,
    steps: Option<u64>,
    pub hash: Option<String>,
    pub error: Option<String>,
    #[serde(skip)]
    pub too_large: bool,
}

/// One target with one width of lanes, and its checks or the reason that it made none.
pub struct Trial {
    target: String,
    lanes: &'static str,
    checks: Result<Vec<Check>, String>,
}

impl Trial {
    pub fn new(target: &str, lanes: &'static str, checks: Result<Vec<Check>>) -> Self {
        let checks = checks.map_err(|error| format!("{error:#}"));
        Self {
            target: target.to_owned(),
            lanes,
            checks,
        }
    }

    fn check_of(&self, replay: &str) -> Result<&Check, String> {
        let checks = self
            .checks
            .as_ref()
            .map_err(|cause| format!("did not run: {cause}"))?;
        let check = checks.iter().find(|check| check.replay == replay);
        check.ok_or_else(|| "did not run this replay".to_owned())
    }
}

/// Reads a line of the firmware's log, if it is about a replay.
pub fn read_check(line: &str) -> Option<Check> {
    let (fields, error) = line
        .split_once(": ")
        .map_or((line, None), |(fields, error)| (fields, Some(error)));
    Some(Check {
        replay: field(fields, "replay").ok()?,
        lanes: field(fields, "lanes").ok(),
        steps: field(fields, "steps").ok(),
        hash: field(fields, "hash").ok(),
        error: error.map(str::to_owned),
        too_large: field::<u64>(fields, "free").is_ok(),
    })
}

/// Prints the table, and fails unless every trial agrees with `reference`.
pub fn report(reference: &[Check], trials: &[Trial]) -> Result<()> {
    let (mut rows, mut faults) = (Vec::new(), Vec::new());
    for expected in reference {
        let name = Path::new(&expected.replay).file_name().unwrap_or_default();
        let name = name.display().to_string();
        for trial in trials {
            let (target, lanes) = (trial.target.clone(), trial.lanes.to_owned());
            let result = judge(expected, trial).unwrap_or_else(|fault| {
                faults.push(format!("{target}, {lanes}, {name}: {fault}"));
                "FAILED".to_owned()
            });
            let check = trial
                .check_of(&expected.replay)
                .cloned()
                .unwrap_or_default();
            let steps = check.steps.map_or(String::new(), |steps| steps.to_string());
            let hash = check.hash.unwrap_or_default();
            rows.push([target, lanes, name.clone(), steps, hash, result]);
        }
    }
    let header = ["target", "lanes", "replay", "steps", "hash", "result"];
    println!("\n{}", markdown(header, &rows));
    let (failed, all, faults) = (faults.len(), rows.len(), faults.join("\n  "));
    ensure!(failed == 0, "{failed} of {all} checks failed:\n  {faults}");
    Ok(())
}

/// What the table says of one replay on one target: a pass or a fault.
fn judge(expected: &Check, trial: &Trial) -> Result<String, String> {
    let check = trial.check_of(&expected.replay)?;
    let is_golden = Path::new(&check.replay).is_relative();
    let optional = is_golden && !MUST_FIT_EVERY_CHIP.contains(&&*check.replay);
    let lanes = check.lanes.as_deref().unwrap_or("no");
    match &check.error {
        Some(error) if check.too_large && optional => Ok(format!("left out: {error}")),
        Some(error) => Err(error.clone()),
        None if lanes != trial.lanes => Err(format!("ran on {lanes} lanes")),
        // A host that failed stopped early, and the recorded hashes are then the only reference.
        None if expected.error.is_none()
            && (check.steps, &check.hash) != (expected.steps, &expected.hash) =>
        {
            Err("does not end as on the host".to_owned())
        }
        None => Ok("ok".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "replay=minnesota lanes=scalar steps=9 hash=00ff";

    fn judge_log(lanes: &'static str, line: &str) -> Result<String, String> {
        let trial = Trial::new("chip", lanes, Ok(read_check(line).into_iter().collect()));
        judge(&read_check(GOOD).unwrap(), &trial)
    }

    #[test]
    fn only_the_hosts_hash_after_as_many_steps_passes() {
        assert!(judge_log("scalar", GOOD).is_ok());
        assert!(judge_log("scalar", &GOOD.replace("00ff", "00fe")).is_err());
        assert!(judge_log("scalar", &GOOD.replace("=9", "=8")).is_err());
    }

    #[test]
    fn a_difference_on_the_way_fails_with_the_targets_own_words() {
        let line = format!("{GOOD}: step 3 differs: by a bit");
        assert_eq!(
            judge_log("scalar", &line).unwrap_err(),
            "step 3 differs: by a bit"
        );
    }

    #[test]
    fn a_target_that_fell_back_to_scalar_lanes_fails() {
        assert_eq!(judge_log("neon", GOOD).unwrap_err(), "ran on scalar lanes");
    }

    #[test]
    fn a_target_that_did_not_run_or_said_nothing_fails() {
        let reference = [read_check(GOOD).unwrap()];
        for checks in [Err(anyhow::anyhow!("no emulator")), Ok(Vec::new())] {
            assert!(report(&reference, &[Trial::new("chip", "scalar", checks)]).is_err());
        }
    }

    #[test]
    fn only_an_optional_golden_may_be_too_large() {
        for (replay, passes) in [("lake", true), ("minnesota", false), ("/my.replay", false)] {
            let check =
                read_check(&format!("replay={replay} ram=99999 free=1: too large")).unwrap();
            let trial = Trial::new("chip", "scalar", Ok(vec![check.clone()]));
            assert_eq!(judge(&check, &trial).is_ok(), passes, "{replay}");
        }
    }
}
