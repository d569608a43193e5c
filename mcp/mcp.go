// Package mcp offers the daemon's operations as MCP tools, over HTTP and through
// a stdio bridge.
//
// It keeps no sessions, so a bare JSON-RPC post works, a restart breaks no
// client and nothing piles up. Every tool can be called by any of its names, but
// only a few are listed, since each listed tool costs the model context.
package mcp

import (
	"context"
	"slices"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"remnic/internal/version"
)

// ProfileAll lists every tool. Any other profile lists those meant for agents.
const ProfileAll = "all"

const (
	listedPrefix = "remnic_"
	// Upstream's Pi extension, which sends this client id, may register only dotted names.
	upstreamPi   = "pi"
	dottedPrefix = "remnic."
)

var aliasPrefixes = []string{dottedPrefix, "engram.", "engram_"}

// AgentTools is the default tool list.
func AgentTools() []protocol.Tool { return listed("") }

func listed(profile string) []protocol.Tool {
	var list []protocol.Tool
	for _, t := range tools() {
		if t.forAgents || profile == ProfileAll {
			list = append(list, t.Tool)
		}
	}
	return list
}

// newServer serves the tools, each through the handler that handle makes for it.
func newServer(profile string, handle func(tool) server.ToolHandlerFunc) *server.MCPServer {
	hooks := &server.Hooks{}
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *protocol.CallToolRequest) {
		for _, prefix := range aliasPrefixes {
			if name, ok := strings.CutPrefix(request.Params.Name, prefix); ok {
				request.Params.Name = listedPrefix + name
			}
		}
	})
	list := listed(profile)
	hooks.AddAfterListTools(func(_ context.Context, _ any, request *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
		result.Tools = slices.Clone(list)
		if request.Header.Get("X-Engram-Client-Id") == upstreamPi {
			for i, t := range result.Tools {
				result.Tools[i].Name = dottedPrefix + strings.TrimPrefix(t.Name, listedPrefix)
			}
		}
	})
	s := server.NewMCPServer("remnic", version.Number,
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithHooks(hooks), server.WithRecovery())
	for _, t := range tools() {
		s.AddTool(t.Tool, handle(t))
	}
	return s
}

// withDefaults returns a call's arguments, with the blank ones among defaults filled in.
func withDefaults(request protocol.CallToolRequest, defaults map[string]string) map[string]any {
	arguments := request.GetArguments()
	if arguments == nil {
		arguments = map[string]any{}
	}
	for name, value := range defaults {
		if arguments[name] == nil || arguments[name] == "" {
			arguments[name] = value
		}
	}
	return arguments
}
