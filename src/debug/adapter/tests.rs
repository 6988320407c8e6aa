//! Fuzzes the adapter with what an editor might send. tests/cli/debugging has what each request should do.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::wire::{self, Broken};
use super::{Host, Launch, serve};
use crate::content::Who;
use crate::content::tests::spoil::{pick, spoil_bytes};
use crate::debug::tests::{TANGLE, mission, play};
use crate::record::Record;
use crate::record::tests::spoiler::fuzz;
use crate::sim::Random;

/// How many requests of `conversation` lead to its first stop.
const OPENING: usize = 4;

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"Content-Length: ", b"content-length:4194305", b"Content-Type: text\r\n", b"\r\n", b"\r\n\r\n", b"\n", b"9", b"-", b"\"",
    b"[", b"{", b"}", b".a", b"\\u0000", b"\\ud800", b"\0", b"\xff", "İ".as_bytes(),
];

struct OneRecord(Arc<Record>);

impl Host for OneRecord {
    fn open(&mut self, launch: &Launch) -> Result<(Arc<Record>, Vec<String>)> {
        ensure!(launch.record.is_some(), "give `record`");
        Ok((self.0.clone(), Vec::new()))
    }

    fn show(&mut self, _: Arc<Record>, _: Arc<AtomicU32>) -> Result<()> {
        bail!("there is no window")
    }
}

/// Sound requests, in an order in which their numbers mean something. It lacks `disconnect`, which may jump the queue
/// and leave the rest unanswered.
fn conversation(folder: &Path) -> Vec<(&'static str, Value)> {
    let file = json!({ "path": folder.join("mission.lua"), "sourceReference": 0 });
    let counted = json!({ "line": 11, "condition": "n > 0", "hitCondition": "%2" });
    let logging = json!({ "line": 30, "logMessage": "lap {lap} of {purse}" });
    let thread = || json!({ "threadId": 1 });
    vec![
        ("initialize", json!({ "linesStartAt1": true, "columnsStartAt1": true, "pathFormat": "path" })),
        (
            "launch",
            json!({ "record": "a", "mission": folder, "at": "t2", "args": [], "window": true, "noDebug": false }),
        ),
        ("setBreakpoints", json!({ "source": file, "breakpoints": [{ "line": 31 }, counted, logging] })),
        ("configurationDone", json!({})),
        ("continue", thread()),
        ("threads", json!({})),
        ("stackTrace", json!({ "threadId": 2, "startFrame": 0, "levels": 20 })),
        ("scopes", json!({ "frameId": 1 })),
        ("variables", json!({ "variablesReference": 1, "start": 0, "count": 5 })),
        ("variables", json!({ "variablesReference": 4, "filter": "named" })),
        ("variables", json!({ "variablesReference": 5 })),
        ("evaluate", json!({ "expression": "data, count", "frameId": 1, "context": "watch" })),
        ("dataBreakpointInfo", json!({ "name": "count", "variablesReference": 2 })),
        ("dataBreakpointInfo", json!({ "name": "data.list", "frameId": 0 })),
        ("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": "1", "hitCondition": ">1" }, { "dataId": "2" }] })),
        ("next", thread()),
        ("stepIn", thread()),
        ("stepOut", json!({ "threadId": 2 })),
        ("stepBack", thread()),
        ("setExceptionBreakpoints", json!({ "filters": ["uncaught", "all"] })),
        ("continue", thread()),
        ("exceptionInfo", thread()),
        ("loadedSources", json!({})),
        ("source", json!({ "source": file, "sourceReference": 1 })),
        ("setBreakpoints", json!({ "source": { "sourceReference": 1 }, "lines": [2, 41] })),
        ("reverseContinue", thread()),
        ("evaluate", json!({ "expression": "@end", "context": "repl" })),
        ("stackTrace", thread()),
        ("pause", thread()),
        ("attach", json!({})),
        ("terminate", json!({})),
    ]
}

/// Removes or replaces one part of it, at any depth.
fn spoil_value(value: &mut Value, random: &mut Random) {
    match value {
        Value::Object(fields) if !fields.is_empty() && random.below(8) > 0 => {
            let key = fields.keys().nth(random.below(fields.len())).unwrap().clone();
            if random.below(5) == 0 {
                fields.remove(&key);
            } else {
                spoil_value(&mut fields[&key], random);
            }
        }
        Value::Array(items) if !items.is_empty() && random.below(4) > 0 => {
            let index = random.below(items.len());
            spoil_value(&mut items[index], random);
        }
        Value::Bool(flag) if random.below(4) > 0 => *flag = !*flag,
        Value::Number(_) if random.below(4) > 0 => {
            *value = pick(&[0, 1, 2, 3, 7, 45, 46, u32::MAX.into(), 1 << 32, u64::MAX], random).into();
        }
        Value::String(_) if random.below(4) > 0 => {
            let texts = ["", "0", "%0", "<0", "@", "@m1", "t40", "{", "}{1 +}", "_G", "$a:b[", "error()", "é\0\u{1b}"];
            *value = pick(&texts, random).repeat(pick(&[1, 1, 1, 2, 300], random)).into();
        }
        _ => {
            let others = json!([null, true, -1, 0.5, 1e300, i64::MIN, "1", [], [[]], {}, vec![1; 1_001]]);
            *value = others[random.below(others.as_array().unwrap().len())].clone();
        }
    }
}

/// The bodies of stretches of the conversation, in any order. Most begin with its opening.
fn spoilt_bodies(conversation: &[(&str, Value)], random: &mut Random) -> Vec<Vec<u8>> {
    let mut requests = Vec::from_iter(conversation.iter().take(pick(&[0, OPENING, OPENING, OPENING + 4], random)));
    for _ in 0..4 {
        requests.extend(conversation.iter().skip(random.below(conversation.len())).take(1 + random.below(9)));
    }
    let mut bodies = Vec::new();
    for (index, (command, arguments)) in requests.into_iter().enumerate() {
        let mut message = json!({ "seq": index + 1, "type": "request", "command": command, "arguments": arguments });
        match random.below(20) {
            0 => spoil_value(&mut message, random),
            1..6 => spoil_value(&mut message["arguments"], random),
            _ => {}
        }
        let text = message.to_string();
        bodies.push(if random.below(20) == 0 { spoil_bytes(&text, PIECES, random) } else { text.into_bytes() });
    }
    bodies
}

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// The `seq` of each message that the adapter will find. It reads on a thread of its own, where a panic would go unseen.
fn numbers_in(mut input: &[u8]) -> Vec<i64> {
    let messages = std::iter::from_fn(|| wire::read(&mut input));
    messages.map(|message| message.unwrap_or_else(|Broken(request, _)| request).seq).collect()
}

fn messages_in(mut output: &str) -> Vec<Value> {
    let mut messages = Vec::new();
    while !output.is_empty() {
        let (header, rest) = output.split_once("\r\n\r\n").unwrap();
        let (body, rest) = rest.split_at(header.strip_prefix("Content-Length: ").unwrap().parse().unwrap());
        messages.push(serde_json::from_str(body).unwrap());
        output = rest;
    }
    messages
}

#[test]
fn spoilt_messages_are_each_answered_once() {
    let folder = mission(&format!("{TANGLE}timer.after(0.5, function() error('oops') end)"));
    let mut host = OneRecord(Arc::new(play(folder.path(), Who::Idle, 40).close().unwrap()));
    let conversation = conversation(folder.path());
    let output = folder.path().join("output");
    fuzz(60, |random| {
        let bodies = spoilt_bodies(&conversation, random);
        let mut input: Vec<u8> = bodies.iter().flat_map(|body| framed(body)).collect();
        // A wrong length swallows what follows, so spoilt framing comes last.
        let last = framed(br#"{"seq": 0, "type": "request", "command": "threads"}"#).repeat(3);
        input.extend(spoil_bytes(str::from_utf8(&last).unwrap(), PIECES, random));

        let mut asked = numbers_in(&input);
        let number = |body: &Vec<u8>| serde_json::from_slice::<Value>(body).ok()?["seq"].as_i64();
        let well_framed = Vec::from_iter(bodies.iter().map(|body| number(body).unwrap_or(0)));
        assert!(asked.starts_with(&well_framed), "a message was not read");

        serve(Cursor::new(input), std::fs::File::create(&output).unwrap(), &mut host);
        let messages = messages_in(&std::fs::read_to_string(&output).unwrap());
        let mut answered = Vec::from_iter(messages.iter().filter_map(|message| message["request_seq"].as_i64()));
        asked.sort_unstable();
        answered.sort_unstable();
        assert_eq!(answered, asked);
        messages.iter().any(|message| message["event"] == "stopped")
    });
}
