package redact

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// Rules compile on first use, so this is what catches a bad pattern after an upgrade of gitleaks.
func TestEveryRuleCompiles(t *testing.T) {
	require.Greater(t, len(gitleaksRules()), 200)
	for _, spec := range slices.Concat(gitleaksRules(), ownRules) {
		assert.NotEmpty(t, spec.Keywords, spec.ID)
		assert.NotPanics(t, func() { lazyRule(spec)() }, spec.ID)
	}
}

func TestAdaptationsStillApply(t *testing.T) {
	for _, edit := range ruleEdits {
		assert.Positive(t, strings.Count(gitleaks.DefaultConfig, edit.from), edit.from)
	}
	for _, id := range skippedRules {
		assert.Equal(t, 1, strings.Count(gitleaks.DefaultConfig, `id = "`+id+`"`), id)
	}
}
