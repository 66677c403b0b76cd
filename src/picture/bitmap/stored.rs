//! A bitmap's bytes, which need not be in memory between its uses.

use std::sync::Arc;

use super::DecodeResult;
use crate::base::limits;
use crate::frame::Fingerprint;
use crate::source::Place;

/// Why bytes that were released cannot be read again.
pub const CHANGED: &str = "it was changed or removed while cutdeck was using it";

/// Up to this many bytes stay in memory, which is quicker than reading them again.
const HELD_BYTES: usize = 500_000;

/// What was done to a file's bytes when it was first read.
pub type Preparation = fn(Vec<u8>) -> DecodeResult<Vec<u8>>;

/// Bytes that are the same whenever they are asked for: a file that has changed is an error.
pub struct StoredBytes {
    fingerprint: Fingerprint,
    length: usize,
    location: ByteLocation,
}

enum ByteLocation {
    InMemory(Arc<Vec<u8>>),
    InFile(Place, Preparation),
}

impl StoredBytes {
    /// Holds the bytes until [`Self::release_to`] is called.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            fingerprint: Fingerprint::of_bytes(&bytes),
            length: bytes.len(),
            location: ByteLocation::InMemory(Arc::new(bytes)),
        }
    }

    /// Frees the bytes, if they are many. `prepare` must make them again from those of `file`.
    pub fn release_to(&mut self, file: &Place, prepare: Preparation) {
        if self.length > HELD_BYTES {
            self.location = ByteLocation::InFile(file.clone(), prepare);
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The bytes, read again if they were released.
    pub fn bytes(&self) -> DecodeResult<Arc<Vec<u8>>> {
        let (file, prepare) = match &self.location {
            ByteLocation::InMemory(bytes) => return Ok(bytes.clone()),
            ByteLocation::InFile(file, prepare) => (file, prepare),
        };
        let read = file.read(limits::ASSET_BYTES).map_err(|_| CHANGED)?;
        let mut bytes = prepare(read).map_err(|_| CHANGED)?;
        if Fingerprint::of_bytes(&bytes) != self.fingerprint {
            return Err(CHANGED.to_owned());
        }
        // A phone may have put a whole film after the picture.
        bytes.shrink_to_fit();
        Ok(Arc::new(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::MemoryWorld;

    fn released(bytes: Vec<u8>, now_in_file: &[u8], path: &str) -> StoredBytes {
        let world = MemoryWorld::holding(&[("a.jpg", now_in_file)]);
        let mut stored = StoredBytes::new(bytes);
        stored.release_to(&Place::new(&world, path), Ok);
        stored
    }

    #[test]
    fn a_file_that_changes_or_goes_between_two_reads_is_an_error() {
        let first = vec![1; HELD_BYTES + 1];
        let same = released(first.clone(), &first, "a.jpg");
        assert!(*same.bytes().unwrap() == first);

        let changed = released(first.clone(), &vec![2; first.len()], "a.jpg");
        assert_eq!(changed.bytes().unwrap_err(), CHANGED);
        let gone = released(first.clone(), &first, "b.jpg");
        assert_eq!(gone.bytes().unwrap_err(), CHANGED);
    }
}
