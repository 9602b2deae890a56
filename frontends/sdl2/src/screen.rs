//! An SDL2 window, and the renderer that draws in it.

use std::fmt::Display;

use sdl2::pixels::PixelFormatEnum;
use sdl2::render::WindowCanvas;
use sdl2::video::{GLContext, GLProfile, SwapInterval, Window, WindowBuilder};
use sdl2::{Sdl, VideoSubsystem};
use truestep_play::{DEFAULT_SIZE, Frame, Picture, WindowError, tell};

use crate::gl::Renderer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Choice {
    /// OpenGL ES 2, or software if that cannot be used
    #[default]
    Auto,
    /// OpenGL ES 2, or an error
    Opengl,
    /// The software rasterizer
    Software,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    Windowed,
    Fullscreen,
    Hidden,
}

pub enum Screen {
    /// In the order in which they must go.
    OpenGl(
        Box<Renderer>,
        #[allow(dead_code, reason = "it lives while the renderer does")] GLContext,
        Window,
    ),
    Software(WindowCanvas),
}

impl Screen {
    pub fn open(
        video: &VideoSubsystem,
        title: &str,
        choice: Choice,
        showing: Showing,
    ) -> Result<Self, WindowError> {
        let window = || {
            let mut builder = video.window(title, DEFAULT_SIZE[0], DEFAULT_SIZE[1]);
            match showing {
                Showing::Windowed => builder.resizable().allow_highdpi(),
                Showing::Fullscreen => builder.fullscreen_desktop().allow_highdpi(),
                Showing::Hidden => builder.hidden(),
            };
            builder
        };
        if choice != Choice::Software {
            // Smooth edges are worth a try, and not worth failing for.
            match open_gl(video, window(), 4).or_else(|_| open_gl(video, window(), 0)) {
                Ok(screen) => return Ok(screen),
                Err(why) if choice == Choice::Opengl => {
                    return Err(WindowError(format!("OpenGL ES 2 cannot be used: {why}")));
                }
                Err(why) => {
                    tell(
                        "note",
                        format_args!(
                            "OpenGL ES 2 cannot be used, so the software rasterizer draws: {why}"
                        ),
                    );
                }
            }
        }
        // Or SDL would try OpenGL itself, to show the frame.
        sdl2::hint::set("SDL_RENDER_DRIVER", "software");
        sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        let canvas = window().build().map_err(cannot_open)?.into_canvas();
        canvas
            .present_vsync()
            .build()
            .map(Self::Software)
            .map_err(cannot_open)
    }

    pub fn window(&self) -> &Window {
        match self {
            Self::OpenGl(.., window) => window,
            Self::Software(canvas) => canvas.window(),
        }
    }

    pub fn show(&mut self, picture: Picture<'_>) -> Result<(), WindowError> {
        let shown = match self {
            Self::OpenGl(renderer, _, window) => renderer
                .draw(&picture, window.drawable_size().into())
                .map(|()| window.gl_swap_window()),
            Self::Software(canvas) => show_frame(canvas, picture.paint()),
        };
        shown.map_err(cannot_draw)
    }

    pub fn photograph(&mut self, picture: Picture<'_>) -> Result<Frame, WindowError> {
        match self {
            Self::OpenGl(renderer, ..) => renderer.photograph(&picture).map_err(cannot_draw),
            Self::Software(_) => Ok(picture.paint().clone()),
        }
    }
}

pub fn start_video(sdl: &Sdl) -> Result<VideoSubsystem, WindowError> {
    // Through EGL a broken driver is an error. Through GLX it ends the process.
    sdl2::hint::set("SDL_VIDEO_X11_FORCE_EGL", "1");
    sdl.video().map_err(cannot_open)
}

fn open_gl(
    video: &VideoSubsystem,
    mut window: WindowBuilder,
    samples: u8,
) -> Result<Screen, String> {
    let wanted = video.gl_attr();
    wanted.set_context_profile(GLProfile::GLES);
    wanted.set_context_version(2, 0);
    wanted.set_depth_size(if samples > 0 { 24 } else { 16 });
    wanted.set_stencil_size(1);
    wanted.set_multisample_buffers(samples.min(1));
    wanted.set_multisample_samples(samples);
    let window = window.opengl().build().map_err(|error| error.to_string())?;
    let context = window.gl_create_context()?;
    // The play loop keeps the pace without it.
    _ = video.gl_set_swap_interval(SwapInterval::VSync);
    Ok(Screen::OpenGl(
        Box::new(Renderer::new(video)?),
        context,
        window,
    ))
}

fn show_frame(canvas: &mut WindowCanvas, frame: &Frame) -> Result<(), String> {
    let (textures, pitch) = (
        canvas.texture_creator(),
        frame.width() as usize * size_of::<u32>(),
    );
    // SDL's name for 0x00RRGGBB in a native 32-bit word.
    let texture =
        textures.create_texture_streaming(PixelFormatEnum::RGB888, frame.width(), frame.height());
    let mut texture = texture.map_err(|error| error.to_string())?;
    (texture.update(None, bytemuck::cast_slice(frame.pixels()), pitch))
        .map_err(|error| error.to_string())?;
    canvas.copy(&texture, None, None).map(|()| canvas.present())
}

pub fn cannot_open(cause: impl Display) -> WindowError {
    WindowError(format!("no window can be opened: {cause}"))
}

fn cannot_draw(cause: impl Display) -> WindowError {
    WindowError(format!("the window cannot be drawn to: {cause}"))
}
