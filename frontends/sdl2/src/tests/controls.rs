//! The game in its window, played through SDL's own events.

use std::sync::mpsc;
use std::time::Duration;

use sdl2::controller::{Axis, Button};
use sdl2::event::{Event, WindowEvent};
use sdl2::sys::{SDL_Event, SDL_EventType, SDL_PushEvent};
use truestep_game::{Input, Replay};
use truestep_host::{Options, Session};
use truestep_play::{Play, Window};

use crate::gamepads::tests::VirtualPad;
use crate::screen::{Choice, Screen, Showing};
use crate::window::SdlWindow;

#[allow(unsafe_code, reason = "the sdl2 crate cannot queue a touch")]
fn finger(is_down: bool, id: i64, [x, y]: [f32; 2]) {
    let kind = if is_down {
        SDL_EventType::SDL_FINGERDOWN
    } else {
        SDL_EventType::SDL_FINGERUP
    };
    // SAFETY: an event is plain numbers, and SDL copies it.
    let queued = unsafe {
        let mut event: SDL_Event = std::mem::zeroed();
        (event.tfinger.type_, event.tfinger.fingerId) = (kind as u32, id);
        (event.tfinger.x, event.tfinger.y) = (x, y);
        SDL_PushEvent(&raw mut event)
    };
    assert_eq!(queued, 1);
}

#[test]
#[ignore = "it needs a display"]
fn touch_tilt_and_a_gamepad_drive_and_nothing_else_reaches_the_simulation() {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(folder.path().join("drive.replay"));
    let mut session = Session::open(
        "tarn".as_ref(),
        &Options {
            record,
            ..Options::default()
        },
    )
    .unwrap();
    // Xvfb has no window manager to give the focus.
    sdl2::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
    let (sdl, (sensor, tilt)) = (sdl2::init().unwrap(), mpsc::channel());
    let mut window = SdlWindow::open(
        &sdl,
        "Truestep",
        (Choice::Opengl, Showing::Windowed),
        Some(tilt),
    )
    .unwrap();
    let mut play = Play::new(&mut session);
    let mut frame = |window: &mut SdlWindow, microseconds: u64| {
        window
            .events()
            .into_iter()
            .for_each(|event| play.handle(event));
        play.advance(Duration::from_micros(microseconds)).unwrap();
        play.present(window.size(), |picture| window.show(picture))
            .unwrap();
    };
    let (window, step) = (&mut window, 16_667);
    let (gas, lock, corner) = ([0.92, 0.86], [0.92, 0.68], [0.02, 0.5]);
    let focus_lost = Event::Window {
        timestamp: 0,
        window_id: window.screen.window().id(),
        win_event: WindowEvent::FocusLost,
    };

    finger(true, 1, corner);
    finger(false, 1, corner);
    frame(window, 0);
    finger(true, 1, gas);
    frame(window, step);
    sensor.send([-1.0, 1.0, 0.0]).unwrap();
    frame(window, step);
    sensor.send([0.0, 1.0, 0.0]).unwrap();
    finger(true, 2, lock);
    frame(window, step);
    sdl.event().unwrap().push_event(focus_lost).unwrap();
    frame(window, step);

    let pad = VirtualPad::plug_in();
    frame(window, 0);
    pad.set_axis(Axis::TriggerRight, i16::MAX);
    pad.set_axis(Axis::LeftX, i16::MIN);
    frame(window, step);
    for is_down in [true, false] {
        pad.set_button(Button::Start, is_down);
        frame(window, step);
    }
    pad.set_button(Button::A, true);
    frame(window, step);
    pad.unplug();
    for (width, height) in [(1, 1), (300, 500), (960, 540)] {
        let Screen::OpenGl(.., own) = &mut window.screen else {
            panic!("OpenGL was asked for")
        };
        own.set_size(width, height).unwrap();
        frame(window, step);
    }
    frame(window, 3_600_000_000);

    let bytes = std::fs::read(session.finish().unwrap().unwrap()).unwrap();
    let inputs: Vec<_> = Replay::parse(&bytes)
        .unwrap()
        .iter()
        .map(|step| step.inputs[0])
        .collect();
    let (left, stalled) = (Input::new(127, 0, -127), [Input::NONE; 3 + 8]);
    let driven = [
        Input::new(127, 0, 0),
        Input::new(127, 0, 127),
        Input::new(0, 255, 0),
        Input::NONE,
        left,
        left,
    ];
    assert_eq!(inputs, [&driven[..], &stalled].concat());
}
