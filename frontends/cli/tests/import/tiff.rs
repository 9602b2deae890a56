//! A TIFF writer for every layout that elevation comes in, from the TIFF 6.0 and BigTIFF specifications.

use std::collections::BTreeMap;
use std::io::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    U8,
    I16,
    U16,
    I32,
    F32,
    F64,
}

#[derive(Clone, Debug)]
pub enum Field {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

#[derive(Clone, Debug)]
pub struct Tiff {
    pub size: [usize; 2],
    pub sample: Sample,
    pub compression: u16,
    pub predictor: u16,
    pub is_tiled: bool,
    pub is_big_endian: bool,
    pub is_big: bool,
    /// A strip or tile that is left out.
    pub sparse: Option<usize>,
    pub tags: BTreeMap<u16, Field>,
}

impl Tiff {
    /// With GeoTIFF keys, and cells of `step` from a north-west corner.
    pub fn new(keys: &[[u16; 2]], corner: [f64; 2], step: [f64; 2]) -> Self {
        let keys = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
        let directory = [1, 1, 0, keys.clone().count() as u16 / 4]
            .into_iter()
            .chain(keys);
        Self {
            size: [37, 21],
            sample: Sample::F32,
            compression: 1,
            predictor: 1,
            is_tiled: false,
            is_big_endian: false,
            is_big: false,
            sparse: None,
            tags: BTreeMap::from([
                (33550, Field::Doubles(vec![step[0], step[1], 0.0])),
                (
                    33922,
                    Field::Doubles(vec![0.0, 0.0, 0.0, corner[0], corner[1], 0.0]),
                ),
                (34735, Field::Shorts(directory.collect())),
            ]),
        }
    }

    fn ordered(&self, little: &[u8]) -> Vec<u8> {
        let mut bytes = little.to_vec();
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// The bits of a sample, its bytes, and the code of its format.
    fn bits(&self, value: f64) -> (u64, usize, u16) {
        match self.sample {
            Sample::U8 => (value as u64, 1, 1),
            Sample::U16 => (value as u64, 2, 1),
            Sample::I16 => (value as i64 as u64, 2, 2),
            Sample::I32 => (value as i64 as u64, 4, 2),
            Sample::F32 => ((value as f32).to_bits().into(), 4, 3),
            Sample::F64 => (value.to_bits(), 8, 3),
        }
    }

    fn row(&self, values: impl Iterator<Item = f64>) -> Vec<u8> {
        let (mut words, width): (Vec<_>, _) = (
            values.map(|value| self.bits(value).0).collect(),
            self.bits(0.0).1,
        );
        if self.predictor == 3 {
            let planes = (0..width)
                .rev()
                .flat_map(|plane| words.iter().map(move |word| word.to_le_bytes()[plane]));
            let mut last = 0;
            return planes
                .map(|byte| byte.wrapping_sub(std::mem::replace(&mut last, byte)))
                .collect();
        }
        for index in (1..words.len()).rev().filter(|_| self.predictor == 2) {
            words[index] = words[index].wrapping_sub(words[index - 1]);
        }
        words
            .iter()
            .flat_map(|word| self.ordered(&word.to_le_bytes()[..width]))
            .collect()
    }

    fn compressed(&self, bytes: &[u8]) -> Vec<u8> {
        match self.compression {
            5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
                .encode(bytes)
                .unwrap(),
            8 => {
                let mut encoder =
                    flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(bytes).unwrap();
                encoder.finish().unwrap()
            }
            32773 => {
                let runs = bytes
                    .chunk_by(|a, b| a == b)
                    .flat_map(|run| run.chunks(128));
                runs.flat_map(|run| [(1 - run.len() as i16) as u8, run[0]])
                    .collect()
            }
            50000 => ruzstd::encoding::compress_to_vec(
                bytes,
                ruzstd::encoding::CompressionLevel::Fastest,
            ),
            _ => bytes.to_vec(),
        }
    }

    /// The header and the directory come first, so a file that is cut short lacks only samples.
    pub fn bytes(&self, height: impl Fn(usize, usize) -> f64) -> Vec<u8> {
        let ([columns, rows], height) = (self.size, &height);
        let [wide, tall] = if self.is_tiled {
            [16, 16]
        } else {
            [columns, 8]
        };
        let mut chunks = Vec::new();
        for (top, left) in (0..rows)
            .step_by(tall)
            .flat_map(|top| (0..columns).step_by(wide).map(move |left| (top, left)))
        {
            let end = if self.is_tiled {
                top + tall
            } else {
                rows.min(top + tall)
            };
            let bytes: Vec<_> = (top..end)
                .flat_map(|row| self.row((left..left + wide).map(|column| height(column, row))))
                .collect();
            chunks.push(if self.sparse == Some(chunks.len()) {
                Vec::new()
            } else {
                self.compressed(&bytes)
            });
        }
        let start = self.head(&chunks, [wide, tall], 0).len();
        [self.head(&chunks, [wide, tall], start), chunks.concat()].concat()
    }

    fn head(&self, chunks: &[Vec<u8>], [wide, tall]: [usize; 2], mut next: usize) -> Vec<u8> {
        let (short, long) = (
            |value| Field::Shorts(vec![value]),
            |value| Field::Longs(vec![value as u32]),
        );
        let counts = Field::Longs(chunks.iter().map(|chunk| chunk.len() as u32).collect());
        let offsets = chunks.iter().map(|chunk| {
            next += chunk.len();
            if chunk.is_empty() {
                0
            } else {
                (next - chunk.len()) as u32
            }
        });
        let (offsets, (_, width, format)) = (Field::Longs(offsets.collect()), self.bits(0.0));
        let mut tags = BTreeMap::from([
            (256, long(self.size[0])),
            (257, long(self.size[1])),
            (258, short(8 * width as u16)),
            (259, short(self.compression)),
            (262, short(1)),
            (317, short(self.predictor)),
            (339, short(format)),
        ]);
        tags.extend(match self.is_tiled {
            true => vec![
                (322, long(wide)),
                (323, long(tall)),
                (324, offsets),
                (325, counts),
            ],
            false => vec![(273, offsets), (278, long(tall)), (279, counts)],
        });
        tags.extend(self.tags.clone());
        self.directory(&tags)
    }

    fn directory(&self, tags: &BTreeMap<u16, Field>) -> Vec<u8> {
        let number =
            |value: usize, width: usize| self.ordered(&(value as u64).to_le_bytes()[..width]);
        let word = if self.is_big { 8 } else { 4 };
        let mut file = if self.is_big_endian { b"MM" } else { b"II" }.to_vec();
        file.extend(match self.is_big {
            true => [
                number(43, 2),
                number(8, 2),
                number(0, 2),
                number(16, 8),
                number(tags.len(), 8),
            ]
            .concat(),
            false => [number(42, 2), number(8, 4), number(tags.len(), 2)].concat(),
        });
        let (heap_start, mut heap) = (file.len() + tags.len() * (4 + 2 * word) + word, Vec::new());
        for (&tag, field) in tags {
            let (kind, count, mut bytes): (_, _, Vec<u8>) = match field {
                Field::Text(text) => (2, text.len() + 1, text.bytes().chain([0]).collect()),
                Field::Shorts(all) => (
                    3,
                    all.len(),
                    all.iter().flat_map(|&one| number(one.into(), 2)).collect(),
                ),
                Field::Longs(all) => (
                    4,
                    all.len(),
                    all.iter()
                        .flat_map(|&one| number(one as usize, 4))
                        .collect(),
                ),
                Field::Doubles(all) => (
                    12,
                    all.len(),
                    all.iter()
                        .flat_map(|one| self.ordered(&one.to_le_bytes()))
                        .collect(),
                ),
            };
            if bytes.len() > word {
                let place = number(heap_start + heap.len(), word);
                heap.extend(std::mem::replace(&mut bytes, place));
            }
            bytes.resize(word, 0);
            file.extend(
                [
                    number(tag.into(), 2),
                    number(kind, 2),
                    number(count, word),
                    bytes,
                ]
                .concat(),
            );
        }
        [file, number(0, word), heap].concat()
    }
}
