//! The deck's font families, each with its chain of fallbacks.
//!
//! A chain is the family itself, the deck's `fallback` list, its body font, and then the bundled
//! fallbacks. The bundled body font has only a slashed zero. Cards and large print keep it, and the
//! ordinary rules and the box ask for a chain in which the zero comes from Noto Sans.

mod axes;
mod bundled;
mod faces;
mod files;
mod findings;
mod installed;
mod loader;
mod suggest;
mod svg;
mod weights;

pub(super) use bundled::BODY_FAMILY;
pub use bundled::BUNDLED_FILES;
pub use findings::{FontFinding, GlyphDefect, UnprintableChar};
pub use svg::OwnFonts;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::base::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, note};
use crate::deck::{FamilyChoice, FontChoices, Weight};
use crate::frame::{Palette, Typeface};
use crate::source::Place;
use bundled::BundledFamily;
use faces::{FontFaces, FontStyle};
use loader::FontLoader;
use weights::OtherWeights;

/// How many weights text can ask for, counting the family's own as one more.
const WEIGHTS: usize = (Weight::HEAVIEST - Weight::LIGHTEST + 2) as usize;
/// A face that is no further than this from a weight passes for it.
const NEAR_WEIGHT: u16 = 100;

/// One of the deck's named fonts, at its own weight or at another.
#[derive(Clone, Copy, PartialEq)]
pub struct Family {
    index: usize,
    weight: Option<Weight>,
    has_plain_zero: bool,
}

impl Family {
    pub const BODY: Self = Self::numbered(0);
    pub const TITLE: Self = Self::numbered(1);

    const fn numbered(index: usize) -> Self {
        Self {
            index,
            weight: None,
            has_plain_zero: false,
        }
    }

    /// The same font, as near to this weight as it goes.
    pub fn at(mut self, weight: Weight) -> Self {
        self.weight = Some(weight);
        self
    }

    /// The same font, with or without a plain zero in place of the bundled body font's slashed one.
    pub fn with_plain_zero(mut self, is_plain: bool) -> Self {
        self.has_plain_zero = is_plain;
        self
    }
}

/// One typeface of a chain.
#[derive(Clone)]
pub struct ChainLink {
    pub typeface: Typeface,
    /// The number by which a [`FontFinding`] refers to its family.
    pub origin: usize,
    /// Whether the deck chose it, so that a note is due when it lacks a character.
    pub is_chosen: bool,
    /// Whether it is here because `fallback` lists it.
    pub is_fallback: bool,
    /// Whether it may be used for a character that it has.
    pub covers: fn(char) -> bool,
}

impl ChainLink {
    /// Whether it is the bundled font of emoji.
    pub fn is_bundled_emoji(&self) -> bool {
        bundled::EMOJI.has(&self.typeface.font)
    }
}

/// A family as the deck gives it, for messages.
struct FamilyOrigin {
    name: String,
    /// `None` for a family that the deck does not name.
    span: Option<Span>,
    one_color: bool,
}

/// A family that is loaded, from which links are made.
#[derive(Clone)]
struct LoadedFamily {
    faces: FontFaces,
    other_weights: Option<Arc<OtherWeights>>,
    /// `None` if it is to print in one colour, whatever it has.
    palette: Option<Palette>,
    origin: usize,
    is_chosen: bool,
    is_fallback: bool,
}

impl LoadedFamily {
    fn link(&self, weight: Option<Weight>, style: FontStyle, prefer_bold: bool) -> ChainLink {
        let others = self.other_weights.as_deref();
        let mut typeface = match weight {
            Some(Weight(weight)) => self.faces.typeface_at(weight, style, others),
            None => self.faces.typeface(style, prefer_bold),
        };
        typeface.palette = self
            .palette
            .filter(|_| typeface.font.face().tables().colr.is_some());
        // An emoji does not lean with the words round it.
        typeface.slant &= !(self.is_fallback && typeface.palette.is_some());
        typeface.slant &= !bundled::EMOJI.has(&typeface.font);
        ChainLink {
            typeface,
            origin: self.origin,
            is_chosen: self.is_chosen,
            is_fallback: self.is_fallback,
            covers: |_| true,
        }
    }
}

/// The chains of one family at one weight, by kind of zero and by style. Each has the number under
/// which shaped words are cached.
type Chains = [[OnceLock<(usize, Vec<ChainLink>)>; FontStyle::ALL.len()]; 2];

/// Every font that a deck's text can be set in.
#[derive(Default)]
pub struct Fonts {
    names: Vec<String>,
    /// For each family, then each weight. A chain is made when it is first asked for.
    chains: Vec<OnceLock<Box<Chains>>>,
    chain_count: AtomicUsize,
    families: Vec<LoadedFamily>,
    fallbacks: Vec<LoadedFamily>,
    palette: Palette,
    origins: Vec<FamilyOrigin>,
    has_fallback: bool,
    findings: Mutex<BTreeSet<FontFinding>>,
}

impl Fonts {
    /// A font that cannot be loaded is reported, and a bundled one stands in so that checks go on.
    pub fn load(choices: &FontChoices, home: &Place, palette: Palette, report: &Report) -> Self {
        let loader = FontLoader { home, report };
        let mut fonts = Self {
            names: vec!["body".to_owned(), "title".to_owned()],
            has_fallback: !choices.fallback.is_empty(),
            palette,
            ..Self::default()
        };
        let body = fonts.add_bundled(bundled::BODY);
        let mut families = vec![body.clone(), fonts.add_bundled(bundled::TITLE)];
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
        fallbacks.push(families[Family::BODY.index].clone());
        fallbacks.extend(bundled::FALLBACKS.map(|family| fonts.add_bundled(family)));

        fonts
            .chains
            .resize_with(families.len() * WEIGHTS, OnceLock::new);
        fonts.families = families;
        fonts.fallbacks = fallbacks;
        fonts
    }

    fn add(&mut self, choice: &FamilyChoice, loader: &FontLoader) -> Option<LoadedFamily> {
        let faces = loader.family(choice)?;
        let (name, span) = choice.regular.as_ref()?;
        let origin = self.origin_named(name);
        self.origins[origin].span.get_or_insert(span.clone());
        self.origins[origin].one_color |= choice.one_color;
        let is_this = |default: &BundledFamily| default.name.eq_ignore_ascii_case(name);
        Some(LoadedFamily {
            faces,
            other_weights: OtherWeights::of(name, loader.home),
            palette: (!choice.one_color).then_some(self.palette),
            origin,
            is_chosen: ![bundled::BODY, bundled::TITLE].iter().any(is_this),
            is_fallback: false,
        })
    }

    fn add_bundled(&mut self, family: BundledFamily) -> LoadedFamily {
        LoadedFamily {
            faces: family.faces(),
            other_weights: None,
            palette: None,
            origin: self.origin_named(family.name),
            is_chosen: false,
            is_fallback: false,
        }
    }

    /// A font that is used under several keys has one number, so that messages name it once.
    fn origin_named(&mut self, name: &str) -> usize {
        if let Some(known) = self.origins.iter().position(|known| known.name == name) {
            return known;
        }
        self.origins.push(FamilyOrigin {
            name: name.to_owned(),
            span: None,
            one_color: false,
        });
        self.origins.len() - 1
    }

    /// The fonts of a deck that chooses none.
    pub fn bundled() -> Self {
        let (choices, home) = (FontChoices::default(), Place::bundled(""));
        Self::load(&choices, &home, Palette::Full, &Report::default())
    }

    /// The deck's own font files, for text inside its pictures.
    pub fn own(&self) -> OwnFonts {
        let mut own = OwnFonts::default();
        for family in self.families.iter().chain(&self.fallbacks) {
            family.faces.all().for_each(|font| own.add(font));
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
    pub fn chain(&self, family: Family, bold: bool, italic: bool) -> (usize, &[ChainLink]) {
        let style = FontStyle { bold, italic };
        let weight = family
            .weight
            .map_or(0, |weight| weight.0 - Weight::LIGHTEST + 1);
        let chains = &self.chains[family.index * WEIGHTS + usize::from(weight)];
        let styles = &chains.get_or_init(Box::default)[usize::from(family.has_plain_zero)];
        let (number, links) = styles[style.index()].get_or_init(|| {
            let number = self.chain_count.fetch_add(1, Ordering::Relaxed);
            (number, self.links(family, style))
        });
        (*number, links)
    }

    fn links(&self, family: Family, style: FontStyle) -> Vec<ChainLink> {
        let first = &self.families[family.index];
        // A heavy title font looks wrong beside a light fallback.
        let prefer_bold = first.faces.is_heavy();
        let members = [first].into_iter().chain(&self.fallbacks);
        let mut links =
            Vec::from_iter(members.map(|one| one.link(family.weight, style, prefer_bold)));
        if family.has_plain_zero {
            replace_slashed_zero(&mut links);
        }
        links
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

/// Takes the zero from Noto Sans wherever the bundled body font would have set it.
fn replace_slashed_zero(links: &mut Vec<ChainLink>) {
    let is_slashed = |link: &ChainLink| bundled::BODY.has(&link.typeface.font);
    let is_noto = |link: &&ChainLink| bundled::LETTERS.has(&link.typeface.font);
    if let Some(first) = links.iter().position(is_slashed)
        && let Some(mut zero) = links.iter().rfind(is_noto).cloned()
    {
        for link in links.iter_mut().filter(|link| is_slashed(link)) {
            link.covers = |character| character != '0';
        }
        zero.covers = |character| character == '0';
        links.insert(first + 1, zero);
    }
}
