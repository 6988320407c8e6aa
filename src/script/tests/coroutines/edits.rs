//! What an edit does to a coroutine that is waiting.

use super::tasks::with_tasks;
use super::{PLACES, TICKS, programs};
use crate::script::tests::edits::carried;
use crate::script::tests::{script, step};

const STORY: &str = "local function word() return 'old' end
local function pause(ticks) task.wait(ticks / 60) end
local function scene(number)
  pause(2)
  say('scene', number, word())
end
task.spawn(function()
  for number = 1, 3 do scene(number) end
end)";

/// Plays three ticks, edits, and plays on. Returns the later log, the reports, and since when old code has run.
fn edit(source: &str, edits: &[(&str, &str)]) -> (Vec<String>, Vec<String>, Option<u32>) {
    let edited = edits.iter().fold(source.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replacen(old, new, 1)
    });
    let (mut vm, reports) = carried(&mut with_tasks(source).play(3).unwrap(), &with_tasks(&edited));
    let since = vm.capture().old_code_since();
    (4..=9).for_each(|tick| _ = step(&mut vm, tick).unwrap());
    assert_eq!(vm.capture().old_code_since(), None, "it has finished");
    (vm.take_log(), reports, since)
}

fn old_code(line: u32, tick: u32) -> String {
    format!(
        "main.lua[old]:{line}: a coroutine waits here in a function that the edit changed or displaced, so this call, \
        entered at 0:00 (t{tick}), finishes in the old code"
    )
}

#[test]
fn a_frame_whose_code_is_unchanged_goes_on_in_the_new_file() {
    let (log, reports, since) =
        edit(STORY, &[("local function word() return 'old'", "\n\nlocal function word() return 'new'")]);
    assert_eq!((log, reports, since), (vec!["4 scene 2 new".into(), "6 scene 3 new".into()], vec![], None));
}

#[test]
fn a_frame_that_was_edited_finishes_in_its_old_code_and_calls_the_new() {
    let (log, reports, since) = edit(STORY, &[("'old'", "'new'"), ("'scene'", "'act'")]);
    assert_eq!(
        (log, reports, since),
        (vec!["4 scene 2 new".into(), "6 act 3 new".into()], vec![old_code(5, 2)], Some(2))
    );

    let (log, reports, since) = edit(STORY, &[("1, 3", "1, 9"), ("ticks / 60", "ticks / 120")]);
    assert_eq!((log, since), (vec!["4 scene 2 old".into(), "5 scene 3 old".into()], Some(0)));
    let taken = "main.lua:8: this task is taken for an edit of one that has begun, so it does not begin again";
    assert_eq!(reports, [taken.into(), old_code(3, 2), old_code(9, 0)]);
}

#[test]
fn old_code_keeps_what_it_uses_that_the_edit_removed() {
    let source = STORY.replace(
        "local function word() return 'old' end",
        "local calls = { 0 } local function word() calls[1] = calls[1] + 1; return calls[1] end",
    );
    let (log, reports, _) = edit(&source, &[(", word())", ")")]);
    assert_eq!(log, ["4 scene 2 2", "6 scene 3"]);
    assert_eq!(
        reports,
        [old_code(5, 2), "main.lua:calls is gone, so only the old code has what play did to it".into()]
    );
}

#[test]
fn old_code_keeps_the_functions_that_it_made_and_shares_its_locals_with_them() {
    let source = "local function story()
          local count = 0
          local function add() count = count + 1 end
          for _ = 1, 3 do task.wait(2 / 60); add(); say(count) end
        end
        task.spawn(story)";
    let (log, ..) = edit(
        source,
        &[("local function add() count = count + 1 end", "local function a() end local function add() count = 9 end")],
    );
    assert_eq!(log, ["4 2", "6 3"]);
    // Its own instructions are the same, but the new `add` has no use for `count`.
    let (log, reports, _) = edit(
        &source.replace("local count", "local other = 0; data.f = function() return other end; local count"),
        &[("count = count + 1", "")],
    );
    assert_eq!((log, reports.last()), (vec!["4 2".into(), "6 3".into()], Some(&old_code(5, 0))));
}

#[test]
fn a_task_that_an_edit_adds_begins_and_one_that_it_removes_ends() {
    let (log, reports, _) = edit(STORY, &[("task.spawn(", "task.spawn(say, 'added') task.spawn(")]);
    assert_eq!((log, reports), (vec!["4 added".into(), "4 scene 2 old".into(), "6 scene 3 old".into()], vec![]));

    for wait in ["task.wait(0.1)", "task.event 'hit'", "task.all(function() task.wait(0.1); say 'child' end)"] {
        let (log, reports, _) =
            edit(&format!("task.spawn(function() {wait}; say 'woken' end)"), &[("task.spawn(", "_ = task, (")]);
        assert_eq!(log, [""; 0], "{wait}");
        let ended = "main.lua[old]:2: the task here is no longer spawned, so it ends where it waits";
        assert!(reports.contains(&ended.into()) && !reports.concat().contains("<timers"), "{reports:?}");
    }
}

#[test]
fn a_task_of_another_name_is_not_taken_for_an_edit_of_one_that_has_gone() {
    let source = "local function rain() while true do task.wait(2 / 60); say 'rain' end end
        local function ending() say 'end' end
        task.spawn(rain)";
    let (log, reports, _) = edit(source, &[("spawn(rain)", "spawn(ending)")]);
    assert_eq!(log, ["4 end"]);
    assert_eq!(reports[1], "main.lua[old]:2: the task main.lua:rain is no longer spawned, so it ends where it waits");
}

#[test]
fn a_report_of_a_timer_that_spawns_a_task_names_the_authors_line() {
    let (_, reports, _) = edit("timer.after(0, task.spawn, function() say 'old' end)", &[("'old'", "'new'")]);
    let taken = "main.lua:2: this timer is taken for an edit of one that has fired or was removed, so it will not run";
    assert_eq!(reports, [taken]);
}

#[test]
fn old_code_keeps_its_name_and_a_function_that_it_has_handed_on() {
    let source = "local function story() task.till(function() return os.clock() > 0.09 end); say 'done' end
        task.spawn(story)";
    let edits = [("task.till(function() return os.clock() > 0.09 end)", "task.wait(9)")];
    assert_eq!(edit(source, &edits), (vec!["6 done".into()], vec![old_code(2, 0)], Some(0)));
    let (mut vm, _) =
        carried(&mut with_tasks(source).play(3).unwrap(), &with_tasks(&source.replace(edits[0].0, edits[0].1)));
    assert_eq!(vm.variables()["$coroutines"]["story"]["at"], "main.lua[old]:2");
}

#[test]
fn a_loop_over_a_list_whose_items_have_moved_is_reported() {
    let source = "function a() task.wait(2 / 60) end function b() task.wait(3 / 60) end
        local scenes = { a, b, { 1 }, { 2 } }
        task.spawn(function() for _, scene in ipairs(scenes) do pcall(scene) end end)";
    let report = "main.lua:4: a coroutine waits here in a loop beside main.lua:scenes, whose items the edit added to, \
        removed or moved; it goes on by position";
    for moved in [("a, b", "b"), ("a, b", "b, a"), ("{ 1 }, { 2 }", "{ 2 }, { 1 }")] {
        assert_eq!(edit(source, &[moved]).1, [report], "{moved:?}");
    }
    assert_eq!(edit(source, &[("{ 2 }", "{ 3 }")]).1, [""; 0]);
}

#[test]
fn old_code_is_reported_again_at_the_next_edit() {
    let [first, second] = ["'act'", "'part'"].map(|word| with_tasks(&STORY.replace("'scene'", word)));
    let (mut vm, _) = carried(&mut with_tasks(STORY).play(3).unwrap(), &first);
    assert_eq!(carried(&mut vm, &second).1, [old_code(5, 2)]);
}

#[test]
fn any_stack_goes_on_the_same_through_an_edit_that_changes_only_its_code() {
    for source in [PLACES.to_owned()].into_iter().chain((0..8).map(programs::random)) {
        let whole = script(&source).log(TICKS);
        // Neither shifts a line, which errors show.
        for edited in [
            source.clone() + " -- a comment",
            source
                .replace("function(...)", "function(...) local _ = 1;")
                .replace("function()", "function() local _ = 1;"),
        ] {
            let mut vm = script(&source).play(6).unwrap();
            let mut log = vm.take_log();
            (vm, _) = carried(&mut vm, &script(&edited));
            (7..=TICKS).for_each(|tick| _ = step(&mut vm, tick).unwrap());
            log.extend(vm.take_log().iter().map(|line| line.replace("[old]", "").replace("[OLD]", "")));
            assert_eq!(log, whole, "{edited}");
        }
    }
}
