//! The CSS properties of an SVG's elements, found as usvg finds them.

use resvg::usvg::roxmltree::{Attribute, Document, Node, NodeId};
use rustc_hash::FxHashMap;
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};

use super::parse_cost::ParseBudget;
use crate::base::diag::Result;

/// Steps to try one rule on one element.
const RULE: f64 = 50.0;

/// What the style sheets and the `style` attributes give each element.
pub struct SvgStyles<'a> {
    declared: FxHashMap<NodeId, Vec<simplecss::Declaration<'a>>>,
    /// The steps that usvg takes to style one element.
    pub steps_each: f64,
}

impl<'a> SvgStyles<'a> {
    /// Applies the style sheets, unless that is too much work.
    pub fn of(xml: &'a Document, sheets: &'a [String], budget: &ParseBudget) -> Result<Self> {
        let mut sheet = StyleSheet::new();
        for text in sheets {
            sheet.parse_more(text);
        }
        let elements = || xml.descendants().filter(Node::is_element);
        let steps_each = matching_steps(&sheet, xml);
        budget.spend("its style sheets", steps_each * elements().count() as f64)?;

        let mut declared = FxHashMap::default();
        for node in elements() {
            let mut own = Vec::new();
            for rule in &sheet.rules {
                if rule.selector.matches(&CssElement(node)) {
                    own.extend_from_slice(&rule.declarations);
                }
            }
            own.extend(DeclarationTokenizer::from(
                node.attribute("style").unwrap_or(""),
            ));
            if !own.is_empty() {
                budget.spend("its style sheets", 4.0 * RULE * own.len() as f64)?;
                declared.insert(node.id(), own);
            }
        }
        Ok(Self {
            declared,
            steps_each,
        })
    }

    /// The element's own value for a property, from CSS or else from an attribute.
    pub fn get<'n>(&self, node: Node<'n, '_>, name: &str) -> Option<&'n str>
    where
        'a: 'n,
    {
        let declared = self.declared.get(&node.id()).into_iter().flatten();
        let named = declared.filter(|declaration| declaration.name == name);
        let strongest = named.max_by_key(|declaration| declaration.important);
        let value = strongest.map(|declaration| declaration.value);
        value.or_else(|| attribute(node, name)).map(str::trim)
    }
}

/// The text of each `<style>` element that holds CSS.
pub fn style_sheets(xml: &Document) -> Vec<String> {
    let is_css = |node: &Node| {
        let kind = node.attribute("type").unwrap_or("");
        node.has_tag_name("style") && (kind.is_empty() || kind.eq_ignore_ascii_case("text/css"))
    };
    xml.descendants().filter(is_css).map(text_in).collect()
}

/// All the text inside an element.
pub fn text_in(node: Node) -> String {
    let texts = node.descendants().filter(Node::is_text);
    texts.filter_map(|text| text.text()).collect()
}

/// A selector such as `g g path` may be tried against every choice of an element's ancestors.
fn matching_steps(sheet: &StyleSheet, xml: &Document) -> f64 {
    if sheet.rules.is_empty() {
        return 0.0;
    }
    let depths = xml.descendants().map(|node| node.ancestors().count());
    let depth = depths.max().unwrap_or(0) as f64;
    let mut steps = 0.0;
    for rule in &sheet.rules {
        let selector = rule.selector.to_string().replace(" > ", ">");
        let mut choices: f64 = 1.0;
        for chosen in 0..selector.matches(' ').count() {
            let chosen = chosen as f64;
            choices *= ((depth - chosen) / (chosen + 1.0)).max(1.0);
        }
        steps += RULE + choices;
    }
    steps
}

struct CssElement<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for CssElement<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let value = self.0.attribute(name);
        value.is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

/// The attribute of this name that has no prefix. roxmltree's own methods also match those that
/// editors add, such as `serif:id`.
pub fn plain_attribute<'a, 'input>(
    node: Node<'a, 'input>,
    name: &str,
) -> Option<Attribute<'a, 'input>> {
    let mut attributes = node.attributes();
    attributes.find(|each| each.name() == name && each.namespace().is_none())
}

/// The value of a [`plain_attribute`].
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(plain_attribute(node, name)?.value())
}

/// The address that an element links to, by `href` or else by `xlink:href`.
pub fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let xlink = || node.attribute(("http://www.w3.org/1999/xlink", "href"));
    attribute(node, "href").or_else(xlink).map(str::trim)
}
