// Package recall answers a prompt with what is known that bears on it, or with nothing.
//
// It plans (terms, dates, speakers), gathers from the memories and the archive
// of one project, ranks each message together with its surroundings, and packs
// the best into a budget. A score is a weighted sum of named signals, and the
// explanation prints those same numbers, so the two cannot drift apart.
package recall

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"remnic/internal/api"
	"remnic/internal/config"
	"remnic/internal/index"
	"remnic/internal/scope"
	"remnic/internal/store"
	"remnic/internal/text"
)

// Service recalls, and remembers its latest recalls so that it can explain them.
type Service struct {
	store   *store.Store
	indexes *index.Catalog
	config  config.Config
	traces  *lru.Cache[traceKey, *api.Explanation]
}

// NewService makes a Service whose defaults come from cfg.
func NewService(s *store.Store, indexes *index.Catalog, cfg config.Config) *Service {
	traces, _ := lru.New[traceKey, *api.Explanation](maxTraces)
	return &Service{store: s, indexes: indexes, config: cfg, traces: traces}
}

// Warm starts loading what a recall in this scope will need.
func (s *Service) Warm(sc scope.Scope) {
	s.indexes.Warm(sourcesOf(sc, false))
	go text.WarmCounter()
}

func sourcesOf(sc scope.Scope, memoriesOnly bool) []index.Name {
	names := index.MemoriesOf(sc.Readable()...)
	if memoriesOnly {
		return names
	}
	return append(names, index.ArchivesOf(sc.Project)...)
}

// Recall finds what bears on a prompt.
func (s *Service) Recall(ctx context.Context, sc scope.Scope, request api.RecallRequest) (api.RecallReply, error) {
	started := time.Now()
	p := s.plan(sc, request)
	found, err := s.find(ctx, p)
	if err != nil {
		return api.RecallReply{}, err
	}
	packed := pack(p, found)

	reply := api.RecallReply{
		Query: request.Query, SessionKey: sc.Session.Key, Namespace: sc.Namespace, Project: sc.Project.Wire(),
		Context: packed.context, Tokens: text.CountTokens(packed.context), MemoryIDs: packed.ids, Count: len(packed.results),
		Partial: len(found.skipped) > 0, RecordedAt: api.Now(), TraceID: uuid.NewString(), PlannerMode: p.mode,
		Disclosure: cmp.Or(request.Disclosure, "chunk"),
		BudgetsApplied: api.Budgets{
			AppliedTopK: p.topK, RecallBudgetChars: p.budgetChars, MaxMemoryTokens: request.BudgetTokens,
			FinalContextChars: text.Chars(packed.context), Truncated: packed.truncated,
		},
	}
	reply.Results, reply.SourcesUsed = disclose(packed.results, reply.Disclosure)
	reply.LatencyMs = float64(time.Since(started).Microseconds()) / 1000
	explanation := explain(p, found, reply, request.IncludeDebug)
	s.keep(sc, explanation)
	if request.IncludeDebug {
		reply.Debug = explanation
	}
	return reply, nil
}

// SearchMemories ranks memories alone, with no floor.
func (s *Service) SearchMemories(ctx context.Context, sc scope.Scope, request api.MemorySearchRequest) (api.MemorySearchReply, error) {
	const defaultResults = 8
	p := s.plan(sc, api.RecallRequest{Query: request.Query})
	p.mode, p.topK, p.memoriesOnly = api.ModeFull, api.Or(request.MaxResults, defaultResults), true
	found, err := s.find(ctx, p)
	reply := api.MemorySearchReply{Query: request.Query, Namespace: sc.Namespace, Partial: len(found.skipped) > 0}
	for _, c := range found.candidates[:min(len(found.candidates), p.topK)] {
		reply.Results = append(reply.Results, api.MemoryHit{
			ID: c.ID, Path: c.Path, Source: c.Source, Created: c.Created, Score: c.Score, Snippet: c.excerpt(maxExcerptBytes, found.termWeights),
		})
	}
	reply.Count = len(reply.Results)
	return reply, err
}

// findings are the ranked candidates of one recall, with their text.
type findings struct {
	candidates []*candidate
	index.Reading
	termWeights map[text.Term]float64
	searched    int
	relevance   float64
	clues       [clueCount]float64
	// skipped says what was left undone, for time or for a fault.
	skipped []string
}

func (s *Service) find(ctx context.Context, p plan) (found findings, err error) {
	if p.mode == api.ModeNoRecall || p.topK == 0 {
		return found, nil
	}
	inTime, cancel := context.WithDeadline(ctx, p.deadline)
	defer cancel()
	indexes, complete, err := s.indexes.Open(inTime, sourcesOf(p.scope, p.memoriesOnly))
	if err != nil {
		return found, err
	}
	found = gather(p, indexes)
	if !complete {
		found.skipped = append(found.skipped, "the index was still loading, so newer text was not searched")
	}
	if found.candidates, err = s.read(ctx, found.candidates); err != nil {
		return findings{}, err
	}
	rankByText(p, found)
	found.clues = judge(found)
	found.relevance = 1 / (1 + math.Exp(-dot(found.clues[:], p.weights.clues[:])))
	return found, nil
}
