//! Waits for a deck's files to change.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::source::Watchlist;

const INTERVAL: Duration = Duration::from_millis(25);
/// Lets an editor finish a save that takes several steps.
const SETTLE: Duration = Duration::from_millis(15);

/// Looks at the files by path, which works the same for editors that save by renaming, for files
/// that do not exist yet, and on network drives, where change notifications do not.
pub fn wait_for_change(watchlist: &Watchlist) {
    loop {
        let start = Instant::now();
        if watchlist.has_changed() {
            return sleep(SETTLE);
        }
        // With thousands of pictures, looking takes at most a tenth of the time.
        sleep(INTERVAL.max(start.elapsed() * 10));
    }
}
