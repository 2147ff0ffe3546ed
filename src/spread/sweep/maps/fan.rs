//! Lists of one colour that share all their sites but the last. Weights make every cell matter, so no
//! bound can help, and the least that a list can take is a pass over two maps.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::atlas::Site;
use super::binder::Binder;
use super::key::{self, Key};
use super::stack::Stack;
use super::totals::Totals;
use crate::space::narrow;
use crate::spread::flood::Flood;
use crate::spread::sweep::prices::{float, maps};

/// `None` if one of the `tips` can have no map.
#[inline(always)]
pub(super) fn solve<K: Key>(
    tips: &[Site],
    stack: &mut Stack<K>,
    binder: &mut Binder<K>,
    flood: &mut Flood,
    totals: &mut Totals,
) -> Option<()> {
    stack.merge_keys(binder);
    for (list, &tip) in tips.iter().enumerate() {
        let number = binder.number(tip, flood)?;
        let (map, atlas, mut latest) = (binder.map(number), &*binder.atlas, K::default());
        for ((&stem, own), &counted) in
            stack.keys().iter().zip(&map.keys).zip(&atlas.scales.counted)
        {
            latest = latest.max(key::latest(&key::least(stem, own), counted));
        }
        let holding = if stack.reaches_like(map, binder) {
            map.holding
        } else {
            let either = stack.reach(binder).iter().zip(&map.reach).map(|(stem, own)| stem | own);
            atlas.scales.weigh(0, &either.collect::<Vec<_>>())
        };
        totals.give(list, 0, holding);
        totals.settled.push(narrow(holding.cells));
        totals.weighted_times.push(atlas.weighted_time(stack.keys(), &map.keys));
        totals
            .last_ticks
            .push(latest.into().checked_sub(1).map(|key| atlas.packing.unpack(key).tick));
    }
    binder.work += 2.0 * maps::BLOCK * float(tips.len() * stack.keys().len());
    Some(())
}
