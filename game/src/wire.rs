//! Values as little-endian bytes, at any alignment.

use core::marker::PhantomData;

use truestep::{Pose, Quat, Real, Vec3};

/// Takes the bytes of a section as they are made.
pub(crate) type Sink<'a> = dyn FnMut(&[u8]) + 'a;

/// A value that is stored in a fixed number of bytes.
pub(crate) trait Wire: Sized {
    const SIZE: usize;

    /// Takes a value off the front of `bytes`; `None` if they are too few or mean nothing.
    fn read(bytes: &mut &[u8]) -> Option<Self>;

    fn write(&self, sink: &mut Sink);
}

pub(crate) fn read<T: Wire>(bytes: &mut &[u8]) -> Option<T> {
    T::read(bytes)
}

/// Reads a value that must fill `bytes`.
pub(crate) fn read_whole<T: Wire>(mut bytes: &[u8]) -> Option<T> {
    T::read(&mut bytes).filter(|_| bytes.is_empty())
}

/// Implements [`Wire`] for a struct as the listed fields, in order. A struct that may grow names a
/// value to take its other fields `from`.
macro_rules! wire_struct {
    ($name:ty $(, from $base:expr,)? { $($field:ident: $kind:ty),+ $(,)? }) => {
        impl $crate::wire::Wire for $name {
            const SIZE: usize = 0 $(+ <$kind as $crate::wire::Wire>::SIZE)+;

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
        impl Wire for $number {
            const SIZE: usize = size_of::<Self>();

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

wire_numbers!(u8 i8 i16 u32 i32 u64 Real);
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

impl Wire for bool {
    const SIZE: usize = 1;

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let byte: u8 = read(bytes)?;
        (byte <= 1).then_some(byte == 1)
    }

    fn write(&self, sink: &mut Sink) {
        u8::from(*self).write(sink);
    }
}

/// A flag, then the value or as many zeros.
impl<T: Wire> Wire for Option<T> {
    const SIZE: usize = 1 + T::SIZE;

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let present: bool = read(bytes)?;
        let value = bytes.split_off(..T::SIZE)?;
        if present {
            read_whole(value).map(Some)
        } else {
            Some(None)
        }
    }

    fn write(&self, sink: &mut Sink) {
        self.is_some().write(sink);
        match self {
            Some(value) => value.write(sink),
            None => (0..T::SIZE).for_each(|_| sink(&[0])),
        }
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    const SIZE: usize = N * T::SIZE;

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = read(bytes)?;
        }
        Some(values)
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

impl<'a, T: Wire> Table<'a, T> {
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

    /// The index of the first record that is not `before`, in a table sorted by that test.
    pub(crate) fn partition_point(&self, before: impl Fn(T) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_some_and(&before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
