//! The scene of yard.c through the engine's own API, with no rollback. It prints how many contacts began, how far a ray
//! went, and the hash.

use truestep::query::Ray;
use truestep::*;

fn main() -> Result<(), Error> {
    let samples: Vec<u8> = (0..81)
        .flat_map(|index| ((index * 40503) as u16).to_le_bytes())
        .collect();
    let capacity = Capacity::new()
        .bodies(64)
        .joints(1)
        .vehicles(1)
        .geometries(2)
        .geometry_bytes(4096);
    let mut world = World::with_baked(
        WorldDef::new(),
        capacity,
        vec![0; capacity.words()],
        samples,
    )?;

    let rough = HeightFieldDef::new(0, 9, 9)
        .cell(real!(8), real!(8))
        .heights(real!(-0.25), real!(0));
    let field = world.add_height_field(rough)?;
    world.add_body(BodyDef::fixed(Shape::geometry(field)))?;
    let wedge = world.add_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?;
    let mut add = |shape, position| {
        world.add_body(
            BodyDef::dynamic(shape)
                .at(position)
                .mass(real!(20))
                .report_contacts(true),
        )
    };
    add(Shape::geometry(wedge), vec3!(6, 1, 0))?;
    add(Shape::sphere(real!(0.5)), vec3!(8, 1, 0.25))?;
    add(Shape::capsule(real!(0.25), real!(1)), vec3!(8, 3, 0))?;
    let door = add(Shape::cuboid(vec3!(0.1, 1.5, 3)), vec3!(0, 1, 0))?;
    let hinge = world.add_joint(JointDef::hinge(None, door, vec3!(0, 1, 1.5), Vec3::Y))?;
    world.set_joint_motor(
        hinge,
        Axis::AboutX,
        Motor::position(real!(0), real!(40), real!(10)),
    )?;

    let mut axles = [AxleDef::new(real!(1.25)), AxleDef::new(real!(-1.25))];
    axles[0].steering = real!(0.5);
    let engine = [
        TorquePoint::new(real!(8), real!(3000)),
        TorquePoint::new(real!(30), real!(0)),
    ];
    let mut vehicle = VehicleDef::new(&axles, &engine);
    vehicle.pose.position.x = real!(-8);
    let car = world.add_vehicle(vehicle)?;
    world.set_controls(car, Controls::new(real!(0.75), real!(0), real!(-0.03125)))?;

    let mut touches = 0;
    for _ in 0..240 {
        world.step();
        touches += world
            .events()
            .filter(|event| matches!(event, Event::Begin(_)))
            .count();
    }
    let hit = world.cast_ray(
        &Ray::between(vec3!(-3, 9, 5), vec3!(-3, -9, 5))?,
        QueryFilter::new(),
    );
    let distance = hit.map_or(0, |(_, hit)| hit.distance.to_bits());
    println!("{touches:016x}\n{distance:016x}\n{:016x}", world.hash());
    Ok(())
}
