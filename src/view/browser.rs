//! What the game and its page say to each other: lines of JSON, on standard output and input. The other end is in web/.
//! On a desktop there is no page, and nothing here has any effect.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Request<'a> {
    /// Before the window opens.
    SmoothEdges(bool),
    Download(&'a Path),
    /// Lets the player choose files with this ending. They come as a drop does.
    Pick(&'a str),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    /// In a folder that is not kept.
    Dropped(Vec<PathBuf>),
    /// What follows `#` in the page's address.
    Link(String),
    /// No frames have been drawn since the page went out of sight.
    WasHidden,
    /// Another tab is to have the files, so each screen must put its work away.
    Leaving,
    /// The browser has its own ways in and out.
    FullScreen(bool),
}

pub fn ask(request: Request) {
    if cfg!(web)
        && let Ok(line) = serde_json::to_string(&request)
    {
        println!("{line}");
    }
}

/// Since the last frame.
pub fn news() -> Vec<News> {
    if !cfg!(web) {
        return Vec::new();
    }
    std::io::stdin().lock().lines().map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok()).collect()
}

/// For a file that the player is to take elsewhere. Returns where to find it, to follow such words as "It is in".
pub fn hand_out(path: &Path) -> String {
    ask(Request::Download(path));
    match path.file_name().filter(|_| cfg!(web)) {
        Some(name) => format!("your downloads, as {}", name.display()),
        None => path.display().to_string(),
    }
}
