//! Textures to read, and to draw to.

use glow::{HasContext, PixelUnpackData, Texture};

use super::{Device, Result};

/// A texture that can be drawn to.
pub struct Target {
    pub texture: Texture,
    pub size: [u32; 2],
    pub(super) frame: glow::Framebuffer,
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

impl Device {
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
}
