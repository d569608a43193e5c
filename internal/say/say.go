// Package say puts replies into few words, for the model behind a tool call and
// for the CLI, which agents run as often as people do. Stored text always comes
// framed, so that it is read as background and never archived a second time.
package say

import (
	"cmp"
	"fmt"
	"strings"

	"remnic/internal/api"
	"remnic/internal/frame"
	"remnic/internal/text"
)

const (
	partialNote  = "The search was cut short, so there may be more; try again in a moment."
	redactedNote = " A secret or private span was removed first."
	switchedOff  = "Recall is switched off."
	noSuchMemory = "There is no such memory here."
)

// found tells an empty answer from one that was cut short.
func found(framed string, partial bool, nothing string) string {
	if partial {
		return strings.TrimSpace(framed + "\n" + partialNote)
	}
	return cmp.Or(framed, nothing)
}

// Recall gives the context.
func Recall(reply api.RecallReply) string {
	switch {
	case reply.PlannerMode == api.ModeNoRecall:
		return switchedOff
	case reply.Context == "" && reply.Count > 0:
		return "There are matches, but none fits the budget."
	}
	nothing := "Nothing relevant is in memory."
	if reply.Project.ID == api.ScopeGlobal {
		nothing = "Nothing relevant is in global memory. To search a project's, pass cwd or projectTag."
	}
	return found(reply.Context, reply.Partial, nothing)
}

// Memories lists the matches among memories.
func Memories(reply api.MemorySearchReply) string {
	var items []frame.Item
	for _, hit := range reply.Results {
		items = append(items, frame.Item{ID: hit.ID, Source: hit.Source, At: hit.Created, Text: hit.Snippet})
	}
	return found(frame.Render(items), reply.Partial, "No saved memory matches.")
}

// Archive lists the matches in the archive.
func Archive(reply api.ArchiveSearchReply) string {
	var items []frame.Item
	for _, hit := range reply.Results {
		if reply.SearchScope == api.SearchAll {
			hit.Source += " in " + text.Preview(hit.Project)
		}
		items = append(items, frame.Item{ID: hit.ID, Source: hit.Source, At: hit.Created, Text: hit.Content})
	}
	return found(frame.Render(items), false, "Nothing in the archive matches.")
}

// Memory gives a whole memory.
func Memory(reply api.MemoryReply) string {
	if !reply.Found {
		return noSuchMemory
	}
	m := reply.Memory
	source := m.Status + " " + m.Scope + " " + m.Category
	if len(m.Tags) > 0 {
		source += ", tagged " + strings.Join(m.Tags, " ")
	}
	if expires := m.Frontmatter.ExpiresAt; expires != 0 {
		source += ", until " + expires.Date()
	}
	if by := m.Frontmatter.SupersededBy; by != "" {
		source += ", replaced by " + by
	}
	return frame.Render([]frame.Item{{ID: m.ID, Source: source, At: m.Updated, Text: m.Content}})
}

// Timeline lists a memory's changes, each with the text that it left.
func Timeline(reply api.TimelineReply) string {
	var items []frame.Item
	for _, event := range reply.Timeline {
		items = append(items, frame.Item{ID: event.MemoryID, Source: event.EventType + " by " + event.Actor, At: event.Timestamp, Text: text.Preview(event.After.Content)})
	}
	return cmp.Or(frame.Render(items), noSuchMemory)
}

// Saved reports the outcome of storing a memory.
func Saved(reply api.StoreReply) string {
	said := map[string]string{
		api.Stored:    "Saved as " + reply.MemoryID,
		api.Duplicate: "Already saved as " + reply.MemoryID,
		api.Validated: "It would be saved",
	}[reply.Status] + " for " + project(reply.Project)
	if reply.Supersedes != "" && reply.Supersedes != reply.MemoryID {
		said += ", replacing " + reply.Supersedes
	}
	return withRedaction(said+".", reply.Redacted)
}

// Changed reports an edit.
func Changed(reply api.MemoryReply) string {
	if reply.Memory.Status == api.StatusForgotten {
		return "Forgot " + reply.Memory.ID + "."
	}
	return withRedaction("Updated "+reply.Memory.ID+".", reply.Redacted)
}

// Observed reports what was archived.
func Observed(reply api.ObserveReply) string {
	return fmt.Sprintf("Archived: %d new of %d sent.", reply.Stored, reply.Accepted)
}

// Bound names a session's project.
func Bound(reply api.BindReply) string {
	return "The session is now about " + project(reply.Project) + "."
}

func project(p api.Project) string {
	if p.ID == api.ScopeGlobal {
		return "all projects"
	}
	return "project " + text.Preview(p.Name)
}

func withRedaction(said string, redacted bool) string {
	if redacted {
		return said + redactedNote
	}
	return said
}
