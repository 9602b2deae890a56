//! Makes a body of each group of pieces.

use crate::dynamics::{BodyIx, BodyState, Trait};
use crate::geometry::Kind;
use crate::limits::{MASS, POSITION, SPEED};
use crate::math::{Fx, V3, div, mul_div};
use crate::soft::{BreakableMut, Groups, Shard};
use crate::world::events;
use crate::world::store::Store;
use crate::{
    BodyDef, BodyKind, Child, Compound, Error, Geometry, GeometryId, MassDef, Piece, Pose, Real,
    Shape, Vec3,
};

/// A body that is being split, as it was.
struct Parent {
    index: BodyIx,
    state: BodyState,
    geometry: GeometryId,
    weight: Real,
    /// Of its pieces, in its own frame. Taking velocities about this keeps momentum, whatever centre it was given.
    centre: Vec3,
}

/// The pieces of one group, in their parent's compound.
#[derive(Clone, Copy)]
struct Group<'a> {
    shards: &'a [Shard],
    members: &'a [u16],
}

impl<'a> Group<'a> {
    fn listed(thing: &'a mut BreakableMut<'_>, label: u16) -> Self {
        let count = thing.list_group(label);
        Self {
            shards: thing.shards,
            members: &thing.work.members[..count],
        }
    }

    fn shards(self) -> impl Iterator<Item = &'a Shard> + Clone {
        (self.members.iter()).map(move |&piece| &self.shards[usize::from(piece)])
    }

    fn child<'c>(self, compound: &Compound<'c>, member: usize) -> Child<'c> {
        compound.child_at(self.shards[usize::from(self.members[member])].part)
    }

    /// A fragment of one piece needs no compound. The keeper does, so that its origin can stay.
    fn lone_child<'c>(self, compound: &Compound<'c>, is_keeper: bool) -> Option<Child<'c>> {
        (self.members.len() == 1 && !is_keeper).then(|| self.child(compound, 0))
    }

    /// What its shape takes of the geometry arena while it is built.
    fn bytes(self, compound: &Compound<'_>, is_keeper: bool) -> usize {
        match self
            .lone_child(compound, is_keeper)
            .map(|child| child.piece)
        {
            Some(Piece::Primitive(_)) => 0,
            Some(Piece::Hull(hull)) => hull.as_bytes().len(),
            None => Compound::bytes_of(self.members.len(), &|at| self.child(compound, at)),
        }
    }
}

/// The weight of some pieces, and their centre of mass in their compound's frame.
fn weigh<'a>(
    compound: &Compound<'_>,
    shards: impl Iterator<Item = &'a Shard> + Clone,
) -> (Real, Vec3) {
    let weight: Real = shards.clone().map(|shard| shard.weight).sum();
    let centre = shards.fold(Vec3::ZERO, |sum, shard| {
        let own = compound.part(shard.part).shape.mass_properties().centre;
        let own = compound.child_at(shard.part).pose.transform(own);
        sum + own * div(shard.weight, weight).unwrap_or_default()
    });
    (weight, centre)
}

impl Store<'_> {
    /// Whether every pool has room for what [`split`](Self::split) makes.
    pub(super) fn has_room_to_split(
        &self,
        thing: &mut BreakableMut<'_>,
        index: BodyIx,
        groups: Groups,
    ) -> bool {
        let Some((_, compound)) = self.compound_of(index) else {
            return false;
        };
        let (mut geometries, mut bytes) = (0, 0_usize);
        for label in 0..groups.count {
            let own = Group::listed(thing, label).bytes(&compound, label == groups.keeper);
            geometries += usize::from(own > 0);
            bytes = bytes.saturating_add(own);
        }
        let bodies = self.header.bodies.live as usize + usize::from(groups.count) - 1;
        bodies <= self.bodies.len() && self.has_room_for_geometry(geometries, bytes)
    }

    /// The pools have room, and every piece can move, so this does not fail.
    pub(super) fn split(
        &mut self,
        thing: &mut BreakableMut<'_>,
        old: Shard,
        index: BodyIx,
        groups: Groups,
    ) -> Result<(), Error> {
        let (geometry, compound) = self.compound_of(index).ok_or(Error::StaleHandle)?;
        let own = thing.shards.iter().filter(|shard| shard.body == old.body);
        let (weight, centre) = weigh(&compound, own);
        let parent = Parent {
            index,
            state: self.bodies[index],
            geometry,
            weight,
            centre,
        };
        let mut left = parent.state.ballast.mass;
        for label in (0..groups.count).filter(|&label| label != groups.keeper) {
            let fragment = self.add_fragment(&parent, Group::listed(thing, label))?;
            left -= self.bodies[fragment].mass;
            self.hand_over(thing, label, fragment);
            self.emit(events::Kind::Fragment, [Some(index), Some(fragment)]);
        }
        let kept = Group::listed(thing, groups.keeper);
        self.shrink(&parent, kept, left, groups.is_grounded)?;
        self.hand_over(thing, groups.keeper, index);
        self.free_geometry_of(&old);
        Ok(())
    }

    fn add_fragment(&mut self, parent: &Parent, group: Group<'_>) -> Result<BodyIx, Error> {
        let (_, compound) = self.compound_of(parent.index).ok_or(Error::StaleHandle)?;
        let (weight, centre) = weigh(&compound, group.shards());
        let lone = group.lone_child(&compound, false);
        let inner = lone.map_or(Pose::new(centre, Default::default()), |child| child.pose);
        let material = lone.and_then(|child| child.material);
        let shape = match lone.map(|child| child.piece) {
            Some(Piece::Primitive(shape)) => shape,
            Some(Piece::Hull(_)) => self.copy_lone_hull(parent, group)?,
            None => self.gather(parent, group, centre)?,
        };
        let (body, outer) = (&parent.state, parent.state.pose());
        let position = outer.transform(inner.position);
        let mass = mul_div(body.ballast.mass, weight, parent.weight).unwrap_or_default();
        let material = material.unwrap_or(body.finish.material());
        let def = BodyDef {
            pose: Pose::new(
                position.map(|part| part.clamp(*POSITION.start(), *POSITION.end())),
                outer.rotation * inner.rotation,
            ),
            mass: Some(mass.max(*MASS.start())),
            friction: material.friction,
            restitution: material.restitution,
            rolling_resistance: material.rolling_resistance,
            gravity_scale: body.gravity_scale.to_real(),
            damping: body.damping[0].to_real(),
            spin_damping: body.damping[1].to_real(),
            drag: body.drag.to_real(),
            locks: body.own_locks(),
            filter: body.filter,
            ccd: body.is(Trait::Ccd),
            report_contacts: body.is(Trait::ReportsContacts),
            user_data: body.user_data,
            sleep_speed: body.sleep_speed.to_real(),
            wake_speed: body.wake_speed.to_real(),
            ..BodyDef::dynamic(shape)
        };
        let index = self.add_body(&def)?;
        self.move_with(parent, index);
        Ok(index)
    }

    /// Leaves the parent with one group.
    fn shrink(
        &mut self,
        parent: &Parent,
        group: Group<'_>,
        mass: Real,
        is_grounded: bool,
    ) -> Result<(), Error> {
        let id = self.view().body(parent.index).id();
        let shape = self.gather(parent, group, Vec3::ZERO)?;
        let mass = MassDef::new().mass(mass.max(*MASS.start()));
        self.reshape(id, Some(shape), Some(mass))?;
        if !is_grounded {
            self.set_kind(id, BodyKind::Dynamic)?;
            self.move_with(parent, parent.index);
        }
        Ok(())
    }

    /// Gives a body the motion that its pieces had.
    fn move_with(&mut self, parent: &Parent, index: BodyIx) {
        let body = &parent.state;
        let about = match body.is_dynamic() {
            true => body.pose().transform(parent.centre),
            false => body.position,
        };
        let velocity = body.velocity_at(V3::from_vec3(self.bodies[index].position - about));
        let velocity = velocity.within(Fx::from_real(*SPEED.end()));
        self.set_motion(index, velocity, body.spin);
    }

    fn copy_lone_hull(&mut self, parent: &Parent, group: Group<'_>) -> Result<Shape, Error> {
        let copy = self.derive_geometry(parent.geometry, Kind::HULL, &|compound, out| {
            let Piece::Hull(hull) = group.child(&compound, 0).piece else {
                return Err(Error::WrongShape("a hull"));
            };
            Ok(Geometry::Hull(hull).write_to(out)?.len())
        });
        copy.map(Shape::Geometry)
    }

    /// Builds a group's compound, about a point of its parent's.
    fn gather(&mut self, parent: &Parent, group: Group<'_>, origin: Vec3) -> Result<Shape, Error> {
        let built = self.derive_geometry(parent.geometry, Kind::COMPOUND, &|compound, out| {
            let child = |member| {
                let child = group.child(&compound, member);
                child.at(child.pose.position - origin)
            };
            let built = Compound::build_from(group.members.len(), &child, out)?;
            Ok(built.as_bytes().len())
        });
        built.map(Shape::Geometry)
    }

    /// Notes that a group's pieces are now the children of a body.
    fn hand_over(&self, thing: &mut BreakableMut<'_>, label: u16, index: BodyIx) {
        let geometry = self.bodies[index].collider.geometry();
        let shards = thing.shards.iter_mut().zip(&*thing.work.labels);
        for ((shard, _), part) in shards.filter(|own| *own.1 == label).zip(0..) {
            *shard = Shard {
                body: self.view().body(index).id().to_bits(),
                geometry: geometry.map_or(0, GeometryId::to_bits),
                weight: shard.weight,
                part,
                owns_geometry: geometry.is_some().into(),
            };
        }
    }
}
