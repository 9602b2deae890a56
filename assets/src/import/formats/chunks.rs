//! The samples in a TIFF file's strips or tiles (TIFF 6.0, and Adobe's Technical Note 3 for floats).
//!
//! The `tiff` crate reads only the tags. Its own decoder takes some sound LZW tiles at an image's edge for truncated,
//! and needs a C library for Zstandard.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};

use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::StreamingDecoder;
use weezl::{BitOrder, LzwStatus};

use crate::import::Outcome;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstandard,
    /// Only for pictures, whose reader decodes it.
    Jpeg,
}

impl Compression {
    pub fn of(code: u16) -> Outcome<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            7 => return Ok(Self::Jpeg),
            6 => "the old JPEG".into(),
            50001 => "WebP".into(),
            34887 => "LERC".into(),
            34925 => "LZMA".into(),
            _ => format!("number {code}"),
        };
        Err(format!(
            "its compression, {name}, cannot be read; `gdal_translate -co COMPRESS=DEFLATE` changes it"
        ))
    }

    /// The most bytes that it makes of one.
    pub fn most_inflation(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => 1032,
            Self::Lzw | Self::Jpeg => 4096,
            Self::Zstandard => 1 << 15,
        }
    }

    /// Gives at least the first `length` bytes, if there are that many.
    pub fn open<'a>(
        self,
        stored: impl BufRead + 'a,
        length: usize,
    ) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::None | Self::Jpeg => Box::new(stored),
            Self::Deflate => Box::new(ZlibDecoder::new(stored)),
            Self::Zstandard => Box::new(StreamingDecoder::new(stored).map_err(io::Error::other)?),
            Self::Lzw => Box::new(Cursor::new(lzw(stored, length)?)),
            Self::PackBits => Box::new(Cursor::new(pack_bits(stored, length)?)),
        })
    }
}

fn lzw(mut stored: impl BufRead, length: usize) -> io::Result<Vec<u8>> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    let (mut bytes, mut filled) = (vec![0; length], 0);
    while filled < length {
        let result = decoder.decode_bytes(stored.fill_buf()?, &mut bytes[filled..]);
        stored.consume(result.consumed_in);
        filled += result.consumed_out;
        match result.status {
            // Some writers leave out the code for the end, and what follows is then no code.
            _ if filled == length => {}
            Ok(LzwStatus::Ok) if result.consumed_in + result.consumed_out > 0 => {}
            Ok(LzwStatus::NoProgress) if result.consumed_out > 0 => {}
            Ok(_) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    Ok(bytes)
}

fn pack_bits(mut stored: impl Read, length: usize) -> io::Result<Vec<u8>> {
    let (mut bytes, mut run) = (Vec::new(), [0; 128]);
    while bytes.len() < length {
        stored.read_exact(&mut run[..1])?;
        match run[0] as i8 {
            i8::MIN => {}
            more @ 0.. => {
                let run = &mut run[..=more as usize];
                stored.read_exact(run)?;
                bytes.extend_from_slice(run);
            }
            more => {
                stored.read_exact(&mut run[..1])?;
                bytes.resize(bytes.len() + 1 + usize::from(more.unsigned_abs()), run[0]);
            }
        }
    }
    Ok(bytes)
}

/// How the bytes of a row are numbers.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    /// The bytes of one.
    pub width: usize,
    /// How many bands take turns in a row.
    pub bands: usize,
    kind: Kind,
    predictor: Predictor,
    is_big_endian: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Each sample is stored less the one before in its band.
    Samples,
    /// The row is stored as all the highest bytes, then all the next, and each byte less the one before.
    Bytes,
}

impl Samples {
    /// From the values of the tags.
    pub fn new(bits: u16, format: u16, predictor: u16, is_big_endian: bool) -> Outcome<Self> {
        let kind = match (format, bits) {
            (1, 8 | 16 | 32 | 64) => Kind::Unsigned,
            (2, 8 | 16 | 32 | 64) => Kind::Signed,
            (3, 32 | 64) => Kind::Float,
            _ => {
                return Err(format!(
                    "its samples have {bits} bits in format {format}; allowed are integers of 8, 16, 32 or 64 bits, \
                     and floats of 32 or 64"
                ));
            }
        };
        let predictor = match predictor {
            1 => Predictor::None,
            2 => Predictor::Samples,
            3 => Predictor::Bytes,
            _ => {
                return Err(format!(
                    "its predictor is {predictor}; allowed are 1, 2 and 3"
                ));
            }
        };
        Ok(Self {
            width: usize::from(bits / 8),
            bands: 1,
            kind,
            predictor,
            is_big_endian,
        })
    }

    /// Whether they can be the levels of a picture.
    pub fn are_levels(self) -> bool {
        matches!(self.kind, Kind::Unsigned) && self.width <= 2 && self.predictor != Predictor::Bytes
    }

    pub fn decode(self, row: &mut [u8]) -> impl Iterator<Item = f64> {
        if self.predictor == Predictor::Bytes {
            for index in 1..row.len() {
                row[index] = row[index].wrapping_add(row[index - 1]);
            }
        }
        let (row, count, spare) = (&*row, row.len() / self.width, 64 - 8 * self.width);
        let (mut before, mut band) = (vec![0_u64; self.bands], 0);
        (0..count).map(move |index| {
            let byte = |rank: usize| match self.predictor {
                Predictor::Bytes => row[rank * count + index],
                _ if self.is_big_endian => row[index * self.width + rank],
                _ => row[(index + 1) * self.width - 1 - rank],
            };
            // At the top of the word, sums wrap as the sample's own do, and the sign is in place.
            let stored =
                (0..self.width).fold(0, |bits, rank| bits << 8 | u64::from(byte(rank))) << spare;
            let last = if self.predictor == Predictor::Samples {
                before[band].wrapping_add(stored)
            } else {
                stored
            };
            before[band] = last;
            band = if band + 1 < self.bands { band + 1 } else { 0 };
            match self.kind {
                Kind::Unsigned => (last >> spare) as f64,
                Kind::Signed => (last as i64 >> spare) as f64,
                Kind::Float if self.width == 4 => f32::from_bits((last >> spare) as u32).into(),
                Kind::Float => f64::from_bits(last),
            }
        })
    }
}
