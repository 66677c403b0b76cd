//! Writes CSV that is safe to open in a spreadsheet program.

/// The rows as CSV, in which no cell is a formula.
pub fn to_csv(rows: &[impl AsRef<[String]>]) -> String {
    let mut bytes = Vec::new();
    for row in rows {
        let row = row.as_ref();
        // Some locales split cells at these too, and would find a formula in the middle of a name.
        let style = if row.iter().any(|cell| cell.contains([';', '\t'])) {
            csv::QuoteStyle::Always
        } else {
            csv::QuoteStyle::Necessary
        };
        csv::WriterBuilder::new()
            .quote_style(style)
            .from_writer(&mut bytes)
            .write_record(row.iter().map(|cell| inert(cell)))
            .expect("writing to memory cannot fail");
    }
    String::from_utf8(bytes).expect("every cell is text")
}

/// The cell, with an apostrophe before it if a spreadsheet program would run it as a formula.
fn inert(cell: &str) -> String {
    if is_formula(cell) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

/// Whether a spreadsheet program would run the cell.
pub fn is_formula(cell: &str) -> bool {
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@'])
}
