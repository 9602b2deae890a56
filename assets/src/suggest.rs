//! Guessing what a misspelt word was meant to be.

/// How alike two words must be, from 0 to 1, for one to be offered for the other.
const LIKENESS: f64 = 0.75;

/// The word of `known` that is most like `word`, if any is much like it.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate))
        .filter(|&(likeness, _)| likeness >= LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// The end of a message that offers the [`nearest`] word. It is empty if there is none.
pub(crate) fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map_or(String::new(), |own| format!("; did you mean `{own}`?"))
}

/// The end of a message about a `word` that is not one of `known`.
pub(crate) fn advice(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("allowed here: {}", known.join(", ")),
    }
}
