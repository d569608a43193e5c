package redact_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"remnic/internal/redact"
)

// hostileUnits each make some scanner start again at every repeat.
var hostileUnits = []string{
	"password", "password=", `password="`, "password is ", "token:", "key=a(", "a://b:", "Cookie:a=", "Authorization: Bearer ",
	"<private>", "a <private> ", `"<private>a`, "</private>", `\`, `key=\\\\\\\\`, "curl ", "curl -u ", "mysql", "@tcp(", "ghp_", "sk-1a", "ey1A.", "okta1=",
	"-----BEGIN " + "PRIVATE KEY-----", "LS0tLS1CRUdJTi", "DB_PASSWORD=hunter2x ", `token="` + strings.Repeat("a1", 70) + "\n", "{b64:65536}",
}

func repeated(unit string, size int) string {
	unit = expand(seeded("hostile"), unit)
	return strings.Repeat(unit, size/len(unit)+1)
}

func fastest(text string) time.Duration {
	best := time.Hour
	for range 2 {
		start := time.Now()
		redact.Text(text)
		best = min(best, time.Since(start))
	}
	return best
}

func TestTimeIsLinearOnHostileText(t *testing.T) {
	const size, factor = 16 << 10, 16
	for _, unit := range hostileUnits {
		small, large := fastest(repeated(unit, size)), fastest(repeated(unit, factor*size))
		// Quadratic time would cost factor² as much; the slack is for a busy machine.
		assert.Less(t, large, 5*factor*small+100*time.Millisecond, "%.40q", unit)
	}
}

func BenchmarkTranscript(b *testing.B) {
	lines := []string{
		"The handler reads the token from the request and passes it to the session store.\n",
		"func (s *Store) Lookup(ctx context.Context, key string) (*Entry, error) {\n",
		"\tif err := s.db.QueryRowContext(ctx, query, key).Scan(&entry.ID); err != nil {\n",
		"--- PASS: TestLookupMissingEntry (0.01s)\n", "commit {hex:40}\n", "internal/store/lookup_test.go:{digit:3}: ok\n",
		inToolCall(`go test ./... -run "TestLookup" && git status`) + "\n",
	}
	r := seeded("transcript")
	messages, size := make([]string, 200), 0
	for i := range messages {
		for range 1 + r.IntN(60) {
			messages[i] += expand(r, lines[r.IntN(len(lines))])
		}
		if i%50 == 0 {
			messages[i] += expand(r, "GITHUB_TOKEN=ghp_{alnum:36}\n")
		}
		size += len(messages[i])
	}
	b.SetBytes(int64(size))
	redact.Warm()
	for b.Loop() {
		for _, message := range messages {
			redact.Text(message)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, unit := range hostileUnits {
		b.Run(unit[:min(len(unit), 24)], func(b *testing.B) {
			text := repeated(unit, 6<<20)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact.Text(text)
			}
		})
	}
}
