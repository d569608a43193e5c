package model

import (
	"context"
	"fmt"
	"time"
)

const (
	// Tokens read of a text. A query gets fewer because a recall waits for it.
	passageTokens = 256
	queryTokens   = 128

	// The embedder was trained to tell the two apart by these words.
	queryPrefix   = "query: "
	passagePrefix = "passage: "

	// Indexing steps aside for reranking, but not for ever.
	longestYield = 250 * time.Millisecond
	yieldPoll    = 2 * time.Millisecond
)

type localEmbedder struct {
	local
	yieldTo func() bool // reports that a recall needs every core
}

func (e *localEmbedder) ID() string {
	return fmt.Sprintf("%s@%.12s/%d", e.model.name(), e.model.compiled.sha256, passageTokens)
}

func (e *localEmbedder) Query(ctx context.Context, text string) ([]float32, error) {
	return e.embed(ctx, queryPrefix+text, queryTokens)
}

func (e *localEmbedder) Passages(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		for waited := time.Duration(0); waited < longestYield && e.yieldTo() && ctx.Err() == nil; waited += yieldPoll {
			time.Sleep(yieldPoll)
		}
		vector, err := e.embed(ctx, passagePrefix+text, passageTokens)
		if err != nil {
			return nil, err
		}
		vectors[i] = vector
	}
	return vectors, nil
}

func (e *localEmbedder) embed(ctx context.Context, text string, limit int) (vector []float32, err error) {
	err = e.network.use(ctx, func(n *network) error {
		vector, err = n.infer(n.Encode(text, limit))
		return err
	})
	return vector, err
}
