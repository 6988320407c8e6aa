//! What Windows forbids: some names, and moving a file that another program has open.

use std::io;
use std::path::{Component, Path};

use anyhow::{Result, bail};

use super::lock;

const FORBIDDEN: &str = ":*?\"<>|";
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// Whether Windows takes a file's name for that of a device, as it does `con`, `NUL.txt` and `com1`.
pub fn is_device_name(name: &str) -> bool {
    let word = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    let port = word.strip_prefix("com").or(word.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*word)
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Refuses a path at which Windows would write to a device, to a hidden stream, or under another name.
pub(super) fn check_names(path: &Path) -> Result<()> {
    for part in path.components() {
        let Component::Normal(name) = part else { continue };
        let name = name.to_string_lossy();
        let why = match name.chars().find(|&letter| FORBIDDEN.contains(letter) || letter < ' ') {
            Some(letter) => format!("allows no {letter:?} in a name"),
            None if is_device_name(&name) => format!("keeps the name {name:?} for a device"),
            None if name.ends_with(['.', ' ']) => "allows no name to end in a dot or a space".into(),
            None => continue,
        };
        bail!("{}: Windows {why}; choose another", path.display());
    }
    Ok(())
}

pub(super) fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}

/// A virus scanner or an indexer opens each new file for a moment, so this tries again for a while.
pub(super) fn when_free<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut denial = None;
    let done = lock::patiently(|| match work() {
        Err(error) if is_in_use(&error) || cfg!(windows) && error.raw_os_error() == Some(ACCESS_DENIED) => {
            denial = Some(error);
            Ok(None)
        }
        result => result.map(Some),
    });
    let advice = |denial: io::Error| format!("another program may have it open; close that and try again ({denial})");
    done?.ok_or_else(|| io::Error::new(io::ErrorKind::ResourceBusy, denial.map(advice).unwrap_or_default()))
}
