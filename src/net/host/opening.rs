//! What a lobby is for: a new battle, or a saved one.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::battle;
use crate::content::{Catalogue, Control, Player, Request, Setup, Who};
use crate::record::{Live, Record, StampedOrder, moment};
use crate::sim::{Slot, Tick};

/// The AI that minds a fort while nobody is in its slot.
const MINDER: &str = "normal";

pub struct Opening {
    /// Its human slots are the ones for people. It holds the minder, so that a drop needs no new source.
    pub(super) setup: Arc<Setup>,
    save: Option<Live>,
    /// What a new battle was made from, so that it can be made again with other commanders.
    request: Option<Request>,
}

impl Opening {
    pub fn new(setup: &Setup) -> Result<Self> {
        let minded = Vec::from_iter(setup.humans().map(|slot| (slot, Who::Ai(MINDER.into()))));
        let ais = battle::recast(setup, &minded)?.ais;
        Ok(Self { setup: Arc::new(Setup { ais, ..setup.clone() }), save: None, request: None })
    }

    /// A new battle, for which each player can choose a commander.
    pub fn of(request: Request) -> Result<Self> {
        Ok(Self { request: Some(request.clone()), ..Self::new(&battle::prepare(&request)?)? })
    }

    /// The name is only compared with those of the host's commanders, and never used as a path.
    pub(super) fn with_commander(&self, slot: Slot, name: Option<&str>) -> Result<Self> {
        let mut request = self.request.clone().context("a saved battle keeps its commanders")?;
        request.commanders.retain(|&(other, _)| other != slot);
        if let Some(name) = name {
            let catalogue = Catalogue::read();
            let commander = catalogue.commanders().find(|commander| commander.name == name);
            request.commanders.push((slot, commander.context("the host does not have that commander")?.address()));
        }
        Self::of(request)
    }

    /// Goes on from `tick`. A fort that was being minded is for a person again, unless `players` says otherwise.
    pub fn from_save(record: &Record, tick: Tick, players: &[(Slot, Who)]) -> Result<Self> {
        let live = Live::resume(record, tick)?;
        ensure!(live.record().outcome().is_none(), "the battle is over at {}; host an earlier moment", moment(tick));
        let anchors = live.record().anchors();
        let was_minded = |&(slot, now): &(Slot, &Player)| {
            let mut before = anchors.iter().filter_map(|anchor| anchor.setup().player(slot));
            now.name.is_some() && before.any(|before| before.control == Control::Human && before.name == now.name)
        };
        let people = live.setup().slots().filter(was_minded).map(|(slot, _)| (slot, Who::Human));
        let setup = battle::recast(live.setup(), &Vec::from_iter(people.chain(players.iter().cloned())))?;
        Ok(Self { save: Some(live), ..Self::new(&setup)? })
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// Where the battle begins.
    pub fn tick(&self) -> Tick {
        self.save.as_ref().map_or(0, Live::tick)
    }

    /// Those that a save has already.
    pub fn orders_given(&self) -> impl Iterator<Item = &StampedOrder> {
        self.save.iter().flat_map(|live| live.record().orders())
    }

    /// The players, given who is in each slot. A slot keeps the name of the last person in it, who may come back.
    pub(super) fn cast<'a>(&mut self, occupant: impl Fn(Slot) -> Option<&'a String>) -> Vec<Player> {
        let players = Slot::all().zip(&mut Arc::make_mut(&mut self.setup).players);
        let cast = |(slot, player): (Slot, &mut Player)| match occupant(slot) {
            _ if player.control != Control::Human => player.clone(),
            Some(name) => {
                player.name = Some(name.clone());
                player.clone()
            }
            None => Player { control: Control::Ai(MINDER.into()), builder: None, ..player.clone() },
        };
        players.map(cast).collect()
    }

    pub(super) fn begin(&mut self, players: Vec<Player>) -> Result<Live> {
        let setup = Arc::new(Setup { players, ..Setup::clone(&self.setup) });
        if let Some(live) = &mut self.save {
            live.adopt(setup.clone(), "continued online")?;
        }
        self.save.take().map_or_else(|| Live::start(setup), Ok)
    }
}
