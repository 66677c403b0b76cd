//! How much a deck may ask for. Each limit is documented in docs/reference/limits.md.

/// Cards in one print run, copies included.
pub const CARDS: u64 = 100_000;
/// Pixels in one picture, read or written.
pub const PIXELS: u64 = 250_000_000;
/// Bytes in a deck file, spreadsheet, rules file or SVG, in the cells of a sheet, and in all the
/// text that a deck's templates write.
pub const SOURCE_BYTES: u64 = 64 << 20;
/// Bytes of XML in an ODS workbook, once it is unpacked.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Cells in a workbook's sheet, up to the last filled one of each row.
pub const CELLS: usize = 4_000_000;
/// Columns in an ODS sheet. No spreadsheet program has as many.
pub const SHEET_COLUMNS: u32 = 20_000;
/// Columns in a table that a new deck is made of.
pub const IMPORTED_COLUMNS: usize = 500;
/// Depth of lists and objects in JSON or YAML.
pub const JSON_NESTING: usize = 64;
/// Values that a YAML file's anchors and aliases copy.
pub const YAML_COPIES: usize = 1_000_000;
/// Bytes in a photo or a font.
pub const ASSET_BYTES: u64 = 256 << 20;
/// Bytes between one `{{` or `{%` and its end.
pub const TAG_BYTES: usize = 4_000;
/// `elif` tags in one template.
pub const BRANCHES: usize = 500;
/// Template steps for one value of a card or a layout.
pub const VALUE_FUEL: u64 = 20_000;
/// Template steps for a rules file.
pub const RULES_FUEL: u64 = 2_000_000;
/// Bytes of Markdown once a rules file's templates have run.
pub const RULES_BYTES: usize = 1 << 20;
/// Bytes in a PDF or a Word document of rules.
pub const RULEBOOK_BYTES: u64 = 256 << 20;
/// Pages in a PDF of rules.
pub const RULEBOOK_PAGES: usize = 500;
/// Depth of elements in a web page or a Word document of rules.
pub const RULEBOOK_NESTING: usize = 400;
/// Elements and texts in a web page, or in one part of a Word document.
pub const RULEBOOK_NODES: usize = 2_000_000;
/// Bytes in one text on a card.
pub const CARD_TEXT_BYTES: usize = 20_000;
/// Faces on which one text continues, the first included.
pub const FACES: usize = 40;
/// Depth of groups in a layout, of `extends`, and of lists and quotations in rules.
pub const NESTING: usize = 16;
/// Files that one deck includes, at any remove.
pub const INCLUDES: usize = 64;
/// Named styles in one deck.
pub const STYLES: usize = 200;
/// Letter spacing, as a share of the type size.
pub const SPACING: std::ops::RangeInclusive<f32> = -0.2..=1.0;
/// Depth of elements in an SVG.
pub const SVG_NESTING: usize = 200;
/// Elements in an SVG, counting each `<use>` as what it copies.
pub const SVG_ELEMENTS: u64 = 200_000;
/// Depth of SVGs shown inside other SVGs.
pub const SVGS_WITHIN: usize = 3;
/// Pages in a PDF of pictures or cards.
pub const PDF_PAGES: usize = 10_000;
/// Cards that are cut from one page of a PDF.
pub const PAGE_CARDS: usize = 400;
/// Steps of counted work to read one page of a PDF as a picture. A plain shape or a letter is one.
pub const PDF_STEPS: u64 = 2_000_000;
/// Depth of clips and groups on such a page.
pub const PDF_NESTING: usize = 200;
/// Steps of counted work to read one SVG and paint a megapixel of it. A step is about a nanosecond.
pub const SVG_STEPS: u64 = 1_500_000_000;
/// Bytes of pixels held while a megapixel of one SVG is painted.
pub const SVG_BYTES: u64 = 300 << 20;
/// Fills, clips and blends in one colour glyph.
pub const GLYPH_LAYERS: usize = 5_000;
/// Items drawn on one card, repeats included.
pub const ITEMS: usize = 5_000;
/// Colours in one gradient.
pub const GRADIENT_COLORS: usize = 64;
/// Lengths in one pattern of dashes.
pub const DASH_LENGTHS: usize = 8;
/// Dashes and dots on one card.
pub const DASHES: usize = 20_000;
/// The longest length, in points: 200 inches, which is also PDF's largest page.
pub const LENGTH: f32 = 14_400.0;
/// Characters in a caption that is typed in the preview.
pub const CAPTION_CHARACTERS: usize = 200;
/// Bytes of files that the preview keeps for undo.
pub const UNDO_BYTES: u64 = 512 << 20;
/// Bytes of files in a saved project, and in one drop onto the page.
pub const PROJECT_BYTES: u64 = 2 << 30;
/// Files in a saved project.
pub const PROJECT_FILES: usize = 10_000;
/// The type size of large-print rules, in points.
pub const RULES_SIZE: std::ops::RangeInclusive<f32> = 18.0..=48.0;
