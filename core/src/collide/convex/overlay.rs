//! The points at which two convex shapes touch, once the normal is known.
//!
//! Each shape faces the other with a point, a line, a polygon or a disc. Seen along the normal, the
//! corners of the area that those two share are the manifold.

use super::Separation;
use super::patch::{Patch, Region, Stance, flat};
use super::separation::gap_along;
use crate::collide::approach::Reach;
use crate::collide::clip;
use crate::collide::manifold::{Candidates, MAX_POINTS, Manifold, Touch};
use crate::features::SHAPES;
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::{Convex, Facet, Form, Placed};

/// A face is square to the normal beyond this cosine: 0.8°.
const SQUARE: Unit = fx!(0.9999);
/// Two lines are parallel beyond this cosine: 0.08°.
const PARALLEL: Unit = fx!(0.999999);
/// Capsules whose axes agree to less than this cosine, 18°, touch at one point.
const ALONGSIDE: Unit = fx!(0.95);
/// Two lines touch while they are beside each other by the radius of their bends over this. The true
/// normal is then within 7° of the manifold's.
const BEND_PER_OFFSET: i32 = 8;

/// The manifold for what [`approach`](super::approach) found. Its points are in the shapes' frame.
pub(crate) fn touches(
    a: &Placed,
    b: &Placed,
    apart: &Separation,
    lead: Point,
    reach: &Reach,
) -> Option<Manifold> {
    let (a, mut apart) = (a.moved(-lead), *apart);
    let mut candidates = Candidates::new(apart.normal, lead);
    let is_one_point = match (a.shape, b.shape) {
        (Convex::Sphere(_), _) | (_, Convex::Sphere(_)) => true,
        (Convex::Capsule(_), Convex::Capsule(_)) => {
            a.axes.0[1].along(b.axes.0[1]).abs() < ALONGSIDE
        }
        _ => false,
    };
    if !is_one_point {
        square_up(&a, b, &mut apart, reach.slop);
        candidates.normal = apart.normal;
        let is_uneven = overlay(&a, b, &apart, &mut candidates, reach);
        thin_out(&mut candidates, is_uneven, reach.slop);
    }
    apart.add_if_missed(b, &mut candidates, reach);
    candidates.finish()
}

/// Keeps four of many points. On an uneven face they are those that a tilt would bring down first.
///
/// Points that are all about as deep are chosen by their places alone. If the deepest came first, they would
/// change as a stack sways, and keep it swaying.
#[inline(never)]
fn thin_out(candidates: &mut Candidates, is_uneven: bool, slop: Length) {
    let all = &candidates.touches;
    let least = all.iter().map(|touch| touch.separation).min();
    let Some(least) = least.filter(|_| all.len() > MAX_POINTS) else {
        return;
    };
    let mut choice = Candidates::new(candidates.normal, V3::ZERO);
    if is_uneven {
        choice = Candidates::uneven(candidates.normal, slop);
        choice.touches.clone_from(all);
    } else if all
        .iter()
        .all(|touch| touch.separation - least <= slop.half())
    {
        choice.touches.extend(all.iter().map(|&touch| Touch {
            separation: least,
            ..touch
        }));
    }
    if let Some(kept) = choice.finish() {
        candidates
            .touches
            .retain(|touch| kept.touches.iter().any(|kept| kept.point == touch.point));
    }
}

fn facet_of(placed: &Placed, direction: Direction) -> Facet {
    placed.shape.facet(placed.axes.inner_of(direction))
}

/// The outward normal of a face, in the shape's own frame.
fn normal_of(facet: &Facet) -> Option<Direction> {
    match facet.form {
        Form::Line(_) => None,
        Form::Polygon(normal) | Form::Disc(normal, _) => Some(normal),
    }
}

/// A search on a curved shape ends within a few thousandths of a radian. Where the normal of a face, or the
/// one between two lines, is as good, this takes that instead. A rolling body would be nudged at every step.
#[inline(never)]
fn square_up(a: &Placed, b: &Placed, apart: &mut Separation, slop: Length) {
    if !a.shape.is_curved() && !b.shape.is_curved() {
        return;
    }
    let (face_a, spine_a) = straights(a, apart.normal);
    let (face_b, spine_b) = straights(b, -apart.normal);
    let between_spines = spine_a
        .zip(spine_b)
        .and_then(|((on_a, along_a), (on_b, along_b))| {
            let normal = if along_a.along(along_b).abs() < PARALLEL {
                along_a.cross(along_b).direction()
            } else {
                (on_b.half() - on_a.half()).across(along_a).direction()
            }?;
            Some(normal.negated_if(normal.along(apart.normal).is_negative()))
        });
    for normal in [face_a, face_b.map(|normal| -normal), between_spines]
        .into_iter()
        .flatten()
    {
        if normal == apart.normal {
            return;
        }
        if normal.along(apart.normal) > SQUARE {
            let distance = gap_along(a, b, normal).distance;
            if distance >= apart.distance - slop.over(64) {
                (apart.normal, apart.distance) = (normal, distance);
                return;
            }
        }
    }
}

/// The normal of the face that faces `direction`, and a point and the direction of the axis or the edge
/// that the surface there bends about.
fn straights(
    placed: &Placed,
    direction: Direction,
) -> (Option<Direction>, Option<(Point, Direction)>) {
    if placed.shape.shows_line(placed.axes.inner_of(direction)) {
        return (None, Some((placed.centre, placed.axes.0[1])));
    }
    let facet = facet_of(placed, direction);
    let edge = match (facet.form, &facet.corners[..]) {
        (Form::Polygon(_), &[start, end, ..]) => (end - start)
            .direction()
            .map(|along| (placed.outer_of(start), placed.axes.outer_of(along))),
        _ => None,
    };
    (
        normal_of(&facet).map(|normal| placed.axes.outer_of(normal)),
        edge,
    )
}

/// Collects points in a frame whose z is the normal, and whose origin is B's nearest point.
struct Overlay<'a> {
    frame: Axes,
    apart: &'a Separation,
    candidates: &'a mut Candidates,
    reach: &'a Reach,
    /// How far outside a face a point still counts, so that equal faces keep their corners.
    slack: Length,
    is_uneven: bool,
}

/// Returns whether a face is uneven.
#[inline(never)]
fn overlay(
    a: &Placed,
    b: &Placed,
    apart: &Separation,
    candidates: &mut Candidates,
    reach: &Reach,
) -> bool {
    let (normal, tangent) = (apart.normal, apart.normal.perpendicular());
    let frame = Axes([tangent, normal.cross(tangent).round(), normal]);
    let stance = |placed: &Placed, is_b: bool| Stance {
        axes: frame.relative(&placed.axes),
        origin: placed.inner_of(apart.on_b),
        skin: placed.shape.rounding().negated_if(is_b),
    };
    let (stance_a, stance_b) = (stance(a, false), stance(b, true));
    let mut is_uneven = false;
    let [facet_a, facet_b] = [(a, normal), (b, -normal)].map(|(placed, direction)| {
        let uneven = match placed.shape {
            Convex::Hull(hull) if SHAPES => hull.uneven_facet(placed.axes.inner_of(direction)),
            _ => None,
        };
        is_uneven |= uneven.is_some();
        uneven.unwrap_or_else(|| facet_of(placed, direction))
    });
    // The lowest point of a disc is the one that is deepest in the other's face.
    let into = |facet: &Facet, stance: &Stance| {
        normal_of(facet).map(|normal| -stance.axes.outer_of(normal))
    };
    let (into_a, into_b) = (into(&facet_a, &stance_a), into(&facet_b, &stance_b));
    let patches = [
        Patch::new(facet_a, &stance_a, into_b.unwrap_or(Direction::Z)),
        Patch::new(facet_b, &stance_b, into_a.unwrap_or(-Direction::Z)),
    ];
    let mut overlay = Overlay {
        frame,
        apart,
        candidates,
        reach,
        slack: reach.slop.over(16),
        is_uneven,
    };

    let is_square = |(patch, into): (&Patch, Option<Direction>)| {
        !patch.is_line() && into.is_some_and(|into| into[2].abs() > SQUARE)
    };
    if !patches.iter().zip([into_a, into_b]).any(is_square) {
        overlay.add_alongside(&patches);
    }
    overlay.add_shared(&patches);
    is_uneven
}

impl Overlay<'_> {
    /// Any corner of an uneven face may be the one that bears the load.
    fn stride(&self, patch: &Patch) -> usize {
        if self.is_uneven { 1 } else { patch.stride() }
    }

    /// `point` is on B. Near the edge of a face, its plane can give a gap that is less than the least.
    fn add(&mut self, point: Point, gap: Length) {
        if gap <= self.reach.limit(self.apart.normal) {
            let point = self.apart.on_b + self.frame.outer_of(point);
            self.candidates
                .add(point, gap.max(self.apart.distance), self.reach);
        }
    }

    /// Adds a point of one patch that is over the other.
    fn add_over(&mut self, patches: &[Patch; 2], side: usize, point: Point) {
        let other = patches[1 - side].meet(point);
        let [on_a, on_b] = if side == 0 {
            [point, other]
        } else {
            [other, point]
        };
        self.add(on_b, on_b[2] - on_a[2]);
    }

    /// Adds every second corner of a patch, from `first`, that is over the other. Returns whether all were.
    fn add_corners(&mut self, patches: &[Patch; 2], side: usize, first: usize) -> bool {
        let mut all = !patches[side].corners.is_empty();
        for &corner in patches[side]
            .corners
            .iter()
            .step_by(self.stride(&patches[side]))
            .skip(first)
            .step_by(2)
        {
            if patches[1 - side].covers(corner, self.slack) {
                self.add_over(patches, side, corner);
            } else {
                all = false;
            }
        }
        all
    }

    /// Cuts the sides of one patch to the other, and adds the other's corners that are over the first.
    fn add_shared(&mut self, patches: &[Patch; 2]) {
        // A disc's sides are only chords, so it is the one that cuts.
        let rank = |side: usize| match patches[side].region {
            Region::Line(_) => (0, Fx::ZERO),
            Region::Polygon(_) => (1, Fx::ZERO),
            Region::Disc(_, radius) => (2, radius),
        };
        let (cut, cutter) = if rank(0) < rank(1) { (0, 1) } else { (1, 0) };
        if patches[cutter].is_line() {
            return;
        }
        // Four points of a disc that is wholly over the other patch are all that a manifold can keep.
        let disc = [cut, cutter].into_iter().find(|&side| rank(side).0 == 2);
        if disc.is_some_and(|side| self.add_corners(patches, side, 0)) {
            return;
        }
        let mut is_whole = true;
        if let [only] = patches[cut].corners[..] {
            is_whole = patches[cutter].covers(only, self.slack);
            if is_whole {
                self.add_over(patches, cut, only);
            }
        }
        for (index, (start, end)) in clip::sides(&patches[cut].corners).enumerate() {
            let shares = patches[cutter].clip([start, end], self.slack);
            is_whole &= shares == Some([Unit::ZERO, Unit::ONE]);
            if let Some([enter, leave]) = shares {
                if enter.is_positive() || index % self.stride(&patches[cut]) == 0 {
                    self.add_over(patches, cut, start.lerp(end, enter));
                }
                if leave < Unit::ONE || patches[cut].is_line() {
                    self.add_over(patches, cut, start.lerp(end, leave));
                }
            }
        }
        if !is_whole && !patches[cut].is_line() {
            self.add_corners(patches, cutter, 0);
            self.add_corners(patches, cutter, 1);
        }
    }

    /// Adds a point of B that is `offset` from a line of A, where the surfaces bend apart by this radius.
    fn add_beside(&mut self, point: Point, offset: Point, bend: Length) {
        let aside = flat(offset).length();
        if aside <= self.reach.slop.half() + bend.over(BEND_PER_OFFSET) {
            let share: Unit = aside.half().ratio(bend);
            self.add(point, offset[2] + aside.scaled(share.min(Unit::ONE)));
        }
    }

    /// Adds the point at which the patches' nearest sides cross, and the ends of the stretch along which they
    /// run together.
    fn add_alongside(&mut self, patches: &[Patch; 2]) -> Option<()> {
        let edge = |patch: &Patch| match (&patch.region, &patch.corners[..]) {
            (&Region::Line(bend), &[start, end]) => Some(([start, end], bend)),
            (Region::Polygon(_), &[start, end, ..]) => Some(([start, end], Fx::ZERO)),
            _ => None,
        };
        let (([start, end], bend_a), (ends_b, bend_b)) = (edge(&patches[0])?, edge(&patches[1])?);
        let along = flat(end - start).direction()?;
        let (length, bend) = ((end - start).along(along), bend_a + bend_b);
        let sideways = V3([-along[1], along[0], Fx::ZERO]);
        let asides = ends_b.map(|point| (point - start).along(sideways));
        if asides[0].is_negative() != asides[1].is_negative() {
            let on_b = clip::crossing(ends_b[0], ends_b[1], asides[0], asides[1]);
            let share: Unit = (on_b - start).along(along).ratio(length);
            if (Unit::ZERO..=Unit::ONE).contains(&share) {
                self.add(on_b, on_b[2] - start.lerp(end, share)[2]);
            }
        }
        let places = ends_b.map(|point| (point - start).along(along));
        for (own, other) in [(0, 1), (1, 0)] {
            let place = places[own].min(length).max(Fx::ZERO);
            let share: Unit = (place - places[own]).ratio(places[other] - places[own]);
            if !(Unit::ZERO..=Unit::ONE).contains(&share) {
                return None;
            }
            let on_b = ends_b[own].lerp(ends_b[other], share);
            self.add_beside(on_b, on_b - start.lerp(end, place.ratio(length)), bend);
        }
        Some(())
    }
}
