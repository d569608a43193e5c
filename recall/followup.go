package recall

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"remnic/internal/index"
	"remnic/internal/scope"
	"remnic/internal/text"
)

const (
	// A follow-up names at most this many subjects of its own.
	maxFollowUpSubjects = 2
	maxBorrowedBytes    = 300
	borrowedEmphasis    = 0.6
)

var (
	continuation = regexp.MustCompile(`(?is)^\s*(and|or|but|also|why|what about|how about)\b.{0,80}\?\s*$`)
	// A small number alone points into a list on the screen.
	listNumber = regexp.MustCompile(`^\d\d?$`)
)

// borrowed returns the earlier prompt that a question such as "and the other one?" leans on, or "".
func (s *Service) borrowed(ctx context.Context, sc scope.Scope, query string) (string, error) {
	if sc.Session.Turns == 0 || !continuation.MatchString(query) || len(subjectsOf(index.Parse(query))) > maxFollowUpSubjects {
		return "", nil
	}
	// The follow-up itself, and others before it, may be archived already.
	prompts, err := s.store.LastPrompts(ctx, sc.Session, sc.Project, 3)
	for _, prompt := range prompts {
		if !continuation.MatchString(prompt.Text) && len(subjectsOf(index.Parse(prompt.Text))) > 0 {
			return text.Ends(strings.TrimSpace(prompt.Text), maxBorrowedBytes) + " ", nil
		}
	}
	return "", err
}

// subjectsOf picks the terms that say what a prompt is about.
func subjectsOf(terms []index.QueryTerm) []index.QueryTerm {
	return slices.DeleteFunc(slices.Clone(terms), func(term index.QueryTerm) bool {
		return term.Guessed || !text.IsSubject(term.Term) || listNumber.MatchString(term.Label)
	})
}
