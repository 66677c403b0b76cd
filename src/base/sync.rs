//! Sharing between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex even after a panic on another thread, so that work can still be tidied up or saved.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
