//! Finds and collects what an SVG holds that is not drawn as a browser would draw it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Once;

use resvg::usvg::roxmltree::{Document, Node};

use super::style::{Styles, href};
use crate::base::diag::{Diagnostic, note, warning};

/// Something to tell the user about an SVG.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// A part that is surely left out or replaced.
    Loss(String),
    /// A font that its text names, and that is not to be found.
    MissingFont(String),
    /// A part that is ignored, which may make no difference.
    Doubt(String),
}

impl Remark {
    /// The message for the file of this name.
    pub fn about(&self, name: &str) -> Diagnostic {
        let hint = "flatten that part in a drawing program, or export the picture as a PNG";
        match self {
            Self::Loss(loss) => {
                warning!(SvgFeature, "part of `{name}` cannot be drawn: {loss}").hint(hint)
            }
            Self::MissingFont(font) => {
                let hint = "install the font, or add its file to `fallback` under [fonts]";
                warning!(
                    FontSubstituted,
                    "the font {font} is not installed, so another stands in for it in `{name}`"
                )
                .hint(hint)
            }
            Self::Doubt(doubt) => {
                note!(SvgFeature, "`{name}` may not look as meant: {doubt}").hint(hint)
            }
        }
    }
}

thread_local! {
    static REMARKS: RefCell<BTreeSet<Remark>> = const { RefCell::new(BTreeSet::new()) };
}

/// Runs `work`, and gives the remarks that were made meanwhile. They are kept for each thread,
/// because usvg tells of what it skips only through the `log` crate.
pub fn collect<T>(work: impl FnOnce() -> T) -> (T, BTreeSet<Remark>) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        if log::set_logger(&Collector).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
    });
    REMARKS.take();
    (work(), REMARKS.take())
}

/// Notes a part that is surely left out or replaced.
pub fn loss(what: impl Into<String>) {
    REMARKS.with_borrow_mut(|remarks| remarks.insert(Remark::Loss(what.into())));
}

/// Notes a font for which another stands in.
pub fn missing_font(font: String) {
    REMARKS.with_borrow_mut(|remarks| remarks.insert(Remark::MissingFont(font)));
}

/// Notes a part that is ignored, which may make no difference.
pub fn doubt(what: impl Into<String>) {
    REMARKS.with_borrow_mut(|remarks| remarks.insert(Remark::Doubt(what.into())));
}

/// Whether any loss has been noted so far.
pub fn has_loss() -> bool {
    REMARKS.with_borrow(|remarks| matches!(remarks.first(), Some(Remark::Loss(_))))
}

struct Collector;

impl log::Log for Collector {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("usvg") || metadata.target().starts_with("simplecss")
    }

    fn log(&self, record: &log::Record) {
        let message = record.args().to_string();
        // Nothing is lost by a fallback font, a shape with no area, or Inkscape's `marker: none`.
        // A missing font is told where it is used, and paper has no animation.
        let is_harmless = message.starts_with("Fallback from")
            || (message.starts_with("Failed to parse") && message.ends_with("value: 'none'."))
            || (message.contains("has an invalid") && message.ends_with("value. Skipped."))
            || ["@font-face", "keyframes", "@charset"]
                .iter()
                .any(|rule| message.contains(rule));
        if is_harmless || !self.enabled(record.metadata()) {
            return;
        }
        let message = message.trim_end_matches('.');
        if record.target().starts_with("simplecss") {
            doubt(format!("part of its style sheet is ignored ({message})"));
        } else {
            loss(message);
        }
    }

    fn flush(&self) {}
}

/// Remarks on all that usvg would pass over in silence.
pub fn unsupported(xml: &Document, styles: &Styles) {
    for node in xml.descendants().filter(Node::is_element) {
        unsupported_element(node, styles);
        unsupported_properties(node, styles);
    }
}

fn unsupported_element(node: Node, styles: &Styles) {
    let tag = node.tag_name().name();
    match tag {
        "foreignObject" | "video" | "iframe" | "canvas" | "meshgradient" | "hatch"
            if !has_stand_in(node) =>
        {
            loss(format!("<{tag}> is not supported"));
        }
        // Inkscape leaves empty text boxes behind.
        "flowRoot" if has_words(node) && !has_stand_in(node) => loss("<flowRoot> is not supported"),
        // Drawing programs add a <tspan> for each line, for renderers that cannot wrap.
        "text" if node.first_element_child().is_none() => {
            let has = |name| styles.get(node, name).is_some();
            if has("inline-size") || has("shape-inside") {
                loss("text is not wrapped");
            }
        }
        "textPath" if href(node).is_none() => loss("<textPath> needs an `href` to its path"),
        "use" => {
            if let Some(link) = href(node).filter(|link| !link.starts_with('#')) {
                loss(format!("the link to `{link}` is not followed"));
            }
        }
        "radialGradient" => {
            let inner_radius = node.attribute("fr").unwrap_or("0");
            if inner_radius.contains(|digit| ('1'..='9').contains(&digit)) {
                loss("a gradient's inner radius, `fr`, is not supported");
            }
        }
        "script" => doubt("its script is not run"),
        "animate" | "animateTransform" | "animateMotion" | "set" => {
            doubt("it is drawn without its animation");
        }
        _ => {}
    }
}

fn unsupported_properties(node: Node, styles: &Styles) {
    let differs = |name, usual| styles.get(node, name).is_some_and(|value| value != usual);
    if differs("transform-box", "view-box") && differs("transform", "none") {
        doubt("`transform-box` is ignored");
    }
    if differs("text-transform", "none") && has_words(node) {
        doubt("`text-transform` is ignored");
    }
    if node.has_attribute("pathLength") && differs("stroke-dasharray", "none") {
        doubt("`pathLength` is ignored, so dashes are in ordinary units");
    }
    if !node.has_attribute("d") && differs("d", "none") {
        loss("a path that is given in CSS is not supported");
    }
}

/// Inside a `<switch>`, the next child stands in.
fn has_stand_in(node: Node) -> bool {
    let is_in_switch = node
        .parent()
        .is_some_and(|parent| parent.has_tag_name("switch"));
    is_in_switch && node.next_sibling_element().is_some()
}

fn has_words(node: Node) -> bool {
    let mut texts = node.descendants().filter(Node::is_text);
    texts.any(|text| !text.text().unwrap_or("").trim().is_empty())
}
