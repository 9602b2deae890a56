//! The calls of OpenGL ES 2 that the renderer makes.
//!
//! Every `unsafe` block here is a call into the driver, on the thread whose context is current, with objects of that
//! context. A slice is passed only with a size that was checked against it.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::offset_of;

use glow::{HasContext, PixelPackData, PixelUnpackData};
use truestep_render::glam::Mat4;

use super::soup::{Run, Soup, Vertex};

pub type Result<T> = std::result::Result<T, String>;
pub use glow::Texture;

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

pub struct Program {
    id: glow::Program,
    uniforms: RefCell<HashMap<&'static str, Option<glow::UniformLocation>>>,
}

/// A [`Soup`] on the GPU.
pub struct Buffers {
    ids: [glow::Buffer; 2],
    runs: Vec<Run>,
}

/// A texture that can be drawn to.
pub struct Target {
    pub texture: Texture,
    pub size: [u32; 2],
    frame: glow::Framebuffer,
    buffers: Vec<glow::Renderbuffer>,
}

/// How a texture is read.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// `glow::RGBA` and the like.
    pub format: u32,
    pub wrap: [u32; 2],
    pub is_smooth: bool,
}

impl Sampling {
    pub const PLAIN: Self = Self {
        format: glow::RGBA,
        wrap: [glow::CLAMP_TO_EDGE; 2],
        is_smooth: true,
    };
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

    pub fn program(&self, vertex: &str, fragment: &str) -> Result<Program> {
        let gl = &self.gl;
        unsafe {
            let id = gl.create_program()?;
            for (kind, source) in [
                (glow::VERTEX_SHADER, vertex),
                (glow::FRAGMENT_SHADER, fragment),
            ] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(format!(
                        "a shader does not compile: {}",
                        gl.get_shader_info_log(shader).trim()
                    ));
                }
                gl.attach_shader(id, shader);
            }
            for ((name, ..), index) in ATTRIBUTES.into_iter().zip(0..) {
                gl.bind_attrib_location(id, index, name);
            }
            gl.link_program(id);
            match gl.get_program_link_status(id) {
                true => Ok(Program {
                    id,
                    uniforms: RefCell::default(),
                }),
                false => Err(format!(
                    "the shaders do not link: {}",
                    gl.get_program_info_log(id).trim()
                )),
            }
        }
    }

    /// From its mipmaps, the largest first: all of them, or one. One with no bytes is left blank.
    pub fn texture<'a>(
        &self,
        sampling: Sampling,
        mipmaps: impl IntoIterator<Item = ([u32; 2], &'a [u8])>,
    ) -> Result<Texture> {
        let (gl, mut levels) = (&self.gl, 0);
        let texture = unsafe { gl.create_texture()? };
        for (size, bytes) in mipmaps
            .into_iter()
            .filter(|(size, _)| size[0].max(size[1]) <= self.max_side)
        {
            self.fill(texture, (levels, sampling.format), size, bytes);
            levels += 1;
        }
        let near = if sampling.is_smooth {
            glow::LINEAR
        } else {
            glow::NEAREST
        };
        let settings = [
            (glow::TEXTURE_MAG_FILTER, near),
            (
                glow::TEXTURE_MIN_FILTER,
                if levels > 1 {
                    glow::LINEAR_MIPMAP_LINEAR
                } else {
                    near
                },
            ),
            (glow::TEXTURE_WRAP_S, sampling.wrap[0]),
            (glow::TEXTURE_WRAP_T, sampling.wrap[1]),
        ];
        for (name, value) in settings {
            unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) };
        }
        Ok(texture)
    }

    /// Replaces a mipmap of some level and format.
    pub fn fill(
        &self,
        texture: Texture,
        (level, format): (i32, u32),
        [width, height]: [u32; 2],
        bytes: &[u8],
    ) {
        let channels = match format {
            glow::LUMINANCE => 1,
            glow::LUMINANCE_ALPHA => 2,
            _ => 4,
        };
        let bytes =
            Some(bytes).filter(|bytes| bytes.len() == channels * width as usize * height as usize);
        let data = PixelUnpackData::Slice(bytes);
        unsafe {
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            (self.gl).tex_image_2d(
                glow::TEXTURE_2D,
                level,
                format as i32,
                width as i32,
                height as i32,
                0,
                format,
                glow::UNSIGNED_BYTE,
                data,
            );
        }
    }

    /// Gives the last texture that was made every mipmap.
    pub fn make_mipmaps(&self) {
        unsafe {
            self.gl.generate_mipmap(glow::TEXTURE_2D);
            (self.gl).tex_parameter_i32(
                glow::TEXTURE_2D,
                glow::TEXTURE_MIN_FILTER,
                glow::LINEAR_MIPMAP_LINEAR as i32,
            );
        }
    }

    pub fn target(&self, size: [u32; 2], is_smooth: bool) -> Result<Target> {
        if size[0].max(size[1]) > self.max_side {
            return Err(format!(
                "the GPU draws up to {} pixels each way",
                self.max_side
            ));
        }
        let (gl, texture) = (
            &self.gl,
            self.texture(
                Sampling {
                    is_smooth,
                    ..Sampling::PLAIN
                },
                [(size, &[][..])],
            )?,
        );
        let (depth, stencil) = (glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT);
        // Few drivers that can pack the two take them apart.
        let kinds: &[(u32, &[u32])] = match gl
            .supported_extensions()
            .contains("GL_OES_packed_depth_stencil")
        {
            true => &[(glow::DEPTH24_STENCIL8, &[depth, stencil])],
            false => &[
                (glow::DEPTH_COMPONENT16, &[depth]),
                (glow::STENCIL_INDEX8, &[stencil]),
            ],
        };
        unsafe {
            let (frame, mut buffers) = (gl.create_framebuffer()?, Vec::new());
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(frame));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            for &(format, uses) in kinds {
                let buffer = gl.create_renderbuffer()?;
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, size[0] as i32, size[1] as i32);
                for &place in uses {
                    gl.framebuffer_renderbuffer(
                        glow::FRAMEBUFFER,
                        place,
                        glow::RENDERBUFFER,
                        Some(buffer),
                    );
                }
                buffers.push(buffer);
            }
            match gl.check_framebuffer_status(glow::FRAMEBUFFER) {
                glow::FRAMEBUFFER_COMPLETE => Ok(Target {
                    texture,
                    size,
                    frame,
                    buffers,
                }),
                code => Err(format!("it cannot draw to a texture ({code:#06x})")),
            }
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

    pub fn drop_texture(&self, texture: Texture) {
        unsafe { self.gl.delete_texture(texture) };
    }

    pub fn drop_target(&self, target: Target) {
        self.drop_texture(target.texture);
        unsafe {
            self.gl.delete_framebuffer(target.frame);
            target
                .buffers
                .into_iter()
                .for_each(|buffer| self.gl.delete_renderbuffer(buffer));
        }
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

    /// Makes a program current, and returns what sets its uniforms.
    pub fn with<'a>(&'a self, program: &'a Program) -> Uniforms<'a> {
        unsafe { self.gl.use_program(Some(program.id)) };
        Uniforms {
            gl: &self.gl,
            program,
        }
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

/// The current program. A uniform that it lacks is ignored.
pub struct Uniforms<'a> {
    gl: &'a glow::Context,
    program: &'a Program,
}

impl Uniforms<'_> {
    fn location(&self, name: &'static str) -> Option<glow::UniformLocation> {
        let find = || unsafe { self.gl.get_uniform_location(self.program.id, name) };
        *self
            .program
            .uniforms
            .borrow_mut()
            .entry(name)
            .or_insert_with(find)
    }

    /// A `float` or a vector of one to four.
    pub fn set<const N: usize>(&self, name: &'static str, value: impl Into<[f32; N]>) -> &Self {
        self.set_all(name, &[value.into()])
    }

    pub fn set_all<const N: usize>(&self, name: &'static str, values: &[[f32; N]]) -> &Self {
        let (location, values) = (self.location(name), values.as_flattened());
        unsafe {
            match N {
                1 => self.gl.uniform_1_f32_slice(location.as_ref(), values),
                2 => self.gl.uniform_2_f32_slice(location.as_ref(), values),
                3 => self.gl.uniform_3_f32_slice(location.as_ref(), values),
                4 => self.gl.uniform_4_f32_slice(location.as_ref(), values),
                _ => self
                    .gl
                    .uniform_matrix_4_f32_slice(location.as_ref(), false, values),
            }
        }
        self
    }

    pub fn matrix(&self, name: &'static str, matrix: Mat4) -> &Self {
        self.set(name, matrix.to_cols_array())
    }

    pub fn texture(&self, name: &'static str, unit: u32, texture: Texture) -> &Self {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.gl
                .uniform_1_i32(self.location(name).as_ref(), unit as i32);
        }
        self
    }
}
