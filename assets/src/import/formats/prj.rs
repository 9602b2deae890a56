//! The `.prj` file that may lie beside an ASCII grid, in well-known text or in ArcInfo's older form.

use std::io::Read;
use std::path::Path;

use super::cannot_read;
use crate::import::Outcome;
use crate::import::geography::Projection;
use crate::import::settings::FOOT;
use crate::source::text;

/// Far more than any holds.
const MOST_BYTES: u64 = 1 << 16;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Units {
    pub projection: Option<Projection>,
    /// In metres.
    pub height_unit: Option<f64>,
}

pub(super) fn beside(path: &Path) -> Outcome<Units> {
    let mut files = ["prj", "PRJ"]
        .into_iter()
        .map(|extension| path.with_extension(extension));
    let Some(path) = files.find(|path| path.is_file()) else {
        return Ok(Units::default());
    };
    let mut bytes = Vec::new();
    super::open(&path)?
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)
        .map_err(cannot_read)?;
    let text = text::decode(&bytes).unwrap_or_default().to_uppercase();
    Ok(if text.contains('[') {
        well_known(&text)
    } else {
        arc_info(&text)
    })
}

fn well_known(text: &str) -> Units {
    let vertical = ["VERTCS[", "VERT_CS[", "VERTCRS["]
        .iter()
        .find_map(|key| text.find(key));
    let (level, vertical) = text.split_at(vertical.unwrap_or(text.len()));
    // Those before the last belong to the datum and to the projection's parameters.
    let last_unit = |part: &str| {
        let size = part.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?;
        size.trim().parse().ok().filter(|&size: &f64| size > 0.0)
    };
    let has = |words: &[&str]| words.iter().any(|word| level.contains(word));
    let projection = if has(&["PSEUDO-MERCATOR", "PSEUDO_MERCATOR", "WEB_MERCATOR"]) {
        Some(Projection::WebMercator)
    } else if has(&["PROJCS[", "PROJCRS[", "LOCAL_CS["]) {
        last_unit(level).map(Projection::Level)
    } else {
        has(&["GEOGCS[", "GEOGCRS["]).then_some(Projection::Degrees)
    };
    Units {
        projection,
        height_unit: last_unit(vertical),
    }
}

fn arc_info(text: &str) -> Units {
    let value = |key: &str| {
        let mut words = text.split_whitespace().skip_while(|&word| word != key);
        words.nth(1)
    };
    let metres = |word: &str| match word {
        "METERS" => Some(1.0),
        "FEET" => Some(FOOT),
        _ => None,
    };
    Units {
        projection: value("UNITS").and_then(|unit| match unit {
            "DD" => Some(Projection::Degrees),
            _ => metres(unit).map(Projection::Level),
        }),
        height_unit: value("ZUNITS").and_then(metres),
    }
}
