//! `[[material]]`, and the keys of a material wherever they stand.

use truestep::Material;
use truestep_game::art::Finish;

use super::most;
use super::names::Names;
use super::{engine, trim};
use crate::error::Result;
use crate::source::{Table, Value};
use crate::stock;
use crate::suggest;

pub(super) const KEYS: &[&str] = &["material", "friction", "restitution", "rolling_resistance"];

pub(super) struct Materials<'a> {
    list: Vec<Material>,
    finishes: Vec<Finish>,
    names: Names<'a>,
}

impl<'a> Materials<'a> {
    pub(super) fn read(root: &Table<'a>) -> Result<Self> {
        let mut materials = Self {
            list: Vec::new(),
            finishes: Vec::new(),
            names: Names::new("[[material]]", most::MATERIALS),
        };
        for table in root.tables("material", most::MATERIALS)? {
            table.allow(&[&["name", "colour", "shine"], trim::GROUND_KEYS, &KEYS[1..]].concat())?;
            table.require("name")?;
            let material = materials.over(Material::new(), &table)?;
            let finish = materials.finish_of(&table)?;
            materials
                .push(material, finish)
                .map_err(|cause| table.error(cause))?;
            materials.names.add(&table, 1)?;
        }
        Ok(materials)
    }

    fn push(&mut self, material: Material, finish: Finish) -> crate::Outcome<()> {
        most::MATERIALS.check(self.list.len() + 1)?;
        self.list.push(material);
        self.finishes.push(finish);
        Ok(())
    }

    pub(super) fn all(&self) -> &[Material] {
        &self.list
    }

    pub(super) fn finishes(&self) -> &[Finish] {
        &self.finishes
    }

    pub(super) fn finish(&self, name: &str) -> Option<Finish> {
        self.names
            .get(name)
            .map(|index| self.finishes[index as usize])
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

    /// The same, where the name of a stock material adds it to the level's.
    pub(super) fn find_or_stock(&mut self, value: &Value<'_>) -> Result<u8> {
        let name: &str = value.to()?;
        if let Ok(number) = self.find_number(value) {
            return Ok(number);
        }
        let Some(stock) = stock::find(name) else {
            let names: Vec<_> = self.names.all().chain(stock::names()).collect();
            let advice = suggest::advice(name, &names);
            return Err(value.refuse(format_args!(
                "no [[material]] or stock one has that name; {advice}"
            )));
        };
        if let Some(number) = self.number(stock.name) {
            return Ok(number);
        }
        self.push(stock.material(), stock.finish())
            .map_err(|cause| value.error(cause))?;
        self.names.add_name(stock.name);
        Ok(self.list.len() as u8)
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

    /// How the material that a table names looks, with the table's own keys over it.
    pub(super) fn finish_of(&self, table: &Table<'_>) -> Result<Finish> {
        let named = table.map("material", |name| self.names.find(name))?;
        let mut finish = named.map_or(Finish::default(), |index| self.finishes[index as usize]);
        finish.colour = table.map("colour", Value::colour)?.or(finish.colour);
        table.set_with("shine", &mut finish.shine, trim::share)?;
        finish.ground = trim::ground(finish.ground, table)?;
        Ok(finish)
    }
}
