//! The `.replay` file: its format, recording, playback and seeking, and the player's library.
