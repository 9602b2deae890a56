//! A value of a source file, and the types that it can be read as.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::DeValue;
use truestep::{Real, Vec3};
use truestep_game::logic::Op;

use super::{Log, Most, PATH_KEYS, Scope, Table, text};
use crate::error::{BakeError, Result};
use crate::formula::{self, Context, Unknowns, Words};
use crate::{Outcome, files};
use crate::{decimal, suggest};

/// The most characters of a value that a message repeats.
const QUOTE_WIDTH: usize = 60;

/// The bound of a list that has none of its own.
const ANY_LIST: Most = Most::new("a list", 1 << 20, "items");

/// The keys of a shape whose text is never a formula, unless it has braces.
const TEXT_KEYS: [&str; 6] = ["type", "file", "object", "up", "material", "materials"];

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    scope: Scope<'a>,
    /// The key that holds it, or the list that it is in.
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// These two are as a [`Table`]'s.
    is_repeated: bool,
    stand_ins: &'static [&'static str],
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
        scope: Scope<'a>,
        key: &'a str,
        value: &'a Spanned<DeValue<'a>>,
        stand_ins: &'static [&'static str],
    ) -> Self {
        Self {
            scope,
            key,
            value,
            is_repeated: false,
            stand_ins,
        }
    }

    pub(super) fn scope(&self) -> Scope<'a> {
        self.scope
    }

    pub(super) fn in_scope(&self, scope: Scope<'a>) -> Self {
        Self { scope, ..*self }
    }

    pub(super) fn as_repeated(&self) -> Self {
        Self {
            is_repeated: true,
            ..*self
        }
    }

    pub(super) fn as_item_of(&self, list: &Self) -> Self {
        Self {
            key: list.key,
            ..*self
        }
    }

    pub(crate) fn offset(&self) -> usize {
        self.value.span().start
    }

    pub(crate) fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Its text with each counter after it, as in `crate-{i}`, if it is in a `repeat` and has no braces yet.
    pub(crate) fn counted(&self) -> Option<String> {
        let text = self.as_written().ok().filter(|text| !text.contains('{'))?;
        let counters = self
            .scope
            .counter_names()
            .map(|name| format!("-{{{name}}}"));
        (!self.scope.is_outermost()).then(|| text.to_owned() + &counters.collect::<String>())
    }

    /// Its text, with any braces left alone.
    pub(super) fn as_written(&self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            None => Err(self.expected("text in quotes")),
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.refuse("the file's encoding is unknown; save it as UTF-8"))
            }
            Some(text) => Ok(text),
        }
    }

    /// A formula in quotes, a number, or true or false.
    pub(crate) fn formula(&self, words: &mut dyn Words) -> Result<Vec<Op>> {
        let number = match self.value.get_ref() {
            DeValue::String(_) => {
                return formula::compile(self.as_written()?, &self.scope, words)
                    .map_err(|cause| self.refuse(cause));
            }
            DeValue::Boolean(flag) => Real::from(*flag),
            DeValue::Integer(_) | DeValue::Float(_) => {
                self.within(Allowed(Real::MIN..=Real::MAX.floor(), ""))?
            }
            _ => return Err(self.expected("a number, or a formula in quotes")),
        };
        Ok(vec![Op::Number(number)])
    }

    /// The value of one that has no words but definitions and counters.
    pub(crate) fn constant(&self) -> Result<Real> {
        Ok(formula::evaluate(&self.formula(&mut Unknowns(&[]))?, &[]))
    }

    /// Whether it is a formula in braces, which stands wherever a number can.
    fn is_braced(&self) -> bool {
        let text = self.value.get_ref().as_str().map(str::trim);
        text.is_some_and(|text| text.starts_with('{') && text.ends_with('}'))
    }

    /// Whether it is or holds a formula in braces that the baker cannot work out.
    pub(crate) fn is_live(&self) -> bool {
        match self.value.get_ref() {
            DeValue::Table(_) => self.to().is_ok_and(|table: Table<'_>| table.is_live()),
            DeValue::Array(_) => self.items().iter().flatten().any(Self::is_live),
            _ => self.is_braced() && self.constant().is_err(),
        }
    }

    /// Whether a shape is sure to be the same wherever it is repeated, as it has no formula.
    pub(crate) fn is_plain(&self) -> bool {
        match self.value.get_ref() {
            DeValue::Table(_) => (self.to::<Table<'_>>())
                .is_ok_and(|table| table.entries().all(|(_, value)| value.is_plain())),
            DeValue::Array(_) => self.items().iter().flatten().all(Self::is_plain),
            DeValue::String(text) => TEXT_KEYS.contains(&self.key) && !text.contains('{'),
            _ => true,
        }
    }

    /// As [`Table::spend`].
    pub(crate) fn spend(&self, work: u64) -> Result<()> {
        self.scope.spend(work).map_err(|cause| self.error(cause))
    }

    /// How often the repeats around it will still read it, with this time.
    pub(crate) fn times(&self) -> u32 {
        self.scope.times
    }

    /// As [`Table::once`].
    pub(crate) fn once(&self) -> Self {
        self.in_scope(self.scope.read(1))
    }

    /// Text of up to so many characters.
    pub(crate) fn text(&self, most: usize) -> Result<&'a str> {
        match self.to::<&str>()? {
            text if text.chars().count() <= most => Ok(text),
            _ => Err(self.refuse(Allowed(0..=most, "characters"))),
        }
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

    /// A list of three such numbers.
    pub(crate) fn vector_within(&self, allowed: Allowed<'_, Real>) -> Result<Vec3> {
        self.list("3 numbers", |part| part.within(allowed.clone()))?;
        self.to()
    }

    /// As [`within`](Self::within), for a number that may be too large or too small for a `Real`. Every host rounds
    /// it alike.
    pub(crate) fn float(&self, allowed: Allowed<'_, f64>) -> Result<f64> {
        let rough = self.number()?;
        let number = match self.value.get_ref() {
            DeValue::String(_) => rough.map(Real::to_num),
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
            DeValue::Float(number) if number.as_str().ends_with(char::is_alphabetic) => {
                Err(self.expected("a finite number, not NaN or infinity"))
            }
            number @ (DeValue::Integer(_) | DeValue::Float(_)) => Ok(literal(number)),
            _ if self.stand_ins.contains(&self.key) && self.is_live() => Ok(Some(Real::ZERO)),
            _ if self.is_braced() => self.constant().map(Some),
            DeValue::String(_) => {
                Err(self.expected("a number, without quotes, or a formula in braces: \"{2 * i}\""))
            }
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
        Some(
            items
                .map(|value| Self {
                    value,
                    is_repeated: false,
                    ..*self
                })
                .collect(),
        )
    }

    /// What `read` makes of each item of a list of `what`.
    pub(crate) fn list<T>(&self, what: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.list_up_to(ANY_LIST, what, read)
    }

    /// The same for a list that has a bound of its own.
    pub(crate) fn list_up_to<T>(
        &self,
        most: Most,
        what: &str,
        read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let not_a_list = || self.expected(format_args!("a list of {what}"));
        self.expanded(self.items().ok_or_else(not_a_list)?, most)?
            .iter()
            .map(read)
            .collect()
    }

    pub(crate) fn tables(&self, most: Most) -> Result<Vec<Table<'a>>> {
        let key = self.key;
        let not_a_list = || self.error(format_args!("`{key}` must be a list of tables: [[{key}]]"));
        self.expanded(self.items().ok_or_else(not_a_list)?, most)?
            .iter()
            .map(Self::to)
            .collect()
    }

    /// A path relative to the source file, with either kind of slash and in any letter case.
    pub(crate) fn path(&self) -> Result<PathBuf> {
        debug_assert!(
            PATH_KEYS.contains(&self.key),
            "add `{}` to PATH_KEYS",
            self.key
        );
        let folder = self
            .scope
            .source
            .path
            .parent()
            .unwrap_or(self.scope.source.path);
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
        self.scope.source.log
    }

    fn written(&self) -> &'a str {
        self.scope
            .source
            .text
            .get(self.value.span())
            .unwrap_or_default()
    }

    pub(crate) fn error(&self, cause: impl Display) -> BakeError {
        self.scope
            .source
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

/// `None` for what is no number, or one that no `Real` holds.
pub(super) fn literal(value: &DeValue<'_>) -> Option<Real> {
    match value {
        DeValue::Integer(whole) => i32::from_str_radix(whole.as_str(), whole.radix())
            .ok()
            .map(Real::from),
        DeValue::Float(number) => decimal::parse(number.as_str()),
        _ => None,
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
        value
            .scope
            .fill(value.as_written()?)
            .map_err(|cause| value.refuse(cause))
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
        let key = value.key;
        match value.value.get_ref() {
            DeValue::Table(entries) => {
                let scope = (value.scope.inside_table()).map_err(|cause| value.error(cause))?;
                let mut table = Self::new(scope, key, value.offset(), entries);
                (table.is_repeated, table.stand_ins) = (value.is_repeated, value.stand_ins);
                table.checked()
            }
            _ => Err(value.expected(format_args!("one table: [{key}] or {key} = {{ ... }}"))),
        }
    }
}
