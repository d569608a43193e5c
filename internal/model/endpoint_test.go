package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/internal/model"
)

func endpointOf(t *testing.T, handler http.HandlerFunc) model.Embedder {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return open(t, model.Options{Endpoint: model.Endpoint{URL: server.URL + "/v1/", Model: "tiny", APIKey: "s3cret"}}).Embedder()
}

func TestAnEndpointGivesUnitVectorsInOrder(t *testing.T) {
	// The vector of a text is (its length, 1), and replies come backwards.
	embedder := endpointOf(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/v1/embeddings", r.URL.Path)
		assert.Equal(t, "Bearer s3cret", r.Header.Get("Authorization"))
		var request struct {
			Model string
			Input []string
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		assert.Equal(t, "tiny", request.Model)
		var data []string
		for i, text := range slices.Backward(request.Input) {
			data = append(data, fmt.Sprintf(`{"index":%d,"embedding":[%d,1]}`, i, len(text)))
		}
		_, _ = fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(data, ","))
	})
	var texts []string
	for i := range 40 {
		texts = append(texts, strings.Repeat("x", i))
	}
	vectors, err := embedder.Passages(t.Context(), texts)
	require.NoError(t, err)
	require.Len(t, vectors, len(texts))
	for i, v := range vectors {
		assert.InDelta(t, 1, dot(v, v), 1e-5)
		assert.InDelta(t, max(i, 1), v[0]/v[1], 1e-3)
	}

	v, err := embedder.Query(t.Context(), strings.Repeat("缓", 5000))
	require.NoError(t, err)
	assert.InDelta(t, 1023, v[0]/v[1], 0.1, "cut between characters")
}

func TestAnEndpointsBadReplyIsAnError(t *testing.T) {
	for _, c := range []struct {
		status      int
		reply, want string
	}{
		{200, `{"data":[{"embedding":[1]}]}`, "1 vectors for 2 texts"},
		{200, `{"data":[{"embedding":[1]},{"embedding":[0]}]}`, "zero vector"},
		{200, `{"data":[{"embedding":[1]},{"embedding":[1,2]}]}`, "differ in length"},
		{200, `<html>`, "embedding endpoint: invalid character"},
		{401, `{"error":{"message":"s3cret is no key"}}`, "[key] is no key"},
	} {
		_, err := endpointOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.reply)
		}).Passages(t.Context(), []string{"a", "b"})
		assert.ErrorContains(t, err, c.want)
	}
}

func TestASlowEndpointKeepsTheDeadline(t *testing.T) {
	embedder := endpointOf(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := embedder.Query(ctx, "a")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAnEndpointsIDFollowsItsServerAndModel(t *testing.T) {
	id := func(url, name, key string) string {
		return open(t, model.Options{Endpoint: model.Endpoint{URL: url, Model: name, APIKey: key}}).Embedder().ID()
	}
	first := id("http://a.test/v1", "tiny", "")
	assert.Equal(t, first, id("http://a.test/v1/embeddings", "tiny", "key"))
	assert.NotEqual(t, first, id("http://b.test/v1", "tiny", ""))
	assert.NotEqual(t, first, id("http://a.test/v1", "large", ""))
}
