//! The characters of fonts that draw a symbol in the place of each letter.

/// The font Symbol, as runs of characters from a code on.
const SYMBOL: &[(u32, &str)] = &[
    (
        0x20,
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
    ),
    (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xa0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    (0xd2, "®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊"),
];

/// The signs of Wingdings that Word itself types, and its shapes and arrows.
const WINGDINGS: &[(u32, &str)] = &[
    (0x20, " "),
    (0x4a, "☺😐☹"),
    (0x4e, "☠"),
    (0x6c, "●❍■□"),
    (0x71, "❑❒⬧⧫◆❖"),
    (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿·•"),
    (0x9e, "·•▪○"),
    (0xa7, "▪□"),
    (0xab, "★"),
    (0xd8, "➢"),
    (0xdf, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    (0xfb, "✗✓☒☑"),
];

/// Whether the font has symbols for its letters.
pub fn is_symbol_font(font: &str) -> bool {
    font == "Symbol" || font.starts_with("Wingdings") || font == "Webdings"
}

/// What the font draws for a code, which Word may have moved up by 0xF000.
pub fn character(font: &str, code: u32) -> Option<char> {
    let runs = match font {
        "Symbol" => SYMBOL,
        "Wingdings" => WINGDINGS,
        _ => return None,
    };
    let code = code.checked_sub(0xf000).unwrap_or(code);
    let (first, run) = runs.iter().rfind(|(first, _)| *first <= code)?;
    run.chars().nth((code - first) as usize)
}
