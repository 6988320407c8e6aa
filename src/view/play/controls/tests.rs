//! Gestures, as far as the orders that they give.
