//! Finds and collects what an SVG holds that is not drawn as a browser would draw it.
//!
//! usvg tells of what it skips only through a process-wide logger, which cutdeck does not set. The
//! cases that matter are found here, from the XML.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashSet;
use svgtypes::{
    Color, FilterValue, FilterValueListParser, FuncIRI, Length, LengthListParser, Paint,
    SimplePathSegment, SimplifyingPathParser, Transform, TransformOrigin, ViewBox,
};

use super::style::{SvgStyles, attribute, href, text_in};
use crate::base::diag::{Diagnostic, DiagnosticKind, error, note, warning};

/// The properties that change a drawing most when usvg cannot read their values.
const CHECKED: &str = "fill stroke stop-color flood-color opacity fill-opacity stroke-opacity \
    stop-opacity stroke-width stroke-dasharray transform gradientTransform patternTransform \
    filter clip-path mask marker-start marker-mid marker-end color lighting-color font-size \
    letter-spacing word-spacing transform-origin";
/// The same, among the attributes that place a shape.
const GEOMETRY: &str = "x y width height cx cy r rx ry x1 y1 x2 y2 dx dy offset viewBox";

/// Something to tell the user about an SVG.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Loss(String),
    /// A link that leads outside the deck's root, which fails the run.
    Refusal(String),
    MissingFont(String),
    Doubt(String),
}

/// What a file defines and uses, which decides whether an unreadable value matters.
struct SvgUsage<'a> {
    ids: FxHashSet<&'a str>,
    /// Each word that follows a `#`.
    linked: FxHashSet<&'a str>,
    reads_font_size: bool,
    reads_color: bool,
}

impl<'a> SvgUsage<'a> {
    fn of(xml: &'a Document) -> Self {
        let text = xml.input_text();
        let is_in_ems = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'e', b'm' | b'x']);
        Self {
            ids: FxHashSet::from_iter(xml.descendants().filter_map(|node| attribute(node, "id"))),
            linked: text.split('#').skip(1).map(first_word).collect(),
            reads_font_size: text.as_bytes().windows(3).any(is_in_ems)
                || xml.descendants().any(|node| node.has_tag_name("text")),
            reads_color: text.contains("currentColor") || text.contains("drop-shadow"),
        }
    }

    fn is_linked(&self, node: Node) -> bool {
        attribute(node, "id").is_some_and(|id| self.linked.contains(first_word(id)))
    }

    fn reads(&self, property: &str) -> bool {
        match property {
            "color" => self.reads_color,
            "font-size" | "letter-spacing" | "word-spacing" => self.reads_font_size,
            _ => true,
        }
    }
}

fn first_word(text: &str) -> &str {
    let is_end = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
    text.split(is_end).next().unwrap_or_default()
}

/// The remarks on one SVG and the SVGs inside it, each kept once.
#[derive(Default)]
pub struct Remarks(Mutex<BTreeSet<Remark>>);

impl Remarks {
    fn all(&self) -> MutexGuard<'_, BTreeSet<Remark>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a part that is surely left out or replaced.
    pub fn loss(&self, what: impl Into<String>) {
        self.all().insert(Remark::Loss(what.into()));
    }

    /// Notes a picture inside it that could not be loaded.
    pub fn failed_link(&self, fault: Diagnostic) {
        self.all().insert(match fault.kind {
            DiagnosticKind::OutsideRoot => Remark::Refusal(fault.message),
            _ => Remark::Loss(fault.message),
        });
    }

    /// Notes a font for which another stands in.
    pub fn missing_font(&self, font: String) {
        self.all().insert(Remark::MissingFont(font));
    }

    /// Notes a part that is ignored, which may make no difference.
    pub fn doubt(&self, what: impl Into<String>) {
        self.all().insert(Remark::Doubt(what.into()));
    }

    /// Whether any loss has been noted so far.
    pub fn has_loss(&self) -> bool {
        matches!(
            self.all().first(),
            Some(Remark::Loss(_) | Remark::Refusal(_))
        )
    }

    /// The messages for the file of this name.
    pub fn about(&self, name: &str) -> Vec<Diagnostic> {
        let flatten = "flatten that part in a drawing program, or export the picture as a PNG";
        let message = |remark: &Remark| match remark {
            Remark::Loss(loss) => {
                warning!(SvgFeature, "part of `{name}` cannot be drawn: {loss}").hint(flatten)
            }
            Remark::MissingFont(font) => warning!(
                FontSubstituted,
                "the font {font} is not installed, so another stands in for it in `{name}`"
            )
            .hint("install the font, or add its file to `fallback` under [fonts]"),
            Remark::Refusal(why) => error!(OutsideRoot, "{why}"),
            Remark::Doubt(doubt) => {
                note!(SvgFeature, "`{name}` may not look as meant: {doubt}").hint(flatten)
            }
        };
        self.all().iter().map(message).collect()
    }

    /// Remarks on all that usvg would pass over.
    pub fn inspect(&self, xml: &Document, sheets: &[String], styles: &SvgStyles) {
        for node in xml.descendants().filter(Node::is_element) {
            self.unsupported_element(node, styles);
            self.unsupported_properties(node, styles);
        }
        self.unreadable_values(xml.root_element(), styles, &SvgUsage::of(xml));
        for prelude in sheets.iter().flat_map(|sheet| preludes(sheet)) {
            if is_ignored_rule(&prelude) {
                self.doubt(format!("part of its style sheet is ignored (`{prelude}`)"));
            }
        }
    }

    /// Checks an element and those inside it, unless it is never drawn.
    fn unreadable_values(&self, node: Node, styles: &SvgStyles, usage: &SvgUsage) {
        let tag = node.tag_name();
        let is_svg = matches!(tag.namespace(), None | Some("http://www.w3.org/2000/svg"));
        if !is_svg || is_animation(tag.name()) || styles.get(node, "display") == Some("none") {
            return;
        }
        let is_text = matches!(tag.name(), "text" | "tspan" | "tref");
        if tag.name() == "textPath"
            && let Some(id) = href(node).and_then(|link| link.strip_prefix('#'))
            && !usage.ids.contains(id)
        {
            self.loss(format!("there is no path `{id}` for its text to follow"));
        }
        let is_marked = |name| styles.get(node, name).is_some_and(|value| value != "none");
        let has_markers = ["marker", "marker-start", "marker-mid", "marker-end"]
            .into_iter()
            .any(is_marked);
        let filter = styles.get(node, "filter").unwrap_or("");
        if filter.contains('(')
            && !filter.starts_with("url")
            && !has_markers
            && is_level_or_upright(node)
        {
            self.loss(format!(
                "`{filter}` cannot be used on a level or upright line"
            ));
        }
        let properties = CHECKED
            .split(' ')
            .map(|name| (name, styles.get(node, name)));
        let geometry = GEOMETRY
            .split(' ')
            .map(|name| (name, attribute(node, name)));
        for (name, value) in properties
            .chain(geometry)
            .filter(|(name, _)| usage.reads(name))
        {
            if let Some(value) = value.filter(|value| !is_readable(name, value, is_text, usage)) {
                self.loss(format!("`{value}` cannot be used as its `{name}`"));
            }
        }
        let is_used = |child: &Node| {
            tag.name() != "defs" || child.descendants().any(|part| usage.is_linked(part))
        };
        for child in node.children().filter(Node::is_element).filter(is_used) {
            self.unreadable_values(child, styles, usage);
        }
    }

    fn unsupported_element(&self, node: Node, styles: &SvgStyles) {
        let tag = node.tag_name().name();
        match tag {
            "foreignObject" | "video" | "iframe" | "canvas" | "meshgradient" | "hatch"
                if !has_stand_in(node) =>
            {
                self.loss(format!("<{tag}> is not supported"));
            }
            // Inkscape leaves empty text boxes behind.
            "flowRoot" if has_words(node) && !has_stand_in(node) => {
                self.loss("<flowRoot> is not supported")
            }
            // Drawing programs add a <tspan> for each line, for renderers that cannot wrap.
            "text" if node.first_element_child().is_none() => {
                let has = |name| styles.get(node, name).is_some();
                if has("inline-size") || has("shape-inside") {
                    self.loss("text is not wrapped");
                }
            }
            "image" | "feImage" if href(node).is_none() => {
                self.loss(format!("<{tag}> has no `href`"))
            }
            "textPath" if href(node).is_none() && !node.has_attribute("path") => {
                self.loss("<textPath> needs an `href` to its path");
            }
            "use" => {
                if let Some(link) = href(node).filter(|link| !link.starts_with('#')) {
                    self.loss(format!("the link to `{link}` is not followed"));
                }
            }
            "script" => self.doubt("its script is not run"),
            _ if is_animation(tag) => self.doubt("it is drawn without its animation"),
            _ if tag.starts_with("fe") => {
                for input in ["in", "in2"]
                    .into_iter()
                    .filter_map(|name| attribute(node, name))
                {
                    if matches!(
                        input,
                        "BackgroundImage" | "BackgroundAlpha" | "FillPaint" | "StrokePaint"
                    ) {
                        self.loss(format!("the filter input `{input}` is not supported"));
                    }
                }
            }
            _ => {}
        }
    }

    fn unsupported_properties(&self, node: Node, styles: &SvgStyles) {
        let differs = |name, usual| styles.get(node, name).is_some_and(|value| value != usual);
        if differs("transform-box", "view-box") && differs("transform", "none") {
            self.doubt("`transform-box` is ignored");
        }
        if differs("text-transform", "none") && has_words(node) {
            self.doubt("`text-transform` is ignored");
        }
        if !node.has_attribute("d") && differs("d", "none") {
            self.loss("a path that is given in CSS is not supported");
        }
    }
}

/// Whether it is a line or a path whose box has no area.
fn is_level_or_upright(node: Node) -> bool {
    if node.has_tag_name("line") {
        let number = |name| attribute(node, name).unwrap_or("0").parse::<Length>().ok();
        let are_equal = |a, b| number(a) == number(b);
        return are_equal("x1", "x2") || are_equal("y1", "y2");
    }
    let mut points = Vec::new();
    for segment in SimplifyingPathParser::from(attribute(node, "d").unwrap_or("")).flatten() {
        match segment {
            SimplePathSegment::MoveTo { x, y } | SimplePathSegment::LineTo { x, y } => {
                points.push([x, y])
            }
            SimplePathSegment::ClosePath => {}
            SimplePathSegment::Quadratic { x1, y1, x, y } => points.extend([[x1, y1], [x, y]]),
            SimplePathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
            } => points.extend([[x1, y1], [x2, y2], [x, y]]),
        }
    }
    let is_constant = |axis: usize| points.iter().all(|point| point[axis] == points[0][axis]);
    points.len() > 1 && (is_constant(0) || is_constant(1))
}

fn is_animation(tag: &str) -> bool {
    tag.starts_with("animate") || tag == "set"
}

/// Whether usvg can use this value of one of the [`CHECKED`] or [`GEOMETRY`] properties.
fn is_readable(name: &str, value: &str, is_text: bool, usage: &SvgUsage) -> bool {
    let is_list = || LengthListParser::from(value).all(|each| each.is_ok());
    match name {
        "color" if value.eq_ignore_ascii_case("currentColor") => true,
        _ if matches!(
            value.trim(),
            "" | "none" | "inherit" | "auto" | "normal" | "currentColor"
        ) =>
        {
            true
        }
        "fill" | "stroke" => Paint::from_str(value).is_ok(),
        "color" | "stop-color" | "flood-color" | "lighting-color" => value.parse::<Color>().is_ok(),
        // A word, such as `large`.
        "font-size" if !value.contains(char::is_numeric) => true,
        "viewBox" => value.parse::<ViewBox>().is_ok(),
        "transform-origin" => value.parse::<TransformOrigin>().is_ok(),
        "transform" | "gradientTransform" | "patternTransform" => {
            value.parse::<Transform>().is_ok()
        }
        "filter" => FilterValueListParser::from(value).all(|filter| match filter {
            Ok(FilterValue::Url(id)) => usage.ids.contains(id),
            other => other.is_ok(),
        }),
        "clip-path" | "mask" | "marker-start" | "marker-mid" | "marker-end" => {
            FuncIRI::from_str(value).is_ok_and(|link| usage.ids.contains(link.0))
        }
        "stroke-dasharray" => is_list(),
        "x" | "y" | "dx" | "dy" if is_text => is_list(),
        _ => value.parse::<Length>().is_ok(),
    }
}

/// What stands before the block or the semicolon of each outermost rule in a style sheet.
fn preludes(sheet: &str) -> Vec<String> {
    let mut pieces = sheet.split("/*");
    let first = pieces.next().unwrap_or("");
    let after_comments = pieces.filter_map(|piece| Some(piece.split_once("*/")?.1));
    let mut preludes = Vec::new();
    let mut prelude = String::new();
    let mut depth = 0_usize;
    for character in first.chars().chain(after_comments.flat_map(str::chars)) {
        match character {
            '{' | ';' if depth == 0 => preludes.push(std::mem::take(&mut prelude).trim().into()),
            _ if depth == 0 => prelude.push(character),
            _ => {}
        }
        depth = (depth + usize::from(character == '{')).saturating_sub((character == '}').into());
    }
    preludes
}

/// Whether usvg skips a rule that may matter. A missing font is told where it is used, and paper
/// has no animation.
fn is_ignored_rule(prelude: &str) -> bool {
    if prelude.starts_with('@') {
        let harmless = ["@font-face", "keyframes", "@charset"];
        return !harmless.iter().any(|rule| prelude.contains(rule));
    }
    let mut selectors = prelude.split(',').map(str::trim);
    selectors.any(|selector| !selector.is_empty() && simplecss::Selector::parse(selector).is_none())
}

/// Inside a `<switch>`, the next child stands in.
fn has_stand_in(node: Node) -> bool {
    let is_in_switch = node
        .parent()
        .is_some_and(|parent| parent.has_tag_name("switch"));
    is_in_switch && node.next_sibling_element().is_some()
}

fn has_words(node: Node) -> bool {
    !text_in(node).trim().is_empty()
}
