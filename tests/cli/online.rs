//! `host` and `join`, headless, on loopback.

use std::fs::{self, File};
use std::net::UdpSocket;
use std::process::Child;

use serde_json::Value;

use crate::sandbox::{Ran, Sandbox, wait_for};

const HOST: &str = "host --listen 127.0.0.1:0";
const DUEL: &str = "duel --slot 1=human --slot 2=human";

/// A headless peer, printing to files of its name. It is killed when dropped.
struct Peer<'a> {
    sandbox: &'a Sandbox,
    name: &'a str,
    child: Child,
}

impl<'a> Peer<'a> {
    fn start(sandbox: &'a Sandbox, name: &'a str, arguments: &str) -> Self {
        let file = |kind: &str| File::create(sandbox.path(&format!("{name}.{kind}"))).unwrap();
        let mut command = sandbox.command(&format!("{arguments} --headless --json --out {name}.replay"));
        Self { sandbox, name, child: command.stdout(file("out")).stderr(file("err")).spawn().unwrap() }
    }

    fn printed(&self, kind: &str) -> String {
        fs::read_to_string(self.sandbox.path(&format!("{}.{kind}", self.name))).unwrap()
    }

    fn until_printed(&self, text: &str) {
        wait_for(text, || self.printed("out").contains(text).then_some(()));
    }

    fn invite(&self) -> String {
        self.until_printed("\n");
        let first: Value = serde_json::from_str(self.printed("out").lines().next().unwrap()).unwrap();
        assert_eq!(first["kind"], "invite");
        first["text"].as_str().unwrap().into()
    }

    fn end(&mut self) -> Ran {
        let status = wait_for(self.name, || self.child.try_wait().unwrap()).code();
        Ran { status, out: self.printed("out"), err: self.printed("err") }
    }

    #[track_caller]
    fn summary(&mut self) -> Value {
        self.end().expect(0).lines().pop().unwrap()
    }
}

impl Drop for Peer<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn post(tick: u32, slot: u8, x: i32) -> String {
    let order = format!(r#"{{"kind": "build", "material": "timber", "from": [{x}, 0], "to": [{x}, 200]}}"#);
    format!("{{\"tick\": {tick}, \"slot\": {slot}, \"order\": {order}}}\n")
}

#[test]
fn a_host_and_its_guests_stop_on_one_tick_with_one_hash() {
    let sandbox = Sandbox::new();
    sandbox.write("host.jsonl", post(30, 2, 3900));
    sandbox.write("ada.jsonl", post(100, 1, -3900) + &post(110, 2, 4100));
    sandbox.write("hello.lua", "function on_start() log('hello') end");
    let mut host =
        Peer::start(&sandbox, "host", &format!("{HOST} {DUEL} --script hello.lua --orders host.jsonl --until 5"));
    let invite = host.invite();
    assert!(invite.contains("127.0.0.1:") && !invite.contains(":0/"), "{invite}");
    fs::remove_file(sandbox.path("hello.lua")).unwrap();
    let mut fan = Peer::start(&sandbox, "fan", &format!("join {invite} --spectate"));
    host.until_printed("to watch");
    let mut ada = Peer::start(&sandbox, "ada", &format!("join {invite} --name Ada --orders ada.jsonl"));

    let summary = host.summary();
    assert_eq!((&summary["tick"], &summary["outcome"]), (&300.into(), &"unfinished".into()));
    assert_eq!([ada.summary(), fan.summary()], [summary.clone(), summary.clone()]);
    assert!(ada.printed("err").contains("Ada does not play slot 2"));
    assert!(fan.printed("out").contains(r#""text":"hello""#));
    sandbox.ok("verify host.replay ada.replay fan.replay");
    assert_eq!(sandbox.json("state ada.replay --at end")["hash"], summary["hash"]);
    assert!(sandbox.ok("log fan.replay --kind built --slot 2").out.contains("timber"));
    assert!(sandbox.ok("log fan.replay --kind notice").out.contains("Ada plays slot 1"));
    assert!(!sandbox.path("home").exists());
}

#[test]
fn a_killed_guest_rejoins_and_its_record_is_hosted_after_the_host_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("clock.lua", "timer.every(1, function() log('second ' .. world.tick() // 60) end)");
    let host = Peer::start(&sandbox, "host", &format!("{HOST} duel --slot 1=easy --slot 2=human --script clock.lua"));
    let join = format!("join {}", host.invite());
    Peer::start(&sandbox, "killed", &join).until_printed("second 1");
    let again = Peer::start(&sandbox, "again", &join);
    again.until_printed("has joined, in slot 2");
    wait_for("three seconds of play", || (again.printed("out").matches("second").count() >= 3).then_some(()));
    drop((host, again));

    for record in ["host.replay", "killed.replay", "again.replay"] {
        assert!(sandbox.ok(&format!("state {record} --at end --path hash")).err.contains("cut short"));
    }
    let saved = sandbox.json("info again.replay")["tick"].as_u64().unwrap();
    let mut host = Peer::start(&sandbox, "later", &format!("{HOST} --from again.replay --until t{}", saved + 60));
    let mut guest = Peer::start(&sandbox, "guest", &format!("join {}", host.invite()));
    assert_eq!(host.summary()["tick"], saved + 60);
    assert_eq!(guest.summary(), host.summary());
    sandbox.ok("verify later.replay guest.replay");
}

#[test]
fn bad_calls_are_refused() {
    let sandbox = Sandbox::new();
    let host = Peer::start(&sandbox, "host", &format!("{HOST} {DUEL}"));
    let invite = host.invite();
    let (front, _) = invite.rsplit_once('/').unwrap();
    sandbox.refused(&format!("join {front}/{} --headless", "0".repeat(32)), "secret is wrong");
    sandbox.refused(&format!("join {front} --headless"), "cut short");
    sandbox.write("notes.txt", "mine");
    sandbox.refused(&format!("join {invite} --headless --out notes.txt"), "is not a record");
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    sandbox.refused(&format!("host --headless --listen {}", taken.local_addr().unwrap()), "cannot listen on UDP");
    sandbox.refused(&format!("{HOST} --headless --address a/b"), "must be a name or an IP address");
}

#[cfg(unix)]
#[test]
fn ctrl_c_on_a_host_closes_its_record_and_tells_its_guests() {
    let sandbox = Sandbox::new();
    let mut host = Peer::start(&sandbox, "host", &format!("{HOST} duel --slot 1=human --slot 2=idle"));
    let mut guest = Peer::start(&sandbox, "guest", &format!("join {}", host.invite()));
    guest.until_printed("plays slot 1");
    sandbox.interrupt(&host.child);
    assert_eq!(host.end().expect(130).lines().pop().unwrap(), guest.summary());
    assert!(guest.printed("out").contains("The host has ended the battle"));
    sandbox.ok("verify host.replay guest.replay");
}

#[test]
fn a_guest_hears_of_a_script_that_is_stopped_for_memory_as_the_host_does() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "hog.lua",
        "timer.after(0.5, function() local s = ('x'):rep(1e7) for i = 1, 20 do data[i] = s .. i end end)",
    );
    let mut host = Peer::start(&sandbox, "host", &format!("{HOST} duel --slot 2=idle --script hog.lua --until 1"));
    let mut guest = Peer::start(&sandbox, "guest", &format!("join {}", host.invite()));
    let errors = |ran: Ran| Vec::from_iter(ran.lines().into_iter().filter(|line| line["kind"] == "error"));
    let heard = errors(host.end().expect(1));
    assert!(heard[0]["text"].as_str().unwrap().contains("memory limit"), "{heard:?}");
    assert_eq!((heard.len(), errors(guest.end().expect(1))), (1, heard.clone()));
    assert_eq!(errors(sandbox.ok("log guest.replay --json")), heard);
}
