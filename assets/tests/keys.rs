//! Each key of a level's source reaches the game.

mod support;

use support::{BALL, assert_same_simulation, bake, start};
use truestep::math::radians;
use truestep::{
    AxleDef, BodyDef, Differential, Locks, Quat, Real, Shape, TorquePoint, Vec3, VehicleDef, real,
    vec3,
};
use truestep_game::jeep::JEEP;
use truestep_game::{Input, LevelDef};

fn assert_same_vehicle(source: &str, vehicle: VehicleDef<'_>) {
    let vehicles = [vehicle];
    let mut level = LevelDef::default();
    level.vehicles = &vehicles;
    assert_same_simulation(source, &level);
}

#[test]
fn every_table_is_optional() {
    assert_same_simulation("", &LevelDef::default());
    assert_same_vehicle("[[vehicle]]", JEEP);
}

#[test]
fn every_key_of_the_world_and_of_a_body_is_read() {
    let source = r#"
        [world]
        gravity = [1, -2, 3e0]
        sleep = false
        [[body]]
        kind = "dynamic"
        shape = { type = "wheel", radius = 0.5, width = 0.25 }
        position = [1_000, 2, -3.5]
        rotation = { axis = [0, 2, 0], degrees = 390 }
        velocity = [4, 5, 6]
        spin = [7, 8, 9]
        mass = 20
        friction = 0.25
        restitution = 0.75
        ccd = false
        lock_rotation = true
        sleep_speed = 0.125
        [[body]]
        shape = { type = "plane" }
    "#;
    let mut wheel = BodyDef::dynamic(Shape::wheel(real!(0.5), real!(0.25)))
        .at(vec3!(1000, 2, -3.5))
        .rotated(Quat::from_axis_angle(Vec3::Y, radians(real!(30))).unwrap())
        .velocity(vec3!(4, 5, 6))
        .spin(vec3!(7, 8, 9))
        .mass(real!(20))
        .friction(real!(0.25))
        .restitution(real!(0.75));
    (wheel.locks, wheel.sleep_speed) = (Locks::ROTATION, real!(0.125));
    let bodies = [wheel, BodyDef::fixed(Shape::plane())];
    let mut level = LevelDef::default();
    (level.world.gravity, level.world.sleep) = (vec3!(1, -2, 3), false);
    level.bodies = &bodies;
    assert_same_simulation(source, &level);
}

#[test]
fn every_key_of_a_vehicle_is_read() {
    let source = r#"
        [[vehicle]]
        position = [1, 2, 3]
        velocity = [4, 0, 0]
        chassis_size = [4, 0.5, 1.25]
        chassis_mass = 2000
        centre_height = 0.75
        tyre_friction = 1.25
        torque_curve = [[5, 4000], [25, 0]]
        reverse_speed = 6
        centre_differential = "locked"
        steering_speed = 2
        coast_torque = 100
    "#;
    let point = |speed: i32, torque: i32| TorquePoint {
        speed: speed.into(),
        torque: torque.into(),
    };
    let curve = [point(5, 4000), point(25, 0)];
    let mut truck: VehicleDef<'_> = JEEP;
    (truck.pose.position, truck.velocity) = (vec3!(1, 2, 3), vec3!(4, 0, 0));
    (truck.chassis_size, truck.chassis_mass) = (vec3!(4, 0.5, 1.25), real!(2000));
    (truck.centre_height, truck.tyre_friction) = (real!(0.75), real!(1.25));
    (truck.torque_curve, truck.reverse_speed) = (&curve, real!(6));
    truck.centre_differential = Differential::Locked;
    (truck.steering_speed, truck.coast_torque) = (real!(2), real!(100));
    assert_same_vehicle(source, truck);
}

#[test]
fn an_axle_takes_its_own_keys_then_the_vehicles_then_the_jeeps() {
    let source = r#"
        [[vehicle]]
        stiffness = 40000
        [[vehicle.axle]]
        offset = 1.5
        track = 0
        wheel_radius = 0.5
        wheel_width = 0.25
        wheel_mass = 50
        stiffness = 50000
        damping = 4000
        bump_travel = 0.25
        droop_travel = 0.125
        anti_roll = 0
        steering_degrees = 20
        drive = 0.25
        brake_torque = 3000
        differential = { limited_slip = 200 }
        [[vehicle.axle]]
        offset = -1
        differential = "open"
    "#;
    let mut front = AxleDef::new(real!(1.5));
    (front.track, front.wheel_radius, front.wheel_width) = (Real::ZERO, real!(0.5), real!(0.25));
    (front.wheel_mass, front.stiffness, front.damping) = (real!(50), real!(50000), real!(4000));
    (front.bump_travel, front.droop_travel, front.anti_roll) =
        (real!(0.25), real!(0.125), Real::ZERO);
    (front.steering, front.drive, front.brake_torque) =
        (radians(real!(20)), real!(0.25), real!(3000));
    front.differential = Differential::LimitedSlip(real!(200));
    let mut rear = JEEP.axles[1];
    (rear.offset, rear.stiffness, rear.differential) =
        (real!(-1), real!(40000), Differential::Open);
    let axles = [front, rear];
    let mut tricycle: VehicleDef<'_> = JEEP;
    tricycle.axles = &axles;
    assert_same_vehicle(source, tricycle);
}

#[test]
fn turns_in_a_list_are_taken_in_order() {
    let turns =
        "rotation = [{ axis = [0, 0, 1], degrees = 90 }, { axis = [1, 0, 0], degrees = 90 }]";
    let game = start(bake(format!("{BALL}{turns}")));
    // The first takes x to y, and the second takes y to z.
    let x = game
        .world()
        .bodies()
        .next()
        .unwrap()
        .rotation()
        .rotate(Vec3::X);
    assert!((x - Vec3::Z).length() < real!(0.000001));
}

#[test]
fn names_and_colours_follow_the_slots() {
    let source = format!(
        "name = 'a'\ndescription = 'b'\n[[vehicle]]\nname = 'one'\n[[vehicle]]\nname = 'two'\n\
         position = [0, 0, 9]\ncolour = '#0A0b0c'\n{BALL}name = 'ball'"
    );
    let game = start(bake(source));
    let level = game.level();
    assert_eq!((level.name(), level.description()), ("a", "b"));
    let chassis = game
        .world()
        .vehicles()
        .map(|vehicle| vehicle.chassis().id().index());
    let looks: Vec<_> = chassis
        .map(|slot| (level.body_name(slot), level.body_colour(slot)))
        .collect();
    assert_eq!(
        looks,
        [(Some("one"), None), (Some("two"), Some([10, 11, 12]))]
    );
    assert_eq!(level.body_name(0), Some("ball"));
}

#[test]
fn the_rules_and_the_pools_are_read() {
    let game = start(bake(
        "[[vehicle]]\n[goal]\nposition = [9, 0, 1]\nradius = 2\n[rules]\ntime_limit = 1.5\n\
         [capacity]\ncontacts = 100\n[driver]\nroute = [{ at = [3, 4], speed = 5 }]",
    ));
    let (level, goal) = (game.level(), game.goal().unwrap());
    assert_eq!((goal.position, goal.radius), (vec3!(9, 0, 1), real!(2)));
    assert_eq!(
        (level.time_limit(), level.host_capacity().max_contacts()),
        (Some(90), 100)
    );
    let route: Vec<_> = level
        .route()
        .map(|point| (point.position, point.speed))
        .collect();
    assert_eq!(route, [(vec3!(3, 0, 4), real!(5))]);
}

#[test]
fn the_player_is_lost_twenty_metres_under_the_lowest_ground() {
    let slab = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [4, 2, 4] }\nposition = [50, -23, 0]";
    let mut game = start(bake(format!("[[vehicle]]\n{slab}")));
    for _ in 0..200 {
        game.step(Input::NONE);
    }
    // A fall from 0.6 to -44 m takes 3.02 s.
    assert!(game.finished_at().unwrap().abs_diff(181) <= 2);
}

#[test]
fn a_source_reads_alike_however_it_was_saved() {
    let clean = format!("# 30° north\ndescription = '''a\nb'''\n{BALL}name = \"é\"\n");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let (before, after) = clean.split_once('°').unwrap();
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(" = ", "\t=\t").trim_end().into(),
        clean.replace("sphere", "Sphere").into(),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        [before.as_bytes(), b"\xb0", after.as_bytes()].concat(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(bake(variant), Ok(bake(&clean).unwrap()), "variant {index}");
    }
}
