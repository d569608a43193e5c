package embed_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "remnic/daemon/daemontest"
	"remnic/internal/api"
	"remnic/internal/config"
	"remnic/internal/store"
)

// standIn is an embedding endpoint that knows one pair of synonyms.
type standIn struct {
	*httptest.Server
	mu         sync.Mutex
	dimensions int
	hangs      bool
	fails      bool
	heard      []string
}

func newStandIn(t *testing.T) *standIn {
	t.Helper()
	s := &standIn{dimensions: 8}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) use(cfg *config.Config) { cfg.EmbeddingURL, cfg.EmbeddingModel = s.URL, "first" }

func (s *standIn) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *standIn) times(text string) (count int) {
	s.with(func() { count = strings.Count(strings.Join(s.heard, "\n"), text) })
	return count
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}
	body, _ := io.ReadAll(r.Body)
	_ = api.Unmarshal(body, &request)
	var hangs, fails bool
	var dimensions int
	s.with(func() {
		hangs, fails, dimensions, s.heard = s.hangs, s.fails, s.dimensions, append(s.heard, request.Input...)
	})
	if hangs {
		<-r.Context().Done()
	}
	if fails {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	// Each model points its two directions another way, so a mix of their vectors finds nothing.
	name := fnv.New32a()
	_, _ = name.Write([]byte(request.Model))
	var data []Object
	for i, text := range request.Input {
		v, axis := make([]float32, dimensions), int(name.Sum32()%7)
		if strings.Contains(text, "automobile") || strings.Contains(text, "sedan") {
			axis++
		}
		v[axis] = 1
		data = append(data, Object{"index": i, "embedding": v})
	}
	reply, _ := api.Marshal(Object{"data": data})
	_, _ = w.Write(reply)
}

var shop = In("shop", "")

func top(d *Daemon, query string) string {
	for _, result := range d.Recall(api.RecallRequest{Where: shop, Query: query, Mode: api.ModeFull}).Results {
		return result.Content
	}
	return ""
}

func TestChangingTheModelRebuildsTheVectors(t *testing.T) {
	endpoint := newStandIn(t)
	d := Start(t, endpoint.use)
	d.Remember(shop, "The automobile is red.")
	for i := range 29 {
		d.Remember(shop, fmt.Sprint("Zebra note ", i))
	}
	for _, change := range []func(){
		func() {},
		func() {
			endpoint.with(func() { endpoint.dimensions = 16 })
			d.Config.EmbeddingModel = "second"
			d.Restart()
		},
		func() { d.Config.EmbeddingModel = "third"; d.Restart() },
		func() { endpoint.with(func() { endpoint.dimensions = 12 }) }, // The same name, and no restart.
	} {
		change()
		assert.Equal(t, "Zebra note 7", top(d, "zebra 7"), "words work throughout")
		d.Settle()
		assert.Equal(t, "The automobile is red.", top(d, "sedan"))
	}
	assert.Equal(t, 4, endpoint.times("Zebra note 7"))
}

func TestOnlyProseIsEmbeddedAndOnlyOnce(t *testing.T) {
	endpoint := newStandIn(t)
	d := Start(t, endpoint.use)
	for session := range 3 {
		d.Observe(In("shop", fmt.Sprint(session)), append(Talk("The automobile needs <private>5521</private> oil."), Output("bash", "compiler noise"))...)
		d.Settle()
	}
	d.Restart()
	assert.Contains(t, top(d, "sedan with DB_PASSWORD=made-up-pw-41"), "automobile")
	assert.Equal(t, []int{1, 0, 0, 0}, []int{endpoint.times("automobile"), endpoint.times("noise"), endpoint.times("5521"), endpoint.times("made-up-pw-41")})
	assert.Empty(t, d.Recall(api.RecallRequest{Where: In("blog", ""), Query: "sedan", Mode: api.ModeFull}).Results)

	d.Recall(api.RecallRequest{Where: shop, Query: "quagga", Mode: api.ModeMinimal})
	assert.Zero(t, endpoint.times("quagga"), "minimal runs no model")
}

func TestAFailingEmbedderIsAFaultThatClears(t *testing.T) {
	endpoint := newStandIn(t)
	endpoint.fails = true
	d := Start(t, endpoint.use)
	d.Remember(shop, "The automobile is red.")
	require.Eventually(t, func() bool { return !d.Health().OK }, 10*time.Second, 5*time.Millisecond)
	health := d.Health()
	assert.Equal(t, []any{"embedding", 1}, []any{health.Faults[0].Area, health.Pending})
	assert.Contains(t, d.Ask(shop, "automobile"), "red")

	endpoint.with(func() { endpoint.fails = false })
	d.Settle()
	assert.True(t, d.Health().OK)
	assert.Equal(t, "The automobile is red.", top(d, "sedan"))
}

// fill adds global memories in one commit, which is far quicker than a request for each.
func fill(t *testing.T, path string, count int) {
	t.Helper()
	s, err := store.Open(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, s.Write(t.Context(), func(ctx context.Context, tx *store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			err = tx.SaveMemory(ctx, &store.Memory{
				ID: fmt.Sprint("mem-", i), Project: store.Project{Namespace: api.DefaultNamespace}, Status: api.StatusActive, Content: fmt.Sprint("Note ", i),
			}, api.Event{})
		}
		return err
	}))
	require.NoError(t, s.Close())
}

func TestALargeColdStoreAndAHungEmbedderHoldNothingUp(t *testing.T) {
	endpoint := newStandIn(t)
	d := Start(t, endpoint.use)
	d.Remember(shop, "The automobile is red.")
	d.Settle()
	endpoint.with(func() { endpoint.hangs = true })
	require.NoError(t, d.Close())
	fill(t, d.Config.DatabaseFile(), 100_000)
	d.Restart()
	d.Observe(In("shop", "import"), Talk(strings.Fields(strings.Repeat("imported ", 5000))...)...)

	// The embedder never answers, so these return only if they do not wait for it.
	assert.Greater(t, d.Health().Pending, 100_000)
	assert.Contains(t, d.Send(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Body, "remnic_recall")
	reply := d.Recall(api.RecallRequest{Where: shop, Query: "automobile", DeadlineMs: new(1000), IncludeDebug: true})
	assert.True(t, reply.Partial)
	assert.Contains(t, reply.Context, "The automobile is red.")
	assert.Contains(t, reply.Debug.Skipped, "matching by meaning was skipped for time")
}
