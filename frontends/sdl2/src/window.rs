//! An SDL2 window that shows the software rasterizer's frames.

use std::fmt::Display;

use sdl2::EventPump;
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{Texture, TextureCreator, WindowCanvas};
use sdl2::video::WindowContext;
use truestep_play::{Command, DEFAULT_SIZE, Event, Frame, Key, Window, WindowError};

use crate::gamepads::Gamepads;

/// SDL falls back to these when there is no display. Nobody could see the game or quit it.
const UNSEEN_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// Opens a window, and lends it to `play`.
pub fn open<T>(title: &str, play: impl FnOnce(&mut dyn Window) -> T) -> Result<T, WindowError> {
    let sdl = sdl2::init().map_err(cannot_open)?;
    let video = sdl.video().map_err(cannot_open)?;
    if UNSEEN_DRIVERS.contains(&video.current_video_driver()) {
        return Err(cannot_open(
            "there is no display; `truestep run` needs none",
        ));
    }
    // Otherwise an input method may take held keys for accents.
    video.text_input().stop();
    let [width, height] = DEFAULT_SIZE;
    let window = video
        .window(title, width, height)
        .resizable()
        .build()
        .map_err(cannot_open)?;
    let canvas = window
        .into_canvas()
        .present_vsync()
        .build()
        .map_err(cannot_open)?;
    let gamepads = sdl
        .game_controller()
        .inspect_err(|error| eprintln!("note: gamepads cannot be used: {error}"));
    let textures = canvas.texture_creator();
    Ok(play(&mut SdlWindow {
        canvas,
        textures: &textures,
        texture: None,
        pump: sdl.event_pump().map_err(cannot_open)?,
        gamepads: gamepads.ok().map(Gamepads::new),
    }))
}

fn cannot_open(cause: impl Display) -> WindowError {
    WindowError(format!("no window can be opened: {cause}"))
}

fn cannot_draw(cause: impl Display) -> WindowError {
    WindowError(format!("the window cannot be drawn to: {cause}"))
}

struct SdlWindow<'a> {
    canvas: WindowCanvas,
    textures: &'a TextureCreator<WindowContext>,
    /// Of the last frame's size.
    texture: Option<Texture<'a>>,
    pump: EventPump,
    gamepads: Option<Gamepads>,
}

impl Window for SdlWindow<'_> {
    fn events(&mut self) -> Vec<Event> {
        let translate = |event: SdlEvent| match event {
            SdlEvent::Quit { .. } => Some(Event::Command(Command::Quit)),
            SdlEvent::KeyDown { scancode, .. } => key(scancode?).map(Event::Pressed),
            SdlEvent::KeyUp { scancode, .. } => key(scancode?).map(Event::Released),
            SdlEvent::Window {
                win_event: WindowEvent::FocusLost,
                ..
            } => Some(Event::FocusLost),
            _ => self.gamepads.as_mut()?.translate(&event),
        };
        self.pump.poll_iter().filter_map(translate).collect()
    }

    fn size(&self) -> [u32; 2] {
        self.canvas.window().size().into()
    }

    fn show(&mut self, frame: &Frame) -> Result<(), WindowError> {
        let (width, height) = (frame.width(), frame.height());
        let fits =
            |texture: &Texture| (texture.query().width, texture.query().height) == (width, height);
        let texture = self.texture.take().filter(fits).map_or_else(
            // SDL's name for 0x00RRGGBB in a native 32-bit word.
            || {
                self.textures
                    .create_texture_streaming(PixelFormatEnum::RGB888, width, height)
            },
            Ok,
        );
        let texture = self.texture.insert(texture.map_err(cannot_draw)?);
        let pitch = width as usize * size_of::<u32>();
        texture
            .update(None, bytemuck::cast_slice(frame.pixels()), pitch)
            .map_err(cannot_draw)?;
        self.canvas.copy(texture, None, None).map_err(cannot_draw)?;
        self.canvas.present();
        Ok(())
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
        Scancode::P => Key::P,
        Scancode::R => Key::R,
        Scancode::Escape => Key::Escape,
        _ => return None,
    })
}
