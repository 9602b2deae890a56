//! The start of what `cargo xtask churn` runs.

use truestep::Lanes;
use truestep_churn::churn;

#[test]
fn it_is_the_same_on_this_machines_lanes() {
    let [wide, scalar] =
        [Lanes::widest(), Lanes::Scalar].map(|lanes| churn(10_000, lanes).unwrap());
    assert_eq!(wide, scalar);
}
