//! Tells a page's article from what surrounds it. What the page says of itself comes before guesses.

use std::ops::Range;

use super::dom::DomNode;
use crate::markup::TagEffect;

/// Where a page's own words are.
pub struct Article<'a> {
    /// The element that the page marks as its content.
    marked: Option<&'a DomNode>,
    /// The positions from its first sentence to its last.
    prose: Range<usize>,
    /// The position at which its first `<article>` ends.
    end: Option<usize>,
}

impl<'a> Article<'a> {
    pub fn of(body: &'a DomNode) -> Self {
        /// A text with this many letters is no entry of a menu.
        const SENTENCE: usize = 50;
        let own_letters = |node: &DomNode| node.letters - node.linked_letters;
        let largest = |outer: &'a DomNode, test: fn(&DomNode) -> bool| {
            let found = outer.descendants().filter(|it| test(it) && !is_hidden(it));
            found.max_by_key(|it| own_letters(it))
        };
        // Some pages mark only a teaser, and some have an article for each rule or each comment.
        let main = largest(body, |it| it.is(&["main"]) || it.get("role") == "main")
            .filter(|main| own_letters(main) * 4 >= own_letters(body));
        let outer = main.unwrap_or(body);
        let article = largest(outer, |it| it.is(&["article"]))
            .filter(|article| main.is_none() && own_letters(article) * 4 >= own_letters(outer) * 3);
        let has_sentence = |node: &&DomNode| {
            let texts = node.children.iter().filter(|it| it.name().is_empty());
            node.link().is_none() && texts.map(|it| it.letters).sum::<usize>() >= SENTENCE
        };
        let sentences = body
            .descendants()
            .filter(has_sentence)
            .flat_map(|it| &it.children);
        let texts = sentences.filter(|it| it.name().is_empty() && it.letters > 0);
        let positions = Vec::from_iter(texts.map(|it| it.position));
        let (first, last) = (positions.iter().min(), positions.iter().max());
        Self {
            marked: article.or(main),
            end: outer.find("article").map(|it| it.position + it.letters),
            prose: *first.unwrap_or(&0)..*last.unwrap_or(&usize::MAX),
        }
    }

    /// The element to read, if the page marks one.
    pub fn marked(&self) -> Option<&'a DomNode> {
        self.marked
    }

    /// What an element is, if it is no part of the rules. `is_in_section` is whether it is inside
    /// an article or a section, whose header is its own and not the site's.
    pub fn surplus(&self, node: &DomNode, is_in_section: bool) -> Option<&'static str> {
        let role = node.get("role");
        let is_unprinted = |class| ["noprint", "no-print", "mw-editsection"].contains(&class);
        let opens_text = node.attribute("aria-expanded").is_some();
        if is_hidden(node) {
            Some("hidden text")
        } else if node.is(&["nav"]) || ["navigation", "menu", "menubar"].contains(&role) {
            Some("menus")
        } else if node.is(&["select", "textarea", "dialog"])
            || (node.is(&["button"]) && !opens_text)
            || ["search", "dialog", "alertdialog"].contains(&role)
            || node.get("class").split(' ').any(is_unprinted)
        {
            Some("buttons and forms")
        } else if ["banner", "contentinfo"].contains(&role)
            || (node.is(&["header", "footer"]) && !is_in_section)
        {
            // A page with no site round it has its own title there.
            let is_title =
                !node.is(&["footer"]) && node.find("h1").is_some_and(|it| it.linked_letters == 0);
            (!is_title).then_some("the site's header and footer")
        } else if self.is_comments(node) {
            Some("readers' comments")
        } else {
            self.is_menu(node).then_some("menus")
        }
    }

    /// Rules may have a section of that name too, but not after their article.
    fn is_comments(&self, node: &DomNode) -> bool {
        const NAMES: [&str; 4] = ["comments", "comments-area", "comment-list", "commentlist"];
        let mut names = node.get("class").split(' ').chain([node.get("id")]);
        node.is(&["div", "section", "aside", "ol", "ul"])
            && self.end.is_some_and(|end| node.position >= end)
            && names.any(|name| NAMES.contains(&name))
    }

    /// Whether it is mostly links, and is named or placed as a menu is. A list of cards that each
    /// link to a page is neither.
    fn is_menu(&self, node: &DomNode) -> bool {
        const NAMES: [&str; 9] = [
            "nav",
            "menu",
            "sidebar",
            "breadcrumb",
            "footer",
            "toc",
            "share",
            "social",
            "related",
        ];
        let is_box = node.is(&["div", "ul", "ol", "p", "td", "table", "aside", "center"]);
        if !is_box || node.linked_letters * 3 < node.letters * 2 || node.letters == 0 {
            return false;
        }
        let names = [node.get("id"), node.get("class")].join(" ").to_lowercase();
        let mut words = names.split(|c: char| !c.is_ascii_alphabetic());
        let is_named = words.any(|word| NAMES.iter().any(|name| word.starts_with(name)));
        let links = Vec::from_iter(node.descendants().filter_map(DomNode::link));
        let is_contents = links.iter().all(|link| link.starts_with('#'));
        let is_outside = self.marked.is_none() && !self.prose.contains(&node.position);
        let is_only_links = node.linked_letters * 10 >= node.letters * 9;
        let is_placed = links.len() >= 3 && is_only_links && (is_contents || is_outside);
        (is_named || is_placed) && node.find("h1").is_none()
    }
}

/// A closed tab or fold is not hidden: a click would show it.
fn is_hidden(node: &DomNode) -> bool {
    let is_folded =
        node.get("hidden") == "until-found" || ["tabpanel", "region"].contains(&node.get("role"));
    !is_folded
        && (node.attribute("hidden").is_some() || TagEffect::named("", node.get("style")).hides)
}
