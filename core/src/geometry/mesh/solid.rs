//! Whether a mesh encloses a volume, what is inside it, and its mass.

use core::ops::ControlFlow;

use super::{Mesh, Soup};
use crate::geometry::GridBox;
use crate::geometry::measures::Measures;
use crate::math::{Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, MassSum};
use crate::{Real, Vec3, real};

/// A mesh is closed if what leaks is less than its volume over this.
const LEAK: i128 = 1000;
/// The most that the shell of an open mesh reaches to each side, in metres.
const HALF_SHELL: Length = fx!(0.005);
/// How many triangles are tried for a ball inside a mesh that is hollow at its centre of mass.
const CORE_TRIALS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Enclosure {
    pub is_inside_out: bool,
    /// Three times its volume over its area: the radius of a ball, or half the edge of a cube.
    girth: Length,
}

impl Soup<'_> {
    /// Tests the divergence theorem, not the links: T-junctions and solids that share an edge are closed
    /// too. The flux of a constant field must be zero, and that of a linear one its trace times the volume.
    pub(super) fn enclosure(&self) -> Option<Enclosure> {
        const BITS: u32 = 28;
        let [low, high] = self.extents(Vec3::ZERO).bounds;
        let shift = (64 - BITS).saturating_sub((high - low).largest().to_bits().leading_zeros());
        let scaled = |corner: Vec3| {
            V3::<0>(
                (corner - low)
                    .to_array()
                    .map(|part| Fx((part.to_bits() >> shift) as i32)),
            )
        };
        let (mut constant, mut linear, mut area) = ([0; 3], [[0; 3]; 3], 0);
        for triangle in self.with_area() {
            let [a, b, c] = self.corners(&triangle).map(scaled);
            let across = (b - a).cross(c - a).0.map(|part| i128::from(part.0));
            area += (0..3)
                .map(|i| across[i] * i128::from(triangle.normal[i].0))
                .sum::<i128>()
                .abs()
                >> 30;
            for j in 0..3 {
                constant[j] += across[j];
                (0..3).for_each(|i| linear[i][j] += across[j] * i128::from((a + b + c)[i].0));
            }
        }
        // This is six times the volume, as `area` is twice the area.
        let volume = (linear[0][0] + linear[1][1] + linear[2][2]) / 3;
        (0..3).for_each(|i| linear[i][i] -= volume);
        let leak = constant
            .map(|flux| flux << BITS)
            .iter()
            .chain(linear.as_flattened())
            .map(|flux| flux.abs())
            .max()?;
        let girth = Length::from_real(Real::from_bits(
            ((volume.abs() / area.max(1)) << shift) as i64,
        ));
        (leak * LEAK < volume.abs() && girth.is_positive()).then_some(Enclosure {
            is_inside_out: volume < 0,
            girth,
        })
    }

    /// A closed mesh is wound outward.
    pub(super) fn measures(&self, enclosure: Option<Enclosure>) -> Measures {
        let extents = self.extents(Vec3::ZERO);
        let half = extents.half_size();
        let thinnest = match enclosure {
            Some(Enclosure { girth, .. }) => half.0.into_iter().fold(girth, Ord::min),
            None => half.largest().over(4),
        };
        if !extents.is_small() {
            return Measures::new(extents, None, thinnest);
        }
        let mut sum = MassSum::default();
        for triangle in self.with_area() {
            let corners = self.corners(&triangle).map(Point::from_vec3);
            if enclosure.is_some() {
                sum.add_triangle(corners);
            } else {
                add_slab(
                    &mut sum,
                    corners,
                    triangle
                        .normal
                        .reach(half.largest().over(100).min(HALF_SHELL)),
                );
            }
        }
        let mass = sum.finish();
        Measures::new(
            self.extents(mass.map_or(Vec3::ZERO, |mass| mass.centre)),
            mass,
            thinnest,
        )
    }
}

/// Adds the prism that reaches `lift` to either side of a triangle.
fn add_slab(sum: &mut MassSum, corners: [Point; 3], lift: Point) {
    let (top, bottom) = (
        corners.map(|corner| corner + lift),
        corners.map(|corner| corner - lift),
    );
    sum.add_triangle(top);
    sum.add_triangle([bottom[0], bottom[2], bottom[1]]);
    for (i, next) in [(0, 1), (1, 2), (2, 0)] {
        sum.add_triangle([bottom[i], bottom[next], top[next]]);
        sum.add_triangle([bottom[i], top[next], top[i]]);
    }
}

impl Mesh<'_> {
    /// The distance from a point to the nearest triangle.
    pub(in crate::geometry) fn distance_to(&self, point: Point) -> Length {
        let mut least = Length::MAX;
        self.bvh().walk_nearest(
            |bounds| {
                let [low, high] = bounds.corners().map(Point::from_vec3);
                Some(
                    V3(per_axis!(i => point[i] - point[i].clamp(low[i], high[i])))
                        .square()
                        .0,
                )
            },
            |index| {
                if let Some(corners) = self.triangle(index) {
                    least = least.min(
                        Convex::Triangle(&corners.map(Point::from_vec3))
                            .nearest(point)
                            .1
                            .max(Fx::ZERO),
                    );
                }
                Some((least * least).0)
            },
        );
        least
    }

    /// Its measures, with the ball around its centre of mass if that is inside it. That of a ring or a cup is not, and
    /// the largest ball behind one of a few triangles stands in.
    pub(super) fn measures_with_core(&self) -> Measures {
        let (measures, soup) = (self.measures(), self.soup());
        if measures.check_can_move().is_err() {
            return measures.with_core(V3::ZERO, Fx::ZERO);
        }
        let ball = |centre: Point| {
            self.contains(centre.to_vec3())
                .then(|| (centre, self.distance_to(centre)))
        };
        let stride = (self.triangle_count() as usize)
            .div_ceil(CORE_TRIALS)
            .max(1);
        let behind_triangles = soup.with_area().step_by(stride).flat_map(|triangle| {
            let [a, b, c] = soup.corners(&triangle).map(Point::from_vec3);
            let middle = V3(per_axis!(i => (a[i] + b[i] + c[i]).over(3)));
            [2, 4].map(|part| middle - triangle.normal.reach(measures.thinnest.over(part)))
        });
        let (centre, radius) = ball(Point::from_vec3(measures.centre()))
            .or_else(|| {
                behind_triangles
                    .filter_map(ball)
                    .max_by_key(|&(_, radius)| radius)
            })
            .unwrap_or((V3::ZERO, Fx::ZERO));
        measures.with_core(centre, radius)
    }

    /// Whether the mesh is closed and winds around a point. On the surface it may say either.
    ///
    /// It counts the crossings of a ray along x, exactly, so a ray through an edge counts once.
    #[must_use]
    pub fn contains(&self, point: Vec3) -> bool {
        let [low, high] = self.box_corners();
        if !self.is_closed() || point.most(low).least(high) != point {
            return false;
        }
        // Coordinates from the point then fit 40 bits, and a product of three fits 128.
        let shift = if (high - low).largest() > real!(256) {
            10
        } else {
            0
        };
        let (soup, ray) = (
            self.soup(),
            GridBox::new([point, Vec3 { x: high.x, ..point }]),
        );
        let mut winding = 0;
        let _ = self.bvh().walk(
            |bounds| bounds.overlaps(&ray),
            |index| {
                let corners = soup.corners(&soup.triangle(index));
                winding += crossing(corners.map(|corner| {
                    (corner - point)
                        .to_array()
                        .map(|part| i128::from(part.to_bits() >> shift))
                }));
                ControlFlow::Continue(())
            },
        );
        winding > 0
    }
}

/// 1 if the +x axis leaves through a triangle, -1 if it enters, else 0.
fn crossing(corners: [[i128; 3]; 3]) -> i32 {
    // Twice the area between the axis and each edge. A tie is broken as if the axis were moved a hair.
    let areas = per_axis!(i => {
        let ([_, ay, az], [_, by, bz]) = (corners[(i + 1) % 3], corners[(i + 2) % 3]);
        (ay * bz - az * by, az - bz, by - ay)
    });
    let side = areas[0].cmp(&(0, 0, 0));
    let ahead: i128 = (0..3).map(|i| areas[i].0 * corners[i][0]).sum();
    let is_hit = areas.iter().all(|area| area.cmp(&(0, 0, 0)) == side) && ahead.cmp(&0) == side;
    if is_hit { side as i32 } else { 0 }
}
