package model

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counted takes a second to load, and counts what happens to it.
type counted struct {
	loads, closes atomic.Int32
	failure       error
}

func (c *counted) Close() error { c.closes.Add(1); return nil }

func (c *counted) lazy() *lazy[*counted] {
	return &lazy[*counted]{idleAfter: time.Minute, load: func() (*counted, error) {
		time.Sleep(time.Second)
		c.loads.Add(1)
		return c, c.failure
	}}
}

func work(d time.Duration) func(*counted) error {
	return func(*counted) error { time.Sleep(d); return nil }
}

func TestUsersShareOneLoadAndIdlenessEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counted
		l := c.lazy()
		go func() { assert.NoError(t, l.use(t.Context(), work(time.Hour))) }()
		start := time.Now()
		require.NoError(t, l.use(t.Context(), work(0)))
		assert.Equal(t, time.Second, time.Since(start), "waits for the load, not for the other user")

		time.Sleep(time.Hour + 59*time.Second)
		assert.True(t, l.loaded())
		time.Sleep(2 * time.Second)
		assert.False(t, l.loaded())
		assert.EqualValues(t, 1, c.closes.Load())

		require.NoError(t, l.use(t.Context(), work(0)))
		require.NoError(t, l.close())
		assert.EqualValues(t, 2, c.loads.Load())
		assert.EqualValues(t, 2, c.closes.Load())
	})
}

func TestALoadOutlivesAnImpatientCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counted
		l := c.lazy()
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		require.ErrorIs(t, l.use(ctx, work(0)), context.DeadlineExceeded)
		assert.Zero(t, c.loads.Load())

		require.NoError(t, l.close())
		assert.EqualValues(t, 1, c.loads.Load())
		assert.EqualValues(t, 1, c.closes.Load())
		assert.ErrorIs(t, l.use(t.Context(), work(0)), ErrClosed)
	})
}

func TestAFailedLoadIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := counted{failure: assert.AnError}
		l := c.lazy()
		require.ErrorIs(t, l.use(t.Context(), work(0)), assert.AnError)
		c.failure = nil
		require.NoError(t, l.use(t.Context(), work(0)))
		require.NoError(t, l.close())
		assert.EqualValues(t, 1, c.closes.Load())
	})
}
