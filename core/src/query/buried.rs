//! Overlap with the inside of a solid whose pieces are only its skin.

use super::pieces::Piece;
use super::terrain::THICKNESS;
use super::{Beam, Gap, Posed};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::Surface;
use crate::math::{Direction, far};
use crate::{Real, Vec3};

/// How many times the deepest point of a piece is looked for.
const DESCENTS: u32 = 3;

/// How far under a surface a point is.
pub(crate) struct Depth {
    /// Along `normal`. Negative above it.
    pub depth: Real,
    pub normal: Direction,
    pub part: u32,
}

impl Posed<'_> {
    /// The gap between a piece of this shape and a piece of `other`. Nothing leaves the ground downward.
    pub(super) fn gap_of(&self, other: &Posed<'_>, [a, b]: [&Piece<'_>; 2]) -> Gap {
        let gap = Gap::between([a, b]);
        if gap.distance >= 0 {
            return gap;
        }
        let lifted = |ground: &Posed<'_>, skin: &Piece<'_>, sunk: &Piece<'_>, gap: Gap| {
            let Piece::Triangle(corners) = skin else {
                return None;
            };
            let up = far::normal_of(corners).filter(|_| ground.is_ground())?;
            let is_downward = !gap.normal.dot(up).is_positive();
            (is_downward && !matches!(sunk, Piece::Plane(..)))
                .then(|| Gap::between([&Piece::Plane(corners[0], up), sunk]))
        };
        lifted(self, a, b, gap)
            .or_else(|| lifted(other, b, a, gap.reversed()).map(Gap::reversed))
            .unwrap_or(gap)
    }

    /// The deepest that one of the two is under the other's skin, which it need not touch.
    pub(super) fn burial(&self, other: &Posed<'_>) -> Option<(Gap, [u32; 2])> {
        let turned = |(gap, [a, b]): (Gap, [u32; 2])| (gap.reversed(), [b, a]);
        [self.buries(other), other.buries(self).map(turned)]
            .into_iter()
            .flatten()
            .min_by_key(|(gap, _)| gap.distance)
    }

    fn is_ground(&self) -> bool {
        matches!(self.surface, Surface::HeightField(_))
    }

    fn depth_at(&self, point: Vec3) -> Option<Depth> {
        let inner = self.axes.inner_of_far(point - self.origin);
        let found = match &self.surface {
            Surface::HeightField(field) if TERRAIN => field.depth_at(inner)?,
            Surface::DistanceField(field) if MESHES => field.depth_at(inner),
            _ => return None,
        };
        Some(Depth {
            normal: self.axes.outer_of(found.normal),
            ..found
        })
    }

    /// The same, but `None` in a cave under the ground.
    pub(crate) fn solid_depth_at(&self, point: Vec3) -> Option<Depth> {
        (self.depth_at(point)).filter(|found| !self.is_ground() || found.depth <= THICKNESS)
    }

    fn buries(&self, other: &Posed<'_>) -> Option<(Gap, [u32; 2])> {
        let has_skin = self.is_ground() || matches!(self.surface, Surface::DistanceField(_));
        if !has_skin || matches!(other.surface, Surface::Plane) {
            return None;
        }
        let mut deepest: Option<(Gap, [u32; 2])> = None;
        let mut beam = Beam::around(&self.reach(), Real::ZERO);
        other.pieces(&mut beam, None, &mut |_, piece, part| {
            if let Some((gap, own)) = self.buries_piece(piece)
                && deepest.is_none_or(|(best, parts)| {
                    (gap.distance, [own, part]) < (best.distance, parts)
                })
            {
                deepest = Some((gap, [own, part]));
            }
        });
        deepest
    }

    /// Follows the surface's normal down to the piece's deepest point.
    fn buries_piece(&self, piece: &Piece<'_>) -> Option<(Gap, u32)> {
        let mut normal = self.depth_at(piece.bounds().centre())?.normal;
        let top = self.depth_at(piece.support(normal));
        if self.is_ground() && top.is_some_and(|top| top.depth > THICKNESS) {
            return None;
        }
        let mut deepest: Option<(Gap, u32)> = None;
        for _ in 0..DESCENTS {
            let point = piece.support(-normal);
            let Some(found) = self.depth_at(point) else {
                break;
            };
            if found.depth > deepest.map_or(Real::ZERO, |(gap, _)| -gap.distance) {
                let gap = Gap {
                    normal: found.normal,
                    distance: -found.depth,
                    points: [point + far::reach(found.normal, found.depth), point],
                };
                deepest = Some((gap, found.part));
            }
            if found.normal == normal {
                break;
            }
            normal = found.normal;
        }
        deepest
    }
}
