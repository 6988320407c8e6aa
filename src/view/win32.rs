//! Puts right what miniquad does on Windows, by taking its window's messages first.
//!
//! It loses a button that is let go outside the window, aborts on a dropped folder, opens the window in pixels of any
//! size, and leaves full screen at the size of the screen.
//!
//! Each unsafe block calls Windows on the window's own thread, with that window, and with structures that outlive the call.

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::mpsc::Sender;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, WindowFromDC,
};
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

/// A frame is drawn inside miniquad's handling of a message, so a change of size waits in the queue as one of these.
const SET_SIZE: u32 = WM_APP;
const SET_FULL_SCREEN: u32 = WM_APP + 1;
const BUTTONS: [(u32, u32); 3] =
    [(WM_LBUTTONDOWN, WM_LBUTTONUP), (WM_RBUTTONDOWN, WM_RBUTTONUP), (WM_MBUTTONDOWN, WM_MBUTTONUP)];

thread_local! {
    static DROPS: OnceCell<Sender<PathBuf>> = const { OnceCell::new() };
    static HELD: Cell<[bool; 3]> = const { Cell::new([false; 3]) };
    /// Where it was, and its style, while it fills the screen.
    static WINDOWED: Cell<Option<(WINDOWPLACEMENT, i32)>> = const { Cell::new(None) };
}

/// All of these are for the thread that draws, once the window is open.
fn window() -> HWND {
    unsafe { WindowFromDC(wglGetCurrentDC()) }
}

/// Gives the window so many pixels, or as many as its screen has room for.
pub fn adopt([width, height]: [i32; 2]) {
    unsafe {
        SetWindowSubclass(window(), Some(receive), 0, 0);
        PostMessageW(window(), SET_SIZE, width as WPARAM, height as LPARAM);
    }
}

pub fn listen_for_drops(sender: Sender<PathBuf>) {
    DROPS.with(|drops| _ = drops.set(sender));
}

pub fn set_full_screen(is_on: bool) {
    unsafe { PostMessageW(window(), SET_FULL_SCREEN, is_on.into(), 0) };
}

unsafe extern "system" fn receive(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    match message {
        WM_DROPFILES => take_drop(wparam as HDROP),
        SET_SIZE => resize(window, wparam as i32, lparam as i32),
        SET_FULL_SCREEN => fill_screen(window, wparam != 0),
        _ => {
            follow_buttons(window, message);
            return unsafe { DefSubclassProc(window, message, wparam, lparam) };
        }
    }
    0
}

/// The window keeps the mouse for as long as a button is down. If it is taken away, they are all let go.
fn follow_buttons(window: HWND, message: u32) {
    if message == WM_CAPTURECHANGED {
        for (_, (_, up)) in HELD.take().into_iter().zip(BUTTONS).filter(|(is_held, _)| *is_held) {
            unsafe { PostMessageW(window, up, 0, 0) };
        }
    }
    let Some(button) = BUTTONS.iter().position(|&(down, up)| message == down || message == up) else { return };
    let (before, mut held) = (HELD.get(), HELD.get());
    held[button] = message == BUTTONS[button].0;
    HELD.set(held);
    match [before, held].map(|buttons| buttons.contains(&true)) {
        [false, true] => drop(unsafe { SetCapture(window) }),
        [true, false] => drop(unsafe { ReleaseCapture() }),
        _ => {}
    }
}

fn take_drop(files: HDROP) {
    for index in 0..unsafe { DragQueryFileW(files, u32::MAX, null_mut(), 0) } {
        let mut name = vec![0; 1 + unsafe { DragQueryFileW(files, index, null_mut(), 0) } as usize];
        let length = unsafe { DragQueryFileW(files, index, name.as_mut_ptr(), name.len() as u32) };
        DROPS.with(|drops| drops.get().map(|drops| drops.send(OsString::from_wide(&name[..length as usize]).into())));
    }
    unsafe { DragFinish(files) };
}

fn screen_of(window: HWND) -> MONITORINFO {
    let mut screen = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    unsafe { GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut screen) };
    screen
}

fn size(area: RECT) -> [i32; 2] {
    [area.right - area.left, area.bottom - area.top]
}

/// It goes in the middle of its screen.
fn resize(window: HWND, width: i32, height: i32) {
    let (mut outer, room) = (RECT { left: 0, top: 0, right: width, bottom: height }, screen_of(window).rcWork);
    unsafe { AdjustWindowRect(&mut outer, GetWindowLongW(window, GWL_STYLE) as u32, 0) };
    let [width, height] = [0, 1].map(|axis| size(outer)[axis].min(size(room)[axis]));
    let (left, top) = (room.left + (size(room)[0] - width) / 2, room.top + (size(room)[1] - height) / 2);
    unsafe { SetWindowPos(window, null_mut(), left, top, width, height, SWP_NOZORDER) };
}

fn fill_screen(window: HWND, is_on: bool) {
    match (is_on, WINDOWED.get()) {
        (true, None) => unsafe {
            let mut place = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
            GetWindowPlacement(window, &mut place);
            let (style, screen) = (GetWindowLongW(window, GWL_STYLE), screen_of(window).rcMonitor);
            WINDOWED.set(Some((place, style)));
            SetWindowLongW(window, GWL_STYLE, style & !(WS_OVERLAPPEDWINDOW as i32));
            SetWindowPos(window, HWND_TOP, screen.left, screen.top, size(screen)[0], size(screen)[1], SWP_FRAMECHANGED);
        },
        (false, Some((place, style))) => unsafe {
            WINDOWED.set(None);
            SetWindowLongW(window, GWL_STYLE, style);
            SetWindowPlacement(window, &place);
            SetWindowPos(window, null_mut(), 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_FRAMECHANGED);
        },
        _ => {}
    }
}
