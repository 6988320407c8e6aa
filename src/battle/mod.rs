//! A world and its scripts: order, step, capture, restore, hash.
