//! `repeat`, which makes many items of a list from one.

use truestep::{Real, real};

use super::{Allowed, Scope, Table, Value};
use crate::error::Result;
use crate::formula;

/// The most that one file may count, in all its repeats and however often they are read.
const MAX_COUNTED: usize = 2_000_000;
const MAX_COUNTERS: usize = 4;
const COUNTER: Allowed<'_, Real> = Allowed(real!(-1_000_000)..=real!(1_000_000), "");

impl<'a> Value<'a> {
    /// What this item of a list stands for: itself, unless it is a table with `repeat`.
    pub(super) fn repeated(self) -> Result<Vec<Self>> {
        let table = self
            .is_table()
            .then(|| self.to::<Table<'a>>())
            .transpose()?;
        let Some((table, repeat)) = table.and_then(|table| Some((table, table.value("repeat")?)))
        else {
            return Ok(vec![self]);
        };
        let item = match table.value("item") {
            Some(item) => table
                .allow(&["repeat", "item"])
                .map(|()| item.as_item_of(&self))?,
            None => self.as_repeated(),
        };
        let not_a_table = |_| repeat.expected("counters, such as { i = 10 } or { i = [1, 5] }");
        let repeat: Table<'a> = repeat.to().map_err(not_a_table)?;
        let counters: Vec<_> = repeat
            .in_file_order()
            .into_iter()
            .filter(|&(name, _)| name != "where")
            .collect();
        if !(1..=MAX_COUNTERS).contains(&counters.len()) {
            return Err(repeat.error(format_args!(
                "`repeat` takes 1 to {MAX_COUNTERS} counters, such as {{ i = 10 }}"
            )));
        }
        let mut scopes = vec![self.scope()];
        for (name, range) in counters {
            let inner = scopes
                .into_iter()
                .map(|scope| count(name, range.in_scope(scope)));
            scopes = inner.collect::<Result<Vec<_>>>()?.concat();
        }
        let mut items = Vec::new();
        for scope in scopes {
            let condition = repeat
                .value("where")
                .map(|condition| condition.in_scope(scope).constant());
            if condition.transpose()? != Some(Real::ZERO) {
                items.push(item.in_scope(scope));
            }
        }
        Ok(items)
    }
}

/// A scope for each value of a counter.
fn count<'a>(name: &str, range: Value<'a>) -> Result<Vec<Scope<'a>>> {
    if !formula::is_word(name) {
        return Err(
            range.error("a counter's name is letters, digits and `_`, and starts with no digit")
        );
    }
    let whole = |value: &Value<'_>| match value.within(COUNTER)? {
        number if number.frac() == 0 => Ok(number.to_num::<i32>()),
        number => Err(value.expected(format_args!("a whole number, not {number}; see `round`"))),
    };
    let [first, last] = match range.items().as_deref() {
        None => [0, whole(&range)? - 1],
        Some([first, last]) => [whole(first)?, whole(last)?],
        Some(_) => return Err(range.expected("how many, or [first, last]")),
    };
    // An inner counter may well run out, but one that stands alone is a slip.
    if last < first - 1 && range.scope().is_outermost() {
        return Err(range.refuse("it counts upward"));
    }
    if range.scope().source.counters.len() + (first..=last).count() > MAX_COUNTED {
        return Err(range.refuse(format_args!(
            "the repeats of a level may count up to {MAX_COUNTED} in all"
        )));
    }
    Ok((first..=last)
        .map(|value| range.scope().counting(name, value.into()))
        .collect())
}
