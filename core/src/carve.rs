//! Cuts typed arrays from a block of words.

use bytemuck::Pod;

pub(crate) const fn words_of<T>(count: usize) -> usize {
    (size_of::<T>() * count).div_ceil(size_of::<u64>())
}

#[inline(always)]
pub(crate) fn take<'a, T: Pod>(rest: &mut &'a [u64], count: usize) -> &'a [T] {
    let (words, after) = rest.split_at(words_of::<T>(count));
    *rest = after;
    bytemuck::cast_slice(&bytemuck::must_cast_slice::<_, u8>(words)[..count * size_of::<T>()])
}

#[inline(always)]
pub(crate) fn take_mut<'a, T: Pod>(rest: &mut &'a mut [u64], count: usize) -> &'a mut [T] {
    let (words, after) = core::mem::take(rest).split_at_mut(words_of::<T>(count));
    *rest = after;
    bytemuck::cast_slice_mut(
        &mut bytemuck::must_cast_slice_mut::<_, u8>(words)[..count * size_of::<T>()],
    )
}
