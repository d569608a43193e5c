package redact

import "strings"

// maxTagPadding is the room for a bracket, a slash or blanks in a tag; each may be a long escape.
const maxTagPadding = 16

var slashes = setOf(`/\`)

type privateTag struct {
	span
	closing bool
}

// findPrivate pairs tags like brackets, then decides how far each unclosed one reaches.
func findPrivate(v *view) []span {
	var spans, open []span
	for at := range v.occurrences("priv") {
		tag, ok := readPrivateTag(v, at)
		switch {
		case !ok:
		case !tag.closing:
			open = append(open, tag.span)
		case len(open) > 0:
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			if !isQuoted(v, opener) || !isQuoted(v, tag.span) {
				spans = append(spans, span{opener.start, tag.end})
			}
		}
	}
	covered := 0
	for _, tag := range open {
		if tag.start >= covered && !isMention(v, tag) {
			covered = unclosedEnd(v, tag)
			spans = append(spans, span{tag.start, covered})
		}
	}
	return spans
}

// readPrivateTag reads the tag whose name starts at i. A closing tag may be misspelt after "priv", have a
// backslash for its slash, or lack its last bracket.
func readPrivateTag(v *view, i int) (privateTag, bool) {
	afterSlash := v.skipBack(i, blanks, maxTagPadding)
	afterBracket := v.skipBack(afterSlash, slashes, maxTagPadding)
	if v.at(afterBracket-1) != '<' {
		return privateTag{}, false
	}
	nameEnd := v.skip(i, wordBytes, maxTagPadding)
	tag := privateTag{span{afterBracket - 1, nameEnd}, afterBracket < afterSlash}
	if v.raw[tag.start] != '<' {
		tag.start = escapeStart(v, tag.start)
	}
	bracket := v.skip(nameEnd, blanks, maxTagPadding)
	complete := v.at(bracket) == '>'
	if complete {
		tag.end = escapeEnd(v, bracket)
	}
	name := v.lower[i:nameEnd]
	if tag.closing {
		return tag, name == "private" || complete && name != "privacy" && len(name) <= len("private")+1
	}
	return tag, complete && name == "private"
}

func isQuoted(v *view, tag span) bool {
	return quotes.has(v.at(tag.start-1)) && v.at(tag.start-1) == v.at(tag.end)
}

// isMention reports whether an unclosed tag is being talked about rather than used.
func isMention(v *view, tag span) bool {
	if isQuoted(v, tag) {
		return true
	}
	if v.at(tag.end) != ' ' {
		return false
	}
	switch v.lower[tag.end+1 : v.skip(tag.end+1, letters, maxTagPadding)] {
	case "tag", "tags", "span", "spans", "block", "blocks", "element", "elements", "marker", "markers":
		return !v.startsLine(tag.start)
	}
	return false
}

// unclosedEnd returns how far an unclosed tag hides. One that is plainly in use hides all that follows; one that
// may be part of a string literal or a sentence costs only its line or its paragraph.
func unclosedEnd(v *view, tag span) int {
	next := v.at(tag.end)
	switch {
	case quotes.has(v.at(tag.start - 1)):
		return lineEnd(v.raw, tag.end)
	case v.startsLine(tag.start), v.endsLine(tag.end), !strings.ContainsRune(" .,;:)", rune(next)):
		return len(v.raw)
	}
	end := lineEnd(v.raw, tag.end)
	for end < len(v.raw) && !v.endsLine(end+1) {
		end = lineEnd(v.raw, end+1)
	}
	return end
}
