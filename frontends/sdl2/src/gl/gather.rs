//! Walks the draw list once a frame, and keeps what any pass will need.

use truestep_render::glam::{Mat4, Vec2, Vec3, vec3};
use truestep_render::shading::{
    self, LEAST_GROUND_RISE, MAX_CASTER_RADIUS, SHADOW_REACH, STAMP_SIDE,
};
use truestep_render::{Colour, DrawList, Item, Model, Part, Rut, Sight, Solid, Terrain, Veil};

use super::device::{Buffers, Device, Result, Texture};
use super::library::Library;
use super::soup::{Soup, Vertex};

/// The triangles that are made anew in each frame, by how they are drawn.
#[derive(Clone, Copy)]
pub enum Layer {
    Terrain,
    /// The solids that come before the ruts.
    GroundCasters,
    OtherGround,
    Mouths,
    Ruts,
    Casters,
    OtherSolids,
    Veils,
    MirroredVeils,
}

const LAYERS: usize = Layer::MirroredVeils as usize + 1;

/// One use of a mesh of the [`Library`].
pub struct Instance {
    pub mesh: usize,
    pub place: Mat4,
    pub colour: Colour,
    pub mirror: f32,
    pub is_ground: bool,
    pub casts_shadow: bool,
    pub is_after_ruts: bool,
}

pub struct Gathered {
    soups: [Soup; LAYERS],
    buffers: Vec<Buffers>,
    pub instances: Vec<Instance>,
    pub photo: Option<Texture>,
    pub library: Library,
    is_after_ruts: bool,
}

impl Gathered {
    pub fn new(device: &Device) -> Result<Self> {
        let soups: [Soup; LAYERS] = Default::default();
        Ok(Self {
            buffers: soups
                .iter()
                .map(|_| device.buffers())
                .collect::<Result<_>>()?,
            soups,
            instances: Vec::new(),
            photo: None,
            library: Library::default(),
            is_after_ruts: false,
        })
    }

    pub fn layer(&self, layer: Layer) -> &Buffers {
        &self.buffers[layer as usize]
    }

    /// The first of `sights` sets the detail.
    pub fn gather(&mut self, device: &Device, list: &dyn DrawList, sights: &[Sight]) -> Result<()> {
        self.soups.iter_mut().for_each(Soup::clear);
        self.instances.clear();
        self.is_after_ruts = false;
        let (sun, mut result) = (list.setting().sun, Ok(()));
        list.for_each(&mut |item| {
            let added = match item {
                Item::Solid(solid) => self.solid(device, solid, sights, sun),
                Item::Terrain(terrain) => self.terrain(device, terrain, sights),
                Item::Ruts(ruts) => {
                    ruts.for_each(&mut |rut| self.rut(rut));
                    self.is_after_ruts = true;
                    Ok(())
                }
                _ => Ok(()),
            };
            result = result.clone().and(added);
        });
        list.for_each_veil(&mut |veil| {
            self.soups[Layer::Veils as usize].add_quad(corners_of(veil));
            if sights.len() > 1 && veil.is_mirrored() {
                self.soups[Layer::MirroredVeils as usize].add_quad(corners_of(veil));
            }
        });
        for (buffers, soup) in self.buffers.iter_mut().zip(&self.soups) {
            device.upload(buffers, soup, glow::STREAM_DRAW);
        }
        result
    }

    fn solid(&mut self, device: &Device, solid: &Solid, sights: &[Sight], sun: Vec3) -> Result<()> {
        let casts_shadow = solid.casts_shadow && solid.radius <= MAX_CASTER_RADIUS;
        let far_end =
            solid.centre - sun * ((solid.radius + SHADOW_REACH) * f32::from(casts_shadow));
        if !sights
            .iter()
            .any(|sight| sight.may_see(solid.centre, far_end, solid.radius))
        {
            return Ok(());
        }
        for part in solid.parts {
            if let Model::Render(mesh) = part.model {
                self.instances.push(Instance {
                    mesh: self.library.mesh(device, mesh)?,
                    place: part.transform.into(),
                    colour: part.colour,
                    mirror: solid.mirror,
                    is_ground: solid.is_ground,
                    casts_shadow,
                    is_after_ruts: self.is_after_ruts,
                });
            } else {
                let layer = match (self.is_after_ruts, casts_shadow) {
                    (false, true) => Layer::GroundCasters,
                    (false, false) => Layer::OtherGround,
                    (true, true) => Layer::Casters,
                    (true, false) => Layer::OtherSolids,
                };
                add_part(
                    &mut self.soups[layer as usize],
                    solid,
                    part,
                    sights[0].pixels_per_unit(part),
                );
            }
        }
        Ok(())
    }

    fn rut(&mut self, rut: &Rut) {
        let quad = |corners: [Vec3; 4], normal: Vec3, colour: Colour| {
            corners.map(|corner| Vertex::new(corner, normal, (colour, 0.0), Vec2::ZERO, Vec3::Z))
        };
        self.soups[Layer::Mouths as usize].add_quad(quad(rut.mouth(), Vec3::Y, Colour::ZERO));
        for face in rut.faces() {
            self.soups[Layer::Ruts as usize].add_quad(quad(face.corners, face.normal, face.colour));
        }
    }

    fn terrain(&mut self, device: &Device, terrain: &Terrain, sights: &[Sight]) -> Result<()> {
        self.photo = terrain
            .photo()
            .map(|photo| self.library.texture(device, photo))
            .transpose()?;
        let wanted = |from, to, radius| sights.iter().any(|sight| sight.may_see(from, to, radius));
        terrain.patches(sights[0].focal_length, &wanted, &mut |patch| {
            let vertices = patch.points.map(|point| {
                let finish = vec3(point.shine, point.mirror, 1.0);
                Vertex::new(
                    point.position,
                    point.normal,
                    (point.colour, 0.0),
                    point.uv,
                    finish,
                )
            });
            self.soups[Layer::Terrain as usize].add(&vertices, patch.triangles());
        });
        Ok(())
    }
}

fn add_part(soup: &mut Soup, solid: &Solid, part: &Part, pixels: f32) {
    let turn_normal = part.normal_matrix();
    part.model.faces(pixels, &mut |face| {
        let normals = face
            .normals
            .map(|normal| (turn_normal * normal).normalize_or(Vec3::Y));
        let finish = vec3(0.0, solid.mirror, solid.is_ground.into())
            * f32::from(normals[0].y > LEAST_GROUND_RISE);
        let colour = (face.paint.over(part.colour), 0.0);
        soup.add_quad(std::array::from_fn(|corner| {
            let position = part.transform.transform_point3(face.corners[corner]);
            Vertex::new(position, normals[corner], colour, Vec2::ZERO, finish)
        }));
    });
}

/// The stamps lie one under another in their texture.
fn corners_of(veil: &Veil) -> [Vertex; 4] {
    let (count, edge) = (
        shading::stamps().len() / STAMP_SIDE.pow(2),
        0.5 / STAMP_SIDE as f32,
    );
    let spots = [
        (edge, edge),
        (edge, 1.0 - edge),
        (1.0 - edge, 1.0 - edge),
        (1.0 - edge, edge),
    ];
    std::array::from_fn(|corner| {
        let (across, down) = spots[corner];
        let uv = Vec2::new(across, (f32::from(veil.stamp as u8) + down) / count as f32);
        Vertex::new(
            veil.lifted(corner),
            Vec3::Y,
            (veil.colour, veil.opacity),
            uv,
            Vec3::ZERO,
        )
    })
}
