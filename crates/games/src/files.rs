//! Reading text as editors save it, and writing files so that a crash never leaves half of one.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, bad_input, require};
use crate::problem::Fix;
use crate::text;

const PARTIAL_PREFIX: &str = ".partial-";
pub const CHECKSUM_DIGITS: usize = 24;

/// Reads a text file of at most `limit` bytes: UTF-8, UTF-16 with a byte order mark, or Latin-1.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(File::open(path).map_err(unreadable(path))?, path, limit)
}

/// As [`read_text`], from anything that can be read. `path` names it in errors.
pub(crate) fn decode(source: impl Read, path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable(path))?;
    require!(
        bytes.len() as u64 <= limit,
        "{} is larger than the limit of {}; check that it is the right file",
        path.display(),
        text::bytes(limit as f64)
    );
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // The domain says to expect Windows-1252 of what is not UTF-8. A byte order mark overrules the guess.
    let (text, ..) = encoding_rs::Encoding::decode(detector.guess(Some(b"fr"), Utf8Detection::Allow), &bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| bad_input!("cannot read {}: {cause}; check the path", path.display())
}

/// The start of the SHA-256 of `contents`, in hexadecimal.
pub fn checksum(contents: &(impl AsRef<[u8]> + ?Sized)) -> String {
    hexadecimal(Sha256::new_with_prefix(contents))
}

pub fn checksum_of_file(path: &Path) -> Result<String> {
    let (mut file, mut hash, mut block) =
        (File::open(path).map_err(unreadable(path))?, Sha256::new(), [0; 1 << 16]);
    require!(path.is_file(), "{} is not a file; check the path", path.display());
    while let length @ 1.. = file.read(&mut block).map_err(unreadable(path))? {
        hash.update(&block[..length]);
    }
    Ok(hexadecimal(hash))
}

fn hexadecimal(hash: Sha256) -> String {
    hash.finalize()[..CHECKSUM_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden file to fill and then rename. It is removed if it is dropped first, and locked while it is in use.
pub fn partial_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    loop {
        // Opened by hand, since `tempfile` would make it readable by its owner alone.
        let file =
            tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, |name| File::create_new(name))?;
        // Before it was locked, another process may have taken it for a stale one.
        if file.as_file().lock().is_err() || file.path().exists() {
            return Ok(file);
        }
    }
}

/// A file's next contents, written beside it. If this is dropped, the file stays as it was.
pub(crate) struct Staged {
    partial: tempfile::NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        let attempt = || -> io::Result<_> {
            let partial = partial_file(folder_of(path))?;
            let mut writer = BufWriter::new(partial.as_file());
            fill(&mut writer)?;
            writer.flush()?;
            drop(writer);
            Ok(partial)
        };
        Ok(Self { partial: attempt().map_err(|cause| Error::writing(path, cause))?, path: path.to_owned() })
    }

    pub fn partial(&self) -> &Path {
        self.partial.path()
    }

    pub fn synced(self) -> Result<Self> {
        self.partial.as_file().sync_all().map_err(|cause| Error::writing(&self.path, cause))?;
        Ok(self)
    }

    /// Replaces the file all at once.
    pub fn commit(self) -> Result<()> {
        self.partial.persist(&self.path).map(drop).map_err(|cause| Error::writing(&self.path, cause.error))
    }
}

pub(crate) fn stage(path: &Path, contents: impl AsRef<[u8]>) -> Result<Staged> {
    Staged::new(path, |file| file.write_all(contents.as_ref()))?.synced()
}

/// Replaces `path` all at once with what `fill` writes, or leaves it as it was.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    Staged::new(path, fill)?.synced()?.commit()
}

/// As [`write()`], but without waiting for the disk: for many small files that can be made again if a
/// power cut empties them.
pub fn write_replaceable(path: &Path, contents: &[u8]) -> Result<()> {
    Staged::new(path, |file| file.write_all(contents))?.commit()
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    stage(path, contents)?.commit()
}

pub fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

/// Makes an output folder and proves that it takes files, before any long work.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map(drop).map_err(|cause| {
        bad_input!("cannot write to the folder {}: {cause}; choose another", folder.display())
    })
}

/// Keeps other processes out of `folder` for as long as the returned file lives.
pub fn lock_folder(folder: &Path) -> Result<File> {
    let path = folder.join(".lock");
    let lock = File::create(&path).map_err(|cause| Error::writing(&path, cause))?;
    match lock.try_lock() {
        Ok(()) => remove_partial_files(folder),
        Err(TryLockError::WouldBlock) => {
            let folder = folder.display();
            return Err(bad_input!("another process is writing to {folder}")
                .fixed_by([Fix::Do("wait for it"), Fix::AnotherOutput]));
        }
        // Some network file systems have no locks. Writes are atomic without them.
        Err(TryLockError::Error(_)) => {}
    }
    Ok(lock)
}

/// Clears what killed processes were in the middle of writing.
pub fn remove_partial_files(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)) {
        let file = File::options().write(true).open(entry.path());
        if file.as_ref().is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Waits until no other process holds `folder`, and holds it while the file lives. None where a folder cannot be locked.
pub fn wait_for_folder(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// Whether `text` starts with `header`, or did before a crash cut it short, even to nothing.
pub fn starts_like(text: &str, header: &str) -> bool {
    text.starts_with(header) || header.starts_with(text.trim_matches(['\0', '\n', ' ']))
}
