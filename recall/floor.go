package recall

import "remnic/internal/index"

func (g *gatherer) evidence(own, context index.TermMask, date float64) float64 {
	total := g.allTerms
	for _, t := range g.search.Missing {
		total += t.Weight
	}
	return g.search.Weigh(context) / total
}

func markWeak(candidates []*candidate) {
	for _, c := range candidates {
		c.weak = c.evidence < 0.3
	}
}
