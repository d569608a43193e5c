// Package operation lists what the daemon can do, as typed functions. HTTP and
// MCP are thin doors onto this one list. Each function checks its request and
// resolves its scope before any work, so no door can skip either.
package operation

import (
	"context"

	"remnic/internal/api"
	"remnic/internal/scope"
)

// Func is one operation.
type Func[Request, Reply any] func(context.Context, scope.Caller, Request) (Reply, error)

// Set is every operation.
type Set struct {
	Health   Func[api.Where, api.HealthReply]
	Writable Func[api.WritableRequest, api.WritableReply]
	Bind     Func[api.BindRequest, api.BindReply]
	Observe  Func[api.ObserveRequest, api.ObserveReply]

	Recall  Func[api.RecallRequest, api.RecallReply]
	Xray    Func[api.XrayRequest, api.XrayReply]
	Explain Func[api.Where, api.ExplainReply]

	Save           Func[api.StoreRequest, api.StoreReply]
	List           Func[api.ListRequest, api.ListReply]
	Get            Func[api.MemoryRequest, api.MemoryReply]
	Timeline       Func[api.TimelineRequest, api.TimelineReply]
	Edit           Func[api.EditRequest, api.MemoryReply]
	Forget         Func[api.MemoryRequest, api.MemoryReply]
	SearchMemories Func[api.MemorySearchRequest, api.MemorySearchReply]

	SearchArchive Func[api.ArchiveSearchRequest, api.ArchiveSearchReply]
	Flush         Func[api.FlushRequest, api.FlushReply]
	Record        Func[api.RecordRequest, api.RecordReply]
	Checkpoint    Func[api.CheckpointRequest, api.CheckpointReply]
	ArchiveStatus Func[api.Where, api.ArchiveStatusReply]
}

// New makes an operation of work. Once it succeeds, its project sticks to its session.
func New[Request interface{ Place() api.Where }, Reply any](
	scopes *scope.Resolver, work func(context.Context, scope.Scope, Request) (Reply, error),
) Func[Request, Reply] {
	return func(ctx context.Context, caller scope.Caller, request Request) (reply Reply, err error) {
		if err := api.Validate(request); err != nil {
			return reply, err
		}
		sc, err := scopes.Resolve(ctx, caller, request.Place())
		if err != nil {
			return reply, err
		}
		if reply, err = work(ctx, sc, request); err == nil {
			scopes.Stick(sc)
		}
		return reply, err
	}
}
