package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"remnic/internal/api"
)

// textOf joins a command's words. A lone "-" stands for standard input.
func textOf(cmd *cobra.Command, args []string) (string, error) {
	if len(args) == 1 && args[0] == "-" {
		return readText(cmd.InOrStdin())
	}
	return strings.Join(args, " "), nil
}

// readText reads no more than the daemon needs in order to refuse it.
func readText(in io.Reader) (string, error) {
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(in, api.MaxBodyBytes/2), unicode.BOMOverride(transform.Nop)))
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// given returns a flag's value, or nil if it was left out.
func given[T any](cmd *cobra.Command, name string, get func(string) (T, error)) *T {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	value, _ := get(name) // It fails only for a flag of another type.
	return &value
}
