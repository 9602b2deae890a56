//! Fingers and the mouse, while they are down.

use truestep_render::glam::Vec2;

use crate::devices::{Pointer, past};
use crate::menu::Pedal;

/// The drag that is a stick's whole travel, as a share of the screen's shorter side, and its dead zone.
const STICK_TRAVEL: f32 = 0.16;
const STICK_DEAD_ZONE: f32 = 0.1;

/// What a pointer does, which its first place decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// It presses whichever pedal it is over, so a thumb can slide from one to the next.
    Foot(Option<Pedal>),
    /// It is a stick that rests where it came down.
    Stick(Vec2),
    Camera,
}

/// Places are in the screen's shorter sides.
#[derive(Debug, Default)]
pub(crate) struct Pointers(Vec<(Pointer, Role, Vec2)>);

impl Pointers {
    pub fn press(&mut self, pointer: Pointer, role: Role, at: Vec2) {
        self.release(pointer);
        self.0.push((pointer, role, at));
    }

    /// Returns how far it has dragged the camera.
    pub fn move_to(&mut self, pointer: Pointer, at: Vec2, under: Option<Pedal>) -> Vec2 {
        let Some((_, role, last)) = self.0.iter_mut().find(|held| held.0 == pointer) else {
            return Vec2::ZERO;
        };
        if let Role::Foot(pedal) = role {
            *pedal = under;
        }
        (at - std::mem::replace(last, at)) * f32::from(*role == Role::Camera)
    }

    pub fn release(&mut self, pointer: Pointer) {
        self.0.retain(|held| held.0 != pointer);
    }

    pub fn release_all(&mut self) {
        self.0.clear();
    }

    pub fn holds(&self, pedal: Pedal) -> bool {
        self.0.iter().any(|held| held.1 == Role::Foot(Some(pedal)))
    }

    /// To the right and up, from -1 to 1.
    pub fn stick(&self) -> [f32; 2] {
        let way = self.0.iter().find_map(|&(_, role, at)| match role {
            Role::Stick(rest) => Some((at - rest) / STICK_TRAVEL),
            _ => None,
        });
        way.map_or([0.0; 2], |way| {
            [way.x, -way.y].map(|part| past(STICK_DEAD_ZONE, part))
        })
    }
}
