package daemon_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"remnic/daemon"
	. "remnic/daemon/daemontest"
	"remnic/internal/api"
	"remnic/internal/config"
	"remnic/internal/token"
)

func TestStrangersAndWebPagesAreKeptOut(t *testing.T) {
	d := Start(t)
	for _, path := range []string{api.Prefix + "/recall", api.Prefix + "/health", api.Prefix + "/live", "/mcp", "/unknown"} {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodOptions} {
			for _, authorization := range []string{"", "Bearer ", "Bearer wrong", "Basic " + d.Token} {
				response := d.Send(method, path, "{}", "Authorization", authorization)
				expect(t, response, 401, Object{"code": "unauthorized"})
				assert.Equal(t, "Bearer", response.Header.Get("WWW-Authenticate"))
			}
			for _, header := range [][]string{{"Origin", "https://site.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Host", "site.example"}, {"Host", "127.0.0.1.site.example"}} {
				response := d.Send(method, path, "{}", header...)
				expect(t, response, 403, Object{"code": "forbidden"})
				assert.Empty(t, response.Header.Get("Access-Control-Allow-Origin"))
			}
		}
	}
	for _, header := range [][]string{{"Origin", d.URL}, {"Host", "localhost:4318"}, {"Host", "[::1]:4318"}, {"Authorization", "bearer " + d.Token}} {
		response := d.Send(http.MethodGet, api.Prefix+"/health", "", header...)
		expect(t, response, 200, nil)
		assert.NotContains(t, response.Body, d.Token)
		assert.NotEmpty(t, response.Header.Get("X-Request-Id"))
	}
}

func TestTokens(t *testing.T) {
	d := Start(t, func(cfg *config.Config) { cfg.AuthToken = "made-up-operator-token" })
	status := func(method, route, secret string) int {
		return d.Send(method, api.Prefix+route, "", "Authorization", "Bearer "+secret).Status
	}
	tokens := token.File(d.Config.TokenFile())
	first, err := tokens.Generate("pi")
	require.NoError(t, err)
	assert.Regexp(t, `^remnic_pi_[0-9a-f]{48}$`, first)
	assert.Equal(t, 200, status(http.MethodGet, "/live", first))
	assert.Equal(t, 403, status(http.MethodPost, "/daemon/stop", first))
	stored, err := os.ReadFile(d.Config.TokenFile())
	require.NoError(t, err)
	assert.NotContains(t, string(stored), first[len("remnic_pi_"):])

	second, err := tokens.Generate("pi")
	require.NoError(t, err)
	assert.Equal(t, []int{401, 200}, []int{status(http.MethodGet, "/live", first), status(http.MethodGet, "/live", second)})
	_, err = tokens.Revoke("pi")
	require.NoError(t, err)
	assert.Equal(t, 401, status(http.MethodGet, "/live", second))
	assert.Equal(t, 200, status(http.MethodGet, "/live", "made-up-operator-token"))
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	cfg := config.Default(t.TempDir())
	cfg.Host = "0.0.0.0"
	_, err := daemon.Start(t.Context(), cfg)
	assert.ErrorContains(t, err, "not a loopback address")
}
