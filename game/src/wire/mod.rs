//! Values as little-endian bytes, at any alignment.

mod blobs;
mod engine;
mod varied;

use core::marker::PhantomData;

use truestep::{Pose, Quat, Real, Vec3};

pub(crate) use blobs::{
    blob, blob_count, read_bytes, read_items, write_blobs, write_bytes, write_parts, write_sized,
};
pub(crate) use varied::{List, Place, wire_enum, wire_fields, write_records};

/// Takes the bytes of a section as they are made.
pub(crate) type Sink<'a> = dyn FnMut(&[u8]) + 'a;

/// A value that can be stored.
pub(crate) trait Wire: Sized {
    /// The zeros that stand for an absent one. They keep an `Option` of a [`Fixed`] value fixed.
    const PADDING: usize = 0;

    /// Takes a value off the front of `bytes`; `None` if they are too few or mean nothing.
    fn read(bytes: &mut &[u8]) -> Option<Self>;

    fn write(&self, sink: &mut Sink);
}

/// One that always takes the same number of bytes.
pub(crate) trait Fixed: Wire {
    const SIZE: usize;
}

pub(crate) fn read<T: Wire>(bytes: &mut &[u8]) -> Option<T> {
    T::read(bytes)
}

/// Reads a value that must fill `bytes`.
pub(crate) fn read_whole<T: Wire>(mut bytes: &[u8]) -> Option<T> {
    T::read(&mut bytes).filter(|_| bytes.is_empty())
}

/// A length or a count as it is stored. One that is too large saturates.
pub(crate) fn narrow(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

/// Implements [`Wire`] for a struct as the listed fields, in order. A struct that may grow names a
/// value to take its other fields `from`.
macro_rules! wire_struct {
    ($name:ty $(, from $base:expr,)? { $($field:ident: $kind:ty),+ $(,)? }) => {
        impl $crate::wire::Fixed for $name {
            const SIZE: usize = 0 $(+ <$kind as $crate::wire::Fixed>::SIZE)+;
        }

        impl $crate::wire::Wire for $name {
            const PADDING: usize = <Self as $crate::wire::Fixed>::SIZE;

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                $(let $field = $crate::wire::read::<$kind>(bytes)?;)+
                Some($crate::wire::wire_struct!(@build $($base)?; $($field)+))
            }

            fn write(&self, sink: &mut $crate::wire::Sink) {
                $($crate::wire::Wire::write(&self.$field, sink);)+
            }
        }
    };
    (@build ; $($field:ident)+) => {
        Self { $($field),+ }
    };
    (@build $base:expr; $($field:ident)+) => {{
        let mut value = $base;
        $(value.$field = $field;)+
        value
    }};
}
pub(crate) use wire_struct;

macro_rules! wire_numbers {
    ($($number:ty)+) => {$(
        impl Fixed for $number {
            const SIZE: usize = size_of::<Self>();
        }

        impl Wire for $number {
            const PADDING: usize = Self::SIZE;

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let (value, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*value))
            }

            fn write(&self, sink: &mut Sink) {
                sink(&self.to_le_bytes());
            }
        }
    )+};
}

wire_numbers!(u8 i8 u16 i16 u32 i32 u64 Real);
wire_struct!(Vec3 {
    x: Real,
    y: Real,
    z: Real
});
wire_struct!(Quat {
    x: Real,
    y: Real,
    z: Real,
    w: Real
});
wire_struct!(Pose {
    position: Vec3,
    rotation: Quat
});

impl Fixed for bool {
    const SIZE: usize = 1;
}

impl Wire for bool {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let byte: u8 = read(bytes)?;
        (byte <= 1).then_some(byte == 1)
    }

    fn write(&self, sink: &mut Sink) {
        u8::from(*self).write(sink);
    }
}

impl<T: Fixed> Fixed for Option<T> {
    const SIZE: usize = 1 + T::SIZE;
}

/// A flag, then the value or its padding.
impl<T: Wire> Wire for Option<T> {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        match read(bytes)? {
            true => read(bytes).map(Some),
            false => bytes.split_off(..T::PADDING).map(|_| None),
        }
    }

    fn write(&self, sink: &mut Sink) {
        self.is_some().write(sink);
        match self {
            Some(value) => value.write(sink),
            None => (0..T::PADDING).for_each(|_| sink(&[0])),
        }
    }
}

impl<T: Fixed, const N: usize> Fixed for [T; N] {
    const SIZE: usize = N * T::SIZE;
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    const PADDING: usize = N * T::PADDING;

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let mut values = heapless::Vec::<T, N>::new();
        while !values.is_full() {
            values.push(read(bytes)?).ok()?;
        }
        values.into_array().ok()
    }

    fn write(&self, sink: &mut Sink) {
        write_all(self, sink);
    }
}

pub(crate) fn write_all<T: Wire>(values: &[T], sink: &mut Sink) {
    values.iter().for_each(|value| value.write(sink));
}

/// Records of one kind, back to back, read in place.
pub(crate) struct Table<'a, T> {
    bytes: &'a [u8],
    record: PhantomData<T>,
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

impl<'a, T: Fixed> Table<'a, T> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let record = PhantomData;
        Self { bytes, record }
    }

    /// Whether the bytes are whole records, all of which can be read.
    pub(crate) fn is_valid(&self) -> bool {
        self.bytes.len().is_multiple_of(T::SIZE) && self.iter().count() == self.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len() / T::SIZE
    }

    pub(crate) fn get(&self, index: usize) -> Option<T> {
        read(&mut self.bytes.get(index.checked_mul(T::SIZE)?..)?)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = T> + use<'a, T> {
        self.bytes.chunks_exact(T::SIZE).map_while(read_whole)
    }

    /// The record that starts with `key`, in a table sorted by its records' first field.
    pub(crate) fn find(&self, key: u32) -> Option<T> {
        let key_at = |index: usize| read::<u32>(&mut self.bytes.get(index * T::SIZE..)?);
        let index = bisect(self.len(), |index| key_at(index) < Some(key));
        (key_at(index)? == key).then(|| self.get(index))?
    }

    /// The index of the first record that is not `before`, in a table sorted by that test.
    pub(crate) fn partition_point(&self, before: impl Fn(T) -> bool) -> usize {
        bisect(self.len(), |index| self.get(index).is_some_and(&before))
    }
}

fn bisect(count: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}
