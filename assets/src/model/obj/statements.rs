//! The statements of an OBJ file in one plain form, and the line that each came from.
//!
//! `tobj` reads these instead of the file. It would fail on much that exporters write, it makes up
//! what a corner leaves out, and its errors name no line.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::iter;

/// Where in the file, and what is wrong there.
pub(super) type Fault = (usize, String);

/// What a corner's second and third numbers count.
const ATTRIBUTES: [&str; 2] = ["texture coordinate", "normal"];

#[derive(Default)]
pub(super) struct Statements {
    /// One a line, with single spaces and no comments.
    text: String,
    /// Where each starts in the file.
    offsets: Vec<usize>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
    /// How many of each of the [`ATTRIBUTES`] the file has, and how many have been read.
    totals: [usize; 2],
    so_far: [usize; 2],
    has_colours: bool,
    /// Without them, its groups are its objects.
    has_objects: bool,
}

/// Visits the place and the words of each statement of an OBJ or MTL file. The keyword is in lower case.
pub(super) fn each(
    file: &str,
    mut visit: impl FnMut(usize, &str, &[&str]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (mut words, mut start, mut end) = (Vec::new(), 0, 0);
    for line in file.split('\n').chain([""]) {
        end += line.len() + 1;
        let first = words.first().copied().or(line.split_whitespace().next());
        let is_numbers = first.is_some_and(|word: &str| word.starts_with(['v', 'V', 'f', 'F']));
        // A name may hold a #, as in `usemtl Material #25`.
        let is_comment = |&(at, _): &(usize, &str)| {
            is_numbers
                || line[at + 1..]
                    .chars()
                    .next()
                    .is_none_or(char::is_whitespace)
        };
        let comment = line.match_indices('#').find(is_comment);
        let code = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
        words.extend(code.trim_end_matches('\\').split_whitespace());
        // A backslash continues a statement, unless it ends a Windows path.
        if !(is_numbers && code.ends_with('\\')) {
            match &words[..] {
                [keyword, rest @ ..] if keyword.contains(char::is_uppercase) => {
                    visit(start, &keyword.to_lowercase(), rest)?;
                }
                [keyword, rest @ ..] => visit(start, keyword, rest)?,
                [] => {}
            }
            words.clear();
            start = end;
        }
    }
    Ok(())
}

impl Statements {
    pub(super) fn of(file: &str) -> Result<Self, Fault> {
        let mut all = Self::default();
        each(file, |_, keyword, words| {
            match keyword {
                "v" => all.has_colours |= words.len() >= 6,
                "vt" => all.totals[0] += 1,
                "vn" => all.totals[1] += 1,
                "o" => all.has_objects = true,
                _ => {}
            }
            Ok(())
        })?;
        // Without a library, `usemtl` would be ignored. The first of each attribute stands for none.
        all.push(0, "mtllib", &["level"]);
        all.push(0, "o", &["#"]);
        if all.totals != [0; 2] {
            all.push(0, "vt", &["nan"; 2]);
            all.push(0, "vn", &["0"; 3]);
        }
        each(file, |offset, keyword, words| {
            all.read(offset, keyword, words)
        })?;
        Ok(all)
    }

    fn read(&mut self, offset: usize, keyword: &str, words: &[&str]) -> Result<(), Fault> {
        match (keyword, words) {
            ("v", &[x, y, z, red, green, blue, ..]) => {
                self.push(offset, "v", &[x, y, z, red, green, blue]);
            }
            ("v", &[x, y, z, ..]) if self.has_colours => {
                self.push(offset, "v", &[x, y, z, "nan", "nan", "nan"]);
            }
            // A weight may follow.
            ("v", _) => self.push(offset, "v", &words[..words.len().min(3)]),
            ("vt", _) => {
                self.so_far[0] += 1;
                self.push(
                    offset,
                    "vt",
                    &[0, 1].map(|axis| *words.get(axis).unwrap_or(&"0")),
                );
            }
            ("vn", _) => {
                self.so_far[1] += 1;
                // Exporters write `-1.#IND` and the like for a face with no area.
                let is_sound =
                    words.len() >= 3 && words.iter().all(|word| word.parse::<f64>().is_ok());
                self.push(offset, "vn", if is_sound { &words[..3] } else { &["0"; 3] });
            }
            ("f", [_, ..]) => self.face(offset, words)?,
            ("g", _) if self.has_objects => {}
            ("o" | "g", _) => self.push(offset, "o", name_or_none(words)),
            ("usemtl", _) => self.push(offset, "usemtl", name_or_none(words)),
            ("mtllib", [_, ..]) => self.libraries.push(words.join(" ")),
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, offset: usize, keyword: &str, words: &[&str]) {
        self.text += keyword;
        for word in words {
            self.text.push(' ');
            self.text += word;
        }
        self.text.push('\n');
        self.offsets.push(offset);
    }

    /// Gives every corner both attributes, or none.
    fn face(&mut self, offset: usize, corners: &[&str]) -> Result<(), Fault> {
        self.text.push('f');
        for corner in corners {
            let mut numbers = corner.split('/');
            self.text.push(' ');
            self.text += numbers.next().unwrap_or_default();
            for kind in (0..2).filter(|_| self.totals != [0; 2]) {
                let number = self.attribute(kind, numbers.next().unwrap_or_default());
                _ = write!(
                    self.text,
                    "/{}",
                    1 + number.map_err(|cause| (offset, cause))?
                );
            }
        }
        self.push(offset, "", &[]);
        Ok(())
    }

    /// Its number from 1, or 0 for none. Some exporters number attributes of which they write none.
    fn attribute(&self, kind: usize, written: &str) -> Result<usize, String> {
        let (total, so_far) = (self.totals[kind], self.so_far[kind]);
        match written.parse::<isize>() {
            _ if written.is_empty() || total == 0 => Ok(0),
            Ok(back @ ..0) if back.unsigned_abs() <= so_far => Ok(so_far + 1 - back.unsigned_abs()),
            Ok(number @ 0..) if number.unsigned_abs() <= total => Ok(number.unsigned_abs()),
            _ => Err(format!(
                "there is no {} `{written}`: the file's are 1 to {total}",
                ATTRIBUTES[kind]
            )),
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// Where in the file the statement starts that comes just before the `unread` bytes, and its text.
    pub(super) fn last_before(&self, unread: &[u8]) -> (usize, &str) {
        let left = unread.iter().filter(|&&byte| byte == b'\n').count();
        let mut all = iter::zip(self.offsets.iter().copied().rev(), self.text.lines().rev());
        all.nth(left).unwrap_or_default()
    }

    pub(super) fn material_names(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.starting("usemtl ").map(|(_, name)| name).collect();
        let named = names.into_iter().filter(|&name| name != "#");
        named.map(String::from).collect()
    }

    /// The place and the cause of the first face that names a vertex which the file lacks.
    pub(super) fn missing_vertex(&self) -> Option<Fault> {
        let vertices: Vec<_> = self.starting("v ").map(|(offset, _)| offset).collect();
        self.starting("f ").find_map(|(offset, corners)| {
            let so_far = vertices.partition_point(|&vertex| vertex < offset);
            let exists = |number: &str| match number.parse::<isize>() {
                Ok(back @ ..0) => back.unsigned_abs() <= so_far,
                Ok(number) => (1..=vertices.len()).contains(&number.unsigned_abs()),
                Err(_) => false,
            };
            let mut numbers = corners.split(' ').filter_map(|word| word.split('/').next());
            let number = numbers.find(|number| !exists(number))?;
            let count = vertices.len();
            let cause = format!("there is no vertex `{number}`: the file's are 1 to {count}");
            Some((offset, cause))
        })
    }

    /// The place and the cause of the first vertex with a coordinate that is not within `most` of 0.
    pub(super) fn wild_coordinate(&self, most: f64) -> Option<Fault> {
        let is_sound = |word: &&str| word.parse().is_ok_and(|number: f64| number.abs() <= most);
        self.starting("v ").find_map(|(offset, numbers)| {
            let word = numbers.split(' ').take(3).find(|word| !is_sound(word))?;
            let allowed = format!("the allowed range is -{most} to {most}");
            Some((offset, format!("a coordinate cannot be {word}: {allowed}")))
        })
    }

    /// The place and the rest of each statement with a keyword.
    fn starting(&self, keyword: &'static str) -> impl Iterator<Item = (usize, &str)> {
        iter::zip(&self.offsets, self.text.lines())
            .filter_map(move |(&offset, line)| Some((offset, line.strip_prefix(keyword)?)))
    }
}

/// `#` stands for none.
fn name_or_none<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    if words.is_empty() { &["#"] } else { words }
}
