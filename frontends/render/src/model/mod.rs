//! The shapes that parts take. They are generated on demand, so they need no storage.

mod build;
mod flag;
mod geometry;
mod jeep;
mod nodes;
mod props;
mod render_mesh;
mod round;

use glam::Vec3;
use truestep::{DistanceField, Hull, Mesh};
use truestep_game::art::RenderMesh;

use crate::Colour;
use build::Builder;
pub(crate) use build::along;
pub(crate) use geometry::paint;
pub(crate) use jeep::RIM;
pub(crate) use nodes::Sketch;
pub(crate) use render_mesh::{Corner, colour_at, sphere_of};

/// A shape in a frame of its own. Round ones turn about y.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Model<'a> {
    /// A cube with edges of 1, centred on the origin.
    Cube,
    /// A `Cube` with a darker border on each face, which sets it off from its neighbours.
    Crate {
        /// The border's width along x, y and z; under 0.5.
        border: Vec3,
    },
    /// A square with edges of 1, centred on the origin and facing +y.
    Square,
    /// A sphere of radius 1, in segments of two colours that show it roll.
    Ball,
    /// A sphere of radius 1, with a spot at each pole that shows it roll.
    PoolBall {
        /// Whether it is white but for a band.
        is_striped: bool,
    },
    /// A cylinder of radius 1 and height 1, centred on the origin.
    Rod,
    /// A `Rod` with a darker quarter on two sides, which shows it roll.
    Drum,
    /// A cone of radius 1 and height 1 that points up, about the middle of its height.
    Cone,
    /// A capsule of radius 1, centred on the origin.
    Capsule {
        /// Between the centres of its caps.
        length: f32,
    },
    /// A box whose edges and corners have a radius of 1, centred on the origin.
    RoundedBox {
        /// Half the edges of the sharp box that it is grown from.
        core: Vec3,
    },
    /// The twelve edges of a `Cube`, as bars.
    Cage {
        /// The thickness of the bars along x, y and z.
        bar: Vec3,
    },
    /// A treaded tyre on a painted rim, the size of a `Rod`.
    Wheel,
    /// A coil spring around a damper, the size of a `Rod`.
    Spring,
    /// A jeep without its wheels or mudguards, in metres about its centre of mass; it faces +x.
    JeepBody,
    /// A mudguard of width 1, along z, for a wheel of radius 1 whose hub rests at the origin.
    Mudguard,
    /// A flag on a pole of height 1 that stands on the origin.
    Flag {
        /// How far the cloth is through its flutter, in turns.
        phase: f32,
    },
    /// A boulder of about radius 1.
    Rock {
        /// Chooses its dents.
        seed: u32,
    },
    /// A `Cube` of wood, with its grain along x.
    Plank {
        /// Chooses its tone.
        seed: u32,
    },
    /// The boughs of a conifer whose trunk has a height of 1, about the middle of that.
    Pine {
        /// Chooses their lengths.
        seed: u32,
        /// How white they are, from 0 to 1.
        snow: f32,
    },
    /// The crown of a broad tree, likewise.
    Oak {
        /// Chooses its form.
        seed: u32,
    },
    /// A convex hull, in metres.
    Hull(Hull<'a>),
    /// A mesh, in metres.
    Mesh(Mesh<'a>),
    /// The surface of a distance field, in metres.
    DistanceField(DistanceField<'a>),
    /// A level's render mesh, in metres. Its clusters have the textures, which its faces lack.
    Render(RenderMesh<'a>),
    /// Something whose shape changes from frame to frame, such as a cloth or a fluid, in metres.
    Faces(&'a dyn Faces),
}

/// A model that makes its own faces. A program that has no such thing links none of their code.
pub trait Faces: core::fmt::Debug + Sync {
    /// As [`Model::faces`].
    fn faces(&self, pixels: f32, visit: &mut dyn FnMut(&Face));
}

/// A quadrilateral. The last two corners of a triangle coincide.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Face {
    /// Anticlockwise, seen from outside.
    pub corners: [Vec3; 4],
    /// Outward at each corner, of any length but zero.
    pub normals: [Vec3; 4],
    /// Its colour.
    pub paint: Paint,
}

/// How a face is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// The part's colour, times a brightness.
    Part(f32),
    /// A colour of its own.
    Own(Colour),
}

impl Paint {
    /// The face's colour on a part of the given colour.
    pub fn over(self, part: Colour) -> Colour {
        match self {
            Self::Part(brightness) => part * brightness,
            Self::Own(colour) => colour,
        }
    }
}

impl Model<'_> {
    /// Visits the faces, dividing curves finely enough for a unit of length that spans `pixels`.
    pub fn faces(self, pixels: f32, visit: &mut dyn FnMut(&Face)) {
        let builder = &mut Builder::new(pixels, visit);
        let plain = Paint::Part(1.0);
        match self {
            Self::Cube => builder.block(Vec3::splat(-0.5), Vec3::splat(0.5), plain),
            Self::Crate { border } => crate_faces(builder, border),
            Self::Square => {
                let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
                builder.flat(corners.map(|(x, z)| Vec3::new(x, 0.0, z)), plain);
            }
            Self::Ball => round::ball(builder),
            Self::PoolBall { is_striped } => round::pool_ball(builder, is_striped),
            Self::Rod => builder.tube(Vec3::Y * -0.5, Vec3::Y * 0.5, 1.0, plain),
            Self::Drum => round::drum(builder),
            Self::Cone => round::cone(builder),
            Self::Capsule { length } => round::capsule(builder, length),
            Self::RoundedBox { core } => round::rounded_box(builder, core),
            Self::Cage { bar } => cage_faces(builder, bar),
            Self::Wheel => round::wheel(builder, plain),
            Self::Spring => round::spring(builder),
            Self::JeepBody => jeep::body(builder),
            Self::Mudguard => jeep::mudguard(builder),
            Self::Flag { phase } => flag::flag(builder, phase),
            Self::Rock { seed } => props::rock(builder, seed),
            Self::Plank { seed } => props::plank(builder, seed),
            Self::Pine { seed, snow } => props::pine(builder, seed, snow),
            Self::Oak { seed } => props::oak(builder, seed),
            Self::Hull(hull) => geometry::hull(builder, hull),
            Self::Mesh(mesh) => geometry::mesh(builder, mesh),
            Self::DistanceField(field) => geometry::distance_field(builder, field),
            Self::Render(mesh) => render_mesh::faces(builder, mesh),
            Self::Faces(own) => own.faces(pixels, visit),
        }
    }
}

fn crate_faces(builder: &mut Builder, border: Vec3) {
    Model::Cube.faces(0.0, &mut |&Face {
                                     corners, normals, ..
                                 }| {
        let inset = Vec3::select(normals[0].cmpeq(Vec3::ZERO), border, Vec3::ZERO);
        let inner = corners.map(|corner| corner - 2.0 * corner * inset);
        builder.smooth(inner, normals, Paint::Part(1.0));
        for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            let strip = [corners[this], corners[next], inner[next], inner[this]];
            builder.smooth(strip, normals, Paint::Part(0.76));
        }
    });
}

fn cage_faces(builder: &mut Builder, bar: Vec3) {
    let corners = build::box_corners(Vec3::splat(-0.5), Vec3::splat(0.5));
    for (index, &from) in corners.iter().enumerate() {
        for axis_bit in [1, 2, 4].into_iter().filter(|bit| index & bit == 0) {
            let to = corners[index | axis_bit];
            builder.block(from - bar / 2.0, to + bar / 2.0, Paint::Part(1.0));
        }
    }
}
