//! Shapes each distinct word once, in the first font that can draw it.
//!
//! Blank glyphs are looked for after shaping, since an icon font's letters are empty until they are
//! joined. What the fonts lack is recorded in `Fonts`, and reported once at the end of the run.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use rustybuzz::ttf_parser::{GlyphId, Tag};
use rustybuzz::{
    BufferFlags, Direction, Feature, GlyphBuffer, GlyphPosition, Language, ShapePlan, UnicodeBuffer,
};
use unicode_linebreak::{BreakClass, break_property};
use unicode_script::{Script, UnicodeScript};

use super::TextStyle;
use super::fallback::{FontChooser, Repertoires};
use super::repertoire::{Repertoire, is_invisible};
use crate::base::diag::guard_decoder;
use crate::fonts::{ChainLink, FontFinding, Fonts, GlyphDefect, UnprintableChar};
use crate::frame::{Cluster, Fingerprint, Glyph, Typeface};

/// Text with no place to break a line, in one style and direction. Widths are in ems.
#[derive(Clone)]
pub struct ShapedWord {
    /// From left to right.
    pub parts: Vec<WordRun>,
    pub width: f32,
    /// Its characters that do not print as they were asked for.
    pub findings: Vec<FontFinding>,
}

/// A stretch of a word that is in one font and one script.
#[derive(Clone)]
pub struct WordRun {
    pub typeface: Typeface,
    pub glyphs: Vec<Glyph>,
    pub clusters: Vec<Cluster>,
    pub width: f32,
}

/// What the shape of a word depends on, besides its fonts.
#[derive(Clone, Copy)]
pub struct ShapingMode {
    pub rtl: bool,
    /// Whether its letters will be moved apart, and so must not be joined in ligatures.
    pub is_spaced: bool,
}

/// What a shaping plan depends on.
#[derive(PartialEq, Eq, Hash)]
struct PlanKey {
    font: Fingerprint,
    script: rustybuzz::Script,
    direction: Direction,
    is_spaced: bool,
}

/// The shaping plans made so far, all for one language.
struct ShapePlans {
    language: Option<Language>,
    made: FxHashMap<PlanKey, ShapePlan>,
}

/// Turns words into glyphs. Each thread has its own shaper, so that its caches need no locks.
pub struct Shaper<'a> {
    pub fonts: &'a Fonts,
    repertoires: Repertoires<'a>,
    plans: ShapePlans,
    /// The words shaped so far: four maps, one for each mode, for each chain of fonts.
    words: Vec<FxHashMap<Box<str>, Rc<ShapedWord>>>,
}

impl<'a> Shaper<'a> {
    /// `language` is a tag such as `tr`, which selects the letter forms of that language.
    pub fn new(fonts: &'a Fonts, language: &str) -> Self {
        Self {
            fonts,
            repertoires: Repertoires::default(),
            plans: ShapePlans {
                language: language.parse().ok(),
                made: FxHashMap::default(),
            },
            words: Vec::new(),
        }
    }

    /// The deck's language tag, in lower case.
    pub(super) fn language(&self) -> &str {
        self.plans.language.as_ref().map_or("", Language::as_str)
    }

    /// `text` as glyphs, shaped now or taken from the cache.
    pub fn word(&mut self, text: &str, style: &TextStyle, mode: ShapingMode) -> Rc<ShapedWord> {
        let (index, chain) = self.fonts.chain(style.family, style.bold, style.italic);
        let cache = index * 4 + usize::from(mode.rtl) * 2 + usize::from(mode.is_spaced);
        if self.words.len() <= cache {
            self.words.resize_with(cache + 1, FxHashMap::default);
        }
        if let Some(known) = self.words[cache].get(text) {
            return known.clone();
        }
        let word = Rc::new(self.shape_word(text, chain, mode));
        self.words[cache].insert(text.into(), word.clone());
        word
    }

    /// The icon that the style's own font draws for `text`, if that is one character which is
    /// invisible elsewhere.
    pub fn hidden_icon(&mut self, text: &str, style: &TextStyle) -> Option<ShapedWord> {
        let character = text.parse().ok().filter(|c: &char| !c.is_ascii())?;
        let (_, chain) = self.fonts.chain(style.family, style.bold, style.italic);
        let typeface = &chain[0].typeface;
        let repertoire = self.repertoires.of(&typeface.font);
        let id = repertoire.hidden_icon(character)?;
        let advance = repertoire.face.glyph_hor_advance(GlyphId(id))?;
        let mut position = GlyphPosition::default();
        position.x_advance = advance.into();
        let width = f32::from(advance) / typeface.font.units_per_em;
        let part = WordRun {
            typeface: typeface.clone(),
            glyphs: vec![glyph(id, &position, character)],
            clusters: Vec::new(),
            width,
        };
        Some(ShapedWord {
            parts: vec![part],
            width,
            findings: Vec::new(),
        })
    }

    fn shape_word(&mut self, text: &str, chain: &'a [ChainLink], mode: ShapingMode) -> ShapedWord {
        let mut parts = Vec::new();
        let mut findings = Vec::new();
        for run in split_by_script(text) {
            parts.extend(self.shape_script_run(run, chain, mode, &mut findings));
        }
        if mode.rtl {
            parts.reverse();
        }
        ShapedWord {
            width: parts.iter().map(|part| part.width).sum(),
            parts,
            findings,
        }
    }

    /// Shapes text of one script. Only shaping shows which glyphs a font would use, so fonts are
    /// chosen again until none leaves a character blank.
    fn shape_script_run(
        &mut self,
        text: &str,
        chain: &'a [ChainLink],
        mode: ShapingMode,
        findings: &mut Vec<FontFinding>,
    ) -> Vec<WordRun> {
        let mut chooser = FontChooser::new(chain, &mut self.repertoires);
        let earlier_findings = findings.len();
        loop {
            let mut parts = Vec::new();
            let mut has_blanks = false;
            for run in chooser.choose(text) {
                chooser.find_lacks(text, &run, findings);
                let Some(font) = run.font else {
                    continue;
                };
                let typeface = &chain[font].typeface;
                let repertoire = chooser.repertoires.of(&typeface.font);
                let letters = &text[run.bytes];
                let shape = || Some(self.plans.shape(letters, typeface, repertoire, mode));
                let Some(part) = guard_decoder(shape, |_| None) else {
                    findings.extend(letters.chars().map(|character| {
                        FontFinding::Missing(UnprintableChar {
                            cause: GlyphDefect::Damaged,
                            font: chain[font].origin,
                            character,
                        })
                    }));
                    continue;
                };
                has_blanks |= chooser.rule_out_blanks(font, &part.glyphs);
                chooser.find_colors(font, &part.glyphs, findings);
                parts.push(part);
            }
            if !has_blanks {
                return parts;
            }
            findings.truncate(earlier_findings);
        }
    }
}

impl ShapePlans {
    fn shape(
        &mut self,
        text: &str,
        typeface: &Typeface,
        repertoire: &mut Repertoire,
        mode: ShapingMode,
    ) -> WordRun {
        let buffer = buffer_of(text, repertoire, mode.rtl);
        let key = PlanKey {
            font: typeface.font.fingerprint(),
            script: buffer.script(),
            direction: buffer.direction(),
            is_spaced: mode.is_spaced,
        };
        let language = self.language.as_ref();
        let plan = self
            .made
            .entry(key)
            .or_insert_with_key(|key| key.plan(repertoire, language));
        let shaped = rustybuzz::shape_with_plan(&repertoire.face, plan, buffer);
        WordRun::new(text, &shaped, typeface, repertoire)
    }
}

impl PlanKey {
    fn plan(&self, repertoire: &mut Repertoire, language: Option<&Language>) -> ShapePlan {
        // Joined "fi" and "fl" are harder to read with low vision, and to search for. An icon font
        // needs its ligatures, which turn a word into a picture.
        let ligatures = [b"liga", b"clig", b"calt"];
        let off = ligatures.map(|tag| Feature::new(Tag::from_bytes(tag), 0, ..));
        let is_latin = self.script == rustybuzz::script::LATIN;
        let features: &[Feature] = if is_latin && repertoire.joins_into_pictures() {
            &[]
        } else if self.is_spaced {
            &off
        } else if is_latin {
            &off[..1]
        } else {
            &[]
        };
        let face = &repertoire.face;
        ShapePlan::new(face, self.direction, Some(self.script), language, features)
    }
}

impl WordRun {
    /// Ties each glyph to the characters of `text` that it stands for, so that it can be copied.
    fn new(text: &str, shaped: &GlyphBuffer, typeface: &Typeface, repertoire: &Repertoire) -> Self {
        let infos = shaped.glyph_infos();
        let mut starts: Vec<usize> = infos.iter().map(|info| info.cluster as usize).collect();
        starts.sort_unstable();

        let mut glyphs = Vec::with_capacity(shaped.len());
        let mut clusters = Vec::new();
        for cluster in infos.chunk_by(|a, b| a.cluster == b.cluster) {
            let source = cluster_text(text, cluster[0].cluster as usize, &starts);
            let first = source.chars().next().unwrap_or(' ');
            if cluster.len() > 1 || source.len() > first.len_utf8() {
                clusters.push(Cluster {
                    glyphs: glyphs.len()..glyphs.len() + cluster.len(),
                    text: source.to_owned(),
                });
            }
            for info in cluster {
                let id = info.glyph_id as u16;
                let character = match cluster.len() {
                    1 => first,
                    _ => character_of(id, source, repertoire).unwrap_or(first),
                };
                let position = &shaped.glyph_positions()[glyphs.len()];
                glyphs.push(glyph(id, position, character));
            }
        }
        let advance: f32 = glyphs.iter().map(|glyph| f32::from(glyph.advance)).sum();
        Self {
            typeface: typeface.clone(),
            glyphs,
            clusters,
            width: advance / typeface.font.units_per_em,
        }
    }
}

fn buffer_of(text: &str, repertoire: &Repertoire, rtl: bool) -> UnicodeBuffer {
    let direction = if rtl {
        Direction::RightToLeft
    } else {
        Direction::LeftToRight
    };
    let mut buffer = UnicodeBuffer::new();
    for (at, character) in text.char_indices() {
        buffer.add(repertoire.as_listed(character), at as u32);
    }
    buffer.set_direction(direction);
    buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
    buffer.guess_segment_properties();
    // Digits and punctuation have no script, and fonts keep their kerning under Latin.
    if buffer.script() == rustybuzz::script::UNKNOWN {
        buffer.set_script(rustybuzz::script::LATIN);
    }
    buffer
}

/// The text from `start` to the next of the sorted `starts`.
fn cluster_text<'t>(text: &'t str, start: usize, starts: &[usize]) -> &'t str {
    let next = starts.partition_point(|&other| other <= start);
    let end = starts.get(next).copied().unwrap_or(text.len());
    &text[start..end]
}

/// The character of `source` whose own glyph is `id`.
fn character_of(id: u16, source: &str, repertoire: &Repertoire) -> Option<char> {
    source.chars().find(|&c| repertoire.glyph(c) == Some(id))
}

fn glyph(id: u16, position: &GlyphPosition, character: char) -> Glyph {
    let narrow = |units: i32| units.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    Glyph {
        id,
        advance: narrow(position.x_advance),
        dx: narrow(position.x_offset),
        dy: narrow(position.y_offset),
        character,
    }
}

/// Whether the character belongs to the one before it.
pub fn is_mark(c: char) -> bool {
    if c.is_ascii() {
        return false;
    }
    is_invisible(c) || break_property(c.into()) == BreakClass::CombiningMark
}

/// Cuts the text where its script changes. Digits, punctuation and marks go with
/// the script before them.
fn split_by_script(text: &str) -> Vec<&str> {
    if text.is_ascii() {
        return vec![text];
    }
    let mut runs = Vec::new();
    let mut start = 0;
    let mut current = None;
    for (at, c) in text.char_indices() {
        let script = c.script();
        if matches!(script, Script::Common | Script::Inherited) {
            continue;
        }
        if current.is_some() && current != Some(script) {
            runs.push(&text[start..at]);
            start = at;
        }
        current = Some(script);
    }
    runs.push(&text[start..]);
    runs
}
