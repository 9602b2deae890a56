//! The three times that a frame's triangles are drawn: from the sun, from under the ice, and from the eye.

use truestep_render::glam::{Mat3, Mat4, Vec3, Vec4, vec4};
use truestep_render::shading::{MAX_CASTER_RADIUS, SHADOW_REACH};
use truestep_render::{DrawList, Mirror, Pattern, Pool, Ruts, Setting, Sight};

use super::device::{Mode, Texture, Uniforms};
use super::gather::Layer;
use super::{MAX_POOLS, Renderer, SHADOW_SIDE};

/// The two halves of the shadow map, in distances to the view's subject: how far ahead each one's middle is, and its
/// radius.
const CASCADES: [[f32; 2]; 2] = [[1.0, 0.8], [8.0, 9.0]];
/// The near plane, likewise. A depth buffer of 24 bits could not bear the software rasterizer's 2 cm.
const NEAR: f32 = 0.02;

struct Cascade {
    from_world: Mat4,
    /// The metres of a texel, and of its whole depth.
    scales: [f32; 2],
}

pub struct Passes<'a> {
    renderer: &'a Renderer,
    setting: Setting,
    near: f32,
    cascades: [Cascade; 2],
    pools: Vec<Pool>,
}

impl<'a> Passes<'a> {
    pub fn new(renderer: &'a Renderer, list: &dyn DrawList) -> Self {
        let (view, setting, mut pools) = (list.view(), list.setting(), Vec::new());
        list.for_each_pool(&mut |pool| pools.push(*pool));
        let distance = |pool: &Pool| Vec3::ZERO.max(pool.low).min(pool.high).length();
        pools.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        pools.truncate(MAX_POOLS);
        let (right, up) = setting.sun.any_orthonormal_pair();
        let cascades = CASCADES.map(|cascade| {
            let [ahead, radius] = cascade.map(|share| share * view.distance);
            let depth = radius + SHADOW_REACH + MAX_CASTER_RADIUS;
            let turn =
                Mat3::from_cols(right / radius, up / radius, -setting.sun / depth).transpose();
            Cascade {
                from_world: Mat4::from_mat3(turn) * Mat4::from_translation(-view.forward() * ahead),
                scales: [2.0 * radius / SHADOW_SIDE as f32, 2.0 * depth],
            }
        });
        Self {
            renderer,
            setting,
            near: NEAR * view.distance,
            cascades,
            pools,
        }
    }

    pub fn shadows(&self) {
        let Renderer {
            device,
            gathered,
            shadows,
            ..
        } = self.renderer;
        let uniforms = device.with(&self.renderer.programs.shadow);
        device.begin(Some(shadows), shadows.size);
        for (cascade, half) in self.cascades.iter().zip(0..) {
            device.viewport([half * SHADOW_SIDE, 0], [SHADOW_SIDE; 2]);
            uniforms
                .matrix("toScreen", cascade.from_world)
                .matrix("place", Mat4::IDENTITY);
            for layer in [Layer::GroundCasters, Layer::Casters] {
                device.draw(gathered.layer(layer), Mode::BothSides);
            }
            for instance in gathered
                .instances
                .iter()
                .filter(|instance| instance.casts_shadow)
            {
                uniforms.matrix("place", instance.place);
                for piece in gathered.library.pieces(instance.mesh) {
                    device.draw(&piece.buffers, Mode::BothSides);
                }
            }
        }
    }

    /// With no shadows and no water, as in the software rasterizer.
    pub fn mirrored(&self, sight: &Sight, mirror: &Mirror) {
        let floor = mirror
            .normal
            .extend(mirror.height_of(Vec3::ZERO) - Mirror::CLEARANCE);
        let uniforms = self.renderer.device.with(&self.renderer.programs.surface);
        uniforms
            .set("floorPlane", floor)
            .set("perPixel", Vec4::ZERO)
            .set("shadowScales", Vec4::ZERO);
        uniforms.texture("reflection", 3, self.renderer.textures.white);
        self.scene(&uniforms, sight, &[], Layer::MirroredVeils);
    }

    /// `reflection` comes with the corner and the size of the viewport.
    pub fn direct(&self, sight: &Sight, reflection: Option<(Texture, [[u32; 2]; 2])>) {
        let uniforms = self.renderer.device.with(&self.renderer.programs.surface);
        let [near, far] = &self.cascades;
        uniforms
            .set("floorPlane", Vec4::W)
            .set(
                "perPixel",
                reflection.map_or([0.0; 4], |(_, [[left, bottom], [width, height]])| {
                    [
                        1.0 / width as f32,
                        1.0 / height as f32,
                        left as f32,
                        bottom as f32,
                    ]
                }),
            )
            .set(
                "shadowScales",
                [near.scales[0], near.scales[1], far.scales[0], far.scales[1]],
            )
            .set_all(
                "toShadow",
                &[near, far].map(|cascade| cascade.from_world.to_cols_array()),
            )
            .texture(
                "reflection",
                3,
                reflection.map_or(self.renderer.textures.white, |(texture, _)| texture),
            );
        self.scene(&uniforms, sight, &self.pools, Layer::Veils);
    }

    fn scene(&self, surface: &Uniforms<'_>, sight: &Sight, pools: &[Pool], veils: Layer) {
        let Renderer {
            device,
            programs,
            textures,
            gathered,
            ..
        } = self.renderer;
        let (scale, axes) = (sight.focal_length / sight.centre, Mat3::from(sight.axes));
        // The far plane is at infinity.
        let lens = Mat4::from_cols(
            Vec4::X * scale.x,
            Vec4::Y * -scale.y,
            vec4(0.0, 0.0, 0.999_999, 1.0),
            Vec4::Z * (-2.0 * self.near),
        );
        let to_screen =
            lens * Mat4::from_mat3(axes.transpose()) * Mat4::from_translation((-sight.eye).into());
        self.air(surface, pools).matrix("toScreen", to_screen);
        self.light(surface, sight);
        self.solids(surface, false);

        let to_ray = axes * Mat3::from_diagonal(Vec3::new(1.0 / scale.x, -1.0 / scale.y, 1.0));
        self.air(&device.with(&programs.sky), pools)
            .matrix("toRay", Mat4::from_mat3(to_ray))
            .set("zenith", self.setting.daylight().zenith)
            .set("overcast", [self.setting.overcast])
            .texture("clouds", 0, textures.clouds);
        device.draw(&self.renderer.screen, Mode::BothSides);

        // After the sky, since a rut's mouth may hang over an edge.
        let surface = &device.with(&programs.surface);
        self.light(surface, sight);
        if matches!(veils, Layer::Veils) {
            self.ruts(surface);
        }
        self.solids(surface, true);

        let uniforms = device.with(&programs.veil);
        uniforms
            .matrix("toScreen", to_screen)
            .matrix("place", Mat4::IDENTITY)
            .texture("skin", 0, textures.stamps);
        device.draw(gathered.layer(veils), Mode::Veil);
    }

    fn air<'u, 'g>(&self, uniforms: &'u Uniforms<'g>, pools: &[Pool]) -> &'u Uniforms<'g> {
        let mut corners = [[0.0; 3]; 2 * MAX_POOLS];
        for (room, corner) in corners
            .iter_mut()
            .zip(pools.iter().flat_map(|pool| [pool.low, pool.high]))
        {
            *room = corner.into();
        }
        uniforms
            .set("haze", self.setting.daylight().haze)
            .set("fog", [self.setting.fog])
            .set("sun", self.setting.sun)
            .set("poolCount", [pools.len() as f32])
            .set_all("pools", &corners)
    }

    fn light(&self, uniforms: &Uniforms<'_>, sight: &Sight) {
        let Renderer {
            textures, shadows, ..
        } = self.renderer;
        let (setting, day) = (&self.setting, self.setting.daylight());
        let [x, z] = setting.eye_in_pattern.into();
        uniforms
            .set("eye", sight.eye)
            .set("toSun", setting.sun)
            .set("ambient", day.ambient)
            .set("sunlight", day.sunlight)
            .set("visibility", [setting.visibility])
            .set(
                "pattern",
                [
                    x,
                    z,
                    (setting.pattern == Pattern::Grass).into(),
                    1.0 / sight.focal_length,
                ],
            )
            .texture("grass", 1, textures.grass)
            .texture("shadows", 2, shadows.texture);
    }

    /// Draws triangles that were made in this frame, scaled about the eye.
    fn layer(&self, uniforms: &Uniforms<'_>, layer: Layer, scale: f32, mode: Mode) {
        let Renderer {
            device,
            textures,
            gathered,
            ..
        } = self.renderer;
        let skin = gathered.photo.filter(|_| matches!(layer, Layer::Terrain));
        uniforms
            .matrix("place", Mat4::from_scale(Vec3::splat(scale)))
            .set("partFinish", [0.0; 2])
            .texture("skin", 0, skin.unwrap_or(textures.white));
        device.draw(gathered.layer(layer), mode);
    }

    fn ruts(&self, uniforms: &Uniforms<'_>) {
        self.layer(uniforms, Layer::Mouths, 1.0, Mode::Mark);
        self.layer(uniforms, Layer::Mouths, Ruts::SETBACK, Mode::DepthOfMarked);
        self.layer(uniforms, Layer::Ruts, 1.0, Mode::Fronts);
    }

    fn solids(&self, uniforms: &Uniforms<'_>, after_ruts: bool) {
        let Renderer {
            device,
            textures,
            gathered,
            ..
        } = self.renderer;
        let layers: &[Layer] = match after_ruts {
            false => &[Layer::GroundCasters, Layer::OtherGround, Layer::Terrain],
            true => &[Layer::Casters, Layer::OtherSolids],
        };
        for &layer in layers {
            self.layer(uniforms, layer, 1.0, Mode::Fronts);
        }
        let instances = gathered.instances.iter();
        for instance in instances.filter(|instance| instance.is_after_ruts == after_ruts) {
            uniforms
                .matrix("place", instance.place)
                .set("partColour", instance.colour);
            for piece in gathered.library.pieces(instance.mesh) {
                let is_patterned = instance.is_ground && piece.texture.is_none();
                uniforms.set("partFinish", [instance.mirror, is_patterned.into()]);
                uniforms.texture("skin", 0, piece.texture.unwrap_or(textures.white));
                device.draw(
                    &piece.buffers,
                    if piece.is_two_sided {
                        Mode::BothSides
                    } else {
                        Mode::Fronts
                    },
                );
            }
        }
    }
}
