//! The fonts that are compiled in.

use std::sync::{Arc, LazyLock};

use super::faces::FontFaces;
use crate::frame::Font;

/// The name of the default font for text.
pub const BODY_FAMILY: &str = "Atkinson Hyperlegible Next";

/// Every bundled file, family by family. The body font's regular and bold come first.
pub static BUNDLED_FILES: [&[u8]; 11] = [
    include_bytes!("../../fonts/AtkinsonHyperlegibleNext-Regular.ttf"),
    include_bytes!("../../fonts/AtkinsonHyperlegibleNext-Bold.ttf"),
    include_bytes!("../../fonts/AtkinsonHyperlegibleNext-Italic.ttf"),
    include_bytes!("../../fonts/AtkinsonHyperlegibleNext-BoldItalic.ttf"),
    include_bytes!("../../fonts/Baloo2-ExtraBold.ttf"),
    include_bytes!("../../fonts/NotoSans-Regular.ttf"),
    include_bytes!("../../fonts/NotoSans-Bold.ttf"),
    include_bytes!("../../fonts/NotoSansSymbols2-Regular.ttf"),
    include_bytes!("../../fonts/NotoSansMath-Regular.ttf"),
    include_bytes!("../../fonts/NotoSansSymbols-Regular.ttf"),
    include_bytes!("../../fonts/NotoEmoji-Regular.ttf"),
];

static PARSED: LazyLock<[Arc<Font>; 11]> = LazyLock::new(|| {
    BUNDLED_FILES.map(|data| Font::new(data.into(), 0).expect("a bundled font is sound"))
});

/// A family that is compiled in.
#[derive(Clone, Copy)]
pub struct BundledFamily {
    pub name: &'static str,
    /// The indices in [`BUNDLED_FILES`] of its regular, bold, italic and bold italic, as far as it
    /// has them. A file that is both the regular and the bold is never emboldened.
    files: &'static [usize],
}

pub const BODY: BundledFamily = family(BODY_FAMILY, &[0, 1, 2, 3]);
pub const TITLE: BundledFamily = family("Baloo 2", &[4, 4]);
pub const LETTERS: BundledFamily = family("Noto Sans", &[5, 6]);
pub const EMOJI: BundledFamily = family("Noto Emoji", &[10, 10]);

/// The families that end every chain, in order.
pub const FALLBACKS: [BundledFamily; 6] = [
    LETTERS,
    family("Noto Sans Symbols 2", &[7, 7]),
    TITLE,
    family("Noto Sans Math", &[8, 8]),
    family("Noto Sans Symbols", &[9, 9]),
    EMOJI,
];

const fn family(name: &'static str, files: &'static [usize]) -> BundledFamily {
    BundledFamily { name, files }
}

/// The family of this name, in any letter case.
pub fn named(name: &str) -> Option<BundledFamily> {
    let mut all = [BODY].into_iter().chain(FALLBACKS);
    all.find(|family| family.name.eq_ignore_ascii_case(name))
}

impl BundledFamily {
    /// Its fonts, which are parsed once for the whole process.
    pub fn faces(self) -> FontFaces {
        let face = |style: usize| Some(PARSED[*self.files.get(style)?].clone());
        FontFaces {
            regular: PARSED[self.files[0]].clone(),
            bold: face(1),
            italic: face(2),
            bold_italic: face(3),
        }
    }

    /// Whether `font` is one of its faces.
    pub fn has(self, font: &Arc<Font>) -> bool {
        let mut files = self.files.iter();
        files.any(|&file| Arc::ptr_eq(&PARSED[file], font))
    }
}
