package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"remnic/daemon"
	"remnic/internal/instance"
	"remnic/internal/private"
)

func daemonCommand(app *app) *cobra.Command {
	return group("daemon", "Run, start and stop the daemon",
		runCommand(app),
		&cobra.Command{Use: "start", Short: "Start the daemon in the background, and wait until it is ready", Args: cobra.NoArgs, RunE: app.startDaemon},
		&cobra.Command{Use: "stop", Short: "Stop the daemon", Args: cobra.NoArgs, RunE: app.stopDaemon},
		&cobra.Command{Use: "restart", Short: "Stop the daemon and start it again", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := instance.Stop(cmd.Context(), app.config.Home); err != nil {
				return err
			}
			return app.startDaemon(cmd, args)
		}},
		statusCommand(app),
	)
}

func runCommand(app *app) *cobra.Command {
	var quiet bool
	cmd := &cobra.Command{
		Use: "run", Short: "Serve in the foreground", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := private.MkdirAll(app.config.Home); err != nil {
				return err
			}
			console := cmd.ErrOrStderr()
			if quiet {
				console = io.Discard
			}
			slog.SetDefault(daemon.NewLogger(app.config, console))
			running, err := daemon.Start(cmd.Context(), app.config)
			if err != nil {
				return err
			}
			defer slog.Info("stopped")
			return errors.Join(running.Wait(), running.Close())
		},
	}
	cmd.Flags().BoolVar(&quiet, "quiet", false, "log only to the file")
	return cmd
}

func (a *app) startDaemon(cmd *cobra.Command, _ []string) error {
	record, started, err := a.start(cmd.Context())
	if err != nil {
		return err
	}
	state := "is already running"
	if started {
		state = "started"
	}
	return a.printLine(cmd, map[string]any{"running": true, "started": started, "pid": record.PID, "url": record.URL},
		fmt.Sprintf("The daemon %s at %s (pid %d).", state, record.URL, record.PID))
}

func (a *app) stopDaemon(cmd *cobra.Command, _ []string) error {
	stopped, err := instance.Stop(cmd.Context(), a.config.Home)
	if err != nil {
		return err
	}
	said := "The daemon was not running."
	if stopped {
		said = "The daemon has stopped."
	}
	return a.printLine(cmd, map[string]any{"running": false, "stopped": stopped}, said)
}
