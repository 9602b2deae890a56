//! Writes sources, and reads what came of them.

use std::fmt::Write;

use serde_json::Value;

use crate::support::Folder;

/// An ASCII grid in metres, whose south-west corner is at 500,000 east and 4,000,000 north.
pub fn grid([columns, rows]: [usize; 2], cell: f64, height: impl Fn(f64, f64) -> f64) -> String {
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner 500000\nyllcorner 4000000\ncellsize {cell}\nnodata_value -9999\n"
    );
    for row in 0..rows {
        let heights = (0..columns)
            .map(|column| format!("{:.4}", height(column as f64 * cell, row as f64 * cell)));
        writeln!(text, "{}", heights.collect::<Vec<_>>().join(" ")).unwrap();
    }
    text
}

pub fn with_file(name: &str, content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write(name, content);
    folder
}

pub fn png(
    [width, height]: [u32; 2],
    colour: png::ColorType,
    depth: png::BitDepth,
    pixels: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    bytes
}

#[track_caller]
pub fn assert_near(got: &Value, wanted: &[f64], tolerance: f64) {
    let numbers: Vec<_> = got
        .as_array()
        .unwrap()
        .iter()
        .map(|number| number.as_f64().unwrap())
        .collect();
    let is_near = numbers
        .iter()
        .zip(wanted)
        .all(|(got, wanted)| (got - wanted).abs() <= tolerance);
    assert!(
        is_near && numbers.len() == wanted.len(),
        "{numbers:?} should be {wanted:?}"
    );
}

/// The numbers after `key =` in `out/level.toml`, on the first such line after `table`.
pub fn level_numbers(folder: &Folder, table: &str, key: &str) -> Value {
    let text = String::from_utf8(folder.read("out/level.toml")).unwrap();
    let mut lines = text.lines().skip_while(|&line| line != table);
    serde_json::from_str(
        lines
            .find_map(|line| line.strip_prefix(&format!("{key} = ")))
            .unwrap(),
    )
    .unwrap()
}

/// The heights of `out/height.png` at some `--at` places, in metres.
pub fn level_heights(folder: &Folder, places: &str) -> Value {
    let range = level_numbers(folder, "[terrain]", "height");
    folder.json(&format!(
        "inspect out/height.png --heights {}:{} {places}",
        range[0], range[1]
    ))["values"]
        .clone()
}

#[track_caller]
pub fn assert_driver_wins(folder: &Folder) {
    let run = folder.json("run out --drive");
    assert_eq!(
        (run["outcome"].as_str(), run["flags"].to_string()),
        (Some("won"), "[]".into())
    );
}

/// What `import` printed about the route, and its metres.
pub fn route_of(summary: &str) -> (&str, f64) {
    let route = summary.lines().find_map(|line| line.strip_prefix("route"));
    let metres = route.unwrap().split_whitespace().next().unwrap();
    (route.unwrap(), metres.parse().unwrap())
}
