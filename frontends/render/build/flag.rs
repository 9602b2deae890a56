//! Records the goal's flag: a cloth in the engine's wind, cut into a loop.

use truestep::{Air, Capacity, Error, ForceField, SoftDef, Vec3, World, WorldDef, real, vec3};

/// These are those of `src/model/flag.rs`.
const NODES: [u32; 2] = [13, 9];
const FRAMES: usize = 36;
const UNITS_PER_METRE: f32 = 4096.0;

const STEPS_PER_FRAME: usize = 5;
/// The frames that pass before it flies steadily, and those over which the loop's end becomes its start.
const SETTLING: usize = 60;
const FADE: usize = 10;

/// For each frame and node, three little-endian `i16`s from the top of the pole.
pub fn record() -> Result<Vec<u8>, Error> {
    let pole: Vec<_> = (0..NODES[1]).map(|row| row * NODES[0]).collect();
    // It flies diagonally, so that it shows from along either axis.
    let cloth = SoftDef::cloth([vec3!(1.89, 0, 2.52), vec3!(0, -2.1, 0)], NODES)
        .mass(real!(1.2))
        .pinned(&pole);
    let capacity = Capacity::new()
        .force_fields(1)
        .deformable_bytes(cloth.bytes_needed());
    let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    world.add_force_field(ForceField::air(Air::new().wind(vec3!(7.2, 0.6, 9.6))))?;
    let id = world.add_deformable(cloth)?;
    let mut frames: Vec<Vec<f32>> = Vec::new();
    for _ in 0..SETTLING + FRAMES + FADE {
        (0..STEPS_PER_FRAME).for_each(|_| _ = world.step());
        let parts = world.soft(id)?.positions().flat_map(Vec3::to_array);
        frames.push(parts.map(|part| part.to_num()).collect());
    }
    let frames = &frames[SETTLING..];
    let parts = (0..FRAMES).flat_map(|frame| {
        let (late, share) = (
            &frames[FRAMES + frame.min(FADE - 1)],
            (frame as f32 / FADE as f32).min(1.0),
        );
        let pairs = late.iter().zip(&frames[frame]);
        pairs.map(move |(late, own)| late + (own - late) * share)
    });
    Ok(parts
        .flat_map(|part| ((part * UNITS_PER_METRE) as i16).to_le_bytes())
        .collect())
}
