//! A setting that may name a file: the brain that a run starts from, or its opponent.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use games::error::{Error, Result};
use games::files;

/// Written `NAME`, or `NAME#CHECKSUM` once its file has been read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct NamedFile {
    pub name: String,
    pub checksum: Option<String>,
}

impl NamedFile {
    /// The name as a path, unless it is empty.
    pub fn path(&self) -> Option<&Path> {
        (!self.name.is_empty()).then(|| Path::new(&self.name))
    }
}

impl FromStr for NamedFile {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        let is_checksum = |text: &str| {
            text.len() == files::CHECKSUM_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        Ok(match typed.trim().rsplit_once('#').filter(|(_, checksum)| is_checksum(checksum)) {
            Some((path, checksum)) => Self { name: path.to_owned(), checksum: Some(checksum.to_lowercase()) },
            None => Self { name: typed.trim().to_owned(), checksum: None },
        })
    }
}

impl fmt::Display for NamedFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        self.checksum.iter().try_for_each(|checksum| write!(out, "#{checksum}"))
    }
}

impl From<NamedFile> for String {
    fn from(value: NamedFile) -> Self {
        value.to_string()
    }
}

impl TryFrom<String> for NamedFile {
    type Error = Error;
    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}
