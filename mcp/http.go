package mcp

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"remnic/internal/api"
	"remnic/internal/operation"
	"remnic/internal/scope"
)

// Handler serves /mcp. callerOf finds who was authenticated for a request.
func Handler(ops *operation.Set, profile string, callerOf func(context.Context) scope.Caller) http.Handler {
	tools := newServer(profile, func(t tool) server.ToolHandlerFunc {
		return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			caller := callerOf(ctx)
			caller.Model = true
			arguments := withDefaults(request, map[string]string{"namespace": request.Header.Get("X-Engram-Namespace")})
			result, err := t.call(ctx, ops, caller, arguments)
			if err != nil {
				// A result, unlike a protocol error, reaches the model, which can then correct itself.
				return protocol.NewToolResultError(err.Error()), nil
			}
			return result, nil
		}
	})
	transport := server.NewStreamableHTTPServer(tools,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithMaxRequestBodyBytes(api.MaxBodyBytes),
		// Its messages can quote a request.
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			w.WriteHeader(http.StatusNoContent) // There is no session to end.
			return
		}
		r.Header.Set("Content-Type", "application/json") // Upstream's clients need not say so.
		held := &heldResponse{ResponseWriter: w}
		transport.ServeHTTP(held, r)
		_, _ = w.Write(asUpstream(held.body.Bytes()))
	})
}

type heldResponse struct {
	http.ResponseWriter
	body bytes.Buffer
}

func (h *heldResponse) Write(data []byte) (int, error) { return h.body.Write(data) }

// asUpstream keeps two promises of upstream's protocol that MCP does not make: a
// tool's success says "isError": false, and an unknown tool is a failed call, not a protocol error.
func asUpstream(body []byte) []byte {
	var message, result map[string]jsontext.Value
	var failure protocol.JSONRPCErrorDetails
	switch {
	case api.Unmarshal(body, &message) != nil:
		return body
	case api.Unmarshal(message["error"], &failure) == nil && strings.HasSuffix(failure.Message, server.ErrToolNotFound.Error()):
		delete(message, "error")
		message["result"], _ = protocol.NewToolResultError(failure.Message).MarshalJSON()
	case api.Unmarshal(message["result"], &result) == nil && result["content"] != nil && result["isError"] == nil:
		result["isError"] = jsontext.Value("false")
		message["result"], _ = api.Marshal(result)
	default:
		return body
	}
	body, _ = api.Marshal(message) // It holds only what was just decoded or encoded.
	return body
}
