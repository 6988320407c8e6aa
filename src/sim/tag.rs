//! The name under which a script keeps a button, a drawing or a change of rules.

use serde::{Deserialize, Serialize};

use super::{Refusal, Slot, is_default, limits};

/// Each script has its own names, and may use one for several slots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    pub script: String,
    pub name: String,
    /// None for everyone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: Option<Slot>,
}

impl Tag {
    /// Whether removing this removes `other`: with no slot, it stands for all of its name.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.name == other.name && self.script == other.script && (self.slot.is_none() || self.slot == other.slot)
    }

    pub fn is_for(&self, slot: Option<Slot>) -> bool {
        self.slot.is_none() || self.slot == slot
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        Refusal::Full.unless(self.name.len() <= limits::NAME_BYTES && self.script.len() <= limits::TEXT_BYTES)
    }
}
