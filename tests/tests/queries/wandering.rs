//! A character that is steered at random over rough ground.

use truestep::*;
use truestep_tests::*;

use crate::support::*;
use crate::walker::*;

/// Bumpy ground with things of every kind on it, all moved by `offset`.
fn playground(offset: Vec3) -> Walker {
    let (field, heights) = terrain([65, 65], [0.4, 0.4], |x, z| {
        (0.9 * x).sin() * (0.7 * z).cos() * 0.7 + 0.0002 * (x * x + z * z).powi(2)
    });
    let mut scene = roomy(WorldDef::new(), heights);
    let field = scene.world.add_height_field(field).unwrap();
    scene.add(BodyDef::fixed(Shape::Geometry(field)).at(offset));
    let mesh = add_mesh(&mut scene, box_surface([1.0, 0.4, 0.7]));
    let shapes = [
        Shape::cuboid(v(2, 0.5, 1)),
        Shape::sphere(r(0.8)),
        Shape::cylinder(r(0.5), r(2)),
        Shape::cone(r(1), r(1.5)),
        mesh,
    ];
    let mut dice = Dice::new(5);
    for shape in shapes.repeat(8) {
        let place = v(
            dice.between(-8.0, 8.0),
            dice.between(-0.3, 1.2),
            dice.between(-8.0, 8.0),
        );
        scene.add(
            BodyDef::fixed(shape)
                .at(place + offset)
                .rotated(dice.rotation()),
        );
    }
    Walker::new(scene, offset + v(0, 4, 0))
}

fn wander(dice: &mut Dice, step: u32, stride: &mut Stride) {
    if step.is_multiple_of(40) {
        stride.velocity = dice.point(6.0);
    }
    stride.jump = r(if dice.0.below(50) == 0 { 4 } else { 0 });
}

#[test]
fn wandering_it_stays_out_of_everything_and_is_never_thrown() {
    let (mut walker, mut dice, mut stride) = (playground(Vec3::ZERO), Dice::new(1), Stride::STAND);
    let mut walked = 0.0;
    for step in 0..6000 {
        wander(&mut dice, step, &mut stride);
        let before = walker.feet();
        let moved = walker.step(stride);
        let world = &walker.scene.world;
        let nearest = world.nearest_to(
            &world.posed(walker.id).unwrap(),
            r(1),
            QueryFilter::new().exclude(walker.id),
        );
        let gap = nearest.unwrap().map_or(1.0, |(_, hit)| f(hit.distance));
        assert!(gap > 0.009 && !moved.is_crushed, "{gap} at step {step}");
        assert_below!(distance(before, walker.feet()), 0.65, "step {step}");
        assert_eq!(
            world
                .character_ground(walker.id, &walker.def)
                .unwrap()
                .is_some(),
            moved.ground.is_some(),
            "step {step}"
        );
        walked += distance(before, walker.feet());
    }
    assert!(walked > 200.0, "it got stuck, after {walked} m");
}

#[test]
fn a_steady_walk_into_rough_ground_never_goes_backward_and_can_always_jump_out() {
    let (mut walker, mut dice) = (playground(Vec3::ZERO).settled(), Dice::new(3));
    for run in 0..15 {
        let velocity = turn(Vec3::Y, dice.between(0.0, 360.0)).rotate(v(7, 0, 0));
        for pair in walker.go(velocity, 3).windows(2) {
            let has_stood = pair.iter().all(|moved| moved.ground.is_some());
            let gained = f((pair[1].position - pair[0].position).dot(velocity));
            assert!(!has_stood || gained > -1e-5, "run {run} lost {gained}");
        }
        let rest = walker.go(Vec3::ZERO, 2.5);
        assert!(
            is_still(&rest[140..]) && rest[149].ground.is_some(),
            "run {run}"
        );
    }
}

#[test]
fn it_rolls_back_with_its_world_and_moves_alike_far_from_the_origin() {
    let offset = v(2_000_000, -1000, -1_500_000);
    let (mut near, mut far) = (playground(Vec3::ZERO), playground(offset));
    let (mut dice, mut stride) = (Dice::new(2), Stride::STAND);
    for step in 0..600 {
        wander(&mut dice, step, &mut stride);
        if step % 7 == 0 {
            let saved = snapshot_of(&far.scene.world);
            far.step(Stride::walk(v(3, 0, 1)).jump(r(5)));
            far.scene.world.restore(&saved).unwrap();
        }
        assert_eq!(
            near.step(stride).position + offset,
            far.step(stride).position
        );
    }
}
