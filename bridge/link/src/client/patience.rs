use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{LinkError, lock};

const INTERRUPT_CHECK: Duration = Duration::from_millis(50);

/// How long a call may wait, and what may cut that short.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    pub timeout: Duration,
    /// Asked now and then during a long wait, with no lock held. Once true, the call fails as interrupted.
    pub interrupted: Option<&'a dyn Fn() -> bool>,
}

impl From<Duration> for Patience<'_> {
    fn from(timeout: Duration) -> Self {
        Self { timeout, interrupted: None }
    }
}

impl Patience<'_> {
    pub(super) fn wait_until<'m, T>(
        self,
        (mutex, changed): (&'m Mutex<T>, &Condvar),
        what: &str,
        ready: impl Fn(&T) -> bool,
    ) -> Result<MutexGuard<'m, T>, LinkError> {
        let started = Instant::now();
        loop {
            let left = self.timeout.saturating_sub(started.elapsed());
            let slice = if self.interrupted.is_some() { left.min(INTERRUPT_CHECK) } else { left };
            let waited = changed.wait_timeout_while(lock(mutex), slice, |state| !ready(state));
            let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if ready(&state) {
                return Ok(state);
            }
            drop(state);
            if self.interrupted.is_some_and(|interrupted| interrupted()) {
                return Err(LinkError::Interrupted);
            }
            if started.elapsed() >= self.timeout {
                return Err(LinkError::Timeout { what: what.into(), after: self.timeout });
            }
        }
    }
}
