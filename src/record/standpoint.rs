//! How the player had the window when a battle was saved, so that it goes on looking the same. Play does not depend on it.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::sim::{Id, Slot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standpoint {
    /// The fort that the controls worked.
    pub slot: Option<Slot>,
    /// Of the view, in metres.
    pub centre: [f32; 2],
    pub height: f32,
    /// The digit of each weapon that is in no group.
    pub digits: Vec<(Id, u8)>,
}

impl Record {
    /// As the file has it, which may be anything.
    pub fn standpoint(&self) -> Option<&Standpoint> {
        self.standpoint.as_ref()
    }
}
