//! What a player can do, as keys and as stored actions.

use super::cells::Way;
use crate::games::Action;
use crate::screen::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Go(Way),
    Bomb,
    /// Only the step variant needs it.
    Wait,
}

/// Each with its key. An order's place here is its stored code.
const ORDERS: [(Order, char); 6] = [
    (Order::Go(Way::Left), 'a'),
    (Order::Go(Way::Right), 'd'),
    (Order::Go(Way::Up), 'w'),
    (Order::Go(Way::Down), 's'),
    (Order::Bomb, 'b'),
    (Order::Wait, '.'),
];

impl Order {
    pub fn from_code(code: u32) -> Option<Self> {
        ORDERS.get(code as usize).map(|&(order, _)| order)
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        let known = ORDERS.iter().find(|(_, key)| *key == letter);
        known.map(|&(order, _)| order)
    }

    pub fn from_key(key: Key) -> Option<Self> {
        match key {
            Key::Left => Some(Self::Go(Way::Left)),
            Key::Right => Some(Self::Go(Way::Right)),
            Key::Up => Some(Self::Go(Way::Up)),
            Key::Down => Some(Self::Go(Way::Down)),
            Key::Char(' ') => Some(Self::Bomb),
            Key::Char('.') => None,
            Key::Char(letter) => Self::from_letter(letter.to_ascii_lowercase()),
            _ => None,
        }
    }
}

impl From<Order> for Action {
    fn from(order: Order) -> Self {
        let code = ORDERS
            .iter()
            .take_while(|(other, _)| *other != order)
            .count();
        Self::Play(code as u32)
    }
}
