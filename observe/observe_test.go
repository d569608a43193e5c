package observe_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "remnic/daemon/daemontest"
	"remnic/internal/api"
)

// transcript lists the session's messages that hold word, in order.
func transcript(d *Daemon, where api.Where, word string) (contents []string) {
	hits := d.Search(where, word)
	slices.SortFunc(hits, func(x, y api.ArchiveHit) int { return x.TurnIndex - y.TurnIndex })
	for _, hit := range hits {
		contents = append(contents, hit.Content)
	}
	return contents
}

func TestResentMessagesAreStoredOnce(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	var lines []string
	for i := 1; i <= 11; i++ {
		lines = append(lines, fmt.Sprint("retry step ", i))
	}
	lines[2], lines[7] = "retry", "retry"
	messages := Talk(lines...)

	assert.Equal(t, 6, d.Observe(s, messages[:6]...).Stored)
	d.Restart()
	assert.Equal(t, 3, d.Observe(s, messages[:9]...).Stored)
	assert.Equal(t, 0, d.Observe(s, messages[:9]...).Stored)
	assert.Equal(t, 0, d.Observe(s, messages[:6]...).Stored, "a late retry of the first batch")
	assert.Equal(t, 2, d.Observe(s, messages[9:]...).Stored)
	assert.Equal(t, lines, transcript(d, s, "retry"))
}

func TestAShortMessageSaidTwiceIsKeptTwice(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	for range 2 {
		assert.Equal(t, 1, d.Observe(s, Talk("retry")...).Stored)
	}
	for _, key := range []string{"first", "second"} {
		assert.Equal(t, 2, d.Observe(s, Talk("continue", "Done.")...).Stored)
		keyed := api.ObserveRequest{Where: In("shop", "keyed"), IdempotencyKey: key, Messages: Talk("run the whole test suite again", "All 40 pass.")}
		assert.Equal(t, 2, Call[api.ObserveReply](d, http.MethodPost, "/observe", keyed).Stored)
	}
	long := Talk("Please retry the deployment to the staging cluster.")
	assert.Equal(t, 1, d.Observe(s, long...).Stored)
	assert.Equal(t, 0, d.Observe(s, long...).Stored)
}

func TestIdentity(t *testing.T) {
	d := Start(t)
	stamped := api.Message{ID: "e1", Timestamp: 1_790_000_000_000, Role: "user", Content: "The cache lives in tmpfs."}
	d.Observe(In("shop", "parent"), stamped)
	assert.Equal(t, 1, d.Observe(In("shop", "fork"), stamped).Stored)
	assert.EqualValues(t, 1, d.Health().Messages, "a fork's copy is linked")
	assert.Len(t, d.Search(In("shop", "fork"), "tmpfs"), 1)
	assert.Len(t, d.Search(In("shop", ""), "tmpfs"), 1)

	d.Observe(In("blog", "elsewhere"), stamped)
	d.Observe(In("blog", "elsewhere too"), stamped)
	assert.Len(t, d.Search(In("blog", ""), "tmpfs"), 1, "a fork into another project is found there")

	numbered := api.Message{ID: "1", Role: "user", Content: "hello again"}
	d.Observe(In("shop", "a"), numbered)
	d.Observe(In("shop", "a"), numbered)
	d.Observe(In("shop", "b"), numbered)
	assert.EqualValues(t, 3, d.Health().Messages, "an id alone counts within its session")

	sameMoment := api.Message{Timestamp: stamped.Timestamp, Role: "user", Content: "retry"}
	assert.Equal(t, 2, d.Observe(In("shop", "c"), sameMoment, sameMoment).Stored)
	assert.Equal(t, 0, d.Observe(In("shop", "c"), sameMoment, sameMoment).Stored)
}

func TestUpstreamsLiveAndShutdownCopiesAreOneMessage(t *testing.T) {
	d, s := Start(t), In("shop", "pi:1")
	live := api.Message{Role: "user", Content: "ok", RawContent: []byte(`{"role":"user","timestamp":1790000000000}`)}
	atShutdown := api.Message{Role: "user", Content: "ok", RawContent: []byte(`{"role":"user","timestamp":1790000000000,"entryId":"9d3f"}`)}
	d.Observe(s, live, api.Message{Role: "assistant", Content: "Done.", RawContent: []byte(`[1]`)})
	assert.Equal(t, 0, d.Observe(s, atShutdown).Stored)
}

func TestAnyResendingGivesEachMessageOnceAndInOrder(t *testing.T) {
	d, run := Start(t), 0
	rapid.Check(t, func(t *rapid.T) {
		run++
		s := api.Where{Namespace: fmt.Sprint("run-", run), SessionKey: "s"}
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"step again", "step back", "step on"}), 1, 12).Draw(t, "lines")
		messages := Talk(lines...)
		for i := range messages {
			messages[i].ID = fmt.Sprint(i)
		}
		for sent := 0; sent < len(messages); {
			from := rapid.IntRange(0, sent).Draw(t, "from")
			to := rapid.IntRange(from+1, len(messages)).Draw(t, "to")
			require.Equal(t, max(0, to-sent), d.Observe(s, messages[from:to]...).Stored)
			sent = max(sent, to)
		}
		require.Equal(t, lines, transcript(d, s, "step"))
	})
}

func TestIdempotencyKey(t *testing.T) {
	d := Start(t)
	request := api.ObserveRequest{Where: In("shop", "s"), Messages: Talk("ok"), IdempotencyKey: "k"}
	assert.False(t, Call[api.ObserveReply](d, http.MethodPost, "/observe", request).IdempotencyReplay)
	d.Restart()
	assert.True(t, Call[api.ObserveReply](d, http.MethodPost, "/observe", request).IdempotencyReplay)

	request.Messages = Talk("something else")
	assert.Equal(t, "input_error", d.Refusal(http.MethodPost, "/observe", request).Code)
	assert.EqualValues(t, 1, d.Health().Messages)
}

func TestSpeechCallsAndOutputAreToldApart(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	d.Observe(s,
		api.Message{Role: "user", Content: "zebra one"},
		api.Message{Role: "assistant", Content: `zebra two` + "\n" + `Tool write called with {"text":"a\nquagga"}`,
			Parts: []api.Part{{Kind: "text"}, {Kind: "file_write", ToolName: "write"}}},
		api.Message{Role: "assistant", Content: "zebra three", Parts: []api.Part{{Kind: "tool_result", ToolName: "read"}}},
		api.Message{Role: "user", Content: "zebra four", RawContent: []byte(`{"role":"bashExecution"}`)},
		api.Message{Role: "tool", Name: "grep", Content: "zebra five"},
	)
	kinds := map[int]string{}
	for _, hit := range d.Search(s, "zebra") {
		kinds[hit.TurnIndex] = hit.Role + " " + hit.Kind + " " + hit.ToolName
	}
	assert.Equal(t, map[int]string{
		0: "user speech ", 1: "assistant tool_call write", 2: "tool tool_output read", 3: "tool tool_output ", 4: "tool tool_output grep",
	}, kinds)
	assert.Len(t, d.Search(s, "quagga"), 1, "a word after an escaped line break")
}

func TestRecalledTextIsNeverTakenInAgain(t *testing.T) {
	d := Start(t)
	d.Remember(In("shop", ""), "The job queue is NATS.")
	ask := api.RecallRequest{Where: In("shop", "later"), Query: "which job queue do we use?"}
	before := d.Recall(ask)
	wholeReply, err := api.Marshal(before)
	require.NoError(t, err)

	for turn := range 20 {
		messages := []api.Message{
			{Role: "user", Content: before.Context},
			{Role: "user", Content: before.Context + "\nand the zebra?"},
			{Role: "user", Content: before.Context[:len(before.Context)-18] + "\n[Remnic context truncated]"},
			{Role: "user", Content: "NATS, in a host's own wrapping", RawContent: []byte(`{"remnicInjected":true}`)},
			{Role: "assistant", Content: `Tool remnic_recall called with {"query":"NATS"}`, Parts: []api.Part{{Kind: "tool_call", ToolName: "remnic_recall"}}},
			Output("mcp__remnic__remnic_memory_get", "The job queue is NATS."),
			Output("bash", string(wholeReply)),
			Output("bash", d.Send(http.MethodGet, api.Prefix+"/memories?projectTag=shop", "").Body),
			Output("bash", before.MemoryIDs[0]+"  2026-03-04  shop  fact  The job queue is NATS."),
			Output("bash", d.Tool("remnic_recall_explain", Object{"sessionKey": "later"}).Text),
			{Role: "assistant", Content: "As noted, the job queue is NATS."},
		}
		for i := range messages {
			messages[i].ID = fmt.Sprint(turn, "-", i)
		}
		d.Observe(In("shop", "s"), messages...)
	}

	assert.Equal(t, slices.Repeat([]string{"As noted, the job queue is NATS."}, 20), transcript(d, In("shop", "s"), "NATS"))
	assert.Equal(t, slices.Repeat([]string{"and the zebra?"}, 20), transcript(d, In("shop", "s"), "zebra"))
	after := d.Recall(ask)
	assert.EqualValues(t, 1, d.Health().Memories)
	assert.Equal(t, before.Context, after.Context)
	assert.LessOrEqual(t, after.Results[0].Score, before.Results[0].Score)
}

func TestTextThatOnlyMentionsTheFrameIsKept(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	said := "Why does <remnic-recall> wrap the zebra in </remnic-recall> tags?"
	d.Observe(s, Talk(said)...)
	assert.Equal(t, []string{said}, transcript(d, s, "zebra"))
}

func TestAFrameThatWasCutSwallowsNothing(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	d.Remember(s, "The job queue is NATS.")
	whole := d.Ask(s, "job queue")
	d.Observe(s, Output("bash", strings.TrimSuffix(whole, "</remnic-recall>")+"the zebra decision\n"+whole))
	assert.Equal(t, []string{"the zebra decision"}, transcript(d, s, "zebra"))
}

func TestAHugeTurnIsKeptWhole(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	var log strings.Builder
	for i := 0; log.Len() < 6<<20; i++ {
		fmt.Fprintf(&log, "cc -c src/unit%d.c -o build/unit%d.o\n", i%900, i%900)
	}
	image := make([]byte, 3<<19)
	_, _ = rand.NewChaCha8([32]byte{}).Read(image)
	screenshot := base64.StdEncoding.EncodeToString(image[:999]) + "+Okapi+" + base64.StdEncoding.EncodeToString(image)

	d.Observe(s,
		api.Message{Role: "user", Content: "We decided to pin libvips at 8.15."},
		Output("bash", log.String()+"undefined symbol vips_fold"),
		Output("read", "data:image/png;base64,"+screenshot))

	assert.Equal(t, []string{"We decided to pin libvips at 8.15."}, transcript(d, s, "libvips"))
	end := transcript(d, s, "vips_fold")
	require.Len(t, end, 1)
	assert.Regexp(t, `(?s)^….*undefined symbol vips_fold$`, end[0])
	assert.Empty(t, d.Search(s, "Okapi"), "image bytes are not indexed")
	assert.Contains(t, d.Ask(In("shop", "next"), "undefined symbol vips_fold"), "undefined symbol vips_fold")
}

func TestSecretsNeverReachTheDisk(t *testing.T) {
	d, s := Start(t), In("shop", "s")
	const url, private = "DATABASE_URL=postgres://app:made-up-pw-41@db.example/app", "<private>door code 5521-k</private>"
	leaky := Output("bash", url)
	leaky.Parts[0].FilePath = "postgres://app:made-up-pw-41@db.example/app"
	Call[api.ObserveReply](d, http.MethodPost, "/observe", api.ObserveRequest{
		Where: s, IdempotencyKey: "k", Messages: append(Talk(private+" The token is read from API_TOKEN."), leaky),
	})
	saved := Call[api.StoreReply](d, http.MethodPost, "/memories", api.StoreRequest{Where: s, Content: url, Tags: []string{private}, SourceReason: private})
	assert.True(t, saved.Redacted)
	assert.True(t, Call[api.MemoryReply](d, http.MethodPatch, "/memories/"+saved.MemoryID, Object{"projectTag": "shop", "content": "edited " + url}).Redacted)
	d.Tool("remnic.context_checkpoint", Object{"sessionKey": "s", "context": url + " " + private})
	d.Ask(s, url+" "+private)

	assert.Equal(t, []string{"[private] The token is read from API_TOKEN."}, transcript(d, s, "API_TOKEN"))
	files, err := filepath.Glob(filepath.Join(d.Config.Home, "*"))
	require.NoError(t, err)
	everything := d.Tool("remnic_recall_explain", Object{"sessionKey": "s"}).Text
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		everything += string(data)
	}
	require.Positive(t, strings.Count(everything, "db.example/app"), "the files were read, and hold plain text")
	assert.False(t, strings.Contains(everything, "made-up-pw-41") || strings.Contains(everything, "5521-k"))
}
