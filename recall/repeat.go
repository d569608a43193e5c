package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"remnic/internal/index"
	"remnic/internal/text"
)

const (
	// maxNoteBytes is the length up to which a memory is likely to have been saved in other words too.
	maxNoteBytes = 300
	// longStatement is the number of words that two messages must share to be taken for rewordings.
	longStatement = 12
	// maxRewording is how many words a rewording may add to all that the original says.
	maxRewording = 2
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
	of *candidate
	// words are the telling ones, in order. exact says of each whether it isExact.
	words []text.Term
	exact map[text.Term]bool
	// turns are the small words on which its sense turns, such as "not" and "before".
	turns string
	asks  bool
}

func newLedger(p plan, candidates []*candidate) *ledger {
	l := &ledger{asked: p.asked()}
	for _, c := range candidates {
		if c.voice == index.VoiceMemory && len(c.text) <= maxNoteBytes {
			l.notes = append(l.notes, statementOf(c, c.text))
		}
	}
	return l
}

func statementOf(c *candidate, excerpt string) statement {
	s := statement{of: c, exact: map[text.Term]bool{}, turns: text.TurningWords(excerpt), asks: text.IsQuestion(excerpt)}
	for _, token := range text.Tokens(excerpt) {
		if _, seen := s.exact[token.Term]; seen {
			continue
		}
		if exact := isExact(excerpt, token); exact || !token.Joined && !text.IsFiller(token.Term) {
			s.words, s.exact[token.Term] = append(s.words, token.Term), exact
		}
	}
	return s
}

// isExact spots figures, identifiers and names, which no rewording would add or move.
func isExact(s string, token text.Token) bool {
	spelling := s[token.Start:token.End]
	if strings.ContainsAny(spelling, "0123456789_/.") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s[:token.Start], " "))
	return unicode.IsLetter(last) && spelling != strings.ToLower(spelling)
}

// add enters c's excerpt, unless it repeats an earlier one, which it then returns.
// If c is a memory that an earlier message only echoes, it returns that as the echo.
func (l *ledger) add(c *candidate) (earlier, echo *candidate) {
	s := statementOf(c, c.Content)
	for i, entry := range l.entries {
		if c.voice == index.VoiceMemory && entry.of.voice != index.VoiceMemory && !entry.of.known && l.repeats(entry, s) {
			l.entries[i] = s
			return nil, entry.of
		}
		if l.repeats(s, entry) {
			return entry.of, nil
		}
	}
	l.entries = append(l.entries, s)
	// Two rewordings may differ in a word, and are known for one fact only by a plainer note that both repeat.
	for _, note := range l.notes {
		if note.of != c && c.voice == index.VoiceMemory && len(note.words) < len(s.words) && l.repeats(s, note) {
			note.of = c
			l.entries = append(l.entries, note)
		}
	}
	return nil, nil
}

func (l *ledger) repeats(later, earlier statement) bool {
	// "Postgres." does not repeat "Redis or Postgres?", nor "Yes." another "Yes.".
	if later.turns != earlier.turns || later.asks != earlier.asks || len(later.words) == 0 {
		return false
	}
	var added, answers int
	for _, word := range later.words {
		if _, said := earlier.exact[word]; !said {
			if added++; later.exact[word] || added > max(maxRewording, len(later.words)/10) {
				return false
			}
		} else if !l.asked[word] {
			answers++
		}
	}
	// Words swapped for others make another fact, as do words added to a mere echo of the question.
	dropped := len(earlier.words) - (len(later.words) - added)
	mayAdd := earlier.of.voice == index.VoiceMemory && answers >= added || answers >= longStatement
	return (added == 0 || mayAdd) && dropped <= len(earlier.words)/20 && slices.Equal(l.order(later, earlier), l.order(earlier, later))
}

// order lists the words that s shares with other and whose place matters. A
// rewording may move the subject about, unless its sense turns on what comes where.
func (l *ledger) order(s, other statement) []text.Term {
	return slices.DeleteFunc(slices.Clone(s.words), func(word text.Term) bool {
		exactThere, shared := other.exact[word]
		return !shared || l.asked[word] && s.turns == "" && !s.exact[word] && !exactThere
	})
}
