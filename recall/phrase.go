package recall

import (
	"slices"

	"remnic/internal/text"
)

// addPhrases sets the one signal of words that needs a candidate's text.
func addPhrases(p plan, found findings) {
	phrases, total := map[text.Term]float64{}, 0.0
	eachPhrase(text.Tokens(p.query), 1, func(first, second text.Term) {
		if weight := min(found.termWeights[first], found.termWeights[second]); phrases[text.Pair(first, second)] == 0 {
			phrases[text.Pair(first, second)], total = weight, total+weight
		}
	})
	if total == 0 {
		return
	}
	var tokens []text.Token
	for _, c := range found.candidates {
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
