//! The rules that the climb and battles share: walking, bombs, fire and touch.

use super::board::{BURN, Blast, Board, Bomb, FUSE, FUSE_PART};
use super::cells::{Cell, Cells};
use super::enemies::Horde;
use super::moves::Move;
use super::{SECOND, Ticks, seconds};
use crate::games::Direction;

/// The time for a floor, or for a battle.
pub const TIME: Ticks = seconds(120.0);
/// The speed limit: the least time between a player's steps.
pub const STRIDE: Ticks = seconds(0.15);
/// How long the place of a death stays marked.
const GRAVE_TIME: Ticks = seconds(1.5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kit {
    /// How many of the player's bombs can lie on the board at once.
    pub bombs: usize,
    pub reach: usize,
}

impl Kit {
    pub const FIRST: Self = Self { bombs: 1, reach: 3 };
    pub const FULL: Self = Self { bombs: 6, reach: 7 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Burnt,
    Caught,
    /// The player gave up, or never came.
    Left,
}

#[derive(Clone, Copy, Debug)]
pub struct Bomber {
    pub at: Cell,
    pub kit: Kit,
    pub fate: Option<Fate>,
    /// The first tick of the next step.
    pub ready: Ticks,
    /// Nothing harms the player before this tick.
    pub shield: Ticks,
    last_way: Option<Direction>,
    /// A step that came too soon, and whether a bomb follows it.
    queued: Option<(Direction, bool)>,
}

impl Bomber {
    pub fn new(at: Cell, kit: Kit) -> Self {
        Self {
            at,
            kit,
            fate: None,
            ready: 0,
            shield: 0,
            last_way: None,
            queued: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.fate.is_none()
    }
}

/// Where somebody died.
#[derive(Clone, Copy, Debug)]
pub struct Grave {
    pub at: Cell,
    /// `None` for an enemy.
    pub slot: Option<usize>,
    pub until: Ticks,
}

/// The bricks and enemies destroyed since the score was last updated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub bricks: usize,
    pub kills: usize,
}

#[derive(Clone)]
pub struct Arena {
    pub board: Board,
    pub bombers: Vec<Bomber>,
    pub horde: Horde,
    /// The blasts that still burn.
    pub fires: Vec<Blast>,
    pub graves: Vec<Grave>,
    pub tally: Tally,
    pub now: Ticks,
}

impl Arena {
    pub fn new(board: Board, bombers: Vec<Bomber>, horde: Horde) -> Self {
        Self {
            board,
            bombers,
            horde,
            fires: Vec::new(),
            graves: Vec::new(),
            tally: Tally::default(),
            now: 0,
        }
    }

    pub fn time_left(&self) -> Ticks {
        TIME - self.now
    }

    pub fn burning(&self) -> Cells {
        (self.fires.iter()).fold(Cells::default(), |all, fire| all | fire.cells)
    }

    pub fn is_shielded(&self, bomber: &Bomber) -> bool {
        self.now < bomber.shield
    }

    /// Makes a move, and tells whether it changed anything.
    pub fn make_move(&mut self, slot: usize, wanted: Move) -> bool {
        let bomber = &mut self.bombers[slot];
        match (wanted, &mut bomber.queued) {
            _ if bomber.fate.is_some() => false,
            (Move::Wait, _) => false,
            (Move::Bomb, Some((_, bomb))) => !std::mem::replace(bomb, true),
            (Move::Bomb, None) => self.lay(slot),
            (Move::Go(way), _) if self.now < bomber.ready => self.queue(slot, way),
            (Move::Go(way), _) => self.walk(slot, way),
        }
    }

    /// Keeps a quick turn for when the player may step again. A held key's repeats
    /// are kept only in the last tick, or letting go would come a step too late.
    fn queue(&mut self, slot: usize, way: Direction) -> bool {
        let open = self.board.open();
        let bomber = &mut self.bombers[slot];
        let repeats = |way: Direction| bomber.last_way == Some(way);
        let fits = match bomber.queued {
            None => !repeats(way) || self.now + 1 == bomber.ready,
            Some((kept, bomb)) => repeats(kept) && !repeats(way) && !bomb,
        };
        let kept = fits && open.contains(bomber.at.next(way));
        if kept {
            bomber.queued = Some((way, false));
        }
        kept
    }

    fn walk(&mut self, slot: usize, way: Direction) -> bool {
        let (bomber, board) = (&mut self.bombers[slot], &mut self.board);
        let to = bomber.at.next(way);
        if !board.open().contains(to) {
            return false;
        }
        (bomber.at, bomber.last_way, bomber.ready) = (to, Some(way), self.now + STRIDE);
        let Kit { bombs, reach } = &mut bomber.kit;
        *bombs = (*bombs + usize::from(board.more_bombs.remove(to))).min(Kit::FULL.bombs);
        *reach = (*reach + usize::from(board.more_reach.remove(to))).min(Kit::FULL.reach);
        self.harm();
        true
    }

    pub fn can_lay(&self, slot: usize) -> bool {
        let (bomber, bombs) = (&self.bombers[slot], &self.board.bombs);
        let own = bombs.iter().filter(|bomb| bomb.owner == slot).count();
        bomber.is_alive() && own < bomber.kit.bombs && self.board.open().contains(bomber.at)
    }

    /// The bomb that a player would lay now.
    pub fn bomb_of(&self, slot: usize) -> Bomb {
        let bomber = &self.bombers[slot];
        Bomb {
            at: bomber.at,
            owner: slot,
            reach: bomber.kit.reach,
            due: self.now + FUSE,
        }
    }

    fn lay(&mut self, slot: usize) -> bool {
        let can = self.can_lay(slot);
        if can {
            self.board.bombs.push(self.bomb_of(slot));
        }
        can
    }

    /// Harm is done after each kind of move, so two who swap cells meet halfway.
    pub fn tick(&mut self) {
        self.now += 1;
        let now = self.now;
        self.fires.retain(|fire| now < fire.out());
        self.graves.retain(|grave| now < grave.until);
        for slot in 0..self.bombers.len() {
            let bomber = &mut self.bombers[slot];
            let may_step = bomber.ready <= now && bomber.is_alive();
            if let Some((way, bomb)) = bomber.queued.take_if(|_| may_step) {
                self.walk(slot, way);
                if bomb {
                    self.lay(slot);
                }
            }
        }
        if self.board.next_due() == Some(now)
            && let Some(blast) = self.board.detonate()
        {
            self.tally.bricks += blast.rubble.len();
            self.fires.push(blast);
        }
        self.harm();
        if self.horde.next_beat(now - 1) == Some(now) {
            let exposed = |bomber: &&Bomber| bomber.is_alive() && !self.is_shielded(bomber);
            let prey = self.bombers.iter().filter(exposed).map(|bomber| bomber.at);
            self.horde
                .walk(&self.board, prey.collect(), self.burning(), now);
            self.harm();
        }
    }

    fn harm(&mut self) {
        let (burning, now) = (self.burning(), self.now);
        for enemy in (self.horde.enemies).extract_if(.., |enemy| burning.contains(enemy.at)) {
            let (at, slot, until) = (enemy.at, None, now + BURN);
            self.graves.push(Grave { at, slot, until });
            self.tally.kills += 1;
        }
        for (slot, bomber) in self.bombers.iter_mut().enumerate() {
            let at = bomber.at;
            bomber.fate = match () {
                () if !bomber.is_alive() || now < bomber.shield => continue,
                () if burning.contains(at) => Some(Fate::Burnt),
                () if self.horde.enemies.iter().any(|enemy| enemy.at == at) => Some(Fate::Caught),
                () => continue,
            };
            let (slot, until) = (Some(slot), now + GRAVE_TIME);
            self.graves.push(Grave { at, slot, until });
        }
    }

    /// The next tick in which something may change by itself.
    pub fn next_change(&self) -> Ticks {
        let now = self.now;
        let fuses =
            (self.board.bombs.iter()).map(|bomb| now + 1 + (bomb.due - now - 1) % FUSE_PART);
        let bombers = (self.bombers.iter())
            .flat_map(|bomber| [bomber.shield, bomber.queued.map_or(0, |_| bomber.ready)]);
        (fuses.chain(bombers))
            .chain(self.fires.iter().map(Blast::out))
            .chain(self.graves.iter().map(|grave| grave.until))
            .chain(self.horde.next_beat(now))
            .filter(|&tick| tick > now)
            .fold((now + 1).next_multiple_of(SECOND), Ticks::min)
    }
}
