package recall

import (
	"math"
	"slices"

	"remnic/internal/api"
	"remnic/internal/index"
	"remnic/internal/text"
)

// A ranking always has a top, however poor. Whether that top is about the prompt
// at all is judged apart, from clues that are not scaled to the other candidates.
type clue int

const (
	clueBase        clue = iota
	clueMatched          // The log of the weight of the terms that matched.
	clueAsked            // The same for all the terms that were asked for.
	clueUnheard          // The share of those that the project has never seen.
	clueSize             // The log of the project's size.
	clueUnheardSize      // Their product: a word unknown to a large project says more.
	cluePhrase
	clueSpeaker
	clueCloseness // How far the nearest vector stands out from the typical.
	clueReranker  // The reranker's best score.
	clueCount
)

var clueNames = [clueCount]string{"base", "matched", "asked", "unheard", "size", "unheardSize", "phrase", "speaker", "closeness", "reranker"}

const (
	// The clues come from the best few candidates.
	witnesses = 5
	// Staying silent costs more than a needless excerpt, so the odds may be one to three.
	minRelevance = 0.25
	// A prompt brings its answer if it is among this many of the best.
	leadingPrompts = 3
	// A result may trail the best by this much. Scores are log-odds, so it is then about 1 in 250.
	maxLag = 5.5
)

// Why a candidate is below the floor.
const (
	offTopic = "nothing here is close enough to the prompt"
	steering = "the prompt only steers the work in hand"
	lagging  = "far weaker than the best match"
)

// judge gathers the clues. Their weighted sum is the log-odds that the candidates bear on the prompt.
func judge(found findings) (v [clueCount]float64) {
	var best []index.QueryTerm
	seen := 0
	for _, c := range found.candidates {
		if c.ownTurn {
			continue
		}
		if terms := c.matched.Of(found.Terms); weightOf(terms) > weightOf(best) {
			best = terms
		}
		v[cluePhrase], v[clueSpeaker] = max(v[cluePhrase], c.values[sigPhrase]), max(v[clueSpeaker], c.values[sigSpeaker])
		if seen++; seen == witnesses {
			break
		}
	}
	// Only the lines that matched are held against the match, so that a pasted log cannot drown its one known error.
	elsewhere := func(term index.QueryTerm) bool {
		return len(best) > 0 && !slices.ContainsFunc(best, func(matched index.QueryTerm) bool { return matched.Line == term.Line })
	}
	heard, unheard := weightOf(slices.DeleteFunc(slices.Clone(found.Terms), elsewhere)), weightOf(slices.DeleteFunc(slices.Clone(found.Missing), elsewhere))

	const slight = 0.1 // Keeps the logarithms finite.
	v[clueBase], v[clueCloseness], v[clueReranker] = 1, found.closeness, found.bestLogit/logitRange
	v[clueMatched], v[clueAsked] = math.Log(slight+weightOf(best)/found.Rarest()), math.Log(slight+(heard+unheard)/found.Rarest())
	v[clueUnheard] = unheard / (slight + heard + unheard)
	v[clueSize] = math.Log10(1 + float64(min(found.Passages, 10_000))/100)
	v[clueUnheardSize] = v[clueUnheard] * v[clueSize]
	return v
}

func weightOf(terms []index.QueryTerm) (sum float64) {
	for _, term := range terms {
		sum += term.Weight
	}
	return sum
}

// applyFloor says of each candidate that is not worth the agent's attention why it is not.
func applyFloor(p plan, found findings) {
	relevant := found.relevance >= minRelevance || p.steers && len(p.periods) > 0 && p.traits.Has(text.Inquires)
	best := math.Inf(-1)
	for _, c := range found.candidates {
		switch {
		case c.ownTurn || c.leftOut != "":
		case !relevant:
			c.leftOut = offTopic
		// "Commit this" matches every earlier "commit this". A saved rule about commits may still help.
		case p.steers && c.Kind != api.KindMemory && !p.traits.Has(text.Inquires):
			c.leftOut = steering
		case c.Score < best-maxLag:
			c.leftOut = lagging
		default:
			best = max(best, c.Score)
		}
	}
	bringAnswer(found.candidates)
}

// bringAnswer puts the answer to the best prompt right behind it. An old question
// matches a new one far better than its answer does, and is of no use alone.
func bringAnswer(candidates []*candidate) {
	for at, prompt := range candidates[:min(len(candidates), leadingPrompts)] {
		if prompt.answer == 0 || prompt.leftOut != "" || prompt.known {
			continue
		}
		if from := slices.IndexFunc(candidates, func(c *candidate) bool { return c.seq == prompt.answer }); from > at {
			answer := candidates[from]
			answer.leftOut = ""
			copy(candidates[at+2:], candidates[at+1:from])
			candidates[at+1] = answer
		}
		return
	}
}
