//! The print shops whose files have a size of their own, and the cards that they sell.

use super::CardCopies;
use crate::base::diag::{Diagnostic, Report, Setting, hint, list, warning};
use crate::base::geom::{Length, Size, inch};
use crate::layout::card::Stock;
use crate::source::CARD_SIZES;

/// The named sizes that both shops sell.
const SOLD: [&str; 5] = ["poker", "bridge", "mini", "tarot", "square"];
/// The resolution of the shops' templates.
const DPI: f32 = 300.0;

/// A print shop with its own size of file.
#[derive(Clone, Copy)]
pub enum Shop {
    GameCrafter,
    MakePlayingCards,
}

impl Shop {
    pub(super) fn bleed(self) -> Length {
        match self {
            Self::GameCrafter => inch(0.125),
            Self::MakePlayingCards => inch(0.12),
        }
    }

    pub(super) fn folder(self) -> &'static str {
        match self {
            Self::GameCrafter => "png-tgc",
            Self::MakePlayingCards => "png-mpc",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::GameCrafter => "The Game Crafter",
            Self::MakePlayingCards => "MakePlayingCards",
        }
    }

    /// Warns of files that would not match any of the shop's templates.
    pub(super) fn check(self, cards: &CardCopies, dpi: f32, report: &Report) {
        for (printable, _) in cards {
            let card = &printable.card;
            let stock = Stock::upright(printable.front.card_size());
            if !sold().any(|(_, size)| stock.is_piece_for(size.into())) {
                report.push(
                    self.unsold(stock)
                        .at(card.span_of("size"))
                        .card(card.mention()),
                );
            }
        }
        let takes_dpi = match self {
            Self::GameCrafter => dpi == DPI,
            Self::MakePlayingCards => dpi >= DPI,
        };
        if !takes_dpi {
            let fault = warning!(
                ShopSize,
                "{} wants files at {DPI} dpi, not {dpi}",
                self.name()
            );
            report.push(fault.hint(hint!["leave out ", Setting::Dpi]));
        }
    }

    fn unsold(self, Stock(card): Stock) -> Diagnostic {
        let size = card.size;
        let distance = |other: Size| (other.w - size.w).pt().hypot((other.h - size.h).pt());
        let nearest = sold().min_by(|(_, a), (_, b)| distance(*a).total_cmp(&distance(*b)));
        let (name, nearest) = nearest.expect("every size that is sold has a name");
        let shop = self.name();
        warning!(
            ShopSize,
            "{card} is not among the sizes that {shop} is known to sell"
        )
        .hint(hint![
            format!(
                "those are {}, and the nearest is {nearest}: set size = \"{name}\", or give ",
                list(SOLD)
            ),
            Setting::CardSize.to(name),
            ". For another of the shop's templates, give its ",
            Setting::Bleed,
            " in place of ",
            Setting::Shop
        ])
    }
}

fn sold() -> impl Iterator<Item = (&'static str, Size)> {
    CARD_SIZES
        .into_iter()
        .filter(|(name, _)| SOLD.contains(name))
}
