//! The window: screens, drawing, input and sound.
