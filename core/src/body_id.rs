//! The handle of a body. Joints, fields and deformable things name bodies by it.

use crate::slots::handle;

handle! {
    /// Names a body of a world.
    BodyId
}

impl BodyId {
    /// A handle that every world refuses, to fill an array with.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let mut dice = [BodyId::NONE; 2];
    /// dice[0] = world.add_body(BodyDef::dynamic(Shape::cube(real!(0.02))))?;
    /// assert_eq!(dice.map(|die| world.body(die).err()), [None, Some(Error::StaleHandle)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub const NONE: Self = Self::from_bits(0);
}
