//! Writes tiny TrueType fonts, 1000 units to the em, whose glyphs are bars.

/// How high every bar is.
pub const BAR_HEIGHT: i32 = 700;
/// The space after a bar.
pub const GAP: i32 = 100;
/// How far the top of a variable font's bar leans in its italic.
pub const LEAN: i32 = 300;

/// The far end of an axis.
const FULL: i32 = 0x4000;

/// What a glyph draws.
#[derive(Clone, Copy)]
pub enum Ink {
    /// A bar this wide.
    Bar(i32),
    /// A line with no width, as colour fonts use to mark a glyph's extent.
    Diagonal,
    Nothing,
}

/// The table that makes a colour glyph, of the first unless it says otherwise.
#[derive(Clone, Copy)]
pub enum ColorTable {
    /// The first glyph in blue.
    Colr,
    /// The first glyph in the text's colour, over the second in blue.
    Foreground,
    /// The third glyph, which is the ligature, in blue.
    Joined,
    /// The first glyph as this version 1 paint. The palette has blue and then red.
    Painted(&'static [u8]),
    Svg,
    Sbix,
}

/// A character map's platform and encoding.
pub const UNICODE: [i32; 2] = [0, 4];
pub const SYMBOL: [i32; 2] = [3, 0];
pub const MAC_ROMAN: [i32; 2] = [1, 0];

/// A font to write.
#[derive(Clone)]
pub struct TestFont {
    pub family: &'static str,
    /// Its family as older programs list it, if that differs.
    pub short_family: Option<&'static str>,
    pub postscript_name: &'static str,
    /// Codes in rising order.
    pub glyphs: Vec<(char, Ink)>,
    pub char_map: [i32; 2],
    pub weight: i32,
    /// 5 is normal.
    pub width_class: i32,
    pub embedding_flags: i32,
    pub ascent: i32,
    pub color: Option<ColorTable>,
    /// With axes for italic and for weights from 100 to 900, which widens each bar by as much.
    pub is_variable: bool,
    /// How many variations that move nothing each bar has, beside those for its two axes.
    pub idle_variations: usize,
    /// Whether the first two glyphs join to make the third.
    pub has_ligature: bool,
}

impl TestFont {
    /// A regular, static font with a Unicode map.
    pub fn of(glyphs: &[(char, Ink)]) -> Self {
        Self {
            family: "Bars",
            short_family: None,
            postscript_name: "Bars-Regular",
            glyphs: glyphs.to_vec(),
            char_map: UNICODE,
            weight: 400,
            width_class: 5,
            embedding_flags: 0,
            ascent: 800,
            color: None,
            is_variable: false,
            idle_variations: 0,
            has_ligature: false,
        }
    }

    /// Thin by default. Its `A` is as many units wide as its weight.
    pub fn variable() -> Self {
        Self {
            postscript_name: "Bars-Thin",
            weight: 100,
            is_variable: true,
            ..Self::of(&[('A', Ink::Bar(100))])
        }
    }

    /// The font's file.
    pub fn bytes(&self) -> Vec<u8> {
        let mut tables = self.glyph_tables();
        tables.extend([
            ("cmap", self.cmap()),
            ("name", self.name()),
            ("OS/2", self.os2()),
        ]);
        tables.extend(self.color.map(color_tables).unwrap_or_default());
        if self.is_variable {
            tables.extend([("fvar", fvar()), ("gvar", self.gvar())]);
        }
        if self.idle_variations > 0 {
            tables.push(("HVAR", self.hvar()));
        }
        if self.has_ligature {
            tables.push(("GSUB", gsub()));
        }
        tables.sort();

        let mut file = words(&[1, 0, tables.len() as i32, 0, 0, 0]);
        let mut body = Vec::new();
        for (tag, table) in &tables {
            let offset = 12 + 16 * tables.len() + body.len();
            file.extend(tag.as_bytes());
            file.extend(longs(&[0, offset as i32, table.len() as i32]));
            body.extend(table);
            body.resize(body.len().next_multiple_of(4), 0);
        }
        [file, body].concat()
    }

    /// Glyph 0 stands for a missing character.
    fn inks(&self) -> impl Iterator<Item = Ink> {
        let own = self.glyphs.iter().map(|&(_, ink)| ink);
        [Ink::Nothing].into_iter().chain(own)
    }

    fn glyph_tables(&self) -> Vec<(&'static str, Vec<u8>)> {
        let mut glyf = Vec::new();
        let mut loca = longs(&[0]);
        let mut hmtx = Vec::new();
        for ink in self.inks() {
            let (width, outline) = match ink {
                Ink::Bar(width) => (width, contour(width, &[0, 0, width, 0], &[0, 1, 0, -1])),
                Ink::Diagonal => (500, contour(500, &[0, 500], &[0, 1])),
                Ink::Nothing => (500, Vec::new()),
            };
            glyf.extend(outline);
            loca.extend(longs(&[glyf.len() as i32]));
            hmtx.extend(words(&[width + GAP, 0]));
        }
        // A table may not be empty.
        glyf.extend([0; 4]);

        let count = self.inks().count() as i32;
        let head = [
            words(&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000]),
            vec![0; 16],
            words(&[0, 0, 1000, BAR_HEIGHT, 0, 8, 2, 1, 0]),
        ];
        let hhea = [words(&[1, 0, self.ascent]), vec![0; 28], words(&[count])];
        let maxp = [words(&[1, 0, count, 4, 1]), vec![0; 22]];
        vec![
            ("glyf", glyf),
            ("loca", loca),
            ("hmtx", hmtx),
            ("head", head.concat()),
            ("hhea", hhea.concat()),
            ("maxp", maxp.concat()),
        ]
    }

    fn cmap(&self) -> Vec<u8> {
        let [platform, encoding] = self.char_map;
        let count = self.glyphs.len() as i32;
        let mut table = words(&[0, 1, platform, encoding, 0, 12, 12, 0]);
        table.extend(longs(&[16 + 12 * count, 0, count]));
        for (id, &(code, _)) in (1..).zip(&self.glyphs) {
            table.extend(longs(&[code as i32, code as i32, id]));
        }
        table
    }

    fn name(&self) -> Vec<u8> {
        let names = [
            (1, self.short_family.unwrap_or(self.family)),
            (6, self.postscript_name),
            (16, self.family),
        ];
        let mut table = words(&[0, 3, 6 + 12 * 3]);
        let mut strings = Vec::new();
        for (kind, name) in names {
            let length = 2 * name.len() as i32;
            table.extend(words(&[3, 1, 0x409, kind, length, strings.len() as i32]));
            strings.extend(name.encode_utf16().flat_map(u16::to_be_bytes));
        }
        [table, strings].concat()
    }

    fn os2(&self) -> Vec<u8> {
        let mut table = words(&[4, 0, self.weight, self.width_class, self.embedding_flags]);
        table.resize(96, 0);
        table
    }

    fn gvar(&self) -> Vec<u8> {
        let mut offsets = longs(&[0]);
        let mut data = Vec::new();
        for ink in self.inks() {
            if let Ink::Bar(_) = ink {
                data.extend(self.bar_variations());
            }
            offsets.extend(longs(&[data.len() as i32]));
        }
        let start = 20 + offsets.len() as i32;
        let count = self.inks().count() as i32;
        let header = words(&[1, 0, 2, 0, 0, start, count, 1, 0, start]);
        [header, offsets, data].concat()
    }

    /// The advances apart from the outlines, as fonts with many variations have them.
    fn hvar(&self) -> Vec<u8> {
        let count = self.inks().count();
        let header = longs(&[0x1_0000, 20, 0, 0, 0]);
        let store = words(&[1, 0, 12, 1, 0, 28, 2, 1, 0, FULL, FULL, 0, 0, 0]);
        let rows = [words(&[count as i32, 1, 1, 0]), words(&vec![800; count])];
        [header, store, rows.concat()].concat()
    }

    fn bar_variations(&self) -> Vec<u8> {
        // Four corners, then the four points that mark the glyph's advances.
        let mut variations = vec![
            ([FULL, 0], deltas([0, 0, 800, 800, 0, 800, 0, 0])),
            ([0, FULL], deltas([0, LEAN, LEAN, 0, 0, 0, 0, 0])),
        ];
        variations.resize(2 + self.idle_variations, ([FULL, 0], deltas([0; 8])));

        let count = variations.len() as i32;
        let mut headers = words(&[count, 4 + 8 * count]);
        let mut data = Vec::new();
        for ([weight, italic], moves) in variations {
            headers.extend(words(&[moves.len() as i32, 0xa000, weight, italic]));
            data.extend(moves);
        }
        [headers, data].concat()
    }
}

fn words(values: &[i32]) -> Vec<u8> {
    let words = values.iter().map(|&value| value as u16);
    words.flat_map(u16::to_be_bytes).collect()
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|long| long.to_be_bytes()).collect()
}

/// One contour, from its steps across in units and its steps up in bars.
fn contour(width: i32, across: &[i32], up: &[i32]) -> Vec<u8> {
    let up: Vec<i32> = up.iter().map(|bars| bars * BAR_HEIGHT).collect();
    let header = words(&[1, 0, 0, width, BAR_HEIGHT, across.len() as i32 - 1, 0]);
    [header, vec![1; across.len()], words(across), words(&up)].concat()
}

/// Moves every point across, and none up.
fn deltas(across: [i32; 8]) -> Vec<u8> {
    [vec![0, 0x47], words(&across), vec![0x87]].concat()
}

fn fvar() -> Vec<u8> {
    let mut table = words(&[1, 0, 16, 2, 2, 20, 0, 12]);
    for (tag, least, most) in [(b"wght", 100, 900), (b"ital", 0, 1)] {
        table.extend(tag);
        table.extend(words(&[least, 0, least, 0, most, 0, 0, 256]));
    }
    table
}

/// Glyphs 1 and 2 make glyph 3, as a standard ligature of any script.
fn gsub() -> Vec<u8> {
    let scripts = [
        words(&[1]),
        b"DFLT".to_vec(),
        words(&[8, 4, 0, 0, -1, 1, 0]),
    ]
    .concat();
    let features = [words(&[1]), b"liga".to_vec(), words(&[8, 0, 1, 0])].concat();
    let lookups = words(&[1, 4, 4, 0, 1, 8, 1, 8, 1, 14, 1, 1, 1, 1, 4, 3, 2, 2]);
    [words(&[1, 0, 10, 30, 44]), scripts, features, lookups].concat()
}

fn with_palette(colr: Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
    let palette = words(&[0, 2, 1, 2, 0, 14, 0, 0xff00, 0x00ff, 0, 0xffff]);
    vec![("COLR", colr), ("CPAL", palette)]
}

fn color_tables(kind: ColorTable) -> Vec<(&'static str, Vec<u8>)> {
    match kind {
        ColorTable::Colr => with_palette(words(&[0, 1, 0, 14, 0, 20, 1, 1, 0, 1, 1, 0])),
        ColorTable::Foreground => {
            with_palette(words(&[0, 1, 0, 14, 0, 20, 2, 1, 0, 2, 2, 0, 1, -1]))
        }
        ColorTable::Joined => with_palette(words(&[0, 1, 0, 14, 0, 20, 1, 3, 0, 1, 3, 0])),
        ColorTable::Painted(paint) => {
            let header = [words(&[1, 0, 0, 0, 0, 0, 0]), longs(&[34, 0, 0, 0, 0])];
            let list = words(&[0, 1, 1, 0, 10]);
            with_palette([header.concat(), list, paint.to_vec()].concat())
        }
        ColorTable::Svg => {
            let index = words(&[0, 0, 10, 0, 0, 1, 1, 1, 0, 14, 0, 6]);
            vec![("SVG ", [index, b"<svg/>".to_vec()].concat())]
        }
        ColorTable::Sbix => {
            let png = super::pixels::plain(super::pixels::RED, image::ImageFormat::Png);
            let picture = [words(&[0, 0]), b"png ".to_vec(), png].concat();
            let offsets = longs(&[16, 16, 16 + picture.len() as i32]);
            let strike = [words(&[1, 1, 0, 1, 0, 12, 64, 72]), offsets, picture];
            vec![("sbix", strike.concat())]
        }
    }
}
