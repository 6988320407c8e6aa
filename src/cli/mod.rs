//! Arguments and printing.
