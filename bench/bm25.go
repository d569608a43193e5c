package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// plainBM25 is the textbook baseline: whole messages, stemmed words, k1 1.2, b 0.75.
// It shares no code with the product, so that tuning one cannot move the other.
type plainBM25 struct {
	hits     []hit
	lengths  []float64
	total    float64
	postings map[string]map[int]float64
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func stems(s string) []string {
	stemmed, stemmer := words(s), snowballstem.NewEnv("")
	for i, word := range stemmed {
		stemmer.SetCurrent(word)
		english.Stem(stemmer)
		stemmed[i] = stemmer.Current()
	}
	return stemmed
}

func newPlainBM25(c testCase) *plainBM25 {
	ix := &plainBM25{postings: map[string]map[int]float64{}}
	for _, s := range c.Sessions {
		for _, m := range s.Messages {
			terms := stems(m.Name + " " + m.Content)
			for _, term := range terms {
				if ix.postings[term] == nil {
					ix.postings[term] = map[int]float64{}
				}
				ix.postings[term][len(ix.hits)]++
			}
			ix.hits, ix.lengths, ix.total = append(ix.hits, hit{m.ID, s.Key}), append(ix.lengths, float64(len(terms))), ix.total+float64(len(terms))
		}
	}
	return ix
}

func (ix *plainBM25) search(query string) []hit {
	const k1, b = 1.2, 0.75
	count, scores := float64(len(ix.hits)), make([]float64, len(ix.hits))
	var matched []int
	for _, term := range slices.Compact(slices.Sorted(slices.Values(stems(query)))) {
		holders := float64(len(ix.postings[term]))
		rarity := math.Log(1 + (count-holders+0.5)/(holders+0.5))
		for doc, frequency := range ix.postings[term] {
			if scores[doc] == 0 {
				matched = append(matched, doc)
			}
			scores[doc] += rarity * frequency * (k1 + 1) / (frequency + k1*(1-b+b*ix.lengths[doc]*count/ix.total))
		}
	}
	slices.SortFunc(matched, func(x, y int) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y)) })
	var hits []hit
	for _, doc := range matched[:min(len(matched), 50)] {
		hits = append(hits, ix.hits[doc])
	}
	return hits
}
