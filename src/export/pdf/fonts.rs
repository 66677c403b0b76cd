//! Notes which glyphs of a font a document uses, and the text that each stands for.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustybuzz::ttf_parser::GlyphId;
use subsetter::GlyphRemapper;

use super::objects::utf16_hex;
use crate::frame::{Cluster, Font, Glyph, GlyphRun};

/// A section of a character map may hold at most this many pairs.
const PAIRS_PER_SECTION: usize = 100;

/// A font, and what is known so far of how its glyphs are used.
pub struct UsedFont {
    pub font: Arc<Font>,
    /// By glyph id.
    glyphs: Vec<Usage>,
    /// Glyphs that stand for several characters.
    ligatures: BTreeMap<u16, String>,
    /// From glyph ids to codes in the subset.
    pub remapper: GlyphRemapper,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    /// `None` for a glyph that is not used.
    character: Option<char>,
    /// Whether it has been seen standing for that character by itself, and not just in a cluster.
    alone: bool,
    code: u16,
    width: u16,
}

impl UsedFont {
    /// A font of which no glyph is used yet.
    pub fn new(font: Arc<Font>) -> Self {
        Self {
            font,
            glyphs: Vec::new(),
            ligatures: BTreeMap::new(),
            remapper: GlyphRemapper::new(),
        }
    }

    /// Records the run's glyphs as used.
    pub fn note(&mut self, run: &GlyphRun) {
        for (index, glyph) in run.glyphs.iter().enumerate() {
            if self.usage(glyph).alone {
                continue;
            }
            let mut clusters = run.clusters.iter();
            match clusters.find(|cluster| cluster.glyphs.contains(&index)) {
                Some(cluster) => self.note_in_cluster(glyph, cluster),
                None => self.note_alone(glyph),
            }
        }
    }

    fn note_alone(&mut self, glyph: &Glyph) {
        let usage = self.usage(glyph);
        usage.character = Some(glyph.character);
        usage.alone = true;
    }

    fn note_in_cluster(&mut self, glyph: &Glyph, cluster: &Cluster) {
        self.usage(glyph).character.get_or_insert(glyph.character);
        if cluster.glyphs.len() == 1 {
            let ligature = self.ligatures.entry(glyph.id);
            ligature.or_insert_with(|| cluster.text.clone());
        }
    }

    fn usage(&mut self, glyph: &Glyph) -> &mut Usage {
        let id = usize::from(glyph.id);
        if self.glyphs.len() <= id {
            self.glyphs.resize(id + 1, Usage::default());
        }
        &mut self.glyphs[id]
    }

    /// Gives each glyph its code in the subset, once all are noted.
    pub fn number_glyphs(&mut self) {
        let face = self.font.face();
        self.ligatures
            .retain(|&id, _| !self.glyphs[usize::from(id)].alone);
        for (id, usage) in (0..=u16::MAX).zip(&mut self.glyphs) {
            if usage.character.is_some() {
                usage.code = self.remapper.remap(id);
                usage.width = face.glyph_hor_advance(GlyphId(id)).unwrap_or(0);
            }
        }
    }

    /// A used glyph's code in the subset, and its advance in font units.
    pub fn code_and_width(&self, glyph: u16) -> (u16, u16) {
        let usage = self.glyphs[usize::from(glyph)];
        (usage.code, usage.width)
    }

    /// Whether the font's own map gives the cluster's text.
    pub fn spells(&self, run: &GlyphRun, cluster: &Cluster) -> bool {
        let [glyph] = &run.glyphs[cluster.glyphs.clone()] else {
            return false;
        };
        self.ligatures.get(&glyph.id) == Some(&cluster.text)
    }

    /// The advances of the used glyphs, from code 1 on. Code 0 is the glyph for
    /// "missing", which is never drawn.
    pub fn widths(&self) -> impl Iterator<Item = u16> {
        let drawn = self.glyphs.iter().skip(1);
        drawn.filter_map(|usage| usage.character.and(Some(usage.width)))
    }

    /// The map from codes to text, by which a viewer copies and searches.
    pub fn to_unicode(&self) -> String {
        let mut pairs = Vec::new();
        for (id, usage) in (0..=u16::MAX).zip(&self.glyphs) {
            let Some(character) = usage.character else {
                continue;
            };
            let text = match self.ligatures.get(&id) {
                Some(ligature) => utf16_hex(ligature),
                None => utf16_hex(&character.to_string()),
            };
            pairs.push(format!("<{:04X}><{text}>\n", usage.code));
        }
        let mut sections = String::new();
        for section in pairs.chunks(PAIRS_PER_SECTION) {
            sections += &format!("{} beginbfchar\n", section.len());
            sections += &section.concat();
            sections += "endbfchar\n";
        }
        format!(
            "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
             /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
             /CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n\
             1 begincodespacerange\n<0000><FFFF>\nendcodespacerange\n{sections}\
             endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"
        )
    }
}
