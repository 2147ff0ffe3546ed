//! Proptest's `check_strategy_sanity` clones value trees, and a boxed one cannot be cloned. So a clone here
//! is the tree drawn again from its seed, with the same calls made on it.

use std::cell::{OnceCell, RefCell};
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::strategy::{NewTree, Strategy, ValueTree, check_strategy_sanity};
use proptest::test_runner::{RngSeed, TestRunner};

pub fn check_sanity<S: Strategy<Value: PartialEq>>(strategy: S) {
    check_strategy_sanity(Replayed { strategy: Rc::new(strategy), seeds: AtomicU64::new(0) }, None);
}

#[derive(Debug)]
struct Replayed<S> {
    strategy: Rc<S>,
    seeds: AtomicU64,
}

impl<S: Strategy> Strategy for Replayed<S> {
    type Tree = Replay<S>;
    type Value = S::Value;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        let (strategy, seed) =
            (Rc::clone(&self.strategy), self.seeds.fetch_add(1, Ordering::Relaxed));
        Ok(Replay { strategy, seed, calls: Vec::new(), tree: OnceCell::new() })
    }
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Simplify,
    Complicate,
}

impl Call {
    fn on(self, tree: &mut impl ValueTree) -> bool {
        match self {
            Self::Simplify => tree.simplify(),
            Self::Complicate => tree.complicate(),
        }
    }
}

struct Replay<S: Strategy> {
    strategy: Rc<S>,
    seed: u64,
    calls: Vec<Call>,
    /// Drawn at its first use, as many clones have none.
    tree: OnceCell<RefCell<S::Tree>>,
}

impl<S: Strategy> Replay<S> {
    fn tree(&self) -> &RefCell<S::Tree> {
        self.tree.get_or_init(|| {
            let mut config = super::cases(1);
            config.rng_seed = RngSeed::Fixed(self.seed);
            let mut tree = self.strategy.new_tree(&mut TestRunner::new(config)).unwrap();
            for call in &self.calls {
                call.on(&mut tree);
            }
            RefCell::new(tree)
        })
    }

    fn call(&mut self, call: Call) -> bool {
        let changed = call.on(&mut *self.tree().borrow_mut());
        self.calls.push(call);
        changed
    }
}

impl<S: Strategy> Clone for Replay<S> {
    fn clone(&self) -> Self {
        let (strategy, calls) = (Rc::clone(&self.strategy), self.calls.clone());
        Self { strategy, seed: self.seed, calls, tree: OnceCell::new() }
    }
}

impl<S: Strategy> Debug for Replay<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} from seed {} after {:?}", self.current(), self.seed, self.calls)
    }
}

impl<S: Strategy> ValueTree for Replay<S> {
    type Value = S::Value;

    fn current(&self) -> S::Value {
        self.tree().borrow().current()
    }

    fn simplify(&mut self) -> bool {
        self.call(Call::Simplify)
    }

    fn complicate(&mut self) -> bool {
        self.call(Call::Complicate)
    }
}
