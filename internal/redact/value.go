package redact

import (
	"strings"
	"unicode/utf8"
)

// sampleLen is how much of a value is read to judge it. Only a secret is then read to its end, and never read
// again, so a line of a million names costs linear time.
const sampleLen = 128

var (
	// The bytes that an unquoted value may hold in each setting.
	passwordValue = allBut(spaceChars + quoteChars)
	queryValue    = allBut(spaceChars + quoteChars + "&")
	listValue     = allBut(spaceChars + quoteChars + ";")
	elementValue  = allBut(spaceChars + "<")
	tokenValue    = setOf(alnumChars + "_-+/=.~%|:@!#$^*({[")

	closers = setOf(`.,;:)]}\`)
)

// value is a string literal without its quotes, or an unquoted word.
type value struct {
	span
	text   string
	quoted bool
}

// readValue reads at most limit bytes of the value at i. An unquoted one is a run of body, less the punctuation that follows it.
func readValue(v *view, i int, body *byteSet, limit int) value {
	if quotes.has(v.at(i)) {
		escapes := 0
		for v.raw[i+escapes] == '\\' {
			escapes++
		}
		opened := escapeEnd(v, i)
		if end, ok := closingQuote(v, opened, escapes, limit); ok {
			return value{span{opened, end}, v.text[opened:end], true}
		}
		i = opened
	}
	end := v.skip(i, body, limit)
	for end > i && !utf8.RuneStart(v.at(end)) {
		end-- // the limit must not split a character
	}
	end = v.skipBack(end, closers, end-i)
	if throughBracket := v.text[i:min(end+1, len(v.text))]; strings.HasSuffix(throughBracket, secretMark) || strings.HasSuffix(throughBracket, privateMark) {
		end++
	}
	return value{span{i, end}, v.text[i:end], false}
}

// closingQuote finds the end of the literal that starts at i: the next quote on the line that is escaped as
// deeply as the opening one.
func closingQuote(v *view, i, escapes, limit int) (end int, ok bool) {
	quote, run := v.text[i-1], 0
	for end = i; end < len(v.raw) && v.raw[end] != '\n'; end++ {
		switch {
		case v.raw[end] == '\\':
			run++
			continue
		case v.text[end] == quote && run%(2*escapes+2) == escapes:
			return end - escapes, true
		case end-i >= limit && utf8.RuneStart(v.raw[end]), end-i >= limit+utf8.UTFMax:
			return end, true
		}
		run = 0
	}
	return 0, false
}

// secretAt returns the whole value at i if its first bytes satisfy isSecret.
func secretAt(v *view, i int, body *byteSet, isSecret func(value) bool) (span, bool) {
	sample := readValue(v, i, body, sampleLen)
	if len(sample.text) < minPasswordLen || !isSecret(sample) || isPlaceholder(sample.text) || isReference(sample.text) {
		return span{}, false
	}
	whole := readValue(v, i, body, len(v.text))
	if whole.quoted != sample.quoted {
		// The quote is never closed, and the search for its end must not be repeated.
		return span{sample.start, lineEnd(v.raw, sample.start)}, true
	}
	return whole.span, true
}

func isOneWord(val value) bool {
	return !strings.ContainsAny(val.text, spaceChars)
}

// findAfter collects what read finds at each occurrence of the words, passing over those inside a secret.
func findAfter(v *view, read func(v *view, word span) (span, bool), words ...string) []span {
	var spans []span
	for _, word := range words {
		covered := 0
		for at := range v.occurrences(word) {
			if at < covered {
				continue
			}
			if secret, ok := read(v, span{at, at + len(word)}); ok {
				spans = append(spans, secret)
				covered = secret.end
			}
		}
	}
	return spans
}
