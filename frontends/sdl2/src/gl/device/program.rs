//! Shader programs, and their uniforms.

use std::cell::RefCell;
use std::collections::HashMap;

use glow::{HasContext, Texture};
use truestep_render::glam::Mat4;

use super::{ATTRIBUTES, Device, Result};

pub struct Program {
    id: glow::Program,
    uniforms: RefCell<HashMap<&'static str, Option<glow::UniformLocation>>>,
}

impl Device {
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

    /// Makes a program current, and returns what sets its uniforms.
    pub fn with<'a>(&'a self, program: &'a Program) -> Uniforms<'a> {
        unsafe { self.gl.use_program(Some(program.id)) };
        Uniforms {
            gl: &self.gl,
            program,
        }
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
