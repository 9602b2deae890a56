//! A height field as nested rings of cells, each twice as wide as the last, as in [`Terrain::patches`] but far fewer.

use super::fixed::{FINE_BITS, METRE_BITS, Triple, mix, triple};
use super::plotter::{COLOUR_BITS, Corner, Plotter};
use crate::Terrain;
use crate::noise::scramble;
use crate::terrain::{EARTH, ROCK};
use crate::view::to_fixed;

/// Cells from the middle of a ring to its edge. Even, so that it ends on the next one's grid.
const REACH: i64 = 6;
const SIDE: usize = 2 * REACH as usize + 1;
/// Metres ahead of the eye at which the cells are finest: under the player.
const AHEAD: f32 = 6.0;

/// Ground whose normal rises less than these 256ths is bare earth, and rock.
const EARTH_RISE: i32 = 232;
const ROCK_RISE: i32 = 196;

pub(super) fn plot(plotter: &mut Plotter<'_>, terrain: &Terrain<'_>) {
    let (grid, placing) = (&terrain.grid, plotter.to_screen.after(&terrain.to_world));
    let ahead = terrain.to_world.matrix3.transpose() * plotter.sight.axes.z_axis * AHEAD;
    let focus = terrain.eye + to_fixed(ahead.into());
    let focus = [(focus.x, 0), (focus.z, 1)].map(|(metres, axis)| {
        metres.saturating_sub(grid.corner[axis]).to_bits() / grid.cell[axis].to_bits()
    });
    let (mut stride, mut inner) = (1, [[0; 2]; 2]);
    while (0..2).any(|axis| inner[0][axis] > 0 || inner[1][axis] < grid.last[axis]) {
        let low = focus.map(|sample| ((sample + stride) & !(2 * stride - 1)) - REACH * stride);
        let mut rows = [[Corner::default(); SIDE]; 2];
        for down in 0..SIDE {
            let [even, odd] = &mut rows;
            let (upper, lower) = if down % 2 == 0 {
                (odd, even)
            } else {
                (even, odd)
            };
            for (across, corner) in lower.iter_mut().enumerate() {
                // On the ring's edge every second point moves onto its neighbour, which closes the seam.
                let is_edge = |step: usize| step == 0 || step == SIDE - 1;
                let steps = [(across, down), (down, across)]
                    .map(|(own, other)| own & !usize::from(is_edge(other)));
                let point = grid.vertex(
                    low[0] + steps[0] as i64 * stride,
                    low[1] + steps[1] as i64 * stride,
                ) - terrain.eye;
                let point = point
                    .to_array()
                    .map(|part| (part.to_bits() >> (32 - METRE_BITS)) as i32);
                *corner = plotter.corner(placing.apply::<FINE_BITS>(point));
            }
            for across in (1..SIDE).filter(|_| down > 0) {
                let cell = [
                    low[0] + (across as i64 - 1) * stride,
                    low[1] + (down as i64 - 1) * stride,
                ];
                let is_drawn =
                    (0..2).all(|axis| (inner[0][axis]..inner[1][axis]).contains(&cell[axis]));
                let is_on = (0..2).all(|axis| (1 - stride..grid.last[axis]).contains(&cell[axis]));
                if is_on && !is_drawn {
                    let middle = cell.map(|sample| (sample + stride / 2).max(0));
                    let corners = [
                        &upper[across - 1],
                        &lower[across - 1],
                        &upper[across],
                        &lower[across],
                    ];
                    // At the ring's last corner the usual split would leave a triangle on its edge.
                    let order = if across.min(down) == SIDE - 1 {
                        [1, 3, 0, 2]
                    } else {
                        [0, 1, 2, 3]
                    };
                    plot_cell(plotter, terrain, middle, order.map(|index| corners[index]));
                }
            }
        }
        (inner, stride) = (
            [low, low.map(|sample| sample + 2 * REACH * stride)],
            2 * stride,
        );
    }
}

/// It is split as the engine splits it.
#[inline(never)]
fn plot_cell(
    plotter: &mut Plotter<'_>,
    terrain: &Terrain<'_>,
    middle: [i64; 2],
    [first, below, beside, last]: [&Corner; 4],
) {
    if Corner::all_miss([first, below, beside, last]) {
        return;
    }
    let [column, row] = terrain.grid.cell_under(middle);
    if terrain.grid.field.is_hole(column, row) {
        return;
    }
    let number = terrain.grid.field.material_number(column, row);
    let own = terrain
        .art
        .filter(|_| number != 0)
        .and_then(|art| art.finish(number).colour);
    // With no texture, this is what shows speed.
    let speckle = 256 + (scramble(middle[0], middle[1]) >> 27);
    let colour = |rise: i32| -> Triple {
        let wild = || {
            let bare = triple(if rise < ROCK_RISE { ROCK } else { EARTH }, COLOUR_BITS);
            mix(
                triple(terrain.colour, COLOUR_BITS),
                bare,
                (8 * (EARTH_RISE + 12 - rise)).clamp(0, 256),
            )
        };
        own.map_or_else(wild, |own| own.map(i32::from))
            .map(|part| (part * speckle) >> 8)
    };
    for corners in [[first, below, beside], [beside, below, last]] {
        plotter.polygon(corners, colour);
    }
}
