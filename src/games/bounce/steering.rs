//! Turns presses into a steady run.
//!
//! A terminal sends no key-up. A held key comes once, then nothing for about half a
//! second, then 10 to 30 times a second, and no more once another key is pressed. So
//! a press walks for as long as that wait, a repeat runs until just after the next is
//! due, and a jump carries the run on by itself.

use super::body::{self, Body};
use super::{Steps, seconds};

const WALK: f64 = 0.6;
/// A first press lasts for `FIRST`, and fades out during the last `FADE` of that.
const FIRST: Steps = seconds(0.7);
const FADE: Steps = seconds(0.25);
/// A press that follows sooner than this is a held key's, and lasts a little longer.
const REPEAT: Steps = seconds(0.16);
/// How long a second press lasts if it is not a held key's repeat.
const TAP: Steps = seconds(0.3);
/// A carried run outlasts the landing, for the time to press again.
const RUN_OUT: Steps = seconds(0.3);
/// A jump still counts this long before a landing, and this long after running off the
/// ground, as at the pond's edge.
const GRACE: Steps = seconds(0.2);
/// The player runs at full speed until `NEAR` the mouse's place, and jumps within `LEAP` of it.
const NEAR: f64 = 8.0;
const LEAP: f64 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    aim: Aim,
    /// Until when a jump is wanted.
    jump: Steps,
    /// Until when a jump is possible.
    footing: Steps,
    dazed: Steps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Aim {
    #[default]
    Rest,
    /// `effort` is from -1 to 1.
    Run {
        effort: f64,
        since: Steps,
        until: Steps,
    },
    Carried {
        effort: f64,
        until: Steps,
    },
    Reach {
        x: f64,
        high: bool,
    },
}

impl Steering {
    /// `way` is -1 or 1.
    pub fn push(&mut self, way: f64, now: Steps) {
        let (effort, time) = match self.aim {
            // Presses that arrive together count as one.
            Aim::Run { effort, since, .. } if effort * way > 0.0 && since == now => return,
            Aim::Run { effort, since, .. } if effort == way && now < since + REPEAT => {
                (way, REPEAT)
            }
            Aim::Run { effort, .. } if effort * way > 0.0 => (way, TAP),
            Aim::Carried { effort, .. } if effort * way > 0.0 => (way, FIRST - FADE / 2),
            _ => (way * WALK, FIRST),
        };
        self.hold(effort, now, time);
    }

    pub fn brake(&mut self, now: Steps) {
        self.hold(0.0, now, FIRST);
    }

    /// Keeps up an effort for exactly `time`.
    pub fn hold(&mut self, effort: f64, since: Steps, time: Steps) {
        let until = since + time;
        self.aim = Aim::Run {
            effort,
            since,
            until,
        };
    }

    pub fn jump(&mut self, now: Steps) {
        self.jump = now + GRACE;
        // A key that was held would have repeated by the time that its press fades.
        if let Aim::Run { effort, since, .. } = self.aim
            && effort != 0.0
            && now <= since + FIRST - FADE
        {
            let until = now + RUN_OUT;
            self.aim = Aim::Carried { effort, until };
        }
    }

    /// Heads for a place, and jumps there once if it is `high`.
    pub fn reach(&mut self, x: f64, high: bool, body: &Body) {
        let way = (x - body.at.x).abs();
        // A button that is still down during the jump asks for no second one.
        let high = high && (body.grounded || way >= LEAP);
        if high || self.aim != Aim::Rest || way > 1.0 {
            self.aim = Aim::Reach { x, high };
        }
    }

    pub fn daze(&mut self, until: Steps) {
        (self.aim, self.dazed) = (Aim::Rest, until);
    }

    /// Jumps if it is time to, and gives the effort for the step that starts now.
    pub fn work(&mut self, body: &mut Body, now: Steps) -> Option<f64> {
        let mut jumps = now < self.jump;
        let effort = match &mut self.aim {
            Aim::Run { effort, until, .. } if now < *until => match effort.abs() < 1.0 {
                true => Some(*effort * (f64::from(*until - now) / f64::from(FADE)).min(1.0)),
                false => Some(*effort),
            },
            Aim::Carried { effort, until } if now < *until => {
                if !body.grounded {
                    *until = now + RUN_OUT;
                }
                Some(*effort)
            }
            Aim::Reach { x, high } => {
                let way = *x - body.at.x;
                jumps |= body.grounded && way.abs() < LEAP && std::mem::take(high);
                (way.abs() > 0.5 || !body.grounded).then_some((way / NEAR).clamp(-1.0, 1.0))
            }
            _ => None,
        };
        if effort.is_none() {
            self.aim = Aim::Rest;
        }
        if body.grounded {
            self.footing = now + GRACE;
        } else if body.velocity.y > body::JUMP / 2.0 {
            // Something has thrown the player.
            self.footing = 0;
        }
        if jumps && now < self.footing {
            (self.jump, self.footing) = (0, 0);
            body.jump();
        }
        effort.filter(|_| now >= self.dazed)
    }
}
