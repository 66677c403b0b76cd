//! Word's equations, written on one line.

use resvg::usvg::roxmltree::Node;

use super::xml::WordXml;

/// Such as `(a+b)/2` for a fraction.
pub fn linear<'a>(node: Node<'a, 'a>) -> String {
    let part = |name| node.child(name).map(linear).unwrap_or_default();
    let signed = |sign: &str, name| match part(name) {
        text if text.is_empty() => text,
        text if text.chars().all(|c| c.is_ascii_digit()) || text.chars().count() == 1 => {
            format!("{sign}{text}")
        }
        text => format!("{sign}({text})"),
    };
    let sign = |name, usual| {
        let own = node.first_element_child().and_then(|it| it.value(name));
        own.unwrap_or(usual)
    };
    let all = |name: &str, separator| {
        let named = node.children().filter(|it| it.name() == name);
        Vec::from_iter(named.map(linear)).join(separator)
    };
    match node.name() {
        "t" => node.text().unwrap_or_default().to_owned(),
        "del" | "moveFrom" => String::new(),
        "f" => signed("", "num") + &signed("/", "den"),
        "sSup" | "sSub" | "sSubSup" => part("e") + &signed("_", "sub") + &signed("^", "sup"),
        "rad" => signed("", "deg") + &signed("√", "e"),
        "nary" => {
            let limits = signed("_", "sub") + &signed("^", "sup");
            format!("{}{limits} {}", sign("chr", "∫"), part("e"))
        }
        "d" => [
            sign("begChr", "("),
            &all("e", sign("sepChr", "|")),
            sign("endChr", ")"),
        ]
        .concat(),
        "func" => format!("{} {}", part("fName"), part("e")),
        "m" => all("mr", "; "),
        "mr" | "eqArr" => all("e", ", "),
        _ => node.children().map(linear).collect(),
    }
}
