package redact

import (
	"slices"
	"strings"
)

// link is the way a value is joined to its name.
type link int

const (
	noLink      link = iota
	literalLink      // NAME=value, --name value, <name>value: the value cannot be code
	codeLink         // name = value, name: value: the value may be an expression or a type
	proseLink        // "the name is value"
)

const (
	wideColon   = "："
	maxQuoteRun = 8
	// maxAside is how many words may stand between a name and "is", as in "the password for the old server is".
	maxAside = 5
)

var (
	nameClosers  = setOf(quoteChars + "]*")
	blockMarkers = setOf(">|-")
	ampersands   = setOf("&")
	asideBytes   = setOf(alnumChars + "_-.@/`")
	emphasis     = setOf(" \t*")
	fieldGap     = setOf(spaceChars + quoteChars + ",")

	stringTypes = strings.Fields("string str")
	asideOpens  = strings.Fields("for of on")
	copulas     = strings.Fields("is was to")
	adverbs     = strings.Fields("now still just set to currently")
)

// readLink returns how the name is joined to a value, and where that value starts.
func readLink(v *view, name span) (link, int) {
	afterName := v.skip(name.end, nameClosers, maxQuoteRun)
	i := v.skip(afterName, blanks, maxIndent)
	if start, ok := valueField(v, name); ok {
		return codeLink, start
	}
	switch c := v.at(i); {
	case c == '>' && i == name.end && v.at(name.start-1) == '<':
		return literalLink, escapeEnd(v, i)
	case c == '=' && v.at(i+1) == '>', (c == ':' || c == '?') && v.at(i+1) == '=':
		return codeLink, v.skip(escapeEnd(v, i+1), blanks, maxIndent)
	case c == '=':
		return readEquals(v, name, i)
	case c == ':' && v.at(i+1) != ':':
		return codeLink, skipType(v, v.skip(i+1, emphasis, maxIndent))
	case strings.HasPrefix(v.text[i:], wideColon):
		return codeLink, v.skip(i+len(wideColon), blanks, maxIndent)
	case c == ',' && afterName > name.end && v.at(v.skipBack(name.start, quotes, maxQuoteRun)-1) == '(':
		return codeLink, v.skip(i+1, blanks, maxIndent)
	case i == afterName:
		return noLink, 0
	case strings.HasPrefix(v.text[name.start:], "--"):
		return literalLink, i
	}
	if start := skipType(v, i); start > i {
		return codeLink, start
	}
	return proseLink, skipCopula(v, i)
}

func readEquals(v *view, name span, i int) (link, int) {
	after := escapeEnd(v, i)
	if v.at(after) == '=' {
		return noLink, 0
	}
	start := v.skip(after, blanks, maxIndent)
	if i > name.end {
		return codeLink, start
	}
	if start > after {
		return noLink, 0 // NAME= and then the next word of a command
	}
	// With a lower-case name, name=value is as likely a keyword argument.
	if !lowerCase.hasAny(v.text[name.start:name.end]) || v.text[name.start] == '-' || strings.IndexByte("?&;", v.at(name.start-1)) >= 0 {
		return literalLink, start
	}
	return codeLink, start
}

// skipType passes over the "string =" of a typed declaration.
func skipType(v *view, i int) int {
	word := v.skip(i, ampersands, 1)
	end := v.skip(word, letters, maxNameLen)
	equals := v.skip(end, blanks, maxIndent)
	if v.at(equals) == '=' && slices.Contains(stringTypes, v.lower[word:end]) {
		return v.skip(equals+1, blanks, maxIndent)
	}
	return i
}

// startBelow finds a value that was wrapped to the next line, by a formatter or as a YAML block.
func startBelow(v *view, i int) (int, bool) {
	i = v.skip(i, blockMarkers, maxQuoteRun)
	return v.skip(i, spaces, maxIndent), v.endsLine(i)
}

// skipLiteralPrefix moves to the last quote of b"...", ["..."] and """...""".
func skipLiteralPrefix(v *view, i int) int {
	if strings.IndexByte("bru[", v.at(i)) >= 0 && quotes.has(v.at(i+1)) {
		i++
	}
	for _, quote := range []string{`"`, `'`, `\"`} {
		if strings.HasPrefix(v.raw[i:], quote+quote+quote) {
			return i + 2*len(quote)
		}
	}
	return i
}

// valueField finds the value of a name that is itself a value, as in {"name": "DB_PASSWORD", "value": "..."}.
func valueField(v *view, name span) (int, bool) {
	i := v.skip(name.end, fieldGap, maxIndent)
	if !strings.HasPrefix(v.lower[i:], "value") {
		return 0, false
	}
	before := v.at(v.skipBack(name.start, fieldGap, maxIndent) - 1)
	i = v.skip(i+len("value"), quotes, maxQuoteRun)
	if before != ':' && before != '=' || v.at(i) != ':' && v.at(i) != '=' {
		return 0, false
	}
	return v.skip(i+1, blanks, maxIndent), true
}

// skipCopula passes over "is", "is now" or "for the staging database is", if that comes next.
func skipCopula(v *view, start int) int {
	i, linked := start, false
	for n := 0; n <= maxAside+2; n++ {
		end := v.skip(i, asideBytes, maxNameLen)
		word := v.lower[i:end]
		next := v.skip(end, blanks, maxIndent)
		switch {
		case linked && !slices.Contains(adverbs, word):
			return i
		case slices.Contains(copulas, word):
			linked = true
		case word == "" || n == 0 && !slices.Contains(asideOpens, word):
			return start
		}
		if v.at(next) == ':' {
			return v.skip(next+1, blanks, maxIndent)
		}
		i = next
	}
	return start
}
