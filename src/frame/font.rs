//! Fonts and runs of shaped glyphs.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use resvg::tiny_skia::LineJoin;
use rustc_hash::FxHashMap;
use rustybuzz::Variation;
use rustybuzz::ttf_parser::{Face, name_id};
use subsetter::GlyphRemapper;

use super::{Fingerprint, Frame, Item, Path, Stroke};
use crate::base::color::{Color, Paint};
use crate::base::diag::guard_decoder;
use crate::base::geom::{Length, Point, Transform, translate};

/// One face of a font file, or one instance of a variable face.
pub struct Font {
    /// Shared by the instances of a variable face.
    pub(super) data: Arc<Cow<'static, [u8]>>,
    pub index: u32,
    /// Where it is on each axis that is not at its default. A static font has none.
    pub coordinates: Vec<Variation>,
    pub(super) is_variable: bool,
    pub name: String,
    pub units_per_em: f32,
    /// The height of capitals, as a share of the type size.
    pub cap_height: f32,
    pub(super) fingerprint: OnceLock<Fingerprint>,
    pub(super) outlines: RwLock<FxHashMap<u16, Option<Arc<Path>>>>,
    /// The colour glyphs drawn so far, by glyph, palette and the colour of the text.
    pub color_glyphs: Mutex<FxHashMap<(u16, Palette, Color), Option<ColorGlyph>>>,
}

/// How a colour font's own colours are printed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Palette {
    #[default]
    Full,
    /// As pale greys, to save ink.
    Grey,
}

/// A glyph's coloured layers as a picture, in font units with y downwards.
#[derive(Clone)]
pub struct ColorGlyph {
    pub frame: Arc<Frame>,
    /// Where the picture's top left corner is from the glyph's origin.
    pub corner: Point,
}

impl ColorGlyph {
    /// The picture, under the transform that would put the glyph's outline in place.
    pub fn placed(self, place: Transform) -> Item {
        let place = place.pre_concat(translate(self.corner.x, self.corner.y));
        Item::transformed(place, vec![Item::Shared(self.frame)])
    }
}

impl Font {
    /// `None` unless the data is a font with outlines that a PDF can hold.
    pub fn new(data: Cow<'static, [u8]>, index: u32) -> Option<Arc<Self>> {
        guard_decoder(|| Self::parse(data, index), |_| None)
    }

    fn parse(data: Cow<'static, [u8]>, index: u32) -> Option<Arc<Self>> {
        let face = Face::parse(&data, index).ok()?;
        if !Self::has_outlines(&face) {
            return None;
        }
        let name = postscript_name(&face).unwrap_or_else(|| "Font".to_owned());
        let units_per_em = f32::from(face.units_per_em());
        let cap_height = height_of_h(&face).map_or(0.7, |units| units / units_per_em);
        let is_variable = face.is_variable() || face.tables().cff2.is_some();
        Some(Arc::new(Self {
            data: Arc::new(data),
            index,
            coordinates: Vec::new(),
            is_variable,
            name,
            units_per_em,
            cap_height,
            fingerprint: OnceLock::new(),
            outlines: RwLock::default(),
            color_glyphs: Mutex::default(),
        }))
    }

    /// Whether the face has any of the three kinds of outline table.
    pub fn has_outlines(face: &Face) -> bool {
        let tables = face.tables();
        tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some()
    }

    /// The same variable face at other coordinates.
    pub fn instance(&self, coordinates: Vec<Variation>, name: String) -> Arc<Self> {
        let mut instance = Self {
            data: self.data.clone(),
            coordinates,
            name,
            fingerprint: OnceLock::new(),
            outlines: RwLock::default(),
            color_glyphs: Mutex::default(),
            ..*self
        };
        if let Some(units) = height_of_h(&instance.face()) {
            instance.cap_height = units / self.units_per_em;
        }
        Arc::new(instance)
    }

    /// A static font file that has only these glyphs, as they are at this font's coordinates.
    pub fn subset(&self, glyphs: &GlyphRemapper) -> Result<Vec<u8>, String> {
        let mut coordinates = Vec::new();
        for Variation { tag, value } in &self.coordinates {
            coordinates.push((subsetter::Tag::new(&tag.to_bytes()), *value));
        }
        let cut = || {
            subsetter::subset_with_variations(&self.data, self.index, &coordinates, glyphs)
                .map_err(|cause| cause.to_string())
        };
        guard_decoder(cut, |cause| Err(cause.to_owned()))
    }

    /// Computed on first use, since most fallback fonts are never read.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| Fingerprint::of_font(self))
    }

    /// The whole file that this is a face of.
    pub fn file(&self) -> &[u8] {
        &self.data
    }

    /// The font's tables, parsed afresh on each call.
    pub fn face(&self) -> Face<'_> {
        let mut face =
            Face::parse(&self.data, self.index).expect("the font was parsed when it was loaded");
        for Variation { tag, value } in &self.coordinates {
            face.set_variation(*tag, *value);
        }
        face
    }
}

impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.data
    }
}

fn postscript_name(face: &Face) -> Option<String> {
    face.names()
        .into_iter()
        .filter(|name| name.name_id == name_id::POST_SCRIPT_NAME)
        .find_map(|name| name.to_string())
}

fn height_of_h(face: &Face) -> Option<f32> {
    let bounds = face.glyph_bounding_box(face.glyph_index('H')?)?;
    Some(bounds.y_max.into())
}

/// A font, with whatever has to be imitated because its family lacks a bold or an italic.
#[derive(Clone)]
pub struct Typeface {
    pub font: Arc<Font>,
    pub embolden: bool,
    pub slant: bool,
    /// Set if its glyphs print as their coloured layers, and not as their outlines.
    pub palette: Option<Palette>,
}

impl Typeface {
    /// The outline added to imitate bold, as a share of the type size.
    const EMBOLDEN: f32 = 0.035;

    /// How far the top of a letter leans, for each unit of its height.
    pub fn lean(&self) -> f32 {
        if self.slant { 0.2 } else { 0.0 }
    }
}

impl PartialEq for Typeface {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.font, &other.font)
            && self.embolden == other.embolden
            && self.slant == other.slant
            && self.palette == other.palette
    }
}

/// Glyphs on one baseline, from left to right.
#[derive(Clone)]
pub struct GlyphRun {
    pub typeface: Typeface,
    pub size: Length,
    pub paint: Paint,
    pub origin: Point,
    pub glyphs: Vec<Glyph>,
    /// The ranges of glyphs whose text is not simply one character for each glyph.
    pub clusters: Vec<Cluster>,
}

impl GlyphRun {
    /// Whether it is only there to be copied and searched, since pictures show its glyphs.
    pub fn is_unseen(&self) -> bool {
        self.typeface.palette.is_some()
    }

    /// A run of some of its glyphs, in the same positions.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut part = self.clone();
        let units_per_em = self.typeface.font.units_per_em;
        for glyph in part.glyphs.drain(..range.start) {
            part.origin.x += self.size * (f32::from(glyph.advance) / units_per_em);
        }
        part.glyphs.truncate(range.len());
        part.clusters.retain(|Cluster { glyphs, .. }| {
            range.start <= glyphs.start && glyphs.end <= range.end
        });
        for Cluster { glyphs, .. } in &mut part.clusters {
            *glyphs = glyphs.start - range.start..glyphs.end - range.start;
        }
        part
    }

    /// The stroke over each letter that imitates bold, if the typeface needs one.
    pub fn stroke(&self) -> Option<Stroke> {
        if !self.typeface.embolden {
            return None;
        }
        let width = self.size * Typeface::EMBOLDEN;
        Some(Stroke {
            join: LineJoin::Round,
            ..Stroke::new(self.paint.clone(), width)
        })
    }
}

/// Distances are in the font's units, with `dy` upwards.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u16,
    pub advance: i16,
    pub dx: i16,
    pub dy: i16,
    pub character: char,
}

/// Glyphs of a run that together stand for some text, as a ligature does.
#[derive(Clone)]
pub struct Cluster {
    pub glyphs: Range<usize>,
    pub text: String,
}
