package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"remnic/internal/token"
)

func tokenCommand(app *app) *cobra.Command {
	return group("token", "Manage the tokens that clients use",
		&cobra.Command{
			Use: "generate NAME", Short: "Make a token, replacing the last one of that name; it is shown only once",
			Args: cobra.ExactArgs(1), RunE: app.generateToken,
		},
		&cobra.Command{Use: "list", Short: "List the tokens' names", Args: cobra.NoArgs, RunE: app.listTokens},
		&cobra.Command{Use: "revoke NAME", Short: "Revoke a token at once", Args: cobra.ExactArgs(1), RunE: app.revokeToken},
	)
}

func (a *app) tokens() token.File { return token.File(a.config.TokenFile()) }

func (a *app) generateToken(cmd *cobra.Command, args []string) error {
	secret, err := a.tokens().Generate(args[0])
	if err != nil {
		return err
	}
	return a.printLine(cmd, map[string]string{"connector": args[0], "token": secret}, secret)
}

func (a *app) listTokens(cmd *cobra.Command, _ []string) error {
	entries, err := a.tokens().List()
	if err != nil {
		return err
	}
	for i := range entries {
		entries[i].SHA256 = ""
	}
	return a.print(cmd, entries, func(out io.Writer) {
		if len(entries) == 0 {
			fmt.Fprintln(out, "No tokens. Make one with: remnic token generate NAME")
		}
		table(out, func(rows io.Writer) {
			for _, entry := range entries {
				fmt.Fprintf(rows, "%s\tcreated %s\n", entry.Connector, entry.CreatedAt.Date())
			}
		})
	})
}

func (a *app) revokeToken(cmd *cobra.Command, args []string) error {
	found, err := a.tokens().Revoke(args[0])
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("no token is named %q; see: remnic token list", args[0])
	}
	return a.printLine(cmd, map[string]any{"connector": args[0], "revoked": true}, "Revoked the token of "+args[0]+".")
}
