//! A ray against each kind of shape.
//!
//! The ray is taken into the shape's frame and up to the shape in 64 bits, so the answer is as good
//! from far away as from near.

use super::pieces::Piece;
use super::{Bounds, Hit, Posed, Ray};
use crate::features::MESHES;
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, Wide, far, fx, per_axis};
use crate::shape::Convex;
use crate::{DistanceField, Real, Vec3};

/// A ray this near to a curved surface has reached it: 2 µm.
const REACHED: Length = Fx(2);
/// Newton's method halves the gap even at a graze, so this many steps close a kilometre.
const MAX_STEPS: u32 = 40;
/// Two normals are of one face if they agree to this cosine: 2.6°.
const SAME_FACE: Unit = fx!(0.999);

/// A hit in the frame of the ray that made it.
#[derive(Clone, Copy)]
pub(super) struct Strike {
    pub distance: Real,
    pub normal: Direction,
}

/// Looks along a ray.
struct Shear {
    /// The axis that the ray is nearest to.
    main: usize,
    /// The other two, each with how far the ray drifts along it.
    across: [(usize, Unit); 2],
}

impl Shear {
    fn of(direction: Direction) -> Self {
        let main = direction.major_axis();
        let drift = |axis: usize| (axis, direction[axis].ratio(direction[main]));
        Self {
            main,
            across: [drift((main + 1) % 3), drift((main + 2) % 3)],
        }
    }

    #[inline]
    fn flatten(&self, offset: [Real; 3]) -> [i128; 2] {
        self.across.map(|(axis, drift)| {
            (offset[axis] - far::scaled(offset[self.main], drift))
                .to_bits()
                .into()
        })
    }
}

impl Posed<'_> {
    /// Where a ray first meets it. See [`Ray`] for an example.
    #[must_use]
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        self.cast_ray_within(ray, ray.length)
    }

    /// `limit` only saves work: it never changes a hit.
    pub(crate) fn cast_ray_within(&self, ray: &Ray, limit: Real) -> Option<Hit> {
        let inner = Ray {
            length: limit,
            ..ray.inner(self.origin, &self.axes)
        };
        let (strike, part) = match &self.surface {
            Surface::Convex(shape) => (inner.on_convex(shape)?, 0),
            Surface::Plane => (inner.on_plane()?, 0),
            Surface::DistanceField(field) if MESHES => (inner.on_distance_field(field)?, 0),
            _ => inner.on_pieces(&self.surface)?,
        };
        (strike.distance <= limit).then(|| Hit {
            distance: strike.distance,
            point: ray.at(strike.distance),
            normal: self.axes.outer_of(strike.normal).to_vec3(),
            part,
            own_part: 0,
        })
    }
}

impl Ray {
    fn inner(&self, origin: Vec3, axes: &Axes) -> Self {
        Self {
            origin: axes.inner_of_far(self.origin - origin),
            direction: axes.inner_of(self.direction),
            ..*self
        }
    }

    /// The answer for a solid that it starts in.
    pub(super) fn inside(&self) -> Option<Strike> {
        (!self.fronts_only).then_some(Strike {
            distance: Real::ZERO,
            normal: -self.direction,
        })
    }

    fn on_pieces(&self, surface: &Surface<'_>) -> Option<(Strike, u32)> {
        let mut best: Option<(Strike, u32)> = None;
        let shear = Shear::of(self.direction);
        surface.pieces(&mut self.beam(), &mut |beam, piece, part| {
            let strike = match piece {
                Piece::Triangle(corners) => match surface {
                    Surface::HeightField(field) => self.on_triangle(&shear, &field.hemmed(corners)),
                    _ => self.on_triangle(&shear, corners),
                },
                Piece::Convex(shape, centre, axes) => {
                    let strike = self.inner(*centre, axes).on_convex(shape);
                    strike.map(|strike| Strike {
                        normal: axes.outer_of(strike.normal),
                        ..strike
                    })
                }
                Piece::Plane(..) => self.on_plane(),
            };
            if let Some(strike) = strike
                && best.is_none_or(|best| (strike.distance, part) < (best.0.distance, best.1))
            {
                best = Some((strike, part));
                beam.shorten(strike.distance);
            }
        });
        best
    }

    /// The normal is the field's, which is smoother than its skin's.
    fn on_distance_field(&self, field: &DistanceField<'_>) -> Option<Strike> {
        if field.depth_at(self.origin).depth > REACHED.to_real() && !self.fronts_only {
            return self.inside();
        }
        let (strike, _) = self
            .fronts_only()
            .on_pieces(&Surface::DistanceField(*field))?;
        Some(Strike {
            normal: field.depth_at(self.at(strike.distance)).normal,
            ..strike
        })
    }

    fn on_plane(&self) -> Option<Strike> {
        if self.origin.y < 0 {
            return self.inside();
        }
        self.direction[1].is_negative().then(|| Strike {
            distance: far::over(self.origin.y, -self.direction[1]),
            normal: Direction::Y,
        })
    }

    fn on_convex(&self, shape: &Convex<'_>) -> Option<Strike> {
        match *shape {
            Convex::Sphere(radius) => self.on_sphere(radius),
            Convex::Box(half) => self.on_box(half),
            _ => self.on_any_convex(shape),
        }
    }

    /// Works from the ray's nearest approach to the centre, where nothing large cancels.
    fn on_sphere(&self, radius: Length) -> Option<Strike> {
        let rough = -far::along(self.origin, self.direction);
        let abreast = self.at(rough);
        if abreast.largest() > radius.to_real() + Real::ONE {
            return None;
        }
        let abreast = Point::from_vec3(abreast);
        let aside = abreast.across(self.direction);
        let chord_square = radius * radius - aside.square();
        if chord_square < Wide(0) {
            return None;
        }
        let half_chord = chord_square.root();
        let middle = rough - abreast.along(self.direction).to_real();
        let distance = middle - half_chord.to_real();
        if distance < -REACHED.to_real() {
            return self.inside().filter(|_| -middle < half_chord.to_real());
        }
        let outward = aside - self.direction.reach(half_chord);
        Some(Strike {
            distance: distance.max(Real::ZERO),
            normal: outward.direction().unwrap_or(-self.direction),
        })
    }

    fn on_box(&self, half: Point) -> Option<Strike> {
        let bounds = Bounds::at(Vec3::ZERO).widened(half.to_vec3());
        let crossing = bounds.crossing(self.origin, self.direction)?;
        if crossing.enter < 0 {
            // A ray that starts on a face and leaves is not inside.
            return self.inside().filter(|_| crossing.exit > 0);
        }
        let is_low_face = self.direction[crossing.axis].is_positive();
        Some(Strike {
            distance: crossing.enter,
            normal: V3::on_axis(crossing.axis, Unit::ONE.negated_if(is_low_face)),
        })
    }

    /// Newton's method on the distance, which is convex along the ray, so no step passes the surface.
    fn on_any_convex(&self, shape: &Convex<'_>) -> Option<Strike> {
        let around = shape.half_extents() + V3::splat(fx!(0.01));
        let bounds = Bounds::at(Vec3::ZERO).widened(around.to_vec3());
        let crossing = bounds.crossing(self.origin, self.direction)?;
        let mut distance = crossing.enter.max(Real::ZERO);
        let mut aimed_at: Option<Direction> = None;
        for _ in 0..MAX_STEPS {
            if distance > crossing.exit.min(self.length) {
                return None;
            }
            let (normal, gap) = shape.nearest(Point::from_vec3(self.at(distance)));
            let closing = -self.direction.along(normal);
            if gap <= REACHED {
                let normal = match aimed_at {
                    None if gap < -REACHED => return self.inside(),
                    None if !closing.is_positive() => return None,
                    // At an edge, the face that was aimed at is the one that was hit.
                    Some(aimed_at) if aimed_at.along(normal) < SAME_FACE => aimed_at,
                    _ => normal,
                };
                return Some(Strike { distance, normal });
            }
            if !closing.is_positive() {
                return None;
            }
            distance = distance.saturating_add(far::over(gap.to_real(), closing));
            aimed_at = Some(normal);
        }
        None
    }

    /// Woop, Benthin and Wald's watertight test. Each corner is sheared onto a plane across the ray,
    /// the same way for every triangle that has it, and the sides of the edges are then exact.
    fn on_triangle(&self, shear: &Shear, corners: &[Vec3; 3]) -> Option<Strike> {
        let main = shear.main;
        let corners_seen = corners.map(|corner| (corner - self.origin).to_array());
        let flat = corners_seen.map(|corner| shear.flatten(corner));
        let areas = per_axis!(i => {
            let (from, to) = (flat[(i + 1) % 3], flat[(i + 2) % 3]);
            from[0] * to[1] - from[1] * to[0]
        });
        if areas.iter().any(|&area| area < 0) == areas.iter().any(|&area| area > 0) {
            return None;
        }
        let areas = areas.map(i128::abs);
        let excess = 66_u32.saturating_sub((areas[0] | areas[1] | areas[2]).leading_zeros());
        let weights = areas.map(|area| area >> excess);
        let moment: i128 = (0..3)
            .map(|i| weights[i] * i128::from(corners_seen[i][main].to_bits()))
            .sum();
        let depth = Real::from_bits((moment / weights.iter().sum::<i128>()) as i64);
        let distance = far::over(depth, self.direction[main]);
        let normal = far::normal_of(corners)?;
        let is_back = self.direction.dot(normal).is_positive();
        (distance >= 0 && !(is_back && self.fronts_only)).then_some(Strike {
            distance,
            normal: normal.negated_if(is_back),
        })
    }
}
