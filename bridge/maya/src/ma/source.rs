//! One file: its text in UTF-8, cut into statements.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
use memchr::{memchr_iter, memchr3, memmem};

use super::ReadError;
use super::words::{after_blanks, comment_end, string_end};

const HEADER_BYTES: usize = 4096;
const LARGE_FILE_BYTES: u64 = 1 << 20;
const LINE_BLOCK_BYTES: usize = 4096;
const CUT_OFF: &str = "it was cut off while being saved or copied. Restore it from version control or a backup";

pub(super) struct Source {
    pub path: PathBuf,
    text: String,
    statements: Vec<Range<usize>>,
    /// The number of lines before each block, so that many faults in a large file are still located quickly.
    lines_before: OnceLock<Vec<usize>>,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self, ReadError> {
        let unreadable = |error| ReadError { file: path.into(), line: None, cause: format!("cannot be read: {error}") };
        Self::new(path, read_on_two_cores(path).map_err(unreadable)?)
    }

    pub(super) fn new(path: &Path, bytes: Vec<u8>) -> Result<Self, ReadError> {
        if bytes.starts_with(b"FOR4") || bytes.starts_with(b"FOR8") {
            let cause = "this is a Maya Binary scene. Export it from Maya with the Sacbe plug-in, or save it as Maya \
                         ASCII (.ma)";
            return Err(ReadError { file: path.into(), line: None, cause: cause.into() });
        }
        let text = decode(bytes);
        let mut source = Self { path: path.into(), text, statements: Vec::new(), lines_before: OnceLock::new() };
        source.statements = source.split()?;
        Ok(source)
    }

    /// Each statement, without its semicolon.
    pub(super) fn statements(&self) -> impl Iterator<Item = &str> {
        self.statements.iter().map(|range| &self.text[range.clone()])
    }

    /// Where in this file's text `part` starts, if it is a slice of it.
    fn offset_of(&self, part: &str) -> Option<usize> {
        part.as_ptr().addr().checked_sub(self.text.as_ptr().addr()).filter(|&offset| offset <= self.text.len())
    }

    pub(super) fn holds(&self, part: &str) -> bool {
        self.offset_of(part).is_some()
    }

    /// An error on the line where `part`, a slice of this file's text, starts.
    pub(super) fn error(&self, part: &str, cause: impl Into<String>) -> ReadError {
        let line = self.offset_of(part).map(|offset| self.line_at(offset));
        ReadError { file: self.path.clone(), line, cause: cause.into() }
    }

    fn line_at(&self, offset: usize) -> usize {
        let count = |bytes: &[u8]| memchr_iter(b'\n', bytes).count();
        let bytes = self.text.as_bytes();
        let before = self.lines_before.get_or_init(|| {
            let totals = bytes.chunks(LINE_BLOCK_BYTES).scan(0, |total, block| {
                *total += count(block);
                Some(*total)
            });
            [0].into_iter().chain(totals).collect()
        });
        let block = offset / LINE_BLOCK_BYTES;
        1 + before[block] + count(&bytes[block * LINE_BLOCK_BYTES..offset])
    }

    fn split(&self) -> Result<Vec<Range<usize>>, ReadError> {
        self.refuse_other_content()?;
        let text = self.text.as_str();
        let mut statements = Vec::new();
        let mut has_ending = false;
        let mut at = 0;
        loop {
            let start = text.len() - after_blanks(&text[at..]).len();
            has_ending |= start - at > 8 && text[at..start].contains("// End of");
            if start == text.len() {
                break;
            }
            let unfinished = || self.error(&text[start..], format!("the file ends inside this statement: {CUT_OFF}"));
            let end = statement_end(text.as_bytes(), start).ok_or_else(unfinished)?;
            statements.extend(Some(start..end).filter(|range| !range.is_empty()));
            at = end + 1;
        }
        let header = &text.as_bytes()[..text.len().min(HEADER_BYTES)];
        let written_by_maya = memmem::find(header, b"\n//Last modified:").is_some();
        if statements.is_empty() || (written_by_maya && !has_ending) {
            let end = &text[text.trim_end().len()..];
            return Err(self.error(end, format!("the file lacks Maya's last line, `// End of`: {CUT_OFF}")));
        }
        Ok(statements)
    }

    fn refuse_other_content(&self) -> Result<(), ReadError> {
        let text = self.text.as_str();
        let start = text.trim_start();
        if start.is_empty() {
            return Err(self.error(text, "the file is empty"));
        }
        if start.starts_with("version https://git-lfs") {
            return Err(self.error(start, "this is a Git LFS pointer, not the scene. Run `git lfs pull`"));
        }
        let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
        if let Some(at) = memmem::find_iter(text.as_bytes(), b"<<<<<<<").find(starts_line) {
            let cause = "the file holds merge-conflict markers. Take one side of the merge whole";
            return Err(self.error(&text[at..], cause));
        }
        let commands = ["requires", "file", "currentUnit", "createNode", "select"];
        if !start.starts_with("//Maya") && !commands.iter().any(|command| after_blanks(start).starts_with(command)) {
            return Err(self.error(start, "this is not a Maya ASCII scene, which starts with `//Maya ASCII`"));
        }
        Ok(())
    }
}

/// Filling fresh memory with a large file is slow, and nothing else can run until it is done.
fn read_on_two_cores(path: &Path) -> io::Result<Vec<u8>> {
    let length = fs::metadata(path)?.len();
    let mut probe = Vec::<u8>::new();
    // A file too large for memory is an error from `fs::read`, where `vec!` would abort.
    let fits = usize::try_from(length).is_ok_and(|length| probe.try_reserve_exact(length).is_ok());
    drop(probe);
    if length < LARGE_FILE_BYTES || !fits {
        return fs::read(path);
    }
    let fill = |part: &mut [u8], start: u64| {
        let mut file = fs::File::open(path)?;
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(part)
    };
    let mut bytes = vec![0; length as usize];
    let (first, second) = bytes.split_at_mut(length as usize / 2);
    std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, || fill(second, length / 2))?;
        fill(first, 0).and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    Ok(bytes)
}

/// The position of the first semicolon from `at` that is outside strings and comments.
fn statement_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr3(b';', b'"', b'/', &bytes[at..])?;
        match bytes[at] {
            b';' => return Some(at),
            b'"' => at = string_end(bytes, at + 1)? + 1,
            _ => at = comment_end(bytes, at).unwrap_or(at + 1),
        }
    }
}

/// Decoding comes before all else, since in codesets 932, 936 and 950 a character's second byte can be `\` or `|`.
fn decode(bytes: Vec<u8>) -> String {
    if let Some((encoding, length)) = Encoding::for_bom(&bytes) {
        return encoding.decode_without_bom_handling(&bytes[length..]).0.into_owned();
    }
    let encoding = declared_encoding(&bytes);
    // An editor may have saved the file as UTF-8 and left the header. Two-byte codes can pass for UTF-8 by chance, but
    // those languages take three bytes for a character in real UTF-8.
    let is_credible = |text: &str| {
        encoding == UTF_8 || encoding.is_single_byte() || text.is_ascii() || text.bytes().any(|byte| byte >= 0xE0)
    };
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if is_credible(&text) => return text,
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    // Bytes that are not the UTF-8 they claim to be must still give distinct names.
    let encoding = if encoding == UTF_8 { WINDOWS_1252 } else { encoding };
    encoding.decode_without_bom_handling(&bytes).0.into_owned()
}

fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let header = String::from_utf8_lossy(&bytes[..bytes.len().min(HEADER_BYTES)]);
    match header.lines().find_map(|line| line.strip_prefix("//Codeset:")).map_or("UTF-8", str::trim) {
        "932" => SHIFT_JIS,
        "936" => GBK,
        "949" => EUC_KR,
        "950" => BIG5,
        other => Encoding::for_label_no_replacement(format!("windows-{other}").as_bytes())
            .or_else(|| Encoding::for_label_no_replacement(other.as_bytes()))
            .filter(|encoding| encoding.is_ascii_compatible())
            .unwrap_or(UTF_8),
    }
}
