package recall

import (
	"math"
	"slices"

	"remnic/internal/api"
	"remnic/internal/index"
	"remnic/internal/text"
)

// recentHalfLife is the age, counted from the project's newest text, at which recency is worth half.
const recentHalfLife = 30 * day

// surroundings are the two pieces of speech on each side of a document.
type surroundings struct{ before2, before, after, after2 int32 }

func (at place) surroundings() surroundings {
	docs := at.part.Docs
	s := surroundings{index.None, docs[at.doc].Prev, docs[at.doc].Next, index.None}
	if s.before != index.None {
		s.before2 = docs[s.before].Prev
	}
	if s.after != index.None {
		s.after2 = docs[s.after].Next
	}
	return s
}

func (p *part) hit(doc int32) index.Hit {
	if doc == index.None {
		return index.Hit{}
	}
	return p.Hits[doc]
}

func (g *gatherer) nearness(at api.Time) float64 {
	var nearest float64
	for i := range g.periods {
		nearest = max(nearest, g.periods[i].nearness(at))
	}
	return nearest
}

func (g *gatherer) words(p *part, doc int32) float64 {
	return min(1, float64(p.hit(doc).Score)/g.bestWords)
}

func (g *gatherer) share(terms index.TermMask) float64 { return g.search.Weigh(terms) / g.allTerms }

// setting returns the signals of where, when and by whom a document was said.
func (g *gatherer) setting(at place) (session, date, speaker float64) {
	doc := &at.part.Docs[at.doc]
	if doc.Session != index.None {
		session = min(1, float64(at.part.SessionScores[doc.Session])/g.bestSession)
	}
	if doc.Speaker != index.None {
		speaker = g.speakers[at.part.Speakers[doc.Speaker]]
	}
	return session, g.nearness(doc.At), speaker
}

// What the setting adds to a match when seeds are chosen. It is less than it will
// be, since a poor match is of no use as a seed wherever it is.
const (
	roughSession = 0.2
	roughDate    = 0.8
	roughSpeaker = 0.2
)

// roughScore is cheap enough to find for any match.
func (g *gatherer) roughScore(at place, match float64) float64 {
	if at.part.Docs[at.doc].Voice == index.VoiceMemory {
		return 2 * match
	}
	session, date, speaker := g.setting(at)
	return match + roughSession*session + roughDate*date + roughSpeaker*speaker
}

func (g *gatherer) mostAdded(m *index.Matches) float64 {
	if len(m.Sessions) == 0 {
		return 1
	}
	return roughSession + roughDate*flag(len(g.periods) > 0) + roughSpeaker*flag(len(g.speakers) > 0)
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// candidate scores a document in its context.
func (g *gatherer) candidate(at place) *candidate {
	p, doc, hit := at.part, &at.part.Docs[at.doc], at.part.Hits[at.doc]
	focus := p.Focus(at.doc)
	c := &candidate{seq: doc.Seq, voice: doc.Voice, focus: focus.Span(), known: g.isKnown(at), ownTurn: p.inContext[at.doc]}
	v := &c.values
	words := func(doc int32) float64 { return g.words(p, doc) }
	share := g.share

	v[sigWords], v[sigMeaning] = words(at.doc), g.meaning(p, at.doc)
	v[sigSessionMeaning] = max(v[sigMeaning], p.sessionMeanings[doc.Session])
	v[sigSession], v[sigDate], v[sigSpeaker] = g.setting(at)
	near, embedded := p.meanings.Of(at.doc)
	if c.embedded = embedded; embedded && v[sigMeaning] > v[sigWords] {
		focus = p.Passages[near.Passage]
		c.focus = focus.Span()
	}
	v[sigCoverage], v[sigWhole] = share(hit.Terms), share(hit.AllTerms&^hit.Terms)
	v[sigRecent] = math.Exp2(-float64(g.newest-doc.At) / float64(recentHalfLife.Milliseconds()))
	v[sigSubstance] = math.Log1p(float64(min(doc.Length, 40))) / math.Log1p(40)
	v[sigSprawl] = math.Log(float64(min(max(doc.Length, 40), 1000))/40) / math.Log(25)
	context := hit.Terms

	switch {
	case doc.Voice == index.VoiceMemory:
		// A memory is its own context, and of substance however short.
		v[sigSession], v[sigMemory], v[sigSubstance] = v[sigCoverage], v[sigCoverage], 1
	case doc.Voice == index.VoiceSummary:
		v[sigSummary] = v[sigCoverage]
	case focus.Tier == index.Traffic:
		v[sigTool], v[sigExact] = 1, v[sigCoverage]*v[sigCoverage]
	default:
		around := at.surroundings()
		// A message is read with the one that it responds to. For the last word of
		// an exchange that is the prompt, and remarks on the way respond to nothing.
		cause := around.before
		if doc.Voice == index.VoiceAssistant && doc.Prompt != index.None {
			if cause = doc.Prompt; p.Docs[cause].Answer != at.doc {
				cause = index.None
			} else if cause != around.before {
				v[sigConclusion], v[sigPrompt] = 1, words(cause)
			}
		}
		if cause != index.None && p.Docs[cause].Traits.Has(text.Asks) {
			v[sigReply] = words(cause)
		}
		if around.before == index.None {
			v[sigOpening] = 1
		}
		context |= p.hit(cause).Terms
		nearby := p.hit(around.before2).Terms | p.hit(around.before).Terms | p.hit(around.after).Terms | p.hit(around.after2).Terms
		v[sigCause], v[sigNearby] = share(context&^hit.AllTerms), share(nearby&^context&^hit.AllTerms)
		v[sigEarlier], v[sigAnswered] = words(around.before2), words(doc.Answer)
		if doc.Answer != index.None {
			c.answer = p.Docs[doc.Answer].Seq
		}
		g.manner(doc, v)
	}
	c.matched = context
	c.Score = g.weights.score(v)
	return c
}

// manner sets the signals of how, and by whom, something was said.
func (g *gatherer) manner(doc *index.Doc, v *values) {
	if doc.Speaker == index.None {
		v[sigUser] = flag(doc.Voice == index.VoiceUser)
	}
	// "I" in a prompt names the user as its speaker, and "you" the assistant.
	v[sigSelf] = flag(doc.Voice == index.VoiceUser && doc.Traits.Has(text.FirstPerson) && g.traits.Has(text.FirstPerson) && !g.traits.Has(text.SecondPerson))
}

// addPhrases sets the one signal of words that needs a candidate's text.
func addPhrases(p plan, found findings) {
	phrases, total := map[text.Term]float64{}, 0.0
	eachPhrase(text.Tokens(p.query), 1, func(first, second text.Term) {
		if weight := min(found.termWeights[first], found.termWeights[second]); phrases[text.Pair(first, second)] == 0 {
			phrases[text.Pair(first, second)], total = weight, total+weight
		}
	})
	var tokens []text.Token
	for _, c := range found.candidates {
		if total == 0 {
			break
		}
		tokens = text.AppendTokens(tokens[:0], c.text[c.focus.Start:c.focus.End])
		var held []text.Term
		eachPhrase(tokens, 2, func(first, second text.Term) {
			for _, pair := range []text.Term{text.Pair(first, second), text.Pair(second, first)} {
				if phrases[pair] > 0 && !slices.Contains(held, pair) {
					held = append(held, pair)
					c.values[sigPhrase] += phrases[pair] / total
				}
			}
		})
	}
}

// eachPhrase visits each two words that stand within reach of each other, stop words aside.
func eachPhrase(tokens []text.Token, reach int, visit func(first, second text.Term)) {
	words := slices.DeleteFunc(tokens, func(token text.Token) bool { return token.Joined })
	for i, second := range words {
		for _, first := range words[max(0, i-reach):i] {
			visit(first.Term, second.Term)
		}
	}
}
