//! A compound against anything, child by child.

use core::ops::ControlFlow;

use super::pairs::{is_near, on_convex, with_one_piece};
use super::patches::Patches;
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
    let whole = Setting {
        surface: a,
        axes: Axes::IDENTITY,
        origin: b.centre,
    };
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
                if is_exposed(manifold, &whole, reach) {
                    patches.add_manifold(manifold);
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
    let whole = Setting {
        surface: &b.surface,
        axes: b.axes,
        origin: Vec3::ZERO,
    };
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
                if matches!(a, Surface::Plane) || is_exposed_on_b(manifold, &whole, reach) {
                    patches.add_manifold(manifold);
                }
            }
            ControlFlow::Continue(())
        },
    );
    patches.finish(None, found);
}

/// Whether a manifold of one child of A is not hidden by another. It may be turned.
fn is_exposed(manifold: &mut Manifold, whole: &Setting<'_>, reach: &Reach) -> bool {
    let (seam, child) = (Seam::new(manifold, V3::ZERO, reach.slop), manifold.parts[0]);
    let cover = seam.cover(whole, &|part| part != child);
    cover.is_none_or(|cover| seam.mend(manifold, cover, whole, &|part| part == child))
}

fn is_exposed_on_b(manifold: &mut Manifold, whole: &Setting<'_>, reach: &Reach) -> bool {
    let mut flipped = manifold.clone();
    flipped.flip();
    let is_exposed = is_exposed(&mut flipped, whole, reach);
    if flipped.normal != -manifold.normal {
        flipped.flip();
        *manifold = flipped;
    }
    is_exposed
}
