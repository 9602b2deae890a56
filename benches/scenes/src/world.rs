//! Builds a scene in Truestep.

use truestep::{
    Air, BodyDef, BodyId, Capacity, Error, Figure, FluidDef, ForceField, HeightFieldDef, JointDef,
    Lattice, Pose, Quat, Real, Shape, SoftDef, Vec3, World, WorldDef, real, vec3,
};

use crate::{METRE, Part, Scene, Solid, bowl};

const DAM: FluidDef<'_> =
    FluidDef::new(real!(0.05)).fill(vec3!(-1.2, 0, -0.4), vec3!(-0.4, 0.8, 0.4));
const FLAG: SoftDef<'_> = SoftDef::cloth([vec3!(1, 0, 0), vec3!(0, -0.7, 0)], [8, 8])
    .at(vec3!(0, 3, 0))
    .mass(real!(0.1))
    .pinned(&[0, 8, 16, 24, 32, 40, 48, 56])
    .soft_collision(false)
    .contacts(16);

impl Scene {
    /// Pools that the scene never fills. Those of a chip's scenes are tight, since their RAM is measured.
    pub const fn capacity(self) -> Capacity {
        let pools = Capacity::new().vehicles(0).geometries(0);
        match self {
            Self::Pyramid => pools.bodies(256).pairs(1024).contacts(1024),
            Self::Pile => pools.bodies(1024).pairs(16_384).contacts(8192),
            Self::Net | Self::Chains => {
                pools.bodies(1024).pairs(16_384).contacts(4096).joints(2048)
            }
            Self::Avalanche => pools.bodies(512).pairs(4096).contacts(2048).geometries(1),
            Self::MiniPyramid => pools.bodies(11).pairs(22).contacts(22).events(0),
            Self::MiniPit => pools.bodies(21).pairs(128).contacts(64).events(0),
            Self::Tiny => pools.bodies(4).pairs(6).contacts(4),
            Self::Flag => {
                let pools = pools.bodies(1).pairs(0).contacts(0).events(0);
                pools.force_fields(1).deformable_bytes(FLAG.bytes_needed())
            }
            Self::Drape | Self::Jelly | Self::DamBreak => pools.bodies(8).deformable_bytes(4 << 20),
            // With room to spare: the benchmark of scale finds the smallest itself.
            Self::BigPile => pools.bodies(10_005).pairs(262_144).contacts(131_072),
        }
    }

    /// Builds the scene in `memory`, and returns it with its last body.
    ///
    /// `geometry` holds [`bowl::sample`]s as [`HeightFieldDef`] wants them, if the scene has the bowl.
    pub fn build<M, G>(self, memory: M, geometry: G) -> Result<(World<M, G>, BodyId), Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        G: AsRef<[u8]>,
    {
        self.build_with(self.capacity(), memory, geometry)
    }

    /// The same, with other pools than the scene's own.
    pub fn build_with<M, G>(
        self,
        capacity: Capacity,
        memory: M,
        geometry: G,
    ) -> Result<(World<M, G>, BodyId), Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        G: AsRef<[u8]>,
    {
        let mut def = WorldDef::new();
        def.sleep = false;
        let mut world = World::with_baked(def, capacity, memory, geometry)?;
        let mut last = None;
        self.parts(&mut |part| {
            if !matches!(last, Some(Err(_))) {
                last = Some(add(&mut world, part));
            }
        });
        Ok((world, last.expect("every scene has a body")?))
    }

    /// Adds the scene's joints to what [`build`](Self::build) made. It is apart from that so that a
    /// chip's image holds none of their code.
    pub fn tie<M, G>(self, world: &mut World<M, G>) -> Result<(), Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        G: AsRef<[u8]>,
    {
        for tie in self.ties() {
            let [first, second] = tie
                .parts
                .map(|part| world.bodies().nth(part).map(|body| body.id()));
            let frames = tie
                .anchors
                .map(|anchor| Pose::new(vector(anchor), Quat::IDENTITY));
            world.add_joint(JointDef::ball(first, second, Vec3::ZERO).local_frames(frames))?;
        }
        Ok(())
    }

    /// Adds its cloth, soft cube or water, which is apart for the same reason.
    pub fn soften<M, G>(self, world: &mut World<M, G>) -> Result<(), Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        G: AsRef<[u8]>,
    {
        if let Some(sheet) = self.sheet() {
            let edges = [[sheet.side, 0, 0], [0, 0, sheet.side]].map(vector);
            let corner = vector([-sheet.side / 2, sheet.height, -sheet.side / 2]);
            let cloth = SoftDef::cloth(edges, [sheet.nodes; 2]).at(corner);
            world.add_deformable(cloth.mass(Real::from_num(sheet.mass)))?;
        }
        if let Some(jelly) = self.jelly() {
            let cube = Figure::new(Shape::cuboid(vector([jelly.side; 3])))?;
            let (spacing, mut bytes) = (
                metres(jelly.side) / i64::from(jelly.nodes - 1),
                [0; 1 << 16],
            );
            let solid = SoftDef::solid(Lattice::build(&cube, spacing, &mut bytes)?);
            let solid = solid.at(vector([0, jelly.height, 0]));
            world.add_deformable(solid.young(Real::from_num(jelly.young)))?;
        }
        match self {
            Self::DamBreak => world.add_deformable(DAM).map(drop),
            Self::Flag => Self::hoist(world),
            _ => Ok(()),
        }
    }

    /// All that [`soften`](Self::soften) does for [`Flag`](Self::Flag).
    pub fn hoist<M, G>(world: &mut World<M, G>) -> Result<(), Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        G: AsRef<[u8]>,
    {
        world.add_force_field(ForceField::air(Air::new().wind(vec3!(8, 0, 0))))?;
        world.add_deformable(FLAG).map(drop)
    }
}

fn add<M, G>(world: &mut World<M, G>, part: Part) -> Result<BodyId, Error>
where
    M: AsRef<[u64]> + AsMut<[u64]>,
    G: AsRef<[u8]>,
{
    let shape = match part.solid {
        Solid::Sphere { radius } => Shape::sphere(metres(radius)),
        Solid::Box { size } => Shape::cuboid(vector(size)),
        Solid::Capsule { radius, length } => Shape::capsule(metres(radius), metres(length)),
        Solid::Bowl => Shape::geometry(world.add_height_field(bowl_def())?),
    };
    let def = if part.moves {
        BodyDef::dynamic(shape)
    } else {
        BodyDef::fixed(shape)
    };
    world.add_body(def.at(vector(part.position)).friction(real!(0.5)))
}

fn bowl_def() -> HeightFieldDef {
    let highest = bowl::LOWEST + i32::from(u16::MAX);
    HeightFieldDef::new(0, bowl::SIDE as _, bowl::SIDE as _)
        .cell(Real::ONE, Real::ONE)
        .heights(metres(bowl::LOWEST), metres(highest))
}

fn metres(millimetres: i32) -> Real {
    Real::from_num(millimetres) / i64::from(METRE)
}

fn vector(millimetres: [i32; 3]) -> Vec3 {
    let [x, y, z] = millimetres.map(metres);
    Vec3::new(x, y, z)
}
