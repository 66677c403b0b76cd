//! Remembers what a layout's templates gave, since most of them get the same inputs on many cards.
//!
//! A template's result depends only on the names that it looks up, and those are known before it
//! runs. Each name has a hash of all the values that the current card binds to it, so a result is
//! stored under the template and the hashes of its names. Names of the base scope are the same for
//! every card, and need no hash. Lists and tables get none, and their readers are run every time.

use std::any::Any;

use minijinja::value::ValueKind;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::source::{Template, Value};

/// The cache is emptied when it has this many results.
const CAPACITY: usize = 4096;
/// No text of more bytes than this is stored.
const LONGEST_TEXT: usize = 4096;

/// The layer of the scope that binds a name. `card.x` reaches past the inner ones.
#[derive(Clone, Copy)]
pub enum Binder {
    Face,
    Field,
    Derived,
    Layout,
}

/// The hash of one name's values: zero if it is unbound, and `None` if one cannot be hashed.
type NameHash = Option<u128>;

/// A template's address, and the hash of its inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResultKey(usize, u128);

/// The results of one deck's templates, on one thread.
#[derive(Default)]
pub struct TemplateCache {
    /// Each name's index in `hashes`.
    indices: FxHashMap<Box<str>, usize>,
    hashes: Vec<NameHash>,
    /// The indices of the names that each template looks up, by its address.
    inputs: FxHashMap<usize, Vec<usize>>,
    results: FxHashMap<ResultKey, Box<dyn Any>>,
}

impl TemplateCache {
    /// Goes back to earlier `bindings`. With none, every name is unbound.
    pub fn restore(&mut self, bindings: &[NameHash]) {
        self.hashes.fill(Some(0));
        self.hashes[..bindings.len()].copy_from_slice(bindings);
    }

    /// Notes a value that has been added to the scope.
    pub fn bind(&mut self, name: &str, value: &Value, binder: Binder) {
        let index = self.index_of(name);
        self.hashes[index] = combine(self.hashes[index], hash(value, binder));
    }

    /// What is bound now, for `restore`.
    pub fn bindings(&self) -> Vec<NameHash> {
        self.hashes.clone()
    }

    /// The key of the template's result in the current scope, unless it cannot be cached.
    pub fn key(&mut self, template: &Template) -> Option<ResultKey> {
        let address = std::ptr::from_ref(template).addr();
        let Some(inputs) = self.inputs.get(&address) else {
            let inputs = template.lookups().map(|name| self.index_of(name)).collect();
            self.inputs.insert(address, inputs);
            return self.key(template);
        };
        let hashes = inputs.iter().map(|&index| self.hashes[index]);
        Some(ResultKey(address, hashes.fold(Some(0), combine)?))
    }

    /// The result that was stored under `key`.
    pub fn get<T: Any + Clone>(&self, key: ResultKey) -> Option<Option<T>> {
        self.results.get(&key)?.downcast_ref().cloned()
    }

    /// Stores a result, unless it is a long text or an object. A `namespace()` is an object that
    /// templates change, so each card needs its own.
    pub fn insert<T: Any + Clone>(&mut self, key: ResultKey, result: &Option<T>) {
        let any: &dyn Any = result;
        let is_unfit = match (any.downcast_ref(), any.downcast_ref::<Option<String>>()) {
            (Some(Some(value)), _) => {
                Value::as_object(value).is_some()
                    || value.as_str().unwrap_or("").len() > LONGEST_TEXT
            }
            (_, Some(Some(text))) => text.len() > LONGEST_TEXT,
            _ => false,
        };
        if self.results.len() == CAPACITY {
            self.results.clear();
        }
        if !is_unfit {
            self.results.insert(key, Box::new(result.clone()));
        }
    }

    fn index_of(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.into(), self.hashes.len());
            self.hashes.push(Some(0));
            self.hashes.len() - 1
        })
    }
}

/// A hash of two hashes, in order. A mere weighted sum would let two names swap values unnoticed.
fn combine(first: NameHash, second: NameHash) -> NameHash {
    let both = [first?, second?].map(u128::to_le_bytes);
    Some(xxh3_128(both.as_flattened()))
}

/// Values of different types get different hashes, even if they print alike or are equal.
fn hash(value: &Value, binder: Binder) -> NameHash {
    let of = |kind: u64, bytes: &[u8]| Some(xxh3_128_with_seed(bytes, kind * 8 + binder as u64));
    match value.kind() {
        ValueKind::String => of(value.is_safe().into(), value.as_str()?.as_bytes()),
        ValueKind::Bool => of(2, &[value.is_true().into()]),
        ValueKind::Number if value.is_integer() => of(3, &value.as_i64()?.to_le_bytes()),
        ValueKind::Number => of(4, &f64::try_from(value.clone()).ok()?.to_le_bytes()),
        _ => None,
    }
}
