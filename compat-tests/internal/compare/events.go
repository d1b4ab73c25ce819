package compare

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	markerChannel = "compare:marker"
	keyEvents     = "__keyevent@"
)

func (r *run) emptyAndSubscribe(ctx context.Context) error {
	for _, master := range r.masters {
		if err := master.FlushAll(ctx).Err(); err != nil {
			return err
		}
		messages := master.PSubscribe(ctx, "*")
		r.messages = append(r.messages, messages)
		if _, err := messages.Receive(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) unsubscribe() {
	for _, messages := range r.messages {
		_ = messages.Close()
	}
}

// published returns the messages since the last call. On a Cluster each master announces its own
// keys, and passes what clients publish on to the others, in order: so a marker from each ends the wait.
func (r *run) published(ctx context.Context) (all []*redis.Message, err error) {
	for _, master := range r.masters {
		if err := master.Publish(ctx, markerChannel, "").Err(); err != nil {
			return nil, err
		}
	}
	for i, messages := range r.messages {
		for markers := 0; markers < len(r.masters); {
			switch message, err := messages.ReceiveMessage(ctx); {
			case err != nil:
				return nil, err
			case message.Channel == markerChannel:
				markers++
			case i == 0 || strings.HasPrefix(message.Channel, keyEvents):
				all = append(all, message)
			}
		}
	}
	return all, nil
}

// describeMessages adds the facts of what a step published, and notes the event that each message should raise.
func (r *run) describeMessages(ctx context.Context, step Step, facts Facts) error {
	messages, err := r.published(ctx)
	if err != nil {
		return err
	}
	// Java moves a key to another slot by copying and deleting it, which raises no event. Go stays in the slot.
	moves := len(r.masters) > 1 && (step.Path == "/rotate" || step.Path == "/login")
	for _, message := range messages {
		if !strings.HasPrefix(message.Channel, keyEvents) {
			if err := r.describeCreated("message "+r.names.text(message.Channel), message.Payload, facts); err != nil {
				return err
			}
			r.events = append(r.events, "created "+uuidPattern.FindString(message.Channel))
		} else if id, ok := strings.CutPrefix(message.Payload, r.hashKey("expires:")); ok && strings.HasSuffix(message.Channel, ":del") && !moves {
			facts["message "+message.Channel] += r.names.text(message.Payload)
			r.events = append(r.events, "deleted "+id)
		}
	}
	return nil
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

// awaitEvents waits until a listener has raised, for this run's sessions, one event for each message.
func (r *run) awaitEvents(ctx context.Context, listener string) error {
	slices.Sort(r.events)
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		answer, err := new(Client).Do(ctx, listener, Step{Method: http.MethodGet, Path: "/events"})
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
