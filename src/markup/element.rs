//! What each of HTML's tags means. Cards, Anki's notes and the rules all go by this.

use super::{HtmlTag, InlineStyle, ScriptPosition};

/// The part that a tag plays in the tree.
#[derive(Clone, Copy, PartialEq)]
pub enum HtmlElement {
    /// Holds words, and at most gives them a style.
    Inline,
    /// Puts these signs round its words.
    Bracketed(&'static str, &'static str),
    LineBreak,
    Rule,
    /// Inside it, a new line is only a space.
    Paragraph,
    /// Ends a paragraph at each of its two tags.
    Division,
    Heading(u8),
    Code,
    Quote,
    List,
    Item,
    Table,
    Row,
    Cell,
    /// Plainly HTML, but with no printed form here, such as `<script>`.
    Foreign,
}

impl HtmlElement {
    /// `None` if HTML has no such tag.
    pub fn of(tag: &HtmlTag) -> Option<Self> {
        Self::named(tag.name)
    }

    /// The same by its name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "a" | "abbr" | "b" | "bdi" | "big" | "body" | "cite" | "code" | "col" | "colgroup"
            | "del" | "dfn" | "em" | "font" | "html" | "i" | "ins" | "kbd" | "label" | "mark"
            | "nobr" | "rb" | "rp" | "ruby" | "s" | "samp" | "small" | "span" | "strike"
            | "strong" | "sub" | "sup" | "tbody" | "tfoot" | "thead" | "time" | "tt" | "u"
            | "var" | "wbr" => Self::Inline,
            "rt" => Self::Bracketed("(", ")"),
            "q" => Self::Bracketed("“", "”"),
            "br" => Self::LineBreak,
            "hr" => Self::Rule,
            "p" => Self::Paragraph,
            "address" | "article" | "aside" | "caption" | "center" | "dd" | "details" | "div"
            | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "header"
            | "legend" | "main" | "nav" | "section" | "summary" => Self::Division,
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                Self::Heading(name.as_bytes()[1] - b'0')
            }
            "pre" => Self::Code,
            "blockquote" => Self::Quote,
            "ul" | "ol" => Self::List,
            "li" => Self::Item,
            "table" => Self::Table,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            "audio" | "head" | "iframe" | "img" | "input" | "link" | "math" | "meta" | "script"
            | "style" | "svg" | "template" | "video" => Self::Foreign,
            _ => return None,
        })
    }

    /// Whether the words on either side of it are on different lines.
    pub fn ends_line(self) -> bool {
        !matches!(self, Self::Inline | Self::Bracketed(..) | Self::Foreign)
    }
}

/// Whether a tag that nothing closes, and that has no attributes, is meant to be obeyed. Those in
/// `a<b>c`, `say <code> aloud` and `use the <li> tag` are not.
pub(super) fn is_meant(element: HtmlElement, tag: &HtmlTag, before: &str, after: &str) -> bool {
    let needs_no_closing = ["br", "div", "hr", "img", "p", "wbr"];
    if needs_no_closing.iter().any(|name| tag.is(name)) {
        return true;
    }
    let is_quoted = before.ends_with(['"', '\'', '`']) && after.starts_with(['"', '\'', '`']);
    let leads_words =
        after.starts_with(|c: char| !c.is_whitespace() && !",.;:!?)".contains(c)) && !is_quoted;
    if element == HtmlElement::Inline {
        // In `<b>word<b>`, the second is a closing tag that has lost its slash.
        let ends_words = tag.is_repeat && before.ends_with(|c: char| !c.is_whitespace());
        let starts_words = leads_words && !before.ends_with(char::is_alphanumeric);
        return TagEffect::of(tag) != TagEffect::default() && (starts_words || ends_words);
    }
    let starts_line = before.trim_end_matches(' ').is_empty() || before.ends_with(['\n', '>']);
    let is_item = matches!(
        element,
        HtmlElement::Item | HtmlElement::Row | HtmlElement::Cell
    );
    let holds_tag = element.ends_line() && after.trim_start().starts_with('<');
    leads_words || tag.has_parent || (is_item && starts_line) || holds_tag
}

/// What a tag does to the words inside it.
#[derive(Clone, Default, PartialEq)]
pub struct TagEffect {
    pub style: InlineStyle,
    pub keeps_spaces: bool,
    pub hides: bool,
}

impl TagEffect {
    /// Goes by the tag's name, and then by its `style`, where pasted text has its emphasis.
    pub fn of(tag: &HtmlTag) -> Self {
        let mut effect = Self::named(tag.name, &tag.decoded("style").unwrap_or_default());
        effect.hides |= tag.attribute("hidden").is_some();
        if tag.is("a") {
            effect.style.link = tag.decoded("href").map(Into::into);
        }
        effect
    }

    /// Of an element with this name, and these declarations of CSS.
    pub fn named(name: &str, css: &str) -> Self {
        let mut effect = Self::default();
        let style = &mut effect.style;
        match name.to_ascii_lowercase().as_str() {
            "b" | "strong" => style.bold = true,
            "i" | "em" | "cite" | "dfn" | "var" => style.italic = true,
            "u" | "ins" => style.underlined = true,
            "s" | "del" | "strike" => style.struck = true,
            "sup" => style.script = ScriptPosition::Raised,
            "sub" => style.script = ScriptPosition::Lowered,
            "pre" => effect.keeps_spaces = true,
            "rp" => effect.hides = true,
            _ => {}
        }
        for declaration in css.to_lowercase().split(';') {
            effect.obey(declaration.trim());
        }
        effect
    }

    /// Takes one declaration of CSS. Colours, sizes and fonts are the layout's to choose.
    fn obey(&mut self, declaration: &str) {
        let Some((property, value)) = declaration.split_once(':') else {
            return;
        };
        let value = value.trim_end_matches("!important").trim();
        let style = &mut self.style;
        match (property.trim(), value) {
            ("font-weight", _) => {
                style.bold =
                    value.starts_with("bold") || value.parse().is_ok_and(|n: u32| n >= 600);
            }
            ("font-style", _) => style.italic = matches!(value, "italic" | "oblique"),
            ("text-decoration" | "text-decoration-line", _) => {
                style.underlined = value.contains("underline");
                style.struck = value.contains("line-through");
            }
            ("vertical-align", "super") => style.script = ScriptPosition::Raised,
            ("vertical-align", "sub") => style.script = ScriptPosition::Lowered,
            ("white-space", _) => self.keeps_spaces = matches!(value, "pre" | "pre-wrap"),
            ("display", "none") | ("visibility", "hidden") => self.hides = true,
            _ => {}
        }
    }
}

/// The CSS declarations in the tag's `style`, in lower case.
fn declarations(tag: &HtmlTag) -> Vec<String> {
    let style = tag.decoded("style").unwrap_or_default().to_lowercase();
    let trimmed = style.split_terminator(';').map(str::trim);
    trimmed.map(str::to_owned).collect()
}

/// The tag's attributes, written again without those that change nothing on paper. Pasted text
/// often has far more of those than it has words.
pub fn effective_attributes(tag: &HtmlTag) -> String {
    let mut attributes = String::new();
    for name in ["start", "type", "value", "reversed", "colspan", "rowspan"] {
        if let Some(value) = tag.attribute(name) {
            attributes += &format!(" {name}=\"{}\"", value.replace('"', ""));
        }
    }
    let own = TagEffect::of(&tag.without_attributes());
    let mut kept = declarations(tag);
    kept.retain(|declaration| {
        let mut changed = own.clone();
        changed.obey(declaration);
        changed != own
    });
    if !kept.is_empty() {
        attributes += &format!(" style=\"{}\"", kept.join(";").replace('"', ""));
    }
    attributes
}
