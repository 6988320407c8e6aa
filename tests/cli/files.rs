//! No command harms a file that it should leave alone.

use std::process::Stdio;

use crate::sandbox::{Ran, Sandbox};

const RUN: &str = "run duel --slot 1=idle --slot 2=idle";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --until 2 --out a.replay"));
    sandbox
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = sandbox.path(folder).read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_command_refuses_a_file_of_another_kind_or_a_folder_before_its_work() {
    let sandbox = recorded();
    sandbox.write("code.txt", sandbox.ok("share a.replay").out);
    sandbox.write("b.replay", sandbox.read("a.replay"));
    let of_records = [RUN, "run --from a.replay", "clip a.replay", "compact a.replay", "import code.txt"];
    let more = ["rerun a.replay --at 1", "host --headless --listen 127.0.0.1:0"];
    let of_others = ["fit --seeds 1-9999", "plan a.replay --slot 1", "dictionary"];
    for command in of_records.iter().chain(&more).chain(&of_others) {
        sandbox.refused(&format!("{command} --out code.txt"), "so it is left alone");
        sandbox.refused(&format!("{command} --out new/"), "not a plain file");
    }
    for command in of_others {
        sandbox.refused(&format!("{command} --out b.replay"), "so it is left alone");
    }
    if cfg!(feature = "view") {
        for (command, name) in [("shot", "c.png"), ("video", "c.gif")] {
            sandbox.write(name, "a poem");
            sandbox.refused(&format!("{command} a.replay --out {name}"), "so it is left alone");
            std::fs::remove_file(sandbox.path(name)).unwrap();
        }
    }
    assert!(sandbox.read("b.replay") == sandbox.read("a.replay"));
    assert_eq!(names(&sandbox, "."), ["a.replay", "b.replay", "code.txt"]);
}

#[test]
fn paths_may_have_spaces_any_letters_and_great_length() {
    let sandbox = Sandbox::new();
    let folder = format!("{0}/{0}/Мои форты 要塞", "a rather long name ".repeat(8).trim());
    let run = |words: &str, file: &str| {
        let words = words.replace("FOLDER", "\0");
        let words = words.split(' ').map(|word| word.replace('\0', &format!("{folder}/{file}")));
        Ran::from(sandbox.command("").args(words).env("REDOUBT_HOME", sandbox.path(&folder)).output().unwrap())
            .expect(0)
    };
    run("new mod FOLDER", "дар");
    run("test FOLDER", "дар");
    run("pack FOLDER --out FOLDER.redoubt", "дар");
    run("install FOLDER.redoubt", "дар");
    run("run duel --mod дар --until 2 --out FOLDER", "replays/бой 1.replay");
    run("mark FOLDER --at 1", "replays/бой 1.replay");
    run("rename latest con", "");
    assert!(run("info con", "").out.contains("m1"));
    assert!(run("verify FOLDER", "replays/%63on.replay").err.is_empty());
}

#[cfg(windows)]
#[test]
fn a_name_that_windows_would_take_for_something_else_is_refused() {
    let sandbox = recorded();
    for (name, cause) in [("nul", "device"), ("aux/b.replay", "device"), ("a.replay:b", "':'"), ("b.replay.", "a dot")]
    {
        sandbox.refused(&format!("clip a.replay --out {name}"), cause);
    }
    sandbox.refused("new mission COM1", "device");
    assert_eq!(names(&sandbox, "."), ["a.replay"]);
}

#[test]
fn of_commands_that_are_started_at_once_one_is_refused_or_each_has_its_file() {
    let sandbox = recorded();
    let start = |arguments: &str| sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    // Its output fills the pipe, so whichever gets the file is still at work when the other asks for it.
    sandbox.write("talk.lua", "function on_tick() log(('x'):rep(1e4)) end");
    let mut runs = [(); 2].map(|()| start(&format!("{RUN} --script talk.lua --until 2 --out b.replay")).unwrap());
    crate::sandbox::wait_for("a refusal", || runs.iter_mut().find_map(|run| run.try_wait().unwrap()));
    let mut statuses = runs.map(|run| Ran::from(run.wait_with_output().unwrap()).status);
    statuses.sort();
    assert_eq!(statuses, [Some(0), Some(2)]);

    for plan in [(); 4].map(|()| start("plan a.replay --slot 1").unwrap()) {
        Ran::from(plan.wait_with_output().unwrap()).expect(0);
    }
    for mark in [1, 2, 3, 4].map(|tick| start(&format!("mark a.replay --at t{tick}")).unwrap()) {
        Ran::from(mark.wait_with_output().unwrap()).expect(0);
    }
    assert_eq!(names(&sandbox, "home/plans"), ["my-a-2.toml", "my-a-3.toml", "my-a-4.toml", "my-a.toml"]);
    assert_eq!(sandbox.json("mark a.replay --at t1")["marks"].as_array().unwrap().len(), 4);
}

#[test]
fn a_mark_keeps_its_text_unless_it_is_given_another() {
    let sandbox = recorded();
    let text = |arguments: &str| sandbox.json(&format!("mark a.replay --at 1 {arguments}"))["marks"][0]["text"].clone();
    assert_eq!([text("--text first"), text(""), text("--text second")], ["first", "first", "second"]);
}

#[test]
fn a_plan_has_its_records_name_and_not_that_of_the_file() {
    let sandbox = recorded();
    sandbox.write("home/replays/Win%3A 100%25.replay", sandbox.read("a.replay"));
    let plan = sandbox.json("plan latest --slot 1");
    assert!(sandbox.read(plan["file"].as_str().unwrap()).starts_with(b"title = \"Win: 100%\""));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::sandbox::{REDOUBT, wait_for};

    #[test]
    fn modes_and_links_are_respected() {
        let sandbox = recorded();
        let set_mode = |mode| fs::set_permissions(sandbox.path("a.replay"), Permissions::from_mode(mode)).unwrap();
        set_mode(0o600);
        sandbox.ok("mark a.replay --at 1");
        assert_eq!(sandbox.path("a.replay").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        set_mode(0o444);
        sandbox.refused(&format!("{RUN} --out a.replay"), "read-only");

        symlink("real.toml", sandbox.path("link.toml")).unwrap();
        sandbox.ok("plan a.replay --slot 1 --out link.toml");
        assert!(sandbox.path("link.toml").is_symlink() && sandbox.read("real.toml").starts_with(b"title"));

        fs::create_dir_all(sandbox.path("home/replays/automatic")).unwrap();
        symlink("../../../a.replay", sandbox.path("home/replays/automatic/linked.replay")).unwrap();
        sandbox.ok("rename linked kept");
        sandbox.ok("verify kept a.replay");
    }

    #[test]
    fn export_and_new_can_be_run_again_after_a_write_error() {
        let sandbox = recorded();
        // The first is told of the error, and the second is killed by it.
        for (trap, folder) in [("trap '' XFSZ;", "told"), ("", "killed")] {
            for arguments in [format!("export a.replay --out {folder}-a"), format!("new mission {folder}-m")] {
                let line = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" {arguments}");
                let ran = Ran::from(sandbox.program("sh").args(["-c", &line, REDOUBT]).output().unwrap());
                assert_eq!(ran.status, (!trap.is_empty()).then_some(2), "{arguments}: {}", ran.err);
                sandbox.ok(&arguments);
            }
            assert_eq!(names(&sandbox, &format!("{folder}-a")).len(), 7);
        }
    }

    #[test]
    fn ctrl_c_closes_the_record_of_a_run() {
        let sandbox = Sandbox::new();
        sandbox.write("slow.lua", "function on_tick() for _ = 1, 1e5 do end end");
        let mut command = sandbox.command(&format!("{RUN} --script slow.lua --until 9:00:00 --out a.replay"));
        let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_for("the record", || sandbox.path("a.replay").exists().then_some(()));
        sandbox.interrupt(&run);
        assert!(Ran::from(run.wait_with_output().unwrap()).expect(130).out.contains("unfinished at"));
        sandbox.ok("verify a.replay");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_data_folder_may_have_a_name_that_is_not_utf8() {
        use std::os::unix::ffi::OsStrExt;

        let sandbox = Sandbox::new();
        let home = sandbox.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
        sandbox.ok("new mission home/missions/mine");
        sandbox.ok("new ai home/missions/bot");
        fs::rename(sandbox.path("home"), &home).unwrap();
        for arguments in ["test mine", "test bot", "run mine --until 1"] {
            Ran::from(sandbox.command(arguments).env("REDOUBT_HOME", &home).output().unwrap()).expect(0);
        }
    }
}
