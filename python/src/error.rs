use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    sacbe,
    Error,
    PyException,
    "Anything that Sacbe refuses or cannot do. Its text names the cause."
);

/// A `sacbe.Error`.
pub(crate) fn error(cause: impl Display) -> PyErr {
    Error::new_err(cause.to_string())
}

/// Turns a panic into a `sacbe.Error`. pyo3's own exception for one would pass through `except Exception`.
pub(crate) fn guard<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Err(error(format!("internal error in Sacbe, please report it: {}", cause.unwrap_or("no message"))))
    })
}
