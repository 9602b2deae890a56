//! The chips' figures beside their goals, as Markdown.

use super::chips::{Core, Row, Scene};
use super::verdict;
use crate::table::{markdown, thousands};

const KIB: u64 = 1024;

/// Two thirds of the cycles that a Cortex-M0+ at 133 MHz has for a step.
const M0_DEADLINE: u64 = 1_500_000;

pub fn print(rows: &[Row]) {
    let speeds: Vec<_> = rows.iter().map(speed_cells).collect();
    let header = [
        "chip", "scene", "steps", "mean", "goal", "worst", "goal", "hash",
    ];
    println!(
        "\nInstructions a step, or a frame of `lcd`:\n\n{}",
        markdown(header, &speeds)
    );
    let sizes: Vec<_> = rows.iter().map(size_cells).collect();
    let header = [
        "chip", "scene", "flash", "goal", "world", "stack", "statics", "RAM", "goal",
    ];
    println!("KiB:\n\n{}", markdown(header, &sizes));
    let mut notes: Vec<_> = rows.iter().flat_map(|row| &row.notes).collect();
    notes.dedup();
    notes.iter().for_each(|note| println!("{note}"));
}

fn mean_goal(row: &Row) -> Option<u64> {
    match (row.core, row.scene) {
        (Core::M4, Scene::MiniPyramid) => Some(250_000),
        (Core::M4, Scene::MiniPit) => Some(180_000),
        (Core::M4, Scene::Jeep) => Some(150_000),
        (Core::M4, Scene::Flag) => Some(200_000),
        (Core::M4, Scene::Slab) => Some(60_000),
        (Core::M4, Scene::Lcd) => Some(3_000_000),
        (Core::M0, Scene::MiniPyramid) => Some(1_400_000),
        (Core::M0, Scene::MiniPit) => Some(1_000_000),
        (Core::M0, Scene::Jeep) => Some(700_000),
        _ => None,
    }
}

fn worst_goal(row: &Row) -> Option<u64> {
    let twice = 2 * mean_goal(row)?;
    match (row.core, row.scene) {
        (Core::M0, Scene::MiniPit | Scene::Jeep) => Some(twice.min(M0_DEADLINE)),
        _ => Some(twice),
    }
}

/// For flash and for RAM, in KiB.
fn memory_goals(scene: Scene) -> [Option<u64>; 2] {
    match scene {
        Scene::MiniPyramid => [Some(96), Some(24)],
        Scene::Jeep | Scene::Lcd => [None, Some(32)],
        _ => [None, None],
    }
}

fn speed_cells(row: &Row) -> [String; 8] {
    [
        row.core.chip().name.to_owned(),
        format!("`{}`", row.scene.name()),
        thousands(row.steps),
        thousands(row.mean),
        goal_cell(row.mean, mean_goal(row), 1),
        thousands(row.worst),
        goal_cell(row.worst, worst_goal(row), 1),
        thousands(row.hash),
    ]
}

fn size_cells(row: &Row) -> [String; 9] {
    let kib = |bytes: u64| format!("{:.1}", bytes as f64 / KIB as f64);
    let [flash_goal, ram_goal] = memory_goals(row.scene);
    [
        row.core.chip().name.to_owned(),
        format!("`{}`", row.scene.name()),
        kib(row.flash),
        goal_cell(row.flash, flash_goal, KIB),
        kib(row.world),
        kib(row.stack),
        kib(row.statics),
        kib(row.ram()),
        goal_cell(row.ram(), ram_goal, KIB),
    ]
}

fn goal_cell(value: u64, goal: Option<u64>, unit: u64) -> String {
    let cell = |goal| format!("{}, {}", thousands(goal), verdict(value <= goal * unit));
    goal.map(cell).unwrap_or_default()
}
