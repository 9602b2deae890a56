//! The calls of OpenGL ES 2 that the renderer makes.
//!
//! Every `unsafe` block here and in the modules below is a call into the driver, on the thread whose context is current, with objects of that
//! context. A slice is passed only with a size that was checked against it.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod program;
mod texture;

use std::mem::offset_of;

use glow::{HasContext, PixelPackData};

use super::soup::{Run, Soup, Vertex};
pub use glow::Texture;
pub use program::{Program, Uniforms};
pub use texture::{Sampling, Target};

pub type Result<T> = std::result::Result<T, String>;

/// Each one's name, its parts, their type, and where it lies.
const ATTRIBUTES: [(&str, i32, u32, usize); 5] = [
    ("position", 3, glow::FLOAT, offset_of!(Vertex, position)),
    ("normal", 3, glow::FLOAT, offset_of!(Vertex, normal)),
    ("colour", 4, glow::UNSIGNED_BYTE, offset_of!(Vertex, colour)),
    ("uv", 2, glow::FLOAT, offset_of!(Vertex, uv)),
    ("finish", 4, glow::UNSIGNED_BYTE, offset_of!(Vertex, finish)),
];

pub struct Device {
    gl: glow::Context,
    /// The most texels along an edge of a texture.
    pub max_side: u32,
}

/// A [`Soup`] on the GPU.
pub struct Buffers {
    ids: [glow::Buffer; 2],
    runs: Vec<Run>,
}

/// How triangles meet what is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Fronts,
    BothSides,
    /// Blended, where nothing is nearer.
    Veil,
    /// Blended over all.
    Overlay,
    /// Marks in the stencil where their fronts would show, and draws nothing.
    Mark,
    /// Gives their depth to what is marked, even if that is nearer.
    DepthOfMarked,
}

impl Device {
    /// The context must be current, and outlive this.
    pub fn new(video: &sdl2::VideoSubsystem) -> Result<Self> {
        if video.gl_get_proc_address("glGetString").is_null() {
            return Err("the driver has no functions".into());
        }
        unsafe {
            let gl =
                glow::Context::from_loader_function(|name| video.gl_get_proc_address(name).cast());
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.stencil_op(glow::KEEP, glow::KEEP, glow::REPLACE);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            (0..ATTRIBUTES.len() as u32).for_each(|index| gl.enable_vertex_attrib_array(index));
            let max_side = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32;
            Ok(Self { gl, max_side })
        }
    }

    /// Fails if any call since the last has.
    pub fn check(&self) -> Result<()> {
        match unsafe { self.gl.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err("the GPU is out of memory".into()),
            code => Err(format!("OpenGL error {code:#06x}")),
        }
    }

    pub fn buffers(&self) -> Result<Buffers> {
        let ids = unsafe { [self.gl.create_buffer()?, self.gl.create_buffer()?] };
        Ok(Buffers {
            ids,
            runs: Vec::new(),
        })
    }

    /// `usage` is `glow::STATIC_DRAW` or `glow::STREAM_DRAW`.
    pub fn upload(&self, buffers: &mut Buffers, soup: &Soup, usage: u32) {
        self.bind(buffers);
        unsafe {
            (self.gl).buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(&soup.vertices),
                usage,
            );
            (self.gl).buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(&soup.indices),
                usage,
            );
        }
        buffers.runs.clone_from(&soup.runs);
    }

    fn bind(&self, buffers: &Buffers) {
        for (kind, id) in [glow::ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER]
            .into_iter()
            .zip(buffers.ids)
        {
            unsafe { self.gl.bind_buffer(kind, Some(id)) };
        }
    }

    pub fn drop_buffers(&self, buffers: Buffers) {
        buffers
            .ids
            .into_iter()
            .for_each(|id| unsafe { self.gl.delete_buffer(id) });
    }

    /// Clears a target to white, or with `None` the window, and draws there from now on.
    pub fn begin(&self, target: Option<&Target>, size: [u32; 2]) {
        self.clear(target, 1.0);
        self.viewport([0; 2], size);
    }

    /// The same to any grey, with no viewport.
    pub fn clear(&self, target: Option<&Target>, grey: f32) {
        self.resume(target);
        unsafe {
            self.gl.depth_mask(true);
            self.gl.color_mask(true, true, true, true);
            self.gl.clear_color(grey, grey, grey, 1.0);
            self.gl
                .clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
    }

    /// Draws there again, over what it has.
    pub fn resume(&self, target: Option<&Target>) {
        unsafe { (self.gl).bind_framebuffer(glow::FRAMEBUFFER, target.map(|target| target.frame)) };
    }

    pub fn viewport(&self, [left, bottom]: [u32; 2], [width, height]: [u32; 2]) {
        unsafe {
            self.gl
                .viewport(left as i32, bottom as i32, width as i32, height as i32)
        };
    }

    pub fn draw(&self, buffers: &Buffers, mode: Mode) {
        let (gl, is_blended) = (&self.gl, matches!(mode, Mode::Veil | Mode::Overlay));
        let uses_stencil = matches!(mode, Mode::Mark | Mode::DepthOfMarked);
        let [depth_test, stencil_test] = match mode {
            Mode::DepthOfMarked => [glow::ALWAYS, glow::EQUAL],
            _ => [glow::LEQUAL, glow::ALWAYS],
        };
        let switches = [
            (glow::STENCIL_TEST, uses_stencil),
            (glow::CULL_FACE, mode == Mode::Fronts || uses_stencil),
            (glow::BLEND, is_blended),
            (glow::DEPTH_TEST, mode != Mode::Overlay),
        ];
        self.bind(buffers);
        unsafe {
            for (switch, is_on) in switches {
                if is_on {
                    gl.enable(switch)
                } else {
                    gl.disable(switch)
                }
            }
            gl.depth_func(depth_test);
            gl.stencil_func(stencil_test, 1, 1);
            gl.depth_mask(!is_blended && mode != Mode::Mark);
            gl.color_mask(!uses_stencil, !uses_stencil, !uses_stencil, !uses_stencil);
            for run in &buffers.runs {
                for ((_, parts, kind, offset), index) in ATTRIBUTES.into_iter().zip(0..) {
                    let offset = run.first_vertex * size_of::<Vertex>() + offset;
                    gl.vertex_attrib_pointer_f32(
                        index,
                        parts,
                        kind,
                        kind != glow::FLOAT,
                        size_of::<Vertex>() as i32,
                        offset as i32,
                    );
                }
                gl.draw_elements(
                    glow::TRIANGLES,
                    run.indices as i32,
                    glow::UNSIGNED_SHORT,
                    2 * run.first_index as i32,
                );
            }
        }
    }

    /// Red, green, blue and alpha of what was last drawn to, row by row from the bottom.
    pub fn read(&self, [width, height]: [u32; 2]) -> Vec<u8> {
        let mut bytes = vec![0; 4 * width as usize * height as usize];
        let data = PixelPackData::Slice(Some(&mut bytes));
        unsafe {
            (self.gl).read_pixels(
                0,
                0,
                width as i32,
                height as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                data,
            )
        };
        bytes
    }
}
