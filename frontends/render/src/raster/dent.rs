//! A part of the first pass: presses ruts into the ground that has been drawn.

use core::array::from_fn;

use glam::{Vec3, Vec4};
use truestep::Lanes;

use super::Band;
use super::block::{choose_float, mask};
use super::lens::{Lens, Vertex};
use super::plain;
use super::scan::{Gradient, Triangle};
use super::surface::{packed, shade};
use crate::{Rut, Ruts};

pub(super) fn press(band: &mut Band, lens: &Lens, sun: Vec3, ruts: &Ruts) {
    let each_in_sight = |visit: &mut dyn FnMut(&Rut)| {
        ruts.for_each(&mut |rut| {
            let [a, b, _, d] = rut.corners;
            if lens.sight.may_see(a, b, 1.5 * a.distance(d)) {
                visit(rut);
            }
        });
    };
    each_in_sight(&mut |rut| {
        quad(lens, rut.mouth(), Vec4::ZERO, &mut |triangle, corners| {
            let nearness = triangle.gradient(corners.map(|corner| corner.nearness));
            Lanes::widest().accelerate(
                #[inline(always)]
                || cut(band, triangle, &nearness),
            );
        });
    });
    each_in_sight(&mut |rut| {
        for face in rut.faces() {
            let own = shade(face.colour, face.normal.into(), sun);
            quad(lens, face.corners, own, &mut |triangle, corners| {
                plain::fill(band, triangle, corners, packed::PATTERNED);
            });
        }
    });
}

fn quad(
    lens: &Lens,
    corners: [Vec3; 4],
    shade: Vec4,
    fill: &mut dyn FnMut(&Triangle, [&Vertex; 3]),
) {
    let [a, b, c, d] = corners.map(|corner| lens.vertex(corner.into(), shade));
    for corners in [[&a, &b, &c], [&a, &c, &d]] {
        lens.triangle(corners, &mut |triangle, corners| fill(triangle, corners));
    }
}

/// Sets back what is seen through a part of a mouth.
#[inline(always)]
fn cut(band: &mut Band, triangle: &Triangle, nearness: &Gradient<f32>) {
    let band = &mut band.reborrow();
    triangle.spans(
        #[inline(always)]
        |row, columns| {
            let (first, length) = (nearness.at(columns.start, row), columns.len() as i32);
            band.each_block(
                row,
                columns,
                #[inline(always)]
                |block| {
                    let before = *block.depths;
                    *block.depths = from_fn(|lane| {
                        let offset = length - block.left + lane as i32;
                        let near = first + nearness.per_column * offset as f32;
                        let behind = near / Ruts::SETBACK;
                        // What is farther still, the sky for one, is not the ground.
                        let is_ground = (near > before[lane]) & (behind < before[lane]);
                        choose_float(mask(is_ground & (offset < length)), behind, before[lane])
                    });
                },
            );
        },
    );
}
