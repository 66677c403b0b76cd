//! Paints resolved items into their boxes.

use std::sync::Arc;

use super::paint::ShapePaint;
use super::picture::{self, FittedPicture, Opening, with_bleed};
use super::resolve::{CardItem, GroupBlock, ItemBody, PictureBlock, ResolvedLayout};
use super::text::TextBlock;
use super::{Face, MAX_BLEED, PaintedSide, PictureNote, arrange, dashes};
use crate::base::diag::{Diagnostic, error, warning};
use crate::base::geom::{
    CardSize, Contour, Extent, Length, Point, Rect, Transform, mm, point, rotation,
};
use crate::deck::{Deck, ItemShape};
use crate::frame::{Frame, Group, Item, Path, Stroke, ellipse_path, polyline_path, rect_path};
use crate::layout::context::inked;
use crate::source::FocusMode;

struct CardPainter<'a> {
    deck: &'a Deck,
    painted: PaintedSide,
    /// From the item being drawn to the card. It is the identity unless something is rotated.
    to_card: Transform,
    /// How many dashes and dots have been drawn.
    dashes: usize,
}

/// A text that does not fit in its box, even at its floor.
pub struct OverflowedText {
    text: TextBlock,
    area: Rect,
    to_card: Transform,
}

impl OverflowedText {
    /// The text, clipped to its box.
    pub fn draw(&self) -> Item {
        let mut items = Vec::new();
        (self.text).draw(self.area, self.text.floor, 0.0, self.to_card, 0, &mut items);
        let shown = Item::clipped(rect_path(self.area, Length::ZERO), items);
        Item::transformed(self.to_card, vec![shown])
    }
}

/// Paints the background and then each item.
pub fn card(
    deck: &Deck,
    CardSize { size, contour }: CardSize,
    layout: ResolvedLayout,
) -> PaintedSide {
    let mut painter = CardPainter {
        deck,
        painted: PaintedSide {
            contour,
            items: Vec::with_capacity(16),
            faults: layout.faults,
            ..PaintedSide::blank(size)
        },
        to_card: Transform::identity(),
        dashes: 0,
    };
    if let Some(fill) = layout.background
        && !deck.ink_saver
    {
        let ground = rect_path(size.rect().outset(MAX_BLEED), Length::ZERO);
        let paint = fill.across(size.rect());
        painter.painted.items.push(Item::filled(ground, paint));
    }
    for node in &layout.nodes {
        painter.node(node, node.place(size.rect()));
    }
    painter.painted
}

impl CardPainter<'_> {
    fn node(&mut self, node: &CardItem, area: Rect) {
        let first_fault = self.painted.faults.len();
        if node.rotate % 360.0 == 0.0 && node.effects.opacity == 1.0 {
            self.upright(node, area);
        } else {
            self.grouped(node, area);
        }
        self.locate_faults(node, first_fault, area);
    }

    /// Gives the node's area to its faults: those of resolving it, and those from `first_drawn` on.
    fn locate_faults(&mut self, node: &CardItem, first_drawn: usize, area: Rect) {
        let faults = &mut self.painted.faults;
        for index in node.faults.clone().chain(first_drawn..faults.len()) {
            let turn = rotation(node.rotate, area.centre());
            let on_card = area.transformed(self.to_card.pre_concat(turn));
            faults[index].area.get_or_insert(on_card.into());
        }
    }

    /// Draws the node upright and solid, and then turns and fades all that it drew.
    fn grouped(&mut self, node: &CardItem, area: Rect) {
        let opacity = node.effects.opacity;
        if opacity == 0.0 {
            return;
        }
        let turn = rotation(node.rotate, area.centre());
        let first = self.painted.items.len();
        let outer = self.to_card;
        self.to_card = outer.pre_concat(turn);
        self.upright(node, area);
        self.to_card = outer;

        let group = Group {
            transform: turn,
            opacity,
            ..Group::new(self.painted.items.split_off(first))
        };
        self.painted.bleed_only.retain(|(index, _)| *index < first);
        self.painted.items.push(Item::Group(Box::new(group)));
    }

    fn upright(&mut self, node: &CardItem, area: Rect) {
        let mut paint = self.paint(node, area);
        // A picture would hide half of its outline, so that is drawn after it.
        let stroke_on_top = match node.body {
            ItemBody::Picture(_) => paint.stroke.take(),
            _ => None,
        };
        self.shape(node, area, paint);

        let inner = node.inside_padding(area);
        match &node.body {
            ItemBody::Empty => {}
            ItemBody::Text(text) => self.text(node, text, inner),
            ItemBody::Picture(block) => self.picture(node, block, inner),
            ItemBody::Group(group) => self.group(node, group, inner),
        }
        if let Some(stroke) = stroke_on_top {
            self.stroke(node, outline(node, area), stroke);
        }
    }

    fn shape(&mut self, node: &CardItem, mut area: Rect, paint: ShapePaint) {
        if paint.fill.is_none() && paint.stroke.is_none() {
            return;
        }
        if node.stroke.is_none() {
            area = with_bleed(area, self.bleeding(node, area));
        }
        let path = outline(node, area);
        let items = &mut self.painted.items;
        if node.effects.dash.is_none() {
            return items.push(Item::shape(path, paint.fill, paint.stroke));
        }
        items.extend(paint.fill.map(|fill| Item::filled(path.clone(), fill)));
        if let Some(stroke) = paint.stroke {
            self.stroke(node, path, stroke);
        }
    }

    fn stroke(&mut self, node: &CardItem, path: Path, stroke: Stroke) {
        let Some(dash) = &node.effects.dash else {
            return self.painted.items.push(Item::stroked(path, stroke));
        };
        let has_corners = !matches!(node.shape, ItemShape::Circle | ItemShape::Ellipse);
        match dashes::dashed(&path, has_corners, stroke, dash, &mut self.dashes) {
            Ok(dashes) => self.painted.items.extend(dashes),
            Err(fault) => self.report(node, fault),
        }
    }

    fn group(&mut self, node: &CardItem, group: &GroupBlock, area: Rect) {
        let arrangement = arrange::group(node, group, area);
        if !arrangement.fits {
            self.report(node, arrange::overflow(group.flow));
        }
        for (child, area) in group.children.iter().zip(arrangement.boxes) {
            self.node(child, area);
        }
    }

    fn paint(&self, node: &CardItem, area: Rect) -> ShapePaint {
        let paint = ShapePaint::of(node, area);
        let deck = self.deck;
        if deck.ink_saver {
            let is_bleeding = self.bleeding(node, area).contains(&true);
            return paint.saving_ink(area, is_bleeding, deck.large_print);
        }
        paint
    }

    /// The edges on which a plain upright box reaches the trim, and so must go on into the bleed.
    fn bleeding(&self, node: &CardItem, area: Rect) -> [bool; 4] {
        if !self.to_card.is_identity() || !has_square_corners(node) {
            return [false; 4];
        }
        let past_trim = area.beyond(self.painted.size.rect());
        past_trim.map(|past| Length::ZERO.fits(past))
    }

    fn text(&mut self, node: &CardItem, text: &TextBlock, area: Rect) {
        let Some(type_size) = text.fitting_size(area.size()) else {
            let painted = &mut self.painted;
            painted.overrun = text.overrun(painted.faults.len()).or(painted.overrun);
            (painted.faults).push(text.overflow(area.size(), self.deck.large_print));
            return painted.overflowed.push(OverflowedText {
                text: text.clone(),
                area,
                to_card: self.to_card,
            });
        };
        let PaintedSide { items, texts, .. } = &mut self.painted;
        let first_run = texts.last().map_or(0, |last| last.runs.end);
        let first_item = items.len();
        let mut note = text.draw(area, type_size, node.valign, self.to_card, first_run, items);
        let edging = node.effects.edging.scaled(type_size / text.size);
        edging.add(items, first_item, &mut note);
        texts.push(note);
    }

    fn picture(&mut self, node: &CardItem, block: &PictureBlock, mut area: Rect) {
        if area.size().short_side() < mm(0.1) {
            let fault = error!(NoRoom, "the layout leaves no room for a picture")
                .hint("give its item a `width` and `height`, or a `min` in a stack");
            self.report(node, fault);
            return;
        }
        area = node.shape.within(area);
        let on_card = area.transformed(self.to_card);
        if !on_card.overlaps(self.painted.size.rect()) {
            let fault = warning!(OffCard, "a picture lies wholly off the card")
                .hint("check its `x` and `y`");
            self.report(node, fault);
        }

        let fitted = picture::fitted(block, area);
        let (placed, is_whole) = (fitted.placed, fitted.is_whole);
        let bleeds = self.bleeding(node, area);
        let fills_card = bleeds == [true; 4] && self.painted.size.rect().contains(area);
        let squared = fills_card.then(|| self.with_square_corners(block, placed));
        let frame = squared
            .flatten()
            .unwrap_or_else(|| self.inked(block, placed));
        for reflection in picture::mirrored(&frame, block.picture.is_pdf(), placed, area, bleeds) {
            let index = self.painted.items.len();
            self.painted.bleed_only.push((index, reflection.beyond));
            self.painted.items.push(reflection.item);
        }

        let is_on_white = self.deck.ink_saver || self.deck.large_print;
        if is_whole && block.is_photo && block.whole_in.is_some() && !is_on_white {
            let backdrop = Item::filled(outline(node, area), picture::backdrop(&frame, placed));
            self.painted.items.push(backdrop);
        }
        let shown = if is_whole { placed } else { area };
        let mut item = frame.placed(placed);
        if block.is_photo && has_square_corners(node) && bleeds == [false; 4] {
            let radius = Face::corner_radius(self.painted.size);
            item = Item::clipped(rect_path(shown, radius), vec![item]);
        } else if let Some(clip) = clip_for(node, block, &fitted, with_bleed(area, bleeds)) {
            item = Item::clipped(clip, vec![item]);
        }
        self.painted.items.push(item);
        let mut shape = node.shape;
        if fills_card && shape == ItemShape::Rect {
            let PaintedSide { size, contour, .. } = self.painted;
            shape = ItemShape::Card.on(CardSize { size, contour });
        }
        self.painted.pictures.push(PictureNote {
            path: block.path.clone(),
            picture: block.picture.clone(),
            room: area.size(),
            opening: Opening::new(block, area, placed, shape),
            drawn: placed.size(),
            losses: fitted.losses,
            fills_card,
            is_framed: is_whole || block.is_framed,
            is_auto_framed: block.focus == FocusMode::Auto,
            has_bleed: block.bleed.is_some(),
            is_tinted: block.tint.is_some(),
            is_art: block.is_art,
            span: block.span.clone(),
        });
        if let Some(caption) = &node.caption {
            self.node(caption, caption.place(self.caption_room(shown)));
        }
    }

    /// The picture in the colours that it prints in. One that keeps its own may go into a PDF as
    /// its file is, so the exporter is told of its bleed.
    fn inked(&self, block: &PictureBlock, placed: Rect) -> Arc<Frame> {
        let picture = &block.picture;
        let frame = inked(self.deck, picture, block.tint);
        match block.bleed {
            Some(bleed) if picture.is_bitmap && Arc::ptr_eq(&frame, &picture.frame) => {
                picture.with_own_bleed(bleed / placed.size().short_side())
            }
            _ => frame,
        }
    }

    /// The lower half of a picture, in from its edge and from the card's.
    fn caption_room(&self, picture: Rect) -> Rect {
        let safe = self.painted.safe_box();
        let inset = picture.outset(-mm(1.5));
        let room = inset.grown(inset.beyond(safe).map(|past| -past.max(Length::ZERO)));
        Rect {
            y: room.centre().y,
            h: room.h / 2.0,
            ..room
        }
    }

    /// A scan of a whole card with its round corners filled, unless something shows through them.
    fn with_square_corners(&self, block: &PictureBlock, placed: Rect) -> Option<Arc<Frame>> {
        let is_on_paper = self.painted.items.is_empty() && block.tint.is_none();
        if !is_on_paper || !picture::matches_card(placed, self.painted.size) {
            return None;
        }
        let is_grey = self.deck.ink_saver;
        block.picture.with_square_corners(is_grey)
    }

    fn report(&mut self, node: &CardItem, fault: Diagnostic) {
        self.painted.faults.push(fault.at(&node.item.span));
    }
}

/// The shape to which a picture is cut, unless all of it shows in `window`.
fn clip_for(
    node: &CardItem,
    block: &PictureBlock,
    fitted: &FittedPicture,
    window: Rect,
) -> Option<Path> {
    let placed = fitted.placed;
    // A picture that is shown whole has its own corners rounded, not those of its box.
    let bleed = block.bleed.unwrap_or_default();
    let is_whole = fitted.is_whole && bleed == Length::ZERO && node.shape == ItemShape::Rect;
    let visible = if is_whole { placed } else { window };
    if has_square_corners(node) && visible.contains(placed) {
        return None;
    }
    Some(outline(node, visible))
}

fn has_square_corners(node: &CardItem) -> bool {
    node.shape == ItemShape::Rect && node.radius == Extent::default()
}

fn outline(node: &CardItem, area: Rect) -> Path {
    match node.shape {
        ItemShape::Rect | ItemShape::Card => {
            rect_path(area, node.radius.of(area.size().short_side()))
        }
        ItemShape::Ellipse | ItemShape::Circle => ellipse_path(node.shape.within(area)),
        ItemShape::Hex | ItemShape::FlatHex => {
            polyline_path(&Contour::Hex.corners(node.shape.within(area)), true)
        }
        ItemShape::Line if node.item.common.points.0.is_empty() => {
            let [top_left, _, bottom_right, _] = area.corners();
            polyline_path(&[top_left, bottom_right], false)
        }
        ItemShape::Line => polyline_path(&points_in(node, area), false),
        ItemShape::Polygon => polyline_path(&points_in(node, area), true),
    }
}

/// The node's `points`, which are given as shares of its box.
fn points_in(node: &CardItem, area: Rect) -> Vec<Point> {
    let shares = node.item.common.points.0.iter();
    shares
        .map(|&(x, y)| point(area.x + area.w * x, area.y + area.h * y))
        .collect()
}
