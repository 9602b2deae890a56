//! Values whose size varies, so that a format can gain fields and kinds of record, and old files
//! still read.

use core::marker::PhantomData;

use super::{Sink, Wire, read, read_whole};

/// Implements [`Wire`] for a struct as a key and a value for each field that differs from those of
/// a base value, and then a zero. A key, from 1, keeps its meaning for ever.
macro_rules! wire_fields {
    ($name:ty, from $base:expr, { $($key:literal => $($field:ident).+),+ $(,)? }) => {
        impl $crate::wire::Wire for $name {
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let mut value = $base;
                loop {
                    match $crate::wire::read::<u8>(bytes)? {
                        0 => return Some(value),
                        $($key => value.$($field).+ = $crate::wire::read(bytes)?,)+
                        _ => return None,
                    }
                }
            }

            fn write(&self, sink: &mut $crate::wire::Sink) {
                let base = $base;
                $(if self.$($field).+ != base.$($field).+ {
                    sink(&[$key]);
                    $crate::wire::Wire::write(&self.$($field).+, sink);
                })+
                sink(&[0]);
            }
        }
    };
}
pub(crate) use wire_fields;

/// Implements [`Wire`] for an enum as a code, and then the variant's fields in order. A variant
/// that is not listed gets the code 255, which no reader accepts. None reads unless what follows `if`
/// holds, so that a build can drop the code.
macro_rules! wire_enum {
    ($name:ty $(, if $is_built:expr,)? {
        $($code:literal => $variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+ $(,)?
    }) => {
        impl $crate::wire::Wire for $name {
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                $(if !$is_built {
                    return None;
                })?
                match $crate::wire::read::<u8>(bytes)? {
                    $($code => {
                        $($(let $item = $crate::wire::read(bytes)?;)+)?
                        $($(let $field = $crate::wire::read(bytes)?;)+)?
                        Some(Self::$variant $(($($item),+))? $({ $($field),+ })?)
                    })+
                    _ => None,
                }
            }

            fn write(&self, sink: &mut $crate::wire::Sink) {
                #[allow(unreachable_patterns, reason = "only the engine's enums can have more")]
                match self {
                    $(Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                        sink(&[$code]);
                        $($($crate::wire::Wire::write($item, sink);)+)?
                        $($($crate::wire::Wire::write($field, sink);)+)?
                    })+
                    _ => sink(&[u8::MAX]),
                }
            }
        }
    };
}
pub(crate) use wire_enum;

/// Writes what a [`List`] reads.
pub(crate) fn write_records<T: Wire>(values: &[T], sink: &mut Sink) {
    for value in values {
        let mut length = 0;
        value.write(&mut |bytes| length += bytes.len());
        // A record too long for its length field makes a list that no reader accepts.
        u16::try_from(length).unwrap_or(0).write(sink);
        value.write(sink);
    }
}

/// Records of one kind, each after its length, read in place and in order.
pub(crate) struct List<'a, T> {
    bytes: &'a [u8],
    record: PhantomData<T>,
}

impl<'a, T: Wire> List<'a, T> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let record = PhantomData;
        Self { bytes, record }
    }

    /// Whether the bytes are whole records, all of which can be read and are `sound`.
    pub(crate) fn all(&self, sound: impl Fn(T) -> bool) -> bool {
        let mut place = Place::START;
        while let Some(record) = self.next_bytes(&mut place) {
            if !read_whole(record).is_some_and(&sound) {
                return false;
            }
        }
        place.0 == self.bytes.len()
    }

    /// Counts the records without reading them.
    pub(crate) fn len(&self) -> usize {
        let mut place = Place::START;
        core::iter::from_fn(|| self.next_bytes(&mut place)).count()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = T> + use<'a, T> {
        let mut place = Place::START;
        core::iter::from_fn(move || self.next(&mut place))
    }

    /// The record at `place`, which moves past it.
    pub(crate) fn next(&self, place: &mut Place) -> Option<T> {
        read_whole(self.next_bytes(place)?)
    }

    /// The same record unread, for a caller that may only need its start.
    pub(crate) fn next_bytes(&self, place: &mut Place) -> Option<&'a [u8]> {
        let mut rest = self.bytes.get(place.0..)?;
        let length = usize::from(read::<u16>(&mut rest)?);
        let record = rest.split_off(..length)?;
        place.0 = self.bytes.len() - rest.len();
        Some(record)
    }
}

/// A place in a [`List`]. It borrows nothing, so a game can change its world between two records.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place(usize);

impl Place {
    pub(crate) const START: Self = Self(0);
}
