//! Shortens bodies and contacts: one that is like an earlier one names that, and holds only what is its own.
//!
//! A pool is written as a byte for each item, and then the items. The byte is how far back its kin is, or zero if the item
//! is whole. An item is shortened only if that gives it back bit for bit, so a new field can cost room, but cannot be lost.

use bytemuck::{Pod, Zeroable, must_cast_slice, pod_read_unaligned};

use super::{Tape, take};
use crate::collide::{Aabb, NodeIx};
use crate::dynamics::{BodyState, ContactIx, ContactState, KeptPoint, Outcome};
use crate::math::{Axes, Direction, Fine, Length, Rotation, Speed, Unit, V3};
use crate::{RestoreError, Vec3};

/// The latest item of so many families is remembered.
const FAMILIES: usize = 32;

/// What sets an item apart from its kin.
pub(super) trait Own: Pod {
    type Whole: Pod;

    /// A number that kin share, or `None` for an item that has no kin.
    fn family(whole: &Self::Whole) -> Option<u32>;
    fn of(whole: &Self::Whole) -> Self;
    fn put_into(&self, kin: &mut Self::Whole);
}

pub(super) fn write<O: Own>(items: &[O::Whole], tape: &mut Tape) {
    let (tags, mut latest) = (tape.skip(items.len()), [0; FAMILIES]);
    for (index, item) in items.iter().enumerate() {
        let own = O::of(item);
        let back = O::family(item).and_then(|family| {
            let bucket = family.wrapping_mul(0x9e37_79b9) / (u32::MAX / FAMILIES as u32 + 1);
            let kin = core::mem::replace(&mut latest[bucket as usize], index);
            let mut rebuilt = items[kin];
            own.put_into(&mut rebuilt);
            u8::try_from(index - kin)
                .ok()
                .filter(|&back| back > 0 && is_same(&rebuilt, item))
        });
        tape.put_at(tags + index, &[back.unwrap_or(0)]);
        match back {
            Some(_) => tape.put(bytemuck::bytes_of(&own)),
            None => tape.put(bytemuck::bytes_of(item)),
        }
    }
}

/// With no early exit, so that the words that were just copied are not compared at all.
#[inline(always)]
fn is_same<T: Pod>(a: &T, b: &T) -> bool {
    let [a, b] = [a, b].map(|item| must_cast_slice::<T, u32>(core::slice::from_ref(item)));
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | a ^ b) == 0
}

/// A pool as [`write`] left it.
pub(super) struct Shortened<'a> {
    tags: &'a [u8],
    items: &'a [u8],
}

impl<'a> Shortened<'a> {
    pub fn take<O: Own>(rest: &mut &'a [u8], count: usize) -> Result<Self, RestoreError> {
        let tags = take(rest, count)?;
        let mut first = tags.iter().take(u8::MAX.into()).enumerate();
        if first.any(|(index, &back)| usize::from(back) > index) {
            return Err(RestoreError::Damaged);
        }
        let whole = tags.iter().filter(|&&back| back == 0).count();
        let length = (whole.saturating_mul(size_of::<O::Whole>()))
            .saturating_add((count - whole).saturating_mul(size_of::<O>()));
        Ok(Self {
            tags,
            items: take(rest, length)?,
        })
    }

    /// `pool` has room.
    pub fn read<O: Own>(&self, pool: &mut [O::Whole]) {
        let mut rest = self.items;
        for (index, &back) in self.tags.iter().enumerate() {
            let bytes;
            if back == 0 {
                (bytes, rest) = rest.split_at(size_of::<O::Whole>());
                bytemuck::bytes_of_mut(&mut pool[index]).copy_from_slice(bytes);
            } else {
                (bytes, rest) = rest.split_at(size_of::<O>());
                let (earlier, later) = pool.split_at_mut(index);
                later[0] = earlier[index - usize::from(back)];
                pod_read_unaligned::<O>(bytes).put_into(&mut later[0]);
            }
        }
    }
}

/// Lists the fields of an [`Own`] once, each with its place in the whole.
macro_rules! own_part {
    (
        $(#[$doc:meta])* struct $name:ident of |$item:ident: $whole:ty| { $($field:ident: $kind:ty = $place:expr,)* }
        family: $family:expr,
        $(then: $then:expr,)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        pub(super) struct $name {
            $($field: $kind,)*
        }

        impl Own for $name {
            type Whole = $whole;

            #[inline(always)]
            fn family($item: &$whole) -> Option<u32> {
                $family
            }

            #[inline(always)]
            fn of($item: &$whole) -> Self {
                Self { $($field: $place,)* }
            }

            #[inline(always)]
            fn put_into(&self, $item: &mut $whole) {
                $($place = self.$field;)*
                $($then;)?
            }
        }
    };
}

own_part! {
    /// Its kin has the same shape, mass and settings.
    struct OwnBody of |body: BodyState| {
        position: Vec3 = body.position,
        user_data: u64 = body.user_data,
        velocity: V3<20> = body.velocity,
        spin: V3<20> = body.spin,
        turned: Length = body.turned,
        first_joint: u32 = body.first_joint,
        axes: Axes = body.frame.axes,
        rotation: Rotation = body.rotation,
        slow_steps: u32 = body.slow_steps,
        fat: Aabb = body.fat,
        leaf: NodeIx = body.leaf,
        first_pair: u32 = body.first_pair,
        pairs: u32 = body.pairs,
        contacts: u32 = body.contacts,
        colours: u32 = body.colours,
        generation: u32 = body.generation,
    }
    family: Some(body.radius.0 as u32 ^ body.mass.to_bits() as u32),
}

own_part! {
    /// One that has a single point. Its kin has the same material.
    struct OwnContact of |contact: ContactState| {
        normal: Direction = contact.data.normal,
        tangent: Direction = contact.data.tangent,
        shares: [Unit; 2] = contact.data.shares,
        point: KeptPoint = contact.data.points[0],
        advance: Fine = contact.data.advance,
        friction_impulses: [Speed; 3] = contact.data.friction_impulses,
        pair: u32 = contact.pair,
        next: ContactIx = contact.next,
        colour: u32 = contact.colour,
        parts: [u32; 2] = contact.parts,
        slots: [i32; 2] = contact.slots,
        outcome: Outcome = contact.outcome,
    }
    family: (contact.data.count.0 == 1).then_some(contact.data.friction.0 as u32),
    then: contact.data.centres = contact.data.points[0].anchors,
}
