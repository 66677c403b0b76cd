//! The faces of one family, and which of them sets each style.

use std::sync::Arc;

use super::axes;
use crate::frame::{Font, Typeface};

/// One of the four styles that text can ask for.
#[derive(Clone, Copy, PartialEq)]
pub struct FontStyle {
    pub bold: bool,
    pub italic: bool,
}

impl FontStyle {
    pub const REGULAR: Self = Self::new(false, false);
    pub const BOLD: Self = Self::new(true, false);
    pub const ITALIC: Self = Self::new(false, true);
    pub const BOLD_ITALIC: Self = Self::new(true, true);
    pub const ALL: [Self; 4] = [Self::REGULAR, Self::BOLD, Self::ITALIC, Self::BOLD_ITALIC];

    const fn new(bold: bool, italic: bool) -> Self {
        Self { bold, italic }
    }

    /// Its index in [`Self::ALL`].
    pub fn index(self) -> usize {
        usize::from(self.bold) + 2 * usize::from(self.italic)
    }

    /// The key of a font's table that gives this style's face.
    pub fn key(self) -> &'static str {
        ["regular", "bold", "italic", "bold_italic"][self.index()]
    }

    /// What follows the family's name in the name of this style's file.
    pub fn file_suffixes(self) -> &'static [&'static str] {
        match (self.bold, self.italic) {
            (false, false) => &["Regular"],
            (true, false) => &["Bold"],
            (false, true) => &["Italic", "Oblique"],
            (true, true) => &["BoldItalic", "BoldOblique"],
        }
    }
}

/// A family, which need have only its regular face.
#[derive(Clone)]
pub struct FontFaces {
    pub regular: Arc<Font>,
    pub bold: Option<Arc<Font>>,
    pub italic: Option<Arc<Font>>,
    pub bold_italic: Option<Arc<Font>>,
}

impl FontFaces {
    /// A family of one face.
    pub fn only(regular: Arc<Font>) -> Self {
        Self {
            regular,
            bold: None,
            italic: None,
            bold_italic: None,
        }
    }

    /// Makes each missing style from a variable face that has the axis for it.
    pub fn completed_from_axes(self) -> Self {
        let italic = self.italic.or_else(|| axes::italic(&self.regular));
        Self {
            bold: self.bold.or_else(|| axes::bold(&self.regular)),
            bold_italic: self.bold_italic.or_else(|| axes::bold(italic.as_ref()?)),
            italic,
            regular: self.regular,
        }
    }

    /// The faces that it has.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Font>> {
        FontStyle::ALL
            .into_iter()
            .filter_map(|style| self.face(style))
    }

    /// Whether even its regular face is bold, as a title font's often is.
    pub fn is_heavy(&self) -> bool {
        is_bold(&self.regular)
    }

    /// The nearest face to `style`, imitating what it lacks. With `prefer_bold`, a real bold face
    /// is taken for any style.
    pub fn typeface(&self, style: FontStyle, prefer_bold: bool) -> Typeface {
        let wanted = FontStyle::new(style.bold || prefer_bold, style.italic);
        let upright = FontStyle::new(wanted.bold, false);
        let light = FontStyle::new(false, wanted.italic);
        let (found, font) = [wanted, upright, light]
            .into_iter()
            .find_map(|style| Some((style, self.face(style)?)))
            .unwrap_or((FontStyle::REGULAR, &self.regular));
        Typeface {
            font: font.clone(),
            embolden: style.bold && !found.bold && !is_bold(font),
            slant: style.italic && !found.italic,
            palette: None,
        }
    }

    /// Whether its one face serves as bold too, and so is never made heavier.
    pub fn is_its_own_bold(&self) -> bool {
        let bold = self.bold.as_ref();
        bold.is_some_and(|bold| Arc::ptr_eq(bold, &self.regular))
    }

    /// Its face for exactly this style.
    pub fn face(&self, style: FontStyle) -> Option<&Arc<Font>> {
        match (style.bold, style.italic) {
            (false, false) => Some(&self.regular),
            (true, false) => self.bold.as_ref(),
            (false, true) => self.italic.as_ref(),
            (true, true) => self.bold_italic.as_ref(),
        }
    }
}

fn is_bold(font: &Font) -> bool {
    axes::weight(font) >= axes::LEAST_BOLD
}
