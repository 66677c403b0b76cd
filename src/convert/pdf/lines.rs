//! Joins runs and symbols into lines of styled words.

use hayro::kurbo::Rect;
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::content::{Graphic, GraphicKind, PageGlyph};
use super::geometry::shared_width;
use super::runs::{self, TextRun, UprightRules};
use super::survey::Survey;
use super::symbols::{self, PlacedSymbol};
use super::tags::{ContentTag, PageTags};
use crate::convert::lists::{ListMarker, split_marker};
use crate::markup::{Inline, InlineStyle, ScriptPosition};

/// What stands for a symbol in a line's plain text.
pub const SYMBOL: char = '\u{fffc}';

/// One line of one column, or of one cell of a table.
#[derive(Clone)]
pub struct PageLine {
    /// An icon here is named by its symbol's identity.
    pub words: Vec<Inline>,
    pub text: String,
    pub symbols: Vec<PlacedSymbol>,
    pub rect: Rect,
    pub baseline: f64,
    pub size: f64,
    pub family: u64,
    pub is_bold: bool,
    pub is_turned: bool,
    pub is_artifact: bool,
    /// Whether it is in a sidebar.
    pub is_aside: bool,
    pub tag: Option<ContentTag>,
    /// Its place in the order of drawing.
    pub drawn: usize,
}

/// The lines of a page, in the file's order. Graphics that prove to be symbols are taken out.
pub fn find(
    glyphs: Vec<PageGlyph>,
    graphics: &mut Vec<Graphic>,
    tags: &PageTags,
    page: Rect,
    survey: &Survey,
) -> Option<Vec<PageLine>> {
    /// More than this is a map or a chart, and the work grows with the square of it.
    const MOST_RUNS: usize = 3_000;
    let rules = UprightRules::among(graphics);
    let runs = runs::find(glyphs, &rules, tags);
    if runs.len() > MOST_RUNS {
        return None;
    }
    let mut runs = join_touching(with_drop_caps(runs), &rules);
    symbols::place(&mut runs, graphics, page, survey);
    let lines = join_spaced(with_markers(runs, &rules, graphics), &rules).into_iter();
    Some(lines.map(|run| PageLine::new(run, survey.is_rtl)).collect())
}

/// Puts a capital that is several lines tall at the start of the first of them.
fn with_drop_caps(mut runs: Vec<TextRun>) -> Vec<TextRun> {
    for index in (0..runs.len()).rev() {
        let cap = &runs[index];
        let letters = cap.letters();
        if letters.chars().count() > 1 || !letters.starts_with(char::is_uppercase) {
            continue;
        }
        let is_beside = |run: &TextRun| {
            cap.size > run.size * 1.8
                && (run.rect.x0 - cap.rect.x1).abs() < run.size
                && (cap.rect.y0..cap.rect.y1).contains(&run.baseline)
        };
        let beside = (0..runs.len()).filter(|&other| is_beside(&runs[other]));
        if let Some(first) = beside.min_by(|&a, &b| runs[a].baseline.total_cmp(&runs[b].baseline)) {
            let mut cap = runs[index].glyphs[0].clone();
            let line = &mut runs[first];
            (cap.origin.y, cap.size) = (line.baseline, line.size);
            cap.font = line.glyphs[0].font;
            cap.width = line.rect.x0 - cap.origin.x;
            line.rect.x0 = cap.origin.x;
            line.glyphs.insert(0, cap);
            runs.remove(index);
        }
    }
    runs
}

/// Some programs draw a line in pieces, such as its bold words last.
fn join_touching(runs: Vec<TextRun>, rules: &UprightRules) -> Vec<TextRun> {
    let mut joined: Vec<TextRun> = Vec::new();
    for run in runs {
        joined.push(run);
        let mut latest = joined.len() - 1;
        let touches = |a: &TextRun, b: &TextRun| {
            let (left, right) = if a.rect.x0 < b.rect.x0 {
                (a, b)
            } else {
                (b, a)
            };
            let (small, gap) = (a.size.min(b.size), right.rect.x0 - left.rect.x1);
            let fills_hole = || {
                !left
                    .glyphs
                    .iter()
                    .any(|it| !it.is_space() && it.rect().contains(right.rect.center()))
            };
            a.is_level_with(b)
                && gap < small * 0.6
                && (gap > small * -0.4 || (right.rect.x1 < left.rect.x1 && fills_hole()))
                && a.size.max(b.size) < small * 1.8
                && a.cell() == b.cell()
                && !rules.separate(left.rect, right.rect)
        };
        while let Some(other) =
            (0..joined.len()).find(|&it| it != latest && touches(&joined[it], &joined[latest]))
        {
            let later = joined.remove(other.max(latest));
            latest = other.min(latest);
            joined[latest].absorb(later);
        }
    }
    joined
}

/// Puts each bullet or number with the words after it, wherever in the file it is drawn.
fn with_markers(
    mut runs: Vec<TextRun>,
    rules: &UprightRules,
    graphics: &[Graphic],
) -> Vec<TextRun> {
    for index in (0..runs.len()).rev() {
        let marker = &runs[index];
        let letters = marker.letters();
        let is_count = letters.len() < 4
            && letters
                .chars()
                .all(|c| c.is_ascii_digit() || "IVX".contains(c));
        let is_marker = letters.chars().eq([SYMBOL])
            || split_marker(&format!("{letters}\t")).is_some_and(|(_, rest)| rest.is_empty());
        let is_on = |it: &Graphic| {
            it.kind == GraphicKind::Image
                && it.rect.height() < marker.size * 8.0
                && it.rect.contains(marker.rect.center())
        };
        if !is_marker && (!is_count || graphics.iter().any(is_on)) {
            continue;
        }
        let after = runs
            .iter()
            .enumerate()
            .filter(|(_, run)| run.is_level_with(marker) && run.rect.x0 > marker.rect.center().x);
        if let Some((next, words)) = after.min_by(|a, b| a.1.rect.x0.total_cmp(&b.1.rect.x0))
            && words.rect.x0 - marker.rect.x1 < words.size * if is_marker { 5.0 } else { 2.0 }
            && words.letters().contains(char::is_alphabetic)
            && marker.size < words.size * 1.8
            && marker.cell() == words.cell()
            && !rules.separate(marker.rect, words.rect)
            // A bare number that is drawn just before its words is the first cell of a row.
            && (is_marker || next != index + 1)
        {
            let marker = runs.remove(index);
            runs[next - usize::from(next > index)].absorb(marker);
        }
    }
    runs
}

/// Joins runs across the wide spaces of justified text, which the line above or below covers. A gap
/// that they have too is between columns.
fn join_spaced(runs: Vec<TextRun>, rules: &UprightRules) -> Vec<TextRun> {
    let gap = |pair: &[TextRun]| {
        let (left, right) = (&pair[0], &pair[1]);
        let is_next = left.is_level_with(right) && right.rect.x0 > left.rect.x1 - left.size * 0.5;
        is_next.then(|| Rect::new(left.rect.x1, left.rect.y0, right.rect.x0, left.rect.y1))
    };
    let gaps = Vec::from_iter(runs.windows(2).map(gap));
    let rects = Vec::from_iter(runs.iter().map(|run| run.rect));
    let mut joined: Vec<TextRun> = Vec::new();
    for (index, run) in runs.into_iter().enumerate() {
        if let Some(last) = joined.last_mut()
            && let Some(gap) = gaps[index - 1]
            && last.cell() == run.cell()
            && !rules.separate(last.rect, run.rect)
        {
            let em = last.size.min(run.size);
            let lines_up = |other: &Rect, lines: f64| {
                let is_near = (em * 0.6..em * lines).contains(&(other.y0 - gap.y0).abs());
                is_near && shared_width(*other, gap) > em * 0.6
            };
            let widest = if last.letters().ends_with("....") {
                f64::MAX
            } else if gaps.iter().flatten().any(|other| lines_up(other, 3.5)) {
                0.9
            } else if rects
                .iter()
                .any(|other| lines_up(other, 1.6) && other.width() > em * 8.0)
            {
                3.0
            } else {
                1.3
            };
            if gap.width() < em * widest {
                last.absorb(run);
                continue;
            }
        }
        joined.push(run);
    }
    joined
}

impl PageLine {
    fn new(mut run: TextRun, is_rtl: bool) -> Self {
        let is_turned = run.is_turned();
        run.glyphs
            .retain(|glyph| !glyph.is_space() || glyph.width > 0.0);
        if !is_turned {
            run.glyphs
                .sort_by(|a, b| a.rect().center().x.total_cmp(&b.rect().center().x));
            symbols::fold_fractions(&mut run);
        }
        let mut pieces = spaced(&run);
        let has_rtl = |(text, _): &(String, _)| {
            text.chars()
                .any(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL))
        };
        if is_rtl || pieces.iter().any(has_rtl) {
            pieces = in_reading_order(pieces, is_rtl);
        }
        let letters = || {
            run.glyphs.iter().filter(|it| {
                it.text
                    .as_ref()
                    .is_some_and(|text| text.contains(char::is_alphanumeric))
            })
        };
        let mut line = Self {
            words: Vec::new(),
            text: String::new(),
            symbols: Vec::new(),
            rect: run.rect,
            baseline: run.baseline,
            size: run.size,
            family: letters()
                .nth(letters().count() / 2)
                .map_or(0, |glyph| glyph.font.family),
            is_bold: letters().next().is_some() && letters().all(|glyph| glyph.font.is_bold),
            is_turned,
            is_artifact: run.glyphs.iter().all(|glyph| glyph.marking.is_artifact),
            is_aside: false,
            tag: run.tag.clone(),
            drawn: run.drawn,
        };
        for (text, glyph) in pieces {
            line.add(&text, glyph);
        }
        // "1st" and "2e" are no powers.
        for inline in &mut line.words {
            if let Inline::Text(text, style) = inline
                && text.trim() != "n"
                && text.trim().chars().all(char::is_alphabetic)
            {
                style.script = ScriptPosition::Level;
            }
        }
        line
    }

    fn add(&mut self, text: &str, glyph: &PageGlyph) {
        self.text += text;
        if text.starts_with(SYMBOL) {
            self.words.push(Inline::Icon(glyph.look.to_string()));
            self.symbols.push(PlacedSymbol::of(glyph));
            return;
        }
        let is_raised = !self.is_turned
            && glyph.size < self.size * 0.85
            && glyph.origin.y < self.baseline - self.size * 0.2
            && !text.starts_with(['®', '™', '©', '*', '†', '°', 'º', 'ª']);
        let style = InlineStyle {
            bold: glyph.font.is_bold,
            italic: glyph.font.is_italic,
            script: if is_raised {
                ScriptPosition::Raised
            } else {
                ScriptPosition::Level
            },
            ..InlineStyle::default()
        };
        match self.words.last_mut() {
            Some(Inline::Text(last, own)) if *own == style || text == " " => *last += text,
            _ => self.words.push(Inline::Text(text.to_owned(), style)),
        }
    }

    /// How many words it has, with numbers and symbols.
    pub fn word_count(&self) -> usize {
        self.text.split_whitespace().count()
    }

    /// The bullet or number that it starts with.
    pub fn marker(&self) -> Option<ListMarker> {
        let (marker, rest) = split_marker(&self.text)?;
        (!rest.is_empty()).then_some(marker)
    }

    /// Whether it starts in the middle of a sentence.
    pub fn starts_in_lower_case(&self) -> bool {
        self.text.starts_with(char::is_lowercase) && self.marker().is_none()
    }

    /// Whether it ends a sentence.
    pub fn ends_sentence(&self) -> bool {
        let text = self
            .text
            .trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '*', ' ', SYMBOL]);
        text.ends_with(['.', '!', '?', ':', '…', '。', '！', '？', '：'])
    }

    /// Whether it is an entry of a contents list, with dots that lead to its page.
    pub fn has_leader(&self) -> bool {
        split_leader(&self.text).is_some()
    }

    /// Whether the two are set in one size.
    pub fn has_size_of(&self, other: &Self) -> bool {
        self.size.max(other.size) < self.size.min(other.size) * 1.09
    }
}

/// The words before and after a row of dots.
pub fn split_leader(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = match text.split_once(".....") {
        Some((before, rest)) => (before, rest.trim_start_matches('.')),
        None => text
            .split_once(". . . . . ")
            .map(|(before, rest)| (before, rest.trim_start_matches(". ")))?,
    };
    Some((before.trim_end(), rest.trim_start()))
}

/// The text of each glyph, with a space for each gap between words, and accents on their letters.
fn spaced(run: &TextRun) -> Vec<(String, &PageGlyph)> {
    let inked = Vec::from_iter(run.glyphs.iter().filter(|glyph| !glyph.is_space()));
    let gap = |a: &PageGlyph, b: &PageGlyph| (b.origin - a.end()).dot(a.direction);
    // Headings often have their letters spaced out, but lone letters are words.
    let is_letter = |glyph: &&PageGlyph| {
        glyph
            .text
            .as_ref()
            .is_some_and(|it| it.contains(char::is_alphabetic))
    };
    let pairs = inked.windows(2).filter(|pair| pair.iter().all(is_letter));
    let mut gaps = Vec::from_iter(pairs.map(|pair| gap(pair[0], pair[1])));
    gaps.sort_by(f64::total_cmp);
    let tracking = if gaps.len() > 2 {
        gaps[gaps.len() / 3].max(0.0)
    } else {
        0.0
    };

    let mut pieces: Vec<(String, &PageGlyph)> = Vec::new();
    let mut after_space = false;
    for glyph in &run.glyphs {
        if glyph.is_space() {
            after_space = true;
            continue;
        }
        let text = glyph.text.clone().unwrap_or_else(|| SYMBOL.into());
        if let Some((before, last)) = pieces.last_mut() {
            let gap = gap(last, glyph);
            if gap < last.width.min(glyph.width) * -0.5
                && let Some(letter) = accented(before, &text).or_else(|| accented(&text, before))
            {
                *before = letter;
                *last = if glyph.end().x > last.end().x {
                    glyph
                } else {
                    last
                };
                continue;
            }
            let em = run.size.min(glyph.size.max(last.size));
            // InDesign may give half of a ligature's width to a space after it.
            let is_half = before.chars().count() + usize::from(before.contains(['ﬁ', 'ﬂ'])) > 1
                && last.width < em * 0.38;
            let least = if is_half {
                em * 0.5
            } else if after_space {
                em * 0.08
            } else {
                tracking + em * 0.14
            };
            if gap > least {
                pieces.push((" ".to_owned(), glyph));
            }
        }
        after_space = false;
        pieces.push((text, glyph));
    }
    pieces
}

/// TeX draws `é` as two glyphs, one over the other.
fn accented(letter: &str, accent: &str) -> Option<String> {
    let mark = match accent {
        "`" => '\u{300}',
        "ˆ" => '\u{302}',
        "ˇ" => '\u{30c}',
        _ => accent
            .nfkd()
            .nth(1)
            .filter(|_| accent.nfkd().next() == Some(' '))?,
    };
    Some(
        letter
            .replace('ı', "i")
            .chars()
            .chain([mark])
            .nfc()
            .collect(),
    )
}

/// Undoes the order in which right-to-left text is shown. Numbers and Latin words keep theirs.
fn in_reading_order(pieces: Vec<(String, &PageGlyph)>, is_rtl: bool) -> Vec<(String, &PageGlyph)> {
    let first = |(text, _): &(String, _)| text.chars().next().unwrap_or(' ');
    let shown = String::from_iter(pieces.iter().map(first));
    let bidi = BidiInfo::new(
        &shown,
        Some(if is_rtl { Level::rtl() } else { Level::ltr() }),
    );
    let levels = Vec::from_iter(shown.char_indices().map(|(at, _)| bidi.levels[at]));
    let order = BidiInfo::reorder_visual(&levels);
    order
        .into_iter()
        .map(|index| pieces[index].clone())
        .collect()
}
