//! Trusses and solids in a world: their loads, and the deck by which bodies load them and feel them sag.

use super::arena::Bench;
use crate::dynamics::BodyIx;
use crate::features::MESHES;
use crate::math::{V3, div, mul};
use crate::query::Bounds;
use crate::soft::structure::{StructureMut, StructureRef};
use crate::soft::tuning::{DECK_REACH, DECK_SLACK, DECK_SPEED, DECK_WAKING};
use crate::soft::{Entry, Kind};
use crate::world::World;
use crate::world::store::{Store, View};
use crate::{
    BodyId, Contact, Deformable, DeformableError, DeformableId, Error, Flexibility, Geometry,
    GeometryError, GeometryId, Load, Mesh, Pose, Real, Structure, StructureDef, Vec3, limits, real,
};

const A_STRUCTURE: DeformableError = DeformableError::WrongKind("a structure");

/// How far a deck's position or quaternion may be from its structure's: a body rounds its pose.
const SAME_POSE: Real = real!(0.0001);

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// A truss or an elastic solid, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`DeformableError::WrongKind`].
    pub fn structure(&self, id: DeformableId) -> Result<Structure<'_>, Error> {
        match self.deformable(id)? {
            Deformable::Structure(structure) => Ok(structure),
            _ => Err(A_STRUCTURE.into()),
        }
    }

    /// Replaces the force on a node of a structure, in newtons in the world's frame. The structure answers
    /// in the next step, and the force stays until it is set again. [`StructureDef`] has an example.
    ///
    /// # Errors
    /// Those of [`structure`](Self::structure), [`DeformableError::NotLoadable`] or [`Error::OutOfRange`].
    pub fn set_load(&mut self, id: DeformableId, node: u32, force: Vec3) -> Result<(), Error> {
        self.store().set_load(id, Load::new(node, force))
    }
}

/// The body that others stand on, with its mesh.
struct Deck<'a> {
    id: BodyId,
    geometry: GeometryId,
    mesh: Mesh<'a>,
    pose: Pose,
}

impl<'a> View<'a> {
    pub(super) fn structure(&self, state: &'a [u64]) -> Option<Structure<'a>> {
        let state = StructureRef::new(state);
        let table = self.flexibility(state.head.table())?;
        Some(Structure { state, table })
    }

    fn flexibility(&self, id: GeometryId) -> Option<Flexibility<'a>> {
        self.shapes().table(id).map(Flexibility::trusted)
    }

    /// A body that can be this table's deck. One may stop being so at any time.
    fn deck(&self, id: BodyId, table: &Flexibility<'_>) -> Result<Deck<'a>, Error> {
        let body = &self.bodies[self.find_body(id)?];
        let geometry = body.collider.geometry().filter(|_| body.is_static());
        let geometry = geometry.ok_or(DeformableError::NotADeck)?;
        let Geometry::Mesh(mesh) = self.shapes().geometry(geometry)? else {
            return Err(DeformableError::NotADeck.into());
        };
        if mesh.vertex_count() as usize != table.deck().len() {
            return Err(DeformableError::NotADeck.into());
        }
        (self.geometries[geometry.index as usize].in_arena()).ok_or(GeometryError::ReadOnly)?;
        Ok(Deck {
            id,
            geometry,
            mesh,
            pose: body.pose(),
        })
    }

    /// Brings what a structure bears nearer to what its deck's contacts press with.
    fn weigh(&self, deck: &Deck<'_>, table: &Flexibility<'_>, structure: &mut StructureMut<'_>) {
        let Ok(index) = self.find_body(deck.id) else {
            return;
        };
        let pressing = || {
            self.contacts_of(index)
                .filter(|contact| contact.impulse() > 0)
        };
        // Contacts that sleep do not change, and finding their triangles is the costly part.
        let resting = pressing().try_fold(1_u64, |digest, contact| {
            let next = digest.rotate_left(7) ^ contact.impulse().to_bits() as u64;
            contact.bodies()[1].is_asleep().then_some(next)
        });
        if resting.is_some_and(|digest| digest != 0 && digest == structure.head.resting) {
            return;
        }
        let timing = &self.header.timing;
        structure.work.forces.fill(Vec3::ZERO);
        let (mut touching, mut last) = (Real::ZERO, None);
        for contact in pressing() {
            let body = contact.bodies()[1];
            if last.replace(body.id()) != Some(body.id()) {
                touching = touching.saturating_add(body.mass());
            }
            each_force(&contact, timing.rate, &mut |point, force| {
                self.share(index, deck, point, &mut |vertex, share| {
                    if let Some(column) = table.column_of(table.deck().at(vertex as usize).into()) {
                        structure.work.forces[column] += force * share;
                    }
                });
            });
        }
        let has_arrived = structure.bear(
            table,
            touching,
            self.header.gravity_strength,
            timing,
            resting.is_some(),
        );
        structure.head.resting = resting.filter(|_| has_arrived).unwrap_or(0);
    }

    /// Gives each vertex of the deck's triangle that is nearest to a point its barycentric share. A
    /// contact names only one triangle, though its points may lie on several.
    fn share(
        &self,
        index: BodyIx,
        deck: &Deck<'_>,
        point: Vec3,
        give: &mut dyn FnMut(u32, Real),
    ) -> Option<()> {
        let hit = self.posed(&self.bodies[index])?.nearest(point).ok()??;
        let point = (deck.pose.rotation.inverse()).rotate(hit.point - deck.pose.position);
        let (arms, normal) = (deck.mesh.triangle(hit.part)?, deck.mesh.normal(hit.part)?);
        let arms = arms.map(|corner| corner - point);
        let area = |[a, b]: [usize; 2]| arms[a].cross(arms[b]).dot(normal).max(Real::DELTA);
        let areas = [[1, 2], [2, 0], [0, 1]].map(area);
        let whole = areas.into_iter().fold(Real::ZERO, Real::saturating_add);
        for (vertex, area) in deck.mesh.indices(hit.part)?.into_iter().zip(areas) {
            give(vertex, div(area, whole)?);
        }
        Some(())
    }
}

/// Visits each point of a contact with its force on the first body, as a mean over the step.
fn each_force(contact: &Contact<'_>, rate: u32, visit: &mut dyn FnMut(Vec3, Vec3)) {
    let push = contact.normal() * mul(contact.impulse(), Real::from_num(rate));
    let force = -(push + contact.friction_force());
    // Points share alike if none still pushed as the step ended.
    let weights = || {
        contact
            .points()
            .map(|point| (point.position, point.force.max(Real::DELTA)))
    };
    let whole = weights().fold(Real::ZERO, |sum, (_, weight)| sum.saturating_add(weight));
    for (position, weight) in weights() {
        visit(position, force * div(weight, whole).unwrap_or_default());
    }
}

/// Notes where each vertex of the deck goes, by `stride` at most. If it must move, returns whether that wakes what is on it.
fn aim_deck(
    deck: &Deck<'_>,
    table: &Flexibility<'_>,
    structure: &mut StructureMut<'_>,
    stride: Real,
) -> Option<bool> {
    let rest = |vertex: usize| table.nodes().at(table.deck().at(vertex).into());
    let (mut moves, mut wakes) = (false, false);
    for (vertex, (node, old)) in table.deck().iter().zip(deck.mesh.vertices()).enumerate() {
        let moved = structure.as_ref().displacement(table, node.into());
        let moved = moved.map(|part| part.clamp(-DECK_REACH, DECK_REACH));
        let way = rest(vertex) + moved - old;
        let new = old + way.map(|part| part.clamp(-stride, stride));
        structure.head.is_stale |= u32::from(way.largest() > stride);
        let moved = new - rest(vertex);
        moves |= (new - old).largest() > DECK_SLACK;
        wakes |= (moved - structure.woken[vertex].to_vec3()).largest() > DECK_WAKING;
        structure.work.vertices[vertex] = new;
    }
    for (vertex, woken) in structure.woken.iter_mut().enumerate().filter(|_| wakes) {
        *woken = V3::from_vec3(structure.work.vertices[vertex] - rest(vertex));
    }
    (moves || wakes).then_some(wakes)
}

impl Store<'_> {
    pub(super) fn add_structure(&mut self, def: &StructureDef<'_>) -> Result<DeformableId, Error> {
        if let Some(id) = def.deck.filter(|_| MESHES) {
            let (own, deck) = (
                limits::check_pose(def.pose)?,
                self.view().deck(id, &def.table)?.pose,
            );
            let turn = own.rotation.inverse() * deck.rotation;
            let gaps = [
                Vec3::new(turn.x, turn.y, turn.z),
                own.position - deck.position,
            ];
            if gaps.iter().any(|gap| gap.largest() > SAME_POSE) {
                return Err(DeformableError::NotADeck.into());
            }
        }
        self.add_thing(
            (Kind::STRUCTURE, def.sizes(), def.user_data),
            &mut |world, room| {
                let table = world.add_table(def.table.as_bytes())?;
                world.answer_loads(&mut StructureMut::create(room, def, table), Real::MAX);
                if let Some(deck) = def.deck.filter(|_| MESHES) {
                    world.wake_beside(deck);
                }
                Ok(def.sizes())
            },
        )
    }

    /// Frees its table. Its deck stays as it is.
    pub(super) fn forget_structure(&mut self, bench: &Bench<'_>, entry: &Entry) {
        _ = self.remove_geometry(StructureRef::new(bench.shelf().state(entry)).head.table());
    }

    fn set_load(&mut self, id: DeformableId, load: Load) -> Result<(), Error> {
        let entry = *self.view().shelf().find(id)?;
        if entry.kind != Kind::STRUCTURE {
            return Err(A_STRUCTURE.into());
        }
        self.with_bench(|world, bench| {
            let mut structure = StructureMut::new(bench.words(&entry));
            let table = world.view().flexibility(structure.head.table());
            structure.set_load(&table.ok_or(Error::StaleHandle)?, load)
        })
    }

    /// Comes after the bodies have moved.
    #[inline(never)]
    pub(super) fn step_structure(&mut self, structure: &mut StructureMut<'_>) {
        self.answer_loads(structure, DECK_SPEED / i64::from(self.header.timing.rate));
    }

    /// A body that has never been awake has no contact to press with.
    fn wake_beside(&mut self, deck: BodyId) {
        if let Ok(index) = self.view().find_body(deck) {
            let ([low, high], filter) =
                (self.bodies[index].fat.corners(), self.bodies[index].filter);
            self.disturb_each(&|world, visit| {
                world.view().bodies_in(&Bounds { low, high }, filter, visit)
            });
        }
    }

    fn answer_loads(&mut self, structure: &mut StructureMut<'_>, stride: Real) {
        let view = self.view();
        let Some(table) = view.flexibility(structure.head.table()) else {
            return;
        };
        let deck = structure.head.deck().filter(|_| MESHES);
        let deck = deck.and_then(|id| view.deck(id, &table).ok());
        match &deck {
            Some(deck) if MESHES => view.weigh(deck, &table, structure),
            _ => structure.bear_nothing(),
        }
        if structure.respond(&table, self.header.stated_gravity)
            && let Some(deck) = deck.filter(|_| MESHES)
            && let Some(wakes) = aim_deck(&deck, &table, structure, stride)
        {
            let geometry = deck.geometry;
            self.bend_mesh(geometry, structure.work.vertices, wakes);
        }
    }
}
