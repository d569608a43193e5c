package store

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"remnic/internal/api"
)

// The areas of a fault.
const (
	Reading = "read"
	Writing = "write"
)

const retryEvery = 250 * time.Millisecond

// faults remembers what is failing, each with a way to try it again, so that
// health clears by itself after a repair.
type faults struct {
	mu      sync.Mutex
	current []fault
	raised  chan struct{}
}

type fault struct {
	api.Fault
	retry func(context.Context) error
}

func newFaults() *faults { return &faults{raised: make(chan struct{}, 1)} }

// raise records a failure and returns it as the error that callers get.
func (f *faults) raise(area string, cause error, retry func(context.Context) error) error {
	failure := api.Errorf(http.StatusServiceUnavailable, "store_failed", "the store cannot %s: %v", area, cause)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.ContainsFunc(f.current, func(known fault) bool { return known.Area == area }) {
		slog.Error("store fault", "area", area, "error", cause)
		f.current = append(f.current, fault{api.Fault{Area: area, Message: failure.Message, Since: api.Now()}, retry})
	}
	notify(f.raised)
	return failure
}

func (f *faults) list() []fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.current)
}

func (f *faults) clear(area string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.current = slices.DeleteFunc(f.current, func(known fault) bool { return known.Area == area })
	slog.Info("store recovered", "area", area)
}

// Faults lists what is failing now.
func (s *Store) Faults() []api.Fault {
	var list []api.Fault
	for _, fault := range s.faults.list() {
		list = append(list, fault.Fault)
	}
	return list
}

// recoverLoop sleeps until there is a fault, and then retries until there is none.
func (s *Store) recoverLoop() {
	var due <-chan time.Time
	for {
		select {
		case <-s.closing:
			return
		case <-s.faults.raised:
		case <-due:
			due = nil
			for _, fault := range s.faults.list() {
				if fault.retry(context.Background()) == nil {
					s.faults.clear(fault.Area)
				}
			}
		}
		if due == nil && len(s.faults.list()) > 0 {
			due = time.After(retryEvery)
		}
	}
}
