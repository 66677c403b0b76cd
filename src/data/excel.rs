//! What Excel's two kinds of workbook share: calamine's values, shown in their formats.

use calamine::{Data, SheetType, SheetVisible};

use super::grid::{CellGrid, Position};
use super::number_format::CellFormat;
use super::omissions::Omission;
use super::workbook::Tab;
use crate::base::diag::Result;
use crate::source::plain_line_ends;

/// The tabs that hold cells.
pub fn tabs(sheets: &[calamine::Sheet]) -> Vec<Tab> {
    let has_cells = |sheet: &&calamine::Sheet| sheet.typ == SheetType::WorkSheet;
    let tab = |sheet: &calamine::Sheet| Tab {
        name: sheet.name.clone(),
        is_visible: sheet.visible == SheetVisible::Visible,
    };
    sheets.iter().filter(has_cells).map(tab).collect()
}

/// Adds a cell as Excel shows it.
pub fn add(grid: &mut CellGrid, position: Position, data: Data, format: &CellFormat) -> Result<()> {
    let text = match data {
        Data::Float(number) => return add_number(grid, position, number, format),
        Data::Int(number) => return add_number(grid, position, number as f64, format),
        Data::DateTime(moment) => return add_number(grid, position, moment.as_f64(), format),
        Data::DateTimeIso(moment) => super::ods::default_date(&moment),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::String(text) if text.trim().is_empty() => return Ok(()),
        Data::String(text) => format.text(plain_line_ends(&text)),
        Data::Error(code) => {
            grid.fail(position, &code.to_string());
            code.to_string()
        }
        other => other.to_string(),
    };
    grid.add(position, text)
}

fn add_number(
    grid: &mut CellGrid,
    position: Position,
    number: f64,
    format: &CellFormat,
) -> Result<()> {
    if let Some(code) = &format.unsupported {
        grid.unformatted
            .get_or_insert_with(|| (position, code.clone()));
    }
    let text = format.number(number);
    if is_spelt_by_locale(&text, format) {
        grid.omissions.add(Omission::Locale, position);
    }
    if format.is_date() {
        grid.add(position, text)
    } else {
        grid.add_number(position, text, number)
    }
}

/// Whether Excel would show it otherwise in another language: a month's name, or a decimal point.
fn is_spelt_by_locale(shown: &str, format: &CellFormat) -> bool {
    if format.is_date() {
        return shown.contains(|letter: char| letter.is_ascii_lowercase());
    }
    shown.contains(['.', ',', '$'])
}
