// A car drives over rough ground into a door and a heap of things, and rolls back once on the way.
// It needs no C library but `puts`, and prints what yard.rs does.

#include "truestep.h"

int puts(const char *text);

#define TRY(call)                        \
    do {                                 \
        TsStatus status = (call);        \
        if (status != TS_OK) {           \
            puts(#call);                 \
            puts(ts_status_name(status)); \
            return status;               \
        }                                \
    } while (0)

enum { SIDE = 9, STEPS = 240, ROOM = 16 };

// A desktop's vector lanes take more.
static uint64_t memory[__STDC_HOSTED__ ? 40000 : 12000];
static uint8_t snapshot[24000];
static uint16_t samples[SIDE * SIDE];
static TsWorld *world;
static TsVehicle car;

static TsStatus add(TsShape shape, TsVec3 position, TsBody *body) {
    TsBodyDef def = ts_body_def(TS_BODY_DYNAMIC, shape);
    def.pose.position = position;
    def.mass = TS_REAL(20);
    def.traits = TS_REPORT_CONTACTS;
    return ts_add_body(world, &def, body);
}

static TsStatus build(void) {
    for (int index = 0; index < SIDE * SIDE; index++) {
        samples[index] = (uint16_t)(index * 40503);
    }
    TsWorldDef def = ts_world_def();
    def.contacts = 48;
    def.events = ROOM;
    def.joints = def.vehicles = 1;
    def.geometries = 2;
    def.geometry_bytes = 2048;
    def.baked = samples;
    def.baked_size = sizeof samples;
    TRY(ts_world_init(&def, memory, sizeof memory, &world));

    TsGeometry field, wedge;
    TsBody body, door;
    TsHeightFieldDef rough = {
        .offset = 0, .columns = SIDE, .rows = SIDE, .cell = {TS_REAL(8), TS_REAL(8)}, .heights = {TS_REAL(-0.25), 0}};
    TRY(ts_add_height_field(world, &rough, &field));
    TsBodyDef ground = ts_body_def(TS_BODY_STATIC, ts_geometry(field));
    TRY(ts_add_body(world, &ground, &body));

    const TsVec3 corners[] = {TS_VEC3(0, 0, 0), TS_VEC3(1, 0, 0), TS_VEC3(0, 1, 0), TS_VEC3(0, 0, 1)};
    TRY(ts_add_hull(world, corners, 4, &wedge));
    TRY(add(ts_geometry(wedge), (TsVec3)TS_VEC3(6, 1, 0), &body));
    TRY(add(ts_sphere(TS_REAL(0.5)), (TsVec3)TS_VEC3(8, 1, 0.25), &body));
    TRY(add(ts_capsule(TS_REAL(0.25), TS_REAL(1)), (TsVec3)TS_VEC3(8, 3, 0), &body));
    TRY(add(ts_box(TS_REAL(0.1), TS_REAL(1.5), TS_REAL(3)), (TsVec3)TS_VEC3(0, 1, 0), &door));

    TsJoint hinge;
    TsJointDef post = ts_joint_def(TS_JOINT_HINGE, 0, door);
    post.anchor = (TsVec3)TS_VEC3(0, 1, 1.5);
    post.axis = (TsVec3)TS_VEC3(0, 1, 0);
    TsMotor closer = {.stiffness = TS_REAL(40), .damping = TS_REAL(10)};
    TRY(ts_add_joint(world, &post, &hinge));
    TRY(ts_set_joint_motor(world, hinge, TS_MAIN_AXIS, &closer));

    TsAxle axles[] = {ts_axle(TS_REAL(1.25)), ts_axle(TS_REAL(-1.25))};
    axles[0].steering = TS_REAL(0.5);
    const TsTorquePoint engine[] = {{TS_REAL(8), TS_REAL(3000)}, {TS_REAL(30), 0}};
    TsVehicleDef vehicle = ts_vehicle_def(axles, 2, engine, 2);
    vehicle.pose.position.x = TS_REAL(-8);
    TRY(ts_add_vehicle(world, &vehicle, &car));
    return ts_set_controls(world, car, TS_REAL(0.75), 0, TS_REAL(-0.03125));
}

static TsStatus go_astray_and_return(void) {
    size_t size;
    TRY(ts_snapshot(world, snapshot, sizeof snapshot, &size));
    TRY(ts_set_controls(world, car, 0, TS_REAL(1), TS_REAL(1)));
    TRY(ts_step(world, NULL));
    return ts_restore(world, snapshot, size);
}

static void print(uint64_t number) {
    char text[17] = {0};
    for (int digit = 15; digit >= 0; digit--, number >>= 4) {
        text[digit] = "0123456789abcdef"[number & 15];
    }
    puts(text);
}

int main(void) {
    uint64_t hash, touches = 0;
    TRY(ts_abi_version() == TS_ABI_VERSION ? TS_OK : TS_REFUSED);
    TRY(build());
    for (int step = 0; step < STEPS; step++) {
        if (step == STEPS / 2) {
            TRY(go_astray_and_return());
        }
        TsEvent events[ROOM];
        size_t count;
        TRY(ts_step(world, NULL));
        TRY(ts_events(world, events, ROOM, &count));
        for (size_t index = 0; index < count; index++) {
            touches += events[index].kind == TS_EVENT_BEGIN;
        }
    }
    TsHit hit;
    TRY(ts_cast_ray(world, (TsVec3)TS_VEC3(-3, 9, 5), (TsVec3)TS_VEC3(-3, -9, 5), NULL, &hit));
    TRY(ts_hash(world, &hash));
    print(touches);
    print((uint64_t)hit.distance);
    print(hash);
    return 0;
}
