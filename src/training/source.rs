//! The name of the brain that a run starts from.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::text::stored_as_text;

/// Written `PATH`, or `PATH#CHECKSUM` once the file has been read. An empty path means none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Source {
    pub path: String,
    pub checksum: Option<String>,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        (!self.path.is_empty()).then(|| Path::new(&self.path))
    }
}

impl FromStr for Source {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        let is_checksum = |text: &str| {
            text.len() == files::CHECKSUM_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        Ok(match typed.trim().rsplit_once('#').filter(|(_, checksum)| is_checksum(checksum)) {
            Some((path, checksum)) => Self { path: path.to_owned(), checksum: Some(checksum.to_lowercase()) },
            None => Self { path: typed.trim().to_owned(), checksum: None },
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.path)?;
        self.checksum.iter().try_for_each(|checksum| write!(out, "#{checksum}"))
    }
}

stored_as_text!(Source);
