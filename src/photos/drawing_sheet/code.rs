//! The QR code that says which deck a sheet is for, and which picture each of its frames is for.

use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};
use xxhash_rust::xxh3::xxh3_64;

use super::DrawingSlot;
use super::geometry::{self, FrameAspect};
use super::perspective::SheetView;
use crate::base::diag::guard_decoder;
use crate::base::geom::Point;

/// The first byte. It is the version of the sheet's geometry too.
const FORMAT: u8 = 1;
/// The side of the code, in modules of one millimetre: QR's version 2.
pub const SIDE: usize = 25;
/// How far a curl of the paper may have moved the code, in quarters of a millimetre.
const DRIFT: i8 = 10;

type ShortHash = [u8; 3];

fn short_hash(name: &str) -> ShortHash {
    let [a, b, c, ..] = xxh3_64(name.as_bytes()).to_le_bytes();
    [a, b, c]
}

/// All that is needed to read one sheet, whatever edition and paper it was printed for.
#[derive(Debug, PartialEq)]
pub struct SheetCode {
    deck: ShortHash,
    pub number: u16,
    pub frames: Vec<FrameCode>,
}

/// What the code says of one frame.
#[derive(Debug, PartialEq)]
pub struct FrameCode {
    picture: ShortHash,
    pub aspect: FrameAspect,
}

impl FrameCode {
    /// Whether the frame was printed for this picture.
    pub fn is_for(&self, slot: &DrawingSlot) -> bool {
        self.picture == short_hash(&slot.name)
    }
}

impl SheetCode {
    /// The code of a sheet with a frame for each of `slots`.
    pub fn new(deck_id: &str, number: u16, slots: &[DrawingSlot]) -> Self {
        let frames = slots.iter().map(|slot| FrameCode {
            picture: short_hash(&slot.name),
            aspect: FrameAspect::of(slot.room),
        });
        Self {
            deck: short_hash(deck_id),
            number,
            frames: frames.collect(),
        }
    }

    /// Whether the sheet was printed for this deck.
    pub fn is_for(&self, deck_id: &str) -> bool {
        self.deck == short_hash(deck_id)
    }

    /// The modules to print.
    pub fn to_qr(&self) -> QrCode {
        let data = [QrSegment::make_bytes(&self.to_bytes())];
        let version = Version::new(2);
        QrCode::encode_segments_advanced(&data, QrCodeEcc::Medium, version, version, None, true)
            .expect("a full sheet takes 22 of the 26 bytes")
    }

    /// Reads whichever copy can be read. The flowers have already told where they are, so this
    /// works on photos too blurred for a search for QR codes.
    pub fn read(view: &SheetView) -> Option<Self> {
        geometry::CODES.into_iter().find_map(|corner| {
            let modules = QrModules::sample(view, locate(view, corner));
            let mut sharpenings = [0.0, 1.0, 2.5, 5.0].into_iter();
            sharpenings.find_map(|sharpening| modules.decode(sharpening))
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![FORMAT];
        bytes.extend(self.deck);
        bytes.extend(self.number.to_be_bytes());
        for frame in &self.frames {
            bytes.extend(frame.picture);
            bytes.push(frame.aspect.0);
        }
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[FORMAT, a, b, c, high, low, ref rest @ ..] = bytes else {
            return None;
        };
        let (entries, _) = rest.as_chunks();
        let frames = entries.iter().map(|&[a, b, c, shape]| FrameCode {
            picture: [a, b, c],
            aspect: FrameAspect(shape),
        });
        Some(Self {
            deck: [a, b, c],
            number: u16::from_be_bytes([high, low]),
            frames: frames.collect(),
        })
    }
}

/// The place near `corner` from which the code's three large squares are seen best.
fn locate(view: &SheetView, corner: Point) -> [f32; 2] {
    let mut best = (f32::MIN, [0.0; 2]);
    for down in -DRIFT..=DRIFT {
        for across in -DRIFT..=DRIFT {
            let x = corner.x.mm() + f32::from(across) / 4.0;
            let y = corner.y.mm() + f32::from(down) / 4.0;
            let far = SIDE as f32 - 3.5;
            let score = square_contrast(view, x + 3.5, y + 3.5)
                + square_contrast(view, x + far, y + 3.5)
                + square_contrast(view, x + 3.5, y + far);
            if score > best.0 {
                best = (score, [x, y]);
            }
        }
    }
    best.1
}

/// How much lighter the light rings are than the dark ones, of a large square with this centre.
fn square_contrast(view: &SheetView, x: f32, y: f32) -> f32 {
    let mut contrast = 0.0;
    for (reach, sign) in [(1.0, -1.0), (2.0, 1.0), (3.0, -1.0), (4.0, 1.0)] {
        let across = view.grey(x - reach, y) + view.grey(x + reach, y);
        let down = view.grey(x, y - reach) + view.grey(x, y + reach);
        contrast += sign * (across + down);
    }
    contrast
}

/// The brightness of each module, with a border of one module round them.
struct QrModules([[f32; SIDE + 2]; SIDE + 2]);

impl QrModules {
    fn sample(view: &SheetView, [left, top]: [f32; 2]) -> Self {
        let mut rows = [[0.0; SIDE + 2]; SIDE + 2];
        for (y, row) in rows.iter_mut().enumerate() {
            for (x, module) in row.iter_mut().enumerate() {
                let [r, g, b] = view.average(left + x as f32 - 0.5, top + y as f32 - 0.5, 0.5);
                *module = r + g + b;
            }
        }
        Self(rows)
    }

    fn decode(&self, sharpening: f32) -> Option<SheetCode> {
        let grid = rqrr::SimpleGrid::from_func(SIDE, |x, y| self.is_dark(x + 1, y + 1, sharpening));
        let mut bytes = Vec::new();
        let decode = || rqrr::Grid::new(grid).decode_to(&mut bytes).ok();
        guard_decoder(decode, |_| None)?;
        SheetCode::from_bytes(&bytes)
    }

    /// Blur mixes a module with its neighbours, and `sharpening` takes them out again.
    fn is_dark(&self, x: usize, y: usize, sharpening: f32) -> bool {
        let rows = &self.0;
        let neighbours = (rows[y][x - 1] + rows[y][x + 1] + rows[y - 1][x] + rows[y + 1][x]) / 4.0;
        let sharpened = rows[y][x] + sharpening * (rows[y][x] - neighbours);
        sharpened < self.mean_near(x, y)
    }

    /// A shadow may lie across the code, so each module is compared with those near it.
    fn mean_near(&self, x: usize, y: usize) -> f32 {
        let near = |at: usize| at.saturating_sub(4).max(1)..=(at + 4).min(SIDE);
        let mut sum = 0.0;
        for row in &self.0[near(y)] {
            sum += row[near(x)].iter().sum::<f32>();
        }
        sum / (near(x).count() * near(y).count()) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::{mm, size};

    #[test]
    fn a_full_sheets_code_fits_its_square_and_reads_back() {
        let slots = ["a", "b", "c", "back"].map(|name| DrawingSlot {
            name: name.into(),
            label: String::new(),
            room: size(mm(52.0), mm(44.0)),
        });
        let code = SheetCode::new("pets", 300, &slots);
        assert_eq!(code.to_qr().size() as usize, SIDE);
        assert_eq!(SheetCode::from_bytes(&code.to_bytes()), Some(code));
    }
}
