//! What the tags of a GeoTIFF file say about its place and its units (OGC GeoTIFF 1.1, and GDAL's own two tags).

use std::ops::RangeInclusive;

use tiff::tags::Tag;

use super::Heights;
use super::geotiff::{Tiff, explain};
use crate::import::geography::{Placing, Projection};
use crate::import::settings::{FOOT, US_SURVEY_FOOT};
use crate::import::{HeightUnit, Outcome, Reading};

const GDAL_METADATA: u16 = 42112;

// Keys.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

// Their values. Systems and units are EPSG's codes.
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const DEGREES: [u16; 2] = [9102, 9122];
const WEB_MERCATOR: [u16; 2] = [3857, 3785];
/// The UTM zones of WGS 84 north and south, of NAD83, of NAD83(2011) and of ETRS89.
const UTM: [RangeInclusive<u16>; 5] = [
    32601..=32660,
    32701..=32760,
    26901..=26923,
    6330..=6348,
    25828..=25838,
];

fn unit_of_code(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(US_SURVEY_FOOT),
        _ => None,
    }
}

fn unit_of_vertical_system(code: u16) -> Option<f64> {
    match code {
        // NAVD88, EGM96 and EGM2008.
        5703 | 5773 | 3855 => Some(1.0),
        // NAVD88 in each kind of foot.
        8228 => Some(FOOT),
        6360 => Some(US_SURVEY_FOOT),
        _ => None,
    }
}

pub(super) struct Tags {
    /// Four numbers a key, after four of a header.
    keys: Vec<u16>,
    doubles: Vec<f64>,
    /// The names of its systems, in lower case.
    citations: String,
    scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
    metadata: String,
    pub nodata: Option<f64>,
}

impl Tags {
    pub fn read(tiff: &mut Tiff) -> Outcome<Self> {
        let keys = tiff
            .find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)
            .map_err(explain)?;
        let mut doubles = |tag| match tiff.find_tag(tag) {
            Ok(Some(value)) => value.into_f64_vec().map_err(explain),
            other => other.map(|_| Vec::new()).map_err(explain),
        };
        let (scale, tie_points) = (
            doubles(Tag::ModelPixelScaleTag)?,
            doubles(Tag::ModelTiepointTag)?,
        );
        let (matrix, doubles) = (
            doubles(Tag::ModelTransformationTag)?,
            doubles(Tag::GeoDoubleParamsTag)?,
        );
        // Writers put text of any encoding here, and none of it is needed to read the samples.
        let mut text = |tag| tiff.get_tag_ascii_string(tag).unwrap_or_default();
        Ok(Self {
            keys: keys.unwrap_or_default(),
            doubles,
            citations: text(Tag::GeoAsciiParamsTag).to_lowercase(),
            scale,
            tie_points,
            matrix,
            metadata: text(Tag::from_u16_exhaustive(GDAL_METADATA)),
            nodata: text(Tag::GdalNodata).trim().replace(',', ".").parse().ok(),
        })
    }

    /// A key's value, or where that is among the doubles.
    fn key(&self, wanted: u16) -> Option<u16> {
        let mut keys = self.keys.as_chunks().0.iter().skip(1);
        keys.find_map(|&[key, _, _, value]| (key == wanted).then_some(value))
    }

    /// The text of the item of GDAL's metadata that has a role.
    fn item(&self, role: &str) -> Option<&str> {
        let rest = self.metadata.split_once(&format!("role=\"{role}\""))?.1;
        Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
    }

    /// What turns a stored number into a height, if that is anything.
    pub fn scale_and_offset(&self) -> Option<[f64; 2]> {
        let number = |role| {
            self.item(role)?
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        Some([
            number("scale").unwrap_or(1.0),
            number("offset").unwrap_or(0.0),
        ])
        .filter(|both| *both != [1.0, 0.0])
    }

    pub fn heights(&self) -> Heights {
        let of_band = self
            .item("unittype")
            .and_then(|name| name.parse().ok())
            .map(HeightUnit::metres);
        let of_keys = self.key(VERTICAL_UNIT).and_then(unit_of_code);
        let of_system = self.key(VERTICAL_SYSTEM).and_then(unit_of_vertical_system);
        of_band
            .or(of_keys)
            .or(of_system)
            .map_or(Heights::Unstated, Heights::Of)
    }

    /// Where it lies once its north is up, and whether its columns and its rows must be reversed for that.
    pub fn placing(
        &self,
        size: [usize; 2],
        reading: &Reading,
        notes: &mut Vec<String>,
    ) -> Outcome<Option<(Placing, [bool; 2])>> {
        let (corner, step) = match (&self.scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[east, south, ..], &[column, row, _, x, y, ..], _) => {
                ([x - column * east, y + row * south], [east, south])
            }
            (.., &[east, 0.0, _, x, 0.0, north, _, y, ..]) => ([x, y], [east, -north]),
            (.., [_, ..]) if reading.cell.is_none() => {
                return Err("its grid is turned against its map: straighten it with `gdalwarp`, or give --cell".into());
            }
            _ => return Ok(None),
        };
        let projection = match reading.ground_unit {
            Some(unit) => unit.into(),
            None => self.projection(notes)?,
        };
        let mut placing = Placing::from_corner(corner, step, projection);
        if self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
            placing.first = corner;
        }
        let flips = step.map(|step| step < 0.0);
        placing.first = placing.coordinates([0, 1].map(|axis| {
            if flips[axis] {
                (size[axis] - 1) as f64
            } else {
                0.0
            }
        }));
        placing.step = step.map(f64::abs);
        Ok(Some((placing, flips)))
    }

    fn projection(&self, notes: &mut Vec<String>) -> Outcome<Projection> {
        let (model, system) = (self.key(MODEL_TYPE), self.key(PROJECTED_SYSTEM));
        let has_globe = self.key(GEOGRAPHIC_SYSTEM).is_some();
        if model == Some(GEOGRAPHIC) || (model != Some(PROJECTED) && system.is_none() && has_globe)
        {
            return match self
                .key(ANGULAR_UNIT)
                .filter(|unit| !DEGREES.contains(unit))
            {
                Some(unit) => Err(format!(
                    "its angles are not degrees, but EPSG's unit {unit}: change them with `gdalwarp`"
                )),
                None => Ok(Projection::Degrees),
            };
        }
        let cites = |words: &[&str]| words.iter().any(|word| self.citations.contains(word));
        if system.is_some_and(|code| WEB_MERCATOR.contains(&code))
            || cites(&["pseudo-mercator", "web_mercator"])
        {
            return Ok(Projection::WebMercator);
        }
        let of_size = self
            .key(LINEAR_UNIT_SIZE)
            .and_then(|at| self.doubles.get(usize::from(at)).copied());
        let of_zone = system
            .filter(|code| UTM.iter().any(|zones| zones.contains(code)))
            .map(|_| 1.0);
        let of_name = cites(&["(ftus)", "foot_us"])
            .then_some(US_SURVEY_FOOT)
            .or(cites(&["(ft)", "_feet"]).then_some(FOOT));
        let stated = self.key(LINEAR_UNIT).and_then(unit_of_code);
        let metres = stated
            .or(of_size.filter(|&size| size > 0.0))
            .or(of_zone)
            .or(of_name);
        if metres.is_none() {
            if self.scale.first().is_some_and(|step| step.abs() < 0.01) {
                return Err("it names no unit for its cells, which may be degrees: say which with --ground-unit".into());
            }
            notes.push("it names no unit for its cells, so they are taken as metres; --ground-unit says otherwise".into());
        }
        Ok(Projection::Level(metres.unwrap_or(1.0)))
    }
}
