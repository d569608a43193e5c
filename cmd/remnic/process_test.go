//go:build unix

package main

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/internal/api"
	"remnic/internal/client"
	"remnic/internal/instance"
)

// machine is a user's empty home and environment.
type machine struct {
	t       *testing.T
	program string
	home    string
	env     []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	user := t.TempDir()
	m := &machine{t: t, program: "remnic", home: filepath.Join(user, ".remnic"), env: []string{"HOME=" + user, "REMNIC_PORT=0"}}
	t.Cleanup(func() {
		_, err := instance.Stop(context.WithoutCancel(t.Context()), m.home)
		assert.NoError(t, err)
	})
	return m
}

// run runs a command, each time from another folder.
func (m *machine) run(args ...string) (string, error) {
	command := exec.CommandContext(m.t.Context(), m.program, args...)
	command.Env, command.Dir = m.env, m.t.TempDir()
	output, err := command.CombinedOutput()
	return string(output), err
}

func (m *machine) must(args ...string) string {
	m.t.Helper()
	output, err := m.run(args...)
	require.NoError(m.t, err, output)
	return output
}

func (m *machine) daemon() instance.Record {
	m.t.Helper()
	record, running := instance.Find(m.home)
	require.True(m.t, running)
	return record
}

func (m *machine) signal(signal syscall.Signal) {
	m.t.Helper()
	require.NoError(m.t, syscall.Kill(m.daemon().PID, signal))
	require.Eventually(m.t, func() bool { return !instance.Held(m.home) }, 10*time.Second, time.Millisecond)
}

func TestTenClientsAtOnceStartOneDaemon(t *testing.T) {
	m := newMachine(t)
	var clients sync.WaitGroup
	for i := range 10 {
		clients.Go(func() {
			output, err := m.run("remember", "--global", fmt.Sprint("Note ", i))
			assert.NoError(t, err, output)
		})
	}
	clients.Wait()
	assert.Contains(t, m.must("status"), "memories: 10")
	log, err := os.ReadFile(filepath.Join(m.home, "daemon.log"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(log), `"msg":"ready"`))

	require.NoError(t, filepath.WalkDir(m.home, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
		return nil
	}))
}

func TestTwoDaemonsOnANewHomeLeaveOne(t *testing.T) {
	m, refusals := newMachine(t), make(chan string, 2)
	for range 2 {
		go func() {
			output, _ := m.run("daemon", "run")
			refusals <- output
		}()
	}
	assert.Contains(t, <-refusals, "already running")
	m.must("remember", "It works.")
	m.signal(syscall.SIGTERM)
	assert.Contains(t, <-refusals, `"msg":"stopped"`)
	assert.NoFileExists(t, filepath.Join(m.home, "remnic.db-wal"), "the store was closed")
}

func TestAKillLosesNothingAndBlocksNothing(t *testing.T) {
	m := newMachine(t)
	m.must("daemon", "start")
	for i := range 50 {
		_, err := client.Call[api.StoreReply](t.Context(), m.daemon().Client(), http.MethodPost, "/memories", api.StoreRequest{Content: fmt.Sprint("Zebra note ", i)})
		require.NoError(t, err)
	}
	m.signal(syscall.SIGKILL)

	// The record that was left behind now names some other process.
	bystander := exec.CommandContext(t.Context(), "sleep", "60")
	require.NoError(t, bystander.Start())
	require.NoError(t, os.WriteFile(instance.RecordFile(m.home), fmt.Appendf(nil, `{"pid":%d}`, bystander.Process.Pid), 0o600))
	assert.Contains(t, m.must("daemon", "stop"), "was not running")

	assert.Equal(t, 50, strings.Count(m.must("query", "--mode", "full", "--top-k", "99", "zebra"), "Zebra note"))
	require.NoError(t, bystander.Process.Signal(syscall.SIGUSR1))
	assert.ErrorContains(t, bystander.Wait(), "user defined signal 1")
}

func TestAPortClashIsOneClearError(t *testing.T) {
	m := newMachine(t)
	holder, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer holder.Close()
	output, err := m.run("daemon", "start", "--port", fmt.Sprint(holder.Addr().(*net.TCPAddr).Port))
	require.Error(t, err)
	assert.Regexp(t, `^remnic: error: the daemon did not start: .*address already in use; .*REMNIC_PORT\n$`, output)
	assert.False(t, instance.Held(m.home))
}

func TestAnAddressAndTokenReachAnotherHomesDaemon(t *testing.T) {
	server, laptop := newMachine(t), newMachine(t)
	server.must("remember", "--global", "Zebras are striped.")
	address := server.daemon().URL
	laptop.env = append(laptop.env, "REMNIC_PORT="+address[strings.LastIndex(address, ":")+1:], "REMNIC_AUTH_TOKEN="+server.must("token", "generate", "laptop"))
	assert.Contains(t, laptop.must("query", "zebra"), "striped")
	assert.NoDirExists(t, laptop.home)
}

func TestAPlainBuildNeedsNoNetwork(t *testing.T) {
	m := newMachine(t)
	m.program = filepath.Join(t.TempDir(), "remnic")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", m.program, ".").CombinedOutput()
	require.NoError(t, err, string(output))

	var downloads atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	m.env = append(m.env, "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL)

	m.must("remember", "--global", "Zebras are striped.")
	assert.Regexp(t, `(?s)striped.*"tokens": [1-9]`, m.must("query", "--json", "zebra"))
	assert.Zero(t, downloads.Load())
}
