package recall

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPeriods(t *testing.T) {
	wednesday := time.Date(2026, 3, 18, 15, 0, 0, 0, time.UTC)
	for query, want := range map[string]string{
		"what broke yesterday":            "[2026-03-17 to 2026-03-17]",
		"the fix from 2026-03-04":         "[2026-03-04 to 2026-03-04]",
		"on 8 May, 2023 or June 1st 2024": "[2023-05-08 to 2023-05-08 2024-06-01 to 2024-06-01]",
		"in Sept 2025":                    "[2025-09-01 to 2025-09-30]",
		"in May":                          "[May 1 to May 31]",
		"on the 3rd of July":              "[July 3 to July 3]",
		"during 2024":                     "[2024-01-01 to 2024-12-31]",
		"three days ago":                  "[2026-03-15 to 2026-03-15]",
		"a couple of weeks ago":           "[2026-03-01 to 2026-03-07]",
		"the past 2 months":               "[2026-01-18 to 2026-03-18]",
		"last week":                       "[2026-03-09 to 2026-03-15]",
		"this month":                      "[2026-03-01 to 2026-03-18]",
		"last weekend":                    "[2026-03-14 to 2026-03-15]",
		"Last Wednesday":                  "[2026-03-11 to 2026-03-11]",
		"we may use port 4318 in the marketing app":              "[]",
		"2026-01-01 a\n2026-01-02 b\n2026-01-03 c\n2026-01-04 d": "[]",
	} {
		var got []string
		for _, named := range periodsIn(query, wednesday) {
			got = append(got, named.String())
		}
		assert.Equal(t, want, fmt.Sprint(got), query)
	}
}
