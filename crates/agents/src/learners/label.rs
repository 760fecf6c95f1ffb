//! How results name a learner.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Label {
    Table,
    Net,
    NetWithHint,
    /// It started from a network that had the hint.
    TableWithHint,
    /// It has no policy, and looks one move ahead.
    ValueNet,
    ValueNetWithHint,
    #[serde(rename = "value-net-digits-with-hint")]
    ValueNetWithDigits,
}

impl Label {
    pub fn with_hint(self, hint: bool) -> Self {
        match self {
            Self::Table if hint => Self::TableWithHint,
            // A network starts only from one with the same input, so its own label says it already.
            _ => self,
        }
    }

    pub fn has_hint(self) -> bool {
        !matches!(self, Self::Table | Self::Net | Self::ValueNet)
    }

    /// What sets it apart from a plain table or policy, for a legend.
    pub fn caveat(self) -> Option<&'static str> {
        Some(match self {
            Self::Table | Self::Net => return None,
            Self::TableWithHint | Self::NetWithHint => "hint",
            Self::ValueNet => "looks one move ahead",
            Self::ValueNetWithHint => "hint, looks one move ahead",
            Self::ValueNetWithDigits => "strong hint, looks one move ahead",
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Net => "network",
            Self::TableWithHint => "table from a network with the binary hint",
            Self::NetWithHint => "network with the binary hint",
            Self::ValueNet => "one-move lookahead network",
            Self::ValueNetWithHint => "one-move lookahead network with the binary hint",
            Self::ValueNetWithDigits => "one-move lookahead network with the strong hint of shared digits",
        }
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}
