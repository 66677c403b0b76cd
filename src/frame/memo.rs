//! Keeps what was costly to make, for as long as it goes on being asked for.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Fingerprint;

/// Values by the fingerprint of all that they were made from.
pub struct Memo<V>(Mutex<Generations<V>>);

struct Generations<V> {
    /// Those that were put or asked for since the last ageing.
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

    /// The value, which then outlives the next ageing.
    pub fn get(&self, key: Fingerprint) -> Option<V> {
        let mut kept = self.lock();
        if let Some(value) = kept.old.remove(&key) {
            kept.young.entry(key).or_insert(value);
        }
        kept.young.get(&key).cloned()
    }

    /// Adds a value, or replaces the one with that key.
    pub fn put(&self, key: Fingerprint, value: V) {
        self.lock().young.insert(key, value);
    }

    /// The sum of `weigh` over the values that have been used since the last ageing.
    pub fn weight_in_use(&self, weigh: impl Fn(&V) -> usize) -> usize {
        self.lock().young.values().map(weigh).sum()
    }

    /// Forgets what has not been used since the last time.
    pub fn age(&self) {
        let mut kept = self.lock();
        kept.old = std::mem::take(&mut kept.young);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_used_between_two_ageings_is_kept() {
        let used = Fingerprint::of_bytes(b"used");
        let idle = Fingerprint::of_bytes(b"idle");
        let memo = Memo::default();
        memo.put(used, 1);
        memo.put(idle, 2);
        memo.age();
        assert_eq!(memo.get(used), Some(1));
        assert_eq!(memo.weight_in_use(|&value| value), 1);
        memo.age();
        assert_eq!(memo.get(used), Some(1));
        assert_eq!(memo.get(idle), None);
    }
}
