//! Holds every pair of convex shapes to an `f64` oracle.

mod oracle;

use std::string::String;
use std::vec::Vec;

use self::oracle::*;
use super::*;
use crate::math::Direction;
use crate::{Real, Rng};

const REACH: Reach = Reach {
    travel: V3::ZERO,
    margin: fx!(0.02),
    slop: fx!(0.001),
};

fn float(length: Length) -> f64 {
    length.to_real().to_num()
}

/// Collects the worst of one kind of error, so that a failure shows all of them.
struct Worst {
    name: &'static str,
    limit: f64,
    errors: Vec<(f64, u32)>,
}

impl Worst {
    fn new(name: &'static str, limit: f64) -> Self {
        Self {
            name,
            limit,
            errors: Vec::new(),
        }
    }

    fn note(&mut self, case: u32, error: f64) {
        self.errors.push((error, case));
    }

    fn check<const N: usize>(all: [Self; N]) {
        let (mut report, mut passes) = (String::new(), true);
        for Self {
            name,
            limit,
            mut errors,
        } in all
        {
            errors.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (worst, rare) = (&errors[..4], errors[errors.len() / 100].0);
            passes &= worst[0].0 <= limit;
            report += &std::format!(
                "{name}: limit {limit:e}, 99% under {rare:.1e}, worst (error, case) {worst:.6?}\n"
            );
        }
        std::print!("{report}");
        assert!(passes);
    }
}

/// The last two digits of `case` are the kinds. Half-extents are from a fifth of `size` to all of it.
fn any_pair(case: u32, sizes: [f64; 2]) -> (Rng, Model, Model) {
    let mut rng = Rng::new(case.into());
    let [a, b] =
        [(case / KINDS % KINDS, sizes[0]), (case % KINDS, sizes[1])].map(|(kind, size)| {
            let size = if matches!(kind, HULL | TRIANGLE) {
                size.min(150.0)
            } else {
                size
            };
            let half = [0; 3].map(|_| between(&mut rng, size / 5.0, size));
            Model::any(&mut rng, kind, half)
        });
    let b = b.turned(any_axes(&mut rng));
    (rng, a, b)
}

/// The normal from a sharp edge to a point is only known to a micrometre over their distance.
fn has_normal(case: u32, distance: f64) -> bool {
    distance > 0.1 || !(case.is_multiple_of(KINDS) || (case / KINDS).is_multiple_of(KINDS))
}

/// Sets A so that it is `gap` from B: at a corner or an edge, or somewhere over a face.
fn set_against(rng: &mut Rng, a: Model, b: &Model, gap: f64) -> Model {
    let way: Direction = fixed(any_direction(rng));
    let far = floats(a.placed.support(way));
    let start = match rng.below(2) {
        0 => plus(far, floats(b.placed.support(-way)), -1.0),
        _ => plus(
            floats(way.reach(b.placed.shape.radius())),
            far,
            between(rng, 0.3, 1.0),
        ),
    };
    let a = a.at(start.map(|part| -part));
    let apart = separation(&a.placed, &b.placed);
    let centre = plus(
        floats(a.placed.centre),
        floats(apart.normal),
        float(apart.distance) - gap,
    );
    a.at(centre)
}

/// `place` puts A. Errors are in metres.
fn check_separations(
    cases: u32,
    sizes: [f64; 2],
    limits: [f64; 3],
    place: impl Fn(&mut Rng, Model, &Model) -> Model,
) {
    let mut true_of_normal = Worst::new("distance along its normal", limits[0]);
    let mut widest = Worst::new("distance", limits[1]);
    let mut witness = Worst::new("points", limits[2]);
    for case in 0..cases {
        let (mut rng, a, b) = any_pair(case, sizes);
        let a = a.turned(any_axes(&mut rng));
        let a = place(&mut rng, a, &b);
        let apart = separation(&a.placed, &b.placed);
        let (normal, distance) = (floats(apart.normal), float(apart.distance));
        if has_normal(case, distance) {
            true_of_normal.note(case, (a.gap_along(&b, normal) - distance).abs());
        }
        widest.note(case, a.gap(&b, normal, &mut rng) - distance);
        witness.note(
            case,
            a.gap(&Model::point(floats(apart.on_a)), normal, &mut rng)
                .abs(),
        );
        witness.note(
            case,
            Model::point(floats(apart.on_b))
                .gap(&b, normal, &mut rng)
                .abs(),
        );
    }
    Worst::check([true_of_normal, widest, witness]);
}

#[test]
fn shapes_that_are_apart_have_their_true_distance() {
    check_separations(600, [1.0; 2], [1e-5, 1e-5, 5e-3], |rng, a, b| {
        let gap = between(rng, 0.0, 1.0).powi(4) * 3.0;
        set_against(rng, a, b, gap)
    });
}

#[test]
fn shapes_that_just_overlap_have_their_true_depth() {
    check_separations(1000, [1.0; 2], [1e-5, 2e-5, 2e-3], |rng, a, b| {
        let depth = between(rng, 0.0, 1.0).powi(4) * 0.02;
        set_against(rng, a, b, -depth)
    });
}

#[test]
fn shapes_that_are_deep_in_each_other_have_their_true_depth() {
    check_separations(1000, [1.0; 2], [1e-5, 2e-4, 2e-3], |rng, a, _| {
        let offset = [0.0, 0.1, 0.5, 0.5][rng.below(4) as usize];
        a.at(plus([0.0; 3], any_direction(rng), offset))
    });
}

#[test]
fn small_shapes_are_measured_as_well() {
    check_separations(300, [0.025; 2], [1e-5, 2e-5, 5e-4], |rng, a, b| {
        let gap = between(rng, -0.001, 0.001);
        set_against(rng, a, b, gap)
    });
}

#[test]
fn a_metre_is_measured_against_two_kilometres() {
    check_separations(700, [1000.0, 1.0], [1e-4, 2e-4, 2e-2], |rng, a, b| {
        let gap = between(rng, -0.01, 0.01);
        set_against(rng, a, b, gap)
    });
}

#[test]
fn manifolds_have_the_true_gap_and_points_on_both_shapes() {
    let mut depth = Worst::new("least separation", 3e-4);
    let mut direction = Worst::new("gap along the normal", 3e-4);
    let mut on_b = Worst::new("points off B", 1e-3);
    let mut on_a = Worst::new("touching points off A", 1e-3);
    // Two boxes that are apart have no manifold until one is over a face of the other.
    for case in (0..900).filter(|case| case % (KINDS * KINDS) != BOX * KINDS + BOX) {
        let (mut rng, a, b) = any_pair(case, [if case < 600 { 1.0 } else { 1000.0 }, 1.0]);
        let gap = between(&mut rng, -0.002, 0.002);
        let a = set_against(&mut rng, a, &b, gap);
        let found = manifold(a.placed.shape, -a.placed.centre, &b.placed, &REACH);
        let found = found.unwrap_or_else(|| panic!("case {case} has no contact"));
        let normal = floats(found.normal);
        let want = a.gap(&b, normal, &mut rng);
        depth.note(case, (float(found.least_separation()) - want).abs());
        if has_normal(case, want) {
            direction.note(case, want - a.gap_along(&b, normal));
        }
        // A round B is held on the line that faces the normal, which may be a little beside A's edge.
        let beside = match b.placed.shape {
            Convex::Cylinder(_) | Convex::Wheel(_) | Convex::Cone(_) => {
                b.placed.shape.half_extents()[0]
            }
            shape => shape.rounding(),
        };
        for touch in &found.touches {
            let (point, separation) = (floats(touch.point), float(touch.separation));
            on_b.note(case, Model::point(point).gap(&b, normal, &mut rng));
            if separation < want + 0.0005 {
                on_a.note(
                    case,
                    a.gap(
                        &Model::point(plus(point, normal, -separation)),
                        normal,
                        &mut rng,
                    ) - float(beside) / 8.0,
                );
            }
        }
    }
    Worst::check([depth, direction, on_b, on_a]);
}

#[test]
fn a_shape_that_is_set_down_flat_is_held_all_round() {
    const FLAT: [u32; 6] = [BOX, ROUNDED_BOX, CYLINDER, WHEEL, CONE, HULL];
    let mut rng = Rng::new(1);
    for case in 0..216 {
        let (floor, kind) = (FLAT[case % 6], FLAT[case / 6 % 6]);
        let [a, b] = [(floor, [3.0, 0.1, 3.0]), (kind, [0.5, 0.2, 0.5])].map(|(kind, half)| {
            core::iter::repeat_with(|| Model::any(&mut rng, kind, half))
                .find(|model| {
                    model.placed.facing(-Direction::Y).iter().all(|point| {
                        point[1] == model.placed.support(-Direction::Y)[1]
                            && float(point[0].abs().max(point[2].abs())) > half[0] * 0.6
                    })
                })
                .unwrap()
        });
        let upside_down = Axes([Direction::X, -Direction::Y, -Direction::Z]);
        let a = a.turned(upside_down);
        let height = b.placed.support(-Direction::Y)[1] - a.placed.support(Direction::Y)[1];
        let a = a.at([
            between(&mut rng, -0.5, 0.5),
            float(height) + 0.0002,
            between(&mut rng, -0.5, 0.5),
        ]);
        let found = manifold_of(&a.placed, &b.placed, &REACH).unwrap();
        assert!(
            floats(found.normal)[1] > 0.999_999_9,
            "case {case}: {found:?}"
        );
        for turn in 0..16 {
            let (sin, cos) = (f64::from(turn) * 0.4).sin_cos();
            let reaches =
                |touch: &crate::collide::Touch| dot(floats(touch.point), [cos, 0.0, sin]) > 0.1;
            assert!(found.touches.iter().any(reaches), "case {case}: {found:?}");
        }
    }
}

/// With overflow checks on, this tests every sum.
#[test]
fn no_size_or_speed_overflows() {
    for case in 0..20_000 {
        let mut rng = Rng::new(case.into());
        let [a, b] = [
            (case / KINDS % KINDS, 0.0005, 1000.0),
            (case % KINDS, 0.005, 50.0),
        ]
        .map(|(kind, least, most)| {
            let (least, most) = match kind {
                // Hulls take long to build.
                HULL if case % 1000 < 100 || case % 1100 < 100 => (0.005, f64::min(most, 200.0)),
                HULL | TRIANGLE => (least, f64::min(most, 100.0)),
                WHEEL => (0.005, 50.0),
                _ => (least, most),
            };
            let kind = if kind == HULL && least != 0.005 {
                CONE
            } else {
                kind
            };
            let half = [0; 3]
                .map(|_| [least, 1.0, most, between(&mut rng, least, most)][rng.below(4) as usize]);
            Model::any(
                &mut rng,
                kind,
                if kind == HULL {
                    half.map(|half| half.max(0.5))
                } else {
                    half
                },
            )
        });
        let b = b.turned(any_axes(&mut rng));
        let reach = Reach {
            travel: fixed(plus(
                [0.0; 3],
                any_direction(&mut rng),
                [0.0, 1.0, 59.0][rng.below(3) as usize],
            )),
            margin: [fx!(0.02), fx!(175)][rng.below(2) as usize],
            slop: [Fx(25), fx!(0.005)][rng.below(2) as usize],
        };
        let span = float(b.placed.shape.radius() + reach.margin);
        let offset = fixed(floats(a.placed.shape.half_extents()).map(|half| {
            [0.0, half, -half, between(&mut rng, -half, half)][rng.below(4) as usize]
                + span * [0.0, between(&mut rng, -1.0, 1.0)][rng.below(2) as usize]
        }));
        if let Some(found) = manifold(a.placed.shape, offset, &b.placed, &reach) {
            assert!(
                found.normal.length().to_real().dist(Real::ONE) < 1e-7,
                "case {case}: {found:?}"
            );
        }
    }
}

/// [`manifold`] for two shapes that are anywhere in one frame. The result is in that frame.
fn manifold_of(a: &Placed, b: &Placed, reach: &Reach) -> Option<Manifold> {
    let visitor = Placed {
        shape: b.shape,
        centre: V3::ZERO,
        axes: a.axes.relative(&b.axes),
    };
    let reach = Reach {
        travel: a.axes.inner_of(reach.travel),
        ..*reach
    };
    let mut found = manifold(a.shape, a.inner_of(b.centre), &visitor, &reach)?;
    found.carry(&a.axes, b.centre);
    Some(found)
}
