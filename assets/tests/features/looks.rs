//! What is made of one model's file: a render mesh, shapes and a mass.

use truestep::{Geometry, Real, Vec3, real, vec3};
use truestep_assets::bake_source;
use truestep_game::Level;
use truestep_game::art::MeshVertex;

use crate::geometry;
use crate::support::{ELL, assert_refused, bake_in, folder_of, paint, prism, start};

const SIGN: &str =
    "mtllib sign.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nv 0 0 3\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
o board\nusemtl face\nf 1/1 2/2 3/3 4/4\no post\nusemtl paint\nf 1 4 5";
const LIBRARY: &str = "newmtl face\nmap_Kd face.png\nnewmtl paint\nKd 0 0 1";
const FILES: &[(&str, &str)] = &[("sign.obj", SIGN), ("sign.mtl", LIBRARY)];

fn body(shape: &str, keys: &str) -> String {
    format!("[[body]]\nkind = 'static'\nshape = {{ {shape} }}\n{keys}\n")
}

fn sign(keys: &str) -> String {
    body("type = 'mesh', file = 'sign.obj'", keys)
}

/// Those of the body in slot 0, each with its texture's size.
fn vertices(baked: &[u8]) -> Vec<(MeshVertex, Option<[u32; 2]>)> {
    let art = Level::parse(baked).unwrap().art();
    let mesh = art.outfit(0).and_then(|outfit| art.mesh(outfit.mesh));
    let clusters = mesh.into_iter().flat_map(|mesh| mesh.clusters());
    let sized = clusters.flat_map(|cluster| {
        let size = cluster.texture().map(|texture| texture.size());
        cluster.vertices().map(move |vertex| (vertex, size))
    });
    sized.collect()
}

#[test]
fn a_body_is_drawn_as_its_file_with_its_textures_and_colours() {
    let folder = folder_of(FILES);
    paint(&folder, "face.png", [60, 30], |_, _| [200, 100, 0]);
    let baked = bake_in(folder.path(), sign("")).unwrap();
    let (board, post): (Vec<_>, Vec<_>) = vertices(&baked)
        .into_iter()
        .partition(|both| both.1.is_some());
    assert_eq!((board.len(), post.len()), (4, 3));
    for (
        MeshVertex {
            position: [x, y, _],
            uv,
            normal,
            ..
        },
        size,
    ) in board
    {
        // 2 m across and 1 m up are one whole texture, whose top is at v = 0.
        assert_eq!(
            (uv, normal, size),
            ([2 * x, (1 << 16) - 4 * y], [0, 0, 127], Some([64, 32]))
        );
    }
    assert!(post.iter().all(|both| both.0.colour == [0, 0, 255, 0]));
    let texture = Level::parse(&baked).unwrap().art().texture(0).unwrap();
    let mut texels = texture.mipmaps().flat_map(|mipmap| mipmap.1);
    assert!(texels.all(|&texel| texel == [200, 100, 0, 255]));

    let small = bake_in(folder.path(), format!("art.max_texture = 8\n{}", sign(""))).unwrap();
    assert!(vertices(&small).iter().any(|both| both.1 == Some([8, 8])));
    let plain = bake_in(folder.path(), sign("look = false")).unwrap();
    assert_eq!(vertices(&plain), []);
    let id = |baked: &[u8]| Level::parse(baked).unwrap().simulation_id();
    assert_eq!(id(&plain), id(&baked));
}

#[test]
fn a_models_texture_may_be_missing_or_damaged_and_one_that_the_level_names_may_not() {
    let folder = folder_of(FILES);
    let bake = || bake_source(&folder.path().join("a.toml"), sign("").as_bytes()).unwrap();
    assert!(bake().notes[0].contains("face.png is missing"));
    assert!(
        bake()
            .dependencies
            .contains(&folder.path().join("face.png"))
    );
    std::fs::write(folder.path().join("face.png"), "<html>").unwrap();
    assert!(bake().notes[0].contains("neither a PNG nor a JPEG"));
    assert_eq!(vertices(&bake().bytes).len(), 7);
    assert_refused(
        &folder,
        &sign("look = { texture = 'face.png' }"),
        "neither a PNG nor a JPEG",
    );
}

#[test]
fn a_textures_path_may_have_backslashes() {
    let folder = folder_of(FILES);
    paint(&folder, "art/wood.png", [2, 2], |_, _| [9; 3]);
    let [plain, windows] = ["art/wood.png", r"art\wood.png"].map(|path| {
        bake_in(
            folder.path(),
            sign(&format!("look = {{ texture = \"{path}\" }}")),
        )
    });
    assert_eq!(windows, Ok(plain.unwrap()));
}

#[test]
fn a_material_gives_friction_to_a_mesh_and_a_note_to_a_hull() {
    let folder = folder_of(&[FILES[0], ("sign.mtl", "")]);
    let notes = |kind| {
        let source = body(
            &format!("type = '{kind}', file = 'sign.obj'"),
            "[[material]]\nname = 'paint'",
        );
        bake_source(&folder.path().join("a.toml"), source.as_bytes())
            .unwrap()
            .notes
            .concat()
    };
    assert_eq!(notes("mesh"), "");
    assert!(notes("hull").contains("only its look from the material \"paint\""));
}

#[test]
fn one_object_is_moved_scaled_and_stood_up_alike_for_its_shape_and_its_look() {
    let folder = folder_of(FILES);
    let shape = "type = 'mesh', file = 'SIGN.obj', object = 'post', origin = [0, 0, 1], scale = [1, 2, 3], up = 'z'";
    let baked = bake_in(folder.path(), body(shape, "")).unwrap();
    let wanted = [vec3!(0, -3, -2), vec3!(0, -3, 0), vec3!(0, 6, 0)];
    let sorted = |mut points: Vec<Vec3>| {
        points.sort_by_key(|point| point.to_array());
        points
    };
    let metres = |units: i32| Real::from(units) / i64::from(MeshVertex::UNITS_PER_METRE);
    let drawn = vertices(&baked)
        .into_iter()
        .map(|both| both.0.position.map(metres).into());
    assert_eq!(sorted(drawn.collect()), wanted);
    let game = start(Ok(baked));
    let Geometry::Mesh(mesh) = geometry(&game) else {
        panic!("not a mesh");
    };
    assert_eq!(sorted(mesh.vertices().collect()), wanted);
    assert_refused(
        &folder,
        &body("type = 'hull', file = 'sign.obj', object = 'pots'", ""),
        "`post`",
    );
}

#[test]
fn a_hull_can_weigh_what_its_model_does() {
    // An L of three cubic metres, whose hull has three and a half.
    let folder = folder_of(&[("l.obj", &prism(&ELL, 1.0))]);
    let source = "[[body]]\nshape = { type = 'hull', file = 'l.obj' }\ndensity = 100
                  mass_shape = { type = 'mesh', file = 'l.obj' }";
    let game = start(bake_in(folder.path(), source));
    let body = game.world().bodies().next().unwrap();
    assert!(body.mass().dist(real!(300)) < real!(0.01));
    assert!((body.centre_of_mass() - vec3!(0.83333, 0.83333, 0.5)).length() < real!(0.0001));
    // About z: 1/6 for each cube, and the mean of 2/9, 5/9 and 5/9 for their places.
    let largest = body
        .inertia_per_mass()
        .to_array()
        .into_iter()
        .max()
        .unwrap();
    assert!(largest.dist(real!(0.61111)) < real!(0.001), "{largest}");
}

#[test]
fn the_example_bakes_with_nothing_missing() {
    let path =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/meadow/level.toml");
    let baked = bake_source(&path, &std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(baked.notes, [""; 0]);
    // Its JPEG file is mostly grass.
    let texture = Level::parse(&baked.bytes)
        .unwrap()
        .art()
        .texture(0)
        .unwrap();
    let [red, green, blue, _] = texture.mipmaps().last().unwrap().1[0];
    assert!(green > red && red > blue);
}
