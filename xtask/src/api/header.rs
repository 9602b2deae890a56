//! The constants, types, fields and functions of the C header.

use super::Items;

pub fn items(header: &str) -> Items {
    let lines = header
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default().trim());
    let (mut items, mut pending, mut fields_of) = (Items::new(), String::new(), None);
    for line in lines.filter(|line| !line.is_empty()) {
        if line.starts_with("#define TS_") {
            // Its value is meant to rise.
            let is_version = line.contains("_VERSION ");
            items.insert(
                line.rsplit_once(' ')
                    .filter(|_| is_version)
                    .map_or(line, |(name, _)| name)
                    .to_owned(),
            );
        } else if let Some(name) = line
            .strip_prefix("typedef ")
            .and_then(|rest| rest.strip_suffix(" {"))
        {
            fields_of = Some(name);
        } else if line.starts_with('}') {
            fields_of = None;
        } else if let Some(name) = fields_of {
            items.insert(format!("{name}: {line}"));
        } else if !line.starts_with('#') && !line.starts_with("extern ") {
            pending.extend([line, " "]);
            if line.ends_with(';') {
                items.insert(std::mem::take(&mut pending).trim_end().to_owned());
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_constant_field_and_function_is_an_item() {
        let header = "#ifndef H\n// A.\n#define TS_A 1\ntypedef struct TsB {\n  // C.\n  int c;\n} TsB;\nextern \"C\" {\nint ts_d(int e,\n     int f);\n}\n";
        assert_eq!(
            Vec::from_iter(super::items(header)),
            [
                "#define TS_A 1",
                "int ts_d(int e, int f);",
                "struct TsB: int c;"
            ]
        );
    }
}
