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
	// notes are the short memories among the candidates.
	notes []statement
}

type statement struct {
	id string
	// words maps each telling word to whether it isExact.
	words map[text.Term]bool
	// manner holds the traits in which a repeat cannot differ: "Postgres." does not repeat "Redis or Postgres?".
	manner text.Traits
	saved  bool
}

func newLedger(query []index.QueryTerm, candidates []*candidate) *ledger {
	l := &ledger{asked: text.TermSet{}}
	for _, term := range query {
		l.asked[term.Term] = true
	}
	for _, c := range candidates {
		if c.voice == index.VoiceMemory && len(c.text) <= maxNoteBytes {
			l.notes = append(l.notes, statementOf(c, c.text))
		}
	}
	return l
}

// maxNoteBytes is the length up to which a memory is likely to have been saved in other words too.
const maxNoteBytes = 300

func statementOf(c *candidate, excerpt string) statement {
	s := statement{id: c.ID, words: map[text.Term]bool{}, manner: text.TraitsOf(excerpt) & (text.Contrasts | text.Asks), saved: c.voice == index.VoiceMemory}
	for _, token := range text.Tokens(excerpt) {
		if exact := isExact(excerpt, token); exact || !token.Joined && !text.IsFiller(token.Term) {
			s.words[token.Term] = exact
		}
	}
	return s
}

// add enters c's excerpt, unless it repeats an earlier one, whose id it then returns.
func (l *ledger) add(c *candidate) (earlier string) {
	s := statementOf(c, c.Content)
	for _, entry := range l.entries {
		if l.repeats(s, entry) {
			return entry.id
		}
	}
	l.entries = append(l.entries, s)
	// Two rewordings may differ in a word, and are known for one fact only by a plainer note that both repeat.
	for _, note := range l.notes {
		if note.id != s.id && len(note.words) < len(s.words) && l.repeats(s, note) {
			note.id = s.id
			l.entries = append(l.entries, note)
		}
	}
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

// minPart words are needed for a text to repeat part of a longer one, and not just share its words by chance.
const minPart = 3

// longStatement is the number of words that two messages must share to be taken for rewordings.
const longStatement = 12

// maxRewording is how many words a rewording may add to all that the original says.
const maxRewording = 2

func (l *ledger) repeats(later, earlier statement) bool {
	if later.manner != earlier.manner || len(later.words) == 0 {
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
	isRewording := (added == 0 || earlier.saved && answers >= added || answers >= longStatement) && dropped <= len(earlier.words)/20
	isPart := added == 0 && len(later.words) >= minPart
	return isPart || isRewording
}
