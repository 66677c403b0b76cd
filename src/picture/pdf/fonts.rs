//! Finds the letters that are drawn in a stand-in, because the PDF does not hold their font.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::object::{Array, Dict, Name};
use hayro::hayro_syntax::page::Resources;
use hayro_font::{Font, FontCache, FontGlyph, OutlineGlyph};

use super::remarks::PdfRemark;
use crate::source::pdf::fonts_within;

/// The fonts of one page.
pub struct PageFonts<'a> {
    /// The resources that have not been searched for absent fonts.
    unsearched: Vec<Resources<'a>>,
    /// Whether hayro has asked for a stand-in.
    has_stand_in: Arc<AtomicBool>,
    /// Whether hayro has met a font that it cannot read.
    has_failure: Arc<AtomicBool>,
    /// The fonts that are only named, which are looked for once a stand-in is asked for.
    absent: Vec<(Font<'a>, String)>,
}

impl<'a> PageFonts<'a> {
    /// For a page with these resources.
    pub fn new(resources: Resources<'a>) -> Self {
        Self {
            unsearched: vec![resources],
            has_stand_in: Arc::default(),
            has_failure: Arc::default(),
            absent: Vec::new(),
        }
    }

    /// Adds the resources of an annotation.
    pub fn add(&mut self, resources: Resources<'a>) {
        self.unsearched.push(resources);
    }

    /// The settings by which hayro tells of its trouble with fonts.
    pub fn settings(&self) -> InterpreterSettings {
        let usual = InterpreterSettings::default();
        let stand_in = usual.font_resolver.clone();
        let (has_stand_in, has_failure) = (self.has_stand_in.clone(), self.has_failure.clone());
        InterpreterSettings {
            font_resolver: Arc::new(move |query| {
                has_stand_in.store(true, Relaxed);
                stand_in(query)
            }),
            warning_sink: Arc::new(move |warning| {
                let is_font = matches!(warning, InterpreterWarning::UnsupportedFont);
                has_failure.fetch_or(is_font, Relaxed);
            }),
            ..usual
        }
    }

    /// One for each absent font that the glyph may be standing in for.
    pub fn remarks_on(&mut self, glyph: &OutlineGlyph) -> Vec<PdfRemark> {
        let mut remarks = Vec::new();
        for (font, name) in self.absent() {
            if let FontGlyph::Outline(own) = font.glyph(glyph.glyph_id(), glyph.char_code())
                && own.identifier() == glyph.identifier()
            {
                remarks.push(PdfRemark::AbsentFont(name.clone()));
            }
        }
        remarks
    }

    /// Whether some font could not be read, or has a stand-in that no absent font explains.
    pub fn has_lost_font(&mut self) -> bool {
        self.has_failure.load(Relaxed)
            || (self.has_stand_in.load(Relaxed) && self.absent().is_empty())
    }

    fn absent(&mut self) -> &[(Font<'a>, String)] {
        while let Some(resources) = self.unsearched.pop_if(|_| self.has_stand_in.load(Relaxed)) {
            let (cache, usual) = (FontCache::new(), InterpreterSettings::default());
            for font in fonts_within(&resources)
                .iter()
                .filter(|font| !is_held(font))
            {
                let name = font.get::<Name>("BaseFont");
                let name = name.as_ref().map_or("no name", Name::as_str);
                if self.absent.iter().all(|(_, known)| known != name) {
                    let loaded = cache.font(font, &usual.font_resolver, &usual.cmap_resolver);
                    self.absent
                        .extend(loaded.map(|loaded| (loaded, name.to_owned())));
                }
            }
        }
        &self.absent
    }
}

/// Whether the PDF has the font's letters, and not only its name.
fn is_held(font: &Dict) -> bool {
    let descendant = font.get::<Array>("DescendantFonts");
    let descendant = descendant.and_then(|fonts| fonts.iter::<Dict>().next());
    let descriptor = descendant
        .as_ref()
        .unwrap_or(font)
        .get::<Dict>("FontDescriptor");
    let descriptor = descriptor.unwrap_or_default();
    let files = ["FontFile", "FontFile2", "FontFile3"];
    font.contains_key("CharProcs") || files.iter().any(|key| descriptor.contains_key(key))
}
