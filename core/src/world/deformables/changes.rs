//! What a user does to a rope, a cloth, a soft body or a fluid between steps.

use crate::limits::{self, POSITION, SOFT_SIZE, SPEED};
use crate::math::{Fx, Scaled, V3};
use crate::soft::fluid::FluidMut;
use crate::soft::swarm::Node;
use crate::soft::web::{Tie, Tied, WebMut};
use crate::world::World;
use crate::world::store::Store;
use crate::{BodyId, DeformableError, DeformableId, Emitter, Error, Real, Vec3};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Pushes one node for the whole of the next step, in newtons. Forces add up.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::Deformable`], or [`Error::OutOfRange`] for a node that it lacks, or if one step
    /// of the force would give more than [`limits::SPEED`].
    pub fn apply_node_force(
        &mut self,
        id: DeformableId,
        node: u32,
        force: Vec3,
    ) -> Result<(), Error> {
        self.store().push_nodes(id, Some(node), force)
    }

    /// Pushes all nodes, which share the force by their masses.
    ///
    /// # Errors
    /// As [`apply_node_force`](Self::apply_node_force).
    pub fn apply_soft_force(&mut self, id: DeformableId, force: Vec3) -> Result<(), Error> {
        self.store().push_nodes(id, None, force)
    }

    /// Puts a node somewhere at once, pinned or not, with a velocity. To drag one smoothly, anchor it to a kinematic
    /// body.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::Deformable`], or [`Error::OutOfRange`] over 50 m from the middle of the rest.
    pub fn set_node(
        &mut self,
        id: DeformableId,
        node: u32,
        position: Vec3,
        velocity: Vec3,
    ) -> Result<(), Error> {
        limits::check_each("position", position, POSITION)?;
        limits::check_length("velocity", velocity, SPEED)?;
        self.store().change_web(id, node, &|web| {
            let (swarm, reach) = (&mut web.head.swarm, *SOFT_SIZE.end() / 2);
            limits::check_each(
                "distance from the rest",
                position - swarm.extent().centre(),
                -reach..=reach,
            )?;
            let node = &mut web.nodes[node as usize];
            (node.place, node.velocity) = (swarm.place_of(position), V3::from_vec3(velocity));
            swarm.include(node);
            Ok(())
        })
    }

    /// Holds a node where it is, in place of any anchor or link.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::Deformable`] or [`Error::OutOfRange`].
    pub fn pin_node(&mut self, id: DeformableId, node: u32) -> Result<(), Error> {
        self.store().change_web(id, node, &|web| {
            web.release(node);
            let node = &mut web.nodes[node as usize];
            (node.own_weight, node.velocity) = (-node.own_weight, V3::ZERO);
            Ok(())
        })
    }

    /// Frees a node of its pin, its anchor, and the links that start at it.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::Deformable`] or [`Error::OutOfRange`].
    pub fn release_node(&mut self, id: DeformableId, node: u32) -> Result<(), Error> {
        self.store().change_web(id, node, &|web| {
            web.release(node);
            Ok(())
        })
    }

    /// Ties a node to the point of a body at which it is now, in place of any pin or anchor. Each pulls the other.
    /// The body meets the other nodes only if every anchor to it says `collide`.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// const ROPE: SoftDef = SoftDef::rope(&[Vec3::ZERO, vec3!(0, -3, 0)], 12).pinned(&[0]);
    /// const CAPACITY: Capacity = Capacity::new().deformable_bytes(ROPE.bytes_needed());
    /// let mut world = World::new(WorldDef::new(), CAPACITY, vec![0; CAPACITY.words()])?;
    /// let rope = world.add_deformable(ROPE)?;
    /// let two_tonnes = world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.8))).at(vec3!(0, -3.8, 0)))?;
    /// world.anchor_node(rope, 12, two_tonnes, false)?;
    /// for _ in 0..120 {
    ///     world.step();
    /// }
    /// assert!(world.body(two_tonnes)?.position().y.dist(real!(-3.8)) < real!(0.002));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::OutOfRange`] or [`DeformableError::TiesFull`].
    pub fn anchor_node(
        &mut self,
        id: DeformableId,
        node: u32,
        body: BodyId,
        collide: bool,
    ) -> Result<(), Error> {
        let pose = self.body(body)?.pose();
        self.store().change_web(id, node, &|web| {
            let mut tie = Tie::new(node, Tied::DRIVER, body.to_bits());
            let position = web.head.swarm.position_of(web.nodes[node as usize].place);
            (tie.point, tie.collides) = (
                pose.rotation.inverse().rotate(position - pose.position),
                collide.into(),
            );
            web.tie(tie)
        })
    }

    /// Keeps a node within `length` metres of a node of another soft thing, or of the same. Each pulls the other.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::OutOfRange`] for a node or for a length beyond [`SOFT_SIZE`],
    /// [`DeformableError::WrongKind`], [`DeformableError::Repeated`] if the two are one node, or
    /// [`DeformableError::TiesFull`].
    pub fn link_nodes(
        &mut self,
        (id, node): (DeformableId, u32),
        (other, other_node): (DeformableId, u32),
        length: Real,
    ) -> Result<(), Error> {
        limits::check("length", length, SOFT_SIZE)?;
        check_node(other_node, self.view().web(other)?.nodes)?;
        if (id, node) == (other, other_node) {
            return Err(DeformableError::Repeated.into());
        }
        self.store().change_web(id, node, &|web| {
            let mut tie = Tie::new(node, Tied::NODE, other.to_bits());
            (tie.other, tie.slack) = (other_node, Fx::from_real(length));
            web.tie(tie)
        })
    }

    /// Replaces one of a fluid's emitters.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::Deformable`] or [`Error::OutOfRange`].
    pub fn set_emitter(
        &mut self,
        id: DeformableId,
        index: u32,
        emitter: Emitter,
    ) -> Result<(), Error> {
        self.fluid(id)?;
        self.store().with_bench(|_, bench| {
            let entry = &bench.entries[id.index as usize];
            FluidMut::new(bench.words(entry)).set_emitter(index, emitter)
        })
    }
}

fn check_node(node: u32, nodes: &[Node]) -> Result<(), Error> {
    limits::check_count("node", node as usize, 0..=nodes.len() as u32 - 1)
}

impl Store<'_> {
    /// `change` refuses before it has changed anything.
    fn change_web(
        &mut self,
        id: DeformableId,
        node: u32,
        change: &dyn Fn(&mut WebMut<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        check_node(node, self.view().web(id)?.nodes)?;
        self.with_bench(|_, bench| {
            let entry = &bench.entries[id.index as usize];
            let mut web = WebMut::new(bench.words(entry));
            change(&mut web)?;
            web.head.swarm.wake();
            Ok(())
        })
    }

    fn push_nodes(
        &mut self,
        id: DeformableId,
        node: Option<u32>,
        force: Vec3,
    ) -> Result<(), Error> {
        let (web, ticks) = (self.view().web(id)?, self.header.timing.substeps);
        check_node(node.unwrap_or(0), web.nodes)?;
        let nodes = node.map_or(0..web.nodes.len(), |node| node as usize..node as usize + 1);
        let (swarm, pushed) = (&web.head.swarm, &web.nodes[nodes.clone()]);
        let mass: Scaled = pushed
            .iter()
            .map(|node| swarm.unit_mass / node.own_weight.abs())
            .sum();
        let kick = force.map(|part| (Scaled::from(part) / mass * swarm.pace.tick).to_real());
        let most = *SPEED.end() / i64::from(ticks * swarm.pace.ticks);
        for push in &web.pushes[nodes.clone()] {
            let speed = (push.to_vec3() + kick).largest();
            if speed > most {
                let speed = speed.saturating_mul_int((ticks * swarm.pace.ticks).into());
                return limits::check("speed from a step of force", speed, SPEED);
            }
        }
        match force == Vec3::ZERO {
            true => Ok(()),
            false => self.change_web(id, 0, &|web| {
                web.pushes[nodes.clone()]
                    .iter_mut()
                    .for_each(|push| *push += V3::from_vec3(kick));
                Ok(())
            }),
        }
    }
}
