//! Draws the draw list with OpenGL ES 2, and no extension.

mod device;
mod gather;
mod library;
mod passes;
mod programs;
mod soup;

use truestep_play::{Frame, Pane, Picture};
use truestep_render::shading::{self, STAMP_SIDE};
use truestep_render::{Hud, Sight};

use device::{Buffers, Device, Mode, Result, Sampling, Target, Texture};
use gather::Gathered;
use passes::Passes;
use programs::Programs;
use soup::{Soup, Vertex};

/// Texels along an edge of each half of the shadow map.
const SHADOW_SIDE: u32 = 1024;
/// The bodies of water that are drawn: the nearest.
const MAX_POOLS: usize = 4;

pub struct Renderer {
    device: Device,
    programs: Programs,
    gathered: Gathered,
    textures: Textures,
    /// One triangle that covers the screen.
    screen: Buffers,
    shadows: Target,
    reflection: Option<Target>,
    hud: Vec<u32>,
}

struct Textures {
    white: Texture,
    grass: Texture,
    clouds: Texture,
    stamps: Texture,
    hud: Texture,
    /// The same, unfiltered.
    sharp_hud: Texture,
}

impl Textures {
    fn new(device: &Device) -> Result<Self> {
        let tiling = |side: usize, texels: Vec<u8>| {
            let sampling = Sampling {
                format: glow::LUMINANCE,
                wrap: [glow::REPEAT; 2],
                is_smooth: true,
            };
            device.texture(sampling, [([side as u32; 2], &texels[..])])
        };
        let (stamps, grass, clouds) = (shading::stamps(), shading::grass(), shading::clouds());
        let stamps_size = [STAMP_SIDE, stamps.len() / STAMP_SIDE].map(|side| side as u32);
        Ok(Self {
            white: device.texture(Sampling::PLAIN, [([1; 2], &[u8::MAX; 4][..])])?,
            grass: tiling(grass.0, grass.1.collect()).inspect(|_| device.make_mipmaps())?,
            clouds: tiling(clouds.0, clouds.1.collect())?,
            stamps: device.texture(
                Sampling {
                    format: glow::LUMINANCE_ALPHA,
                    ..Sampling::PLAIN
                },
                [(stamps_size, stamps.as_flattened())],
            )?,
            hud: device.texture(Sampling::PLAIN, [([1; 2], &[][..])])?,
            sharp_hud: device.texture(
                Sampling {
                    is_smooth: false,
                    ..Sampling::PLAIN
                },
                [([1; 2], &[][..])],
            )?,
        })
    }
}

impl Renderer {
    /// A context must be current, and outlive this.
    pub fn new(video: &sdl2::VideoSubsystem) -> Result<Self> {
        let device = Device::new(video)?;
        let (mut screen, mut triangle) = (device.buffers()?, Soup::default());
        let corners = [[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
        triangle.add(
            &corners.map(|position| Vertex {
                position,
                ..Vertex::default()
            }),
            [[0, 1, 2]],
        );
        device.upload(&mut screen, &triangle, glow::STATIC_DRAW);
        let renderer = Self {
            programs: Programs::new(&device)?,
            gathered: Gathered::new(&device)?,
            textures: Textures::new(&device)?,
            screen,
            shadows: device.target([2 * SHADOW_SIDE, SHADOW_SIDE], false)?,
            reflection: None,
            hud: Vec::new(),
            device,
        };
        renderer.device.check().map(|()| renderer)
    }

    /// To a window of so many pixels.
    pub fn draw(&mut self, picture: &Picture<'_>, size: [u32; 2]) -> Result<()> {
        self.draw_to(None, picture, size.map(|side| side.max(1)))
    }

    /// Draws twice as finely if it can, which smooths the edges.
    pub fn photograph(&mut self, picture: &Picture<'_>) -> Result<Frame> {
        let [width, height] = picture.size.map(|side| side as usize);
        let fineness =
            1 + usize::from(2 * width.max(height) <= self.device.max_side.min(4096) as usize);
        let target = self
            .device
            .target(picture.size.map(|side| side * fineness as u32), false)?;
        let drawn = self.draw_to(Some(&target), picture, target.size);
        let bytes = self.device.read(target.size);
        self.device.drop_target(target);
        drawn.map(|()| shrunk(&bytes, [width, height], fineness))
    }

    fn draw_to(
        &mut self,
        target: Option<&Target>,
        picture: &Picture<'_>,
        size: [u32; 2],
    ) -> Result<()> {
        self.gathered.library.turn_to(&self.device, picture.edition);
        self.device.clear(target, 0.0);
        let whole = Pane {
            list: picture.list,
            hud: picture.hud,
            corner: [0; 2],
            size: picture.size,
        };
        let panes = if picture.panes.is_empty() {
            &[whole][..]
        } else {
            picture.panes
        };
        for pane in panes {
            let scaled =
                |axis: usize, at: u32| (at * size[axis] / picture.size[axis]).min(size[axis]);
            let [low, high] = [0, 1].map(|far| {
                [0, 1].map(|axis| scaled(axis, pane.corner[axis] + far * pane.size[axis]))
            });
            let viewport = [
                [low[0], size[1] - high[1]],
                [0, 1].map(|axis| (high[axis] - low[axis]).max(1)),
            ];
            self.draw_pane(target, pane, viewport)?;
        }
        if !picture.panes.is_empty() {
            self.device.viewport([0; 2], size);
            self.draw_hud(picture.hud, picture.size, size);
        }
        self.device.check()
    }

    /// `viewport` is a bottom left corner and a size.
    fn draw_pane(
        &mut self,
        target: Option<&Target>,
        pane: &Pane<'_>,
        viewport: [[u32; 2]; 2],
    ) -> Result<()> {
        let (list, mirror) = (pane.list, pane.list.setting().mirror);
        // Detail follows the size that the HUD has, which is bounded.
        let sight = Sight::new(&list.view(), pane.size);
        let sights: Vec<_> = [sight]
            .into_iter()
            .chain(mirror.map(|mirror| sight.mirrored(&mirror)))
            .collect();
        self.gathered.gather(&self.device, list, &sights)?;
        if mirror.is_some() {
            self.fit_reflection(pane.size.map(|side| side.div_ceil(2)))?;
        }
        let passes = Passes::new(self, list);
        passes.shadows();
        let reflection = self.reflection.as_ref().zip(mirror);
        if let Some((target, mirror)) = reflection {
            self.device.begin(Some(target), target.size);
            passes.mirrored(&sights[1], &mirror);
        }
        self.device.resume(target);
        self.device.viewport(viewport[0], viewport[1]);
        passes.direct(
            &sight,
            reflection.map(|(target, _)| (target.texture, viewport)),
        );
        self.draw_hud(pane.hud, pane.size, viewport[1]);
        Ok(())
    }

    fn fit_reflection(&mut self, size: [u32; 2]) -> Result<()> {
        if let Some(old) = self.reflection.take_if(|target| target.size != size) {
            self.device.drop_target(old);
        }
        if self.reflection.is_none() {
            self.reflection = Some(self.device.target(size, true)?);
        }
        Ok(())
    }

    fn draw_hud(&mut self, hud: &Hud<'_>, size: [u32; 2], stretched: [u32; 2]) {
        let ([width, height], device) = (size, &self.device);
        // At a whole multiple of its size, a filter would only blur it.
        let is_multiple = (0..2).all(|axis| stretched[axis].is_multiple_of(size[axis]));
        let texture = if is_multiple {
            self.textures.sharp_hud
        } else {
            self.textures.hud
        };
        self.hud.resize(width as usize * height as usize, 0);
        hud.paint_alone(size, &mut self.hud);
        device.with(&self.programs.hud).texture("skin", 0, texture);
        device.fill(
            texture,
            (0, glow::RGBA),
            size,
            bytemuck::cast_slice(&self.hud),
        );
        device.draw(&self.screen, Mode::Overlay);
    }
}

/// A frame of this size, from what [`Device::read`] gave of one that is `fineness` times as large each way.
fn shrunk(bytes: &[u8], [width, height]: [usize; 2], fineness: usize) -> Frame {
    let pixel = |index: usize| {
        let (left, bottom) = (
            index % width * fineness,
            (height - 1 - index / width) * fineness,
        );
        let mean = |channel: usize| {
            let byte = |part: usize| {
                bytes[4 * ((bottom + part / fineness) * width * fineness + left + part % fineness)
                    + channel]
            };
            ((0..fineness.pow(2))
                .map(|part| usize::from(byte(part)))
                .sum::<usize>()
                / fineness.pow(2)) as u8
        };
        u32::from_be_bytes([0, mean(0), mean(1), mean(2)])
    };
    Frame::new(width as u32, (0..width * height).map(pixel).collect())
}
