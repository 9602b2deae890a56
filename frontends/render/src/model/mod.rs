//! The shapes that parts take. They are generated on demand, so they need no storage.

mod build;
mod flag;
mod jeep;
mod round;

use glam::Vec3;

use crate::Colour;
use build::Builder;
pub(crate) use build::along;
pub(crate) use jeep::RIM;

/// A shape in a frame of its own. Round ones turn about y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Model {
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
    /// A cylinder of radius 1 and height 1, centred on the origin.
    Rod,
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

impl Model {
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
            Self::Rod => builder.tube(Vec3::Y * -0.5, Vec3::Y * 0.5, 1.0, plain),
            Self::Wheel => round::wheel(builder, plain),
            Self::Spring => round::spring(builder),
            Self::JeepBody => jeep::body(builder),
            Self::Mudguard => jeep::mudguard(builder),
            Self::Flag { phase } => flag::flag(builder, phase),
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
