//! The screenshot and the clip of `truestep run`.

use std::path::PathBuf;

use gif::{Encoder, Repeat};
use truestep_host::{HostGame, Output};
use truestep_play::{DEFAULT_SIZE, Frame, Framing, Photographer};
use truestep_render::LcdRasterizer;

use crate::Result;

/// A GIF counts time in hundredths of a second, which this divides.
const CLIP_RATE: u64 = 20;
const CLIP_SIZE: [u32; 2] = [480, 270];
const LCD_SIZE: [u32; 2] = [160, 128];
/// The palette of a frame is chosen from one pixel in this many.
const SAMPLING: i32 = 10;

#[derive(clap::Args, Default)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("picture").multiple(true))]
pub struct Arguments {
    /// Write a picture of the last step
    #[arg(long, value_name = "FILE.png", group = "picture")]
    pub screenshot: Option<PathBuf>,
    /// Write a clip of the run, at 20 frames a second
    #[arg(long, value_name = "FILE.gif", group = "picture")]
    pub gif: Option<PathBuf>,
    /// The step at which the clip starts
    #[arg(long, value_name = "N", default_value_t, requires = "gif")]
    gif_from: u64,
    /// Draw as a microcontroller would, by default at 160x128
    #[arg(long, requires = "picture", conflicts_with = "debug_view")]
    lcd: bool,
    #[command(flatten)]
    framing: Framing,
}

impl Arguments {
    pub fn of_screenshot(path: PathBuf) -> Self {
        Self {
            screenshot: Some(path),
            ..Self::default()
        }
    }

    fn size(&self, usual: [u32; 2]) -> Result<[u32; 2]> {
        let (size, most) = (self.framing.size, LcdRasterizer::MAX_SIDE);
        match size.unwrap_or(if self.lcd { LCD_SIZE } else { usual }) {
            size if self.lcd && size[0].max(size[1]) > most => {
                Err(format!("--lcd draws up to {most} pixels each way").into())
            }
            size => Ok(size),
        }
    }
}

pub struct Pictures<'a> {
    arguments: &'a Arguments,
    /// `None` if no picture is asked for.
    photographer: Option<Photographer>,
    screenshot: Option<Output>,
    clip: Option<Clip>,
}

struct Clip {
    output: Output,
    /// Its bytes go on to the file after each frame.
    encoder: Encoder<Vec<u8>>,
    size: [u32; 2],
    frames: u64,
}

impl<'a> Pictures<'a> {
    pub fn create(arguments: &'a Arguments, game: &HostGame) -> Result<Self> {
        let screenshot = arguments
            .screenshot
            .as_deref()
            .map(Output::create)
            .transpose()?;
        let size = arguments.size(CLIP_SIZE)?;
        let clip = arguments.gif.as_deref().map(|path| -> Result<Clip> {
            let mut encoder =
                Encoder::new(Vec::new(), size[0].try_into()?, size[1].try_into()?, &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            Ok(Clip {
                output: Output::create(path)?,
                encoder,
                size,
                frames: 0,
            })
        });
        let is_wanted = screenshot.is_some() || clip.is_some();
        Ok(Self {
            arguments,
            photographer: is_wanted.then(|| {
                let mut photographer = arguments.framing.photographer(game);
                photographer.is_lcd = arguments.lcd;
                photographer
            }),
            screenshot,
            clip: clip.transpose()?,
        })
    }

    /// Refuses a clip that starts after the `last` step that the run can reach.
    pub fn check_end(&self, last: u64) -> Result {
        match self.arguments.gif_from {
            from if from > last => {
                Err(format!("--gif-from is {from}, and the run ends by step {last}").into())
            }
            _ => Ok(()),
        }
    }

    /// Call it at the start, and after every step.
    pub fn sample(&mut self, game: &HostGame) -> Result {
        let Some(photographer) = &mut self.photographer else {
            return Ok(());
        };
        photographer.observe(game);
        if let Some(clip) = &mut self.clip
            && let Some(steps) = game.steps().checked_sub(self.arguments.gif_from)
        {
            while clip.frames * u64::from(game.rate()) <= steps * CLIP_RATE {
                clip.add(photographer.shoot(game, clip.size, 1.0 / CLIP_RATE as f32))?;
            }
        }
        Ok(())
    }

    /// Returns the files, which are written and not yet in place.
    pub fn finish(mut self, game: &HostGame) -> Result<Vec<Output>> {
        self.check_end(game.steps())?;
        if let Some((output, photographer)) =
            self.screenshot.as_mut().zip(self.photographer.as_mut())
        {
            let size = self.arguments.size(DEFAULT_SIZE)?;
            output.write(&photographer.shoot(game, size, 0.0).to_png())?;
        }
        let mut files = Vec::from_iter(self.screenshot);
        if let Some(Clip {
            mut output,
            encoder,
            ..
        }) = self.clip
        {
            output.write(&encoder.into_inner()?)?;
            files.push(output);
        }
        Ok(files)
    }
}

impl Clip {
    fn add(&mut self, frame: &Frame) -> Result {
        let rgb: Vec<u8> = (frame.pixels().iter())
            .flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1))
            .collect();
        let mut frame = gif::Frame::from_rgb_speed(
            frame.width().try_into()?,
            frame.height().try_into()?,
            &rgb,
            SAMPLING,
        );
        frame.delay = (100 / CLIP_RATE) as u16;
        self.encoder.write_frame(&frame)?;
        self.frames += 1;
        Ok(self.output.write(&std::mem::take(self.encoder.get_mut()))?)
    }
}
