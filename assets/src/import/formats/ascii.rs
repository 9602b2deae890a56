//! Esri ASCII grids: a few named numbers, and then the heights from the north-west.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::{Heights, NoData, READING, Raster, cannot_read, open, prj};
use crate::import::geography::{Placing, Projection};
use crate::import::grid::{Grid, checked_size};
use crate::import::{Outcome, Progress, Reading};
use crate::memory;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// The format's mark of a hole, where the header gives none.
const DEFAULT_NODATA: f64 = -9999.0;
/// No number is written with more characters.
const LONGEST_WORD: usize = 400;

/// The cells of the world's elevation models that are in degrees, in arc-seconds.
const USUAL_ARC_SECONDS: [f64; 11] = [
    1.0 / 9.0,
    1.0 / 3.0,
    0.4,
    1.0,
    2.0,
    3.0,
    7.5,
    9.0,
    15.0,
    30.0,
    60.0,
];
/// A finer cell than this is as likely to be in degrees as in metres.
const FINEST_PLAIN_CELL: f64 = 0.05;

/// Whether a byte is no part of the text. ASCII in UTF-16 is the same bytes with zeros between them.
fn is_filler(byte: u8) -> bool {
    // The rest are those of byte-order marks, and the end of a file under DOS.
    matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff | 0x1a)
}

pub(super) fn begins(start: &[u8]) -> bool {
    let mut words = Words::new(start);
    words
        .next()
        .is_ok_and(|word| word.is_some_and(|word| KEYS.contains(&word.to_lowercase().as_str())))
}

/// Reads word by word, as a large grid's text is several times its heights.
struct Words<R> {
    reader: R,
    word: Vec<u8>,
    /// The line of the last word, from 1.
    line: u64,
    last_byte: u8,
}

impl<R: BufRead> Words<R> {
    fn new(reader: R) -> Self {
        Self {
            reader,
            word: Vec::new(),
            line: 1,
            last_byte: 0,
        }
    }

    fn next(&mut self) -> Outcome<Option<&str>> {
        self.word.clear();
        loop {
            let bytes = self.reader.fill_buf().map_err(cannot_read)?;
            let mut used = 0;
            for &byte in bytes {
                if !byte.is_ascii_whitespace() {
                    self.word
                        .extend(Some(byte).filter(|&byte| !is_filler(byte)));
                } else if !self.word.is_empty() {
                    break;
                } else if byte == b'\r' || (byte == b'\n' && self.last_byte != b'\r') {
                    self.line += 1;
                }
                self.last_byte = if byte == 0 { self.last_byte } else { byte };
                used += 1;
            }
            let is_done = bytes.is_empty() || used < bytes.len();
            self.reader.consume(used);
            if is_done || self.word.len() > LONGEST_WORD {
                break;
            }
        }
        match str::from_utf8(&self.word) {
            Ok(word) if word.len() <= LONGEST_WORD => {
                Ok(Some(word).filter(|word| !word.is_empty()))
            }
            _ => Err(format!(
                "line {}: this is not the text of an ASCII grid",
                self.line
            )),
        }
    }

    /// The last word as a number. Words are parted by spaces, so a comma in one is a decimal comma.
    fn number(&self) -> Outcome<f64> {
        let word = String::from_utf8_lossy(&self.word);
        let with_comma = || {
            let (whole, fraction) = word
                .split_once(',')
                .filter(|(_, fraction)| !fraction.is_empty())?;
            format!("{whole}.{fraction}").parse().ok()
        };
        word.parse().ok().or_else(with_comma).ok_or_else(|| {
            let advice = if word.contains([',', ';']) {
                ": spaces must part the values, not commas or semicolons"
            } else {
                ""
            };
            let shown: String = word.chars().take(40).flat_map(char::escape_debug).collect();
            format!("line {}: `{shown}` is not a number{advice}", self.line)
        })
    }
}

struct Header(BTreeMap<&'static str, f64>);

impl Header {
    /// Leaves the first height, if there is one, as the last word.
    fn read(words: &mut Words<impl BufRead>) -> Outcome<Self> {
        let mut header = BTreeMap::new();
        while let Some(word) = words.next()?.map(str::to_lowercase) {
            let spelt = word.replace("centre", "center");
            let Some(&key) = KEYS.iter().find(|&&key| key == spelt) else {
                if words.number().is_ok() || !word.starts_with(char::is_alphabetic) {
                    break;
                }
                let (line, word) = (words.line, word.escape_debug());
                return Err(format!(
                    "line {line}: `{word}` is none of the header's keys: {}",
                    KEYS.join(", ")
                ));
            };
            if words.next()?.is_none() {
                return Err(format!("the file is truncated: `{key}` has no value"));
            }
            if header.insert(key, words.number()?).is_some() {
                return Err(format!("line {}: `{key}` is given twice", words.line));
            }
        }
        Ok(Self(header))
    }

    fn require(&self, key: &str) -> Outcome<f64> {
        self.0
            .get(key)
            .copied()
            .ok_or_else(|| format!("its header lacks `{key}`"))
    }

    fn count(&self, key: &str) -> Outcome<u64> {
        match self.require(key)? {
            count if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
            count => Err(format!(
                "`{key}` cannot be {count}: it is a whole number from 2"
            )),
        }
    }

    /// As if it were in metres.
    fn placing(&self, rows: usize) -> Outcome<Placing> {
        let size = |key| self.require(key).or_else(|_| self.require("cellsize"));
        let step = [size("dx")?, size("dy")?];
        let middle = |centre, corner, step: f64| {
            self.require(centre)
                .or_else(|_| self.require(corner).map(|corner| corner + step / 2.0))
        };
        let (west, south) = (
            middle("xllcenter", "xllcorner", step[0])?,
            middle("yllcenter", "yllcorner", step[1])?,
        );
        Ok(Placing {
            first: [west, south + (rows - 1) as f64 * step[1]],
            step,
            projection: Projection::METRES,
            system: None,
        })
    }
}

pub(super) fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
    let mut words = Words::new(BufReader::with_capacity(1 << 16, open(path)?));
    let header = Header::read(&mut words)?;
    let size = checked_size(header.count("ncols")?, header.count("nrows")?)?;
    let mut placing = header.placing(size[1])?;
    let (stated, mut notes) = (prj::beside(path)?, Vec::new());
    placing.projection = match reading
        .ground_unit
        .map(Projection::from)
        .or(stated.projection)
    {
        Some(projection) => projection,
        None if reading.cell.is_some() => Projection::METRES,
        None => judge_unit(&placing, size[1], &mut notes)?,
    };

    let nodata = NoData([
        Some(header.require("nodata_value").unwrap_or(DEFAULT_NODATA)),
        reading.nodata,
    ]);
    let count = size[0] * size[1];
    // A value takes two bytes at least, so a false header cannot ask for much.
    let length = std::fs::metadata(path).map_err(cannot_read)?.len();
    let mut values = memory::room(count.min(length as usize / 2), "its values")?;
    let claim = format!(
        "its header says {} x {}, which is {count}",
        size[0], size[1]
    );
    while !words.word.is_empty() {
        if values.len() == count {
            return Err(format!(
                "line {}: there are too many values: {claim}",
                words.line
            ));
        }
        if values.len() % (1 << 18) == 0 {
            progress(READING, values.len() as f64 / count as f64);
        }
        values.push(nodata.sift(words.number()?));
        words.next()?;
    }
    if values.len() < count {
        return Err(format!(
            "the file is truncated: it has {} values, and {claim}",
            values.len()
        ));
    }
    Ok(Raster {
        grid: Grid { size, values },
        placing: Some(placing),
        heights: stated.height_unit.map_or(Heights::Unstated, Heights::Of),
        notes,
    })
}

/// The format itself names no unit.
fn judge_unit(placing: &Placing, rows: usize, notes: &mut Vec<String>) -> Outcome<Projection> {
    let ([west, south], step) = (
        placing.coordinates([-0.5, rows as f64 - 0.5]),
        placing.step[1],
    );
    let is_on_globe =
        (-180.01..=360.0).contains(&west) && south >= -90.01 && placing.first[1] <= 90.01;
    if !is_on_globe || step >= FINEST_PLAIN_CELL || step <= 0.0 {
        notes.push("no .prj file names its unit, so its cells are taken as metres; --ground-unit says otherwise".into());
        return Ok(Projection::METRES);
    }
    let is_usual = USUAL_ARC_SECONDS
        .iter()
        .any(|usual| (step * 3600.0 / usual - 1.0).abs() < 0.001);
    if !is_usual || west.abs().max(south.abs()) <= step {
        return Err(format!(
            "no .prj file names its unit, and its cell of {step} may be in degrees or in metres: \
             say which with --ground-unit degrees or metres"
        ));
    }
    notes.push(format!(
        "its corner is a longitude and a latitude and its cell is {:.3} arc-seconds, so it is taken as degrees; \
         --ground-unit says otherwise",
        step * 3600.0
    ));
    Ok(Projection::Degrees)
}
