//! The kinds of diagnostic.

/// What sort of thing is wrong. Code branches on this, and never on a message's wording.
///
/// docs/reference/diagnostics.md says what each means. `check --json` gives these names, so a
/// released one must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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
