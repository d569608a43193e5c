package redact_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"remnic/internal/redact"
)

const (
	samples = 100
	// A random value can look like a word or like code by chance, so each kind may miss a little.
	minCaught = 0.98
)

// assertCaught checks that just the secret goes, both in plain text and inside a tool call.
func assertCaught(t *testing.T, shape string, settings ...string) {
	t.Helper()
	r := seeded(t.Name()[strings.IndexByte(t.Name(), '/'):])
	var missed []string
	for i := range samples {
		setting := settings[i%len(settings)]
		text := strings.Replace(setting, "§", expand(r, shape), 1)
		want := strings.Replace(setting, "§", "[redacted]", 1)
		if got := redact.Text(text); got != want {
			missed = append(missed, text+" => "+got)
		}
		if got := redact.Text(inToolCall(text)); got != inToolCall(want) {
			missed = append(missed, inToolCall(text)+" => "+got)
		}
	}
	t.Logf("missed %d of %d", len(missed), 2*samples)
	assert.GreaterOrEqual(t, 1-float64(len(missed))/(2*samples), minCaught, "%q", missed[:min(len(missed), 3)])
}

func TestShapedTokens(t *testing.T) {
	for name, shape := range shapedTokens {
		t.Run(name, func(t *testing.T) { assertCaught(t, shape, tokenSettings...) })
	}
}

func TestSecretsKnownBySetting(t *testing.T) {
	for name, kind := range settingSecrets {
		t.Run(name, func(t *testing.T) { assertCaught(t, kind.shape, kind.setting) })
	}
}

var harmless = []string{
	"", "The token is read from API_TOKEN.", "The password is stored in the keychain.", "The password is required.",
	"the password is base64-encoded", "the second pass is 3x faster", "Use a Bearer token for authentication.",
	"commit {hex:40}", "sourcegraph fixed it in {hex:40}", "the key commit is {hex:40}", "sha256:{hex:64}",
	`{"sessionKey":"{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"}`, "cache_key: {hex:40}", `"key": "{hex:32}"`,
	`"nextPageToken": "{alnum:40}"`, "golang.org/x/oauth2 v0.1.0 h1:{b64:43}=", "author: {hex:40}",
	`password = os.Getenv("X")`, "token: string", "  password: string\n", "password: str = None", "Password string `json:\"password\"`",
	"Password: cfg.Password,", "connect(password=password)", "self.token = token", "token := oauth2Token",
	"credential: X509Credential | undefined;", "this.secret = toUint8Array(secret);", "apiKey: process.env.API_KEY,",
	`if password == "" {`, `fmt.Print("Password: ")`, `log("password: " + p + " set")`, `"password": "Enter your password"`,
	`req.Header.Set("Authorization", "Bearer "+token)`, "Authorization: Bearer $TOKEN", "Authorization: Bearer <token>",
	"API_KEY=your-api-key-here", "DB_PASSWORD=${DB_PASSWORD}", "DB_PASSWORD=\nDB_HOST=db1", "PASSWORD=********", "TOKEN=$(cat f)",
	"token: ${{ secrets.GITHUB_TOKEN }}", "ghp_" + strings.Repeat("x", 36), "sk-ant-api03-...", "login <user> <password> [flags]",
	"PASSWORD_FILE=/run/secrets/db1", "PWD=/home/ann/app2", "max_tokens=4096", "input_tokens: 12345678", "--- PASS: TestV2Login (0.00s)",
	"postgres://user:password@localhost/db", "postgres://app:${PW}@db/app", "http://localhost:8080/@ann", "git@h.example:a/b.git",
	"mkdir -p build2", "mysql -u root -p app", "docker run --name mysql -p 3306:3306 mysql", "fastcgi_pass php:9000;",
	"GET /etc/passwd HTTP/1.1", "docker login --password-stdin r2.example", "Set-Cookie: theme=dark; Path=/",
	"It starts with -----BEGIN " + "PRIVATE KEY----- and goes on.", pem("CERTIFICATE", ""), "ssh-ed25519 {b64:68} ann@h",
	"password:\n  minLength8: true", "secret:\n  \"v1beta2x\": 1",
	"data:image/png;base64,{b64:20000}", "\xff\xfe\x00 C:\\new\\table\\",
}

func TestHarmlessTextIsKept(t *testing.T) {
	r := seeded("harmless")
	for _, shape := range harmless {
		text := expand(r, shape)
		assert.Equal(t, text, redact.Text(text))
		assert.Equal(t, inToolCall(text), redact.Text(inToolCall(text)))
	}
}

func TestPrivateSpans(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"inline":                {"a <private>door code 5521</private> b", "a [private] b"},
		"any case, many lines":  {"a <PRIVATE>x\n\ny</Private > b", "a [private] b"},
		"nested":                {"<private>a<private>b</private>c</private>d", "[private]d"},
		"two":                   {"<private>a</private> b <private>c</private>", "[private] b [private]"},
		"escaped":               {`{"t":"a \u003cprivate\u003ex\u003c\/private\u003e b"}`, `{"t":"a [private] b"}`},
		"misspelt closer":       {"a <private>x\n\ny</privat> b", "a [private] b"},
		"closer lacks bracket":  {"a <private>x</private b", "a [private] b"},
		"closer lacks slash":    {"a <private>x\n\ny<private> b", "a [private]"},
		"unclosed":              {"a <private>x\n\ny", "a [private]"},
		"unclosed, opens line":  {"a\n<private> x\n\ny", "a\n[private]"},
		"unclosed outer":        {"a <private>x<private>y</private>z", "a [private]"},
		"unclosed in sentence":  {"Wrap it in <private> to\nhide it.\n\nNext.", "Wrap it in [private]\n\nNext."},
		"unclosed in a literal": {"s := \"<private>x\"\nreturn s", "s := \"[private]\nreturn s"},
		"mention, then use":     {"Use `<private>`.\n<private>x</private> b", "Use `<private>`.\n[private] b"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, redact.Text(c.text)) })
	}
}

func TestMentionsOfPrivateAreKept(t *testing.T) {
	for _, text := range []string{
		"Text in `<private>` is dropped.", "open, shut := \"<private>\", \"</private>\"", "The <private> tag hides text.",
		"a stray </private> here", "List<PrivateKey> keys",
	} {
		assert.Equal(t, text, redact.Text(text))
	}
}

func TestConcurrentUse(t *testing.T) {
	var wg sync.WaitGroup
	for name, shape := range shapedTokens {
		wg.Go(func() {
			redact.Warm()
			assert.Equal(t, "[redacted]", redact.Text(expand(seeded(name), shape)), name)
		})
	}
	wg.Wait()
}
