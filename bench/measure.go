package main

import "slices"

// hit is one result, as far as the measures care.
type hit struct{ message, session string }

// recallAt10 is the share of the evidence among the first ten results.
func recallAt10(q query, hits []hit) float64 {
	found := map[string]bool{}
	for _, h := range hits[:min(len(hits), 10)] {
		if slices.Contains(q.Gold, h.message) || slices.Contains(q.AlsoFine, h.message) {
			found[h.message] = true
		}
	}
	return min(1, float64(len(found))/float64(len(q.Gold)))
}

// sessionsAt5 says whether the first five sessions among fifty results hold any, and all, of the evidence.
func sessionsAt5(q query, hits []hit) (anyOf, allOf float64) {
	var first []string
	for _, h := range hits[:min(len(hits), 50)] {
		if len(first) < 5 && !slices.Contains(first, h.session) {
			first = append(first, h.session)
		}
	}
	allOf = 1
	for _, gold := range q.GoldSessions {
		if slices.Contains(first, gold) {
			anyOf = 1
		} else {
			allOf = 0
		}
	}
	return anyOf, allOf
}

// means averages named measures, and remembers the order in which they came.
type means struct {
	names        []string
	sums, counts map[string]float64
}

func (m *means) add(name string, value float64) {
	if m.sums == nil {
		m.sums, m.counts = map[string]float64{}, map[string]float64{}
	}
	if m.counts[name] == 0 {
		m.names = append(m.names, name)
	}
	m.sums[name] += value
	m.counts[name]++
}

func (m *means) of(name string) float64 { return m.sums[name] / m.counts[name] }

// score adds every measure that a query's labels allow.
func (m *means) score(set string, q query, hits []hit) {
	if len(q.Gold) > 0 {
		m.add(set+" R@10", recallAt10(q, hits))
	} else {
		set += ", session labels only:"
	}
	if len(q.GoldSessions) > 0 {
		anyOf, allOf := sessionsAt5(q, hits)
		m.add(set+" session any@5", anyOf)
		m.add(set+" session all@5", allOf)
	}
}
