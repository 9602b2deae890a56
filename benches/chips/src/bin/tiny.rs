//! Measures `tiny`.

#![no_std]
#![no_main]

#[truestep_board::entry]
fn main() -> ! {
    bench_chips::run(bench_scenes::Scene::Tiny)
}
