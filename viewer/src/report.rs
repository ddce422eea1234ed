//! Messages on standard error. Unlike `eprintln!`, these survive a closed pipe, as when Maya quits before its viewer.

use std::fmt::Display;
use std::io::{Write, stderr};

pub(crate) fn line(message: impl Display) {
    let _ = stderr().write_all(format!("{message}\n").as_bytes());
}

pub(crate) fn error(error: &anyhow::Error) {
    line(format_args!("error: {error:#}"));
}
