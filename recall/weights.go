package recall

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"sync"

	"remnic/internal/api"
)

// weightsFile is written by "go run ./bench fit". A ranking score is log-odds:
// a lead of 1 makes a candidate about e times as likely to be the one wanted.
//
//go:embed weights.json
var weightsFile []byte

// Each stage that runs has weights of its own, fitted with the stages before it.
const (
	byWords    = "words"
	byMeaning  = "meaning"
	byReranker = "reranker"
)

// weights turn signals into a score, and clues into the odds that anything is relevant.
type weights struct {
	name    string
	signals values
	clues   [clueCount]float64
}

var fitted = sync.OnceValue(func() map[string]*weights {
	var file map[string]struct {
		Signals map[string]float64 `json:"signals"`
		Clues   map[string]float64 `json:"clues"`
	}
	if err := api.Unmarshal(weightsFile, &file); err != nil {
		panic(err)
	}
	all := map[string]*weights{}
	for name, set := range file {
		w := &weights{name: name}
		for i, signalName := range signalNames {
			w.signals[i] = set.Signals[signalName] + chosenWeights[signal(i)]
		}
		for i, clueName := range clueNames {
			w.clues[i] = set.Clues[clueName]
		}
		all[name] = w
	}
	return all
})

func dot(values, weights []float64) (sum float64) {
	for i, value := range values {
		sum += value * weights[i]
	}
	return sum
}

func (w *weights) score(v *values) float64 { return dot(v[:], w.signals[:]) }

// shares spells out the terms of dot that are not zero, the weightiest first.
func shares(names []string, values, weights []float64) []api.Signal {
	var list []api.Signal
	for i, value := range values {
		if value != 0 {
			list = append(list, api.Signal{Name: names[i], Value: value, Share: value * weights[i]})
		}
	}
	slices.SortStableFunc(list, func(x, y api.Signal) int { return cmp.Compare(math.Abs(y.Share), math.Abs(x.Share)) })
	return list
}
