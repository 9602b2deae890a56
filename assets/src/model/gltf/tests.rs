use base64::Engine;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use truestep::{Vec3, vec3};
use truestep_game::art::Wrap;

use super::*;

/// A square that faces up, as four vertices of x, y, z, u and v, and then six indices.
fn buffer() -> Vec<u8> {
    let corners = [[0, 0], [0, 1], [1, 0], [1, 1_u8]].map(|[x, z]| [x, 0, z, x, z]);
    let floats = corners
        .as_flattened()
        .iter()
        .flat_map(|&part| f32::from(part).to_le_bytes());
    floats.chain([0, 1, 2, 2, 1, 3, 0, 0]).collect()
}

fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "yard", "children": [1] }, { "name": "tile", "mesh": 0 }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0, "mode": 4 }
        ] }],
        "materials": [{ "name": "slate", "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": { "index": 0 }
        } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": 33071 }],
        "images": [{ "uri": "data:image/png;base64,AQI=" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" }
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 80, "byteStride": 20 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 6 }
        ],
        "buffers": [{ "byteLength": 86 }]
    })
}

fn glb(tree: &Value) -> Vec<u8> {
    let mut json = tree.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let (buffer, length) = (buffer(), word(28 + json.len() + buffer().len()));
    let head = [*b"glTF", word(2), length, word(json.len()), *b"JSON"];
    [
        head.as_flattened(),
        &json,
        &word(buffer.len()),
        b"BIN\0",
        &buffer,
    ]
    .concat()
}

fn parse(bytes: &[u8]) -> Result<Model> {
    Model::parse("a.glb".as_ref(), bytes)
}

/// The square, with the value at each JSON pointer replaced or added.
fn changed(changes: &[(&str, Value)]) -> Result<Model> {
    let mut tree = square();
    for (pointer, value) in changes {
        let (owner, key) = pointer.rsplit_once('/').unwrap();
        tree.pointer_mut(owner).unwrap()[key] = value.clone();
    }
    parse(&glb(&tree))
}

fn normals(model: &Model) -> Vec<point::Point> {
    let normal = |index| point::normal(model.points(index));
    (0..model.triangles.len()).map(normal).collect()
}

#[test]
fn a_buffer_reads_alike_from_a_chunk_an_address_or_a_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my é.bin"), buffer()).unwrap();
    let digits = base64::engine::general_purpose::STANDARD.encode(buffer());
    let as_json = |uri: String| {
        let mut tree = square();
        tree["buffers"][0]["uri"] = uri.into();
        format!("\u{feff}{tree:#}").into_bytes()
    };
    for file in [
        glb(&square()),
        as_json(format!("data:application/octet-stream;base64,{digits}")),
        as_json("my%20%C3%A9.bin".into()),
    ] {
        let model = Model::parse(&folder.path().join("a.gltf"), &file).unwrap();
        assert_eq!(normals(&model), [[0.0, 1.0, 0.0]; 2]);
        assert_eq!(model.corners(1)[2].uv, Some([1.0, 1.0]));
        assert!(model.objects().into_iter().eq(["tile", "yard"]));
        let surface = &model.surfaces[0];
        // Half the light is level 188 on a display.
        assert_eq!(surface.colour, Some([255, 188, 0]));
        let image = surface.image.as_ref().unwrap();
        assert_eq!(image.bytes.as_deref(), Some(&[1, 2][..]));
        assert_eq!(image.wrap, [Wrap::Clamp, Wrap::Repeat]);
    }
}

#[test]
fn a_node_is_scaled_turned_and_moved_and_then_placed_by_its_parent() {
    let half = 0.5_f64.sqrt();
    let model = changed(&[
        (
            "/nodes/0/matrix",
            json!([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 100, 0, 1]),
        ),
        ("/nodes/1/scale", json!([3, 1, 1])),
        ("/nodes/1/rotation", json!([0, half, 0, half])),
        ("/nodes/1/translation", json!([10, 0, 0])),
    ]);
    // A quarter turn about y takes x to -z, and z to x.
    let wanted = [
        vec3!(20, 100, 0),
        vec3!(22, 100, 0),
        vec3!(20, 100, -6),
        vec3!(22, 100, -6),
    ];
    for (got, wanted) in model.unwrap().vertices.into_iter().zip(wanted) {
        assert!((got - wanted).length() < 0.000_01, "{got:?}");
    }
}

#[test]
fn faces_keep_their_front_in_a_mirror_a_strip_and_a_fan() {
    let primitive = |key| format!("/meshes/0/primitives/0/{key}");
    let (mode, indices) = (primitive("mode"), primitive("indices"));
    for (changes, count) in [
        (vec![("/nodes/0/scale", json!([-1, 1, 1]))], 2),
        (vec![(&mode, json!(5)), (&indices, Value::Null)], 2),
        (vec![(&mode, json!(6)), ("/accessors/2/count", json!(3))], 1),
    ] {
        assert_eq!(
            normals(&changed(&changes).unwrap()),
            vec![[0.0, 1.0, 0.0]; count]
        );
    }
}

#[test]
fn a_sparse_accessor_replaces_its_elements() {
    // Index 3 gets the second vertex's y, z and u.
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 1, "byteOffset": 5, "componentType": 5121 },
        "values": { "bufferView": 0, "byteOffset": 24 }
    });
    let model = changed(&[("/accessors/0/sparse", sparse)]).unwrap();
    assert_eq!(model.vertices[3], Vec3::Y);
}

#[test]
fn a_texture_transform_moves_the_coordinates() {
    let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 4] } });
    let pointer = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions";
    let model = changed(&[(pointer, transform)]).unwrap();
    assert_eq!(model.corners(1)[2].uv, Some([2.5, 4.0]));
}

#[test]
fn a_fault_is_named() {
    for (pointer, value, words) in [
        ("/accessors/0/count", json!(3), "no vertex 3: it has 3"),
        ("/accessors/0/count", json!(5), "run past the end"),
        (
            "/accessors/0/count",
            json!(1_u64 << 60),
            "claims 1152921504606846976",
        ),
        (
            "/bufferViews/1/byteOffset",
            json!(u64::MAX),
            "view 1 runs past",
        ),
        (
            "/buffers/0/byteLength",
            json!(99),
            "truncated: it has 88 of 99",
        ),
        (
            "/buffers/0/uri",
            json!("gone.bin"),
            "cannot read its buffer gone.bin",
        ),
        ("/nodes/1/children", json!([0]), "inside itself"),
        ("/nodes/1/mesh", json!(7), "no mesh 7"),
        ("/nodes/1/translation", json!([1e30, 0, 0]), "is not within"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "without compression",
        ),
        ("/nodes/1/mesh", json!("tile"), "string \"tile\", expected"),
        ("/asset/version", json!("1.0"), "only 2"),
        ("/scenes", json!([{}]), "no triangles"),
    ] {
        let error = changed(&[(pointer, value)]).err().unwrap();
        assert!(error.to_string().starts_with("a.glb: "), "{error}");
        assert!(error.cause().contains(words), "{error}");
    }
    let file = glb(&square());
    for length in 4..file.len() {
        assert!(
            parse(&file[..length])
                .err()
                .unwrap()
                .cause()
                .contains("truncated")
        );
    }
}

fn numbers(tree: &mut Value) -> Vec<&mut Value> {
    match tree {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(entries) => entries.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![tree],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

    #[test]
    fn wrong_numbers_are_refused_or_give_sound_triangles(damage in prop::collection::vec(any::<(Index, Index)>(), 1..4)) {
        let mut tree = square();
        for (place, number) in damage {
            let wrong = [0, 1, 2, 3, 5, 6, 79, 252, 5120, 5123, 5125, u32::MAX.into(), u64::MAX];
            **place.get_mut(&mut numbers(&mut tree)) = json!(number.get(&wrong));
        }
        if let Ok(model) = parse(&glb(&tree)) {
            prop_assert_eq!(model.surfaces_by_face().count(), normals(&model).len());
        }
    }
}
