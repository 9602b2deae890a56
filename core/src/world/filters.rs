//! Which bodies collide: their kinds, filters and joints, and rules for single pairs.

use super::World;
use super::pairs::{PairIx, PairsOf, find_pair};
use super::store::{Store, View};
use crate::dynamics::{BodyIx, states};
use crate::slots::BitSet;
use crate::{BodyId, Error, PairRule, Pool, features};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Overrides the filters for one pair, until either body is removed. A rule other than
    /// [`PairRule::Filtered`] holds one place in the pool of pairs.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let floor = world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// let ghost = world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))).at(vec3!(0, 1, 0)))?;
    /// world.set_pair_rule(floor, ghost, PairRule::Never)?;
    /// for _ in 0..60 {
    ///     world.step();
    /// }
    /// assert!(world.body(ghost)?.position().y < -3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::SameBody`] or [`Error::Full`].
    pub fn set_pair_rule(&mut self, a: BodyId, b: BodyId, rule: PairRule) -> Result<(), Error> {
        self.store().set_pair_rule([a, b], rule)
    }

    /// The rule of a pair.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::SameBody`].
    pub fn pair_rule(&self, a: BodyId, b: BodyId) -> Result<PairRule, Error> {
        let view = self.view();
        Ok(view.rule_of(view.find_two([a, b])?))
    }
}

impl View<'_> {
    fn find_two(&self, [a, b]: [BodyId; 2]) -> Result<[BodyIx; 2], Error> {
        let both = [self.find_body(a)?, self.find_body(b)?];
        if a == b {
            Err(Error::SameBody)
        } else {
            Ok(both)
        }
    }

    pub(super) fn rule_of(&self, both: [BodyIx; 2]) -> PairRule {
        find_pair(both, self.bodies, self.pairs)
            .map_or(PairRule::Filtered, |pair| self.pairs[pair].rule())
    }

    /// Whether two bodies would push or sense each other.
    #[inline]
    pub(super) fn may_meet(&self, both: [BodyIx; 2], rule: PairRule) -> bool {
        let [a, b] = states(self.bodies, both);
        let can_meet = match (a.is_sensor(), b.is_sensor()) {
            (false, false) => a.is_dynamic() || b.is_dynamic(),
            (true, true) => false,
            _ => !(a.is_static() && b.is_static()),
        };
        can_meet
            && match rule {
                PairRule::Filtered => {
                    a.filter.meets(b.filter)
                        && !(a.vehicle().is_some() && a.vehicle == b.vehicle)
                        && !(features::JOINTS && self.are_joined_apart(both))
                }
                PairRule::Never => false,
                PairRule::Always => true,
            }
    }
}

impl Store<'_> {
    fn set_pair_rule(&mut self, ids: [BodyId; 2], rule: PairRule) -> Result<(), Error> {
        let both = self.view().find_two(ids)?;
        if self.view().rule_of(both) == rule {
            return Ok(());
        }
        let pair = find_pair(both, self.bodies, self.pairs)
            .or_else(|| self.add_pair(both))
            .ok_or(Error::Full(Pool::Pairs))?;
        self.pairs[pair].set_rule(rule);
        self.reconsider(pair);
        Ok(())
    }

    /// Called when what decides whether two bodies meet has changed, as when a joint comes or goes.
    pub(super) fn reconsider_between(&mut self, both: [BodyIx; 2]) {
        match find_pair(both, self.bodies, self.pairs) {
            Some(pair) => self.reconsider(pair),
            None => self
                .moved
                .insert(both[usize::from(self.bodies[both[0]].is_static())].0),
        }
    }

    /// Called when a body's pose, shape, kind, mass, material or filter has changed.
    pub(super) fn reconsider_pairs_of(&mut self, index: BodyIx) {
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            self.reconsider(pair);
        }
        self.moved.insert(index.0);
    }

    /// A pair that may still meet is kept, so that a touch that goes on makes no new events.
    fn reconsider(&mut self, index: PairIx) {
        self.wake_touching(index);
        let (both, rule) = (self.pairs[index].bodies, self.pairs[index].rule());
        if rule != PairRule::Filtered || self.view().may_meet(both, rule) {
            self.review_pair(index);
        } else {
            self.remove_pair(index);
        }
    }
}
