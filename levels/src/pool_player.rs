//! A player of the level `pool`, for its golden replay. It tries shots in its head, by rolling back, and plays the
//! first that goes well.

extern crate alloc;

use alloc::vec::Vec;

use truestep::math::{atan2, mul};
use truestep::{Controls, Real, Vec3, real, vec3};
use truestep_game::{Game, Input, Outcome};

type Table<'a> = Game<Vec<u64>, &'a [u8]>;

/// These three are as in the level's source.
const BALL: Real = real!(0.0572);
const POCKETS: [Vec3; 6] = [
    vec3!(-1, 0, -0.5),
    vec3!(-1, 0, 0.5),
    vec3!(0, 0, -0.52),
    vec3!(0, 0, 0.52),
    vec3!(1, 0, -0.5),
    vec3!(1, 0, 0.5),
];
const AIMING: Real = real!(1);

/// It tries each power, and then turns the cue by each of these degrees, for what a ghost ball leaves out.
const POWERS: [Real; 3] = [real!(30), real!(45), real!(65)];
const NUDGES: [Real; 3] = [real!(0), real!(0.3), real!(-0.3)];
/// Steps after which a shot is given up.
const PATIENCE: usize = 1500;

#[derive(Clone, Copy)]
struct Shot {
    degrees: Real,
    power: Real,
}

/// The inputs up to the next time that the balls are at rest. The game is left as it was.
pub(crate) fn next_shot(game: &mut Table<'_>) -> Option<Vec<Input>> {
    let mut before = alloc::vec![0; game.snapshot_len()];
    game.snapshot(&mut before).ok()?;
    let standing = |game: &Table<'_>| ["turn", "fouls"].map(|name| game.variable(name));
    let (start, mut legal) = (standing(game), None);
    for shot in shots(game) {
        let inputs = play(game, shot);
        let (end, outcome, loser) = (standing(game), game.outcome(), game.variable("lost"));
        game.restore(&before).ok()?;
        match (inputs, outcome) {
            (Some(inputs), _) if end == start && loser == Some(Real::ZERO) => return Some(inputs),
            (Some(inputs), Outcome::Playing) if end[1] == start[1] => {
                _ = legal.get_or_insert(inputs)
            }
            _ => {}
        }
    }
    legal
}

/// Each ball into each pocket, the easiest first. Then all round, for a ball that can only be reached off a cushion.
fn shots(game: &Table<'_>) -> Vec<Shot> {
    let named = |start: &'static str| {
        let is_named = move |slot: u32| {
            game.level()
                .body_name(slot)
                .is_some_and(|name| name.starts_with(start))
        };
        let bodies = game
            .world()
            .bodies()
            .filter(move |body| game.slot_of(body.id()).is_some_and(is_named));
        bodies.map(|body| Vec3::new(body.position().x, Real::ZERO, body.position().z))
    };
    let (white, mut lines) = (named("white").next().unwrap_or_default(), Vec::new());
    let balls = match game.variable("on").map(Real::to_num::<i32>) {
        Some(1) => named("solid").collect(),
        Some(2) => named("stripe").collect(),
        Some(3) => named("eight").collect(),
        _ => named("solid").chain(named("stripe")).collect::<Vec<_>>(),
    };
    for (ball, pocket) in balls
        .iter()
        .flat_map(|&ball| POCKETS.map(|pocket| (ball, pocket)))
    {
        let onward = (pocket - ball).normalized().unwrap_or_default();
        let way = ball - onward * BALL - white;
        let straightness = way.normalized().unwrap_or_default().dot(onward);
        let degrees = mul(atan2(-way.z, way.x), real!(57.29578));
        lines.push((
            way.length() + (pocket - ball).length() - straightness * 4,
            degrees,
        ));
    }
    lines.sort_unstable();
    let nudged = |nudge: Real| lines.iter().map(move |&(_, degrees)| degrees + nudge);
    let angles = NUDGES
        .into_iter()
        .flat_map(nudged)
        .chain((0..72).map(|index| Real::from(5 * index)));
    let is_break = game.variable("shots") == Some(Real::ZERO);
    let powers = if is_break { &[real!(100)][..] } else { &POWERS };
    angles
        .flat_map(|degrees| powers.iter().map(move |&power| Shot { degrees, power }))
        .collect()
}

/// `None` if a step is flagged, or the balls do not come to rest.
fn play(game: &mut Table<'_>, shot: Shot) -> Option<Vec<Input>> {
    let (mut inputs, shots) = (Vec::new(), game.variable("shots")?);
    while inputs.len() < PATIENCE {
        let (phase, is_played) = (game.variable("phase")?, game.variable("shots")? > shots);
        if is_played && (phase <= AIMING || game.outcome() != Outcome::Playing) {
            return Some(inputs);
        }
        let turn =
            (game.variable("aim")? - shot.degrees + real!(180)).rem_euclid(real!(360)) - real!(180);
        let more = shot.power - game.variable("power")?;
        let adjust = Input::from_controls(Controls::new(more, Real::ZERO, turn / 2));
        let input = match inputs.last() {
            _ if is_played => Input::NONE,
            _ if phase == AIMING && adjust != Input::NONE => adjust,
            Some(Input { brake: 0, .. }) => Input::new(0, u8::MAX, 0),
            _ => Input::NONE,
        };
        inputs.push(input);
        game.step(input).flags.is_empty().then_some(())?;
    }
    None
}
