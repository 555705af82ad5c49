//go:build unix

package macos

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"deskhand/platform"
)

// maxRefs bounds the elements kept alive for their refs: several of the largest readings.
// Nothing says when an element dies, so the half that was seen longest ago makes room.
const maxRefs = 40000

// registry gives an element the same ref each time. Two reads of one element give different
// pointers, which only CFEqual can tell to be the same.
type registry struct {
	sys accessibility

	mu     sync.Mutex
	clock  uint64
	closed bool
	byRef  map[platform.Ref]*entry
	byHash map[uintptr][]*entry
}

type entry struct {
	ref     platform.Ref
	element element
	hash    uintptr
	seen    uint64
}

func newRegistry(sys accessibility) *registry {
	return &registry{sys: sys, byRef: map[platform.Ref]*entry{}, byHash: map[uintptr][]*entry{}}
}

func (r *registry) refOf(e element) platform.Ref {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clock++
	hash := r.sys.hash(e)
	for _, known := range r.byHash[hash] {
		if r.sys.equal(known.element, e) {
			known.seen = r.clock
			return known.ref
		}
	}
	ref := platform.Ref("ax" + strconv.FormatUint(r.clock, 36))
	if r.closed {
		return ref
	}
	if len(r.byRef) >= maxRefs {
		r.dropOldest(maxRefs / 2)
	}
	r.sys.retain(e)
	r.byRef[ref] = &entry{ref: ref, element: e, hash: hash, seen: r.clock}
	r.byHash[hash] = append(r.byHash[hash], r.byRef[ref])
	return ref
}

// borrow gives the element of a ref, which the caller must release.
func (r *registry) borrow(ref platform.Ref) (element, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known, ok := r.byRef[ref]
	if !ok {
		return 0, false
	}
	r.sys.retain(known.element)
	return known.element, true
}

func (r *registry) dropOldest(n int) {
	byAge := slices.SortedFunc(maps.Values(r.byRef), func(a, b *entry) int { return int(a.seen - b.seen) })
	for _, old := range byAge[:n] {
		r.sys.release(old.element)
		delete(r.byRef, old.ref)
	}
	clear(r.byHash)
	for _, kept := range byAge[n:] {
		r.byHash[kept.hash] = append(r.byHash[kept.hash], kept)
	}
}

func (r *registry) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropOldest(len(r.byRef))
	r.closed = true
}
