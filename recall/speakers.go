package recall

import (
	"strings"

	"remnic/internal/index"
	"remnic/internal/text"
)

// laterSpeaker is the clarity of a name after the first, which is the likelier subject.
const laterSpeaker = 0.7

// findSpeakers notes whom the query names. In a message a name is mostly someone
// else addressing that person, so as a term it loses emphasis.
func (p *plan) findSpeakers(indexes []*index.Index) {
	p.speakers, p.names = map[string]float64{}, text.TermSet{}
	named := map[text.Term][]string{}
	for _, ix := range indexes {
		for _, speaker := range ix.KnownSpeakers() {
			for term := range text.TermsOf(speaker) {
				named[term] = append(named[term], speaker)
			}
		}
	}
	clarity := 1.0
	for i, term := range p.terms {
		for _, speaker := range named[term.Term] {
			p.speakers[speaker] = max(p.speakers[speaker], clarity)
		}
		if len(named[term.Term]) > 0 {
			p.terms[i].Emphasis *= accountedEmphasis
			p.names[term.Term], clarity = true, laterSpeaker
		}
	}
}

// subject is the query without its speakers. They have a signal of their own,
// and in a vector they would drown what is being asked.
func (p plan) subject() string {
	var subject strings.Builder
	rest := 0
	for _, token := range text.Tokens(p.query) {
		if p.names[token.Term] && token.Start >= rest {
			subject.WriteString(strings.TrimPrefix(p.query[rest:token.Start], "'s"))
			rest = token.End
		}
	}
	return subject.String() + strings.TrimPrefix(p.query[rest:], "'s")
}
