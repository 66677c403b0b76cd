//! Sets a whole text, and deals its strips into columns and pages.

use std::collections::VecDeque;

use super::breaks::Room;
use super::contents::{Contents, Place, section_name};
use super::flow::{Column, Flow};
use super::footer::Footer;
use super::strip::{Strip, height_of, stacked};
use crate::base::color::Color;
use crate::base::geom::{Length, Size};
use crate::deck;
use crate::frame::{Frame, Item, Page, Structure, rect_path};

/// Between two columns, in ems.
const GUTTER: f32 = 1.8;
/// A column of fewer ems than this is too narrow to read.
const NARROWEST: f32 = 16.0;

/// Finished pages, and where each section starts in them.
pub struct Pages {
    pub pages: Vec<Page>,
    pub places: Vec<Place>,
}

/// What one page holds, before its number is known.
#[derive(Default)]
struct Body {
    /// What runs across the top of both columns.
    head: Vec<Strip>,
    columns: Vec<Vec<Strip>>,
}

impl Flow<'_, '_> {
    /// Fills pages of size `page` with the text.
    pub fn pages(&mut self, source: &deck::Document, contents: &Contents, page: Size) -> Pages {
        let area = self.style.text_area(page);
        let is_stacked = self.needs_stacked_footer(&contents.names, area.w);
        self.page_height = area.h;
        if is_stacked {
            self.page_height -= self.style.line();
        }
        let bodies = self.bodies(source, contents);

        let total = bodies.len();
        let is_named = !contents.names.is_empty() || self.banner_theme().is_some();
        let mut name = source.title.clone();
        let mut pages = Vec::with_capacity(total);
        let mut places = Vec::new();
        for (index, body) in bodies.into_iter().enumerate() {
            let number = index + 1;
            let mut name_at_top = name.clone();
            for (row, strip) in body.columns.iter().flatten().enumerate() {
                let Some(anchor) = &strip.section else {
                    continue;
                };
                let Some(section) = contents.names.get(places.len()) else {
                    break;
                };
                name.clone_from(section);
                if row == 0 {
                    name_at_top.clone_from(section);
                }
                places.push(Place {
                    anchor: anchor.clone(),
                    page: number,
                });
            }
            let footer = Footer {
                number,
                total,
                name: if is_named { &name_at_top } else { "" },
                is_stacked,
            };
            pages.push(self.page(body, footer, page));
        }
        Pages { pages, places }
    }

    fn bodies(&mut self, source: &deck::Document, contents: &Contents) -> Vec<Body> {
        let Some((title, blocks)) = source.blocks.split_first() else {
            return Vec::new();
        };
        let whole = Column::new(self.page_width);
        let mut strips = self.title(title, source, whole);
        if self.has_two_columns(source) && height_of(&strips) < self.page_height / 2.0 {
            let room = self.room();
            self.page_height -= self.top_of_columns(&strips);
            let column = Column::new(self.column_width());
            let text = self.blocks(blocks, column, Structure::ROOT);
            return self.in_two_columns(strips, text, room);
        }

        let mut rest = blocks;
        let first_section = blocks
            .iter()
            .position(|block| section_name(block).is_some());
        if let Some(first) = first_section
            && contents.is_listed
        {
            strips.extend(self.blocks(&blocks[..first], whole, Structure::ROOT));
            strips.extend(self.contents(contents, whole));
            rest = &blocks[first..];
        }
        strips.extend(self.blocks(rest, whole, Structure::ROOT));
        self.in_one_column(strips)
    }

    fn has_two_columns(&self, source: &deck::Document) -> bool {
        let is_asked = self.banner_theme().is_some_and(|theme| theme.columns == 2);
        is_asked && !source.is_reference && self.column_width() >= self.style.size * NARROWEST
    }

    fn column_width(&self) -> Length {
        (self.page_width - self.style.size * GUTTER) / 2.0
    }

    fn room(&self) -> Room {
        Room {
            height: self.page_height,
            gap: self.style.paragraph_gap(),
        }
    }

    fn top_of_columns(&self, head: &[Strip]) -> Length {
        if head.is_empty() {
            return Length::ZERO;
        }
        height_of(head) + self.style.paragraph_gap()
    }

    fn in_one_column(&self, strips: Vec<Strip>) -> Vec<Body> {
        let room = self.room();
        let mut strips = VecDeque::from(strips);
        let mut even_counts = Vec::new().into_iter();
        if self.style.is_large {
            even_counts = room.fill_evenly(strips.make_contiguous()).into_iter();
        }
        let mut bodies = Vec::new();
        while !strips.is_empty() {
            let count = even_counts
                .next()
                .unwrap_or_else(|| room.fill(up_to_page_break(&mut strips)));
            let mut page = take(&mut strips, count);
            if self.style.is_large && !strips.is_empty() {
                room.spread(&mut page);
            }
            bodies.push(Body {
                head: Vec::new(),
                columns: vec![page],
            });
        }
        bodies
    }

    /// The last page, and any that ends at a page break, has columns of about one length.
    fn in_two_columns(&self, mut head: Vec<Strip>, strips: Vec<Strip>, page: Room) -> Vec<Body> {
        let mut strips = VecDeque::from(strips);
        let mut bodies = Vec::new();
        while !strips.is_empty() || !head.is_empty() {
            let room = Room {
                height: page.height - self.top_of_columns(&head),
                ..page
            };
            let run = up_to_page_break(&mut strips);
            let first = room.balance(run).unwrap_or_else(|| room.fill(run));
            let second = room.fill(&run[first..]);
            bodies.push(Body {
                head: std::mem::take(&mut head),
                columns: vec![take(&mut strips, first), take(&mut strips, second)],
            });
        }
        bodies
    }

    fn page(&mut self, body: Body, footer: Footer, page: Size) -> Page {
        let area = self.style.text_area(page);
        let top = self.top_of_columns(&body.head);
        let mut items = stacked(body.head, Length::ZERO);
        let has_two = body.columns.len() == 2;
        for (index, strips) in body.columns.into_iter().enumerate() {
            let is_right = has_two && (index == 0) == self.rtl;
            let x = if is_right {
                area.w - self.column_width()
            } else {
                Length::ZERO
            };
            for item in stacked(strips, top) {
                items.push(item.moved(x, Length::ZERO));
            }
        }
        items.extend(self.footer(footer, area.size()));

        let mut placed = Vec::with_capacity(items.len() + 1);
        if self.style.paper != Color::WHITE {
            let ground = rect_path(page.rect(), Length::ZERO);
            placed.push(Item::filled(ground, self.style.paper));
        }
        placed.extend(items.into_iter().map(|item| item.moved(area.x, area.y)));
        Page::from(Frame::new(page, placed))
    }
}

fn up_to_page_break(strips: &mut VecDeque<Strip>) -> &[Strip] {
    let strips = strips.make_contiguous();
    let end = (1..strips.len()).find(|&index| strips[index].starts_page);
    &strips[..end.unwrap_or(strips.len())]
}

/// The first `count` strips. If they open inside a table, its headings are repeated above them.
fn take(strips: &mut VecDeque<Strip>, count: usize) -> Vec<Strip> {
    let mut taken = Vec::from_iter(strips.drain(..count));
    if let Some(heading) = taken.first().and_then(|first| first.heading.clone()) {
        let repeat = Strip {
            height: heading.height,
            items: heading.items.clone(),
            ..Strip::default()
        };
        taken.insert(0, repeat);
    }
    taken
}
