//! A value of a source file, and the types that it can be read as.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::DeValue;
use truestep::{Real, Vec3};

use super::{Log, Source, Table, decimal, suggest, text};
use crate::error::{BakeError, Result};
use crate::{Outcome, files};

/// The most characters of a value that a message repeats.
const QUOTE_WIDTH: usize = 60;

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    source: &'a Source<'a>,
    /// The key that holds it, or the list that it is in.
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// A range and its unit, as messages give them.
#[derive(Clone)]
pub(crate) struct Allowed<'a, T>(pub RangeInclusive<T>, pub &'a str);

impl<T: Display> Display for Allowed<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self(range, unit) = self;
        let space = if unit.is_empty() { "" } else { " " };
        let (min, max) = (range.start(), range.end());
        write!(f, "the allowed range is {min} to {max}{space}{unit}")
    }
}

pub(crate) trait FromValue<'a>: Sized {
    fn from_value(value: &Value<'a>) -> Result<Self>;
}

impl<'a> Value<'a> {
    pub(super) fn new(
        source: &'a Source<'a>,
        key: &'a str,
        value: &'a Spanned<DeValue<'a>>,
    ) -> Self {
        Self { source, key, value }
    }

    pub(crate) fn to<T: FromValue<'a>>(&self) -> Result<T> {
        T::from_value(self)
    }

    /// A number that must lie in a range.
    pub(crate) fn within(&self, allowed: Allowed<'_, Real>) -> Result<Real> {
        match self.number()? {
            Some(number) if allowed.0.contains(&number) => Ok(number),
            _ => Err(self.refuse(allowed)),
        }
    }

    /// The same for one that may be too large or too small for a `Real`. Every host rounds it alike.
    pub(crate) fn float(&self, allowed: Allowed<'_, f64>) -> Result<f64> {
        self.number()?;
        let number = match self.value.get_ref() {
            DeValue::Float(number) => number.as_str().replace('_', "").parse().ok(),
            other => (other.as_integer())
                .and_then(|whole| i64::from_str_radix(whole.as_str(), whole.radix()).ok())
                .map(|whole| whole as f64),
        };
        (number.filter(|number| allowed.0.contains(number))).ok_or_else(|| self.refuse(allowed))
    }

    /// A whole number that must lie in a range.
    pub(crate) fn count(&self, allowed: Allowed<'_, u32>) -> Result<u32> {
        let number = self.number()?;
        if number.is_some_and(|number| number.frac() != 0) {
            return Err(self.refuse(format_args!("it must be a whole number, and {allowed}")));
        }
        let count = number.and_then(|number| number.checked_to_num());
        count
            .filter(|count| allowed.0.contains(count))
            .ok_or_else(|| self.refuse(allowed))
    }

    /// A list of `N` such numbers.
    pub(crate) fn counts<const N: usize>(&self, allowed: Allowed<'_, u32>) -> Result<[u32; N]> {
        let what = format!("{N} whole numbers");
        let counts = self.list(&what, |item| item.count(allowed.clone()))?;
        let wrong_length = |_| self.expected(format_args!("a list of {what}"));
        counts.try_into().map_err(wrong_length)
    }

    /// A number, or `false` for none.
    pub(crate) fn unless_false(&self) -> Result<Option<Real>> {
        match self.to() {
            Ok(false) => Ok(None),
            _ => self.to().map(Some),
        }
    }

    /// `None` for a number that no `Real` holds.
    fn number(&self) -> Result<Option<Real>> {
        match self.value.get_ref() {
            DeValue::Integer(whole) => {
                let whole = i32::from_str_radix(whole.as_str(), whole.radix());
                Ok(whole.ok().map(Real::from))
            }
            DeValue::Float(number) if number.as_str().ends_with(char::is_alphabetic) => {
                Err(self.expected("a finite number, not NaN or infinity"))
            }
            DeValue::Float(number) => Ok(decimal::parse(number.as_str())),
            DeValue::String(_) => Err(self.expected("a number, without quotes")),
            _ => Err(self.expected("a number")),
        }
    }

    /// The value that goes with one of a few words, in any letter case.
    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word: &str = self.to()?;
        let chosen = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.refuse(suggest::advice(word, &names))
        })
    }

    /// `"#rrggbb"`.
    pub(crate) fn colour(&self) -> Result<[u8; 3]> {
        let wrong = || self.expected("red, green and blue in hexadecimal, such as \"#e0452f\"");
        self.to().ok().and_then(text::colour).ok_or_else(wrong)
    }

    pub(crate) fn items(&self) -> Option<Vec<Self>> {
        let items = self.value.get_ref().as_array()?.iter();
        Some(items.map(|value| Self { value, ..*self }).collect())
    }

    /// What `read` makes of each item of a list of `what`.
    pub(crate) fn list<T>(&self, what: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        let not_a_list = || self.expected(format_args!("a list of {what}"));
        self.items()
            .ok_or_else(not_a_list)?
            .iter()
            .map(read)
            .collect()
    }

    pub(crate) fn tables(&self) -> Result<Vec<Table<'a>>> {
        let key = self.key;
        let not_a_list = || self.error(format_args!("`{key}` must be a list of tables: [[{key}]]"));
        self.items()
            .ok_or_else(not_a_list)?
            .iter()
            .map(Self::to)
            .collect()
    }

    /// A path relative to the source file, with either kind of slash and in any letter case.
    pub(crate) fn path(&self) -> Result<PathBuf> {
        let folder = self.source.path.parent().unwrap_or(self.source.path);
        let locate = |text: &str| folder.join(text.replace("\\\\", "/").replace('\\', "/"));
        let unescaped = locate(self.to()?);
        // In "maps\terrain.png" the author means a separator, where TOML reads a tab.
        let as_written = locate(self.written().trim_matches(['"', '\'']));
        let found = [&unescaped, &as_written]
            .into_iter()
            .find_map(|path| files::in_any_case(path));
        let path = found.unwrap_or(as_written);
        self.log().depend_on(&path);
        Ok(path)
    }

    /// What `read` makes of the file at this path, which is `what`.
    pub(crate) fn file<T>(
        &self,
        what: &str,
        read: impl FnOnce(&Path, &mut dyn FnMut(f64)) -> Outcome<T>,
    ) -> Result<T> {
        let path = self.path()?;
        read(&path, &mut |share| self.log().progress("reading", share)).map_err(|cause| {
            self.error(format_args!(
                "cannot read {what} {}: {cause}",
                path.display()
            ))
        })
    }

    pub(crate) fn log(&self) -> &'a Log<'a> {
        self.source.log
    }

    fn written(&self) -> &'a str {
        self.source.text.get(self.value.span()).unwrap_or_default()
    }

    pub(crate) fn error(&self, cause: impl Display) -> BakeError {
        self.source
            .error(self.value.span().start, cause.to_string())
    }

    /// An error that repeats the key and the value, then says what is allowed.
    pub(crate) fn refuse(&self, allowed: impl Display) -> BakeError {
        let words: Vec<_> = self.written().split_whitespace().collect();
        let mut written = words.join(" ");
        if let Some((cut, _)) = written.char_indices().nth(QUOTE_WIDTH) {
            written.replace_range(cut.., "...");
        }
        self.error(format_args!(
            "`{}` cannot be {written}: {allowed}",
            self.key
        ))
    }

    pub(crate) fn expected(&self, what: impl Display) -> BakeError {
        self.refuse(format_args!("expected {what}"))
    }
}

/// One that is too large saturates, so that the check of its own range is the one to refuse it.
impl<'a> FromValue<'a> for Real {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        let extreme = if value.written().starts_with('-') {
            Real::MIN
        } else {
            Real::MAX
        };
        Ok(value.number()?.unwrap_or(extreme))
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        value.to().map(Some)
    }
}

impl<'a> FromValue<'a> for u64 {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        let whole = value.value.get_ref().as_integer();
        let whole =
            whole.and_then(|whole| Self::from_str_radix(whole.as_str(), whole.radix()).ok());
        whole.ok_or_else(|| value.expected(format_args!("a whole number from 0 to {}", Self::MAX)))
    }
}

impl<'a> FromValue<'a> for bool {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        let flag = value.value.get_ref().as_bool();
        flag.ok_or_else(|| value.expected("true or false, without quotes"))
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        match value.value.get_ref().as_str() {
            None => Err(value.expected("text in quotes")),
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(value.refuse("the file's encoding is unknown; save it as UTF-8"))
            }
            Some(text) => Ok(text),
        }
    }
}

impl<'a, const N: usize> FromValue<'a> for [Real; N] {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        let items = value.items().unwrap_or_default();
        let hint = if items.len() > N {
            " (write decimals with a point, not a comma)"
        } else {
            ""
        };
        let numbers: Vec<Real> = items.iter().map(Value::to).collect::<Result<_>>()?;
        let wrong_length = |_| value.expected(format_args!("a list of {N} numbers{hint}"));
        numbers.try_into().map_err(wrong_length)
    }
}

impl<'a> FromValue<'a> for Vec3 {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        value.to::<[Real; 3]>().map(Self::from)
    }
}

impl<'a> FromValue<'a> for Table<'a> {
    fn from_value(value: &Value<'a>) -> Result<Self> {
        let Value { source, key, .. } = *value;
        match value.value.get_ref() {
            DeValue::Table(entries) => {
                Ok(Self::new(source, key, value.value.span().start, entries))
            }
            _ => Err(value.expected(format_args!("one table: [{key}] or {key} = {{ ... }}"))),
        }
    }
}
