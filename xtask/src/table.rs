//! Markdown tables that also read well in a terminal.

/// Lays out `rows` under `header`, with the columns padded to line up.
pub fn markdown<const N: usize>(header: [&str; N], rows: &[[String; N]]) -> String {
    let header = header.map(str::to_owned);
    let widths: [usize; N] = std::array::from_fn(|column| {
        let cells = rows.iter().chain([&header]).map(|row| &row[column]);
        cells.map(|cell| cell.chars().count()).fold(3, usize::max)
    });
    let rule = widths.map(|width| "-".repeat(width));
    let mut table = String::new();
    for row in [&header, &rule].into_iter().chain(rows) {
        for (cell, width) in row.iter().zip(widths) {
            table += &format!("| {cell:width$} ");
        }
        table += "|\n";
    }
    table
}

/// Writes 1234567 as "1,234,567".
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_as_wide_as_their_widest_cell() {
        let table = markdown(["a", "size"], &[["µµµµ".into(), "1".into()]]);
        assert_eq!(table, "| a    | size |\n| ---- | ---- |\n| µµµµ | 1    |\n");
    }

    #[test]
    fn groups_of_digits_keep_their_zeros() {
        assert_eq!(thousands(999), "999");
        assert_eq!(thousands(1_002_030), "1,002,030");
    }
}
