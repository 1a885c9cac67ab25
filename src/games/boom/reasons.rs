//! Proofs and guesses in words. A cell is written as `3,5`, which `go` and `flag` take.

use super::advice::Guess;
use super::cells::{Cell, Cells};
use super::position::Position;
use super::proof::{Proof, Rule};
use crate::screen::{capitalised, count};

/// Like `the 1 at 3,5`.
fn clue(position: Position<'_>, cell: Cell) -> String {
    format!("the {} at {cell}", position.count(cell))
}

/// Like `a and b`. Past `most` items, the rest are only counted.
fn listed(items: impl Iterator<Item = String>, most: usize, noun: &str) -> String {
    let mut items: Vec<_> = items.collect();
    if items.len() > most {
        let more = items.drain(most - 1..).count();
        items.push(format!("{more} more {noun}"));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Names at most `most` of the clues, the nearest to a cell first.
fn clues(position: Position<'_>, clues: &Cells, near: Cell, most: usize) -> String {
    let mut clues: Vec<_> = clues.iter().collect();
    clues.sort_by_key(|clue| clue.distance(near));
    listed(clues.iter().map(|&it| clue(position, it)), most, "clues")
}

/// Why a cell is safe, in at most 120 characters.
pub fn why_safe(position: Position<'_>, proof: &Proof) -> String {
    capitalised(&match proof.rule {
        Rule::Exit => "the exit never has a boom.".into(),
        Rule::Zero(zero) => format!("it touches {zero}, which has no boom around it."),
        Rule::OneAtATime(last) => why_used_up(position, proof, last),
        Rule::Overlap(other, own) => why_overlap(position, other, own),
        Rule::Together => {
            let all = clues(position, &proof.clues, proof.cell, 3);
            format!("with a boom there, {all} could not all be right.")
        }
    })
}

fn why_overlap(position: Position<'_>, other: Cell, own: Cell) -> String {
    let (unknown, booms) = (
        position.unknown(),
        position.count(own) - position.hits().around(own),
    );
    let shared = Cells::from_iter(
        unknown
            .near(other)
            .filter(|&it| unknown.near(own).any(|mine| mine == it)),
    );
    let (other, own) = (clue(position, other), clue(position, own));
    match (booms, &Vec::from_iter(shared.iter())[..]) {
        (1, [one, two]) => format!(
            "{other} must have a boom at {one} or {two}. {} touches both, so it is used up.",
            capitalised(&own)
        ),
        _ => format!(
            "{other} must have {} in the cells that it shares with {own}. That uses up {own}.",
            count(booms, "boom")
        ),
    }
}

fn why_used_up(position: Position<'_>, proof: &Proof, last: Cell) -> String {
    let (others, used_up) = (
        proof.clues.without(&Cells::from_iter([last])),
        clue(position, last),
    );
    let booms = listed(proof.booms.near(last).map(|it| it.to_string()), 3, "cells");
    let (are_booms, those) = match proof.booms.around(last) {
        1 => ("is a boom", "That uses"),
        _ => ("are booms", "They use"),
    };
    let first = clues(position, &others, last, 2);
    match others.len() {
        0 => format!("{used_up} is used up by what you hit, so its other cells have no boom."),
        1 => format!("{first} needs all its cells, so {booms} {are_booms}. {those} up {used_up}."),
        _ => format!("{first} show that {booms} {are_booms}. {those} up {used_up}."),
    }
}

/// What the clues said of a guessed cell, as the rest of a sentence.
pub fn why_guess(position: Position<'_>, guess: &Guess) -> String {
    let all = clues(position, &guess.clues, guess.cell, 3);
    match guess.certain_boom {
        Some(_) => format!("{all} proved a boom at {}", guess.cell),
        None => format!("{all} left {} in doubt", guess.cell),
    }
}
