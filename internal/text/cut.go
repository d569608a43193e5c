package text

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Ellipsis marks every cut.
const Ellipsis = "…"

// Span is a range of bytes.
type Span struct{ Start, End int }

// Split cuts s into spans of about equal length and at most size bytes, at the
// most natural breaks it finds.
func Split(s string, size int) []Span {
	var spans []Span
	for start := 0; start < len(s); {
		end := len(s)
		if rest := end - start; rest > size {
			pieces := (rest + size - 1) / size
			end = breakBefore(s, start+rest/pieces*2/3, start+min(size, rest/pieces*5/4))
		}
		spans = append(spans, Span{start, end})
		start = end
	}
	return spans
}

var breaks = []string{"\n\n", "\n", ". ", "? ", "! ", "。", " ", ",", "/"}

// breakBefore finds the best place to cut s after from and no later than limit.
func breakBefore(s string, from, limit int) int {
	for _, mark := range breaks {
		if at := strings.LastIndex(s[from:limit], mark); at >= 0 {
			return from + at + len(mark)
		}
	}
	for limit > from+1 && limit < len(s) && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return limit
}

// Excerpt returns s if it fits in size bytes, and else the stretch of it that
// holds the most weight of distinct terms, with its cuts marked.
func Excerpt(s string, focus Span, size int, weights map[Term]float64) string {
	if len(s) <= size {
		return strings.TrimSpace(s)
	}
	if focus.End-focus.Start > size/2 {
		focus = densest(s, focus, size*3/4, weights)
	}
	// An answer tends to follow its keywords, so most of the spare room goes after them.
	start := max(0, min(focus.Start-(size-(focus.End-focus.Start))/3, len(s)-size))
	if start > 0 {
		start = breakAfter(s, start, focus.Start)
	}
	end := min(len(s), start+size)
	if end < len(s) {
		end = breakBefore(s, min(end, max(focus.End, end-size/4)), end)
	}
	excerpt := strings.TrimSpace(s[start:end])
	if start > 0 {
		excerpt = Ellipsis + excerpt
	}
	if end < len(s) {
		excerpt += Ellipsis
	}
	return excerpt
}

// breakAfter finds the best place to start s at or after from and no later than limit.
func breakAfter(s string, from, limit int) int {
	for _, mark := range breaks {
		if at := strings.Index(s[from:limit], mark); at >= 0 {
			return from + at + len(mark)
		}
	}
	return limit
}

// densest narrows within to the run of at most size bytes whose distinct terms weigh most.
func densest(s string, within Span, size int, weights map[Term]float64) Span {
	var hits []Token
	for _, token := range Tokens(s[within.Start:within.End]) {
		if weights[token.Term] > 0 {
			hits = append(hits, token)
		}
	}
	best, bestWeight := Span{within.Start, within.Start}, 0.0
	inside, weight, first := map[Term]int{}, 0.0, 0
	for last, hit := range hits {
		if inside[hit.Term]++; inside[hit.Term] == 1 {
			weight += weights[hit.Term]
		}
		for ; first < last && hit.End-hits[first].Start > size; first++ {
			if inside[hits[first].Term]--; inside[hits[first].Term] == 0 {
				weight -= weights[hits[first].Term]
			}
		}
		if weight > bestWeight+1e-9 {
			best, bestWeight = Span{within.Start + hits[first].Start, within.Start + hit.End}, weight
		}
	}
	return best
}

// Ends returns s, without its middle if it is longer than size bytes.
func Ends(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return strings.ToValidUTF8(s[:size/2]+"\n"+s[len(s)-size/2:], "")
}

// Preview is s on one line, in at most 180 characters.
func Preview(s string) string {
	const length = 180
	line := make([]rune, 0, length)
	for word := range strings.FieldsSeq(s) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		for _, r := range word {
			if len(line) >= length {
				return string(line[:length-1]) + Ellipsis
			}
			if !unicode.IsControl(r) {
				line = append(line, r)
			}
		}
	}
	return string(line)
}

// Plain drops the control characters that would drive a terminal.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// Chars measures s as JavaScript clients do, in UTF-16 code units.
func Chars(s string) int {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}
