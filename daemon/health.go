package daemon

import (
	"context"
	"slices"

	"remnic/internal/api"
	"remnic/internal/scope"
	"remnic/internal/store"
)

// health resolves no scope, since it has to answer when the store cannot.
func (d *Daemon) health(ctx context.Context, _ scope.Caller, where api.Where) (api.HealthReply, error) {
	if err := api.Validate(where); err != nil {
		return api.HealthReply{}, err
	}
	namespace := scope.NamespaceOf(where)
	// A count that fails shows up among the faults.
	archive, _ := d.store.ArchiveStats(ctx, namespace)
	memories, _ := d.store.CountMemories(ctx, store.MemoryFilter{Namespace: namespace, Status: api.StatusActive})
	models, unembedded, fault := d.embedder.Status(ctx)
	faults := d.store.Faults()
	if fault != nil {
		faults = append(faults, *fault)
	}
	return api.HealthReply{
		OK: len(faults) == 0, Degraded: len(faults) > 0, Faults: faults, Warnings: d.warnings, Version: d.Version,
		MemoryDir: d.config.Home, NamespacesEnabled: true, DefaultNamespace: api.DefaultNamespace, SearchBackend: "builtin",
		Namespace: namespace, Memories: int64(memories), Messages: archive.TotalTurns, Sessions: archive.Sessions,
		Models: models, Pending: d.indexes.Pending() + unembedded, StoreBytes: d.store.Bytes(), LastWriteAt: d.store.LastWrite(),
	}, nil
}

func (d *Daemon) writable(sc scope.Scope, op string) api.WritableReply {
	reply := api.WritableReply{Namespace: sc.Namespace}
	switch {
	case op != "" && op != "observe" && op != "memory_store":
		reply.Reason = "unsupported"
	case slices.ContainsFunc(d.store.Faults(), func(fault api.Fault) bool { return fault.Area == store.Writing }):
		reply.Reason = "not_writable"
	default:
		reply.OK = true
	}
	return reply
}
