//! How much of a shape is under water, and where.
//!
//! Each triangle of a closed surface adds the column of water between it and the surface, or takes that
//! away if it faces up. The work is in world axes, from the body's centre of mass, and at a scale at which
//! its radius is from 8 to 16. So a bead has as many digits as a ship.

use super::skin;
use super::subject::{over, product};
use crate::features::MESHES;
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, PI, Point, Unit, V3, fx, mul, per_axis};
use crate::shape::Convex;
use crate::{DistanceField, Mesh, Real, Vec3, real};

/// No scaled coordinate is beyond this.
const SPAN: Length = fx!(17);
/// The scaled thickness over which a level sheet goes under.
const SHEET: Length = fx!(0.125);
/// A distance field is sampled this many times along each axis.
const LUMPS: i32 = 8;
/// A part counts as no lighter than the water over this. It bounds the sums.
const LIGHTEST: Real = real!(100_000);

/// Integrals over what is under water, in scaled lengths, per volume of water that weighs as much as the
/// body.
#[derive(Clone, Copy, Default)]
pub(super) struct Immersion {
    /// So it is 1 for a body that floats at rest.
    pub volume: Real,
    /// The volume times its centre.
    pub moment: Vec3,
    /// The area that the surface cuts, and the integrals of x², xz and z² over that.
    pub waterplane: Real,
    pub spread: Vec3,
    /// The area that it shows to the flow.
    pub frontal: Real,
}

/// Where a body is in the water.
pub(super) struct Bath {
    /// Lengths are scaled by two to this power.
    bits: i32,
    /// The scaled height of the surface.
    level: Length,
    flow: Direction,
    /// The water's density in kilograms a litre, and the body's mass.
    density: Real,
    mass: Real,
}

/// The sums of one closed part, before they are scaled to its true volume.
struct Part<'a> {
    bath: &'a Bath,
    axes: Axes,
    /// The body's centre of mass, in the part's frame.
    pivot: Point,
    /// Of all of it, wet or not.
    volume: Real,
    wet: Immersion,
    /// The wet area that faces away from the flow.
    rear: Real,
}

/// Adds a product that has 36 fraction bits.
#[inline]
fn add(sum: &mut Real, area: Length, factor: Fx<16>) {
    *sum = sum.saturating_add(Real::from_bits((area * factor).0 >> 4));
}

impl Bath {
    /// `level` is from the body's centre of mass, and `radius` is positive.
    pub fn new(level: Real, radius: Length, flow: Direction, density: Real, mass: Real) -> Self {
        let bits = radius.0.leading_zeros() as i32 - 8;
        let mut bath = Self {
            bits,
            level: Fx::ZERO,
            flow,
            density: density / 1000,
            mass,
        };
        bath.level = Length::from_real(mul(level, bath.scale())).within(SPAN);
        bath
    }

    /// Scaled lengths in a metre.
    pub fn scale(&self) -> Real {
        Real::from_bits(1 << (32 + self.bits))
    }

    fn scaled(&self, length: Length) -> Length {
        let bits = (i64::from(length.0) << (self.bits + 8)) >> 8;
        Fx(bits.clamp((-SPAN).0.into(), SPAN.0.into()) as i32)
    }

    /// `axes` are the shape's, and `centre` is the body's centre of mass in them.
    pub fn immerse(&self, surface: &Surface<'_>, axes: &Axes, centre: Point) -> Immersion {
        let mut sum = Immersion::default();
        match surface {
            Surface::Convex(shape) => self.part(*axes, centre).add_convex(*shape, &mut sum),
            _ if !MESHES => {}
            Surface::Compound(compound) => {
                for child in (0..compound.child_count()).map(|index| compound.part(index)) {
                    let axes = Axes(child.axes.0.map(|axis| axes.outer_of(axis)));
                    let pivot = child
                        .axes
                        .inner_of(centre - Point::from_vec3(child.position));
                    self.part(axes, pivot).add_convex(child.shape, &mut sum);
                }
            }
            Surface::Mesh(mesh) => self.part(*axes, centre).add_mesh(mesh, &mut sum),
            Surface::DistanceField(field) => self.part(*axes, centre).add_field(field, &mut sum),
            Surface::Plane | Surface::HeightField(_) => {}
        }
        sum
    }

    fn part(&self, axes: Axes, pivot: Point) -> Part<'_> {
        Part {
            bath: self,
            axes,
            pivot,
            volume: Real::ZERO,
            wet: Immersion::default(),
            rear: Real::ZERO,
        }
    }
}

impl Part<'_> {
    /// Takes a point from the part's frame to the bath's.
    #[inline]
    fn place(&self, point: Point) -> Point {
        let offset = point - self.pivot;
        self.axes
            .outer_of(V3(per_axis!(i => self.bath.scaled(offset[i]))))
            .within(SPAN)
    }

    fn add_convex(mut self, shape: Convex<'_>, sum: &mut Immersion) {
        if let Convex::Sphere(radius) = shape {
            self.add_ball(self.place(V3::ZERO), self.bath.scaled(radius).to_real());
        } else {
            let up = self.axes.inner_of(Direction::Y);
            skin::for_each_triangle(shape, up, &mut |corners| self.add_triangle(corners));
            self.finish_triangles();
        }
        self.add_to(sum, shape.litres());
    }

    fn add_to(&self, sum: &mut Immersion, litres: Real) {
        if self.volume <= 0 {
            return;
        }
        let ratio = over(mul(litres, self.bath.density), self.bath.mass).min(LIGHTEST);
        let weight = over(ratio, self.volume);
        let add = |sum: Real, part: Real| sum.saturating_add(mul(part.max(Real::ZERO), weight));
        *sum = Immersion {
            volume: add(sum.volume, self.wet.volume),
            moment: sum.moment + self.wet.moment * weight,
            waterplane: add(sum.waterplane, self.wet.waterplane),
            spread: sum.spread + self.wet.spread * weight,
            frontal: add(sum.frontal, self.wet.frontal.max(self.rear)),
        };
    }

    fn add_ball(&mut self, centre: Point, radius: Real) {
        let mut centre = centre.to_vec3();
        let depth = (self.bath.level.to_real() - centre.y + radius).clamp(Real::ZERO, radius * 2);
        let (dry, whole) = (
            radius * 2 - depth,
            product(&[PI * 4 / 3, radius, radius, radius]),
        );
        let (volume, waterplane) = (
            product(&[PI / 3, depth, depth, radius + dry]),
            product(&[PI, depth, dry]),
        );
        centre.y -= over(mul(dry, dry) * 3, (radius + dry) * 4);
        let (disc, own) = (
            product(&[PI, radius, radius]),
            product(&[waterplane, depth, dry]) / 4,
        );
        let from_below = if depth < radius { waterplane } else { disc };
        let (from_aside, upright) = (
            mul(disc, over(volume, whole)),
            self.bath.flow[1].abs().to_real(),
        );
        self.volume = whole;
        self.wet = Immersion {
            volume,
            moment: centre * volume,
            waterplane,
            spread: spread_of(centre) * waterplane + Vec3::new(own, Real::ZERO, own),
            frontal: from_aside + mul(from_below - from_aside, upright),
        };
    }

    fn add_triangle(&mut self, corners: [Point; 3]) {
        let corners = corners.map(|corner| self.place(corner));
        let [a, b, c] = corners;
        let upward: Length = (b - a).cross(c - a).0[1].round_saturating();
        self.volume = self
            .volume
            .saturating_add(Real::from_bits((upward * (a[1] + b[1] + c[1])).0 >> 8));

        let depth = |corner: Point| self.bath.level - corner[1];
        let mut wet = heapless::Vec::<Point, 4>::new();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if depth(from).is_positive() {
                wet.extend([from]);
            }
            if depth(from).is_positive() != depth(to).is_positive() {
                wet.extend([from.lerp(to, depth(from).ratio(depth(from) - depth(to)))]);
            }
        }
        for last in 2..wet.len() {
            self.add_wet([wet[0], wet[last - 1], wet[last]]);
        }
    }

    /// The mean of the product of two linear functions over a triangle is a twelfth of the sum of their
    /// products at the corners and the product of their sums. Constant factors wait for the end.
    fn add_wet(&mut self, [a, b, c]: [Point; 3]) {
        let area: Point = (b - a).cross(c - a).round_saturating();
        let under = -area[1];
        let [x, z] = [0, 2].map(|axis| V3([a[axis], b[axis], c[axis]]));
        let depth = V3::splat(self.bath.level) - V3([a[1], b[1], c[1]]);
        let sum = |values: Point| values[0] + values[1] + values[2];
        let mean =
            |first: Point, second: Point| (first.dot(second) + sum(first) * sum(second)).round();
        let wet = &mut self.wet;
        wet.volume = wet
            .volume
            .saturating_add(Real::from_bits((under * sum(depth)).0 >> 8));
        add(&mut wet.moment.x, under, mean(x, depth));
        add(&mut wet.moment.y, under, mean(depth, depth));
        add(&mut wet.moment.z, under, mean(z, depth));
        add(&mut wet.waterplane, under, Fx::ONE);
        add(&mut wet.spread.x, under, mean(x, x));
        add(&mut wet.spread.y, under, mean(x, z));
        add(&mut wet.spread.z, under, mean(z, z));
        let shown = area.along(self.bath.flow);
        add(
            if shown.is_positive() {
                &mut wet.frontal
            } else {
                &mut self.rear
            },
            shown.abs(),
            Fx::ONE,
        );
    }

    fn finish_triangles(&mut self) {
        let wet = &mut self.wet;
        (self.volume, wet.volume) = (self.volume / 6, wet.volume / 6);
        let height = mul(self.bath.level.to_real(), wet.volume).saturating_sub(wet.moment.y / 48);
        wet.moment = Vec3::new(wet.moment.x / 24, height, wet.moment.z / 24);
        wet.spread = wet.spread.map(|sum| sum / 24);
        (wet.waterplane, wet.frontal, self.rear) =
            (wet.waterplane / 2, wet.frontal / 2, self.rear / 2);
    }

    /// A mesh that is not closed is a thin shell, which the water is on both sides of.
    fn add_mesh(mut self, mesh: &Mesh<'_>, sum: &mut Immersion) {
        for corners in (0..mesh.triangle_count()).filter_map(|index| mesh.triangle(index)) {
            let corners = corners.map(Point::from_vec3);
            if mesh.is_closed() {
                self.add_triangle(corners);
            } else {
                self.add_sheet(corners.map(|corner| self.place(corner)));
            }
        }
        if mesh.is_closed() {
            self.finish_triangles();
        }
        self.add_to(
            sum,
            mesh.mass_properties()
                .map_or(Real::ZERO, |solid| solid.litres),
        );
    }

    /// Three lumps, halfway from the middle to the corners, have the triangle's first and second moments.
    fn add_sheet(&mut self, [a, b, c]: [Point; 3]) {
        let area: Point = (b - a).cross(c - a).round_saturating();
        let middle = V3((a + b + c).0.map(|part| part.over(3)));
        let rise = a[1].max(b[1]).max(c[1]) - a[1].min(b[1]).min(c[1]);
        let [whole, shown] =
            [area.length(), area.along(self.bath.flow).abs()].map(|twice| twice.to_real() / 6);
        for corner in [a, b, c] {
            self.add_lump(
                (corner + middle).half(),
                mul(whole, SHEET.to_real()),
                rise.half() + SHEET,
                shown,
            );
        }
    }

    /// Its box is cut into lumps, each as full as the distance at its middle says.
    fn add_field(mut self, field: &DistanceField<'_>, sum: &mut Immersion) {
        let [low, high] = field.box_corners().map(Point::from_vec3);
        let lump = V3((high - low).0.map(|part| part.over(LUMPS)));
        let size = self.bath.scaled(lump.taxicab().over(3)).max(Fx::DELTA);
        let height = self
            .bath
            .scaled(lump.along(self.axes.inner_of(Direction::Y).abs()));
        for index in 0..LUMPS * LUMPS * LUMPS {
            let steps = [index % LUMPS, index / LUMPS % LUMPS, index / LUMPS / LUMPS];
            let middle = low + lump.half() + V3(per_axis!(i => lump[i].times(steps[i])));
            let (normal, distance) = field.probe(middle);
            let fill = share_within(-distance, lump.along(normal.abs()));
            // Lumps stand in rows, of which only the first meets the flow.
            let volume = mul(fill, size.to_real());
            self.add_lump(self.place(middle), volume, height, fill / i64::from(LUMPS));
        }
        self.add_to(
            sum,
            field
                .mass_properties()
                .map_or(Real::ZERO, |solid| solid.litres),
        );
    }

    /// Adds a small piece that fills evenly over its height.
    fn add_lump(&mut self, middle: Point, volume: Real, height: Length, frontal: Real) {
        let share = share_within(self.bath.level - middle[1], height);
        self.volume = self.volume.saturating_add(volume);
        if share == 0 {
            return;
        }
        let (wet, under) = (&mut self.wet, mul(volume, share));
        let centre = middle.to_vec3() - Vec3::Y * mul(height.to_real() / 2, Real::ONE - share);
        let waterplane = if share < 1 {
            over(volume, height.to_real())
        } else {
            Real::ZERO
        };
        wet.volume = wet.volume.saturating_add(under);
        wet.moment += centre * under;
        wet.waterplane = wet.waterplane.saturating_add(waterplane);
        wet.spread += spread_of(centre) * waterplane;
        wet.frontal = wet.frontal.saturating_add(mul(frontal, share));
    }
}

/// x², xz and z².
pub(super) fn spread_of(Vec3 { x, z, .. }: Vec3) -> Vec3 {
    Vec3::new(mul(x, x), mul(x, z), mul(z, z))
}

/// How much of a piece of this size is inside a surface, if its middle is inside by `depth`.
fn share_within(depth: Length, size: Length) -> Real {
    let share: Unit = depth.ratio(size);
    (share.within(fx!(0.5)) + fx!(0.5)).to_real()
}
