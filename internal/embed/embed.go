// Package embed gives each stored text its vectors, in the background.
//
// Its queue is the store itself: whatever comes after two cursors. So a crash
// loses no job, a model that is pulled later catches up by itself, and a new
// model starts again from zero. Text is found by its words in the meantime.
package embed

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"remnic/internal/api"
	"remnic/internal/index"
	"remnic/internal/model"
	"remnic/internal/store"
	"remnic/internal/vector"
)

// A failing embedder is tried again after a pause that doubles between these.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = time.Minute
)

// gatherTime lets the writes of a turn arrive, so that they are embedded and committed together.
const gatherTime = 20 * time.Millisecond

// Worker embeds what is stored, and queries to go with it.
type Worker struct {
	store   *store.Store
	indexes *index.Catalog
	models  *model.Set

	state atomic.Pointer[store.Embedding]
	fault atomic.Pointer[api.Fault]
	// outdated is set when the model's vectors have changed length under the same name.
	outdated atomic.Bool
	wake     chan struct{}
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Start runs a worker until Close.
func Start(ctx context.Context, s *store.Store, indexes *index.Catalog, models *model.Set) (*Worker, error) {
	state, err := s.Embedding(ctx)
	if err != nil {
		return nil, err
	}
	w := &Worker{store: s, indexes: indexes, models: models, wake: make(chan struct{}, 1)}
	w.state.Store(&state)
	ctx, w.stop = context.WithCancel(context.WithoutCancel(ctx))
	w.running.Go(func() { w.run(ctx) })
	return w, nil
}

// Close stops the worker. What it had not committed is done again next time.
func (w *Worker) Close() {
	w.stop()
	w.running.Wait()
}

func (w *Worker) run(ctx context.Context) {
	for pause := firstPause; ; {
		err := w.drain(ctx)
		if ctx.Err() != nil {
			return
		}
		w.report(err)
		changed, woken, retry := w.store.Changed(), w.wake, (<-chan time.Time)(nil)
		if err != nil {
			changed, woken, retry, pause = nil, nil, time.After(pause), min(2*pause, lastPause)
		} else {
			pause = firstPause
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
			time.Sleep(gatherTime)
		case <-woken:
		case <-retry:
		}
	}
}

func (w *Worker) report(err error) {
	switch {
	case err == nil:
		w.fault.Store(nil)
	case w.fault.CompareAndSwap(nil, &api.Fault{Area: "embedding", Message: "recall is by words alone for new text: " + err.Error(), Since: api.Now()}):
		slog.Error("embedding fails; health has the cause") // An endpoint's error may quote the text.
	}
}

// current returns the embedder, if there is one, and the state of its vectors,
// which is empty while the stored ones are another model's.
func (w *Worker) current() (model.Embedder, store.Embedding) {
	embedder, state := w.models.Embedder(), *w.state.Load()
	if embedder == nil || state.Model != nameOf(embedder) || w.outdated.Load() {
		return embedder, store.Embedding{}
	}
	return embedder, state
}

func nameOf(embedder model.Embedder) string { return embedder.ID() + " " + index.PassageLayout }

// nudge makes the worker look again, for a model that has appeared or changed.
func (w *Worker) nudge() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Status says whether embeddings are in use, how many texts are waiting, and what is failing.
func (w *Worker) Status(ctx context.Context) (inUse bool, pending int, fault *api.Fault) {
	embedder, state := w.current()
	if embedder == nil {
		return false, 0, nil
	}
	// A count that fails shows up among the store's faults.
	if pending, _ = w.store.Unembedded(ctx, state); pending > 0 {
		w.nudge()
	}
	return true, pending, w.fault.Load()
}

// Meaning is a query's vector.
type Meaning struct {
	Vector []float32
	// Background is its cosine with everyday text, the level at which a match means nothing.
	Background float64
}

var errChanged = errors.New("the model's vectors have changed length, and are being rebuilt")

// Query embeds a query. The vector is nil when there are none to compare it with.
func (w *Worker) Query(ctx context.Context, query string) (Meaning, error) {
	embedder, state := w.current()
	if state.Model == "" {
		w.nudge()
		return Meaning{}, nil
	}
	v, err := embedder.Query(ctx, query)
	if err == nil {
		err = w.check(state, v)
	}
	if err != nil {
		return Meaning{}, err
	}
	return Meaning{v, float64(vector.Code(state.Background).Dot(v))}, nil
}

func (w *Worker) check(state store.Embedding, v []float32) error {
	if len(v) == vector.Code(state.Background).Dimensions() {
		return nil
	}
	w.outdated.Store(true)
	w.nudge()
	return errChanged
}
