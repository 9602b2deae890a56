//! Rays, sweeps, overlaps and points, asked of a world.
