// Package text turns prose, code and logs into what search works on: terms,
// passages, excerpts and token counts.
//
// A term is the hash of a folded, stemmed word. Identifiers and paths give
// their parts and each pair of neighbouring parts, so that getUserByID,
// get_user and "get the user" all meet, and the exact spelling scores highest.
// Scripts written without spaces give overlapping pairs of characters.
package text

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Term identifies a word, or a pair of words, whatever its case and inflection.
type Term uint64

// Token is one occurrence of a term, at bytes Start to End of its text.
type Token struct {
	Term       Term
	Start, End int
	// Joined marks a pair of parts or a whole identifier, as against a single word.
	Joined bool
}

// Pair is the term of two parts that follow each other.
func Pair(first, second Term) Term {
	return Term(bits.RotateLeft64(uint64(first), 23)*0x9e3779b97f4a7c15) ^ second
}

func termOf(folded string) Term { return Term(xxhash.Sum64String(folded)) }

// Longer words are noise, such as keys and minified data; a SHA-256 still fits.
const maxWordBytes = 64

var lexicons = sync.Pool{New: func() any { return newLexicon() }}

// Tokens lists the terms of s in order.
func Tokens(s string) []Token { return AppendTokens(nil, s) }

// AppendTokens is Tokens for callers that reuse a slice.
func AppendTokens(tokens []Token, s string) []Token {
	words, _ := lexicons.Get().(*lexicon)
	defer lexicons.Put(words)

	var previous Token // The last part of the word before, which a connector may join to the next.
	for at := 0; at < len(s); {
		class, size := classAt(s, at)
		if class == other {
			at += size
			continue
		}
		start := at
		if end := encodedEnd(s, start); end > start {
			at = end
			continue
		}
		at = runEnd(s, start, class)
		if class == unspaced {
			tokens = appendBigrams(tokens, s, start, at)
			continue
		}
		at += symbolSuffix(s, start, at)
		if at-start > maxWordBytes || isNegation(s[at:]) {
			continue
		}
		word := words.lookUp(s[start:at])
		if previous.End > 0 && isConnector(s[previous.End:start]) {
			tokens = append(tokens, Token{Pair(previous.Term, word.first.Term), previous.Start, start + word.first.End, true})
		}
		for _, token := range word.tokens {
			tokens = append(tokens, Token{token.Term, start + token.Start, start + token.End, token.Joined})
		}
		previous = Token{Term: word.last.Term, Start: start + word.last.Start, End: at}
	}
	return tokens
}

type class uint8

const (
	other class = iota
	letter
	unspaced
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isAlphanumeric(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

func classAt(s string, at int) (class, int) {
	if c := s[at]; c < utf8.RuneSelf {
		if isAlphanumeric(c) {
			return letter, 1
		}
		return other, 1
	}
	r, size := utf8.DecodeRuneInString(s[at:])
	switch {
	case !unicode.In(r, unicode.L, unicode.N, unicode.M) || unicode.Is(unicode.Variation_Selector, r):
		return other, size
	case r == 'ー' || unicode.In(r, unspacedScripts...):
		return unspaced, size
	}
	return letter, size
}

func runEnd(s string, at int, of class) int {
	for at < len(s) {
		if of == letter && isAlphanumeric(s[at]) {
			at++
			continue
		}
		next, size := classAt(s, at)
		if next != of {
			break
		}
		at += size
	}
	return at
}

func isConnector(gap string) bool {
	switch gap {
	case "_", "-", ".", "/", `\`, "::", "__", "->":
		return true
	}
	return false
}

// isNegation spots the end of "won't" and "don't", whose first halves are not "won" and "Don".
func isNegation(rest string) bool {
	return strings.HasPrefix(rest, "'t") || strings.HasPrefix(rest, "’t")
}

// symbolSuffix keeps the marks that tell C, C++ and C# apart.
func symbolSuffix(s string, start, end int) int {
	if end-start != 1 || !strings.ContainsRune("CcFfGg", rune(s[start])) {
		return 0
	}
	for _, suffix := range []string{"++", "#"} {
		if strings.HasPrefix(s[end:], suffix) {
			return len(suffix)
		}
	}
	return 0
}

// encodedEnd returns the end of the base64 that starts at start, or start.
// Unlike a long path, base64 keeps switching between upper and lower case.
func encodedEnd(s string, start int) int {
	const shortest = 60
	inAlphabet := func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }
	if start+shortest > len(s) || start > 0 && inAlphabet(s[start-1]) {
		return start
	}
	end := start
	for end < len(s) && inAlphabet(s[end]) {
		end++
	}
	if end-start < shortest {
		return start
	}
	capitals := 0
	for _, c := range []byte(s[start:end]) {
		if c-'A' < 26 {
			capitals++
		}
	}
	if capitals*4 < end-start {
		return start
	}
	return end
}

func appendBigrams(tokens []Token, s string, start, end int) []Token {
	previous := -1
	for offset, r := range s[start:end] {
		at, next := start+offset, start+offset+utf8.RuneLen(r)
		if previous >= 0 {
			tokens = append(tokens, Token{Term: termOf(s[previous:next]), Start: previous, End: next})
		}
		// One Chinese character can be a whole word.
		if unicode.Is(unicode.Han, r) || next-at == end-start {
			tokens = append(tokens, Token{Term: termOf(s[at:next]), Start: at, End: next})
		}
		previous = at
	}
	return tokens
}
