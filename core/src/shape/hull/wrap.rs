//! Wraps points in triangles, farthest point first (Quickhull, by Barber, Dobkin and Huhdanpaa).
//!
//! Points are whole micrometres, near enough, and which side of a triangle one lies on is found exactly.
//! So the surface is closed and convex after every step, whatever the points.

use heapless::Vec;

use super::{MAX_FACES, MAX_VERTICES};
use crate::math::{Direction, Fx, Length, Point, V3, WideV3};
use crate::shape::polygon::{away_from_line, farthest, is_above};
use crate::{HullError, Vec3};

/// A point that is less than this outside the hull is on it: 2 µm.
const ON_SURFACE: Length = Fx(2);
/// Points that are within this of a point, a line or a plane have no volume: 8 µm, plus their size over
/// `SIZE_PER_NOISE`, which is a few times what single precision leaves.
const NOISE: Length = Fx(8);
const SIZE_PER_NOISE: i32 = 1 << 18;

pub(super) struct Triangle {
    /// Anticlockwise from outside.
    pub corners: [u8; 3],
    /// The given point that is highest above it, and how high.
    summit: u32,
    height: Length,
}

pub(super) struct Wrap<'p> {
    points: &'p [Vec3],
    /// Some may have been left inside.
    pub vertices: Vec<Point, MAX_VERTICES>,
    pub triangles: Vec<Triangle, MAX_FACES>,
    /// About the greatest and the least width of the points.
    pub size: Length,
    pub thickness: Length,
}

/// The sides of a triangle.
pub(super) fn sides([a, b, c]: [u8; 3]) -> [[u8; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl<'p> Wrap<'p> {
    /// The points are within range.
    pub fn new(points: &'p [Vec3]) -> Self {
        Self {
            points,
            vertices: Vec::new(),
            triangles: Vec::new(),
            size: Fx::ZERO,
            thickness: Fx::ZERO,
        }
    }

    pub fn grow_to(&mut self, max_vertices: usize) -> Result<(), HullError> {
        self.start()?;
        while self.vertices.len() < max_vertices
            && let Some(worst) = self.triangles.iter().max_by_key(|triangle| triangle.height)
            && worst.height >= ON_SURFACE
        {
            self.take_in(V3::from_vec3(self.points[worst.summit as usize]));
        }
        Ok(())
    }

    fn given(&self) -> impl Iterator<Item = Point> + use<'p> {
        self.points.iter().map(|&point| V3::from_vec3(point))
    }

    /// Makes a large tetrahedron.
    fn start(&mut self) -> Result<(), HullError> {
        let most = |measure: &dyn Fn(Point) -> Length| {
            let point = self
                .given()
                .max_by_key(|&point| measure(point))
                .ok_or(HullError::Coincident)?;
            Ok((point, measure(point)))
        };
        let (any, _) = most(&|point| point[0])?;
        let (a, _) = most(&|point| (point - any).length())?;
        let (b, size) = most(&|point| (point - a).length())?;
        let noise = NOISE + size.over(SIZE_PER_NOISE);
        if size <= noise {
            return Err(HullError::Coincident);
        }
        let (c, width) = most(&|point| {
            away_from_line(b - a, point - a).map_or(Fx::ZERO, |way| (point - a).along(way))
        })?;
        let normal = (b - a).cross(c - a).direction().filter(|_| width > noise);
        let normal = normal.ok_or(HullError::Collinear)?;
        let (d, thickness) = most(&|point| (point - a).along(normal).abs())?;
        if thickness <= noise {
            return Err(HullError::Coplanar);
        }
        let is_flipped = is_above([a, b, c], d);
        self.vertices.extend(if is_flipped {
            [a, c, b, d]
        } else {
            [a, b, c, d]
        });
        (self.size, self.thickness) = (size, thickness);
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            self.add_triangle(corners);
        }
        Ok(())
    }

    pub fn vertex(&self, number: u8) -> Point {
        self.vertices[usize::from(number)]
    }

    /// Along a triangle's normal, and twice its area long.
    pub fn area(&self, corners: [u8; 3]) -> WideV3<20, 20> {
        let [a, b, c] = corners.map(|number| self.vertex(number));
        (b - a).cross(c - a)
    }

    pub fn normal(&self, corners: [u8; 3]) -> Direction {
        self.area(corners).direction().unwrap_or(Direction::Y)
    }

    fn add_triangle(&mut self, corners: [u8; 3]) {
        let normal = self.normal(corners);
        let (summit, point) = farthest(self.given(), normal);
        let height = (point - self.vertex(corners[0])).along(normal);
        let pushed = self.triangles.push(Triangle {
            corners,
            summit: summit as u32,
            height,
        });
        debug_assert!(pushed.is_ok());
    }

    /// Replaces the triangles that `point` is above with a fan from it to their border.
    fn take_in(&mut self, point: Point) {
        let is_below =
            |corners: [u8; 3]| is_above(corners.map(|number| self.vertex(number)), point);
        let lit: Vec<bool, MAX_FACES> = self
            .triangles
            .iter()
            .map(|triangle| is_below(triangle.corners))
            .collect();
        let border = self.border(|index| lit[index]);
        let mut lit = lit.iter();
        self.triangles.retain(|_| lit.next() == Some(&false));
        let number = self.vertices.len() as u8;
        self.vertices.extend([point]);
        for [start, end] in border {
            self.add_triangle([start, end, number]);
        }
    }

    /// The sides that belong to only one of some triangles. There is room for them if they make one loop.
    pub fn border(&self, is_in: impl Fn(usize) -> bool) -> Vec<[u8; 2], MAX_VERTICES> {
        let all = || {
            let members = self
                .triangles
                .iter()
                .enumerate()
                .filter(|&(index, _)| is_in(index));
            members.flat_map(|(_, triangle)| sides(triangle.corners))
        };
        all()
            .filter(|&[start, end]| !all().any(|side| side == [end, start]))
            .take(MAX_VERTICES)
            .collect()
    }
}
