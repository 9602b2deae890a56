//! A compound against anything, child by child.

use core::ops::ControlFlow;

use super::pairs::{on_convex, with_one_piece};
use super::patches::Patches;
use super::region::is_near;
use super::seam::{Seam, Setting};
use super::{Manifold, Manifolds, Reach, Visitor};
use crate::geometry::{GridBox, Part, Surface};
use crate::math::{Axes, Point, V3};
use crate::shape::Placed;
use crate::{Compound, Vec3};

/// A is the compound.
#[inline(never)]
pub(super) fn receive(
    a: &Surface<'_>,
    compound: &Compound<'_>,
    b: &Visitor,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let around_b = match b.surface {
        Surface::Convex(shape) => {
            let extent = Placed {
                shape,
                centre: V3::ZERO,
                axes: b.axes,
            }
            .extent();
            [-extent, extent]
        }
        _ => b
            .axes
            .box_around(b.surface.bounds().unwrap_or_default().map(Point::from_vec3)),
    };
    let region = GridBox::new(
        reach
            .sweep(around_b)
            .map(|corner| b.centre + corner.to_vec3()),
    );
    let mut patches = Patches::new([a, &b.surface], reach.slop);
    let _ = compound.bvh().walk(
        |node| node.overlaps(&region),
        |index| {
            let Part {
                shape,
                position,
                axes,
                ..
            } = compound.part(index);
            let visitor = Visitor {
                centre: axes.inner_of_far(b.centre - position),
                axes: axes.relative(&b.axes),
                ..*b
            };
            let mut own = Manifolds::default();
            on_convex(
                shape,
                &visitor,
                &Reach {
                    travel: axes.inner_of(reach.travel),
                    ..*reach
                },
                &mut own,
            );
            for manifold in own.iter_mut() {
                manifold.carry(&axes, V3::ZERO);
                manifold.parts[0] = index;
                match mended(manifold, a, Axes::IDENTITY, b.centre, reach) {
                    None => patches.add_manifold(manifold),
                    Some(other) => other.iter().for_each(|other| patches.add_manifold(other)),
                }
            }
            ControlFlow::Continue(())
        },
    );
    patches.finish(None, found);
}

/// B is the compound.
#[inline(never)]
pub(super) fn visit(
    a: &Surface<'_>,
    b: &Visitor,
    compound: &Compound<'_>,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let mut patches = Patches::new([a, &b.surface], reach.slop);
    let _ = compound.bvh().walk(
        |node| {
            is_near(
                a,
                b.centre,
                reach.sweep(b.axes.box_around(node.corners().map(Point::from_vec3))),
            )
        },
        |index| {
            let Part {
                shape,
                radius,
                position,
                axes,
            } = compound.part(index);
            let arm = b.axes.outer_of(Point::from_vec3(position));
            let child = Visitor {
                surface: Surface::Convex(shape),
                radius,
                centre: b.centre + arm.to_vec3(),
                axes: Axes(axes.0.map(|axis| b.axes.outer_of(axis))),
            };
            let mut own = Manifolds::default();
            with_one_piece(a, &child, reach, &mut own);
            patches.coarsened |= own.coarsened;
            for manifold in own.iter_mut() {
                manifold
                    .touches
                    .iter_mut()
                    .for_each(|touch| touch.point += arm);
                manifold.parts[1] = index;
                // A plane has no edge that could catch in a seam.
                let has_edges = !matches!(a, Surface::Plane);
                match has_edges
                    .then(|| mended(&manifold.flipped(), &b.surface, b.axes, Vec3::ZERO, reach))
                    .flatten()
                {
                    None => patches.add_manifold(manifold),
                    Some(other) => other
                        .iter()
                        .for_each(|other| patches.add_manifold(&other.flipped())),
                }
            }
            ControlFlow::Continue(())
        },
    );
    patches.finish(None, found);
}

/// [`Seam::outcome`] for a manifold of a child of A, which has these axes and has the origin at `origin`.
fn mended(
    manifold: &Manifold,
    surface: &Surface<'_>,
    axes: Axes,
    origin: Vec3,
    reach: &Reach,
) -> Option<Option<Manifold>> {
    let child = manifold.parts[0];
    let mut seam = Seam::new(manifold, V3::ZERO, reach.slop);
    seam.consult(
        &Setting {
            surface,
            axes,
            origin,
            parts: &|part| part != child,
        },
        &Setting {
            surface,
            axes,
            origin,
            parts: &|part| part == child,
        },
    );
    seam.outcome()
}
