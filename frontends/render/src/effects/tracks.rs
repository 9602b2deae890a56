//! The ruts that wheels leave on the drawn ground, and the dust that they raise.

use glam::Vec3;
use heapless::Deque;
use truestep::{Body, BodyId};
use truestep_game::Game;

use super::footing::Footing;
use super::{Puff, drop_newest, push};
use crate::look::Look;
use crate::math::smoothstep;
use crate::noise::scatter;
use crate::rut::bared;
use crate::view::{float, to_fixed, to_float};
use crate::{Block, Colour, Rut, Veil, View};

/// Metres in a length of rut, and the lengths that are kept: 230 m of a jeep's drive.
const STRIDE: f32 = 0.45;
const MARKS: usize = 2048;
/// A wheel that is farther than this from its last mark, in metres, has jumped.
const JUMP: f32 = 2.0;
/// A rut is this many times as wide as its tyre, with the earth at its sides.
const WIDTH: f32 = 1.6;
/// Its depth in the softest ground, in radii of its wheel: 8 cm for the jeep.
const DEPTH: f32 = 0.2;
/// The share of the way to that depth that a wheel sinks in a second, at first.
const SINK_RATE: f32 = 12.0;
/// Metres within which a rut is a dent, and within which it is drawn at all.
const DENT_RANGE: f32 = 16.0;
const RANGE: f32 = 70.0;
const FADING_MARKS: f32 = 200.0;

/// Puffs that each wheel raises in a second.
const PUFF_RATE: u32 = 10;

/// A rut at one place: its two sides, and the way from the ground to its floor.
#[derive(Clone, Copy)]
struct Edge {
    sides: [truestep::Vec3; 2],
    sag: Vec3,
}

#[derive(Clone, Copy)]
struct Mark {
    born: u64,
    start: truestep::Vec3,
    /// The other three, from `start`.
    corners: [Vec3; 3],
    sags: [Vec3; 2],
    ground: Colour,
    strength: f32,
}

/// A wheel that is on soft ground.
#[derive(Clone, Copy)]
struct Trail {
    wheel: BodyId,
    /// Where its last whole mark ended. Its sides are not known until it has moved.
    middle: Option<truestep::Vec3>,
    edge: Option<Edge>,
    /// From there to the wheel.
    growing: Option<Mark>,
    /// How far the wheel has sunk.
    sag: Vec3,
}

impl Trail {
    fn is_near(&self, point: truestep::Vec3) -> bool {
        self.middle
            .is_some_and(|middle| to_float(point - middle).length() < JUMP)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Tracks {
    marks: Deque<Mark, MARKS>,
    trails: heapless::Vec<Trail, 32>,
}

impl Tracks {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.trails.clear();
    }

    pub fn go_back_to(&mut self, steps: u64) {
        drop_newest(&mut self.marks, |mark| mark.born > steps);
        // Each starts anew, but its wheel stays as deep as it was.
        for trail in &mut self.trails {
            (trail.middle, trail.edge, trail.growing) = (None, None, None);
        }
    }

    pub(super) fn follow_wheels<M: Block, B: AsRef<[u8]>>(
        &mut self,
        game: &Game<M, B>,
        raise: &mut dyn FnMut(Puff),
    ) {
        let before = core::mem::take(&mut self.trails);
        let easing = (SINK_RATE / game.rate() as f32).min(1.0);
        for wheel in game.world().vehicles().flat_map(|vehicle| vehicle.wheels()) {
            let old = before.iter().find(|trail| trail.wheel == wheel.id());
            let Some(footing) = Footing::of(game, &wheel) else {
                // A hop over a bump leaves no gap.
                match old.filter(|trail| trail.is_near(wheel.position())) {
                    Some(&trail) => {
                        _ = self.trails.push(Trail {
                            sag: trail.sag * (1.0 - easing),
                            ..trail
                        })
                    }
                    None => old
                        .and_then(|trail| trail.growing)
                        .into_iter()
                        .for_each(|mark| push(&mut self.marks, mark)),
                }
                continue;
            };
            let fresh = Trail {
                wheel: wheel.id(),
                middle: Some(footing.point),
                edge: None,
                growing: None,
                sag: old.map_or(Vec3::ZERO, |trail| trail.sag),
            };
            let mut trail = *old
                .filter(|trail| trail.is_near(footing.point))
                .unwrap_or(&fresh);
            let radius = Look::of_primitive(wheel.shape()).map_or(0.0, |look| look.scale.x);
            let floor = -footing.normal * (DEPTH * radius * footing.softness);
            trail.sag = trail.sag.lerp(floor, easing);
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
        let middle = trail.middle.unwrap_or(footing.point);
        let way = to_float(footing.point - middle);
        if way.length() < STRIDE / 8.0 {
            return;
        }
        let width = Look::of_primitive(wheel.shape()).map_or(0.2, |look| look.scale.y);
        let side = way.cross(footing.normal).normalize_or_zero() * (WIDTH * width / 2.0);
        let edge_at = |middle: truestep::Vec3, sag: Vec3| Edge {
            sides: [middle + to_fixed(side), middle - to_fixed(side)]
                .map(|point| footing.on_drawn_ground(game, point)),
            sag,
        };
        // A wheel that has turned back starts a new rut, or its faces would cross.
        let goes_on = |edge: &Edge| to_float(edge.sides[0] - edge.sides[1]).dot(side) > 0.0;
        let from = (trail.edge.filter(goes_on)).unwrap_or_else(|| edge_at(middle, Vec3::ZERO));
        let (to, start) = (edge_at(footing.point, trail.sag), from.sides[0]);
        let mark = Mark {
            born: game.steps(),
            start,
            corners: [to.sides[0], to.sides[1], from.sides[1]]
                .map(|corner| to_float(corner - start)),
            sags: [from.sag, to.sag],
            ground: footing.colour,
            strength: footing.softness,
        };
        trail.growing = Some(mark);
        if way.length() >= STRIDE {
            push(&mut self.marks, mark);
            (trail.middle, trail.edge, trail.growing) = (Some(footing.point), Some(to), None);
        }
    }

    /// How far from its body a wheel is drawn, so that it stands on the floor of its rut.
    pub fn sag_of(&self, wheel: BodyId) -> Vec3 {
        let trail = self.trails.iter().find(|trail| trail.wheel == wheel);
        trail.map_or(Vec3::ZERO, |trail| trail.sag)
    }

    pub fn dents(&self, view: &View, visit: &mut dyn FnMut(&Rut)) {
        self.within(DENT_RANGE, view, |rut, _| visit(rut));
    }

    pub fn veils(&self, view: &View, visit: &mut dyn FnMut(Veil)) {
        self.within(RANGE, view, |rut, distance| {
            visit(match distance < DENT_RANGE {
                true => rut.tread(smoothstep(DENT_RANGE, 0.7 * DENT_RANGE, distance)),
                false => rut.ribbon(smoothstep(RANGE, 0.7 * RANGE, distance)),
            });
        });
    }

    /// Visits the marks ahead of the eye, each with its distance.
    fn within(&self, range: f32, view: &View, mut visit: impl FnMut(&Rut, f32)) {
        let growing = self
            .trails
            .iter()
            .filter_map(|trail| trail.growing.as_ref());
        let (room, forward) = (MARKS - self.marks.len(), view.forward());
        for (mark, life) in self.marks.iter().chain(growing).zip(room..) {
            let start = view.relative(mark.start);
            let distance = start.length();
            if distance >= range || start.dot(forward) <= -JUMP {
                continue;
            }
            // The oldest fade before their room is taken.
            let freshness = |later: usize| ((life + later) as f32 / FADING_MARKS).min(1.0);
            let [b, c, d] = mark.corners.map(|corner| start + corner);
            let sag = |end: usize, at: Vec3| {
                mark.sags[end]
                    * (freshness(end) * smoothstep(DENT_RANGE, 0.75 * DENT_RANGE, at.length()))
            };
            let rut = Rut {
                corners: [start, b, c, d],
                sags: [sag(0, start), sag(1, b)],
                ground: mark.ground,
                strength: mark.strength * freshness(0),
                // Far ground is drawn coarser than the rut was laid.
                lift: 0.012 + 0.0008 * distance,
            };
            visit(&rut, distance);
        }
    }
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
        colour: bared(footing.colour).lerp(Colour::ONE, 0.4),
        opacity: 0.75 * amount * footing.softness,
    })
}
