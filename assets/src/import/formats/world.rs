//! World files: six numbers beside a picture that say where it lies.

use std::path::Path;

use crate::source::text;
use crate::{Outcome, files};

/// The east and the north of the middle of the first pixel, and the step to the next toward the east and the south.
pub(crate) fn read(picture: &Path) -> Outcome<Option<[[f64; 2]; 2]>> {
    let own: Vec<char> = picture
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .chars()
        .collect();
    let short: String = own.first().into_iter().chain(own.last()).collect();
    let extensions = [short + "w", String::from_iter(&own) + "w", "wld".into()];
    let Some(path) = extensions
        .iter()
        .find_map(|extension| files::in_any_case(&picture.with_extension(extension)))
    else {
        return Ok(None);
    };
    let blame = |cause: &str| format!("its world file {}: {cause}", path.display());
    let text =
        text::decode(&files::read(&path).map_err(|cause| blame(&cause))?).unwrap_or_default();
    let number = |word: &str| {
        word.replace(',', ".")
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    };
    let numbers: Option<Vec<f64>> = text.split_whitespace().map(number).collect();
    match numbers.as_deref() {
        Some(&[east, 0.0, 0.0, north, x, y]) if east != 0.0 && north != 0.0 => {
            Ok(Some([[x, y], [east, -north]]))
        }
        Some(&[_, _, _, _, _, _]) => Err(blame(
            "its grid is turned against its map: straighten it with `gdalwarp`",
        )),
        _ => Err(blame("it must hold six numbers")),
    }
}
