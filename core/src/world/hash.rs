//! The state hash.

use bytemuck::{bytes_of, must_cast_slice};
use xxhash_rust::xxh64::Xxh64;

use super::store::View;
use crate::slots::Bits;

impl View<'_> {
    /// Hashes the used part of each array as it lies. Its types have no padding and no `usize`. The
    /// nodes of the trees are left out, since they only affect speed.
    pub fn hash(&self) -> u64 {
        let header = self.header;
        let (body_words, pair_words) = (
            Bits::words_for(header.bodies.reached),
            Bits::words_for(header.pairs.reached),
        );
        let mut hasher = Xxh64::new(0);
        for bytes in [
            bytes_of(header),
            must_cast_slice(header.bodies.used(self.bodies)),
            must_cast_slice(header.pairs.used(self.pairs)),
            must_cast_slice(header.contacts.used(self.contacts)),
            must_cast_slice(header.vehicles.used(self.vehicles)),
            must_cast_slice(header.joints.slots.used(self.joints)),
            must_cast_slice(header.forces.slots.used(self.force_fields)),
            must_cast_slice(&self.awake[..body_words]),
            must_cast_slice(&self.moved[..body_words]),
            must_cast_slice(&self.active[..pair_words]),
        ] {
            hasher.update(bytes);
        }
        self.shapes().hash(|bytes| hasher.update(bytes));
        hasher.digest()
    }
}
