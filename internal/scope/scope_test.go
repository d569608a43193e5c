package scope_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "remnic/daemon/daemontest"
	"remnic/internal/api"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
}

func repository(t *testing.T, parent, name string) string {
	t.Helper()
	git(t, parent, "init", name)
	git(t, filepath.Join(parent, name), "commit", "--allow-empty", "-m", "first")
	return filepath.Join(parent, name)
}

func in(path ...string) api.Where { return api.Where{Cwd: filepath.Join(path...)} }

func TestWorktreesClonesAndSubfoldersAreOneProject(t *testing.T) {
	d, parent := Start(t), t.TempDir()
	shop := repository(t, parent, "shop")
	git(t, shop, "worktree", "add", "../fix-12")
	d.Remember(in(parent, "fix-12"), "Zebra stripes are cached.")
	session := api.Where{Cwd: filepath.Join(parent, "fix-12"), SessionKey: "s"}
	d.Observe(session, Talk("Clean up.")...)
	git(t, shop, "worktree", "remove", "../fix-12")
	d.Observe(session, Talk("The okapi worktree is gone.")...)
	assert.Len(t, d.Search(in(shop), "okapi"), 1)
	git(t, parent, "clone", "shop", "copy")
	require.NoError(t, os.Mkdir(filepath.Join(shop, "sub"), 0o700))
	require.NoError(t, os.Symlink(shop, filepath.Join(parent, "link")))

	for _, where := range []api.Where{in(shop), in(shop, "sub"), in(parent, "copy"), in(parent, "link")} {
		assert.Contains(t, d.Ask(where, "zebra stripes"), "cached", where.Cwd)
	}
	for _, where := range []api.Where{in(parent), in(parent, "fix-12"), in(repository(t, t.TempDir(), "shop")), {Cwd: shop, ProjectTag: "other"}} {
		assert.Empty(t, d.Ask(where, "zebra stripes"), where.Cwd)
	}
}

func TestAProjectKeepsItsMemoryAsItGrowsUp(t *testing.T) {
	d, dir := Start(t), t.TempDir()
	d.Remember(in(dir), "Zebra stripes are cached.")
	git(t, dir, "init")
	assert.Contains(t, d.Ask(in(dir), "zebra stripes"), "cached")
	git(t, dir, "remote", "add", "origin", "https://git.example.com/acme/lantern")
	assert.Contains(t, d.Ask(api.Where{Cwd: dir, SessionKey: "s"}, "zebra stripes"), "cached")
	d.Restart()

	for _, url := range []string{"git@git.example.com:Acme/Lantern.git", "ssh://git@git.example.com/acme/lantern/", "https://me:pw@git.example.com/acme/lantern.git"} {
		clone := repository(t, t.TempDir(), "clone")
		git(t, clone, "remote", "add", "origin", url)
		assert.Contains(t, d.Ask(in(clone), "zebra stripes"), "cached")
	}
	asUpstreamSendsIt := api.Where{CodingContext: &api.CodingContext{ProjectID: "origin:b9fe6df8", RootPath: "/elsewhere"}}
	assert.Contains(t, d.Ask(asUpstreamSendsIt, "zebra stripes"), "cached")

	for _, change := range [][]string{{"set-url", "origin", "https://git.example.com/moved/lantern"}, {"remove", "origin"}} {
		git(t, dir, append([]string{"remote"}, change...)...)
		assert.Contains(t, d.Ask(in(dir), "zebra stripes"), "cached", change)
	}
	require.NoError(t, os.RemoveAll(filepath.Join(dir, ".git")))
	git(t, dir, "init")
	git(t, dir, "remote", "add", "origin", "https://git.example.com/acme/unrelated")
	assert.Empty(t, d.Ask(in(dir), "zebra stripes"), "another repository in the same folder")
}

func TestACloneThatIsSeenFirstTakesNothingAway(t *testing.T) {
	d, parent := Start(t), t.TempDir()
	first, second := repository(t, parent, "first"), repository(t, parent, "second")
	d.Remember(in(first), "Zebra stripes are cached.")
	for _, dir := range []string{first, second} {
		git(t, dir, "remote", "add", "origin", "https://git.example.com/acme/lantern")
	}
	d.Remember(in(second), "Okapis are shy.")
	assert.Contains(t, d.Ask(in(first), "zebra stripes"), "cached")
}

func TestAProjectSticksToItsSession(t *testing.T) {
	d, one, other := Start(t), t.TempDir(), t.TempDir()
	project := func(where api.Where) string {
		where.SessionKey = "s"
		return d.Recall(api.RecallRequest{Where: where, Query: "zebra"}).Project.Name
	}
	assert.Equal(t, filepath.Base(one), project(in(one)))
	assert.Equal(t, filepath.Base(one), project(api.Where{}))
	d.Restart()
	assert.Equal(t, filepath.Base(one), project(in(one, "sub")))
	assert.Equal(t, filepath.Base(other), project(in(other)))

	d.Tool("remnic_recall", Object{"sessionKey": "s", "projectTag": "guessed", "query": "zebra"})
	assert.Equal(t, filepath.Base(other), project(in(other)))

	Call[api.BindReply](d, http.MethodPost, "/coding-context", In("named", "s"))
	assert.Equal(t, "named", project(in(one)))
	assert.Equal(t, "codingContext", d.Refusal(http.MethodPost, "/coding-context", Object{"sessionKey": "s"}).Details[0].Field)
	Call[api.BindReply](d, http.MethodPost, "/coding-context", Object{"sessionKey": "s", "codingContext": nil})
	assert.Equal(t, "global", project(api.Where{}))
}

func TestNoPathLeadsToAnotherProject(t *testing.T) {
	d := Start(t)
	id := d.Remember(In("shop", ""), "Port is 7001.")
	d.Observe(In("shop", "pi:shop"), Talk("The port is 7001 here.")...)
	d.Observe(api.Where{SessionKey: "pi:nowhere"}, Talk("With no project, the port is 7001 too.")...)
	d.Remember(api.Where{Namespace: "work"}, "Port is 7001 at work.")
	d.Remember(In("blog", ""), "Port is 7002.")
	d.Remember(api.Where{}, "Use British spelling.")
	require.Contains(t, d.Ask(In("shop", "pi:reader"), "port"), "7001")

	var seen string
	for _, route := range []string{"/memories", "/memories/" + id, "/memories/" + id + "/timeline"} {
		seen += d.Send(http.MethodGet, api.Prefix+route+"?projectTag=blog&status=all", "").Body
	}
	for _, route := range []string{"/recall/explain", "/recall", "/memories/search", "/lcm/search"} {
		for _, extra := range []string{"", `,"sessionPrefix":"pi:"`, `,"mode":"full","topK":1,"disclosure":"raw","includeDebug":true`} {
			seen += d.Send(http.MethodPost, api.Prefix+route, `{"projectTag":"blog","query":"port spelling"`+extra+`}`).Body
		}
	}
	for _, tool := range []string{"recall_explain", "memory_last_recall", "recall", "memory_search", "memory_get", "memory_timeline", "lcm_search", "memory_update", "memory_forget"} {
		seen += d.Tool("remnic_"+tool, Object{"projectTag": "blog", "sessionKey": "pi:reader", "query": "port", "memoryId": id, "category": "rule"}).Text
	}
	assert.NotRegexp(t, `\b7001\b`, seen)
	assert.Contains(t, seen, "7002")
	assert.Contains(t, d.Ask(In("blog", ""), "which spelling?"), "British")

	assert.Equal(t, "input_error", d.Refusal(http.MethodPost, "/memories", api.StoreRequest{Where: In("blog", ""), Content: "x", Supersedes: id}).Code)
	assert.Contains(t, d.Ask(In("shop", ""), "port"), "saved fact, "+id, "it was neither changed nor forgotten")
	assert.Contains(t, d.Tool("remnic_lcm_search", Object{"projectTag": "blog", "query": "port", "searchScope": "all"}).Text, "user in shop")
}

func TestANameIsTheSameHoweverItsAccentsAreTyped(t *testing.T) {
	d := Start(t)
	d.Remember(api.Where{Namespace: "w\u00f6rk", ProjectTag: "Caf\u00e9"}, "Zebra stripes are cached.")
	assert.Contains(t, d.Ask(api.Where{Namespace: " wo\u0308rk", ProjectTag: "cafe\u0301"}, "zebra stripes"), "cached")
}
