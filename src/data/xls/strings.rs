//! Steps through an XLS file's shared strings, to find those with words in another font.

use super::BiffRecord;

const CONTINUATION: u16 = 0x003C;
/// The counts that come before the first string.
const HEADER_BYTES: usize = 8;

/// Flags of a string.
const WIDE: usize = 0x01;
const PHONETIC: usize = 0x04;
const RICH: usize = 0x08;

/// The numbers of the strings that change font. The table starts in the first of the `records`.
pub(super) fn emphatic(records: &[BiffRecord]) -> Vec<u32> {
    let mut table = StringTable {
        rest: records[0].data.get(HEADER_BYTES..).unwrap_or_default(),
        later: &records[1..],
    };
    let strings = std::iter::from_fn(|| table.skip_string()).zip(0..);
    let emphatic = strings.filter(|(runs, _)| *runs > 0);
    emphatic.map(|(_, number)| number).collect()
}

struct StringTable<'a> {
    /// What is left of the current record.
    rest: &'a [u8],
    later: &'a [BiffRecord<'a>],
}

impl StringTable<'_> {
    /// Gives how many times the string changes its font. `None` at the end of the table.
    fn skip_string(&mut self) -> Option<usize> {
        let mut letters = self.number(2)?;
        let mut flags = self.number(1)?;
        let runs = self.number(if flags & RICH == 0 { 0 } else { 2 })?;
        let phonetic_bytes = self.number(if flags & PHONETIC == 0 { 0 } else { 4 })?;
        loop {
            let width = 1 + (flags & WIDE);
            let here = letters.min(self.rest.len() / width);
            self.rest = &self.rest[here * width..];
            letters -= here;
            if letters == 0 {
                break;
            }
            // Letters that go on in another record start with their width again.
            self.next_record()?;
            flags = self.number(1)?;
        }
        for _ in 0..(runs * 4).saturating_add(phonetic_bytes) {
            self.number(1)?;
        }
        Some(runs)
    }

    /// Reads a little-endian number of this many bytes.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        let mut number = 0;
        for place in 0..bytes {
            while self.rest.is_empty() {
                self.next_record()?;
            }
            number |= usize::from(*self.rest.split_off_first()?) << (8 * place);
        }
        Some(number)
    }

    fn next_record(&mut self) -> Option<()> {
        let next = self.later.split_off_first()?;
        self.rest = next.data;
        (next.kind == CONTINUATION).then_some(())
    }
}
