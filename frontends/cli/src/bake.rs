//! `truestep bake`.

use std::cmp::Reverse;
use std::path::PathBuf;

use serde_json::json;
use truestep_host::{Error, LoadedLevel, refuse_overwriting, write_whole};

use crate::footprint::{self, Item, sum};
use crate::size::{Room, Size};
use crate::{Result, console, progress};

/// The firmware's stack and code on an ARM chip, without deformables and with. `cargo xtask cross` checks that they are enough.
const FIRMWARE: [Room; 2] = [
    Room {
        ram: 41 << 10,
        flash: 736 << 10,
    },
    Room {
        ram: 41 << 10,
        flash: 960 << 10,
    },
];

/// The most rows of the table, and of the advice on a budget.
const ROWS: usize = 12;
const CUTS: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level's .toml source or its folder, a built-in level's name, or a baked level
    level: PathBuf,
    /// Where to write the baked level
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fail, and say what to cut, unless it fits a chip of this size, such as 192K,1M
    #[arg(long, value_name = "RAM,FLASH")]
    fit: Option<Room>,
    /// What the program itself takes of the chip. The default is the stock firmware's
    #[arg(long, value_name = "RAM,FLASH")]
    program: Option<Room>,
    /// Leave out the textures, the render meshes and the drawn terrain
    #[arg(long)]
    bare: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result {
    let mut level =
        progress::showing(|progress| LoadedLevel::open_showing(&arguments.level, progress))?;
    level
        .notes
        .iter()
        .for_each(|note| console::tell("note", note));
    if arguments.bare {
        level.bytes = level.parse()?.write_bare(Vec::new()).into();
    }
    let has_deformables = level.parse()?.deformable_count() > 0;
    let program = arguments
        .program
        .unwrap_or(FIRMWARE[usize::from(has_deformables)]);
    let mut items = footprint::of(&level.start_to_inspect()?);
    items.sort_by_key(|item| Reverse(item.room.ram + item.room.flash));
    if let Some(budget) = arguments.fit {
        let fits = check(&items, program, budget);
        if fits.is_err() && arguments.json {
            console::print(to_json(&items, program))?;
        }
        fits.map_err(|cause| Error::new(&level.label, cause))?;
    }
    refuse_overwriting(&level.files, &[&arguments.out])?;
    write_whole(&arguments.out, &level.bytes)?;
    match arguments.json {
        true => console::print(to_json(&items, program)),
        false => console::print(format_args!(
            "{}\nwrote {}",
            to_text(&items, program),
            arguments.out.display()
        )),
    }
}

fn to_json(items: &[Item], program: Room) -> serde_json::Value {
    let room = |room: Room| json!({ "ram": room.ram, "flash": room.flash });
    let item = |item: &Item| {
        let Room { ram, flash } = item.room;
        json!({ "kind": item.kind, "what": item.what, "ram": ram, "flash": flash })
    };
    json!({
        "level": room(sum(items)),
        "program": room(program),
        "items": items.iter().map(item).collect::<Vec<_>>(),
    })
}

fn to_text(items: &[Item], program: Room) -> String {
    let (shown, others) = items.split_at(items.len().min(ROWS));
    let more = format!("{} smaller things", others.len());
    let totals = [
        ("the level", sum(items)),
        ("with the program", sum(items) + program),
    ];
    let rows = shown.iter().map(|item| (item.what.as_str(), item.room));
    let rows = rows
        .chain((!others.is_empty()).then(|| (more.as_str(), sum(others))))
        .chain(totals);
    let cell = |bytes| {
        if bytes > 0 {
            Size(bytes).to_string()
        } else {
            String::new()
        }
    };
    let lines = rows
        .map(|(what, room)| format!("\n{:>11} {:>11}   {what}", cell(room.ram), cell(room.flash)));
    format!("{:>11} {:>11}{}", "RAM", "flash", lines.collect::<String>())
}

fn check(items: &[Item], program: Room, budget: Room) -> std::result::Result<(), String> {
    let ram = shortfall("RAM", |room| room.ram, items, program, budget);
    let flash = shortfall("flash", |room| room.flash, items, program, budget);
    match ram.is_empty() && flash.is_empty() {
        true => Ok(()),
        false => Err(format!("it does not fit{ram}{flash}")),
    }
}

/// Lines that say what to cut of one kind of memory, or none.
fn shortfall(
    kind: &str,
    of: fn(Room) -> u64,
    items: &[Item],
    program: Room,
    budget: Room,
) -> String {
    let (needs, has) = (of(sum(items) + program), of(budget));
    if needs <= has {
        return String::new();
    }
    let (over, own) = (Size(needs - has), Size(of(program)));
    let mut text = format!(
        "\nit needs {} of {kind}, which is {over} more than {}:",
        Size(needs),
        Size(has)
    );
    let mut largest: Vec<_> = items.iter().filter(|item| of(item.room) > 0).collect();
    largest.sort_by_key(|item| Reverse(of(item.room)));
    let cuts = if of(program) < has { CUTS } else { 0 };
    for item in largest.into_iter().take(cuts) {
        text += &format!(
            "\n{:>11}   {}: {}",
            Size(of(item.room)),
            item.what,
            item.advice
        );
    }
    if of(program) > 0 {
        let what = if cuts > 0 {
            "the program"
        } else {
            "the program alone leaves no room"
        };
        text += &format!(
            "\n{own:>11}   {what}: fewer cargo features take less, and --program says how much"
        );
    }
    text
}
