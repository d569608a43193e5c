package daemon

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"remnic/internal/api"
	"remnic/internal/operation"
	"remnic/mcp"
)

func (d *Daemon) routes(ops *operation.Set) http.Handler {
	rest := chi.NewRouter()
	rest.Get("/live", func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, api.LiveReply{OK: true, Ready: true})
	})
	rest.Get("/health", serve(ops.Health))
	rest.Get("/namespace/writable", serve(ops.Writable))
	rest.Post("/coding-context", serve(ops.Bind))
	rest.Post("/observe", serve(ops.Observe))

	rest.Post("/recall", serve(ops.Recall))
	rest.Get("/recall/xray", serve(ops.Xray))
	rest.Post("/recall/xray", serve(ops.Xray))
	rest.Post("/recall/explain", serve(ops.Explain))

	rest.Post("/memories", serve(ops.Save))
	rest.Get("/memories", serve(ops.List))
	rest.Post("/memories/search", serve(ops.SearchMemories))
	rest.Get("/memories/{memoryId}", serve(ops.Get))
	rest.Patch("/memories/{memoryId}", serve(ops.Edit))
	rest.Delete("/memories/{memoryId}", serve(ops.Forget))
	rest.Get("/memories/{memoryId}/timeline", serve(ops.Timeline))

	rest.Post("/lcm/search", serve(ops.SearchArchive))
	rest.Post("/lcm/compaction/flush", serve(ops.Flush))
	rest.Post("/lcm/compaction/record", serve(ops.Record))
	rest.Get("/lcm/status", serve(ops.ArchiveStatus))

	rest.Post("/daemon/stop", d.serveStop)

	root := chi.NewRouter()
	root.Use(logged, sameMachine, d.authenticated, limitedBody)
	root.NotFound(noSuchRoute)
	root.MethodNotAllowed(noSuchRoute)
	root.Mount(api.Prefix, rest)
	root.Mount("/remnic/v1", rest)
	root.Handle("/mcp", mcp.Handler(ops, d.config.MCPProfile, callerOf))
	return root
}

func noSuchRoute(w http.ResponseWriter, r *http.Request) {
	refuse(w, api.NotFound("there is no route %s %s", r.Method, r.URL.Path))
}

func (d *Daemon) serveStop(w http.ResponseWriter, r *http.Request) {
	if callerOf(r.Context()).Name != cliCaller {
		refuse(w, api.Errorf(http.StatusForbidden, "forbidden", "only the CLI may stop the daemon: remnic daemon stop"))
		return
	}
	send(w, http.StatusOK, api.LiveReply{OK: true})
	d.stop(nil)
}
