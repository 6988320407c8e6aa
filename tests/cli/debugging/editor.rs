//! A client of the Debug Adapter Protocol, which works `redoubt debug` as an editor would.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Map, Value, json};

/// It only shows that an answer comes.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub adapter: Child,
    inbox: Receiver<Value>,
    sent: u64,
    heard: u64,
    events: VecDeque<Value>,
    output: String,
    /// The one that last stopped.
    pub thread: Value,
}

impl Editor {
    pub fn start(mut command: Command) -> Self {
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stream, (post, inbox)) = (BufReader::new(adapter.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Some(Ok(header)) = stream.by_ref().lines().next() {
                let mut body = vec![0; 2 + header.strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap()];
                stream.read_exact(&mut body).unwrap();
                let _ = post.send(serde_json::from_slice(body.strip_prefix(b"\r\n").unwrap()).unwrap());
            }
        });
        let (events, output, thread) = Default::default();
        let mut editor = Self { adapter, inbox, sent: 0, heard: 0, events, output, thread };
        assert_eq!(editor.ok("initialize", json!({ "adapterID": "redoubt" }))["supportsStepBack"], true);
        editor.event("initialized");
        editor
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.adapter.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, command: &str, arguments: Value) {
        self.sent += 1;
        let body = json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments });
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.to_string().len()).as_bytes());
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let message = self.inbox.recv_timeout(PATIENCE).expect("a message");
        self.heard += 1;
        assert_eq!(message["seq"], self.heard);
        if message["event"] == "output" {
            self.output += message["body"]["output"].as_str().unwrap();
        } else if message["type"] == "event" {
            self.events.push_back(message.clone());
        }
        message
    }

    #[track_caller]
    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message["type"] == "response").unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.send(command, arguments);
        let mut response = self.response();
        assert_eq!((&response["request_seq"], &response["command"]), (&self.sent.into(), &command.into()));
        if response["success"] == true { Ok(response["body"].take()) } else { Err(response["message"].to_string()) }
    }

    #[track_caller]
    pub fn ok(&mut self, command: &str, arguments: Value) -> Value {
        self.ask(command, arguments).unwrap()
    }

    /// The body of the next of that kind.
    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        loop {
            if let Some(place) = self.events.iter().position(|event| event["event"] == kind) {
                return self.events.remove(place).unwrap()["body"].take();
            }
            self.receive();
        }
    }

    #[track_caller]
    pub fn stop(&mut self) -> Value {
        let stop = self.event("stopped");
        self.thread = stop["threadId"].clone();
        stop
    }

    /// With the breakpoints that have been set. Returns the first stop.
    #[track_caller]
    pub fn launch(&mut self, arguments: Value) -> Value {
        self.ok("launch", arguments);
        self.go("configurationDone")
    }

    #[track_caller]
    pub fn go(&mut self, command: &str) -> Value {
        self.ok(command, json!({ "threadId": self.thread }));
        self.stop()
    }

    /// Since the last call.
    pub fn printed(&mut self) -> String {
        self.ok("threads", Value::Null);
        std::mem::take(&mut self.output)
    }

    pub fn frames(&mut self) -> Vec<Value> {
        self.ok("stackTrace", json!({ "threadId": self.thread }))["stackFrames"].as_array().unwrap().clone()
    }

    /// `file:line` of the innermost frame.
    pub fn place(&mut self) -> String {
        let frame = self.frames().remove(0);
        format!("{}:{}", frame["source"]["name"].as_str().unwrap_or_default(), frame["line"])
    }

    /// Of a scope of the innermost frame, or of something in that.
    #[track_caller]
    pub fn reference(&mut self, names: &[&str]) -> Value {
        let named = |list: &Value, name: &str| {
            let found = list.as_array().unwrap().iter().find(|item| item["name"] == name);
            found.unwrap_or_else(|| panic!("no {name} in {list}"))["variablesReference"].clone()
        };
        let frame = self.frames().remove(0);
        let scope = named(&self.ok("scopes", json!({ "frameId": frame["id"] }))["scopes"], names[0]);
        names[1..].iter().fold(scope, |holder, name| {
            named(&self.ok("variables", json!({ "variablesReference": holder }))["variables"], name)
        })
    }

    /// By name.
    #[track_caller]
    pub fn variables(&mut self, names: &[&str]) -> Value {
        let reference = self.reference(names);
        let all = self.ok("variables", json!({ "variablesReference": reference }))["variables"].take();
        let entry = |variable: &Value| (variable["name"].as_str().unwrap().into(), variable["value"].clone());
        Map::from_iter(all.as_array().unwrap().iter().map(entry)).into()
    }

    /// In the innermost frame.
    pub fn evaluate(&mut self, expression: &str) -> Result<String, String> {
        let frame = self.frames().remove(0);
        let result =
            self.ask("evaluate", json!({ "expression": expression, "frameId": frame["id"], "context": "repl" }))?;
        Ok(result["result"].as_str().unwrap().into())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.adapter.kill();
        let _ = self.adapter.wait();
    }
}
