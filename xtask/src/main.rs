//! Sacbe's development tasks.
fn main() {}
