//! One word for each numbered state, which is 0 until it is set.
//!
//! The words start in pages that are made on first use, so that a run pays only for the states near
//! those that it touches. A flat array is about a third faster, so they move to one as soon as a
//! run has done enough work to pay for that.

const PAGE: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct StateMarks {
    /// It is empty while there are pages.
    pub flat: Vec<u32>,
    pub pages: Pages,
}

#[derive(Clone, Debug)]
pub(super) struct Pages(Vec<Option<Box<[u32; PAGE]>>>);

impl Pages {
    #[inline]
    pub fn get_mut(&mut self, number: usize) -> &mut u32 {
        if self.0.len() <= number / PAGE {
            self.0.resize(number / PAGE + 1, None);
        }
        &mut self.0[number / PAGE].get_or_insert_with(new_page)[number % PAGE]
    }
}

#[cold]
fn new_page() -> Box<[u32; PAGE]> {
    Box::new([0; _])
}

impl StateMarks {
    /// It has room for so many `numbers` at first. While it has pages, it grows as higher ones
    /// come.
    pub fn new(numbers: usize) -> Self {
        Self { flat: Vec::new(), pages: Pages(vec![None; numbers.div_ceil(PAGE)]) }
    }

    #[inline]
    pub fn get(&self, number: usize) -> u32 {
        let in_page = || Some(self.pages.0.get(number / PAGE)?.as_ref()?[number % PAGE]);
        self.flat.get(number).copied().or_else(in_page).unwrap_or(0)
    }

    #[inline]
    pub fn get_mut(&mut self, number: usize) -> &mut u32 {
        self.flat.get_mut(number).unwrap_or_else(|| self.pages.get_mut(number))
    }

    /// Moves to a flat array for so many `numbers`, unless that was done.
    #[cold]
    pub fn flatten(&mut self, numbers: usize) {
        if self.flat.is_empty() {
            self.flat = vec![0; numbers];
            for (marks, page) in self.flat.chunks_mut(PAGE).zip(std::mem::take(&mut self.pages.0)) {
                page.inspect(|page| marks.copy_from_slice(&page[..marks.len()]));
            }
        }
    }
}
