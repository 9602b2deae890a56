//! Which bodies a query looks at.

use crate::dynamics::BodyIx;
use crate::world::store::View;
use crate::{Body, BodyId, BodyKind, Filter};

/// Which bodies a query looks at. The default is all but sensors.
///
/// ```
/// use truestep::{BodyKind, QueryFilter};
///
/// let heavy = |body: truestep::Body<'_>| body.mass() > 100;
/// let filter = QueryFilter::new().kinds(&[BodyKind::Dynamic]).mask(0b110).only(&heavy);
/// ```
#[derive(Clone, Copy)]
pub struct QueryFilter<'a> {
    mask: u32,
    /// `None` asks nothing of the body's own mask.
    groups: Option<u32>,
    /// A bit for each [`BodyKind`].
    kinds: u8,
    sensors: bool,
    excluded: Option<BodyId>,
    predicate: Option<&'a dyn Fn(Body<'_>) -> bool>,
}

impl<'a> QueryFilter<'a> {
    /// All bodies but sensors.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            mask: u32::MAX,
            groups: None,
            kinds: u8::MAX,
            sensors: false,
            excluded: None,
            predicate: None,
        }
    }

    /// Only bodies that are in one of these groups.
    #[must_use]
    pub const fn mask(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Only bodies that a body with this filter would collide with.
    #[must_use]
    pub const fn colliding_with(mut self, filter: Filter) -> Self {
        self.groups = Some(filter.groups);
        self.mask(filter.mask)
    }

    /// Only bodies of these kinds.
    #[must_use]
    pub fn kinds(mut self, kinds: &[BodyKind]) -> Self {
        self.kinds = kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8);
        self
    }

    /// Sets whether sensors are looked at too.
    #[must_use]
    pub const fn sensors(mut self, sensors: bool) -> Self {
        self.sensors = sensors;
        self
    }

    /// All but one body, such as the one that a ray starts in.
    #[must_use]
    pub const fn exclude(mut self, body: BodyId) -> Self {
        self.excluded = Some(body);
        self
    }

    /// Only bodies for which `predicate` is true. It may be asked about any body, more than once, and
    /// in any order.
    #[must_use]
    pub const fn only(mut self, predicate: &'a dyn Fn(Body<'_>) -> bool) -> Self {
        self.predicate = Some(predicate);
        self
    }

    pub(in crate::world) fn passes(&self, world: &View<'_>, index: BodyIx) -> bool {
        let state = &world.bodies[index];
        let is_in_group = self.mask == u32::MAX || self.mask & state.filter.groups != 0;
        let collides =
            |groups| groups & state.filter.mask != 0 && self.mask & state.filter.groups != 0;
        is_in_group
            && self.groups.is_none_or(collides)
            && self.kinds & 1 << state.kind() as u8 != 0
            && (self.sensors || !state.is_sensor())
            && self.excluded.is_none_or(|id| id != world.body(index).id())
            && self
                .predicate
                .is_none_or(|passes| passes(world.body(index)))
    }
}

impl Default for QueryFilter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("QueryFilter")
            .field("mask", &self.mask)
            .field("sensors", &self.sensors)
            .field("excluded", &self.excluded)
            .finish_non_exhaustive()
    }
}
