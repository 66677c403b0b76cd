//! Finds tables: passages that the file gives row by row, and that stand in columns.

use hayro::kurbo::Rect;

use super::geometry::{enclosing, shared_height, shared_width};
use super::lines::PageLine;
use super::passages::Passage;

/// What is put in order on a page.
pub enum PageUnit {
    Text(Passage),
    Table(PageTable),
    /// Passages that are read row by row, but are too long or too uneven for a table.
    Rows(Vec<Passage>),
}

/// Rows of cells of lines.
pub struct PageTable {
    pub rows: Vec<Vec<Vec<PageLine>>>,
    pub rect: Rect,
}

impl PageUnit {
    /// The room that it takes.
    pub fn rect(&self) -> Rect {
        match self {
            Self::Text(passage) => passage.rect,
            Self::Table(table) => table.rect,
            Self::Rows(passages) => enclosing(passages.iter().map(|it| it.rect)),
        }
    }

    /// Its passage, if it is just one.
    pub fn passage(&self) -> Option<&Passage> {
        match self {
            Self::Text(passage) => Some(passage),
            _ => None,
        }
    }
}

/// The units of a page in the file's order. Whatever may have been misread is added to `doubts`.
pub fn find(passages: &[Passage], doubts: &mut Vec<Rect>) -> Vec<PageUnit> {
    let rows = Vec::from_iter(passages.chunk_by(is_next_cell));
    let mut units = Vec::new();
    for mut rows in rows.chunk_by(|above, row| is_next_row(above, row)) {
        let all = enclosing(rows.iter().copied().flatten().map(|cell| cell.rect));
        let is_alone = rows.len() == 1;
        while let [row, rest @ ..] = rows {
            // A cell that spans columns ends one table, and the rest may be another.
            let regular = (2..=rows.len()).map_while(|count| PageTable::new(&rows[..count]));
            if let Some(table) = PageTable::new(rows).or_else(|| regular.take(40).last()) {
                let (own, rest) = rows.split_at(table.rows.len());
                table.add_to(&mut units, own, doubts);
                rows = rest;
                continue;
            }
            if is_alone {
                units.extend(row.iter().cloned().map(PageUnit::Text));
            } else {
                doubts.extend((row.len() > 2 || !rest.is_empty()).then_some(all));
                units.push(PageUnit::Rows(row.to_vec()));
            }
            rows = rest;
        }
    }
    units
}

fn tagged_row(passage: &Passage) -> Option<usize> {
    passage.first().tag.as_ref()?.row
}

fn is_next_cell(left: &Passage, right: &Passage) -> bool {
    if tagged_row(left).or(tagged_row(right)).is_some() {
        return tagged_row(left) == tagged_row(right);
    }
    // One cell may stand at the top of a tall row, and the next in its middle.
    let is_level = shared_height(left.rect, right.rect) > 0.0;
    is_level
        && right.rect.x0 > left.rect.x1 - 1.0
        && !left.first().is_turned
        && !right.first().is_turned
}

fn is_next_row(above: &[Passage], row: &[Passage]) -> bool {
    let [upper, lower] = [above, row].map(|row| enclosing(row.iter().map(|cell| cell.rect)));
    let em = row[0].first().size;
    let has_cells = |row: &[Passage]| {
        row.windows(2)
            .any(|two| two[1].rect.x0 > two[0].rect.x1 - 1.0)
    };
    let is_tagged = tagged_row(&above[0]).and(tagged_row(&row[0])).is_some();
    let furthest = if is_tagged || (row.len() > 2 && row.len() == above.len()) {
        6.0
    } else {
        3.0
    };
    let is_under = shared_width(upper, lower) > upper.width().min(lower.width()) * 0.5;
    is_under
        && has_cells(above)
        && has_cells(row)
        && (em * -0.5..em * furthest).contains(&(lower.y0 - upper.y1))
}

impl PageTable {
    /// `None` if there is only one row, or some cell spans two columns.
    fn new(rows: &[&[Passage]]) -> Option<Self> {
        rows.get(1)?;
        let mut spans = Vec::from_iter(rows.iter().copied().flatten().map(|cell| cell.rect));
        let rect = enclosing(spans.iter().copied());
        spans.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let mut starts = Vec::new();
        let mut end = f64::MIN;
        for span in spans {
            if span.x0 > end - 1.0 {
                starts.push(span.x0);
            }
            end = end.max(span.x1);
        }
        let mut table = Self {
            rows: Vec::new(),
            rect,
        };
        for row in rows {
            let mut cells = vec![Vec::<PageLine>::new(); starts.len()];
            for passage in *row {
                let column = starts.partition_point(|start| *start <= passage.rect.x0);
                let cell = &mut cells[column.saturating_sub(1)];
                if cell
                    .last()
                    .is_some_and(|it| it.rect.center().y > passage.rect.y0)
                {
                    return None;
                }
                cell.extend(passage.lines.iter().cloned());
            }
            table.rows.push(cells);
        }
        Some(table)
    }

    fn column(&self, index: usize) -> impl Iterator<Item = &PageLine> + Clone {
        self.rows.iter().flat_map(move |row| &row[index])
    }

    /// Adds it as a table, unless it is columns of prose or paragraphs with labels.
    fn add_to(self, units: &mut Vec<PageUnit>, rows: &[&[Passage]], doubts: &mut Vec<Rect>) {
        let columns = 0..self.rows[0].len();
        let words =
            |index: usize| self.column(index).map(PageLine::word_count).sum::<usize>() / rows.len();
        let runs_on = |index: &usize| {
            let cells = self.rows.iter().filter_map(|row| row[*index].first());
            words(*index) >= 4
                && cells.filter(|it| it.starts_in_lower_case()).count() * 3 > rows.len()
        };
        let is_tagged = tagged_row(&rows[0][0]).is_some();
        let passages = rows.iter().copied().flatten().cloned();
        let has_long_column = columns.clone().any(|index| words(index) > 25);
        if !is_tagged && columns.clone().filter(runs_on).count() > 1 {
            // The file runs across the columns, line by line.
            doubts.push(self.rect);
            let column = |index| Passage::new(self.column(index).cloned().collect());
            units.extend(columns.map(column).map(PageUnit::Text));
        } else if !is_tagged
            && (columns.clone().all(|index| words(index) > 12)
                || passages.clone().all(|it| it.first().marker().is_some()))
        {
            units.extend(passages.map(PageUnit::Text));
        } else if columns.len() == 2 && (has_long_column || (words(0) < 2 && words(1) > 12)) {
            units.push(PageUnit::Rows(passages.collect()));
        } else {
            units.push(PageUnit::Table(self));
        }
    }
}
