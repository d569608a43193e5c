// Package wordpiece turns text into the token ids of an uncased BERT model.
//
// It reads the text once and stops at the token limit, so a pasted log costs no
// more than a sentence. Unlike the reference tokenizer, it reads a literal
// "[SEP]" as ordinary text: what is stored cannot pose as the model's markers.
package wordpiece

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Input is what a model reads: one id and one segment number per token.
type Input struct {
	IDs      []int32
	Segments []int32
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	heads, tails      map[string]int32 // pieces that start a word, and that continue one
	longest           int              // bytes in the longest piece
	unknown, cls, sep int32
}

// New parses a vocab.txt: one piece a line, whose id is its line number from 0.
func New(vocabulary string) (*Tokenizer, error) {
	t := &Tokenizer{heads: map[string]int32{}, tails: map[string]int32{}}
	var id int32
	for line := range strings.Lines(vocabulary) {
		piece, continues := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "##")
		if continues {
			t.tails[piece] = id
		} else {
			t.heads[piece] = id
		}
		t.longest = max(t.longest, len(piece))
		id++
	}
	for _, marker := range []string{"[UNK]", "[CLS]", "[SEP]"} {
		if _, ok := t.heads[marker]; !ok {
			return nil, fmt.Errorf("vocabulary has no %s", marker)
		}
	}
	t.unknown, t.cls, t.sep = t.heads["[UNK]"], t.heads["[CLS]"], t.heads["[SEP]"]
	return t, nil
}

// Encode gives "[CLS] text [SEP]", cut to limit tokens. The limit is at least 2.
func (t *Tokenizer) Encode(text string, limit int) Input {
	ids := slices.Concat([]int32{t.cls}, t.pieces(text, limit-2), []int32{t.sep})
	return Input{IDs: ids, Segments: make([]int32, len(ids))}
}

// EncodePair gives "[CLS] first [SEP] second [SEP]", cut to limit tokens. Each
// text is sure of half the room and takes what the other leaves. The limit is
// at least 3.
func (t *Tokenizer) EncodePair(first, second string, limit int) Input {
	room := limit - 3
	a, b := t.pieces(first, room), t.pieces(second, room)
	a = a[:min(len(a), max(room/2, room-len(b)))]
	b = b[:min(len(b), room-len(a))]
	return Input{
		IDs:      slices.Concat([]int32{t.cls}, a, []int32{t.sep}, b, []int32{t.sep}),
		Segments: append(make([]int32, len(a)+2), slices.Repeat([]int32{1}, len(b)+1)...),
	}
}

func (t *Tokenizer) pieces(text string, limit int) []int32 {
	ids := make([]int32, 0, limit)
	for word := range words(text) {
		if ids = t.appendWord(ids, word); len(ids) >= limit {
			return ids[:limit]
		}
	}
	return ids
}

// appendWord covers word with the longest pieces, left to right. A word that
// cannot be covered is unknown as a whole.
func (t *Tokenizer) appendWord(ids []int32, word []byte) []int32 {
	if utf8.RuneCount(word) > maxWordRunes {
		return append(ids, t.unknown)
	}
	start := len(ids)
	for pieces := t.heads; len(word) > 0; pieces = t.tails {
		id, size := longestPrefix(pieces, word[:min(len(word), t.longest)])
		if size == 0 {
			return append(ids[:start], t.unknown)
		}
		ids, word = append(ids, id), word[size:]
	}
	return ids
}

func longestPrefix(pieces map[string]int32, word []byte) (id int32, size int) {
	for size = len(word); size > 0; size-- {
		if id, ok := pieces[string(word[:size])]; ok {
			return id, size
		}
	}
	return 0, 0
}
