//! **Internal to Truestep's programs: any release may change it.**
//!
//! A window for Truestep's play loop that needs no system library to build.
//!
//! On Linux it loads libX11 and libXcursor when it opens.

use std::env;
use std::sync::mpsc::{self, Receiver, Sender};

use minifb::{InputCallback, MouseButton, MouseMode, WindowOptions};
use truestep_play::{Command, DEFAULT_SIZE, Event, Key, Picture, Pointer, Window, WindowError};

/// An open window.
pub struct MinifbWindow {
    window: minifb::Window,
    keys: Receiver<Event>,
    had_focus: bool,
    /// Where the mouse was, and which of its buttons were down.
    mouse: ([f32; 2], [bool; 2]),
}

impl MinifbWindow {
    /// Opens a window that can be resized.
    ///
    /// # Errors
    /// If there is no display, or a library is missing. The message says what to do.
    pub fn open(title: &str) -> Result<Self, WindowError> {
        let [width, height] = DEFAULT_SIZE.map(|side| side as usize);
        let options = WindowOptions {
            resize: true,
            ..WindowOptions::default()
        };
        let mut window = minifb::Window::new(title, width, height, options)
            .map_err(|error| WindowError(explain(&error, env::var("DISPLAY").ok())))?;
        // The play loop keeps the pace.
        window.set_target_fps(0);
        // Polling would miss a key that goes down and up within one frame.
        let (sender, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        Ok(Self {
            window,
            keys,
            had_focus: false,
            mouse: Default::default(),
        })
    }

    fn follow_mouse(&mut self, events: &mut Vec<Event>) {
        let (width, height) = self.window.get_size();
        let at = self.window.get_unscaled_mouse_pos(MouseMode::Pass);
        let at = at.map_or(self.mouse.0, |(x, y)| {
            [x / width.max(1) as f32, y / height.max(1) as f32]
        });
        let buttons = [MouseButton::Left, MouseButton::Right]
            .map(|button| self.window.get_mouse_down(button));
        let (before, were_down) = std::mem::replace(&mut self.mouse, (at, buttons));
        for (index, pointer) in [Pointer::Mouse, Pointer::SecondButton]
            .into_iter()
            .enumerate()
        {
            events.extend((at != before).then_some(Event::PointerMoved(pointer, at)));
            match (were_down[index], buttons[index]) {
                (false, true) => events.push(Event::PointerDown(pointer, at)),
                (true, false) => events.push(Event::PointerUp(pointer)),
                _ => {}
            }
        }
        let wheel = self
            .window
            .get_scroll_wheel()
            .filter(|&(_, turn)| turn != 0.0);
        events.extend(wheel.map(|(_, turn)| Event::Wheel(turn.signum())));
    }
}

impl Window for MinifbWindow {
    fn set_title(&mut self, title: &str) {
        self.window.set_title(title);
    }

    fn events(&mut self) -> Vec<Event> {
        self.window.update();
        let mut events: Vec<_> = self.keys.try_iter().collect();
        self.follow_mouse(&mut events);
        let has_focus = self.window.is_active();
        if self.had_focus && !has_focus {
            events.push(Event::FocusLost);
        }
        self.had_focus = has_focus;
        if !self.window.is_open() {
            events.push(Event::Command(Command::Quit));
        }
        events
    }

    fn size(&self) -> [u32; 2] {
        let (width, height) = self.window.get_size();
        [width as u32, height as u32]
    }

    fn show(&mut self, picture: Picture<'_>) -> Result<(), WindowError> {
        let frame = picture.paint();
        self.window
            .update_with_buffer(
                frame.pixels(),
                frame.width() as usize,
                frame.height() as usize,
            )
            .map_err(|error| WindowError(format!("the window cannot be drawn to: {error:?}")))
    }
}

struct KeyListener(Sender<Event>);

impl InputCallback for KeyListener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let event = if is_down {
            Event::Pressed
        } else {
            Event::Released
        };
        if let Some(key) = translate(key) {
            // The receiver goes only with the window.
            let _ = self.0.send(event(key));
        }
    }
}

fn translate(key: minifb::Key) -> Option<Key> {
    Some(match key {
        minifb::Key::Up => Key::Up,
        minifb::Key::Down => Key::Down,
        minifb::Key::Left => Key::Left,
        minifb::Key::Right => Key::Right,
        minifb::Key::W => Key::W,
        minifb::Key::A => Key::A,
        minifb::Key::S => Key::S,
        minifb::Key::D => Key::D,
        minifb::Key::Space => Key::Space,
        minifb::Key::C => Key::C,
        minifb::Key::H => Key::H,
        minifb::Key::M => Key::M,
        minifb::Key::N => Key::N,
        minifb::Key::X => Key::X,
        minifb::Key::E => Key::E,
        minifb::Key::F => Key::F,
        minifb::Key::Q => Key::Q,
        minifb::Key::G => Key::G,
        minifb::Key::K => Key::K,
        minifb::Key::L => Key::L,
        minifb::Key::Z => Key::Z,
        minifb::Key::Enter | minifb::Key::NumPadEnter => Key::Enter,
        minifb::Key::P => Key::P,
        minifb::Key::R => Key::R,
        minifb::Key::Escape => Key::Escape,
        _ => return None,
    })
}

/// Turns minifb's account of a failure into one that a player can act on.
fn explain(error: &minifb::Error, display: Option<String>) -> String {
    let minifb::Error::WindowCreate(cause) = error else {
        return format!("{error:?}");
    };
    let is_library = cause.starts_with("failed to load X");
    if !is_library && !cause.starts_with("XOpenDisplay") {
        return cause.clone();
    }
    match display.filter(|display| !display.is_empty()) {
        None => "there is no display (DISPLAY is not set)".into(),
        Some(_) if is_library => {
            "libX11 or libXcursor is missing (on Debian, install libx11-6 and libxcursor1)".into()
        }
        Some(display) => format!("the X display {display} (from DISPLAY) does not answer"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_to_open_names_what_the_player_can_change() {
        let why = |cause: &str, display: Option<&str>| {
            explain(
                &minifb::Error::WindowCreate(cause.into()),
                display.map(String::from),
            )
        };
        assert!(why("XOpenDisplay failed", None).contains("DISPLAY is not set"));
        assert!(why("failed to load Xlib: ...", Some("")).contains("DISPLAY is not set"));
        assert!(why("failed to load XCursor: ...", Some(":0")).contains("libxcursor1"));
        assert!(why("XOpenDisplay failed", Some(":7")).contains(":7"));
        assert_eq!(why("No 32-bit format", Some(":0")), "No 32-bit format");
    }
}
