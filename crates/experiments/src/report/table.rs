//! A table of text, for a terminal, Markdown or HTML. Every format escapes the text of the cells.

use maud::{Markup, html};

use games::text;

pub struct TextTable {
    pub caption: String,
    pub header: Vec<String>,
    /// In a table of several columns, a row of one cell is a heading for the rows below it.
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    /// Aligned columns for a terminal.
    pub fn plain(&self) -> String {
        let body = self.rows.iter().filter(|row| self.heading(row).is_none());
        let aligned = text::columns(&Vec::from_iter([&self.header].into_iter().chain(body).cloned()));
        let mut aligned = aligned.split('\n');
        let header = aligned.next();
        let rows = self.rows.iter().map(|row| self.heading(row).or_else(|| aligned.next()));
        text::join([Some(self.caption.as_str()), header].into_iter().chain(rows).flatten(), "\n")
    }

    pub(super) fn heading<'a>(&self, row: &'a [String]) -> Option<&'a str> {
        (row.len() == 1 && self.header.len() > 1).then(|| row[0].as_str())
    }

    pub fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| match self.heading(cells) {
            Some(heading) => {
                format!("| **{}** |{}\n", escape_markdown(heading), " |".repeat(self.header.len() - 1))
            }
            None => format!("| {} |\n", text::join(cells.iter().map(|cell| escape_markdown(cell)), " | ")),
        };
        let rule = format!("|---{}|\n", "|--:".repeat(self.header.len() - 1));
        format!(
            "**{}**\n\n{}{rule}{}",
            escape_markdown(&self.caption),
            line(&self.header),
            self.rows.iter().map(line).collect::<String>()
        )
    }

    pub fn html(&self) -> Markup {
        html! {
            div.scroll {
                table {
                    caption { span { (self.caption) } }
                    thead { tr { @for name in &self.header { th { (name) } } } }
                    tbody {
                        @for row in &self.rows {
                            @match self.heading(row) {
                                Some(heading) => tr { th colspan=(self.header.len()) scope="rowgroup" { (heading) } },
                                None => tr { @for cell in row { td { (cell) } } },
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn escape_markdown(words: &str) -> String {
    let escaped: String =
        words.chars().flat_map(|c| "\\|*_`<&~$".contains(c).then_some('\\').into_iter().chain([c])).collect();
    // Brackets make a link only before a parenthesis, and intervals read better without backslashes.
    escaped.replace("](", "]\\(")
}
