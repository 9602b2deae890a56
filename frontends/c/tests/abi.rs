//! The functions as C calls them, rightly and wrongly. `cargo xtask c` runs real C.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "each pointer is valid, null or misaligned"
)]

use std::ffi::CStr;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use truestep::Rng;
use truestep_c::TsStatus::*;
use truestep_c::*;

const ONE: TsReal = 1 << 32;

fn vector(x: f64, y: f64, z: f64) -> TsVec3 {
    let [x, y, z] = [x, y, z].map(|part| (part * ONE as f64) as TsReal);
    TsVec3 { x, y, z }
}

fn metres(real: TsReal) -> f64 {
    real as f64 / ONE as f64
}

fn roomy() -> TsWorldDef {
    TsWorldDef {
        joints: 4,
        vehicles: 1,
        geometries: 4,
        geometry_bytes: 8192,
        ..ts_world_def()
    }
}

/// With a plane, and a ball of 1 m and 2 kg whose centre is 3 m above it.
struct Scene {
    memory: Vec<u64>,
    world: *mut TsWorld,
    ball: TsBody,
}

impl Scene {
    fn new() -> Self {
        let mut size = 0;
        assert_eq!(unsafe { ts_world_size(&roomy(), &mut size) }, TsOk);
        let (mut memory, mut world) = (vec![u64::MAX; size / 8], null_mut());
        assert_eq!(
            unsafe { ts_world_init(&roomy(), memory.as_mut_ptr().cast(), size, &mut world) },
            TsOk
        );
        let mut scene = Self {
            memory,
            world,
            ball: 0,
        };
        scene.add(ts_body_def(TS_BODY_STATIC, ts_plane()));
        scene.ball = scene.add(TsBodyDef {
            pose: ts_pose_at(vector(0.0, 3.0, 0.0)),
            mass: 2 * ONE,
            user_data: 7,
            traits: TS_REPORT_CONTACTS,
            ..ts_body_def(TS_BODY_DYNAMIC, ts_sphere(ONE))
        });
        scene
    }

    fn add(&self, def: TsBodyDef) -> TsBody {
        let mut body = 0;
        assert_eq!(unsafe { ts_add_body(self.world, &def, &mut body) }, TsOk);
        body
    }

    fn run(&self, steps: u32) {
        (0..steps).for_each(|_| assert_eq!(unsafe { ts_step(self.world, null_mut()) }, TsOk));
    }

    fn state(&self, body: TsBody) -> TsBodyState {
        let mut state = unsafe { zeroed() };
        assert_eq!(unsafe { ts_body(self.world, body, &mut state) }, TsOk);
        state
    }

    fn hash(&self) -> u64 {
        let mut hash = 0;
        assert_eq!(unsafe { ts_hash(self.world, &mut hash) }, TsOk);
        hash
    }

    fn last_error(&self) -> String {
        let mut text = [1; 200];
        assert_eq!(
            unsafe { ts_last_error(self.world, text.as_mut_ptr(), text.len()) },
            TsOk
        );
        unsafe { CStr::from_ptr(text.as_ptr()) }
            .to_str()
            .unwrap()
            .into()
    }
}

#[test]
fn a_ball_falls_lands_with_an_event_and_is_found_by_each_query() {
    let Scene { world, ball, .. } = &Scene::new();
    let (world, ball) = (*world, *ball);
    let (mut events, mut count, mut hit) = ([TsEvent::default(); 4], 0, TsHit::default());
    unsafe {
        while count == 0 {
            ts_step(world, null_mut());
            assert_eq!(ts_events(world, events.as_mut_ptr(), 4, &mut count), TsOk);
        }
        assert_eq!(
            (events[0].kind, events[0].bodies[1], events[0].user_data[1]),
            (TS_EVENT_BEGIN, ball, 7)
        );
        assert!((metres(events[0].speed) - (2.0 * 9.81 * 2.0_f64).sqrt()).abs() < 0.2);
        (0..60).for_each(|_| _ = ts_step(world, null_mut()));

        let (above, down) = (vector(0.0, 9.0, 0.0), vector(0.0, -20.0, 0.0));
        let is_at = |hit: TsHit, distance: f64| {
            hit.body == ball && (metres(hit.distance) - distance).abs() < 0.01
        };
        assert!(ts_cast_ray(world, above, down, null(), &mut hit) == TsOk && is_at(hit, 7.0));
        assert!(
            ts_sweep(
                world,
                ts_sphere(ONE),
                ts_pose_at(above),
                down,
                null(),
                &mut hit
            ) == TsOk
                && is_at(hit, 6.0)
        );
        assert!(ts_nearest(world, above, 8 * ONE, null(), &mut hit) == TsOk && is_at(hit, 7.0));
        let filter = TsQueryFilter {
            excluded: ball,
            mask: u32::MAX,
            sensors: 0,
        };
        assert!(ts_nearest(world, above, 8 * ONE, &filter, &mut hit) == TsOk && hit.body == 0);
        let (mut found, origin) = ([0; 1], ts_pose_at(TsVec3::default()));
        assert_eq!(
            ts_overlaps(
                world,
                ts_sphere(ONE),
                origin,
                null(),
                found.as_mut_ptr(),
                1,
                &mut count
            ),
            TsTooSmall
        );
        assert!(count == 2 && found[0] != 0);
    }
}

#[test]
fn pushes_and_joints_follow_mechanics() {
    let scene = Scene::new();
    let (world, ball, mut joint, mut state) = (scene.world, scene.ball, 0, TsJointState::default());
    let slider = TsJointDef {
        kind: TS_JOINT_SLIDER,
        bodies: [0, ball],
        anchor: vector(0.0, 3.0, 0.0),
        axis: vector(1.0, 0.0, 0.0),
        ..TsJointDef::default()
    };
    unsafe {
        assert_eq!(ts_add_joint(world, &slider, &mut joint), TsOk);
        assert_eq!(
            [ts_wake(world, joint), ts_remove_joint(world, ball - 1)],
            [TsStaleHandle; 2]
        );
        assert_eq!(ts_apply_impulse(world, ball, vector(6.0, 0.0, 0.0)), TsOk);
        assert_eq!(
            ts_limit_joint_axis(world, joint, TS_MAIN_AXIS, -ONE, 2 * ONE),
            TsOk
        );
        assert!((metres(scene.state(ball).velocity.x) - 3.0).abs() < 1e-4);
        scene.run(60);
        assert_eq!(ts_joint(world, joint, 0, &mut state), TsOk);
        assert!(
            (metres(state.position) - 2.0).abs() < 0.01
                && (metres(state.force.y).abs() - 19.62).abs() < 0.1
        );

        assert_eq!(ts_free_joint_axis(world, joint, TS_MAIN_AXIS), TsOk);
        assert_eq!(
            ts_set_joint_motor(
                world,
                joint,
                0,
                &TsMotor {
                    speed: 4 * ONE,
                    ..TsMotor::default()
                }
            ),
            TsOk
        );
        scene.run(30);
        assert!((metres(scene.state(ball).pose.position.x) - 4.0).abs() < 0.05);
    }
}

#[test]
fn a_compound_rests_on_a_mesh_by_its_lowest_child() {
    let (scene, mut handles) = (Scene::new(), [0; 2]);
    let corners = [(4.0, -9.0), (4.0, 9.0), (20.0, 0.0)].map(|(x, z)| vector(x, 5.0, z));
    let child = |y| TsChild {
        shape: ts_box(ONE, ONE, ONE),
        pose: ts_pose_at(vector(0.0, y, 0.0)),
    };
    unsafe {
        assert_eq!(
            ts_add_mesh(
                scene.world,
                corners.as_ptr(),
                3,
                [0, 1, 2].as_ptr(),
                1,
                &mut handles[0]
            ),
            TsOk
        );
        assert_eq!(
            ts_add_compound(scene.world, [child(0.0); 33].as_ptr(), 33, &mut handles[1]),
            TsOutOfRange
        );
        assert_eq!(
            ts_add_compound(
                scene.world,
                [child(0.0), child(-1.0)].as_ptr(),
                2,
                &mut handles[1]
            ),
            TsOk
        );
    }
    scene.add(ts_body_def(TS_BODY_STATIC, ts_geometry(handles[0])));
    let tower = scene.add(TsBodyDef {
        pose: ts_pose_at(vector(9.0, 6.6, 0.0)),
        ..ts_body_def(TS_BODY_DYNAMIC, ts_geometry(handles[1]))
    });
    scene.run(120);
    let state = scene.state(tower);
    assert!(
        (metres(state.pose.position.y) - 6.5).abs() < 0.01
            && (metres(state.mass) - 2000.0).abs() < 1.0
    );
    assert_eq!((state.kind, state.traits), (TS_BODY_DYNAMIC, TS_ASLEEP));
}

#[test]
fn a_save_goes_on_in_another_world_and_a_short_or_damaged_one_changes_nothing() {
    let (first, second, mut used) = (Scene::new(), Scene::new(), 0);
    first.run(50);
    unsafe {
        assert_eq!(ts_save(first.world, null_mut(), 0, &mut used), TsTooSmall);
        let mut buffer = vec![0_u8; used + 1];
        let (odd, start) = (buffer.as_mut_ptr().add(1), second.hash());
        assert_eq!(
            ts_save(first.world, odd.cast(), used - 1, &mut used),
            TsTooSmall
        );
        assert_eq!(ts_save(first.world, null_mut(), used, &mut used), TsNull);
        assert_eq!(
            ts_save(first.world, first.world.cast(), used, &mut used),
            TsRefused
        );
        assert_eq!(ts_save(first.world, odd.cast(), used, &mut used), TsOk);
        assert_eq!(ts_load(second.world, odd.cast(), used - 1), TsCannotRestore);
        assert_eq!(ts_restore(second.world, odd.cast(), used), TsCannotRestore);
        assert_eq!(
            ts_load(second.world, odd.cast(), usize::MAX),
            if odd.addr() < second.world.addr() {
                TsRefused
            } else {
                TsOutOfRange
            }
        );
        assert_eq!(second.hash(), start);
        assert_eq!(ts_load(second.world, odd.cast(), used), TsOk);
    }
    assert_eq!(first.hash(), second.hash());
}

#[test]
fn wrong_memory_makes_no_world() {
    let (mut memory, mut world) = (Scene::new().memory, null_mut());
    let (start, size) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(&memory[..]));
    unsafe {
        assert_eq!(
            ts_world_init(null(), start.cast(), size, &mut world),
            TsNull
        );
        assert_eq!(
            ts_world_init(&roomy(), null_mut(), size, &mut world),
            TsNull
        );
        assert_eq!(
            ts_world_init(&roomy(), start.cast(), size, null_mut()),
            TsNull
        );
        assert_eq!(
            ts_world_init(&roomy(), start.add(4).cast(), size - 4, &mut world),
            TsMisaligned
        );
        assert_eq!(
            ts_world_init(&roomy(), start.cast(), size - 1, &mut world),
            TsTooSmall
        );
        assert_eq!(
            ts_world_init(
                &TsWorldDef {
                    baked_size: 9,
                    ..roomy()
                },
                start.cast(),
                size,
                &mut world
            ),
            TsNull
        );
        assert_eq!(
            ts_world_init(
                &TsWorldDef {
                    bodies: u32::MAX,
                    ..roomy()
                },
                start.cast(),
                size,
                &mut world
            ),
            TsOutOfRange
        );
        assert!(world.is_null());
        let mut moved = memory.clone();
        assert_eq!(ts_step(moved.as_mut_ptr().cast(), null_mut()), TsNotAWorld);
        assert_eq!(ts_step(null_mut(), null_mut()), TsNull);
        assert_eq!(ts_step(start.add(1).cast(), null_mut()), TsMisaligned);
    }
}

#[test]
fn a_refused_call_changes_nothing_and_says_why() {
    let scene = Scene::new();
    let (world, def, mut handle) = (
        scene.world,
        ts_body_def(TS_BODY_DYNAMIC, ts_sphere(ONE)),
        [0_u64; 2],
    );
    let gone = scene.add(def);
    unsafe {
        assert_eq!(ts_remove_body(world, gone), TsOk);
        scene.add(def);
        let before = scene.hash();
        for stale in [gone, 0, u64::MAX] {
            assert_eq!(ts_body(world, stale, &mut zeroed()), TsStaleHandle);
            assert_eq!(ts_remove_body(world, stale), TsStaleHandle);
            assert_eq!(ts_remove_geometry(world, stale), TsStaleHandle);
            assert_eq!(
                ts_free_joint_axis(world, stale, TS_MAIN_AXIS),
                TsStaleHandle
            );
            assert_eq!(ts_set_controls(world, stale, 0, 0, 0), TsStaleHandle);
        }
        assert_eq!(ts_add_body(world, &def, null_mut()), TsNull);
        assert_eq!(
            ts_add_body(world, &def, handle.as_mut_ptr().byte_add(1)),
            TsMisaligned
        );
        assert_eq!(
            ts_step(world, handle.as_mut_ptr().byte_add(1).cast()),
            TsMisaligned
        );
        assert_eq!(ts_add_hull(world, null(), 4, &mut handle[0]), TsNull);
        assert_eq!(
            ts_add_hull(world, &TsVec3::default(), usize::MAX, &mut handle[0]),
            TsOutOfRange
        );
        assert_eq!(
            ts_add_vehicle(world, &ts_vehicle_def(null(), 2, null(), 1), &mut handle[0]),
            TsNull
        );
        assert_eq!(ts_add_body(world, &zeroed(), &mut handle[0]), TsOutOfRange);
        assert_eq!(scene.last_error(), "there is no such kind of shape");
        assert_eq!(
            ts_add_body(
                world,
                &TsBodyDef {
                    friction: 11 * ONE,
                    ..def
                },
                &mut handle[0]
            ),
            TsOutOfRange
        );
        assert_eq!(
            scene.last_error(),
            "friction is 11, but must be from 0 to 10"
        );
        let mut short = [1; 4];
        assert_eq!(ts_last_error(world, short.as_mut_ptr(), 4), TsTooSmall);
        assert_eq!(CStr::from_ptr(short.as_ptr()), c"fri");
        assert_eq!((scene.hash(), handle), (before, [0; 2]));
    }
}

/// A panic cannot cross into C, so it would end this process.
#[test]
fn numbers_from_the_ends_of_their_range_never_crash_a_call_or_a_later_step() {
    let (mut rng, mut accepted) = (Rng::new(9), 0);
    for _ in 0..1500 {
        let mut number = || match rng.below(16) {
            0 => [i64::MIN, i64::MAX, i64::MIN + 1, 0][rng.below(4) as usize],
            1 => rng.next_u64() as i64 >> rng.below(64),
            _ => i64::from(rng.below(12)) * ONE / 4,
        };
        let [a, b, c, d] = [(); 4].map(|()| TsVec3 {
            x: number(),
            y: number(),
            z: number(),
        });
        let pose = TsPose {
            position: a,
            rotation: TsQuat {
                x: b.x,
                y: b.y,
                z: b.z,
                w: number(),
            },
        };
        let shape = TsShape {
            kind: (number() >> 30) as u32 % 8,
            size: c,
            rounding: d.x / 16,
            geometry: 0,
        };
        let (scene, mut handle, mut hit) = (Scene::new(), 0, TsHit::default());
        let (world, ball) = (scene.world, scene.ball);
        let joint = TsJointDef {
            kind: shape.kind,
            bodies: [0, ball],
            anchor: a,
            other_anchor: b,
            axis: c,
            cone: d.x,
            rest_length: d.y,
            stiffness: d.z,
            ..TsJointDef::default()
        };
        let axles = [
            TsAxle {
                wheel_radius: d.x,
                differential: d.y,
                ..ts_axle(ONE)
            },
            ts_axle(d.z),
        ];
        let curve = [TsTorquePoint {
            speed: c.x,
            torque: c.y,
        }];
        let motor = TsMotor {
            target: a.x,
            speed: a.y,
            stiffness: a.z,
            damping: b.x,
            max_force: b.y,
        };
        let statuses = unsafe {
            ts_mul(a.x, a.y);
            [
                ts_turn(a, b.x, &mut zeroed()),
                ts_add_body(
                    world,
                    &TsBodyDef {
                        pose,
                        velocity: d,
                        mass: number(),
                        ..ts_body_def(TS_BODY_DYNAMIC, shape)
                    },
                    &mut handle,
                ),
                ts_add_hull(world, [a, b, c, d].as_ptr(), 4, &mut handle),
                ts_add_mesh(
                    world,
                    [a, b, c].as_ptr(),
                    3,
                    [0, 1, shape.kind].as_ptr(),
                    1,
                    &mut handle,
                ),
                ts_add_compound(world, &TsChild { shape, pose }, 1, &mut handle),
                ts_add_vehicle(
                    world,
                    &TsVehicleDef {
                        pose,
                        ..ts_vehicle_def(axles.as_ptr(), 2, curve.as_ptr(), 1)
                    },
                    &mut handle,
                ),
                ts_add_joint(world, &joint, &mut handle),
                ts_limit_joint_axis(world, handle, shape.kind, d.x, d.y),
                ts_set_joint_motor(world, handle, TS_MAIN_AXIS, &motor),
                ts_apply_impulse_at(world, ball, a, b),
                ts_apply_force_at(world, ball, c, d),
                ts_apply_torque(world, ball, a),
                ts_set_pose(world, ball, pose),
                ts_set_shape(world, ball, shape),
                ts_set_gravity(world, c),
                ts_cast_ray(world, a, b, null(), &mut hit),
                ts_sweep(world, shape, pose, d, null(), &mut hit),
                ts_nearest(world, a, b.x, null(), &mut hit),
            ]
        };
        accepted += statuses.iter().filter(|&&status| status == TsOk).count();
        scene.run(2);
    }
    assert!(accepted > 9000, "{accepted}");
}

#[test]
fn the_default_filter_sees_what_a_null_one_does() {
    let scene = Scene::new();
    let first_under = |filter: *const TsQueryFilter| {
        let (mut hit, [from, to]) = (TsHit::default(), [9.0, -9.0].map(|y| vector(0.0, y, 0.0)));
        assert_eq!(
            unsafe { ts_cast_ray(scene.world, from, to, filter, &mut hit) },
            TsOk
        );
        hit
    };
    assert_eq!(first_under(&ts_query_filter()).body, scene.ball);
    assert_eq!(first_under(&ts_query_filter()), first_under(null()));
}
