package compare

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const markerChannel = "compare:marker"

// describeMessages adds the facts of what was published since the last call,
// and notes the event that each message should raise in a Java node.
func (r *run) describeMessages(ctx context.Context, facts Facts) error {
	if err := r.fleet.Redis.Publish(ctx, markerChannel, "").Err(); err != nil {
		return err
	}
	for {
		message, err := r.messages.ReceiveMessage(ctx)
		if err != nil {
			return err
		}
		switch channel := message.Channel; {
		case channel == markerChannel:
			return nil
		case strings.HasPrefix(channel, "__keyevent@"):
			if id, ok := strings.CutPrefix(message.Payload, r.hashKey("expires:")); ok && strings.HasSuffix(channel, ":del") {
				facts["message "+channel] += r.names.text(message.Payload)
				r.events = append(r.events, "deleted "+id)
			}
		default:
			if err := r.describeCreated("message "+r.names.text(channel), message.Payload, facts); err != nil {
				return err
			}
			r.events = append(r.events, "created "+uuidPattern.FindString(channel))
		}
	}
}

func (r *run) describeCreated(name, payload string, facts Facts) error {
	facts[name] += "sent"
	stored, err := r.Codec.Fields([]byte(payload))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !r.EmptyCreatedMessage {
		fields := map[string]string{}
		for field, value := range stored {
			fields[field] = string(value)
		}
		r.describeFields(name, fields, facts)
	}
	return nil
}

// awaitEvents waits until the fleet's listener has raised, for this run's sessions, one event for each message.
func (r *run) awaitEvents(ctx context.Context) error {
	slices.Sort(r.events)
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		answer, err := new(Client).Do(ctx, r.fleet.Listener, Step{Method: http.MethodGet, Path: "/events"})
		if err != nil {
			return err
		}
		heard := slices.DeleteFunc(strings.Split(answer.Body, "\n"), func(event string) bool {
			return !slices.Contains(r.names.ids, uuidPattern.FindString(event))
		})
		slices.Sort(heard)
		if slices.Equal(heard, r.events) {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("compare: the listener raised %q, want %q", heard, r.events)
		}
	}
}
