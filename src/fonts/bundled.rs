//! The fonts that are compiled in.

use std::sync::{Arc, LazyLock};

use super::Faces;
use crate::frame::Font;

/// The name of the default font for text.
pub const BODY_FAMILY: &str = "Atkinson Hyperlegible Next";
/// The name of the default font for titles.
pub const TITLE_FAMILY: &str = "Baloo 2";
/// The name of the fallback for letters.
pub const NOTO_FAMILY: &str = "Noto Sans";
/// The name of the fallback for signs.
pub const SYMBOLS_FAMILY: &str = "Noto Sans Symbols 2";
/// The name of the fallback for arrows and mathematical signs.
pub const MATH_FAMILY: &str = "Noto Sans Math";
/// The name of the fallback for circled numbers, Roman numerals and the remaining signs.
pub const MORE_SYMBOLS_FAMILY: &str = "Noto Sans Symbols";
/// The name of the font of emoji in one colour.
pub const EMOJI_FAMILY: &str = "Noto Emoji";

/// Every bundled file. The body font's regular and bold come first.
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

/// The default fonts and the last fallbacks.
pub struct Bundled {
    pub body: Faces,
    pub title: Faces,
    pub noto: Faces,
    pub symbols: Faces,
    pub math: Faces,
    pub more_symbols: Faces,
    pub emoji: Faces,
}

pub static BUNDLED: LazyLock<Bundled> = LazyLock::new(Bundled::parse);

impl Bundled {
    fn parse() -> Self {
        let [
            regular,
            bold,
            italic,
            bold_italic,
            title,
            noto,
            noto_bold,
            symbols,
            math,
            more_symbols,
            emoji,
        ] = BUNDLED_FILES.map(|data| Font::new(data.into(), 0).expect("a bundled font is sound"));
        Self {
            body: Faces {
                regular,
                bold: Some(bold),
                italic: Some(italic),
                bold_italic: Some(bold_italic),
            },
            title: never_emboldened(title),
            noto: Faces {
                bold: Some(noto_bold),
                ..Faces::only(noto)
            },
            symbols: never_emboldened(symbols),
            math: never_emboldened(math),
            more_symbols: never_emboldened(more_symbols),
            emoji: never_emboldened(emoji),
        }
    }

    /// Whether this is the font of emoji.
    pub fn is_emoji(&self, font: &Arc<Font>) -> bool {
        Arc::ptr_eq(font, &self.emoji.regular)
    }

    /// The family of this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<&Faces> {
        let families = [
            (BODY_FAMILY, &self.body),
            (TITLE_FAMILY, &self.title),
            (NOTO_FAMILY, &self.noto),
            (SYMBOLS_FAMILY, &self.symbols),
            (MATH_FAMILY, &self.math),
            (MORE_SYMBOLS_FAMILY, &self.more_symbols),
            (EMOJI_FAMILY, &self.emoji),
        ];
        let (_, faces) = families
            .into_iter()
            .find(|(family, _)| family.eq_ignore_ascii_case(name))?;
        Some(faces)
    }
}

fn never_emboldened(font: Arc<Font>) -> Faces {
    Faces {
        bold: Some(font.clone()),
        ..Faces::only(font)
    }
}
