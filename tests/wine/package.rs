//! The command line of the package, as it is unpacked.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::given;
use crate::sandbox::{Ran, Sandbox};

/// Unpacks it in a folder with an awkward name.
fn unpacked() -> Sandbox {
    let (sandbox, package) = (Sandbox::new(), given("REDOUBT_PACKAGE"));
    assert!(sandbox.program("unzip").args(["-q", &package]).status().unwrap().success());
    std::fs::rename(sandbox.path(Path::new(&package).file_stem().unwrap().to_str().unwrap()), sandbox.path("Мои игры"))
        .unwrap();
    sandbox
}

/// As a shell would run `redoubt`, with no Rust to be found.
fn windows(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.program("wine");
    command.env("PATH", "/usr/bin:/bin").arg("Мои игры/redoubt.com").args(shlex::split(arguments).unwrap());
    command
}

fn run(sandbox: &Sandbox, arguments: &str) -> Ran {
    windows(sandbox, arguments).output().unwrap().into()
}

#[test]
fn it_has_its_manual_and_licences_and_only_the_launcher_asks_for_a_console() {
    let sandbox = unpacked();
    let read = |file: &str| sandbox.read(&format!("Мои игры/{file}"));
    for (file, words) in [
        ("manual/README.html", "docs/playing.html"),
        ("licences/crates.txt", "macroquad"),
        ("licences/lua.txt", "PUC-Rio"),
    ] {
        assert!(String::from_utf8_lossy(&read(file)).contains(words), "{file}");
    }
    let subsystem = |file| read(file)[usize::from(read(file)[0x3c]) + 92];
    assert_eq!(["redoubt.exe", "redoubt.com"].map(subsystem), [2, 3]);
    let headers = sandbox.program("x86_64-w64-mingw32-objdump").args(["-p", "Мои игры/redoubt.exe"]).output().unwrap();
    let headers = String::from_utf8(headers.stdout).unwrap();
    // A library of the compiler's would be missing on a player's machine. The resources are an icon and a manifest.
    assert!(!headers.contains("DLL Name: lib") && headers.contains("ID: 0x00000e") && headers.contains("ID: 0x000018"));
}

#[test]
fn every_golden_record_verifies_by_a_pattern_that_no_shell_has_expanded() {
    let (sandbox, goldens) = (unpacked(), Path::new(env!("CARGO_MANIFEST_DIR")).join("replays"));
    let count = goldens
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|it| it.path().extension().is_some_and(|end| end == "replay"))
        .count();
    std::os::unix::fs::symlink(goldens, sandbox.path("goldens")).unwrap();
    assert_eq!(run(&sandbox, "verify --json goldens/*.replay").expect(0).lines().len(), count);
}

#[test]
fn it_prints_and_gives_each_status_and_dates_are_local() {
    let sandbox = unpacked();
    sandbox.write("broken.lua", "error('no')");
    assert!(
        run(&sandbox, "run duel --until 2 --out home/replays/a.replay").expect(0).out.contains("unfinished at 0:02")
    );
    run(&sandbox, "run duel --until 1 --mod broken.lua").expect(1);
    assert!(run(&sandbox, "run dule").expect(2).err.contains("did you mean"));
    let listed = |zone| Ran::from(windows(&sandbox, "list").env("TZ", zone).output().unwrap()).expect(0).out;
    let tokyo = sandbox.command("list").env("TZ", "Asia/Tokyo").output().unwrap().stdout;
    let row = |text: &str| text.lines().find(|line| line.contains("0:02")).unwrap().to_owned();
    // Wine reads the zone when it starts.
    sandbox.program("wineserver").arg("--wait").status().unwrap();
    assert_eq!(row(&listed("Asia/Tokyo")), row(str::from_utf8(&tokyo).unwrap()));
}

#[test]
fn a_file_that_another_program_holds_is_waited_for_and_then_left_whole() {
    let sandbox = unpacked();
    run(&sandbox, "run duel --until 2 --out a.replay").expect(0);
    let hold = |milliseconds| {
        let mut poke = sandbox.program("wine");
        let mut holder = poke
            .args([&given("REDOUBT_POKE"), "hold", "a.replay", milliseconds])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        assert!(BufReader::new(holder.stdout.take().unwrap()).lines().next().is_some());
        holder
    };
    let mut holder = hold("1000");
    run(&sandbox, "mark a.replay --at 1").expect(0);
    holder.wait().unwrap();
    let (mut holder, before) = (hold("600000"), sandbox.read("a.replay"));
    let refusals =
        ["mark a.replay --at 2", "remove a.replay", "run duel --until 1 --out a.replay"].map(|it| run(&sandbox, it));
    holder.kill().and_then(|()| holder.wait()).unwrap();
    assert!(refusals.iter().all(|ran| ran.status == Some(2) && ran.err.contains("another program")), "{refusals:?}");
    assert_eq!(sandbox.read("a.replay"), before);
}

#[test]
fn a_windows_guest_and_a_linux_host_play_to_one_hash_and_each_continues_the_others_save() {
    let sandbox = unpacked();
    let press = r#"{"tick": 200, "slot": 2, "order": {"kind": "build", "material": "timber", "from": [3900, 0], "to": [3900, 200]}}"#;
    sandbox.write("guest.jsonl", press);
    let systems = concat!(env!("CARGO_MANIFEST_DIR"), "/replays/sources/systems.lua");
    let mut host = sandbox
        .command("host duel --slot 1=easy --slot 2=human --mod tank --mod weather --listen 127.0.0.1:0 --until 15");
    host.args(["--mod", systems, "--headless", "--json", "--out", "linux.replay"]);
    let mut host = host.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(host.stdout.take().unwrap()).lines();
    let mut lines = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let invite = lines.next().unwrap()["text"].as_str().unwrap().to_owned();
    let guest = run(&sandbox, &format!("join {invite} --headless --json --orders guest.jsonl --out windows.replay"));
    if guest.status == Some(2) {
        host.kill().unwrap();
    }
    let (summary, _) = (lines.last().unwrap(), host.wait());
    assert_eq!((&summary["tick"], guest.lines().pop().as_ref()), (&900.into(), Some(&summary)), "{}", guest.err);
    assert!(sandbox.ok("log linux.replay --kind built --slot 2").out.contains("timber"));
    // A desync would have been mended with one.
    assert_eq!(sandbox.json("info windows.replay")["anchors"].as_array().unwrap().len(), 1);

    let on_linux = sandbox.run("run --from windows.replay --until 40 --json --out linux-on.replay").lines().pop();
    let on_windows = run(&sandbox, "run --from linux.replay --until 40 --json --out windows-on.replay").lines().pop();
    assert!(on_linux == on_windows && on_linux.unwrap()["tick"] == 2400);
    sandbox.ok("verify windows-on.replay");
    run(&sandbox, "verify linux-on.replay").expect(0);
}
