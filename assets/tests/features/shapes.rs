//! Shapes, and the settings of a body.

use std::fs;

use crate::support::{BALL, bake_in, start};
use truestep::{BodyDef, Filter, Geometry, Locks, Material, Real, Shape, real, vec3};
use truestep_game::LevelDef;

use crate::*;

#[test]
fn every_primitive_is_read() {
    let (one, half, tenth) = (real!(1), real!(0.5), real!(0.1));
    for (keys, shape) in [
        ("'point'", Shape::point()),
        (
            "'box', size = [1, 2, 3], rounding = 0.1",
            Shape::cuboid(vec3!(1, 2, 3)).rounded(tenth),
        ),
        (
            "'capsule', radius = 0.5, length = 1",
            Shape::capsule(half, one),
        ),
        (
            "'cylinder', radius = 0.5, height = 1",
            Shape::cylinder(half, one),
        ),
        (
            "'cone', radius = 1, height = 0.5, rounding = 0.1",
            Shape::cone(one, half).rounded(tenth),
        ),
    ] {
        let (mut level, bodies) = (LevelDef::default(), [BodyDef::dynamic(shape)]);
        level.bodies = &bodies;
        assert_same_simulation(&format!("[[body]]\nshape = {{ type = {keys} }}"), &level);
    }
}

/// The keys that `[[body]]` and a `set` action share.
const SETTINGS: &str = "
    shape = { type = 'box', size = [1, 1, 1] }\nposition = [1, 2, 3]\ndensity = 500
    centre_of_mass = [0, -0.25, 0]\ninertia_per_mass = [0.25, 0.25, 0.25]\nmaterial = 'tar'
    restitution = 0.5\ngravity_scale = 2\ndamping = 0.5\nspin_damping = 4\ndrag = 1.5
    lock = ['x', 'about_y']\ngroups = [1, 31]\nmask = [2]\nsensor = true\nccd = true
    report_contacts = true\nsleep_speed = 0.25\nwake_speed = 2\nuser_data = 0xffff_ffff_ffff_fffe
    [[material]]\nname = 'tar'\nfriction = 2\nrolling_resistance = 0.25";

#[test]
fn every_setting_of_a_body_is_read_at_the_start_and_by_an_action() {
    let action = format!("{WEIGHTLESS}{BALL}name = 'a'\n[[action]]\ntype = 'set'\nbody = 'a'\n");
    for before in [format!("{WEIGHTLESS}[[body]]"), action] {
        let game = play(&format!("{before}{SETTINGS}"), 1);
        let body = game.world().bodies().next().unwrap();
        let tar = Material::new()
            .friction(real!(2))
            .rolling_resistance(real!(0.25));
        assert_eq!(body.material(), tar.restitution(real!(0.5)));
        assert_eq!(
            (body.shape(), body.position()),
            (Shape::cuboid(vec3!(1, 1, 1)), vec3!(1, 2, 3))
        );
        assert_eq!(
            (body.mass(), body.centre_of_mass()),
            (real!(500), vec3!(1, 1.75, 3))
        );
        assert_eq!(body.inertia_per_mass(), vec3!(0.25, 0.25, 0.25));
        let numbers = [
            body.gravity_scale(),
            body.damping(),
            body.spin_damping(),
            body.drag(),
        ];
        let speeds = [body.sleep_speed(), body.wake_speed()];
        for (number, expected) in numbers
            .into_iter()
            .chain(speeds)
            .zip([2.0, 0.5, 4.0, 1.5, 0.25, 2.0])
        {
            assert!(
                (number.to_num::<f64>() - expected).abs() < 0.001,
                "{number}"
            );
        }
        assert_eq!(body.locks(), Locks::MOVE_X.with(Locks::TURN_Y, true));
        assert_eq!(
            (body.filter(), body.user_data()),
            (Filter::new(0x8000_0002, 4), u64::MAX - 1)
        );
        assert!(body.is_sensor() && body.is_ccd() && body.reports_contacts());
    }
}

#[test]
fn an_obj_file_is_baked_once_with_the_levels_materials() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    let obj =
        "v 0 0 0\nv 0 0 100\nv 100 0 0\nv 100 0 100\nusemtl moss\nf 1 2 3\nusemtl ice\nf 2 4 3";
    fs::write(folder.path().join("art/rink.obj"), obj).unwrap();
    let body = "[[body]]\nkind = 'static'\nshape = { type = 'mesh', file = \"art\\rink.obj\", scale = 0.25 }\n";
    let source = format!("material = [{{ name = 'ice', friction = 0 }}]\n{body}{body}");
    let game = start(bake_in(folder.path(), &source));
    let Geometry::Mesh(mesh) = geometry(&game) else {
        panic!()
    };
    assert_eq!(
        (game.world().geometries().count(), mesh.bounds().high),
        (1, vec3!(25, 0, 25))
    );
    let ice = Material::new().friction(Real::ZERO);
    assert_eq!([mesh.material(0), mesh.material(1)], [None, Some(ice)]);

    fs::write(folder.path().join("art/rink.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    let error = bake_in(folder.path(), &source).unwrap_err();
    assert!(
        error.path().ends_with("art/rink.obj") && error.line() == Some(2),
        "{error}"
    );
}

#[test]
fn a_distance_field_is_its_solid_less_its_cuts() {
    let cube = "{ type = 'mesh', scale = 2, vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], \
                triangles = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] }";
    let game = play(&format!(
        "[[body]]\nkind = 'static'\n[body.shape]\ntype = 'distance_field'\ncell = 0.1\nsolid = {cube}
        cuts = [{{ shape = {{ type = 'sphere', radius = 0.5 }} }}]"
    ), 0);
    let Geometry::DistanceField(field) = geometry(&game) else {
        panic!()
    };
    for (point, expected) in [
        (vec3!(1, 0.1, 0.3), -0.1),
        (vec3!(1, -0.1, 0.3), 0.1),
        (vec3!(0.1, 0.2, 0.2), 0.2),
    ] {
        let distance = field.distance(point).to_num::<f64>();
        assert!((distance - expected).abs() < 0.005, "{point:?}: {distance}");
    }
}
