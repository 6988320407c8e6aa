//! Takes drops under X11. File managers offer a list of URIs, and miniquad takes only plain paths.
//!
//! The window's `XdndProxy` names a hidden one, so that the messages of a drag come to a connection of our own.

use std::ffi::{OsString, c_ulong};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, WindowClass};
use x11rb::wrapper::ConnectionExt as _;

const VERSION: u32 = 5;
/// The longest list that is read, in units of 4 bytes.
const LIST_WORDS: u32 = 1 << 14;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndProxy, XdndPosition, XdndStatus, XdndDrop, XdndFinished, XdndSelection, XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

/// Does nothing unless this thread draws through GLX, which leaves drops to miniquad.
pub fn listen(sender: Sender<PathBuf>) {
    // SAFETY: the signature is that of GL/glx.h, and it may be called at any time.
    let drawable = unsafe {
        let gl = libloading::Library::new("libGL.so.1").ok();
        gl.and_then(|gl| Some(gl.get::<unsafe extern "C" fn() -> c_ulong>("glXGetCurrentDrawable").ok()?()))
    };
    if let Some(drawable) = drawable.filter(|&drawable| drawable != 0) {
        std::thread::spawn(move || serve(drawable as u32, &sender));
    }
}

fn serve(drawable: u32, sender: &Sender<PathBuf>) -> Result<()> {
    let (server, screen) = x11rb::connect(None)?;
    let atoms = Atoms::new(&server)?.reply()?;
    // miniquad does not tell its window's id. A client counts its ids upwards, and the window came before its drawable.
    let takes_drops = |&id: &u32| {
        let cookie = server.get_property(false, id, atoms.XdndAware, AtomEnum::ATOM, 0, 1);
        cookie.is_ok_and(|cookie| cookie.reply().is_ok_and(|reply| reply.value_len > 0))
    };
    let window =
        (drawable & !server.setup().resource_id_mask..=drawable).rev().find(takes_drops).context("no window")?;
    let (proxy, root) = (server.generate_id()?, server.setup().roots[screen].root);
    server.create_window(0, proxy, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    server.change_property32(PropMode::REPLACE, proxy, atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
    for id in [proxy, window] {
        server.change_property32(PropMode::REPLACE, id, atoms.XdndProxy, AtomEnum::WINDOW, &[proxy])?;
    }

    let tell = |source: u32, kind: u32, data: [u32; 5]| {
        server.send_event(false, source, EventMask::NO_EVENT, ClientMessageEvent::new(32, source, kind, data)).map(drop)
    };
    let mut dropper = 0;
    loop {
        server.flush()?;
        match server.wait_for_event()? {
            Event::ClientMessage(message) if message.type_ == atoms.XdndPosition => {
                tell(message.data.as_data32()[0], atoms.XdndStatus, [window, 1, 0, 0, atoms.XdndActionCopy])?;
            }
            Event::ClientMessage(message) if message.type_ == atoms.XdndDrop => {
                let [source, _, time, ..] = message.data.as_data32();
                dropper = source;
                server.convert_selection(proxy, atoms.XdndSelection, atoms.UriList, atoms.XdndSelection, time)?;
            }
            Event::SelectionNotify(_) => {
                let list = server.get_property(true, proxy, atoms.XdndSelection, AtomEnum::ANY, 0, LIST_WORDS)?;
                let paths = paths(&list.reply()?.value);
                let (is_taken, action) = if paths.is_empty() { (0, 0) } else { (1, atoms.XdndActionCopy) };
                tell(dropper, atoms.XdndFinished, [window, is_taken, action, 0, 0])?;
                paths.into_iter().try_for_each(|path| sender.send(path))?;
            }
            _ => {}
        }
    }
}

/// Of each `file://HOST/PATH` in a list.
fn paths(list: &[u8]) -> Vec<PathBuf> {
    let path = |line: &[u8]| {
        let after_scheme = line.strip_prefix(b"file://")?;
        let escaped = &after_scheme[after_scheme.iter().position(|&byte| byte == b'/')?..];
        Some(OsString::from_vec(percent_encoding::percent_decode(escaped).collect()).into())
    };
    list.split(|byte| b"\r\n\0".contains(byte)).filter_map(path).collect()
}
