//! Each gets an error, and the adapter goes on.

use serde_json::json;

use super::{Editor, MISSION, debug, recorded, set, tick};

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T, String>, cause: &str) {
    assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{result:?} lacks {cause:?}");
}

#[test]
fn broken_messages_and_unknown_requests() {
    let (mut editor, _) = debug(&recorded(MISSION), json!([{ "line": 6 }]));
    let framed = |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let broken: [(Vec<u8>, &str); 9] = [
        (framed(b"{\"seq\": 1,"), "not JSON"),
        (framed(b"\"\xff\""), "not JSON"),
        (framed(&[b'['; 100_000]), "not JSON"),
        (framed(b""), "not JSON"),
        (framed(b"{\"seq\": 7, \"type\": \"request\"}"), "missing field `command`"),
        (framed(b"{\"seq\": 7, \"type\": \"event\", \"command\": \"next\"}"), "`type`"),
        (b"Content-Type: text\r\n\r\n".into(), "no Content-Length"),
        (b"Content-Length: -5\r\n\r\n{\"lost\": 1}".into(), "not a number"),
        ([&b"Content-Length: 99999999999\r\n\r\n"[..], &[b'x'; 2_990]].concat(), "limit of 4 MB"),
    ];
    for (bytes, cause) in broken {
        editor.write(&bytes);
        let response = editor.response();
        assert!(response["success"] == false && response["message"].as_str().unwrap().contains(cause), "{response}");
        assert_eq!(editor.evaluate("twice").unwrap(), "2");
    }
    let refused = [
        ("juggle", json!({}), "no request"),
        ("launch", json!({ "record": "a.replay" }), "already"),
        ("stackTrace", json!({ "threadId": 99 }), "no thread 99"),
        ("next", json!({ "threadId": 0 }), "no thread 0"),
        ("scopes", json!({ "frameId": "one" }), "bad arguments to `scopes`"),
        ("variables", json!({ "variablesReference": 99 }), "no variable 99"),
        ("source", json!({ "sourceReference": 99 }), "no source 99"),
        ("setBreakpoints", json!(5), "bad arguments"),
        ("setExceptionBreakpoints", json!({ "filters": ["al"] }), "all"),
        ("exceptionInfo", json!({}), "not stopped at an error"),
    ];
    for (command, arguments, cause) in refused {
        assert_error(editor.ask(command, arguments), cause);
    }
    assert!(editor.ok("dataBreakpointInfo", json!({ "name": "a.".repeat(100_000) + "a" }))["dataId"].is_null());
    assert_eq!(tick(&editor.go("continue")), 120);
}

#[test]
fn launches_that_cannot_be() {
    let sandbox = recorded(MISSION);
    let whole = sandbox.read("a.replay");
    sandbox.write("noise.replay", [7; 500]);
    sandbox.write("head.replay", &whole[..60]);
    sandbox.write("cut.replay", &whole[..whole.len() - 300]);
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 1 --out bare.replay");
    let mut editor = Editor::start(sandbox.command("debug"));
    assert_error(editor.ask("stepBack", json!({ "threadId": 1 })), "must come after a `launch`");
    let refused = [
        (json!({ "record": "noise.replay" }), "noise.replay"),
        (json!({ "record": "head.replay" }), "head.replay"),
        (json!({ "record": "lost.replay" }), "lost.replay"),
        (json!({ "record": "bare.replay" }), "no script"),
        (json!({ "record": "a.replay", "at": "9:00" }), "9:00"),
        (json!({ "record": "a.replay", "at": true }), "expected a time"),
        (json!({ "mission": "m", "args": ["--slot"] }), "bad `args`"),
        (json!({ "mission": "m", "test": "" }), "no test.lua"),
        (json!({}), "give `record`"),
        (json!({ "mission": "m", "recrod": "a.replay" }), "recrod"),
    ];
    for (arguments, cause) in refused {
        assert_error(editor.ask("launch", arguments), cause);
    }
    set(&mut editor, &sandbox, json!([{ "line": 6 }]));
    assert_eq!(tick(&editor.launch(json!({ "record": "cut.replay", "window": true }))), 60);
    let printed = editor.printed();
    assert!(printed.contains("window") && printed.lines().count() == 2, "the damage and the display: {printed}");
}

#[test]
fn expressions_that_fail_or_never_end() {
    let sandbox = recorded(MISSION);
    let endless = "(function() while true do end end)()";
    let (mut editor, stop) = debug(&sandbox, json!([{ "line": 6, "condition": endless }]));
    assert!(stop["text"].as_str().unwrap().contains("endless loop"), "{stop}");
    let refused = [
        (endless, "endless loop"),
        ("while true do pcall(error) end", "endless loop"),
        ("coroutine.wrap(function() while true do end end)()", "endless loop"),
        ("('a'):rep(60):match(('a*'):rep(30) .. 'b')", "endless loop"),
        ("local s = 'x' while true do s = s .. s end", "stopped"),
        ("for i = 1, 1e9 do data[i] = i end", "too much"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("1 +", "unexpected symbol at the end"),
        ("twice.x", "attempt to index a number"),
        ("error({ code = 4 })", "{code = 4}"),
        ("coroutine.yield()", "yield"),
        ("mission.win()", "cannot change the battle"),
        ("@noon", "not a time"),
        (&"1+".repeat(6_000), "limit of 10000 bytes"),
    ];
    for (expression, cause) in refused {
        assert_error(editor.evaluate(expression), cause);
        assert_eq!(editor.evaluate("twice, #data").unwrap(), "2, 0");
    }
}
