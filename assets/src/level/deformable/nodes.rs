//! How a level names nodes: by number, by column and row, or by a box of the world.

use truestep::query::Bounds;
use truestep::{Real, Vec3, real};

use super::place;
use crate::error::Result;
use crate::level::most;
use crate::source::{Allowed, Table, Value};
use crate::work;

/// A box takes in the nodes on its faces, which rounding may have put just outside.
const MARGIN: Real = real!(0.0001);

const FORMS: &str =
    "a node's number, [i, j] in a grid, or a box such as { min = [0, 0, 0], max = [1, 1, 1] }";

#[derive(Default)]
pub(in crate::level) struct Nodes {
    /// Where each is at step 0.
    pub(super) places: Vec<Vec3>,
    /// Where the level puts each. The engine starts those of a rope or a sheet a little out of line.
    pub(super) stated: Vec<Vec3>,
    pub(super) columns: Option<u32>,
    /// The node of each listed vertex, if the level lists them. It is `None` for one that no triangle has.
    pub(super) welded: Vec<Option<u32>>,
}

impl Nodes {
    /// Those that one value names. There is at least one.
    pub fn find(&self, value: &Value<'_>) -> Result<Vec<u32>> {
        if value.is_table() {
            return self.inside(&value.to()?, value);
        }
        let count = self.places.len() as u32;
        let below = |value: &Value<'_>, end: u32| value.count(Allowed(0..=end - 1, ""));
        let node = match (value.items().as_deref(), self.columns) {
            (Some([i, j]), Some(columns)) => {
                below(i, columns)? + columns * below(j, count / columns)?
            }
            (Some([_, _]), None) => {
                return Err(value.refuse("only a cloth with `nodes` has columns and rows"));
            }
            (Some(_), _) => return Err(value.expected(FORMS)),
            _ if value.to::<Real>().is_err() => return Err(value.expected(FORMS)),
            _ if self.welded.is_empty() => below(value, count)?,
            _ => self.welded[below(value, self.welded.len() as u32)? as usize]
                .ok_or_else(|| value.refuse("no triangle has that vertex"))?,
        };
        Ok(vec![node])
    }

    pub fn find_one(&self, value: &Value<'_>) -> Result<u32> {
        match self.find(value)?[..] {
            [node] => Ok(node),
            ref many => Err(value.refuse(format_args!(
                "it must hold one node, and holds {}",
                many.len()
            ))),
        }
    }

    /// Those of a list of such values, or of one box, in order and each once.
    pub(super) fn find_all(&self, list: &Value<'_>) -> Result<Vec<u32>> {
        if list.is_table() {
            return self.find(list);
        }
        let mut is_named = vec![false; self.places.len()];
        list.list_up_to(most::PINS, "nodes", |item| {
            let nodes = self.find(item)?;
            nodes
                .into_iter()
                .for_each(|node| is_named[node as usize] = true);
            Ok(())
        })?;
        Ok((0..)
            .zip(is_named)
            .filter_map(|(node, is)| is.then_some(node))
            .collect())
    }

    fn inside(&self, table: &Table<'_>, value: &Value<'_>) -> Result<Vec<u32>> {
        table.allow(&["min", "max"])?;
        let region = Bounds::new(
            place(&table.require("min")?)?,
            place(&table.require("max")?)?,
        );
        let region = region.widened([MARGIN; 3].into());
        table.spend(work::of(self.stated.len(), work::MATCH))?;
        let numbered = self.stated.iter().zip(0..);
        let inside = numbered.filter(|(place, _)| region.overlaps(&Bounds::at(**place)));
        let nodes: Vec<_> = inside.map(|(_, node)| node).collect();
        if nodes.is_empty() {
            let start = Bounds::at(self.stated[0]);
            let all = self
                .stated
                .iter()
                .fold(start, |all, &place| all.including(place));
            let [low, high] = [all.low, all.high].map(crate::point::from_fixed);
            return Err(value.refuse(format_args!(
                "it holds no node; they lie from {low:.3?} to {high:.3?}"
            )));
        }
        Ok(nodes)
    }
}
