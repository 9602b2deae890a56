//! What the fuzzer does with its bytes. No bytes may cause a panic, an overflow or a hang.
//!
//! Each target first mends the checksums, since it is what lies behind those that needs the test.

mod calls;
mod framing;
mod noise;
mod packets;
mod stored;
mod text;

/// A reader, or the engine's API.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// As `cargo xtask fuzz` knows it.
    pub name: &'static str,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether the bytes were accepted.
    pub run: fn(&[u8]) -> bool,
}

/// All of them.
pub const TARGETS: [Target; 7] = [
    Target {
        name: "level",
        seeds: stored::levels,
        run: stored::level,
    },
    Target {
        name: "replay",
        seeds: stored::replays,
        run: stored::replay,
    },
    Target {
        name: "save",
        seeds: stored::saves,
        run: stored::save,
    },
    Target {
        name: "source",
        seeds: text::sources,
        run: text::source,
    },
    Target {
        name: "grid",
        seeds: text::grids,
        run: text::grid,
    },
    Target {
        name: "packets",
        seeds: packets::seeds,
        run: packets::meddle,
    },
    Target {
        name: "calls",
        seeds: calls::seeds,
        run: calls::call,
    },
];

fn root() -> &'static std::path::Path {
    concat!(env!("CARGO_MANIFEST_DIR"), "/..").as_ref()
}
