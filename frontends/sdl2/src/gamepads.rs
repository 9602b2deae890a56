//! Gamepads, which may come and go at any time. The one that was touched last drives, unless the screen is split.

use sdl2::GameControllerSubsystem;
use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::Event as SdlEvent;
use truestep_game::MAX_PLAYERS;
use truestep_play::{Command, Event, Gamepad, tell};

/// An axis must pass half its travel to take over, so that an idle pad's drift cannot.
const TAKE_OVER: u16 = i16::MAX as u16 / 2;

pub struct Gamepads {
    subsystem: GameControllerSubsystem,
    /// The one that drives is first.
    open: Vec<GameController>,
}

impl Gamepads {
    /// SDL announces the pads that are already plugged in as it does later ones.
    pub fn new(subsystem: GameControllerSubsystem) -> Self {
        Self {
            subsystem,
            open: Vec::new(),
        }
    }

    /// What an event of SDL's means to the game, if it concerns a gamepad.
    pub fn translate(&mut self, event: &SdlEvent) -> Vec<Event> {
        let mut command = None;
        match *event {
            SdlEvent::ControllerDeviceAdded { which, .. } => self.plug_in(which),
            SdlEvent::ControllerDeviceRemoved { which, .. } => {
                self.open.retain(|pad| pad.instance_id() != which);
            }
            SdlEvent::ControllerAxisMotion { which, value, .. } => {
                if value.unsigned_abs() > TAKE_OVER {
                    self.let_drive(which);
                }
            }
            SdlEvent::ControllerButtonDown { which, button, .. } => {
                self.let_drive(which);
                command = command_of(button).map(Event::Command);
            }
            SdlEvent::ControllerButtonUp { .. } => {}
            _ => return Vec::new(),
        }
        let state = Event::Gamepad(self.open.first().map(read));
        let mut by_age: Vec<_> = self.open.iter().collect();
        by_age.sort_by_key(|pad| pad.instance_id());
        let each = (0..MAX_PLAYERS)
            .map(|number| Event::NumberedGamepad(number, by_age.get(number).copied().map(read)));
        each.chain([state]).chain(command).collect()
    }

    fn plug_in(&mut self, device: u32) {
        match self.subsystem.open(device) {
            Ok(pad) if self.position(pad.instance_id()).is_none() => self.open.push(pad),
            Ok(_) => {}
            Err(error) => tell("note", format_args!("a gamepad cannot be used: {error}")),
        }
    }

    fn let_drive(&mut self, instance: u32) {
        if let Some(position) = self.position(instance) {
            self.open.swap(0, position);
        }
    }

    fn position(&self, instance: u32) -> Option<usize> {
        self.open
            .iter()
            .position(|pad| pad.instance_id() == instance)
    }
}

fn command_of(button: Button) -> Option<Command> {
    Some(match button {
        Button::Start => Command::Pause,
        Button::Back => Command::Restart,
        Button::RightShoulder => Command::Camera,
        Button::LeftShoulder => Command::Step,
        Button::Y => Command::Help,
        Button::A => Command::Accept,
        Button::DPadUp => Command::Move([0, -1]),
        Button::DPadDown => Command::Move([0, 1]),
        Button::DPadLeft => Command::Move([-1, 0]),
        Button::DPadRight => Command::Move([1, 0]),
        _ => return None,
    })
}

fn read(pad: &GameController) -> Gamepad {
    let axis = |axis| (f32::from(pad.axis(axis)) / f32::from(i16::MAX)).max(-1.0);
    let button = |button| f32::from(pad.button(button));
    let cross = button(Button::DPadRight) - button(Button::DPadLeft);
    Gamepad {
        steer: (axis(Axis::LeftX) + cross).clamp(-1.0, 1.0),
        forward: axis(Axis::TriggerRight).max(button(Button::A)),
        back: axis(Axis::TriggerLeft).max(button(Button::X)),
        brake: pad.button(Button::B),
        look: [Axis::RightX, Axis::RightY].map(axis),
        buttons: [
            Button::DPadUp,
            Button::DPadDown,
            Button::LeftStick,
            Button::RightStick,
        ]
        .map(|own| pad.button(own)),
    }
}

#[cfg(test)]
pub mod tests {
    #![allow(unsafe_code, reason = "the sdl2 crate does not wrap virtual joysticks")]

    use sdl2::sys;

    use super::*;

    /// A gamepad inside SDL, whose axes and buttons have SDL's standard numbers.
    pub struct VirtualPad(*mut sys::SDL_Joystick);

    impl VirtualPad {
        pub fn plug_in() -> Self {
            let kind = sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER;
            // SAFETY: the joystick subsystem is running, and a failure gives a null pointer.
            let pad = Self(unsafe {
                sys::SDL_JoystickOpen(sys::SDL_JoystickAttachVirtual(kind, 6, 15, 0))
            });
            assert!(!pad.0.is_null(), "{}", sdl2::get_error());
            // A released trigger rests at the low end of its raw axis.
            pad.set_axis(Axis::TriggerLeft, i16::MIN);
            pad.set_axis(Axis::TriggerRight, i16::MIN);
            pad
        }

        pub fn set_axis(&self, axis: Axis, value: i16) {
            // SAFETY: the joystick is open.
            let status = unsafe { sys::SDL_JoystickSetVirtualAxis(self.0, axis as i32, value) };
            assert_eq!(status, 0);
        }

        pub fn set_button(&self, button: Button, is_down: bool) {
            // SAFETY: the joystick is open.
            let status =
                unsafe { sys::SDL_JoystickSetVirtualButton(self.0, button as i32, is_down.into()) };
            assert_eq!(status, 0);
        }

        pub fn unplug(self) {
            // SAFETY: the joystick is open until the last call, and `self` is not used again.
            unsafe {
                let is_this = |&device: &i32| {
                    sys::SDL_JoystickGetDeviceInstanceID(device)
                        == sys::SDL_JoystickInstanceID(self.0)
                };
                let device = (0..sys::SDL_NumJoysticks()).find(is_this).unwrap();
                assert_eq!(sys::SDL_JoystickDetachVirtual(device), 0);
                sys::SDL_JoystickClose(self.0);
            }
        }
    }

    // One test, because SDL can be started on only one thread.
    #[test]
    fn virtual_gamepads_drive_take_over_and_let_go_when_unplugged() {
        let sdl = sdl2::init().unwrap();
        let mut gamepads = Gamepads::new(sdl.game_controller().unwrap());
        let mut pump = sdl.event_pump().unwrap();
        // Pads that are really plugged into this machine take no part.
        pump.poll_iter().for_each(drop);
        let mut latest = || {
            pump.poll_iter()
                .flat_map(|event| gamepads.translate(&event))
                .last()
        };
        let state = |steer, forward, back, brake| {
            Some(Event::Gamepad(Some(Gamepad {
                buttons: [false; 4],
                steer,
                forward,
                back,
                brake,
                look: [0.0; 2],
            })))
        };

        let first = VirtualPad::plug_in();
        assert_eq!(latest(), state(0.0, 0.0, 0.0, false));
        first.set_axis(Axis::LeftX, i16::MIN);
        first.set_axis(Axis::TriggerRight, i16::MAX);
        assert_eq!(latest(), state(-1.0, 1.0, 0.0, false));
        first.set_button(Button::Start, true);
        assert_eq!(latest(), Some(Event::Command(Command::Pause)));

        let second = VirtualPad::plug_in();
        assert_eq!(latest(), state(-1.0, 1.0, 0.0, false));
        second.set_axis(Axis::LeftX, 3000);
        assert_eq!(
            latest(),
            state(-1.0, 1.0, 0.0, false),
            "drift must not take over"
        );
        second.set_axis(Axis::LeftX, 0);
        second.set_axis(Axis::TriggerLeft, i16::MAX);
        second.set_button(Button::B, true);
        assert_eq!(latest(), state(0.0, 0.0, 1.0, true));

        second.unplug();
        assert_eq!(latest(), state(-1.0, 1.0, 0.0, false));
        first.unplug();
        assert_eq!(latest(), Some(Event::Gamepad(None)));
    }
}
