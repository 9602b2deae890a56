//! A land cover: which stock material each cell of the level is.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use super::ValueError;
use super::formats::{Format, Heights};
use super::overlay::{self, Frame, Overlay};
use super::{Outcome, Progress, Reading, encode};
use crate::legend::{self, CLASS_SHARE};
use crate::picture::Picture;
use crate::source::text;
use crate::stock::{self, Stock};
use crate::suggest;

/// A cell's index in [`stock::ALL`]. With none it is the terrain's own dry earth.
pub(super) type Kind = Option<u8>;

/// What a colour or a class number of a land cover stands for, as in `#0064c8=water` or `80=water`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegendEntry {
    key: Key,
    material: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Colour([u8; 3]),
    Class(u32),
}

impl LegendEntry {
    /// Says which stock material, such as `water`, a red, green and blue stand for.
    ///
    /// # Errors
    ///
    /// If there is no such material.
    pub fn of_colour(colour: [u8; 3], material: &str) -> Result<Self, ValueError> {
        Self::new(Key::Colour(colour), material)
    }

    /// The same for a class number.
    ///
    /// # Errors
    ///
    /// If there is no such material.
    pub fn of_class(class: u32, material: &str) -> Result<Self, ValueError> {
        Self::new(Key::Class(class), material)
    }

    fn new(key: Key, name: &str) -> Result<Self, ValueError> {
        let material = stock::ALL
            .iter()
            .position(|stock| stock.name.eq_ignore_ascii_case(name));
        let material = material.ok_or_else(|| {
            let advice = suggest::advice(name, &stock::names());
            ValueError::new(format!("there is no such material; {advice}"))
        })? as u8;
        Ok(Self { key, material })
    }
}

impl FromStr for LegendEntry {
    type Err = ValueError;

    fn from_str(entry: &str) -> Result<Self, ValueError> {
        const FORM: &str =
            "an entry is a colour or a class number, and a material: #0064c8=water, or 80=water";
        let (key, name) = entry
            .split_once('=')
            .map(|(key, name)| (key.trim(), name.trim()))
            .ok_or_else(|| ValueError::new(FORM))?;
        let key = text::colour(key)
            .map(Key::Colour)
            .or(key.parse().ok().map(Key::Class));
        Self::new(key.ok_or_else(|| ValueError::new(FORM))?, name)
    }
}

/// One for each cell of the level.
pub(super) struct Land(Picture<Kind>);

impl Land {
    pub fn read(
        path: &Path,
        legend: &[LegendEntry],
        (frame, cells): (&Frame, [usize; 2]),
        notes: &mut Vec<String>,
        progress: Progress<'_>,
    ) -> Outcome<Self> {
        let (mut colours, mut classes) = (Vec::new(), BTreeMap::new());
        for (index, &LegendEntry { key, material }) in legend.iter().enumerate() {
            if let Some(other) = legend[..index]
                .iter()
                .find(|other| other.key == key && other.material != material)
            {
                let [one, other] =
                    [other.material, material].map(|index| stock::ALL[usize::from(index)].name);
                return Err(format!(
                    "--legend has the same key for {one} and for {other}"
                ));
            }
            match key {
                Key::Colour(colour) => colours.push((colour, Some(material))),
                Key::Class(class) => _ = classes.insert(class, material),
            }
        }
        let numbered = match (colours.is_empty(), classes.is_empty()) {
            (false, false) => {
                return Err("--legend has both colours and class numbers: give one kind".into());
            }
            (false, true) => None,
            (true, false) => Some(read_classes(path, frame, progress)?),
            // The refusal then lists what the file has, in its own terms.
            (true, true) => read_classes(path, frame, progress).ok(),
        };
        let land = match numbered {
            Some(overlay) => by_class(&cut(&overlay, frame, cells, None, notes)?, &classes)?,
            None => {
                let overlay = overlay::read(path, frame.projection(), progress)?;
                legend::classify(&cut(&overlay, frame, cells, [0; 4], notes)?, &colours, None)
                    .map_err(lacks)?
            }
        };
        let land = Self(land);
        let shares = land
            .shares()
            .into_iter()
            .map(|(stock, share)| format!("{:.0}% {}", 100.0 * share, stock.name));
        let mut shares: Vec<_> = shares.collect();
        if shares.is_empty() {
            return Err("none of the level has a colour or a class that is in --legend".into());
        }
        let unknown = 1.0 - land.shares().iter().map(|both| both.1).sum::<f64>();
        if unknown >= CLASS_SHARE {
            shares.push(format!(
                "{:.0}% unknown, which is taken as dry earth",
                100.0 * unknown
            ));
        }
        notes.push(format!(
            "the ground is {}; the grip of each is a rough value, which level.toml lets you change",
            shares.join(", ")
        ));
        Ok(land)
    }

    /// A column or row past the last means the last.
    pub fn at(&self, column: usize, row: usize) -> Option<&'static Stock> {
        let [columns, rows] = self.0.size;
        let kind = self.0.pixels[row.min(rows - 1) * columns + column.min(columns - 1)];
        kind.map(|index| &stock::ALL[usize::from(index)])
    }

    /// Each material that it has, and its share of the cells.
    pub fn shares(&self) -> Vec<(&'static Stock, f64)> {
        let mut counts = vec![0_usize; stock::ALL.len()];
        self.0
            .pixels
            .iter()
            .flatten()
            .for_each(|&index| counts[usize::from(index)] += 1);
        let used = stock::ALL
            .iter()
            .zip(counts)
            .filter(|&(_, count)| count > 0);
        used.map(|(stock, count)| (stock, count as f64 / self.0.pixels.len() as f64))
            .collect()
    }

    /// In the materials' own colours, and clear where it has none.
    pub fn to_png(&self) -> Outcome<Vec<u8>> {
        let pixel = |kind: &Kind| {
            let colour = kind.map(|index| stock::ALL[usize::from(index)].colour);
            colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, u8::MAX])
        };
        encode::picture(
            self.0.size,
            png::ColorType::Rgba,
            &self.0.pixels.iter().flat_map(pixel).collect::<Vec<_>>(),
        )
    }
}

fn lacks(listed: String) -> String {
    let names = stock::names().join(", ");
    format!(
        "--legend does not say what these are: {listed}. Give each as KEY=MATERIAL, with commas between; the materials are {names}"
    )
}

/// The pixel under the middle of each cell.
fn cut<T: Copy>(
    overlay: &Overlay<T>,
    frame: &Frame,
    cells: [usize; 2],
    outside: T,
    notes: &mut Vec<String>,
) -> Outcome<Picture<T>> {
    let (spans, picture) = (
        frame.spans(overlay, "the land cover", notes)?,
        &overlay.picture,
    );
    let [columns, rows] = [0, 1].map(|axis| {
        let [from, to] = spans[axis];
        let pixel = |cell: usize| from + (to - from) * (cell as f64 + 0.5) / cells[axis] as f64;
        let inside = |pixel: f64| {
            (0.0..picture.size[axis] as f64)
                .contains(&pixel)
                .then_some(pixel as usize)
        };
        (0..cells[axis]).map(pixel).map(inside).collect::<Vec<_>>()
    });
    let pixel = |row: Option<usize>, column: Option<usize>| {
        row.zip(column).map_or(outside, |(row, column)| {
            picture.pixels[row * picture.size[0] + column]
        })
    };
    let pixels = rows
        .iter()
        .flat_map(|&row| columns.iter().map(move |&column| pixel(row, column)));
    Ok(Picture {
        size: cells,
        pixels: pixels.collect(),
    })
}

/// The numbers of a TIFF file's one band, of an ASCII grid, or of a grey PNG file of 8 bits.
fn read_classes(
    path: &Path,
    frame: &Frame,
    progress: Progress<'_>,
) -> Outcome<Overlay<Option<u32>>> {
    let format = Format::of(path)?;
    let reading = if format == Format::Png {
        Reading::default()
    } else {
        overlay::reading(frame.projection())
    };
    let raster = format.read(path, &reading, progress)?;
    let (gain, placing) = match raster.heights {
        Heights::Shades { is_coloured: true } => {
            return Err(
                "it is in colour, so --legend must give colours and not class numbers".into(),
            );
        }
        Heights::Shades { .. } => (255.0, overlay::beside(path, frame.projection())?),
        _ => (1.0, raster.placing),
    };
    let class = |value: &f32| (*value >= 0.0).then(|| (value * gain).round() as u32);
    let picture = Picture {
        size: raster.grid.size,
        pixels: raster.grid.values.iter().map(class).collect(),
    };
    Ok(Overlay { picture, placing })
}

fn by_class(picture: &Picture<Option<u32>>, legend: &BTreeMap<u32, u8>) -> Outcome<Picture<Kind>> {
    let mut strays = BTreeMap::<u32, usize>::new();
    for class in picture
        .pixels
        .iter()
        .flatten()
        .filter(|class| !legend.contains_key(class))
    {
        *strays.entry(*class).or_default() += 1;
    }
    let shares = strays
        .into_iter()
        .map(|(class, count)| (class, count as f64 / picture.pixels.len() as f64));
    let large = shares.filter(|&(_, share)| share >= CLASS_SHARE);
    let listed: Vec<_> = large
        .map(|(class, share)| format!("{class} ({:.0}%)", 100.0 * share))
        .collect();
    match listed.is_empty() {
        true => Ok(Picture {
            size: picture.size,
            pixels: picture
                .pixels
                .iter()
                .map(|class| legend.get(&(*class)?).copied())
                .collect(),
        }),
        false => Err(lacks(listed.join(", "))),
    }
}
