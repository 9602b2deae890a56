//! `churn STEPS LANES` prints the digest.

use std::error::Error;

use truestep::Lanes;

fn main() -> Result<(), Box<dyn Error>> {
    let [steps, name] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: churn STEPS LANES".into());
    };
    let lanes = [Lanes::Scalar, Lanes::widest()]
        .into_iter()
        .find(|lanes| lanes.name() == name);
    let lanes = lanes.ok_or_else(|| format!("this processor has no {name} lanes"))?;
    println!("{:016x}", truestep_churn::churn(steps.parse()?, lanes)?);
    Ok(())
}
