//! `repeat`, which makes many items of a list from one.

use std::rc::Rc;

use truestep::{Real, real};

use super::{Allowed, MAX_NAME_LENGTH, Most, Scope, Table, Value};
use crate::error::Result;
use crate::{formula, work};

/// The most values that counters may take, in all the repeats of a file and however often they are read.
const MAX_COUNTED: usize = 2_000_000;
const MAX_COUNTERS: usize = 4;
const COUNTER: Allowed<'_, Real> = Allowed(real!(-1_000_000)..=real!(1_000_000), "");

impl<'a> Value<'a> {
    /// What the `items` of this list stand for. Too many are refused before any is read.
    pub(super) fn expanded(&self, items: Vec<Self>, most: Most) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for value in items {
            let check = |more| most.check(more).map_err(|cause| value.error(cause));
            match value.repeated()? {
                Some((item, scopes)) => {
                    check(all.len() + scopes.len())?;
                    all.extend(in_turn(scopes).map(|scope| item.in_scope(scope)));
                }
                None => check(all.len() + 1).map(|()| all.push(value))?,
            }
        }
        self.spend(work::of(all.len(), work::ITEM))?;
        Ok(all)
    }

    /// If this item of a list is a table with `repeat`: what it repeats, and the scope of each time.
    fn repeated(self) -> Result<Option<(Self, Vec<Scope<'a>>)>> {
        let table = self
            .is_table()
            .then(|| self.to::<Table<'a>>())
            .transpose()?;
        let Some((table, repeat)) = table.and_then(|table| Some((table, table.value("repeat")?)))
        else {
            return Ok(None);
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
            let name = counter_name(name, &range)?;
            for scope in std::mem::take(&mut scopes) {
                scopes.extend(scope.counting(&name, count(range.in_scope(scope))?));
            }
        }
        if let Some(condition) = repeat.value("where") {
            for scope in in_turn(std::mem::take(&mut scopes)) {
                if condition.in_scope(scope).constant()? != 0 {
                    scopes.push(scope.read(self.scope().times));
                }
            }
        }
        Ok(Some((item, scopes)))
    }
}

/// Tells each how many are still to come.
fn in_turn(scopes: Vec<Scope<'_>>) -> impl Iterator<Item = Scope<'_>> {
    let left = (1..=scopes.len() as u32).rev();
    (scopes.into_iter().zip(left)).map(|(scope, left)| scope.read(scope.times.saturating_mul(left)))
}

fn counter_name(name: &str, range: &Value<'_>) -> Result<Rc<str>> {
    match formula::is_word(name) && name.chars().count() <= MAX_NAME_LENGTH {
        true => Ok(name.into()),
        false => Err(range.error(format_args!(
            "a counter's name is up to {MAX_NAME_LENGTH} letters, digits and `_`, and starts with no digit"
        ))),
    }
}

/// The values of a counter.
fn count(range: Value<'_>) -> Result<impl Iterator<Item = Real> + use<>> {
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
    Ok((first..=last).map(Real::from))
}
