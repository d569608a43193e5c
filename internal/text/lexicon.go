package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// lexicon remembers what each spelling gives, since stemming costs ten times a look-up.
type lexicon struct {
	words   map[string]*word
	stemmer *snowballstem.Env
}

// word is the analysis of one run of letters and digits. first and last are
// its outer parts, which count in pairs even when they are stop words.
type word struct {
	tokens      []Token
	first, last Token
}

const maxRememberedWords = 1 << 15

func newLexicon() *lexicon {
	return &lexicon{words: map[string]*word{}, stemmer: snowballstem.NewEnv("")}
}

func (l *lexicon) lookUp(spelling string) *word {
	if known, ok := l.words[spelling]; ok {
		return known
	}
	if len(l.words) >= maxRememberedWords {
		clear(l.words)
	}
	analysed := l.analyse(spelling)
	l.words[strings.Clone(spelling)] = analysed
	return analysed
}

func (l *lexicon) analyse(spelling string) *word {
	var w word
	for start := 0; start < len(spelling); {
		end := partEnd(spelling, start)
		term, stop := l.term(spelling[start:end])
		part := Token{Term: term, Start: start, End: end}
		if start == 0 {
			w.first = part
		} else {
			w.tokens = append(w.tokens, Token{Pair(w.last.Term, term), w.last.Start, end, true})
		}
		if !stop {
			w.tokens = append(w.tokens, part)
		}
		w.last, start = part, end
	}
	if w.last.Start > 0 {
		// Lets PostgreSQL meet postgresql.
		whole, _ := l.term(strings.ToLower(spelling))
		w.tokens = append(w.tokens, Token{whole, 0, len(spelling), true})
	}
	return &w
}

// partEnd finds the next break in camelCase, HTTPServer or 16GB.
func partEnd(spelling string, start int) int {
	part := spelling[start:]
	if unit := strings.TrimLeft(part, "0123456789"); start == 0 && unit != "" && unit != part && len(unit) <= 3 && !strings.ContainsAny(unit, "0123456789") {
		return len(part) - len(unit)
	}
	var previous rune
	for at, r := range part {
		if at > 0 && unicode.IsUpper(r) {
			rest := part[at+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			if !unicode.IsUpper(previous) || unicode.IsLower(next) && rest != "s" {
				return start + at
			}
		}
		previous = r
	}
	return len(spelling)
}

func (l *lexicon) term(part string) (term Term, stop bool) {
	folded := fold(part)
	if len(folded) == 1 {
		// A digit, or a capital such as the language R, can be the point of a sentence.
		stop = part == folded && !unicode.IsDigit(rune(part[0])) || folded == "a" || folded == "i"
	} else {
		// NOT, IT and US in capitals are a keyword and two names.
		stop = stopWords[folded] && part != strings.ToUpper(part)
	}
	if base, ok := irregularForms[folded]; ok {
		folded = base
	}
	l.stemmer.SetCurrent(folded)
	english.Stem(l.stemmer)
	return termOf(l.stemmer.Current()), stop
}

// fold drops case, width and Latin, Greek and Cyrillic accents.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
}
