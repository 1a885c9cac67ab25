//! A run as a damaged database might hold it.

use crate::games::{Difficulty, GameId, Kind, Playback, Record, Seed, World};
use crate::screen::{Grid, STANDARD};

/// The first four bytes give the kind, the seed and the play time, and the rest are the inputs.
pub fn inputs(data: &[u8]) {
    let [kind, seed, high, low, inputs @ ..] = data else {
        return;
    };
    let battles = GameId::all().filter_map(|game| game.battle(Difficulty::Advance));
    let kinds: Vec<Kind> = (GameId::all()
        .flat_map(GameId::kinds)
        .chain(battles)
        .chain([Kind::race(Difficulty::Advance)]))
    .collect();
    let kind = kinds[usize::from(*kind) % kinds.len()];
    let record = Record {
        kind,
        rules: kind.game.about().rules_version,
        seed: Seed::from_number((*seed).into()),
        inputs: inputs.into(),
        play_ms: match u16::from_be_bytes([*high, *low]) {
            u16::MAX => u64::MAX,
            tenths => u64::from(tenths) * 100,
        },
    };
    if let Ok(run) = record.resume() {
        let again = run.record().resume().unwrap();
        assert_eq!(look(again.world()), look(run.world()));
    } else if let Ok(mut playback) = Playback::new(&record) {
        playback.seek(playback.last_frame() / 2);
        look(playback.world());
        playback.seek(usize::MAX);
        look(playback.world());
        assert_eq!(playback.world().outcome(), Some(playback.outcome()));
    }
}

fn look(world: &dyn World) -> (Grid, serde_json::Value) {
    let mut grid = Grid::with_pixels(STANDARD);
    world.draw(&mut grid);
    (grid, world.view())
}
