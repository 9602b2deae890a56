//! Breaks bodies, after the solver has moved them as if they were whole.

mod blows;
mod split;

use crate::dynamics::BodyIx;
use crate::limits::{self, BREAKABLE_SIZE, MASS, MOVING_SIZE};
use crate::math::mul_div;
use crate::soft::{BreakableMut, Kind, Shard, Sizes};
use crate::world::World;
use crate::world::store::Store;
use crate::{
    BodyId, BodyKind, Breakable, BreakableDef, Compound, Deformable, DeformableError, DeformableId,
    Error, Flags, Geometry, GeometryId, MassDef, Piece, Real,
};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// A breakable thing, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`DeformableError::WrongKind`].
    pub fn breakable(&self, id: DeformableId) -> Result<Breakable<'_>, Error> {
        match self.deformable(id)? {
            Deformable::Breakable(thing) => Ok(thing),
            _ => Err(DeformableError::WrongKind("a breakable thing").into()),
        }
    }
}

impl Store<'_> {
    /// Called once contacts are solved, while the bodies still have their first poses and velocities.
    #[inline(never)]
    pub(in crate::world) fn note_blows(&mut self) {
        self.for_each_breakable(&mut |world, thing| world.note_blows_on(thing));
    }

    /// Called once nothing else in the step needs the bodies as they were.
    #[inline(never)]
    pub(in crate::world) fn break_bodies(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        self.for_each_breakable(&mut |world, thing| flags |= world.break_up(thing));
        flags
    }

    fn for_each_breakable(&mut self, visit: &mut dyn FnMut(&mut Self, &mut BreakableMut<'_>)) {
        self.with_bench(|world, bench| {
            for entry in bench
                .entries
                .iter()
                .filter(|entry| entry.kind == Kind::BREAKABLE)
            {
                visit(world, &mut BreakableMut::new(bench.words(entry)));
            }
        });
    }

    /// Lays out a valid `def` in `room`. All that could keep a piece from becoming a body is refused here.
    pub(super) fn build_breakable(
        &self,
        def: &BreakableDef<'_>,
        room: &mut [u64],
    ) -> Result<Sizes, Error> {
        let index = self.find_loose(def.body)?;
        let body = &self.bodies[index];
        let (geometry, compound) =
            (self.compound_of(index)).ok_or(Error::WrongShape("a compound"))?;
        let count = compound.child_count();
        limits::check_count("pieces", def.pieces as usize, count..=count)?;
        let [low, high] = compound.box_corners();
        limits::check("size", (high - low).largest(), BREAKABLE_SIZE)?;
        self.resolve(body.collider.shape(), BodyKind::Dynamic, &MassDef::new())?;
        let whole = compound.mass_properties().ok_or(Error::ShapeMustBeStatic)?;
        for ((shard, child), part) in (def.build(room).shards.iter_mut())
            .zip(compound.children())
            .zip(0..)
        {
            match child.piece {
                Piece::Primitive(shape) => shape.validate(true)?,
                Piece::Hull(hull) => {
                    let [low, high] = hull.box_corners();
                    limits::check("size of a piece", (high - low).largest(), MOVING_SIZE)?;
                }
            }
            let litres = compound.part(part).shape.mass_properties().litres;
            let own = mul_div(litres, child.density, Real::from_num(1000));
            let weight = own.and_then(|own| mul_div(body.ballast.mass, own, whole.litres));
            let weight = weight.unwrap_or_default().min(*MASS.end());
            limits::check("mass of a piece", weight, MASS)?;
            *shard = Shard {
                body: def.body.to_bits(),
                geometry: geometry.to_bits(),
                weight,
                part,
                owns_geometry: 0,
            };
        }
        Ok(def.sizes())
    }

    /// Acts on the blows of this step, and lets go of pieces whose bodies are gone.
    fn break_up(&mut self, thing: &mut BreakableMut<'_>) -> Flags {
        self.drop_lost_pieces(thing);
        let mut flags = Flags::NONE;
        if core::mem::take(&mut thing.head.is_struck) == 0 {
            return flags;
        }
        for piece in 0..thing.shards.len() {
            let shard = thing.shards[piece];
            if shard.leads()
                && let Some(index) = self.body_of_shard(&shard)
            {
                flags |= self.break_body(thing, shard, index);
            }
        }
        flags
    }

    fn break_body(&mut self, thing: &mut BreakableMut<'_>, first: Shard, index: BodyIx) -> Flags {
        let is_held = !self.bodies[index].is_dynamic();
        if !thing.doom_bonds(first.body, is_held) {
            return Flags::NONE;
        }
        let groups = thing.find_groups(first.body, is_held);
        if !self.has_room_to_split(thing, index, groups) {
            return Flags::FRAGMENTS_FULL;
        }
        thing.break_doomed_bonds();
        for (shard, blow) in thing.shards.iter().zip(&mut *thing.work.blows) {
            if shard.body == first.body {
                if blow.borne < blow.impulse {
                    self.take_back(index, blow);
                }
                // The fragments are not to feel it again.
                blow.impulse = Real::ZERO;
            }
        }
        let outcome = self.split(thing, first, index, groups);
        debug_assert_eq!(outcome, Ok(()), "the pools and the pieces were checked");
        Flags::NONE
    }

    fn drop_lost_pieces(&mut self, thing: &mut BreakableMut<'_>) {
        for shard in thing.shards.iter_mut() {
            if shard.body != 0 && self.body_of_shard(shard).is_none() {
                self.free_geometry_of(shard);
                (shard.body, shard.geometry, shard.owns_geometry) = (0, 0, 0);
            }
        }
    }

    /// One that the user has given to another body stays, and is the user's.
    fn free_geometry_of(&mut self, shard: &Shard) {
        if shard.owns_geometry != 0 {
            self.remove_geometry(GeometryId::from_bits(shard.geometry))
                .ok();
        }
    }

    /// `None` if it is gone, or has another shape than the one that the piece is in.
    fn body_of_shard(&self, shard: &Shard) -> Option<BodyIx> {
        let index = self.view().find_body(BodyId::from_bits(shard.body)).ok()?;
        let geometry = self.bodies[index].collider.geometry();
        (geometry.map_or(0, GeometryId::to_bits) == shard.geometry).then_some(index)
    }

    fn compound_of(&self, index: BodyIx) -> Option<(GeometryId, Compound<'_>)> {
        let id = self.bodies[index].collider.geometry()?;
        match self.shapes().geometry(id) {
            Ok(Geometry::Compound(compound)) => Some((id, compound)),
            _ => None,
        }
    }
}
