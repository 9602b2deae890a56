//! Building a level's world.

use super::slots::MAKES_BODIES;
use super::{Game, GameError, Item};
use crate::deformable;
use crate::level::StoredGeometry;
use crate::wire::Place;

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Fills the slots in the order that [`Level`](crate::Level) documents.
    pub(super) fn spawn(&mut self) -> Result<(), GameError> {
        self.spawn_geometry()?;
        self.spawn_terrain().map_err(GameError::of(Item::Terrain))?;
        self.spawn_bodies()?;
        self.spawn_vehicles()?;
        if let Some(first) = self.world.bodies().next() {
            self.site.bodies = first.id().to_bits();
        }
        if MAKES_BODIES {
            self.site.slots = self.world.bodies().count() as u32;
        }
        self.spawn_joints()?;
        self.spawn_fields()?;
        if deformable::IS_BUILT {
            self.spawn_deformables()?;
            self.spawn_ties()?;
        }
        Ok(())
    }

    fn spawn_geometry(&mut self) -> Result<(), GameError> {
        let mut place = Place::START;
        for index in 0.. {
            let Some(stored) = self.level().geometries().next(&mut place) else {
                break;
            };
            let id = self.add_geometry(stored);
            let id = id.map_err(GameError::of(Item::Geometry(index)))?;
            self.site.geometries = id.to_bits() - u64::from(index);
        }
        Ok(())
    }

    fn add_geometry(
        &mut self,
        stored: StoredGeometry,
    ) -> Result<truestep::GeometryId, truestep::Error> {
        let (id, user_data) = match stored {
            StoredGeometry::Baked {
                start, user_data, ..
            } => {
                let offset = self.level().geometry_offset(start);
                (self.world.add_baked_geometry(offset)?, user_data)
            }
            StoredGeometry::Copy { original } => {
                let original = self.site.geometry(original);
                let user_data = self.world.geometry_user_data(original)?;
                (self.world.copy_geometry(original)?, user_data)
            }
        };
        self.world.set_geometry_user_data(id, user_data)?;
        Ok(id)
    }

    fn spawn_terrain(&mut self) -> Result<(), truestep::Error> {
        if let Some((field, terrain)) = self.level().terrain() {
            let field = self.world.add_height_field(field)?;
            self.world.add_body(terrain.body(field, self.site.offset))?;
        }
        Ok(())
    }

    fn spawn_bodies(&mut self) -> Result<(), GameError> {
        let mut place = Place::START;
        for index in 0.. {
            let Some(mut body) = self.level().bodies().next(&mut place) else {
                break;
            };
            body.pose.position += self.site.offset;
            body.shape = self.site.shape(body.shape);
            let added = self.world.add_body(body);
            added.map_err(GameError::of(Item::Body(index)))?;
        }
        Ok(())
    }

    /// Not inlined, as a vehicle's definition takes much of a chip's stack.
    #[inline(never)]
    fn spawn_vehicles(&mut self) -> Result<(), GameError> {
        for index in 0.. {
            let Some(vehicle) = self.level().vehicles().get(index as usize) else {
                break;
            };
            let mut def = vehicle.def();
            def.pose.position += self.site.offset;
            let id = self.world.add_vehicle(def);
            let id = id.map_err(GameError::of(Item::Vehicle(index)))?;
            self.player.get_or_insert(id);
        }
        Ok(())
    }

    #[inline(never)]
    fn spawn_joints(&mut self) -> Result<(), GameError> {
        let mut place = Place::START;
        for index in 0.. {
            let Some(joint) = self.level().joints().next(&mut place) else {
                break;
            };
            let id = self.world.add_joint(self.site.place_joint(joint));
            let id = id.map_err(GameError::of(Item::Joint(index)))?;
            self.site.joints = id.to_bits() - u64::from(index);
        }
        Ok(())
    }

    fn spawn_fields(&mut self) -> Result<(), GameError> {
        let mut place = Place::START;
        for index in 0.. {
            let Some(field) = self.level().fields().next(&mut place) else {
                break;
            };
            let id = self.world.add_force_field(self.site.place_field(field));
            let id = id.map_err(GameError::of(Item::Field(index)))?;
            self.site.fields = id.to_bits() - u64::from(index);
        }
        Ok(())
    }
}
