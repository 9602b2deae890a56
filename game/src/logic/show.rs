//! What a level tells its player: messages, readouts, the names of its controls and where to look.
//!
//! None of it affects the simulation. It is checked as it is read: a part that means nothing is missing.

use truestep::{Real, Vec3};

use super::Op;
use super::def::write_formula;
use crate::Input;
use crate::wire::{Sink, Wire, blob, write_all, write_blobs, write_bytes, write_parts};

/// What a level shows, ready to be written. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShowDef<'a> {
    /// For [`Deed::Message`](super::Deed::Message).
    pub messages: &'a [&'a str],
    /// One for each variable. May stop short.
    pub variable_names: &'a [&'a str],
    /// Values that stay on the screen.
    pub readouts: &'a [ReadoutDef<'a>],
    /// What the controls do.
    pub controls: ControlLabels<'a>,
    /// The formulas of a [`Shot`]: whether it is wanted, x, y, z, heading, pitch and distance. Empty leaves the camera to the renderer.
    pub camera: &'a [Op],
}

/// A value that stays on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadoutDef<'a> {
    /// What comes before it.
    pub label: &'a str,
    /// What comes after it.
    pub unit: &'a str,
    /// Its formula.
    pub value: &'a [Op],
    /// It shows only while this holds. Empty is always.
    pub condition: &'a [Op],
    /// How many digits follow the point.
    pub decimals: u8,
    /// If there are any, the value chooses one of them, from 0.
    pub words: &'a [&'a str],
}

/// A readout as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Readout<'a> {
    /// What comes before the value.
    pub label: &'a str,
    /// What comes after it.
    pub unit: &'a str,
    /// Its value.
    pub value: Real,
    /// How many digits follow the point.
    pub decimals: u8,
    /// What to show in place of the number.
    pub word: Option<&'a str>,
}

/// What each part of an [`Input`] does in a level. Empty is what it usually does, or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ControlLabels<'a> {
    /// The throttle, both ways.
    pub throttle: &'a str,
    /// The steering.
    pub steer: &'a str,
    /// The brake.
    pub brake: &'a str,
    pub(crate) buttons: [&'a str; Input::BUTTONS],
}

impl<'a> ControlLabels<'a> {
    /// That of a button, from 0. It is empty past the last.
    pub fn button(&self, number: usize) -> &'a str {
        self.buttons.get(number).unwrap_or(&"")
    }

    /// Sets that of a button. Past the last, it does nothing.
    pub fn set_button(&mut self, number: usize, label: &'a str) {
        if let Some(own) = self.buttons.get_mut(number) {
            *own = label;
        }
    }
}

/// Where a level wants its camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shot {
    /// The point of the world that it looks at.
    pub target: Vec3,
    /// The degrees by which it is turned about y, from looking along +x.
    pub heading: Real,
    /// The degrees by which it looks down.
    pub pitch: Real,
    /// Its metres from the target.
    pub distance: Real,
}

/// The parts of the section, in order.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    Messages,
    VariableNames,
    Readouts,
    Controls,
    Camera,
}

fn write_texts(texts: &[&str], sink: &mut Sink) {
    write_blobs(texts, |text, sink| sink(text.as_bytes()), sink);
}

pub(crate) fn text(texts: &[u8], index: u32) -> Option<&str> {
    str::from_utf8(blob(texts, index)?).ok()
}

impl ShowDef<'_> {
    pub(crate) fn write(&self, sink: &mut Sink) {
        let ControlLabels {
            throttle,
            steer,
            brake,
            buttons: [a, b, c, d],
        } = self.controls;
        let parts: [&dyn Fn(&mut Sink); 5] = [
            &|sink| write_texts(self.messages, sink),
            &|sink| write_texts(self.variable_names, sink),
            &|sink| write_blobs(self.readouts, ReadoutDef::write, sink),
            &|sink| write_texts(&[throttle, steer, brake, a, b, c, d], sink),
            &|sink| write_all(self.camera, sink),
        ];
        if *self != Self::default() {
            write_parts(&parts, sink);
        }
    }
}

impl ReadoutDef<'_> {
    fn write(&self, sink: &mut Sink) {
        write_formula(self.condition, sink);
        write_formula(self.value, sink);
        write_bytes(self.label.as_bytes(), sink);
        write_bytes(self.unit.as_bytes(), sink);
        self.decimals.write(sink);
        write_texts(self.words, sink);
    }
}
