package index

import (
	"cmp"
	"math"
	"slices"
)

// A long prompt is distilled to its most telling terms: at most maxTerms, for which
// a TermMask has bits, and beyond minTerms only while their postings stay within a budget.
const (
	minTerms      = 8
	maxTerms      = 32
	postingBudget = 12_000
)

// BM25's saturation and length normalisation.
const (
	k1 = 0.9
	b  = 0.7

	sessionK1 = 4
	sessionB  = 0.9
)

// unseenPassages are counted in when judging rarity. Without them a word in the
// only note of a new project would seem to be in every note, and weigh nothing.
const unseenPassages = 100

// Bias is how a search treats the traffic of tools.
type Bias struct {
	// Share is what it counts for beside prose.
	Share float64
	// A term that more than Common of its passages hold is not looked for there, unless it is the query's heaviest.
	Common int
}

// Even treats it like prose.
var Even = Bias{Share: 1, Common: math.MaxInt}

// Run scores the passages that hold a term.
func (s *Search) Run(terms []QueryTerm, traffic Bias) {
	var totals [tiers]postings
	for _, m := range s.Parts {
		for tier, p := range m.postings {
			totals[tier].passages += p.passages
			totals[tier].terms += p.terms
		}
	}
	s.Passages = totals[Prose].passages
	s.choose(terms, totals)
	for _, m := range s.Parts {
		for tier, bias := range [tiers]Bias{Prose: Even, Traffic: traffic} {
			meanLength := float32(totals[tier].terms+1) / float32(totals[tier].passages+1)
			for bit, term := range s.Terms {
				if list := m.postings[tier].lists[term.Term]; len(list) <= bias.Common || bit == 0 {
					m.score(list, 1<<bit, float32(bias.Share*term.Emphasis*term.rarity[tier]), meanLength)
				}
			}
		}
		for _, term := range s.Terms {
			m.scoreSessions(term)
		}
		m.collect()
	}
}

func (s *Search) choose(terms []QueryTerm, totals [tiers]postings) {
	for _, term := range terms {
		var prose, traffic int
		for _, m := range s.Parts {
			prose += m.frequency(Prose, term.Term)
			traffic += m.frequency(Traffic, term.Term)
		}
		term.rarity[Traffic] = rarity(prose+traffic, totals[Prose].passages+totals[Traffic].passages+unseenPassages)
		term.rarity[Prose] = rarity(prose, totals[Prose].passages+unseenPassages)
		term.Weight, term.holders = term.Emphasis*term.rarity[Prose], prose
		if prose == 0 {
			term.Weight = term.Emphasis * min(term.rarity[Prose], term.rarity[Traffic])
		}
		if prose+traffic > 0 {
			s.Terms = append(s.Terms, term)
		} else if !term.Guessed {
			s.Missing = append(s.Missing, term)
		}
	}
	slices.SortStableFunc(s.Terms, func(x, y QueryTerm) int { return cmp.Compare(y.Weight, x.Weight) })
	spent := 0
	for i, term := range s.Terms {
		if spent += term.holders; i == maxTerms || i >= minTerms && spent > postingBudget {
			s.Terms = s.Terms[:i]
			break
		}
	}
}

// Rarest is the weight of a term that one passage holds.
func (r Reading) Rarest() float64 { return rarity(1, r.Passages+unseenPassages) }

func rarity(holders, all int) float64 {
	return math.Log(1 + (float64(all-holders)+0.5)/(float64(holders)+0.5))
}

func (m *Matches) score(list []uint32, bit TermMask, weight, meanLength float32) {
	perTerm := k1 * b / meanLength
	for _, posting := range list {
		passage, frequency := posting>>frequencyBits, float32(posting&maxFrequency)
		t := &m.tallies[passage]
		if t.terms == 0 {
			m.touched = append(m.touched, int32(passage))
		}
		t.terms |= bit
		t.score += weight * frequency * (k1 + 1) / (frequency + k1*(1-b) + perTerm*float32(m.Passages[passage].Length))
	}
}

func (m *Matches) scoreSessions(term QueryTerm) {
	if len(m.Sessions) == 0 {
		return
	}
	var holders []int32
	for _, posting := range m.postings[Prose].lists[term.Term] {
		session := m.Passages[posting>>frequencyBits].Session
		if m.sessionCounts[session] == 0 {
			holders = append(holders, session)
		}
		m.sessionCounts[session] += float32(posting & maxFrequency)
	}
	weight := float32(term.Emphasis * rarity(len(holders), len(m.Sessions)))
	meanLength := float32(m.postings[Prose].terms+1) / float32(len(m.Sessions))
	for _, session := range holders {
		count := m.sessionCounts[session]
		m.SessionScores[session] += weight * count / (count + sessionK1*(1-sessionB+sessionB*float32(m.Sessions[session].length)/meanLength))
		m.sessionCounts[session] = 0
	}
}

// collect gives each document the score of its best passage.
func (m *Matches) collect() {
	for _, passage := range m.touched {
		t, doc := m.tallies[passage], m.Passages[passage].Doc
		m.tallies[passage] = tally{}
		if m.dead > 0 && m.Docs[doc].Dead {
			continue
		}
		hit := &m.Hits[doc]
		if hit.AllTerms == 0 {
			m.Found = append(m.Found, doc)
		}
		if hit.AllTerms == 0 || t.score > hit.Score {
			hit.Score, hit.Passage, hit.Terms = t.score, passage, t.terms
		}
		hit.AllTerms |= t.terms
	}
	m.touched = m.touched[:0]
}
