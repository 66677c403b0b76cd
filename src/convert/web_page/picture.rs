//! A page's pictures, from the files that were saved with it or from the page itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::WebPageReader;
use super::dom::DomNode;
use crate::base::geom::{pt, size};
use crate::convert::omissions::opening;
use crate::convert::passage::Passage;
use crate::convert::pictures::RulebookPicture;
use crate::convert::tidy::one_line;
use crate::markup::{Inline, InlineStyle};

impl WebPageReader<'_, '_> {
    /// Adds an `<img>`, or anything else that is shown and is no text.
    pub(super) fn picture(&mut self, node: &DomNode, passage: &mut Passage) {
        let stated = ["width", "height"].map(|side| stated_pixels(node, side));
        let names = ["alt", "aria-label", "title"].map(|name| node.get(name));
        let description = match names.into_iter().find(|name| !name.is_empty()) {
            None if node.is(&["svg"]) => {
                one_line(&Vec::from_iter(node.descendants().map(|it| &*it.own_text)).join(" "))
            }
            name => one_line(name.unwrap_or_default()),
        };
        // A page that loads its pictures late has a stand-in as `src`.
        let sources = ["data-src", "src", "data"].map(|name| node.get(name));
        let mut sources = sources.into_iter().filter(|source| !source.is_empty());
        let Some(picture) = sources.clone().find_map(|source| self.load(source)) else {
            let is_ornament =
                node.attribute("alt") == Some("") || node.get("aria-hidden") == "true";
            if !is_ornament && !stated.into_iter().flatten().any(is_spacer) {
                let name = sources.next_back().map_or(node.name(), file_name);
                self.mark_missing(name, &description, passage);
            }
            return;
        };
        let own = picture
            .pixels
            .map(|(width, height)| (width as f32, height as f32));
        let shape = own.map_or(1.0, |(width, height)| width / height.max(1.0));
        let shown = match stated {
            [Some(width), Some(height)] => Some((width, height)),
            [Some(width), None] => Some((width, width / shape)),
            [None, Some(height)] => Some((height * shape, height)),
            [None, None] => own,
        };
        if !shown.is_some_and(|(width, height)| is_spacer(width.min(height))) {
            let shown = shown.map(|(width, height)| size(pt(width * 0.75), pt(height * 0.75)));
            picture.place(description, shown, true, passage, self.draft);
        }
    }

    /// Marks the place of a picture that cannot be shown.
    pub(super) fn mark_missing(&mut self, name: &str, description: &str, passage: &mut Passage) {
        self.omissions.add_picture(format!("`{}`", opening(name)));
        let mut mark = self.draft.words("original_missing");
        if !description.is_empty() {
            mark = format!("{mark}: {description}");
        }
        let style = InlineStyle {
            italic: true,
            ..InlineStyle::default()
        };
        passage.words.push(Inline::Text(format!("[{mark}]"), style));
    }

    /// Only from the page's folder and those under it, so that a page cannot bring in other files.
    fn load(&mut self, source: &str) -> Option<RulebookPicture> {
        if let Some(data) = source.strip_prefix("data:") {
            let (kind, data) = data.split_once(',')?;
            let mut bytes = Vec::from_iter(percent_decode_str(data));
            if kind.ends_with("base64") {
                bytes.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
                bytes = STANDARD_NO_PAD.decode(bytes).ok()?;
            }
            return RulebookPicture::new(bytes);
        }
        let path = percent_decode_str(source.split(['?', '#']).next()?).decode_utf8_lossy();
        let leaves = |part: &str| part == ".." || part.contains(':');
        if path.starts_with(['/', '\\']) || path.split(['/', '\\']).any(leaves) {
            return None;
        }
        if !self.pictures.contains_key(&*path) {
            let file = Some(self.draft.file.parent().join(&path)).filter(|it| it.is_file());
            let bytes = file.and_then(|file| file.read(self.bytes_left).ok());
            self.bytes_left -= bytes
                .as_ref()
                .map_or(0, |it| it.len() as u64)
                .min(self.bytes_left);
            (self.pictures).insert(path.to_string(), bytes.and_then(RulebookPicture::new));
        }
        self.pictures[&*path].clone()
    }
}

fn is_spacer(pixels: f32) -> bool {
    pixels <= 3.0
}

/// A side in CSS pixels, from the element's style or its attribute.
fn stated_pixels(node: &DomNode, side: &str) -> Option<f32> {
    let mut declarations = node
        .get("style")
        .split(';')
        .filter_map(|it| it.split_once(':'));
    let styled = declarations.find(|(name, _)| name.trim() == side);
    let value = styled.map_or(node.get(side), |(_, value)| value.trim());
    let pixels = match value.strip_suffix("em") {
        Some(ems) => ems.parse::<f32>().ok()? * 16.0,
        None => value.trim_end_matches("px").parse().ok()?,
    };
    pixels.is_finite().then_some(pixels)
}

/// The rest of an address may hold a key.
fn file_name(source: &str) -> &str {
    let path = source.split(['?', '#', ',']).next().unwrap_or_default();
    path.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default()
}
