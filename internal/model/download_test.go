package model

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/internal/private"
)

const sample = "0123456789"

var sampleFile = file{"sample", "weights", pin{fmt.Sprintf("%x", sha256.Sum256([]byte(sample))), int64(len(sample))}}

func serveSample(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(sample))
}

func newPuller(t *testing.T) puller {
	t.Helper()
	return puller{dir: t.TempDir(), progress: func(Progress) {}}
}

// downloadFrom downloads the sample, and returns the Range of each request.
func downloadFrom(t *testing.T, p puller, handler http.HandlerFunc) (ranges []string, err error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ranges = append(ranges, r.Header.Get("Range"))
		handler(w, r)
	}))
	err = p.download(t.Context(), server.URL+"/", sampleFile)
	server.Close()
	return ranges, err
}

func TestDownloadResumesAfterABrokenConnection(t *testing.T) {
	p := newPuller(t)
	var last Progress
	p.progress = func(progress Progress) { last = progress }
	_, err := downloadFrom(t, p, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "10")
		_, _ = io.WriteString(w, sample[:4])
	})
	require.ErrorContains(t, err, "pull again to resume")
	assert.NoFileExists(t, sampleFile.in(p.dir))

	ranges, err := downloadFrom(t, p, serveSample)
	require.NoError(t, err)
	assert.Equal(t, []string{"bytes=4-"}, ranges)
	assert.Equal(t, Progress{"downloading sample/weights", 10, 10}, last)
	assert.True(t, sampleFile.intact(p.dir))
}

func TestDownloadRecoversFromWhatWasLeft(t *testing.T) {
	ignoreRange := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, sample) }
	for name, c := range map[string]struct {
		suffix, left string
		server       http.HandlerFunc
		ranges       []string
	}{
		"the file":             {"", sample, serveSample, nil},
		"a damaged file":       {"", "9876543210", serveSample, []string{""}},
		"a whole part":         {".part", sample, serveSample, nil},
		"a part too long":      {".part", sample + "x", serveSample, []string{""}},
		"a wrong part":         {".part", "xx", serveSample, []string{"bytes=2-", ""}},
		"a part and no ranges": {".part", "01", ignoreRange, []string{"bytes=2-"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPuller(t)
			require.NoError(t, sampleFile.makeFolder(p.dir))
			require.NoError(t, private.WriteFile(sampleFile.in(p.dir)+c.suffix, []byte(c.left)))
			ranges, err := downloadFrom(t, p, c.server)
			require.NoError(t, err)
			assert.Equal(t, c.ranges, ranges)
			assert.True(t, sampleFile.intact(p.dir))
		})
	}
}

func TestDownloadRefusesAnythingElse(t *testing.T) {
	for want, server := range map[string]http.HandlerFunc{
		"404 Not Found":  http.NotFound,
		"wrong checksum": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>sign in</html>") },
	} {
		p := newPuller(t)
		ranges, err := downloadFrom(t, p, server)
		require.ErrorContains(t, err, want)
		assert.Len(t, ranges, 1)
		assert.NoFileExists(t, sampleFile.in(p.dir))
	}
}

func TestTheRuntimeIsPickedFromItsArchiveByChecksum(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	p := newPuller(t)
	archive := file{folder: sampleFile.folder, name: runtimeArchive}.in(p.dir)
	pullWith := func(entries fstest.MapFS) error {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		writer := tar.NewWriter(zip)
		require.NoError(t, writer.AddFS(entries))
		require.NoError(t, writer.Close())
		require.NoError(t, zip.Close())
		require.NoError(t, sampleFile.makeFolder(p.dir))
		require.NoError(t, private.WriteFile(archive, packed.Bytes()))
		return p.pullRuntime(t.Context(), sampleFile)
	}
	entries := fstest.MapFS{"arm64/weights": {Data: []byte("9876543210")}}
	require.ErrorContains(t, pullWith(entries), "npm is not on the PATH")
	assert.NoFileExists(t, sampleFile.in(p.dir))

	entries["x64/weights"] = &fstest.MapFile{Data: []byte(sample)}
	require.NoError(t, pullWith(entries))
	got, err := os.ReadFile(sampleFile.in(p.dir))
	require.NoError(t, err)
	assert.Equal(t, sample, string(got))
	assert.NoFileExists(t, archive)
}
