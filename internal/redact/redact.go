// Package redact removes secrets and <private> spans from text before it is stored.
//
// Secrets are found in two ways. A token with a recognisable shape is matched by gitleaks' rules, which others keep
// up to date. Any other secret is known only by its setting (a name, a header, a URL, a command line), and small
// scanners read those, because one generic regular expression is both slow and noisy on source code.
//
// Every message passes through here, so no regular expression sees a whole text: each runs on a short window round
// a keyword, and time stays linear in the input.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

const (
	secretMark  = "[redacted]"
	privateMark = "[private]"

	// maxPasses bounds the work on text built so that each removal uncovers another secret.
	maxPasses = 8
)

// Text returns s with each secret replaced by "[redacted]" and each <private> span by "[private]".
// All other bytes are kept. It is deterministic, idempotent and safe for concurrent use.
func Text(s string) string {
	// A mark changes what its neighbours look like, so only a pass that finds nothing proves the text clean.
	for range maxPasses {
		cleaned := removeOnce(s)
		if cleaned == s {
			return s
		}
		s = cleaned
	}
	return secretMark
}

// Warm loads the rules, which otherwise happens on first use.
func Warm() {
	tokenRules()
}

// span is a range of bytes to remove.
type span struct{ start, end int }

var secretFinders = []func(*view) []span{
	findTokens,
	findPrivateKeys,
	findNamed,
	findAuthorization,
	findCookies,
	findURLPasswords,
	findCommandPasswords,
}

func removeOnce(s string) string {
	v := newView(s)
	if spans := findPrivate(v); len(spans) > 0 {
		s = replace(s, spans, privateMark)
		v = newView(s)
	}
	var spans []span
	for _, find := range secretFinders {
		spans = append(spans, find(v)...)
	}
	return replace(s, spans, secretMark)
}

// replace puts one mark in place of each group of overlapping spans.
func replace(s string, spans []span, mark string) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for i, sp := range spans {
		if i == 0 || sp.start > done {
			out.WriteString(s[done:sp.start])
			out.WriteString(mark)
		}
		done = max(done, sp.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
