//! What the page's script calls. Numbers cross as arguments, and all else through one buffer, the mailbox.
//!
//! A function that *answers* leaves JSON or a file there, and returns its length.
#![allow(unsafe_code, reason = "a function that is exported by name")]

mod stage;

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};
use truestep::Lanes;
use truestep_game::Replay;
use truestep_play::{Command, Event, Gamepad, Key, Play, Pointer, Stage, start_built_in};

use stage::{PageStage, Result, game_of};

/// By the numbers that `page/input.js` gives them.
const KEYS: [Key; 25] = [
    Key::Up,
    Key::Down,
    Key::Left,
    Key::Right,
    Key::W,
    Key::A,
    Key::S,
    Key::D,
    Key::Space,
    Key::C,
    Key::H,
    Key::M,
    Key::N,
    Key::P,
    Key::R,
    Key::X,
    Key::Enter,
    Key::Escape,
    Key::E,
    Key::F,
    Key::Q,
    Key::G,
    Key::K,
    Key::L,
    Key::Z,
];

/// What the buttons of a standard gamepad do, by their numbers.
const BUTTONS: [(u32, Command); 10] = [
    (0, Command::Accept),
    (3, Command::Help),
    (4, Command::Step),
    (5, Command::Camera),
    (8, Command::Restart),
    (9, Command::Pause),
    (12, Command::Move([0, -1])),
    (13, Command::Move([0, 1])),
    (14, Command::Move([-1, 0])),
    (15, Command::Move([1, 0])),
];
/// The number of the button that brakes: B.
const BRAKE_BUTTON: u32 = 1;
/// Those of a level's four buttons: up and down on the cross, and the two sticks.
const LEVEL_BUTTONS: [u32; 4] = [12, 13, 10, 11];

thread_local! {
    static PLAY: RefCell<Play<PageStage>> = RefCell::new(Play::new(PageStage::new(start_built_in(truestep_levels::all()[0]))));
    static MAILBOX: RefCell<Vec<u8>> = RefCell::default();
    /// The last frame: its width and height, and then red, green, blue and alpha.
    static FRAME: RefCell<Vec<u32>> = RefCell::default();
}

fn answer(bytes: Vec<u8>) -> usize {
    let length = bytes.len();
    MAILBOX.set(bytes);
    length
}

fn answer_json(value: &Value) -> usize {
    answer(value.to_string().into_bytes())
}

/// Nothing, or why it failed.
fn answer_error(result: Result<()>) -> usize {
    answer(
        result
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
            .into_bytes(),
    )
}

fn handle(event: Event) {
    PLAY.with_borrow_mut(|play| play.handle(event));
}

/// Gives the mailbox this length, and returns where it is. That is zero if there is no such memory.
#[unsafe(no_mangle)]
pub extern "C" fn mailbox(length: usize) -> usize {
    MAILBOX.with_borrow_mut(|mailbox| {
        match mailbox.try_reserve(length.saturating_sub(mailbox.len())) {
            Ok(()) => {
                mailbox.resize(length, 0);
                mailbox.as_mut_ptr().expose_provenance()
            }
            Err(_) => 0,
        }
    })
}

/// Answers with the names of the golden replays. The first are those of the levels, in their order.
#[unsafe(no_mangle)]
pub extern "C" fn goldens() -> usize {
    answer_json(
        &truestep_levels::goldens()
            .map(|golden| golden.name)
            .collect(),
    )
}

/// Answers with the level's name, its steps, hash and outcome, and the player's place and speed.
#[unsafe(no_mangle)]
pub extern "C" fn status() -> usize {
    PLAY.with_borrow(|play| {
        let game = play.stage().game();
        let place = game
            .player_body()
            .map(|body| body.position().to_array().map(|part| part.to_num::<f64>()));
        let vehicle = game
            .player_vehicle()
            .and_then(|id| game.world().vehicle(id).ok());
        answer_json(&json!({
            "level": game.level().name(),
            "steps": game.steps(),
            "hash": format!("{:016x}", game.hash()),
            "outcome": game.outcome().name(),
            "position": place,
            "speed": vehicle.map(|vehicle| vehicle.speed().to_num::<f64>()),
            "steer": vehicle.map(|vehicle| vehicle.controls().steer.to_num::<f64>()),
        }))
    })
}

/// Starts a built-in level. Answers whether there is one of that number.
#[unsafe(no_mangle)]
pub extern "C" fn choose_level(index: usize) -> bool {
    let exists = index < truestep_levels::all().len();
    if exists {
        handle(Event::Command(Command::Level(index)));
    }
    exists
}

/// Plays the replay that is in the mailbox. Answers with the reason if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn load_replay() -> usize {
    answer_error(
        PLAY.with_borrow_mut(|play| play.change_stage(|stage| stage.watch(&MAILBOX.take()))),
    )
}

/// Answers with a replay of the drive so far, or with nothing if that went on from a saved game.
#[unsafe(no_mangle)]
pub extern "C" fn save_replay() -> usize {
    answer(PLAY.with_borrow(|play| play.stage().recording().unwrap_or_default()))
}

/// Checks a golden replay or, past the last of those, the replay in the mailbox, for up to so many steps. Answers with an
/// entry of what `truestep verify --json` prints.
#[unsafe(no_mangle)]
pub extern "C" fn verify(index: usize, is_scalar: bool, steps: u32) -> usize {
    let (golden, given) = (truestep_levels::goldens().nth(index), MAILBOX.take());
    let mut entry = json!({ "replay": golden.map(|golden| golden.name) });
    let mut check = || -> Result<()> {
        let replay =
            Replay::parse(golden.map_or(&given, |golden| golden.bytes))?.truncated(steps.into());
        let mut game = game_of(&replay)?;
        game.set_lanes(if is_scalar {
            Lanes::Scalar
        } else {
            Lanes::widest()
        });
        let mut room = vec![0; game.world().capacity().bytes()];
        let checked = replay.check_with_rollbacks(&mut game, &mut room);
        entry["lanes"] = game.world().lanes().name().into();
        entry["steps"] = game.steps().into();
        entry["hash"] = format!("{:016x}", game.hash()).into();
        Ok(checked?)
    };
    entry["error"] = check().err().map(|error| error.to_string()).into();
    answer_json(&entry)
}

/// Runs the steps that are due. Answers with the reason if the game parts from its replay.
#[unsafe(no_mangle)]
pub extern "C" fn advance(seconds: f64) -> usize {
    let elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    answer_error(PLAY.with_borrow_mut(|play| play.advance(elapsed)))
}

/// Draws for a canvas of this size, and returns where the frame is.
#[unsafe(no_mangle)]
pub extern "C" fn draw(width: u32, height: u32) -> usize {
    let mut words = FRAME.take();
    PLAY.with_borrow_mut(|play| {
        let frame = play.draw([width, height]);
        words.clear();
        words.extend([frame.width(), frame.height()]);
        words.extend(
            frame
                .pixels()
                .iter()
                .map(|pixel| (pixel << 8 | 0xff).swap_bytes()),
        );
    });
    let place = words.as_ptr().expose_provenance();
    FRAME.set(words);
    place
}

/// A key went down, or came up.
#[unsafe(no_mangle)]
pub extern "C" fn key(number: usize, is_down: bool) {
    if let Some(&key) = KEYS.get(number) {
        handle(if is_down {
            Event::Pressed(key)
        } else {
            Event::Released(key)
        });
    }
}

/// A pointer went down (0), moved (1) or came up. The mouse's buttons are -1 and -2, and the rest are fingers.
#[unsafe(no_mangle)]
pub extern "C" fn pointer(id: i32, phase: u32, x: f32, y: f32) {
    let pointer = match id {
        -1 => Pointer::Mouse,
        -2 => Pointer::SecondButton,
        _ => Pointer::Finger(id.into()),
    };
    handle(match phase {
        0 => Event::PointerDown(pointer, [x, y]),
        1 => Event::PointerMoved(pointer, [x, y]),
        _ => Event::PointerUp(pointer),
    });
}

/// See [`Event::Wheel`].
#[unsafe(no_mangle)]
pub extern "C" fn wheel(notches: f32) {
    handle(Event::Wheel(notches));
}

/// See [`Event::Tilt`].
#[unsafe(no_mangle)]
pub extern "C" fn tilt(x: f32, y: f32, z: f32) {
    handle(Event::Tilt([x, y, z]));
}

/// See [`Event::TouchScreen`].
#[unsafe(no_mangle)]
pub extern "C" fn touch_screen() {
    handle(Event::TouchScreen);
}

/// The page lost the keyboard, or was hidden.
#[unsafe(no_mangle)]
pub extern "C" fn focus_lost() {
    handle(Event::FocusLost);
}

/// The state of a gamepad. `held` has a bit for each button that is down, and `pressed` for each that has just gone down.
#[unsafe(no_mangle)]
pub extern "C" fn gamepad(
    steer: f32,
    forward: f32,
    back: f32,
    held: u32,
    across: f32,
    down: f32,
    pressed: u32,
) {
    handle(Event::Gamepad(Some(Gamepad {
        steer,
        forward,
        back,
        brake: held >> BRAKE_BUTTON & 1 == 1,
        look: [across, down],
        buttons: LEVEL_BUTTONS.map(|button| held >> button & 1 == 1),
    })));
    for (_, command) in BUTTONS
        .into_iter()
        .filter(|(button, _)| pressed >> button & 1 == 1)
    {
        handle(Event::Command(command));
    }
}

/// The last gamepad has gone.
#[unsafe(no_mangle)]
pub extern "C" fn no_gamepad() {
    handle(Event::Gamepad(None));
}
