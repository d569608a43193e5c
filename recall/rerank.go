package recall

import (
	"context"
	"os"
	"slices"
	"strconv"

	"remnic/internal/model"
	"remnic/internal/store"
	"remnic/internal/text"
)

func knob(name string, v int) int {
	if s := os.Getenv(name); s != "" {
		v, _ = strconv.Atoi(s)
	}
	return v
}

var (
	rerankQueryBytes   = knob("K_Q", 240)
	rerankPassageBytes = knob("K_P", 420)
	rerankCauseBytes   = knob("K_C", 0)
)

// logitRange brings the reranker's scores to the size of the other signals.
const logitRange = 10

// rerank has the cross-encoder read the best few candidates beside the query.
func rerank(ctx context.Context, reranker model.Reranker, count int, p plan, found *findings) error {
	var chosen []*candidate
	var passages []string
	for _, c := range found.candidates {
		if len(chosen) < count && !c.ownTurn && c.leftOut == "" {
			passage := store.Attributed(c.speaker, c.excerpt(rerankPassageBytes, found.termWeights))
			if rerankCauseBytes > 0 && c.causeText != "" && len(passage) < rerankPassageBytes-60 {
				n := min(rerankCauseBytes, rerankPassageBytes-len(passage))
				cause := text.Excerpt(c.causeText, text.Span{Start: len(c.causeText), End: len(c.causeText)}, n, nil)
				if knob("K_AFTER", 0) == 1 {
					passage = passage + "\n" + cause
				} else {
					passage = cause + "\n" + passage
				}
			}
			chosen, passages = append(chosen, c), append(passages, passage)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	logits, err := reranker.Score(ctx, text.Excerpt(p.query, text.Span{End: len(p.query)}, rerankQueryBytes, found.termWeights), passages)
	if err != nil {
		return err
	}
	sorted := slices.Sorted(slices.Values(logits))
	for i, c := range chosen {
		c.values[sigReranked], c.values[sigReranker] = 1, float64(logits[i]-sorted[len(sorted)/2])/logitRange
	}
	found.bestLogit, found.weights = float64(sorted[len(sorted)-1]), fitted()[byReranker]
	found.sort()
	return nil
}
