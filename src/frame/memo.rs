//! A cache that holds a costly value for as long as it goes on being used.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Fingerprint;

/// Values by the fingerprint of all that they were made from.
pub struct Memo<V>(Mutex<Generations<V>>);

struct Generations<V> {
    /// The values that were stored or read since the last eviction.
    young: FxHashMap<Fingerprint, V>,
    old: FxHashMap<Fingerprint, V>,
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(Mutex::new(Generations {
            young: FxHashMap::default(),
            old: FxHashMap::default(),
        }))
    }
}

impl<V: Clone> Memo<V> {
    fn lock(&self) -> MutexGuard<'_, Generations<V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reading a value makes it survive the next eviction.
    pub fn get(&self, key: Fingerprint) -> Option<V> {
        let mut cache = self.lock();
        if let Some(value) = cache.old.remove(&key) {
            cache.young.entry(key).or_insert(value);
        }
        cache.young.get(&key).cloned()
    }

    /// Adds a value, or replaces the one with that key.
    pub fn put(&self, key: Fingerprint, value: V) {
        self.lock().young.insert(key, value);
    }

    /// The sum of `weigh` over the values that have been used since the last eviction.
    pub fn weight_in_use(&self, weigh: impl Fn(&V) -> usize) -> usize {
        self.lock().young.values().map(weigh).sum()
    }

    /// Evicts what has not been used since the last call.
    pub fn evict_unused(&self) {
        let mut cache = self.lock();
        cache.old = std::mem::take(&mut cache.young);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_used_between_two_evictions_is_kept() {
        let used = Fingerprint::of_bytes(b"used");
        let unused = Fingerprint::of_bytes(b"unused");
        let memo = Memo::default();
        memo.put(used, 1);
        memo.put(unused, 2);
        memo.evict_unused();
        assert_eq!(memo.get(used), Some(1));
        assert_eq!(memo.weight_in_use(|&value| value), 1);
        memo.evict_unused();
        assert_eq!(memo.get(used), Some(1));
        assert_eq!(memo.get(unused), None);
    }
}
