//! The engine's own view of a world, as lines for any renderer.

use super::store::View;
use super::{Body, Joint, World};
use crate::collide::Aabb;
use crate::query::{Beam, Bounds, Posed, wireframe};
use crate::{BodyId, BodyKind, Error, JointId, Real, Vec3, real};

/// The length of a contact's normal, and of each axis of a joint's frame, in metres.
const MARK: Real = real!(0.2);

/// What a line of [`World::debug_draw`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugLine {
    /// Of the collision shape of a static body.
    Static(BodyId),
    /// Of a body that is awake.
    Awake(BodyId),
    /// Of a body that sleeps.
    Asleep(BodyId),
    /// From a point of a contact, along its normal.
    Contact,
    /// From a body to a joint's anchor, between its anchors, or an axis of its frame.
    Joint(JointId),
    /// An edge of a box of the broad phase's tree, so many forks above its deepest leaf.
    TreeBox(u32),
}

impl DebugLine {
    /// The body whose shape it is part of, if any.
    #[must_use]
    pub const fn body(self) -> Option<BodyId> {
        match self {
            Self::Static(id) | Self::Awake(id) | Self::Asleep(id) => Some(id),
            Self::Contact | Self::Joint(_) | Self::TreeBox(_) => None,
        }
    }
}

/// Takes the lines of [`World::debug_draw`]. A closure will do.
pub trait DebugDraw {
    /// A line between two points of the world.
    fn line(&mut self, from: Vec3, to: Vec3, what: DebugLine);
}

impl<F: FnMut(Vec3, Vec3, DebugLine)> DebugDraw for F {
    fn line(&mut self, from: Vec3, to: Vec3, what: DebugLine) {
        self(from, to, what);
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Draws the collision shapes, contacts, joints and tree boxes that reach into `region`. Of terrain and meshes it
    /// draws only the triangles there, so a small region is cheap in a large world.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let cube = world.add_body(BodyDef::dynamic(Shape::cube(real!(1))))?;
    ///
    /// let (region, mut edges) = (Bounds::new(vec3!(-9, -9, -9), vec3!(9, 9, 9)), 0);
    /// world.debug_draw(region, &mut |_from, _to, what: DebugLine| edges += i32::from(what.body() == Some(cube)))?;
    /// assert_eq!(edges, 12);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if `region` is not within the world's range.
    pub fn debug_draw(&self, region: Bounds, pen: &mut dyn DebugDraw) -> Result<(), Error> {
        region.validate()?;
        let (view, reach) = (self.view(), Aabb::new(region.low, region.high));
        for body in self.bodies().filter(|body| body.state.fat.overlaps(&reach)) {
            draw_shape(&body, &self.posed(body.id())?, &region, pen);
            draw_contacts(&view, &body, pen);
        }
        for joint in self.joints().filter(|joint| !joint.is_broken()) {
            draw_joint(&view, &joint, &region, pen);
        }
        draw_trees(&view, &reach, pen);
        Ok(())
    }
}

fn draw_shape(body: &Body<'_>, posed: &Posed<'_>, region: &Bounds, pen: &mut dyn DebugDraw) {
    let what = match body.kind() {
        BodyKind::Static => DebugLine::Static,
        _ if body.is_asleep() => DebugLine::Asleep,
        _ => DebugLine::Awake,
    }(body.id());
    let mut beam = Beam::around(region, Real::ZERO);
    posed.pieces(&mut beam, None, &mut |_, piece, _| {
        wireframe::of_piece(piece, region, &mut |from, to| pen.line(from, to, what));
    });
}

fn draw_contacts(view: &View<'_>, body: &Body<'_>, pen: &mut dyn DebugDraw) {
    for contact in view.contacts_of(body.index) {
        // Each is met from both of its bodies. A static one lists it too.
        let other = contact.bodies()[1];
        if body.kind() != BodyKind::Static
            && (other.kind() == BodyKind::Static || other.index > body.index)
        {
            for point in contact.points().map(|point| point.position) {
                pen.line(point, point - contact.normal() * MARK, DebugLine::Contact);
            }
        }
    }
}

fn draw_joint(view: &View<'_>, joint: &Joint<'_>, region: &Bounds, pen: &mut dyn DebugDraw) {
    let (anchors, what) = (joint.anchors(), DebugLine::Joint(joint.id()));
    if !Bounds::new(anchors[0], anchors[1]).overlaps(region) {
        return;
    }
    pen.line(anchors[0], anchors[1], what);
    for (body, frame) in joint.bodies().into_iter().zip(joint.frames()) {
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            pen.line(frame.position, frame.transform(axis * MARK), what);
        }
        if let Some(index) = body.and_then(|id| view.find_body(id).ok()) {
            pen.line(view.body(index).position(), frame.position, what);
        }
    }
}

fn draw_trees(view: &View<'_>, reach: &Aabb, pen: &mut dyn DebugDraw) {
    let trees = &view.header.trees;
    trees.boxes(view.nodes, reach, &mut |bounds, height| {
        let [low, high] = bounds.corners();
        let corner =
            |bits: usize| Vec3::from([0, 1, 2].map(|i| [low, high][bits >> i & 1].to_array()[i]));
        wireframe::of_box(corner, &mut |from, to| {
            pen.line(from, to, DebugLine::TreeBox(height))
        });
    });
}
