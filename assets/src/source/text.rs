//! Text files, however they were saved.

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end `\n`.
///
/// Bytes that are neither become U+FFFD. `None` if the file is binary.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let text = text.trim_start_matches('\u{feff}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The same for an exporter's file, which may be in Windows' Latin encoding and cannot be saved again in another.
pub(crate) fn decode_exported(bytes: &[u8]) -> Option<String> {
    match decode(bytes)? {
        text if text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(bytes).is_err() => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let latin: String = bytes.iter().copied().map(char::from).collect();
            decode(latin.as_bytes())
        }
        text => Some(text),
    }
}

/// Reads `#rrggbb`.
pub(crate) fn colour(text: &str) -> Option<[u8; 3]> {
    let digits = text
        .strip_prefix('#')
        .filter(|hex| hex.len() == 6 && hex.bytes().all(|c| c.is_ascii_hexdigit()));
    let [_, colour @ ..] = u32::from_str_radix(digits?, 16).ok()?.to_be_bytes();
    Some(colour)
}

/// Writes it.
pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
