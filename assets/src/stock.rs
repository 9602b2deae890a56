//! The kinds of ground that a land cover may name with no `[[material]]`.

use truestep::{Material, Real, real};
use truestep_game::art::Finish;

pub(crate) struct Stock {
    pub name: &'static str,
    pub friction: Real,
    pub rolling_resistance: Real,
    /// These three run from 0 to 1.
    pub shine: Real,
    pub albedo: Real,
    pub tracks: Real,
    pub colour: [u8; 3],
}

macro_rules! stock {
    ($($name:literal: $friction:literal, $rolling:literal, $shine:literal, $albedo:literal, $tracks:literal, $colour:literal;)+) => {
        &[$(Stock {
            name: $name,
            friction: real!($friction),
            rolling_resistance: real!($rolling),
            shine: real!($shine),
            albedo: real!($albedo),
            tracks: real!($tracks),
            colour: {
                let [_, colour @ ..] = u32::to_be_bytes($colour);
                colour
            },
        }),+]
    };
}

/// Rough values, not measured ones. A pair of bodies has the geometric mean of their frictions, so the jeep's tyres
/// grip with the root of 0.8 times these: 0.15 on ice, 0.6 on sand.
pub(crate) const ALL: &[Stock] = stock! {
    "dirt": 0.8, 0.03, 0, 1, 0.6, 0x8c6a42;
    "grass": 0.45, 0.06, 0, 1, 0.5, 0x698a42;
    "sand": 0.45, 0.2, 0, 1, 0.9, 0xdcc68c;
    "mud": 0.2, 0.15, 0.2, 1, 1, 0x54402c;
    "rock": 1, 0.02, 0.05, 1, 0, 0x85807a;
    "road": 1, 0.01, 0.05, 1, 0, 0x45464a;
    "snow": 0.11, 0.05, 0.15, 1, 0.8, 0xf4f6fa;
    "ice": 0.03, 0.01, 0.8, 0.6, 0, 0xb4dcee;
    "water": 0.2, 0.25, 0.9, 1, 0, 0x2a6496;
    "snowy ice": 0.07, 0.03, 0.3, 0.9, 0.4, 0xe4f0f8;
};

pub(crate) fn find(name: &str) -> Option<&'static Stock> {
    ALL.iter()
        .find(|stock| stock.name.eq_ignore_ascii_case(name))
}

pub(crate) fn names() -> Vec<&'static str> {
    ALL.iter().map(|stock| stock.name).collect()
}

pub(crate) fn in_255ths(share: Real) -> u8 {
    (share * 255).round().to_num()
}

impl Stock {
    #[cfg(feature = "import")]
    pub fn is_water(&self) -> bool {
        self.name == "water"
    }

    pub fn material(&self) -> Material {
        Material::new()
            .friction(self.friction)
            .rolling_resistance(self.rolling_resistance)
    }

    pub fn finish(&self) -> Finish {
        let mut finish = Finish::default();
        (finish.colour, finish.shine) = (Some(self.colour), in_255ths(self.shine));
        finish.ground.mirror = u8::MAX - in_255ths(self.albedo);
        finish.ground.tracks = Some(in_255ths(self.tracks));
        finish
    }
}
