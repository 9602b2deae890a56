//! The benchmark scenes, as plain data that every engine and every target builds alike.
//!
//! Lengths are whole millimetres, which no engine has to round. Every scene has 60 steps a second,
//! gravity 9.81 m/s², friction 0.5 and density 1000 kg/m³, and nothing sleeps.

#![no_std]

pub mod bowl;
#[cfg(feature = "truestep")]
mod world;

/// Millimetres in a metre.
pub const METRE: i32 = 1000;

const CUBE: Solid = Solid::Box { size: [METRE; 3] };
const BALL: Solid = Solid::Sphere { radius: METRE / 2 };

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

/// A scene made of loose bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    /// 210 cubes of 1 m, 20 at the base and one deep, touching, on a static box.
    Pyramid,
    /// 256 spheres that fall 2 m and roll into the middle of [`bowl`].
    Avalanche,
    /// The pyramid with 4 at the base: 10 cubes.
    MiniPyramid,
    /// 16 spheres in four layers, in a pit 4 m square.
    MiniPit,
}

impl Scene {
    /// The scene that the benchmark tables call `name`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "pyramid" => Some(Self::Pyramid),
            "avalanche" => Some(Self::Avalanche),
            "mini-pyramid" => Some(Self::MiniPyramid),
            "mini-pit" => Some(Self::MiniPit),
            _ => None,
        }
    }

    /// How many steps are measured.
    pub const fn steps(self) -> u32 {
        match self {
            Self::Pyramid | Self::Avalanche => 600,
            Self::MiniPyramid | Self::MiniPit => 300,
        }
    }

    /// Calls `add` with each body. The last one of a pyramid is its top cube.
    pub fn parts(self, add: &mut dyn FnMut(Part)) {
        match self {
            Self::Pyramid => pyramid(20, add),
            Self::Avalanche => avalanche(add),
            Self::MiniPyramid => pyramid(4, add),
            Self::MiniPit => mini_pit(add),
        }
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
    const PITCH: i32 = 3 * METRE;
    const DROP: i32 = 2 * METRE;

    add(Part::fixed(Solid::Bowl, [0; 3]));
    let along = |index| index * PITCH - (SIDE - 1) * PITCH / 2;
    for z in (0..SIDE).map(along) {
        for x in (0..SIDE).map(along) {
            add(Part::dynamic(BALL, [x, bowl::height(x, z) + DROP, z]));
        }
    }
}

fn mini_pit(add: &mut dyn FnMut(Part)) {
    const WIDTH: i32 = 4 * METRE;
    const DEPTH: i32 = 6 * METRE;
    const PITCH: i32 = 1100;
    const LOWEST: i32 = 600;
    const ODD_LAYER_SHIFT: i32 = 250;

    add(floor());
    for side in [-1, 1] {
        let out = side * (WIDTH + METRE) / 2;
        let length = WIDTH + 2 * METRE;
        let wall = |size, position| Part::fixed(Solid::Box { size }, position);
        add(wall([METRE, DEPTH, length], [out, DEPTH / 2, 0]));
        add(wall([length, DEPTH, METRE], [0, DEPTH / 2, out]));
    }
    for layer in 0..4 {
        let along = [-PITCH / 2, PITCH / 2].map(|at| at + layer % 2 * ODD_LAYER_SHIFT);
        for z in along {
            for x in along {
                add(Part::dynamic(BALL, [x, LOWEST + layer * PITCH, z]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_have_the_stated_number_of_moving_bodies() {
        for (name, expected) in [
            ("pyramid", 210),
            ("avalanche", 256),
            ("mini-pyramid", 10),
            ("mini-pit", 16),
        ] {
            let mut moving = 0;
            let scene = Scene::named(name).unwrap();
            scene.parts(&mut |part| moving += u32::from(part.moves));
            assert_eq!(moving, expected, "{name}");
        }
    }

    #[test]
    fn the_last_cube_of_the_pyramid_is_its_apex() {
        let mut last = None;
        Scene::Pyramid.parts(&mut |part| last = Some(part.position));
        assert_eq!(last, Some([0, 19_500, 0]));
    }
}
