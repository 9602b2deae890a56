//! SRTM tiles.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::files::*;

fn tile() -> Vec<u8> {
    let height = |index: i32| {
        if index == 7 {
            i16::MIN
        } else {
            (index / 1201 - index % 1201 / 2) as i16
        }
    };
    (0..1201 * 1201)
        .flat_map(|index| height(index).to_be_bytes())
        .collect()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_tile_reads_alike_bare_zipped_and_gzipped_and_lies_where_its_name_says() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tile()).unwrap();
    for (name, bytes) in [
        ("s34w071.HGT", tile()),
        (
            "download.zip",
            zipped(&[
                ("__MACOSX/._S34W071.hgt", b"x"),
                ("tiles/S34W071.hgt", &tile()),
            ]),
        ),
        ("S34W071.hgt.gz", gzip.finish().unwrap()),
    ] {
        let got = with_file(name, bytes).json(&format!(
            "inspect {name} --at 0,7 --at 0,1200 --at 33.5S,70.75W"
        ));
        assert_eq!(
            json!([got["corners"], got["values"]]),
            json!([["33S,71W", "34S,70W"], [null, -600.0, 450.0]])
        );
        // At 33.5°, a degree is 92,922 m of longitude and 110,913 m of latitude.
        assert_near(
            &got["cell"],
            &[92_922.0 / 1200.0, 110_913.0 / 1200.0],
            0.005,
        );
    }
}

#[test]
fn a_tile_that_is_cut_short_renamed_or_not_alone_is_refused() {
    let (tile, zip) = (tile(), zipped(&[("N00E000.hgt", &tile())]));
    for (name, bytes, words) in [
        ("N00E000.hgt", &tile[..1000], "truncated"),
        ("N00E000.hgt.zip", &zip[..zip.len() / 2], "truncated"),
        ("mine.hgt", &tile, "N57E011.hgt"),
        (
            "two.zip",
            &zipped(&[("N00E000.hgt", b""), ("N01E000.hgt", b"")]),
            "holds 2",
        ),
    ] {
        with_file(name, bytes).refuses(&format!("import {name} --out out"), &[name, words]);
    }
}
