//! Ground that scripts add, reshape or remove. The changes are saved, and the map that follows from them is not.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Ground, Map, Mount, Refusal, Tag, Terrain, Vec2, World, limits};

/// A footing, a device or ore is still on the ground if it is this near to it.
const TOUCHING: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Earthwork {
    pub plot: Plot,
    /// None takes it away.
    pub ground: Option<Ground>,
}

/// One polygon of ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plot {
    /// By its place among those that the battle began with.
    First(usize),
    Added(Tag),
}

impl Terrain {
    fn touches(&self, point: Vec2) -> bool {
        self.surface_near(point, TOUCHING).is_some() || self.contains(point)
    }

    fn buries(&self, point: Vec2) -> bool {
        self.contains(point) && self.surface_near(point, TOUCHING).is_none()
    }
}

impl World {
    /// As the battle began with it.
    pub fn first_map(&self) -> &Arc<Map> {
        &self.first_map
    }

    pub(super) fn move_earth(&mut self, work: Earthwork) -> Result<(), Refusal> {
        let mut works = self.earthworks.clone();
        works.retain(|old| old.plot != work.plot);
        if work.ground.is_some() || matches!(work.plot, Plot::First(_)) {
            works.push(work);
        }
        let map = self.reshaped(&works)?;
        let joints = self.forts.iter().flat_map(|fort| &fort.joints).map(|joint| joint.at);
        let devices = self.forts.iter().flat_map(|fort| fort.devices.iter().map(|it| it.centre(&self.rules[it.kind])));
        let is_buried = |point| map.terrain().buries(point) && !self.map.terrain().buries(point);
        Refusal::InGround.unless(!joints.chain(devices).any(is_buried))?;
        self.map = map;
        self.earthworks = works;
        let terrain = self.map.terrain();
        for fort in &mut self.forts {
            for joint in &mut fort.joints {
                joint.footing = joint.footing && terrain.touches(joint.at);
            }
            let blame = fort.aftermath(Cause::Fall);
            for device in &mut fort.devices {
                if device.mount == Mount::Ground && !terrain.touches(device.at) {
                    device.mount = Mount::Falling { velocity: Vec2::ZERO, blame };
                }
            }
            fort.wake_all();
        }
        Ok(())
    }

    /// Ore goes with the ground that it was in.
    pub(super) fn reshaped(&self, works: &[Earthwork]) -> Result<Arc<Map>, Refusal> {
        let first = &self.first_map;
        if works.is_empty() {
            return Ok(first.clone());
        }
        Refusal::Full.unless(works.len() <= limits::LIST_ITEMS)?;
        let mut grounds: Vec<Option<&Ground>> = first.grounds.iter().map(Some).collect();
        for Earthwork { plot, ground } in works {
            match plot {
                &Plot::First(index) => *grounds.get_mut(index).ok_or(Refusal::NotFound)? = ground.as_ref(),
                Plot::Added(tag) => tag.check().map(|()| grounds.push(ground.as_ref()))?,
            }
        }
        let points: usize = grounds.iter().flatten().map(|ground| ground.points.len()).sum();
        Refusal::Full.unless(points <= limits::TERRAIN_POINTS)?;
        Refusal::BadShape.unless(works.iter().flat_map(|work| &work.ground).all(Ground::is_sound))?;
        let mut map = first.with_grounds(grounds.into_iter().flatten().cloned().collect());
        let remains = |ore: &Vec2| map.terrain().touches(*ore) || !first.terrain().touches(*ore);
        map.ore = first.ore.iter().copied().filter(remains).collect();
        Ok(Arc::new(map))
    }
}
