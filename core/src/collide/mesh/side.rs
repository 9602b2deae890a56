//! One of two meshes that meet: what lies around its corners and beside its edges.

use super::face::Face;
use super::sheet::Sheet;
use crate::collide::Reach;
use crate::geometry::{Bend, Surface};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};

/// The deepest, in metres, that two surfaces are looked for inside each other, besides where they cross.
pub(super) const DEEPEST: Length = fx!(0.05);

/// One shape of the pair.
pub(super) struct Side<'a> {
    pub sheet: Sheet<'a>,
    /// How far its solid surely goes on behind a face. Zero if it has no inside.
    pub depth: Length,
    /// That of this shape against the other.
    pub reach: Reach,
}

impl<'a> Side<'a> {
    pub fn new(sheet: Sheet<'a>, reach: Reach) -> Self {
        let depth = match sheet.surface {
            Surface::Mesh(mesh) if mesh.is_closed() => mesh.measures().thinnest.half().min(DEEPEST),
            Surface::Mesh(_) => Fx::ZERO,
            _ => DEEPEST,
        };
        Self {
            sheet,
            depth,
            reach,
        }
    }

    pub fn is_solid(&self) -> bool {
        self.depth.is_positive()
    }
}

/// The triangles around a corner, by their heights over a plane.
pub(super) struct Fan {
    /// The lowest and the highest of their corners, and of points inside the solid behind them.
    pub ends: [(Length, Point); 2],
    pub middle: Point,
}

/// An edge that bends, with the directions in which its faces leave it.
pub(super) struct Crest {
    pub start: Point,
    pub along: Direction,
    pub length: Length,
    pub wings: [Direction; 2],
    /// Into the solid, or zero.
    inside: Direction,
}

impl Side<'_> {
    /// Heights are from `corner`, along `normal`.
    pub fn fan(&self, corner: Point, normal: Direction) -> Fan {
        let (mut ends, mut sum, mut count) = ([(Length::ZERO, corner); 2], Point::ZERO, 0);
        self.sheet.any_at(corner, Fx(8), &mut |face, _| {
            let inner = face.centre() - face.normal.reach(self.depth);
            for point in face.corners.into_iter().chain([inner]) {
                let height = (point - corner).along(normal);
                ends = [
                    core::cmp::min_by_key(ends[0], (height, point), |end| end.0),
                    core::cmp::max_by_key((height, point), ends[1], |end| end.0),
                ];
            }
            count += 1;
            sum += V3((inner - sum).0.map(|part| part.over(count)));
            false
        });
        Fan { ends, middle: sum }
    }

    pub fn crests(&self, face: &Face) -> [Option<Crest>; 3] {
        [0, 1, 2].map(|edge| {
            let along = face.edges[edge].is_owned().then(|| face.along(edge))??;
            let ([start, end], bend) = (face.ends(edge), face.edges[edge].bend());
            let own = face.normal.cross(along).round();
            let other = if bend == Bend::Open {
                own
            } else {
                along.cross(face.beyond[edge]).round()
            };
            let has_inside = self.is_solid() && bend == Bend::Ridge;
            let inside = if has_inside {
                -face.normal.half() - face.beyond[edge].half()
            } else {
                V3::ZERO
            };
            Some(Crest {
                start,
                along,
                length: (end - start).along(along),
                wings: [own, other],
                inside,
            })
        })
    }
}

impl Crest {
    /// How much it hangs toward a direction, from -1 to 1.
    pub fn hang(&self, direction: Direction) -> Unit {
        let [first, second] = self.wings.map(|wing| wing.along(direction).over(4));
        first + second + self.inside.along(direction).half()
    }
}
