//! The deck's font families, each with its chain of fallbacks.

mod axes;
mod bundled;
mod files;
mod findings;
mod installed;
mod lettering;
mod loader;
mod styles;
mod suggest;
mod weights;

pub(super) use bundled::BODY_FAMILY;
pub use bundled::BUNDLED_FILES;
pub use findings::{Cause, Finding, Lack};
pub use lettering::OwnFonts;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::base::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, note};
use crate::deck::{FamilyChoice, FontChoices, Weight};
use crate::frame::{Palette, Typeface};
use crate::source::Place;
use bundled::{
    BUNDLED, EMOJI_FAMILY, MATH_FAMILY, MORE_SYMBOLS_FAMILY, NOTO_FAMILY, SYMBOLS_FAMILY,
    TITLE_FAMILY,
};
use loader::Loader;
use styles::{Faces, Style};
use weights::{OtherWeights, Weights};

/// How many weights text can ask for.
const WEIGHTS: usize = (Weight::HEAVIEST - Weight::LIGHTEST + 1) as usize;
/// A face that is no further than this from a weight passes for it.
const NEAR_WEIGHT: u16 = 100;

/// One of the deck's named fonts, at its own weight or at another.
#[derive(Clone, Copy, PartialEq)]
pub struct Family {
    index: usize,
    weight: Option<Weight>,
}

impl Family {
    pub const BODY: Self = Self::numbered(0);
    pub const TITLE: Self = Self::numbered(1);

    const fn numbered(index: usize) -> Self {
        Self {
            index,
            weight: None,
        }
    }

    /// The same font, as near to this weight as it goes.
    pub fn at(self, weight: Weight) -> Self {
        Self {
            weight: Some(weight),
            ..self
        }
    }
}

/// One typeface of a chain.
pub struct Link {
    pub typeface: Typeface,
    /// Stands for its family in a [`Finding`].
    pub origin: usize,
    /// Whether the deck chose it, and so should hear when it is passed over.
    pub is_chosen: bool,
    /// Whether it is here because `fallback` lists it.
    pub is_fallback: bool,
}

impl Link {
    /// Whether it is the bundled font of emoji.
    pub fn is_bundled_emoji(&self) -> bool {
        BUNDLED.is_emoji(&self.typeface.font)
    }
}

/// A family as the deck gives it, for messages.
struct Origin {
    name: String,
    /// `None` for a family that the deck does not name.
    span: Option<Span>,
    one_color: bool,
}

/// A family on its way into the chains.
#[derive(Clone)]
struct Loaded {
    faces: Faces,
    other_weights: Option<Arc<OtherWeights>>,
    /// `None` if it is to print in one colour, whatever it has.
    palette: Option<Palette>,
    origin: usize,
    is_chosen: bool,
    is_fallback: bool,
}

impl Loaded {
    fn link(&self, mut typeface: Typeface) -> Link {
        typeface.palette = self
            .palette
            .filter(|_| typeface.font.face().tables().colr.is_some());
        // An emoji does not lean with the words round it.
        typeface.slant &= !(self.is_fallback && typeface.palette.is_some());
        typeface.slant &= !BUNDLED.is_emoji(&typeface.font);
        Link {
            typeface,
            origin: self.origin,
            is_chosen: self.is_chosen,
            is_fallback: self.is_fallback,
        }
    }

    fn link_at(&self, weight: Weight, style: Style) -> Link {
        let weights = Weights {
            faces: &self.faces,
            others: self.other_weights.as_deref(),
        };
        self.link(weights.typeface(weight.0, style))
    }
}

/// A family's chain for one style at one weight.
struct WeightedChain {
    number: usize,
    links: Vec<Link>,
}

/// Every font that a deck's text can be set in.
#[derive(Default)]
pub struct Fonts {
    names: Vec<String>,
    /// For each family, then each style, the typefaces to try in order.
    chains: Vec<Vec<Link>>,
    /// For each family, then each weight and each style. One is made when it is first asked for.
    weighted: Vec<OnceLock<Box<[OnceLock<WeightedChain>; 4]>>>,
    weighted_count: AtomicUsize,
    families: Vec<Loaded>,
    fallbacks: Vec<Loaded>,
    palette: Palette,
    origins: Vec<Origin>,
    has_fallback: bool,
    findings: Mutex<BTreeSet<Finding>>,
}

impl Fonts {
    /// A font that cannot be loaded is reported, and a bundled one stands in so that checks go on.
    pub fn load(choices: &FontChoices, home: &Place, palette: Palette, report: &Report) -> Self {
        let loader = Loader { home, report };
        let mut fonts = Self {
            names: vec!["body".to_owned(), "title".to_owned()],
            has_fallback: !choices.fallback.is_empty(),
            palette,
            ..Self::default()
        };
        let body = fonts.add_bundled(BODY_FAMILY, &BUNDLED.body);
        let title = fonts.add_bundled(TITLE_FAMILY, &BUNDLED.title);

        let mut families = vec![body.clone(), title.clone()];
        for (name, choice) in &choices.named {
            let family = fonts.add(choice, &loader).unwrap_or_else(|| body.clone());
            if let Some(index) = fonts.names.iter().position(|known| known == name) {
                families[index] = family;
            } else {
                fonts.names.push(name.clone());
                families.push(family);
            }
        }

        let mut fallbacks = Vec::new();
        for choice in &choices.fallback {
            if let Some(mut family) = fonts.add(choice, &loader) {
                family.is_fallback = true;
                fallbacks.push(family);
            }
        }
        fallbacks.extend([
            families[Family::BODY.index].clone(),
            fonts.add_bundled(NOTO_FAMILY, &BUNDLED.noto),
            fonts.add_bundled(SYMBOLS_FAMILY, &BUNDLED.symbols),
            title,
            fonts.add_bundled(MATH_FAMILY, &BUNDLED.math),
            fonts.add_bundled(MORE_SYMBOLS_FAMILY, &BUNDLED.more_symbols),
            fonts.add_bundled(EMOJI_FAMILY, &BUNDLED.emoji),
        ]);

        for family in &families {
            let chains = Style::ALL.map(|style| chain(family, &fallbacks, style));
            fonts.chains.extend(chains);
        }
        let slots = families.len() * WEIGHTS;
        fonts.weighted.resize_with(slots, OnceLock::new);
        fonts.families = families;
        fonts.fallbacks = fallbacks;
        fonts
    }

    fn add(&mut self, choice: &FamilyChoice, loader: &Loader) -> Option<Loaded> {
        let faces = loader.family(choice)?;
        let (name, span) = choice.regular.as_ref()?;
        let origin = self.origin_named(name);
        self.origins[origin].span.get_or_insert(span.clone());
        self.origins[origin].one_color |= choice.one_color;
        let is_this = |default: &&str| default.eq_ignore_ascii_case(name);
        Some(Loaded {
            faces,
            other_weights: OtherWeights::of(name, loader.home),
            palette: (!choice.one_color).then_some(self.palette),
            origin,
            is_chosen: ![BODY_FAMILY, TITLE_FAMILY].iter().any(is_this),
            is_fallback: false,
        })
    }

    fn add_bundled(&mut self, name: &str, faces: &Faces) -> Loaded {
        Loaded {
            faces: faces.clone(),
            other_weights: None,
            palette: None,
            origin: self.origin_named(name),
            is_chosen: false,
            is_fallback: false,
        }
    }

    /// A font that serves under several keys is still spoken of once.
    fn origin_named(&mut self, name: &str) -> usize {
        if let Some(known) = self.origins.iter().position(|known| known.name == name) {
            return known;
        }
        self.origins.push(Origin {
            name: name.to_owned(),
            span: None,
            one_color: false,
        });
        self.origins.len() - 1
    }

    /// The fonts of a deck that chooses none.
    pub fn bundled() -> Self {
        Self::load(
            &FontChoices::default(),
            &Place::bundled(""),
            Palette::Full,
            &Report::default(),
        )
    }

    /// The deck's own font files, for text inside its pictures.
    pub fn own(&self) -> OwnFonts {
        let mut own = OwnFonts::default();
        for link in self.chains.iter().flatten() {
            own.add(&link.typeface.font);
        }
        own
    }

    /// The family that a layout's `font` names.
    pub fn family(&self, name: &str) -> Result<Family> {
        if let Some(index) = self.names.iter().position(|known| known == name) {
            return Ok(Family::numbered(index));
        }
        let hint = format!("name it in [fonts]; {}", did_you_mean(name, &self.names));
        Err(error!(UnknownName, "unknown font `{name}`").hint(hint))
    }

    /// A number that stands for this family and style, and the typefaces to try for it.
    pub fn chain(&self, family: Family, bold: bool, italic: bool) -> (usize, &[Link]) {
        let style = Style { bold, italic };
        if let Some(weight) = family.weight {
            let chain = self.weighted_chain(family.index, weight, style);
            return (chain.number, &chain.links);
        }
        let index = family.index * Style::ALL.len() + style.index();
        (index, &self.chains[index])
    }

    fn weighted_chain(&self, family: usize, weight: Weight, style: Style) -> &WeightedChain {
        let slot = family * WEIGHTS + usize::from(weight.0 - Weight::LIGHTEST);
        let styles = self.weighted[slot].get_or_init(Box::default);
        styles[style.index()].get_or_init(|| {
            let members = [&self.families[family]].into_iter().chain(&self.fallbacks);
            WeightedChain {
                number: self.chains.len() + self.weighted_count.fetch_add(1, Ordering::Relaxed),
                links: members.map(|one| one.link_at(weight, style)).collect(),
            }
        })
    }

    /// The note for a family that has nothing near the weight that it is asked for.
    pub fn weight_note(&self, family: Family) -> Option<Diagnostic> {
        let Weight(wanted) = family.weight?;
        let (_, chain) = self.chain(family, false, false);
        let found = axes::weight(&chain[0].typeface.font);
        if found.abs_diff(wanted) <= NEAR_WEIGHT {
            return None;
        }
        let name = &self.origins[chain[0].origin].name;
        let far = note!(
            FontSubstituted,
            "the font `{name}` has no weight near {wanted}: its nearest is {found}"
        );
        Some(far.hint(format!(
            "set weight = {}, or choose a variable font or a family with more weights",
            found.clamp(Weight::LIGHTEST, Weight::HEAVIEST)
        )))
    }
}

fn chain(family: &Loaded, fallbacks: &[Loaded], style: Style) -> Vec<Link> {
    // A heavy title font looks wrong beside a light fallback.
    let prefer_bold = family.faces.is_heavy();
    let mut chain = Vec::new();
    for loaded in [family].into_iter().chain(fallbacks) {
        chain.push(loaded.link(loaded.faces.typeface(style, prefer_bold)));
    }
    chain
}
