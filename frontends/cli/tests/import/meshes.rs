//! OBJ files.

use std::fmt::Write;

use serde_json::json;

use crate::files::*;

/// Rolling ground of 100 m by 100 m, far from its origin, with a hole of 30 m in its middle.
fn ground(vertex: fn([f64; 3]) -> [f64; 3]) -> String {
    let mut text = String::new();
    for index in 0..21 * 21 {
        let (x, z) = (f64::from(index % 21) * 5.0, f64::from(index / 21) * 5.0);
        let [x, y, z] = vertex([x + 1000.0, 2.0 * (x / 15.0).sin() + (z / 11.0).cos(), z]);
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    let is_ground = |index: &i32| {
        index % 21 < 20 && !((7..13).contains(&(index % 21)) && (7..13).contains(&(index / 21)))
    };
    for first in (0..20 * 21).filter(is_ground).map(|index| index + 1) {
        writeln!(
            text,
            "f {first} {} {} {}",
            first + 21,
            first + 22,
            first + 1
        )
        .unwrap();
    }
    text
}

#[test]
fn inspect_gives_a_volume_only_to_a_closed_mesh() {
    let open = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";
    let got = with_file("a.obj", open).json("inspect a.obj");
    assert_eq!(
        json!([got["triangles"], got["max"], got["area"], got["volume"]]),
        json!([3, [2.0, 3.0, 4.0], 13.0, null])
    );
    assert_eq!(
        with_file("a.OBJ", format!("{open}f 2 3 4")).json("inspect a.OBJ")["volume"],
        4.0
    );
    with_file("a.obj", format!("{open}f 2 3 5"))
        .refuses("import a.obj --out out", &["a.obj:8", "no vertex `5`"]);
}

#[test]
fn a_mesh_becomes_the_ground_and_the_route_keeps_off_its_hole() {
    let folder = with_file("a.obj", ground(|point| point));
    folder.expect(0, "import a.obj --out out --start 1015,50 --goal 1085,50");
    assert_near(
        &level_numbers(&folder, "[goal]", "position"),
        &[35.0, -1.32, 0.0],
        0.02,
    );
    assert_driver_wins(&folder);
    folder.expect(0, "import a.obj --out out --force");
    assert_driver_wins(&folder);
    folder.refuses(
        "import a.obj --out other --crop 0,0:5,5",
        &["--crop", "a mesh"],
    );
    folder.refuses(
        "import a.obj --out other --start 0,0",
        &["--start", "outside"],
    );
}

#[test]
fn a_mesh_whose_z_is_up_is_refused_until_the_user_says_so() {
    let folder = with_file(
        "a.obj",
        ground(|[x, y, z]| [x, -z, y].map(|metres| 10.0 * metres)),
    );
    folder.refuses("import a.obj --out out", &["--up z"]);
    folder.expect(
        0,
        "import a.obj --out out --up z --scale 0.1 --start 10150,-500 --goal 10850,-500",
    );
    assert_near(
        &level_numbers(&folder, "[goal]", "position"),
        &[35.0, -1.32, 0.0],
        0.02,
    );
    assert_driver_wins(&folder);
}

#[test]
fn a_wall_with_no_thickness_is_driven_round() {
    let floor = "v 0 0 0\nv 0 0 80\nv 80 0 80\nv 80 0 0\nf 1 2 3 4\n";
    let wall = "v 40.2 0 0\nv 40.2 0 55\nv 40.2 3 55\nv 40.2 3 0\nf 5 6 7 8\n";
    let folder = with_file("a.obj", [floor, wall].concat());
    folder.expect(0, "import a.obj --out out --start 10,20 --goal 70,20");
    assert_driver_wins(&folder);
}

#[test]
fn a_textured_file_from_blender_is_driven_over() {
    let folder = with_file(
        "land.glb",
        include_bytes!("../../../../examples/meadow/land.glb"),
    );
    assert_eq!(folder.expect(0, "import land.glb --out out").1, "");
    assert_driver_wins(&folder);
    let report = folder.expect(0, "bake out --out baked").0;
    assert!(report.contains("texture: 256 x 256"), "{report}");
    with_file("a.blend", "BLENDER-v304").refuses("import a.blend --out out", &["Export"]);
}

#[test]
fn the_files_that_a_mesh_names_are_copied_with_it() {
    let folder = with_file(
        "a.obj",
        format!("mtllib a.mtl\nusemtl red\n{}", ground(|point| point)),
    );
    assert!(
        folder
            .expect(0, "import a.obj --out out")
            .1
            .contains("a.mtl is missing")
    );
    folder.write("a.mtl", "newmtl red\nmap_Kd art\\é.png");
    std::fs::create_dir(folder.path("art")).unwrap();
    folder.write(
        "art/é.png",
        png([1, 1], png::ColorType::Rgb, png::BitDepth::Eight, &[9; 3]),
    );
    folder.expect(0, "import a.obj --out out --force");
    assert_eq!(folder.read("out/art/é.png"), folder.read("art/é.png"));
    assert_eq!(folder.expect(0, "bake out --out baked").1, "");
}
