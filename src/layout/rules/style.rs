//! The measures and colours of the two kinds of rules.

use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, inch, mm, pt, size};
use crate::deck::Theme;
use crate::fonts::Family;
use crate::layout::Context;
use crate::layout::text::TextStyle;

/// Between two columns, in ems.
const GUTTER: f32 = 1.8;
/// One of two columns is too narrow to read if it has fewer ems than this.
const NARROWEST: f32 = 16.0;

/// The type size and colours from which every other measure follows.
#[derive(Clone, Copy)]
pub struct RulesStyle {
    pub size: Length,
    /// Large print is in one colour, with wide leading and bold for every emphasis.
    pub is_large: bool,
    /// For headings, links and rules.
    pub accent: Color,
    /// For the lines under headings, and for call-outs that give advice.
    pub second: Color,
    /// For body text.
    pub ink: Color,
    pub paper: Color,
    pub heading_family: Family,
    /// From each edge of the page to the text.
    pub margin: Length,
    /// Whether this is the ordinary rules PDF, which has the theme's banner and columns, and the
    /// author's page breaks.
    pub is_rulebook: bool,
    /// Whether the pages will be shrunk for a leaflet, so that `size` is not the printed size.
    pub is_leaflet: bool,
}

/// The ink and paper of large print.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LargePrintColors {
    #[default]
    BlackOnWhite,
    WhiteOnBlack,
    YellowOnBlack,
}

/// How one block of text is set.
#[derive(Clone, Copy)]
pub struct BlockStyle {
    pub text: TextStyle,
    pub size: Length,
    pub leading: f32,
    pub color: Color,
}

impl RulesStyle {
    /// The smallest type that counts as large print.
    pub const LEAST_LARGE: Length = pt(18.0);
    /// Larger type than this is giant print, which takes room from the margins and the footer.
    const MOST_LARGE: Length = pt(24.0);
    /// The contrast with white that coloured text needs to stay readable on a pale box.
    pub(super) const CONTRAST: f32 = 5.5;

    /// 12 pt, in the default colours unless ink is to be saved.
    fn regular(ink_saver: bool) -> Self {
        let inked = |color| if ink_saver { Color::BLACK } else { color };
        Self {
            size: pt(12.0),
            is_large: false,
            accent: inked(Theme::COLOR),
            second: inked(Theme::ACCENT),
            ink: Color::BLACK,
            paper: Color::WHITE,
            heading_family: Family::TITLE,
            margin: mm(20.0),
            is_rulebook: false,
            is_leaflet: false,
        }
    }

    /// 12 pt, in the colours and heading font of the deck's theme.
    pub fn themed(context: &Context) -> Self {
        let deck = context.deck;
        let mut style = Self::regular(deck.ink_saver);
        let Some(theme) = &deck.theme else {
            return style;
        };
        if !deck.ink_saver {
            style.accent = theme.color.darkened_to(Self::CONTRAST);
            style.second = theme.accent;
        }
        // An unknown name is reported when the theme is read.
        if let Ok(family) = context.assets.fonts.family(&theme.heading_font) {
            style.heading_family = family;
        }
        style
    }

    /// The style of the ordinary PDFs. Two columns need narrower margins than one.
    pub fn rulebook(context: &Context) -> Self {
        let mut style = Self::themed(context);
        style.is_rulebook = true;
        if let Some(Theme { columns: 2, .. }) = context.deck.theme {
            style.margin = inch(0.5);
        }
        style
    }

    /// Large print in black on white, with body text at `size`.
    pub fn large(size: Length) -> Self {
        // The margins narrow to half an inch at 32 pt.
        let narrowing = ((size - Self::MOST_LARGE) / pt(8.0)).clamp(0.0, 1.0);
        Self {
            size,
            is_large: true,
            heading_family: Family::BODY,
            margin: inch(1.0 - narrowing / 2.0),
            ..Self::regular(true)
        }
    }

    /// The same, with everything in one ink on the paper that goes with it.
    pub fn in_colors(self, colors: LargePrintColors) -> Self {
        let (ink, paper) = match colors {
            LargePrintColors::BlackOnWhite => (Color::BLACK, Color::WHITE),
            LargePrintColors::WhiteOnBlack => (Color::WHITE, Color::BLACK),
            LargePrintColors::YellowOnBlack => (Color::rgb([255, 255, 0]), Color::BLACK),
        };
        Self {
            accent: ink,
            second: ink,
            ink,
            paper,
            ..self
        }
    }

    /// Whether the type is over 24 pt.
    pub(super) fn is_giant(self) -> bool {
        self.size > Self::MOST_LARGE
    }

    /// A pale ground in `color`; `None` where everything is in one ink.
    pub(super) fn shade(self, color: Color) -> Option<Color> {
        (color != self.ink).then(|| color.mix(self.paper, 0.9))
    }

    /// The height of a line of body text.
    pub fn line(self) -> Length {
        self.size * self.body().leading
    }

    /// The space between two blocks.
    pub fn paragraph_gap(self) -> Length {
        self.size * 0.6
    }

    /// How paragraphs, lists and cells are set. Only large print keeps the slashed zero.
    pub fn body(self) -> BlockStyle {
        let text = TextStyle {
            bold_for_italic: self.is_large,
            ..TextStyle::new(Family::BODY.with_plain_zero(!self.is_large))
        };
        BlockStyle {
            text,
            size: self.size,
            leading: if self.is_large { 1.5 } else { 1.35 },
            color: self.ink,
        }
    }

    /// Body text in bold.
    pub fn bold(self) -> BlockStyle {
        let mut bold = self.body();
        bold.text.bold = true;
        bold
    }

    /// How the foot of a page is set.
    pub fn footer(self) -> BlockStyle {
        let body = self.body();
        let leading = if self.is_giant() { 1.1 } else { body.leading };
        BlockStyle { leading, ..body }
    }

    /// How a heading is set. Levels from 3 down look alike.
    pub fn heading(self, level: u8) -> BlockStyle {
        let body = self.body();
        let scale = match (level, self.is_large) {
            (1, true) => 26.0 / 18.0,
            (2, true) => 22.5 / 18.0,
            (_, true) => 20.25 / 18.0,
            (1, false) => 2.8,
            (2, false) => 1.6,
            (_, false) => 1.25,
        };
        BlockStyle {
            text: TextStyle {
                family: self.heading_family.with_plain_zero(!self.is_large),
                bold: true,
                ..body.text
            },
            size: self.size * scale,
            leading: if self.is_large { body.leading } else { 1.15 },
            color: self.accent,
        }
    }

    /// Whether the page holds a few lines of a word or two.
    pub fn has_room_on(self, page: Size) -> bool {
        let area = self.text_area(page);
        area.w >= self.size * 5.0 && area.h >= self.line() * 4.0
    }

    /// The width beyond which lines are hard to follow, however large the paper.
    pub fn widest_column(self) -> Length {
        // 25 ems is about 55 characters.
        let ems = if self.is_large { 25.0 } else { 45.0 };
        self.size * ems
    }

    /// The width of each of two columns that share `width`.
    pub(super) fn half_of(self, width: Length) -> Length {
        (width - self.size * GUTTER) / 2.0
    }

    /// Whether two columns that share `width` are wide enough to read.
    pub(super) fn holds_two_columns(self, width: Length) -> bool {
        self.half_of(width) >= self.size * NARROWEST
    }

    /// Whether the page is landscape, and too wide for one column.
    pub(super) fn needs_two_columns(self, page: Size) -> bool {
        let width = page.w - self.margin * 2.0;
        page.w > page.h && width > self.widest_column() && self.holds_two_columns(width)
    }

    /// The columns, without the line under them that holds the page number.
    pub fn text_area(self, page: Size) -> Rect {
        let inside = page.rect().outset(-self.margin);
        let mut widest = self.widest_column();
        if self.needs_two_columns(page) {
            widest = widest * 2.0 + self.size * GUTTER;
        }
        // In giant print, the room under the footer's baseline is part of the margin.
        let footer = if self.is_giant() {
            self.size * 1.2
        } else {
            self.footer_gap() + self.line()
        };
        inside.align(size(inside.w.min(widest), inside.h - footer), (0.5, 0.0))
    }

    /// The space above the page number.
    pub fn footer_gap(self) -> Length {
        let ems = if self.is_giant() { 0.3 } else { 0.4 };
        self.size * if self.is_rulebook { 1.0 } else { ems }
    }
}
