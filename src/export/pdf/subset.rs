//! Cuts a font down to the glyphs that are used, and embeds it.

use lopdf::{Dictionary, Object, ObjectId, dictionary};
use rustybuzz::ttf_parser::{RawFace, Tag};

use super::fonts::UsedFont;
use super::objects::{deflate, deflated_stream, numbers};
use crate::base::diag::{Result, error};
use crate::frame::Fingerprint;

/// Flags of a font descriptor.
const SYMBOLIC: i64 = 4;
const ITALIC: i64 = 64;

/// A font's streams, compressed and ready to embed.
pub struct Subset<'a> {
    used: &'a UsedFont,
    name: String,
    is_cff: bool,
    program: Vec<u8>,
    /// The length of the program before it was compressed.
    program_length: usize,
    to_unicode: Vec<u8>,
}

impl<'a> Subset<'a> {
    /// Does the slow part of embedding, which needs no file and so no lock.
    pub fn new(used: &'a UsedFont) -> Result<Self> {
        let font = &used.font;
        let file = font.subset(&used.remapper).map_err(|cause| {
            error!(
                UnreadableFile,
                "cannot embed the font {}: {cause}", font.name
            )
            .hint("the file may be damaged; try another copy of it")
        })?;
        let cff = cff_table(&file);
        let program = cff.unwrap_or(&file);
        Ok(Self {
            used,
            name: subset_name(&font.name, program),
            is_cff: cff.is_some(),
            program: deflate(program),
            program_length: program.len(),
            to_unicode: deflate(used.to_unicode().as_bytes()),
        })
    }

    /// Adds the font's objects, and returns the one that pages refer to.
    pub fn embed(mut self, file: &mut lopdf::Document) -> ObjectId {
        let program = std::mem::take(&mut self.program);
        let program = file.add_object(deflated_stream(self.program_header(), program));
        let descriptor = file.add_object(self.descriptor(program));
        let descendant = file.add_object(self.descendant(descriptor));
        let name = self.name();
        let to_unicode = file.add_object(deflated_stream(Dictionary::new(), self.to_unicode));
        file.add_object(dictionary! {
            "Type" => "Font",
            "Subtype" => "Type0",
            "BaseFont" => name,
            "Encoding" => "Identity-H",
            "DescendantFonts" => vec![descendant.into()],
            "ToUnicode" => to_unicode,
        })
    }

    fn program_header(&self) -> Dictionary {
        if self.is_cff {
            dictionary! { "Subtype" => "CIDFontType0C" }
        } else {
            dictionary! { "Length1" => self.program_length as i64 }
        }
    }

    fn descriptor(&self, program: ObjectId) -> Dictionary {
        let font = &self.used.font;
        let face = font.face();
        let bounds = face.global_bounding_box();
        let bounds = [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max];
        let italic = if face.is_italic() { ITALIC } else { 0 };
        let program_key = if self.is_cff {
            "FontFile3"
        } else {
            "FontFile2"
        };
        dictionary! {
            "Type" => "FontDescriptor",
            "FontName" => self.name(),
            "Flags" => SYMBOLIC | italic,
            "FontBBox" => numbers(bounds.map(|units| self.thousandths(units))),
            "ItalicAngle" => face.italic_angle(),
            "Ascent" => self.thousandths(face.ascender()),
            "Descent" => self.thousandths(face.descender()),
            "CapHeight" => font.cap_height * 1000.0,
            "StemV" => if face.is_bold() { 140 } else { 80 },
            program_key => program,
        }
    }

    fn descendant(&self, descriptor: ObjectId) -> Dictionary {
        // Codes run on from 1 in the order of the glyphs.
        let mut widths = Vec::new();
        for width in self.used.widths() {
            widths.push(Object::from(self.thousandths(width)));
        }
        let subtype = if self.is_cff {
            "CIDFontType0"
        } else {
            "CIDFontType2"
        };
        let mut descendant = dictionary! {
            "Type" => "Font",
            "Subtype" => subtype,
            "BaseFont" => self.name(),
            "CIDSystemInfo" => dictionary! {
                "Registry" => Object::string_literal("Adobe"),
                "Ordering" => Object::string_literal("Identity"),
                "Supplement" => 0,
            },
            "FontDescriptor" => descriptor,
            "W" => vec![1.into(), widths.into()],
        };
        if !self.is_cff {
            descendant.set("CIDToGIDMap", "Identity");
        }
        descendant
    }

    fn name(&self) -> Object {
        Object::Name(self.name.clone().into_bytes())
    }

    /// Font units as thousandths of an em, which PDF measures glyphs in.
    fn thousandths(&self, units: impl Into<f32>) -> f32 {
        units.into() * 1000.0 / self.used.font.units_per_em
    }
}

/// PostScript outlines, which are embedded without the file round them.
fn cff_table(file: &[u8]) -> Option<&[u8]> {
    let face = RawFace::parse(file, 0).ok()?;
    face.table(Tag::from_bytes(b"CFF "))
}

/// Six capitals mark a font as a subset, and tell different subsets apart.
fn subset_name(font_name: &str, program: &[u8]) -> String {
    let mut name = String::new();
    for byte in &Fingerprint::of_bytes(program).to_bytes()[..6] {
        name.push(char::from(b'A' + byte % 26));
    }
    name.push('+');
    let is_allowed = |c: &char| c.is_ascii_alphanumeric() || *c == '-';
    name.extend(font_name.chars().filter(is_allowed));
    name
}
