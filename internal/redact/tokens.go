package redact

import (
	"iter"
	"strings"
	"sync"

	ahocorasick "github.com/BobuSumisu/aho-corasick"
)

const (
	minTokenLen = 14
	// nameRoom is how far before a token the name of its vendor may stand.
	nameRoom = 64
	// maxKeywordLen keeps the trie small; a longer keyword is no more selective.
	maxKeywordLen       = 6
	maxChanceKeywordLen = 4
)

var tokenBytes = setOf(alnumChars + "_-+/=.~%|:@")

// ruleIndex finds the rules whose keywords occur in a text.
type ruleIndex struct {
	trie     *ahocorasick.Trie
	keywords []keyword
	rules    []func() *rule
}

type keyword struct {
	mustStartWord bool
	rules         []int
}

var tokenRules = sync.OnceValue(func() *ruleIndex {
	index := &ruleIndex{}
	builder := ahocorasick.NewTrieBuilder()
	ids := map[string]int{}
	for n, spec := range append(gitleaksRules(), ownRules...) {
		index.rules = append(index.rules, lazyRule(spec))
		for _, word := range spec.Keywords {
			word = strings.ToLower(word[:min(len(word), maxKeywordLen)])
			id, seen := ids[word]
			if !seen {
				id = len(ids)
				ids[word] = id
				builder.AddString(word)
				index.keywords = append(index.keywords, keyword{mustStartWord: occursByChance(word)})
			}
			index.keywords[id].rules = append(index.keywords[id].rules, n)
		}
	}
	index.trie = builder.Build()
	return index
})

// occursByChance reports whether a keyword is likely inside base64 or, as "s." is, at the end of a word.
func occursByChance(word string) bool {
	return len(word) <= maxChanceKeywordLen && alnum.has(word[0]) && !strings.Contains(word, "~")
}

// findTokens runs each rule round its keywords. Overlapping windows of a rule are joined, so that it reads no byte twice.
func findTokens(v *view) []span {
	var spans []span
	for region := range tokenRegions(v) {
		index := tokenRules()
		windows := map[*rule]span{}
		index.trie.Walk([]byte(v.lower[region.start:region.end]), func(last, length, id int64) bool {
			at := region.start + int(last-length) + 1
			if index.keywords[id].mustStartWord && alnum.has(v.at(at-1)) {
				return true
			}
			for _, n := range index.keywords[id].rules {
				r := index.rules[n]()
				next := span{max(region.start, at-r.reach), min(region.end, at+r.reach+1)}
				if window, ok := windows[r]; ok && next.start > window.end {
					spans = r.appendMatches(spans, v, window)
				} else if ok {
					next = span{min(window.start, next.start), max(window.end, next.end)}
				}
				windows[r] = next
			}
			return true
		})
		for r, window := range windows {
			spans = r.appendMatches(spans, v, window)
		}
	}
	return spans
}

// tokenRegions yields the stretches of text that hold a machine-made word, each with the few bytes before it.
// Prose and code have few, which is what makes keywords as common as "s." affordable.
func tokenRegions(v *view) iter.Seq[span] {
	return func(yield func(span) bool) {
		var region span
		for start := 0; start < len(v.text); {
			end := v.skip(start, tokenBytes, len(v.text))
			if end-start >= minTokenLen && mayHoldToken(v.text[start:end]) {
				if from := start - nameRoom; from > region.end {
					if region.end > 0 && !yield(region) {
						return
					}
					region.start = from
				}
				region.end = min(end+1, len(v.text))
			}
			start = end + 1
		}
		if region.end > 0 {
			yield(region)
		}
	}
}

// mayHoldToken reports whether s mixes kinds of character freely, or runs longer unbroken than words do.
func mayHoldToken(s string) bool {
	const minChanges, minUnbroken = 4, 20
	unbroken := 0
	for i := range len(s) {
		if unbroken++; !alnum.has(s[i]) {
			unbroken = 0
		} else if unbroken == minUnbroken {
			return true
		}
	}
	return kindChanges(s) >= minChanges || upperCase.count(s) >= minChanges && lowerCase.count(s) >= minChanges
}
