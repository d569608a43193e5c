// Package modeltest gives tests the real models.
package modeltest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"remnic/internal/model"
)

// Both are read at start-up, before a test can point the environment elsewhere.
var (
	chosenDir             = os.Getenv("REMNIC_MODEL_DIR")
	cacheDir, cacheDirErr = os.UserCacheDir()
)

var pullOnce = sync.OnceValues(func() (string, error) {
	dir := chosenDir
	if dir == "" {
		if cacheDirErr != nil {
			return "", cacheDirErr
		}
		dir = filepath.Join(cacheDir, "remnic", "test-models")
	}
	return dir, model.Pull(context.Background(), dir, nil)
})

// Dir returns a folder that holds the models: REMNIC_MODEL_DIR, or one in the
// user's cache. It pulls what is missing. Tests share it and must not change it.
func Dir(tb testing.TB) string {
	tb.Helper()
	dir, err := pullOnce()
	require.NoError(tb, err, "these tests need the models: allow the download, or set REMNIC_MODEL_DIR")
	return dir
}
