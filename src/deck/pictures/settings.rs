//! How a picture is to be used, from `[pictures]` or from the `art.toml` beside replacement art.

use super::key_name;
use crate::base::diag::{Report, Result, Setting, Span, error, hint, note};
use crate::base::geom::{Length, Rect, Size, Transform, rect};
use crate::source::{
    Choice, Entry, Focus, FocusMode, Parse, Section, Texts, TomlTable, Type, Value, percentages,
    section, text_of,
};

section! {
    /// The settings of one picture, as written.
    pub struct PictureTable {
        /// What the picture shows
        description: String,
        /// A few words to print on the picture
        caption: String,
        /// In art.toml: the names of the pictures that this one replaces
        replaces: Texts,
        /// In art.toml: keeps the picture off the cards
        unused: bool,
        /// In art.toml: the ids of the decks that the photo is not dealt onto
        not_in: Texts,
        /// Turns the picture clockwise: 90, 180 or 270 degrees
        rotate: PictureRotation,
        /// The part to use: left, top, width and height in percent
        crop: Crop,
        /// The point to keep in view, or `auto` for its faces and subject
        focus: FocusMode,
        /// Show all of the picture, or crop or stretch it to fill its box
        fit: Fit,
        /// Swaps its left and right, its top and bottom, or both
        mirror: Mirror,
        /// The bleed that the picture already includes on each side
        bleed: Length,
        /// Ignores the colour profile in the picture's file
        ignore_profile: bool,
    }
    Section::closed("picture", "[pictures.STEM]")
}

/// What the deck says of one picture, wherever it is drawn.
#[derive(Clone, Debug)]
pub struct PictureSettings {
    pub description: Option<String>,
    pub caption: Option<String>,
    /// The names of the pictures that this one replaces.
    pub replaces: Vec<String>,
    /// Whether it stays in its folder, and replaces nothing.
    pub is_unused: bool,
    /// The ids of the decks that it is not dealt onto.
    pub not_in: Vec<String>,
    pub rotate: Option<PictureRotation>,
    /// Applied after `rotate`.
    pub crop: Option<Crop>,
    pub focus: Option<FocusMode>,
    pub fit: Option<Fit>,
    /// Applied after `crop`.
    pub mirror: Option<Mirror>,
    pub bleed: Option<Length>,
    pub ignore_profile: bool,
    pub span: Span,
}

impl PictureSettings {
    /// Reads the settings of one picture.
    pub fn read(entry: &Entry, report: &Report) -> Self {
        let table = PictureTable::open(&entry.node, report);
        let pins = table.replaces.texts();
        let settings = Self {
            description: table.description.get(),
            caption: table.caption.get().map(|words| words.trim().to_owned()),
            replaces: pins.iter().map(|name| key_name(name)).collect(),
            is_unused: table.unused.get().unwrap_or(false),
            not_in: table.not_in.texts(),
            rotate: table.rotate.get(),
            crop: table.crop.get(),
            focus: table.focus.get(),
            fit: table.fit.get(),
            mirror: table.mirror.get(),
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

    /// Settings with no key set.
    pub fn none(span: Span) -> Self {
        Self {
            description: None,
            caption: None,
            replaces: Vec::new(),
            is_unused: false,
            not_in: Vec::new(),
            rotate: None,
            crop: None,
            focus: None,
            fit: None,
            mirror: None,
            bleed: None,
            ignore_profile: false,
            span,
        }
    }

    /// These settings, with those of `below` for the keys that they do not set.
    pub fn over(&self, below: &Self) -> Self {
        Self {
            description: self.description.clone().or(below.description.clone()),
            caption: self.caption.clone().or(below.caption.clone()),
            replaces: Vec::new(),
            is_unused: false,
            not_in: Vec::new(),
            rotate: self.rotate.or(below.rotate),
            crop: self.crop.or(below.crop),
            focus: self.focus.or(below.focus),
            fit: self.fit.or(below.fit),
            mirror: self.mirror.or(below.mirror),
            bleed: self.bleed.or(below.bleed),
            ignore_profile: self.ignore_profile || below.ignore_profile,
            span: self.span.clone(),
        }
    }

    /// Notes `replaces` or `unused` on one of the deck's own pictures, where they mean nothing.
    pub fn note_replacement_keys(&self, report: &Report) {
        if !self.replaces.is_empty() || self.is_unused {
            let key = if self.is_unused { "unused" } else { "replaces" };
            let fault = note!(NoEffect, "`{key}` has no effect here").at(&self.span);
            let options = hint![Setting::Photos, " or ", Setting::Art];
            let hint = hint![
                "it is for a folder that is given to ",
                options,
                "; remove it"
            ];
            report.push(fault.hint(hint));
        }
    }

    /// Whether any setting chooses which part of the picture shows.
    pub fn is_framed(&self) -> bool {
        self.rotate.is_some() || self.crop.is_some() || self.focus.is_some() || self.fit.is_some()
    }
}

/// Whether all of a picture is shown, or it fills its box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Contain,
    Cover,
    /// All of it fills the box, whatever that does to its proportions.
    Stretch,
}

impl Choice for Fit {
    const WHAT: &str = "fit";
    const WORDS: &[(&str, Self)] = &[
        ("contain", Self::Contain),
        ("cover", Self::Cover),
        ("stretch", Self::Stretch),
    ];
}

/// Which sides of a picture change places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mirror {
    #[default]
    None,
    Horizontal,
    Vertical,
    Both,
}

impl Choice for Mirror {
    const WHAT: &str = "way to mirror";
    const WORDS: &[(&str, Self)] = &[
        ("horizontal", Self::Horizontal),
        ("vertical", Self::Vertical),
        ("both", Self::Both),
        ("none", Self::None),
    ];
}

impl Mirror {
    /// Where a point of a picture goes.
    pub fn point(self, Focus(x, y): Focus) -> Focus {
        match self {
            Self::None => Focus(x, y),
            Self::Horizontal => Focus(1.0 - x, y),
            Self::Vertical => Focus(x, 1.0 - y),
            Self::Both => Focus(1.0 - x, 1.0 - y),
        }
    }

    /// Where a part of a picture goes.
    pub fn part(self, part: Crop) -> Crop {
        let near = self.point(Focus(part.left, part.top));
        let far = self.point(Focus(part.left + part.width, part.top + part.height));
        Crop {
            left: near.0.min(far.0),
            top: near.1.min(far.1),
            ..part
        }
    }

    /// Mirrors a picture of this size onto itself.
    pub fn transform(self, size: Size) -> Transform {
        let Focus(x, y) = self.point(Focus::TOP_LEFT);
        let (across, down) = (1.0 - 2.0 * x, 1.0 - 2.0 * y);
        Transform::from_row(across, 0.0, 0.0, down, size.w.pt() * x, size.h.pt() * y)
    }
}

/// A turn by right angles.
#[derive(Clone, Copy, Debug)]
pub struct PictureRotation {
    /// Clockwise, from 0 to 3.
    pub quarters: u8,
}

impl Parse for PictureRotation {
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

    /// This part of an area.
    pub fn of(self, whole: Rect) -> Rect {
        rect(
            whole.x + whole.w * self.left,
            whole.y + whole.h * self.top,
            whole.w * self.width,
            whole.h * self.height,
        )
    }

    /// The part `inner` of this crop, as a crop of the whole picture.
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
