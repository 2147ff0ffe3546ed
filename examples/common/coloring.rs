//! Paints for regions, so that no two that touch look alike.

use itertools::Itertools;

use super::Paint;
use super::picture::PALETTE_LEN;

/// `around` has the regions beside each, which may include itself.
pub fn paints_apart(around: &[Vec<usize>]) -> Vec<Paint> {
    // Painted last, a region with few neighbours finds a colour free: on a flat map, one of the first six.
    let mut degrees = around.iter().map(Vec::len).map(Some).collect_vec();
    let mut order = Vec::new();
    while let Some((_, region)) =
        degrees.iter().zip(0..).filter_map(|(&degree, region)| Some((degree?, region))).min()
    {
        degrees[region] = None;
        around[region]
            .iter()
            .for_each(|&other| degrees[other] = degrees[other].map(|degree| degree - 1));
        order.push(region);
    }
    let mut colors = vec![usize::MAX; around.len()];
    for region in order.into_iter().rev() {
        let in_turn =
            (0..PALETTE_LEN).map(|step| (region + step) % PALETTE_LEN).chain(PALETTE_LEN..);
        let mut free =
            in_turn.filter(|&color| around[region].iter().all(|&other| colors[other] != color));
        colors[region] = free.next().expect("colours have no end");
    }
    let paint = |color| if color < PALETTE_LEN { Paint::Color(color) } else { Paint::Tint(color) };
    colors.into_iter().map(paint).collect()
}
