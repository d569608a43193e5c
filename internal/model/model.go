// Package model embeds and reranks text for recall.
//
// Both models run in this process, from files that Pull has put in a folder;
// nothing else here downloads. Models are optional and large, so a Set loads
// each on first use and drops it when idle, and callers ask it afresh each time
// whether one is installed. An endpoint that the user names can stand in for
// the embedder.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	defaultIdleAfter  = 15 * time.Minute
	defaultPairTokens = 128
	minPairTokens     = 16
	maxPairTokens     = 512 // the reranker knows no later positions
)

// ErrClosed is the answer of a local model whose Set has been closed.
var ErrClosed = errors.New("models are closed")

// Embedder turns text into unit vectors. It reads only the start of a long text.
type Embedder interface {
	// ID changes whenever the vectors would. Vectors of two IDs are not comparable.
	ID() string
	// Query embeds what is asked. It never waits for Passages.
	Query(ctx context.Context, text string) ([]float32, error)
	// Passages embeds what is searched, one vector a text, as background work.
	Passages(ctx context.Context, texts []string) ([][]float32, error)
}

// Reranker judges how well passages answer a query.
type Reranker interface {
	// Score gives one logit a passage, from about -11 (unrelated) to 11. A score
	// does not depend on the other passages. When ctx ends, so does Score, after
	// the pairs that are under way.
	Score(ctx context.Context, query string, passages []string) ([]float32, error)
}

// Options configure a Set.
type Options struct {
	// Dir is the folder that Pull fills. It need not exist.
	Dir string
	// Endpoint replaces the local embedder when its URL is set.
	Endpoint Endpoint
	// IdleAfter is how long an unused model stays loaded. Zero means 15 minutes.
	IdleAfter time.Duration
	// PairTokens is how much the reranker reads of a query and a passage
	// together. Its time grows in step. Zero means 128.
	PairTokens int
}

// Set is the models of one process. It is safe for concurrent use.
type Set struct {
	remote   Embedder
	embedder *localEmbedder
	reranker *localReranker
}

// Open checks the options. It touches neither the disk nor the network.
func Open(options Options) (*Set, error) {
	idleAfter := cmp.Or(options.IdleAfter, defaultIdleAfter)
	if idleAfter < 0 {
		return nil, fmt.Errorf("models' idle time is %s: it cannot be negative", idleAfter)
	}
	pairTokens := cmp.Or(options.PairTokens, defaultPairTokens)
	if pairTokens < minPairTokens || pairTokens > maxPairTokens {
		return nil, fmt.Errorf("reranker reads %d to %d tokens, not %d", minPairTokens, maxPairTokens, pairTokens)
	}
	s := &Set{reranker: newLocalReranker(newLocal(options.Dir, rerankerModel, idleAfter), pairTokens)}
	s.embedder = &localEmbedder{local: newLocal(options.Dir, embedderModel, idleAfter), yieldTo: s.reranker.busy}
	if options.Endpoint != (Endpoint{}) {
		remote, err := newRemoteEmbedder(options.Endpoint)
		if err != nil {
			return nil, err
		}
		s.remote = remote
	}
	return s, nil
}

// Embedder returns nil when there is no endpoint and the model is not installed.
// It looks at the folder on each call, which takes microseconds.
func (s *Set) Embedder() Embedder {
	switch {
	case s.remote != nil:
		return s.remote
	case s.embedder.installed():
		return s.embedder
	default:
		return nil
	}
}

// Reranker returns nil when the model is not installed.
func (s *Set) Reranker() Reranker {
	if !s.reranker.installed() {
		return nil
	}
	return s.reranker
}

// Warm loads the models that are available, an endpoint's included, so that
// the next recall need not wait for them.
func (s *Set) Warm(ctx context.Context) error {
	const text = "warm"
	var embedErr, rerankErr error
	if reranker := s.Reranker(); reranker != nil {
		_, rerankErr = reranker.Score(ctx, text, []string{text})
	}
	if embedder := s.Embedder(); embedder != nil {
		_, embedErr = embedder.Query(ctx, text)
	}
	return errors.Join(rerankErr, embedErr)
}

// Close waits for the work under way and unloads the models.
func (s *Set) Close() error {
	return errors.Join(s.embedder.network.close(), s.reranker.network.close())
}
