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

const (
	maxIndent     = 64
	maxColourCode = 24
)

func flattenEscapes(s string) string {
	if !strings.Contains(s, `\`) && !strings.Contains(s, "\x1b") {
		return s
	}
	out := []byte(s)
	for i := 0; i < len(s); {
		switch s[i] {
		case '\x1b':
			i = blankColourCode(out, i, i+1)
		case '\\':
			i = flattenEscape(out, i)
		default:
			i++
		}
	}
	return string(out)
}

// flattenEscape overwrites the escape at start and returns its end. A run of backslashes counts as one, since JSON
// is often quoted inside JSON.
func flattenEscape(b []byte, start int) int {
	i := start
	for i < len(b) && b[i] == '\\' {
		i++
	}
	if i == len(b) {
		return i
	}
	switch b[i] {
	case 'n', 'r':
		return fill(b, start, i+1, '\n')
	case 't':
		return fill(b, start, i+1, ' ')
	case '"', '/':
		return fill(b, start, i+1, b[i])
	}
	end := min(i+len("u0000"), len(b))
	switch string(b[i:end]) {
	case "u003c", "u003C":
		return fill(b, start, end, '<')
	case "u003e", "u003E":
		return fill(b, start, end, '>')
	case "u0026":
		return fill(b, start, end, '&')
	case "u0022":
		return fill(b, start, end, '"')
	case "u0027":
		return fill(b, start, end, '\'')
	case "u003d", "u003D":
		return fill(b, start, end, '=')
	case "u001b", "u001B":
		return blankColourCode(b, start, end)
	}
	return i
}

// blankColourCode overwrites a terminal colour code whose escape character is b[start:i], and returns its end.
func blankColourCode(b []byte, start, i int) int {
	if i == len(b) || b[i] != '[' {
		return i
	}
	for j := i + 1; j < min(len(b), i+maxColourCode); j++ {
		if b[j] == 'm' || b[j] == 'K' {
			return fill(b, start, j+1, ' ')
		}
		if !digits.has(b[j]) && b[j] != ';' {
			break
		}
	}
	return i
}

func fill(b []byte, start, end int, c byte) int {
	for i := start; i < end; i++ {
		b[i] = c
	}
	return end
}
