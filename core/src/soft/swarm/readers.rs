//! What a user can read of anything that is made of nodes.

/// Methods for a view whose first field has `nodes`, and a `head` with a `swarm`.
macro_rules! node_readers {
    () => {
        /// How many nodes it has.
        #[must_use]
        pub fn node_count(&self) -> u32 {
            self.0.head.swarm.count
        }

        fn live_nodes(&self) -> &'a [$crate::soft::swarm::Node] {
            &self.0.nodes[..self.node_count() as usize]
        }

        /// Where a node's centre is.
        #[must_use]
        #[inline]
        pub fn position(&self, node: u32) -> Option<Vec3> {
            Some(
                self.0
                    .head
                    .swarm
                    .position_of(self.live_nodes().get(node as usize)?.place),
            )
        }

        /// A node's velocity.
        #[must_use]
        #[inline]
        pub fn velocity(&self, node: u32) -> Option<Vec3> {
            Some(self.live_nodes().get(node as usize)?.velocity.to_vec3())
        }

        /// Where each node is, in order.
        pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone + use<'a> {
            let swarm = &self.0.head.swarm;
            self.live_nodes()
                .iter()
                .map(|node| swarm.position_of(node.place))
        }

        /// Each node's velocity, in order.
        pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone + use<'a> {
            self.live_nodes().iter().map(|node| node.velocity.to_vec3())
        }

        /// A box around the centres of its nodes.
        #[must_use]
        pub fn bounds(&self) -> Bounds {
            self.0.head.swarm.extent()
        }

        /// How far a node stays from what it touches, in metres.
        #[must_use]
        pub fn radius(&self) -> Real {
            self.0.head.swarm.radius.to_real()
        }

        /// The parts into which it divides each substep.
        #[must_use]
        pub fn divisions(&self) -> u32 {
            self.0.head.swarm.pace.ticks as u32
        }

        /// How many contacts with rigid bodies it had in its last step.
        #[must_use]
        pub fn contact_count(&self) -> u32 {
            self.0.head.swarm.touches
        }

        /// Whether it is at rest, and costs almost nothing.
        #[must_use]
        pub fn is_asleep(&self) -> bool {
            self.0.head.swarm.is_asleep != 0
        }
    };
}
pub(crate) use node_readers;
