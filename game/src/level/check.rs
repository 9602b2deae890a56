//! What a level must satisfy beyond its checksums, so that the game never has to ask again.

use truestep::{Real, WorldDef, real};

use super::geometry::StoredGeometry;
use super::records::Look;
use super::{Cue, Expiry, Level, PoolLimits, TerrainDef, Waypoint};
use crate::container::FormatError;
use crate::layout::Part;
use crate::rules::Rules;
use crate::wire::read;
use crate::{ContactRule, Probe, Tie, deformable, logic};

impl Level<'_> {
    pub(super) fn check_parts(&self) -> Result<(), FormatError> {
        let require = |part: Part, sound: bool| match sound {
            true => Ok(()),
            false if self.payload(part).is_empty() => Err(FormatError::MissingSection(part.tag())),
            false => Err(FormatError::Malformed(part.tag())),
        };
        require(Part::World, self.record::<WorldDef>(Part::World).is_some())?;
        require(Part::Terrain, self.terrain_is_sound())?;
        require(Part::Geometries, self.geometries_are_sound())?;
        require(Part::Bodies, self.bodies().all(|_| true))?;
        require(Part::Joints, self.joints().all(|_| true))?;
        require(Part::Fields, self.fields().all(|_| true))?;
        if deformable::IS_BUILT {
            require(Part::Deformables, self.deformables_are_sound())?;
            require(Part::Ties, self.ties_are_sound())?;
        } else if !self.payload(Part::Deformables).is_empty() {
            return Err(FormatError::LeftOut(Part::Deformables.tag()));
        }
        require(Part::ContactRules, self.contact_rules_are_sound())?;
        require(Part::Characters, self.characters().all(|_| true))?;
        require(Part::Timeline, self.timeline().all(|_| true))?;
        require(Part::Probes, self.list::<Probe>(Part::Probes).all(|_| true))?;
        require(Part::Vehicles, self.vehicles().is_valid())?;
        require(Part::Script, self.script_is_sound())?;
        require(Part::Expiries, self.expiries_are_sound())?;
        if logic::IS_BUILT {
            require(Part::Logic, self.logic().is_sound())?;
            require(
                Part::Vehicles,
                self.seat_count() <= self.vehicles().len().max(1),
            )?;
        } else if !self.payload(Part::Logic).is_empty() {
            return Err(FormatError::LeftOut(Part::Logic.tag()));
        }
        require(Part::Rules, self.record::<Rules>(Part::Rules).is_some())?;
        require(
            Part::Pools,
            self.record::<PoolLimits>(Part::Pools).is_some(),
        )?;
        for part in [Part::Name, Part::Description, Part::Text] {
            require(part, str::from_utf8(self.payload(part)).is_ok())?;
        }
        for part in [
            Part::Looks,
            Part::JointLooks,
            Part::ProbeLooks,
            Part::DeformableLooks,
        ] {
            require(part, self.table::<Look>(part).is_valid())?;
        }
        require(Part::Route, self.table::<Waypoint>(Part::Route).is_valid())
    }

    fn terrain_is_sound(&self) -> bool {
        let mut payload = self.payload(Part::Terrain);
        payload.is_empty()
            || read::<TerrainDef>(&mut payload).is_some_and(|terrain| {
                let samples = u64::from(terrain.columns) * u64::from(terrain.rows);
                samples.checked_mul(2) == Some(payload.len() as u64)
            })
    }

    fn script_is_sound(&self) -> bool {
        let script = self.table::<Cue>(Part::Script);
        let signed = -Real::ONE..=Real::ONE;
        let in_range = |Cue { controls, .. }| {
            signed.contains(&controls.throttle)
                && signed.contains(&controls.steer)
                && (Real::ZERO..=Real::ONE).contains(&controls.brake)
        };
        script.is_valid()
            && script.iter().all(in_range)
            && script.iter().is_sorted_by_key(|cue| cue.step)
    }

    fn expiries_are_sound(&self) -> bool {
        let expiries = self.expiries();
        let before_vehicles = usize::from(self.terrain().is_some()) + self.body_count() as usize;
        let allowed = |Expiry { step, slot }| step > 0 && (slot as usize) < before_vehicles;
        expiries.is_valid() && expiries.iter().all(allowed) && expiries.iter().is_sorted()
    }

    fn geometries_are_sound(&self) -> bool {
        let room = self.payload(Part::GeometryBytes).len() as u64;
        self.geometries().all(|stored| match stored {
            StoredGeometry::Baked { start, length, .. } => {
                u64::from(start) + u64::from(length) <= room
            }
            StoredGeometry::Copy { .. } => true,
        })
    }

    fn deformables_are_sound(&self) -> bool {
        let count = self.deformable_count();
        (count == 0) == self.payload(Part::Deformables).is_empty()
            && (0..count).all(|index| self.deformable(index).is_some())
    }

    fn ties_are_sound(&self) -> bool {
        let count = self.deformable_count();
        self.ties().all(|tie| match tie {
            Tie::Anchor { deformable, .. } => deformable < count,
            Tie::Link { deformables, .. } => deformables.iter().all(|&index| index < count),
        })
    }

    fn contact_rules_are_sound(&self) -> bool {
        let rules = self.contact_rules();
        let in_range = |rule: ContactRule| {
            rule.one_way
                .is_none_or(|side| side.length().dist(Real::ONE) < real!(0.001))
                && rule
                    .conveyor
                    .is_none_or(|belt| belt.length() <= ContactRule::MAX_CONVEYOR)
        };
        rules.is_valid()
            && rules.iter().all(in_range)
            && rules.iter().is_sorted_by(|a, b| a.slot < b.slot)
    }
}
