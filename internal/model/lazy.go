package model

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// lazy holds a value that is loaded on first use and closed when idle. Users
// share it, and its lock is never held while it loads or runs.
type lazy[T io.Closer] struct {
	load      func() (T, error)
	idleAfter time.Duration

	mu        sync.Mutex
	current   *attempt[T] // nil when unloaded
	users     int
	idle      *time.Timer
	closed    bool
	unloadErr error
	active    sync.WaitGroup
}

type attempt[T any] struct {
	done  chan struct{}
	value T
	err   error
}

// use calls f with the value. If ctx ends first, loading goes on without this
// caller: otherwise a run of short deadlines would never get the model.
func (l *lazy[T]) use(ctx context.Context, f func(T) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	a, err := l.acquire()
	if err != nil {
		return err
	}
	defer l.release()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-a.done:
	}
	if a.err != nil {
		return a.err
	}
	return f(a.value)
}

func (l *lazy[T]) acquire() (*attempt[T], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, ErrClosed
	}
	l.retain()
	if l.current == nil {
		l.current = &attempt[T]{done: make(chan struct{})}
		l.retain()
		go l.run(l.current)
	}
	return l.current, nil
}

func (l *lazy[T]) run(a *attempt[T]) {
	defer l.release()
	defer close(a.done)
	if a.value, a.err = l.load(); a.err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.current = nil // the next use tries again
	}
}

// retain counts a user. The caller holds the lock.
func (l *lazy[T]) retain() {
	l.users++
	l.active.Add(1)
	if l.idle != nil {
		l.idle.Stop()
	}
}

func (l *lazy[T]) release() {
	defer l.active.Done()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users--; l.users == 0 && l.current != nil && !l.closed {
		l.idle = time.AfterFunc(l.idleAfter, l.unload)
	}
}

func (l *lazy[T]) unload() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users == 0 && l.current != nil {
		l.unloadErr = errors.Join(l.unloadErr, l.current.value.Close())
		l.current = nil
	}
}

// close also reports the failures of earlier idle unloads, which had no caller.
func (l *lazy[T]) close() error {
	l.mu.Lock()
	l.closed = true
	if l.idle != nil {
		l.idle.Stop()
	}
	l.mu.Unlock()
	l.active.Wait()
	l.unload()
	return l.unloadErr
}
