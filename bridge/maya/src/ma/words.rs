//! The words and numbers of a statement.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Bare,
    Quoted,
    /// `("a" + "b")`.
    Joined,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    /// As written, less the quotes or brackets around it. That suits names, which hold no escapes.
    pub raw: &'a str,
    form: Form,
}

impl<'a> Word<'a> {
    pub(super) fn text(self) -> Cow<'a, str> {
        match self.form {
            Form::Quoted if self.raw.contains('\\') => unescape(self.raw).into(),
            Form::Joined => {
                Words::new(self.raw).filter(|part| part.form == Form::Quoted).map(|part| unescape(part.raw)).collect()
            }
            _ => self.raw.into(),
        }
    }

    /// The word as an unquoted whole number.
    pub(super) fn count(self) -> Option<usize> {
        (self.form == Form::Bare).then(|| self.raw.parse().ok())?
    }

    /// The name of the flag that this word is, without its dash.
    pub(super) fn flag(self) -> Option<&'a str> {
        let name = self.raw.strip_prefix('-').filter(|_| self.form == Form::Bare)?;
        (name.as_bytes().first()?.is_ascii_alphabetic() && number(self.raw).is_none()).then_some(name)
    }
}

/// A cursor in the text of a statement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The text from the next word on.
    pub(super) fn rest(&self) -> &'a str {
        after_blanks(&self.text[self.at..])
    }

    /// The empty text just after the last word taken, to locate that word.
    pub(super) fn here(&self) -> &'a str {
        &self.text[self.at..self.at]
    }

    pub(super) fn peek(&self) -> Option<Word<'a>> {
        let mut ahead = *self;
        ahead.next()
    }

    /// The bytes from the next word on.
    #[inline(always)]
    fn advance(&mut self) -> &'a [u8] {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while bytes.get(at).is_some_and(|&byte| byte <= b' ') {
            at += 1;
        }
        self.at = if bytes.get(at) == Some(&b'/') { bytes.len() - self.rest().len() } else { at };
        &bytes[self.at..]
    }

    /// Takes the next word if it is `word`.
    #[inline(always)]
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        let bytes = self.advance();
        let is_next = bytes.starts_with(word.as_bytes()) && ends_word(bytes, word.len());
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    /// Takes the next word if it is a whole number.
    #[inline(always)]
    pub(super) fn integer(&mut self) -> Option<i64> {
        let bytes = self.advance();
        let sign = usize::from(*bytes.first()? == b'-');
        let (digits, value) = leading_digits(&bytes[sign..]);
        let end = sign + digits;
        if !(1..=18).contains(&digits) || !ends_word(bytes, end) {
            return None;
        }
        self.at += end;
        Some(if sign == 1 { -value } else { value })
    }

    /// Takes the next word if it is a number.
    #[inline]
    pub(super) fn float(&mut self) -> Option<f32> {
        let bytes = self.advance();
        // By way of a double, as in Maya. That is also the library's quickest path.
        match fast_float2::parse_partial::<f64, _>(bytes) {
            Ok((value, end)) if ends_word(bytes, end) => {
                self.at += end;
                Some(value as f32)
            }
            _ => self.double().map(|value| value as f32),
        }
    }

    /// Takes the next word if it is a number or a boolean.
    pub(super) fn double(&mut self) -> Option<f64> {
        let mut ahead = *self;
        let value = number(ahead.next()?.raw)?;
        *self = ahead;
        Some(value)
    }

    /// What stands where a number should.
    pub(super) fn not_a_number(&self) -> String {
        match self.peek() {
            Some(word) => format!("`{}` stands where a number should", word.raw.chars().take(40).collect::<String>()),
            None => "numbers are missing".into(),
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        let bytes = self.advance();
        let (form, end) = match bytes.first()? {
            b'"' => (Form::Quoted, string_end(bytes, 1)),
            b'(' => (Form::Joined, bracket_end(bytes)),
            _ => (Form::Bare, bytes.iter().position(|&byte| byte <= b' ' || byte == b'"')),
        };
        let (end, delimiter) = (end.unwrap_or(bytes.len()), usize::from(form != Form::Bare));
        let raw = &self.text[self.at + delimiter..self.at + end];
        self.at = self.text.len().min(self.at + end + delimiter);
        Some(Word { raw, form })
    }
}

/// The number of digits that `bytes` starts with, and their value, which wraps past 18 of them.
#[inline(always)]
fn leading_digits(bytes: &[u8]) -> (usize, i64) {
    const EACH_BYTE: u64 = u64::MAX / 255;
    // Most of a mesh's text is short indices of varying length, so eight bytes are taken at once, without a branch.
    if let Some(chunk) = bytes.first_chunk() {
        let digits = u64::from_le_bytes(*chunk) ^ (EACH_BYTE * u64::from(b'0'));
        let others = (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xF0);
        if let count @ 1..8 = others.trailing_zeros() / 8 {
            let digits = digits << (64 - 8 * count);
            let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
            return (count as usize, ((fours & 0xFFFF) * 10_000 + (fours >> 32)) as i64);
        }
    }
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(count, value), byte| (count + 1, value.wrapping_mul(10).wrapping_add((byte - b'0').into())))
}

#[inline]
fn ends_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_none_or(|&byte| byte <= b' ')
}

fn number(word: &str) -> Option<f64> {
    match word {
        "yes" | "on" | "true" => Some(1.0),
        "no" | "off" | "false" => Some(0.0),
        // Windows writes `1.#INF`, `-1.#IND` and `-nan(ind)`.
        _ => {
            fast_float2::parse(word).ok().or_else(|| (word.contains(".#") || word.contains("nan(")).then_some(f64::NAN))
        }
    }
}

/// `text` from its first character that is neither white space nor in a comment.
pub(super) fn after_blanks(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        at += bytes[at..].iter().take_while(|&&byte| byte <= b' ').count();
        match comment_end(bytes, at) {
            Some(end) => at = end,
            None => return &text[at..],
        }
    }
}

/// The position after the comment that starts at `at`, if one does.
pub(super) fn comment_end(bytes: &[u8], at: usize) -> Option<usize> {
    let length = match &bytes[at..] {
        [b'/', b'/', rest @ ..] => memchr2(b'\n', b'\r', rest).map_or(rest.len(), |end| end + 1),
        [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
        _ => return None,
    };
    Some(at + 2 + length)
}

/// The position of the quote that closes a string whose content starts at `at`.
pub(super) fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

fn bracket_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr2(b')', b'"', &bytes[at..])?;
        if bytes[at] == b')' {
            return Some(at);
        }
        at = string_end(bytes, at + 1)? + 1;
    }
}

fn unescape(mut raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    while let Some(at) = memchr(b'\\', raw.as_bytes()) {
        text.push_str(&raw[..at]);
        let mut rest = raw[at + 1..].chars();
        text.extend(rest.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            other => other,
        }));
        raw = rest.as_str();
    }
    text + raw
}
