//! Changes that scripts make to the rules in play. They are saved; the rules that follow from them are not.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::orders::short;
use super::{Blame, Fort, Refusal, Rules, Slot, Tag, Tweak, World, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub tag: Tag,
    /// By keys such as `weapons.mortar.reload_seconds`.
    pub changes: BTreeMap<String, Tweak>,
}

impl Modifier {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        self.tag.check()?;
        Refusal::Full.unless(self.changes.len() <= limits::LIST_ITEMS)?;
        short(self.changes.values().filter_map(|tweak| if let Tweak::Text(text) = tweak { Some(text) } else { None }))
    }
}

impl World {
    /// Those of a slot, or with none, those that hold for everyone.
    pub fn rules_of(&self, slot: Option<Slot>) -> &Arc<Rules> {
        slot.and_then(|slot| self.fort(slot)).map_or(&self.rules, |fort| &fort.rules)
    }

    /// Those of whoever's weapon or device it was.
    pub fn rules_behind(&self, blame: Blame) -> &Arc<Rules> {
        self.rules_of(blame.owner.or(blame.by))
    }

    pub fn is_modified(&self) -> bool {
        !self.modifiers.is_empty()
    }

    pub(super) fn modify(&mut self, modifier: Modifier) -> Result<(), Refusal> {
        let mut modifiers = self.modifiers.clone();
        match modifiers.iter_mut().find(|old| old.tag == modifier.tag) {
            Some(old) => *old = modifier,
            None => modifiers.push(modifier),
        }
        self.change_modifiers(modifiers)
    }

    pub(super) fn drop_modifiers(&mut self, tag: &Tag) -> Result<(), Refusal> {
        self.change_modifiers(self.modifiers.iter().filter(|old| !tag.covers(&old.tag)).cloned().collect())
    }

    fn change_modifiers(&mut self, modifiers: Vec<Modifier>) -> Result<(), Refusal> {
        if modifiers == self.modifiers {
            return Ok(());
        }
        let (common, by_slot) = self.modified(&modifiers)?;
        for (fort, rules) in self.forts.iter_mut().zip(by_slot) {
            fort.take_rules(rules);
        }
        self.rules = common;
        self.modifiers = modifiers;
        Ok(())
    }

    /// The rules for everyone, and those of each fort.
    pub(super) fn modified(&self, modifiers: &[Modifier]) -> Result<(Arc<Rules>, Vec<Arc<Rules>>), Refusal> {
        Refusal::Full.unless(modifiers.len() <= limits::LIST_ITEMS)?;
        let for_slot = |slot: Option<Slot>| {
            let holding = modifiers.iter().filter(|modifier| modifier.tag.is_for(slot));
            let changes = holding.flat_map(|modifier| {
                modifier.changes.iter().map(|(key, tweak)| (key.as_str(), tweak, modifier.tag.slot.is_some()))
            });
            let rules = Rules::tweaked(&self.first_rules, changes.collect()).ok_or(Refusal::BadRules)?;
            Ok(Rules::workable(rules, self.simulation))
        };
        let common = for_slot(None)?;
        let by_slot = self.forts.iter().map(|fort| {
            let has_own = modifiers.iter().any(|modifier| modifier.tag.slot == Some(fort.slot));
            if has_own { for_slot(Some(fort.slot)) } else { Ok(common.clone()) }
        });
        by_slot.collect::<Result<_, _>>().map(|by_slot| (common, by_slot))
    }
}

impl Fort {
    /// Each piece keeps its share of health.
    fn take_rules(&mut self, rules: Arc<Rules>) {
        let old = std::mem::replace(&mut self.rules, rules.clone());
        if old.physics == rules.physics
            && old.building == rules.building
            && old.materials == rules.materials
            && old.devices == rules.devices
        {
            return;
        }
        for strut in self.struts.iter_mut() {
            strut.condition.damage *= rules[strut.material].health / old[strut.material].health;
        }
        for device in &mut self.devices {
            device.condition.damage *= rules[device.kind].health / old[device.kind].health;
        }
        self.wake_all();
    }
}
