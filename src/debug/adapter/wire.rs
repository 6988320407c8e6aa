//! The protocol's messages as bytes: a header that gives the length, a blank line, and JSON.

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::Value;

const MESSAGE_BYTES: usize = 4 << 20;
const HEADER_BYTES: usize = 1_000;
const LENGTH: &str = "content-length:";

#[derive(Debug, Default, Deserialize)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

/// What could be made of a message that is no request, and why it is none.
pub struct Broken(pub Request, pub String);

/// Reads the next message, or nothing at the end of the input. After a broken one, it looks for the next header.
pub fn read(input: &mut impl BufRead) -> Option<Result<Request, Broken>> {
    let broken = |why: String| Some(Err(Broken(Request::default(), why)));
    let (mut length, mut has_header) = (None, false);
    loop {
        let line = end_of_line(input)?.to_lowercase();
        match line.rsplit_once(LENGTH) {
            Some((_, number)) => length = Some(number.trim().to_owned()),
            None if has_header && line.trim().is_empty() => break,
            None => {}
        }
        has_header |= !line.trim().is_empty();
    }
    let Some(length) = length else { return broken("a message has no Content-Length header".into()) };
    let Some(length) = length.parse().ok().filter(|&length| length <= MESSAGE_BYTES) else {
        return broken(format!(
            "Content-Length is {length:?}, not a number up to the limit of {} MB",
            MESSAGE_BYTES >> 20
        ));
    };
    let mut body = vec![0; length];
    input.read_exact(&mut body).ok()?;
    let message: Value = match serde_json::from_slice(&body) {
        Ok(message) => message,
        Err(error) => return broken(format!("a message is not JSON: {error}")),
    };
    let why = match Request::deserialize(&message) {
        Ok(request) if message["type"] == "request" => return Some(Ok(request)),
        Ok(_) => "its `type` is not \"request\"".into(),
        Err(error) => error.to_string(),
    };
    let (seq, command) = (message["seq"].as_i64().unwrap_or(0), message["command"].as_str().unwrap_or_default().into());
    Some(Err(Broken(Request { seq, command, arguments: Value::Null }, format!("a message is not a request: {why}"))))
}

/// A header may follow the body of a broken message on one line, of any length.
fn end_of_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(HEADER_BYTES));
        input.take(HEADER_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
    }
    Some(String::from_utf8_lossy(&line).into())
}

pub fn write(output: &mut dyn Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
