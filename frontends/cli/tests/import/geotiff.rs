//! GeoTIFF files.

use serde_json::{Value, json};

use crate::files::*;
use crate::support::Folder;
use crate::tiff::{Field, Sample, Tiff};

const PLACES: &str = "--at 0,0 --at 0,36 --at 17,20 --at 20,36";
const AT_PLACES: [f64; 4] = [10.0, 46.0, 115.0, 146.0];

fn ramp(column: usize, row: usize) -> f64 {
    (10 + column + 5 * row) as f64
}

/// In UTM zone 15 north, with more keys.
fn utm(keys: &[[u16; 2]]) -> Tiff {
    Tiff::new(
        &[&[[1024, 1], [3072, 32615]], keys].concat(),
        [500_000.0, 4_000_000.0],
        [30.0, 20.0],
    )
}

fn saved(tiff: &Tiff) -> Folder {
    with_file("a.tif", tiff.bytes(ramp))
}

fn inspect(tiff: &Tiff, options: &str) -> Value {
    saved(tiff).json(&format!("inspect a.tif {options}"))
}

#[test]
fn every_layout_reads_alike() {
    use Sample::*;
    for (sample, predictors) in [
        (U8, [1, 2]),
        (I16, [1, 2]),
        (U16, [1, 2]),
        (I32, [1, 2]),
        (F32, [2, 3]),
        (F64, [1, 3]),
    ] {
        for (compression, predictor) in [
            (1, 1),
            (32773, 1),
            (5, predictors[0]),
            (5, predictors[1]),
            (8, predictors[1]),
            (50000, predictors[1]),
        ] {
            for layout in 0..8 {
                let [is_tiled, is_big_endian, is_big] = [1, 2, 4].map(|bit| layout & bit != 0);
                let tiff = Tiff {
                    sample,
                    compression,
                    predictor,
                    is_tiled,
                    is_big_endian,
                    is_big,
                    ..utm(&[])
                };
                let got = inspect(&tiff, PLACES);
                let wanted = json!([37, 21, [30.0, 20.0], AT_PLACES]);
                assert_eq!(
                    json!([got["width"], got["height"], got["cell"], got["values"]]),
                    wanted,
                    "{tiff:?}"
                );
            }
        }
    }
}

#[test]
fn holes_are_the_nodata_value_nan_the_lowest_float_and_tiles_that_are_left_out() {
    let mut tiff = Tiff {
        is_tiled: true,
        sparse: Some(5),
        ..utm(&[])
    };
    tiff.tags.insert(42113, Field::Text("-9999"));
    let marks = [-9999.0, f64::NAN, f32::MIN.into(), 7.0];
    let folder = with_file(
        "a.tif",
        tiff.bytes(|column, row| {
            if row == 0 && column < 4 {
                marks[column]
            } else {
                50.0
            }
        }),
    );
    let got = folder.json("inspect a.tif --at 0,0 --at 0,1 --at 0,2 --at 0,3 --at 20,36");
    assert_eq!(
        json!([got["nodata"], got["min"], got["values"]]),
        json!([3 + 5 * 5, 7.0, [null, null, null, 7.0, null]])
    );
    assert_eq!(folder.json("inspect a.tif --nodata 7")["min"], 50.0);
}

#[test]
fn degrees_and_web_mercator_become_metres_at_the_middle_latitude() {
    // On WGS 84 at 60° north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    let degrees = Tiff::new(&[[1024, 2], [2048, 4326]], [10.0, 60.0105], [0.001; 2]);
    assert_near(&inspect(&degrees, "")["cell"], &[55.800, 111.412], 0.001);
    assert_near(
        &inspect(&degrees, "--at 60.008N,10.0035E")["values"],
        &[ramp(3, 2)],
        0.0,
    );
    let mercator = Tiff::new(
        &[[1024, 1], [3072, 3857]],
        [0.0, 8_399_738.0 + 1050.0],
        [100.0; 2],
    );
    assert_near(&inspect(&mercator, "")["cell"], &[50.126, 50.042], 0.001);
}

#[test]
fn the_corner_is_that_of_a_cell_unless_the_file_says_point() {
    assert_eq!(inspect(&utm(&[]), "")["corners"][0], "3999990N,500015E");
    assert_eq!(
        inspect(&utm(&[[1025, 2]]), "")["corners"][0],
        "4000000N,500000E"
    );
}

#[test]
fn a_file_whose_south_is_up_is_turned_over() {
    let mut tiff = utm(&[]);
    tiff.tags.retain(|&tag, _| tag == 34735);
    let mut matrix = vec![0.0; 16];
    (matrix[0], matrix[3], matrix[5], matrix[7]) = (30.0, 500_000.0, 20.0, 4_000_000.0);
    tiff.tags.insert(34264, Field::Doubles(matrix.clone()));
    let got = inspect(&tiff, "--at 0,1 --at 4000010N,500015E");
    assert_near(&got["values"], &[ramp(1, 20), ramp(0, 0)], 0.0);
    matrix[1] = 3.0;
    tiff.tags.insert(34264, Field::Doubles(matrix));
    saved(&tiff).refuses("inspect a.tif", &["a.tif", "turned", "--cell"]);
}

#[test]
fn heights_follow_the_unit_and_the_scale_that_the_file_states() {
    let first = |tiff: &Tiff| inspect(tiff, "--at 0,0")["values"].clone();
    assert_near(&first(&utm(&[[4099, 9002]])), &[3.048], 1e-6);
    assert_near(&first(&utm(&[[4096, 6360]])), &[3.048_006], 1e-6);
    let mut tiff = utm(&[]);
    let items = "<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">100</Item>\
                 <Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item>\
                 <Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">ft</Item>";
    tiff.tags.insert(42112, Field::Text(items));
    assert_near(&first(&tiff), &[105.0 * 0.3048], 1e-5);
    assert_eq!(saved(&tiff).expect(0, "inspect a.tif").1, "");
    assert!(
        saved(&utm(&[]))
            .expect(0, "inspect a.tif")
            .1
            .contains("taken as metres; --height-unit")
    );
}

#[test]
fn cells_in_feet_leave_the_heights_open_until_the_user_says() {
    let folder = saved(&Tiff::new(
        &[[1024, 1], [3072, 2274], [3076, 9003]],
        [0.0; 2],
        [300.0; 2],
    ));
    folder.refuses(
        "import a.tif --out out",
        &["a.tif", "feet or metres", "--height-unit"],
    );
    let got = folder.json("inspect a.tif --height-unit us-feet --at 0,0");
    assert_near(&got["cell"], &[91.440_18; 2], 1e-4);
    assert_near(&got["values"], &[3.048_006], 1e-6);
}

#[test]
fn a_file_that_cannot_be_read_is_refused_by_its_cause() {
    let with = |tags: &[(u16, u32)]| {
        let mut tiff = utm(&[]);
        tiff.tags.extend(
            tags.iter()
                .map(|&(tag, value)| (tag, Field::Longs(vec![value]))),
        );
        saved(&tiff)
    };
    for (tags, words) in [
        (&[(256, 4_000_000_000)][..], "268435456"),
        (&[(256, 12_000_000)], "truncated"),
        (&[(259, 34887)], "LERC"),
        (&[(277, 3)], "3 bands"),
    ] {
        with(tags).refuses("import a.tif --out out", &["a.tif", words]);
    }
    let mut bare = utm(&[]);
    bare.tags.clear();
    saved(&bare).refuses("import a.tif --out out", &["--cell"]);
    saved(&bare).expect(0, "import a.tif --out out --cell 30");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_as_truncated() {
    let bytes = Tiff {
        compression: 8,
        is_tiled: true,
        ..utm(&[])
    }
    .bytes(ramp);
    for length in (4..bytes.len()).step_by(23) {
        with_file("a.tif", &bytes[..length])
            .refuses("import a.tif --out out", &["a.tif", "truncated"]);
    }
}

#[test]
fn a_scale_counts_wherever_gdal_keeps_it() {
    let mut tiff = utm(&[[4096, 5773]]);
    tiff.tags
        .insert(33550, Field::Doubles(vec![30.0, 20.0, 0.1]));
    tiff.tags
        .insert(33922, Field::Doubles(vec![0.0, 0.0, 0.0, 0.0, 0.0, 100.0]));
    assert_eq!(inspect(&tiff, "")["min"], 101.0);
    let folder = saved(&utm(&[]));
    folder.write(
        "a.tif.aux.xml",
        "<NoDataValue>1E+01</NoDataValue><Offset>9</Offset><Scale>2</Scale>",
    );
    assert_eq!(folder.json("inspect a.tif")["min"], 31.0);
    folder.write("a.tif.aux.xml", "<UnitType>fathom</UnitType>");
    folder.refuses("inspect a.tif", &["`fathom`", "--height-unit"]);
}

#[test]
fn a_systems_code_alone_gives_its_unit() {
    for (code, metres) in [(2263, 0.304_800_6), (2222, 0.3048), (27700, 1.0)] {
        let folder = saved(&Tiff::new(
            &[[1024, 1], [3072, code], [4099, 9001]],
            [0.0; 2],
            [1.0; 2],
        ));
        assert_near(&folder.json("inspect a.tif")["cell"], &[metres; 2], 1e-7);
        assert_eq!(folder.expect(0, "inspect a.tif").1, "");
    }
}

#[test]
fn white_as_zero_is_only_how_a_file_is_shown() {
    let mut tiff = Tiff {
        sample: Sample::U16,
        ..utm(&[])
    };
    tiff.tags.insert(262, Field::Shorts(vec![0]));
    assert_near(&inspect(&tiff, PLACES)["values"], &AT_PLACES, 0.0);
}

#[test]
fn a_mask_gets_a_note() {
    let (mut bytes, mask) = (
        utm(&[]).bytes(ramp),
        [1, 0, 254, 0, 4, 0, 1, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0],
    );
    let (link, end) = (10 + 12 * usize::from(bytes[8]), bytes.len() as u32);
    bytes[link..link + 4].copy_from_slice(&end.to_le_bytes());
    bytes.extend(mask);
    assert!(
        with_file("a.tif", bytes)
            .expect(0, "inspect a.tif")
            .1
            .contains("mask")
    );
}
