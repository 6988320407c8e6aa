//! The league table: each entrant's results against the others, and how it played.

use std::collections::BTreeSet;

use serde::Serialize;

use super::bout::{Bout, Fate, Figures};
use super::rating;

#[derive(Debug, Default, Serialize)]
pub struct Row {
    pub entrant: String,
    pub rating: f64,
    pub battles: usize,
    pub wins: usize,
    /// With the battles that were left unfinished.
    pub draws: usize,
    /// With its forfeits.
    pub losses: usize,
    pub forfeits: usize,
    /// Over all its battles.
    pub seconds: f64,
    pub totals: Figures,
}

/// Best first. One that met only itself has no row.
pub(super) fn table(bouts: &[Bout]) -> Vec<Row> {
    let bouts = || bouts.iter().filter(|bout| bout.sides[0] != bout.sides[1]);
    let names = Vec::from_iter(BTreeSet::from_iter(bouts().flat_map(|bout| &bout.sides)));
    let mut rows: Vec<Row> = names.iter().map(|&name| Row { entrant: name.clone(), ..Row::default() }).collect();
    let mut scores = vec![vec![0.0; names.len()]; names.len()];
    for bout in bouts() {
        let places = bout.sides.each_ref().map(|name| names.partition_point(|&other| other < name));
        for side in 0..2 {
            let row = &mut rows[places[side]];
            let (count, score) = match bout.fate(side) {
                Fate::Won => (&mut row.wins, 1.0),
                Fate::Drew => (&mut row.draws, 0.5),
                Fate::Lost => (&mut row.losses, 0.0),
            };
            *count += 1;
            scores[places[side]][places[1 - side]] += score;
            row.battles += 1;
            row.forfeits += usize::from(bout.forfeits[side].is_some());
            row.seconds += f64::from(crate::sim::time::seconds(bout.tick));
            row.totals.add(&bout.figures[side]);
        }
    }
    for (row, rating) in rows.iter_mut().zip(rating::fit(&scores)) {
        row.rating = rating;
    }
    rows.sort_by(|a, b| b.rating.total_cmp(&a.rating).then(a.forfeits.cmp(&b.forfeits)));
    rows
}
