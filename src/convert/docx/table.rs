//! Word's tables.

use std::collections::BTreeMap;

use resvg::usvg::roxmltree::Node;

use super::WordReader;
use super::structure::WordBlock;
use super::xml::{WordXml, within};
use crate::base::diag::Result;
use crate::convert::tables::{self, MOST_COLUMNS, MergedCell};
use crate::markup::Block;

impl<'a> WordReader<'a, '_> {
    /// A table, or the content of its cells if it only places them on the page.
    pub(super) fn table(&mut self, table: Node<'a, 'a>) -> Result<Vec<WordBlock>> {
        let mut rows: Vec<Vec<MergedCell>> = Vec::new();
        let mut in_order = Vec::new();
        // By the column where it starts: the row and the index of the last cell.
        let mut above: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for row in within(table, "tr") {
            if property(row, "trPr", "del").is_some() {
                self.omissions.add_text("tracked deletions", &row.words());
                continue;
            }
            let mut column = count(property(row, "trPr", "gridBefore")).unwrap_or(0);
            let mut cells = Vec::from_iter((0..column).map(|_| merged(Vec::new(), 1)));
            for cell in within(row, "tc") {
                let columns = count(property(cell, "tcPr", "gridSpan"))
                    .unwrap_or(1)
                    .max(1);
                let blocks = self.inner(|reader| reader.blocks(cell))?;
                let merge = property(cell, "tcPr", "vMerge");
                let continues = merge.is_some_and(|it| it.get("val") != Some("restart"));
                match above
                    .get(&column)
                    .filter(|_| continues && blocks.is_empty())
                {
                    Some(&(top, index)) => rows[top][index].rows += 1,
                    None => {
                        above.insert(column, (rows.len(), cells.len()));
                        cells.push(merged(self.arranged(blocks.clone()), columns));
                        in_order.extend(blocks);
                    }
                }
                column += columns;
            }
            rows.push(cells);
        }
        let has_header = self.has_header(table);
        if tables::is_layout(&rows, has_header && rows.len() > 1) {
            return Ok(in_order);
        }
        let kinds = tables::data_table(rows, has_header);
        Ok(kinds.into_iter().map(|kind| self.plain(kind)).collect())
    }

    /// Whether the first row is repeated on each page, or the table's style sets it apart.
    fn has_header(&self, table: Node<'a, 'a>) -> bool {
        let first = table.child("tr").and_then(|row| row.child("trPr"));
        let look = property(table, "tblPr", "tblLook");
        let id = property(table, "tblPr", "tblStyle").and_then(|it| it.get("val"));
        let mut parts = self.styles.chain(id).flat_map(|style| style.children());
        let is_styled = matches!(look.and_then(|it| it.get("firstRow")), Some("1" | "true"))
            && parts.any(|part| part.get("type") == Some("firstRow"));
        is_styled || first.and_then(|it| it.switch("tblHeader")) == Some(true)
    }
}

fn merged(blocks: Vec<Block>, columns: usize) -> MergedCell {
    MergedCell {
        blocks,
        columns,
        rows: 1,
    }
}

fn property<'a>(owner: Node<'a, 'a>, group: &str, name: &str) -> Option<Node<'a, 'a>> {
    owner.child(group)?.child(name)
}

fn count<'a>(property: Option<Node<'a, 'a>>) -> Option<usize> {
    Some(
        property?
            .get("val")?
            .parse::<usize>()
            .ok()?
            .min(MOST_COLUMNS),
    )
}
