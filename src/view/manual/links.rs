//! How the kinds of some rules bear on one another: what unlocks what, and what counters what.

use crate::sim::{DeviceTypeId, Rules, What};

/// One row of the tree of tech.
pub struct Tier {
    /// None for what a fort has from the start.
    pub tech: Option<DeviceTypeId>,
    pub depth: u8,
    /// Other than further tech, which has rows of its own below.
    pub unlocks: Vec<What>,
}

/// Each row comes after the one that leads to it.
pub fn tiers(rules: &Rules) -> Vec<Tier> {
    let mut tiers = Vec::new();
    let mut pending = vec![(None, 0)];
    while let Some((tech, depth)) = pending.pop() {
        let mut unlocks = Vec::new();
        let mut further = Vec::new();
        for what in rules.kinds().filter(|&what| what.is_buildable(rules) && unlocked_by(rules, what) == tech) {
            match what {
                What::Device(kind) if rules.is_tech(kind) => further.push((Some(kind), depth + 1)),
                _ => unlocks.push(what),
            }
        }
        pending.extend(further.into_iter().rev());
        tiers.push(Tier { tech, depth, unlocks });
    }
    tiers
}

/// The last tech on the way to it.
fn unlocked_by(rules: &Rules, what: What) -> Option<DeviceTypeId> {
    let What::Device(kind) = what else { return None };
    let base = rules.base_of(&rules[kind]).filter(|&base| rules.is_tech(base));
    base.or_else(|| rules.lineage(kind).find_map(|kind| rules.device_named(&rules[kind].needs)))
}

pub fn counters(rules: &Rules, what: What) -> Vec<What> {
    let weapon = if let What::Device(kind) = what { rules[kind].weapon.as_ref() } else { None };
    weapon.iter().flat_map(|weapon| &weapon.countered_by).filter_map(|name| rules.named(name)).collect()
}

/// The other kinds that a page leads to, under headings.
pub fn related(rules: &Rules, what: What) -> [(&'static str, Vec<What>); 5] {
    let kind = if let What::Device(kind) = what { Some(kind) } else { None };
    let devices = |kinds: Vec<DeviceTypeId>| kinds.into_iter().map(What::Device).collect();
    let answers = rules.kinds().filter(|&other| other.is_buildable(rules) && counters(rules, other).contains(&what));
    [
        ("Needs", devices(kind.and_then(|kind| rules.device_named(&rules[kind].needs)).into_iter().collect())),
        ("Made from", devices(kind.and_then(|kind| rules.base_of(&rules[kind])).into_iter().collect())),
        ("Upgrades to", devices(kind.into_iter().flat_map(|kind| rules.upgrades_of(kind)).collect())),
        ("Countered by", counters(rules, what)),
        ("Counters", answers.collect()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::tools::SHIPPED;

    #[test]
    fn the_tree_has_each_kind_once_under_the_tech_that_it_needs() {
        let tiers = tiers(&SHIPPED);
        let name = |tier: &Tier| tier.tech.map_or("", |tech| SHIPPED[tech].name.as_str());
        let rows: Vec<_> = tiers.iter().map(|tier| (name(tier), tier.depth)).collect();
        assert_eq!(
            rows,
            [("", 0), ("workshop", 1), ("factory", 2), ("arsenal", 3), ("laboratory", 2), ("institute", 3)]
        );
        let listed = tiers.iter().map(|tier| tier.unlocks.len() + usize::from(tier.tech.is_some())).sum::<usize>();
        assert_eq!(listed, SHIPPED.kinds().count());
        assert!(tiers[3].unlocks.contains(&SHIPPED.named("howitzer").unwrap()));
    }

    #[test]
    fn a_counter_is_named_on_both_pages() {
        let [shield, laser] = ["shield", "laser"].map(|name| SHIPPED.named(name).unwrap());
        assert!(related(&SHIPPED, laser)[3].1.contains(&shield) && related(&SHIPPED, shield)[4].1.contains(&laser));
    }
}
