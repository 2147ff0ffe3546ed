/// What is wanted of a pass, as far as its cost goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub by_size: bool,
    /// The words of one value. At this length, counts stick at their highest instead of growing.
    pub most_words: usize,
    /// Whether the layers are kept, for a way back from values to sets.
    pub keeps_layers: bool,
}

impl Goal {
    pub const TOTAL: Self = Self { by_size: false, most_words: 2, keeps_layers: false };
    pub const SAMPLES: Self = Self { keeps_layers: true, ..Self::TOTAL.big() };
    pub const HEAVIEST: Self = Self { most_words: 1, ..Self::SAMPLES };
    pub const CHANCE: Self = Self { most_words: 1, ..Self::TOTAL };

    pub const fn big(self) -> Self {
        Self { most_words: usize::MAX, ..self }
    }

    pub const fn by_size(self) -> Self {
        Self { by_size: true, ..self }
    }

    pub fn can_overflow(self) -> bool {
        self.most_words == Self::TOTAL.most_words
    }
}
