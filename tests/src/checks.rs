//! Assertions on floats.

/// Fails unless `$got` is within `$tolerance` of `$want`.
#[macro_export]
macro_rules! assert_near {
    ($got:expr, $want:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (got, want, tolerance): (f64, f64, f64) = ($got, $want, $tolerance);
        let context = [$(format!($($context)+),)? stringify!($got).to_owned()].join(": ");
        assert!((got - want).abs() <= tolerance, "{context} is {got}, should be {want} ± {tolerance}");
    }};
}

/// Fails unless `$got` is at most `$limit`.
#[macro_export]
macro_rules! assert_below {
    ($got:expr, $limit:expr $(, $($context:tt)+)?) => {{
        let (got, limit): (f64, f64) = ($got, $limit);
        let context = [$(format!($($context)+),)? stringify!($got).to_owned()].join(": ");
        assert!(got <= limit, "{context} is {got}, should be at most {limit}");
    }};
}

/// Fails once, with every case of a table that failed.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    /// Notes the case if `got` is over `limit`.
    pub fn below(&mut self, got: f64, limit: f64, case: std::fmt::Arguments<'_>) {
        if got > limit || got.is_nan() {
            self.0
                .push(format!("{case}: {got:.5}, should be at most {limit}"));
        }
    }

    /// Fails if any case was noted.
    pub fn finish(self) {
        assert!(
            self.0.is_empty(),
            "{} faults:\n{}",
            self.0.len(),
            self.0.join("\n")
        );
    }
}
