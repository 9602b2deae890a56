//! A height field as patches of triangles: fine near the eye, coarser far away, with no cracks.
//!
//! The patches lie in nested square rings about the eye, each with cells twice as wide as the one
//! inside it (after Losasso and Hoppe's geometry clipmaps). On a ring's outer edge every second
//! point moves onto its neighbour, so both sides of a seam share exactly the same edges.

mod grid;
mod tint;

use glam::{Affine3A, Vec2, Vec3, Vec3A};
use truestep::{Body, HeightField, Pose, Shape};
use truestep_game::Game;
use truestep_game::art::{Art, Texture};

use crate::colour::{from_levels, hex, texel_at};
use crate::model::paint;
use crate::view::{float, to_float, to_local};
use crate::{Block, Colour, View};
pub(crate) use grid::Grid;
use tint::Mottle;
pub(crate) use tint::{EARTH, ROCK};

/// Cells along an edge of a patch.
const PATCH: usize = 8;
/// Points in a [`Patch`].
pub const PATCH_POINTS: usize = (PATCH + 1) * (PATCH + 1);

/// Pixels that a cell may span where its ring begins.
const CELL_PIXELS: f32 = 34.0;

/// Slopes are lit as if they were this many times as steep, or gentle ones would look flat.
const RELIEF: f32 = 1.7;

/// A height field, placed about the eye.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub(crate) grid: Grid<'a>,
    pub(crate) art: Option<&'a Art<'a>>,
    photo: Option<Texture<'a>>,
    shine_map: Option<Texture<'a>>,
    /// In the field's frame.
    pub(crate) eye: truestep::Vec3,
    pub(crate) to_world: Affine3A,
    pub(crate) colour: Colour,
}

impl core::fmt::Debug for Terrain<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Terrain")
            .field("field", &self.grid.field)
            .finish_non_exhaustive()
    }
}

/// A square of 8 x 8 cells.
#[derive(Debug)]
pub struct Patch {
    /// Row by row. Some coincide, at seams and at the field's edge.
    pub points: [Point; PATCH_POINTS],
    /// A bit for each cell that is a hole, row by row.
    holes: u64,
}

/// A corner of a cell.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Point {
    /// Metres from the eye.
    pub position: Vec3,
    /// A unit normal for lighting. It leans further than the ground, as on a shaded relief map.
    pub normal: Vec3,
    /// Its material's. With none it is greener in hollows, drier on heights, and bare where it is steep. With a
    /// [photo](Terrain::photo), it multiplies that.
    pub colour: Colour,
    /// Across and down the photo, from 0 to 1.
    pub uv: Vec2,
    /// From 0 for matt to 1 for a mirror.
    pub shine: f32,
    /// The share of its colour that is the scene in the [`Mirror`](crate::Mirror).
    pub mirror: f32,
}

impl Patch {
    /// Indices into `points`, anticlockwise from above. Cells are split as the engine splits them.
    /// Holes have none.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let holes = self.holes;
        let solid = (0..2 * PATCH * PATCH).filter(move |triangle| holes >> (triangle / 2) & 1 == 0);
        solid.map(|triangle| {
            let cell = triangle / 2;
            let first = cell + cell / PATCH;
            let (beside, below) = (first + 1, first + PATCH + 1);
            match triangle % 2 {
                0 => [first, below, beside],
                _ => [beside, below, below + 1],
            }
        })
    }
}

/// Sample indices from `low` up to `high`, as (column, row).
#[derive(Clone, Copy, Default)]
struct Square {
    low: [i64; 2],
    high: [i64; 2],
}

impl Square {
    fn holds(&self, at: [i64; 2]) -> bool {
        (0..2).all(|axis| (self.low[axis]..self.high[axis]).contains(&at[axis]))
    }
}

impl<'a> Terrain<'a> {
    /// The colour of grass, for a terrain that has no other.
    pub const GRASS: Colour = hex(0x698a42);

    /// The field of a body at `pose`, as seen from `view`. `colour` is that of its gentle ground.
    pub fn new(field: HeightField<'a>, pose: Pose, view: &View, colour: Colour) -> Self {
        Self {
            grid: Grid::new(field, None),
            art: None,
            photo: None,
            shine_map: None,
            eye: to_local(pose, view.eye),
            to_world: Affine3A::from_quat(crate::view::rotation(pose)),
            colour,
        }
    }

    /// Gives it a level's finer heights, its photo, its shine map, and the colours of its materials.
    #[must_use]
    pub fn with_art(self, art: &'a Art<'a>) -> Self {
        Self {
            grid: Grid::new(self.grid.field, art.relief()),
            art: Some(art),
            photo: art.photo(),
            shine_map: art.shine_map(),
            ..self
        }
    }

    /// That of a game's body, if it is a height field.
    pub(crate) fn of_body<M: Block, B: AsRef<[u8]>>(
        game: &'a Game<M, B>,
        art: &'a Art<'a>,
        (body, pose): (&Body<'_>, Pose),
        view: &View,
    ) -> Option<Self> {
        let Shape::Geometry(id) = body.shape() else {
            return None;
        };
        let field = game.world().height_field(id).ok()?;
        let stated = (game.source_of(body.id())).and_then(|slot| game.level().body_colour(slot));
        let colour = stated
            .or(art.finish(0).colour)
            .map_or(Self::GRASS, from_levels);
        Some(Self::new(field, pose, view, colour).with_art(art))
    }

    /// The colour of the sample next to the eye, before any light.
    pub(crate) fn colour_under_eye(&self) -> Colour {
        let [column, row] = self.grid.nearest_sample(self.eye);
        let point = self.point(column, row);
        let texel = self.photo.and_then(|photo| texel_at(photo, point.uv));
        texel.map_or(point.colour, |[red, green, blue, _]| {
            from_levels([red, green, blue])
        })
    }

    /// The picture that covers it.
    pub fn photo(&self) -> Option<Texture<'a>> {
        self.photo
    }

    /// Whether any of its materials is ice.
    pub(crate) fn has_mirror(&self) -> bool {
        (self.art).is_some_and(|art| art.finishes().any(|finish| finish.ground.mirror > 0))
    }

    /// Visits the patches, nearest ring first.
    ///
    /// `focal_length` is the pixels that a metre covers from a metre away. A patch is built only if
    /// `wanted(from, to, radius)` accepts a capsule that holds it.
    pub fn patches(
        &self,
        focal_length: f32,
        wanted: &dyn Fn(Vec3, Vec3, f32) -> bool,
        visit: &mut dyn FnMut(&Patch),
    ) {
        // In patches from the centre to the edge. Even, so that a ring ends on the next one's grid,
        // and at least 4, so that it ends inside the next one.
        let reach = ((focal_length / CELL_PIXELS / PATCH as f32) as i64 + 1).clamp(2, 8) * 2;
        let Grid {
            last,
            cell,
            corner: first,
            ..
        } = self.grid;
        let eye = [
            (self.eye.x.saturating_sub(first[0]), 0),
            (self.eye.z.saturating_sub(first[1]), 1),
        ]
        .map(|(metres, axis)| metres.to_bits() / cell[axis].to_bits());

        let (mut stride, mut inner) = (1, Square::default());
        while !(inner.holds([0, 0]) && inner.holds(last.map(|last| last - 1))) {
            let span = stride * PATCH as i64;
            let centre = eye.map(|eye| (eye + span).div_euclid(2 * span) * 2 * span);
            let ring = Square {
                low: centre.map(|centre| centre - reach * span),
                high: centre.map(|centre| centre + reach * span),
            };
            let starts = |axis: usize| {
                (ring.low[axis].max(0)..ring.high[axis].min(last[axis])).step_by(span as usize)
            };
            for corner in starts(1).flat_map(|row| starts(0).map(move |column| [column, row])) {
                if !inner.holds(corner) && self.is_wanted(corner, span, wanted) {
                    visit(&self.patch(corner, stride, &ring));
                }
            }
            (stride, inner) = (stride * 2, ring);
        }
    }

    /// A sample about the eye, in the field's axes. Past the field's edge it is the nearest one.
    #[inline]
    fn sample(&self, column: i64, row: i64) -> Vec3A {
        to_float(self.grid.vertex(column, row) - self.eye).into()
    }

    /// The field's lowest and highest possible heights above the eye.
    fn heights(&self) -> [f32; 2] {
        self.grid
            .heights
            .map(|height| float(height.saturating_sub(self.eye.y)))
    }

    fn is_wanted(
        &self,
        corner: [i64; 2],
        span: i64,
        wanted: &dyn Fn(Vec3, Vec3, f32) -> bool,
    ) -> bool {
        let near = self.sample(corner[0], corner[1]);
        let far = self.sample(corner[0] + span, corner[1] + span);
        let [from, to] = self.heights().map(|height| {
            self.to_world
                .transform_vector3a(near.midpoint(far).with_y(height))
                .into()
        });
        wanted(from, to, (far - near).with_y(0.0).length() / 2.0)
    }

    fn patch(&self, corner: [i64; 2], stride: i64, ring: &Square) -> Patch {
        let points = core::array::from_fn(|index| {
            let steps = [index % (PATCH + 1), index / (PATCH + 1)];
            let mut at = [0, 1].map(|axis| corner[axis] + steps[axis] as i64 * stride);
            for (across, along) in [(0, 1), (1, 0)] {
                if at[across] == ring.low[across] || at[across] == ring.high[across] {
                    at[along] &= !stride;
                }
            }
            let last = self.grid.last;
            self.point(at[0].min(last[0]), at[1].min(last[1]))
        });
        // A coarse cell is a hole if the one at its middle is.
        let is_hole = |&cell: &usize| {
            let steps = [cell % PATCH, cell / PATCH];
            let middle = [0, 1].map(|axis| corner[axis] + steps[axis] as i64 * stride + stride / 2);
            let [column, row] = self.grid.cell_under(middle);
            self.grid.field.is_hole(column, row)
        };
        let holes = (0..PATCH * PATCH)
            .filter(is_hole)
            .map(|cell| 1 << cell)
            .sum();
        Patch { points, holes }
    }

    fn point(&self, column: i64, row: i64) -> Point {
        let position = self.sample(column, row);
        let east = self.sample(column + 1, row) - self.sample(column - 1, row);
        let south = self.sample(column, row + 1) - self.sample(column, row - 1);
        let normal = south.cross(east).normalize();

        let [cell_column, cell_row] = self.grid.cell_under([column, row]);
        let number = self.grid.field.material_number(cell_column, cell_row);
        let finish = self.art.map(|art| art.finish(number)).unwrap_or_default();
        let mottle = || Mottle::at(column, row);
        let colour = match finish.colour {
            _ if self.photo.is_some() => Vec3::ONE,
            Some(own) if number != 0 => mottle().over(from_levels(own)),
            _ => {
                let [low, high] = self.heights();
                let wild = mottle().wild(
                    self.colour,
                    (position.y - low) / (high - low).max(1.0),
                    normal.y,
                );
                mottle().over(paint(self.grid.field.material(cell_column, cell_row)).over(wild))
            }
        };
        // A photo has the real relief's shadows in it already.
        let relief = if self.photo.is_some() { 1.0 } else { RELIEF };
        let [columns, rows] = self.grid.last;
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let mapped = self.shine_map.and_then(|map| Some(texel_at(map, uv)?[0]));
        Point {
            position: self.to_world.transform_vector3a(position).into(),
            normal: self
                .to_world
                .transform_vector3a(normal.with_y(normal.y / relief).normalize())
                .into(),
            colour,
            uv,
            shine: f32::from(mapped.unwrap_or(finish.shine)) / 255.0,
            mirror: f32::from(finish.ground.mirror) / 255.0,
        }
    }
}
