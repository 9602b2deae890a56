//! `[[readout]]`, `[controls]`, `[camera]` and the texts of messages.

use std::collections::BTreeMap;

use truestep::{Real, real};
use truestep_game::Input;
use truestep_game::logic::{ControlLabels, Op, ReadoutDef};

use super::Reader;
use crate::error::Result;
use crate::formula;
use crate::level::most;
use crate::source::{Allowed, Table, Value};

/// What fits on the screen.
const MAX_LABEL: usize = 24;
const MAX_MESSAGE: usize = 200;

#[derive(Default)]
pub(super) struct Show<'a> {
    pub messages: Vec<&'a str>,
    message_indices: BTreeMap<&'a str, u16>,
    readouts: Vec<Readout<'a>>,
    pub controls: ControlLabels<'a>,
    pub camera: Vec<Op>,
}

struct Readout<'a> {
    label: &'a str,
    unit: &'a str,
    value: Vec<Op>,
    condition: Vec<Op>,
    decimals: u8,
    words: Vec<&'a str>,
}

impl<'a> Show<'a> {
    /// Returns its index.
    pub fn add_message(&mut self, value: &Value<'a>) -> Result<u16> {
        let (text, next) = (value.text(MAX_MESSAGE)?, self.messages.len());
        if let Some(&index) = self.message_indices.get(text) {
            return Ok(index);
        }
        (most::MESSAGES.check(next + 1)).map_err(|cause| value.error(cause))?;
        self.messages.push(text);
        self.message_indices.insert(text, next as u16);
        Ok(next as u16)
    }

    pub fn readout_defs(&self) -> Vec<ReadoutDef<'_>> {
        let defs = self.readouts.iter().map(|own| {
            let mut def = ReadoutDef::default();
            (def.label, def.unit, def.decimals) = (own.label, own.unit, own.decimals);
            (def.value, def.condition, def.words) = (&own.value, &own.condition, &own.words);
            def
        });
        defs.collect()
    }
}

fn label<'a>(value: &Value<'a>) -> Result<&'a str> {
    value.text(MAX_LABEL)
}

fn controls<'a>(table: &Table<'a>) -> Result<ControlLabels<'a>> {
    const BUTTONS: [&str; Input::BUTTONS] = ["button1", "button2", "button3", "button4"];

    table.allow(&[&["throttle", "steer", "brake"], &BUTTONS[..]].concat())?;
    let mut labels = ControlLabels::default();
    table.set_with("throttle", &mut labels.throttle, label)?;
    table.set_with("steer", &mut labels.steer, label)?;
    table.set_with("brake", &mut labels.brake, label)?;
    for (number, key) in BUTTONS.iter().enumerate() {
        labels.set_button(number, table.map(key, label)?.unwrap_or_default());
    }
    Ok(labels)
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn read_show(&mut self, root: &Table<'a>) -> Result<()> {
        for table in root.tables("readout", most::READOUTS)? {
            let readout = self.readout(&table)?;
            self.logic.show.readouts.push(readout);
        }
        self.logic.show.controls = root
            .map("controls", |table| controls(&table.to()?))?
            .unwrap_or_default();
        self.logic.show.camera = root
            .map("camera", |table| self.camera(&table.to()?))?
            .unwrap_or_default();
        Ok(())
    }

    fn readout(&mut self, table: &Table<'a>) -> Result<Readout<'a>> {
        table.allow(&["label", "value", "unit", "decimals", "words", "if"])?;
        Ok(Readout {
            label: label(&table.require("label")?)?,
            unit: table.map("unit", label)?.unwrap_or_default(),
            value: self.formula(&table.require("value")?)?,
            condition: self.formula_at(table, "if")?,
            decimals: table
                .map("decimals", |value| value.count(Allowed(0..=4, "")))?
                .unwrap_or(0) as u8,
            words: table
                .map("words", |words| {
                    words.list_up_to(most::WORDS, "texts", label)
                })?
                .unwrap_or_default(),
        })
    }

    fn camera(&mut self, table: &Table<'a>) -> Result<Vec<Op>> {
        table.allow(&["target", "heading", "pitch", "distance", "if"])?;
        let mut ops = table
            .map("if", |value| self.formula(value))?
            .unwrap_or(vec![Op::Number(Real::ONE)]);
        ops.extend(self.vector(&table.require("target")?)?);
        for (key, usual) in [
            ("heading", Real::ZERO),
            ("pitch", real!(20)),
            ("distance", real!(10)),
        ] {
            ops.extend(
                table
                    .map(key, |value| self.formula(value))?
                    .unwrap_or(vec![Op::Number(usual)]),
            );
        }
        formula::check_depth(&ops).map_err(|cause| table.error(cause))?;
        Ok(ops)
    }
}
