//! How a learner reaches its entries in a brain's archive.

use std::fmt::Display;
use std::io::{self, Read, Write};

use games::error::{Error, Result, bad_input};
use games::text;

pub trait EntryWriter {
    /// Begins an entry of about `bytes` bytes.
    fn start(&mut self, name: &str, bytes: u64) -> io::Result<&mut dyn Write>;
}

pub trait EntryReader {
    /// An entry's stated size, and its contents. Reading them to the end checks their checksum.
    fn open(&mut self, name: &str) -> Result<(u64, Box<dyn Read + '_>)>;

    /// A whole entry, which may have up to `limit` bytes.
    fn read_all(&mut self, name: &str, limit: u64) -> Result<Vec<u8>> {
        let ((size, contents), mut bytes) = (self.open(name)?, Vec::new());
        if size > limit {
            let [size, limit] = [size, limit].map(|bytes| text::bytes(bytes as f64));
            return Err(damaged(format!("{name}: {size} is past the limit of {limit}")));
        }
        contents
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| damaged(format!("{name}: {cause}")))?;
        Ok(bytes)
    }
}

pub fn damaged(cause: impl Display) -> Error {
    bad_input!("the brain is damaged ({cause}); copy it again from its source, or train it again")
}
