//! From keys, a gamepad, fingers, the mouse and tilt to the game's [`Input`].
//!
//! The mapping advances once a simulation step, so the jeep handles alike at any frame rate.

use truestep_game::Input;
use truestep_render::glam::Vec2;

use crate::Command;
use crate::devices::{Gamepad, Key, past};
use crate::menu::Pedal;
use crate::pointers::Pointers;
use crate::tilt::Tilt;

/// Seconds that a key takes to steer to its limit, and to come back. A tap is a small correction.
const STEER_SECONDS: f32 = 0.3;
const CENTRE_SECONDS: f32 = 0.12;

/// The m/s at which the steering's limit is about half. Full lock at speed would only skid.
const HALF_LOCK_SPEED: f32 = 9.0;
/// The share of full lock that is left at any speed, to catch a slide with.
const LEAST_LOCK: f32 = 0.06;

/// Above this many m/s forward, "back" brakes; below it, it reverses.
const REVERSE_BELOW: f32 = 0.7;
/// The share of full brake that "back" asks for. The wheels keep turning, so they still steer.
const FOOT_BRAKE: f32 = 0.3;

/// The shares of their travel within which a worn stick or trigger counts as at rest.
const STICK_DEAD_ZONE: f32 = 0.15;
const TRIGGER_DEAD_ZONE: f32 = 0.05;

/// The keys of a level's buttons.
const BUTTON_KEYS: [Key; Input::BUTTONS] = [Key::E, Key::F, Key::Q, Key::G];

/// Which keys drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keys {
    Both,
    Letters,
    /// With Enter in place of Space.
    Arrows,
    Neither,
}

impl Keys {
    fn driving(self, down: u32) -> u32 {
        let arrows = Key::Up.bit() | Key::Down.bit() | Key::Left.bit() | Key::Right.bit();
        match self {
            Self::Both => down,
            Self::Letters => down & !arrows,
            Self::Arrows if down & Key::Enter.bit() != 0 => down & arrows | Key::Space.bit(),
            Self::Arrows => down & arrows,
            Self::Neither => 0,
        }
    }
}

fn command_of(key: Key) -> Option<Command> {
    match key {
        Key::C => Some(Command::Camera),
        Key::H => Some(Command::Help),
        Key::P => Some(Command::Pause),
        Key::R => Some(Command::Restart),
        Key::Escape => Some(Command::Quit),
        Key::M => Some(Command::Levels),
        Key::N => Some(Command::Step),
        Key::X => Some(Command::Debug),
        Key::K => Some(Command::Save),
        Key::L => Some(Command::Load),
        Key::Enter => Some(Command::Accept),
        Key::Up | Key::W => Some(Command::Move([0, -1])),
        Key::Down | Key::S => Some(Command::Move([0, 1])),
        Key::Left | Key::A => Some(Command::Move([-1, 0])),
        Key::Right | Key::D => Some(Command::Move([1, 0])),
        Key::Space | Key::E | Key::F | Key::Q | Key::G | Key::Z => None,
    }
}

/// What every device but the keyboard's steering adds up to.
struct Wish {
    /// The steering keys: -1, 0 or 1.
    keys: f32,
    steer: f32,
    forward: f32,
    back: f32,
    locks: bool,
    buttons: u8,
}

/// The state of the player's hands.
#[derive(Debug)]
pub(crate) struct Controls {
    /// Steps a second.
    pub rate: f32,
    pub keys: Keys,
    held: u32,
    /// Keys pressed since the last step. A tap counts even if it ended before that step ran.
    tapped: u32,
    /// Where the keys have turned the wheel to, from -1 to 1.
    wheel: f32,
    pub gamepad: Option<Gamepad>,
    pub pointers: Pointers,
    pub tilt: Tilt,
    /// Whether the screen is being played by touch. A key says that it no longer is.
    pub is_touched: bool,
    /// Whether pitch is the throttle, in place of pedals.
    pub pitch_drives: bool,
}

impl Controls {
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate as f32,
            keys: Keys::Both,
            held: 0,
            tapped: 0,
            wheel: 0.0,
            gamepad: None,
            pointers: Pointers::default(),
            tilt: Tilt::default(),
            is_touched: false,
            pitch_drives: false,
        }
    }

    /// Returns the key's command, unless it was down already.
    pub fn press(&mut self, key: Key) -> Option<Command> {
        let is_repeat = self.held & key.bit() != 0;
        self.is_touched = false;
        self.held |= key.bit();
        self.tapped |= key.bit();
        command_of(key).filter(|_| !is_repeat)
    }

    pub fn release(&mut self, key: Key) {
        self.held &= !key.bit();
    }

    pub fn is_rewinding(&self) -> bool {
        self.held & Key::Z.bit() != 0
    }

    pub fn release_all(&mut self) {
        (self.held, self.tapped) = (0, 0);
        self.pointers.release_all();
    }

    /// Drops taps and centres the wheel, so that nothing done during a pause or an earlier attempt
    /// reaches the next step. Held keys stay held.
    pub fn settle(&mut self) {
        (self.tapped, self.wheel) = (0, 0.0);
    }

    /// How fast the camera is to turn, from -1 to 1 each way.
    pub fn look(&self) -> Vec2 {
        let pad = self.gamepad.unwrap_or_default();
        pad.look.map(|part| past(STICK_DEAD_ZONE, part)).into()
    }

    fn wish(&mut self) -> Wish {
        let down = self
            .keys
            .driving(self.held | std::mem::take(&mut self.tapped));
        let either = |a: Key, b: Key| f32::from(down & (a.bit() | b.bit()) != 0);
        let (pad, pointers) = (self.gamepad.unwrap_or_default(), &self.pointers);
        // A laptop may have the sensor too, and must not steer by it.
        let [roll, pitch] = self
            .tilt
            .controls()
            .map(|part| part * f32::from(self.is_touched));
        let [aside, ahead] = pointers.stick();
        let ahead = match (self.pitch_drives, self.is_touched) {
            (true, _) => pitch,
            (false, true) => {
                f32::from(pointers.holds(Pedal::Gas)) - f32::from(pointers.holds(Pedal::Brake))
            }
            (false, false) => ahead,
        };
        let is_held = |&index: &u8| {
            let key = BUTTON_KEYS[usize::from(index)];
            down & key.bit() != 0
                || pad.buttons[usize::from(index)]
                || pointers.holds(Pedal::Button(index))
        };
        Wish {
            buttons: (0..Input::BUTTONS as u8)
                .filter(is_held)
                .map(|index| 1 << index)
                .sum(),
            keys: either(Key::Right, Key::D) - either(Key::Left, Key::A),
            steer: past(STICK_DEAD_ZONE, pad.steer) + aside + roll,
            forward: either(Key::Up, Key::W)
                .max(past(TRIGGER_DEAD_ZONE, pad.forward))
                .max(ahead),
            back: either(Key::Down, Key::S)
                .max(past(TRIGGER_DEAD_ZONE, pad.back))
                .max(-ahead),
            locks: down & Key::Space.bit() != 0 || pad.brake || pointers.holds(Pedal::Lock),
        }
    }

    /// The input while a menu has the keys: a vehicle rolls to a stop.
    pub fn idle(&mut self, is_vehicle: bool) -> Input {
        self.settle();
        Input::new(0, unsigned(FOOT_BRAKE * f32::from(is_vehicle)), 0)
    }

    /// The input for the next step of a vehicle that moves forward at `speed` m/s.
    pub fn step(&mut self, speed: f32) -> Input {
        let Wish {
            keys,
            steer,
            forward,
            back,
            locks,
            buttons,
        } = self.wish();
        self.turn_wheel(keys);
        let lock = (LEAST_LOCK + 1.0 / (1.0 + (speed / HALF_LOCK_SPEED).powi(2))).min(1.0);
        let steer = (self.wheel + steer).clamp(-1.0, 1.0) * lock;
        let (throttle, brake) = if locks {
            (0.0, 1.0)
        } else if back > 0.0 && (speed > REVERSE_BELOW || forward > 0.0) {
            (0.0, FOOT_BRAKE * back)
        } else {
            (forward - back, 0.0)
        };
        Input::new(signed(throttle), unsigned(brake), signed(steer)).with_buttons(buttons)
    }

    /// The input for the next step of a character or of a level's own controls, which follow the keys at once.
    pub fn walk(&mut self) -> Input {
        let wish = self.wish();
        Input::new(
            signed(wish.forward - wish.back),
            unsigned(wish.locks.into()),
            signed(wish.keys + wish.steer),
        )
        .with_buttons(wish.buttons)
    }

    fn turn_wheel(&mut self, wanted: f32) {
        let is_returning = (wanted - self.wheel) * self.wheel < 0.0;
        let seconds = if is_returning {
            CENTRE_SECONDS
        } else {
            STEER_SECONDS
        };
        let most = 1.0 / (seconds * self.rate);
        self.wheel += (wanted - self.wheel).clamp(-most, most);
    }
}

fn unsigned(share: f32) -> u8 {
    (share * f32::from(u8::MAX)).round() as u8
}

fn signed(share: f32) -> i8 {
    (share.clamp(-1.0, 1.0) * f32::from(i8::MAX)).round() as i8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(keys: &[Key]) -> Controls {
        let mut controls = Controls::new(60);
        for &key in keys {
            controls.press(key);
        }
        controls
    }

    fn after(steps: usize, controls: &mut Controls, speed: f32) -> Input {
        (0..steps).fold(Input::NONE, |_, _| controls.step(speed))
    }

    fn with_pad(steer: f32, forward: f32, back: f32) -> Input {
        let mut controls = holding(&[]);
        controls.gamepad = Some(Gamepad {
            steer,
            forward,
            back,
            ..Gamepad::default()
        });
        controls.step(0.0)
    }

    #[test]
    fn arrows_and_wasd_both_reach_full_scale() {
        for keys in [[Key::Up, Key::Right], [Key::W, Key::D]] {
            assert_eq!(after(30, &mut holding(&keys), 0.0), Input::new(127, 0, 127));
        }
        for keys in [[Key::Down, Key::Left], [Key::S, Key::A]] {
            assert_eq!(
                after(30, &mut holding(&keys), 0.0),
                Input::new(-127, 0, -127)
            );
        }
    }

    #[test]
    fn back_brakes_without_locking_and_then_reverses() {
        let mut controls = holding(&[Key::Down]);
        let rolling = controls.step(10.0);
        assert_eq!(rolling.throttle, 0);
        assert!((1..u8::MAX).contains(&rolling.brake));
        assert_eq!(controls.step(0.1), Input::new(-127, 0, 0));
        assert_eq!(controls.step(-5.0), Input::new(-127, 0, 0));
    }

    #[test]
    fn space_locks_the_wheels_and_cuts_the_throttle() {
        assert_eq!(
            holding(&[Key::Up, Key::Space]).step(5.0),
            Input::new(0, 255, 0)
        );
    }

    #[test]
    fn steering_eases_with_speed_in_either_direction() {
        let lock = |speed| after(30, &mut holding(&[Key::Right]), speed).steer;
        let locks = [0.0, 5.0, 10.0, 20.0, 40.0].map(lock);
        assert!(
            locks.is_sorted_by(|slower, faster| slower > faster),
            "{locks:?}"
        );
        assert!(locks[3] < 40 && locks[4] > 0, "{locks:?}");
        assert_eq!(lock(-10.0), lock(10.0));
    }

    #[test]
    fn steering_builds_gradually_and_returns_exactly_to_the_centre() {
        let mut controls = holding(&[Key::Left]);
        assert!((-30..0).contains(&after(3, &mut controls, 0.0).steer));
        after(30, &mut controls, 0.0);
        controls.release(Key::Left);
        assert_eq!(after(8, &mut controls, 0.0), Input::NONE);
    }

    #[test]
    fn a_tap_between_two_steps_lasts_one_step() {
        let mut controls = holding(&[Key::Up]);
        controls.release(Key::Up);
        assert_eq!(
            [controls.step(0.0).throttle, controls.step(0.0).throttle],
            [127, 0]
        );
    }

    #[test]
    fn releasing_one_of_two_throttle_keys_keeps_the_throttle() {
        let mut controls = holding(&[Key::Up, Key::W]);
        controls.release(Key::W);
        assert_eq!(after(2, &mut controls, 0.0).throttle, 127);
    }

    #[test]
    fn a_held_key_gives_its_command_once() {
        let mut controls = Controls::new(60);
        assert_eq!(controls.press(Key::P), Some(Command::Pause));
        assert_eq!(controls.press(Key::P), None);
        controls.release(Key::P);
        assert_eq!(controls.press(Key::P), Some(Command::Pause));
    }

    #[test]
    fn a_gamepad_rests_in_its_dead_zone_and_leaves_it_without_a_jump() {
        assert_eq!(with_pad(-0.14, 0.04, 0.04), Input::NONE);
        assert_eq!(with_pad(0.16, 0.06, 0.0), Input::new(1, 0, 1));
        assert_eq!(with_pad(-1.0, 1.0, 0.0), Input::new(127, 0, -127));
    }
}
