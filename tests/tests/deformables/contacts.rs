//! Nodes against rigid bodies.

use crate::support::*;

#[test]
fn cloth_rests_on_every_kind_of_shape() {
    let (vertices, triangles) = globe(0.4, 5);
    let children = [-0.2, 0.2].map(|x| Child::new(Shape::sphere(r(0.3))).at(v(x, 0, 0)));
    type Make<'a> = &'a dyn Fn(&mut TestWorld) -> Result<GeometryId, Error>;
    let (field, samples) = terrain([17, 17], [0.25; 2], |x, z| 0.4 - 0.3 * (x * x + z * z));
    let grid = DistanceFieldDef::new([21; 3], r(0.05));
    let geometries: [Make<'_>; 5] = [
        &|world| world.add_hull(&vertices[..120]),
        &|world| world.add_mesh(MeshDef::new(&vertices, &triangles)),
        &|world| world.add_compound(&children),
        &|world| world.add_geometry(HeightField::new(field, &samples)?),
        &|world| world.add_distance_field(grid, |point| point.length() - r(0.4)),
    ];
    let primitives = [
        Shape::plane(),
        Shape::sphere(r(0.4)),
        Shape::cuboid(v(0.55, 0.8, 0.55)),
        Shape::cuboid(v(0.55, 0.8, 0.55)).rounded(r(0.1)),
        Shape::capsule(r(0.3), r(0.2)),
        Shape::cylinder(r(0.33), r(0.8)),
        Shape::cone(r(0.5), r(0.8)),
    ];
    for case in 0..primitives.len() + geometries.len() {
        let mut scene = stage([]);
        let geometry = case
            .checked_sub(primitives.len())
            .map(|i| geometries[i](&mut scene.world).unwrap());
        let body = scene.add(
            BodyDef::fixed(geometry.map_or_else(|| primitives[case], Shape::geometry))
                .friction(r(1)),
        );
        let cloth = scene.put(sheet(1.4, 12, 0.6).friction(r(1)).damping(r(4)));
        let end = scene.nodes_after(cloth, 2.5);
        let (shape, soft) = (
            scene.world.posed(body).unwrap(),
            scene.world.soft(cloth).unwrap(),
        );
        let middles = soft.triangles().map(|nodes| {
            nodes
                .iter()
                .fold(Vec3::ZERO, |sum, &node| sum + soft.position(node).unwrap())
                * r(1.0 / 3.0)
        });
        let gap = |point| {
            let gap = shape
                .nearest(point)
                .unwrap()
                .unwrap()
                .distance
                .to_num::<f64>();
            if shape.encloses(point).unwrap() {
                -gap.abs()
            } else {
                gap
            }
        };
        let nearest = -most(soft.positions().chain(middles).map(|point| -gap(point)));
        assert!(
            (0.0..0.015).contains(&nearest),
            "case {case}: {nearest} m from it"
        );
        assert!(
            end.high(1) > -0.01 && end.fastest() < 0.2,
            "case {case}: {} m, {} m/s",
            end.high(1),
            end.fastest()
        );
    }
}

#[test]
fn friction_holds_cloth_on_a_slope_or_lets_it_slide_as_coulomb_says() {
    for (degrees, slides) in [(24.0, false), (35.0, true)] {
        let pose = on_slope(degrees, 0.01);
        let cloth = SoftDef::cloth([v(0.5, 0, 0), v(0, 0, 0.5)], [6, 6])
            .at(pose.position)
            .rotated(pose.rotation);
        let (sine, cosine) = f64::to_radians(degrees).sin_cos();
        let want = if slides {
            G * (sine - 0.5 * cosine) * 2.0
        } else {
            0.0
        };
        assert_near!(
            stage([slope(degrees)]).settle(cloth, 2).fastest(),
            want,
            0.002 + 0.01 * want
        );
    }
}

#[test]
fn a_ball_and_a_sheet_share_their_momentum() {
    let mut scene = weightless();
    let cloth = scene.put(sheet(1.0, 11, 0.0).mass(r(2)).bending(r(1)));
    let ball = scene.add(ball(0.2).mass(r(2)).at(v(0, 0.5, 0)).velocity(v(0, -6, 0)));
    let caught = scene.nodes_after(cloth, 0.5).momentum(1);
    assert_near!(caught + scene.momenta()[0][1], -12.0, 0.01);
    assert!(caught < -5.0 && scene.state(ball).v[1] > -3.5, "{caught}");
}

#[test]
fn a_moving_body_drags_what_lies_on_it() {
    let mut scene = stage([BodyDef::kinematic(Shape::cuboid(v(20, 1, 4)))
        .at(v(0, -0.5, 0))
        .velocity(v(1, 0, 0))]);
    assert_near!(scene.settle(sheet(0.5, 5, 0.01), 1).momentum(0), 1.0, 0.001);
}

#[test]
fn small_things_do_not_fall_between_the_nodes() {
    let pins = corners(3);
    for (body, height) in [(ball(0.05), 0.05), (cube(0.1), 0.05)] {
        let mut scene = stage([]);
        let cloth = scene.put(sheet(2.0, 3, 0.0).mass(r(20)).pinned(&pins).damping(r(10)));
        let end = last(&scene.follow(body.mass(r(0.5)).at(v(0.3, 0.4, 0.6)), 1.5));
        assert!(end.p[1] > scene.nodes(cloth).low(1) + height, "{end:?}");
    }
}

#[test]
fn a_rope_hangs_over_a_rail_that_is_thinner_than_its_segments() {
    let rail = BodyDef::fixed(Shape::capsule(r(0.02), r(2))).rotated(turn(Vec3::X, 90));
    let points = [v(-1.05, 0.2, 0), v(1.05, 0.2, 0)];
    let end = stage([rail]).settle(SoftDef::rope(&points, 7).damping(r(2)), 4);
    assert_near!(end.high(1), 0.03, 0.01);
}

#[test]
fn nothing_is_thrown_through_a_wall_of_no_thickness() {
    let corners = [v(-50, 0, -50), v(0, 0, 80), v(50, 0, -50)];
    for speed in [3, 30, 200] {
        let mut scene = stage([]);
        let floor = scene
            .world
            .add_mesh(MeshDef::new(&corners, &[[0, 1, 2]]))
            .unwrap();
        scene.add(BodyDef::fixed(Shape::geometry(floor)));
        let cloth = scene.put(
            sheet(1.0, 6, 1.0)
                .rotated(turn(Vec3::Z, 70))
                .velocity(v(0, -speed, 0)),
        );
        let drop = FluidDef::new(r(0.05))
            .fill(v(3, 1, 0), v(3.2, 1.2, 0.2))
            .velocity(v(0, -speed / 4, 0));
        let water = scene.put(drop);
        for _ in 0..30 {
            scene.world.step();
            assert!(
                scene.nodes(cloth).low(1) > 0.0 && scene.nodes(water).low(1) > 0.0,
                "{speed} m/s"
            );
        }
    }
}

#[test]
fn filters_and_sensors_let_cloth_through() {
    for floor in [ground().sensor(true), ground().filter(Filter::new(2, 2))] {
        assert_below!(stage([floor]).settle(sheet(1.0, 3, 0.1), 1).high(1), -4.0);
    }
}

#[test]
fn too_little_room_for_contacts_is_flagged_and_still_nothing_falls_through() {
    let mut scene = stage([ground()]);
    let cloth = scene.put(sheet(1.0, 6, 0.1).contacts(4));
    let flags = (0..60).fold(Flags::NONE, |flags, _| flags | scene.world.step().flags);
    assert_eq!(flags, Flags::CONTACTS_FULL);
    assert!(scene.nodes(cloth).low(1) > 0.0);
}
