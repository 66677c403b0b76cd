//! Chooses a grid: the one that holds most cards, or the one that pre-cut stock dictates.

use std::cmp::Reverse;

use super::grid::{Grid, Mirror};
use super::registration::Registration;
use super::stagger::Stagger;
use super::{Options, Orientation, Sides, remedy};
use crate::base::diag::{Diagnostic, Result, Setting, error, hint};
use crate::base::geom::{CardSize, Length, Rect, Size, mm, size};
use crate::frame::Flip;
use crate::layout::axis::Axis;
use crate::layout::card::Printable;

/// Between fronts and backs on a sheet that is folded.
const GUTTER: Length = mm(4.0);

/// One way in which cards may lie on a page.
#[derive(Clone, Copy)]
struct Lie {
    turned: bool,
    stagger: Option<Stagger>,
}

impl Lie {
    /// Every way that the options allow, the plainest first.
    fn all(card: CardSize, options: &Options) -> Vec<Self> {
        // Turning the cards, not the page, keeps the paper in the printer the way it was
        // calibrated.
        let may_turn = options.orientation == Orientation::Auto || options.marks.is_for_machine();
        let turns: &[bool] = if may_turn { &[false, true] } else { &[false] };
        let spacing = options.spacing_of(card.contour);
        let may_nest = !options.is_fixed() && spacing.w == spacing.h;

        let mut lies = Vec::new();
        for &turned in turns {
            let straight = Self {
                turned,
                stagger: None,
            };
            lies.push(straight);
            if may_nest {
                for stagger in Stagger::all(card.contour, straight.cell(card)) {
                    let stagger = Some(stagger);
                    lies.push(Self { turned, stagger });
                }
            }
        }
        lies
    }

    /// The box that a card takes.
    fn cell(self, card: CardSize) -> Size {
        if self.turned {
            card.size.turned()
        } else {
            card.size
        }
    }
}

impl Grid {
    /// The arrangement that fits most cards, or an error that says what would fit.
    pub fn new(card: CardSize, options: &Options) -> Result<Self> {
        match Self::best(card, options) {
            Some(grid) => Ok(grid),
            None if options.is_fixed() => Err(off_the_paper(card, options)),
            None => Err(too_large(card, options)),
        }
    }

    /// The smallest page that holds one card, upright.
    pub(super) fn page_for_one(card: CardSize, options: &Options) -> Size {
        let edge = if options.marks.is_for_machine() {
            Registration::least_border(options) + options.outer_bleed()
        } else {
            options.margin + options.bleed.unwrap_or_default()
        };
        let mut page = card.size.rect().outset(edge).size();
        if options.sides == Sides::Fold {
            page.h = page.h * 2.0 + GUTTER;
        }
        page
    }

    /// The arrangement that fits most cards, if any fits one.
    pub(super) fn best(card: CardSize, options: &Options) -> Option<Self> {
        let mut grids = Vec::new();
        for lie in Lie::all(card, options) {
            for &mirror in mirrors(options) {
                for room in rooms(mirror, options) {
                    grids.extend(Self::arranged(card, lie, mirror, room, options));
                }
            }
        }
        grids.into_iter().min_by_key(|grid| grid.rank(options))
    }

    fn arranged(
        card: CardSize,
        lie: Lie,
        mirror: Mirror,
        room: Rect,
        options: &Options,
    ) -> Option<Self> {
        let page = options.page();
        let folded = options.sides == Sides::Fold;
        let cell = lie.cell(card);
        let spacing = options.spacing_of(card.contour);
        let mut pitch = size(cell.w + spacing.w, cell.h + spacing.h);
        // By how much a line of cards falls short of that many pitches.
        let mut saved = spacing;
        if let Some(stagger) = lie.stagger {
            pitch = stagger.pitch(pitch);
            let overhang = stagger.overhang(pitch);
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
        let block = match (options.origin, mirror) {
            (Some(origin), _) => extent.at(origin.x, origin.y),
            (None, Mirror::LeftToRight) if folded => room.align(extent, (1.0, 0.5)),
            (None, Mirror::TopToBottom) if folded => room.align(extent, (0.5, 1.0)),
            (None, _) => room.align(extent, (0.5, 0.5)),
        };
        if columns * rows == 0 || !page.rect().contains(block) {
            return None;
        }

        let mut outer_bleed = options.outer_bleed();
        for axis in Axis::BOTH {
            // Bleed that follows an outline is as wide all the way round.
            let has_neighbours = axis.pick([columns, rows]) > 1;
            if card.contour.is_shaped() && has_neighbours {
                outer_bleed = outer_bleed.min(spacing[axis] / 2.0);
            }
        }
        let mut registration = None;
        if options.marks.is_for_machine() {
            registration = Some(Registration::round(block, options)?);
        }
        Some(Self {
            page,
            card: card.size,
            contour: card.contour,
            turned: lie.turned,
            columns,
            rows,
            stagger: lie.stagger,
            mirror,
            folded,
            fixed: options.is_fixed(),
            registration,
            block,
            spacing,
            outer_bleed,
        })
    }

    /// The least is best. Of equals the first wins, which has its cards upright.
    fn rank(&self, options: &Options) -> impl Ord + use<> {
        let printable = self.page.rect().outset(-options.margin);
        let arm = self.registration.map(|marks| marks.length.pt() as u32);
        // Pre-cut stock is nearly always symmetrical, which tells which way up its cards lie.
        Reverse((
            self.capacity(),
            self.stagger.is_none(),
            self.lies_along_fold(),
            self.fixed && self.is_centred(),
            self.fixed && printable.contains(self.block),
            arm,
        ))
    }

    fn is_centred(&self) -> bool {
        let centred = self.page.rect().align(self.block.size(), (0.5, 0.5));
        centred.outset(mm(1.0)).contains(self.block)
    }

    fn lies_along_fold(&self) -> bool {
        let depth = match self.mirror {
            Mirror::LeftToRight => self.columns,
            Mirror::TopToBottom => self.rows,
        };
        self.folded && depth == 1
    }
}

/// The options for a deck that has one size for each of `samples`. A machine's marks get the arms
/// that suit every size, so that it is set up once. Pre-cut stock takes only one size.
pub fn for_all_sizes(samples: &[&Printable], options: &Options) -> Result<Options> {
    if let [first, second, ..] = samples
        && options.is_fixed()
    {
        return Err(mixed_sizes(first, second));
    }
    let mut shared = *options;
    for sample in samples {
        let grid = Grid::best(sample.front.card_size(), options);
        if let Some(marks) = grid.and_then(|grid| grid.registration) {
            shared.longest_arm = shared.longest_arm.min(marks.length);
        }
    }
    Ok(shared)
}

/// The ways in which the sheet may be turned over. A fold can run either way.
fn mirrors(options: &Options) -> &'static [Mirror] {
    let page = options.page();
    let is_portrait = page.w <= page.h;
    if options.sides == Sides::Fold {
        &[Mirror::LeftToRight, Mirror::TopToBottom]
    } else if is_portrait == (options.flip == Flip::Long) {
        &[Mirror::LeftToRight]
    } else {
        &[Mirror::TopToBottom]
    }
}

/// The areas of which the fronts may fill any one.
fn rooms(mirror: Mirror, options: &Options) -> Vec<Rect> {
    let page = options.page().rect();
    if options.marks.is_for_machine() {
        // The cards pass between the marks either across the page or down it.
        let wide = -Registration::inset(options) - options.bleed.unwrap_or_default();
        let narrow = -Registration::least_border(options) - options.outer_bleed();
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
    if options.sides == Sides::Fold {
        let before_fold = |whole: Length| whole / 2.0 - bleed.max(GUTTER / 2.0);
        match mirror {
            Mirror::LeftToRight => room.w = before_fold(room.w),
            Mirror::TopToBottom => room.h = before_fold(room.h),
        }
    }
    vec![room]
}

fn too_large(card: CardSize, options: &Options) -> Diagnostic {
    let room = rooms(Mirror::TopToBottom, options)[0];
    let room = size(room.w.max(Length::ZERO), room.h.max(Length::ZERO));
    let limits = if options.marks.is_for_machine() {
        "between the marks"
    } else {
        "with these margins"
    };
    let remedy = remedy::for_large_card(card, options);
    let hint = hint![
        format!("{limits} a card of up to {room} would fit; "),
        remedy
    ];
    error!(
        DoesNotFit,
        "a card of {card} does not fit on {} paper", options.paper
    )
    .hint(hint)
}

fn off_the_paper(card: CardSize, options: &Options) -> Diagnostic {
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
    fault
        .at(card.span_of("size"))
        .card(card.mention())
        .hint(hint)
}
