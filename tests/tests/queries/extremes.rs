//! Values from the ends of every range. Overflow checks are on, so each call is itself a test.

use truestep::query::{Bounds, Moving, Ray, Sweep};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.0, choices)
    }

    /// Each component is zero, tiny, plain or as large as `most` allows.
    fn wild(&mut self, most: f64) -> Vec3 {
        let part = |_| {
            let plain = self.between(0.0, 2.0);
            r(
                self.pick(&[0.0, 1e-9, plain, plain, most.min(1500.0), most])
                    * self.pick(&[-1.0, 1.0]),
            )
        };
        [(); 3].map(part).into()
    }

    fn wild_pose(&mut self) -> Pose {
        let (rotation, most) = (self.rotation(), self.pick(&[1.0, 1.0, 60.0, 1000.0, 4e6]));
        Pose::new(self.wild(most), self.pick(&[Quat::IDENTITY, rotation]))
    }
}

fn wild_shapes() -> (Scene, Vec<Shape>) {
    let (field, heights) = terrain([4, 3], [500.0, 0.01], |x, _| 11_000.0 + x);
    let mut scene = roomy(WorldDef::new().gravity(v(0, -1000, 0)).rate(30), heights);
    let mut shapes = vec![
        Shape::plane(),
        Shape::point(),
        Shape::cuboid(v(2000, 0.001, 2000)),
    ];
    for size in [0.001, 1.0, 2000.0] {
        let (whole, half) = (r(size), r(size / 2.0));
        let cube = Shape::cuboid(v(size, size, size));
        shapes.extend([
            Shape::sphere(half),
            cube,
            cube.rounded(whole / 40),
            Shape::cylinder(half, whole),
            Shape::cone(half, whole),
        ]);
    }
    shapes.push(Shape::capsule(r(0.001), r(1999)));
    shapes.push(add_mesh(
        &mut scene,
        sheet(1, |x, z| v(x * 2e5 - 1e5, x * z * 1e4, z - 0.5)),
    ));
    shapes.push(add_mesh(&mut scene, box_surface([0.005, 0.005, 40.0])));
    let world = &mut scene.world;
    let hull = world
        .add_hull(&box_surface([110.0, 110.0, 0.01]).0[..])
        .unwrap();
    let blob = world
        .add_distance_field(DistanceFieldDef::new([4; 3], r(16)), |p| p.length() - r(16))
        .unwrap();
    shapes.extend([world.add_height_field(field).unwrap(), hull, blob].map(Shape::Geometry));
    (scene, shapes)
}

fn is_unit(normal: Vec3) -> bool {
    (f(normal.length()) - 1.0).abs() < 1e-5
}

#[test]
fn queries_of_any_two_shapes_anywhere_give_sound_answers() {
    let (scene, shapes) = wild_shapes();
    let mut dice = Dice::new(1);
    for round in 0..1500 {
        let chosen = [(); 2].map(|()| (dice.pick(&shapes), dice.wild_pose()));
        let [a, b] = chosen.map(|(shape, pose)| scene.world.posed_shape(shape, pose).unwrap());
        let found = a.separation(&b).unwrap();
        assert!(is_unit(found.normal), "{chosen:?}");
        assert_eq!(a.overlaps(&b), found.distance <= 0, "{chosen:?}");
        let toward = chosen[0].1.position - chosen[1].1.position;
        let (stray, length) = (dice.wild(2e9), dice.pick(&[0.0, 1.0, 1e6]));
        if let Ok(ray) = Ray::new(chosen[1].1.position, dice.pick(&[toward, stray]), r(length))
            && let Some(hit) = a.cast_ray(&ray)
        {
            assert!(
                is_unit(hit.normal) && hit.distance >= 0 && hit.distance <= ray.length(),
                "{chosen:?}"
            );
        }
        let stray = dice.wild(5e5);
        if let Ok(sweep) = Sweep::new(b, dice.pick(&[toward, stray]))
            && let Some(hit) = a.sweep(&sweep.margin(r(dice.pick(&[0, 100]))).unwrap())
        {
            assert!(is_unit(hit.normal) && hit.distance >= 0, "{chosen:?}");
        }
        if round % 40 == 0 {
            let [a, b] =
                [a, b].map(|shape| Moving::new(shape, dice.wild(288.0), dice.wild(577.0)).unwrap());
            let b = b.about(chosen[1].1.position + dice.wild(5e5)).unwrap();
            let duration = r(dice.pick(&[0.0, 0.01, 1000.0]));
            assert!(
                a.impact(&b, duration)
                    .unwrap()
                    .is_none_or(|impact| impact.time <= duration)
            );
        }
    }
}

#[test]
fn a_character_of_any_settings_among_anything_moves_or_is_refused() {
    let mut dice = Dice::new(2);
    let mut moves = 0;
    for _ in 0..60 {
        let (mut scene, shapes) = wild_shapes();
        let world = &mut scene.world;
        for _ in 0..5 {
            let kind = dice.pick(&[BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic]);
            let mut def = posed(BodyDef::new(kind, dice.pick(&shapes)), dice.wild_pose());
            if kind != BodyKind::Static {
                def = def
                    .velocity(dice.wild(288.0))
                    .spin(dice.wild(577.0))
                    .mass(r(dice.pick(&[0.0001, 1.0, 1e9])));
            }
            // Many of the shapes cannot move.
            world.add_body(def).ok();
        }
        let shape = dice.pick(&[
            Shape::sphere(r(0.005)),
            Shape::sphere(r(50)),
            Shape::capsule(r(0.005), r(99)),
            Shape::capsule(r(0.3), r(1.2)),
        ]);
        let id = world
            .add_body(posed(BodyDef::kinematic(shape), dice.wild_pose()).velocity(dice.wild(288.0)))
            .unwrap();
        for _ in 0..20 {
            let mut end = |low: f64, high: f64| r(dice.pick(&[low, high]));
            let def = Character::new()
                .max_slope(end(0.0, 1.3999))
                .step_height(end(0.0, 20.0))
                .step_down(end(0.0, 20.0))
                .skin(end(0.0021, 0.5))
                .mass(end(0.001, 1e9))
                .push_force(end(0.0, 1e9))
                .air_control(end(0.0, 1000.0))
                .gravity_scale(end(0.0, 100.0))
                .fall_speed(end(0.0, 200.0));
            let stride = Stride::walk(dice.wild(115.0)).jump(r(dice.pick(&[0, 0, 0, 200])));
            let hash = world.hash();
            match world.move_character(id, &def, stride) {
                Ok(_) => moves += 1,
                Err(error) => assert!(
                    matches!(
                        error,
                        Error::OutOfRange {
                            quantity: "position",
                            ..
                        }
                    ) && world.hash() == hash
                ),
            }
            world.step();
            let everywhere = Bounds::new(v(-4e6, -4e6, -4e6), v(4e6, 4e6, 4e6));
            assert!(
                world
                    .bodies_in(everywhere, ALL)
                    .unwrap()
                    .any(|found| found == id)
            );
            world.nearest(dice.wild(4e6), r(1e6), ALL).unwrap();
        }
    }
    assert!(moves > 1000, "{moves}");
}
