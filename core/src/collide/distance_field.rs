//! Distance fields against anything.
//!
//! A convex shape is tested both ways: its lowest points against the field, and the points where the field's
//! surface crosses its grid against the shape. Against anything else that moves, a field is those points.

use super::approach::Gap;
use super::mesh::Sheet;
use super::pairs::with_convex;
use super::patches::{Patches, Site};
use super::region::is_near;
use super::{Manifolds, Reach, Visitor};
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::{Convex, Placed};
use crate::{DistanceField, Vec3};

/// The most places along a body's travel at which it is tested.
const MAX_STATIONS: i32 = 256;
/// The most times that the search for a body's lowest point turns toward the field's slope.
const MAX_TURNS: u32 = 4;
/// The search ends when it turns by less than this cosine: 0.06°.
const SETTLED: Unit = fx!(0.9999995);
/// Two searches are one once they are within this cosine: 8°.
const SAME_SEARCH: Unit = fx!(0.99);
/// A point of the field's surface takes a contact only if that is within this cosine of its own normal: 60°.
const FACING: Unit = fx!(0.5);
/// Within this cosine (20°), it is on a face and not on an edge.
const SQUARE_ON: Unit = fx!(0.94);
/// How far, in radians, the field's surface may climb from a point that takes a contact.
const LEAN: Unit = fx!(0.02);
/// The slope that the rounding of samples can give a flat.
const NOISE: Unit = fx!(0.0005);

/// One body near a field. Points are from the body's centre.
struct Search<'a, 'b> {
    field: &'a DistanceField<'a>,
    /// The body's centre, in the field's frame.
    centre: Point,
    body: &'a Placed<'a>,
    reach: &'a Reach,
    part: u32,
    patches: &'a mut Patches<'b>,
}

/// A is the field, and B is `body`.
#[inline(never)]
pub(super) fn receive(
    a: &Surface<'_>,
    field: &DistanceField<'_>,
    b: &Visitor,
    body: &Placed,
    reach: &Reach,
    found: &mut Manifolds,
) {
    if is_in_bounds(field, b.centre, reach.sweep(body.bounds())) {
        let mut patches = Patches::new([a, &b.surface], reach.slop);
        Search {
            field,
            centre: Point::from_vec3(b.centre),
            body,
            reach,
            part: 0,
            patches: &mut patches,
        }
        .run(b.radius);
        patches.finish(Some(body), found);
    }
}

/// A is the field, and B is a mesh.
#[inline(never)]
pub(super) fn receive_mesh(
    a: &Surface<'_>,
    field: &DistanceField<'_>,
    b: &Visitor,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let Some(sheet) = Sheet::of_visitor(b) else {
        return;
    };
    let mut patches = Patches::new([a, &b.surface], reach.slop);
    let is_close = |bounds| {
        is_in_bounds(field, b.centre, reach.sweep(bounds))
            && is_near(a, b.centre, reach.sweep(bounds))
    };
    sheet.faces_where(&is_close, &mut |face| {
        let centre = face.centre();
        let corners = face.corners.map(|corner| corner - centre);
        let body = Placed {
            shape: Convex::Triangle(&corners),
            centre,
            axes: Axes::IDENTITY,
        };
        let search = Search {
            field,
            centre: Point::from_vec3(b.centre),
            body: &body,
            reach,
            part: face.part,
            patches: &mut patches,
        };
        search.run(body.shape.radius());
    });
    patches.finish(None, found);
}

/// B is the field, and A is no compound. Each point of B's surface is a small ball just inside it.
#[inline(never)]
pub(super) fn visit(
    a: &Surface<'_>,
    b: &Visitor,
    field: &DistanceField<'_>,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let mut patches = Patches::new([a, &b.surface], reach.slop);
    let radius = field.spacing().half();
    let is_close = |point: Point, radius: Length| {
        let (middle, around) = (b.axes.outer_of(point), Point::splat(radius));
        is_near(a, b.centre, reach.sweep([middle - around, middle + around]))
    };
    field.surface_points(
        field.box_corners().map(Point::from_vec3),
        &is_close,
        &mut |crossing| {
            if !is_close(crossing.point, radius) {
                return;
            }
            let own_outward = field.outward(crossing);
            let centre = crossing.point - own_outward.reach(radius);
            // Under a sharp edge there is less room.
            let radius = (-field.probe(centre).1).clamp(radius.over(4), radius);
            let (point, outward, arm) = (
                b.axes.outer_of(crossing.point),
                b.axes.outer_of(own_outward),
                b.axes.outer_of(centre),
            );
            let shape = Convex::Sphere(radius);
            let ball = Visitor {
                surface: Surface::Convex(shape),
                radius,
                centre: b.centre + arm.to_vec3(),
                axes: Axes::IDENTITY,
            };
            let mut own = Manifolds::default();
            with_convex(a, &ball, shape, reach, &mut own);
            patches.coarsened |= own.coarsened;
            for manifold in own.iter() {
                // The ball only finds A's surface. Where the field is not as round, its own normal holds.
                let cosine = -manifold.normal.along(outward);
                let (is_square, toward) = (cosine > SQUARE_ON, -b.axes.inner_of(manifold.normal));
                let is_round = cosine > FACING
                    && stands_out(
                        field,
                        crossing.point,
                        own_outward,
                        toward,
                        if is_square { Fx::ZERO } else { LEAN },
                    );
                let normal = if is_round { manifold.normal } else { -outward };
                let on_a = manifold.point_on_a(&manifold.touches[0], arm) - manifold.lead;
                let gap = (point - on_a).along(normal);
                if is_round || (is_square && gap <= reach.slop.over(8)) {
                    let site = Site {
                        normal,
                        lead: manifold.lead,
                        parts: manifold.parts,
                    };
                    patches.add(
                        site,
                        on_a + normal.reach(gap),
                        gap - manifold.lead.along(normal),
                    );
                }
            }
        },
    );
    patches.finish(None, found);
}

/// Whether the surface, whose normal at `point` is `outward`, climbs from there toward `direction` by no more
/// than a slope of `lean`.
fn stands_out(
    field: &DistanceField<'_>,
    point: Point,
    outward: Direction,
    direction: Direction,
    lean: Unit,
) -> bool {
    let (uphill, cell) = (
        (-outward).across(direction).direction().unwrap_or(V3::ZERO),
        field.spacing(),
    );
    field.probe(point + uphill.reach(cell)).1 >= -cell.scaled(lean + NOISE)
}

fn is_in_bounds(field: &DistanceField<'_>, centre: Vec3, region: [Point; 2]) -> bool {
    let ([low, high], [from, to]) = (
        field.box_corners(),
        region.map(|corner| centre + corner.to_vec3()),
    );
    from.least(high) == from && to.most(low) == to
}

impl Search<'_, '_> {
    #[inline]
    fn probe(&self, point: Point) -> (Direction, Length) {
        self.field.probe(self.centre + point)
    }

    /// No point of the body is more than `radius` from its centre.
    fn run(mut self, radius: Length) {
        let (reach, cell) = (self.reach, self.field.spacing());
        let length = reach.travel.length();
        let least_step = cell.half().max(length.over(MAX_STATIONS));
        let (mut gone, mut first_depth) = (Length::ZERO, Length::ZERO);
        loop {
            let lead = reach.travel.scaled::<30>(gone.ratio(length).min(Unit::ONE));
            let mut clearance = self.probe(self.body.centre + lead).1 - radius;
            if clearance <= reach.margin + cell {
                let is_first = gone == Fx::ZERO;
                let limit = if is_first {
                    reach.margin
                } else {
                    first_depth + reach.slop.over(8)
                };
                let least = self.touch_lowest(lead, limit);
                if is_first {
                    first_depth = least.min(Fx::ZERO);
                } else if least < first_depth - cell.half() {
                    // Any farther, and the nearest surface could be the far one.
                    break;
                }
                clearance = clearance.max(Fx::ZERO);
            }
            if gone >= length || length <= reach.slop {
                break;
            }
            gone = (gone + clearance.max(least_step).min(length)).min(length);
        }
        // A smaller body cannot span a bump of the field.
        if radius > cell {
            self.touch_surface();
        }
    }

    /// Adds the body's points that are within `limit` of the surface once it has moved by `lead`, and returns
    /// the least distance. A search starts from each side of the body, as it may be in a corner.
    fn touch_lowest(&mut self, lead: Point, limit: Length) -> Length {
        let (body, mut least) = (self.body, Length::MAX);
        let mut add = |search: &mut Self, point: Point, (normal, gap): (Direction, Length)| {
            least = least.min(gap);
            if gap <= limit {
                search.patches.add(
                    Site {
                        normal,
                        lead,
                        parts: [0, search.part],
                    },
                    point,
                    gap - lead.along(normal),
                );
            }
        };
        if let Convex::Triangle(corners) = body.shape {
            for point in corners.map(|corner| body.centre + corner) {
                let probed = self.probe(point + lead);
                add(self, point, probed);
            }
            return least;
        }
        let mut done: heapless::Vec<Direction, 7> = heapless::Vec::new();
        let sides = body.axes.0.into_iter().flat_map(|axis| [axis, -axis]);
        for mut up in [self.probe(body.inner_point() + lead).0]
            .into_iter()
            .chain(sides)
        {
            let is_done = |up: Direction| done.iter().any(|old| old.along(up) > SAME_SEARCH);
            for _ in 0..MAX_TURNS {
                let before = up;
                up = self.probe(body.support(-before) + lead).0;
                if is_done(up) || up.along(before) > SETTLED {
                    break;
                }
            }
            if is_done(up) || done.push(up).is_err() {
                continue;
            }
            for point in body.facing(-up) {
                let probed = self.probe(point + lead);
                // A point that is deep inside may be nearer to the far side.
                if probed.0.along(up) > FACING {
                    add(self, point, probed);
                }
            }
        }
        least
    }

    /// Adds the points of the field's surface that stand out toward the body.
    fn touch_surface(&mut self) {
        let (body, reach, field, centre) = (self.body, self.reach, self.field, self.centre);
        let cell = field.spacing();
        let region = reach.sweep(body.bounds()).map(|corner| centre + corner);
        let (middle, spare) = (
            centre + reach.travel.half(),
            reach.margin + reach.travel.half().length(),
        );
        let is_close =
            |point: Point, radius: Length| body.nearest(point - middle).1 <= radius + spare;
        field.surface_points(
            [region[0] - V3::splat(cell), region[1]],
            &is_close,
            &mut |crossing| {
                let point = crossing.point - centre;
                let Some((nearest, lead)) = reach.first_touch(|lead| {
                    let (outward, distance) = body.nearest(point - lead);
                    Gap {
                        normal: -outward,
                        distance,
                        feature: (),
                    }
                }) else {
                    return;
                };
                // The point is seldom right under a thin body. So the normal is the nearest to the field's own that
                // the body has there.
                let outward = field.outward(crossing);
                let unrolled = point - lead + nearest.normal.reach(nearest.distance);
                let rolled = body.roll_to(unrolled, -outward);
                let (on_body, outward_there) = if (rolled - unrolled).largest() <= cell {
                    (rolled, outward)
                } else {
                    (unrolled, nearest.normal)
                };
                let probe = on_body - outward_there.reach(cell.over(4));
                let (away, distance) = body.nearest(probe);
                // If that is an edge's normal, the point must be on the edge too.
                let (normal, on_body) = (-away, probe - away.reach(distance));
                let separation = (on_body - point).along(normal);
                let holds = || {
                    nearest.distance < -reach.slop
                        || stands_out(field, crossing.point, outward, normal, LEAN)
                };
                if normal.along(outward) > FACING && separation <= reach.limit(normal) && holds() {
                    self.patches.add(
                        Site {
                            normal,
                            lead,
                            parts: [0, self.part],
                        },
                        on_body,
                        separation,
                    );
                }
            },
        );
    }
}
