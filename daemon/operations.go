package daemon

import (
	"context"

	"remnic/internal/api"
	"remnic/internal/memory"
	"remnic/internal/operation"
	"remnic/internal/redact"
	"remnic/internal/scope"
	"remnic/lcm"
	"remnic/observe"
	"remnic/recall"
)

func (d *Daemon) operations() *operation.Set {
	scopes := scope.NewResolver(d.store)
	recaller := recall.NewService(d.store, d.indexes, d.embedder, d.models, d.config)
	memories := memory.Service{Store: d.store}
	archive := lcm.Service{Store: d.store, Indexes: d.indexes, Scopes: scopes}

	// A session that announces itself will recall soon, so its project is loaded now.
	warm := func(sc scope.Scope) {
		recaller.Warm(sc)
		go redact.Warm()
	}
	return &operation.Set{
		Health: d.health,
		Writable: operation.New(scopes, func(_ context.Context, sc scope.Scope, request api.WritableRequest) (api.WritableReply, error) {
			return d.writable(sc, request.Op), nil
		}),
		Bind: operation.New(scopes, func(ctx context.Context, sc scope.Scope, request api.BindRequest) (api.BindReply, error) {
			warm(sc)
			return scopes.Bind(ctx, sc, request)
		}),
		Observe: operation.New(scopes, observe.Service{Store: d.store, Indexes: d.indexes}.Observe),

		Recall:  operation.New(scopes, recaller.Recall),
		Xray:    operation.New(scopes, recaller.Xray),
		Explain: operation.New(scopes, recaller.Explain),

		Save:           operation.New(scopes, memories.Save),
		List:           operation.New(scopes, memories.List),
		Get:            operation.New(scopes, memories.Get),
		Timeline:       operation.New(scopes, memories.Timeline),
		Edit:           operation.New(scopes, memories.Edit),
		Forget:         operation.New(scopes, memories.Forget),
		SearchMemories: operation.New(scopes, recaller.SearchMemories),

		SearchArchive: operation.New(scopes, archive.Search),
		Flush:         operation.New(scopes, archive.Flush),
		Record:        operation.New(scopes, archive.Record),
		Checkpoint:    operation.New(scopes, archive.Checkpoint),
		ArchiveStatus: operation.New(scopes, archive.Status),
	}
}
