//! `anchors` and `[[link]]`.

use truestep::limits;
use truestep_game::Tie;

use super::{Deformables, Thing, flipbook};
use crate::error::Result;
use crate::level::{Scene, most};
use crate::source::{Allowed, Table};

/// Returns how many each thing owns.
pub(super) fn read<'a>(root: &Table<'a>, scene: &mut Scene<'a>) -> Result<Vec<u32>> {
    let (all, mut ties) = (&mut scene.deformables, Vec::new());
    let mut counts = vec![0; all.things.len()];
    let mut add = |tie: Tie, table: Table<'a>| {
        let count = &mut counts[tie.owner() as usize];
        *count += 1;
        table.check(most::OWN_TIES, *count as usize)?;
        table.check(most::TIES, ties.len() + 1)?;
        ties.push((tie, table));
        Ok(())
    };
    for (thing, deformable) in all.things.iter().zip(0..) {
        let (Thing::Web(web), Some(list)) = (thing, all.names.table(deformable).value("anchors"))
        else {
            continue;
        };
        if web.cycle.is_some() {
            return Err(list.refuse(flipbook::IS_PLAYED));
        }
        for table in list.tables(most::OWN_TIES)? {
            table.allow(&["node", "body", "collide"])?;
            let slot = scene.slots.find(&table.require("body")?)?;
            let collide = table.get("collide")?.unwrap_or(false);
            for node in web.nodes.find(&table.require("node")?)? {
                add(
                    Tie::Anchor {
                        deformable,
                        node,
                        slot,
                        collide,
                    },
                    table,
                )?;
            }
        }
    }
    for table in root.tables("link", most::TIES)? {
        add(link(&table, all)?, table)?;
    }
    (all.ties, all.tie_tables) = ties.into_iter().unzip();
    Ok(counts)
}

fn link(table: &Table<'_>, all: &Deformables<'_>) -> Result<Tie> {
    table.allow(&["between", "nodes", "length"])?;
    let (between, ends) = (table.require("between")?, table.require("nodes")?);
    let [first, second] = between.items().unwrap_or_default()[..] else {
        return Err(between.expected("a list of two names"));
    };
    let [from, to] = ends.items().unwrap_or_default()[..] else {
        return Err(ends.expected("a list of two nodes, one of each"));
    };
    let end = |name, node| -> Result<_> {
        let (index, web) = all.web(name)?;
        let node = web.nodes.find_one(node)?;
        Ok((index, node, web.nodes.places[node as usize]))
    };
    let (a, b) = (end(&first, &from)?, end(&second, &to)?);
    if a == b {
        return Err(ends.expected("two different nodes"));
    }
    let length = table.map("length", |value| {
        value.within(Allowed(limits::SOFT_SIZE, "m"))
    })?;
    Ok(Tie::Link {
        deformables: [a.0, b.0],
        nodes: [a.1, b.1],
        length: length.unwrap_or((b.2 - a.2).length()),
    })
}
