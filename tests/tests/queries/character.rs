//! A character among things that stay put.

use truestep::*;
use truestep_tests::*;

use crate::support::*;
use crate::walker::*;

#[test]
fn a_character_keeps_its_pace_and_height_over_inner_edges() {
    let tiles = (0..400).map(|i| {
        block(
            v(0.5, 1, 0.5),
            v(
                f64::from(i % 20) / 2.0 - 5.0,
                -0.5,
                f64::from(i / 20) / 2.0 - 5.0,
            ),
        )
    });
    let mut meshed = roomy(WorldDef::new(), Vec::new());
    let mesh = add_mesh(
        &mut meshed,
        sheet(50, |x, z| v(x / 5.0 - 5.0, 0, z / 5.0 - 5.0)),
    );
    meshed.add(BodyDef::fixed(mesh));
    let mut vast = roomy(WorldDef::new(), Vec::new());
    let mesh = add_mesh(
        &mut vast,
        sheet(1, |x, z| v(x * 1e5 - 5e4, 0, z * 1e5 - 5e4)),
    );
    vast.add(BodyDef::fixed(mesh));
    let field = Scene::on(terrain([41, 41], [0.25, 0.25], |_, _| 0.0), 0.5);
    for scene in [Scene::new(tiles), meshed, vast, field] {
        let mut walker = Walker::new(scene, Vec3::ZERO);
        for velocity in [
            v(4, 0, 0),
            v(-3, 0, 3),
            v(-1, 0, -3),
            v(0.05, 0, 0.02),
            v(0, 0, -4),
        ] {
            let mut last = walker.step(Stride::STAND).position;
            for moved in walker.walk(velocity, 1) {
                assert_below!(apart(moved.position - last, velocity * r(1.0 / RATE)), 3e-6);
                assert_eq!(moved.obstacle, None);
                last = moved.position;
            }
        }
        assert_near!(walker.feet()[1], 0.0, 1e-5);
    }
}

#[test]
fn it_slides_along_a_wall_of_tiles_at_the_speed_along_it() {
    for degrees in [0.0, 33.0] {
        let rotation = turn(Vec3::Y, degrees);
        let tiles = (0..40).map(|i| {
            block(
                v(1, 4, 0.4),
                rotation.rotate(v(0.81, 0, 0.4 * f64::from(i - 2))),
            )
            .rotated(rotation)
        });
        let mut walker = Walker::among(tiles.chain([ground()]), Vec3::ZERO);
        let moves = walker.walk(rotation.rotate(v(4, 0, 2)), 4);
        assert_below!(
            apart(moves[239].position, rotation.rotate(v(0, CENTRE, 8))),
            0.001
        );
        assert_below!(
            apart(
                moves[100].obstacle.unwrap().normal,
                rotation.rotate(-Vec3::X)
            ),
            0.02
        );
    }
}

#[test]
fn it_comes_exactly_to_rest_in_any_corner() {
    for half_angle in [10.0, 25.0, 45.0, 60.0, 80.0] {
        let walls = [1.0, -1.0].map(|side| wall(v(4, 0, 0), side * (90.0 - half_angle)));
        let mut walker = Walker::among(walls.into_iter().chain([ground()]), v(0, 0, 0.1));
        walker.walk(v(5, 0, 0.3), 2);
        assert!(is_still(&walker.walk(v(5, 0, 0.3), 1)), "{half_angle}");
        let reach = (RADIUS + 0.01) / f64::to_radians(half_angle).sin();
        assert_near!(walker.feet()[0], 4.0 - reach, 0.001, "{half_angle}");
        walker.walk(v(-1, 0, 0), 1);
        assert_near!(walker.feet()[0], 3.0 - reach, 0.001, "it walks out again");
    }
}

#[test]
fn it_stops_under_a_sloping_roof_and_where_a_ramp_meets_a_ceiling() {
    let roof = posed(ground(), Pose::new(v(0, 3.5, 0), turn(Vec3::Z, -15)));
    let ceiling = block(v(60, 1, 60), v(0, 3, 0));
    for pinch in [vec![roof], vec![ramp(20.0), ceiling]] {
        let mut walker = Walker::among(pinch.into_iter().chain([ground()]), Vec3::ZERO);
        walker.walk(v(4, 0, 0), 2);
        assert!(is_still(&walker.walk(v(4, 0, 0), 1)));
        let [x, _, _] = walker.feet();
        walker.walk(v(4, 0, 1), 1);
        assert_near!(walker.feet()[0], x, 0.001);
        assert_near!(walker.feet()[2], 1.0, 0.001);
    }
}

#[test]
fn it_does_not_creep_or_veer_on_a_slope_that_it_can_stand_on() {
    for degrees in [5.0, 30.0, 45.0] {
        let mut walker = Walker::among([slope(degrees)], v(0, 0.5, 0)).settled();
        assert!(is_still(&walker.walk(Vec3::ZERO, 5)));
        assert_near!(walker.feet()[0], 0.0, 1e-6);
        let [_, start, _] = walker.feet();
        let mut expected = [0.0, 0.0];
        for [x, z] in [[0.0, 3.0], [8.0, 0.0], [-5.0, 2.0], [-0.1, 0.0]] {
            walker.walk(v(x, 0, z), 1);
            expected = [expected[0] + x, expected[1] + z];
            let height = start - expected[0] * degrees.to_radians().tan();
            assert_below!(
                distance(walker.feet(), [expected[0], height, expected[1]]),
                0.001,
                "{degrees}"
            );
        }
    }
}

#[test]
fn it_runs_up_and_down_a_low_tunnel() {
    let standing = 0.6 + (RADIUS + 0.01) / 30_f64.to_radians().cos();
    let roof = posed(
        ground(),
        on_slope(30.0, 2.0 * standing * 30_f64.to_radians().cos() + 1.02),
    );
    let mut walker = Walker::among([slope(30.0), roof], v(0, standing - CENTRE, 0));
    for (speed, end) in [(8, 8.0), (-8, 0.0)] {
        walker.walk(v(speed, 0, 0), 1);
        assert_near!(walker.feet()[0], end, 0.001);
    }
}

#[test]
fn a_slope_past_the_limit_is_a_wall_even_to_jumps() {
    for degrees in [47.0, 60.0, 85.0] {
        let mut walker = Walker::among([ground(), ramp(degrees)], Vec3::ZERO);
        walker.walk(v(4, 0, 1), 2);
        assert_near!(walker.feet()[1], 0.0, 1e-4, "{degrees}");
        assert_near!(walker.feet()[2], 2.0, 0.001, "{degrees}");
        let heights =
            (0..300).map(|_| f(walker.step(Stride::walk(v(4, 0, 0)).jump(r(4))).position.y));
        assert_below!(
            most(heights) - CENTRE,
            4.0 * 4.0 / (2.0 * G) + 0.001,
            "{degrees}"
        );
    }
}

#[test]
fn it_slides_down_a_steep_slope_as_if_on_ice_however_it_steers() {
    let (sin, cos) = 60_f64.to_radians().sin_cos();
    for wish in [Vec3::ZERO, v(-5, 0, 0)] {
        let resting = (RADIUS + 0.01) * (1.0 / cos - 1.0);
        let mut walker = Walker::among([slope(60.0)], v(0, resting, 0));
        assert!(
            walker
                .go(wish, 1)
                .iter()
                .all(|moved| moved.ground.is_none())
        );
        let slid = distance(walker.feet(), [0.0, resting, 0.0]);
        assert_near!(slid, G * sin / 2.0, G * sin / RATE);
    }
}

#[test]
fn it_stands_and_walks_in_a_groove_with_steep_sides() {
    let overhang = posed(ground(), Pose::new(v(1, 0, 0), turn(Vec3::Z, 100)));
    for side in [slope(-60.0), wall(v(0.5, 0, 0), 0.0), overhang] {
        let mut walker = Walker::among([slope(60.0), side], v(-0.4, 1.5, 0)).settled();
        assert!(is_still(&walker.walk(Vec3::ZERO, 1)));
        walker.walk(v(0.5, 0, 2), 1);
        assert_near!(walker.feet()[2], 2.0, 0.001);
        assert!(walker.step(Stride::STAND.jump(r(3))).jumped);
    }
}

#[test]
fn it_climbs_a_step_up_to_its_limit_at_any_speed_and_angle() {
    for (speed, across) in [(0.1, 0.0), (1.0, 0.0), (1.0, 5.0), (6.0, 1.0), (30.0, 0.0)] {
        for height in [0.02, 0.15, 0.3, 0.35, 0.36, 0.5] {
            let mut walker = Walker::among([ground(), kerb(height)], v(0.5, 0, 0));
            walker.walk(v(speed, 0, across), 1.0 / speed);
            let [x, y, z] = walker.feet();
            let case = format!("{height} m at {speed} m/s");
            let [end, top] = if height <= 0.35 {
                [1.5, height]
            } else {
                [0.69, 0.0]
            };
            assert_near!(x, end, 0.001, "{case}");
            assert_near!(y, top, 0.001, "{case}");
            assert_near!(z, across / speed, 0.001, "{case}");
        }
    }
}

#[test]
fn it_walks_up_and_down_stairs_beside_a_wall_without_leaving_them() {
    let treads = (1..=12).map(|i| {
        block(
            v(20, 0.18, 4),
            v(10.75 + 0.25 * f64::from(i), 0.18 * f64::from(i) - 0.09, 0),
        )
    });
    let bodies: Vec<_> = treads
        .chain([ground(), wall(v(0, 0, 0.31), -90.0)])
        .collect();
    for speed in [0.5, 2.0, 5.0] {
        let mut walker = Walker::among(bodies.clone(), Vec3::ZERO);
        walker.walk(v(speed, 0, speed), 2.0 / speed);
        assert!(
            is_still(&walker.walk(Vec3::ZERO, 0.5)),
            "it rests on an edge"
        );
        walker.walk(v(speed, 0, speed), 3.0 / speed);
        assert_below!(distance(walker.feet(), [5.0, 2.16, 0.0]), 0.01, "{speed}");
        walker.walk(v(-speed, 0, speed), 5.0 / speed);
        assert_below!(distance(walker.feet(), [0.0; 3]), 0.01, "{speed}");
    }
}

#[test]
fn it_climbs_a_bevelled_step_in_a_height_field_slowly() {
    let field = terrain(
        [81, 21],
        [0.1, 0.1],
        |x, _| if x > 0.95 { 0.25 } else { 0.0 },
    );
    let mut walker = Walker::new(Scene::on(field, 0.5), Vec3::ZERO);
    walker.walk(v(0.5, 0, 0), 4);
    assert_below!(distance(walker.feet(), [2.0, 0.25, 0.0]), 0.001);
}

#[test]
fn a_step_under_a_low_lintel_is_not_climbed() {
    let lintel = block(v(4, 1, 4), v(3, 2.45, 0));
    let mut walker = Walker::among([ground(), kerb(0.25), lintel], Vec3::ZERO);
    walker.walk(v(2, 0, 0), 2);
    assert!(is_still(&walker.walk(v(2, 0, 0), 1)));
    assert_below!(walker.feet()[0], 1.0);
}

#[test]
fn placed_in_the_ground_it_comes_out_without_being_thrown() {
    let field = || Scene::on(terrain([9, 9], [1.0, 1.0], |_, _| 0.0), 0.5);
    for (scene, depth) in [
        (Scene::new([ground()]), 0.01),
        (Scene::new([ground()]), 1.0),
        (field(), 0.8),
        (field(), 2.2),
    ] {
        let mut walker = Walker::new(scene, v(0.2, -depth, 0.1));
        for moved in walker.walk(Vec3::ZERO, 0.2) {
            assert_below!(apart(moved.position, v(0.2, CENTRE, 0.1)), 1e-4, "{depth}");
        }
    }
}

#[test]
fn its_up_is_its_own() {
    let sideways = turn(Vec3::Z, 90);
    let turned = |def: BodyDef| def.at(sideways.rotate(def.pose.position)).rotated(sideways);
    let scene = Scene::with(
        WorldDef::new().gravity(v(G, 0, 0)),
        [ground(), kerb(0.3)].map(turned),
    );
    let mut walker = Walker::new(scene, Vec3::ZERO);
    walker
        .scene
        .world
        .set_pose(walker.id, Pose::new(v(-2, 0, 0), sideways))
        .unwrap();
    let moves = walker.settled().walk(v(0, 2, 0), 1);
    assert_below!(apart(moves[59].position, v(-CENTRE - 0.3, 2, 0)), 0.001);
}

#[test]
fn filters_sensors_and_a_predicate_let_it_through() {
    let ghost = wall(v(1, 0, 0), 0.0).filter(Filter::new(1, 2));
    let sensor = wall(v(3, 0, 0), 0.0).sensor(true);
    let mut walker = Walker::among([ground(), ghost, sensor], Vec3::ZERO);
    let door = walker.scene.add(wall(v(5, 0, 0), 0.0));
    walker.walk(v(6, 0, 0), 1);
    assert_near!(walker.feet()[0], 4.69, 0.001);
    let world = &mut walker.scene.world;
    let moved =
        world.move_character_among(walker.id, &walker.def, Stride::walk(v(6, 0, 0)), &|body| {
            body.id() != door
        });
    assert_near!(f(moved.unwrap().position.x), 4.79, 0.001);
}

#[test]
fn a_pair_rule_overrides_its_filter() {
    let mut walker = Walker::among([ground()], Vec3::ZERO);
    let gate = walker.scene.add(wall(v(1, 0, 0), 0.0));
    let ghost = walker
        .scene
        .add(wall(v(3, 0, 0), 0.0).filter(Filter::new(1, 2)));
    for (other, rule) in [(gate, PairRule::Never), (ghost, PairRule::Always)] {
        walker
            .scene
            .world
            .set_pair_rule(walker.id, other, rule)
            .unwrap();
    }
    walker.walk(v(6, 0, 0), 1);
    assert_near!(walker.feet()[0], 2.69, 0.001);
}

#[test]
fn it_walks_over_a_distance_field_and_a_compound() {
    let mut scene = roomy(WorldDef::new(), Vec::new());
    let grid = DistanceFieldDef::new([41, 13, 41], r(0.25));
    let dome = scene
        .world
        .add_distance_field(grid, |point| (point + v(0, 9, 0)).length() - r(10))
        .unwrap();
    let treads = [0.2, 0.4, 0.6]
        .map(|top| Child::new(Shape::cuboid(v(4, 0.2, 2))).at(v(7.0 + 3.0 * top, top - 0.1, 0)));
    let stairs = scene.world.add_compound(&treads).unwrap();
    for shape in [
        Shape::plane(),
        Shape::Geometry(dome),
        Shape::Geometry(stairs),
    ] {
        scene.add(BodyDef::fixed(shape));
    }
    let mut walker = Walker::new(scene, v(-6, 0, 0.1));
    walker.walk(v(3, 0, 0), 2);
    assert_below!(distance(walker.feet(), [0.0, 1.0, 0.1]), 0.005);
    let moves = walker.walk(v(3, 0, 0), 3);
    assert_below!(distance(walker.feet(), [9.0, 0.6, 0.1]), 0.001);
    assert_eq!(moves[179].ground.unwrap().part, 2);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut walker = Walker::among([], Vec3::ZERO);
    let loose = walker.scene.add(ball(0.5));
    let square = walker
        .scene
        .add(BodyDef::kinematic(Shape::cuboid(v(1, 1, 1))));
    let (world, def) = (&mut walker.scene.world, walker.def);
    let hash = world.hash();
    assert_eq!(
        world.move_character(loose, &def, Stride::STAND),
        Err(Error::WrongBodyKind)
    );
    assert!(matches!(
        world.move_character(square, &def, Stride::STAND),
        Err(Error::WrongShape(_))
    ));
    for (def, stride, name) in [
        (def.skin(r(0)), Stride::STAND, "skin"),
        (def, Stride::STAND.jump(r(-1)), "jump"),
        (def, Stride::walk(v(0, 0, 201)), "velocity"),
    ] {
        let refusal = world.move_character(walker.id, &def, stride);
        assert!(matches!(refusal, Err(Error::OutOfRange { quantity, .. }) if quantity == name));
    }
    assert_eq!(world.hash(), hash);
}
