//! The kinds of diagnostic.

use std::sync::LazyLock;

use serde::de::value::{Error, U32Deserializer};
use serde::{Deserialize, Serialize};

/// Every kind with its name, in order. serde numbers them from 0.
static NAMED: LazyLock<Vec<(String, DiagnosticKind)>> = LazyLock::new(|| {
    let numbered = |number| DiagnosticKind::deserialize(U32Deserializer::<Error>::new(number)).ok();
    let name = |kind| Some(serde_json::to_value(kind).ok()?.as_str()?.to_owned());
    let kinds = (0..).map_while(numbered);
    kinds.filter_map(|kind| Some((name(kind)?, kind))).collect()
});

/// What sort of thing is wrong. Code branches on this, and never on a message's wording.
///
/// docs/reference/diagnostics.md says what each means. `check --json` gives these names, so a
/// released one must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticKind {
    // Files
    MissingFile,
    UnreadableFile,
    UnsupportedFormat,
    NewerFormat,
    OutsideRoot,
    Limit,
    CannotWrite,
    WouldOverwrite,
    StaleOutput,

    // The deck file
    Syntax,
    Template,
    UnknownKey,
    UnknownName,
    InvalidValue,
    MissingValue,
    Conflict,
    Cycle,
    NoEffect,
    HiddenField,
    NoCards,
    FailedCheck,
    CannotDeal,
    Unplayable,

    // Cards from a file
    GuessedEncoding,
    GuessedColumns,
    SeveralLists,
    Unsettled,
    OtherSheets,
    BadRow,
    StrayRow,
    HiddenCells,
    UnusedColumn,
    NumberFormat,
    LeftOut,

    // Text
    MissingGlyph,
    FontSubstituted,
    FontLicence,
    Markup,
    Hyphenation,
    Untranslated,
    UnusedTranslation,

    // Pictures
    LowResolution,
    HeavyCrop,
    HeadsCut,
    PictureBleed,
    SolidTint,
    ColorProfile,
    SvgFeature,
    PdfFeature,
    UnusedPicture,
    OrphanSettings,
    Caption,
    TooFewPictures,
    DrawingSheet,

    // A drawn card
    Overflow,
    NoRoom,
    BlankCard,
    OffCard,
    SafeZone,
    Overlap,
    HiddenText,
    SmallText,
    WeakContrast,
    SimilarSuits,

    // The rules
    BrokenLink,
    Heading,
    MissingDescription,
    SplitWord,
    LongReference,
    Proofread,

    // Paper and exports
    DoesNotFit,
    NearPaperEdge,
    NoRuler,
    UnlikeBacks,
    PrinterProfile,
    UnprintedExtra,
    BoxText,
    ShopSize,
    MergedPiles,
    BrailleLabel,

    // The run
    Usage,
    Unavailable,
    Unchecked,
    Internal,
}

impl DiagnosticKind {
    /// Every kind, with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        NAMED.iter().map(|(name, kind)| (name.as_str(), *kind))
    }

    /// As `check` shows it, and as `accept` takes it.
    pub fn name(self) -> &'static str {
        &NAMED[self as usize].0
    }

    /// Whether it is a fault of the command, the printer or the output folder, and of no deck.
    pub fn is_about_the_run(self) -> bool {
        use DiagnosticKind::*;
        matches!(
            self,
            PrinterProfile | StaleOutput | Usage | Unavailable | Unchecked | Internal
        )
    }

    /// Whether drawing the cards finds every fault of this kind, whatever is then made of them.
    pub fn is_found_by_drawing(self) -> bool {
        use DiagnosticKind::*;
        let of_pictures = [LowResolution, HeavyCrop, HeadsCut, PictureBleed, SolidTint];
        let of_text = [
            OffCard,
            SafeZone,
            Overlap,
            HiddenText,
            SmallText,
            WeakContrast,
        ];
        of_pictures.contains(&self) || of_text.contains(&self)
    }
}
