//! A rigid body near some nodes, cut into patches that can say how far a point is from them.
//!
//! All is in the world's axes, from the nodes' origin.

use super::Grip;
use crate::dynamics::{BodyIx, BodyState};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::Surface;
use crate::math::{Direction, Fx, Gain, Length, Point, V3, Wide, far, fx, per_axis};
use crate::query::{Beam, Bounds, Piece, Posed};
use crate::shape::{Convex, Placed};
use crate::{Real, real};

/// No node, nor any point that one reaches in a step, is farther than this from the origin, in metres.
const FARTHEST: Length = fx!(200);
/// The distance of what is out of reach.
const FAR_AWAY: Length = fx!(1000);

pub(crate) type Obstacles<'a> = heapless::Vec<Obstacle<'a>, { Obstacle::MOST }>;

/// A part of a body's surface.
#[derive(Clone, Copy)]
pub(super) enum Patch<'p, 'a> {
    /// With the half-extents of a box around it.
    Solid(Placed<'a>, Point),
    /// It has two sides.
    Triangle([Point; 3]),
    /// Its normal, and how far along that it is from the origin.
    Plane(Direction, Length),
    /// A height field or a distance field, which need not be convex.
    Field(&'p Posed<'a>),
}

impl<'a> Patch<'_, 'a> {
    fn of(piece: &Piece<'a>) -> Option<Self> {
        match *piece {
            Piece::Convex(shape, centre, axes) => {
                // This keeps the way from it to any node in a `Point`.
                let reach = (shape.radius() + FARTHEST).to_real();
                let (centre, half) = (V3::from_vec3(centre), shape.half_extents());
                let is_near = centre.half().length().to_real() * 2 < reach.min(real!(1840));
                is_near.then_some(Self::Solid(
                    Placed {
                        shape,
                        centre,
                        axes,
                    },
                    half,
                ))
            }
            Piece::Triangle(corners) => Some(Self::Triangle(corners.map(V3::from_vec3))),
            Piece::Plane(point, normal) => {
                let offset = Length::from_real(far::along(point, normal));
                Some(Self::Plane(normal, offset.within(FAR_AWAY)))
            }
        }
    }

    /// The way out at the nearest point, and how far that is, which is negative inside. It is a large distance if
    /// the patch is beyond `reach`.
    pub fn nearest(&self, point: Point, reach: Length) -> (Direction, Length) {
        let far_away = (Direction::Y, FAR_AWAY);
        match self {
            Self::Solid(solid, half) => {
                let inner = solid.inner_of(point);
                if (0..3).any(|i| inner[i].abs() - half[i] > reach) {
                    return far_away;
                }
                let (normal, distance) = solid.shape.nearest(inner);
                (solid.axes.outer_of(normal), distance)
            }
            Self::Triangle(corners) => Convex::Triangle(corners).nearest(point),
            Self::Plane(normal, offset) => (*normal, point.along(*normal) - *offset),
            Self::Field(posed) if TERRAIN || MESHES => {
                let found = posed.solid_depth_at(point.to_vec3());
                found.map_or(far_away, |found| {
                    (
                        found.normal,
                        Length::from_real(-found.depth).within(FAR_AWAY),
                    )
                })
            }
            Self::Field(_) => far_away,
        }
    }

    pub fn rounding(&self) -> Length {
        match self {
            Self::Solid(solid, _) => solid.shape.rounding(),
            _ => Fx::ZERO,
        }
    }

    /// How far it reaches along a direction. `None` if that is not known, or has no end.
    pub fn height(&self, direction: Direction) -> Option<Wide<20, 30>> {
        match self {
            Self::Solid(solid, _) => {
                let core = solid.centre.dot(direction) + solid.core_reach(direction).dot(direction);
                Some(core + solid.shape.rounding().widen::<30>())
            }
            Self::Triangle(corners) => {
                let heights = corners.iter().map(|corner| corner.dot(direction).0);
                heights.max().map(Wide)
            }
            Self::Plane(..) | Self::Field(_) => None,
        }
    }
}

pub(crate) struct Obstacle<'a> {
    pub(super) index: BodyIx,
    body: &'a BodyState,
    posed: Posed<'a>,
    /// All of it, if that is one patch.
    whole: Option<Patch<'a, 'a>>,
    /// Around all that it reaches in the step.
    bounds: [Point; 2],
    centre: Point,
    /// Whether it takes part in the step.
    pub(super) is_moving: bool,
}

impl<'a> Obstacle<'a> {
    /// The most bodies that one node can meet in a step.
    pub const MOST: usize = 16;

    /// `posed` is its shape, in the world. `None` if no part of that can be in `bounds` during the step.
    pub fn new(
        (index, body): (BodyIx, &'a BodyState),
        mut posed: Posed<'a>,
        is_moving: bool,
        (origin, bounds): (crate::Vec3, &Bounds),
    ) -> Option<Self> {
        posed.origin -= origin;
        let whole = match posed.surface {
            Surface::Convex(shape) => Some(Piece::Convex(shape, posed.origin, posed.axes)),
            Surface::Plane => Some(Piece::Plane(posed.origin, posed.axes.0[1])),
            _ => None,
        };
        let near = |corner| Point::from_vec3(corner - origin).within(FARTHEST);
        let obstacle = Self {
            index,
            body,
            posed,
            whole: match whole {
                Some(piece) => Some(Patch::of(&piece)?),
                None => None,
            },
            bounds: body.fat.corners().map(near),
            centre: near(body.position),
            is_moving,
        };
        (is_moving || obstacle.reaches(bounds)).then_some(obstacle)
    }

    fn reaches(&self, bounds: &Bounds) -> bool {
        let has_piece = |bounds: &Bounds| {
            let mut found = false;
            let mut beam = Beam::around(bounds, Real::ZERO);
            self.posed.pieces(&mut beam, None, &mut |beam, _, _| {
                found = true;
                beam.stop();
            });
            found
        };
        match self.posed.surface {
            Surface::HeightField(_) if TERRAIN => {
                let under = self.posed.solid_depth_at(bounds.centre());
                under.is_some_and(|under| under.depth > 0) || has_piece(bounds)
            }
            Surface::Mesh(_) if MESHES => has_piece(bounds),
            _ => self.posed.may_reach(bounds),
        }
    }

    #[inline]
    pub(super) fn overlaps(&self, [low, high]: &[Point; 2]) -> bool {
        let [x, y, z] = per_axis!(i => low[i] <= self.bounds[1][i] && self.bounds[0][i] <= high[i]);
        x && y && z
    }

    /// Whether a triangle can be nearer to it than its corners are, by much.
    pub(super) fn can_poke(&self) -> bool {
        !matches!(self.posed.surface, Surface::Plane | Surface::HeightField(_))
    }

    /// Visits its patches in a box, and some beside it, each with the number of its part.
    #[inline]
    pub(super) fn patches<'p>(
        &'p self,
        [low, high]: [Point; 2],
        visit: &mut dyn FnMut(&Patch<'p, 'a>, u32),
    ) {
        match (&self.whole, &self.posed.surface) {
            (Some(whole), _) => visit(whole, 0),
            (_, Surface::Mesh(_) | Surface::Compound(_)) if MESHES => {
                let bounds = Bounds::new(low.to_vec3(), high.to_vec3());
                let mut beam = Beam::around(&bounds, Real::ZERO);
                self.posed.pieces(&mut beam, None, &mut |_, piece, part| {
                    if let Some(patch) = Patch::of(piece) {
                        visit(&patch, part);
                    }
                });
            }
            _ => visit(&Patch::Field(&self.posed), 0),
        }
    }

    /// The velocity of a point that moves with it, within 512 m/s.
    #[inline]
    pub(super) fn velocity_at(&self, point: Point) -> V3<20> {
        match self.is_moving {
            true => self.body.velocity_at(point - self.centre).within(fx!(512)),
            false => V3::ZERO,
        }
    }

    pub(super) fn grip_at(&self, point: Point) -> Grip {
        match self.is_moving {
            true => Grip::new(self.index, self.body, point - self.centre),
            false => Grip::STILL,
        }
    }

    /// That of a part, or of a height field's cell under `point`.
    pub(super) fn friction(&self, mut part: u32, point: Point) -> Gain {
        if let Surface::HeightField(field) = self.posed.surface
            && TERRAIN
            && field.has_cells()
        {
            let under = self.posed.solid_depth_at(point.to_vec3());
            part = under.map_or(part, |under| under.part);
        }
        let finish = self.posed.surface.material(part);
        finish.unwrap_or(self.body.finish).friction.max(Fx::ZERO)
    }
}
