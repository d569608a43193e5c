package say

import (
	"fmt"
	"strings"

	"remnic/internal/api"
	"remnic/internal/text"
)

// maxLeftOut candidates are enough to see where the cut fell.
const maxLeftOut = 6

// Explanation tells what a recall looked for, chose and left out. e is nil if there was none.
func Explanation(e *api.Explanation) string {
	if e == nil {
		return "Nothing has been recalled here since the daemon started."
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Recalled %d of %d in %s (mode %s, %.1f ms, %d of %d characters).\n", len(e.MemoryIDs), e.Searched,
		text.Preview(e.Project.Name), e.PlannerMode, e.LatencyMs, e.BudgetsApplied.FinalContextChars, e.BudgetsApplied.RecallBudgetChars)
	switch {
	case e.PlannerMode == api.ModeNoRecall:
		out.WriteString("Recall is switched off.\n")
	case len(e.Terms) == 0:
		out.WriteString("No word of the prompt is in this project's memory.\n")
	default:
		fmt.Fprintf(&out, "Looked for: %s\n", text.Preview(strings.Join(e.Terms, ", ")))
	}
	if len(e.Periods) > 0 {
		fmt.Fprintf(&out, "Dates: %s\n", strings.Join(e.Periods, "; "))
	}
	for _, skipped := range e.Skipped {
		fmt.Fprintf(&out, "Partial: %s.\n", skipped)
	}
	leftOut := 0
	for _, c := range e.Candidates {
		verdict := "recalled"
		if c.LeftOut != "" {
			if leftOut++; leftOut > maxLeftOut {
				continue
			}
			verdict = "left out: " + c.LeftOut
		}
		fmt.Fprintf(&out, "\n%s (%s), %s\n  %s\n  %.2f = %s\n", c.ID, text.Plain(c.Source), verdict, c.Preview, c.Score, sum(c.Signals))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// sum spells a score out as its largest shares and the rest.
func sum(list []api.Signal) string {
	const named = 5
	var parts []string
	var rest float64
	for i, s := range list {
		if i < named {
			parts = append(parts, fmt.Sprintf("%s %+.2f", s.Name, s.Share))
		} else {
			rest += s.Share
		}
	}
	if len(list) > named {
		parts = append(parts, fmt.Sprintf("others %+.2f", rest))
	}
	return strings.Join(parts, ", ")
}
