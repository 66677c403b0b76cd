//! Draws a piece of a box: its faces with their bleed, the lines to cut and fold, and its labels.

use super::net::{BoxHalf, BoxSize, End, NetPiece, Wall};
use super::panels::Panels;
use super::sheets::BLEED;
use super::text::BoxTypesetter;
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, mm, pt, rotation, size};
use crate::frame::{Frame, Item, Stroke, ellipse_path, polyline_path, rect_path};
use crate::layout::lettering::centred;

const LABEL_COLOR: Color = Color::grey(60);

/// All that is printed on and round the piece.
pub fn draw(
    piece: &NetPiece,
    panels: &Panels,
    measures: BoxSize,
    setter: &mut BoxTypesetter,
) -> Vec<Item> {
    let colors = setter.colors;
    let mut inked = Vec::new();
    for half in &piece.halves {
        inked.push(half.wall.union(half.side).outset(BLEED));
        inked.push(half.lid().outset(BLEED));
    }

    let mut items = Vec::new();
    if colors.ground != Color::WHITE {
        items.extend(lines(piece, Color::BLACK, Color::grey(90)));
        for &area in &inked {
            items.push(Item::filled(rect_path(area, Length::ZERO), colors.ground));
        }
    }
    for half in &piece.halves {
        items.extend(faces(half, panels));
        if half.hinge() == End::Top && !colors.is_plain() {
            items.push(behind_notch(half, measures, colors.accent));
        }
    }
    if colors.ground == Color::WHITE {
        items.extend(lines(piece, Color::BLACK, Color::grey(130)));
    } else {
        // On the box's own colour the lines are only a tint of it, since they stay on its edges.
        let tint = |share| colors.ground.mix(colors.ground.ink(), share);
        for area in inked {
            let guides = lines(piece, tint(0.7), tint(0.45));
            items.push(Item::clipped(rect_path(area, Length::ZERO), guides.into()));
        }
    }
    items.extend(labels(piece, setter));
    items
}

fn faces(half: &BoxHalf, panels: &Panels) -> [Item; 3] {
    let none = Length::ZERO;
    let (wall, bleed) = match half.kind {
        Wall::Front => (&panels.front, [none, none, none, BLEED]),
        Wall::Rear => (&panels.rear, [none; 4]),
    };
    let window = rect_path(half.wall.grown(bleed), Length::ZERO);
    [
        Item::clipped(window, vec![centred(wall.clone(), half.wall)]),
        centred(panels.side.clone(), half.side),
        centred(panels.lid.clone(), half.lid()),
    ]
}

/// Colours the part of the top tongue that shows through the thumb notch.
fn behind_notch(half: &BoxHalf, measures: BoxSize, color: Color) -> Item {
    let tongue = half.tongue();
    let notch = measures.notch();
    let reach = notch.h + BLEED;
    let mut patch = tongue.align(size(notch.w + BLEED * 2.0, reach * 2.0), (0.5, 1.0));
    patch.y += reach;
    let window = rect_path(tongue, Length::ZERO);
    Item::clipped(window, vec![Item::filled(ellipse_path(patch), color)])
}

fn lines(piece: &NetPiece, cut: Color, fold: Color) -> [Item; 3] {
    let solid = Stroke::new(cut, pt(0.5));
    let dotted = Stroke {
        dashes: vec![mm(0.35).pt(), mm(1.1).pt()],
        ..Stroke::new(fold, pt(0.5))
    };
    [
        Item::lines(piece.folds(), dotted),
        Item::lines(piece.slits(), solid.clone()),
        Item::stroked(polyline_path(&piece.outline(), true), solid),
    ]
}

/// The word on the tab. A half has a letter there, and another on a flap of the side that takes
/// the other half's tab. The finished box hides them all.
fn labels(piece: &NetPiece, setter: &mut BoxTypesetter) -> Vec<Item> {
    let mut items = Vec::new();
    let words = &setter.context.deck.words;
    let on_tab = if let [half] = piece.halves[..] {
        let [own, other] = match half.kind {
            Wall::Front => ["A", "B"],
            Wall::Rear => ["B", "A"],
        };
        let mut flap = half.dust_flap(End::Top);
        flap.h -= BLEED;
        items.extend(label(other, flap, setter).map(|letter| centred(letter, flap)));
        words.fill("box_tab_half", &[("side", &own)])
    } else {
        words.get("box_tab").to_owned()
    };

    let mut bare = piece.tab;
    bare.w -= BLEED;
    let along = bare.align(bare.size().turned(), (0.5, 0.5));
    if let Some(words) = label(&on_tab, along, setter) {
        let turn = rotation(-90.0, bare.centre());
        items.push(Item::transformed(turn, vec![centred(words, along)]));
    }
    items
}

fn label(text: &str, area: Rect, setter: &mut BoxTypesetter) -> Option<Frame> {
    let mut lettering = setter.required(pt(10.0), LABEL_COLOR);
    lettering.style.bold = true;
    lettering.leading = 1.0;
    setter.text(text, lettering, area.size())
}
