package index

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"remnic/internal/text"
)

// TermMask is a set of a search's terms.
type TermMask uint64

// Of picks the mask's terms from a search's.
func (mask TermMask) Of(terms []QueryTerm) []QueryTerm {
	var picked []QueryTerm
	for ; mask != 0; mask &= mask - 1 {
		picked = append(picked, terms[bits.TrailingZeros64(uint64(mask))])
	}
	return picked
}

// Reading is what a query's terms turned out to be worth in the searched indexes.
type Reading struct {
	// Terms are the query's telling terms that some index holds, heaviest first.
	Terms []QueryTerm
	// Missing are those that none holds.
	Missing []QueryTerm
	// Passages counts the prose that was searched.
	Passages int
}

// Search is one query run on some indexes, which stay still until Close.
type Search struct {
	Reading
	Parts []*Matches

	locked []*Index
}

// Matches is what a search found in one index.
type Matches struct {
	*Index
	// Hits has an entry for every document, and Found lists those that are not zero.
	Hits  []Hit
	Found []int32
	// SessionScores scores the prose of each session as one text.
	SessionScores []float32

	tallies       []tally
	touched       []int32
	sessionCounts []float32
}

// Hit is how one document matched.
type Hit struct {
	// Score and Terms are those of its best Passage; AllTerms, of any.
	Score           float32
	Passage         int32
	Terms, AllTerms TermMask
}

type tally struct {
	score float32
	terms TermMask
}

var spareMatches = sync.Pool{New: func() any { return new(Matches) }}

// Begin holds indexes still for a search.
func Begin(indexes []*Index) *Search {
	// One order for all searches, or two of them could wait on each other behind loaders.
	s := &Search{locked: slices.SortedFunc(slices.Values(indexes), func(x, y *Index) int { return cmp.Compare(x.serial, y.serial) })}
	for _, ix := range s.locked {
		ix.mu.RLock()
	}
	for _, ix := range indexes {
		m, _ := spareMatches.Get().(*Matches)
		m.Index = ix
		m.Hits, m.tallies = resize(m.Hits, len(ix.Docs)), resize(m.tallies, len(ix.Passages))
		m.SessionScores, m.sessionCounts = resize(m.SessionScores, len(ix.Sessions)), resize(m.sessionCounts, len(ix.Sessions))
		s.Parts = append(s.Parts, m)
	}
	return s
}

// resize relies on spare slices being zero throughout.
func resize[T any](spare []T, size int) []T {
	if cap(spare) < size {
		return make([]T, size, size+size/8)
	}
	return spare[:size]
}

// Close releases the indexes. Parts must not be used afterwards.
func (s *Search) Close() {
	for _, ix := range s.locked {
		ix.mu.RUnlock()
	}
	for _, m := range s.Parts {
		for _, doc := range m.Found {
			m.Hits[doc] = Hit{}
		}
		clear(m.SessionScores)
		m.Index, m.Found = nil, m.Found[:0]
		spareMatches.Put(m)
	}
	s.locked, s.Parts = nil, nil
}

// Weigh sums the weights of some terms.
func (s *Search) Weigh(mask TermMask) float64 {
	var sum float64
	for ; mask != 0; mask &= mask - 1 {
		sum += s.Terms[bits.TrailingZeros64(uint64(mask))].Weight
	}
	return sum
}

// Weights maps the terms to their weights, for choosing excerpts.
func (s *Search) Weights() map[text.Term]float64 {
	weights := make(map[text.Term]float64, len(s.Terms))
	for _, term := range s.Terms {
		weights[term.Term] = term.Weight
	}
	return weights
}

// Focus is the passage of a document that matched best, or an empty one.
func (m *Matches) Focus(doc int32) Passage {
	if hit := m.Hits[doc]; hit.AllTerms != 0 {
		return m.Passages[hit.Passage]
	}
	return Passage{Doc: doc}
}
