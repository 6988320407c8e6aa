//! Just enough of Lua's grammar to tell names and strings from comments.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    /// As it is written, without its quotes.
    Text(&'a str),
    Sign(char),
}

/// Each token, with its offset in bytes.
pub fn tokens(source: &str) -> impl Iterator<Item = (Token<'_>, usize)> {
    let mut end = 0;
    let pieces = std::iter::from_fn(move || {
        let (start, rest) = (end, &source[end..]);
        let (token, length) = next(rest, rest.chars().next()?);
        end += length;
        Some(token.zip(Some(start)))
    });
    pieces.flatten()
}

/// As Lua counts lines: each ends in LF, CR, or the two in either order.
pub fn line_at(source: &str, offset: usize) -> usize {
    let (mut bytes, mut line) = (source.bytes().take(offset).peekable(), 1);
    while let Some(end) = bytes.find(|byte| b"\r\n".contains(byte)) {
        bytes.next_if(|byte| b"\r\n".contains(byte) && *byte != end);
        line += 1;
    }
    line
}

fn next(text: &str, first: char) -> (Option<Token<'_>>, usize) {
    let run = |ends: fn(char) -> bool| text.find(ends).unwrap_or(text.len());
    if let Some(comment) = text.strip_prefix("--") {
        return (None, long_string(comment).map_or_else(|| run(|c| c == '\n' || c == '\r'), |(_, length)| 2 + length));
    }
    if let Some((inner, length)) = long_string(text) {
        return (Some(Token::Text(inner)), length);
    }
    match first {
        '"' | '\'' => {
            let mut is_escaped = false;
            let closes = |c: char| {
                let ends = c == first && !is_escaped;
                is_escaped = c == '\\' && !is_escaped;
                ends
            };
            let inner = text[1..].split(closes).next().unwrap_or_default();
            (Some(Token::Text(inner)), text.len().min(inner.len() + 2))
        }
        _ if first.is_ascii_alphanumeric() || first == '_' => {
            let length = run(|c| !c.is_ascii_alphanumeric() && c != '_');
            (Some(Token::Name(&text[..length])), length)
        }
        _ => ((!first.is_whitespace()).then_some(Token::Sign(first)), first.len_utf8()),
    }
}

/// The inside and the whole length of a leading `[==[ ... ]==]`.
fn long_string(text: &str) -> Option<(&str, usize)> {
    let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
    let body = text[1 + level..].strip_prefix('[')?;
    let inner = body.split(&format!("]{}]", "=".repeat(level))).next()?;
    Some((inner, text.len().min(inner.len() + 2 * (level + 2))))
}
