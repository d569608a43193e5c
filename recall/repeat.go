package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"remnic/internal/index"
	"remnic/internal/text"
)

// ledger holds what the context already says, to spot an excerpt that would say
// it again. It errs towards keeping: a repeat costs a few tokens, but a different
// fact taken for a repeat is lost.
type ledger struct {
	asked   text.TermSet
	entries []statement
}

type statement struct {
	id string
	// words maps each telling word to whether it isExact.
	words     map[text.Term]bool
	contrasts bool
	saved     bool
}

func newLedger(query []index.QueryTerm) *ledger {
	l := &ledger{asked: text.TermSet{}}
	for _, term := range query {
		l.asked[term.Term] = true
	}
	return l
}

// add enters c's excerpt, unless it repeats an earlier one, whose id it then returns.
func (l *ledger) add(c *candidate) (earlier string) {
	s := statement{id: c.ID, words: map[text.Term]bool{}, contrasts: text.TraitsOf(c.Content).Has(text.Contrasts), saved: c.voice == index.VoiceMemory}
	for _, token := range text.Tokens(c.Content) {
		if exact := isExact(c.Content, token); exact || !token.Joined && !text.IsFiller(token.Term) {
			s.words[token.Term] = exact
		}
	}
	for _, entry := range l.entries {
		if l.repeats(s, entry) {
			return entry.id
		}
	}
	l.entries = append(l.entries, s)
	return ""
}

// isExact spots figures, identifiers and names, which no rewording would add.
func isExact(s string, token text.Token) bool {
	spelling := s[token.Start:token.End]
	if strings.ContainsAny(spelling, "0123456789_/.") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s[:token.Start], " "))
	return unicode.IsLetter(last) && spelling != strings.ToLower(spelling)
}

// longStatement is the number of words that two messages must share to be taken for rewordings.
const longStatement = 12

// maxRewording is how many words a rewording may add to all that the original says.
const maxRewording = 2

func (l *ledger) repeats(later, earlier statement) bool {
	if later.contrasts != earlier.contrasts {
		return false
	}
	allowed := max(maxRewording, len(later.words)/10)
	var added, answers int
	for word, exact := range later.words {
		if _, said := earlier.words[word]; !said {
			if added++; exact || added > allowed {
				return false
			}
		} else if !l.asked[word] {
			answers++
		}
	}
	// Words swapped for others make another fact, as do words added to a mere echo of the question.
	dropped := len(earlier.words) - (len(later.words) - added)
	isRewording := (earlier.saved && answers >= added || answers >= longStatement) && dropped <= len(earlier.words)/20
	return added == 0 || isRewording
}
