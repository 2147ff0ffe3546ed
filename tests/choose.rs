//! Laws of `Combinations` and `Placements`.

mod common;

use std::ops::Bound::Excluded;

use common::{assert_overrides_agree, cases};
use gridcomb::{Combinations, Placement, Placements, RankError};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

fn groups<T: Clone>(placement: &Placement<T>) -> Vec<Vec<T>> {
    (0..placement.group_count()).map(|group| placement.group(group).to_vec()).collect()
}

/// The documented order, by brute force.
fn plain_placements(n: usize, sizes: &[usize]) -> Vec<Vec<Vec<usize>>> {
    let labels =
        sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size]).collect_vec();
    let labelings =
        labels.iter().copied().permutations(labels.len()).sorted().dedup().collect_vec();
    let split = |(sites, labels): (Vec<usize>, &Vec<usize>)| {
        (0..sizes.len())
            .map(|group| labels.iter().positions(|&l| l == group).map(|at| sites[at]).collect())
            .collect()
    };
    (0..n).combinations(labels.len()).cartesian_product(&labelings).map(split).collect()
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn combinations_equal_itertools(n in 0..13_usize, k in 0..13_usize) {
        let family = Combinations::new(0..n, k);
        let expected = (0..n).combinations(k).collect_vec();
        prop_assert_eq!(&family.iter().map(Vec::from).collect_vec(), &expected);
        prop_assert_eq!(family.total(), Ok(expected.len() as u128));
        let mut borrowed = Vec::new();
        family.iter().for_each_ref(|item| borrowed.push(item.to_vec()));
        prop_assert_eq!(&borrowed, &expected);
        let mut lender = family.iter();
        prop_assert_eq!(std::iter::from_fn(|| lender.next_ref().map(<[_]>::to_vec)).collect_vec(), expected);
        assert_overrides_agree(|| family.iter());
    }

    #[test]
    fn elements_that_own_memory_are_cloned_whole(n in 0..11_usize, k in 0..11_usize) {
        let shared = std::rc::Rc::new(());
        let pool = (0..n).map(|index| (index, shared.clone())).collect_vec();
        prop_assert!(Combinations::new(pool.clone(), k).iter().map(Vec::from).eq(pool.iter().cloned().combinations(k)));
        Placements::new(pool, [k / 4, 1]).iter().for_each(drop);
        prop_assert_eq!(std::rc::Rc::strong_count(&shared), 1);
    }

    #[test]
    fn placements_follow_their_documented_order(n in 0..8_usize, sizes in vec(0..3_usize, 0..4)) {
        let family = Placements::new(0..n, sizes.clone());
        let items = family.iter().collect_vec();
        prop_assert_eq!(items.iter().map(groups).collect_vec(), plain_placements(n, &sizes));
        prop_assert!(items.iter().all_unique());
        let factorial = |n: usize| (1..=n as u128).product::<u128>();
        let multinomial = n.checked_sub(sizes.iter().sum()).map_or(0, |unused| {
            factorial(n) / factorial(unused) / sizes.iter().map(|&size| factorial(size)).product::<u128>()
        });
        prop_assert_eq!(family.total(), Ok(multinomial));
        let mut borrowed = Vec::new();
        family.iter().for_each_ref(|item| borrowed.push(item.clone()));
        prop_assert_eq!(&borrowed, &items);
        assert_overrides_agree(|| family.iter());
        for (rank, item) in (0..).zip(&items).step_by(7) {
            prop_assert_eq!((family.rank(item), family.get(rank)), (Ok(rank), Ok(item.clone())));
            let pairs = groups(item).into_iter().enumerate().flat_map(|(g, sites)| sites.into_iter().map(move |s| (s, g)));
            prop_assert!(pairs.clone().eq(item.clone()) && pairs.eq(item.iter().map(|(&s, g)| (s, g))));
            assert_overrides_agree(|| item.iter());
            assert_overrides_agree(|| item.clone().into_iter());
        }
    }

    #[test]
    fn get_and_rank_are_inverses_at_any_size(n in 1..200_usize, k in 0..100_usize, rank: u128) {
        let combinations = Combinations::new(0..n, k.min(n));
        let at = rank % combinations.total().unwrap_or(u128::MAX);
        prop_assert_eq!(combinations.rank(&combinations.get(at)?), Ok(at));
        let placements = Placements::new(0..n, [k.min(n) / 2, k.min(n) / 3, 1]);
        let at = rank % placements.total().unwrap_or(u128::MAX);
        prop_assert_eq!(placements.rank(&placements.get(at)?), Ok(at));
        if let (Ok(next), Ok(slice)) = (placements.get(at + 1), placements.slice(at..at + 2)) {
            prop_assert_eq!(slice.iter().nth(1), Some(next));
        }
    }

    #[test]
    fn shards_tile_the_family(n in 0..10_usize, k in 0..5_usize, count in 1..9_usize) {
        let (combinations, placements) = (Combinations::new(0..n, k), Placements::new(0..n, [k / 2, 1]));
        let shards = (0..count).map(|index| combinations.shard(index, count).unwrap()).collect_vec();
        prop_assert!(shards.iter().flatten().eq(&combinations));
        let (shortest, longest) = shards.iter().map(|shard| shard.total().unwrap()).minmax().into_option().unwrap();
        prop_assert!(longest - shortest <= 1);
        assert_overrides_agree(|| shards[count / 2].iter());
        for (rank, item) in (0..).zip(&shards[count / 2]) {
            prop_assert_eq!(shards[count / 2].rank(&item), Ok(rank));
            prop_assert_eq!(shards[count / 2].get(rank), Ok(item));
        }
        prop_assert!((0..count).flat_map(|index| placements.shard(index, count).unwrap()).eq(placements.clone()));
    }
}

#[test]
fn totals_at_the_edges() {
    let total = |n, k| Combinations::new(0..n, k).total();
    assert_eq!(Combinations::new(0..0, 0).iter().map(Vec::from).collect_vec(), [Vec::<u8>::new()]);
    assert_eq!(total(21, 21), Ok(1));
    assert_eq!(total(68, 31), Ok(21_912_870_037_044_995_008));
    assert_eq!(total(131, 65), Ok(188_694_833_082_770_476_622_296_176_145_946_360_850));
    assert_eq!(total(132, 66), Err(RankError::Overflow));
    assert_eq!(total(3, usize::MAX), Ok(0));
    assert_eq!(Combinations::new(0..3, usize::MAX).iter().next(), None);
    assert_eq!(Placements::new(0..3, [usize::MAX, 2]).iter().next(), None);
    assert_eq!(Placements::new(0..40, [1; 40]).total(), Err(RankError::Overflow));
}

#[test]
fn ranks_at_the_edges() {
    let pairs = Combinations::new(0..4, 2);
    assert_eq!(*pairs.get(2).unwrap(), [0, 3]);
    assert_eq!(*Combinations::new(0..25, 7).get(240_350).unwrap(), [2, 3, 4, 17, 21, 22, 24]);
    assert!(matches!(
        Combinations::new(0..2, 3).get(0),
        Err(RankError::OutOfRange { rank: 0, total: 0, .. })
    ));
    assert_eq!(pairs.rank(&[3, 0]), Ok(2));
    for stranger in [&[0][..], &[0, 0], &[0, 4]] {
        assert_eq!(pairs.rank(stranger), Err(RankError::NotAnItem));
    }
    assert_eq!(pairs.slice(1..2).unwrap().rank(&[0, 3]), Err(RankError::NotAnItem));
    assert_eq!(Combinations::new("aba".chars(), 2).rank(&['b', 'a']), Ok(2));
    let other = Placements::new(0..4, [2, 1]).get(0).unwrap();
    assert_eq!(Placements::new(0..4, [1, 2]).rank(&other), Err(RankError::NotAnItem));
    assert_eq!(format!("{other:?} {:?}", pairs.get(0).unwrap()), "[[0, 1], [2]] [0, 1]");
    assert!(pairs.get(2).unwrap().into_iter().rev().eq([3, 0]));
}

#[test]
fn bad_ranges_are_explained() {
    let pairs = Combinations::new(0..4, 2);
    let message = |result: Result<Combinations<i32>, RankError>| result.unwrap_err().to_string();
    assert_eq!(pairs.slice(6..).unwrap().total(), Ok(0));
    assert_eq!(pairs.slice(..=5).unwrap().total(), Ok(6));
    assert_eq!(message(pairs.slice(..7)), "rank 6 is out of range: there are 6 items");
    assert_eq!(message(pairs.slice(7..)), "rank 7 is out of range: there are 6 items");
    assert!(message(pairs.slice(..=u128::MAX)).contains("out of range"));
    assert_eq!(
        message(pairs.slice((Excluded(3), Excluded(2)))),
        "the ranks 4..2 end before they start"
    );
    assert_eq!(message(pairs.shard(2, 2)), "no shard 2: expected an index below 2");
    assert_eq!(message(pairs.shard(0, 0)), "no shard 0: expected an index below 0");
}

#[test]
fn families_past_u128_still_iterate() {
    let huge = Combinations::new(0..200, 100);
    assert!(huge.iter().take(300).map(Vec::from).eq((0..200).combinations(100).take(300)));
    assert_eq!(huge.iter().nth(usize::MAX), huge.get(usize::MAX as u128).ok());
    assert_eq!(huge.iter().size_hint(), (usize::MAX, None));
    let last = huge.iter().last().unwrap();
    assert!(last.iter().copied().eq(100..200));
    assert_eq!(huge.rank(&last), Err(RankError::Overflow));
    let last = Placements::new(0..41, [1; 40]).iter().last().unwrap();
    assert!(last.into_iter().eq((1..41).rev().zip(0..)));
}

#[test]
#[should_panic(expected = "no group 2: the placement has 2 groups")]
fn a_missing_group_panics() {
    let _ = Placements::new(0..4, [1, 1]).get(0).unwrap().group(2);
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_neither_items_nor_winners() {
    use rayon::prelude::*;

    let (combinations, placements) =
        (Combinations::new(0..22, 5), Placements::new(0..10, [3, 4]).slice(9..).unwrap());
    let score = |placement: &Placement<i32>| placement.group(0).iter().sum::<i32>() % 5;
    assert!(combinations.par_shards().len() > 4);
    let lengths: Vec<_> = combinations.par_shards().map(|shard| shard.total().unwrap()).collect();
    assert!(lengths.iter().rev().skip(1).all(|len| len % 512 == 0), "shards fill a sweep's lanes");
    assert_eq!(Combinations::new(0..2, 3).par_iter().count(), 0);
    for threads in [1, 2, 5] {
        common::on_threads(threads, || {
            assert!(
                combinations.iter().eq(combinations.clone().into_par_iter().collect::<Vec<_>>())
            );
            assert!(placements.iter().eq((&placements).into_par_iter().collect::<Vec<_>>()));
            assert_eq!(
                placements.par_iter().max_by_key(score),
                placements.iter().max_by_key(score)
            );
            let shards: Vec<_> = placements.par_shards().enumerate().collect();
            assert!(shards.into_iter().flat_map(|(_, shard)| shard).eq(&placements));
        });
    }
}

#[test]
fn a_slice_ranks_an_item_that_also_comes_before_it() {
    let late = Combinations::new("aab".chars(), 2).slice(2..).unwrap();
    assert_eq!((late.rank(&['a', 'b']), late.rank(&['b', 'a'])), (Ok(0), Ok(0)));
    assert_eq!(late.rank(&['a', 'a']), Err(RankError::NotAnItem));
    // There are far too many items to walk through, and nearly all of them are alike.
    let sites = || (0..60).map(|site| site == 59);
    let combinations = Combinations::new(sites(), 30).shard(2, 3).unwrap();
    let placements = Placements::new(sites(), [10, 10]).shard(2, 3).unwrap();
    let far = combinations.total().unwrap() - 1;
    let item = combinations.get(far).unwrap();
    assert_eq!(combinations.get(combinations.rank(&item).unwrap()), Ok(item));
    let item = placements.get(placements.total().unwrap() - 1).unwrap();
    assert_eq!(placements.get(placements.rank(&item).unwrap()), Ok(item));
}

#[test]
fn short_and_long_jumps_land_alike() {
    let (combinations, placements) =
        (Combinations::new(0..20, 5), Placements::new(0..9, [2, 1, 2]));
    let (subsets, placed) = (combinations.iter().collect_vec(), placements.iter().collect_vec());
    for stride in (0..14).map(|power| 1 << power) {
        assert!(combinations.iter().step_by(stride).eq(subsets.iter().step_by(stride).cloned()));
        assert!(placements.iter().step_by(stride).eq(placed.iter().step_by(stride).cloned()));
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn slices_with_repeats_rank_their_own_items_and_no_others(
        pool in proptest::collection::vec(0..3_u8, 0..=6),
        sizes in proptest::collection::vec(0..=2_usize, 1..=3),
        (index, count) in (1..=5_usize).prop_flat_map(|count| (0..count, Just(count))),
    ) {
        let sorted = |elements: &[u8]| elements.iter().copied().sorted().collect_vec();
        let whole = Combinations::new(pool.clone(), sizes.iter().sum());
        let shard = whole.shard(index, count)?;
        for item in &whole {
            let rank = shard.rank(&item).ok();
            let equal = shard.iter().position(|own| own == item);
            let alike = shard.iter().position(|own| sorted(&own) == sorted(&item));
            prop_assert_eq!(rank, equal.or(alike).map(|first| first as u128));
        }
        let groups = |item: &gridcomb::Placement<u8>| (0..sizes.len()).map(|group| sorted(item.group(group))).collect_vec();
        let whole = Placements::new(pool, sizes.clone());
        let shard = whole.shard(index, count)?;
        let own = shard.iter().collect_vec();
        for item in &whole {
            let found = shard.rank(&item).and_then(|rank| shard.get(rank)).ok();
            if own.contains(&item) {
                prop_assert_eq!(found, Some(item));
            } else {
                prop_assert_eq!(found.as_ref().map(groups), own.iter().map(groups).find(|own| *own == groups(&item)));
            }
        }
    }
}
