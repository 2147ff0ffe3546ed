//! A priority queue for a search, whose keys never fall below the one that was last taken out.
//!
//! Keys less than 256 ahead each have a bucket in a ring, as in Dial's algorithm (1969). Keys
//! further off wait in a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990). That files each
//! under the highest bit in which it differs from an earlier key, and moves it to the ring once it
//! comes near:
//!
//! ```text
//!   now    1000
//!   key    1003      ring, bucket 1003 % 256
//!   key    5000      radix heap, bucket 12
//! ```

use super::bits::pop_lowest;
use super::chunked_list::ChunkedList;

const RING: usize = 256;

#[derive(Clone, Copy, Debug)]
struct Distant<T> {
    key: u64,
    item: T,
}

#[derive(Clone, Debug)]
pub(crate) struct BucketQueue<T: Copy> {
    now: u64,
    /// A bucket that is not marked has no buffer. So the first push to it finds
    /// it full, and only that push has to mark it as `filled`.
    ring: Box<[Vec<T>; RING]>,
    /// A bit for each bucket of the ring that has a buffer.
    filled: [u64; RING / 64],
    /// The buffers of emptied buckets. The latest is used again first, as it is in the cache.
    spare: Vec<Vec<T>>,
    radix_heap: RadixHeap<T>,
}

impl<T: Copy> Default for BucketQueue<T> {
    fn default() -> Self {
        Self {
            now: 0,
            ring: Box::new([const { Vec::new() }; RING]),
            filled: [0; _],
            spare: Vec::new(),
            radix_heap: RadixHeap { base: 0, buckets: Vec::new(), filled: 0 },
        }
    }
}

#[inline]
fn place_in_ring(key: u64) -> usize {
    usize::from(key.to_le_bytes()[0])
}

impl<T: Copy> BucketQueue<T> {
    /// The key of the items that are [`due`](Self::due).
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The `key` is so far `ahead` of [`now`](Self::now). The caller says both, as the first is
    /// often a constant.
    #[inline]
    pub fn push(&mut self, ahead: u64, key: u64, item: T) {
        debug_assert_eq!(key, self.now + ahead);
        let bucket = &mut self.ring[place_in_ring(key)];
        if ahead < RING as u64 && bucket.len() < bucket.capacity() {
            bucket.push(item);
        } else {
            self.push_slowly(key, item);
        }
    }

    #[inline(never)]
    fn push_slowly(&mut self, key: u64, item: T) {
        if key - self.now >= RING as u64 {
            return self.radix_heap.push(Distant { key, item });
        }
        let place = place_in_ring(key);
        let bucket = &mut self.ring[place];
        if bucket.capacity() == 0 {
            *bucket = self.spare.pop().unwrap_or_default();
            self.filled[place / 64] |= 1 << (place % 64);
        }
        bucket.push(item);
    }

    /// The items whose key is `now`, as they came. The caller takes them out.
    #[inline]
    pub fn due(&mut self) -> &mut Vec<T> {
        &mut self.ring[place_in_ring(self.now)]
    }

    /// Moves on to the least key, once nothing more is due now. Tells whether there may be more
    /// items: it can stop at a key that has none.
    #[inline]
    pub fn advance(&mut self) -> bool {
        // In a maze a tick has few items, so the commonest case is kept short: the next key is one
        // more, and the emptied buffer goes straight to the key after that.
        let [place, next, after_next] =
            [0, 1, 2].map(|by| place_in_ring(self.now.wrapping_add(by)));
        let is_simple = self.radix_heap.filled == 0 && self.now < u64::MAX - 1;
        if self.ring[next].is_empty() || self.ring[after_next].capacity() > 0 || !is_simple {
            return self.advance_slowly();
        }
        self.ring.swap(place, after_next);
        self.filled[place / 64] &= !(1 << (place % 64));
        self.filled[after_next / 64] |= 1 << (after_next % 64);
        self.now += 1;
        true
    }

    #[inline(never)]
    fn advance_slowly(&mut self) -> bool {
        let place = place_in_ring(self.now);
        self.release(place);
        let in_ring = self.distance_to_filled(place).map(|ahead| self.now + ahead as u64);
        match (in_ring, self.radix_heap.least_key()) {
            (_, Some(key)) if in_ring.is_none_or(|near| key <= near) => self.bring_near(key),
            (Some(key), _) => self.now = key,
            (None, _) => return false,
        }
        true
    }

    /// Moves on to the least `key` of the radix heap, which becomes its base, and files the items
    /// of that key's bucket anew. The other buckets stay valid, since the old base and the new one
    /// agree in all the bits that matter to them.
    #[inline(never)]
    fn bring_near(&mut self, key: u64) {
        (self.now, self.radix_heap.base) = (key, key);
        let number = pop_lowest(&mut self.radix_heap.filled);
        let mut items = std::mem::take(&mut self.radix_heap.buckets[number].items);
        items.drain_with(|Distant { key, item }| self.push(key - self.now, key, item));
        self.radix_heap.buckets[number].items = items;
    }

    /// Hands each item to `visit`, and leaves the queue as good as new.
    pub fn clear(&mut self, mut visit: impl FnMut(T)) {
        while let Some(place) = self.distance_to_filled(0) {
            self.ring[place].drain(..).for_each(&mut visit);
            self.release(place);
        }
        let heap = &mut self.radix_heap;
        while heap.filled != 0 {
            let bucket = &mut heap.buckets[pop_lowest(&mut heap.filled)];
            bucket.items.drain_with(|distant| visit(distant.item));
        }
        (self.now, heap.base) = (0, 0);
    }

    #[inline]
    fn release(&mut self, place: usize) {
        if self.ring[place].capacity() > 0 {
            self.spare.push(std::mem::take(&mut self.ring[place]));
        }
        self.filled[place / 64] &= !(1 << (place % 64));
    }

    /// How far round the ring from `place` the first filled bucket lies.
    #[inline]
    fn distance_to_filled(&self, place: usize) -> Option<usize> {
        let mut ahead = 0;
        while ahead < RING {
            let at = (place + ahead) % RING;
            let bits = self.filled[at / 64] >> (at % 64);
            if bits != 0 {
                return Some(ahead + bits.trailing_zeros() as usize);
            }
            ahead += 64 - at % 64;
        }
        None
    }
}

#[derive(Clone, Debug)]
struct RadixHeap<T: Copy> {
    /// It is below every key in the heap.
    base: u64,
    /// By the highest bit in which a key differs from the `base`. There are none until one is
    /// needed.
    buckets: Vec<RadixBucket<T>>,
    /// A bit for each bucket that is not empty.
    filled: u64,
}

#[derive(Clone, Debug)]
struct RadixBucket<T: Copy> {
    items: ChunkedList<Distant<T>>,
    /// It means nothing while the bucket is empty.
    least_key: u64,
}

impl<T: Copy> RadixHeap<T> {
    #[inline]
    fn push(&mut self, distant: Distant<T>) {
        let (key, number) = (distant.key, (distant.key ^ self.base).ilog2() as usize);
        if self.buckets.is_empty() {
            self.buckets.resize(64, RadixBucket { items: ChunkedList::default(), least_key: 0 });
        }
        let bucket = &mut self.buckets[number];
        bucket.least_key =
            if self.filled >> number & 1 == 0 { key } else { bucket.least_key.min(key) };
        bucket.items.push(distant);
        self.filled |= 1 << number;
    }

    #[inline]
    fn least_key(&self) -> Option<u64> {
        self.buckets.get(self.filled.trailing_zeros() as usize).map(|bucket| bucket.least_key)
    }
}
