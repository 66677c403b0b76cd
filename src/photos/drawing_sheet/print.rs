//! Draws the sheets: flowers, QR codes, a few words, and an empty frame for each picture.

use std::sync::Arc;

use super::DrawingSlot;
use super::code::{self, SheetCode};
use super::geometry::{self, DrawingPanel, SHEET, flower};
use crate::base::color::Color;
use crate::base::diag::{Result, Setting, error, hint};
use crate::base::geom::{Length, Point, Size, mm, pt, rect, rotation, size};
use crate::deck::{Align, Artwork};
use crate::frame::{Frame, Item, Stroke, ellipse_path, rect_path};
use crate::layout::{Context, Label, Shaper, sheet};

/// Dark enough to be found in a photo, even from a black-and-white printer.
const CRAYONS: [Color; 4] = [
    Color::rgb([200, 40, 70]),
    Color::rgb([20, 100, 190]),
    Color::rgb([20, 120, 70]),
    Color::rgb([125, 60, 175]),
];
const INK: Color = Color::BLACK;
/// The least scale of a sheet at which the QR code's modules still print and photograph well.
const SMALLEST: f32 = 0.6;
const THUMBNAIL: Size = size(mm(14.0), mm(12.0));

/// A page for every four slots. `thumbnail` gives the picture that a slot has now.
pub fn sheets(
    slots: &[DrawingSlot],
    thumbnail: &dyn Fn(&DrawingSlot) -> Option<Arc<Frame>>,
    options: &sheet::SheetOptions,
    context: &Context,
) -> Result<Vec<Frame>> {
    let page = options.paper.portrait();
    let printable = page.rect().outset(-options.margin);
    let scale = SHEET.scale_to_fit(printable.size());
    if scale < SMALLEST {
        let paper = &options.paper;
        let fault = error!(DoesNotFit, "{paper} paper is too small for drawing sheets");
        let least = SHEET.scaled(SMALLEST);
        let need = format!("they need {least} within the margins; use a larger ");
        return Err(fault.hint(hint![
            need,
            Setting::Paper,
            " or a smaller ",
            Setting::Margin
        ]));
    }
    let place = printable.align(SHEET.scaled(scale), (0.5, 0.5));

    let mut printer = DrawingSheetPrinter {
        context,
        shaper: Shaper::new(&context.assets.fonts, &context.deck.language),
        thumbnail,
        count: slots.len().div_ceil(geometry::FRAMES),
    };
    let mut pages = Vec::new();
    for (number, slots) in (1..=u16::MAX).zip(slots.chunks(geometry::FRAMES)) {
        let items = printer.sheet(number, slots);
        let placed = Item::transformed(place.mapping(SHEET.rect()), items);
        pages.push(Frame::new(page, vec![placed]));
    }
    Ok(pages)
}

struct DrawingSheetPrinter<'a> {
    context: &'a Context<'a>,
    shaper: Shaper<'a>,
    thumbnail: &'a dyn Fn(&DrawingSlot) -> Option<Arc<Frame>>,
    /// How many sheets there are.
    count: usize,
}

impl DrawingSheetPrinter<'_> {
    fn sheet(&mut self, number: u16, slots: &[DrawingSlot]) -> Vec<Item> {
        let code = SheetCode::new(&self.context.deck.base_id, number, slots);
        let mut items = self.words(number);
        for (corner, centre) in geometry::FLOWERS.into_iter().enumerate() {
            items.extend(flower_at(
                centre,
                geometry::PETALS[corner],
                self.crayon(corner),
            ));
        }
        items.extend(geometry::CODES.map(|corner| code_at(corner, &code)));

        let panels = geometry::panels(code.frames.iter().map(|frame| frame.aspect));
        for (index, (panel, slot)) in panels.iter().zip(slots).enumerate() {
            let line = Stroke::new(self.crayon(index + 1), mm(0.6));
            items.push(Item::stroked(rect_path(panel.line, mm(2.5)), line));
            items.extend(self.caption(panel, slot));
        }
        items
    }

    fn crayon(&self, index: usize) -> Color {
        if self.context.deck.ink_saver {
            return INK;
        }
        CRAYONS[index % CRAYONS.len()]
    }

    fn words(&mut self, number: u16) -> Vec<Item> {
        let header = |y: f32, height: f32| rect(mm(29.0), mm(y), mm(109.0), mm(height));
        let footer = |y: f32, height: f32| rect(mm(59.0), mm(y), mm(108.0), mm(height));
        let words = &self.context.deck.words;
        let title = self.shaper.title(words.get("drawing_title"), pt(25.0));
        let mut items = title.draw(header(-0.5, 0.0), Align::Left);

        let deck = self.context.deck;
        let sheet = words.fill("sheet", &[("n", &number), ("total", &self.count)]);
        let names = [&deck.name, &deck.base_id].map(|name| format!("{name}, {sheet}"));
        let area = header(10.5, 5.5);
        if let Some(name) = self.largest(&names, area.size()) {
            items.extend(name.draw(area, Align::Left));
        }
        let invitation = self.shaper.note(words.get("drawing_child"), pt(11.0));
        items.extend(invitation.draw(header(16.5, 0.0), Align::Left));

        let signature = self.shaper.title(words.get("drawing_by"), pt(13.0));
        items.extend(signature.draw(footer(241.0, 0.0), Align::Left));
        let [.., end, start] = rect(mm(82.0), mm(246.0), mm(83.0), Length::ZERO).corners();
        let dotted = Stroke::new(INK, pt(0.6)).dashed(pt(1.5));
        items.push(Item::lines([[start, end]], dotted));
        let advice = self.shaper.note(words.get("drawing_adult"), pt(8.5));
        items.extend(advice.draw(footer(250.0, 0.0), Align::Left));
        items
    }

    /// The present picture, small, and the names of its cards.
    fn caption(&mut self, panel: &DrawingPanel, slot: &DrawingSlot) -> Vec<Item> {
        let area = panel.caption;
        let is_beside = area.x > panel.line.right();
        let mut words = area;
        let mut items = Vec::new();
        if let Some(picture) = (self.thumbnail)(slot) {
            let small = picture.size.scaled(picture.size.scale_to_fit(THUMBNAIL));
            items.push(picture.placed(small.at(area.x, area.y)));
            let none = Length::ZERO;
            words = if is_beside {
                area.grown([none, -small.h - mm(2.0), none, none])
            } else {
                area.grown([-small.w - mm(2.0), none, none, none])
            };
        }
        let label = match slot.name.as_str() {
            Artwork::BACK => self.context.deck.words.get("drawing_back"),
            _ => &slot.label,
        };
        let texts = [label.to_owned(), slot.name.clone()];
        if let Some(label) = self.largest(&texts, words.size()) {
            let down = if is_beside { 0.0 } else { 0.5 };
            let height = label.measure(words.w).h;
            let placed = words.align(size(words.w, height), (0.0, down));
            items.extend(label.draw(placed, Align::Left));
        }
        items
    }

    /// The first of the texts that can be set in `room`, as large as it fits.
    fn largest(&mut self, texts: &[String], room: Size) -> Option<Label> {
        for text in texts {
            for points in [12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.0] {
                let label = self.shaper.label(text, pt(points));
                if label.faults().is_empty() && label.fits(room) {
                    return Some(label);
                }
            }
        }
        None
    }
}

fn flower_at(centre: Point, petals: usize, color: Color) -> Vec<Item> {
    let spot = Size::default().at(centre.x, centre.y);
    let circle = |radius: f32| ellipse_path(spot.outset(mm(radius)));
    let ring = circle((flower::RING_INSIDE + flower::RING_OUTSIDE) / 2.0);
    let thickness = mm(flower::RING_OUTSIDE - flower::RING_INSIDE);
    let mut items = vec![
        Item::filled(circle(flower::DOT), INK),
        Item::stroked(ring, Stroke::new(color, thickness)),
    ];
    let tip = Size::default().at(centre.x, centre.y - mm(flower::PETALS));
    let petal = ellipse_path(tip.grown([mm(1.7), mm(2.0), mm(1.7), mm(2.0)]));
    for index in 0..petals {
        let turn = rotation(360.0 * index as f32 / petals as f32, centre);
        let petal = Item::filled(petal.clone(), color);
        items.push(Item::transformed(turn, vec![petal]));
    }
    items
}

/// Each run of dark modules is a line, and all are one path, so that no seam shows between them.
fn code_at(corner: Point, code: &SheetCode) -> Item {
    let qr = code.to_qr();
    let columns = Vec::from_iter(0..code::SIDE as i32);
    let mut lines = Vec::new();
    for row in 0..qr.size() {
        let is_dark = |column: i32| qr.get_module(column, row);
        for run in columns.chunk_by(|a, b| is_dark(*a) == is_dark(*b)) {
            if is_dark(run[0]) {
                let x = corner.x + mm(run[0] as f32);
                let y = corner.y + mm(row as f32 + 0.5);
                let [start, end, ..] = rect(x, y, mm(run.len() as f32), Length::ZERO).corners();
                lines.push([start, end]);
            }
        }
    }
    Item::lines(lines, Stroke::new(INK, mm(1.0)))
}
