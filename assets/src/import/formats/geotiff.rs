//! TIFF files that hold heights.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use tiff::tags::Tag;

use super::chunks::Compression;
use super::geokeys::Tags;
use super::layout::{Layout, Tiff, open_tiff};
use super::{NoData, READING, Raster, open};
use crate::import::grid::Grid;
use crate::import::{Outcome, Progress, Reading};
use crate::memory;

/// The bit of an image's type that makes it a mask.
const MASK: u32 = 4;

fn holds_heights(layout: &Layout) -> Outcome<()> {
    let bands = layout.bands;
    if bands != 1 {
        return Err(format!(
            "it has {bands} bands, as a photo or a shaded map has, and elevation has one; \
             `gdal_translate -b 1` keeps the first"
        ));
    }
    if layout.compression == Compression::Jpeg {
        return Err("its compression, JPEG, is for photos: it does not keep heights".into());
    }
    Ok(())
}

pub(super) fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
    let (mut tiff, layout) = open_tiff(path, holds_heights)?;
    let tags = Tags::read(&mut tiff, path)?;
    let (heights, mut notes) = (tags.heights(reading)?, Vec::new());
    if tags.nodata().or(reading.nodata).is_none() && has_mask(&mut tiff) {
        notes.push(
            "it has a mask, which is not read; --nodata names the value that its holes have".into(),
        );
    }
    let (placing, flips) = tags.placing(layout.size, reading, &mut notes)?.unzip();

    let mut grid = decode(
        &layout,
        &mut BufReader::new(open(path)?),
        NoData([tags.nodata(), reading.nodata]),
        progress,
    )?;
    grid.flip(flips.unwrap_or_default());
    if let Some([scale, offset]) = tags.scale_and_offset() {
        grid.map(|value| value * scale + offset);
    }
    Ok(Raster {
        grid,
        placing,
        heights,
        notes,
    })
}

/// GDAL writes one as the second image.
fn has_mask(tiff: &mut Tiff) -> bool {
    let next = tiff.image_ifd().directory().next();
    let directory = next.and_then(|next| tiff.read_directory(next).ok());
    directory.is_some_and(|directory| {
        let kind = tiff
            .read_directory_tags(&directory)
            .get_tag_u32(Tag::NewSubfileType);
        kind.is_ok_and(|kind| kind & MASK != 0)
    })
}

fn decode(
    layout: &Layout,
    file: &mut BufReader<File>,
    nodata: NoData,
    progress: Progress<'_>,
) -> Outcome<Grid> {
    let (columns, mut bytes) = (layout.size[0], vec![0; layout.row_bytes()]);
    let mut values = memory::for_pixels(layout.size)?;
    for (index, &(offset, count)) in layout.places.iter().enumerate() {
        progress(READING, index as f64 / layout.places.len() as f64);
        let [[left, top], [wide, tall]] = layout.part(index);
        let mut read = || -> io::Result<()> {
            file.seek(SeekFrom::Start(offset))?;
            let mut chunk = layout
                .compression
                .open(file.by_ref().take(count), bytes.len() * tall)?;
            for start in (top..top + tall).map(|row| row * columns) {
                chunk.read_exact(&mut bytes)?;
                // Memory is only touched as far as the file has proved sound.
                values.resize(values.len().max(start + columns), f32::NAN);
                for (value, sample) in values[start + left..][..wide]
                    .iter_mut()
                    .zip(layout.samples.decode(&mut bytes))
                {
                    *value = nodata.sift(sample);
                }
            }
            Ok(())
        };
        if count != 0 {
            read().map_err(|error| {
                format!("its samples from row {top}, column {left} are damaged: {error}")
            })?;
        }
    }
    values.resize(columns * layout.size[1], f32::NAN);
    Ok(Grid {
        size: layout.size,
        values,
    })
}
