//! Tidy CSV files: one header, one observation a row, and empty cells for no value.

use crate::config::plain;
use crate::config::sweep::Overrides;
use crate::error::Result;
use crate::outputs::Outputs;

/// A leading quote keeps a spreadsheet from running a name as a formula, and pandas from reading it as missing.
pub(super) fn as_text(name: &str) -> String {
    let missing = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A", "#NA"];
    if name.trim_start().starts_with(['=', '+', '-', '@']) || missing.contains(&name) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

pub(super) fn save(outputs: &Outputs, name: &str, rows: impl Iterator<Item = Overrides>) -> Result<()> {
    outputs.stream(name, |file| {
        let (mut writer, mut rows) = (csv::Writer::from_writer(file), rows.peekable());
        match rows.peek() {
            Some(first) => writer.write_record(first.keys())?,
            None => writer.write_record(["variant"])?,
        }
        for row in rows {
            writer.write_record(
                row.values().map(|value| if value.is_null() { String::new() } else { plain(value) }),
            )?;
        }
        writer.flush()
    })
}
