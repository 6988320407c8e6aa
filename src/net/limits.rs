//! What one peer may ask of another, and how long each waits. docs/limits.md lists these.

use std::time::Duration;

use anyhow::{Result, ensure};

/// Players and spectators together.
pub const MEMBERS: usize = 32;
/// Members, and callers who have yet to show an invite.
pub const CONNECTIONS: usize = 96;
pub const NAME_CHARS: usize = 24;
pub const CHAT_CHARS: usize = 300;
/// What a guest says of a desync.
pub const REPORT_CHARS: usize = 450;
/// A notice, or the reason for a refusal.
pub const NOTICE_CHARS: usize = 600;
pub const GUEST_MESSAGE_BYTES: usize = 2_000;
/// The host's messages carry keyframes.
pub const HOST_MESSAGE_BYTES: usize = 64_000_000;
/// What a guest holds of the host's messages before it has played them.
pub const BACKLOG_BYTES: usize = 256_000_000;
pub const MESSAGES_PER_SECOND: u32 = 200;
pub const MESSAGE_BURST: u32 = 1_000;
pub const CHAT_PER_SECOND: u32 = 1;
pub const CHAT_BURST: u32 = 8;
/// One guest's orders that are waiting for their tick.
pub const HELD_ORDERS: usize = 1_000;

/// A guest that says nothing for this long is dropped.
pub const SILENCE: Duration = Duration::from_secs(5);
/// In a lobby no fort is waiting, so a guest that is busy drawing a map gets longer.
pub const LOBBY_SILENCE: Duration = Duration::from_secs(30);
/// A guest that has lost the host calls again for this long.
pub const REDIAL: Duration = Duration::from_secs(20);
/// How long the last words of a battle get to arrive.
pub const LINGER: Duration = Duration::from_secs(5);

pub(super) fn check_size(bytes: usize, limit: usize) -> Result<()> {
    ensure!(bytes <= limit, "a message of {bytes} bytes is past the limit of {limit}");
    Ok(())
}
