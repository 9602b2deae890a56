//! The features `serde` and `mint`.

use truestep::*;

#[test]
fn definitions_that_went_through_json_build_the_same_world() {
    let settings = (WorldDef::new().rate(90), Capacity::new().joints(1));
    let body = BodyDef::dynamic(Shape::cuboid(vec3!(0.1, 0.2, 0.3)))
        .at(vec3!(1_000_000.000000001, 2, 0))
        .spin(vec3!(1, 2, 3));
    let first = BodyId::from_bits(0);
    let joint = JointDef::hinge(None, first, vec3!(1_000_000, 3, 0), Vec3::Z)
        .motor(Motor::friction(real!(0.3)));
    let original = (settings, body, joint);
    let copy = serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();

    let hashes = [original, copy].map(|((def, capacity), body, mut joint)| {
        let mut world = World::new(def, capacity, vec![0; capacity.words()]).unwrap();
        joint.bodies[1] = Some(world.add_body(body).unwrap());
        world.add_joint(joint).unwrap();
        (0..30).for_each(|_| _ = world.step());
        world.hash()
    });
    assert_eq!(copy, original);
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn glam_turns_a_vector_as_the_engine_does() {
    let turn = Quat::from_axis_angle(vec3!(1, 2, 3), real!(0.7)).unwrap();
    let vector = vec3!(0.5, -2, 8);
    let turned = glam::Quat::from(mint::Quaternion::from(turn))
        * glam::Vec3::from(mint::Vector3::from(vector));
    let back = Vec3::try_from(mint::Vector3::from(turned)).unwrap();
    assert!((back - turn.rotate(vector)).length() < real!(0.00001));
    assert_eq!(
        Quat::try_from(mint::Quaternion::<f64>::from(turn)),
        Ok(turn)
    );
}

#[test]
fn a_float_that_is_no_real_is_refused_by_name() {
    for wrong in [f32::NAN, f32::INFINITY, -3e9] {
        let refused = Vec3::try_from(mint::Point3::from([0.0, wrong, 0.0]));
        assert!(matches!(
            refused,
            Err(Error::OutOfRange { quantity: "y", .. })
        ));
    }
}
