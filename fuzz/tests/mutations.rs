//! A short and seeded run of each target, and the inputs that once found a fault.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use truestep::Rng;
use truestep_fuzz::TARGETS;
use truestep_tests::pick;

/// Numbers at the ends of ranges, as text.
const NUMBERS: [&str; 8] = [
    "0",
    "-1",
    "1e-9",
    "4294967296",
    "2147483647",
    "-2147483648",
    "1e300",
    "65536",
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.below(bytes.len() as u32) as usize;
    if str::from_utf8(bytes).is_ok()
        && let Some(digit) = bytes[at..].iter().position(u8::is_ascii_digit)
    {
        let start = at + digit;
        let length = bytes[start..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_digit() || byte == b'.')
            .count();
        bytes.splice(start..start + length, pick(rng, &NUMBERS).bytes());
    } else {
        bytes[at] = [0, 0x7f, 0x80, 0xff, rng.below(256) as u8][rng.below(5) as usize];
    }
}

fn try_out(name: &str, cases: u32) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("found")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == name) {
            let bytes = fs::read(&path).unwrap();
            assert!(
                catch_unwind(|| (target.run)(&bytes)).is_ok(),
                "{}",
                path.display()
            );
        }
    }
    let (seeds, mut rng, mut accepted) = ((target.seeds)(), Rng::new(1), 0);
    for (case, seed) in (0..cases).zip(seeds.iter().cycle()) {
        let mut bytes = seed.clone();
        (0..=rng.below(2)).for_each(|_| mutate(&mut bytes, &mut rng));
        let outcome = catch_unwind(|| (target.run)(&bytes));
        accepted += u32::from(outcome.unwrap_or_else(|_| panic!("case {case} of {name}")));
    }
    assert!(
        accepted > cases / 10,
        "only {accepted} got past the reader's first checks"
    );
}

#[test]
fn a_changed_level_is_refused_or_plays() {
    try_out("level", 1500);
}

#[test]
fn a_changed_replay_is_refused_or_plays() {
    try_out("replay", 500);
}

#[test]
fn a_changed_save_is_refused_or_read() {
    try_out("save", 500);
}

#[test]
fn a_changed_source_is_refused_or_bakes() {
    try_out("source", 400);
}

#[test]
fn a_changed_grid_is_refused_or_read() {
    try_out("grid", 500);
}

#[test]
fn changed_datagrams_end_a_match_at_worst() {
    try_out("packets", 60);
}

#[test]
fn any_calls_leave_a_world_that_rolls_back() {
    try_out("calls", 80);
}
