//! The start, the flag, the route and the map.

use crate::files::*;
use crate::support::Folder;

/// 120 m square, with a ridge from north to south that is 10 m high and 63° steep. It may have a gap.
fn ridge(has_gap: bool) -> Folder {
    let height = |x: f64, z: f64| {
        let from_gap = if has_gap {
            ((z - 20.0).abs() - 8.0).max(0.0)
        } else {
            99.0
        };
        50.0 + 2.0 * (5.0 - (x - 70.0).abs()).max(0.0).min(from_gap)
    };
    with_file("a.asc", grid([121, 121], 1.0, height))
}

fn map_colour(folder: &Folder, [x, z]: [f64; 2]) -> [u8; 3] {
    let bytes = folder.read("out/map.png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let [column, row] = [x, z].map(|metres| 20 + (metres / 120.0 * 880.0) as usize);
    pixels.as_chunks().0[row * width + column]
}

#[test]
fn the_route_goes_round_what_is_too_steep_and_the_map_shows_it() {
    let folder = ridge(true);
    let summary = folder
        .expect(0, "import a.asc --out out --start 100,30 --goal 100,100")
        .0;
    let (route, length) = route_of(&summary);
    // Straight to the gap's south end, through it and back is 170 m.
    assert!(
        (170.0..200.0).contains(&length) && route.ends_with("up to 0 degrees"),
        "{route}"
    );
    assert_driver_wins(&folder);
    let is_red = |[red, green, _]: [u8; 3]| red > 2 * u16::from(green).min(127) as u8;
    assert!(
        is_red(map_colour(&folder, [67.0, 80.0])) && !is_red(map_colour(&folder, [20.0, 20.0]))
    );
    assert_eq!(
        map_colour(&folder, [30.0, 100.0]),
        [255; 3],
        "the start's mark"
    );
}

#[test]
fn a_flag_that_cannot_be_reached_is_placed_with_a_note_and_no_route() {
    let folder = ridge(false);
    let (summary, notes) = folder.expect(0, "import a.asc --out out --start 100,30 --goal 100,100");
    assert!(
        notes.contains("cannot be reached") && summary.contains("route       none"),
        "{notes}"
    );
    assert_eq!(folder.json("inspect out")["has_goal"], true);
}

#[test]
fn what_the_user_leaves_open_is_placed_on_the_same_side_as_the_rest() {
    for (options, is_east) in [
        ("", false),
        ("--start 60,100", true),
        ("--goal 60,100", true),
    ] {
        let folder = ridge(false);
        folder.expect(0, &format!("import a.asc --out out {options}"));
        for table in ["[[vehicle]]", "[goal]"] {
            assert_eq!(
                level_numbers(&folder, table, "position")[0]
                    .as_f64()
                    .unwrap()
                    > 10.0,
                is_east,
                "{options}"
            );
        }
        assert_driver_wins(&folder);
    }
}

#[test]
fn the_jeep_starts_on_land_and_not_on_the_sea() {
    let folder = with_file(
        "a.asc",
        grid([61, 61], 30.0, |x, _| (0.12 * (x - 1300.0)).max(0.0)),
    );
    assert!(
        folder
            .expect(0, "import a.asc --out out")
            .1
            .contains("taken as sea")
    );
    assert!(
        level_numbers(&folder, "[[vehicle]]", "position")[0]
            .as_f64()
            .unwrap()
            > 400.0
    );
    assert_driver_wins(&folder);
}

#[test]
fn the_driver_reaches_the_flag_on_hills_of_every_cell_size() {
    for cell in [0.25_f64, 1.0, 3.0, 10.0, 90.0] {
        let wave = 6.0 * cell.max(2.0);
        let hills = |x: f64, z: f64| 500.0 + 0.6 * wave * (x / wave).sin() * (z / wave / 1.3).cos();
        let folder = with_file(
            "a.asc",
            grid([if cell < 1.0 { 400 } else { 100 }; 2], cell, hills),
        );
        folder.expect(0, "import a.asc --out out");
        assert_driver_wins(&folder);
    }
}

#[test]
fn the_jeep_climbs_what_the_map_allows_and_not_what_it_forbids() {
    let limit = truestep_assets::import::steepest_climb_degrees();
    for (degrees, climbs) in [(limit - 2.0, true), (limit + 2.0, false)] {
        let folder = with_file(
            "a.asc",
            grid([81, 21], 1.0, |x, _| 100.0 + x * degrees.to_radians().tan()),
        );
        let summary = folder
            .expect(0, "import a.asc --out out --start 10,40 --goal 10,50")
            .0;
        assert!(
            summary.contains(if climbs {
                " 0.0% of it"
            } else {
                "100.0% of it"
            }),
            "{summary}"
        );
        let mut level = folder.read("out/level.toml");
        level.extend(b"[[input]]\nstep = 0\nthrottle = 1\n");
        folder.write("out/level.toml", level);
        assert_eq!(
            folder.json("run out --steps 1200")["outcome"] == "won",
            climbs,
            "{degrees} degrees"
        );
    }
}

#[test]
fn ground_with_nowhere_to_go_still_makes_a_level() {
    let spikes = |x: f64, z: f64| 9.0 + 5.0 * ((x + z) % 2.0);
    for source in [
        grid([2, 2], 1.0, |_, _| 3.0),
        grid([400, 2], 0.5, |x, _| x / 9.0 + 1.0),
        grid([30, 30], 1.0, spikes),
    ] {
        let folder = with_file("a.asc", source);
        assert!(
            folder
                .expect(0, "import a.asc --out out")
                .1
                .contains("it has no flag")
        );
        assert_eq!(folder.json("run out --steps 5")["steps"], 5);
    }
}

#[test]
fn a_start_and_a_flag_on_the_edge_are_moved_in() {
    for cell in [1.0, 25.0] {
        let folder = with_file("a.asc", grid([41, 21], cell, |x, z| 9.0 + 0.1 * (x + z)));
        let notes = folder
            .expect(0, "import a.asc --out out --start 0,0 --goal 20,30")
            .1;
        assert!(
            notes.contains("start is moved in from the edge, by 7.1 m"),
            "{notes}"
        );
        assert_driver_wins(&folder);
    }
}

#[test]
fn a_start_or_a_flag_on_a_cliff_has_no_route() {
    for (option, words) in [
        ("--start", "the start is within"),
        ("--goal", "cannot be reached: it is within"),
    ] {
        let (summary, notes) =
            ridge(false).expect(0, &format!("import a.asc --out out {option} 60,65"));
        assert!(
            notes.contains(words) && summary.contains("route       none"),
            "{notes}"
        );
    }
}

#[test]
fn a_start_and_a_flag_in_one_wide_cell_have_a_route() {
    let folder = with_file("a.asc", grid([2, 2], 90.0, |_, _| 9.0));
    folder.expect(0, "import a.asc --out out --start 0.2,0.1");
    assert_driver_wins(&folder);
}
