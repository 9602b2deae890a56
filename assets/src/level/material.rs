//! `[[material]]`, and the keys of a material wherever they stand.

use truestep::{Material, limits};

use super::engine;
use super::names::Names;
use crate::error::Result;
use crate::source::{Table, Value};

pub(super) const KEYS: &[&str] = &["material", "friction", "restitution", "rolling_resistance"];

pub(super) struct Materials<'a> {
    list: Vec<Material>,
    names: Names<'a>,
}

impl<'a> Materials<'a> {
    pub(super) fn read(root: &Table<'a>) -> Result<Self> {
        let mut materials = Self {
            list: Vec::new(),
            names: Names::new("[[material]]"),
        };
        let most = *limits::MATERIALS.end() as usize;
        for table in root.tables("material")? {
            table.allow(&[&["name"], &KEYS[1..]].concat())?;
            table.require("name")?;
            if materials.list.len() == most {
                return Err(table.error(format_args!("a level may have up to {most} materials")));
            }
            materials
                .list
                .push(materials.over(Material::new(), &table)?);
            materials.names.add(&table, 1)?;
        }
        Ok(materials)
    }

    pub(super) fn all(&self) -> &[Material] {
        &self.list
    }

    /// The number that a triangle or a cell has for the material of that name: from 1.
    pub(super) fn number(&self, name: &str) -> Option<u8> {
        self.names.get(name).map(|index| index as u8 + 1)
    }

    /// The same for a name that must exist, or 0 for an empty one.
    pub(super) fn find_number(&self, value: &Value<'_>) -> Result<u8> {
        match value.to()? {
            "" => Ok(0),
            _ => self.names.find(value).map(|index| index as u8 + 1),
        }
    }

    /// The material that a table names, or else `base`, with the table's own keys over it.
    pub(super) fn over(&self, base: Material, table: &Table<'_>) -> Result<Material> {
        let named = table.map("material", |name| self.names.find(name))?;
        let mut material = named.map_or(base, |index| self.list[index as usize]);
        table.set("friction", &mut material.friction)?;
        table.set("restitution", &mut material.restitution)?;
        table.set("rolling_resistance", &mut material.rolling_resistance)?;
        material
            .validate()
            .map_err(|error| engine::blame(error, table, &[]))?;
        Ok(material)
    }
}
