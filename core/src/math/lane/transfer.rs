//! Moves structs between memory and lanes. The scalar lane copies nothing: it works in place.

use bytemuck::{Pod, must_cast_slice, must_cast_slice_mut};

use super::{Block, Lane};

/// Declares a struct whose fields are all made of lanes of one type `L`, as plain data.
///
/// With `L = i32` it is what memory holds. With a vector lane it is several of those, field by field.
macro_rules! lane_struct {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub(crate) struct $name<L = i32> {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        #[allow(unsafe_code)]
        // SAFETY: the bound makes every field plain data, so zeros are valid.
        unsafe impl<L: $crate::math::lane::Lane> bytemuck::Zeroable for $name<L> where $($type: bytemuck::Pod,)* {}

        #[allow(unsafe_code)]
        // SAFETY: as above, and fields that are all made of `L` leave no padding.
        unsafe impl<L: $crate::math::lane::Lane> bytemuck::Pod for $name<L> where $($type: bytemuck::Pod,)* {}
    };
}
pub(crate) use lane_struct;

/// The blocks of a struct.
#[inline(always)]
fn blocks<Stored: Pod>(item: &Stored) -> &[Block] {
    must_cast_slice(core::slice::from_ref(item))
}

/// Reads one `Stored` for each lane, as `Lanes`: the same struct made of `L`. `copy` is room for that.
#[inline(always)]
pub(crate) fn view<'a, L: Lane, Stored: Pod, Lanes: Pod>(
    copy: &'a mut Option<Lanes>,
    item_of_lane: impl Fn(usize) -> &'a Stored,
) -> &'a Lanes {
    const { assert!(size_of::<Lanes>() == size_of::<Stored>() * L::WIDTH) };
    if L::WIDTH == 1 {
        return bytemuck::cast_ref(item_of_lane(0));
    }
    let mut items = [item_of_lane(0); 8];
    for (lane, item) in items.iter_mut().enumerate().take(L::WIDTH).skip(1) {
        *item = item_of_lane(lane);
    }
    let lanes = copy.get_or_insert_with(Lanes::zeroed);
    let words: &mut [[L; 8]] = must_cast_slice_mut(core::slice::from_mut(lanes));
    for (index, words) in words.iter_mut().enumerate() {
        *words = L::gather(
            #[inline(always)]
            |lane| &blocks(items[lane])[index],
        );
    }
    lanes
}

/// Reads the item that each lane of `slots` names.
#[inline(always)]
pub(crate) fn view_slots<'a, L: Lane, Stored: Pod, Lanes: Pod>(
    items: &'a [Stored],
    slots: &L,
    copy: &'a mut Option<Lanes>,
) -> &'a Lanes {
    view::<L, _, _>(
        copy,
        #[inline(always)]
        |lane| &items[slots.values()[lane] as usize],
    )
}

/// Undoes [`view`], into the first of `items`.
#[inline(always)]
pub(crate) fn spread<L: Lane, Stored: Pod, Lanes: Pod>(lanes: &Lanes, items: &mut [Stored]) {
    const { assert!(size_of::<Lanes>() == size_of::<Stored>() * L::WIDTH) };
    let (words, items): (&[[L; 8]], _) = (
        must_cast_slice(core::slice::from_ref(lanes)),
        &mut items[..L::WIDTH],
    );
    for (index, &words) in words.iter().enumerate() {
        L::scatter(
            words,
            #[inline(always)]
            |lane, block| {
                must_cast_slice_mut(core::slice::from_mut(&mut items[lane]))[index] = block
            },
        );
    }
}

/// Writes one lane of a run of batches, which are `width` lanes wide.
pub(crate) fn seat<Stored: Pod>(batches: &mut [i32], width: usize, place: usize, item: &Stored) {
    let fields: &[i32] = must_cast_slice(core::slice::from_ref(item));
    let batch = &mut batches[place / width * width * fields.len()..];
    for (lanes, &field) in batch.chunks_exact_mut(width).zip(fields) {
        lanes[place % width] = field;
    }
}

/// Reads the two items that each lane's `slots` name. A side that is not `used` must name zeros.
#[inline(always)]
pub(crate) fn view_both<'a, L: Lane, Stored: Pod, Lanes: Pod>(
    items: &'a [Stored],
    slots: &[L; 2],
    used: [bool; 2],
    copies: &'a mut [Option<Lanes>; 2],
) -> [&'a Lanes; 2] {
    #[inline(always)]
    fn side<'a, L: Lane, Stored: Pod, Lanes: Pod>(
        items: &'a [Stored],
        slots: &L,
        used: bool,
        copy: &'a mut Option<Lanes>,
    ) -> &'a Lanes {
        if L::WIDTH > 1 && !used {
            return copy.insert(Lanes::zeroed());
        }
        view_slots(items, slots, copy)
    }

    let [first, second] = copies;
    [
        side(items, &slots[0], used[0], first),
        side(items, &slots[1], used[1], second),
    ]
}

/// As [`view_both`], but `work` may change them. Items are of one block, and a lane's two slots differ
/// unless that lane only pads the batch.
#[inline(always)]
pub(crate) fn with_both<L: Lane, Stored: Pod, Lanes: Pod>(
    items: &mut [Stored],
    slots: &[L; 2],
    used: [bool; 2],
    work: impl FnOnce([&mut Lanes; 2]),
) {
    let slot = |side: usize, lane: usize| slots[side].values()[lane] as usize;
    let mut copies = [[L::splat(0); 8]; 2];
    let both = if L::WIDTH == 1 {
        let Ok([first, second]) = items.get_disjoint_mut([slot(0, 0), slot(1, 0)]) else {
            return;
        };
        [bytemuck::cast_mut(first), bytemuck::cast_mut(second)]
    } else {
        for side in 0..2 {
            if used[side] {
                copies[side] = L::gather(
                    #[inline(always)]
                    |lane| bytemuck::must_cast_ref(&items[slot(side, lane)]),
                );
            }
        }
        let [first, second] = &mut copies;
        [
            bytemuck::must_cast_mut(first),
            bytemuck::must_cast_mut(second),
        ]
    };
    work(both);
    for side in 0..2 {
        if L::WIDTH > 1 && used[side] {
            L::scatter(
                copies[side],
                #[inline(always)]
                |lane, block| items[slot(side, lane)] = bytemuck::must_cast(block),
            );
        }
    }
}
