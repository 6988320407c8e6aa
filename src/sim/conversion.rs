//! Changing a strut's material. The old one serves until the new one is finished, so that a conversion which is
//! taken back has changed nothing.

use super::{Change, Fort, Material, MaterialId, Rules, Strut, Tick};

impl Fort {
    /// The material that a strut acts as. Its `damage` is measured against the health of its own `material` throughout.
    #[inline]
    pub(super) fn serving(&self, strut: &Strut) -> &Material {
        &self.rules[self.old_material(strut).unwrap_or(strut.material)]
    }

    /// Whether it acts as a finished strut.
    #[inline]
    pub(super) fn is_sound(&self, strut: &Strut) -> bool {
        strut.condition.is_finished() || self.old_material(strut).is_some()
    }

    /// The material that serves while it is converted.
    #[inline]
    pub(super) fn old_material(&self, strut: &Strut) -> Option<MaterialId> {
        if self.simulation.has(Change::OldMaterialServes) { strut.was } else { None }
    }

    /// The strut keeps its share of damage, so that changing it is no way to repair it.
    pub(super) fn convert(&mut self, index: usize, material: MaterialId, build_ticks: Tick) {
        let is_taken_back = self.old_material(&self.struts[index]) == Some(material);
        let strut = &mut self.struts[index];
        if build_ticks == 0 {
            strut.was = None;
        } else if strut.condition.is_finished() {
            strut.was = Some(strut.material);
        }
        strut.condition.damage *= self.rules[material].health / self.rules[strut.material].health;
        strut.condition.build_ticks = build_ticks;
        strut.condition.wear = 0.0;
        strut.material = material;
        if !is_taken_back && self.old_material(&self.struts[index]).is_none() {
            self.struts[index].start_serving(&self.rules);
        }
        self.wake(index);
        self.changed();
    }

    /// From now on there is nothing to go back to. Returns whether that has put out a fire.
    pub(super) fn strip_old_material(&mut self, index: usize) -> bool {
        if self.old_material(&self.struts[index]).is_none() {
            return false;
        }
        self.wake(index);
        self.truss = None;
        let strut = &mut self.struts[index];
        let was_burning = strut.is_burning();
        strut.was = None;
        strut.start_serving(&self.rules);
        was_burning && !strut.is_burning()
    }
}

impl Strut {
    /// A new material starts shut, and alight only if it burns.
    fn start_serving(&mut self, rules: &Rules) {
        self.swing_ticks = 0;
        self.open_ticks = 0;
        if !rules[self.material].burns {
            self.douse();
        }
    }
}
