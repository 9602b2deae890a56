//! The normals of a mesh's triangles, and which of its edges and vertices a body can be nearest to.

use bytemuck::{Pod, Zeroable};

use super::{Soup, Triangle};
use crate::Vec3;
use crate::geometry::bytes::write;
use crate::math::{Direction, Fx, Length, Unit, V3, fx, per_axis};

/// A triangle that is narrower than about this, in metres, has no area. Rounding in a modelling tool
/// can point the normal of such a sliver anywhere.
const NARROWEST: Length = fx!(0.00005);
/// A bend of less than this, in radians, is none.
const FLAT: Unit = fx!(0.00002);
/// The most triangles around a vertex that are looked at. With more, it is taken to be a peak.
const MAX_FAN: u32 = 64;

/// What a surface does at an edge, seen from the side that its triangle's normal is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bend {
    Flat,
    Ridge,
    /// A ridge, seen from behind.
    Valley,
    /// No one triangle is joined there.
    Open,
}

impl Bend {
    /// That between a triangle and its neighbour, across the triangle's edge that runs `along`.
    pub fn between(normal: Direction, beyond: Direction, along: Direction) -> Self {
        let sine = normal.cross(beyond).round::<30>().along(along);
        if sine > FLAT {
            Self::Ridge
        } else if sine < -FLAT {
            Self::Valley
        } else if normal.dot(beyond).is_positive() {
            Self::Flat
        } else {
            Self::Open
        }
    }
}

/// An edge of a triangle, with the corner that it starts at. Of the triangles that share either, one
/// stands for all.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Edge(u8);

impl Edge {
    const OWNED: u8 = 4;
    const PEAK: u8 = 8;
    pub const FLAT: Self = Self(0);

    pub fn new(bend: Bend, is_owned: bool, starts_at_peak: bool) -> Self {
        let owned = if is_owned && bend != Bend::Flat {
            Self::OWNED
        } else {
            0
        };
        Self(bend as u8 | owned | if starts_at_peak { Self::PEAK } else { 0 })
    }

    /// The same edge, from somewhere along it.
    pub fn without_start(self) -> Self {
        Self(self.0 & !Self::PEAK)
    }

    #[inline]
    pub fn bend(self) -> Bend {
        [Bend::Flat, Bend::Ridge, Bend::Valley, Bend::Open][usize::from(self.0 & 3)]
    }

    /// Whether it bends, and this triangle stands for it.
    #[inline]
    pub fn is_owned(self) -> bool {
        self.0 & Self::OWNED != 0
    }

    /// Whether its start may stand out of the surface, and this triangle stands for that.
    #[inline]
    pub fn starts_at_peak(self) -> bool {
        self.0 & Self::PEAK != 0
    }
}

/// A vector with the same direction, and as many of its digits as fit.
fn scaled_to_fit(vector: Vec3) -> V3<0> {
    let excess = 34_u32.saturating_sub(vector.largest().to_bits().leading_zeros());
    let parts = vector.to_array();
    V3(per_axis!(i => Fx((parts[i].to_bits() >> excess) as i32)))
}

/// Zero if the triangle has no area.
pub(super) fn normal_of(corners: [Vec3; 3]) -> Direction {
    let edges = per_axis!(i => corners[(i + 1) % 3] - corners[i]);
    // The widest angle, across from the longest edge, gives the most exact normal.
    let longest = (0..3).max_by_key(|&i| edges[i].largest()).unwrap_or(0);
    let (first, second) = (edges[(longest + 1) % 3], edges[(longest + 2) % 3]);
    let [u, v] = [first, second].map(|edge| scaled_to_fit(edge).direction().unwrap_or(V3::ZERO));
    let sine = u.cross(v).round::<30>().largest();
    if crate::math::mul(first.largest().min(second.largest()), sine.to_real()) < NARROWEST.to_real()
    {
        return V3::ZERO;
    }
    u.cross(v).direction().unwrap_or(V3::ZERO)
}

fn rewrite_each(vertices: &[u8], triangles: &mut [u8], new: impl Fn(&Soup<'_>, u32) -> Triangle) {
    for index in 0..(triangles.len() / size_of::<Triangle>()) as u32 {
        let triangle = new(
            &Soup {
                vertices,
                triangles,
            },
            index,
        );
        write(triangles, index, &triangle);
    }
}

pub(super) fn find_normals(vertices: &[u8], triangles: &mut [u8]) {
    rewrite_each(vertices, triangles, |soup, index| {
        let triangle = soup.triangle(index);
        let normal = normal_of(soup.corners(&triangle));
        Triangle { normal, ..triangle }
    });
}

pub(super) fn classify(vertices: &[u8], triangles: &mut [u8]) {
    rewrite_each(vertices, triangles, |soup, index| Triangle {
        edges: soup.edges_of(index),
        ..soup.triangle(index)
    });
}

impl Soup<'_> {
    pub(super) fn edges_of(&self, index: u32) -> [Edge; 3] {
        if !self.triangle(index).has_area() {
            return [Edge::FLAT; 3];
        }
        per_axis!(edge => match self.bend_at(index, edge) {
            Some((bend, other, _)) => Edge::new(bend, index < other, self.stands_for_peak(index, edge)),
            None => Edge::new(Bend::Open, true, true),
        })
    }

    /// The bend, with what [`across`](Self::across) gives. `None` where it is open.
    fn bend_at(&self, index: u32, edge: usize) -> Option<(Bend, u32, usize)> {
        let (other, back) = self.across(index, edge)?;
        // Both triangles must agree to the last bit, so the first one's view is taken.
        let (first, edge) = (index, edge).min((other, back));
        let triangle = self.triangle(first);
        let corners = self.corners(&triangle);
        let along = scaled_to_fit(corners[(edge + 1) % 3] - corners[edge]).direction()?;
        let bend = Bend::between(
            triangle.normal,
            self.triangle(index.max(other)).normal,
            along,
        );
        (bend != Bend::Open).then_some((bend, other, back))
    }

    /// Whether this is the first of the triangles all round a corner, and three or more edges bend there.
    /// A corner on a border is left to the triangle whose open edge starts at it.
    fn stands_for_peak(&self, index: u32, corner: usize) -> bool {
        let (mut at, mut edge, mut bends) = (index, corner, 0);
        for _ in 0..MAX_FAN {
            if self.triangle(at).neighbours[edge] < index {
                return false;
            }
            let Some((bend, next, back)) = self.bend_at(at, edge) else {
                return false;
            };
            bends += u32::from(bend != Bend::Flat);
            if next == index {
                return bends >= 3;
            }
            (at, edge) = (next, (back + 1) % 3);
        }
        true
    }
}
