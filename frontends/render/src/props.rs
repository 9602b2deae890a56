//! Fits a stock model to the box around a body's shape.

use glam::{Affine3A, Mat3, Vec3};
use truestep_game::art::Prop;

use crate::colour::hex;
use crate::{Colour, Item, Model, Part, Solid};

const STONE: Colour = hex(0x8e8880);
const TIMBER: Colour = hex(0xb48a56);
const BARK: Colour = hex(0x5e4630);
const LEAVES: Colour = hex(0x4c7c30);

/// A body that is drawn as a stock model.
pub(crate) struct Dressed {
    pub prop: Prop,
    /// At the middle of the box.
    pub place: Affine3A,
    pub size: Vec3,
    pub colour: Option<Colour>,
    pub seed: u32,
    /// How much snow lies on it, from 0 to 1.
    pub snow: f32,
}

impl Dressed {
    pub fn draw(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        let Self {
            place,
            size,
            seed,
            snow,
            ..
        } = *self;
        let part =
            |model, scale, usual| Part::new(model, place, scale, self.colour.unwrap_or(usual));
        let mut show = |parts: &[Part<'_>], radius: f32| {
            visit(&Item::Solid(Solid::new(
                parts,
                place.translation.into(),
                radius,
            )));
        };
        let trunk = Part::new(Model::Rod, place, (size / 2.0).with_y(size.y), BARK);
        let (crown, reach) = (Vec3::splat(size.y), 0.66 * size.length());
        match self.prop {
            Prop::Pine => show(
                &[trunk, part(Model::Pine { seed, snow }, crown, LEAVES)],
                reach,
            ),
            Prop::Oak => show(&[trunk, part(Model::Oak { seed }, crown, LEAVES)], reach),
            Prop::Hidden => {}
            Prop::Ball | Prop::StripedBall => {
                let is_striped = self.prop == Prop::StripedBall;
                show(
                    &[part(
                        Model::PoolBall { is_striped },
                        size / 2.0,
                        Colour::ONE,
                    )],
                    size.max_element() / 2.0,
                );
            }
            Prop::Plank => {
                let mut plank = part(Model::Plank { seed }, size, TIMBER);
                plank.transform *= Affine3A::from_mat3(along_the_grain(size));
                show(&[plank], 0.52 * size.length());
            }
            _ => show(
                &[part(Model::Rock { seed }, size / 2.0, STONE)],
                0.57 * size.max_element(),
            ),
        }
    }
}

/// Turns x on to the longest edge, and y on to the shortest.
fn along_the_grain(size: Vec3) -> Mat3 {
    let longest = size.max_position();
    let [one, other] = [1, 2].map(|turn| (longest + turn) % 3);
    let (x, y) = (
        Vec3::AXES[longest],
        Vec3::AXES[if size[one] <= size[other] { one } else { other }],
    );
    Mat3::from_cols(x, y, x.cross(y))
}
