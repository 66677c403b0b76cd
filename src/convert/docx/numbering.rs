//! Counts the items of Word's lists, as numbering.xml says to.

use resvg::usvg::roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::styles::{WordProperties, WordStyles};
use super::xml::WordXml;
use crate::convert::lists::ListMarker;
use crate::markup::numeral;

const LEVELS: usize = 9;

/// The lists of a document, and how far each has counted.
pub struct WordNumbering<'a> {
    /// By id: each `num`, and the `abstractNum` that it is an instance of.
    lists: FxHashMap<&'a str, (Node<'a, 'a>, Node<'a, 'a>)>,
    /// By the id of an `abstractNum`, whose instances count together: each level's last number.
    counts: FxHashMap<&'a str, [Option<i64>; LEVELS]>,
    /// The levels of instances that have had an item.
    started: FxHashSet<(&'a str, usize)>,
}

/// A paragraph's place in a list.
pub struct NumberedItem<'a> {
    /// `None` if its level shows none.
    pub marker: Option<ListMarker>,
    pub depth: usize,
    /// The definition of its level.
    pub level: Node<'a, 'a>,
}

impl<'a> WordNumbering<'a> {
    pub fn new(root: Node<'a, 'a>, styles: &WordStyles<'a>) -> Self {
        let by_id = |name: &str, id: &str| {
            let named = root.children().filter(|it| it.name() == name);
            FxHashMap::from_iter(named.filter_map(|it| Some((it.get(id)?, it))))
        };
        let (instances, definitions) =
            (by_id("num", "numId"), by_id("abstractNum", "abstractNumId"));
        let definition = |num: Node<'a, 'a>| definitions.get(num.value("abstractNumId")?).copied();
        // A list style keeps its levels in another definition.
        let linked = |own: Node<'a, 'a>| {
            let style = styles.chain(own.value("numStyleLink")).next()?;
            definition(*instances.get(style.find("numPr")?.value("numId")?)?)
        };
        let lists = instances.iter().filter_map(|(&id, &num)| {
            let own = definition(num)?;
            Some((id, (num, linked(own).unwrap_or(own))))
        });
        Self {
            lists: lists.collect(),
            counts: FxHashMap::default(),
            started: FxHashSet::default(),
        }
    }

    /// Counts a paragraph, if it is in a list.
    pub fn next(&mut self, properties: &WordProperties<'a>) -> Option<NumberedItem<'a>> {
        let id = properties.find("numPr", |it| it.value("numId"))?;
        let (num, definition) = *self.lists.get(id)?;
        let depth = properties.find("numPr", |it| it.value("ilvl")?.parse().ok());
        let depth = depth.unwrap_or(0).min(LEVELS - 1);
        let at_depth = |parent: Node<'a, 'a>, depth: usize| {
            parent
                .children()
                .find(|it| it.number("ilvl") == Some(depth as i32))
        };
        let level = |depth| {
            let own = at_depth(num, depth).and_then(|it| it.child("lvl"));
            own.or_else(|| at_depth(definition, depth))
        };
        let number_in = |parent: Option<Node<'a, 'a>>, name| {
            Some(i64::from(parent?.child(name)?.number("val")?))
        };
        let restart = |depth| number_in(at_depth(num, depth), "startOverride");
        let start = |depth| {
            restart(depth)
                .or(number_in(level(depth), "start"))
                .unwrap_or(0)
        };

        let counts = self
            .counts
            .entry(definition.get("abstractNumId")?)
            .or_default();
        if self.started.insert((id, depth)) && restart(depth).is_some() {
            counts[depth] = None;
        }
        for (other, count) in counts.iter_mut().enumerate() {
            let restarts_under = number_in(level(other), "lvlRestart").unwrap_or(other as i64);
            if other == depth {
                *count = Some(count.map_or(start(depth), |last| last + 1));
            } else if other < depth {
                count.get_or_insert(start(other));
            } else if (depth as i64) < restarts_under {
                *count = None;
            }
        }

        let own = level(depth)?;
        let mut label =
            String::from_iter(own.value("lvlText").unwrap_or_default().chars().take(100));
        for (outer, count) in counts.iter().enumerate().take(depth + 1) {
            let format = level(outer).and_then(|it| it.find("numFmt")?.get("val"));
            let format = format.filter(|_| own.switch("isLgl") != Some(true));
            label = label.replace(
                &format!("%{}", outer + 1),
                &formatted(count.unwrap_or(0), format),
            );
        }
        let marker = match own.value("numFmt") {
            Some("bullet") if ["-", "–"].contains(&label.as_str()) => Some(ListMarker::Dash),
            Some("bullet") => Some(ListMarker::Bullet),
            _ if label.trim().is_empty() => None,
            _ => Some(ListMarker::Label(label)),
        };
        Some(NumberedItem {
            marker,
            depth,
            level: own,
        })
    }
}

/// A number in one of Word's formats. Those that spell it out, or use other scripts, give digits.
pub fn formatted(number: i64, format: Option<&str>) -> String {
    match format.unwrap_or_default() {
        "none" | "bullet" => String::new(),
        "decimalZero" => format!("{number:02}"),
        "lowerLetter" => numeral(number, 'a'),
        "upperLetter" => numeral(number, 'A'),
        "lowerRoman" => numeral(number, 'i'),
        "upperRoman" => numeral(number, 'I'),
        _ => number.to_string(),
    }
}
