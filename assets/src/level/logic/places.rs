//! `[[spawner]]`, `[[checkpoint]]` and the goal's `if`.

use truestep::{BodyKind, Quat, Real, Vec3, limits, math, real};
use truestep_game::logic::{Checkpoint, Spawner};

use super::Reader;
use crate::error::Result;
use crate::level::{body, common, most, rules};
use crate::source::{Allowed, Table};

/// In metres: a road's width, so that nobody has to turn back for one.
const DEFAULT_RADIUS: Real = real!(7);

/// A body's keys that go by its slot, or that the game sets.
const NOT_SPAWNED: [&str; 5] = ["lifetime", "team", "one_way", "conveyor", "user_data"];

impl<'a> Reader<'_, 'a> {
    pub(super) fn read_spawners(&mut self, root: &Table<'a>) -> Result<()> {
        let scene = &mut *self.scene;
        scene.slots.close("it is a [[spawner]]: its bodies are `new` after a `spawn`, and `it` in a trigger that they set off");
        let mut room =
            most::BODIES_IN_PLAY.beside(scene.slots.len() + scene.deformables.fragments());
        for table in root.tables("spawner", most::SPAWNERS)? {
            table.allow(&[&body::keys()[..], &["most"]].concat())?;
            table.forbid(&NOT_SPAWNED, "a spawned body cannot have that key")?;
            table.require("name")?;
            let most = table
                .require("most")?
                .count(Allowed(1..=*limits::POOL.end(), ""))?;
            table.check(room, most as usize)?;
            room = room.beside(most as usize);
            let body = body::define(
                &table,
                BodyKind::Dynamic,
                &mut scene.shapes,
                scene.terrain.as_ref(),
            )?;
            let slot = scene.slots.add(&table, 1)?;
            scene
                .slots
                .set_colour(slot, scene.shapes.materials.finish_of(&table)?.colour);
            scene.sizes.insert(slot, Real::ONE);
            self.logic.spawners.push(Spawner::new(body, slot, most));
        }
        Ok(())
    }

    pub(super) fn read_checkpoints(&mut self, root: &Table<'a>) -> Result<()> {
        let (goal, tables) = (
            root.get::<Table<'a>>("goal")?,
            root.tables("checkpoint", most::CHECKPOINTS)?,
        );
        if let Some(goal) = goal {
            self.logic.goal_condition = self.formula_at(&goal, "if")?;
        }
        let (scene, terrain) = (&*self.scene, self.scene.terrain.as_ref());
        let walker = scene
            .characters
            .first()
            .map(|character| scene.bodies[character.slot as usize].pose);
        self.logic.start = scene
            .vehicles
            .first()
            .map(|vehicle| vehicle.def().pose)
            .or(walker)
            .unwrap_or_default();
        for (index, table) in tables.iter().enumerate() {
            table.allow(&["position", "on_terrain", "rotation", "radius"])?;
            table.require("position")?;
            rules::need_player(table, "[[checkpoint]]", scene)?;
            let (mut pose, mut radius) = (common::pose(table, terrain)?, DEFAULT_RADIUS);
            common::check_position(table, pose.position)?;
            table.set_within("radius", &mut radius, rules::RADIUS)?;
            if let Some(next) = tables
                .get(index + 1)
                .or(goal.as_ref())
                .filter(|_| !table.has("rotation"))
            {
                let there = common::position(next, terrain)?;
                common::check_position(next, there)?;
                let way = there - pose.position;
                pose.rotation =
                    Quat::from_axis_angle(Vec3::Y, math::atan2(-way.z, way.x)).unwrap_or_default();
            }
            self.logic.checkpoints.push(Checkpoint::new(pose, radius));
        }
        Ok(())
    }
}
