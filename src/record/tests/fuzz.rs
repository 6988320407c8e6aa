//! Nonsense behind good checksums, hashes and compression. It is refused or played, and never harms the game.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::spoiler::{Spoiler, fuzz, pick, spoil_bytes};
use super::*;
use crate::battle::{Battle, Keyframe, Mode};
use crate::content::art;
use crate::record::block::{Block, Kind, PREAMBLE_BYTES};
use crate::record::pieces::{Chain, Piece};
use crate::record::stored::Label;
use crate::record::{Camera, Log, packing, report, share, unpack_keyframe};
use crate::sim::Random;
use crate::sim::tests::fuzz::random_order;
use crate::tasks::Finish;

/// Fills in the story, and keeps shots and fire about.
const RAIDER: &str = r#"
function on_start()
  mission.objective("hold", "Hold on")
  mission.say("Look out", { speaker = "Scout", seconds = 20 })
  mission.countdown(90, "Hold")
  mission.hint { tool = "timber", text = "Build" }
  mission.camera({ x = 0, y = 10 }, 50)
  mission.ask("which", "Which?", { "This", "That" })
  local seen = setmetatable({}, { __index = function() return 0 end })
  events.on("damaged", function(event) seen[event.cause] = seen[event.cause] + #world.struts { slot = 1 } end)
  timer.every(2, function()
    for _, weapon in ipairs { "mortar", "missiles", "cannon" } do
      mission.volley { weapon = weapon, from = { x = 0, y = 30 }, at = { x = -30, y = 4 } }
    end
    for _, strut in ipairs(world.struts { slot = 2 }) do
      if strut.id % 7 == 0 then mission.ignite(strut.id) end
    end
  end)
  timer.every(0.1, function() data.later = function() return seen, data end end)
end
"#;

/// Moments of a battle between rich forts that give random orders, with all that their keyframes taught a spoiler.
struct Brawl {
    setup: Arc<Setup>,
    keyframes: Vec<Vec<u8>>,
    spoiler: Spoiler,
}

impl Brawl {
    fn against(foe: Who) -> Self {
        let mut setup = battle::recast(&setup_with(RAIDER), &[(two(), foe)]).unwrap();
        let rules = Arc::make_mut(&mut setup.rules);
        rules.battle.reactors_decide = false;
        for kind in &mut rules.devices {
            (kind.needs, kind.build_seconds, kind.metal) = (String::new(), 1.0, kind.metal / 10.0);
            (kind.metal_rate, kind.energy_rate) = (kind.metal_rate * 10.0, kind.energy_rate * 10.0);
        }
        let mut brawl = Self { setup: Arc::new(setup), keyframes: Vec::new(), spoiler: Spoiler::default() };
        let (mut battle, mut random) = (Battle::start(brawl.setup.clone()).unwrap(), Random::new(1, "brawl"));
        for _ in 0..60 {
            scuffle(&mut battle, 30, &mut random);
            // So that an event waits in the keyframe.
            give_order(&mut battle, &mut random);
            let keyframe = battle.capture().encode();
            brawl.spoiler.learn(&keyframe);
            brawl.keyframes.push(keyframe);
        }
        assert_eq!(Vec::from_iter(battle.errors().map(|(_, error)| &error.message)), [""; 0]);
        assert!(battle.world().forts()[0].tally.volleys > 0);
        brawl
    }

    fn restore_spoilt(&self, random: &mut Random) -> anyhow::Result<Battle> {
        let keyframe = Keyframe::decode(&self.spoiler.spoil(pick(&self.keyframes, random).as_slice(), random))?;
        Battle::restore(self.setup.clone(), &keyframe, Mode::Playback)
    }
}

fn give_order(battle: &mut Battle, random: &mut Random) {
    let slot = *pick(&[ONE, two()], random);
    let order = random_order(&battle.world(), slot, random);
    if order != Order::Surrender && battle.setup().humans().any(|human| human == slot) {
        _ = battle.order(slot, &order);
    }
}

fn scuffle(battle: &mut Battle, ticks: Tick, random: &mut Random) {
    for _ in 0..ticks {
        give_order(battle, random);
        battle.step();
        let (report, world) = (battle.take_report(), battle.world());
        report::highlights(&report, &world);
        report.events.iter().for_each(|event| _ = (world.describe(event), event.is_aimed_volley(world.rules())));
    }
}

/// Past the turn of a second, when the slower rules run.
fn play_on(mut battle: Battle, random: &mut Random) {
    scuffle(&mut battle, 61, random);
    battle.state();
}

#[test]
fn a_keyframe() {
    let (brawl, mut refusals) = (Brawl::against(Who::Human), BTreeSet::new());
    fuzz(500, |random| {
        let battle = brawl.restore_spoilt(random).map_err(|error| refusals.insert(format!("{error:#}")));
        battle.map(|battle| play_on(battle, random)).is_ok()
    });
    // The damage gets past the decoder, to the checks of the world and of the scripts.
    assert!(refusals.iter().filter(|refusal| refusal.starts_with("the saved world")).count() >= 10, "{refusals:#?}");
    assert!(refusals.iter().any(|refusal| refusal.contains("cannot restore its state")), "{refusals:#?}");
}

#[cfg(feature = "view")]
#[test]
fn a_keyframe_that_is_painted() {
    let brawl = Brawl::against(Who::Human);
    let mut spectator = crate::bench::frame::Spectator::new(Battle::start(brawl.setup.clone()).unwrap());
    fuzz(100, |random| {
        let Ok(battle) = brawl.restore_spoilt(random) else { return false };
        spectator.battle = battle;
        [0, 1, 5].into_iter().for_each(|ticks| _ = spectator.watch(ticks));
        assert!(spectator.most_quads < 200_000);
        true
    });
}

#[test]
fn a_keyframe_with_an_ais_state() {
    let brawl = Brawl::against(Who::Ai("hard".into()));
    fuzz(60, |random| brawl.restore_spoilt(random).map(|battle| play_on(battle, random)).is_ok());
}

#[test]
fn a_setup() {
    let mut brawl = Brawl::against(Who::Human);
    let mut setup = Setup::clone(&brawl.setup);
    setup.ais.clear();
    setup.players.iter_mut().for_each(|player| player.strategy = None);
    setup.plans.retain(|name, _| setup.players.iter().any(|player| player.fort.as_ref() == Some(name)));
    let sound = packing::encode(&setup);
    brawl.spoiler.learn(&sound);
    fuzz(200, |random| {
        let Ok(setup) = packing::decode::<Setup>(&brawl.spoiler.spoil(&sound, random)) else { return false };
        let keyframe = Keyframe::decode(pick(&brawl.keyframes, random).as_slice()).unwrap();
        let battle = setup.validate().and_then(|()| match random.below(4) {
            0 => Battle::start(Arc::new(setup)),
            _ => Battle::restore(Arc::new(setup), &keyframe, Mode::Playback),
        });
        battle.map(|battle| play_on(battle, random)).is_ok()
    });
}

/// A block's payload unpacked: a keyframe's label and state, or the one value of any other.
pub(super) struct Parts(pub Vec<Vec<u8>>);

impl Parts {
    pub fn of(block: &Block) -> Self {
        let mut parts = vec![&block.payload[..]];
        if let (Kind::Anchor | Kind::Keyframe, Some((length, rest))) = (block.kind, block.payload.split_first_chunk()) {
            parts = <[_; 2]>::from(rest.split_at(u32::from_le_bytes(*length) as usize)).into();
        }
        Self(parts.into_iter().map(|packed| unpack_keyframe(packed).unwrap()).collect())
    }

    pub fn payload(&self, mut pack: impl FnMut(&[u8]) -> Bytes) -> Bytes {
        let packed = Vec::from_iter(self.0.iter().map(|part| pack(part)));
        let length = (packed.len() > 1).then(|| (packed[0].len() as u32).to_le_bytes());
        [length.as_ref().map_or(&[][..], |length| length), &packed.concat()].concat().into()
    }
}

/// The label of a keyframe that is in pieces, which nothing follows.
fn lone_label(block: &Block) -> Option<Label> {
    let (length, label) = block.payload.split_first_chunk()?;
    let is_alone = block.kind == Kind::Keyframe && u32::from_le_bytes(*length) as usize == label.len();
    is_alone.then(|| packing::decode(&unpack_keyframe(label).unwrap()).unwrap())
}

fn has_parts(block: &Block) -> bool {
    !matches!(block.kind, Kind::Tail | Kind::Piece | Kind::Art) && lone_label(block).is_none()
}

/// The blocks of a short record that has every kind of them that its Setup allows, and an anchor of each sort.
struct Sample {
    preamble: Vec<u8>,
    blocks: Vec<Block>,
    spoiler: Spoiler,
}

impl Sample {
    /// It is round the battle's second keyframe, which has two pieces if it has any.
    fn new(setup: &Arc<Setup>) -> Self {
        let [mut live, mut other] = [(); 2].map(|()| Live::start(setup.clone()).unwrap());
        play(&mut live, 1180);
        play(&mut other, 1240);
        live.mark("here");
        live.chat("Ada", "hello");
        live.sample_camera(Camera { centre: [1.0, 2.0], height: 40.0, pointer: [3.0, 4.0] });
        play(&mut live, 1205);
        live.recast(&[(two(), Who::Human)]).unwrap();
        live.replace(other.setup().clone(), &other.battle_mut().capture(), "caught up", Vec::new()).unwrap();
        _ = live.order(two(), &Order::Surrender);
        (0..25).for_each(|_| live.step());
        // Closing waits until the keyframes have been packed, each after the one before.
        let file = live.close().unwrap().clip(1175, live.tick()).unwrap().to_bytes();
        let blocks = Vec::from_iter(damage::blocks(&file).into_iter().map(|(_, block)| block));
        let mut spoiler = Spoiler::default();
        for part in blocks.iter().filter(|block| has_parts(block)).flat_map(|block| Parts::of(block).0) {
            spoiler.learn(&part);
        }
        Self { preamble: file[..PREAMBLE_BYTES].to_vec(), blocks, spoiler }
    }

    fn spoilt(&self, write: fn(&Block, &mut Vec<u8>), random: &mut Random) -> Vec<u8> {
        let mut blocks = self.blocks.clone();
        let (index, other) = (random.below(blocks.len()), random.below(blocks.len()));
        let block = &mut blocks[index];
        match random.below(12) {
            0 => block.kind = Kind::from_repr(random.below(Kind::Art as usize + 1) as u8).unwrap(),
            1 => block.serial = *pick(&[0, block.serial + 1, u32::MAX], random),
            2 => block.tick = *pick(&[0, block.tick - 1, block.tick + 1, self.blocks[other].tick, u32::MAX], random),
            3 => drop(blocks.remove(index)),
            4 => blocks.insert(other, Block { serial: self.blocks[other].serial, ..self.blocks[index].clone() }),
            5 => block.payload = spoil_bytes(&block.payload, random).into(),
            _ if matches!(block.kind, Kind::Tail | Kind::Art) => {
                block.payload = spoil_bytes(&block.payload, random).into()
            }
            _ if !has_parts(block) => self.spoil_pieces(&mut blocks, random),
            6 => block.payload = spoil_bytes(&Parts::of(block).payload(packing::shuffle), random).into(),
            _ => block.payload = self.spoil(Parts::of(block), random).payload(packing::plain),
        }
        let mut file = self.preamble.clone();
        blocks.iter().for_each(|block| write(block, &mut file));
        file
    }

    /// Changed pieces get a label with their ids, or a reader would only pass over their keyframe.
    fn spoil_pieces(&self, blocks: &mut [Block], random: &mut Random) {
        let (place, mut label) =
            blocks.iter().enumerate().find_map(|(place, it)| Some((place, lone_label(it)?))).unwrap();
        let [.., first, second, keyframe] = &mut blocks[..=place] else { panic!("its pieces come just before it") };
        let mut chain = Chain(vec![Piece::new(first.payload.clone()), Piece::new(second.payload.clone())]);
        let shuffled = chain.unpack().unwrap();
        let layer = random.below(6);
        match layer {
            0 | 1 => chain.0[layer] = Piece::new(spoil_bytes(&chain.0[layer].packed, random).into()),
            2 => chain.0[1] = Piece::new(zstd::bulk::compress(&spoil_bytes(&shuffled, random), 1).unwrap().into()),
            3 => {
                let state = self.spoiler.spoil(&unpack_keyframe(&shuffled).unwrap(), random);
                label.hash = battle::hash(&state);
                chain.0.pop();
                chain.add(&state);
            }
            _ => {}
        }
        first.payload = chain.0[0].packed.clone();
        second.payload = chain.0[1].packed.clone();
        label.pieces = chain.0.iter().map(|piece| piece.id).collect();
        let label = packing::encode(&label);
        let label = packing::plain(&if layer > 3 { self.spoiler.spoil(&label, random) } else { label });
        keyframe.payload = [&(label.len() as u32).to_le_bytes()[..], &label[..]].concat().into();
    }

    /// A changed state gets a label with its hash.
    fn spoil(&self, Parts(mut parts): Parts, random: &mut Random) -> Parts {
        let index = random.below(parts.len());
        parts[index] = self.spoiler.spoil(&parts[index], random);
        if index == 1 {
            parts[0] = packing::encode(&Label { hash: battle::hash(&parts[1]), ..packing::decode(&parts[0]).unwrap() });
        }
        Parts(parts)
    }
}

/// Does with it what the commands do. Whatever they then write must open.
fn use_record(record: Record, random: &mut Random) {
    let (record, quiet) = (Arc::new(record), &|_| ());
    _ = (record.summary().headline(), record.summary().date(), record.flaws(), record.camera_at(1190.5));
    // A record may truly be hours long, which is no fault but takes too long to play.
    if record.end() - record.start() > 1_000 {
        return;
    }
    let tick = record.start() + random.below((record.end() - record.start() + 1) as usize) as Tick;
    let made = match random.below(6) {
        0 => return drop(verify(&record, quiet)),
        1 => return drop(Log::new(record.clone(), tick, record.end(), &[]).map(Iterator::count)),
        2 => record.compact(quiet).finish(),
        3 => record.expand(quiet).finish(),
        4 => record.clip(tick, record.end()),
        _ => Live::resume(&record, tick).and_then(|mut live| {
            live.step();
            live.close()
        }),
    };
    made.iter().for_each(|made| drop(reopen(made)));
}

fn fuzz_file(sample: &Sample) {
    fuzz(150, |random| {
        let record = Record::from_bytes(sample.spoilt(Block::write, random).into());
        record.map(|record| use_record(record, random)).is_ok()
    });
}

#[test]
fn a_file() {
    fuzz_file(&Sample::new(start().setup()));
}

#[test]
fn a_file_with_pieces_and_art() {
    let mut setup = Setup::clone(&setup_in_pieces());
    Arc::make_mut(&mut setup.art).insert("counter/hum.wav".into(), art::file(vec![7; 500].into()));
    let sample = Sample::new(&Arc::new(setup));
    let count = |kind| sample.blocks.iter().filter(|block| block.kind == kind).count();
    assert_eq!([Kind::Piece, Kind::Art].map(count), [2, 1]);
    fuzz_file(&sample);
}

#[test]
fn a_share_code() {
    let mut sample = Sample::new(start().setup());
    sample.blocks.retain(|block| block.kind != Kind::Tail);
    fuzz(100, |random| {
        // The damage goes into the blocks, their framing, the compressed bytes or the text.
        let layer = random.below(8);
        let blocks = sample.spoilt(Block::write_bare, random);
        let mut spoil = |at: usize, bytes: Vec<u8>| if layer == at { spoil_bytes(&bytes, random) } else { bytes };
        let frame = zstd::bulk::compress(&spoil(0, blocks), 1).unwrap();
        let code = share::spell(1, spoil(1, frame));
        let record = Record::from_share_code(&String::from_utf8_lossy(&spoil(2, code.into_bytes())));
        record.map(|record| use_record(record, random)).is_ok()
    });
}
