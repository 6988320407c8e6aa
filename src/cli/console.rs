//! On Windows the packaged game has no console of its own, so that a double click opens none.

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::core::w;

fn is_connected(stream: STD_HANDLE) -> bool {
    // SAFETY: both take any value, and say so if it is no good.
    unsafe { GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN }
}

/// Takes that of the shell that started it, if one did. What has been redirected stays so.
pub fn attach() {
    let given = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].into_iter().filter(|&it| is_connected(it));
    // SAFETY: the handles are this process's own, and nothing has used them yet.
    unsafe {
        let given: Vec<_> = given.map(|stream| (stream, GetStdHandle(stream))).collect();
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (stream, handle) in given {
            SetStdHandle(stream, handle);
        }
    }
}

/// Shows an error in a box, if there is nowhere to print it.
pub fn show_if_unheard(text: &str) {
    if !is_connected(STD_ERROR_HANDLE) {
        let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
        // SAFETY: both texts end in a zero.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), w!("Redoubt"), MB_ICONERROR) };
    }
}
