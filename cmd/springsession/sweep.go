package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func (a *app) sweepCommand() *cobra.Command {
	var options redisrepo.SweepOptions
	command := &cobra.Command{
		Use:   "sweep",
		Short: "Remove dead index members, partial hashes and keys without a TTL (writes)",
		Long:  "Remove dead index members, partial hashes and keys without a TTL. It is safe while the fleet serves requests.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			open := a.openToWrite
			if options.DryRun {
				open = a.open
			}
			s, err := open(command.Context())
			if err != nil {
				return err
			}
			r, err := a.sweep(command.Context(), s, options)
			if err != nil && r.Examined == 0 {
				return err
			}
			if a.json {
				a.printJSON(map[string]int{
					"examined": r.Examined, "partialHashes": r.PartialHashes, "missingTTLs": r.MissingTTLs,
					"deadMembers": r.DeadMembers, "unreadable": r.Unreadable,
				})
				return err
			}
			n := strconv.Itoa
			a.table([]string{"Examined", n(r.Examined)}, []string{"Partial hashes", n(r.PartialHashes)},
				[]string{"Keys without a TTL", n(r.MissingTTLs)}, []string{"Dead index members", n(r.DeadMembers)},
				[]string{"Of another serializer, left alone", n(r.Unreadable)})
			if options.DryRun {
				a.notef("This was a dry run: nothing was changed.")
			}
			return err
		},
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "only count")
	command.Flags().IntVar(&options.Rate, "rate", 5000, "look at `N` keys and members a second")
	return command
}

func (a *app) sweep(ctx context.Context, s *store, options redisrepo.SweepOptions) (redisrepo.SweepReport, error) {
	if options.Rate <= 0 {
		return redisrepo.SweepReport{}, usageErrorf("--rate must be above 0")
	}
	options.Progress = func(r redisrepo.SweepReport) { a.progress(r.Examined, "keys and members examined") }
	return s.Sweep(ctx, &options)
}
