// Command bench measures a real daemon through its public HTTP API.
//
//	go run ./bench [flags] [quality | fit]
//
// quality prints the measures of recall beside plain BM25. fit refits the ranker's
// weights on the tuning cases.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
)

type options struct {
	data string
	sets []string
	home string
}

func main() {
	var opts options
	flag.StringVar(&opts.data, "data", "../shared/data", "the folder that holds the sets")
	sets := flag.String("sets", "locomo,longmemeval,coding", "the sets to use")
	flag.StringVar(&opts.home, "home", "", "a daemon home to keep between runs (default: a temporary one)")
	flag.Parse()
	opts.sets = strings.Split(*sets, ",")

	if err := run(cmp.Or(flag.Arg(0), "quality"), opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(name string, opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command, ok := map[string]func(context.Context, *daemon, options) error{"quality": quality, "fit": fit}[name]
	if !ok {
		return fmt.Errorf("unknown command %q; use quality or fit", name)
	}
	d, err := newDaemon(ctx, opts.home)
	if err != nil {
		return err
	}
	defer d.remove()
	return command(ctx, d, opts)
}
