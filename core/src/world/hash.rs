//! The state hash.

use bytemuck::bytes_of;
use xxhash_rust::xxh64::Xxh64;

use super::snapshot::GEOMETRIES;
use super::store::View;

impl View<'_> {
    /// Hashes the used part of each array as it lies. Its types have no padding and no `usize`. It leaves
    /// out the nodes of the trees, which only affect speed, and events, which affect nothing.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh64::new(0);
        hasher.update(bytes_of(self.header));
        for bytes in &self.used_sections()[..GEOMETRIES] {
            hasher.update(bytes);
        }
        self.shapes().hash(|bytes| hasher.update(bytes));
        hasher.digest()
    }
}
