package lcm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"remnic/internal/api"
	"remnic/internal/index"
	"remnic/internal/scope"
	"remnic/internal/store"
	"remnic/internal/text"
)

const (
	defaultLimit = 10
	excerptBytes = 1000
	// spareMatches are read beyond the limit, since holding the query verbatim may lift one into it.
	spareMatches  = 30
	verbatimBoost = 2
)

type match struct {
	seq     int64
	score   float64
	focus   text.Span
	project string
}

// Search finds messages by their words. Unlike recall it has no floor, and
// treats tool output and the caller's own session like anything else.
func (s Service) Search(ctx context.Context, sc scope.Scope, request api.ArchiveSearchRequest) (api.ArchiveSearchReply, error) {
	reach := cmp.Or(request.SearchScope, api.SearchProject)
	// In a tool call the session key is the caller, not what to search.
	if request.SearchScope == "" && sc.Session.Key != "" && !sc.Caller.Model {
		reach = api.SearchSession
	}
	reply := api.ArchiveSearchReply{Query: request.Query, Namespace: sc.Namespace, SearchScope: reach, LCMEnabled: true}
	projects, err := s.projects(ctx, sc, reach)
	if err != nil {
		return reply, err
	}
	indexes, _, err := s.Indexes.Open(ctx, index.ArchivesOf(projects...))
	if err != nil {
		return reply, err
	}
	limit := api.Or(request.Limit, defaultLimit)
	search := index.Begin(indexes)
	search.Run(index.Parse(request.Query), index.Even)
	best := index.NewBest[match](limit + spareMatches)
	for _, part := range search.Parts {
		project := part.Project.Wire().Name
		for _, turn := range within(part, sc, reach, request.SessionPrefix) {
			if score := float64(part.Hits[turn.Doc].Score); score > 0 {
				best.Offer(match{turn.Seq, score, part.Focus(turn.Doc).Span(), project}, score, turn.Seq)
			}
		}
	}
	weights := search.Weights()
	search.Close()

	reply.Results, err = s.read(ctx, best.Items(), request.Query, weights, limit)
	reply.Count = len(reply.Results)
	return reply, err
}

func (s Service) projects(ctx context.Context, sc scope.Scope, reach string) ([]store.Project, error) {
	switch reach {
	case api.SearchAll:
		return s.Store.Projects(ctx, sc.Namespace)
	case api.SearchSession:
		// A session may have begun before it named its project.
		return sc.Readable(), sc.RequireSession()
	}
	return []store.Project{sc.Project}, nil
}

// within lists the turns that are in reach.
func within(part *index.Matches, sc scope.Scope, reach, sessionPrefix string) []index.Placement {
	var turns []index.Placement
	switch {
	case reach == api.SearchSession:
		return part.TurnsOf(sc.Session.ID)
	case sessionPrefix != "":
		for _, session := range part.Sessions {
			if strings.HasPrefix(session.Key, sessionPrefix) {
				turns = append(turns, session.Turns...)
			}
		}
	default:
		for _, doc := range part.Found {
			turns = append(turns, index.Placement{Doc: doc, Seq: part.Docs[doc].Seq})
		}
	}
	return turns
}

func (s Service) read(ctx context.Context, matches []match, query string, weights map[text.Term]float64, limit int) ([]api.ArchiveHit, error) {
	seqs := make([]int64, len(matches))
	for i, m := range matches {
		seqs[i] = m.seq
	}
	turns, err := s.Store.Turns(ctx, seqs)
	if err != nil {
		return nil, err
	}
	verbatim := strings.TrimSpace(query)
	for i, m := range matches {
		if at := strings.Index(turns[m.seq].Text, verbatim); at >= 0 {
			matches[i].score *= verbatimBoost
			matches[i].focus = text.Span{Start: at, End: at + len(verbatim)}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return cmp.Compare(y.score, x.score) })

	var hits []api.ArchiveHit
	shown := map[int64]bool{} // Forks share messages.
	for _, m := range matches {
		if turn := turns[m.seq]; len(hits) < limit && !shown[turn.MessageSeq] {
			shown[turn.MessageSeq] = true
			hits = append(hits, api.ArchiveHit{
				ID: turn.PublicID(), SessionID: turn.SessionKey, TurnIndex: turn.Position, MessageID: turn.ClientID, Project: m.project,
				Role: turn.Role, Kind: string(turn.Kind), Source: turn.Source(), ToolName: turn.Tool, Created: turn.At,
				Content: text.Excerpt(turn.Text, m.focus, excerptBytes, weights), Score: m.score,
			})
		}
	}
	return hits, nil
}
