package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"remnic/internal/instance"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"remnic": main}) }

// TestScripts runs the CLI as a user would, each script in an empty home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("REMNIC_PORT", "0")
			env.Defer(func() { _, _ = instance.Stop(context.WithoutCancel(t.Context()), filepath.Join(home, ".remnic")) })
			return os.Mkdir(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"capture": capture},
	})
}

// capture NAME PATTERN sets a variable to the pattern's match in the last output.
func capture(script *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindString(script.ReadFile("stdout"))
	if match == "" {
		script.Fatalf("no %s in the output", args[1])
	}
	script.Setenv(args[0], match)
}
