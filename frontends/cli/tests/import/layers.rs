//! An aerial photo, a land cover and finer heights.

use png::{BitDepth, ColorType};

use crate::files::*;
use crate::support::Folder;
use crate::tiff::{Field, Sample, Tiff};

const UTM: [[u16; 2]; 2] = [[1024, 1], [3072, 32614]];

/// The size and the pixels of a picture with alpha.
fn pixels(folder: &Folder, name: &str) -> ([u32; 2], Vec<[u8; 4]>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read(name)))
        .read_info()
        .unwrap();
    let mut levels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut levels).unwrap();
    ([frame.width, frame.height], levels.as_chunks().0.to_vec())
}

/// 100 m square and level. Its first sample is at 500,000.5 east and 4,000,100.5 north.
fn plain() -> Folder {
    with_file("a.asc", grid([101, 101], 1.0, |_, _| 9.0))
}

/// One band of bytes in cells of 1 m, which reach 10 m further west than `plain` and 20 m further north.
fn band() -> Tiff {
    let mut tiff = Tiff::new(&UTM, [499_990.5, 4_000_120.5], [1.0; 2]);
    (tiff.size, tiff.sample, tiff.is_tiled, tiff.compression) = ([128; 2], Sample::U8, true, 8);
    tiff
}

#[test]
fn a_photo_is_cut_to_the_level_by_where_it_lies() {
    let folder = plain();
    let levels: Vec<_> = (0..128)
        .flat_map(|row| (0..128).flat_map(move |column| [column, row, 7]))
        .collect();
    folder.write(
        "p.png",
        png([128; 2], ColorType::Rgb, BitDepth::Eight, &levels),
    );
    folder.write("p.pgw", "1\r\n0\r\n0\r\n-1\r\n499991\r\n4000120");
    // Three bands in a row are one three times as wide.
    let mut tiff = Tiff {
        size: [3 * 128, 128],
        is_tiled: false,
        ..band()
    };
    let shorts = [
        (256, vec![128]),
        (258, vec![8; 3]),
        (262, vec![2]),
        (277, vec![3]),
        (339, vec![1; 3]),
    ];
    tiff.tags
        .extend(shorts.map(|(tag, values)| (tag, Field::Shorts(values))));
    folder.write(
        "p.tif",
        tiff.bytes(|column, row| levels[3 * 128 * row + column].into()),
    );
    for photo in ["p.png", "p.tif"] {
        folder.expect(
            0,
            &format!("import a.asc --out out --force --photo {photo} --crop 30,40:90,80"),
        );
        let (size, pixels) = pixels(&folder, "out/photo.png");
        assert_eq!(
            (size, pixels[0], pixels[40 * 60 - 1]),
            ([40, 60], [50, 50, 7, 255], [89, 109, 7, 255])
        );
        assert!(
            folder
                .expect(0, "bake out --out baked")
                .0
                .contains("texture: 64 x 64")
        );
    }

    folder.write("p.pgw", "1\n0\n0\n-1\n-97\n36");
    folder.refuses(
        "import a.asc --out other --photo p.png",
        &["p.png", "none of the level", "gdalwarp"],
    );
    std::fs::remove_file(folder.path("p.pgw")).unwrap();
    let notes = folder
        .expect(0, "import a.asc --out out --force --photo p.png")
        .1;
    assert!(notes.contains("taken to cover the whole file"), "{notes}");
    folder.write("cut.tif", &folder.read("p.tif")[..2000]);
    folder.refuses(
        "import a.asc --out other --photo cut.tif",
        &["cut.tif", "truncated"],
    );
}

#[test]
fn the_route_crosses_a_river_by_its_bridge() {
    let folder = plain();
    let class = |column, row| match (column, row) {
        (50..70, 30..46) => 50.0,
        (50..70, _) => 80.0,
        _ => 30.0,
    };
    folder.write("c.tif", band().bytes(class));
    let import = "import a.asc --out out --force --cover c.tif --start 70,20 --goal 70,80";
    folder.refuses(import, &["30 (80%), 50 (3%), 80 (17%)", "KEY=MATERIAL"]);
    folder.refuses(
        &format!("{import} --legend 30=grass,50=road"),
        &["80 (17%)"],
    );
    let summary = folder
        .expect(0, &format!("{import} --legend 30=grass,50=road,80=water"))
        .0;
    let (route, length) = route_of(&summary);
    // By the bridge's nearer edge it is 117 m, and straight across 60.
    assert!((117.0..150.0).contains(&length), "{route}");
    assert_driver_wins(&folder);

    // What it wrote serves as a cover in colour.
    let cover = folder.read("out/cover.png");
    folder.write("c.png", &cover);
    folder.write("c.pgw", "1\n0\n0\n-1\n500001\n4000100");
    folder.expect(
        0,
        "import a.asc --out again --cover c.png --legend #698a42=grass,#45464a=road,#2a6496=water",
    );
    assert_eq!(folder.read("again/cover.png"), cover);
}

#[test]
fn on_each_material_the_jeep_climbs_what_the_map_allows_and_not_what_it_forbids() {
    // From its grip, or on sand and water from its torque less what rolling takes.
    let limits = [
        ("dirt", 34.0),
        ("grass", 31.0),
        ("sand", 23.0),
        ("mud", 22.0),
        ("rock", 34.0),
        ("snow", 16.5),
        ("ice", 9.0),
        ("water", 20.0),
    ];
    for (name, limit) in limits {
        for (degrees, climbs) in [(limit - 2.5_f64, true), (limit + 2.0, false)] {
            let folder = with_file(
                "a.asc",
                grid([81, 21], 1.0, |x, _| 100.0 + x * degrees.to_radians().tan()),
            );
            folder.write(
                "c.png",
                png([2, 2], ColorType::Grayscale, BitDepth::Eight, &[1; 4]),
            );
            let import = format!(
                "import a.asc --out out --start 10,40 --goal 10,50 --cover c.png --legend 1={name}"
            );
            let summary = folder.expect(0, &import).0;
            assert_eq!(summary.contains(" 0.0% of it"), climbs, "{name}: {summary}");
            let level = [
                folder.read("out/level.toml"),
                b"[[input]]\nstep = 0\nthrottle = 1\n".into(),
            ];
            folder.write("out/level.toml", level.concat());
            assert_eq!(
                folder.json("run out --steps 1200")["outcome"] == "won",
                climbs,
                "{name} at {degrees}"
            );
        }
    }
}

#[test]
fn the_files_own_heights_can_be_drawn_over_coarser_ones() {
    let folder = plain();
    assert!(
        folder
            .expect(2, "import a.asc --out out --detail")
            .1
            .contains("--resample")
    );
    folder.expect(0, "import a.asc --out out --detail --resample 4");
    let report = folder.expect(0, "bake out --out baked").0;
    assert!(
        report.contains(" terrain: 26 x 26") && report.contains("drawn terrain: 101 x 101"),
        "{report}"
    );
}

#[test]
fn a_layer_on_another_map_or_with_gaps_gets_a_note() {
    let folder = plain();
    folder.write("a.tif", band().bytes(|_, _| 9.0));
    let mut other = band();
    other.tags = Tiff::new(
        &[[1024, 1], [3072, 32615]],
        [500_054.5, 4_000_120.5],
        [1.0; 2],
    )
    .tags;
    folder.write("c.tif", other.bytes(|_, _| 30.0));
    let import = "import a.tif --out out --photo c.tif --cover c.tif --legend 30=sand";
    folder.refuses(
        &format!("{import},30=ice"),
        &["same key for sand and for ice"],
    );
    let notes = folder.expect(0, import).1;
    for words in [
        "EPSG:32615 and the elevation on EPSG:32614",
        "photo covers only 50%",
        "50% unknown",
    ] {
        assert!(notes.contains(words), "{notes}");
    }
}
