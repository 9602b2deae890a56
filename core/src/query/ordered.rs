//! Puts what a tree finds in order, with no memory from the caller.
//!
//! The order of a tree is not part of a world's state, so no answer may show it. A search is run
//! again for each batch, and keeps the least few items that come after the last batch.

use heapless::Vec;

/// The least `N` items that were offered after some key.
pub(crate) struct Batch<K, V, const N: usize> {
    after: Option<K>,
    /// Greatest first.
    items: Vec<(K, V), N>,
}

impl<K: Ord + Copy, V, const N: usize> Batch<K, V, N> {
    /// The key past which nothing more is wanted, once it is full.
    pub fn limit(&self) -> Option<K> {
        let greatest = self.items.first().filter(|_| self.items.is_full());
        greatest.map(|item| item.0)
    }

    /// No two items have the same key.
    pub fn offer(&mut self, key: K, value: V) {
        if Some(key) <= self.after || self.limit().is_some_and(|limit| key > limit) {
            return;
        }
        if self.items.is_full() {
            self.items.remove(0);
        }
        let place = self.items.partition_point(|item| item.0 > key);
        let inserted = self.items.insert(place, (key, value));
        debug_assert!(inserted.is_ok());
    }
}

/// All that `search` offers, by rising key.
pub(crate) fn ordered<K: Ord + Copy, V, const N: usize>(
    mut search: impl FnMut(&mut Batch<K, V, N>),
) -> impl Iterator<Item = (K, V)> {
    let mut batch = Batch {
        after: None,
        items: Vec::new(),
    };
    let mut may_be_more = true;
    core::iter::from_fn(move || {
        if batch.items.is_empty() && may_be_more {
            search(&mut batch);
            batch.after = batch.limit();
            may_be_more = batch.after.is_some();
        }
        batch.items.pop()
    })
}
