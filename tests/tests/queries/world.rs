//! Queries of a world, against the same queries of each body.

use truestep::query::{Bounds, Hit, Posed, Sweep};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn each_hit(world: &TestWorld, test: impl Fn(Posed<'_>) -> Option<Hit>) -> Vec<(BodyId, Hit)> {
    let hit = |body: Body<'_>| Some((body.id(), test(world.posed(body.id()).unwrap())?));
    let mut hits: Vec<_> = world.bodies().filter_map(hit).collect();
    hits.sort_by_key(|(id, hit)| (hit.distance, id.index()));
    hits
}

fn each_body(world: &TestWorld, test: impl Fn(Posed<'_>) -> bool) -> Vec<BodyId> {
    let ids = world.bodies().map(|body| body.id());
    ids.filter(|&id| test(world.posed(id).unwrap())).collect()
}

#[test]
fn a_world_answers_as_its_bodies_do_after_any_step_or_teleport() {
    let (mut scene, samples) = samples();
    let mut dice = Dice::new(1);
    scene.add(BodyDef::fixed(Shape::plane()).at(v(0, -7, 0)));
    scene.add(BodyDef::fixed(samples[12].shape).at(v(0, -6, 0)));
    let ids: Vec<_> = (0..120)
        .map(|i| {
            let def = match i % 4 {
                0 => BodyDef::fixed(samples[i % 11].shape),
                1 => BodyDef::kinematic(samples[i % 9].shape)
                    .velocity(dice.point(3.0))
                    .spin(dice.point(30.0)),
                _ => BodyDef::dynamic(samples[i % 9].shape)
                    .velocity(dice.point(40.0))
                    .spin(dice.point(30.0)),
            };
            scene.add(posed(def, dice.pose(5.0)))
        })
        .collect();
    let mut found = 0;
    for round in 0..90 {
        if round % 3 == 0 {
            scene
                .world
                .set_pose(ids[dice.0.below(120) as usize], dice.pose(5.0))
                .unwrap();
        } else {
            scene.world.step();
        }
        let (world, from) = (&scene.world, dice.point(6.0));
        let hash = world.hash();
        for &id in &ids {
            let body = world.body(id).unwrap();
            let corners = world.posed(id).unwrap().bounds().unwrap();
            for corner in [corners.low, corners.high] {
                assert!(
                    world
                        .bodies_in(Bounds::at(corner), ALL)
                        .unwrap()
                        .any(|found| found == id),
                    "{body:?}"
                );
            }
        }

        let ray = ray(from, dice.point(2.0) - from, 40.0);
        let hits = each_hit(world, |body| body.cast_ray(&ray));
        assert_eq!(world.ray_hits(&ray, ALL).collect::<Vec<_>>(), hits);
        assert_eq!(world.cast_ray(&ray, ALL), hits.first().copied());
        assert_eq!(world.ray_is_blocked(&ray, ALL), !hits.is_empty());

        let probe = world
            .posed_shape(samples[round % 10].shape, Pose::new(from, dice.rotation()))
            .unwrap();
        let sweep = Sweep::new(probe, from * r(-2)).unwrap();
        let hits = each_hit(world, |body| body.sweep(&sweep));
        assert_eq!(world.sweep_hits(&sweep, ALL).collect::<Vec<_>>(), hits);
        assert_eq!(world.sweep(&sweep, ALL), hits.first().copied());
        found += hits.len();

        let large = at(Shape::sphere(r(dice.between(0.5, 9.0))), from);
        assert_eq!(
            world.overlaps(&large, ALL).collect::<Vec<_>>(),
            each_body(world, |body| body.overlaps(&large))
        );
        assert_eq!(
            world.bodies_at(from, ALL).unwrap().collect::<Vec<_>>(),
            each_body(world, |body| body.contains(from).unwrap())
        );
        let nearest = each_hit(world, |body| body.nearest(from).unwrap());
        assert_eq!(
            world.nearest(from, r(1000), ALL),
            Ok(nearest.first().copied())
        );
        assert_eq!(world.hash(), hash);
    }
    assert!(found > 200);
}

#[test]
fn equal_hits_come_in_the_order_of_their_bodies() {
    let mut scene = Scene::new([]);
    let kinds = [BodyKind::Kinematic, BodyKind::Static];
    let ids: Vec<_> = (0..100)
        .map(|i| {
            scene.add(BodyDef::new(
                kinds[i % 2],
                Shape::cuboid(v(2, 2, 1 + (i * 37 % 100) as i32)),
            ))
        })
        .collect();
    let down = ray(v(0, 5, 0), -Vec3::Y, 10.0);
    assert_eq!(scene.world.cast_ray(&down, ALL).unwrap().0, ids[0]);
    assert!(
        scene
            .world
            .ray_hits(&down, ALL)
            .map(|(id, _)| id)
            .eq(ids.iter().copied())
    );
    assert!(scene.world.bodies_at(Vec3::ZERO, ALL).unwrap().eq(ids));
}

#[test]
fn each_part_of_a_filter_leaves_bodies_out() {
    let mut scene = Scene::new([]);
    let shape = Shape::sphere(r(0.4));
    let defs = [
        BodyDef::fixed(shape).sensor(true),
        BodyDef::fixed(shape).filter(Filter::new(2, 1)),
        BodyDef::kinematic(shape).filter(Filter::new(6, 8)),
        BodyDef::dynamic(shape).user_data(7),
    ];
    let ids = [0, 1, 2, 3].map(|i| scene.add(defs[i].at(v(i as f64, 0, 0))));
    let is_marked = |body: Body<'_>| body.user_data() == 7;
    for (filter, expected) in [
        (ALL, &[1, 2, 3][..]),
        (ALL.sensors(true), &[0, 1, 2, 3]),
        (ALL.mask(2), &[1, 2]),
        (ALL.colliding_with(Filter::new(1, 3)), &[1, 3]),
        (ALL.kinds(&[BodyKind::Static, BodyKind::Dynamic]), &[1, 3]),
        (ALL.exclude(ids[1]), &[2, 3]),
        (ALL.only(&is_marked), &[3]),
        (ALL.mask(0), &[]),
    ] {
        let hits = scene
            .world
            .ray_hits(&ray(v(-1, 0, 0), Vec3::X, 9.0), filter);
        assert_eq!(
            hits.map(|(id, _)| id.index()).collect::<Vec<_>>(),
            expected,
            "{filter:?}"
        );
    }
}

#[test]
fn a_body_whose_centre_of_mass_is_off_its_origin_is_hit_where_its_shape_is() {
    let cone = BodyDef::dynamic(Shape::cone(r(1), r(4)))
        .at(v(0, 10, 0))
        .rotated(turn(Vec3::Z, 90));
    let scene = Scene::new([cone]);
    let (_, hit) = scene
        .world
        .cast_ray(&ray(v(9, 10, 0), -Vec3::X, 20.0), ALL)
        .unwrap();
    assert_near!(f(hit.point.x), 2.0, 1e-5);
}
