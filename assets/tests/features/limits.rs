//! What lies within the limits is baked, and soon. The command line's tests have what lies past them.

use truestep_game::Level;

use crate::support::bake;

const BALL: &str = "shape = { type = 'sphere', radius = 1 }";

#[test]
fn a_flat_box_holds_every_node_of_a_flat_cloth() {
    let source = "cloth = [{ name = 'c', edges = [[9, 0, 0], [0, 0, 9]], nodes = [41, 25] }]
        link = [{ between = ['c', 'c'], nodes = [0, { min = [0, 0, 0], max = [9, 0, 9] }] }]";
    let error = bake(source).unwrap_err();
    assert!(error.cause().contains("holds 1025"), "{error}");
}

#[test]
fn a_formula_nests_as_deep_as_its_refusal_says() {
    let nested = |depth| {
        format!(
            "variables.v = '{}1{}'",
            "(".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert!(bake(nested(40)).is_ok() && bake(nested(41)).is_err());
}

#[test]
fn three_counters_count_their_items_once() {
    let repeat = "repeat = { x = 100, y = 100, z = 100, where = false }";
    bake(format!("body = [{{ {repeat}, {BALL} }}]")).unwrap();
}

#[test]
fn a_shape_with_no_formula_is_built_once_for_all_its_repeats() {
    let shape = "type = 'distance_field', cell = 0.05, solid = { type = 'sphere', radius = 1 }";
    let body = format!(
        "repeat = {{ i = 5000 }}, kind = 'static', position = ['{{3 * i}}', 0, 0], shape = {{ {shape} }}"
    );
    let baked = bake(format!("body = [{{ {body} }}]")).unwrap();
    assert_eq!(Level::parse(&baked).unwrap().capacity().max_geometries(), 1);
}

#[test]
fn a_pool_may_be_as_large_as_the_engine_allows() {
    let baked = bake("capacity = { joints = 262144, geometry_bytes = 536870912 }").unwrap();
    let level = Level::parse(&baked).unwrap();
    assert_eq!(level.capacity().max_geometry_bytes(), 1 << 29);
    assert_eq!(level.starting_capacity().max_geometry_bytes(), 0);
}

#[test]
fn actions_are_tried_apart_from_each_other() {
    // Each push gives 400 m/s of the 500 that are allowed, and a joint goes with its body.
    let push = "{ repeat = { i = 3 }, type = 'push', body = 'a', impulse = [400, 0, 0] }";
    let source = format!(
        "body = [{{ name = 'a', mass = 1, {BALL} }}]
         joint = [{{ name = 'j', type = 'ball', bodies = ['a'], anchor = [0, 0, 0] }}]
         action = [{push}]
         trigger = [{{ at = 1, do = [{{ type = 'remove', body = 'a' }}, {{ type = 'remove', joint = 'j' }}, {push}] }}]"
    );
    bake(&source).unwrap();
    assert!(bake(source.replace("400", "600")).is_err());
}

#[test]
fn bodies_that_all_start_in_one_place_get_a_note() {
    let source = format!("body = [{{ repeat = {{ i = 300 }}, {BALL} }}]");
    let baked = truestep_assets::bake_source("level.toml".as_ref(), source.as_bytes()).unwrap();
    assert!(baked.notes[0].contains("one `position`"));
}
