package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func (a *app) decodeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "decode FILE|-",
		Short:   "Print any JDK-serialized stream as a tree, or as JSON",
		Long:    "Print any JDK-serialized stream as a tree, or as JSON. It needs no Redis, and masks nothing.",
		Example: "  redis-cli --raw GET some:key | springsession decode -",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			data, err := a.readStream(args[0])
			if err != nil {
				return err
			}
			// redis-cli ends its output with a line feed.
			if parsed, err := stream.Parse(data); err == nil && string(parsed.Trailing) == "\n" {
				data = data[:len(data)-1]
			}
			var text string
			if a.json {
				data, err = javaser.ToJSON(data)
				text = string(data) + "\n"
			} else {
				text, err = javaser.Dump(data)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			a.print(text)
			return nil
		},
	}
}

// readStream reads a file or, for "-", standard input, as far as the parser would accept it.
func (a *app) readStream(name string) ([]byte, error) {
	in := a.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, stream.DefaultMaxSize+1))
	if err == nil && len(data) == 0 {
		err = errors.New(name + " is empty")
	}
	return data, err
}
