//! The vault: the fewest steps that gather up to 26 keys, each of which opens a door.

use std::collections::BTreeSet;

use gridcomb::{Grid, Pos, StateSearch};
use proptest::prelude::*;

use crate::plain::{fewest_steps, walled_maps};
use crate::{Answer, Input, check, common, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let vault = input.any_chars(None)?;
    let start = vault.position(|&c| c == '@').ok_or("the vault has no @")?;

    let bit =
        |c: char, first: char| (first..).take(26).position(|own| own == c).map_or(0, |n| 1 << n);
    let (keys, doors) = (vault.map(|&c| bit(c, 'a')), vault.map(|&c| bit(c, 'A')));
    let all = keys.iter().fold(0_usize, |all, key| all | key);
    let mut search = StateSearch::over((&vault, 1 << 26));
    let mut run = search.run([(start, 0)], |(pos, held), next| {
        for to in vault.neighbors(pos).filter(|&to| vault[to] != '#' && doors[to] & !held == 0) {
            next.step((to, held | keys[to]), 1);
        }
    });
    Ok(or_minus_one(run.find(|&((_, held), _)| held == all).map(|(_, steps)| steps)))
}

fn plain(vault: &Grid<char>) -> String {
    let all: BTreeSet<char> = vault.iter().copied().filter(char::is_ascii_lowercase).collect();
    let steps = |(pos, held): (Pos, BTreeSet<char>)| {
        let is_open = |c: char| {
            c != '#' && (!c.is_ascii_uppercase() || held.contains(&c.to_ascii_lowercase()))
        };
        let with_key = |c: char| held.iter().copied().chain(all.get(&c).copied()).collect();
        vault
            .neighbors(pos)
            .filter(|&to| is_open(vault[to]))
            .map(|to| (to, with_key(vault[to])))
            .collect()
    };
    let start = vault.positions(|&c| c == '@').next().unwrap();
    or_minus_one(fewest_steps((start, BTreeSet::new()), steps, |(_, held)| held == all))
}

#[test]
fn all_26_keys_are_gathered() {
    let corridor: String = ('a'..='z').flat_map(|key| [key, key.to_ascii_uppercase()]).collect();
    check(solve, &[(&format!("@{corridor}"), "51"), ("b.A@.a", "7"), ("@Aa", "-1")]);
}

proptest! {
    #![proptest_config(common::cases(100))]

    #[test]
    fn it_equals_a_plain_solver(vault in walled_maps("......#", "@azZmMA")) {
        check(solve, &[(&vault.to_string(), &plain(&vault))]);
    }
}
