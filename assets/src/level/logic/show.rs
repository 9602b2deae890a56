//! `[[readout]]`, `[controls]`, `[camera]` and the texts of messages.

use truestep::{Real, real};
use truestep_game::Input;
use truestep_game::logic::{ControlLabels, Op, ReadoutDef};

use super::Reader;
use crate::error::Result;
use crate::formula;
use crate::source::{Allowed, Table, Value};

/// What fits on the screen.
const MAX_READOUTS: usize = 16;
const MAX_LABEL: usize = 24;
const MAX_MESSAGE: usize = 200;

#[derive(Default)]
pub(super) struct Show<'a> {
    pub messages: Vec<&'a str>,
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
        let text = short_text(value, MAX_MESSAGE)?;
        let index = self
            .messages
            .iter()
            .position(|&own| own == text)
            .unwrap_or_else(|| {
                self.messages.push(text);
                self.messages.len() - 1
            });
        index
            .try_into()
            .map_err(|_| value.error("a level may have up to 65,536 messages"))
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

fn short_text<'a>(value: &Value<'a>, most: usize) -> Result<&'a str> {
    match value.to::<&str>()? {
        text if text.chars().count() <= most => Ok(text),
        _ => Err(value.refuse(Allowed(0..=most, "characters"))),
    }
}

fn label<'a>(value: &Value<'a>) -> Result<&'a str> {
    short_text(value, MAX_LABEL)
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
        for (index, table) in root.tables("readout")?.iter().enumerate() {
            if index == MAX_READOUTS {
                return Err(table.error(format_args!(
                    "a level may have up to {MAX_READOUTS} readouts"
                )));
            }
            let readout = self.readout(table)?;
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
                .map("words", |words| words.list("texts", label))?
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
