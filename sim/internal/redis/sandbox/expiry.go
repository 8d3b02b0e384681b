package sandbox

import (
	"container/heap"
)

// expiryHeap holds the keys that expire, soonest first.
type expiryHeap []*key

func (h expiryHeap) Len() int { return len(h) }

func (h expiryHeap) Less(i, j int) bool {
	if h[i].expires != h[j].expires {
		return h[i].expires < h[j].expires
	}
	return h[i].name < h[j].name
}

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].heapIndex, h[j].heapIndex = i, j
}

func (h *expiryHeap) Push(x any) {
	k := x.(*key)
	k.heapIndex = len(*h)
	*h = append(*h, k)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	k := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return k
}

// next returns when the first key expires, or never.
func (h expiryHeap) next() int64 {
	if len(h) == 0 {
		return never
	}
	return h[0].expires
}

// set says when a key expires; 0 is never.
func (h *expiryHeap) set(k *key, when int64) {
	if k.expires != 0 {
		heap.Remove(h, k.heapIndex)
	}
	k.expires = when
	if when != 0 {
		heap.Push(h, k)
	}
}
