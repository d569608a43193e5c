package redact

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// ruleSpec describes one shape of token, in the terms of gitleaks' configuration file.
type ruleSpec struct {
	ID          string
	Regex       string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Path        string
	Allowlists  []struct{ Regexes []string }
}

// ownRules cover tokens that gitleaks lacks, or knows at one exact length only.
var ownRules = []ruleSpec{
	{ID: "remnic", Keywords: []string{"remnic_"}, Regex: `remnic_[a-z]{2}_[0-9a-f]{48}`},
	{ID: "sk", Keywords: []string{"sk-"}, Entropy: 3, Regex: `\bsk-(?:(?:ant-[a-z]{3,5}\d\d|proj|svcacct|admin|or-v1|lf)-[\w-]{20,200}|[A-Za-z0-9]{32,200})`},
	{
		ID:       "prefixed",
		Keywords: []string{"gsk_", "xai-", "whsec_", "r8_", "sbp_", "hf_", "lsv2_", "tvly-", "pcsk_", "ghp_", "gho_", "ghs_"},
		Entropy:  3,
		Regex:    `\b(?:gsk_|xai-|whsec_|r8_|sbp_|hf_|lsv2_(?:pt|sk)_|tvly-(?:dev-|prod-)?|pcsk_\w{5,8}_|gh[pos]_)[A-Za-z0-9]{24,100}`,
	},
	{
		ID:       "prefixed-base64url",
		Keywords: []string{"gocspx-", "ya29.", "dckr_pat_", "nvapi-", "sb_secret_", "tskey-", "figd_", "github_pat_"},
		Entropy:  3.8,
		Regex:    `\b(?:GOCSPX-|ya29\.(?:c\.)?|dckr_pat_|nvapi-|sb_secret_|tskey-|figd_|github_pat_)[\w-]{24,100}`,
	},
	{ID: "google-refresh", Keywords: []string{"1//0"}, Entropy: 4, Regex: `\b1//0[\w-]{40,100}`},
	{ID: "telegram", Keywords: []string{":aa"}, Entropy: 3.5, Regex: `\d{8,12}:AA[\w-]{33}`},
	{ID: "discord-webhook", Keywords: []string{"/api/webhooks/"}, Entropy: 3.5, Regex: `/api/webhooks/\d{17,20}/([\w-]{60,80})`},
	{ID: "url-signature", Keywords: []string{"sig=", "signature="}, Entropy: 3, Regex: `(?i)[?&;-](?:sig|signature)=([\w%+/=-]{32,700})`},
}

// skippedRules are gitleaks rules that other code here replaces, or that match only the start of a token.
var skippedRules = []string{"generic-api-key", "private-key", "curl-auth-header", "curl-auth-user", "jwt-base64"}

// ruleEdits adapt patterns written for source files to running text.
var ruleEdits = []struct{ from, to string }{
	// Matching the start of a variable's name adds nothing but time.
	{`[\w.-]{0,50}?`, ``},
	// In prose and URLs any punctuation can border a token.
	{`(?:[\x60'"\s;]|\\[nr]|$)`, `(?:\W|$)`},
	{`(?:^|[\\'"\x60\s>=:(,)])`, `(?:^|\W)`},
	{`(?:$|[\\'"\x60\s<),])`, `(?:\W|$)`},
	// Forty bare hex digits are far more often a commit than a Sourcegraph token.
	{`|[a-fA-F0-9]{40})`, `)`},
}

// gitleaksRules reads the default configuration directly: gitleaks' own loader compiles every pattern at once.
func gitleaksRules() []ruleSpec {
	var config struct{ Rules []ruleSpec }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(fmt.Errorf("read the embedded gitleaks rules: %w", err))
	}
	rules := slices.DeleteFunc(config.Rules, func(r ruleSpec) bool {
		return r.Path != "" || slices.Contains(skippedRules, r.ID)
	})
	for i := range rules {
		for _, edit := range ruleEdits {
			rules[i].Regex = strings.ReplaceAll(rules[i].Regex, edit.from, edit.to)
		}
	}
	return rules
}

// maxReach is the longest match assumed of a pattern that sets no bound itself.
const maxReach = 8 << 10

// rule is a compiled ruleSpec.
type rule struct {
	pattern    *regexp.Regexp
	allowed    []*regexp.Regexp
	group      int
	minEntropy float64
	reach      int // how far from its keyword a match can extend
}

// lazyRule compiles on first call, since most rules never meet their keyword.
func lazyRule(spec ruleSpec) func() *rule {
	return sync.OnceValue(func() *rule {
		r := &rule{pattern: regexp.MustCompile(spec.Regex), group: spec.SecretGroup, minEntropy: spec.Entropy, reach: maxReach}
		if tree, err := syntax.Parse(spec.Regex, syntax.Perl); err == nil {
			r.reach = longestMatch(tree)
		}
		for _, list := range spec.Allowlists {
			for _, pattern := range list.Regexes {
				r.allowed = append(r.allowed, regexp.MustCompile(pattern))
			}
		}
		return r
	})
}

func longestMatch(re *syntax.Regexp) int {
	sum, longest := 0, 0
	for _, sub := range re.Sub {
		n := longestMatch(sub)
		sum, longest = sum+n, max(longest, n)
	}
	switch {
	case re.Op == syntax.OpStar, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Max < 0:
		return maxReach
	case re.Op == syntax.OpRepeat:
		return min(sum*re.Max, maxReach)
	case re.Op == syntax.OpLiteral:
		return len(re.Rune)
	case re.Op == syntax.OpAlternate:
		return longest
	}
	return min(max(sum, 1), maxReach)
}

// appendMatches adds the secrets that the rule finds in one window.
func (r *rule) appendMatches(spans []span, v *view, window span) []span {
	text := v.text[window.start:window.end]
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := r.secretIn(match)
		if r.accepts(text[start:end]) {
			// Issuers lengthen their tokens, and a pattern with a fixed count would leave the tail.
			spans = append(spans, span{window.start + start, v.skip(window.start+end, wordBytes, maxTokenTail)})
		}
	}
	return spans
}

const (
	maxTokenTail = 512
	minSecretLen = 10
)

// secretIn picks the rule's group, or the first that is long enough to be a secret, or the whole match.
func (r *rule) secretIn(match []int) (start, end int) {
	for i := 2 * max(r.group, 1); i < len(match); i += 2 {
		if match[i+1]-match[i] >= minSecretLen {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// tokenPlaceholders are long enough that no real token holds one by chance.
var tokenPlaceholders = []string{"xxxxxxxx", "example", "placeholder", "your-", "your_"}

func (r *rule) accepts(secret string) bool {
	return entropy(secret) > max(r.minEntropy, 1) && !containsAny(strings.ToLower(secret), tokenPlaceholders) &&
		!slices.ContainsFunc(r.allowed, func(re *regexp.Regexp) bool { return re.MatchString(secret) })
}
