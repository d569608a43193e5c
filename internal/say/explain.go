package say

import (
	"fmt"
	"math"
	"strings"

	"remnic/internal/api"
	"remnic/internal/text"
)

// maxLeftOut candidates are enough to see where the cut fell.
const maxLeftOut = 6

var stages = map[string]string{"words": "words alone", "meaning": "words and meaning", "reranker": "words, meaning and the reranker"}

// Explanation tells what a recall looked for, chose and left out. e is nil if there was none.
func Explanation(e *api.Explanation) string {
	if e == nil {
		return "Nothing has been recalled here since the daemon started."
	}
	if e.PlannerMode == api.ModeNoRecall {
		return switchedOff
	}
	lines := overview(e)
	if e.Expected != "" {
		return strings.Join(append(lines, expected(e)...), "\n")
	}
	leftOut := 0
	for rank, c := range e.Candidates {
		if c.LeftOut != "" {
			leftOut++
		}
		if c.LeftOut == "" || leftOut <= maxLeftOut {
			lines = append(lines, candidate(rank, c))
		}
	}
	return strings.Join(lines, "\n")
}

func overview(e *api.Explanation) []string {
	lines := []string{fmt.Sprintf("Recalled %d of %d in %s, by %s (mode %s, %.1f ms, %d of %d characters).", len(e.MemoryIDs), e.Searched,
		text.Preview(e.Project.Name), stages[e.RankedBy], e.PlannerMode, e.LatencyMs, e.BudgetsApplied.FinalContextChars, e.BudgetsApplied.RecallBudgetChars)}
	if len(e.Terms) == 0 {
		lines = append(lines, "No word of the prompt is in this project's memory.")
	} else {
		lines = append(lines, "Looked for: "+text.Preview(strings.Join(e.Terms, ", ")))
	}
	if len(e.Periods) > 0 {
		lines = append(lines, "Dates: "+strings.Join(e.Periods, "; "))
	}
	if len(e.Candidates) > 0 {
		lines = append(lines, fmt.Sprintf("Chance that anything here bears on the prompt: %.0f%%", 100*e.Relevance))
	}
	for _, skipped := range e.Skipped {
		lines = append(lines, "Partial: "+text.Preview(skipped)+".")
	}
	return lines
}

// expected shows the candidate that was asked about, beside the one that came first.
func expected(e *api.Explanation) []string {
	for rank, c := range e.Candidates {
		if c.ID == e.Expected && rank > 0 {
			return []string{candidate(rank, c), candidate(0, e.Candidates[0])}
		} else if c.ID == e.Expected {
			return []string{candidate(rank, c)}
		}
	}
	return []string{"\n" + e.Expected + " was not ranked: " + e.Unranked + "."}
}

func candidate(rank int, c api.Candidate) string {
	verdict := "recalled"
	if c.LeftOut != "" {
		verdict = "left out: " + c.LeftOut
	}
	var shares []string
	for _, s := range c.Signals {
		if math.Abs(s.Share) >= 0.05 {
			shares = append(shares, fmt.Sprintf("%s %+.1f", s.Name, s.Share))
		}
	}
	return fmt.Sprintf("\n%d. %s (%s), %s\n   %s\n   %.1f = %s", rank+1, c.ID, text.Plain(c.Source), verdict, c.Preview, c.Score, strings.Join(shares, ", "))
}
