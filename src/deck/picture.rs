//! How a picture is to be used, from `[pictures]` or from the `art.toml` beside replacement art.

use std::collections::BTreeMap;

use crate::base::diag::{Report, Result, Setting, Span, error, hint, note};
use crate::base::geom::Length;
use crate::source::{
    Aim, Choice, Entry, Parse, Place, Section, Table, Texts, Type, Value, folded, percentages,
    section, text_of,
};

section! {
    /// The settings of one picture, as written.
    pub struct PictureTable {
        /// What the picture shows
        description: String,
        /// A few words to print on it
        caption: String,
        /// In art.toml: the names of the pictures that it takes the place of
        replaces: Texts,
        /// In art.toml: keeps it off the cards
        unused: bool,
        /// Turns it clockwise: 90, 180 or 270 degrees
        rotate: Turn,
        /// The part to use: left, top, width and height in percent
        crop: Crop,
        /// The point to keep in view, or `auto` for its faces and subject
        focus: Aim,
        /// Show all of it, or fill its place
        fit: Fit,
        /// The bleed that the picture already includes on each side
        bleed: Length,
        /// Takes no notice of the colour profile in its file
        ignore_profile: bool,
    }
    Section::closed("picture", "[pictures.STEM]")
}

/// AVIF is listed so that it gets an error of its own and is not passed over.
pub const PICTURE_EXTENSIONS: [&str; 10] = [
    "svg", "png", "jpg", "jpeg", "jfif", "webp", "gif", "heic", "heif", "avif",
];

/// Whether a file in a folder of pictures is one that nobody expects to be printed.
pub fn is_clutter(file: &Place) -> bool {
    ["art.toml", "thumbs.db", "desktop.ini"].contains(&file.name().to_lowercase().as_str())
}

/// The name by which the file with this stem is replaced and has its settings.
pub fn picture_name(stem: &str) -> String {
    folded(stem.trim())
}

/// A picture's name as someone writes it, who may give the file's extension too.
pub(super) fn key_name(key: &str) -> String {
    let name = picture_name(key);
    match name.rsplit_once('.') {
        Some((stem, extension)) if PICTURE_EXTENSIONS.contains(&extension) => stem.to_owned(),
        _ => name,
    }
}

/// What the deck says of one picture, wherever it is drawn.
#[derive(Clone, Debug)]
pub struct PictureSettings {
    pub description: Option<String>,
    pub caption: Option<String>,
    /// The names of the pictures that it is pinned to.
    pub replaces: Vec<String>,
    /// Whether it stays in its folder, and replaces nothing.
    pub is_unused: bool,
    pub rotate: Option<Turn>,
    /// Of the picture once it is turned.
    pub crop: Option<Crop>,
    pub focus: Option<Aim>,
    pub fit: Option<Fit>,
    pub bleed: Option<Length>,
    pub ignore_profile: bool,
    pub span: Span,
}

impl PictureSettings {
    /// Reads a table of settings by file stem.
    pub fn read_all(entries: &[Entry], report: &Report) -> BTreeMap<String, Self> {
        let mut all = BTreeMap::new();
        for entry in entries {
            all.insert(key_name(&entry.key), Self::read(entry, report));
        }
        all
    }

    /// Reads the settings of one picture.
    pub(super) fn read(entry: &Entry, report: &Report) -> Self {
        let table = PictureTable::open(&entry.node, report);
        let pins = table.replaces.texts();
        let settings = Self {
            description: table.description.get(),
            caption: table.caption.get(),
            replaces: pins.iter().map(|name| key_name(name)).collect(),
            is_unused: table.unused.get().unwrap_or(false),
            rotate: table.rotate.get(),
            crop: table.crop.get(),
            focus: table.focus.get(),
            fit: table.fit.get(),
            bleed: table.bleed.get(),
            ignore_profile: table.ignore_profile.get().unwrap_or(false),
            span: entry.key_span.clone(),
        };
        if settings.is_unused && !pins.is_empty() {
            let fault = error!(Conflict, "a picture cannot be `unused` and replace another");
            let hint = "remove `unused` or `replaces`";
            report.push(fault.at(&settings.span).hint(hint));
        }
        settings
    }

    /// Settings that say nothing.
    pub fn none(span: Span) -> Self {
        Self {
            description: None,
            caption: None,
            replaces: Vec::new(),
            is_unused: false,
            rotate: None,
            crop: None,
            focus: None,
            fit: None,
            bleed: None,
            ignore_profile: false,
            span,
        }
    }

    /// These, with those of `below` for whatever they leave unsaid.
    pub(super) fn over(&self, below: &Self) -> Self {
        Self {
            description: self.description.clone().or(below.description.clone()),
            caption: self.caption.clone().or(below.caption.clone()),
            replaces: Vec::new(),
            is_unused: false,
            rotate: self.rotate.or(below.rotate),
            crop: self.crop.or(below.crop),
            focus: self.focus.or(below.focus),
            fit: self.fit.or(below.fit),
            bleed: self.bleed.or(below.bleed),
            ignore_profile: self.ignore_profile || below.ignore_profile,
            span: self.span.clone(),
        }
    }

    /// For one of the deck's own pictures, which is already in its place.
    pub(super) fn report_idle_pin(&self, report: &Report) {
        if !self.replaces.is_empty() || self.is_unused {
            let key = if self.is_unused { "unused" } else { "replaces" };
            let hint = hint![
                "it is for a folder that is given to ",
                Setting::Photos,
                " or ",
                Setting::Art,
                "; remove it"
            ];
            report.push(
                note!(NoEffect, "`{key}` has no effect here")
                    .at(&self.span)
                    .hint(hint),
            );
        }
    }

    /// Whether they say anything of which part of the picture shows.
    pub fn is_framed(&self) -> bool {
        self.rotate.is_some() || self.crop.is_some() || self.focus.is_some() || self.fit.is_some()
    }
}

/// Whether all of a picture is shown, or it fills its box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Contain,
    Cover,
}

impl Choice for Fit {
    const WHAT: &str = "fit";
    const WORDS: &[(&str, Self)] = &[("contain", Self::Contain), ("cover", Self::Cover)];
}

/// A turn by right angles.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Clockwise, from 0 to 3.
    pub quarters: u8,
}

impl Parse for Turn {
    const SCHEMA: Type = Type::Number;

    fn parse(value: &Value) -> Result<Self> {
        let quarters = match text_of(value).trim() {
            "0" => 0,
            "90" | "-270" => 1,
            "180" | "-180" => 2,
            "270" | "-90" => 3,
            _ => {
                let fault = error!(InvalidValue, "a picture can be turned only by right angles");
                return Err(fault.hint("write 90, 180 or 270, for degrees clockwise"));
            }
        };
        Ok(Self { quarters })
    }
}

/// The part of a picture to use, in shares of its width and height.
#[derive(Clone, Copy, Debug)]
pub struct Crop {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Crop {
    /// All of a picture.
    pub const WHOLE: Self = Self {
        left: 0.0,
        top: 0.0,
        width: 1.0,
        height: 1.0,
    };

    /// A part of this part, in shares of the whole picture.
    pub fn narrowed(self, inner: Self) -> Self {
        Self {
            left: self.left + inner.left * self.width,
            top: self.top + inner.top * self.height,
            width: inner.width * self.width,
            height: inner.height * self.height,
        }
    }
}

impl Parse for Crop {
    const SCHEMA: Type = Type::Text;

    fn parse(value: &Value) -> Result<Self> {
        let example = "left, top, width and height, as in \"10% 0% 80% 100%\"";
        let [left, top, width, height] = percentages(value, example)?;
        let is_empty = width < 0.01 || height < 0.01;
        let sticks_out = left + width > 1.0001 || top + height > 1.0001;
        if is_empty || sticks_out {
            let fault = error!(InvalidValue, "this crop is empty or leaves the picture");
            return Err(fault.hint(format!("write {example}")));
        }
        Ok(Self {
            left,
            top,
            width,
            height,
        })
    }
}
