//! Overlap with the inside of a solid whose pieces are only its skin.

use super::pieces::Piece;
use super::{Beam, Gap, Posed, far};
use crate::geometry::Surface;
use crate::math::Direction;
use crate::{HeightField, Real, Vec3};

/// As in a step, ground is solid to this depth in metres. What is wholly deeper is in a cave.
const THICKNESS: Real = Real::ONE;
/// How many times the deepest point of a piece is looked for.
const DESCENTS: u32 = 3;

/// How far under a surface a point is.
struct Depth {
    /// Along `normal`. Negative above it.
    depth: Real,
    normal: Direction,
    part: u32,
}

impl HeightField<'_> {
    fn depth_at(&self, point: Vec3) -> Option<Depth> {
        let height = self.height_at(point.x, point.z)?;
        let (column, row) = (self.grid.cell_at(0, point.x), self.grid.cell_at(1, point.z));
        let [a, b, c, d] = self.cell_corners(column, row);
        let (diagonal, offset) = (c - b, point - b);
        let product = |p: Real, q: Real| i128::from(p.to_bits()) * i128::from(q.to_bits());
        let is_second = product(diagonal.z, offset.x) > product(diagonal.x, offset.z);
        let normal = far::normal_of(&if is_second { [d, b, c] } else { [a, c, b] })?;
        Some(Depth {
            depth: far::scaled(height - point.y, normal[1]),
            normal,
            part: self.first_part(column, row) | u32::from(is_second),
        })
    }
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
            let up = far::normal_of(corners).filter(|_| ground.has_skin())?;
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

    fn has_skin(&self) -> bool {
        matches!(self.surface, Surface::HeightField(_))
    }

    fn depth_at(&self, point: Vec3) -> Option<Depth> {
        let inner = self.axes.inner_of_far(point - self.origin);
        let found = match &self.surface {
            Surface::HeightField(field) => field.depth_at(inner)?,
            _ => return None,
        };
        Some(Depth {
            normal: self.axes.outer_of(found.normal),
            ..found
        })
    }

    fn buries(&self, other: &Posed<'_>) -> Option<(Gap, [u32; 2])> {
        if !self.has_skin() || matches!(other.surface, Surface::Plane) {
            return None;
        }
        let mut deepest: Option<(Gap, [u32; 2])> = None;
        let mut beam = Beam::around(&self.reach(), Real::ZERO);
        other.pieces(&mut beam, &mut |_, piece, part| {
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
        if top.is_some_and(|top| top.depth > THICKNESS) {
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
