//! Paints resolved items into their boxes.

use std::sync::Arc;

use super::look::Look;
use super::picture::{self, Fitted, Opening, with_bleed};
use super::resolve::{Body, GroupBlock, Node, PictureBlock};
use super::text::TextBlock;
use super::{Drawing, Face, MAX_BLEED, PictureNote, arrange, dashes};
use crate::base::diag::{Diagnostic, error, warning};
use crate::base::geom::{
    CardSize, Contour, Length, Point, Rect, Size, Transform, mm, point, rotation,
};
use crate::deck::{Fit, Outline};
use crate::frame::{Frame, Group, Item, Path, Stroke, ellipse_path, polyline_path, rect_path};
use crate::layout::Context;
use crate::source::{Aim, Extent, Fill};

struct Painter<'a, 'c> {
    context: &'a Context<'c>,
    drawing: Drawing,
    /// From the item being drawn to the card. It is the identity unless something is rotated.
    to_card: Transform,
    /// How many dashes and dots have been drawn.
    dashes: usize,
}

/// Paints the background and then each node. `faults` are those found in resolving them.
pub fn card(
    context: &Context,
    CardSize { size, contour }: CardSize,
    background: Option<Fill>,
    nodes: &[Node],
    faults: Vec<Diagnostic>,
) -> Drawing {
    let mut painter = Painter {
        context,
        drawing: Drawing {
            contour,
            faults,
            ..Drawing::blank(size)
        },
        to_card: Transform::identity(),
        dashes: 0,
    };
    if let Some(fill) = background
        && !context.deck.ink_saver
    {
        let ground = rect_path(size.rect().outset(MAX_BLEED), Length::ZERO);
        let paint = fill.across(size.rect());
        painter.drawing.items.push(Item::filled(ground, paint));
    }
    for node in nodes {
        painter.node(node, node.place(size.rect()));
    }
    painter.drawing
}

impl Painter<'_, '_> {
    fn node(&mut self, node: &Node, area: Rect) {
        let first_fault = self.drawing.faults.len();
        if node.rotate % 360.0 == 0.0 && node.effects.opacity == 1.0 {
            self.upright(node, area);
        } else {
            self.grouped(node, area);
        }
        self.locate_faults(node, first_fault, area);
    }

    /// Gives the node's area to its faults: those of resolving it, and those from `first_drawn` on.
    fn locate_faults(&mut self, node: &Node, first_drawn: usize, area: Rect) {
        let faults = &mut self.drawing.faults;
        for index in node.faults.clone().chain(first_drawn..faults.len()) {
            let to_card = self
                .to_card
                .pre_concat(rotation(node.rotate, area.centre()));
            faults[index]
                .area
                .get_or_insert_with(|| area.transformed(to_card).into());
        }
    }

    /// Draws the node upright and solid, and then turns and fades all that it drew.
    fn grouped(&mut self, node: &Node, area: Rect) {
        let opacity = node.effects.opacity;
        if opacity == 0.0 {
            return;
        }
        let turn = rotation(node.rotate, area.centre());
        let first = self.drawing.items.len();
        let outer = self.to_card;
        self.to_card = outer.pre_concat(turn);
        self.upright(node, area);
        self.to_card = outer;

        let group = Group {
            transform: turn,
            opacity,
            ..Group::new(self.drawing.items.split_off(first))
        };
        self.drawing.bleed_only.retain(|(index, _)| *index < first);
        self.drawing.items.push(Item::Group(Box::new(group)));
    }

    fn upright(&mut self, node: &Node, area: Rect) {
        let mut look = self.look(node, area);
        // A picture would hide half of its outline, so that is drawn after it.
        let stroke_on_top = match node.body {
            Body::Picture(_) => look.stroke.take(),
            _ => None,
        };
        self.shape(node, area, look);

        let Size { w, h } = node.padding;
        self.body(node, area.grown([-w, -h, -w, -h]));
        if let Some(stroke) = stroke_on_top {
            self.stroke(node, outline(node, area), stroke);
        }
    }

    fn shape(&mut self, node: &Node, mut area: Rect, look: Look) {
        if look.fill.is_none() && look.stroke.is_none() {
            return;
        }
        if node.stroke.is_none() {
            area = with_bleed(area, self.bleeding(node, area));
        }
        let path = outline(node, area);
        if node.effects.dash.is_none() {
            return self
                .drawing
                .items
                .push(Item::shape(path, look.fill, look.stroke));
        }
        if let Some(fill) = look.fill {
            self.drawing.items.push(Item::filled(path.clone(), fill));
        }
        if let Some(stroke) = look.stroke {
            self.stroke(node, path, stroke);
        }
    }

    fn stroke(&mut self, node: &Node, path: Path, stroke: Stroke) {
        let Some(dash) = &node.effects.dash else {
            return self.drawing.items.push(Item::stroked(path, stroke));
        };
        let has_corners = !matches!(node.shape, Outline::Circle | Outline::Ellipse);
        match dashes::dashed(&path, has_corners, stroke, dash, &mut self.dashes) {
            Ok(dashes) => self.drawing.items.extend(dashes),
            Err(fault) => self.report(node, fault),
        }
    }

    /// Draws what is inside the node's padding.
    fn body(&mut self, node: &Node, area: Rect) {
        match &node.body {
            Body::Empty => {}
            Body::Text(text) => self.text(node, text, area),
            Body::Picture(block) => self.picture(node, block, area),
            Body::Group(group) => self.group(node, group, area),
        }
    }

    fn group(&mut self, node: &Node, group: &GroupBlock, area: Rect) {
        let arrangement = arrange::group(node, group, area);
        if !arrangement.fits {
            self.report(node, arrange::overflow(group.flow));
        }
        for (child, area) in group.children.iter().zip(arrangement.boxes) {
            self.node(child, area);
        }
    }

    fn look(&self, node: &Node, area: Rect) -> Look {
        let look = Look::of(node, area);
        let deck = self.context.deck;
        if deck.ink_saver {
            let is_bleeding = self.bleeding(node, area).contains(&true);
            return look.saving_ink(area, is_bleeding, deck.large_print);
        }
        look
    }

    /// The edges on which a plain upright box reaches the trim, and so must go on into the bleed.
    fn bleeding(&self, node: &Node, area: Rect) -> [bool; 4] {
        if !self.to_card.is_identity() || !has_square_corners(node) {
            return [false; 4];
        }
        let past_trim = area.beyond(self.drawing.size.rect());
        past_trim.map(|past| Length::ZERO.fits(past))
    }

    fn text(&mut self, node: &Node, text: &TextBlock, area: Rect) {
        if let Some(division) = text.division(area.size()) {
            self.drawing.outcome = Some(division);
        }
        let Some(type_size) = text.fitting_size(area.size()) else {
            if let Some(overrun) = text.overrun(self.drawing.faults.len()) {
                self.drawing.outcome = Some(overrun);
            }
            let fault = text.overflow(area.size(), self.context.deck.large_print);
            self.drawing.faults.push(fault);
            self.keep_overflowed(text, area);
            return;
        };
        let Drawing { items, texts, .. } = &mut self.drawing;
        let first_run = texts.last().map_or(0, |last| last.runs.end);
        let first_item = items.len();
        let mut note = text.draw(area, type_size, node.valign, self.to_card, first_run, items);
        let edging = node.effects.edging.scaled(type_size / text.size);
        edging.add(items, first_item, &mut note);
        texts.push(note);
    }

    fn keep_overflowed(&mut self, text: &TextBlock, area: Rect) {
        let mut items = Vec::new();
        text.draw(area, text.floor, 0.0, self.to_card, 0, &mut items);
        let shown = Item::clipped(rect_path(area, Length::ZERO), items);
        self.drawing
            .overflowed
            .push(Item::transformed(self.to_card, vec![shown]));
    }

    fn picture(&mut self, node: &Node, block: &PictureBlock, mut area: Rect) {
        if area.size().short_side() < mm(0.1) {
            let fault = error!(NoRoom, "the layout leaves no room for a picture")
                .hint("give its item a `width` and `height`, or a `min` in a stack");
            self.report(node, fault);
            return;
        }
        area = node.shape.within(area);
        let on_card = area.transformed(self.to_card);
        if !on_card.overlaps(self.drawing.size.rect()) {
            let fault = warning!(OffCard, "a picture lies wholly off the card")
                .hint("check its `x` and `y`");
            self.report(node, fault);
        }

        let Fitted { placed, losses } = picture::fitted(block, area);
        let bleeds = self.bleeding(node, area);
        let fills_card = bleeds == [true; 4] && self.drawing.size.rect().contains(area);
        let squared = fills_card.then(|| self.squared(block, placed)).flatten();
        let frame = squared.unwrap_or_else(|| self.context.inked(&block.picture, block.tint));
        for reflection in picture::mirrored(&frame, placed, area, bleeds) {
            let index = self.drawing.items.len();
            self.drawing.bleed_only.push((index, reflection.beyond));
            self.drawing.items.push(reflection.item);
        }

        let mut item = frame.placed(placed);
        if block.is_photo && has_square_corners(node) && bleeds == [false; 4] {
            let window = if block.fit == Fit::Contain {
                placed
            } else {
                area
            };
            let radius = Face::corner_radius(self.drawing.size);
            item = Item::clipped(rect_path(window, radius), vec![item]);
        } else if let Some(clip) = clip_for(node, block, placed, with_bleed(area, bleeds)) {
            item = Item::clipped(clip, vec![item]);
        }
        self.drawing.items.push(item);
        let mut shape = node.shape;
        if fills_card && shape == Outline::Rect {
            shape = Outline::Card.on(CardSize {
                size: self.drawing.size,
                contour: self.drawing.contour,
            });
        }
        self.drawing.pictures.push(PictureNote {
            path: block.path.clone(),
            picture: block.picture.clone(),
            room: area.size(),
            opening: Opening::new(block, area, placed, shape),
            drawn: placed.size(),
            losses,
            fills_card,
            is_framed: block.fit == Fit::Contain || block.is_framed,
            is_auto_framed: block.focus == Aim::Auto,
            has_bleed: block.bleed.is_some(),
            is_tinted: block.tint.is_some(),
            is_art: block.is_art,
            span: block.span.clone(),
        });
        if let Some(caption) = &node.caption {
            let shown = if block.fit == Fit::Contain {
                placed
            } else {
                area
            };
            self.node(caption, caption.place(self.caption_room(shown)));
        }
    }

    /// The lower half of a picture, in from its edge and from the card's.
    fn caption_room(&self, picture: Rect) -> Rect {
        let safe = self.drawing.safe_box();
        let inset = picture.outset(-mm(1.5));
        let room = inset.grown(inset.beyond(safe).map(|past| -past.max(Length::ZERO)));
        Rect {
            y: room.centre().y,
            h: room.h / 2.0,
            ..room
        }
    }

    /// A scan of a whole card with its round corners filled, unless something shows through them.
    fn squared(&self, block: &PictureBlock, placed: Rect) -> Option<Arc<Frame>> {
        let is_on_paper = self.drawing.items.is_empty() && block.tint.is_none();
        if !is_on_paper || !picture::matches_card(placed, self.drawing.size) {
            return None;
        }
        let is_grey = self.context.deck.ink_saver;
        block.picture.with_square_corners(is_grey)
    }

    fn report(&mut self, node: &Node, fault: Diagnostic) {
        self.drawing.faults.push(fault.at(&node.item.span));
    }
}

/// The shape to which a picture is cut, unless all of it shows in `window`.
fn clip_for(node: &Node, block: &PictureBlock, placed: Rect, window: Rect) -> Option<Path> {
    // A picture that is shown whole has its own corners rounded, not those of its box.
    let bleed = block.bleed.unwrap_or_default();
    let is_whole =
        block.fit == Fit::Contain && bleed == Length::ZERO && node.shape == Outline::Rect;
    let visible = if is_whole { placed } else { window };
    if has_square_corners(node) && visible.contains(placed) {
        return None;
    }
    Some(outline(node, visible))
}

fn has_square_corners(node: &Node) -> bool {
    node.shape == Outline::Rect && node.radius == Extent::default()
}

fn outline(node: &Node, area: Rect) -> Path {
    match node.shape {
        Outline::Rect | Outline::Card => rect_path(area, node.radius.of(area.size().short_side())),
        Outline::Ellipse | Outline::Circle => ellipse_path(node.shape.within(area)),
        Outline::Hex | Outline::FlatHex => {
            polyline_path(&Contour::Hex.corners(node.shape.within(area)), true)
        }
        Outline::Line if node.item.common.points.0.is_empty() => {
            let [top_left, _, bottom_right, _] = area.corners();
            polyline_path(&[top_left, bottom_right], false)
        }
        Outline::Line => polyline_path(&points_in(node, area), false),
        Outline::Polygon => polyline_path(&points_in(node, area), true),
    }
}

/// The node's `points`, which are given as shares of its box.
fn points_in(node: &Node, area: Rect) -> Vec<Point> {
    let shares = node.item.common.points.0.iter();
    shares
        .map(|&(x, y)| point(area.x + area.w * x, area.y + area.h * y))
        .collect()
}
