package model_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/internal/model"
	"remnic/internal/model/modeltest"
)

func firstMatch(t *testing.T, dir, pattern string) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths[0]
}

func TestAFolderFilledLaterIsNoticedAndRepaired(t *testing.T) {
	source, dir := modeltest.Dir(t), filepath.Join(t.TempDir(), "models")
	set := open(t, model.Options{Dir: dir})
	assert.Nil(t, set.Embedder())
	assert.Nil(t, set.Reranker())
	require.NoError(t, set.Warm(t.Context()))
	assert.NoDirExists(t, dir)

	require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
	assert.NotNil(t, set.Embedder())
	assert.NotNil(t, set.Reranker())

	// Damage that keeps the size shows only on loading.
	vocabulary := firstMatch(t, dir, "e5-*/vocab.txt")
	good, err := os.ReadFile(vocabulary)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(vocabulary, make([]byte, len(good)), 0o600))
	require.ErrorContains(t, set.Warm(t.Context()), "remnic models pull")

	var requests atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		assert.Regexp(t, `^/intfloat/e5-small-v2/resolve/[0-9a-f]{40}/vocab.txt$`, r.URL.Path)
		_, _ = w.Write(good)
	}))
	defer mirror.Close()
	t.Setenv("HF_ENDPOINT", mirror.URL+"/")
	var pulls sync.WaitGroup
	for range 3 {
		pulls.Go(func() { assert.NoError(t, model.Pull(t.Context(), dir, nil)) })
	}
	pulls.Wait()
	assert.EqualValues(t, 1, requests.Load())
	require.NoError(t, set.Warm(t.Context()))
}

func TestADamagedGraphIsAnError(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(modeltest.Dir(t))))
	graph := firstMatch(t, dir, "ms-marco-*/*.onnx")
	info, err := os.Stat(graph)
	require.NoError(t, err)
	set := open(t, model.Options{Dir: dir})

	require.NoError(t, os.Truncate(graph, 100))
	assert.Nil(t, set.Reranker())
	assert.False(t, model.List(dir)[1].Installed)

	require.NoError(t, os.Truncate(graph, info.Size()))
	require.ErrorContains(t, set.Warm(t.Context()), filepath.Base(graph))
}

func TestAPullLeavesPrivateFilesAndNoScraps(t *testing.T) {
	dir := modeltest.Dir(t)
	for _, info := range model.List(dir) {
		assert.True(t, info.Installed, info.Name)
	}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		assert.NotRegexp(t, `\.(part|tgz|safetensors)$`, path)
		info, err := entry.Info()
		if err == nil && path != "." && runtime.GOOS != "windows" {
			assert.Zero(t, info.Mode().Perm()&0o077, path)
		}
		return err
	}))
}
