//! Lua source: the modules that it names, its syntax errors, and any bytes at all.

use std::sync::Arc;

use mlua::Lua;

use super::spoil::{fuzz, refusal, spoil_bytes, spoil_data};
use super::{assert_refused, open_with};
use crate::author::lint::lint;
use crate::battle::tests::folder;
use crate::battle::{Battle, Keyframe, Mode, first_difference, prepare, reload};
use crate::content::tokens::{Token, line_at, tokens};
use crate::content::{Finder, Request, Setup, Sources, Who, text};
use crate::sim::Slot;

fn with_script(source: &str, modules: &[&str]) -> anyhow::Result<Setup> {
    let main = [("mission.toml", "[[slot]]\n[[slot]]\nplayer = 'idle'"), ("mission.lua", source)];
    open_with(&Vec::from_iter(modules.iter().map(|path| (*path, "")).chain(main)), |_| ())
}

#[test]
fn a_program_holds_what_its_top_level_loads_and_what_it_names_and_nothing_else() {
    let main = "require('made.' .. 'up')\nfunction on_tick() pcall(require, 'late/one') require '../outside' end";
    let setup = with_script(main, &["made/up.lua", "late/one/init.lua", "private.lua"]).unwrap();
    assert!(setup.scripts[0].program.files.keys().eq(["late/one/init.lua", "made/up.lua", "mission.lua"]));
}

#[test]
fn a_callback_finds_a_module_however_its_literal_is_written() {
    for (call, path) in [
        ("require 'requirements'", "requirements.lua"),
        ("require [==[part]==]", "part.lua"),
        ("require( -- the part\n'part')", "part.lua"),
        ("require '.lib..part'", "lib/part.lua"),
        ("load [[ require 'part' ]]()", "part.lua"),
    ] {
        let setup = with_script(&format!("function on_start() {call} end"), &[path]).unwrap();
        assert_eq!(Battle::start(Arc::new(setup)).unwrap().take_report().lines, [], "{call}");
    }
}

#[test]
fn a_syntax_error_is_one_short_line_that_names_its_cause() {
    for (source, words) in [
        ("#!/usr/bin/lua\nx = = 1", "mission.lua:2: unexpected symbol near '='"),
        ("\nlog(“hello”)", "curly quotes"),
        ("x\u{a0}= 1", "no-break space"),
        ("x = 'a\\\nb\n", "mission.lua:2: unfinished string"),
    ] {
        assert_refused(with_script(source, &[]), words);
    }
    assert!(with_script(&format!("x = '{}\n", "a".repeat(100_000)), &[]).unwrap_err().to_string().len() < 1_000);
}

const SOUND: &str = r#"local sequence, part = require "sequence", require('part')
--[==[ a comment ]] with 'quotes' ]==]
local words = { "é\"\\", '\z
  \u{1F4A5}', [[
long]], 0x1p4, 1e-3 } -- require "../secret"
events.on("built", { slot = 1, name = "core" }, function(event) log(event.what) end)
sequence("story", { { "arm", say = words[1], wait = 0.01 }, { "rest", wait = 9 } })
function on_start() data.late = { pcall(require, "lib.late"), load("return ...")(part) } end
function on_tick(tick) data[tick] = ("%s %d"):format(words[tick], world.count { kind = "strut" }) end
"#;

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"\"", b"'", b"\\", b"[[", b"]]", b"[=[", b"]=]", b"--", b"--[[", b"\r", b"\n", b"\n\r", b"\0", b"\xff", b"\xe2\x80",
    b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x1bLua", b"#", b"(", b"{", b".", b"/", b"../", b"C:", b" end ",
    b" require", b" require '../secret' ", b" require 's' ", b" require 'part' ", b" error(words) ", b" error '\\n\\27' ",
    b" function on_strat() end ", b" world.devise 'cor' ", b" goto on ", b" <close> ", "“ ".as_bytes(),
];

/// Lua itself is the oracle: a sign that is put after source that compiles is the last token, on the line that Lua blames.
fn assert_tokens_agree_with_lua(source: &[u8]) {
    let (lua, marked) = (Lua::new(), [source, b"\n?"].concat());
    let text = String::from_utf8_lossy(&marked);
    let last = tokens(&text).last();
    if lua.load(source).into_function().is_ok() {
        let (token, offset) = last.unwrap();
        let message = lua.load(&marked).set_name("=s").into_function().unwrap_err().to_string();
        assert_eq!(token, Token::Sign('?'));
        assert!(message.contains(&format!(" s:{}: ", line_at(&text, offset))), "{message}");
    }
}

/// Says whether the script is still running after two ticks.
fn assert_plays_and_restores(setup: Arc<Setup>) -> bool {
    let mut battle = Battle::start(setup.clone()).unwrap();
    (0..2).for_each(|_| battle.step());
    for (_, error) in battle.errors() {
        assert!(error.message.len() < 5_000 && !error.message.contains(char::is_control), "{:?}", error.message);
    }
    assert!(battle.take_report().lines.iter().all(|line| line.text != "leaked"));
    let keyframe = Keyframe::decode(&battle.capture().encode()).unwrap();
    assert_eq!(first_difference(&mut battle, &mut Battle::restore(setup, &keyframe, Mode::Playback).unwrap()), None);
    battle.errors().next().is_none()
}

#[test]
fn spoilt_source_is_refused_in_one_line_or_else_linted_played_and_restored() {
    let folder = folder(&[("secret.lua", "log 'leaked'"), ("m/s.lua", ""), ("m/lib/late.lua", "return 1")]);
    let (main, part) = (folder.path().join("m/s.lua"), folder.path().join("m/part.lua"));
    let slots = Slot::all().take(2).map(|slot| (slot, Who::Idle)).collect();
    let setup = prepare(&Request { slots, scripts: vec![main.clone()], ..Request::new("duel", 1) }).unwrap();
    fuzz(["refused", "stopped", "running"], |random| {
        let mut files = [(&main, SOUND), (&part, "local name = ... -- its own\nreturn { name }\n")];
        files.rotate_left((random.below(4) == 0).into());
        std::fs::write(files[0].0, spoil_bytes(files[0].1, PIECES, random)).unwrap();
        std::fs::write(files[1].0, files[1].1).unwrap();
        assert_tokens_agree_with_lua(&Finder::for_file(&main).unwrap().source("s.lua").unwrap().unwrap());
        match reload(&setup, &Sources { scripts: vec![main.clone()], ..Sources::default() }) {
            Ok(reloaded) => {
                assert!(lint(&reloaded.setup).iter().all(|warning| warning.len() < 2_000));
                if assert_plays_and_restores(Arc::new(reloaded.setup)) { "running" } else { "stopped" }
            }
            Err(error) => refusal(&error, "s.lua:"),
        }
    });
}

const CARRIED: &str = r#"{
  "way": "coast",
  "metal": 120.5,
  "fort": [{ "device": "mine", "at": [-17, 0] }, { "joint": "a", "at": [2, 0] }],
  "flags": { "won": true, "lost": null, "count": 3 },
  "days": 4
}"#;

#[test]
fn spoilt_carried_data_is_refused_or_else_given_to_a_script_and_restored() {
    let script = "function on_start() data.given = mission.carried mission.carry(mission.carried) end";
    let sound = with_script(script, &[]).unwrap();
    fuzz(["refused", "played"], |random| {
        let setup = Setup { carried: Some(text::decode(&spoil_data(CARRIED, random))), ..sound.clone() };
        if let Err(error) = setup.validate() {
            return refusal(&error, "what is carried");
        }
        assert_plays_and_restores(Arc::new(setup));
        "played"
    });
}
