//! Tidy CSV files: one header, one observation a row, and empty cells for no value.

use agents::config::plain;
use agents::config::sweep::Overrides;
use games::error::Result;
use games::outputs::Outputs;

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
