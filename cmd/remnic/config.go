package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func configCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Print each setting with its value and origin",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg := app.config
			report := map[string]any{"home": cfg.Home, "file": cfg.File(), "settings": cfg.Settings, "warnings": cfg.Warnings}
			return app.print(cmd, report, func(out io.Writer) {
				fmt.Fprintf(out, "Settings file: %s\n\n", cfg.File())
				table(out, func(rows io.Writer) {
					fmt.Fprintln(rows, "KEY\tVALUE\tORIGIN")
					for _, setting := range cfg.Settings {
						fmt.Fprintf(rows, "%s\t%v\t%s\n", setting.Key, setting.Value, setting.Origin)
					}
				})
			})
		},
	}
}
