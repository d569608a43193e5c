package index

import (
	"cmp"
	"slices"
)

// Best keeps the highest-scoring of the items offered to it, in linear time.
type Best[T any] struct {
	size  int
	items []scored[T]
	// bar is the score below which nothing can get in any more.
	bar  float64
	full bool
}

type scored[T any] struct {
	item  T
	score float64
	order int64
}

// NewBest makes a Best that keeps size items.
func NewBest[T any](size int) *Best[T] { return &Best[T]{size: size} }

// Wants reports whether an item with this score could still be kept.
func (b *Best[T]) Wants(score float64) bool { return !b.full || score >= b.bar }

// Offer adds an item. Of two with one score, that with the higher order wins.
func (b *Best[T]) Offer(item T, score float64, order int64) {
	if !b.Wants(score) {
		return
	}
	b.items = append(b.items, scored[T]{item, score, order})
	if len(b.items) > 2*b.size {
		b.trim()
	}
}

func (b *Best[T]) trim() {
	slices.SortFunc(b.items, func(x, y scored[T]) int {
		if x.score != y.score {
			return cmp.Compare(y.score, x.score)
		}
		return cmp.Compare(y.order, x.order)
	})
	if len(b.items) > b.size {
		b.bar, b.full = b.items[b.size].score, true
		b.items = b.items[:b.size]
	}
}

// Items lists what was kept, best first.
func (b *Best[T]) Items() []T {
	b.trim()
	items := make([]T, len(b.items))
	for i, kept := range b.items {
		items[i] = kept.item
	}
	return items
}
