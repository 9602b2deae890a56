//! The jeep, and other vehicles built from the same parts.

use truestep::{
    AxleDef, BodyDef, BodyId, Controls, Differential, Pose, Shape, Vec3, VehicleDef, VehicleId,
    WorldDef,
};
use truestep_game::jeep::JEEP;
use truestep_tests::*;

struct Drive {
    scene: Scene,
    vehicle: VehicleId,
    chassis: BodyId,
}

impl Drive {
    fn new(mut scene: Scene, def: VehicleDef<'_>) -> Self {
        let vehicle = scene.world.add_vehicle(def).unwrap();
        let chassis = scene.world.vehicle(vehicle).unwrap().chassis().id();
        Self {
            scene,
            vehicle,
            chassis,
        }
    }

    fn hold(&mut self, [throttle, brake, steer]: [f64; 3], seconds: impl Into<f64>) -> Vec<State> {
        self.scene
            .world
            .set_controls(self.vehicle, Controls::new(r(throttle), r(brake), r(steer)))
            .unwrap();
        self.scene.track(self.chassis, seconds)
    }

    /// Keeps to a speed with the throttle.
    fn cruise(&mut self, speed: f64, steer: f64, seconds: f64) -> Vec<State> {
        let step = |_| {
            let throttle = (speed - self.scene.state(self.chassis).speed()).clamp(0.0, 1.0);
            last(&self.hold([throttle, 0.0, steer], 1.0 / RATE))
        };
        (0..(seconds * RATE) as u32).map(step).collect()
    }

    fn wheels(&self) -> Vec<State> {
        self.scene
            .world
            .vehicle(self.vehicle)
            .unwrap()
            .wheels()
            .map(|wheel| self.scene.state(wheel.id()))
            .collect()
    }

    /// Each wheel's centre, in the chassis's frame.
    fn hubs(&self) -> Vec<[f64; 3]> {
        let vehicle = self.scene.world.vehicle(self.vehicle).unwrap();
        let chassis = vehicle.chassis();
        vehicle
            .wheels()
            .map(|wheel| {
                floats(
                    chassis
                        .rotation()
                        .inverse()
                        .rotate(wheel.position() - chassis.position()),
                )
            })
            .collect()
    }
}

fn road(friction: f64) -> Scene {
    Scene::new([ground().friction(r(friction))])
}

fn jeep(change: impl FnOnce(&mut VehicleDef<'static>)) -> VehicleDef<'static> {
    let mut def = JEEP;
    change(&mut def);
    def
}

fn with_axles(change: impl Fn(&mut AxleDef)) -> VehicleDef<'static> {
    let mut axles = JEEP.axles.to_vec();
    axles.iter_mut().for_each(change);
    jeep(|def| def.axles = axles.leak())
}

fn most_tilt(track: &[State]) -> f64 {
    most(track.iter().map(State::tilt))
}

#[test]
fn it_starts_at_rest_on_its_springs() {
    let uneven = with_axles(|axle| axle.offset += r(0.4));
    for def in [JEEP, uneven] {
        let track = Drive::new(road(0.8), def).hold([0.0; 3], 2);
        assert_below!(
            most(track.iter().map(|state| distance(state.p, track[0].p))),
            0.002
        );
        assert_below!(most_tilt(&track), 0.05);
    }
}

#[test]
fn it_sleeps_when_parked_and_wakes_to_the_throttle() {
    let mut drive = Drive::new(Scene::with(WorldDef::new(), [ground()]), JEEP);
    assert!(last(&drive.hold([0.0; 3], 1)).asleep);
    assert!(last(&drive.hold([1.0, 0.0, 0.0], 1)).v[0] > 2.0);
}

#[test]
fn full_throttle_crosses_a_flat_field_straight_and_smoothly() {
    let field = Scene::on(terrain([257, 257], [1.0, 1.0], |_, _| 0.0), 0.8);
    let track =
        Drive::new(field, jeep(|def| def.pose.position = v(-120, 0, 0.3))).hold([1.0, 0.0, 0.0], 9);
    assert!(track[120].v[0] > 3.0);
    assert_near!(last(&track).v[0], 25.0, 10.0);
    assert_below!(
        most(track[180..].iter().map(|state| state.v[1].abs())),
        0.05
    );
    assert_near!(last(&track).p[2], 0.3, 0.1);
}

#[test]
fn its_acceleration_follows_from_its_torque_and_its_masses() {
    let track =
        Drive::new(road(0.8), jeep(|def| def.coast_torque = r(0))).hold([0.5, 0.0, 0.0], 1.5);
    // Each wheel's inertia adds half its mass again.
    let want = 0.5 * JEEP.torque_curve[0].torque.to_num::<f64>() / 0.4 / (1500.0 + 4.0 * 20.0);
    assert_near!(last(&track).v[0] / 1.5, want, 0.02 * want);
}

#[test]
fn at_3_metres_a_second_it_turns_by_its_wheelbase_and_steering_angle() {
    for steer in [1.0, -1.0, 0.4] {
        let mut drive = Drive::new(road(0.8), JEEP);
        let end = last(&drive.cruise(3.0, steer, 8.0));
        // Steering right turns it about -y.
        let want = 2.5 / (30.0 * steer).to_radians().tan();
        assert_near!(end.speed() / -end.w[1], want, 0.15 * want.abs());
    }
}

#[test]
fn it_starts_up_a_25_degree_slope() {
    for friction in [0.8, 0.5] {
        let hill = Scene::new([slope(-25.0).friction(r(friction))]);
        let mut drive = Drive::new(hill, jeep(|def| def.pose = on_slope(-25.0, 0.0)));
        drive.hold([0.0, 1.0, 0.0], 2);
        let track = drive.hold([1.0, 0.0, 0.0], 4);
        assert!(
            last(&track).v[0] > 2.0 && last(&track).p[1] > track[0].p[1] + 2.0,
            "{:?}",
            last(&track)
        );
    }
}

#[test]
fn it_parks_on_a_20_degree_slope_facing_any_way() {
    for heading in [0, 180, 90] {
        let pose = Pose::new(
            Vec3::ZERO,
            on_slope(20.0, 0.0).rotation * turn(Vec3::Y, heading),
        );
        let mut drive = Drive::new(
            Scene::new([slope(20.0).friction(r(0.8))]),
            jeep(|def| def.pose = pose),
        );
        assert_below!(
            moved(&drive.hold([0.0, 1.0, 0.0], 63)[180..]),
            0.005,
            "heading {heading}°"
        );
    }
}

#[test]
fn it_reverses_up_to_its_reverse_speed() {
    let end = last(&Drive::new(road(0.8), JEEP).hold([-1.0, 0.0, 0.0], 6));
    assert_near!(-end.v[0], JEEP.reverse_speed.to_num(), 0.2);
}

#[test]
fn locked_wheels_stop_it_by_the_friction_of_the_ground() {
    for (friction, speed) in [(0.8, 20.0), (0.1, 8.0)] {
        let def = jeep(|def| (def.tyre_friction, def.velocity) = (r(friction), v(speed, 0, 0)));
        let track = Drive::new(road(friction), def).hold([0.0, 1.0, 0.0], 10);
        let want = speed * speed / (2.0 * friction * G);
        assert_near!(last(&track).p[0], want, 0.03 * want);
        assert_below!(most_tilt(&track), 12.0);
    }
}

#[test]
fn on_slippery_ground_it_skids_before_it_rolls() {
    for ground_friction in [0.05, 0.3, 0.8] {
        let track = Drive::new(
            road(ground_friction),
            jeep(|def| def.velocity = v(25, 0, 0)),
        )
        .hold([0.3, 0.0, 1.0], 4);
        assert_below!(most_tilt(&track), 10.0);
        // Gripping, it would turn at v² tan(30°) / wheelbase, which is 15 g.
        let pull = most(
            track
                .windows(11)
                .map(|states| distance(states[0].v, states[10].v) * RATE / 10.0),
        );
        assert_below!(pull, 1.15 * (0.8 * ground_friction).sqrt() * G);
    }
    let sideways =
        |friction| jeep(|def| (def.velocity, def.tyre_friction) = (v(0, 0, 15), r(friction)));
    assert_below!(
        most_tilt(&Drive::new(road(0.3), sideways(0.3)).hold([0.0; 3], 3)),
        10.0
    );
    assert!(
        most_tilt(&Drive::new(road(2.0), sideways(2.0)).hold([0.0; 3], 3)) > 90.0,
        "with enough grip it must roll"
    );
}

#[test]
fn it_drives_away_from_a_2_metre_drop() {
    let mut drive = Drive::new(road(0.8), jeep(|def| def.pose.position = v(0, 2, 0)));
    let centre_of_mass = |drive: &Drive| {
        let moment = drive
            .scene
            .world
            .bodies()
            .map(|body| (body.position() * body.mass()).y.to_num::<f64>());
        moment.sum::<f64>() / 1500.0
    };
    let start = centre_of_mass(&drive);
    drive.hold([0.0; 3], 0.5);
    assert_near!(centre_of_mass(&drive), start - G / 8.0, 0.001);
    assert_near!(
        last(&drive.hold([0.0; 3], 2.5)).p[1],
        JEEP.centre_height.to_num(),
        0.01
    );
    let end = last(&drive.hold([1.0, 0.0, 0.0], 2));
    assert!(end.v[0] > 5.0 && end.tilt() < 5.0);
}

#[test]
fn it_takes_a_15_cm_kerb_at_25_metres_a_second() {
    let kerb_of_boxes = || {
        Scene::new([
            ground().friction(r(0.8)),
            block(v(200, 0.3, 40), v(100, 0, 0)).friction(r(0.8)),
        ])
    };
    let kerb_of_terrain = || {
        Scene::on(
            terrain(
                [4001, 2],
                [0.02, 40.0],
                |x, _| if x > -0.01 { 0.15 } else { 0.0 },
            ),
            0.8,
        )
    };
    for scene in [&kerb_of_boxes as &dyn Fn() -> Scene, &kerb_of_terrain] {
        // It covers 0.42 m in a step, and must be able to meet the kerb at any point of one.
        for start in (0..42).map(|i| -6.0 - 0.01 * f64::from(i)) {
            let mut drive = Drive::new(
                scene(),
                jeep(|def| (def.pose.position, def.velocity) = (v(start, 0, 0), v(25, 0, 0))),
            );
            let mounts = drive.hubs();
            for _ in 0..95 {
                assert_below!(
                    last(&drive.hold([0.5, 0.0, 0.0], 1.0 / RATE)).tilt(),
                    15.0,
                    "from {start}"
                );
                for ((wheel, hub), mount) in drive.wheels().iter().zip(drive.hubs()).zip(&mounts) {
                    let [x, y, _] = wheel.p;
                    assert_below!(
                        0.4 - y.min(x.min(0.0).hypot(y - 0.15)),
                        0.02,
                        "sunk, from {start}"
                    );
                    assert_below!(
                        (hub[0] - mount[0]).hypot(hub[2] - mount[2]),
                        0.02,
                        "off its axle, from {start}"
                    );
                    assert_near!(
                        hub[1] - mount[1],
                        0.02,
                        0.22,
                        "past its stops, from {start}"
                    );
                }
            }
            assert!(drive.scene.state(drive.chassis).v[0] > 23.0);
        }
    }
}

#[test]
fn coasting_over_rough_ground_never_gains_energy() {
    let rough = terrain([257, 257], [1.0, 1.0], |x, z| {
        0.5 * (0.3 * x).sin() * (0.23 * z).cos() + 0.12 * (1.9 * x + 2.3 * z).sin()
    });
    let energy = |drive: &Drive| {
        let rises: Vec<f64> = drive.hubs().iter().map(|hub| hub[1] + 0.22).collect();
        let springs = rises
            .iter()
            .map(|x| 1340.0 * G / 4.0 * x + 30_000.0 * x * x / 2.0);
        let bars = rises
            .chunks(2)
            .map(|x| 10_000.0 * (x[0] - x[1]).powi(2) / 2.0);
        drive.scene.energy() + springs.chain(bars).sum::<f64>()
    };
    for heading in (0..12).map(|i| turn(Vec3::Y, 30 * i)) {
        let def = jeep(|def| {
            (def.pose, def.velocity) = (
                Pose::new(v(0, 0.5, 0), heading),
                heading.rotate(v(22, 0, 0)),
            )
        });
        let mut drive = Drive::new(Scene::on(rough.clone(), 0.8), def);
        let start = energy(&drive);
        let mut least = start;
        for _ in 0..300 {
            drive.hold([0.0, 0.0, 0.1], 1.0 / RATE);
            assert_below!((energy(&drive) - least) / start, 0.01);
            least = least.min(energy(&drive));
        }
    }
}

#[test]
fn a_differential_that_holds_gets_it_off_a_patch_of_ice() {
    let speed_with = |differential| {
        let sides = [(-50, 0.0), (50, 0.8)]
            .map(|(z, friction)| block(v(100, 2, 100), v(0, -1, z)).friction(r(friction)));
        let mut def = with_axles(|axle| axle.differential = differential);
        def.coast_torque = r(0);
        last(&Drive::new(Scene::new(sides), def).hold([1.0, 0.0, 0.0], 1.5)).speed()
    };
    let [open, limited, locked] = [
        Differential::Open,
        Differential::LimitedSlip(r(300)),
        Differential::Locked,
    ]
    .map(speed_with);
    assert!(
        open + 0.5 < limited && limited + 0.5 < locked,
        "{open}, {limited}, {locked}"
    );
}

#[test]
fn anti_roll_bars_add_twice_their_rate_to_the_springs_in_a_turn() {
    let lean = |anti_roll| {
        last(
            &Drive::new(road(0.8), with_axles(|axle| axle.anti_roll = r(anti_roll)))
                .cruise(8.0, 0.3, 8.0),
        )
        .tilt()
    };
    let stiffness: f64 = JEEP.axles[0].stiffness.to_num();
    assert_near!(lean(0.0) / lean(stiffness / 2.0), 2.0, 0.2);
}

#[test]
fn vehicles_of_two_to_eight_wheels_drive() {
    let axle = |offset: f64, track: f64, steering: f64| {
        let mut axle = AxleDef::new(r(offset));
        (axle.track, axle.steering, axle.wheel_width) = (
            r(track),
            r(steering),
            r(if track == 0.0 { 1.2 } else { 0.3 }),
        );
        axle
    };
    for axles in [
        vec![axle(1.2, 0.0, 0.0), axle(-1.2, 0.0, 0.0)],
        vec![axle(1.5, 0.0, 0.5), axle(-0.8, 1.6, 0.0)],
        vec![
            axle(1.5, 1.6, 0.5),
            axle(-0.5, 1.6, 0.0),
            axle(-1.5, 1.6, 0.0),
        ],
        vec![
            axle(1.5, 1.6, 0.5),
            axle(0.5, 1.6, 0.2),
            axle(-0.5, 1.6, -0.2),
            axle(-1.5, 1.6, -0.5),
        ],
    ] {
        let mut drive = Drive::new(road(0.8), jeep(|def| def.axles = axles.clone().leak()));
        let end = last(&drive.cruise(4.0, 0.5, 5.0));
        assert_near!(end.speed(), 4.0, 0.5, "{} axles", axles.len());
        assert_below!(end.tilt(), 5.0, "{} axles", axles.len());
        assert_eq!(end.w[1] < -0.2, axles[0].steering > 0);
    }
}

#[test]
fn its_wheels_load_a_plank_and_it_pushes_a_ball() {
    let plank = BodyDef::dynamic(Shape::cuboid(v(6, 0.1, 3)))
        .at(v(6, 0.05, 0))
        .mass(r(200));
    let mut drive = Drive::new(Scene::new([ground(), plank]), JEEP);
    let ball = drive.scene.add(ball(0.7).mass(r(50)).at(v(14, 0.7, 0)));
    let track = drive.cruise(4.0, 0.0, 5.0);
    let on_plank = track.iter().find(|state| state.p[0] > 6.5).unwrap();
    assert_near!(on_plank.p[1], track[0].p[1] + 0.1, 0.04);
    assert!(drive.scene.state(ball).p[0] > 18.0);
}

#[test]
fn moving_the_chassis_takes_the_wheels_along() {
    let mut drive = Drive::new(road(0.8), JEEP);
    drive
        .scene
        .world
        .set_pose(drive.chassis, Pose::new(v(50, 0.62, 0), turn(Vec3::Y, 90)))
        .unwrap();
    let end = last(&drive.hold([1.0, 0.0, 0.0], 1));
    assert!(end.v[2] < -3.0 && end.tilt() < 3.0);
    assert_near!(end.p[0], 50.0, 0.02);
}

#[test]
fn the_stiffest_springs_and_bars_carry_a_vehicle_at_the_longest_substep() {
    let stiffest = with_axles(|axle| {
        let most = axle.wheel_mass * 60_000;
        (axle.stiffness, axle.anti_roll, axle.damping) = (most, most, most);
    });
    let scene = Scene::with(WorldDef::new().substeps(1), [ground()]);
    let mut drive = Drive::new(scene, stiffest);
    let end = last(&drive.hold([0.0, 1.0, 0.0], 2));
    assert_near!(end.p[1], JEEP.centre_height.to_num::<f64>(), 0.02);
    assert_below!(end.speed(), 0.05);
}
