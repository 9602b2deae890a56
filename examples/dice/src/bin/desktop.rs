//! Rolls what the firmware does.

fn main() -> Result<(), truestep::Error> {
    for seed in 1..=3 {
        println!("{}", dice::roll(seed, &mut dice::Tray::new())?);
    }
    Ok(())
}
