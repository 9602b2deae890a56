// Truestep: a 3D physics engine that gives the same bits on every device. MIT OR Apache-2.0.
//
// A function that can fail returns a TsStatus, and has changed nothing unless that is TS_OK. A null or misaligned
// pointer, a stale handle and a short buffer are such failures. Any other pointer must lead to as much memory as its
// type or its count says. Many threads may read one world while none changes it.
//
// Later versions keep source compatibility only: they may add fields at the end of a struct, and add statuses, flags and
// kinds. So compile a program again for each version. Make a struct with its function, from {0}, or with named fields, and
// never by position. Only TsVec3, TsQuat, TsPose and TsTorquePoint are final.

#ifndef TRUESTEP_H
#define TRUESTEP_H

// Made by cbindgen from frontends/c/src: `cargo xtask c --header`.

#include <stddef.h>
#include <stdint.h>

// A TsReal from a number. Of a constant the compiler works it out, so a chip needs no floating point for that.
#define TS_REAL(number) ((TsReal)((number) * 4294967296.0 + ((number) < 0 ? -0.5 : 0.5)))
// The initializer of a TsVec3.
#define TS_VEC3(x, y, z) {TS_REAL(x), TS_REAL(y), TS_REAL(z)}
// For drawing.
#define TS_FLOAT(real) ((float)((double)(real) / 4294967296.0))

// The layout of the structs. It rises whenever one changes.
#define TS_ABI_VERSION 1

// It never moves.
#define TS_BODY_STATIC 0

// It moves as it is told, whatever it meets.
#define TS_BODY_KINEMATIC 1

// Forces and contacts move it.
#define TS_BODY_DYNAMIC 2

// It pushes nothing, and reports what enters and leaves it.
#define TS_SENSOR 1

// It is swept against moving bodies too. No body passes through static ones.
#define TS_CCD 2

// Its contacts are events.
#define TS_REPORT_CONTACTS 4

// It starts asleep, or is so now.
#define TS_ASLEEP 8

// Two bodies began to touch, and one has `TS_REPORT_CONTACTS`.
#define TS_EVENT_BEGIN 1

// They struck each other at the world's `hit_speed` or more.
#define TS_EVENT_HIT 2

// They ceased to touch.
#define TS_EVENT_END 3

// The second body entered the first, which is a sensor.
#define TS_EVENT_ENTER 4

// It left.
#define TS_EVENT_LEAVE 5

// A joint broke. Both `user_data` are the joint's.
#define TS_EVENT_JOINT_BROKEN 6

// It turns every way about its anchor.
#define TS_JOINT_BALL 1

// It turns about its axis.
#define TS_JOINT_HINGE 2

// It slides along its axis.
#define TS_JOINT_SLIDER 3

// It holds fast.
#define TS_JOINT_WELD 4

// A rod between two anchors. Limits from zero make it a rope.
#define TS_JOINT_DISTANCE 5

// A spring between two anchors.
#define TS_JOINT_SPRING 6

// A joint's axes are 0 to 2 along its own x, y and z, and 3 to 5 about them; x is its definition's `axis`. This one stands
// for what its kind is about: a hinge's turn, a slider's travel or a rod's length.
#define TS_MAIN_AXIS 6

// See `ts_sphere`.
#define TS_SHAPE_SPHERE 1

// See `ts_box`.
#define TS_SHAPE_BOX 2

// See `ts_capsule`.
#define TS_SHAPE_CAPSULE 3

// See `ts_cylinder`.
#define TS_SHAPE_CYLINDER 4

// See `ts_cone`.
#define TS_SHAPE_CONE 5

// See `ts_plane`.
#define TS_SHAPE_PLANE 6

// See `ts_geometry`.
#define TS_SHAPE_GEOMETRY 7

// The most parts of a compound, which are gathered on the stack.
#define TS_MAX_CHILDREN 32

// Bodies that came near each other were not paired, and may pass through each other.
#define TS_PAIRS_FULL 1

// Bodies that touch got no contact, likewise.
#define TS_CONTACTS_FULL 2

// A speed, a spin or an impulse left its range and was cut back.
#define TS_CLAMPED 4

// A body reached 4,000 km from the origin, and was stopped.
#define TS_OUT_OF_WORLD 8

// A body covered too many cells of a height field, so samples were skipped.
#define TS_TERRAIN_COARSENED 16

// Some events are lost. The simulation is not affected.
#define TS_EVENTS_FULL 32

// What came of a call. Later versions may have more: take any but `TS_OK` for a failure.
enum TsStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  TS_OK = 0,
  // A pointer is null.
  TS_NULL = 1,
  // A pointer is not aligned for its type, or a world's memory to 8 bytes.
  TS_MISALIGNED = 2,
  // The pointer is not one that `ts_world_init` gave, or the world's memory was moved.
  TS_NOT_A_WORLD = 3,
  // The handle names something that was removed, or that this world never had.
  TS_STALE_HANDLE = 4,
  // A buffer or a world's memory is too short.
  TS_TOO_SMALL = 5,
  // A pool has no room.
  TS_FULL = 6,
  // A number is outside its range, or is none of the constants that it may be.
  TS_OUT_OF_RANGE = 7,
  // The arguments do not go together, or the thing cannot do that.
  TS_REFUSED = 8,
  // A snapshot or a save is damaged, or does not fit this world.
  TS_CANNOT_RESTORE = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TsStatus TsStatus;
#else
typedef uint32_t TsStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A world. It lies in the memory that `ts_world_init` was given, and needs no freeing.
typedef struct TsWorld TsWorld;

// A number with 32 bits of fraction, in SI units or radians. `+` and `-` work on it as it is.
typedef int64_t TsReal;

// A point or a direction. y is up, and the axes are right-handed.
typedef struct TsVec3 {
  TsReal x;
  TsReal y;
  TsReal z;
} TsVec3;

// Names a hull, a mesh, a compound or a height field. Zero is never a handle.
typedef uint64_t TsGeometry;

// A shape, centred on its body's origin and with its axis along y. Make it with one of the functions from `ts_sphere` on.
typedef struct TsShape {
  // One of the constants from `TS_SHAPE_SPHERE` on.
  uint32_t kind;
  // A box's edges; or a radius in x, and a length or a height in y.
  struct TsVec3 size;
  // The radius of the edges of a box, a cylinder or a cone. Default: 0.
  TsReal rounding;
  // Of a `TS_SHAPE_GEOMETRY`.
  TsGeometry geometry;
} TsShape;

// A rotation. The engine normalizes those that it is given.
typedef struct TsQuat {
  TsReal x;
  TsReal y;
  TsReal z;
  TsReal w;
} TsQuat;

// Where something is, and how it is turned.
typedef struct TsPose {
  struct TsVec3 position;
  struct TsQuat rotation;
} TsPose;

// A body to add. Start from `ts_body_def`.
typedef struct TsBodyDef {
  // `TS_BODY_STATIC`, `TS_BODY_KINEMATIC` or `TS_BODY_DYNAMIC`.
  uint32_t kind;
  // Any of the bits from `TS_SENSOR` to `TS_ASLEEP`.
  uint32_t traits;
  // It is solid, and of one density.
  struct TsShape shape;
  // Of its shape's origin.
  struct TsPose pose;
  // Of its centre of mass.
  struct TsVec3 velocity;
  // About the world's axes.
  struct TsVec3 spin;
  // Zero is its volume times `density`.
  TsReal mass;
  // Default: 1,000.
  TsReal density;
  // A pair uses the geometric mean of its two. Default: 0.5.
  TsReal friction;
  // A pair uses the larger. Default: 0.
  TsReal restitution;
  // From 0 to 1. Default: 0.
  TsReal rolling_resistance;
  // Default: 1.
  TsReal gravity_scale;
  // Its velocity fades as exp(-damping t). Default: 0.
  TsReal damping;
  // The same for its spin.
  TsReal spin_damping;
  // It may sleep while it is slower. Zero keeps it awake. Default: 0.05.
  TsReal sleep_speed;
  // Yours to use. Events have it.
  uint64_t user_data;
  // Two bodies meet if each is in a group of the other's mask.
  uint32_t groups;
  // Default: every group.
  uint32_t mask;
  // The ways in which it may not move: bits 0 to 2 along x, y and z, and 3 to 5 about them.
  uint32_t locks;
} TsBodyDef;

// Names a body. Zero is never a handle, and one whose body is gone is refused. Its low 32 bits are a small index,
// for an array of your own.
typedef uint64_t TsBody;

// A body as it stands.
typedef struct TsBodyState {
  // Of its shape's origin.
  struct TsPose pose;
  // Of its centre of mass.
  struct TsVec3 velocity;
  // About the world's axes.
  struct TsVec3 spin;
  // In the world.
  struct TsVec3 centre_of_mass;
  // In kilograms.
  TsReal mass;
  // As it was given.
  uint64_t user_data;
  // As in its definition.
  uint32_t kind;
  // Likewise.
  uint32_t traits;
} TsBodyState;

// Names a joint.
typedef uint64_t TsJoint;

// An event. What its kind does not have is zero.
typedef struct TsEvent {
  // From `TS_EVENT_BEGIN` on. Later versions may have more.
  uint32_t kind;
  // Either may have been removed since.
  TsBody bodies[2];
  // Theirs.
  uint64_t user_data[2];
  // The one that broke.
  TsJoint joint;
  // Where they met.
  struct TsVec3 point;
  // From the first to the second.
  struct TsVec3 normal;
  // How fast they were closing.
  TsReal speed;
  // What they gave each other in the whole step.
  TsReal impulse;
} TsEvent;

// A joint to add. Zeros are the defaults, and points and directions are in the world.
typedef struct TsJointDef {
  // From `TS_JOINT_BALL` to `TS_JOINT_SPRING`.
  uint32_t kind;
  // Whether its two bodies still collide with each other.
  uint32_t collide_connected;
  // Its positions are those of the second against the first. Zero is the world.
  TsBody bodies[2];
  // Where they are joined, or the first end of a rod or a spring.
  struct TsVec3 anchor;
  // The second end.
  struct TsVec3 other_anchor;
  // Of a hinge or a slider, or of a ball's cone.
  struct TsVec3 axis;
  // The most that a ball may swing from its axis. Zero is no limit.
  TsReal cone;
  // Of a spring.
  TsReal rest_length;
  // Of a spring.
  TsReal stiffness;
  // Of a spring.
  TsReal damping;
  // It breaks rather than give more force. Zero is never.
  TsReal break_force;
  // The same for torque.
  TsReal break_torque;
  // Yours to use.
  uint64_t user_data;
} TsJointDef;

// What drives an axis. With neither stiffness nor damping it keeps its speed as hard as it may.
typedef struct TsMotor {
  // The position that it seeks.
  TsReal target;
  // The speed that it seeks.
  TsReal speed;
  // For each metre or radian from its target.
  TsReal stiffness;
  // For each unit of speed that it lacks.
  TsReal damping;
  // The most force or torque that it gives. Zero is no cap.
  TsReal max_force;
} TsMotor;

// A joint as it stands.
typedef struct TsJointState {
  // Of the axis that was asked for.
  TsReal position;
  // Likewise.
  TsReal speed;
  // What the whole joint gave in the last step.
  struct TsVec3 force;
  // Likewise.
  struct TsVec3 torque;
  // As it was given.
  uint64_t user_data;
  // A broken joint holds nothing, and keeps its handle until it is removed.
  uint32_t is_broken;
} TsJointState;

// Which bodies a query sees. A null one is every body but sensors. Start from `ts_query_filter`: one of zeros sees none.
typedef struct TsQueryFilter {
  // A body that it passes over, or zero.
  TsBody excluded;
  // The groups that it sees.
  uint32_t mask;
  // Whether it sees sensors.
  uint32_t sensors;
} TsQueryFilter;

// What a query found.
typedef struct TsHit {
  // Zero if it found nothing, which is no failure.
  TsBody body;
  // In metres.
  TsReal distance;
  // On that body.
  struct TsVec3 point;
  // Out of that body.
  struct TsVec3 normal;
  // The triangle, the cell or the child, where the shape has any.
  uint32_t part;
} TsHit;

// A part of a compound.
typedef struct TsChild {
  // Neither a plane nor a geometry.
  struct TsShape shape;
  // From the body's origin.
  struct TsPose pose;
} TsChild;

// Terrain, centred on its body. Columns run along x, and rows along z.
typedef struct TsHeightFieldDef {
  // The byte of the world's `baked` at which its samples start: 16 bits each, little-endian, row by row.
  size_t offset;
  // At least 2.
  uint32_t columns;
  // At least 2.
  uint32_t rows;
  // Metres between samples, along x and along z.
  TsReal cell[2];
  // Those of the samples 0 and 65,535.
  TsReal heights[2];
} TsHeightFieldDef;

// An axle. Start from `ts_axle`.
typedef struct TsAxle {
  // How far it is ahead of the chassis's centre.
  TsReal offset;
  // Between its wheels, or 0 for a single one. Default: 1.6.
  TsReal track;
  // Default: 0.4.
  TsReal wheel_radius;
  // Default: 0.28.
  TsReal wheel_width;
  // Of each. Default: 40.
  TsReal wheel_mass;
  // Of each spring. Default: 30,000.
  TsReal stiffness;
  // Of each damper. Default: 3,000.
  TsReal damping;
  // How far a wheel can rise from where it rests. Default: 0.22.
  TsReal bump_travel;
  // How far it can drop. Default: 0.18.
  TsReal droop_travel;
  // Newtons at each wheel for a metre that it is above the other. Default: 0.
  TsReal anti_roll;
  // The angle at full right. Default: 0.
  TsReal steering;
  // Its part of the engine's torque, against the other axles'. Default: 1.
  TsReal drive;
  // At each wheel. Default: 2,500.
  TsReal brake_torque;
  // The torque of the limited slip between its wheels. Default: 0.
  TsReal differential;
} TsAxle;

// A point of an engine's curve, with the gears folded in.
typedef struct TsTorquePoint {
  // Of the driven tyres.
  TsReal speed;
  // At full throttle, at all wheels together.
  TsReal torque;
} TsTorquePoint;

// A vehicle to add. It faces its own +x. Start from `ts_vehicle_def`.
typedef struct TsVehicleDef {
  // The point on the ground under its centre, and the way that it faces.
  struct TsPose pose;
  // Its wheels roll to match.
  struct TsVec3 velocity;
  // Length, height and width. Default: 3.7, 0.6, 1.3.
  struct TsVec3 chassis_size;
  // Without the wheels. Default: 1,340.
  TsReal chassis_mass;
  // Of the chassis's centre of mass. Default: 0.62.
  TsReal centre_height;
  // Default: 0.8.
  TsReal tyre_friction;
  // The top speed in reverse. Default: 8.
  TsReal reverse_speed;
  // Radians a second. Default: 2.5.
  TsReal steering_speed;
  // What slows the wheels with the throttle closed. Default: 250.
  TsReal coast_torque;
  // The torque of the limited slip between each driven axle and the next. Default: 0.
  TsReal centre_differential;
  // They are copied.
  const struct TsAxle *axles;
  // One to four, with two to eight wheels in all.
  size_t axle_count;
  // By rising speed. They are copied.
  const struct TsTorquePoint *torque_curve;
  // One to eight.
  size_t torque_count;
} TsVehicleDef;

// Names a vehicle.
typedef uint64_t TsVehicle;

// A vehicle as it stands.
typedef struct TsVehicleState {
  // Forward, in metres a second.
  TsReal speed;
  // Read it, push it or move it as any body.
  TsBody chassis;
  // Axle by axle. The rest are zero.
  TsBody wheels[8];
} TsVehicleState;

// A world's settings, and the room in each of its pools. Start from `ts_world_def`.
typedef struct TsWorldDef {
  // Default: 9.81 m/s² down.
  struct TsVec3 gravity;
  // The least speed of an impact that is a `TS_EVENT_HIT`.
  TsReal hit_speed;
  // Steps a second, from 30 to 480. Default: 60.
  uint32_t rate;
  // In each step. Default: 4.
  uint32_t substeps;
  // Whether bodies at rest fall asleep. Default: 1.
  uint32_t sleep;
  // A vehicle takes one for its chassis and one for each wheel. Default: 16.
  uint32_t bodies;
  // Zero is four for each body.
  uint32_t contacts;
  // Of bodies that are near each other. Zero is two for each contact.
  uint32_t pairs;
  // Of one step. Zero is one for each body.
  uint32_t events;
  // A vehicle takes none.
  uint32_t joints;
  // Default: none, as for joints and geometry.
  uint32_t vehicles;
  // Hulls, meshes, compounds and height fields.
  uint32_t geometries;
  // The bytes of all of those but height fields.
  uint32_t geometry_bytes;
  // Read-only bytes that hold the samples of height fields, or null. They must outlast the world, and may be in flash.
  const void *baked;
  // How many there are.
  size_t baked_size;
} TsWorldDef;

// What a step did.
typedef struct TsStepReport {
  // What went wrong, as bits from `TS_PAIRS_FULL` on. Later versions may have more. The world stays usable.
  uint32_t flags;
  // How much of this pool and of the next three was in use.
  uint32_t bodies;
  // See `bodies`.
  uint32_t pairs;
  // See `bodies`.
  uint32_t contacts;
  // See `bodies`.
  uint32_t events;
} TsStepReport;

// As the torque of a differential's limited slip: no slip at all. Zero is an open one.
#define TS_LOCKED_DIFFERENTIAL -1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `TS_ABI_VERSION` of the library. A program that links it at run time must find its own here.
uint32_t ts_abi_version(void);

// The defaults, at the origin.
struct TsBodyDef ts_body_def(uint32_t kind, struct TsShape shape);

// Adds a body.
TsStatus ts_add_body(struct TsWorld *world, const struct TsBodyDef *def, TsBody *body);

// Reads a body.
TsStatus ts_body(const struct TsWorld *world, TsBody body, struct TsBodyState *state);

// Lists every body. As in each list, `count` gets how many there are; if that is more than `room`, the first are written and
// the status is `TS_TOO_SMALL`.
TsStatus ts_bodies(const struct TsWorld *world,
                   TsBody *bodies,
                   size_t room,
                   size_t *count);

// Lists those that the last step moved.
TsStatus ts_moved_bodies(const struct TsWorld *world, TsBody *bodies, size_t room, size_t *count);

// Changes what it is made of.
TsStatus ts_set_material(struct TsWorld *world,
                         TsBody body,
                         TsReal friction,
                         TsReal restitution,
                         TsReal rolling_resistance);

// Removes a body, and its joints.
TsStatus ts_remove_body(struct TsWorld *world, TsBody body);

// Wakes it, and all that it touches.
TsStatus ts_wake(struct TsWorld *world, TsBody body);

// Puts it somewhere else at once. A chassis takes its wheels along.
TsStatus ts_set_pose(struct TsWorld *world, TsBody body, struct TsPose pose);

// Has a kinematic body travel there in the next step, pushing what it meets.
TsStatus ts_move_kinematic(struct TsWorld *world, TsBody body, struct TsPose target);

// Sets the velocity of its centre of mass.
TsStatus ts_set_velocity(struct TsWorld *world, TsBody body, struct TsVec3 velocity);

// Sets its spin about the axes of the world.
TsStatus ts_set_spin(struct TsWorld *world, TsBody body, struct TsVec3 spin);

// Makes it static, kinematic or dynamic.
TsStatus ts_set_kind(struct TsWorld *world, TsBody body, uint32_t kind);

// Gives it another shape. It keeps its mass.
TsStatus ts_set_shape(struct TsWorld *world, TsBody body, struct TsShape shape);

// Sets its mass, spread as it was.
TsStatus ts_set_mass(struct TsWorld *world, TsBody body, TsReal mass);

// Chooses what it meets.
TsStatus ts_set_filter(struct TsWorld *world, TsBody body, uint32_t groups, uint32_t mask);

// Pushes its centre of mass throughout the next step.
TsStatus ts_apply_force(struct TsWorld *world, TsBody body, struct TsVec3 force);

// The same at a point of the world.
TsStatus ts_apply_force_at(struct TsWorld *world,
                           TsBody body,
                           struct TsVec3 force,
                           struct TsVec3 point);

// Turns it throughout the next step.
TsStatus ts_apply_torque(struct TsWorld *world, TsBody body, struct TsVec3 torque);

// Strikes its centre of mass.
TsStatus ts_apply_impulse(struct TsWorld *world, TsBody body, struct TsVec3 impulse);

// The same at a point of the world.
TsStatus ts_apply_impulse_at(struct TsWorld *world,
                             TsBody body,
                             struct TsVec3 impulse,
                             struct TsVec3 point);

// Changes its angular momentum.
TsStatus ts_apply_angular_impulse(struct TsWorld *world, TsBody body, struct TsVec3 impulse);

// Lists the events of the last step, as `ts_bodies` does. Their order is the same on every target.
TsStatus ts_events(const struct TsWorld *world, struct TsEvent *events, size_t room, size_t *count);

// A joint of that kind between two bodies, with the defaults.
struct TsJointDef ts_joint_def(uint32_t kind, TsBody first, TsBody second);

// Adds a joint.
TsStatus ts_add_joint(struct TsWorld *world, const struct TsJointDef *def, TsJoint *joint);

// Removes a joint.
TsStatus ts_remove_joint(struct TsWorld *world, TsJoint joint);

// Lets an axis move between two stops. If they are the same, it is held there.
TsStatus ts_limit_joint_axis(struct TsWorld *world,
                             TsJoint joint,
                             uint32_t axis,
                             TsReal min,
                             TsReal max);

// Lets it move with no stops.
TsStatus ts_free_joint_axis(struct TsWorld *world, TsJoint joint, uint32_t axis);

// Drives an axis, or with a null `motor` no longer does.
TsStatus ts_set_joint_motor(struct TsWorld *world,
                            TsJoint joint,
                            uint32_t axis,
                            const struct TsMotor *motor);

// Reads a joint, and one of its axes.
TsStatus ts_joint(const struct TsWorld *world,
                  TsJoint joint,
                  uint32_t axis,
                  struct TsJointState *state);

// The product, rounded to the nearest and held within the range.
TsReal ts_mul(TsReal a, TsReal b);

// A pose that is not turned.
struct TsPose ts_pose_at(struct TsVec3 position);

// A turn about an axis of any length but zero. Unlike C's sine, it has the same bits everywhere.
TsStatus ts_turn(struct TsVec3 axis, TsReal radians, struct TsQuat *rotation);

// A filter that sees what a null one does.
struct TsQueryFilter ts_query_filter(void);

// The first thing on the way from one point to another.
TsStatus ts_cast_ray(const struct TsWorld *world,
                     struct TsVec3 from,
                     struct TsVec3 to,
                     const struct TsQueryFilter *filter,
                     struct TsHit *hit);

// The first thing that a convex shape meets as it travels.
TsStatus ts_sweep(const struct TsWorld *world,
                  struct TsShape shape,
                  struct TsPose start,
                  struct TsVec3 travel,
                  const struct TsQueryFilter *filter,
                  struct TsHit *hit);

// The nearest surface within `range` of a point.
TsStatus ts_nearest(const struct TsWorld *world,
                    struct TsVec3 point,
                    TsReal range,
                    const struct TsQueryFilter *filter,
                    struct TsHit *hit);

// Lists the bodies that a shape overlaps, as `ts_bodies` does.
TsStatus ts_overlaps(const struct TsWorld *world,
                     struct TsShape shape,
                     struct TsPose pose,
                     const struct TsQueryFilter *filter,
                     TsBody *bodies,
                     size_t room,
                     size_t *count);

// A ball.
struct TsShape ts_sphere(TsReal radius);

// A box of these whole edges.
struct TsShape ts_box(TsReal x, TsReal y, TsReal z);

// `length` is between the centres of its caps.
struct TsShape ts_capsule(TsReal radius, TsReal length);

// An upright drum.
struct TsShape ts_cylinder(TsReal radius, TsReal height);

// It points up.
struct TsShape ts_cone(TsReal radius, TsReal height);

// Endless ground that faces up, for a static body.
struct TsShape ts_plane(void);

// One that was added to the world. Many bodies may share it.
struct TsShape ts_geometry(TsGeometry geometry);

// Builds the convex hull of some points in the world's memory.
TsStatus ts_add_hull(struct TsWorld *world,
                     const struct TsVec3 *points,
                     size_t count,
                     TsGeometry *hull);

// Builds a mesh there. `corners` has three indices for each triangle, anticlockwise as seen from outside.
TsStatus ts_add_mesh(struct TsWorld *world,
                     const struct TsVec3 *vertices,
                     size_t vertex_count,
                     const uint32_t *corners,
                     size_t triangle_count,
                     TsGeometry *mesh);

// Builds a compound of up to `TS_MAX_CHILDREN` there.
TsStatus ts_add_compound(struct TsWorld *world,
                         const struct TsChild *children,
                         size_t count,
                         TsGeometry *compound);

// Adds a height field, for a static body. Its samples are read in place.
TsStatus ts_add_height_field(struct TsWorld *world,
                             const struct TsHeightFieldDef *def,
                             TsGeometry *field);

// Removes one that no body has.
TsStatus ts_remove_geometry(struct TsWorld *world, TsGeometry geometry);

// A hash of all that can affect a later step. It is the same on every target, and in Rust.
TsStatus ts_hash(const struct TsWorld *world, uint64_t *hash);

// Copies the state for a rollback in this build. `used` gets the bytes that it takes, also when the buffer is too small,
// and they are never more than `ts_world_size`. The buffer may have any alignment.
TsStatus ts_snapshot(const struct TsWorld *world,
                     void *buffer,
                     size_t size,
                     size_t *used);

// Goes back to a snapshot, of any world that fits this one. Later steps are the same as if it had never left. Only the
// length of a snapshot is checked: give it nothing but what `ts_snapshot` wrote. A handle that was given out since is given
// out again, perhaps for something else, so roll back whatever holds handles too.
TsStatus ts_restore(struct TsWorld *world,
                    const void *snapshot,
                    size_t size);

// As `ts_snapshot`, with a version and a checksum: for a file, or for another device.
TsStatus ts_save(const struct TsWorld *world, void *buffer, size_t size, size_t *used);

// As `ts_restore`, from `ts_save`. The checksum finds damage, not forgery.
TsStatus ts_load(struct TsWorld *world, const void *save, size_t size);

// A few words for a status, which last for ever. `ts_last_error` has more.
const char *ts_status_name(uint32_t status);

// The defaults, for an axle that is so far ahead.
struct TsAxle ts_axle(TsReal offset);

// The defaults, at the origin.
struct TsVehicleDef ts_vehicle_def(const struct TsAxle *axles,
                                   size_t axle_count,
                                   const struct TsTorquePoint *torque_curve,
                                   size_t torque_count);

// Adds a vehicle, at rest on its springs.
TsStatus ts_add_vehicle(struct TsWorld *world, const struct TsVehicleDef *def, TsVehicle *vehicle);

// Removes it, with its chassis and its wheels.
TsStatus ts_remove_vehicle(struct TsWorld *world, TsVehicle vehicle);

// Sets its controls until the next call: `throttle` and `steer` from -1 to 1, where 1 is right, and `brake` from 0 to 1.
TsStatus ts_set_controls(struct TsWorld *world,
                         TsVehicle vehicle,
                         TsReal throttle,
                         TsReal brake,
                         TsReal steer);

// Reads a vehicle.
TsStatus ts_vehicle(const struct TsWorld *world, TsVehicle vehicle, struct TsVehicleState *state);

// The defaults.
struct TsWorldDef ts_world_def(void);

// The bytes that such a world needs on this target.
TsStatus ts_world_size(const struct TsWorldDef *def, size_t *size);

// Makes an empty world in memory that is aligned to 8 bytes. That must stay where it is, and be left alone, for as long as
// the world is used.
TsStatus ts_world_init(const struct TsWorldDef *def,
                       void *memory,
                       size_t size,
                       struct TsWorld **world);

// Takes one step. `report` may be null.
TsStatus ts_step(struct TsWorld *world, struct TsStepReport *report);

// How many steps have run.
TsStatus ts_steps(const struct TsWorld *world, uint64_t *steps);

// Changes gravity, and wakes every body.
TsStatus ts_set_gravity(struct TsWorld *world, struct TsVec3 gravity);

// The last refusal of a call that would have changed the world, as a sentence that ends in a zero. If it does not fit, as
// much as does is written.
TsStatus ts_last_error(const struct TsWorld *world,
                       char *text,
                       size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TRUESTEP_H */
