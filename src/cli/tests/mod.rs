//! Tests of the command line that need no process of their own. The rest are in tests/cli.

#[cfg(feature = "view")]
mod examples;
mod orders;
