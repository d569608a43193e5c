package recall

import (
	"math"
	"slices"

	"remnic/internal/frame"
	"remnic/internal/index"
	"remnic/internal/text"
)

// An excerpt gets an even share of the budget, within these bounds. A memory
// was written to be read whole, and gets more.
const (
	minExcerptBytes = 300
	maxExcerptBytes = 800
	maxMemoryBytes  = 2000
	// The last excerpt may shrink to this to fill what is left.
	minTailBytes = 80
	// labelChars is about what a line's date, source and id take.
	labelChars = 60
)

// Why a candidate is not in the context.
const (
	alreadyKnown = "already in the agent's context"
	beyondTopK   = "ranked below topK"
	overBudget   = "no room in the budget"
	repeats      = "repeats "
)

type packed struct {
	results   []*candidate
	context   string
	ids       []string
	truncated bool
}

// pack chooses the results, and frames those that fit the budget.
func pack(p plan, found findings) packed {
	out := packed{results: choose(p, found)}
	left := newBudget(p)
	var items []frame.Item
	for _, c := range out.results {
		switch {
		case c.leftOut != "":
		case left.fit(c, found.termWeights):
			items, out.ids = append(items, c.item()), append(out.ids, c.ID)
		default:
			c.leftOut, out.truncated = overBudget, true
		}
	}
	out.context = frame.Render(items)
	return out
}

// choose returns up to topK candidates with their excerpts, and says of each other one why not.
func choose(p plan, found findings) []*candidate {
	if p.hasFloor() {
		applyFloor(p, found)
	}
	size := min(max(p.budgetChars/max(p.topK, 1)-labelChars, minExcerptBytes), maxExcerptBytes)
	cut := func(c *candidate) {
		if c.voice == index.VoiceMemory {
			c.Content = c.excerpt(maxMemoryBytes, found.termWeights)
		} else {
			c.Content = c.excerpt(size, found.termWeights)
		}
	}
	said := newLedger(p, found.candidates)
	for _, c := range found.candidates {
		if c.known {
			cut(c)
			c.leftOut = alreadyKnown
			said.add(c)
		}
	}
	var results, repeated []*candidate
	for _, c := range found.candidates {
		switch {
		case c.leftOut != "":
		case len(results) == p.topK:
			c.leftOut = beyondTopK
		default:
			cut(c)
			switch earlier, echo := said.add(c); {
			case earlier != nil:
				c.leftOut, repeated = repeats+earlier.ID, append(repeated, c)
			case echo != nil:
				results[slices.Index(results, echo)] = c
				echo.leftOut, repeated = repeats+c.ID, append(repeated, echo)
			default:
				results = append(results, c)
			}
		}
	}
	if p.hasFloor() {
		return results
	}
	// With no floor the caller is promised topK results whenever that many match.
	return append(results, repeated[:min(len(repeated), p.topK-len(results))]...)
}

// budget is the room that is left inside the frame.
type budget struct {
	chars, tokens int
	countsTokens  bool
}

func newBudget(p plan) budget {
	b := budget{chars: p.budgetChars - text.Chars(frame.Head+frame.Tail), tokens: math.MaxInt}
	if p.budgetTokens != nil {
		b.tokens, b.countsTokens = *p.budgetTokens-text.CountTokens(frame.Head)-text.CountTokens(frame.Tail), true
	}
	return b
}

// fit takes room for c, shortening its excerpt if that helps, and reports whether there was any.
func (b *budget) fit(c *candidate, weights map[text.Term]float64) bool {
	item := c.item()
	for size := len(item.Text); ; {
		line := item.Line()
		chars, tokens := text.Chars(line), 0
		if b.countsTokens && chars <= b.chars {
			tokens = text.CountTokens(line)
		}
		if chars <= b.chars && tokens <= b.tokens {
			b.chars, b.tokens, c.Content = b.chars-chars, b.tokens-tokens, item.Text
			return true
		}
		if size = min(size*4/5, size-(chars-b.chars)); size < minTailBytes {
			return false
		}
		item.Text = c.excerpt(size, weights)
	}
}
