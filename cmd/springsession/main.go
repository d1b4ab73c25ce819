// Command springsession inspects and looks after the sessions that Spring Session keeps in Redis.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFailure  = 1
	exitUsage    = 2
	exitNotFound = 3
	exitProblems = 4
)

// An exitError is an error with an exit code other than exitFailure.
type exitError struct {
	code int
	error
}

func usageErrorf(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// userInfo finds the password of a URL that was put in the wrong place, which cobra would quote.
var userInfo = regexp.MustCompile(`[^\s"]*:\S+@`)

func main() {
	logging.Disable() // every failure is reported once, by the command
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// An app is one run of the command.
type app struct {
	target
	output
	stdin io.Reader
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, output: output{stdout: stdout, stderr: stderr}}
	defer a.disconnect()
	started := false
	root := &cobra.Command{
		Use:   "springsession",
		Short: "Inspect and look after Spring Session's sessions in Redis",
		Long: `Inspect and look after Spring Session's sessions in Redis.

The namespace, layout and serializer are found from the data where it leaves no
doubt. Only revoke and sweep write, and nothing renews a session.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 no such session, 4 doctor found problems.`,
		Example: `  springsession doctor --redis redis://localhost:6379/0
  springsession list --user alice --config application.yml --boot 3.5`,
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	a.addFlags(root)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON for scripts")
	root.AddCommand(a.doctorCommand(), a.listCommand(), a.showCommand(), a.statsCommand(), a.watchCommand(),
		a.revokeCommand(), a.sweepCommand(), a.decodeCommand(), a.genCommand())
	for _, command := range root.Commands() {
		if !strings.Contains(command.Use, "FILE") {
			command.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	a.endProgress()
	if err == nil {
		if err = a.writeErr; err == nil {
			return 0
		}
	}
	a.notef("springsession: %s", userInfo.ReplaceAllString(err.Error(), "…@"))
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	} else if !started {
		a.notef("See '%s --help'.", command.CommandPath())
		return exitUsage
	}
	return exitFailure
}
