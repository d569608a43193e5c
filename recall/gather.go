package recall

import (
	"math"
	"slices"

	"remnic/internal/api"
	"remnic/internal/index"
	"remnic/internal/text"
)

const (
	// trafficShare makes prose outrank tool output with the same words.
	trafficShare = 0.6
	// The best minSeeds by their own words bring their neighbours into the ranking.
	minSeeds = 150
	// Beyond topK, spareCandidates are read from the store, since their text may reorder or drop some.
	spareCandidates = 30
	// maxKnown of what the agent already has are read too, to keep their repeats out.
	maxKnown = 10
)

// place is a document in one of a search's indexes.
type place struct {
	part *part
	doc  int32
}

// part is an index's matches, with what the plan means for it.
type part struct {
	*index.Matches
	// inContext holds the caller's own messages that have not been compacted away.
	inContext map[int32]bool
	// named holds, for each speaker, how clearly the query is about them.
	named []float64
}

// gatherer scores documents while a search holds the indexes still.
type gatherer struct {
	*plan
	search *index.Search
	parts  []*part
	// The best scores among what may be recalled, and the weight of all terms, by which signals are scaled.
	bestWords, bestSession, allTerms float64
	newest                           api.Time
}

// gather returns the best candidates by all signals that need no text, best first.
func gather(p plan, indexes []*index.Index) findings {
	g := gatherer{plan: &p, search: index.Begin(indexes)}
	defer g.search.Close()

	found := findings{}
	terms := slices.Clone(p.terms)
	for _, matches := range g.search.Parts {
		g.parts = append(g.parts, &part{matches, inContext(p, matches), namedSpeakers(terms, matches.Speakers)})
		found.searched += len(matches.Docs)
	}
	g.search.Run(terms, trafficShare)
	g.findScales()

	fresh, known := index.NewBest[*candidate](p.topK+spareCandidates), index.NewBest[*candidate](maxKnown)
	scored := map[int64]*candidate{}
	for _, at := range g.withNeighbours(g.seeds()) {
		c := g.candidate(at)
		scored[c.seq] = c
		if c.known {
			known.Offer(c, c.Score, c.seq)
		} else {
			fresh.Offer(c, c.Score, c.seq)
		}
	}
	best := fresh.Items()
	for _, prompt := range best[:min(len(best), witnesses)] {
		if answer, ok := scored[prompt.answer]; ok && !answer.known && !slices.Contains(best, answer) {
			best = append(best, answer)
		}
	}
	found.candidates, found.Reading, found.termWeights = slices.Concat(best, known.Items()), g.search.Reading, g.search.Weights()
	return found
}

func inContext(p plan, matches *index.Matches) map[int32]bool {
	docs := map[int32]bool{}
	for _, turn := range matches.TurnsOf(p.scope.Session.ID) {
		if int(turn.Position) >= p.scope.Session.KeptFrom {
			docs[turn.Doc] = true
		}
	}
	return docs
}

// namedSpeakers finds who the query names, the first of whom is its likely subject.
// A name in a text is mostly someone else addressing them, so its term loses emphasis.
func namedSpeakers(terms []index.QueryTerm, speakers []string) []float64 {
	named := make([]float64, len(speakers))
	names := make([]text.TermSet, len(speakers))
	for i, speaker := range speakers {
		names[i] = text.TermsOf(speaker)
	}
	clarity := 1.0
	for i, term := range terms {
		isName := false
		for speaker, name := range names {
			if name[term.Term] {
				named[speaker], isName = max(named[speaker], clarity), true
			}
		}
		if isName {
			terms[i].Emphasis *= accountedEmphasis
			clarity = 0.7
		}
	}
	return named
}

func (g *gatherer) findScales() {
	g.bestWords, g.bestSession = math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat32
	for _, part := range g.parts {
		for _, doc := range part.Found {
			if score := float64(part.Hits[doc].Score); score > g.bestWords && !part.inContext[doc] && g.admits(part.Index, doc) {
				g.bestWords = score
			}
		}
		for session, score := range part.SessionScores {
			if part.Sessions[session].Key != g.scope.Session.Key || g.scope.Session.KeptFrom > 0 {
				g.bestSession = max(g.bestSession, float64(score))
			}
		}
		g.newest = max(g.newest, part.Newest)
	}
	g.allTerms = max(g.search.Weigh(1<<len(g.search.Terms)-1), math.SmallestNonzeroFloat32)
}

func (g *gatherer) isKnown(at place) bool {
	return at.part.inContext[at.doc] || g.excluded[at.part.Docs[at.doc].Key]
}

// seeds are the best documents by the signals that need no neighbours.
func (g *gatherer) seeds() []place {
	fresh, known := index.NewBest[place](max(minSeeds, g.topK+spareCandidates)), index.NewBest[place](maxKnown)
	offer := func(at place) {
		if !g.admits(at.part.Index, at.doc) {
			return
		}
		score, seq := g.roughScore(at), at.part.Docs[at.doc].Seq
		if !fresh.Wants(score) {
			return
		}
		if g.isKnown(at) {
			known.Offer(at, score, seq)
		} else {
			fresh.Offer(at, score, seq)
		}
	}
	for _, part := range g.parts {
		for _, doc := range part.Found {
			offer(place{part, doc})
		}
		// "What did we do yesterday?" has a date and no telling word.
		for doc := 0; doc < len(part.Docs) && len(g.periods) > 0; doc++ {
			if d := &part.Docs[doc]; part.Hits[doc].AllTerms == 0 && d.Length > 0 && g.nearness(d.At) == 1 {
				offer(place{part, int32(doc)})
			}
		}
	}
	return append(fresh.Items(), known.Items()...)
}

// withNeighbours adds the speech around each seed, where an answer often is.
func (g *gatherer) withNeighbours(seeds []place) []place {
	var places []place
	seen := make(map[place]bool, 4*len(seeds))
	for _, seed := range seeds {
		around := seed.surroundings()
		for _, doc := range []int32{seed.doc, around.before, around.after, around.before2, around.after2, seed.part.Docs[seed.doc].Answer} {
			if at := (place{seed.part, doc}); doc != index.None && !seen[at] && at.part.Docs[doc].FirstPassage != index.None && g.admits(at.part.Index, doc) {
				seen[at] = true
				places = append(places, at)
			}
		}
	}
	return places
}
