package index

import (
	"strings"

	"remnic/internal/store"
)

// loadBatch bounds how long a search waits behind loading.
const loadBatch = 512

// load adds what changed after seen, and returns how far the index is now complete.
func (c *Catalog) load(f *follower, seen int64) (int64, error) {
	ix := f.index
	var an analyser
	if f.memories {
		return feed(c, ix, seen, source[store.Memory]{
			after: func(seq int64) ([]store.Memory, error) {
				return c.store.MemoriesAfter(c.life, ix.Project.Namespace, seq, loadBatch)
			},
			seq: func(m store.Memory) int64 { return m.Seq },
			analyse: func(m store.Memory) analysis {
				if !ix.holds(m) {
					return analysis{}
				}
				return an.analyseMemory(m)
			},
			add: ix.addMemory,
		})
	}
	return feed(c, ix, seen, source[store.Turn]{
		after:   func(seq int64) ([]store.Turn, error) { return c.store.TurnsAfter(c.life, ix.Project, seq, loadBatch) },
		seq:     func(t store.Turn) int64 { return t.Seq },
		analyse: func(t store.Turn) analysis { return an.analyse(t.Kind, t.Text) },
		add:     ix.addTurn,
	})
}

// analyseMemory lets tags and the entity be searched as part of the last passage.
func (an *analyser) analyseMemory(m store.Memory) analysis {
	a := an.analyse(store.Speech, m.Content+" "+m.EntityRef+" "+strings.Join(m.Tags, " "))
	for i := range a.passages {
		span := &a.passages[i].span
		span.Start, span.End = min(span.Start, len(m.Content)), min(span.End, len(m.Content))
	}
	return a
}

type source[Row any] struct {
	after   func(seq int64) ([]Row, error)
	seq     func(Row) int64
	analyse func(Row) analysis
	add     func(Row, analysis)
}

func feed[Row any](c *Catalog, ix *Index, seen int64, from source[Row]) (int64, error) {
	for {
		committed := c.store.Seq()
		rows, err := from.after(seen)
		if err != nil {
			return seen, err
		}
		if len(rows) > 0 {
			analyses := make([]analysis, len(rows))
			for i, row := range rows {
				analyses[i] = from.analyse(row)
			}
			ix.mu.Lock()
			for i, row := range rows {
				from.add(row, analyses[i])
			}
			ix.mu.Unlock()
			seen = from.seq(rows[len(rows)-1])
		}
		if len(rows) < loadBatch {
			return max(seen, committed), nil
		}
	}
}
