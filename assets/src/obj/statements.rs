//! The statements of an OBJ file that make up its shape, and the line that each came from.
//!
//! `tobj` reads these instead of the file. It would fail on much that has no bearing on a shape,
//! such as a texture coordinate that is missing, and its errors name no line.

use std::collections::BTreeSet;
use std::iter;

pub(super) struct Statements {
    /// One a line, with single spaces and no comments.
    text: String,
    /// Where each starts in the file.
    offsets: Vec<usize>,
}

impl Statements {
    pub(super) fn of(file: &str) -> Self {
        // Without a library, `usemtl` would be ignored.
        let mut statements = Self {
            text: "mtllib level\n".into(),
            offsets: vec![0],
        };
        let (mut words, mut start, mut end) = (Vec::new(), 0, 0);
        for line in file.split('\n').chain([""]) {
            end += line.len() + 1;
            let code = line.split('#').next().unwrap_or_default().trim_end();
            words.extend(code.trim_end_matches('\\').split_whitespace());
            // A backslash continues a statement, unless it ends a Windows path.
            let is_continued = code.ends_with('\\') && matches!(words[..], ["v" | "f", ..]);
            if !is_continued {
                statements.push(&words, start);
                words.clear();
                start = end;
            }
        }
        statements
    }

    fn push(&mut self, words: &[&str], offset: usize) {
        let kept = match words {
            // A weight or a colour may follow.
            ["v", ..] => &words[..words.len().min(4)],
            ["f" | "usemtl", _, ..] => words,
            ["usemtl"] => &["usemtl", "#"],
            _ => return,
        };
        self.text += &kept.join(" ");
        self.text.push('\n');
        self.offsets.push(offset);
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// Where in the file the statement starts that comes just before the `unread` bytes.
    pub(super) fn offset_before(&self, unread: &[u8]) -> usize {
        let left = unread.iter().filter(|&&byte| byte == b'\n').count();
        self.offsets.iter().rev().nth(left).copied().unwrap_or(0)
    }

    pub(super) fn material_names(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.starting("usemtl ").map(|(_, name)| name).collect();
        let named = names.into_iter().filter(|&name| name != "#");
        named.map(String::from).collect()
    }

    /// The place and the cause of the first face that names a vertex which the file lacks.
    pub(super) fn missing_vertex(&self) -> Option<(usize, String)> {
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
    pub(super) fn wild_coordinate(&self, most: f64) -> Option<(usize, String)> {
        let is_sound = |word: &&str| word.parse().is_ok_and(|number: f64| number.abs() <= most);
        self.starting("v ").find_map(|(offset, numbers)| {
            let word = numbers.split(' ').find(|word| !is_sound(word))?;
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
