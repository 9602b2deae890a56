//! A mesh against another or against a height field: the peaks of each on the faces of the other, and
//! ridge on ridge.
//!
//! A triangle has no inside to tell which way is out. For a peak, the triangles around it tell. For two
//! ridges, only one normal lies in both wedges.

use super::face::Face;
use super::landing::{Foot, Landing};
use super::sheet::Sheet;
use crate::collide::pairs::is_near;
use crate::collide::patches::{Patches, Site};
use crate::collide::{Manifolds, Reach, Visitor};
use crate::geometry::{Bend, Surface};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};

/// The deepest, in metres, that two surfaces are looked for inside each other, besides where they cross.
const DEEPEST: Length = fx!(0.05);
/// How far, in radians, the normal of two ridges may lean out of their wedges.
const LEAN: Unit = fx!(0.02);
/// Ridges within this angle, in radians, are parallel. The peaks at their ends then serve.
const PARALLEL: Unit = fx!(0.01);

/// One shape of the pair.
struct Side<'a> {
    sheet: Sheet<'a>,
    /// How far its solid surely goes on behind a face. Zero if it has no inside.
    depth: Length,
    /// That of this shape against the other.
    reach: Reach,
}

impl<'a> Side<'a> {
    fn new(sheet: Sheet<'a>, reach: Reach) -> Self {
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

    fn is_solid(&self) -> bool {
        self.depth.is_positive()
    }
}

/// The triangles around a corner, by their heights over a plane.
struct Fan {
    /// The lowest and the highest of their corners, and of points inside the solid behind them.
    ends: [(Length, Point); 2],
    middle: Point,
}

/// An edge that bends, with the directions in which its faces leave it.
struct Crest {
    start: Point,
    along: Direction,
    length: Length,
    wings: [Direction; 2],
    /// Into the solid, or zero.
    inside: Direction,
}

struct Search<'a> {
    sides: &'a [Side<'a>; 2],
    slop: Length,
    patches: Patches<'a>,
}

/// A is a mesh or a height field, and B is a mesh.
#[inline(never)]
pub(in crate::collide) fn on_sheet(
    a: &Surface<'_>,
    b: &Visitor,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let (Some(first), Some(second)) = (Sheet::new(a, b.centre), Sheet::of_visitor(b)) else {
        return;
    };
    let sides = [
        Side::new(first, reach.reversed()),
        Side::new(second, *reach),
    ];
    let mut search = Search {
        sides: &sides,
        slop: reach.slop,
        patches: Patches::new([a, &b.surface], reach.slop),
    };
    let wider = Reach {
        margin: reach.margin.max(sides[1].depth),
        ..*reach
    };
    sides[1].sheet.faces_where(
        &|bounds| is_near(a, b.centre, wider.sweep(bounds)),
        &mut |second| {
            let region = wider.sweep(second.bounds());
            let mut crests = None;
            sides[0].sheet.faces(region, |first| {
                if search.touch_peaks(1, second, first) && search.touch_peaks(0, first, second) {
                    let crests: &[_; 3] = crests.get_or_insert_with(|| sides[1].crests(second));
                    search.touch_crests([first, second], crests);
                }
            });
        },
    );
    search.patches.coarsened = sides[0].sheet.coarsened.get();
    search.patches.finish(None, found);
}

impl Side<'_> {
    /// Heights are from `corner`, along `normal`.
    fn fan(&self, corner: Point, normal: Direction) -> Fan {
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

    fn crests(&self, face: &Face) -> [Option<Crest>; 3] {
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
    fn hang(&self, direction: Direction) -> Unit {
        let [first, second] = self.wings.map(|wing| wing.along(direction).over(4));
        first + second + self.inside.along(direction).half()
    }
}

impl Search<'_> {
    /// Tests the corners of `own`, a triangle of one side, against a triangle of the other. Returns whether
    /// the two can meet at all.
    fn touch_peaks(&mut self, side: usize, own: &Face, face: &Face) -> bool {
        let reach = &self.sides[side].reach;
        let heights = own
            .corners
            .map(|corner| (corner - face.corners[0]).along(face.normal));
        let depth = self.sides[0].depth.max(self.sides[1].depth);
        let is_above = |&height: &Length| height > reach.limit(face.normal);
        let is_below = |&height: &Length| -height > reach.limit(-face.normal).max(depth);
        if heights.iter().all(is_above) || heights.iter().all(is_below) {
            return false;
        }
        let pierces = heights.iter().any(|&height| height > self.slop)
            && heights.iter().any(|&height| height < -self.slop);
        let inward = face.inward();
        let inside = |point: Point, edge: usize| (point - face.corners[edge]).along(inward[edge]);
        let is_beside = |points: &[Point], by: Length| {
            (0..3).any(|edge| {
                points.iter().all(|&point| {
                    inside(point, edge) + reach.travel.along(inward[edge]).max(Fx::ZERO) < -by
                })
            })
        };
        if is_beside(&own.corners, reach.margin) {
            return false;
        }
        for (i, &corner) in own.corners.iter().enumerate() {
            let is_close = !is_above(&heights[i])
                && !is_below(&heights[i])
                && !is_beside(&[corner], self.slop.max(-heights[i]));
            if pierces || (own.edges[i].starts_at_peak() && is_close) {
                self.touch_peak(side, corner, heights[i], own.part, face);
            }
        }
        true
    }

    /// `height` is along the face's normal.
    fn touch_peak(&mut self, side: usize, point: Point, height: Length, part: u32, face: &Face) {
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        let (
            Fan {
                ends: [low, high],
                middle,
            },
            reach,
        ) = (own.fan(point, face.normal), &own.reach);
        let bulk = (height + low.0).half() + (height + high.0).half();
        let is_behind = match other.sheet.surface {
            Surface::HeightField(_) => false,
            // Only a body that is well behind a solid's face is inside it, as in a room.
            _ if other.is_solid() => {
                bulk < -reach.margin && height + high.0 <= reach.margin.min(-bulk.half())
            }
            _ => bulk.is_negative(),
        };
        let (descent, rise, inner) = if is_behind {
            (high.0, -low.0, low.1)
        } else {
            (-low.0, high.0, high.1)
        };
        let are_hollow = !own.is_solid() && !other.is_solid();
        // Two flats with no inside cannot tell their sides once they cross, so B's corners keep off a little
        // and A's are left out.
        let is_flat = rise <= self.slop || descent > rise.over(4);
        if descent > reach.margin || (are_hollow && side == 0 && is_flat) {
            return;
        }
        let skin = if are_hollow && side == 1 {
            self.slop
        } else {
            Fx::ZERO
        };
        let facing = if is_behind { face.reversed() } else { *face };
        let (normal, gap) = (facing.normal, height.negated_if(is_behind));
        if gap > reach.limit(normal) {
            return;
        }
        let foot = Foot {
            point,
            gap,
            is_lowest: descent <= self.slop,
            inner,
        };
        let Some(lead) = Landing::new(&other.sheet, &facing, middle, reach).lead_of(&foot) else {
            return;
        };
        if side == 1 {
            self.patches.add(
                Site {
                    normal,
                    lead,
                    parts: [face.part, part],
                },
                point,
                gap - skin,
            );
        } else {
            let on_b = point + lead - normal.reach(gap + lead.along(normal));
            self.patches.add(
                Site {
                    normal: -normal,
                    lead: -lead,
                    parts: [part, face.part],
                },
                on_b,
                gap,
            );
        }
    }

    fn touch_crests(&mut self, faces: [&Face; 2], second: &[Option<Crest>; 3]) {
        if second.iter().all(Option::is_none) {
            return;
        }
        for a in self.sides[0].crests(faces[0]).iter().flatten() {
            for b in second.iter().flatten() {
                self.touch_crest(faces, [a, b]);
            }
        }
    }

    fn touch_crest(&mut self, faces: [&Face; 2], [a, b]: [&Crest; 2]) -> Option<()> {
        let (reach, across) = (&self.sides[1].reach, a.along.cross(b.along));
        let rough: Direction = across.round();
        let fits = |sign: bool| {
            let (normal, lean) = (rough.negated_if(sign), rough.largest().scaled(LEAN));
            a.wings.iter().all(|wing| wing.along(normal) <= lean)
                && b.wings.iter().all(|wing| wing.along(normal) >= -lean)
        };
        if rough.largest() < PARALLEL || !(fits(false) || fits(true)) {
            return None;
        }
        let normal = across.direction()?;
        let hang = b.hang(normal).half() - a.hang(normal).half();
        let is_flipped = if hang.abs() > LEAN.over(4) {
            hang.is_negative()
        } else {
            !(b.start - a.start).dot(normal).is_positive()
        };
        let normal = normal.negated_if(is_flipped);
        let (gap, closing) = ((b.start - a.start).along(normal), reach.closing(normal));
        let deepest = self
            .sides
            .iter()
            .filter(|side| side.is_solid())
            .map(|side| side.depth.times(2))
            .min();
        if !fits(is_flipped)
            || gap > reach.limit(normal)
            || -gap > deepest.unwrap_or(Fx::ZERO).max(self.slop)
        {
            return None;
        }

        let lead = if gap.is_positive() && closing > gap {
            reach.travel.scaled::<30>(gap.ratio(closing))
        } else {
            V3::ZERO
        };
        // Each line meets the plane that holds the other and the normal.
        let place = |own: &Crest, other: &Crest, to_other: Point| -> Option<Point> {
            let aside: Direction = other.along.cross(normal).round();
            let distance: Length = to_other.dot(aside).ratio(own.along.dot(aside));
            // An overlap near an end has a shorter way out.
            let end = (-gap).max(Fx::ZERO).half();
            (end..=own.length - end)
                .contains(&distance)
                .then(|| own.start + own.along.reach(distance))
        };
        let between = b.start + lead - a.start;
        let (on_a, on_b) = (place(a, b, between)?, place(b, a, -between)?);
        let is_covered = |side: usize, rim: Point, normal: Direction| {
            let rises =
                &mut |other: &Face, foot| other.rises(foot, normal, LEAN.times(2), Fx::ZERO);
            self.sides[side].sheet.any_at(rim, self.slop.half(), rises)
        };
        if !is_covered(0, on_a, normal) && !is_covered(1, on_b, -normal) {
            self.patches.add(
                Site {
                    normal,
                    lead,
                    parts: faces.map(|face| face.part),
                },
                on_b,
                gap,
            );
        }
        Some(())
    }
}
