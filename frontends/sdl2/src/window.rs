//! The events of an SDL2 window, as the play loop knows them.

use std::sync::mpsc::Receiver;

use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton;
use sdl2::{EventPump, Sdl};
use truestep_play::{Command, Event, Key, Picture, Pointer, Window, WindowError, tell};

use crate::gamepads::Gamepads;
use crate::screen::{Choice, Screen, Showing, cannot_open, start_video};

/// SDL falls back to these when there is no display. Nobody could see the game or quit it.
const UNSEEN_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

pub struct SdlWindow {
    pub screen: Screen,
    pump: EventPump,
    gamepads: Option<Gamepads>,
    tilt: Option<Receiver<[f32; 3]>>,
}

impl SdlWindow {
    pub fn open(
        sdl: &Sdl,
        title: &str,
        (choice, showing): (Choice, Showing),
        tilt: Option<Receiver<[f32; 3]>>,
    ) -> Result<Self, WindowError> {
        // Or each touch would come a second time, as the mouse.
        sdl2::hint::set("SDL_TOUCH_MOUSE_EVENTS", "0");
        let video = start_video(sdl)?;
        if UNSEEN_DRIVERS.contains(&video.current_video_driver()) {
            return Err(cannot_open(
                "there is no display; `truestep run` needs none",
            ));
        }
        // Otherwise an input method may take held keys for accents.
        video.text_input().stop();
        let gamepads = sdl
            .game_controller()
            .inspect_err(|error| tell("note", format_args!("gamepads cannot be used: {error}")));
        Ok(Self {
            screen: Screen::open(&video, title, choice, showing)?,
            pump: sdl.event_pump().map_err(cannot_open)?,
            gamepads: gamepads.ok().map(Gamepads::new),
            tilt,
        })
    }
}

impl Window for SdlWindow {
    fn set_title(&mut self, title: &str) {
        // It fails only on a NUL, which a title never has.
        _ = self.screen.window().clone().set_title(title);
    }

    fn events(&mut self) -> Vec<Event> {
        let (width, height) = self.screen.window().size();
        let place = |x: i32, y: i32| {
            [
                x as f32 / width.max(1) as f32,
                y as f32 / height.max(1) as f32,
            ]
        };
        let pointer = |button| {
            if button == MouseButton::Left {
                Pointer::Mouse
            } else {
                Pointer::SecondButton
            }
        };
        let mut events = Vec::new();
        for event in self.pump.poll_iter() {
            match event {
                SdlEvent::Quit { .. } => events.push(Event::Command(Command::Quit)),
                SdlEvent::KeyDown { scancode, .. } => {
                    events.extend(scancode.and_then(key).map(Event::Pressed))
                }
                SdlEvent::KeyUp { scancode, .. } => {
                    events.extend(scancode.and_then(key).map(Event::Released))
                }
                SdlEvent::Window {
                    win_event: WindowEvent::FocusLost,
                    ..
                } => events.push(Event::FocusLost),
                SdlEvent::MouseButtonDown {
                    mouse_btn, x, y, ..
                } => events.push(Event::PointerDown(pointer(mouse_btn), place(x, y))),
                SdlEvent::MouseButtonUp { mouse_btn, .. } => {
                    events.push(Event::PointerUp(pointer(mouse_btn)))
                }
                SdlEvent::MouseMotion { x, y, .. } => {
                    events.extend(
                        [Pointer::Mouse, Pointer::SecondButton]
                            .map(|pointer| Event::PointerMoved(pointer, place(x, y))),
                    );
                }
                SdlEvent::MouseWheel { y, .. } => events.push(Event::Wheel(y as f32)),
                SdlEvent::FingerDown {
                    finger_id, x, y, ..
                } => events.push(Event::PointerDown(Pointer::Finger(finger_id), [x, y])),
                SdlEvent::FingerMotion {
                    finger_id, x, y, ..
                } => events.push(Event::PointerMoved(Pointer::Finger(finger_id), [x, y])),
                SdlEvent::FingerUp { finger_id, .. } => {
                    events.push(Event::PointerUp(Pointer::Finger(finger_id)))
                }
                _ => events.extend(
                    self.gamepads
                        .iter_mut()
                        .flat_map(|gamepads| gamepads.translate(&event)),
                ),
            }
        }
        events.extend(
            self.tilt
                .as_ref()
                .and_then(|tilt| tilt.try_iter().last())
                .map(Event::Tilt),
        );
        events
    }

    fn size(&self) -> [u32; 2] {
        self.screen.window().drawable_size().into()
    }

    fn show(&mut self, picture: Picture<'_>) -> Result<(), WindowError> {
        self.screen.show(picture)
    }
}

/// By position, so that WASD keeps its shape on every layout.
fn key(scancode: Scancode) -> Option<Key> {
    Some(match scancode {
        Scancode::Up => Key::Up,
        Scancode::Down => Key::Down,
        Scancode::Left => Key::Left,
        Scancode::Right => Key::Right,
        Scancode::W => Key::W,
        Scancode::A => Key::A,
        Scancode::S => Key::S,
        Scancode::D => Key::D,
        Scancode::Space => Key::Space,
        Scancode::C => Key::C,
        Scancode::H => Key::H,
        Scancode::M => Key::M,
        Scancode::N => Key::N,
        Scancode::X => Key::X,
        Scancode::E => Key::E,
        Scancode::F => Key::F,
        Scancode::Q => Key::Q,
        Scancode::G => Key::G,
        Scancode::K => Key::K,
        Scancode::L => Key::L,
        Scancode::Z => Key::Z,
        Scancode::Return | Scancode::KpEnter => Key::Enter,
        Scancode::P => Key::P,
        Scancode::R => Key::R,
        Scancode::Escape => Key::Escape,
        _ => return None,
    })
}
