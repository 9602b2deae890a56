//! The part of a model that a level wants, in the level's axes and units.

use std::collections::BTreeSet;

use truestep::{Real, Vec3, math};

use super::{Builder, Corner, Model};
use crate::point::{self, Point};

/// A point is moved, then scaled, then turned.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// The one object to keep.
    pub object: Option<String>,
    /// The point of the file that becomes the origin.
    pub origin: [Real; 3],
    /// Along the file's axes.
    pub scale: [Real; 3],
    pub is_z_up: bool,
}

impl Default for Fit {
    fn default() -> Self {
        Self {
            object: None,
            origin: [Real::ZERO; 3],
            scale: [Real::ONE; 3],
            is_z_up: false,
        }
    }
}

impl Fit {
    /// It saturates, for the range of a shape to refuse.
    pub fn place(&self, point: Vec3) -> Vec3 {
        let part = |axis: usize| {
            math::mul(
                point.to_array()[axis].saturating_sub(self.origin[axis]),
                self.scale[axis],
            )
        };
        let [x, y, z] = [0, 1, 2].map(part);
        match self.is_z_up {
            true => Vec3::new(x, z, y.saturating_neg()),
            false => Vec3::new(x, y, z),
        }
    }

    fn turn_normal(&self, normal: [f32; 3]) -> [f32; 3] {
        let [x, y, z]: Point =
            [0, 1, 2].map(|axis| f64::from(normal[axis]) / self.scale[axis].to_num::<f64>());
        let turned = if self.is_z_up { [x, z, -y] } else { [x, y, z] };
        point::unit(turned)
            .unwrap_or_default()
            .map(|part| part as f32)
    }
}

impl Model {
    pub fn objects(&self) -> BTreeSet<&str> {
        let names = self.parts.iter().flat_map(|part| &part.objects);
        names.map(|name| &**name).collect()
    }

    pub fn fitted(&self, fit: &Fit) -> Self {
        let mut builder = Builder::default();
        let mut numbers = vec![None; self.vertices.len()];
        for part in &self.parts {
            let is_named = |name: &String| part.objects.iter().any(|own| **own == **name);
            if !fit.object.as_ref().is_none_or(is_named) {
                continue;
            }
            for index in part.triangles.clone() {
                let vertices = self.triangles[index].map(|old| {
                    *numbers[old as usize].get_or_insert_with(|| {
                        let vertices = &mut builder.model.vertices;
                        vertices.push(fit.place(self.vertices[old as usize]));
                        vertices.len() as u32 - 1
                    })
                });
                let turn = |corner: Corner| Corner {
                    normal: fit.turn_normal(corner.normal),
                    ..corner
                };
                let corners = self.corners.get(index).map(|corners| corners.map(turn));
                builder.triangle(vertices, corners.unwrap_or_default());
            }
            builder.end_part(part.objects.clone(), part.surface);
        }
        Self {
            format: self.format,
            surfaces: self.surfaces.clone(),
            ..builder.model
        }
    }
}
