package main

import (
	"github.com/spf13/cobra"

	"remnic/mcp"
)

func mcpCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve the memory tools over MCP on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			where, err := app.where()
			if err != nil {
				return err
			}
			return mcp.Bridge{Connect: app.connect, Profile: app.config.MCPProfile, Where: where}.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().String("mcp-profile", "", "the tools to list: agent (default) or all")
	return cmd
}
