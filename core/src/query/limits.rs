//! The ranges of queries.
