//! A picture of the same ground as the elevation file, and which part of it the level keeps.

use std::path::Path;

use super::formats::{Format, READING, orthophoto, world};
use super::geography::{Placing, Projection};
use super::{Outcome, Progress, Reading};
use crate::picture::{Picture, Span};

/// It is worth a note if a picture misses this share of the level, or is stretched by this share.
pub(super) const NOTICEABLE: f64 = 0.02;

/// The level's ground in its elevation file.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Of the whole file.
    pub size: [usize; 2],
    pub placing: Option<Placing>,
    /// The columns and rows of the first and the last sample that are kept.
    pub kept: [[usize; 2]; 2],
}

pub(super) struct Overlay<T> {
    pub picture: Picture<T>,
    pub placing: Option<Placing>,
}

/// A PNG, JPEG or TIFF file. A world file is on the same map as the elevation.
pub(super) fn read(
    path: &Path,
    projection: Projection,
    progress: Progress<'_>,
) -> Outcome<Overlay<[u8; 4]>> {
    if Format::of(path) == Ok(Format::GeoTiff) {
        let (picture, placing) = orthophoto::read(path, &reading(projection), progress)?;
        return Ok(Overlay { picture, placing });
    }
    Ok(Overlay {
        picture: Picture::read(path, &mut |share| progress(READING, share))?,
        placing: beside(path, projection)?,
    })
}

/// For a file that may not say what its coordinates are. Those on another map will miss the level.
pub(super) fn reading(projection: Projection) -> Reading {
    Reading {
        ground_unit: projection.unit(),
        ..Reading::default()
    }
}

pub(super) fn beside(path: &Path, projection: Projection) -> Outcome<Option<Placing>> {
    Ok(world::read(path)?.map(|[first, step]| Placing {
        first,
        step,
        projection,
        system: None,
    }))
}

impl Frame {
    pub fn projection(&self) -> Projection {
        self.placing
            .map_or(Projection::METRES, |placing| placing.projection)
    }

    /// Where the level's edges fall in a picture, which is `what`.
    pub fn spans<T>(
        &self,
        overlay: &Overlay<T>,
        what: &str,
        notes: &mut Vec<String>,
    ) -> Outcome<[Span; 2]> {
        let size = overlay.picture.size.map(|count| count as f64);
        let Some((own, other)) = self.placing.zip(overlay.placing) else {
            let scale = [0, 1].map(|axis| size[axis] / self.size[axis] as f64);
            let stretch = (scale[0] / scale[1] - 1.0).abs();
            let warning = if stretch > NOTICEABLE {
                ", though its shape is another"
            } else {
                ""
            };
            let silent = if self.placing.is_some() {
                "it"
            } else {
                "the elevation"
            };
            notes.push(format!(
                "{what} is taken to cover the whole file{warning}, because {silent} does not say where it lies"
            ));
            return Ok([0, 1].map(|axis| {
                self.kept
                    .map(|sample| (sample[axis] as f64 + 0.5) * scale[axis])
            }));
        };
        if let Some((own, other)) = own
            .system
            .zip(other.system)
            .filter(|(own, other)| own != other)
        {
            notes.push(format!(
                "{what} is on the map EPSG:{other} and the elevation on EPSG:{own}, and they are taken as one; \
                 `gdalwarp -t_srs EPSG:{own}` puts it on the other"
            ));
        }
        let corners = self
            .kept
            .map(|sample| own.coordinates(sample.map(|index| index as f64)));
        let pixels = corners.map(|corner| other.locate(corner));
        let spans = [0, 1].map(|axis| pixels.map(|pixel| pixel[axis] + 0.5));
        let inside = |axis: usize| {
            let [from, to] = spans[axis];
            (to.clamp(0.0, size[axis]) - from.clamp(0.0, size[axis])) / (to - from)
        };
        if inside(0) * inside(1) > 0.0 {
            return Ok(spans);
        }
        let ([east, north], [x, y]) = (other.first, corners[0]);
        Err(format!(
            "it shows none of the level: its corner is at {east:.5}, {north:.5} and the level's at {x:.5}, {y:.5}; \
             if its projection is another, `gdalwarp -t_srs` puts both on one map"
        ))
    }
}
