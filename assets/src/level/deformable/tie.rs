//! `anchors` and `[[link]]`.

use truestep::limits;
use truestep_game::Tie;

use super::{Deformables, Thing, flipbook};
use crate::error::Result;
use crate::level::Scene;
use crate::source::{Allowed, Table};

pub(super) fn read<'a>(root: &Table<'a>, scene: &mut Scene<'a>) -> Result<()> {
    let (all, mut ties) = (&mut scene.deformables, Vec::new());
    for (thing, deformable) in all.things.iter().zip(0..) {
        let (Thing::Web(web), Some(list)) = (thing, all.names.table(deformable).value("anchors"))
        else {
            continue;
        };
        if web.cycle.is_some() {
            return Err(list.refuse(flipbook::IS_PLAYED));
        }
        for table in list.tables()? {
            table.allow(&["node", "body", "collide"])?;
            let slot = scene.slots.find(&table.require("body")?)?;
            let collide = table.get("collide")?.unwrap_or(false);
            for node in web.nodes.find(&table.require("node")?)? {
                ties.push((
                    Tie::Anchor {
                        deformable,
                        node,
                        slot,
                        collide,
                    },
                    table,
                ));
            }
        }
    }
    for table in root.tables("link")? {
        ties.push((link(&table, all)?, table));
    }
    (all.ties, all.tie_tables) = ties.into_iter().unzip();
    Ok(())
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
