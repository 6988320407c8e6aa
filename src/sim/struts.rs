//! A fort's list of struts, which remembers those that may have work to do, so that a tick need not look at the rest.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Strut;

const WORD: usize = u64::BITS as usize;

/// Whatever borrows a strut to change it makes it active, so no change can be overlooked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Struts {
    list: Vec<Strut>,
    /// A bit for each that is known to be idle. It may be shorter than the list.
    #[serde(skip)]
    idle: Vec<u64>,
}

impl Struts {
    /// The place of the first active one from `from` on.
    #[inline]
    pub(super) fn next_active(&self, from: usize) -> Option<usize> {
        let mut place = from;
        while let Some(word) = self.idle.get(place / WORD) {
            let active = !word >> (place % WORD);
            if active != 0 {
                place += active.trailing_zeros() as usize;
                break;
            }
            place = (place / WORD + 1) * WORD;
        }
        (place < self.list.len()).then_some(place)
    }

    pub(super) fn active(&self) -> impl Iterator<Item = &Strut> {
        std::iter::successors(self.next_active(0), |place| self.next_active(place + 1)).map(|place| &self.list[place])
    }

    /// Until it is next borrowed to be changed.
    pub(super) fn set_idle(&mut self, place: usize) {
        if self.idle.len() <= place / WORD {
            self.idle.resize(self.list.len().div_ceil(WORD), 0);
        }
        self.idle[place / WORD] |= 1 << (place % WORD);
    }
}

impl Deref for Struts {
    type Target = Vec<Strut>;

    #[inline]
    fn deref(&self) -> &Vec<Strut> {
        &self.list
    }
}

impl DerefMut for Struts {
    fn deref_mut(&mut self) -> &mut Vec<Strut> {
        self.idle.clear();
        &mut self.list
    }
}

impl Index<usize> for Struts {
    type Output = Strut;

    #[inline]
    fn index(&self, place: usize) -> &Strut {
        &self.list[place]
    }
}

impl IndexMut<usize> for Struts {
    #[inline]
    fn index_mut(&mut self, place: usize) -> &mut Strut {
        if let Some(word) = self.idle.get_mut(place / WORD) {
            *word &= !(1 << (place % WORD));
        }
        &mut self.list[place]
    }
}

impl<'a> IntoIterator for &'a Struts {
    type Item = &'a Strut;
    type IntoIter = std::slice::Iter<'a, Strut>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}
