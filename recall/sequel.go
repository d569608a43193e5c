package recall

import (
	"slices"

	"remnic/internal/index"
	"remnic/internal/text"
)

// What was asked matches a new prompt far better than what came of it, and is of
// no use alone. So a recalled message brings its sequel: a prompt its answer, and
// an answer the short reply that settles or corrects it ("make it 10").
const (
	// Only this many of the best candidates have their sequels fetched and moved up.
	leaders = 3
	// maxSequels is an answer, a correction, and the answer to that.
	maxSequels = 3
	// A user's message with more terms than this is about something new.
	maxCorrectionTerms = 4
)

func (at place) sequel() int32 {
	docs := at.part.Docs
	doc := &docs[at.doc]
	isAnswer := doc.Voice == index.VoiceAssistant && doc.Prompt != index.None && docs[doc.Prompt].Answer == at.doc
	if isAnswer && doc.Next != index.None {
		if next := &docs[doc.Next]; next.Voice == index.VoiceUser && next.Length <= maxCorrectionTerms && !next.Traits.Has(text.Asks) {
			return doc.Next
		}
	}
	return doc.Answer
}

// withSequels links the shortlist to its sequels, and adds those of its leaders.
func (g *gatherer) withSequels(shortlist []*candidate) []*candidate {
	for rank, c := range shortlist {
		for range maxSequels {
			next := place{c.at.part, c.at.sequel()}
			if c.sequel != nil || next.doc == index.None || !g.admits(next.part.Index, next.doc) || g.isKnown(next) {
				break
			}
			if at := slices.IndexFunc(shortlist, func(other *candidate) bool { return other.at == next }); at >= 0 {
				c.sequel = shortlist[at]
			} else if rank < leaders {
				c.sequel = g.candidate(next)
				shortlist = append(shortlist, c.sequel)
			} else {
				break
			}
			c = c.sequel
		}
	}
	return shortlist
}

// bringSequels lets the sequels of what passed the floor through, and puts the first leader's right behind it.
func bringSequels(candidates []*candidate) {
	moved := false
	for rank, c := range slices.Clone(candidates) {
		if c.leftOut != "" || c.known {
			continue
		}
		moves, count := !moved && rank < leaders, 1
		if moves {
			count = maxSequels
		}
		for ; count > 0 && c.sequel != nil && settles(c.sequel); c, count = c.sequel, count-1 {
			if c.sequel.leftOut == lagging {
				c.sequel.leftOut = ""
			}
			if c.sequel.values[sigWords] == 0 {
				c.sequel.focus = text.Span{}
			}
			if at, from := slices.Index(candidates, c), slices.Index(candidates, c.sequel); moves && from > at {
				copy(candidates[at+2:], candidates[at+1:from])
				candidates[at+1], moved = c.sequel, true
			}
		}
	}
}

// settles tells an answer or a correction from a mere "thanks, commit it".
func settles(c *candidate) bool {
	return c.voice != index.VoiceUser || slices.ContainsFunc(text.Tokens(c.text), func(token text.Token) bool { return text.IsTelling(token.Term) })
}
