use std::cell::Cell;
use std::time::Duration;

use pyo3::prelude::*;
use sacbe_link::{LinkError, Patience};

use crate::error::error;

/// A timeout from seconds. Infinity is none.
pub(crate) fn timeout(seconds: &Bound<'_, PyAny>) -> PyResult<Duration> {
    match seconds.extract::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err(error(format!("a timeout must be a number of seconds, 0 or more, not {seconds:?}"))),
    }
}

/// Runs a call that may wait, with the GIL released. What a signal handler raises, as Ctrl-C's does, ends the wait.
pub(crate) fn wait<T: Send>(
    py: Python<'_>,
    timeout: Duration,
    call: impl FnOnce(Patience<'_>) -> Result<T, LinkError> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let raised = Cell::new(None);
        let interrupted = || Python::attach(|py| py.check_signals().map_err(|it| raised.set(Some(it))).is_err());
        let result = call(Patience { timeout, interrupted: Some(&interrupted) });
        result.map_err(|cause| raised.take().unwrap_or_else(|| error(cause)))
    })
}
