//! The editor at the other end: its requests as they come, and what it is sent.

use std::collections::VecDeque;
use std::io::{BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::wire::{self, Broken, Request};

/// More than this wait in the pipe.
const WAITING_REQUESTS: usize = 100;

pub struct Client {
    inbox: Receiver<Result<Request, Broken>>,
    waiting: VecDeque<Result<Request, Broken>>,
    output: Box<dyn Write>,
    sent: i64,
    /// Events that must follow the response to the request in hand.
    held: Option<Vec<Value>>,
    /// What it calls the first line, and the first column.
    pub first_line: u32,
    pub first_column: u32,
}

impl Request {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let arguments = if self.arguments.is_null() { json!({}) } else { self.arguments.clone() };
        serde_json::from_value(arguments).with_context(|| format!("bad arguments to `{}`", self.command))
    }
}

impl Client {
    pub fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> Self {
        let (post, inbox) = mpsc::sync_channel(WAITING_REQUESTS);
        std::thread::spawn(move || {
            let mut input = BufReader::new(input);
            while wire::read(&mut input).is_some_and(|message| post.send(message).is_ok()) {}
        });
        let (waiting, output) = (VecDeque::new(), Box::new(output));
        Self { inbox, waiting, output, sent: 0, held: None, first_line: 1, first_column: 1 }
    }

    /// Waits for one. Nothing once the editor has gone.
    pub fn next(&mut self) -> Option<Request> {
        loop {
            match self.waiting.pop_front().or_else(|| self.inbox.recv().ok())? {
                Ok(request) => return Some(request),
                Err(Broken(request, why)) => {
                    self.respond(&request, Err(anyhow::anyhow!("{why}")));
                    self.warn(&why);
                }
            }
        }
    }

    /// Takes one that has come, out of its turn. `is_urgent` is given its command, and whether it is the next.
    pub fn take_urgent(&mut self, is_urgent: impl Fn(&str, bool) -> bool) -> Option<Request> {
        self.waiting.extend(self.inbox.try_iter().take(WAITING_REQUESTS - self.waiting.len()));
        let is_it = |(place, message): (usize, &Result<Request, _>)| {
            message.as_ref().is_ok_and(|it| is_urgent(&it.command, place == 0))
        };
        self.waiting.remove(self.waiting.iter().enumerate().position(is_it)?)?.ok()
    }

    /// Events wait from now until the next response.
    pub fn hold_events(&mut self) {
        self.held = Some(Vec::new());
    }

    pub fn respond(&mut self, request: &Request, result: Result<Value>) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": result.is_ok() });
        match result {
            Ok(body) => response["body"] = body,
            Err(error) => {
                let text = format!("{error:#}");
                // Braces in a format name its variables, so the text is one.
                let shown = json!({ "id": 1, "format": "{_text}", "variables": { "_text": text }, "showUser": request.command == "launch" });
                response["body"] = json!({ "error": shown });
                response["message"] = text.into();
            }
        }
        for message in [response].into_iter().chain(self.held.take().unwrap_or_default()) {
            self.send(message);
        }
    }

    pub fn event(&mut self, event: &str, body: Value) {
        let event = json!({ "type": "event", "event": event, "body": body });
        match &mut self.held {
            Some(held) => held.push(event),
            None => self.send(event),
        }
    }

    /// A line from a script. Editors act on a terminal's codes, so those are spelt out.
    pub fn print(&mut self, category: &str, text: &str) {
        let is_code = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
        let spelt = |letter: char| if is_code(letter) { letter.escape_default().collect() } else { letter.to_string() };
        let output = text.chars().map(spelt).collect::<String>() + "\n";
        self.event("output", json!({ "category": category, "output": output }));
    }

    pub fn warn(&mut self, text: &str) {
        self.print("console", text);
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        drop_nulls(&mut message);
        // If the editor has gone, its input ends too.
        let _ = wire::write(&mut self.output, &message);
    }
}

/// The protocol leaves out what has no value, but for one key.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, value| !value.is_null() || key == "dataId");
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
