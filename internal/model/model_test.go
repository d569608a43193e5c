package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/internal/model"
	"remnic/internal/model/modeltest"
	"remnic/internal/model/wordpiece"
)

func open(tb testing.TB, options model.Options) *model.Set {
	tb.Helper()
	set, err := model.Open(options)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, set.Close()) })
	return set
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestAgreesWithTheReferenceImplementation(t *testing.T) {
	var reference struct {
		Tokens []struct {
			Text string
			IDs  []int32
		}
		Queries, Passages []struct {
			Text   string
			Vector []float32
		}
		Pairs []struct {
			Query, Passage string
			Score          float32
		}
	}
	fixture, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(fixture, &reference))
	vocabulary, err := os.ReadFile(firstMatch(t, modeltest.Dir(t), "*/vocab.txt"))
	require.NoError(t, err)
	tokenizer, err := wordpiece.New(string(vocabulary))
	require.NoError(t, err)
	set := open(t, model.Options{Dir: modeltest.Dir(t)})

	for _, want := range reference.Tokens {
		assert.Equal(t, want.IDs, tokenizer.Encode(want.Text, 512).IDs, want.Text)
	}
	for _, want := range reference.Queries {
		got, err := set.Embedder().Query(t.Context(), want.Text)
		require.NoError(t, err)
		assert.InDelta(t, 1, dot(want.Vector, got), 0.005, want.Text)
	}
	for _, want := range reference.Passages {
		got, err := set.Embedder().Passages(t.Context(), []string{want.Text})
		require.NoError(t, err)
		assert.InDelta(t, 1, dot(got[0], got[0]), 1e-5)
		assert.InDelta(t, 1, dot(want.Vector, got[0]), 0.005, want.Text)
	}
	for _, want := range reference.Pairs {
		got, err := set.Reranker().Score(t.Context(), want.Query, []string{want.Passage})
		require.NoError(t, err)
		assert.InDelta(t, want.Score, got[0], 0.75, "%s / %s", want.Query, want.Passage)
	}
}

func TestAResultDependsOnItsTextAlone(t *testing.T) {
	set := open(t, model.Options{Dir: modeltest.Dir(t)})
	texts := []string{"Uploads are retried.", "", "\xff\x00", "缓存 🙂", strings.Repeat("A long log line. ", 50_000)}
	vectors, err := set.Embedder().Passages(t.Context(), texts)
	require.NoError(t, err)
	scores, err := set.Reranker().Score(t.Context(), "retry", texts)
	require.NoError(t, err)

	var calls sync.WaitGroup
	for i, text := range texts {
		calls.Go(func() {
			if vector, err := set.Embedder().Passages(t.Context(), []string{text}); assert.NoError(t, err) {
				assert.Equal(t, vectors[i:i+1], vector)
			}
			if score, err := set.Reranker().Score(t.Context(), "retry", []string{text}); assert.NoError(t, err) {
				assert.Equal(t, scores[i:i+1], score)
			}
		})
	}
	calls.Wait()
}

// endless is more work than any test will wait for.
var endless = slices.Repeat([]string{strings.Repeat("word ", 200)}, 100_000)

func TestRecallPassesIndexingAndCloseStopsIt(t *testing.T) {
	set := open(t, model.Options{Dir: modeltest.Dir(t)})
	indexed := make(chan error)
	go func() {
		_, err := set.Embedder().Passages(t.Context(), endless)
		indexed <- err
	}()
	require.Eventually(t, set.Loaded, time.Minute, time.Millisecond)
	require.NoError(t, set.Warm(t.Context()))
	require.NoError(t, set.Close())
	assert.ErrorIs(t, <-indexed, model.ErrClosed)
}

func TestWorkEndsWithItsContext(t *testing.T) {
	set := open(t, model.Options{Dir: modeltest.Dir(t)})
	require.NoError(t, set.Warm(t.Context()))
	soon := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	_, err := set.Reranker().Score(soon(), "word", endless)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = set.Embedder().Passages(soon(), endless)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestModelsUnloadWhenIdleAndComeBack(t *testing.T) {
	set := open(t, model.Options{Dir: modeltest.Dir(t), IdleAfter: time.Millisecond})
	assert.False(t, set.Loaded())
	before, err := set.Embedder().Query(t.Context(), "retry")
	require.NoError(t, err)
	require.Eventually(t, func() bool { return !set.Loaded() }, time.Minute, time.Millisecond)
	after, err := set.Embedder().Query(t.Context(), "retry")
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestOpenNamesABadOption(t *testing.T) {
	for want, options := range map[string]model.Options{
		"cannot be negative": {IdleAfter: -time.Second},
		"not 513":            {PairTokens: 513},
		"http or https URL":  {Endpoint: model.Endpoint{URL: "a.test:11434", Model: "tiny"}},
		"name of a model":    {Endpoint: model.Endpoint{URL: "http://a.test/v1"}},
	} {
		_, err := model.Open(options)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkScore24(b *testing.B) {
	for _, tokens := range []int{64, 96, 128} {
		b.Run(fmt.Sprintf("tokens=%d", tokens), func(b *testing.B) {
			set := open(b, model.Options{Dir: modeltest.Dir(b), PairTokens: tokens})
			require.NoError(b, set.Warm(b.Context()))
			for b.Loop() {
				_, err := set.Reranker().Score(b.Context(), "how often do we retry an upload?", endless[:24])
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkEmbed(b *testing.B) {
	set := open(b, model.Options{Dir: modeltest.Dir(b)})
	require.NoError(b, set.Warm(b.Context()))
	for _, tokens := range []int{16, 64, 128} {
		b.Run(fmt.Sprintf("tokens=%d", tokens), func(b *testing.B) {
			text := strings.Repeat("word ", tokens-4) // markers and prefix take four
			for b.Loop() {
				_, err := set.Embedder().Query(b.Context(), text)
				require.NoError(b, err)
			}
		})
	}
}
