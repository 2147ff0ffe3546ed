//! All that single runs and sweeps must agree on. Cells are slots here.

use std::sync::Arc;

use smallvec::SmallVec;

use super::costs::Costs;
use super::layout::Layout;
use super::one_way::{GivenSteps, IncomingSteps};
use crate::space::{Board, Space, Token};
use crate::spread::fate::TieRule;
use crate::spread::seed::Seed;
use crate::util::to_f64;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub layout: Layout,
    /// Present if the user gave the steps, which may then go one way.
    incoming: Option<Arc<IncomingSteps>>,
    pub cells: usize,
    /// The steps out of a slot, on average; at least 1.
    pub degree: f64,
    /// Whether a branch on each neighbour would often be mispredicted, as among scattered walls.
    pub is_rough: bool,
    /// `None` while every step takes one tick.
    pub costs: Option<Arc<Costs>>,
    pub rule: TieRule,
    pub until: u64,
    pub common: Arc<[Seed<u32>]>,
    pub scope: SummaryScope,
    pub memory_limit: usize,
}

impl Settings {
    pub fn new(space: &impl Space) -> Self {
        Self::with_layout(space, Layout::of_space(space))
    }

    pub fn by_steps<S: Space, I: IntoIterator<Item = (S::Cell, u32)>>(
        space: &S,
        steps: impl FnMut(S::Cell) -> I,
    ) -> Self {
        let GivenSteps { outgoing, ticks } = GivenSteps::read(space, steps);
        let costs = (!ticks.is_empty()).then(|| Arc::new(Costs::of_arcs(&ticks)));
        let plain = Self::with_layout(space, Layout::Table(Arc::new(outgoing)));
        Self { incoming: Some(Arc::default()), costs, ..plain }
    }

    fn with_layout(space: &impl Space, layout: Layout) -> Self {
        // With more than six neighbours, few are new, and the branches cost less than the writes.
        let is_rough = layout.arcs() <= 6 * layout.slots()
            && space.as_board(Token).is_some_and(has_rough_walls);
        Self {
            incoming: None,
            cells: space.cell_count(),
            degree: (to_f64(layout.arcs()) / to_f64(layout.slots())).max(1.0),
            layout,
            is_rough,
            costs: None,
            rule: TieRule::default(),
            until: u64::MAX,
            common: Arc::new([]),
            scope: SummaryScope { counted: None, cells: space.cell_count(), weights: None },
            memory_limit: crate::util::DEFAULT_MEMORY_LIMIT,
        }
    }

    /// The settings for a search against the direction of every step. Of the common seeds, it keeps
    /// the walls.
    pub fn reversed<S: Space>(&self, space: &S) -> Self {
        let layout = &self.layout;
        let steps_into = |cell: S::Cell| {
            let mut steps = SmallVec::<[_; 8]>::new();
            if let Some(slot) = layout.slot(space, cell) {
                self.for_each_step_into(slot, |from, ticks| {
                    steps.extend(
                        u32::try_from(ticks).map(|ticks| (layout.cell(space, from), ticks)),
                    );
                });
            }
            steps
        };
        let opposite_ticks = |from: S::Cell, to: S::Cell| {
            let (from, to) = (layout.slot(space, from)?, layout.slot(space, to)?);
            u32::try_from(self.ticks_of(layout.arc(to, from)?, from)?).ok()
        };
        let steps = if self.incoming.is_some() {
            Self::by_steps(space, steps_into)
        } else {
            let costs = self
                .costs
                .as_ref()
                .map(|_| Arc::new(Costs::by_step(space, layout, opposite_ticks)));
            Self { costs, ..self.clone() }
        };
        let walls = self.common.iter().filter(|seed| seed.color().is_none());
        Self { common: walls.copied().collect(), until: self.until, ..steps }
    }

    /// Whether every step takes one tick, and has an opposite one.
    pub fn is_plain(&self) -> bool {
        self.costs.is_none() && self.incoming.is_none()
    }

    /// Calls `visit` with the start and the ticks of each step into `slot` that is allowed. The
    /// start may be closed.
    #[expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]
    #[inline(always)]
    pub fn for_each_step_into(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        if let (Some(incoming), Layout::Table(outgoing)) = (&self.incoming, &self.layout) {
            for step in incoming.toward(slot, outgoing) {
                let from = step.from as usize;
                if let Some(ticks) =
                    self.ticks_of(outgoing.arcs(from).start + step.offset as usize, slot)
                {
                    visit(from, ticks);
                }
            }
            return;
        }
        let needs_arc = self.costs.as_ref().is_some_and(|costs| !costs.by_target_cell);
        self.layout.for_each_arc(
            slot,
            #[inline(always)]
            |_, from| {
                let arc = if needs_arc { self.layout.arc(from, slot) } else { Some(0) };
                if let Some(ticks) = arc.and_then(|arc| self.ticks_of(arc, slot)) {
                    visit(from, ticks);
                }
            },
        );
    }

    /// The ticks of the step with the number `arc`, which enters `to`, unless it is forbidden.
    #[inline]
    pub fn ticks_of(&self, arc: usize, to: usize) -> Option<u64> {
        self.costs.as_ref().map_or(Some(1), |costs| costs.ticks(arc, to))
    }
}

/// Whether open and closed cells often alternate, both along rows and along columns, in a sample of
/// the board. That holds for scattered walls, caves and mazes, but not for rooms or straight
/// corridors.
fn has_rough_walls(board: &Board) -> bool {
    const SAMPLED_ROWS: usize = 8;
    const OPEN_CELLS_FOR_EACH_CHANGE: u32 = 12;
    let (mut open, mut along_rows, mut along_cols) = (0, 0, 0);
    for row in board.rows_with_cells().skip(1).step_by(board.rows().div_ceil(SAMPLED_ROWS).max(1)) {
        for (word, above) in board.row_words(row).zip(board.row_words(row - 1)).take(64) {
            open += word.count_ones();
            along_rows += (word ^ word.rotate_left(1)).count_ones();
            along_cols += (word ^ above).count_ones();
        }
    }
    along_rows.min(along_cols) * OPEN_CELLS_FOR_EACH_CHANGE > open
}

/// What a summary covers.
#[derive(Clone, Debug)]
pub(crate) struct SummaryScope {
    /// `None` for all the cells.
    pub counted: Option<Arc<[bool]>>,
    /// How many are counted.
    pub cells: usize,
    pub weights: Option<Arc<[u32]>>,
}

impl SummaryScope {
    #[cfg(feature = "sweep")]
    #[inline]
    pub fn counts(&self, slot: usize) -> bool {
        self.counted.as_ref().is_none_or(|counted| counted[slot])
    }

    #[inline]
    pub fn counted_among(&self, slots: &[u32]) -> impl DoubleEndedIterator<Item = usize> {
        let counted = self.counted.as_deref();
        slots
            .iter()
            .map(|&slot| slot as usize)
            .filter(move |&slot| counted.is_none_or(|counted| counted[slot]))
    }
}
