//! The ruts that wheels leave on the drawn ground, and the dust that they raise.

use glam::Vec3;
use heapless::Deque;
use truestep::query::Ray;
use truestep::{Body, BodyId, BodyKind, Geometry, Real, Shape, real};
use truestep_game::Game;

use super::{Puff, drop_newest, push};
use crate::colour::{from_levels, hex, smoothstep};
use crate::look::Look;
use crate::noise::scatter;
use crate::terrain::Grid;
use crate::view::{float, to_fixed, to_float, to_local};
use crate::{Block, Colour, Stamp, Veil, View};

/// Metres in a length of rut, and the lengths that are kept: 230 m of a jeep's drive.
const STRIDE: f32 = 0.45;
const MARKS: usize = 2048;
/// A wheel that is farther than this from its last mark, in metres, has jumped.
const JUMP: f32 = 2.0;
/// One that is nearer than this to the ground is on it.
const GAP: Real = real!(0.06);
/// A rut is this many times as wide as its tyre, with the earth at its sides.
const WIDTH: f32 = 1.45;
/// Metres within which its lugs are drawn, and within which it is drawn at all.
const LUG_RANGE: f32 = 14.0;
const RANGE: f32 = 70.0;

/// For terrain and meshes that do not say how plain tracks are on them, or have no colour.
const USUAL_DEPTH: u8 = 128;
const EARTH: Colour = hex(0x9c8a5c);

/// Puffs that each wheel raises in a second.
const PUFF_RATE: u32 = 10;

/// The two sides of a rut at one place.
type Edge = [truestep::Vec3; 2];

#[derive(Clone, Copy)]
struct Mark {
    born: u64,
    start: truestep::Vec3,
    /// From `start`.
    corners: [Vec3; 4],
    colour: Colour,
    depth: f32,
}

/// A wheel that is on soft ground.
#[derive(Clone, Copy)]
struct Trail {
    wheel: BodyId,
    /// Where its last whole mark ended. Its sides are not known until it has moved.
    middle: truestep::Vec3,
    edge: Option<Edge>,
    /// From there to the wheel.
    growing: Option<Mark>,
}

#[derive(Default)]
pub(super) struct Tracks {
    marks: Deque<Mark, MARKS>,
    trails: heapless::Vec<Trail, 32>,
}

/// Where a wheel stands on ground that keeps tracks.
struct Footing<'a> {
    ground: Body<'a>,
    point: truestep::Vec3,
    normal: Vec3,
    colour: Colour,
    depth: f32,
}

impl Tracks {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.trails.clear();
    }

    pub fn go_back_to(&mut self, steps: u64) {
        drop_newest(&mut self.marks, |mark| mark.born > steps);
        self.trails.clear();
    }

    pub fn follow_wheels<M: Block, B: AsRef<[u8]>>(
        &mut self,
        game: &Game<M, B>,
        raise: &mut dyn FnMut(Puff),
    ) {
        let before = core::mem::take(&mut self.trails);
        for wheel in game.world().vehicles().flat_map(|vehicle| vehicle.wheels()) {
            let old = before.iter().find(|trail| trail.wheel == wheel.id());
            let Some(footing) = footing(game, &wheel) else {
                // A hop over a bump leaves no gap.
                let is_near =
                    |trail: &&Trail| to_float(wheel.position() - trail.middle).length() < JUMP;
                match old.filter(is_near) {
                    Some(&trail) => _ = self.trails.push(trail),
                    None => old
                        .and_then(|trail| trail.growing)
                        .into_iter()
                        .for_each(|mark| push(&mut self.marks, mark)),
                }
                continue;
            };
            let fresh = Trail {
                wheel: wheel.id(),
                middle: footing.point,
                edge: None,
                growing: None,
            };
            let mut trail = *old
                .filter(|trail| to_float(footing.point - trail.middle).length() < JUMP)
                .unwrap_or(&fresh);
            self.extend(&mut trail, game, &wheel, &footing);
            _ = self.trails.push(trail);
            let turn = game.steps() + 7 * u64::from(wheel.id().index());
            if turn.is_multiple_of((game.rate() / PUFF_RATE).max(1).into()) {
                dust(&wheel, &footing, game.steps()).map(&mut *raise);
            }
        }
    }

    fn extend<M: Block, B: AsRef<[u8]>>(
        &mut self,
        trail: &mut Trail,
        game: &Game<M, B>,
        wheel: &Body<'_>,
        footing: &Footing<'_>,
    ) {
        let way = to_float(footing.point - trail.middle);
        if way.length() < STRIDE / 8.0 {
            return;
        }
        let width = Look::of_primitive(wheel.shape()).map_or(0.2, |look| look.scale.y);
        let side = to_fixed(footing.normal.cross(way).normalize_or_zero() * (WIDTH * width / 2.0));
        let edge_at = |middle: truestep::Vec3| {
            [middle - side, middle + side].map(|point| on_drawn_ground(game, footing, point))
        };
        let (from, to) = (
            trail.edge.unwrap_or_else(|| edge_at(trail.middle)),
            edge_at(footing.point),
        );
        let mark = Mark {
            born: game.steps(),
            start: from[0],
            corners: [from[0], to[0], to[1], from[1]].map(|corner| to_float(corner - from[0])),
            colour: footing.colour,
            depth: footing.depth,
        };
        trail.growing = Some(mark);
        if way.length() >= STRIDE {
            push(&mut self.marks, mark);
            (trail.middle, trail.edge, trail.growing) = (footing.point, Some(to), None);
        }
    }

    pub fn veils(&self, view: &View, visit: &mut dyn FnMut(Veil)) {
        let growing = self
            .trails
            .iter()
            .filter_map(|trail| trail.growing.as_ref());
        let room = MARKS - self.marks.len();
        for (mark, life) in self.marks.iter().chain(growing).zip(room..) {
            let start = view.relative(mark.start);
            let distance = start.length();
            if distance < RANGE && start.dot(view.forward()) > -JUMP {
                // The oldest fade before their room is taken.
                let fade =
                    smoothstep(RANGE, 0.7 * RANGE, distance) * (life as f32 / 200.0).min(1.0);
                let stamp = if distance < LUG_RANGE {
                    Stamp::Tread
                } else {
                    Stamp::Rut
                };
                let mut veil = Veil::new(
                    mark.corners.map(|corner| start + corner),
                    stamp,
                    (mark.colour, mark.depth * fade),
                );
                // Far ground is drawn coarser than the rut was laid.
                veil.lift = 0.012 + 0.0008 * distance;
                visit(veil);
            }
        }
    }
}

fn footing<'a, M: Block, B: AsRef<[u8]>>(
    game: &'a Game<M, B>,
    wheel: &Body<'_>,
) -> Option<Footing<'a>> {
    let (world, art) = (game.world(), game.level().art());
    let contacts = world.contacts_of(wheel.id()).ok()?;
    let pressing = contacts.filter(|contact| {
        contact.bodies()[1].kind() == BodyKind::Static && contact.separation() < GAP
    });
    let contact = pressing.max_by_key(|contact| contact.impulse())?;
    let (ground, normal) = (contact.bodies()[1], -to_float(contact.normal()));
    // Under the hub, where the points of the contact may be at either shoulder.
    let drop = to_float(wheel.position() - contact.points().next()?.position).dot(normal);
    let point = wheel.position() - to_fixed(normal * drop);
    let slot = game.slot_of(ground.id())? as usize;
    let (own, stated) = (game.level().colour(slot), art.trim(slot).ground.tracks);
    let (colour, depth) = match geometry(game, &ground) {
        Some(Geometry::HeightField(field)) => {
            let [column, row] = Grid::new(field, None).cell_at(to_local(ground.pose(), point));
            let finish = art.finish(field.material_number(column, row));
            (
                finish.colour.or(own),
                finish.ground.tracks.unwrap_or(USUAL_DEPTH),
            )
        }
        Some(Geometry::Mesh(_)) => (own, stated.unwrap_or(USUAL_DEPTH)),
        _ => (own, stated?),
    };
    (depth > 0).then(|| Footing {
        ground,
        point,
        normal,
        colour: colour.map_or(EARTH, |own| bared(from_levels(own))),
        depth: f32::from(depth) / 255.0,
    })
}

/// Under grass there is earth.
fn bared(colour: Colour) -> Colour {
    if colour.y > 1.1 * colour.x.max(colour.z) {
        EARTH
    } else {
        colour
    }
}

fn geometry<'a, M: Block, B: AsRef<[u8]>>(
    game: &'a Game<M, B>,
    body: &Body<'_>,
) -> Option<Geometry<'a>> {
    match body.shape() {
        Shape::Geometry(id) => game.world().geometry_of(id).ok(),
        _ => None,
    }
}

/// A height map gives its drawn height at once. Anything else takes a ray, which walks a mesh's tree.
fn on_drawn_ground<M: Block, B: AsRef<[u8]>>(
    game: &Game<M, B>,
    footing: &Footing<'_>,
    point: truestep::Vec3,
) -> truestep::Vec3 {
    let pose = footing.ground.pose();
    if let Some(Geometry::HeightField(field)) = geometry(game, &footing.ground) {
        let grid = Grid::new(field, game.level().art().relief());
        return pose.transform(grid.surface_under(to_local(pose, point)));
    }
    let up = to_fixed(footing.normal);
    let hit = || {
        let ray = Ray::new(point + up * real!(0.2), -up, real!(0.4)).ok()?;
        game.world().posed(footing.ground.id()).ok()?.cast_ray(&ray)
    };
    hit().map_or(point, |hit| hit.point)
}

/// More at speed, and more still where the tread slips.
fn dust(wheel: &Body<'_>, footing: &Footing<'_>, born: u64) -> Option<Puff> {
    let (velocity, slip) = (
        to_float(wheel.velocity()),
        float(wheel.velocity_at(footing.point).length()),
    );
    let amount = smoothstep(3.0, 16.0, velocity.length() + 3.0 * slip);
    (amount > 0.05).then(|| Puff {
        born,
        start: footing.point + to_fixed(footing.normal * 0.15),
        velocity: 0.45 * velocity
            + footing.normal
            + 0.7 * scatter(wheel.id().index().into(), born as i64),
        colour: footing.colour.lerp(Colour::ONE, 0.4),
        opacity: 0.75 * amount * footing.depth,
    })
}
