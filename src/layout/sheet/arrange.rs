//! Chooses a grid: the one that holds most cards, or the one that pre-cut stock dictates.

use std::cmp::Reverse;

use super::grid::{SheetGrid, place_block};
use super::nesting::Nesting;
use super::registration::Registration;
use super::{Orientation, SheetOptions, SheetSides, remedy};
use crate::base::diag::{Diagnostic, Result, Setting, error, hint};
use crate::base::geom::{CardSize, Length, Rect, Size, mm, size};
use crate::frame::Flip;
use crate::layout::axis::Axis;
use crate::layout::card::Printable;

/// Between fronts and backs on a sheet that is folded.
const FOLD_GAP: Length = mm(4.0);

/// One way in which cards may lie on a page.
#[derive(Clone, Copy)]
struct Packing {
    turned: bool,
    /// The box that a card takes.
    cell: Size,
    nesting: Option<Nesting>,
}

impl Packing {
    /// Every way that the options allow, the plainest first.
    fn all(card: CardSize, options: &SheetOptions) -> Vec<Self> {
        let mut cells = vec![(false, card.size)];
        if options.orientation == Orientation::Auto || options.marks.is_for_machine() {
            cells.push((true, card.size.turned()));
        }
        let spacing = options.spacing_of(card.contour);
        let mut all = Vec::new();
        for (turned, cell) in cells {
            let mut nestings = vec![None];
            if !options.is_fixed() && spacing.w == spacing.h {
                nestings.extend(Nesting::all(card.contour, cell).into_iter().map(Some));
            }
            all.extend(nestings.into_iter().map(|nesting| Self {
                turned,
                cell,
                nesting,
            }));
        }
        all
    }
}

impl SheetGrid {
    /// The arrangement that fits most cards, or an error that says what would fit.
    pub fn new(card: CardSize, options: &SheetOptions) -> Result<Self> {
        match Self::best(card, options) {
            Some(grid) => Ok(grid),
            None if options.is_fixed() => Err(off_the_paper(card, options)),
            None => Err(too_large(card, options)),
        }
    }

    /// The smallest page that holds one card, upright.
    pub(super) fn page_for_one(card: CardSize, options: &SheetOptions) -> Size {
        let edge = if options.marks.is_for_machine() {
            Registration::least_border(options) + options.least_outer_bleed()
        } else {
            options.margin + options.bleed.unwrap_or_default()
        };
        let mut page = card.size.rect().outset(edge).size();
        if options.sides == SheetSides::Fold {
            page.h = page.h * 2.0 + FOLD_GAP;
        }
        page
    }

    /// The arrangement that fits most cards, if any fits one.
    pub(super) fn best(card: CardSize, options: &SheetOptions) -> Option<Self> {
        let mut grids = Vec::new();
        for packing in Packing::all(card, options) {
            for &mirror in mirrors(options) {
                for room in rooms(mirror, options) {
                    grids.extend(Self::arranged(card, packing, mirror, room, options));
                }
            }
        }
        grids.into_iter().min_by_key(|grid| grid.rank(options))
    }

    fn arranged(
        card: CardSize,
        packing: Packing,
        mirror: Axis,
        room: Rect,
        options: &SheetOptions,
    ) -> Option<Self> {
        let page = options.page();
        let folded = options.sides == SheetSides::Fold;
        let cell = packing.cell;
        let spacing = options.spacing_of(card.contour);
        let mut pitch = size(cell.w + spacing.w, cell.h + spacing.h);
        // By how much a line of cards falls short of that many pitches.
        let mut saved = spacing;
        if let Some(nesting) = packing.nesting {
            pitch = nesting.pitch(pitch);
            let overhang = nesting.overhang(pitch);
            saved = size(pitch.w - cell.w - overhang.w, pitch.h - cell.h - overhang.h);
        }

        let first = options.origin.unwrap_or(room.corners()[0]);
        let [columns, rows] = options.grid.unwrap_or([
            pitch.w.times_in(room.right() - first.x + saved.w),
            pitch.h.times_in(room.bottom() - first.y + saved.h),
        ]);
        let extent = size(
            pitch.w * columns as f32 - saved.w,
            pitch.h * rows as f32 - saved.h,
        );
        let block = match options.origin {
            Some(origin) => extent.at(origin.x, origin.y),
            None => place_block(room, extent, mirror, folded),
        };
        if columns * rows == 0 || !page.rect().contains(block) {
            return None;
        }

        let mut outer_bleed = options.least_outer_bleed();
        let mut registration = None;
        if options.marks.is_for_machine() {
            registration = Some(Registration::around(block, options)?);
            outer_bleed = Registration::outer_bleed(block, options);
        }
        for axis in Axis::BOTH {
            // Bleed that follows an outline is as wide all the way round.
            let has_neighbours = axis.pick([columns, rows]) > 1;
            if card.contour.is_shaped() && has_neighbours {
                outer_bleed = outer_bleed.min(spacing[axis] / 2.0);
            }
        }
        Some(Self {
            page,
            card: card.size,
            contour: card.contour,
            turned: packing.turned,
            columns,
            rows,
            nesting: packing.nesting,
            mirror,
            folded,
            fixed: options.is_fixed(),
            registration,
            block,
            spacing,
            pitch,
            outer_bleed,
        })
    }

    /// The best grid has the least rank. A tie goes to the first, which has its cards upright.
    fn rank(&self, options: &SheetOptions) -> impl Ord + use<> {
        let printable = self.page.rect().outset(-options.margin);
        let arm = self.registration.map(|marks| marks.length.pt() as u32);
        // Pre-cut stock is nearly always symmetrical, which tells which way up its cards lie.
        Reverse((
            self.capacity(),
            self.nesting.is_none(),
            self.folded && self.mirror.pick([self.columns, self.rows]) == 1,
            self.fixed && self.is_centred(),
            self.fixed && printable.contains(self.block),
            arm,
        ))
    }

    fn is_centred(&self) -> bool {
        let centred = self.page.rect().align(self.block.size(), (0.5, 0.5));
        centred.outset(mm(1.0)).contains(self.block)
    }
}

/// The options for a deck that has one size for each of `samples`. A machine's marks get the arms
/// that suit every size, so that it is set up once. Pre-cut stock takes only one size.
pub fn for_all_sizes(samples: &[&Printable], options: &SheetOptions) -> Result<SheetOptions> {
    if let [first, second, ..] = samples
        && options.is_fixed()
    {
        return Err(mixed_sizes(first, second));
    }
    let mut shared = *options;
    for sample in samples {
        let grid = SheetGrid::best(sample.front.card_size(), options);
        if let Some(marks) = grid.and_then(|grid| grid.registration) {
            shared.longest_arm = shared.longest_arm.min(marks.length);
        }
    }
    Ok(shared)
}

/// The ways in which the sheet may be turned over. A fold can run either way.
fn mirrors(options: &SheetOptions) -> &'static [Axis] {
    let page = options.page();
    let is_portrait = page.w <= page.h;
    if options.sides == SheetSides::Fold {
        &Axis::BOTH
    } else if is_portrait == (options.flip == Flip::Long) {
        &[Axis::Across]
    } else {
        &[Axis::Down]
    }
}

/// The areas that the block of fronts may fill. Each is tried in turn.
fn rooms(mirror: Axis, options: &SheetOptions) -> Vec<Rect> {
    let page = options.page().rect();
    if options.marks.is_for_machine() {
        // The cards pass between the marks either across the page or down it.
        let wide = -Registration::inset(options) - options.bleed.unwrap_or_default();
        let narrow = -Registration::least_border(options) - options.least_outer_bleed();
        return vec![
            page.grown([wide, narrow, wide, narrow]),
            page.grown([narrow, wide, narrow, wide]),
        ];
    }
    if options.is_fixed() {
        return vec![page.outset(-options.margin)];
    }

    let bleed = options.bleed.unwrap_or_default();
    let mut room = page.outset(-options.margin - bleed);
    if options.sides == SheetSides::Fold {
        let mut half = room.size();
        half[mirror] = half[mirror] / 2.0 - bleed.max(FOLD_GAP / 2.0);
        room = half.at(room.x, room.y);
    }
    vec![room]
}

fn too_large(card: CardSize, options: &SheetOptions) -> Diagnostic {
    let room = rooms(Axis::Down, options)[0];
    let room = size(room.w.max(Length::ZERO), room.h.max(Length::ZERO));
    let limits = if options.marks.is_for_machine() {
        "between the marks"
    } else {
        "with these margins"
    };
    let paper = options.paper;
    let limit = format!("{limits} a card of up to {room} would fit; ");
    error!(DoesNotFit, "a card of {card} does not fit on {paper} paper")
        .hint(hint![limit, remedy::for_large_card(card, options)])
}

fn off_the_paper(card: CardSize, options: &SheetOptions) -> Diagnostic {
    let cards = match options.grid {
        Some([columns, rows]) => format!("a grid of {columns} x {rows} cards of {card}"),
        None => format!("a card of {card}"),
    };
    let start = match options.origin {
        Some(origin) => format!(", {} from the left and {} down,", origin.x, origin.y),
        None => String::new(),
    };
    let between = if options.marks.is_for_machine() {
        "between the marks "
    } else {
        ""
    };
    let paper = options.paper;
    error!(
        DoesNotFit,
        "{cards}{start} does not fit {between}on {paper} paper"
    )
    .hint(remedy::for_large_grid(card, options))
}

fn mixed_sizes(first: &Printable, second: &Printable) -> Diagnostic {
    let [one, other] = [first, second].map(|printable| printable.front.card_size());
    let fault = error!(
        Conflict,
        "a fixed grid suits one size of card, but these are {one} and {other}"
    );
    let hint = hint![
        "print one size at a time, choosing its cards with ",
        Setting::Where,
        "; or make them all alike with ",
        Setting::CardSize.to(one.as_option())
    ];
    let card = &second.card;
    let fault = fault.at(card.span_of("size")).card(card.mention());
    fault.hint(hint)
}
