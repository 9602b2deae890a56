//! Esri ASCII grids.

use crate::files::*;

fn clean() -> String {
    grid([30, 20], 2.5, |x, z| 100.0 + 0.1 * x + (z / 7.0).sin())
}

fn with_header(corner: &str, cell: &str) -> String {
    format!("ncols 2\nnrows 2\n{corner}\n{cell}\n1 2\n3 4\n")
}

#[test]
fn a_grid_as_people_save_it_gives_the_level_of_a_clean_one() {
    let level = |bytes: &[u8]| {
        let folder = with_file("a.asc", bytes);
        folder.expect(0, "import a.asc --out out");
        ["out/level.toml", "out/height.png"].map(|name| folder.read(name))
    };
    let (text, wanted) = (clean(), level(clean().as_bytes()));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let variants: [Vec<u8>; 11] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', " \r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\t").into(),
        text.to_uppercase().into(),
        format!("\n{}", text.replace('\n', "\n\n")).into(),
        text.trim_end().into(),
        text.replace('.', ",").into(),
        text.replace("xllcorner 500000", "xllcenter 500001.25")
            .into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert!(level(variant) == wanted, "variant {index}");
    }
}

#[test]
fn an_arc_second_at_a_longitude_and_latitude_is_taken_as_degrees_with_a_note() {
    let folder = with_file(
        "a.asc",
        with_header("xllcorner -104.3\nyllcorner 60", "cellsize 0.000277777778"),
    );
    assert!(
        folder
            .expect(0, "inspect a.asc")
            .1
            .contains("taken as degrees; --ground-unit")
    );
    assert_near(
        &folder.json("inspect a.asc")["cell"],
        &[55_800.0 / 3600.0, 111_412.0 / 3600.0],
        0.001,
    );
}

#[test]
fn a_small_cell_that_could_be_either_is_refused_until_the_user_says() {
    let folder = with_file(
        "a.asc",
        with_header("xllcorner 10\nyllcorner 60", "dx 0.02\ndy 0.03"),
    );
    folder.refuses(
        "inspect a.asc",
        &["a.asc", "degrees or in metres", "--ground-unit"],
    );
    assert_near(
        &folder.json("inspect a.asc --ground-unit metres")["cell"],
        &[0.02, 0.03],
        0.0,
    );
}

#[test]
fn a_prj_file_settles_the_units() {
    let globe =
        r#"GEOGCS["NAD83",DATUM["D",SPHEROID["GRS",6378137,298.25]],UNIT["Degree",0.01745]]"#;
    let plane = format!(r#"PROJCS["Plane",{globe},PROJECTION["Lambert"],UNIT["Foot",0.3048]]"#);
    let folder = with_file(
        "a.asc",
        with_header("xllcorner 10\nyllcorner 59.99", "cellsize 0.01"),
    );
    for (prj, cell, first) in [
        (globe.to_owned(), 558.0, 1.0),
        (
            format!(r#"{plane},VERTCS["NAVD",UNIT["Foot",0.3048]]"#),
            0.003048,
            0.3048,
        ),
        (
            "Projection UTM\r\nZunits FEET\r\nUnits METERS\r\n".to_owned(),
            0.01,
            0.3048,
        ),
    ] {
        folder.write("a.prj", prj);
        let got = folder.json("inspect a.asc --at 0,0");
        assert!(
            (got["cell"][0].as_f64().unwrap() / cell - 1.0).abs() < 1e-4,
            "{got}"
        );
        assert_near(&got["values"], &[first], 1e-6);
    }
    folder.write("a.prj", plane);
    folder.refuses("inspect a.asc", &["--height-unit"]);
}

#[test]
fn a_fault_is_refused_with_its_line_and_cause() {
    let text = clean().replace('\n', "\r\n");
    for (text, words) in [
        (
            text[..text.len() / 2].to_owned(),
            &["truncated", "30 x 20"][..],
        ),
        (format!("{text}1"), &["line 27", "too many values"]),
        (
            text.replacen("100.2500", "1OO", 1),
            &["line 7", "`1OO` is not a number"],
        ),
        (
            text.replacen(" 100.2500 ", ";100.2500;", 1),
            &["line 7", "semicolons"],
        ),
        (
            text.replace("cellsize", "celsize"),
            &["line 5", "`celsize`", "cellsize"],
        ),
        (
            text.replace("cellsize 2.5", "cellsize 0"),
            &["larger than 0"],
        ),
        (text.replace("nrows 20", ""), &["lacks `nrows`"]),
        (text.replace("nrows 20", "nrows 20.5"), &["whole number"]),
        (text.replace("nrows 20", "nrows 1e18"), &["268435456"]),
        (text.replace("nrows 20", "nrows 8000000"), &["truncated"]),
        (grid([3, 3], 1.0, |_, _| -9999.0), &["no data"]),
        (
            grid([3, 3], 1.0, |x, _| if x > 1.0 { -32768.0 } else { 5.0 }),
            &["-32768", "--nodata"],
        ),
        (
            grid([3, 3], 1.0, |x, _| if x > 1.0 { -999.0 } else { 5.0 }),
            &["column 1", "1004 m", "--nodata"],
        ),
        (String::new(), &["empty"]),
    ] {
        with_file("a.asc", text).refuses("import a.asc --out out", &[&["a.asc"], words].concat());
    }
}
