//! Dropping files on the window, as a file manager does under X11.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

use crate::harness::{Game, poll};

fn drop_on(game: &Game, uris: &str) -> anyhow::Result<()> {
    let (server, screen) = x11rb::connect(Some(&game.display))?;
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (root, source) = (server.setup().roots[screen].root, server.generate_id()?);
    let number = |window: u32, name: &str| {
        server.get_property(false, window, atom(name), AtomEnum::ANY, 0, 1).ok()?.reply().ok()?.value32()?.next()
    };
    let is_shown =
        |window: u32| server.get_window_attributes(window).unwrap().reply().unwrap().map_state == MapState::VIEWABLE;
    let windows = server.query_tree(root)?.reply()?.children;
    let window = windows.into_iter().find(|&it| is_shown(it) && number(it, "XdndAware").is_some()).expect("a window");
    let proxy = number(window, "XdndProxy").unwrap_or(window);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    server.set_selection_owner(source, atom("XdndSelection"), 0_u32)?;
    let tell = |kind, data: [u32; 5]| {
        server.send_event(false, proxy, EventMask::NO_EVENT, ClientMessageEvent::new(32, window, atom(kind), data))
    };
    // The list may be asked for at any stage.
    let is_accepted = |kind| loop {
        server.flush().unwrap();
        match poll(|| server.poll_for_event().unwrap()).expect("an answer") {
            Event::SelectionRequest(SelectionRequestEvent { requestor, selection, target, property, time, .. }) => {
                assert_eq!(target, atom("text/uri-list"));
                server.change_property8(PropMode::REPLACE, requestor, property, target, uris.as_bytes()).unwrap();
                let response_type = SELECTION_NOTIFY_EVENT;
                let answer =
                    SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
                server.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
            }
            Event::ClientMessage(it) => return it.type_ == atom(kind) && it.data.as_data32()[..2] == [window, 1],
            _ => {}
        }
    };
    tell("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0])?;
    tell("XdndPosition", [source, 0, 100 << 16 | 100, 0, atom("XdndActionCopy")])?;
    assert!(is_accepted("XdndStatus"));
    tell("XdndDrop", [source, 0, 0, 0, 0])?;
    assert!(is_accepted("XdndFinished"));
    Ok(())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn packs_that_are_dropped_on_the_mods_screen_are_installed() {
    let mut game = Game::new();
    for (name, file) in [("one", "a gift é.redoubt"), ("two", "two.zip")] {
        game.output(&["new", "mod", name]);
        game.output(&["pack", name, "--out", file]);
    }
    game.write_settings("tutorial_offered = true");
    game.launch(&[]);
    game.click("Mods");
    let home = game.home().display();
    let uris = format!("# Two packs\r\nfile://{home}/a%20gift%20%C3%A9.redoubt\r\nfile://localhost{home}/two.zip\r\n");
    drop_on(&game, &uris).unwrap();
    game.until_text("Installed Two");
    assert!(game.home().join("missions/one.redoubt").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_record_or_a_pack_opens_when_it_is_dropped_on_a_battle_or_is_the_only_argument() {
    let mut game = crate::viewer::with_record();
    game.output(&["new", "mod", "gift"]);
    game.output(&["pack", "gift"]);
    game.launch(&["a.replay"]);
    game.until_screen("viewer");
    game.launch(&["gift.redoubt"]);
    assert_eq!(game.until_text("Installed Gift").screen(), "mods");

    let long = format!("{0}/{0}/a.replay", "long".repeat(40));
    game.output(&["clip", "a.replay", "--out", &long]);
    game.launch(&["play", "duel", "--slot", "2=idle"]);
    for (file, screen, words) in [
        ("counter.lua", "battle", "neither a record nor a pack"),
        (&long, "viewer", "0:20"),
        ("gift", "mods", "Updated"),
    ] {
        drop_on(&game, &format!("file://{}/{file}\r\n", game.home().display())).unwrap();
        game.until(file, |frame| frame.screen() == screen && frame.shows(words));
    }
    game.keys("Escape Escape");
    game.until_screen("battle");
}
