//! Tests of reading content.
