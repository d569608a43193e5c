package redact

import (
	"iter"
	"strings"
)

// view holds three spellings of one text. They have the same length, so an offset means the same in each, and
// JSON-escaped text is scanned by the same code as plain text.
type view struct {
	raw   string
	text  string // escapes overwritten with what they stand for, colour codes with spaces
	lower string // text with ASCII letters in lower case
}

func newView(s string) *view {
	text := flattenEscapes(s)
	lower := []byte(text)
	for i, c := range lower {
		if upperCase.has(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return &view{raw: s, text: text, lower: string(lower)}
}

// occurrences yields the offset of each match of a lower-case word, in any case.
func (v *view) occurrences(word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(v.lower[from:], word)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(word)
		}
	}
}

// at returns the byte of text at i. Both ends of the text read as line breaks.
func (v *view) at(i int) byte {
	if i < 0 || i >= len(v.text) {
		return '\n'
	}
	return v.text[i]
}

// skip returns the first offset from i whose byte is not in set, going at most limit bytes.
func (v *view) skip(i int, set *byteSet, limit int) int {
	for end := min(len(v.text), i+limit); i < end && set.has(v.text[i]); {
		i++
	}
	return i
}

// skipBack is skip in the other direction: it returns where the run of set that ends at i begins.
func (v *view) skipBack(i int, set *byteSet, limit int) int {
	for start := max(0, i-limit); i > start && set.has(v.text[i-1]); {
		i--
	}
	return i
}

func (v *view) startsLine(i int) bool {
	return lineBreaks.has(v.at(v.skipBack(i, blanks, maxIndent) - 1))
}

func (v *view) endsLine(i int) bool {
	return lineBreaks.has(v.at(v.skip(i, blanks, maxIndent)))
}

const maxIndent = 64

func lineEnd(s string, from int) int {
	if i := strings.IndexByte(s[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(s)
}
