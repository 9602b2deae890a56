//! The shaders, with the constants that they share with the software rasterizer.

use std::fmt::Write;

use truestep_render::{PATTERN_PERIOD, shading};

use super::device::{Device, Program, Result};
use super::{MAX_POOLS, SHADOW_SIDE};

pub struct Programs {
    pub surface: Program,
    pub shadow: Program,
    pub veil: Program,
    pub sky: Program,
    pub hud: Program,
}

impl Programs {
    pub fn new(device: &Device) -> Result<Self> {
        let (head, common) = (constants(), include_str!("shaders/common.glsl"));
        let link = |vertex: &str, fragment: &str| {
            device.program(
                &format!("{head}{vertex}"),
                &format!("{head}{common}{fragment}"),
            )
        };
        let (plain, screen) = (
            include_str!("shaders/plain.vert"),
            include_str!("shaders/screen.vert"),
        );
        Ok(Self {
            surface: link(
                include_str!("shaders/surface.vert"),
                include_str!("shaders/surface.frag"),
            )?,
            shadow: link(plain, include_str!("shaders/shadow.frag"))?,
            veil: link(plain, include_str!("shaders/veil.frag"))?,
            sky: link(screen, include_str!("shaders/sky.frag"))?,
            hud: link(screen, include_str!("shaders/hud.frag"))?,
        })
    }
}

fn constants() -> String {
    macro_rules! named {
        ($($name:ident),+) => { [$((stringify!($name), shading::$name)),+] };
    }
    let shared = named!(
        SKY_LIGHT,
        BOUNCE,
        LEAST_GLOSS,
        LEAST_GROUND_RISE,
        GRASS_CONTRAST,
        TILE_CONTRAST,
        PALLOR,
        TILE,
        SHADOW_REACH,
        CLOUD_HEIGHT,
        FOG_HEIGHT,
        CLARITY,
        FILM,
        WATER_GLOSS
    );
    let own = [
        ("PATTERN_PERIOD", PATTERN_PERIOD as f32),
        ("SHADOW_SIDE", SHADOW_SIDE as f32),
        ("GRASS_SIDE", shading::grass().0 as f32),
        ("CLOUD_SIDE", shading::clouds().0 as f32),
    ];
    let mut text = format!("#version 100\n#define MAX_POOLS {MAX_POOLS}\n");
    for (name, number) in shared.into_iter().chain(own) {
        _ = writeln!(text, "#define {name} {number:?}");
    }
    for (name, colour) in named!(MIRRORED, CLOUD, CLOUD_SHADE, DEEP) {
        _ = writeln!(
            text,
            "#define {name} vec3({:?}, {:?}, {:?})",
            colour.x, colour.y, colour.z
        );
    }
    text
}
