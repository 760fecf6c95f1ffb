//! Holds this version to what was released: its interfaces, its stored files and its learned values.
//!
//! A failure here is a broken promise, so fix the program and leave these tests and their answers alone.
//! `scripts/pin_release.py` records the answers from a released program. The Python and HTTP clients are
//! `python/tests/test_release.py` and `web/tests/release.test.js`.
//!
//! The releases are the commits c76b88f and 842889b. The pins of the second cover what it added to the first.

mod custom;
mod library;
mod program;
mod reuse;
mod transcripts;
mod workflows;
