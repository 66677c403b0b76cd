//! Tabletop Simulator: sorts cards into piles, lays their faces and backs out
//! in grids, and writes the saved object that refers to those.

mod piles;

use std::cmp::Reverse;
use std::iter::repeat_n;
use std::sync::Arc;

use serde_json::{Map, Value, json};

pub use piles::{PilesBy, TabletopPile};

use crate::base::geom::{Contour, Length, Size, inch, pt, size};
use crate::frame::{Frame, Item};
use crate::layout::card::{Face, Printable, Stock};

const MAX_COLUMNS: usize = 10;
const MAX_ROWS: usize = 7;
const MAX_PIXELS: f32 = 4096.0;
/// The game draws every card as high as a poker card, unless it is scaled.
const STANDARD_HEIGHT: Length = inch(3.5);
/// The pictures are drawn a point to a pixel, so that every cell is a whole number of them.
pub const DPI: f32 = 72.0;

/// A card, and how many copies of it there are.
type Copies<'a> = (&'a Printable, u64);

/// All that Tabletop Simulator needs for one deck.
pub struct TabletopFiles {
    pub pictures: Vec<TabletopPicture>,
    pub saved_object: Value,
}

/// A grid of faces or of backs.
pub struct TabletopPicture {
    /// It changes with the content, since the game never fetches an address twice.
    pub name: String,
    /// The name without the part that changes.
    pub plain_name: String,
    pub frame: Frame,
}

/// Lays out the piles side by side. `base_url` is where the pictures will be, and ends with
/// a slash. `dpi` is the most that a card gets.
pub fn export(name: &str, piles: &[TabletopPile], base_url: &str, dpi: f32) -> TabletopFiles {
    let mut sheets = TabletopSheets {
        base_url,
        dpi,
        count: 0,
        pictures: Vec::new(),
    };
    let mut objects = Vec::new();
    let mut x = 0;
    for pile in piles {
        let room = pile.room_either_side();
        if !objects.is_empty() {
            x += room;
        }
        objects.push(pile_object(
            &pile.name(name),
            pile,
            &pile.place(x),
            &mut sheets,
        ));
        x += room;
    }
    TabletopFiles {
        pictures: sheets.pictures,
        saved_object: json!({ "SaveName": name, "ObjectStates": objects }),
    }
}

impl TabletopPile<'_> {
    /// The room that the pile needs on each side of its middle, in the game's units of about an inch.
    fn room_either_side(&self) -> u32 {
        (self.stock.0.size.w.inches() / 2.0).ceil().max(2.0) as u32
    }

    /// The pile's transform: face down, `x` along the row, and scaled against a poker card.
    fn place(&self, x: u32) -> Value {
        let thousandths = (self.stock.0.size.h / STANDARD_HEIGHT * 1000.0).round();
        let scale = if thousandths == 1000.0 {
            json!(1)
        } else {
            json!(f64::from(thousandths) / 1000.0)
        };
        json!({
            "posX": x, "posY": 1, "posZ": 0,
            "rotX": 0, "rotY": 180, "rotZ": 180,
            "scaleX": scale, "scaleY": 1, "scaleZ": scale,
        })
    }
}

/// A deck of the pile's cards, or the card itself if there is only one.
fn pile_object(
    name: &str,
    pile: &TabletopPile,
    place: &Value,
    sheets: &mut TabletopSheets,
) -> Value {
    let mut entries = Map::new();
    let mut contained = Vec::new();
    for cards in pile.cards.chunks(MAX_COLUMNS * MAX_ROWS) {
        let sheet = sheets.add(cards, pile.stock);
        for (slot, &(card, count)) in cards.iter().enumerate() {
            let mut object = card_object(card, &sheet, slot, place);
            if pile.stock.turns(card.front.size) {
                object["SidewaysCard"] = true.into();
            }
            contained.extend(repeat_n(object, count as usize));
        }
        entries.insert(sheet.number.to_string(), sheet.entry);
    }
    if let [lone] = contained.as_slice() {
        return lone.clone();
    }
    let ids: Vec<&Value> = contained.iter().map(|card| &card["CardID"]).collect();
    json!({
        "Name": "DeckCustom",
        "Nickname": name,
        "Transform": place,
        "DeckIDs": ids,
        "CustomDeck": entries,
        "ContainedObjects": contained,
    })
}

fn card_object(card: &Printable, sheet: &TabletopSheet, slot: usize, place: &Value) -> Value {
    json!({
        "Name": "Card",
        "Nickname": card.titled(&card.card.name),
        "Description": card.card.plain("text"),
        "CardID": sheet.number * 100 + slot,
        "Transform": place,
        "CustomDeck": { sheet.number.to_string(): sheet.entry },
    })
}

/// A picture of faces and a picture of their backs.
struct TabletopSheet {
    /// From 1.
    number: usize,
    /// Its entry for `CustomDeck`.
    entry: Value,
}

/// The pictures of the sheets made so far.
struct TabletopSheets<'a> {
    base_url: &'a str,
    dpi: f32,
    count: usize,
    pictures: Vec<TabletopPicture>,
}

impl TabletopSheets<'_> {
    /// Draws the next sheet, of cards that are all one size.
    fn add(&mut self, cards: &[Copies], stock: Stock) -> TabletopSheet {
        self.count += 1;
        let card_size = stock.0.size;
        let grid = TabletopGrid::best(cards.len(), card_size, self.dpi);
        let fronts: Vec<_> = cards
            .iter()
            .map(|(card, _)| Some(stock.front(card)))
            .collect();
        let backs: Vec<_> = cards.iter().map(|(card, _)| stock.back(card)).collect();

        let unique_back = !all_alike(&backs);
        let back_picture = if unique_back {
            grid.draw(&backs)
        } else {
            TabletopGrid::new(1, 1, card_size, self.dpi).draw(&backs[..1])
        };
        let face_url = self.add_picture("faces", grid.draw(&fronts));
        let back_url = self.add_picture("backs", back_picture);
        let mut entry = json!({
            "FaceURL": face_url,
            "BackURL": back_url,
            "NumWidth": grid.columns,
            "NumHeight": grid.rows,
            // Otherwise the last slot would be shown for every hidden card.
            "BackIsHidden": true,
            "UniqueBack": unique_back,
        });
        if let Some(shape) = card_type(stock.0.contour) {
            entry["Type"] = shape.into();
        }
        TabletopSheet {
            number: self.count,
            entry,
        }
    }

    /// Returns the address that the picture will have.
    fn add_picture(&mut self, stem: &str, frame: Frame) -> String {
        let stem = format!("{stem}-{}", self.count);
        let look = frame.fingerprint().to_string();
        let name = format!("{stem}-{look:.8}.png");
        let url = format!("{}{name}", self.base_url);
        self.pictures.push(TabletopPicture {
            name,
            plain_name: format!("{stem}.png"),
            frame,
        });
        url
    }
}

/// The game's number for a shape, unless that is its default: a rectangle with round corners.
fn card_type(contour: Contour) -> Option<u8> {
    match contour {
        Contour::Rect => None,
        Contour::Hex => Some(3),
        Contour::Circle => Some(4),
    }
}

fn all_alike(backs: &[Option<Arc<Face>>]) -> bool {
    let look = |back: &Option<Arc<Face>>| back.as_ref().map(|face| face.fingerprint);
    backs.iter().all(|back| look(back) == look(&backs[0]))
}

/// The slots of one picture.
struct TabletopGrid {
    columns: usize,
    rows: usize,
    /// A slot's size, in whole pixels.
    cell: Size,
}

impl TabletopGrid {
    /// Its cells have `dpi`, or less if the picture would be too large.
    fn new(columns: usize, rows: usize, card: Size, dpi: f32) -> Self {
        let all_cards = size(card.w * columns as f32, card.h * rows as f32);
        let largest = size(pt(MAX_PIXELS), pt(MAX_PIXELS));
        let scale = (dpi / DPI).min(all_cards.scale_to_fit(largest));
        let cell = size(
            whole_pixels(card.w * scale, columns),
            whole_pixels(card.h * scale, rows),
        );
        Self {
            columns,
            rows,
            cell,
        }
    }

    /// The grid that gives each card the most pixels, and then wastes the
    /// fewest slots. It is at least two by two.
    fn best(count: usize, card: Size, dpi: f32) -> Self {
        let mut grids = Vec::new();
        for columns in 2..=MAX_COLUMNS {
            let rows = count.div_ceil(columns).max(2);
            if rows <= MAX_ROWS {
                grids.push(Self::new(columns, rows, card, dpi));
            }
        }
        let rank = |grid: &Self| (Reverse(grid.cell.h.pt() as u32), grid.columns * grid.rows);
        let best = grids.into_iter().min_by_key(rank);
        best.expect("a sheet's cards fit in the largest grid")
    }

    /// The faces in reading order, with a blank slot for `None`.
    fn draw(&self, faces: &[Option<Arc<Face>>]) -> Frame {
        let cell = self.cell;
        let mut items = Vec::new();
        for (slot, face) in faces.iter().enumerate() {
            let Some(face) = face else { continue };
            let x = cell.w * (slot % self.columns) as f32;
            let y = cell.h * (slot / self.columns) as f32;
            let place = cell.at(x, y).mapping(face.size.rect());
            // The game cuts the shape out itself.
            let trimmed = face.uncut([Length::ZERO; 4]);
            items.push(Item::transformed(place, vec![trimmed]));
        }
        let whole = size(cell.w * self.columns as f32, cell.h * self.rows as f32);
        Frame::new(whole, items)
    }
}

/// A cell's side, rounded so that `count` of them still fit in a picture.
fn whole_pixels(side: Length, count: usize) -> Length {
    let most = (MAX_PIXELS / count as f32).floor();
    pt(side.pt().round().clamp(1.0, most))
}
