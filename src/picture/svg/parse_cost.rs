//! Counts the work of reading an SVG before usvg does it, and refuses one that is too much.
//!
//! A step is about a nanosecond of a release build on a slow core.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::style::{SvgStyles, attribute, href, text_in};
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;

const ELEMENT: f64 = 5_000.0;
const GRADIENT_STOP: f64 = 200.0;
const ATTRIBUTE_BYTE: f64 = 4.0;
const PATH_BYTE: f64 = 70.0;
/// Each stroke is outlined to find its bounds.
const STROKED_PATH_BYTE: f64 = 150.0;
const STROKE: f64 = 8_000.0;
const LETTER: f64 = 40_000.0;

/// usvg divides a circle or an arc into more curves the larger it is, with no bound.
const LARGEST_ARC: f64 = 1e12;

const MARKERS: [&str; 3] = ["marker-start", "marker-mid", "marker-end"];

/// The work spent so far on an SVG and the pictures inside it.
pub struct ParseBudget {
    name: String,
    steps_by_cause: Mutex<BTreeMap<&'static str, f64>>,
}

impl ParseBudget {
    /// Nothing spent yet on the file of this name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            steps_by_cause: Mutex::default(),
        }
    }

    /// Counts work that is about to be done. `cause` follows the words "mostly for".
    pub fn spend(&self, cause: &'static str, steps: f64) -> Result<()> {
        *self.causes().entry(cause).or_default() += steps;
        self.check()
    }

    /// All the steps so far.
    pub fn spent(&self) -> f64 {
        self.causes().values().sum()
    }

    /// An error if more than the limit has been asked for.
    pub fn check(&self) -> Result<()> {
        if self.spent() <= limits::SVG_STEPS as f64 {
            return Ok(());
        }
        let causes = self.causes();
        let most = causes.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let cause = most.map_or("its size", |(cause, _)| cause);
        Err(self.too_complex(&format!("it is over the limit of work, mostly for {cause}")))
    }

    fn causes(&self) -> MutexGuard<'_, BTreeMap<&'static str, f64>> {
        let causes = self.steps_by_cause.lock();
        causes.unwrap_or_else(PoisonError::into_inner)
    }

    fn too_complex(&self, why: &str) -> Diagnostic {
        error!(Limit, "`{}` is too complex: {why}", self.name)
            .hint("simplify it, or export it as a PNG")
    }

    /// The error for a file over the limits on elements.
    pub fn too_many_elements(&self) -> Diagnostic {
        let elements = limits::SVG_ELEMENTS;
        let depth = limits::SVG_NESTING;
        self.too_complex(&format!(
            "the limit is {elements} elements, nested {depth} deep"
        ))
    }
}

/// Refuses what would overwhelm the XML parser itself.
pub fn check_text(text: &str, budget: &ParseBudget) -> Result<()> {
    if tag_depth(text) > limits::SVG_NESTING {
        return Err(budget.too_many_elements());
    }
    budget.spend("its size", text.len() as f64 * ATTRIBUTE_BYTE)?;
    budget.spend(
        "its XML entities",
        entity_bytes(text) * 2.0 * ATTRIBUTE_BYTE,
    )
}

/// The deepest nesting of tags, found before the recursive parser can overflow on it.
fn tag_depth(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for tag in text.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.contains("/>") {
            depth += 1;
            deepest = deepest.max(depth);
        }
    }
    deepest
}

/// An upper bound on the bytes that the text's entities expand to.
fn entity_bytes(text: &str) -> f64 {
    /// The parser follows this many entities within one.
    const NESTED: usize = 255;
    let mut longest = 0;
    let mut copies = 1;
    for declaration in text.split("<!ENTITY").skip(1) {
        let Some(start) = declaration.find(['"', '\'']) else {
            continue;
        };
        let (quote, rest) = declaration[start..].split_at(1);
        let value = rest.split(quote).next().unwrap_or(rest);
        longest = longest.max(value.len());
        if value.contains('&') {
            copies = NESTED;
        }
    }
    let references = text.matches('&').count() - text.matches("&#").count();
    longest as f64 * copies as f64 * references as f64
}

/// Counts each element as often as it is copied, by `<use>`, markers, patterns, masks and the like.
/// Gives the steps that parsing the elements once takes.
pub fn check_elements(xml: &Document, styles: &SvgStyles, budget: &ParseBudget) -> Result<f64> {
    let mut by_id: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for node in xml.descendants() {
        // For some links usvg also takes an `id` that has a prefix.
        for id in node.attributes().filter(|each| each.name() == "id") {
            by_id.entry(id.value()).or_default().push(node);
        }
    }
    let mut counter = ElementCounter {
        styles,
        budget,
        by_id,
        elements: 0,
        references: 0.0,
        followed: Vec::new(),
    };
    let context = Inherited {
        copies: 1.0,
        ..Inherited::default()
    };
    let before = budget.spent();
    counter.element(xml.root_element(), context)?;
    Ok(budget.spent() - before)
}

struct ElementCounter<'a, 'input> {
    styles: &'a SvgStyles<'a>,
    budget: &'a ParseBudget,
    by_id: FxHashMap<&'a str, Vec<Node<'a, 'input>>>,
    /// How many there are once every `<use>` is copied out.
    elements: u64,
    /// How many uses of gradients, clip paths and other definitions there have been.
    references: f64,
    /// The definitions that are being counted, outermost first.
    followed: Vec<Node<'a, 'input>>,
}

/// What an element gets from those around it.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    copies: f64,
    depth: usize,
    fill: &'a str,
    stroke: &'a str,
    markers: [&'a str; 3],
}

impl<'a, 'input> ElementCounter<'a, 'input> {
    fn element(&mut self, node: Node<'a, 'input>, outer: Inherited<'a>) -> Result<()> {
        if self.followed.is_empty() {
            self.elements += 1;
        }
        if self.elements > limits::SVG_ELEMENTS || outer.depth > limits::SVG_NESTING {
            return Err(self.budget.too_many_elements());
        }
        if largest_arc(node) > LARGEST_ARC {
            return Err(self
                .budget
                .too_complex("it has a circle or an arc of enormous size"));
        }
        let mut context = self.inherit(node, outer);
        context.depth += 1;
        let cause = match self.followed.first() {
            Some(_) => "the copies of its markers, patterns, masks or clip paths",
            None => "its many shapes or letters",
        };
        let steps = self.own_steps(node, context) * context.copies;
        self.budget.spend(cause, steps)?;

        self.references(node, context)?;
        for child in node.children().filter(Node::is_element) {
            self.element(child, context)?;
        }
        Ok(())
    }

    fn inherit(&self, node: Node<'a, 'input>, mut context: Inherited<'a>) -> Inherited<'a> {
        let own = |name| {
            self.styles
                .get(node, name)
                .filter(|&value| value != "inherit")
        };
        context.fill = own("fill").unwrap_or(context.fill);
        context.stroke = own("stroke").unwrap_or(context.stroke);
        for (marker, name) in context.markers.iter_mut().zip(MARKERS) {
            *marker = own(name).or_else(|| own("marker")).unwrap_or(marker);
        }
        context
    }

    fn own_steps(&self, node: Node, context: Inherited) -> f64 {
        if node.has_tag_name("stop") {
            return GRADIENT_STOP + self.styles.steps_each;
        }
        let bytes: usize = node.attributes().map(|each| each.value().len()).sum();
        let path_bytes = path_data(node).len() as f64;
        let mut steps = ELEMENT + self.styles.steps_each;
        steps += bytes as f64 * ATTRIBUTE_BYTE + path_bytes * PATH_BYTE;
        if is_shape(node) && !matches!(context.stroke, "" | "none") {
            steps += STROKE + path_bytes * STROKED_PATH_BYTE;
        }
        if node.has_tag_name("text") {
            let words = text_in(node);
            let letters = words
                .split_whitespace()
                .map(|word| word.chars().count() + 1);
            steps += letters.sum::<usize>() as f64 * LETTER;
        }
        steps
    }

    fn references(&mut self, node: Node<'a, 'input>, context: Inherited<'a>) -> Result<()> {
        let linked = href(node).and_then(|link| link.strip_prefix('#'));
        for target in linked.map(|id| self.targets(id)).unwrap_or_default() {
            match node.tag_name().name() {
                "use" => self.element(target, context)?,
                "a" | "textPath" => {}
                _ => self.follow(target, context)?,
            }
        }
        for name in ["clip-path", "mask", "filter"] {
            self.follow_all(self.styles.get(node, name).unwrap_or(""), context)?;
        }
        if is_shape(node) || node.has_tag_name("text") || node.has_tag_name("tspan") {
            self.follow_all(context.fill, context)?;
            self.follow_all(context.stroke, context)?;
        }
        if is_shape(node) {
            let [start, middle, end] = context.markers;
            self.follow_all(start, context)?;
            self.follow_all(end, context)?;
            if middle.contains("url(") {
                let copies = context.copies * corners(node);
                self.follow_all(middle, Inherited { copies, ..context })?;
            }
        }
        Ok(())
    }

    /// Where elements share an id, usvg takes the first for some links and the last for others.
    fn targets(&self, id: &str) -> Vec<Node<'a, 'input>> {
        match self.by_id.get(id).map(Vec::as_slice) {
            Some(&[first, .., last]) if first != last => vec![first, last],
            Some(only) => vec![only[0]],
            None => Vec::new(),
        }
    }

    /// Follows each `url(#id)` in a property's value.
    fn follow_all(&mut self, value: &str, context: Inherited<'a>) -> Result<()> {
        for link in value.split("url(").skip(1) {
            let link = link.split(')').next().unwrap_or(link);
            for target in self.targets(link.trim_matches([' ', '"', '\'', '#'])) {
                self.follow(target, context)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, definition: Node<'a, 'input>, user: Inherited<'a>) -> Result<()> {
        if self.followed.contains(&definition) {
            return self.cycle(definition);
        }
        // usvg compares each definition that it uses with all those before it.
        self.references += user.copies;
        let steps = user.copies * self.references / 4.0;
        self.budget
            .spend("its many gradients or clip paths", steps)?;

        // A definition takes its style from where it stands, not from what uses it.
        let mut context = Inherited {
            copies: user.copies,
            depth: user.depth,
            ..Inherited::default()
        };
        let ancestors: Vec<_> = definition.ancestors().skip(1).collect();
        for &ancestor in ancestors.iter().rev() {
            context = self.inherit(ancestor, context);
        }
        self.followed.push(definition);
        self.element(definition, context)?;
        self.followed.pop();
        Ok(())
    }

    /// usvg would drop one link of a cycle in silence. That is harmless only in the simplest ones.
    fn cycle(&self, definition: Node) -> Result<()> {
        let tag = definition.tag_name().name();
        let is_direct = self.followed.last() == Some(&definition);
        let is_harmless = match tag {
            "marker" => true,
            "clipPath" | "mask" | "linearGradient" | "radialGradient" => is_direct,
            _ => false,
        };
        if is_harmless {
            return Ok(());
        }
        let name = &self.budget.name;
        let id = definition.attribute("id").unwrap_or_default();
        let fault = error!(
            UnreadableFile,
            "cannot draw `{name}`: the <{tag}> `{id}` is used within itself"
        );
        Err(fault.hint("remove that reference, or export the picture as a PNG"))
    }
}

fn is_shape(node: Node) -> bool {
    let shapes = [
        "path", "rect", "circle", "ellipse", "line", "polyline", "polygon",
    ];
    shapes.contains(&node.tag_name().name())
}

fn path_data<'a>(node: Node<'a, '_>) -> &'a str {
    let data = attribute(node, "d").or_else(|| attribute(node, "points"));
    data.unwrap_or("")
}

/// The largest radius, or coordinate that an arc may have to span. It is 0 if there is no arc.
fn largest_arc(node: Node) -> f64 {
    use svgtypes::PathSegment::*;
    if node.has_tag_name("circle") || node.has_tag_name("ellipse") {
        let radii = ["r", "rx", "ry"].map(|name| attribute(node, name)?.parse().ok());
        let radii = radii.into_iter().flatten();
        return radii.fold(0.0, |most, radius: svgtypes::Length| {
            radius.number.max(most)
        });
    }
    let data = attribute(node, "d").filter(|data| data.contains(['a', 'A']));
    let mut largest = 0.0_f64;
    for segment in svgtypes::PathParser::from(data.unwrap_or("")).flatten() {
        let reach = match segment {
            EllipticalArc { rx, ry, x, y, .. } => rx.abs() + ry.abs() + x.abs() + y.abs(),
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. } => x.abs() + y.abs(),
            HorizontalLineTo { x: to, .. } | VerticalLineTo { y: to, .. } => to.abs(),
            ClosePath { .. } => 0.0,
        };
        largest = largest.max(reach);
    }
    largest
}

/// About how many places a shape has for markers.
fn corners(node: Node) -> f64 {
    let data = path_data(node);
    let count = match node.tag_name().name() {
        "path" => svgtypes::SimplifyingPathParser::from(data)
            .flatten()
            .count(),
        _ => svgtypes::PointsParser::from(data).count(),
    };
    count.max(4) as f64
}
