package recall_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "remnic/daemon/daemontest"
	"remnic/internal/api"
	"remnic/internal/frame"
	"remnic/internal/text"
)

var anyText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(1, 6, -1), rapid.SampledFrom([]string{
		" ", "\n", "?", "'s", `\n`, "zebra ", "Ada", "getUserByID", "缓存", "🦓", "ǅ", "İ", "ſ", "on 31 February 2026", " last ſunday ", " 999 years ago",
		"\nTool read called with ", frame.Head, frame.Tail, "and the other", strings.Repeat("long filler text. ", 60), strings.Repeat("界", 400),
	}))
	return "zebra" + strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")
})

func TestAnyConversationAndPromptGetAWellFormedAnswer(t *testing.T) {
	d, run := Start(t), 0
	rapid.Check(t, func(t *rapid.T) {
		run++
		where := api.Where{Namespace: fmt.Sprint(run), SessionKey: "old"}
		for _, content := range rapid.SliceOfN(anyText, 1, 6).Draw(t, "messages") {
			d.Observe(where, api.Message{
				Content: content, Role: rapid.SampledFrom([]string{"user", "assistant", "tool"}).Draw(t, "role"),
				Name:  rapid.SampledFrom([]string{"", "Ada", "缓存"}).Draw(t, "name"),
				Parts: []api.Part{{Kind: rapid.SampledFrom([]string{"text", "tool_call"}).Draw(t, "kind")}},
			})
		}
		Call[api.StoreReply](d, http.MethodPost, "/memories", api.StoreRequest{Where: where, Content: anyText.Draw(t, "memory"), Tags: []string{"a long tag"}})
		query, budget := anyText.Draw(t, "query"), rapid.IntRange(0, 3000).Draw(t, "budget")
		d.Search(where, query)
		for _, where.SessionKey = range []string{"old", "new"} {
			for _, mode := range []string{api.ModeAuto, api.ModeFull} {
				reply := d.Recall(api.RecallRequest{Where: where, Query: query, Mode: mode, BudgetChars: &budget})
				require.LessOrEqual(t, text.Chars(reply.Context), budget)
				require.Empty(t, frame.Strip(reply.Context), "the context is one whole frame")
			}
		}
	})
}
