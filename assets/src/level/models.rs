//! The model files of a level, each read once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use truestep::{Real, Vec3, math, real};

use super::plot;
use crate::error::Result;
use crate::files;
use crate::model::{Fit, Model};
use crate::source::{Allowed, Table, Value};
use crate::suggest;
use crate::work;

/// The keys that go with `file`.
pub(super) const KEYS: &[&str] = &["file", "object", "origin", "scale", "up"];

const ORIGIN: Allowed<'_, Real> = Allowed(real!(-10_000_000)..=real!(10_000_000), "");

/// A file, and what a table makes of it.
pub(super) type Key = (PathBuf, Fit);

#[derive(Default)]
pub(super) struct Models {
    whole: BTreeMap<PathBuf, Rc<Model>>,
    fitted: BTreeMap<Key, Rc<Model>>,
    /// The text of each model that formulas made.
    surfaces: Vec<String>,
}

impl Models {
    /// The model of a table that has `file` or `surface`, and is made `size` times as large.
    pub(super) fn read(&mut self, table: &Table<'_>, size: Real) -> Result<(Key, Rc<Model>)> {
        let path = match table.get("surface")? {
            Some(surface) => self.add_surface(&surface)?,
            None => table.require("file")?.path()?,
        };
        let key = (path, fit(table, size)?);
        if let Some(model) = self.fitted.get(&key) {
            return Ok((key, model.clone()));
        }
        let mut model = match self.whole.get(&key.0) {
            Some(model) => model.clone(),
            None => self.load(&table.require("file")?)?,
        };
        if let Some(name) = &key.1.object {
            let names: Vec<_> = model.objects().into_iter().collect();
            if !names.contains(&name.as_str()) {
                let advice = match names.is_empty() {
                    true => "it names none".into(),
                    false => suggest::advice(name, &names),
                };
                return Err(table
                    .require("object")?
                    .refuse(format_args!("the file has no such object; {advice}")));
            }
        }
        if key.1 != Fit::default() {
            (table.once()).spend(work::of(model.triangles.len(), work::TRIANGLE))?;
            model = Rc::new(model.fitted(&key.1));
        }
        self.fitted.insert(key.clone(), model.clone());
        Ok((key, model))
    }

    /// Returns a name for it that no file has.
    fn add_surface(&mut self, table: &Table<'_>) -> Result<PathBuf> {
        let (text, next) = (plot::surface(table)?, self.surfaces.len());
        let number = self
            .surfaces
            .iter()
            .position(|own| *own == text)
            .unwrap_or(next);
        let name = PathBuf::from(format!("\0{number}.obj"));
        if number == next {
            let model = Model::parse(&name, text.as_bytes())
                .map_err(|_| table.error("this surface has no face with an area"))?;
            self.whole.insert(name.clone(), Rc::new(model));
            self.surfaces.push(text);
        }
        Ok(name)
    }

    fn load(&mut self, file: &Value<'_>) -> Result<Rc<Model>> {
        let (path, log) = (file.path()?, file.log());
        log.progress("reading a model", 0.0);
        let bytes = files::read(&path)
            .map_err(|cause| file.error(format_args!("cannot read {}: {cause}", path.display())))?;
        let model = Rc::new(Model::parse(&path, &bytes)?);
        model.files.iter().for_each(|file| log.depend_on(file));
        model.notes.iter().for_each(|note| log.note(note.clone()));
        self.whole.insert(path, model.clone());
        Ok(model)
    }
}

/// The points that a table lists at `key` in place of a `file`, fitted as a file's would be.
pub(super) fn listed_points(table: &Table<'_>, key: &str, size: Real) -> Result<Vec<Vec3>> {
    table.forbid(&["object"], "only a `file` has objects")?;
    let fit = fit(table, size)?;
    let point = |value: &Value<'_>| value.to().map(|point| fit.place(point));
    table
        .require(key)?
        .list("points, such as [[0, 0, 0], [1, 0, 0]]", point)
}

fn fit(table: &Table<'_>, size: Real) -> Result<Fit> {
    let mut fit = Fit {
        object: table.get::<&str>("object")?.map(String::from),
        ..Fit::default()
    };
    table.set_with("origin", &mut fit.origin, |value| {
        Ok(value.vector_within(ORIGIN)?.to_array())
    })?;
    let factor = |value: &Value<'_>| value.within(Allowed(real!(0.00001)..=real!(100000), ""));
    table.set_with("scale", &mut fit.scale, |value| match value.items() {
        Some(_) => value.list("3 numbers", factor).and_then(|_| value.to()),
        None => Ok([factor(value)?; 3]),
    })?;
    fit.scale = fit.scale.map(|factor| math::mul(factor, size));
    table.set_with("up", &mut fit.is_z_up, |axis| {
        axis.choice(&[("y", false), ("z", true)])
    })?;
    Ok(fit)
}
