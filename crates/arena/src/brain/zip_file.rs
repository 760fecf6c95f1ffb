//! Named entries in a ZIP file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use agents::learners::storage::{EntryReader, EntryWriter, damaged};
use games::error::{Result, bad_input};

pub(super) struct ZipReader<R> {
    pub zip: ZipArchive<R>,
    /// What comes before each entry's name: nothing, or the folder that unpacking and packing again put it in.
    pub folder: String,
}

impl ZipReader<BufReader<File>> {
    pub fn from_file(path: &Path) -> Result<Self> {
        let file =
            File::open(path).map_err(|cause| bad_input!("cannot read the brain: {cause}; check the path"))?;
        let zip = ZipArchive::new(BufReader::new(file))
            .map_err(|_| bad_input!("this is not a whole ZIP file; give a brain's ZIP, or copy it again"))?;
        Ok(Self { zip, folder: String::new() })
    }
}

impl<R: Read + Seek> ZipReader<R> {
    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(&format!("{}{name}", self.folder)).is_some()
    }

    /// Each folder that has an entry called `name`, shortest first. The top is the empty one.
    pub fn folders_with(&self, name: &str) -> Vec<String> {
        let is_folder = |folder: &&str| folder.is_empty() || folder.ends_with(['/', '\\']);
        let folder_of = |entry: &str| entry.strip_suffix(name).filter(is_folder).map(String::from);
        let mut folders =
            Vec::from_iter(self.zip.file_names().flatten().filter_map(|entry| folder_of(&entry)));
        folders.sort_by_key(String::len);
        folders
    }

    pub fn read_json<T: DeserializeOwned>(&mut self, name: &str, limit: u64) -> Result<T> {
        let bytes = self.read_all(name, limit)?;
        serde_json::from_slice(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes))
            .map_err(|cause| damaged(format!("{name}: {cause}")))
    }
}

impl<R: Read + Seek> EntryReader for ZipReader<R> {
    fn open(&mut self, name: &str) -> Result<(u64, Box<dyn Read + '_>)> {
        let entry = self.zip.by_name(&format!("{}{name}", self.folder));
        let entry = entry.map_err(|cause| damaged(format!("{name}: {cause}")))?;
        Ok((entry.size(), Box::new(entry)))
    }
}

struct Entries<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> EntryWriter for Entries<W> {
    fn start(&mut self, name: &str, bytes: u64) -> io::Result<&mut dyn Write> {
        let (method, level) = match name.ends_with(".zip") {
            true => (CompressionMethod::Stored, None),
            false => (CompressionMethod::Deflated, Some(2)),
        };
        // Nothing about the machine or the time is stored, so equal brains give identical files.
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .compression_level(level)
            .large_file(bytes >= 1 << 31)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644);
        self.0.start_file(name, options)?;
        Ok(&mut self.0)
    }
}

/// Writes a ZIP file of the entries that `fill` makes.
pub(super) fn write_zip(
    file: &mut dyn Sink,
    fill: impl FnOnce(&mut dyn EntryWriter) -> io::Result<()>,
) -> io::Result<()> {
    let mut deferred = DeferredFailure { file: Ok(file), position: 0, length: 0 };
    {
        let mut entries = Entries(ZipWriter::new(&mut deferred));
        fill(&mut entries)?;
        entries.0.finish()?;
    }
    deferred.file.map(drop)
}

pub(super) trait Sink: Write + Seek {}
impl<T: Write + Seek> Sink for T {}

/// Keeps the first write error for later, and discards the writes that follow. A `ZipWriter` that saw the error
/// would print it to stderr when dropped.
struct DeferredFailure<'a> {
    file: io::Result<&'a mut dyn Sink>,
    position: u64,
    length: u64,
}

impl DeferredFailure<'_> {
    fn attempt(&mut self, operation: impl FnOnce(&mut dyn Sink) -> io::Result<()>) {
        if let Ok(Err(failure)) = self.file.as_mut().map(|file| operation(*file)) {
            self.file = Err(failure);
        }
    }
}

impl Write for DeferredFailure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|file| file.flush());
        Ok(())
    }
}

impl Seek for DeferredFailure<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.attempt(|file| file.seek(to).map(drop));
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.length.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
