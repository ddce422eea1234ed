use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

/// Lets other threads tell the frame thread that a tick has work to do. Clones share one signal.
#[derive(Clone, Default)]
pub(crate) struct Wake(Arc<(Mutex<bool>, Condvar)>);

impl Wake {
    pub(crate) fn wake(&self) {
        let (is_woken, signal) = &*self.0;
        *is_woken.lock().unwrap_or_else(PoisonError::into_inner) = true;
        signal.notify_all();
    }

    /// Returns once woken, at once if that happened since the last wait, or else after `timeout`.
    pub(crate) fn wait(&self, timeout: Duration) {
        let (is_woken, signal) = &*self.0;
        let guard = is_woken.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = signal.wait_timeout_while(guard, timeout, |is_woken| !*is_woken);
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}
