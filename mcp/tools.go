package mcp

import (
	"context"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"remnic/internal/api"
	"remnic/internal/operation"
	"remnic/internal/say"
	"remnic/internal/scope"
)

// Every tool also takes sessionKey, namespace, cwd and projectTag, which hosts
// add. They are left out of the agent's schemas, where a model would guess at them.
func tools() []tool {
	memoryID := required("memoryId", "The memory's id, such as mem-3fa9c2d41b7e.")
	sessionKey := required("sessionKey", "The session.")
	firstKeptID := optional("firstKeptId", "The id of the first message that stays in context.")
	tags := protocol.WithArray("tags", protocol.WithStringItems())

	return []tool{
		forAgents(define("recall", reads,
			"Recall what earlier sessions and saved memories say about a topic: decisions, fixes, preferences. Use it before redoing work that may have been done.",
			func(o *operation.Set) operation.Func[api.RecallRequest, api.RecallReply] { return o.Recall }, say.Recall,
			required("query", "A question or keywords. Exact names and error text work best."),
			integer("topK", "Most results to return (default 8)."),
			choice("mode", "auto (default) leaves out weak matches; full keeps them.", api.ModeAuto, api.ModeFull, api.ModeMinimal))),
		forAgents(define("memory_store", adds,
			"Save one lasting fact, decision, rule or preference. Conversations are archived anyway: save only what should outlast them, worded to stand alone.",
			func(o *operation.Set) operation.Func[api.StoreRequest, api.StoreReply] { return o.Save }, say.Saved,
			required("content", "What to remember."),
			choice("category", "Default fact.", api.Categories...), tags,
			choice("scope", "project (default), or global for what holds in every project.", api.ScopeProject, api.ScopeGlobal),
			optional("supersedes", "The id of a memory that this one corrects or replaces."))),
		forAgents(define("memory_search", reads,
			"Search saved memories only, for example to find the id of one to replace or forget.",
			func(o *operation.Set) operation.Func[api.MemorySearchRequest, api.MemorySearchReply] {
				return o.SearchMemories
			}, say.Memories,
			required("query", "Keywords."), integer("maxResults", "Default 8."))),
		forAgents(define("memory_get", reads, "Read one saved memory in full.",
			func(o *operation.Set) operation.Func[api.MemoryRequest, api.MemoryReply] { return o.Get }, say.Memory, memoryID)),
		forAgents(define("memory_forget", removes, "Forget a saved memory that is wrong or that the user wants gone.",
			func(o *operation.Set) operation.Func[api.MemoryRequest, api.MemoryReply] { return o.Forget }, say.Changed, memoryID)),
		forAgents(define("lcm_search", reads,
			"Search the verbatim archive of messages, commands and tool output, including what compaction removed from this session.",
			func(o *operation.Set) operation.Func[api.ArchiveSearchRequest, api.ArchiveSearchReply] {
				return o.SearchArchive
			}, say.Archive,
			required("query", "Words or an exact string."),
			choice("searchScope", "Default project. Use all only when the user asks about other projects.", api.SearchSession, api.SearchProject, api.SearchAll),
			integer("limit", "Default 10."))),

		define("memory_update", removes, "Edit a saved memory in place, or restore it by setting its status to active.",
			func(o *operation.Set) operation.Func[api.EditRequest, api.MemoryReply] { return o.Edit }, say.Changed,
			memoryID, optional("content", "The new text."), choice("category", "The new category.", api.Categories...), tags,
			choice("status", "The new status.", api.StatusActive, api.StatusArchived)),
		define("memory_timeline", reads, "List the changes to a saved memory.",
			func(o *operation.Set) operation.Func[api.TimelineRequest, api.TimelineReply] { return o.Timeline }, say.Timeline,
			memoryID, integer("limit", "Most events to return.")),
		define("recall_explain", reads, "Explain the last recall: what was scored, chosen and left out.",
			func(o *operation.Set) operation.Func[api.Where, api.ExplainReply] { return o.Explain },
			func(reply api.ExplainReply) string { return say.Explanation(reply.Snapshot) }),
		define("recall_xray", reads, "Run a recall to see each signal's share in it, and why a candidate was left out.",
			func(o *operation.Set) operation.Func[api.XrayRequest, api.XrayReply] { return o.Xray }, func(reply api.XrayReply) string { return reply.Text },
			required("query", "The prompt."), optional("expect", "The id of something that should have come back."), integer("budget", "Most characters.")),
		define("memory_last_recall", reads, "Return the snapshot of the last recall.", lastRecall, say.Explanation),
		define("observe", adds, "Archive a session's messages, oldest first.",
			func(o *operation.Set) operation.Func[api.ObserveRequest, api.ObserveReply] { return o.Observe }, say.Observed,
			sessionKey, protocol.WithArray("messages", protocol.Required(), protocol.Items(map[string]any{
				"type": "object", "required": []string{"role", "content"}, "properties": map[string]any{
					"role":    map[string]any{"type": "string", "enum": []string{"user", "assistant", "tool"}},
					"content": map[string]any{"type": "string"},
				},
			}))),
		define("set_coding_context", adds, "Tie a session to a project.",
			func(o *operation.Set) operation.Func[api.BindRequest, api.BindReply] { return o.Bind }, say.Bound,
			sessionKey, optional("projectTag", "The project's name."), optional("cwd", "A folder of the project.")),
		define("lcm_compaction_flush", adds, "Announce that a session's messages are about to leave its context.",
			func(o *operation.Set) operation.Func[api.FlushRequest, api.FlushReply] { return o.Flush }, done[api.FlushReply]("Flushed."),
			sessionKey, firstKeptID),
		define("lcm_compaction_record", adds, "Record the size of a session's context before and after a compaction.",
			func(o *operation.Set) operation.Func[api.RecordRequest, api.RecordReply] { return o.Record }, done[api.RecordReply]("Recorded."),
			sessionKey, integer("tokensBefore", "Tokens before.", protocol.Required()), integer("tokensAfter", "Tokens after.", protocol.Required()), firstKeptID),
		define("context_checkpoint", adds, "Archive a summary of a session so far.",
			func(o *operation.Set) operation.Func[api.CheckpointRequest, api.CheckpointReply] { return o.Checkpoint }, done[api.CheckpointReply]("Saved."),
			sessionKey, required("context", "The summary.")),
	}
}

func done[Reply any](word string) func(Reply) string { return func(Reply) string { return word } }

func lastRecall(o *operation.Set) operation.Func[api.Where, *api.Explanation] {
	return func(ctx context.Context, caller scope.Caller, where api.Where) (*api.Explanation, error) {
		reply, err := o.Explain(ctx, caller, where)
		if err == nil && !reply.Found {
			err = api.NotFound("%s", reply.Text)
		}
		return reply.Snapshot, err
	}
}
