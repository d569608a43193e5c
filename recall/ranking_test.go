package recall_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "remnic/daemon/daemontest"
	"remnic/internal/api"
	"remnic/internal/config"
	"remnic/internal/model/modeltest"
)

var update = flag.Bool("update", false, "rewrite the expected rankings")

type prompt struct{ wanted, text string }

func loadProject(t *testing.T, d *Daemon) (prompts []prompt) {
	t.Helper()
	data, err := os.ReadFile("testdata/project.txt")
	require.NoError(t, err)
	var session, date string
	for line := range strings.Lines(string(data)) {
		switch fields := strings.SplitN(strings.TrimSpace(line), " ", 3); fields[0] {
		case "==":
			session, date = fields[1], fields[2]
		case "U", "A", "T":
			role := map[string]string{"U": "user", "A": "assistant", "T": "tool"}[fields[0]]
			d.Observe(In("shop", session), at(date, api.Message{ID: fields[1], Role: role, Content: fields[2]})...)
		case "?":
			prompts = append(prompts, prompt{fields[1], fields[2]})
		}
	}
	d.Settle()
	return prompts
}

// outcomes has a line for each prompt: the wanted message's rank in auto (0 if it is missing), and how many came back.
func outcomes(d *Daemon, prompts []prompt) (lines []string) {
	for _, p := range prompts {
		results := d.Recall(api.RecallRequest{Where: next, Query: p.text}).Results
		rank := slices.IndexFunc(results, func(r api.Result) bool { return r.MessageID == p.wanted }) + 1
		lines = append(lines, fmt.Sprintf("%d of %d  %-2s  %s", rank, len(results), p.wanted, p.text))
	}
	return lines
}

func expected(t *testing.T, name string, got []string) []string {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile("testdata/"+name, []byte(strings.Join(got, "\n")+"\n"), 0o644))
	}
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestRankingByWords(t *testing.T) {
	d := Start(t)
	got := outcomes(d, loadProject(t, d))
	assert.Equal(t, expected(t, "by-words.txt", got), got, "if the change is meant, run: go test ./recall -update")
}

func withModels(t *testing.T) *Daemon {
	t.Helper()
	dir := modeltest.Dir(t)
	return Start(t, func(cfg *config.Config) { cfg.ModelDir, cfg.RecallDeadlineMs = dir, 60_000 })
}

func TestRankingWithModels(t *testing.T) {
	d := withModels(t)
	got := outcomes(d, loadProject(t, d))
	want := expected(t, "with-models.txt", got)
	// Integer arithmetic differs a little between processors, which can swap a close call.
	if changed := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return slices.Contains(want, line) }); len(changed) > 3 {
		assert.Equal(t, want, got, "if the change is meant, run: go test ./recall -update")
	}
	assert.True(t, d.Health().Models)
}

func TestAutoIsSilentOrBriefWithModels(t *testing.T) {
	d := withModels(t)
	fillBilling(d)
	d.Remember(shop, "Uploads are retried three times.")
	d.Settle()
	for _, prompt := range []string{"thanks", "how long do I boil an egg"} {
		assert.Empty(t, d.Ask(next, prompt), prompt)
	}
	reply := d.Recall(api.RecallRequest{Where: next, Query: "how are invoices rounded?", IncludeDebug: true})
	assert.Equal(t, []any{1, "reranker"}, []any{reply.Count, reply.Debug.RankedBy}, reply.Context)
	paraphrase := d.Recall(api.RecallRequest{Where: next, Query: "how many attempts do we make when sending a file fails?", Mode: api.ModeFull})
	assert.Equal(t, "Uploads are retried three times.", paraphrase.Results[0].Content)
}

func TestAFirstNoteIsJudgedWithModelsToo(t *testing.T) {
	d := withModels(t)
	d.Remember(shop, "Releases are cut on Thursdays from the stable branch.")
	for range 2 { // Before its vector is made, and after.
		assert.Contains(t, d.Ask(next, "when are releases cut?"), "Thursdays")
		d.Settle()
	}
	assert.Contains(t, d.Ask(next, "which day of the week is the release?"), "Thursdays")
	for _, prompt := range []string{"how long do I boil an egg", "rename the parser's error type", "what is the capital of Peru?"} {
		assert.Empty(t, d.Ask(next, prompt), prompt)
	}
}
