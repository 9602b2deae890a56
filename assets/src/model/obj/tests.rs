use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use truestep::{Real, Vec3, real, vec3};
use truestep_game::art::Wrap;

use super::*;

const SQUARE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

fn parse(text: impl AsRef<[u8]>) -> Result<Model> {
    Model::parse("shape.obj".as_ref(), text.as_ref())
}

/// Twice the area of each triangle, along its normal.
fn normals(obj: &Model) -> impl Iterator<Item = Vec3> {
    obj.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| obj.vertices[corner as usize]);
        (b - a).cross(c - a)
    })
}

#[test]
fn a_concave_face_is_covered_once_from_any_corner_in_any_plane() {
    // A U of area 5, which no fan covers.
    let outline = [
        [0, 0],
        [3, 0],
        [3, 2],
        [2, 2],
        [2, 1],
        [1, 1],
        [1, 2],
        [0, 2],
    ];
    for (across, up) in [
        (Vec3::X, Vec3::Y),
        (Vec3::X, Vec3::Z),
        (-Vec3::Y, vec3!(0.6, 0, 0.8)),
    ] {
        let vertex = |[x, y]: [i32; 2]| {
            let at = across * Real::from(x) + up * Real::from(y) + vec3!(90000, 0, 0);
            format!("v {} {} {}\n", at.x, at.y, at.z)
        };
        for first in 0..8 {
            let face: String = (0..8)
                .map(|i| format!(" {}", (first + i) % 8 + 1))
                .collect();
            let obj = parse(format!("{}f{face}", outline.map(vertex).concat())).unwrap();
            let areas: Vec<_> = normals(&obj).map(|n| n.dot(across.cross(up)) / 2).collect();
            assert!(areas.iter().all(|&area| area > 0), "{areas:?}");
            assert!(areas.iter().sum::<Real>().dist(real!(5)) < real!(0.000001));
        }
    }
}

#[test]
fn a_file_reads_alike_however_it_was_written() {
    let plain = format!("{SQUARE}f 1 2 3 4\n");
    let utf16 = plain.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', " # é\r").replace(' ', "\t ").into(),
        utf16,
        format!("{SQUARE}f -4 -3 \\\n -2 -1").into(),
        format!("{SQUARE}vt 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 4\nl 1 2 3\np 1\nf 1 2\nf").into(),
        format!("mtllib c:\\none\\\no a\n{SQUARE}v 9 9 9\ng b\ns 1\nusemtl\nf 1 2 3 4").into(),
        plain.replacen("v 0 0 0", "v 0 -0 0e3 1 0.5 0.5", 1).into(),
        [b"# \xb0\n", plain.as_bytes()].concat(),
    ];
    let expected = parse(&plain).unwrap();
    assert!(normals(&expected).eq([Vec3::Y; 2]));
    for (index, variant) in variants.iter().enumerate() {
        let obj = parse(variant).unwrap();
        assert_eq!(obj.vertices, expected.vertices, "variant {index}");
        assert_eq!(obj.triangles, expected.triangles, "variant {index}");
    }
}

#[test]
fn materials_follow_the_triangles_and_split_no_vertex() {
    let faces = "f 1 2 3\nusemtl wet stone\nf 1 3 4\nusemtl ice\nv 1 0 0\nf 1 2 3 5";
    let obj = parse(format!("{SQUARE}{faces}")).unwrap();
    let names = obj
        .surfaces_by_face()
        .map(|surface| Some(surface?.name.as_str()));
    assert!(names.eq([None, Some("wet stone"), Some("ice"), Some("ice")]));
    assert_eq!(obj.vertices.len(), 4);
}

#[test]
fn texture_coordinates_run_down_and_follow_their_corners() {
    let obj = parse(format!(
        "{SQUARE}vt 0 0\nvt 0.25 1\nf 1/2 2/1 3/-1\nf 1 3 4"
    ))
    .unwrap();
    let uvs = |face| obj.corners(face).map(|corner| corner.uv);
    assert_eq!(uvs(0), [[0.25, 0.0], [0.0, 1.0], [0.25, 0.0]].map(Some));
    assert_eq!(uvs(1), [None; 3]);
}

#[test]
fn a_library_gives_colours_and_textures_and_what_is_missing_gets_a_note() {
    let folder = tempfile::tempdir().unwrap();
    let library = "newmtl brick\r\nKd 0.8 0.8 0.8\r\nmap_Kd -s 1 1 1 -clamp on C:\\art\\Old Wall.PNG\r\n\
                   newmtl paint\r\n\tKD 1,0 0,2 0\r\nNs 1000\r\nnewmtl worn\nKd red\nmap_Kd gone.png";
    std::fs::write(folder.path().join("my scene.mtl"), library).unwrap();
    std::fs::write(folder.path().join("old wall.png"), "").unwrap();
    let faces = ["brick", "paint", "worn"].map(|name| format!("usemtl {name}\nf 1 2 3\n"));
    let text = format!(
        "mtllib My Scene.mtl\nmtllib none.mtl\n{SQUARE}{}",
        faces.concat()
    );
    let obj = Model::parse(&folder.path().join("a.obj"), text.as_bytes()).unwrap();
    let [brick, paint, worn] = [0, 1, 2].map(|index| &obj.surfaces[index]);
    let image = brick.image.as_ref().unwrap();
    assert!(image.file.ends_with("old wall.png"));
    assert_eq!((image.wrap, brick.colour), ([Wrap::Clamp; 2], None));
    assert_eq!((paint.colour, paint.shine), (Some([255, 51, 0]), 255));
    assert!(worn.colour.is_none() && worn.image.is_none());
    let notes = obj.notes.join("\n");
    for words in [
        "my scene.mtl:8: ",
        "gone.png is missing",
        "none.mtl is missing",
    ] {
        assert!(notes.contains(words), "{notes}");
    }
}

#[test]
fn a_texture_may_be_tiled_and_named_in_latin_1() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.mtl"),
        b"newmtl a\nmap_Kd -o 0.5 0.25 0 -s 3 2 1 gr\xfcn.png",
    )
    .unwrap();
    std::fs::write(folder.path().join("grün.png"), "").unwrap();
    let text = format!("mtllib a.mtl\nusemtl a\n{SQUARE}vt 1 0.5\nf 1/1 2/1 3/1");
    let obj = Model::parse(&folder.path().join("a.obj"), text.as_bytes()).unwrap();
    assert_eq!(
        (obj.corners(0)[0].uv, obj.notes),
        (Some([3.5, 1.0 - 1.25]), vec![])
    );
}

#[test]
fn a_coordinate_keeps_its_micrometres_far_from_the_origin() {
    let obj = parse("v 99999.000001 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3").unwrap();
    assert_eq!(obj.vertices[0].x, real!(99999.000001));
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (line, words) in [
        ("v 1 2", "three numbers"),
        ("v 1,5 2 3", "decimal comma"),
        ("f 1 2 x", "vertex numbers"),
        ("f 1 2 6", "no vertex `6`: the file's are 1 to 5"),
        ("f 0 1 2", "no vertex `0`"),
        ("f 1 2 -5", "no vertex `-5`"),
        ("v nan 0 0", "cannot be nan"),
        ("v 0 1e30 0", "cannot be 1e30"),
    ] {
        let error = parse(format!("{SQUARE}\n# note\n{line}\nv 2 2 2\nf 1 2 5"))
            .err()
            .unwrap();
        assert!(error.to_string().starts_with("shape.obj:7:1: "), "{error}");
        assert!(error.cause().contains(words), "{error}");
    }
    assert!(parse(SQUARE).err().unwrap().cause().contains("no faces"));
    assert!(
        parse(b"\x02\0\0\0\xff\xfe\x01")
            .err()
            .unwrap()
            .cause()
            .contains("not OBJ")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_has_sound_triangles(damage in any::<[(Index, Index); 3]>()) {
        let mut text = format!("{SQUARE}usemtl a\nv 0.5 0 0.5\nf 1 2 5 3 4\nf -1/1 2 3").into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut text) = *byte.get(b"0159-e./ \n\\#vf");
        }
        match parse(text) {
            Err(error) => prop_assert!(error.line().is_some() || error.cause().contains("no faces")),
            Ok(obj) => {
                prop_assert_eq!(obj.surfaces_by_face().count(), obj.triangles.len());
                let count = obj.vertices.len() as u32;
                prop_assert!(obj.triangles.iter().flatten().all(|&corner| corner < count));
            }
        }
    }
}
