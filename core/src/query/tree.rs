//! The world's tree of boxes, for things of the caller's own.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::{Batch, Beam, Bounds, Ray, ordered};
use crate::collide::{self, Aabb, Node, NodeIx, Search, TreeState};
use crate::limits::{self, POOL};
use crate::{Error, Real, Vec3};

/// A search of a tree for the items whose boxes a beam meets.
pub(crate) struct BeamSearch<'a> {
    pub beam: &'a mut Beam,
    pub visit: &'a mut dyn FnMut(&mut Beam, u32),
}

#[inline]
fn bounds_of(aabb: &Aabb) -> Bounds {
    let [low, high] = aabb.corners();
    Bounds { low, high }
}

impl Search for BeamSearch<'_> {
    const NARROWS: bool = true;

    #[inline]
    fn enters(&self, bounds: &Aabb) -> bool {
        self.beam.meets(&bounds_of(bounds))
    }

    #[inline]
    fn prefers_second(&self, first: &Aabb, second: &Aabb) -> bool {
        self.beam.least_to(&bounds_of(second)) < self.beam.least_to(&bounds_of(first))
    }

    #[inline]
    fn visit(&mut self, item: u32) {
        (self.visit)(self.beam, item);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Item {
    bounds: Bounds,
    /// The box of its leaf, with room to move.
    roomy: Aabb,
    leaf: NodeIx,
    is_present: u32,
}

/// The words of memory that a [`Tree`] of this many items needs.
#[must_use]
pub const fn tree_words(capacity: u32) -> usize {
    let each = size_of::<Item>() + 2 * size_of::<Node>();
    (capacity as usize)
        .saturating_mul(each)
        .saturating_add(size_of::<TreeState>())
        .div_ceil(size_of::<u64>())
}

/// A balanced tree of boxes, in memory that its caller provides. Items are numbers below its capacity.
///
/// No answer depends on the order in which boxes were set.
///
/// ```
/// use truestep::query::{Bounds, Tree, tree_words};
/// use truestep::vec3;
///
/// let mut tree = Tree::new(8, [0; tree_words(8)])?;
/// tree.set(5, Bounds::new(vec3!(0, 0, 0), vec3!(2, 2, 2)))?;
/// tree.set(3, Bounds::new(vec3!(1, 1, 1), vec3!(3, 3, 3)))?;
/// tree.set(7, Bounds::at(vec3!(9, 9, 9)))?;
/// assert!(tree.overlapping(Bounds::at(vec3!(1.5, 1.5, 1.5)))?.eq([3, 5]));
/// assert!(tree.pairs().eq([[3, 5]]));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone)]
pub struct Tree<M> {
    memory: M,
    capacity: u32,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>> Tree<M> {
    /// An empty tree in [`tree_words`] of memory. What that holds does not matter.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::MemoryTooSmall`].
    pub fn new(capacity: u32, memory: M) -> Result<Self, Error> {
        limits::check_count("capacity", capacity as usize, POOL)?;
        let needed = tree_words(capacity) * size_of::<u64>();
        let given = size_of_val(memory.as_ref());
        if given < needed {
            return Err(Error::MemoryTooSmall { needed, given });
        }
        let mut tree = Self { memory, capacity };
        tree.clear();
        Ok(tree)
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        let (items, _, state) = self.parts_mut();
        bytemuck::fill_zeroes(items);
        *state = TreeState::empty();
    }

    /// Adds an item or moves it. A move of less than an eighth of its size leaves the tree as it is.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for an item past the capacity, or a box that is inside out or beyond
    /// [`limits::POSITION`].
    pub fn set(&mut self, item: u32, bounds: Bounds) -> Result<(), Error> {
        bounds.validate()?;
        let last = Real::from_num(self.capacity) - Real::ONE;
        limits::check("item", Real::saturating_from_num(item), Real::ZERO..=last)?;
        let (items, nodes, state) = self.parts_mut();
        let slot = &mut items[item as usize];
        let roomy = bounds.widened(bounds.half().map(|half| half / 4));
        let roomy = Aabb::new(roomy.low, roomy.high);
        let fits = slot.roomy.contains(&Aabb::new(bounds.low, bounds.high))
            && slot.roomy.girth() <= 2 * roomy.girth();
        if slot.is_present == 0 || !fits {
            let mut tree = collide::Tree::new(nodes, state, true);
            if slot.is_present != 0 {
                tree.remove(slot.leaf);
            }
            (slot.leaf, slot.roomy) = (tree.insert(roomy, item), roomy);
        }
        (slot.bounds, slot.is_present) = (bounds, 1);
        Ok(())
    }

    /// Removes an item, and returns its box if it had one.
    pub fn remove(&mut self, item: u32) -> Option<Bounds> {
        let bounds = self.get(item)?;
        let (items, nodes, state) = self.parts_mut();
        items[item as usize].is_present = 0;
        collide::Tree::new(nodes, state, true).remove(items[item as usize].leaf);
        Some(bounds)
    }

    /// An item's box.
    #[must_use]
    pub fn get(&self, item: u32) -> Option<Bounds> {
        let slot = self.parts().0.get(item as usize)?;
        (slot.is_present != 0).then_some(slot.bounds)
    }

    /// The items whose boxes overlap one, in rising order.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn overlapping(&self, bounds: Bounds) -> Result<impl Iterator<Item = u32>, Error> {
        bounds.validate()?;
        Ok(self.overlapping_from(0, bounds))
    }

    /// Each two items whose boxes overlap, once, in rising order.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let present = (0..self.capacity).filter_map(|item| Some((item, self.get(item)?)));
        present.flat_map(|(first, bounds)| {
            self.overlapping_from(first + 1, bounds)
                .map(move |second| [first, second])
        })
    }

    /// The nearest item that a ray hits, and how far along it. Of equals, the lowest.
    ///
    /// `hit` is asked about items whose boxes are in the way, and told where the ray enters the box. It
    /// answers where the ray hits the thing inside, if it does.
    ///
    /// ```
    /// use truestep::query::{Bounds, Ray, Tree, tree_words};
    /// use truestep::{Vec3, real, vec3};
    ///
    /// let mut tree = Tree::new(1, [0; tree_words(1)])?;
    /// tree.set(0, Bounds::new(vec3!(4, -1, -1), vec3!(6, 1, 1)))?;
    /// let ray = Ray::new(Vec3::ZERO, Vec3::X, real!(10))?;
    /// assert_eq!(tree.cast_ray(&ray, |_, entry| Some(entry)), Some((0, real!(4))));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    pub fn cast_ray(
        &self,
        ray: &Ray,
        mut hit: impl FnMut(u32, Real) -> Option<Real>,
    ) -> Option<(u32, Real)> {
        let mut best = None;
        self.search(&mut ray.beam(), |beam, item, bounds| {
            let Some(crossing) = bounds.crossing(ray.origin(), beam.direction()) else {
                return;
            };
            let entry = crossing.enter.max(Real::ZERO);
            if entry <= beam.length()
                && let Some(distance) = hit(item, entry).map(|distance| distance.max(entry))
                && distance <= beam.length()
                && best.is_none_or(|best| (distance, item) < best)
            {
                best = Some((distance, item));
                beam.shorten(distance);
            }
        });
        best.map(|(distance, item)| (item, distance))
    }

    /// The item whose box is nearest to a point, and how far that is. Of equals, the lowest.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`limits::POSITION`].
    pub fn nearest(&self, point: Vec3) -> Result<Option<(u32, Real)>, Error> {
        limits::check_each("point", point, limits::POSITION)?;
        let (point, mut best) = (Bounds::at(point), None);
        let mut beam = Beam::around(&point, Beam::WIDEST);
        self.search(&mut beam, |beam, item, bounds| {
            let distance = bounds.distance(&point);
            if best.is_none_or(|best| (distance, item) < best) {
                best = Some((distance, item));
                beam.narrow(distance);
            }
        });
        Ok(best.map(|(distance, item)| (item, distance)))
    }

    fn overlapping_from(&self, first: u32, bounds: Bounds) -> impl Iterator<Item = u32> {
        let search = move |batch: &mut Batch<u32, (), 32>| {
            self.search(&mut Beam::around(&bounds, Real::ZERO), |_, item, own| {
                if item >= first && own.overlaps(&bounds) {
                    batch.offer(item, ());
                }
            });
        };
        ordered(search).map(|(item, ())| item)
    }

    fn search(&self, beam: &mut Beam, mut visit: impl FnMut(&mut Beam, u32, &Bounds)) {
        let (items, nodes, state) = self.parts();
        let visit = &mut |beam: &mut Beam, item| visit(beam, item, &items[item as usize].bounds);
        state.walk(nodes, true, &mut BeamSearch { beam, visit });
    }

    fn parts(&self) -> (&[Item], &[Node], &TreeState) {
        let count = self.capacity as usize;
        let bytes: &[u8] = cast_slice(self.memory.as_ref());
        let (items, rest) = bytes.split_at(count * size_of::<Item>());
        let (nodes, rest) = rest.split_at(2 * count * size_of::<Node>());
        let state = from_bytes(&rest[..size_of::<TreeState>()]);
        (cast_slice(items), cast_slice(nodes), state)
    }

    fn parts_mut(&mut self) -> (&mut [Item], &mut [Node], &mut TreeState) {
        let count = self.capacity as usize;
        let bytes: &mut [u8] = cast_slice_mut(self.memory.as_mut());
        let (items, rest) = bytes.split_at_mut(count * size_of::<Item>());
        let (nodes, rest) = rest.split_at_mut(2 * count * size_of::<Node>());
        let state = from_bytes_mut(&mut rest[..size_of::<TreeState>()]);
        (cast_slice_mut(items), cast_slice_mut(nodes), state)
    }
}

impl<M> core::fmt::Debug for Tree<M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Tree")
            .field("capacity", &self.capacity)
            .finish_non_exhaustive()
    }
}
