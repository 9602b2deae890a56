//! The benchmark scenes, as plain data that every engine and every target builds alike.
//!
//! Lengths are whole millimetres, which no engine has to round. Every scene has 60 steps a second,
//! gravity 9.81 m/s², friction 0.5 and density 1000 kg/m³, and nothing sleeps.

#![no_std]

pub mod bowl;
mod pliable;
#[cfg(feature = "truestep")]
mod world;

pub use pliable::{Jelly, Sheet};

/// Millimetres in a metre.
pub const METRE: i32 = 1000;

const CUBE: Solid = Solid::Box { size: [METRE; 3] };
const BALL: Solid = Solid::Sphere { radius: METRE / 2 };
const PILL: Solid = Solid::Capsule {
    radius: METRE / 4,
    length: METRE / 2,
};
/// Knots along each edge of the net.
const NET_SIDE: i32 = 32;

/// The shape of a [`Part`], centred on its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// A sphere.
    Sphere {
        /// In millimetres.
        radius: i32,
    },
    /// A box.
    Box {
        /// Full edges, in millimetres.
        size: [i32; 3],
    },
    /// A capsule along y.
    Capsule {
        /// In millimetres.
        radius: i32,
        /// Between the centres of its caps, in millimetres.
        length: i32,
    },
    /// The height field of [`bowl`].
    Bowl,
}

/// One body of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// Its shape.
    pub solid: Solid,
    /// In millimetres.
    pub position: [i32; 3],
    /// Dynamic, or else static.
    pub moves: bool,
}

impl Part {
    fn fixed(solid: Solid, position: [i32; 3]) -> Self {
        Self {
            solid,
            position,
            moves: false,
        }
    }

    fn dynamic(solid: Solid, position: [i32; 3]) -> Self {
        Self {
            solid,
            position,
            moves: true,
        }
    }
}

/// A ball joint of a scene. Its bodies do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tie {
    /// Its bodies, counted in the order of [`Scene::parts`].
    pub parts: [usize; 2],
    /// Its anchor from the centre of each, in millimetres.
    pub anchors: [[i32; 3]; 2],
}

/// A scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    /// 210 cubes of 1 m, 20 at the base and one deep, touching, on a static box.
    Pyramid,
    /// 1,000 spheres, cubes and capsules that fall into a pit 14 m square.
    Pile,
    /// The pile on ten times the floor: 10,000 bodies in a pit of 56 m by 35 m.
    BigPile,
    /// 32 x 32 spheres on ball joints, which swing down from their static first row.
    Net,
    /// The net without its joints across: 32 chains of 31 spheres.
    Chains,
    /// 256 spheres that fall 2 m and roll into the middle of [`bowl`].
    Avalanche,
    /// The pyramid with 4 at the base: 10 cubes.
    MiniPyramid,
    /// 16 spheres in four layers, in a pit 4 m square.
    MiniPit,
    /// A sphere that rolls off a cube and into another sphere.
    Tiny,
    /// A cloth of 32 x 32 nodes that falls over a static sphere.
    Drape,
    /// A soft cube of 6 x 6 x 6 nodes that falls 10 cm to the ground.
    Jelly,
    /// A cube of 4,096 particles of water, let go at one end of a tank three times as long.
    DamBreak,
    /// A flag of 8 x 8 nodes in a wind of 8 m/s.
    Flag,
}

impl Scene {
    /// The scene that the benchmark tables call `name`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "pyramid" => Some(Self::Pyramid),
            "pile" => Some(Self::Pile),
            "big-pile" => Some(Self::BigPile),
            "net" => Some(Self::Net),
            "chains" => Some(Self::Chains),
            "avalanche" => Some(Self::Avalanche),
            "mini-pyramid" => Some(Self::MiniPyramid),
            "mini-pit" => Some(Self::MiniPit),
            "tiny" => Some(Self::Tiny),
            "drape" => Some(Self::Drape),
            "jelly" => Some(Self::Jelly),
            "dam-break" => Some(Self::DamBreak),
            "flag" => Some(Self::Flag),
            _ => None,
        }
    }

    /// How many steps are measured.
    pub const fn steps(self) -> u32 {
        match self {
            Self::Pyramid
            | Self::Pile
            | Self::BigPile
            | Self::Net
            | Self::Chains
            | Self::Avalanche
            | Self::Drape
            | Self::Jelly
            | Self::DamBreak => 600,
            Self::MiniPyramid | Self::MiniPit | Self::Tiny | Self::Flag => 300,
        }
    }

    /// Calls `add` with each body. The last one of a pyramid is its top cube.
    pub fn parts(self, add: &mut dyn FnMut(Part)) {
        match self {
            Self::Pyramid => pyramid(20, add),
            Self::Avalanche => avalanche(add),
            Self::MiniPyramid => pyramid(4, add),
            Self::MiniPit => mini_pit(add),
            Self::Tiny => tiny(add),
            Self::Pile => pile([10, 10], add),
            Self::BigPile => pile([40, 25], add),
            Self::Net | Self::Chains => net(add),
            Self::Drape => {
                add(floor());
                add(Part::fixed(BALL, [0, METRE / 2, 0]));
            }
            Self::Jelly | Self::Flag => add(floor()),
            Self::DamBreak => pit([2400, 800], 4 * METRE, add),
        }
    }

    /// Each joint. None is between two static bodies.
    pub fn ties(self) -> impl Iterator<Item = Tie> {
        let side = NET_SIDE as usize;
        let knots = if matches!(self, Self::Net | Self::Chains) {
            side * side
        } else {
            0
        };
        (side..knots).flat_map(move |knot| {
            let tie = |from: usize, half: [i32; 3]| Tie {
                parts: [from, knot],
                anchors: [half, half.map(|part| -part)],
            };
            let beside =
                (self == Self::Net && knot % side > 0).then(|| tie(knot - 1, [METRE / 2, 0, 0]));
            beside
                .into_iter()
                .chain([tie(knot - side, [0, 0, METRE / 2])])
        })
    }
}

/// A slab whose top is at y = 0.
fn floor() -> Part {
    let size = [100 * METRE, METRE, 100 * METRE];
    Part::fixed(Solid::Box { size }, [0, -METRE / 2, 0])
}

fn pyramid(base: i32, add: &mut dyn FnMut(Part)) {
    add(floor());
    for row in 0..base {
        let cubes = base - row;
        for cube in 0..cubes {
            let x = cube * METRE - (cubes - 1) * METRE / 2;
            add(Part::dynamic(CUBE, [x, row * METRE + METRE / 2, 0]));
        }
    }
}

fn avalanche(add: &mut dyn FnMut(Part)) {
    const SIDE: i32 = 16;
    const SPACING: i32 = 3 * METRE;
    const DROP: i32 = 2 * METRE;

    add(Part::fixed(Solid::Bowl, [0; 3]));
    let along = |index| index * SPACING - (SIDE - 1) * SPACING / 2;
    for z in (0..SIDE).map(along) {
        for x in (0..SIDE).map(along) {
            add(Part::dynamic(BALL, [x, bowl::height(x, z) + DROP, z]));
        }
    }
}

/// The distance between neighbours that are dropped into a pit, and the shift of every other layer.
const PITCH: i32 = 1100;
const ODD_LAYER_SHIFT: i32 = 250;

fn pit([width, length]: [i32; 2], depth: i32, add: &mut dyn FnMut(Part)) {
    add(floor());
    for side in [-1, 1] {
        let [x, z] = [width, length].map(|inside| side * (inside + METRE) / 2);
        let wall = |size, position| Part::fixed(Solid::Box { size }, position);
        add(wall([METRE, depth, length + 2 * METRE], [x, depth / 2, 0]));
        add(wall([width + 2 * METRE, depth, METRE], [0, depth / 2, z]));
    }
}

fn pile([columns, rows]: [i32; 2], add: &mut dyn FnMut(Part)) {
    const LAYERS: i32 = 10;
    /// The width of pit for each column and row.
    const ROOM: i32 = 1400;

    pit([columns * ROOM, rows * ROOM], 14 * METRE, add);
    for index in 0..columns * rows * LAYERS {
        let layer = index / (columns * rows);
        let along = |at, count| at * PITCH - (count - 1) * PITCH / 2 + layer % 2 * ODD_LAYER_SHIFT;
        let x = along(index % columns, columns);
        let z = along(index / columns % rows, rows);
        let solid = [BALL, CUBE, PILL][index as usize % 3];
        add(Part::dynamic(solid, [x, METRE + layer * PITCH, z]));
    }
}

fn net(add: &mut dyn FnMut(Part)) {
    for row in 0..NET_SIDE {
        for column in 0..NET_SIDE {
            add(Part {
                solid: Solid::Sphere { radius: METRE / 5 },
                position: [column * METRE, 0, row * METRE],
                moves: row > 0,
            });
        }
    }
}

fn mini_pit(add: &mut dyn FnMut(Part)) {
    const LOWEST: i32 = 600;

    pit([4 * METRE; 2], 6 * METRE, add);
    for layer in 0..4 {
        let along = [-PITCH / 2, PITCH / 2].map(|at| at + layer % 2 * ODD_LAYER_SHIFT);
        for z in along {
            for x in along {
                add(Part::dynamic(BALL, [x, LOWEST + layer * PITCH, z]));
            }
        }
    }
}

fn tiny(add: &mut dyn FnMut(Part)) {
    add(floor());
    add(Part::dynamic(CUBE, [0, METRE / 2, 0]));
    add(Part::dynamic(BALL, [600, 2 * METRE, 0]));
    add(Part::dynamic(BALL, [3 * METRE, METRE / 2, 300]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_have_the_stated_number_of_moving_bodies() {
        for (name, expected) in [
            ("pyramid", 210),
            ("pile", 1000),
            ("big-pile", 10_000),
            ("net", 31 * 32),
            ("avalanche", 256),
            ("mini-pyramid", 10),
            ("mini-pit", 16),
            ("tiny", 3),
        ] {
            let mut moving = 0;
            let scene = Scene::named(name).unwrap();
            scene.parts(&mut |part| moving += u32::from(part.moves));
            assert_eq!(moving, expected, "{name}");
        }
    }

    #[test]
    fn each_tie_of_the_net_starts_closed() {
        let mut positions = [[0; 3]; 1024];
        let mut places = positions.iter_mut();
        Scene::Net.parts(&mut |part| *places.next().unwrap() = part.position);
        for Tie { parts, anchors } in Scene::Net.ties() {
            let end = |side: usize| [0, 1, 2].map(|i| positions[parts[side]][i] + anchors[side][i]);
            assert_eq!(end(0), end(1));
        }
        assert_eq!(Scene::Net.ties().count(), 31 * 32 + 31 * 31);
        assert_eq!(Scene::Chains.ties().count(), 31 * 32);
    }

    #[test]
    fn the_last_cube_of_the_pyramid_is_its_apex() {
        let mut last = None;
        Scene::Pyramid.parts(&mut |part| last = Some(part.position));
        assert_eq!(last, Some([0, 19_500, 0]));
    }
}
