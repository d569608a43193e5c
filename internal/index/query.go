package index

import (
	"math"
	"strings"

	"remnic/internal/text"
)

// QueryTerm is one thing that a query looks for.
type QueryTerm struct {
	Term text.Term
	// Label is the term as the query first spelt it, at Span on Line.
	Label string
	Span  text.Span
	Line  int
	// Emphasis is how much the query means it, and Weight that times its rarity.
	Emphasis, Weight float64
	// Joined marks parts that the query wrote as one identifier, and Guessed two
	// of its words that may be one in the index.
	Joined, Guessed bool

	rarity [tiers]float64
	// holders counts the passages of prose that have it.
	holders int
}

const (
	joinedEmphasis  = 0.7
	guessedEmphasis = 0.4
	fillerEmphasis  = 0.25
)

// Parse lists the distinct terms of a query. None of its text is syntax.
func Parse(query string) []QueryTerm {
	var terms []QueryTerm
	var counts []float64
	line, counted := 0, 0
	places := map[text.Term]int{}
	add := func(token text.Token, emphasis float64, guessed bool) {
		at, ok := places[token.Term]
		if !ok {
			at = len(terms)
			places[token.Term] = at
			terms, counts = append(terms, QueryTerm{}), append(counts, 0)
		}
		if counts[at]++; emphasis > terms[at].Emphasis {
			terms[at] = QueryTerm{
				Term: token.Term, Label: query[token.Start:token.End], Span: text.Span{Start: token.Start, End: token.End},
				Line: line, Emphasis: emphasis, Joined: token.Joined, Guessed: guessed,
			}
		}
	}
	var previous text.Token
	for _, token := range text.Tokens(query) {
		if token.Start > counted {
			line, counted = line+strings.Count(query[counted:token.Start], "\n"), token.Start
		}
		switch {
		case token.Joined:
			add(token, joinedEmphasis, false)
			continue
		case text.IsFiller(token.Term):
			add(token, fillerEmphasis, false)
		default:
			add(token, 1, false)
		}
		if previous.End > 0 && token.Start == previous.End+1 && query[previous.End] == ' ' {
			add(text.Token{Term: text.Pair(previous.Term, token.Term), Start: previous.Start, End: token.End}, guessedEmphasis, true)
		}
		previous = token
	}
	for i, count := range counts {
		// What a long prompt keeps returning to is what it is about.
		terms[i].Emphasis *= 1 + math.Log(min(count, 4))/2
	}
	return terms
}
