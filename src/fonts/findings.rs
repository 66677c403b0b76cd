//! Characters that do not print as they were asked for.
//!
//! Shaping records them over the whole run, and each script or font is reported once at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{MutexGuard, PoisonError};

use unicode_script::{Script, UnicodeScript};

use super::Fonts;
use super::suggest::{family_with, goes_with_han};
use crate::base::diag::{Diagnostic, Report, Span, error, list, note};
use crate::deck::Deck;
use crate::source::{World, text_of};

/// Searching every installed font is slow, so it is done for the first few errors only.
const SEARCHES: usize = 16;
/// How many characters a message shows.
const SHOWN: usize = 5;

/// Why a font cannot print a character.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GlyphDefect {
    Absent,
    /// Its glyph has no outline.
    Empty,
    /// Its glyph is a picture or has coloured layers, and no plain outline.
    Color,
    /// The font's tables stop the shaper.
    Damaged,
}

/// A character that a font cannot print.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnprintableChar {
    pub cause: GlyphDefect,
    /// The `origin` of the font's link.
    pub font: usize,
    pub character: char,
}

/// A character that does not print as it was asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FontFinding {
    /// No other font can print it either.
    Missing(UnprintableChar),
    /// It is printed in a font that the deck does not list as a fallback.
    StandIn { lack: UnprintableChar, used: usize },
    /// It is a colour glyph, of which only the plain outline is printed.
    OneColor { font: usize, character: char },
}

impl UnprintableChar {
    /// The error for a character that no font can print. All of one script get the same message,
    /// so that their cards are counted together, until [`Fonts::report_findings`] replaces it.
    pub fn fault(self) -> Diagnostic {
        let script = script_of(self.character).full_name();
        let mut fault = match self.cause {
            GlyphDefect::Absent => error!(
                MissingGlyph,
                "no font has glyphs for some {script} characters"
            ),
            GlyphDefect::Empty => {
                error!(MissingGlyph, "a font has empty glyphs for some characters")
            }
            GlyphDefect::Color => error!(MissingGlyph, "a font has some characters only in colour"),
            GlyphDefect::Damaged => error!(UnreadableFile, "a font is damaged"),
        };
        fault.missing_glyph = Some(self.character);
        fault
    }
}

fn script_of(character: char) -> Script {
    if goes_with_han(character) {
        Script::Han
    } else {
        character.script()
    }
}

/// What the characters of one error have in common.
#[derive(Clone, Copy, PartialEq)]
enum ErrorGroup {
    /// No font has them, and they are of this script.
    Absent(Script),
    /// The font with this number lists them, but cannot print them.
    Unprintable(usize, GlyphDefect),
}

impl ErrorGroup {
    /// Punctuation and marks join a `missing` script that they are used with.
    fn of(lack: UnprintableChar, missing: &[Script]) -> Self {
        if lack.cause != GlyphDefect::Absent {
            return Self::Unprintable(lack.font, lack.cause);
        }
        let mut used_with = lack.character.script_extension().iter();
        let joined = used_with.find(|script| missing.contains(script));
        Self::Absent(joined.unwrap_or(script_of(lack.character)))
    }
}

/// The characters that one font lacks for one cause, and the fonts that printed them instead.
#[derive(Default)]
struct StandIns {
    characters: BTreeSet<char>,
    used: BTreeSet<usize>,
}

impl Fonts {
    /// Keeps a finding for [`Self::report_findings`].
    pub fn record(&self, finding: FontFinding) {
        self.findings().insert(finding);
    }

    fn findings(&self) -> MutexGuard<'_, BTreeSet<FontFinding>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The characters that no font can print. Of several causes, the last is the most telling.
    fn missing(&self) -> BTreeMap<char, UnprintableChar> {
        let mut missing = BTreeMap::new();
        for finding in self.findings().iter() {
            if let FontFinding::Missing(lack) = *finding {
                missing.insert(lack.character, lack);
            }
        }
        missing
    }

    /// Once all text is laid out: leaves one error for each script that is missing, with an
    /// installed font that would mend it, and adds a note for each font that did not do as asked.
    pub fn report_findings(&self, deck: &Deck, world: &dyn World, report: &Report) {
        let missing = self.missing();
        let mut stand_ins = BTreeMap::<_, StandIns>::new();
        let mut one_color = BTreeMap::<_, Vec<char>>::new();
        for &finding in self.findings().iter() {
            match finding {
                FontFinding::Missing(_) => {}
                FontFinding::StandIn { lack, used } => {
                    let entry = stand_ins.entry((lack.font, lack.cause)).or_default();
                    entry.characters.insert(lack.character);
                    entry.used.insert(used);
                }
                FontFinding::OneColor { font, character } => {
                    one_color.entry(font).or_default().push(character);
                }
            }
        }

        if !missing.is_empty() {
            // Labels and instructions are drawn with no report at hand.
            for (word, span) in deck.words.printed() {
                if let Some(lack) = word.chars().find_map(|c| missing.get(&c)) {
                    report.push(lack.fault().at(span.unwrap_or(&deck.name_span)));
                }
            }
            self.merge_errors(&error_groups(&missing), deck, world, report);
        }
        for ((font, cause), stand_ins) in stand_ins {
            report.push(self.stand_in_note(font, cause, stand_ins));
        }
        for (font, characters) in one_color {
            if !self.origins[font].one_color {
                report.push(self.one_color_note(font, &characters));
            }
        }
    }

    /// For each script that no font could print, an installed family that has it.
    pub fn wanted(&self, language: &str, world: &dyn World) -> Vec<String> {
        let mut groups = error_groups(&self.missing());
        // A private character means something else in each font that has it.
        groups.retain(|(group, _)| *group != ErrorGroup::Absent(Script::Unknown));

        let mut families = Vec::new();
        for (_, characters) in groups.iter().take(SEARCHES) {
            if let Some(found) = family_with(characters, language, world.installed_fonts()) {
                families.push(found.family.to_owned());
            }
        }
        families
    }

    /// Puts one error for each group in place of those that layout made.
    fn merge_errors(
        &self,
        groups: &[(ErrorGroup, Vec<char>)],
        deck: &Deck,
        world: &dyn World,
        report: &Report,
    ) {
        let mut errors: Vec<(&(ErrorGroup, Vec<char>), Diagnostic)> = Vec::new();
        for fault in report.take() {
            let group_of = |missing| {
                groups
                    .iter()
                    .find(|(_, all)| all.binary_search(&missing).is_ok())
            };
            let Some(group) = fault.missing_glyph.and_then(group_of) else {
                report.push(fault);
                continue;
            };
            match errors.iter_mut().find(|(known, _)| known.0 == group.0) {
                Some((_, kept)) => kept.absorb(fault),
                None => errors.push((group, fault)),
            }
        }

        for (index, (&(group, ref characters), mut fault)) in errors.into_iter().enumerate() {
            fault.message = self.group_message(group, characters);
            if let Some(field) = field_with(characters, &fault, deck) {
                fault.span = Some(field);
            }
            // A private character means something else in each font that has it.
            let is_private = characters.iter().all(|c| c.script() == Script::Unknown);
            let mut hint = None;
            if index < SEARCHES
                && !is_private
                && !matches!(group, ErrorGroup::Unprintable(_, GlyphDefect::Damaged))
            {
                hint = self.installed_hint(characters, &deck.language, world);
            }
            if let ErrorGroup::Unprintable(font, GlyphDefect::Color) = group
                && self.origins[font].one_color
            {
                hint = Some("remove `one_color` from that font, or use an {icon}".to_owned());
            }
            report.push(fault.hint(hint.unwrap_or_else(|| general_hint(group, characters))));
        }
    }

    fn group_message(&self, group: ErrorGroup, characters: &[char]) -> String {
        let shown = shown(characters);
        let ErrorGroup::Unprintable(font, cause) = group else {
            return match characters {
                [_] => format!("no font has a glyph for the character {shown}"),
                _ => format!("no font has glyphs for the characters {shown}"),
            };
        };
        let name = &self.origins[font].name;
        let them = them(characters);
        match cause {
            GlyphDefect::Absent | GlyphDefect::Empty => {
                format!("{shown} would print blank: the font `{name}` has no outline for {them}")
            }
            GlyphDefect::Damaged => format!("the font `{name}` is damaged, and cannot set {shown}"),
            GlyphDefect::Color => format!(
                "{shown} would print blank: the font `{name}` has {them} only in colour, in a \
                 form that is not drawn"
            ),
        }
    }

    fn installed_hint(
        &self,
        characters: &[char],
        language: &str,
        world: &dyn World,
    ) -> Option<String> {
        let found = family_with(characters, language, world.installed_fonts())?;
        let share = if found.has_all { "" } else { "some of " };
        Some(format!(
            "the installed font {} has {share}{}: {}",
            found.family,
            them(characters),
            self.add_to_fallback(&[found.family])
        ))
    }

    fn stand_in_note(&self, font: usize, cause: GlyphDefect, stand_ins: StandIns) -> Diagnostic {
        let characters = Vec::from_iter(stand_ins.characters);
        let shown = shown(&characters);
        let lacks = match cause {
            GlyphDefect::Absent => format!("lacks {shown}"),
            GlyphDefect::Empty | GlyphDefect::Damaged => format!("has no outline for {shown}"),
            GlyphDefect::Color => format!("has {shown} only in colour"),
        };
        let name_of = |font: usize| self.origins[font].name.as_str();
        let used = Vec::from_iter(stand_ins.used.into_iter().map(name_of));
        let origin = &self.origins[font];
        let mut note = note!(
            FontSubstituted,
            "the font `{}` {lacks}, so words with {} are set in {}",
            origin.name,
            them(&characters),
            list(&used)
        );
        note.span.clone_from(&origin.span);
        note.hint(format!(
            "choose another font or, if that is meant, {}",
            self.add_to_fallback(&used)
        ))
    }

    fn one_color_note(&self, font: usize, characters: &[char]) -> Diagnostic {
        let origin = &self.origins[font];
        let name = &origin.name;
        let mut note = note!(
            FontSubstituted,
            "`{name}` is a colour font, but prints {} in one colour",
            shown(characters)
        );
        note.span.clone_from(&origin.span);
        note.hint(format!(
            "if that will do, give the font as {{ regular = {name:?}, one_color = true }}"
        ))
    }

    fn add_to_fallback(&self, names: &[&str]) -> String {
        let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
        let quoted = quoted.join(", ");
        if self.has_fallback {
            format!("add {quoted} to the list `fallback` in [fonts]")
        } else {
            format!("add fallback = [{quoted}] to [fonts]")
        }
    }
}

/// The place of the field that gave one of `characters` to the first card of `fault`. A layout may
/// have joined that field with others, and so knows only its own template.
fn field_with(characters: &[char], fault: &Diagnostic, deck: &Deck) -> Option<Span> {
    let name = &fault.cards.first()?.name;
    let mut cards = deck.cards.iter().chain(&deck.extras);
    let card = cards.find(|card| card.mention() == name)?;
    let mut spans = Vec::new();
    for field in card.fields.iter() {
        if text_of(&field.value).contains(characters) {
            spans.push(&field.span);
        }
    }
    let place = fault.span.as_ref().map(Span::to_string);
    let blamed = spans.iter().find(|span| Some(span.to_string()) == place);
    blamed.or(spans.first()).map(|&span| span.clone())
}

/// The missing characters in order, in a group for each error.
fn error_groups(missing: &BTreeMap<char, UnprintableChar>) -> Vec<(ErrorGroup, Vec<char>)> {
    let mut scripts = Vec::new();
    for &character in missing.keys() {
        let script = script_of(character);
        let is_shared = matches!(script, Script::Common | Script::Inherited);
        if !is_shared && !scripts.contains(&script) {
            scripts.push(script);
        }
    }
    let mut groups: Vec<(ErrorGroup, Vec<char>)> = Vec::new();
    for (&character, &lack) in missing {
        let group = ErrorGroup::of(lack, &scripts);
        match groups.iter_mut().find(|(known, _)| *known == group) {
            Some((_, characters)) => characters.push(character),
            None => groups.push((group, vec![character])),
        }
    }
    groups
}

fn general_hint(group: ErrorGroup, characters: &[char]) -> String {
    let how = match group {
        ErrorGroup::Unprintable(_, GlyphDefect::Damaged) => {
            return "use another font, or a fresh copy of this one".to_owned();
        }
        ErrorGroup::Unprintable(_, GlyphDefect::Color) => {
            " as COLR layers or in one colour, such as Twemoji or Noto Emoji,"
        }
        _ => "",
    };
    format!(
        "add a font that has {}{how} to `fallback` in [fonts], or use an {{icon}}",
        them(characters)
    )
}

fn them(characters: &[char]) -> &'static str {
    if characters.len() == 1 { "it" } else { "them" }
}

/// The first few characters with their codes, since a terminal may lack them too.
fn shown(characters: &[char]) -> String {
    let mut items = Vec::new();
    for &character in characters.iter().take(SHOWN) {
        let code = u32::from(character);
        if character.is_control() {
            items.push(format!("(U+{code:04X})"));
        } else {
            items.push(format!("`{character}` (U+{code:04X})"));
        }
    }
    if characters.len() > SHOWN {
        items.push(format!("{} more", characters.len() - SHOWN));
    }
    list(items)
}
