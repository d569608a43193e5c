package model

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// maxRerankCores leaves the rest of a large machine to its user.
const maxRerankCores = 4

// localReranker scores one pair a core, which wastes less than splitting each
// small matrix product between cores.
type localReranker struct {
	local
	pairTokens int
	cores      *semaphore.Weighted // shared by all calls, which bounds working memory
	calls      atomic.Int32
}

func newLocalReranker(l local, pairTokens int) *localReranker {
	cores := min(runtime.GOMAXPROCS(0), maxRerankCores)
	return &localReranker{local: l, pairTokens: pairTokens, cores: semaphore.NewWeighted(int64(cores))}
}

func (r *localReranker) Score(ctx context.Context, query string, passages []string) ([]float32, error) {
	r.calls.Add(1)
	defer r.calls.Add(-1)
	scores := make([]float32, len(passages))
	err := r.network.use(ctx, func(n *network) error {
		var pairs errgroup.Group
		for i, passage := range passages {
			if err := r.cores.Acquire(ctx, 1); err != nil {
				_ = pairs.Wait() // the network must outlive them, but their results are moot
				return err
			}
			pairs.Go(func() error {
				defer r.cores.Release(1)
				logits, err := n.infer(n.EncodePair(query, passage, r.pairTokens))
				copy(scores[i:i+1], logits)
				return err
			})
		}
		return pairs.Wait()
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

func (r *localReranker) busy() bool { return r.calls.Load() > 0 }
