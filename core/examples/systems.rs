//! Drops a heap on a tiled floor, with each system that is named on the command line, and prints the hash.
//!
//! `cargo run -p truestep --example systems -- joints forces`
//!
//! The hash does not depend on which other features the build has. `cargo xtask features` checks that.

use truestep::*;

type Scene = World<Vec<u64>, Vec<u8>>;

const CAPACITY: Capacity = Capacity::new()
    .bodies(64)
    .contacts(512)
    .joints(8)
    .force_fields(2)
    .vehicles(1)
    .geometries(8)
    .geometry_bytes(1 << 14)
    .deformable_bytes(1 << 17);

/// Samples along each side of the height field.
const SIDE: u32 = 9;

/// What Windows gives a main thread. It must be enough in an unoptimized build too.
const STACK: usize = 1 << 20;

fn main() -> Result<(), Error> {
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(run);
    thread
        .expect("a thread starts")
        .join()
        .expect("it does not panic")
}

fn run() -> Result<(), Error> {
    let samples = (0..SIDE * SIDE).flat_map(|i| ((i * i % 13 * 5000) as u16).to_le_bytes());
    let mut world = World::with_baked(
        WorldDef::new(),
        CAPACITY,
        vec![0; CAPACITY.words()],
        samples.collect(),
    )?;
    world.add_body(BodyDef::fixed(Shape::plane()).at(vec3!(0, -1, 0)))?;
    for side in [-1, 1] {
        let tile = BodyDef::fixed(Shape::cuboid(vec3!(4, 1, 8)));
        world.add_body(tile.at(vec3!(2, 0, 0) * Real::from_num(side)))?;
    }
    for shape in [
        Shape::cuboid(vec3!(1, 0.4, 0.6)),
        Shape::sphere(real!(0.3)),
        Shape::point(),
    ] {
        drop_in(&mut world, shape)?;
    }
    for system in std::env::args().skip(1) {
        match system.as_str() {
            "cloth" => add_cloth(&mut world)?,
            "fluids" => add_fluid(&mut world)?,
            "forces" => add_forces(&mut world)?,
            "fracture" => add_breakable(&mut world)?,
            "joints" => add_joints(&mut world)?,
            "meshes" => add_meshes(&mut world)?,
            "shapes" => add_shapes(&mut world)?,
            "soft-bodies" => add_soft_body(&mut world)?,
            "structures" => add_structure(&mut world)?,
            "terrain" => add_terrain(&mut world)?,
            "vehicles" => add_vehicle(&mut world)?,
            _ => {
                eprintln!("{system:?} is not a feature of truestep");
                std::process::exit(2);
            }
        }
    }
    for _ in 0..300 {
        world.step();
    }
    println!("{:016x}", world.hash());
    Ok(())
}

/// Adds three of a shape above all that is there, moving across the seam between the tiles.
fn drop_in(world: &mut Scene, shape: Shape) -> Result<(), Error> {
    for _ in 0..3 {
        let count = Real::from_num(world.bodies().count());
        let def = BodyDef::dynamic(shape).at(vec3!(-1.5, 0, 0) + vec3!(0, 0.6, 0.02) * count);
        world.add_body(
            def.velocity(vec3!(1.5, 0, 0))
                .spin(vec3!(1, 2, 3))
                .restitution(real!(0.3)),
        )?;
    }
    Ok(())
}

fn add_cloth(world: &mut Scene) -> Result<(), Error> {
    let sheet = SoftDef::cloth([vec3!(1, 0, 0), vec3!(0, 0, 1)], [4, 4]);
    world.add_deformable(sheet.at(vec3!(1, 1, -0.5))).map(drop)
}

fn add_fluid(world: &mut Scene) -> Result<(), Error> {
    let water = FluidDef::new(real!(0.2)).fill(vec3!(0, 2, 0), vec3!(0.6, 2.4, 0.4));
    world.add_deformable(water).map(drop)
}

fn add_soft_body(world: &mut Scene) -> Result<(), Error> {
    let (cube, mut bytes) = (Figure::new(Shape::cuboid(vec3!(1, 0.5, 0.5)))?, [0; 4096]);
    let solid = SoftDef::solid(Lattice::build(&cube, real!(0.5), &mut bytes)?);
    world.add_deformable(solid.at(vec3!(2, 2, 0))).map(drop)
}

fn add_breakable(world: &mut Scene) -> Result<(), Error> {
    let brick = Child::new(Shape::cuboid(vec3!(0.2, 0.2, 0.2)));
    let pair = world.add_compound(&[brick, brick.at(vec3!(0, 0.2, 0))])?;
    let body = world.add_body(BodyDef::dynamic(Shape::geometry(pair)).at(vec3!(3, 4, 3)))?;
    let bonds = [Bond::new(0, 1, real!(1))];
    world
        .add_deformable(BreakableDef::new(body, 2, &bonds))
        .map(drop)
}

/// One bar that hangs from its first node.
fn add_structure(world: &mut Scene) -> Result<(), Error> {
    const ONE: i32 = 1 << 30;
    let nodes = [Vec3::ZERO, Vec3::NEG_Y];
    let column = [
        [[0, 0, 0], [0, -ONE, 0], [0, 0, 0]],
        [[-ONE, 0, 0], [0, ONE, 0], [0, 0, -ONE]],
    ];
    let members = [TrussMember {
        ends: [0, 1],
        square_millimetres: real!(1024),
        megapascals: real!(1024),
    }];
    let table = FlexibilityDef::new(&nodes, &[7, 5])
        .members(&members)
        .loadable(&[1])
        .columns(&column)
        .displacement_exponent(-50)
        .reaction_exponent(-30);
    let mut bytes = vec![0; table.bytes_needed()];
    let bar = world.add_deformable(StructureDef::new(Flexibility::build(table, &mut bytes)?))?;
    world.set_load(bar, 1, vec3!(0, -1024, 0))
}

fn add_forces(world: &mut Scene) -> Result<(), Error> {
    world.add_force_field(ForceField::water(Water::new(real!(0.8))))?;
    world.add_force_field(ForceField::air(
        Air::new().wind(vec3!(0, 0, 9)).drag(real!(1)),
    ))?;
    Ok(())
}

fn add_joints(world: &mut Scene) -> Result<(), Error> {
    let mut last = None;
    for link in 0..4 {
        let anchor = vec3!(0, 3, 0) + Vec3::X * Real::from_num(link);
        let def = BodyDef::dynamic(Shape::cuboid(vec3!(0.9, 0.2, 0.2)));
        let body = world.add_body(def.at(anchor + vec3!(0.5, 0, 0)))?;
        world.add_joint(JointDef::hinge(last.replace(body), body, anchor, Vec3::Z))?;
    }
    Ok(())
}

fn add_shapes(world: &mut Scene) -> Result<(), Error> {
    let (radius, height) = (real!(0.25), real!(0.5));
    let hull = world.add_hull(&[
        Vec3::ZERO,
        vec3!(0.5, 0, 0),
        vec3!(0, 0.5, 0),
        vec3!(0, 0, 0.5),
    ])?;
    [
        Shape::capsule(radius, height),
        Shape::cylinder(radius, height),
        Shape::cone(radius, height),
        Shape::geometry(hull),
    ]
    .into_iter()
    .try_for_each(|shape| drop_in(world, shape))
}

fn add_meshes(world: &mut Scene) -> Result<(), Error> {
    let corners = [vec3!(-3, 1.5, -3), vec3!(-3, 1.5, 3), vec3!(2, 0.5, 0)];
    let ramp = world.add_mesh(MeshDef::new(&corners, &[[0, 1, 2]]))?;
    world.add_body(BodyDef::fixed(Shape::geometry(ramp)))?;
    let ball = Child::new(Shape::sphere(real!(0.2)));
    let pair = world.add_compound(&[ball, ball.at(vec3!(0.4, 0, 0))])?;
    drop_in(world, Shape::geometry(pair))
}

fn add_terrain(world: &mut Scene) -> Result<(), Error> {
    let field = world.add_height_field(HeightFieldDef::new(0, SIDE, SIDE))?;
    world
        .add_body(BodyDef::fixed(Shape::geometry(field)))
        .map(drop)
}

fn add_vehicle(world: &mut Scene) -> Result<(), Error> {
    let axles = [AxleDef::new(real!(1.25)), AxleDef::new(real!(-1.25))];
    let engine = [TorquePoint::new(real!(0), real!(2000))];
    let car = world.add_vehicle(VehicleDef::new(&axles, &engine).at(vec3!(-2, 1, 0)))?;
    world.set_controls(car, Controls::new(real!(0.5), real!(0), real!(0)))
}
